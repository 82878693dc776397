"""Small invented files, each of a kind that can be misread in silence."""

import openpyxl
import pytest
import xlwt
from conftest import CASES, one, rows
from odf import opendocument
from odf import table as odf_table
from odf import text as odf_text
from pytest import approx
from sources.grids import saved

from reading.helpers import reading_of, readings_of
from subnat_gdi import InputError, analyse
from subnat_gdi.sources.source import Source


def case(name, **options):
    return analyse(next(CASES.glob(f"*/{name}.*")), **options)


def units(results):
    found = results.gpi
    return rows(found, level=found.level.iloc[-1])


@pytest.mark.parametrize(
    ("name", "places", "indicators", "years"),
    [
        ("kingdom", 6, 1, 1),
        ("big_capital", 5, 1, 1),
        ("total_as_place", 3, 1, 1),
        ("not_stated", 3, 1, 1),
        ("nested_dropped", 4, 1, 1),
        ("two_halves", 8, 1, 1),
        ("county_namesakes", 3003, 1, 1),
        ("area_column", 4, 1, 2),
        ("phone_column", 4, 1, 1),
        ("national_sheets", 3, 3, 1),
        ("hom_fem", 3, 1, 1),
        ("revised_mark", 2, 1, 2),
        ("indent_crash", 3, 1, 1),
        ("sidra_api", 5, 1, 1),
        ("px_same_names", 12, 1, 1),
        ("px_tlist_range", 5, 1, 3),
        ("px_dotted_keyword", 5, 1, 2),
        ("excel2003_xml", 8, 2, 2),
        ("salaire", 3, 1, 1),
        ("three_titles", 2, 1, 1),
    ],
)
def test_the_places_indicators_and_years_are_the_files_with_no_warning(name, places, indicators, years):
    reading = reading_of(next(CASES.glob(f"*/{name}.*")))
    observations = reading.placed.observations
    found = reading.placed.arrangement.is_unit.sum(), len(observations.wordings.keys() - {"population"})
    assert (*found, observations.keys["year"].nunique()) == (places, indicators, years)
    assert not observations.groups and not reading.warnings


def test_the_sum_of_two_regions_is_the_nation():
    found = case("kingdom").gpi
    assert one(found, level="national").female == 1313 and one(found, unit="Falun").parent == "SOUTH"


def test_a_big_capital_is_a_district():
    assert one(case("big_capital").gpi, level="national").gpi == approx(0.947, abs=5e-4)


@pytest.mark.parametrize("label", ["Not stated", "Unknown", "Abroad", "Sum", "Median", "Max", "Target"])
def test_a_remainder_or_a_statistic_is_no_place_and_is_named(label):
    reading = reading_of((CASES / "reading/not_stated.csv").read_text("utf-8").replace("Not stated", label))
    assert reading.placed.listing.names.shown[reading.placed.arrangement.is_unit].tolist() == [
        "Alder",
        "Birch",
        "Cedar",
    ]
    assert any(label in one.values.get("names", ()) for one in reading.remarks)


def test_every_listed_place_is_in_the_results():
    listed = [
        line.split(",")[0].strip()
        for line in (CASES / "reading/nested_dropped.csv").read_text("utf-8").splitlines()
    ]
    assert set(case("nested_dropped").gpi.name) == set(listed[1:])


def test_states_and_the_cities_inside_them_are_asked_about():
    with pytest.raises(InputError) as question:
        case("mixed_levels")
    states = case("mixed_levels", **question.value.answers[0].options)
    assert question.value.messages[0].code == "reading.mixed_kinds"
    assert set(units(states).name) == {"Pará", "Bahia", "Ceará", "Paraná"}


def test_each_half_keeps_its_own_figures():
    found = units(case("two_halves")).set_index("unit").female
    assert (found["Alvo"], found["Eskar"], found["Hesta"]) == (60, 50, 53)


def test_naming_the_column_that_was_detected_changes_nothing():
    assert case("survey_rows", unit="Kind").gpi.equals(case("survey_rows").gpi)
    assert len(units(case("survey_rows"))) == 4


def test_counties_that_share_names_are_known_by_their_codes():
    reading = reading_of(CASES / "reading/county_namesakes.csv")
    assert (reading.recipe.place_columns, reading.country) == (["state", "fips", "county"], "USA")


@pytest.mark.parametrize("name", ["area_column", "phone_column"])
def test_an_area_and_a_telephone_number_are_unused(name):
    assert reading_of(CASES / f"reading/{name}.csv").recipe.place_columns == ["district"]


def test_a_contact_is_not_the_name_of_a_coded_place():
    text = "district,x_female,x_male,contact\n" + "".join(f"0{n},4.5,8,Ms {'ABCD'[n]}\n" for n in range(4))
    assert reading_of(text).recipe.place_columns == ["district"]


def test_a_blank_is_a_total_in_open_sdg():
    found = rows(case("open_sdg").gpi, group="")
    assert [
        tuple(one(found, **which)[["female", "male"]]) for which in ({"unit": "Volta"}, {"level": "national"})
    ] == [(10, 6), (17, 11)]


@pytest.mark.parametrize("name", ["rounded_total", "true_zero"])
def test_true_figures_draw_no_warning(name):
    assert not case(name).warnings


def test_formats_and_errors_are_marks():
    shown = units(case("shown_by_format")).set_index("unit").stability
    assert shown[["Birch", "Cedar", "Dogwood"]].tolist() == ["caution", "missing", "caution"]
    assert "#N/A" in one(case("error_cells").gpi, unit="Birch").reason
    assert units(case("invisible")).female.tolist() == [61.5, 62.5, 63.5, 64.5, 65.5]


def test_sdmx_flags_under_a_code_and_a_label_are_kept():
    results = case("sdmx_labels_both")
    assert one(results.gpi, name="Birch", year="2022").stability == "caution"
    assert one(results.table("change"), name="Cedar").label == "not_comparable"


def test_each_sdmx_figure_has_its_own_multiplier():
    birch = one(case("sdmx_unit_mult").gpi, unit="Birch")
    assert (birch.female, birch.gpi) == approx((950_000, 0.792), abs=5e-4)


def test_a_controlled_estimate_has_no_sampling_error():
    nation = one(case("acs_controlled").gpi, level="national")
    assert (nation.gpi_low, nation.gpi_high) == approx((1.054, 1.066), abs=5e-4)


def test_sidras_first_object_names_the_columns():
    assert one(case("sidra_api").gpi, unit="3190010").gpi == approx(0.8)


def test_the_encoding_that_spells_known_places_is_taken_and_can_be_overruled():
    path = CASES / "reading/px_cyrillic_says_1252.px"
    assert reading_of(path).recipe.encoding == "cp1251" and "Охрид" in set(analyse(path).gpi.unit)
    assert "Охрид" not in set(analyse(path, encoding="cp1252").gpi.unit)


def test_names_are_whole_and_answer_to_what_else_they_are_called():
    def wordings(name):
        return list(reading_of(CASES / f"meaning/{name}.csv").placed.observations.wordings.values())

    assert [(one.heading, one.also_called) for one in wordings("code_row")] == [
        ("外国語", ("MB00",)),
        ("英語", ("MB01",)),
    ]
    assert [(one.heading, one.also_called) for one in wordings("salaire")] == [
        ("Salaire moy.", ("Salaire moy. des",))
    ]
    assert "Infant mortality rate" in wordings("three_titles")[0].titles
    assert one(case("hiv_test").gpi, unit="Kabul").gpi == approx(1.5 / 5.2)


STATES = ("Goa", "Assam", "Bihar", "Kerala")


def workbook(path, sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, (title, header, places, shift) in sheets.items():
        sheet = book.create_sheet(name)
        for row in [
            [title],
            header,
            *([x, *(shift + n + 10.5 * k for k in range(1, len(header)))] for n, x in enumerate(places)),
        ]:
            sheet.append(row)
    change(book)
    book.save(path)
    return path


def test_unlike_tables_of_the_same_places_are_all_read_and_a_copy_is_not(tmp_path):
    pay = ("Pay by sex", ["State", "Pay, women", "Pay, men"], STATES, 0)
    sheets = {"A": pay, "B": ("Schooling", ["State", "Years, girls", "Years, boys"], STATES, 3), "old": pay}
    readings = readings_of(workbook(tmp_path / "t.xlsx", sheets))
    assert [list(one.placed.observations.wordings) for one in readings] == [["Pay"], ["Years"]]
    assert [one.values["names"] for one in readings[0].remarks if one.code == "reading.copies"] == [("old",)]


def test_tables_of_different_places_are_asked_about_by_their_titles(tmp_path):
    towns = ("Alder", "Birch", "Cedar")
    sheets = {
        "A": ("Pay by state", ["State", "Women", "Men"], STATES, 0),
        "B": ("Pay by town", ["Town", "Women", "Men"], towns, 3),
    }
    (question,) = reading_of(workbook(tmp_path / "t.xlsx", sheets)).questions
    assert question.values["titles"] == ("Pay by state", "Pay by town")
    assert [answer.options for answer in InputError(question).answers] == [{"sheet": "A"}, {"sheet": "B"}]


def test_like_sheets_stack_although_their_headers_differ_a_little(tmp_path):
    sheets = {
        "2020": ("Pay", ["State", "Female", "Male"], STATES, 0),
        "2021": ("Pay", ["State (1)", "Females", "Males"], STATES, 3),
    }
    assert units(analyse(workbook(tmp_path / "t.xlsx", sheets))).female.tolist() == approx(
        [11.5, 14.5, 12.5, 15.5, 10.5, 13.5, 13.5, 16.5]
    )


@pytest.mark.parametrize("hidden", ["row", "column"])
def test_hidden_cells_are_asked_about(tmp_path, hidden):
    def hide(book):
        for line in (
            [book["A"].row_dimensions[3]]
            if hidden == "row"
            else [book["A"].column_dimensions[x] for x in "DE"]
        ):
            line.hidden = True

    path = workbook(tmp_path / "t.xlsx", {"A": ("T", ["State", "a_f", "a_m", "b_f", "b_m"], STATES, 0)}, hide)
    (question,) = reading_of(path).questions
    sizes = [units(analyse(path, **answer.options)).gpi.count() for answer in InputError(question).answers]
    assert sizes == [6 if hidden == "row" else 4, 8]


def hiding_xls(rows, hidden_rows=(), hidden_columns=()):
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    for line in [*map(sheet.row, hidden_rows), *map(sheet.col, hidden_columns)]:
        line.hidden = True
    return Source("t.xls", saved(book))


def hiding_ods(rows, hidden_columns):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), odf_table.Table(name="A")
    for column in range(len(rows[0])):
        sheet.addElement(
            odf_table.TableColumn(visibility="collapse" if column in hidden_columns else "visible")
        )
    for cells in rows:
        row = odf_table.TableRow()
        for cell in cells:
            row.addElement(own := odf_table.TableCell(valuetype="string"))
            own.addElement(odf_text.P(text=str(cell)))
        sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    return Source("t.ods", saved(book))


TWO_PAIRS = [["State", "a_f", "a_m", "b_f", "b_m"], ["Goa", 1.5, 2, 3, 4], ["Assam", 5.5, 6, 7, 8]]


@pytest.mark.parametrize("make", [hiding_xls, hiding_ods])
def test_hidden_columns_are_asked_about_in_other_formats(make):
    source = make(TWO_PAIRS, hidden_columns=[3, 4])
    (question,) = reading_of(source).questions
    readings = [reading_of(source, **answer.options) for answer in InputError(question).answers]
    assert [list(one.placed.observations.wordings) for one in readings] == [["a"], ["a", "b"]]


@pytest.mark.parametrize(("pair", "first"), [("a", 1.5), ("b", 3)])
def test_a_study_that_names_its_columns_is_not_asked_about_hidden_ones(pair, first):
    columns = {"x_female": f"{pair}_f", "x_male": f"{pair}_m"}
    reading = reading_of(hiding_xls(TWO_PAIRS, hidden_columns=[3, 4]), columns=columns)
    assert reading.placed.observations.figures["x", "female"]["value"][0] == first


@pytest.mark.parametrize(("hidden", "is_asked"), [([1, 2], False), ([3, 4], True)])
def test_hidden_columns_of_earlier_years_are_read_and_those_of_the_latest_are_asked_about(hidden, is_asked):
    rows = [["State", "a_f 2011", "a_m 2011", "a_f 2021", "a_m 2021"], *TWO_PAIRS[1:]]
    reading = reading_of(hiding_xls(rows, hidden_columns=hidden))
    assert reading.questions if is_asked else reading.placed.observations.keys["year"].nunique() == 2


def test_hidden_rows_that_the_total_takes_in_are_read():
    rows = [["Alder", 5121, 5307], ["Birch", 17243, 17052], ["Cedar", 913, 958], ["Elm", 2204, 2391]]
    source = hiding_xls([["District", "Women", "Men"], *rows, ["Total", 25481, 25708]], hidden_rows=[2])
    assert reading_of(source).placed.arrangement.is_unit.sum() == 4


def test_a_table_of_ratios_alone_is_read_as_it_stands():
    reading = reading_of(
        "Gender Parity Index of enrolment\nState,2020,2021\nGoa,0.98,0.99\nAssam,1.02,1.04\n"
    )
    assert reading.placed.observations.figures["value", "total"]["value"].tolist() == [0.98, 1.02, 0.99, 1.04]


def test_a_nameless_row_that_is_too_small_for_a_total_is_asked_about():
    text = "state,district,pop_f,pop_m\nS,A,5100,5300\nS,B,7200,7050\nS,,310,290\nT,C,900,950\n"
    assert [question.code for question in reading_of(text).questions] == ["layout.too_small_for_total"]


def test_open_sdgs_blanks_are_totals_and_a_shared_geocode_is_no_key():
    lines = ["Year,Council,Region,Sex,GeoCode,Value", "2020,Village,,Female,,1.5", "2020,Village,,Male,,2.5"]
    for n, (region, code) in enumerate(
        {"Alder": 1, "Birch East": 4, "Birch West": 4, "Cedar": 5, "Elm": 6, "Fir": 7, "Oak": 8}.items()
    ):
        lines += [f"2020,,{region},Female,{code},{n + 3.5}", f"2020,,{region},Male,{code},9.5"]
    reading = reading_of("\n".join(lines))
    assert (reading.recipe.place_columns, reading.recipe.fill_down) == (["Region"], [])
    assert reading.placed.arrangement.is_unit.sum() == 7


def test_a_word_that_recurs_across_a_header_is_no_title():
    text = "State,Men,Men,Women,Women\n,Number,,Number,\n,insured,Rate,insured,Rate\n"
    text = text.replace(",Number,,Number,", ",Number,,Number,Number").replace("Rate\n", "aged\n")
    reading = reading_of(text + "Goa,10,1.5,20,2.5\nAssam,30,3.5,40,4.5\nBihar,50,5.5,60,6.5\n")
    assert reading.recipe.header_rows == [1, 2, 3]


def test_villages_that_share_names_are_places_and_not_groups():
    names = ["".join("bdfgklmnpt"[int(digit)] + "a" for digit in f"{n % 200:03}") for n in range(300)]
    lines = [f"{'ABCDEFGHIJ'[n // 30]}ton,{name},{n % 7}.5,4.5" for n, name in enumerate(names)]
    assert reading_of("\n".join(["District,Qux,x_f,x_m", *lines])).recipe.place_columns == ["District", "Qux"]


def test_regions_listed_after_the_boroughs_are_asked_about():
    boroughs = [f"00A{letter},{letter}ley,4.5,5.5" for letter in "BCDEFGHJ"]
    regions = ["A,North East,4.5,5.5", "B,South West,4.5,5.5", "C,Wales,4.5,5.5"]
    (question,) = reading_of("\n".join(["Code,Area,x_f,x_m", *boroughs, *regions])).questions
    assert question.values["names"] == ("North East", "South West", "Wales")


def test_a_place_in_mid_list_whose_name_means_total_elsewhere_is_a_place():
    names = [f"{letter}ton" for letter in "ABCDEFGHKLMNOPQR"]
    lines = [f"{name},4.5,5.5" for name in [*names[:8], "Jumla", *names[8:]]]
    assert reading_of("\n".join(["District,x_f,x_m", *lines])).placed.arrangement.is_unit.all()
