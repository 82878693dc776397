"""Several tables' places become one tree, whatever the order of the tables. All figures are invented."""

from itertools import permutations
from types import SimpleNamespace

import pandas as pd
from conftest import one, refused_as, says, squares
from geography.test_join import join, pairs

from subnat_gdi.messages import Notes
from subnat_gdi.places.aliases import draft_aliases
from subnat_gdi.places.hierarchy import build_hierarchy
from subnat_gdi.study import Study


def table(label, levels, *paths, names=""):
    keys = pd.DataFrame([path.split(">") for path in paths]).assign(name=names, year="")
    return SimpleNamespace(label=label, levels=levels.split(), keys=keys)


def built(*tables, aliases=None):
    study = Study(version=1, table=[{"path": one.label} for one in tables], aliases=aliases)
    notes = Notes()
    hierarchy = build_hierarchy(tables, study, notes)
    return hierarchy, notes.warnings, draft_aliases(study, hierarchy.suggested_aliases)


CENSUS = table(
    "census", "state district", "Odisha>Puri", "Odisha>Baleshwar", "Odisha>Cuttack", "Kerala>Kollam"
)


def test_a_designator_is_ignored_between_tables_as_with_polygons():
    hierarchy, warnings, _ = built(
        table("a", "county", "Wake County", "Hoke County"), table("b", "county", "Hoke", "Wake")
    )
    first, second = hierarchy.place_of_rows
    assert first.tolist() == second[::-1].tolist() and not warnings


def test_a_table_of_names_joins_a_table_of_codes_and_names():
    coded = table("coded", "code", "1", "2", "3", names=["Alder", "Birch", "Cedar"])
    hierarchy, warnings, _ = built(table("named", "district", "Birch"), coded)
    assert hierarchy.places.unit[hierarchy.place_of_rows[0]].tolist() == ["2"] and not warnings


def test_the_order_of_tables_never_matters():
    survey = table("survey", "st dist", "ODISHA>Puri District", "KERALA>Kollam", "KERALA>Idukki")
    tables = [CENSUS, survey, table("states", "name", "Kerala State"), table("wards", "district", "CUTTACK")]
    first = built(*tables)[0]
    assert first.places.unit.tolist()[1:] == [
        "Kerala",
        "Odisha",
        "Idukki",
        "Kollam",
        "Baleshwar",
        "Cuttack",
        "Puri",
    ]
    for order in list(permutations(range(4)))[1::4]:
        other = built(*(tables[position] for position in order))[0]
        assert other.places.equals(first.places)
        assert [own.tolist() for own in other.place_of_rows] == [
            first.place_of_rows[at].tolist() for at in order
        ]


def test_a_misspelt_state_is_named_as_a_state_and_one_round_confirms_all():
    survey = table("survey", "state district", "Orissa>Puri", "Orissa>Baleswar", "Kerala>Kollam")
    _, warnings, draft = built(survey, CENSUS)
    assert len(warnings) == 1 and says(warnings, "tables.lacking", names=("Orissa",), other="census")
    assert draft[["name", "parent", "same_as"]].to_numpy().tolist() == [
        ["Orissa", "", "Odisha"],
        ["Baleswar", "Orissa", "Baleshwar"],
    ]
    hierarchy, warnings, draft = built(survey, CENSUS, aliases=draft)
    assert len(hierarchy.places) == 7 and not warnings and draft.empty


def test_an_alias_between_tables_keeps_to_its_parent():
    aliases = pd.DataFrame({"name": ["Old"], "same_as": ["Puri"], "parent": ["Odisha"]})
    hierarchy, _, _ = built(CENSUS, table("b", "state district", "Odisha>Old", "Kerala>Old"), aliases=aliases)
    assert hierarchy.places.unit[hierarchy.place_of_rows[1]].tolist() == ["Puri", "Old"]


def test_a_districts_alias_leaves_a_state_of_that_name_alone():
    aliases = pd.DataFrame({"name": ["Kerala"], "same_as": ["Kollam"], "parent": ["Kerala"]})
    hierarchy, warnings, _ = built(CENSUS, table("b", "state district", "Kerala>Kerala"), aliases=aliases)
    assert hierarchy.places.unit[hierarchy.place_of_rows[1]].tolist() == ["Kollam"] and not warnings
    assert "Kerala" in set(hierarchy.places.unit)


def test_a_unit_with_no_parent_is_refused_with_its_near_name():
    with refused_as(
        "levels.no_parent", names=("Kolam",), other="census", remedy={"table.rename.Kolam": "Kollam"}
    ):
        built(CENSUS, table("b", "district", "Puri", "Kolam"))


def test_a_state_within_a_name_picks_the_polygon():
    shapes = squares(
        key=["Erie", "Erie", "Kings", "York"], state=["Pennsylvania", "New York", "New York", "Pennsylvania"]
    )
    results = join(["Erie County, NY", "Kings County, NY", "York County, PA"], shapes)
    account = results.table("join")
    assert len(pairs(results)) == 3 and one(account, status="no_data").boundary_parent == "Pennsylvania"
