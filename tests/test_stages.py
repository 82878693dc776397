"""A stage is done again only when something that it depends on has changed."""

import re
from itertools import accumulate
from operator import or_

import pytest
from conftest import squares

from subnat_gdi import analyse, analysis
from subnat_gdi.geography import boundaries
from subnat_gdi.reading import observing
from subnat_gdi.report.page.report import report
from subnat_gdi.stages import keeping

TABLE = "unit,literacy_female,literacy_male\nNorth,60,80\nSouth,88,80\nWest,70,80\n"
STAGES = {
    "read_grids": observing,
    "open_boundaries": boundaries,
    "complete": analysis,
    "plan_asked_for": analysis,
}


@pytest.fixture
def run(write, monkeypatch):
    """Analyses one table with some options, and gives the results with the stages that were done."""
    done, table = [], write(TABLE)
    shapes = write(squares(unit=["North", "South", "East"]).to_json(), "shapes.geojson")

    def noting(name, work):
        return lambda *given, **named: done.append(name) or work(*given, **named)

    for name, module in STAGES.items():
        monkeypatch.setattr(module, name, noting(name, getattr(module, name)))

    def run(**options):
        done.clear()
        return analyse(table, boundaries=shapes, **options), set(done)

    with keeping():
        run.first, stages = run()
        assert stages == set(STAGES)
        yield run


@pytest.mark.parametrize(
    ("options", "again"),
    [
        ({"title": "Another", "language": "es"}, set()),
        ({"worst": 1}, {"plan_asked_for"}),
        ({"lower_is_better": "literacy"}, {"complete", "plan_asked_for"}),
    ],
)
def test_only_the_stages_after_a_change_are_done_again(run, options, again):
    results, done = run(**options)
    assert done == again and len(results.warnings) == len(run.first.warnings)


def test_a_report_from_kept_stages_is_the_one_that_a_fresh_run_gives(write):
    """Each edit stays in force under the next, as in the app."""
    lines = [
        f"{state},U{n},{year},{40 + 6 * n + year % 7},70,{5 + n},{year % 13},900,1000"
        for n, state in enumerate(["Highland", "Lowland"] * 3)
        for year in (2001, 2011)
    ]
    pairs = (f"{name}_female,{name}_male" for name in ("literacy", "zeta", "population"))
    table = write("\n".join([f"state,district,year,{','.join(pairs)}", *lines]))
    shapes = write(squares(district=[f"U{n}" for n in range(6)]).to_json(), "shapes.geojson")
    edits = [
        {"title": "Another", "lower_is_better": "zeta"},
        {"settings": {"shortlist": {"by": {"zeta": 1}, "worst": 2, "on": "level"}}},
        {"settings": {"shortlist": {"by": {"zeta": 1}, "worst": 2, "on": "level", "target": "male"}}},
        {"within": "Highland", "language": "fr"},
    ]
    studies = list(accumulate(edits, or_, initial={"boundaries": shapes}))

    def page(options):
        # The map's element has a random name.
        return re.sub("_[0-9a-f]{32}", "", report(analyse(table, **options)._outcome))

    with keeping():
        pages = list(map(page, studies))
    for own, options in zip(pages[1:], studies[1:], strict=True):
        assert own.splitlines() == page(options).splitlines()
    assert len(set(pages)) == len(pages)


def test_a_change_reaches_the_results(run, write):
    assert run(lower_is_better="literacy")[0].gpi.set_index("unit").disadvantaged["North"] == "male"
    assert run()[0].gpi.set_index("unit").disadvantaged["North"] == "female"
    write(TABLE.replace("60", "40.0"))
    assert run()[0].gpi.set_index("unit").gpi["North"] == 0.5
