"""Publishers' flags and stand-in values, and marks that read two ways."""

import math

import pandas as pd
import pytest
from conftest import CASES, one, says

from subnat_gdi import analyse
from subnat_gdi.messages import Notes
from subnat_gdi.reading.cells.numbers import read_cell
from subnat_gdi.reading.observing import read_table
from subnat_gdi.study_file import build_study


def read_column(options, **columns):
    cells, notes = pd.DataFrame(columns), Notes()
    study = build_study(cells.assign(unit=[f"U{n}" for n in cells.index]), {"in_sex": "female", **options})
    (observations,) = read_table(study.table[0], study, notes)
    assert not notes.warnings
    return observations.figures["value", "female"]


@pytest.mark.parametrize(
    ("text", "value", "doubt", "series_break"),
    [
        ("0 n", 0, 1, False),
        ("12.3 bdep", 12.3, 0, True),
        ("62.0 bu", 62, 1, True),
        ("60 e", 60, 0, False),
        ("7.5 u@C", 7.5, 1, False),
        ("7.5 [u]", 7.5, 1, False),
        ("7.5 (Unreliable)", 7.5, 1, False),
        ("7.5 1)", 7.5, 0, False),
    ],
)
def test_a_flag_beside_a_number(text, value, doubt, series_break):
    reading = read_cell(text)
    assert (reading.value, reading.doubt, reading.series_break) == (value, doubt, series_break)
    assert reading.mark


@pytest.mark.parametrize("text", ["12 bn", "5 m", "3 min", "2 km"])
def test_a_unit_is_not_a_flag(text):
    assert read_cell(text).stray


@pytest.mark.parametrize("text", ["-666666666", "-999999999.0", ": @C", "[x]", "..C"])
def test_a_stand_in_for_no_figure(text):
    reading = read_cell(text)
    assert math.isnan(reading.value) and not reading.stray and says(reading.mark, "mark.shown", text=text)


def test_a_column_of_flags():
    flags = ["", "A", "B", "u", "bdu", "Low reliability", "p", "Time series break"]
    frame = read_column({"flags": "OBS_FLAG"}, value=["5"] * 8, OBS_FLAG=flags)
    assert frame["doubt"].tolist() == [0, 0, 0, 1, 1, 1, 0, 0]
    assert frame["series_break"].tolist() == [0, 0, 1, 0, 1, 0, 0, 1]
    assert frame["value"].tolist() == [5] * 8


def test_grades_of_quality_are_not_breaks():
    frame = read_column({"flags": "STATUS"}, value=["5", "6"], STATUS=["B", "E"])
    assert (frame["doubt"].tolist(), frame["series_break"].tolist()) == ([0, 1], [0, 0])


def test_a_median_in_an_open_band_is_not_a_figure():
    value, margin = ["250001", "250,000+", "2,500-", "41000"], ["-333333333", "***", "***", "-555555555"]
    frame = read_column({}, value=value, moe=margin)
    assert frame["value"].fillna(-1).tolist() == [-1, -1, -1, 41000]
    assert says(frame["mark"][0], "mark.open_band")


def test_a_point_that_would_put_the_sexes_a_thousand_times_apart_marks_thousands():
    assert one(analyse(CASES / "reading/thousands_point.tsv").gpi, unit="C").gpi == pytest.approx(870 / 1020)


def test_a_column_of_flags_reaches_the_grades_and_the_change(read):
    rows = ["A,F,2020,50,", "A,M,2020,80,", "A,F,2021,70,b", "A,M,2021,80,"]
    rows += ["B,F,2020,50,u", "B,M,2020,80,", "B,F,2021,70,", "B,M,2021,80,"]
    results = read("\n".join(["geo,sex,TIME_PERIOD,OBS_VALUE,OBS_FLAG", *rows]))
    assert one(results.gpi, unit="B", year="2020").stability == "caution"
    assert one(results.table("change"), unit="A").label == "not_comparable"
    assert one(results.table("change"), unit="B").label != "not_comparable"


def test_top_coded_medians_do_not_give_parity(read):
    heading = "unit,pay_female,pay_female_moe,pay_male,pay_male_moe"
    results = read(f"{heading}\nA,250001,-333333333,250001,-333333333\nB,40000,900,50000,900\n")
    found = one(results.gpi, unit="A")
    assert math.isnan(found.gpi) and says(found.reason, "mark.open_band")


def test_the_cases_of_periods_and_bases():
    months = analyse(CASES / "reading/french_months.csv").table("change")
    assert one(months, unit="A").label == "narrowed"
    assert set(analyse(CASES / "reading/starred_year.csv").gpi.year) == {"2011", "2021"}
    found = one(analyse(CASES / "reading/per_thousand.csv").gpi, unit="A")
    # 37 and 40 deaths give a far wider interval than 41% and 45% of 900 would.
    assert found.gpi_low < 0.65 and found.gpi_high > 1.3
