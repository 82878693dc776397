"""The matcher, on cases worked by hand."""

import pandas as pd
import pytest
from conftest import says
from hypothesis import given, settings
from hypothesis import strategies as st

from subnat_gdi.messages import Message
from subnat_gdi.places import forms
from subnat_gdi.places.abbreviations import abbreviations_between
from subnat_gdi.places.aliases import alias_rows, apply_aliases
from subnat_gdi.places.matching import has_codes, match
from subnat_gdi.places.pairing import Pairing, place_list
from subnat_gdi.places.suggestions import suggest
from subnat_gdi.text import names

SCOPES = {"": 0, "North": 1, "South": 2}


def listed(texts, unknown_scope, named):
    """Places from texts of the form "key", "key|name" or "key|name|parent"."""
    keys, own_names, parents = zip(*([*text.split("|"), "", ""][:3] for text in texts), strict=True)
    scopes = [SCOPES.get(parent, unknown_scope) for parent in parents]
    own_names = [name or key * named for key, name in zip(keys, own_names, strict=True)]
    ancestors = [{names.plain(parent)} - {""} for parent in parents]
    return place_list(
        pd.Series(keys),
        name=own_names,
        parent=parents,
        scope=scopes,
        likely_scope=scopes,
        ancestors=ancestors,
    )


def matched(ours, theirs, **aliases):
    pairing = Pairing(listed(ours, -2, True), listed(theirs, -1, False))
    apply_aliases(pairing, alias_rows(**aliases))
    match(pairing)
    return pairing


def units_of(ours, theirs, **aliases):
    """For each target, the position of its unit, or -1."""
    return matched(ours, theirs, **aliases).unit_of.tolist()


def suggested(ours, theirs):
    return [tuple(row) for row in suggest(matched(ours, theirs)).to_numpy()]


@pytest.mark.parametrize(
    ("ours", "theirs", "method"),
    [
        ("Assam", "Assam", "exact"),
        ("007", "7", "code"),
        ("ASSAM", "Assam", "case"),
        ("Fès-Meknès", "Fes Meknes", "normalised"),
        ("ES-11", "es 11", "normalised"),
        ("Wake County", "Wake", "designator"),
        ("Lugo 1/", "Lugo", "variant"),
        ("Ourense (2)", "Ourense", "variant"),
        ("Kab. Bogor", "Kabupaten Bogor", "designator"),
        ("沖縄県", "沖縄", "designator"),
        ("Kota Bogor", "Bogor City", "variant"),
        ("02 Albacete", "Albacete", "variant"),
        ("Albacete", "02 Albacete", "variant"),
        ("Erie County, NY", "Erie", "variant"),
        ("Coruña, A", "A Coruña", "variant"),
        ("Alicante/Alacant", "Alacant/Alicante", "variant"),
        ("Reggio di Calabria", "Reggio Calabria", "variant"),
        ("Provincia Autonoma di Trento", "Trento", "variant"),
        ("Rioja (La)", "La Rioja", "variant"),
        ("Niterói (RJ)", "Niterói", "variant"),
        ("Alacant", "Alicante/Alacant", "variant"),
    ],
)
def test_each_step_is_recorded(ours, theirs, method):
    assert matched([ours], [theirs]).method.tolist() == [method]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["Kota Bogor"], ["Kabupaten Bogor"]),
        (["Baltimore city"], ["Baltimore County"]),
        (["Mexico City"], ["México"]),
        (["Ciudad Autónoma de Buenos Aires"], ["Buenos Aires"]),
        (["Warangal (Urban)"], ["Warangal"]),
        (["北海道"], ["北海"]),
        (["Erie, NY"], ["Erie, PA"]),
        (["1 Ward", "2 Ward"], ["3 Ward", "4 Ward"]),
        (["25 de Mayo", "Azul", "Tandil"], ["1 de Mayo"]),
        (["Bournemouth, Christchurch and Poole", "Dorset", "Devon"], ["Bournemouth"]),
        (["Kigoma/Tabora"], ["Kigoma", "Tabora"]),
    ],
)
def test_different_places_stay_apart(ours, theirs):
    assert set(units_of(ours, theirs)) == {-1}


def test_a_city_and_its_county_each_take_their_own():
    assert units_of(["Kota Bogor", "Kabupaten Bogor"], ["Bogor", "Kota Bogor"]) == [1, 0]


def test_a_stricter_step_comes_first():
    assert units_of(["Lima", "Lima Province"], ["Lima Region", "Lima"]) == [1, 0]


def test_a_name_that_fits_two_units_joins_neither():
    pairing = matched(["Wake County", "Wake Parish"], ["Wake"])
    assert pairing.unit_of.tolist() == [-1] and set(pairing.unit_doubts) == {0, 1}


@pytest.mark.parametrize(
    ("target", "is_painted", "is_disputed"),
    [
        ("1|Kohima|North", True, False),
        ("1|Kohimah|North", True, False),
        ("1|Kohima Town|North", True, False),
        ("1||North", True, False),
        ("1|Kohima|", True, False),
        ("1|Kohima|Northe", True, False),
        ("1|Aizawl|North", True, True),
        ("1|Kohima|South", True, True),
        ("1|Kohima|Elsewhere", True, True),
        ("1|Aizawl|South", False, True),
        ("1|Aizawl|Elsewhere", False, True),
        ("1||South", False, True),
        ("1|Dimapur|North", False, True),
    ],
)
def test_a_code_is_checked_against_name_and_parent(target, is_painted, is_disputed):
    pairing = matched(["1|Kohima|North", "2|Dimapur|North"], [target])
    assert (pairing.unit_of[0] == 0, 0 in pairing.disputed_codes) == (is_painted, is_disputed)
    assert (0 in pairing.unit_doubts) != is_painted


def test_a_dispute_names_both_places():
    doubt = matched(["1|Kohima|North"], ["1|Aizawl|South"]).disputed_codes[0]
    assert says(doubt, "match.code_disputed", code="1")
    assert says(doubt.values["ours"], "match.name_in_parent", name="Kohima", parent="North")
    assert says(doubt.values["theirs"], "match.name_in_parent", name="Aizawl", parent="South")


def test_a_code_in_two_parents_goes_to_its_own():
    assert units_of(["1|Kohima|North"], ["1|Kohima|South", "1|Kohima|North"]) == [-1, 0]


def test_a_parent_under_another_name_does_not_stop_a_code():
    assert units_of(["1|Puri|Orissa"], ["1||Kalinga"]) == [0]
    assert units_of(["1|Puri|Orissa"], ["1|Aizawl|Kalinga"]) == [-1]


def test_the_parts_of_a_split_district_share_its_code_only_within_its_parent():
    assert units_of(["1|Thane|North"], ["1|Thane|North", "1|Palghar|North"]) == [0, 0]
    assert units_of(["1|Thane"], ["1|Thane", "1|Palghar"]) == [0, -1]


def test_where_most_names_disagree_the_codes_are_of_another_numbering():
    ours = ["1|Alder", "2|Birch", "3|Cedar", "4|Dunmore"]
    assert units_of(ours, ["1|Birch", "2|Yew", "3|Oak", "4|Dunmore"]) == [-1, -1, -1, 3]
    assert units_of(ours, ["1|Birch", "2|Birch", "3|Oak", "4|Dunmore"]) == [-1, 1, 2, 3]
    assert units_of(ours, ["1|Aliso", "2|Abedul", "3|Pino", "4|Roble"]) == [0, 1, 2, 3]


def test_only_unique_codes_identify_a_unit_alone():
    assert has_codes(listed(["1", "2"], 0, True)) and has_codes(listed(["AB|Alder", "CD|Birch"], 0, True))
    assert not has_codes(listed(["1", "1"], 0, True)) and not has_codes(listed(["Alder", "2"], 0, True))
    assert units_of(["1||North", "1||South"], ["1||South", "1||North"]) == [1, 0]


def test_one_polygon_is_never_given_to_two_aliased_units():
    pairing = matched(["Old", "Older"], ["New"], name=["Old", "Older"], boundary_name=["New", "New"])
    assert pairing.unit_of.tolist() == [-1]
    assert {doubt.code for doubt in pairing.unit_doubts.values()} == {"aliases.shared_target"}


def test_an_alias_overrules_a_name_and_may_give_several_polygons():
    assert units_of(["A", "B"], ["B", "C"], name=["A", "a"], boundary_name=["B", "c"]) == [0, 0]


def test_an_alias_is_narrowed_by_parents():
    ours, theirs, alias = (
        ["Old||North"],
        ["New||South", "New||Elsewhere"],
        {"name": ["Old"], "boundary_name": ["New"]},
    )
    assert matched(ours, theirs, **alias).unit_doubts[0].code == "aliases.several_targets"
    assert units_of(ours, theirs, **alias, boundary_parent=["SOUTH"]) == [0, -1]
    assert units_of(ours, [*theirs, "New||North"], **alias) == [-1, -1, 0]
    assert units_of(ours, theirs[:1], **alias, parent=["South"]) == [-1]
    assert units_of([*ours, "Old||Beyond"], theirs[:1], **alias) == [-1]


def test_suggestions_are_one_to_one_and_best_first():
    # Kolam and Kollam share 5 + 5 of their 11 letters, and Kolar shares 4 + 4.
    assert suggested(["Kolar", "Kolam"], ["Kollam"]) == [(1, 0, 91)]


def test_a_weak_likeness_is_not_suggested_even_for_the_last_of_a_parent():
    assert suggested(["Gurgaon"], ["Guwahati"]) == suggested(["Gurgaon"], ["Guwahati", "Leh"]) == []


def test_a_name_that_may_be_a_part_of_the_other_scores_low():
    assert suggested(["Kavango East"], ["Kavango"]) == [(0, 0, 60)]


def test_a_suggestion_from_another_parent_must_be_all_but_the_same():
    assert suggested(["Kolam||North"], ["Kollam||South"]) == [(0, 0, 91)]
    assert suggested(["Kolar||North"], ["Kollam||South"]) == []


@pytest.mark.parametrize(
    ("ours", "theirs"), [("Jawa Barat", "Jawa Timur"), ("Kota Bogor", "Kabupaten Bogor"), ("1001", "1002")]
)
def test_opposites_and_codes_are_not_suggested(ours, theirs):
    assert suggested([ours], [theirs]) == []


def test_one_direction_in_two_languages_is_suggested():
    assert len(suggested(["Purba Medinipur"], ["Medinipur East"])) == 1


def test_states_are_abbreviated_by_iso():
    short, long = pd.Series(["NY", "PA"]), pd.Series(["Pennsylvania", "New York"])
    assert abbreviations_between(short, long).tolist() == ["PA", "NY"]
    assert abbreviations_between(long, short).tolist() == ["New York", "Pennsylvania"]
    assert abbreviations_between(long, long).empty


pieces = st.sampled_from(
    ["0", "7", "10", ".0", " ", "-", "&", "a", "B", "é", "県", "County", "District of ", "\t"]
)


@settings(max_examples=25)
@given(st.lists(st.lists(pieces, max_size=5).map("".join), min_size=20, max_size=40))
def test_a_columns_forms_are_those_of_its_names(texts):
    column = pd.Series(texts * forms._SHORT_COLUMN)[: forms._SHORT_COLUMN]
    for name in ("fold", "unpadded", "plain", "bare"):
        assert getattr(forms, name)(column)[: len(texts)].tolist() == list(map(getattr(names, name), texts))


@pytest.mark.parametrize(
    "ordered", [["9", "010", "a", "A2", "a10", "a b1", "b"], ["1-2", "1-10", "2-1", "é"]]
)
def test_numbers_in_names_sort_by_value(ordered):
    backwards = pd.Series(ordered[::-1])
    assert backwards[forms.natural_order(backwards)].tolist() == ordered


def test_a_paired_unit_takes_no_looser_target():
    assert units_of(["Lima", "Cusco"], ["Lima", "Lima Region"]) == [0, -1]


def test_a_refusal_undoes_its_pair():
    pairing = matched(["Lima"], ["Lima"])
    pairing.refuse(pd.DataFrame({"unit": [0], "target": [0]}), Message("match.several_units"))
    assert pairing.unit_of.tolist() == [-1]


def test_another_languages_name_is_recorded():
    pairing = Pairing(listed(["Bavaria"], 0, True), listed(["Bayern"], 0, False), pd.Series(["Bavaria"]))
    match(pairing)
    assert pairing.method.tolist() == ["other_name"]


def test_a_long_column_is_folded_and_split_like_a_short_one():
    assert set(forms.fold(pd.Series(["West   Bengal"] * forms._SHORT_COLUMN))) == {"west bengal"}
    assert set(forms.plain(pd.Series(["Y.S.R. & Co"] * forms._SHORT_COLUMN))) == {"ysrandco"}
    assert forms.qualifiers(pd.Series(["Erie County, NY", "Niterói (RJ)"])).tolist() == ["NY", "RJ"]


def test_the_later_twin_is_suggested_for_a_city():
    twins = listed(["Bogor", "Bogor"], 0, False).assign(id=["3201", "3271"])
    assert suggest(Pairing(listed(["Kota Bogor"], 0, True), twins)).target.tolist() == [1]
