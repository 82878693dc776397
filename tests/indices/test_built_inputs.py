"""Life expectancy and years of schooling, built from raw tables."""

import numpy as np
import pytest
from conftest import one, refused_as, says
from pytest import approx

from subnat_gdi import analyse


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
    assert says(row.reason, "life.mark_open_band", age=5)


@pytest.mark.parametrize(
    ("lines", "grade", "reason"),
    [
        (("0,5,100", "1-4,4,400", "5+,80,4000"), "unstable", "life.mark_thin"),
        (("0,0,0", "1-4,40,4000", "5+,400,20000"), "unstable", "life.mark_empty_band"),
        (("0,50,1000", "1-4,40,4000", "5+,0,20000"), "missing", "life.mark_no_old_deaths"),
        (("0,50,1000", "1-4,,4000", "5+,400,20000"), "missing", "build.mark_band"),
    ],
)
def test_thin_life_tables_are_graded(build, lines, grade, reason):
    row = build(both_sexes("deaths,population", *lines), "life_expectancy")
    assert row.stability == grade and says(row.reason, reason)


def test_a_gap_in_the_age_bands_is_refused(build):
    with refused_as("build.gap", before="0", after="5+"):
        build(both_sexes("deaths,population", "0,5,100", "5+,80,4000"), "life_expectancy")


def test_expected_schooling_by_age_and_by_level(build):
    by_age = build(both_sexes("enrolled,population", "6-11,900,1000", "12-17,250,500"), "expected_schooling")
    assert (by_age.female, by_age.stability) == (approx(6 * 0.9 + 6 * 0.5), "stable")
    levels = both_sexes("enrolment", "Primary,110", "Secondary,50")
    by_level = build(levels, "expected_schooling", durations={"primary": 5, "secondary": 7})
    assert by_level.female == approx(9) and says(by_level.reason, "build.mark_by_level")


def test_mean_schooling_gives_an_incomplete_level_half_its_duration(build):
    text = both_sexes("population", "None,400", "Primary,300", "Incomplete secondary,200", "Secondary,100")
    row = build(text, "mean_schooling", durations={"none": 0, "primary": 6, "secondary": 12})
    assert row.female == approx(0.3 * 6 + 0.2 * 9 + 0.1 * 12)
