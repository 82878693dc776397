"""One known table gives the same figures in every layout, language and order, or else a question."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reading.known_table import LAYOUTS, OFFICES, Publication
from subnat_gdi import InputError, analyse


def assert_read_rightly(publication, layout):
    content = getattr(publication, layout)()
    try:
        results = analyse(io.BytesIO(content)).gpi
    except InputError as error:
        # Releases of the detector differ on so few words. Where it is beaten, the right answer is offered.
        stated = {"encoding": publication.office.encoding}
        if stated not in [answer.options for answer in error.answers]:
            raise
        results = analyse(io.BytesIO(content), **stated).gpi
    is_nation = results.level == "national"
    results = results.assign(name=results.name.astype(str).mask(is_nation, publication.office.nation))
    found = results.dropna(subset="gpi").set_index(["name", "year"]).gpi
    expected = {key: ratio for key, ratio in publication.ratios.items() if key[0] in publication.places}
    assert found.index.is_unique and found.to_dict() == pytest.approx(expected)
    assert set(results.name[~is_nation]) == set(publication.units)


@pytest.mark.parametrize("number", range(len(LAYOUTS)), ids=LAYOUTS)
def test_each_layout_and_each_language_is_read_unasked(number):
    assert_read_rightly(Publication(OFFICES[number % len(OFFICES)], number), LAYOUTS[number])


@settings(max_examples=12)
@given(st.sampled_from(LAYOUTS), st.sampled_from(OFFICES), st.integers(0, 10_000))
def test_any_of_them_gives_the_same_figures_or_a_question(layout, office, seed):
    try:
        assert_read_rightly(Publication(office, seed), layout)
    except InputError as question:
        assert all(message.remedies for message in question.messages)
