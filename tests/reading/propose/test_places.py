"""Which columns name the places and their parents. All figures are invented."""

import pytest

from reading.helpers import reading_of
from subnat_gdi import InputError

NAMES = ["Alder", "Birch", "Cedar", "Dunlin", "Elm", "Fir", "Gorse", "Hazel"]


def table(**columns):
    columns |= {"x_f": [f"4{n}.5" for n in range(len(NAMES))], "x_m": ["55.5"] * len(NAMES)}
    return "\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])


@pytest.mark.parametrize(("heading", "name"), [("contact", None), ("Field officer", None), ("Obec", "Obec")])
def test_a_column_of_people_does_not_name_coded_places(heading, name):
    text = table(district=[f"D{n:02}" for n in range(8)], **{heading: NAMES})
    assert reading_of(text).recipe.name == name


@pytest.mark.parametrize(
    ("heading", "labels"),
    [
        ("Largest group of migrants by country of birth", ["India", "Poland"] * 4),
        ("Districts", [4, 4, 12, 7, 7, 12, 4, 4]),
        ("admin2RefName", ["<Null>"] * 7 + ["Old Hazel"]),
    ],
)
def test_a_column_that_only_describes_the_places_holds_no_parents(heading, labels):
    assert reading_of(table(District=NAMES, **{heading: labels})).recipe.place_columns == ["District"]


def test_a_parents_missing_name_follows_from_its_code():
    states = {"State code": ["S1"] * 4 + ["S2"] * 4, "State": ["Goa"] * 4 + ["Assam", "", "Assam", "Assam"]}
    keys = reading_of(table(District=NAMES, **states)).placed.observations.keys
    assert keys[0].tolist() == ["Goa"] * 4 + ["Assam"] * 4


@pytest.mark.parametrize(
    ("column", "label", "parents"), [("state", "Bihar", ["state"]), ("country", "India", [])]
)
def test_the_one_state_that_all_districts_lie_in_is_their_parent(column, label, parents):
    assert reading_of(table(**{column: [label] * 8}, district=NAMES)).recipe.parents == parents


def test_a_few_names_after_codes_are_no_zones():
    assert reading_of(table(district=[*(f"U{n}" for n in range(6)), "North Hill", "South Hill"])).placed


def test_a_state_with_no_code_is_told_from_a_town_of_its_name():
    rows = [",Alder,6122,6359", "101,Alder,5121,5307", "102,Elm,1001,1052"]
    rows += [",Birch,19447,19443", "201,Fir,17243,17052", "202,Birch,1291,1433", "203,Oak,913,958"]
    keys = reading_of("\n".join(["Code,Area,Women,Men", *rows])).placed.observations.keys
    assert keys[0].tolist() == ["Alder"] * 3 + ["Birch"] * 4


def test_codes_of_letters_are_named_by_the_column_beside_them():
    recipe = reading_of(table(geo=[f"AR-{name[0]}" for name in NAMES], label=NAMES)).recipe
    assert (recipe.unit, recipe.name) == ("geo", "label")


def test_among_countries_the_world_is_the_whole_and_an_unknown_spelling_is_no_group():
    names = [
        "Chile",
        "Ghana",
        "Japón",
        "Kazajistano",
        "Kenia",
        "Nepal",
        "Perú",
        "Togo",
        "Cuba",
        "Irak",
        "Mali",
        "Italia",
    ]
    rows = [f"{name},4.5,5.5" for name in [*names, "Países pobres", "Sur global", "Mundo"]]
    reading = reading_of("\n".join(["País,x_f,x_m", *rows]))
    assert reading.recipe.national == "Mundo"
    assert reading.questions[0].values["names"] == ("Países pobres", "Sur global")


def test_districts_numbered_afresh_in_each_state_are_no_parents():
    numbers = {"code_district": [1, 2, 3, 4] * 2, "code": [f"{a}_{b}" for a in (1, 2) for b in range(1, 5)]}
    text = table(state=["Goa"] * 4 + ["Assam"] * 4, district=NAMES, **numbers)
    assert reading_of(text).recipe.parents == ["state"]


def test_many_repeated_rows_can_be_left_out_together():
    rows = [f"P{n},4.5,5.5" for n in range(50)]
    text = "\n".join(["unit,x_f,x_m", *sorted([*rows, *rows[10:14]])])
    (answer,) = InputError(*reading_of(text).questions).answers
    assert reading_of(text, **answer.options).placed.arrangement.is_unit.sum() == 46
