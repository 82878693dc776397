"""The roles of the columns beside the places. All figures are invented."""

from itertools import product

from pytest import approx

from reading.helpers import reading_of
from subnat_gdi import InputError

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
