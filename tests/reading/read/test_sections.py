"""Parents listed among their own units are given their place, or refused, but never counted twice."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from conftest import one, refused_as, rows

from reading.helpers import reading_of
from subnat_gdi import InputError, analyse

# Female and male head counts. The capital of Upland bears its name.
MEMBERS = {
    "Coast": {"Port": (2901, 3005), "Dune": (1701, 1502), "Reef": (2603, 2507)},
    "Upland": {"Peak": (2802, 2701), "Upland": (2101, 2001)},
    "Vale": {"Ford": (1203, 1309), "Mill": (4107, 3911)},
}
SECTIONS = {"region": list(MEMBERS)}
STUDY = """version = 1
all_indicators.kind = "count"
[[table]]
path = "table.csv"
sections.region = ["Coast", "UPLAND", "Vale"]
"""
PAIRS = {(parent, unit) for parent, units in MEMBERS.items() for unit in units}


def sheet(*, figures_in_heading, subtotal=None, opening=None, closing=None, capital="Upland"):
    everyone = np.sum([pair for units in MEMBERS.values() for pair in units.values()], axis=0)
    lines = [(opening, *everyone)] if opening else []
    for parent, units in MEMBERS.items():
        total = np.sum(list(units.values()), axis=0)
        lines.append((parent, *(total if figures_in_heading else (None, None))))
        lines += [(unit.replace("Upland", capital), *pair) for unit, pair in units.items()]
        lines += [(subtotal.format(parent), *total)] if subtotal else []
    lines += [(closing, *everyone)] if closing else []
    return pd.DataFrame(lines, columns=["unit", "female", "male"])


def wide(frame):
    return frame


def year_after_year(frame):
    return pd.concat([frame.assign(year=2001), frame.assign(year=2011)], ignore_index=True)


def a_row_for_each_sex(frame):
    long = frame.melt("unit", var_name="sex", ignore_index=False).sort_index(kind="stable")
    return long.assign(sex=long.sex.where(long.value.notna()))[long.value.notna() | (long.sex == "male")]


LAYOUTS = [
    {"figures_in_heading": True, "opening": "Veloria"},
    {"figures_in_heading": True, "closing": "Total"},
    {"figures_in_heading": False, "closing": "Total"},
    {"figures_in_heading": False, "subtotal": "Total"},
    {"figures_in_heading": False, "subtotal": "Total", "closing": "Total"},
    {"figures_in_heading": False, "subtotal": "Sub-total", "closing": "Grand Total"},
    {"figures_in_heading": False, "subtotal": "{} total"},
]


@pytest.mark.parametrize(
    ("layout", "shape"),
    [*product(LAYOUTS, [wide]), *product(LAYOUTS[::2], [year_after_year, a_row_for_each_sex])],
)
def test_sections_give_each_unit_its_parent(write, layout, shape):
    write(shape(sheet(**layout)).to_csv(index=False))
    results = analyse(write(STUDY, "study.toml"))
    found = results.gpi
    found = rows(found, year=found.year.iloc[0])
    units = rows(found, level="unit")
    assert set(zip(units.parent, units.unit, strict=True)) == PAIRS
    assert one(found, level="region", unit="Vale").female == 1203 + 4107
    assert one(found, level="national").female == 17418
    assert set(results.table("reconciliation").status) == {"consistent"}


def test_sections_nest():
    labels = ["North", "Coast", "Port", "Dune", "Vale", "Ford", "South", "Upland", "Peak"]
    frame = pd.DataFrame({"unit": labels, "female": 40.5, "male": 81})
    found = analyse(frame, sections={"zone": ["North", "South"], **SECTIONS}).gpi
    assert set(rows(found, level="unit").path) == {
        *("North / Coast / Port", "North / Coast / Dune", "North / Vale / Ford", "South / Upland / Peak")
    }
    assert one(found, level="zone", unit="South").source == "table"


def test_a_misspelt_heading_is_named():
    with refused_as("choice.near", choice="Coast"):
        analyse(sheet(figures_in_heading=True), sections={"region": ["Cost", "Vale"]})


@pytest.mark.parametrize(
    ("layout", "parent"),
    [
        ({"figures_in_heading": True, "opening": "Veloria"}, "Vale"),
        ({"figures_in_heading": False, "subtotal": "{} in all"}, "Vale"),
    ],
)
def test_undeclared_parents_are_found_and_a_recipe_without_them_is_not_believed(layout, parent):
    frame = sheet(**layout, capital="Capital")
    found = rows(analyse(frame).gpi, level="unit")
    assert len(found) == 7 and one(found, unit="Mill").parent == parent
    with pytest.raises(InputError) as refusal:
        analyse(frame, sections={})
    assert refusal.value.messages[0].code.startswith("layout.sums_of_rows") and refusal.value.answers
    assert len(rows(analyse(frame, find_totals=False).gpi, level="unit")) == len(frame)


@pytest.mark.parametrize("size", [6, 20, 2000])
def test_ordinary_places_are_not_taken_for_parents(size):
    random = np.random.default_rng(size)
    for _ in range(5):
        female = random.lognormal(10, 1.5, size).round()
        frame = pd.DataFrame({"unit": [f"U{n}" for n in range(size)], "female": female, "male": female + 7})
        assert reading_of(frame).placed.arrangement.is_unit.all()
