"""The roles of the columns beside the places. All figures are invented."""

import io
from itertools import product

import pytest
from pytest import approx

from reading.helpers import reading_of
from subnat_gdi import InputError, analyse

SEXES = ("Female", "Male")


def cube(codes):
    limits = {"Percent": 20, "95% Lower Confidence Limit": 18.04, "95% Upper Confidence Limit": 21.96}
    rows = [
        f"{code},{span},{kind},{value * (1 + (name == 'Obesity: Not obese'))},{name},{sex}"
        for code, span, name, (kind, value), sex in product(
            codes, ("2015-2018", "2016-2019"), ("Obesity: Not obese", "Obesity: Obese"), limits.items(), SEXES
        )
    ]
    return "\n".join(["FeatureCode,DateCode,Measurement,Value,Indicator,Sex", *rows])


def test_a_cube_has_its_dates_as_periods_and_each_limit_with_its_own_figure():
    reading = reading_of(cube(["S92000003", "S12000005", "S12000006"]))
    errors = {name: own["se"].max() for (name, _), own in reading.placed.observations.figures.items()}
    assert errors == approx({"Obesity: Not obese, Percent": 2, "Obesity: Obese, Percent": 1})
    assert (reading.recipe.year, reading.recipe.national) == ("DateCode", "S92000003")


def test_british_codes_of_councils_and_of_health_boards_are_asked_about():
    text = cube(["S12000005", "S08000015", "S12000006", "S92000003"])
    (question,) = reading_of(text).questions
    councils = reading_of(text, **InputError(question).answers[0].options).placed.observations.keys[0]
    assert question.code == "reading.mixed_kinds" and set(councils) == {"", "S12000005", "S12000006"}


def test_quarters_may_be_roman_numerals():
    rows = [f"2020,{n},{place},4.5,5.5" for n in ("I", "II", "III", "IV") for place in ("Alder", "Birch")]
    keys = reading_of("\n".join(["Año,Trimestre,Zq,Mujeres,Hombres", *rows])).placed.observations.keys
    assert set(keys["year"]) == {f"2020 Q{n}" for n in range(1, 5)} and set(keys[0]) == {"Alder", "Birch"}


def test_a_total_may_name_its_sex():
    rows = [f"{sex},{place},4.5" for sex in SEXES for place in ("Alder", "Birch", f"Total {sex.lower()}")]
    keys = reading_of("\n".join(["Sex,District,x", *rows])).placed.observations.keys
    assert keys[0].tolist() == ["Alder", "Birch", ""]


def test_a_column_of_kinds_of_place_holds_no_parents():
    kinds = ["capital, region", "county", "county", "county", "greater region", "greater region"]
    rows = [f'{letter}ton,"{kind}",4.5,5.5' for letter, kind in zip("ABCDEF", kinds, strict=True)]
    assert reading_of("\n".join(["Area,Area rang,x_f,x_m", *rows])).recipe.parents == []


def long_table(heading, extra):
    """Two of the districts share a name. `extra` gives the first cell, from the row's and place's number."""
    places = [("North", "Alton"), ("North", "Belton"), ("South", "Alton"), ("South", "Colton")]
    cases = enumerate(product(enumerate(places), ["Female", "Male"]))
    lines = [f"{extra(row, n)},{x},{y},{sex},{50.5 + row**2}" for row, ((n, (x, y)), sex) in cases]
    return "\n".join([f"{heading},Province,District,Sex,Literacy", *lines])


@pytest.mark.parametrize(
    ("heading", "extra"),
    [
        ("Lp", lambda row, place: row + 1),
        ("index", lambda row, place: row),
        ("Line", lambda row, place: 3 * row + 17),
        ("#", lambda row, place: place + 1),
        ("Altitude", lambda row, place: [910, 85, 430, 1200][place]),
    ],
)
def test_a_serial_number_or_a_trait_of_the_place_is_no_indicator(heading, extra):
    assert list(reading_of(long_table(heading, extra)).placed.observations.wordings) == ["Literacy"]


def test_figures_may_stand_before_the_labels():
    text = long_table("Teachers", lambda row, place: [52, 17, 33, 90, 8, 61, 45, 44][row])
    assert list(reading_of(text).placed.observations.wordings) == ["Teachers", "Literacy"]


def test_an_m_beside_both_f_and_h_is_asked_about():
    text = "State,Sex,x\nGoa,F,1.5\nGoa,H,2\nAssam,M,3\nAssam,H,4\nBihar,F,5\nBihar,H,6\n"
    (question,) = reading_of(text).questions
    read = [reading_of(text, **answer.options) for answer in InputError(question).answers]
    assert question.code == "sexes.ambiguous_m"
    assert read[0].placed.observations.figures["x", "female"]["value"].sort_index().tolist() == [1.5, 3, 5]


@pytest.mark.parametrize("typed", ["NORTH", "Ｎｏｒｔｈ"])
def test_a_short_table_keeps_its_parents_when_one_is_typed_in_two_ways(typed):
    lines = ["North,Alton", "North,Belton", "South,Colton", "South,Dalton"]
    rows = [f"{line},{sex},{n + 50.5}" for n, (line, sex) in enumerate(product(lines, SEXES))]
    text = "\n".join(["Province,District,Sex,x", *rows]).replace("North", typed, 1)
    found = analyse(io.BytesIO(text.encode())).gpi.dropna(subset="gpi")
    assert found.parent.str.casefold().nunique() == 2 and found.female.tolist() == [50.5, 52.5, 54.5, 56.5]
