"""Places that were split, merged, moved or renamed between two years."""

import numpy as np
import pandas as pd
import pytest
from conftest import one, says
from pytest import approx

from subnat_gdi import analyse

# In thousands of each sex. Everywhere grows by a tenth, and women's rate goes from 50 to 70 against 80.
STEADY = {f"East/{name}": 100 + 10 * number for number, name in enumerate("FGHIJKLM")}


def censuses(before, after):
    rows = [
        (*place.split("/"), year, rate * people * growth * 10, 800 * people * growth, 1000 * people * growth)
        for year, rate, growth, places in ((2001, 50, 1, before), (2011, 70, 1.1, after))
        for place, people in (STEADY | places).items()
    ]
    frame = pd.DataFrame(rows, columns=["parent", "unit", "year", "x_female_count", "x_male_count", "people"])
    return frame.assign(x_female_population=frame.people, x_male_population=frame.pop("people"))


def compared(before, after, **options):
    results = analyse(censuses(before, after), higher_is_better="x", **options)
    change = results.table("change").set_index("unit")
    draft = results._outcome.findings.crosswalk_draft
    links = set() if draft is None else set(zip(draft["from"], draft.to, draft.year, draft.kind, strict=True))
    return change.why_not.dropna().to_dict(), links, results


WEST = {"West/Ash": 200, "West/Birch": 300, "West/Cedar": 500}


@pytest.mark.parametrize(
    ("after", "why_not", "links"),
    [
        (WEST, {}, set()),
        # A place that boomed took land from nobody.
        (WEST | {"West/Ash": 400}, {}, set()),
        (WEST | {"West/Ash": 120, "West/New": 80}, {"Ash": "territory"}, {("New", "Ash", "2011", "split")}),
        (
            WEST | {"West/Ash": 150, "West/Cedar": 300, "West/Big": 200, "West/Small": 50},
            {"Ash": "territory", "Cedar": "territory"},
            {("Small", "Ash", "2011", "split"), ("Big", "Cedar", "2011", "split")},
        ),
        (
            {"West/Up": 120, "West/Down": 80, "West/Birch": 300, "West/Cedar": 500},
            {},
            {("Up", "Ash", "2011", "split"), ("Down", "Ash", "2011", "split")},
        ),
        ({"West/Birch": 500, "West/Cedar": 500}, {"Birch": "territory"}, {("Ash", "Birch", "2001", "merge")}),
        (
            {"West/Union": 700, "West/Birch": 300},
            {},
            {("Ash", "Union", "2001", "merge"), ("Cedar", "Union", "2001", "merge")},
        ),
        (
            {"West/Ash": 200, "West/Birch": 300, "West/Ceddar": 500},
            {},
            {("Cedar", "Ceddar", "2001", "renamed")},
        ),
        (WEST | {"West/Ash": 100, "West/Birch": 400}, {"Ash": "territory", "Birch": "territory"}, set()),
        (WEST | {"West/Ash": 100}, {"Ash": "territory"}, set()),
        # A place that only one year covers changes what its parents cover.
        (WEST | {"West/New": 300}, {"West": "different_units", "national": "different_units"}, set()),
        (
            {"West/Ash": 200, "West/Cedar": 500},
            {"West": "different_units", "national": "different_units"},
            set(),
        ),
        (
            {"East/Ash": 200, "West/Birch": 300, "West/Cedar": 500},
            {"East": "territory", "West": "territory"},
            {("Ash", "Ash", "2001", "moved")},
        ),
    ],
)
def test_what_is_compared_and_what_is_proposed(after, why_not, links):
    assert compared(WEST, after)[:2] == (why_not, links)


def test_the_draft_once_confirmed_makes_the_old_territory_comparable():
    after = WEST | {"West/Ash": 120, "West/New": 80}
    _, _, results = compared(WEST, after)
    assert says(results, "territory.changed", names=("Ash",))
    assert says(results, "territory.drafted", file="suggested_crosswalk.csv")
    ash = one(results.table("change"), unit="Ash")
    assert (ash.label, pd.isna(ash.log_change), ash.evidence) == ("not_comparable", True, "point_estimates")
    why_not, links, confirmed = compared(WEST, after, crosswalk=results._outcome.findings.crosswalk_draft)
    assert (why_not, links, confirmed.warnings) == ({}, set(), [])
    assert one(confirmed.table("change"), unit="Ash").label == "catching_up"


def test_a_user_can_say_that_a_territory_is_the_same():
    settings = {"change": {"same_territory": "ash"}}
    assert compared(WEST, WEST | {"West/Ash": 100}, settings=settings)[0] == {}


def test_a_copy_from_a_split_is_never_compared():
    links = pd.DataFrame({"from": "Ash", "to": ["Ash", "New"], "share": [0.6, 0.4], "year": 2001})
    why_not, _, results = compared(WEST, WEST | {"West/Ash": 120, "West/New": 80}, crosswalk=links)
    assert why_not == {"Ash": "copied", "New": "copied"}
    assert one(results.table("change"), unit="New").evidence == "point_estimates"


@pytest.fixture(scope="module")
def india(real):
    """Literates and people of all ages in the districts of two censuses."""
    old = pd.read_csv(real / "jobs" / "india_districts_2001.csv")
    districts = old.District.str.extract(r"^(?:District +)?(.+?)[ *]*(?:\(\d|$)")[0]
    states = (
        old.District.str.extract(r"\)\s*,\s*([^(*]+)")[0].str.strip().groupby(old.State).transform("first")
    )
    old = pd.DataFrame(
        {"state": states.fillna("Tripura"), "district": districts, "year": 2001}
        | {"x_female_count": old["Females..Literate"], "x_male_count": old["Males..Literate"]}
        | {"x_female_population": old.Females, "x_male_population": old.Males}
    )
    new = pd.read_csv(real / "tidy" / "india_districts_2011.csv").assign(year=2011)
    for sex in ("female", "male"):
        new[f"x_{sex}_count"], new[f"x_{sex}_population"] = (
            new[f"literacy_{sex}_count"],
            new[f"work_{sex}_population"],
        )
    return pd.concat([old, new[old.columns]])


def test_india_between_two_censuses(india):
    results = analyse(india, unit="district", parents="state", higher_is_better="x")
    change = results.table("change")
    labels = change.set_index(change.unit.str.title()).label
    assert set(labels[["National", "Haryana", "Rajasthan", "Ambala"]]) == {"catching_up"}
    assert set(labels[["Gurgaon", "Faridabad"]]) == {"not_comparable"}
    assert one(change, level="national").ratio_start == approx(0.713252, abs=1e-6)

    draft = results._outcome.findings.crosswalk_draft
    haryana = draft[draft.from_parent.str.title() == "Haryana"]
    assert dict(zip(haryana["from"], haryana.to, strict=True)) == {"Mewat": "Gurgaon", "Palwal": "Faridabad"}
    confirmed = analyse(
        india, unit="district", parents="state", higher_is_better="x", crosswalk=haryana
    ).table("change")
    gurgaon = one(confirmed, unit="Gurgaon")
    assert (gurgaon.label, gurgaon.ratio_end) == ("catching_up", approx(0.745930, abs=1e-6))
    assert one(confirmed, unit="Faridabad").label == "catching_up"


def test_a_split_on_the_way_is_seen_though_long_growth_hides_it():
    # Over fifty years the places grow very unequally. New keeps blank rows until it is cut from Ash.
    years, speeds = [1970, 1980, 1990, 2000, 2010, 2020], np.linspace(1.0, 1.2, 11)
    people = {f"P{n}": 1000 * speed ** np.arange(6) for n, speed in enumerate(speeds)}
    whole = 1000 * 1.15 ** np.arange(6)
    people |= {"Ash": whole * [1, 1, 1, 1, 0.7, 0.7], "New": whole * ([np.nan] * 4 + [0.3, 0.3])}
    frame = pd.concat(
        pd.DataFrame({"unit": name, "year": years, "population": own.round(), "x_female": 50.5 + 0 * own})
        for name, own in people.items()
    )
    change = analyse(frame.assign(x_male=frame.x_female + 20), higher_is_better="x").table("change")
    assert change.query("why_not == 'territory'").unit.tolist() == ["Ash"]
