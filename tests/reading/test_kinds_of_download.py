"""Layouts that offices publish: several tables in a file, and odd headers. All figures are invented."""

import io

import openpyxl
import pytest
from conftest import one

from reading.helpers import reading_of, readings_of
from subnat_gdi import InputError, analyse
from subnat_gdi.sources.source import Source

DISTRICTS = ["Alder", "Birch", "Cedar", "Dogwood"]


def rows(labels, *starts):
    return "".join(f"{name},{','.join(f'{x + n}.5' for x in starts)}\n" for n, name in enumerate(labels))


def table(caption, stub, labels, female, male):
    return f"{caption}\n{stub},Female,Male\n{rows(labels, female, male)}Source: invented\n\n"


def csv(text):
    return Source("table.csv", text.encode())


def book(**sheets):
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    for name, text in sheets.items():
        sheet = workbook.create_sheet(name)
        for line in text.splitlines():
            sheet.append(line.split(","))
    workbook.save(stream)
    return Source("book.xlsx", stream.getvalue())


def pair(results, **keys):
    row = one(results.gpi, **keys)
    return row.female, row.male


def test_a_table_goes_on_under_the_headings_of_other_years():
    text = ",2010,2010,2011,2011\nDistrict,Women,Men,Women,Men\n" + rows(DISTRICTS, 10, 20, 30, 40)
    text += "\n,2012,2012\nDistrict,Women,Men\n" + rows(DISTRICTS, 50, 60)
    recipe = reading_of(text).recipe
    assert recipe.further_headers == [8]
    assert reading_of(text, **recipe.as_keys()).recipe.as_keys() == recipe.as_keys()
    results = analyse(csv(text))
    assert pair(results, unit="Birch", year="2011") == (31.5, 41.5)
    assert pair(results, unit="Birch", year="2012") == (51.5, 61.5)


def test_of_a_yearbooks_tables_those_of_the_same_places_are_read_under_their_titles():
    text = table("Table 1: Literacy by age", "Age", ["15-24", "25-34", "35-44"], 10, 20)
    text += table("Table 2: Literacy rate", "District", DISTRICTS, 30, 40)
    text += table("Table 3: Unemployment rate", "District", DISTRICTS, 7, 4)
    results = analyse(csv(text))
    assert pair(results, unit="Birch", concept="literacy") == (31.5, 41.5)
    assert pair(results, unit="Birch", concept="unemployment") == (8.5, 5.5)
    assert "reading.other_tables" in [remark.code for remark in readings_of(text)[0].remarks]


@pytest.mark.parametrize("make", [csv, lambda text: book(Tables=text)])
def test_tables_of_different_places_on_one_sheet_are_asked_about(make):
    text = table("Table 1: Literacy", "Region", ["Hills", "Coast", "Plains"], 10, 20)
    source = make(text + table("Table 2: Literacy", "District", DISTRICTS, 30, 40))
    with pytest.raises(InputError) as caught:
        analyse(source)
    regions, districts = (analyse(source, **answer.options) for answer in caught.value.answers)
    assert pair(districts, unit="Birch") == (31.5, 41.5) and "Hills" not in set(districts.gpi.unit)
    assert pair(regions, unit="Coast") == (11.5, 21.5) and "Birch" not in set(regions.gpi.unit)


def test_a_second_header_with_the_sexes_the_other_way_round_is_never_read_under_the_first():
    text = f"District,Female,Male\n{rows(DISTRICTS, 30, 40)}\nDistrict,Male,Female\n{rows(DISTRICTS, 50, 60)}"
    with pytest.raises(InputError) as caught:
        analyse(csv(text))
    pairs = [pair(analyse(csv(text), **answer.options), unit="Birch") for answer in caught.value.answers]
    assert pairs == [(31.5, 41.5), (61.5, 51.5)]


def test_among_several_tables_one_is_not_taken_for_merely_having_a_list():
    ages = table("Deaths by age", "Age", ["15-24", "25-34", "35-44"], 10, 20)
    causes = f"Cause,Girls dying,Boys dying\n{rows(['Falls', 'Fever', 'Floods'], 5, 6)}"
    (reading,) = readings_of(book(Ages=ages, Causes=causes))
    assert [question.code for question in reading.questions] == ["reading.which_table"]


def test_a_table_far_down_a_long_workbook_is_found():
    sheets = {
        f"Age{n}": f"Age,Women {n} a,Men {n} a\n{rows(['15-24', '25-34'], n, 2 * n)}" for n in range(45)
    }
    source = book(**sheets, Last=table("Literacy rate", "District", DISTRICTS, 30, 40))
    assert reading_of(source).recipe.sheet == "Last"


def test_of_which_stands_for_the_heading_on_its_left():
    text = "District,Urban,of which,,Rural,of which,\n,,men,women,,men,women\n"
    results = analyse(
        csv(text + "".join(f"{x},{30 + n},{10 + n},20,70,30,40\n" for n, x in enumerate(DISTRICTS)))
    )
    birch = results.gpi[results.gpi.unit == "Birch"]
    assert {(20, 11), (40, 30)} <= set(zip(birch.female, birch.male, strict=True))


def test_an_indicator_of_women_alone_is_named_and_left_out():
    lines = (
        f"{name},Literacy,female,6{n}\n{name},Literacy,male,7{n}\n{name},Fertility,female,2.{n}\n"
        for n, name in enumerate(DISTRICTS)
    )
    text = "district,indicator,sex,value\n" + "".join(lines)
    assert set(analyse(csv(text)).gpi.indicator) == {"Literacy"}
    assert [(x.code, list(x.values["names"])) for x in reading_of(text).warnings] == [
        ("layout.unpaired_names", ["Fertility"])
    ]


def test_blocks_of_one_name_are_told_apart_by_their_codes_and_running_totals_are_no_figures():
    names = {"0101": "Alder", "0102": "Birch", "0201": "Alder", "0202": "Cedar"}
    blocks = (
        f"AREA # {code},{name}\n\nSex,Counts,Cumul %\nMale,{100 + n},50\nFemale,{110 + n},100\n\n"
        for n, (code, name) in enumerate(names.items())
    )
    results = analyse(csv("".join(blocks)))
    assert pair(results, unit="Alder (0201)") == (112, 102)


def test_a_list_beside_the_table_is_no_separator_astray():
    text = "district,pay_female,pay_male,,\nAlder,5,6,,12\nBirch,7,8,,14\nCedar,7,9,,\n"
    assert pair(analyse(csv(text)), unit="Birch") == (7, 8)


def test_numbered_tables_of_other_subjects_are_not_stacked_for_having_the_same_headings():
    source = book(
        T1=table("District wise literacy rate in the census", "District", DISTRICTS, 30, 40),
        T2=table("District wise dropout rate in the census", "District", DISTRICTS, 7, 4),
    )
    assert [reading.recipe.sheet for reading in readings_of(source)] == ["T1", "T2"]
    assert pair(analyse(source), unit="Birch", concept="dropout") == (8.5, 5.5)


def test_roman_numerals_under_years_are_quarters_if_the_title_says_so():
    header = "District,Sex,2020,2020,2020,2020\n,,I,II,III,IV\n"
    body = rows([f"{name},{sex}" for name in DISTRICTS for sex in ("Women", "Men")], 10, 20, 30, 40)
    quarterly, graded = (analyse(csv(f"Pupils by {x}\n{header}{body}")).gpi for x in ("quarter", "grade"))
    assert (quarterly.year.nunique(), graded.year.nunique()) == (4, 1)


def test_a_states_figure_that_is_repeated_beside_its_districts_is_no_indicator_of_theirs():
    lines = [
        f"{x},{x} {name},{60 + n},{70 + n},{y},{y + 9}\n"
        for x, y in (("Hills", 50), ("Coast", 55))
        for n, name in enumerate(DISTRICTS)
    ]
    text = "State,District,Female pay,Male pay,Female pay (state),Male pay (state)\n" + "".join(lines)
    assert [measure.column for measure in reading_of(text).recipe.measures] == ["Female pay", "Male pay"]


def test_a_margin_whose_heading_recurs_is_of_the_figure_on_its_left():
    header = "District,Sex,Voted (%),Margin of error,Registered (%),Margin of error\n"
    text = header + rows([f"{name},{sex}" for name in DISTRICTS for sex in ("Women", "Men")], 50, 1, 60, 2)
    assert reading_of(text).recipe.beside == {"Margin of error": "moe", "Margin of error #2": "moe"}


def test_a_table_for_each_sex_is_one_table():
    text = f"Table 1: Literacy\nDistrict,Men 2010,Men 2020\n{rows(DISTRICTS, 70, 80)}\n"
    text += f"Table 2: Literacy\nDistrict,Women 2010,Women 2020\n{rows(DISTRICTS, 50, 60)}"
    assert pair(analyse(csv(text)), unit="Birch", year="2020") == (61.5, 81.5)


def test_the_one_age_group_of_a_table_is_part_of_what_it_measures():
    lines = rows([f"{x},65 years,Life expectancy,{sex}" for x in DISTRICTS for sex in ("Women", "Men")], 36)
    results = analyse(csv(f"District,Age,Indicator,Sex,Value\n{lines}"))
    assert set(results.gpi.concept) == {"life_expectancy_at_age"} and "65 years" in results.summary()


@pytest.mark.parametrize(
    "headings",
    [
        "Mujeres ocupadas,Hombres ocupados",
        "Femmes salariées,Hommes salariés",
        "Donne iscritte,Uomini iscritti",
    ],
)
def test_headings_whose_words_agree_with_their_sex_are_a_pair(headings):
    assert pair(analyse(csv(f"District,{headings}\n{rows(DISTRICTS, 30, 40)}")), unit="Birch") == (31.5, 41.5)


def test_hours_with_a_sample_size_are_no_percentage():
    header = "District,Hours_female,Hours_male,Hours_female_n,Hours_male_n\n"
    text = header + "".join(f"{name},29.{n},41.{n},400,500\n" for n, name in enumerate(DISTRICTS))
    assert set(analyse(csv(text)).gpi.kind) == {"amount"}


def test_like_sheets_that_cannot_be_stacked_are_each_offered():
    twice = [*DISTRICTS, "Alder"]
    ages = table("Deaths by age", "Age", ["15-24", "25-34", "35-44"], 10, 20).replace(
        "Female,Male", "Girls dying,Boys dying"
    )
    source = book(
        Ages=ages, A=table("Literacy", "Stub", DISTRICTS, 30, 40), B=table("Literacy", "Stub", twice, 7, 4)
    )
    assert {"sheet": "A"} in [answer.options for answer in InputError(*reading_of(source).questions).answers]


def test_short_tables_are_not_read_in_place_of_a_longer_one():
    zones = ["Hills", "Coast"]
    source = book(
        T1=table("Literacy rate in the last census", "Region", zones, 30, 40),
        T2=table("Unemployment rate from the labour survey", "Region", zones, 7, 4),
        T3=table("Poverty rate among all households", "District", DISTRICTS, 17, 14),
    )
    assert [question.code for question in reading_of(source).questions] == ["reading.which_table"]


def test_a_unit_at_both_edges_is_no_part_of_the_header():
    text = "people,,,,,,personnes\n,Urban,Urban,Urban,Rural,Rural,Rural\n,All,Men,Women,All,Men,Women\n"
    assert reading_of(text + rows(DISTRICTS, 30, 10, 20, 70, 30, 40)).recipe.header_rows == [2, 3]


def test_the_values_of_a_v4_file_answer_to_their_heading():
    lines = [f"6{n}.5,{name},{sex}\n" for n, name in enumerate(DISTRICTS) for sex in ("Female", "Male")]
    source = csv("v4_0,District,Sex\n" + "".join(lines))
    assert set(analyse(source).gpi.indicator) == {"value"}
    assert set(analyse(source, higher_is_better="v4_0").gpi.better) == {"higher"}
