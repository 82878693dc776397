"""Study files, inputs built from raw tables, crosswalks, init and check."""

from itertools import product

import numpy as np
import pytest
from conftest import one, rows, squares
from pytest import approx
from reading.helpers import refused

from subnat_gdi import InputError, analyse

OPENING = 'version = 1\n[[table]]\npath = "table.csv"\n'
PAIR = "unit,x_female,x_male\nA,40,80\nB,60,80\n"


@pytest.fixture
def study(write):
    def run(table, settings, **others):
        write(table)
        for name, text in others.items():
            write(text, f"{name}.csv")
        return analyse(write(OPENING + settings, "study.toml"))

    return run


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('parnets = ["a"]', 'table.1.parnets: no such key. Did you mean "parents"'),
        ("[indicator.x]\nlower_is_beter = true", 'Did you mean "lower_is_better"'),
        ("[indicator.xx]\nlower_is_better = true", 'no indicator "xx". Did you mean "x"'),
        ("[thresholds]\nband = [1.03, 0.97]\ncv_unstabel = 1", "a band runs from.*\n.*cv_unstable"),
        ('unit = "unti"', 'Did you mean "unit"'),
        ('keep = { unit = "Z" }', 'no row has "Z"'),
        ("unit = ", "not valid TOML"),
        ('[table.columns]\ny_female = "x_female * 2"\ny_male = "x_male"', "no column"),
        ('[table.columns]\ny_female = "__import__(\'os\').getcwd()"\ny_male = "x_male"', "no column"),
    ],
)
def test_mistakes_in_a_study_are_named(study, settings, message):
    with pytest.raises(InputError, match=message):
        study(PAIR, settings)


def test_a_newer_format_is_refused(write):
    assert refused(analyse, write(OPENING.replace("= 1", "= 2"), "study.toml")) == "settings.too_new"


def test_flags_override_a_study(write):
    write(PAIR)
    assert (
        one(analyse(write(OPENING, "study.toml"), lower_is_better="x").gpi, unit="A").disadvantaged == "male"
    )


def test_filters_extracts_sums_and_fill_down(study):
    text = "state,id,kind,f 0-9,f 10-19,all\nS,US01,a,1,2,9\n,US02,a,3,4,21\n,US03,b,5,6,30\n"
    settings = """
        fill_down = "state"
        extract.unit = { column = "id", pattern = 'US(\\d+)' }
        parents = "state"
        keep = { kind = "A" }
        columns = { x_female = "`f 0-9` + `f 10-19`", x_male = "all - `f 0-9` - `f 10-19`" }
    """
    assert rows(study(text, settings).gpi, parent="S").set_index("unit").gpi.to_dict() == {
        "01": 0.5,
        "02": 0.5,
    }


def test_tables_join_on_the_unit_at_any_level(study):
    first = "state,district,x_female,x_male\nNorth,01,40,80\nNorth,02,60,80\nSouth,03,70,70\n"
    settings = """
        unit = "district"
        parents = "state"
        [[table]]
        path = "people.csv"
        [[table]]
        path = "states.csv"
    """
    results = study(
        first, settings, people="unit,population\n1,100\n2,300\n3,400\n", states="unit,y_f,y_m\nNORTH,1,4\n"
    )
    assert one(results.gpi, unit="North", indicator="x").female == 55
    assert one(results.gpi, level="state", indicator="y").gpi == 0.25


def test_a_unit_known_to_one_table_only_is_reported(study):
    results = study(PAIR, '[[table]]\npath = "more.csv"', more="unit,y_female,y_male\nA,1,2\nBee,1,2\n")
    assert '"Bee" is not in table.csv' in results.warnings[0]


CENSUSES = """unit,year,x_female_count,x_female_population,x_male_count,x_male_population
Old,2001,400,1000,800,1000
P,2001,10,100,50,100
Q,2001,90,300,150,300
East,2011,300,400,350,400
West,2011,500,800,700,800
PQ,2011,200,400,200,400
"""


def test_a_crosswalk_carries_counts_across_splits_and_merges(study):
    results = study(
        CENSUSES,
        'crosswalk = "walk.csv"',
        walk="from,to,share\nOld,East,0.25\nOld,West,0.75\nP,PQ,1\nQ,PQ,1\n",
    )
    before = rows(results.gpi, year="2001").set_index("unit")
    assert before.female.to_dict() == approx({"national": 50000 / 1400, "East": 40, "West": 40, "PQ": 25})
    assert (before.stability["East"], before.stability["PQ"]) == ("caution", "stable")
    assert one(results.table("change"), unit="PQ").label == "narrowed"


def test_crosswalk_shares_must_add_up(study):
    with pytest.raises(InputError, match="add up to 2"):
        study(CENSUSES, 'crosswalk = "walk.csv"', walk="from,to\nOld,East\nOld,West\n")


@pytest.fixture
def build(write):
    def build(text, name, **table):
        return one(analyse(write(text), builds=name, by="band", indicators=name, **table).gpi, unit="A")

    return build


def both_sexes(header, *lines):
    return f"unit,sex,band,{header}\n" + "".join(f"A,{sex},{line}\n" for sex in "FM" for line in lines)


def test_life_table_against_a_case_worked_independently(build):
    row = build(
        both_sexes("deaths,population", "1-4,40,4000", "<1,50,1000", "5+,400,20000"), "life_expectancy"
    )
    q0, q1 = 0.05 / 1.045, 0.04 / 1.02
    l1, l5 = 1 - q0, (1 - q0) * (1 - q1)
    e1 = 4 * (1 - q1 / 2) + (1 - q1) * 50
    expected = l1 + 0.1 * q0 + l1 * e1
    variance = (
        (0.9 + e1) ** 2 * q0**2 * l1 / 50 + (l1 * 52) ** 2 * q1**2 * (1 - q1) / 40 + l5**2 / (400 * 0.02**2)
    )
    assert expected == approx(50.4316, abs=1e-4) and row.female == approx(expected)
    # Fieller's limits for two equal estimates.
    g = 1.959964**2 * variance / expected**2
    assert (row.gpi_high, row.stability) == (approx((1 + np.sqrt(1 - (1 - g) ** 2)) / (1 - g)), "caution")
    assert "opens at 5" in row.reason


@pytest.mark.parametrize(
    ("lines", "grade", "reason"),
    [
        (("0,5,100", "1-4,4,400", "5+,80,4000"), "unstable", "person-years"),
        (("0,0,0", "1-4,40,4000", "5+,400,20000"), "unstable", "nobody"),
        (("0,50,1000", "1-4,40,4000", "5+,0,20000"), "missing", "no deaths in the oldest"),
        (("0,50,1000", "1-4,,4000", "5+,400,20000"), "missing", "has no figure"),
    ],
)
def test_thin_life_tables_are_graded(build, lines, grade, reason):
    row = build(both_sexes("deaths,population", *lines), "life_expectancy")
    assert row.stability == grade and reason in row.reason


def test_a_gap_in_the_age_bands_is_refused(build):
    with pytest.raises(InputError, match="overlap or leave a gap"):
        build(both_sexes("deaths,population", "0,5,100", "5+,80,4000"), "life_expectancy")


def test_expected_schooling_by_age_and_by_level(build):
    by_age = build(both_sexes("enrolled,population", "6-11,900,1000", "12-17,250,500"), "expected_schooling")
    assert (by_age.female, by_age.stability) == (approx(6 * 0.9 + 6 * 0.5), "stable")
    levels = both_sexes("enrolment", "Primary,110", "Secondary,50")
    by_level = build(levels, "expected_schooling", durations={"primary": 5, "secondary": 7})
    assert by_level.female == approx(9) and "approximated" in by_level.reason


def test_mean_schooling_gives_an_incomplete_level_half_its_duration(build):
    text = both_sexes("population", "None,400", "Primary,300", "Incomplete secondary,200", "Secondary,100")
    row = build(text, "mean_schooling", durations={"none": 0, "primary": 6, "secondary": 12})
    assert row.female == approx(0.3 * 6 + 0.2 * 9 + 0.1 * 12)


def test_either_of_two_tables_in_one_sheet_can_be_chosen(study):
    text = "unit,Male,Female\n" + "".join(f"U{n},80,40\n" for n in range(200)) + "unit,Female,Male\nB,30,40\n"
    assert set(study(text, "last_row = 201").gpi.gpi.dropna()) == {0.5}
    assert set(study(text, "header_rows = 202").gpi.gpi.dropna()) == {0.75}


def test_init_does_not_take_decimal_commas_for_head_counts(cli, write):
    write("Estado;Homens;Mulheres\nAcre;86,50;89,22\nBahia;93,00;93,12\n")
    code, draft, _ = cli("init", "table.csv")
    assert code == 0 and 'kind = "count"' not in draft


def test_init_drafts_a_long_table_of_several_indicators(cli, write, tmp_path):
    lines = (f"{place},{name},{sex},5000\n" for place, name, sex in product("AB", "xy", "FM"))
    write("unit,indicator,sex,value\n" + "".join(lines))
    assert cli("init", "table.csv")[0] == 0
    gpi = analyse(tmp_path / "study.toml").gpi
    assert set(zip(gpi.indicator, gpi.kind, strict=True)) == {("x", "count"), ("y", "count")}


def test_init_tells_places_from_series_codes_and_indicator_names(cli, write, tmp_path):
    cases = product(["Alpha", "Beta", "Gamma"], ["Unemployment", "Literacy"], [("Women", 4), ("Men", 5)])
    lines = (f"{geo},{what},{sex},v{n},{value}\n" for n, (geo, what, (sex, value)) in enumerate(cases))
    write("GEO,Characteristic,Gender,VECTOR,VALUE\n" + "".join(lines))
    assert cli("init", "table.csv")[0] == 0
    found = rows(analyse(tmp_path / "study.toml").gpi, unit="Beta").set_index("indicator")
    assert found.disadvantaged.to_dict() == {"Unemployment": "male", "Literacy": "female"}


def test_init_writes_a_study_that_runs_and_check_writes_nothing(cli, write, tmp_path):
    write(
        "Province,Code,District,Dropout Girls,Dropout "
        "Boys\nN,01,Alpha,4,5\nN,02,Beta,6,5\nS,03,Gamma,3,3\nS,04,Delta,3,4\n"
    )
    squares(fid_=[9, 8, 7, 6], pcode=[1, 2, 3, 4]).to_file(tmp_path / "shapes.geojson")
    assert cli("init", "table.csv", "shapes.geojson")[0] == 0
    assert cli("init", "table.csv")[0] == 2
    before = set(tmp_path.iterdir())
    code, output, _ = cli("check", "study.toml")
    assert code == 0 and "4 of 4 districts joined" in output and "lower is better" in output
    assert set(tmp_path.iterdir()) == before
    assert (
        one(analyse(tmp_path / "study.toml").gpi, unit="01", name="Alpha", parent="N").disadvantaged == "male"
    )
