"""Each kind of layout is read with no settings, and each answer to a question leads to the right figures."""

import io
import json
import tomllib

import pandas as pd
import pytest
from conftest import CASES, one, rows, says
from pytest import approx

from reading.helpers import reading_of, warned
from subnat_gdi import InputError, analyse
from subnat_gdi.drafting.draft import draft_files
from subnat_gdi.drafting.writing import as_toml
from subnat_gdi.messages import Notes
from subnat_gdi.panel.assembly import read_panel
from subnat_gdi.reading.observing import read_file
from subnat_gdi.study.editing import apply_remedy
from subnat_gdi.study_file import build_study

# Invented figures for women and men.
PLACES = {"Bayern": (41, 82), "Hessen": (63, 70), "Sachsen": (55, 44), "Bremen": (30, 50)}
READING = CASES / "reading"


def layout_of(source, **options):
    study = build_study(source, options)
    return read_file(study.table[0], study)[0]


def units(results, **wanted):
    found = rows(results.gpi, level=results.gpi.level.iloc[-1], **wanted)
    return {row.name: (row.female, row.male) for row in found.itertuples()}


def lines(pattern):
    return "".join(pattern.format(place=place, f=f, m=m, t=f + m) + "\n" for place, (f, m) in PLACES.items())


LAYOUTS = {
    "sexes in blocks": "Land,Wert\nFrauen,\n" + lines("{place},{f}") + "Männer,\n" + lines("{place},{m}"),
    "sexes under each place": "Land,Wert\n" + lines("{place},{t}\nFrauen,{f}\nMänner,{m}"),
    "places across": "Geschlecht,Bayern,Hessen,Sachsen,Bremen\nweiblich,41,63,55,30\nmännlich,82,70,44,50\n",
    "blank means as above": "Land,Geschlecht,Wert\n" + lines("{place},weiblich,{f}\n,männlich,{m}"),
    "packed keys": "unit,sex,geo\\time\t2020\n" + lines("PC,F,{place}\t{f}\nPC,M,{place}\t{m}"),
    "sexes inside codes": "region,lifexpf,lifexpm\n" + lines("{place},{f},{m}"),
    "codes beside labels": "SEX,Sex label,Land,Wert\n" + lines("2,Females,{place},{f}\n1,Males,{place},{m}"),
    "numbered rows": ",Land,Frauen,Männer\n"
    + "".join(f"{n},{place},{f},{m}\n" for n, (place, (f, m)) in enumerate(PLACES.items())),
    "a survey report": "Kind,Women,Men\nAge,,\n15-19,1,2\n20-24,3,4\nResidence,,\nUrban,5,6\nRural,7,8\n"
    + "Region,,\n"
    + lines("{place},{f},{m}")
    + "Wealth,,\nLowest,1,3\nHighest,2,4\nTotal,50,60\n",
    "no header": lines("2024K1;weiblich;{place};{f}\n2024K1;männlich;{place};{m}"),
    "only a date above blocks": ",,2024\nFrauen\n"
    + lines(",{place},{f}")
    + "Männer\n"
    + lines(",{place},{m}"),
    "the corner names the columns": "Geschlecht;weiblich;männlich\nBundesland;;\n" + lines("{place};{f};{m}"),
    "codes explained in the heading": "Land,Sexo (1=Hombre 2=Mujer),Wert\n"
    + lines("{place},1,{m}\n{place},2,{f}"),
    "codes after the names": "Land,Frauen,Männer\n" + lines("{place} <DE{f}>,{f},{m}"),
    "places across, with codes": "Sex,Bayern-9,Hessen-6,Sachsen-14,Bremen-4\n"
    + "Women,41,63,55,30\nMen,82,70,44,50\n",
    "footnotes": "Land,Frauen,Männer\nBayern 1/,41,82\nHessen (2),63,70\nSachsen³,55,44\nBremen,30,50\n"
    + "1/ Ohne München,,\n",
    "notes under a rule": "Land,Frauen,Männer\n" + lines("{place},{f},{m}") + "____,,\n1 Vorläufig,,\n",
    "a numbered sentence below": "Land,Frauen,Männer\n"
    + lines("{place},{f},{m}")
    + "1 Zahlen berichtigt.,,\n",
    "the area of the land": "Region,Area (sq. km),Women,Men\n" + lines("{place},{f}00,{f},{m}"),
    "every column a variable": "time,1_variable_attribute_label,2_variable_attribute_label,value\n"
    + lines("2020,{place},weiblich,{f}\n2020,{place},männlich,{m}"),
    "a table typed with bars": "| Land | Women | Men |\n|---|---:|---:|\n" + lines("| {place} | {f} | {m} |"),
    "numbers kept as text": "Land,Women,Men\n" + lines("{place},'{f},'{m}"),
    "a column that says female or not": "Land,female,Wert\n" + lines("{place},1,{f}\n{place},0,{m}"),
    "a column that says male or not": "Land,is_male,Wert\n" + lines("{place},FALSE,{f}\n{place},TRUE,{m}"),
    "a latitude beside": "Land,sex,pupils,lat\n" + lines("{place},F,{f},{t}.5\n{place},M,{m},{t}.5"),
    "a nation by its name": "Gebiet,Frauen,Männer\nDeutschland,50,60\n" + lines("{place},{f},{m}"),
}


@pytest.mark.parametrize("kind", LAYOUTS)
def test_a_layout_is_read_unaided_and_its_draft_reads_the_same(write, tmp_path, kind):
    path = write(LAYOUTS[kind])
    assert units(analyse(path)) == PLACES
    draft = draft_files([path], tmp_path)
    draft.settings.pop("boundaries", None)
    assert units(analyse(write(as_toml(draft), "study.toml"))) == PLACES


def workbook(path, sheets):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame([["About these tables"]]).to_excel(book, sheet_name="Cover", header=False, index=False)
        for name, text in sheets.items():
            cells = pd.read_csv(io.StringIO(text), header=None, names=range(3), dtype=str)
            cells.to_excel(book, sheet_name=name, header=False, index=False)
    return path


def test_a_sheet_for_each_sex(tmp_path):
    sheets = {"Men": "Land,Pay\n" + lines("{place},{m}"), "Women": "Land,Pay\n" + lines("{place},{f}")}
    assert units(analyse(workbook(tmp_path / "t.xlsx", sheets))) == PLACES


def test_a_sheet_for_each_year(tmp_path):
    header = "Land,Women,Men\n"
    sheets = {"2010": header + lines("{place},1,2"), "2020": header + lines("{place},{f},{m}")}
    assert units(analyse(workbook(tmp_path / "t.xlsx", sheets)), year="2020") == PLACES


def test_a_sheet_for_each_place_named_only_in_its_title(tmp_path):
    sheets = {
        f"T{n}": f"Table {n}. Pupils in {place} by age\nAge,Girls,Boys\n5-9,1,1\nTotal,{f},{m}\n"
        for n, (place, (f, m)) in enumerate(PLACES.items(), 1)
    }
    assert units(analyse(workbook(tmp_path / "t.xlsx", sheets)), group="") == PLACES


def test_a_block_for_each_place_with_its_own_header(read):
    text = lines("{place},,\nAge,Girls,Boys\n5-9,1,1\n10-14,2,2\nTotal,{f},{m}\n,,")
    assert units(read(text), group="") == PLACES


def test_a_file_for_each_sex(write, tmp_path):
    files = [write("Land,Pay\n" + lines("{place},{f}"), "pay_women.csv")]
    files.append(write("Land,Pay\n" + lines("{place},{m}"), "pay_men.csv"))
    draft = draft_files(files, tmp_path)
    draft.settings.pop("boundaries", None)
    assert units(analyse(write(as_toml(draft), "study.toml"))) == PLACES


def test_a_cell_is_split_into_code_and_name_or_place_and_parent(read):
    coded = read("Provincia,Mujeres,Hombres\n02 Albacete,1,2\n23 Jaén,3,4\n42 Soria,5,6\n").gpi
    assert one(coded, unit="23")["name"] == "Jaén"
    counties = ["Erie County, NY", "Kings County, NY", "Erie County, PA", "York County, PA"]
    found = analyse(pd.DataFrame({"County": counties, "female": [1, 2, 3, 4], "male": 8})).gpi
    assert one(found, unit="Erie County", parent="PA").female == 3


@pytest.mark.parametrize(("year", "foot"), [("2020", "Total,8080,189,246\n"), ('"2,020"', "")])
def test_years_that_a_spreadsheet_added_up_or_formatted_are_still_years(read, year, foot):
    results = read("Land,Jahr,Frauen,Männer\n" + lines("{place}," + year + ",{f},{m}") + foot)
    assert set(results.gpi.year) == {"2020"} and units(results) == PLACES


def test_a_state_and_its_nation_are_not_ranked_among_its_counties():
    names = [
        "United States",
        "North Carolina",
        *(f"{x} County, North Carolina" for x in ("Wake", "Ashe", "Lee")),
    ]
    frame = pd.DataFrame(
        {"County": names, "GEOID": ["0", "37", "37183", "37009", "37105"], "female": 1.5, "male": 2}
    )
    for table in (frame, frame.drop(columns="GEOID")):
        assert set(units(analyse(table))) == {"Wake County", "Ashe County", "Lee County"}


def test_a_total_that_names_its_country_is_the_nation(read):
    results = read("Région,Femmes,Hommes\nOriental,1.5,2\nSouss-Massa,2.5,3\nEnsemble du Maroc,2,2.5\n")
    assert set(units(results)) == {"Oriental", "Souss-Massa"}


def test_states_in_capitals_in_one_year_are_not_parents():
    states = [
        "Assam",
        "Bihar",
        "Goa",
        "Gujarat",
        "Haryana",
        "Kerala",
        "Manipur",
        "Punjab",
        "Sikkim",
        "Tripura",
    ]
    shouted = [name.upper() if name in ("Assam", "Kerala") else name for name in states]
    years = [2001] * 10 + [2011] * 10
    frame = pd.DataFrame({"State": shouted + states, "Year": years, "female": 40.5, "male": 50.5})
    assert set(analyse(frame).gpi.level) == {"national", "State"}


def test_confidence_limits_give_the_standard_error(write):
    text = "Land,Sex,Rate,Lower CI,Upper CI\n" + lines("{place},Female,50,46.08,53.92\n{place},Male,60,59,61")
    figures = layout_of(write(text)).placed.observations.figures
    assert {name for name, _ in figures} == {"Rate"}
    assert figures["Rate", "female"]["se"].tolist() == approx([2] * 4)


def test_a_flag_column_reaches_the_results(read):
    text = "geo,sex,OBS_VALUE,OBS_FLAG\nBayern,F,40,u\nBayern,M,50,\nHessen,F,40,\nHessen,M,50,\n"
    assert "low reliability" in one(read(text).gpi, unit="Bayern").reason


def test_a_draft_and_a_bare_run_agree_on_the_direction(write, tmp_path):
    path = write("Provincia,Tasa de paro Mujeres,Tasa de paro Hombres\nSoria,12.5,8.1\nJaén,20.5,15.1\n")
    draft = draft_files([path], tmp_path)
    draft.settings.pop("boundaries", None)
    assert tomllib.loads(as_toml(draft))["table"][0]["detect"] is False
    for source in (path, write(as_toml(draft), "study.toml")):
        assert one(analyse(source).gpi, unit="Soria").disadvantaged == "female"


def test_the_summary_and_the_record_say_what_was_read(write):
    path = write("Land;Jahr;Frauen;Männer\nDeutschland;2020;5;6\n" + lines("{place};2020;{f};{m}"))
    layout = read_panel(build_study(path, {}), Notes()).layouts[0]
    assert "of Germany, 1 indicator, for 2020; Deutschland is the nation" in str(layout.summary)
    assert {key: layout.as_dict()[key] for key in ("unit", "separator")} == {"unit": "Land", "separator": ";"}


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Land,sex,Wert\n" + lines("{place},2,{f}\n{place},1,{m}"), '"2" is female'),
        ("Land,Zorg,Blug\n" + lines("{place},{f},{m}"), '"Zorg" is female'),
        ("Land,Qux,Wert\n" + lines("{place},Zorg,{f}\n{place},Blug,{m}"), '"Zorg" is female'),
        ("Land,Women,Men\n" + lines("{place},{f},{m}") + "\nLand,Men,Women\nBayern,1,2\n", "first table"),
        ("Land,Women,Men\n" + lines("{place},{f},{m}") + "Rest,1,2\nRest,3,4\n", "leave out"),
    ],
)
def test_an_answer_leads_to_the_right_figures(write, text, answer):
    path = write(text)
    with pytest.raises(InputError) as question:
        analyse(path)
    remedy = next(x for x in question.value.messages[0].remedies if answer in str(x.label))
    settings = {"table": [{"path": path}]}
    apply_remedy(settings, remedy)
    assert units(analyse(path, settings=settings)) == PLACES


def test_two_columns_that_could_be_places_are_a_question_which_init_asks(write, tmp_path):
    cases = [(a, b) for a in ("Alder", "Birch", "Cedar") for b in ("Oats", "Rye")]
    path = write("Foo,Bar,Women,Men\n" + "".join(f"{a},{b},{n + 1},10\n" for n, (a, b) in enumerate(cases)))
    assert draft_files([path], tmp_path).questions
    draft = draft_files([path], tmp_path, ask=lambda question: (question.remedies[0], None))
    assert one(analyse(write(as_toml(draft), "study.toml")).gpi, unit="Birch", indicator="Rye").gpi == 0.4


def test_places_that_no_gazetteer_knows_may_run_across(write):
    path = write("Age,Sex,Cedar,Birch\n0-4,Female,1,3\n0-4,Male,2,4\n5-9,Female,5,7\n5-9,Male,6,8\n")
    settings = {"table": [{"path": path}]}
    apply_remedy(settings, layout_of(path).questions[0].remedies[0])
    assert units(analyse(path, settings=settings), group="5-9") == {"Cedar": (5, 6), "Birch": (7, 8)}


def test_a_unit_whose_code_is_blank_is_a_unit():
    found = analyse(READING / "blank_code.csv", unit="code", name="district", parents="state").gpi
    assert one(found, level="state", unit="New York").gpi == approx(0.611, abs=5e-4)
    assert one(found, level="national").gpi == approx(0.671, abs=5e-4)


@pytest.mark.parametrize(
    ("case", "places"),
    [
        ("near_sum", "A,B,C,D"),
        ("named_totals", "A,B,C"),
        ("all_saints", "All Saints,Bolans,Cedar,Liberta,Falmouth"),
        ("first_row_marked", "Alder,Birch,Cedar"),
    ],
)
def test_the_places_are_the_places(case, places):
    assert set(units(analyse(READING / f"{case}.csv"))) == set(places.split(","))


@pytest.mark.parametrize("label", ["Combined", "Zorg"])
def test_a_group_that_is_the_sum_of_the_others_is_everyone(read, label):
    found = read(
        (READING / "combined_group.csv").read_text("utf-8").replace("Combined", label), groups="area"
    ).gpi
    assert set(found.group) == {"", "Rural", "Urban"} and one(found, unit="A", group="").female == 45


def test_a_group_that_merely_starts_with_both_is_a_group():
    found = analyse(READING / "both_parents.csv", groups="orphan").gpi
    assert one(found, level="national", group="").gpi == approx(0.95)


def test_rows_below_the_nation_that_are_no_places_are_left_out(read):
    states = ["Assam", "Bihar", "Goa", "Gujarat", "Haryana", "Kerala", "Odisha", "Punjab"]
    wages = "".join(f"{state},{300 + number},{200.5 + number}\n" for number, state in enumerate(states))
    text = f"State,male,female\n{wages}all India,304.2,204.1\n"
    results = read(text + "Households sampled,50356,10854\n")
    assert set(units(results)) == set(states)
    assert warned(results) == ["nesting.below_nation"] and "Households sampled" in results.warnings[0]
    assert "Tripura" in units(read(text + "Tripura,310,190\n"))


def marked_columns(first, second):
    return (
        "Employment rate,,,,\nLand,Females,,Males,\n"
        f"Bayern,41.5,{first},82.5,\nHessen,63.5,,70.5,{second}\nSachsen,55.5,,44.5,\nBremen,30.5,,50.5,\n"
    )


def test_flags_in_columns_of_their_own_belong_to_the_figures_beside_them(read):
    results = read(marked_columns("u", "p"))
    assert units(results)["Bayern"] == (41.5, 82.5) and len(units(results)) == 4
    assert one(results.gpi, name="Bayern").stability == "caution"
    assert one(results.gpi, name="Hessen").stability == "unassessed"


def test_footnote_letters_in_such_columns_are_not_taken_for_flags(read):
    bayern = one(read(marked_columns("u", "g")).gpi, name="Bayern")
    assert (bayern.female, bayern.stability) == (41.5, "unassessed") and "u)" in bayern.marks


def test_a_surveys_two_denominators_are_its_weights_and_its_sample_sizes(read):
    rows_of_sexes = lines("{place},Women who read,{f},900,40\n{place},Men who read,{m},800,50")
    results = read("Region,Indicator,Value,DenominatorWeighted,DenominatorUnweighted\n" + rows_of_sexes)
    plain = read("unit,x_female,x_male,x_female_n,x_male_n\n" + lines("{place},{f},{m},40,50"))
    assert one(results.gpi, name="Hessen").gpi_low == approx(one(plain.gpi, name="Hessen").gpi_low)
    assert one(results.gpi, level="national").female == approx((41 + 63 + 55 + 30) / 4)


def test_a_column_with_blanks_holds_no_parents_unless_it_is_said_to(write):
    text = "district,region,x_female,x_male\nAlder,North,4,8\nBirch,North,5,8\nCedar,,6,8\nDamson,South,7,8\n"
    path = write(text + "Elm,South,2,8\nFir,,3,8\n")
    assert len(units(analyse(path))) == 6
    with pytest.raises(InputError) as question:
        analyse(path, parents="region")
    assert question.value.messages[0].code == "layout.no_parent"
    assert {"parents": []} in [answer.options for answer in question.value.answers]


def test_codes_that_each_survey_gives_afresh_are_not_the_places(read):
    surveys = [lines(f"{{place}},S{year}{{t}},{year},{{f}},{{m}}") for year in (2014, 2022)]
    results = read("Location,RegionId,SurveyYear,x_female,x_male\n" + "".join(surveys))
    assert units(results, year="2022") == PLACES and results.gpi.level.nunique() == 2
    assert set(results.table("change").name) >= set(PLACES)


def test_dates_saved_as_a_spreadsheets_day_numbers_are_dates(read):
    days = [lines(f"{{place}},{day},Female,{{f}}\n{{place}},{day},Male,{{m}}") for day in (44196, 44561)]
    results = read("state,date,sex,wage\n" + "".join(days))
    assert set(results.gpi.year) == {"2020-12-31", "2021-12-31"}
    assert units(results, year="2021-12-31") == PLACES


def test_spaces_in_thousands_do_not_make_the_decimal_comma_a_separator(read):
    results = read("state;sex;wage\n" + lines("{place};Female;1\u00a00{f},5\n{place};Male;2 0{m},5"))
    assert units(results)["Bayern"] == (1041.5, 2082.5)


def test_a_nameless_row_that_nothing_proves_a_total_is_told(read):
    results = read("state,x_female,x_male\n,50,60\n" + lines("{place},{f},{m}"))
    assert any(code.startswith(("nesting.nation_by", "layout.totals")) for code in warned(results))


def test_the_opening_line_counts_a_place_once_however_its_years_spell_it(write):
    text = "state,year,work_female,work_male\n"
    text += "Jammu & Kashmir,2012,1,2\nTamil  Nadu,2012,3,4\nGoa,2012,5,6\n"
    text += "Jammu and Kashmir,2013,2,3\nTAMIL NADU,2013,4,5\nGoa,2013,6,7\n"
    results = analyse(write(text))
    assert "3 states of India" in results.summary()
    assert len(units(results)) == 3


def test_totals_among_countries_are_asked_about(write):
    countries = ["Kenya", "Peru", "Nepal", "Chad", "Fiji", "Spain", "Japan", "Ghana", "Chile", "Iraq"]
    countries.append("Korea (Democratic People's Rep. of)")
    names = [*countries, "South Asia", "Least developed countries"]
    figures = "".join(f"{name},{40 + n},{70 - n}\n" for n, name in enumerate(names))
    path = write("Country,work_female,work_male\n" + figures)
    (question,) = layout_of(path).questions
    assert list(question.values["names"]) == ["South Asia", "Least developed countries"]
    assert set(units(analyse(path, **InputError(question).answers[0].options))) == set(countries)


@pytest.mark.parametrize(
    ("zones", "states"),
    [
        ("Norte Nordeste Centro-Oeste", "Acre Amazonas Roraima Maranhão Piauí Ceará Bahia Paraná Goiás"),
        (
            "Oost-Nederland Zuid-Nederland",
            "Groningen Drenthe Overijssel Flevoland Gelderland Utrecht",
        ),
    ],
)
def test_zones_among_states_are_asked_about(write, zones, states):
    zones, states = zones.split(), states.split()
    names = zones + states
    figures = "".join(f"{name},{40.5 + n},{70.5 - n}\n" for n, name in enumerate(names))
    path = write("Local,Mulheres,Homens\n" + figures)
    (question,) = layout_of(path).questions
    assert (question.code, list(question.values["names"])) == ("reading.are_these_zones", zones)
    without, with_them = (analyse(path, **answer.options) for answer in InputError(question).answers)
    assert (set(units(without)), set(units(with_them))) == (set(states), set(names))


def test_marks_that_tell_two_places_apart_stay(write):
    text = "District,Women,Men\nWard (1),1,2\nWard (2),3,4\nHill (zone 1),5,6\nPort,7,8\n"
    assert set(units(analyse(write(text)))) == {"Ward (1)", "Ward (2)", "Hill (zone 1)", "Port"}


@pytest.mark.parametrize("with_counts", [False, True])
def test_margins_join_the_percentages_of_places_across(write, with_counts):
    columns = {"Label": "Degree holders"}
    for state, shares in {"Utah": (30, 40), "Ohio": (35, 25), "Iowa": (20, 22)}.items():
        for sex, share in zip(("Female", "Male"), shares, strict=True):
            if with_counts:
                columns |= {
                    f"{state}!!{sex}!!Estimate": share * 1000,
                    f"{state}!!{sex}!!Margin of Error": "±90",
                }
            columns[f"{state}!!Percent {sex}!!Estimate"] = f"{share}.0%"
            columns[f"{state}!!Percent {sex}!!Margin of Error"] = "±1.645"
    table = pd.DataFrame([columns, columns | {"Label": "School leavers"}])
    found = rows(analyse(write(table.to_csv(index=False))).gpi, name="Utah")
    assert sorted(found.female) == [30, 30, 30000, 30000][: 4 if with_counts else 2]
    # A 90% margin of 1.645 is a standard error of 1. Fieller's limits for 30 over 40 follow from it.
    assert found[found.female == 30].gpi_low.tolist() == approx([0.690, 0.690], abs=0.001)


def test_a_bare_total_is_not_of_the_percentages_beside_the_numbers(write):
    text = "Land,Women,,Men,,Total\n,No.,%,No.,%,\n" + lines("{place},{f}00,{f},{m}00,{m},{t}00")
    results = analyse(write(text))
    assert sorted(rows(results.gpi, name="Bayern").female) == [41, 4100]


def test_a_constant_label_names_the_indicator_rather_than_its_code(write):
    text = "STATISTIC,Statistic Label,Land,Sex,VALUE\n"
    text += lines("Q1,Unemployment rate,{place},Female,{f}\nQ1,Unemployment rate,{place},Male,{m}")
    assert one(analyse(write(text)).gpi, name="Bayern").indicator == "Unemployment rate"


def test_a_glossary_below_the_table_is_no_period(write):
    text = "Country,Survey,Region,Women,Men\n" + lines("Germany,2019,{place},{f},{m}")
    results = analyse(write(text + "Literate,Those who can read a sentence,,,\n"))
    assert (units(results), set(results.gpi.year.astype(str))) == (PLACES, {"2019"})


def test_limits_at_two_levels_are_no_indicators_and_the_usual_ones_are_used(write):
    limits = ",".join(f"{end} CI {level} limit" for level in ("99.8", "95.0") for end in ("Lower", "Upper"))
    text = f"Indicator Name,Area Name,Sex,Value,{limits}\n"
    text += lines(
        "Score,{place},Female,30,26.9,33.1,28.04,31.96\nScore,{place},Male,40,36.9,43.1,38.04,41.96"
    )
    found = one(analyse(write(text)).gpi, name="Bayern")
    assert (found.indicator, found.gpi_low) == ("Score", approx(0.690, abs=0.001))


def test_thousands_are_read_in_any_digits(write):
    text = 'Land,Women,Men\nBayern,"707,212","1,719,503"\nHessen,"90,100","80,200"\n'
    devanagari = text.translate(str.maketrans("0123456789", "०१२३४५६७८९"))
    assert units(analyse(write(devanagari))) == {"Bayern": (707212, 1719503), "Hessen": (90100, 80200)}


def test_a_column_that_numbers_the_rows_is_no_indicator(write):
    records = "".join(lines(f"{{place}},{year},F,{{f}}\n{{place}},{year},M,{{m}}") for year in (2020, 2021))
    text = "".join(f"{number},{line}\n" for number, line in enumerate(records.splitlines(), 1))
    assert set(analyse(write("RENGLON,Land,Year,Sex,Pupils\n" + text)).gpi.indicator) == {"Pupils"}


def test_a_constant_measure_names_its_number_and_rate_and_gives_their_direction(write):
    row = "Deaths,{place},%s,%s,{%s}"
    pattern = "\n".join(row % (sex, how, sex[0]) for sex in ("female", "male") for how in ("Number", "Rate"))
    results = analyse(write("measure_name,location_name,sex_name,metric_name,val\n" + lines(pattern)))
    assert one(results.gpi, name="Bayern", indicator="Deaths, Rate").better == "lower"


def test_a_blank_beside_the_two_sexes_is_both_and_a_kind_of_row_is_no_parent(write):
    text = "category,sex,region,value\nTotal,,,60\nSex,Female,,55\nSex,Male,,65\n"
    text += lines("Region,,{place},{m}\nRegion & Sex,Female,{place},{f}\nRegion & Sex,Male,{place},{m}")
    layout = layout_of(write(text))
    assert (layout.recipe.fill_down, layout.recipe.parents) == ([], [])
    found = analyse(write(text)).gpi.dropna(subset="gpi")
    assert one(found, name="Bayern").gpi == 0.5


def test_men_are_offered_as_the_rest_of_a_count_but_never_of_a_rate(write):
    path = write("Land,Pupils,of which girls\n" + lines("{place},{t},{f}"))
    (question,) = layout_of(path).questions
    settings = {"table": [{"path": str(path)}]}
    apply_remedy(settings, question.remedies[0])
    assert units(analyse(path, columns=settings["table"][0]["columns"])) == PLACES
    (question,) = layout_of(write("Land,Literacy,Women\n" + lines("{place},{t}.5,{f}.5"))).questions
    assert [remedy.label.code for remedy in question.remedies] == ["layout.name_the_sexes"]


def test_rows_inside_a_portals_answer_are_read(write):
    records = [{"Land": place, "work": {"female": f, "male": m}} for place, (f, m) in PLACES.items()]
    path = write(json.dumps({"status": "ok", "total": 4, "records": records}), "answer.json")
    assert units(analyse(path)) == PLACES


LIMITS = "{place},F,30,28.04,31.96\n{place},M,40,38.04,41.96"


@pytest.mark.parametrize(
    ("header", "pattern"),
    [
        ("Women,SE,Men,SE", "{place},30,1,40,1"),
        ("Women,95% CI,Men,95% CI", "{place},30,28.04-31.96,40,38.04-41.96"),
        ("Women,Women 95% CI,Men,Men 95% CI", '{place},30,"(28.04, 31.96)",40,"(38.04, 41.96)"'),
        ("x_f,x_f_lb,x_f_ub,x_m,x_m_lb,x_m_ub", "{place},30,28.04,31.96,40,38.04,41.96"),
        ("sex,mean,low,high", LIMITS),
        ("sex,estimate,conf.low,conf.high", LIMITS),
    ],
)
def test_a_standard_error_of_one_is_found_however_it_is_written(write, header, pattern):
    found = one(analyse(write(f"Land,{header}\n" + lines(pattern))).gpi, name="Bayern")
    assert (found.gpi, found.gpi_low) == approx((0.75, 0.690), abs=0.001)


def test_the_first_row_of_a_table_with_no_header_is_kept_when_its_figure_is_missing(write):
    text = "weiblich;Berlin;..\n" + lines("weiblich;{place};{f}\nmännlich;{place};{m}")
    assert set(units(analyse(write(text)))) == {*PLACES, "Berlin"}


def test_intervals_that_were_used_are_not_told_as_unused(write):
    pattern = "{place},30,28-32,40,38-42,,checked"
    reading = layout_of(write("Land,Women,95% CI,Men,95% CI,,Note\n" + lines(pattern)))
    assert [one.values["columns"] for one in reading.remarks if one.code == "layout.unused"] == [("Note",)]


def test_a_table_with_no_header_may_open_with_many_missing_figures(write):
    pairs = [("..", "..")] * 26 + [(30, 40)] * 34
    text = "".join(f"weiblich;Ort {n};{f}\nmännlich;Ort {n};{m}\n" for n, (f, m) in enumerate(pairs))
    found = units(analyse(write(text)))
    assert (len(found), found["Ort 26"]) == (60, (30, 40))


def test_a_year_without_figures_is_not_counted_as_read():
    text = "state,year,literacy_female,literacy_male\n" + "".join(
        f"{state},{year},{pair}\n"
        for state in ("Alder", "Birch")
        for year, pair in ((2019, "..,.."), (2020, "50,60"), (2021, "55,60"))
    )
    assert says([reading_of(text).summary], "layout.read.periods.year", count=2)
