"""Study files: their mistakes, their tables and their crosswalks."""

import pytest
from conftest import one, refused_as, rows, says
from pytest import approx
from reading.helpers import refused

from subnat_gdi import analyse
from subnat_gdi.messages import Message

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


def near(choice):
    return Message("choice.near", choice=choice)


@pytest.mark.parametrize(
    ("settings", "code", "values"),
    [
        ('parnets = ["a"]', "settings.no_such_key", {"key": "table.1.parnets", "hint": near("parents")}),
        ("[indicator.x]\nlower_is_beter = true", "settings.no_such_key", {"hint": near("lower_is_better")}),
        (
            "[indicator.xx]\nlower_is_better = true",
            "choice.unknown",
            {"what": "what.indicator", "wanted": "xx", "hint": near("x")},
        ),
        ('unit = "unti"', "choice.near", {"choice": "unit"}),
        ('keep = { unit = "Z" }', "layout.no_such_row", {"text": "Z"}),
        ("unit = ", "settings.not_toml", {}),
        ('[table.columns]\ny_female = "x_female * 2"\ny_male = "x_male"', "layout.no_column", {}),
        (
            '[table.columns]\ny_female = "__import__(\'os\').getcwd()"\ny_male = "x_male"',
            "layout.no_column",
            {},
        ),
    ],
)
def test_mistakes_in_a_study_are_named(study, settings, code, values):
    with refused_as(code, **values):
        study(PAIR, settings)


def test_several_mistakes_are_named_together(study):
    with refused_as("field.band") as refusal:
        study(PAIR, "[thresholds]\nband = [1.03, 0.97]\ncv_unstabel = 1")
    assert says(refusal.value, "settings.no_such_key", hint=near("cv_unstable"))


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
    assert says(results, "tables.lacking", names=("Bee",), other="table.csv")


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
    with refused_as("crosswalk.shares", name="Old", total=2):
        study(CENSUSES, 'crosswalk = "walk.csv"', walk="from,to\nOld,East\nOld,West\n")


def test_either_of_two_tables_in_one_sheet_can_be_chosen(study):
    text = "unit,Male,Female\n" + "".join(f"U{n},80,40\n" for n in range(200)) + "unit,Female,Male\nB,30,40\n"
    assert set(study(text, "last_row = 201").gpi.gpi.dropna()) == {0.5}
    assert set(study(text, "header_rows = 202").gpi.gpi.dropna()) == {0.75}
