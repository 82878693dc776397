"""Pooling, verdicts, what is hidden, and reconciliation."""

import numpy as np
import pandas as pd
import pytest
from conftest import counts, gdi_inputs, one, rows, says, table
from pytest import approx

from subnat_gdi import analyse
from subnat_gdi.estimates.intervals import koopman_score_and_skew


def national(frame, **options):
    return one(analyse(frame, **options).audit, level="national")


def test_simpson_reversal_and_its_decomposition():
    results = analyse(counts([1800, 4000], [6400, 800], [2000, 8000], [8000, 2000]))
    row = one(results.audit, level="national")
    assert (row.verdict, row.ratio, row.standardised_ratio) == (
        "simpson_reversal",
        approx(0.805556, abs=1e-6),
        approx(1.166667, abs=1e-6),
    )
    assert (row.within, row.composition, row.net_gap) == approx((10, -24, -14))
    assert results.table("audit_units").side.tolist() == ["above", "above"]


def test_opposite_gaps_with_the_units_and_people_behind_them():
    results = analyse(counts([7200, 8800], [8000, 8000], 10000), higher_is_better="x")
    row = one(results.audit, level="national")
    assert (row.verdict, row.evidence, row.n_below, row.n_above, row.flag) == (
        "opposite_gaps",
        "tested",
        1,
        1,
        True,
    )
    assert (row.gross_gap, row.cancellation, row.people_below, row.shortfall_below) == approx(
        (8, 1, 10000, 800)
    )
    assert "0.97–1.03" in row.summary and "(U0)" in row.summary and row.survives_other_bands
    behind = one(results.table("audit_units"), unit="U0")
    assert (behind.side, behind.disadvantaged, behind.aggregate_level) == ("below", "female", "national")


@pytest.mark.parametrize(
    ("female", "n", "verdict"),
    [
        ([6000, 6000, 8800], 10000, "counter_gap"),
        ([7400, 8000, 8100], 10000, "one_sided"),
        ([8000, 8010, 7990], 10000, "parity_confirmed"),
        ([6000, 6000, 6000], 10000, "none_detected"),
        ([72, 80, 88], 100, "none_detected"),
        ([10, 16, 20], 20, "not_testable"),
    ],
)
def test_verdicts(female, n, verdict):
    assert national(counts(female, [0.8 * n] * 3, n)).verdict == verdict


def test_the_skew_term_keeps_a_small_sample_from_raising_a_flag():
    score, skew = koopman_score_and_skew(*np.array([[2.0], [30], [15], [3000]]), 1.03)
    assert (score[0], skew[0]) == approx((4.42308, 0.390764), abs=1e-5)
    assert national(counts([2] + [15] * 19, [15] * 20, [30] + [3000] * 19, 3000)).n_above == 0


def test_point_estimates_say_so_and_leave_out_unstable_units(read):
    row = one(
        read("unit,x_female,x_male,population\nA,72.0,80.0,9\nB,88.0,80.0,9\nC,0.1,0.2,1\n").audit,
        level="national",
    )
    assert (row.verdict, row.evidence, row.n_children, row.n_left_out) == (
        "opposite_gaps",
        "point_estimates",
        2,
        1,
    )
    assert says(row.summary, "audit.untested")


def test_without_weights_the_split_is_still_reported(read):
    results = read("unit,x_female,x_male,x_female_n,x_male_n\nA,72,80,9000,9000\nB,88,80,9000,9000\n")
    row = one(results.audit, level="national")
    assert (row.verdict, row.n_below, row.n_above) == ("no_aggregate", 1, 1)


def test_a_verdict_that_depends_on_the_band_says_so():
    row = national(counts([768_000, 832_000], [800_000] * 2, 1_000_000))
    assert (row.verdict, row.verdict_wide_band, row.survives_other_bands) == (
        "opposite_gaps",
        "parity_confirmed",
        False,
    )


def test_the_band_can_be_exact_equality():
    assert (
        national(counts([790_000, 810_000], [800_000] * 2, 1_000_000), band=(1, 1)).verdict == "opposite_gaps"
    )


def test_parity_at_a_low_level():
    results = analyse(
        counts([200, 900], [200, 900], 1000),
        settings={"indicator": {"x": {"adequacy": 60, "lower_is_better": False}}},
    )
    assert results.gpi.set_index("unit").low_level.to_dict() == {"national": True, "U0": True, "U1": False}
    assert says(one(results.audit, level="national").summary, "audit.inside_low")


def test_inputs_are_pooled_not_ratios_and_coverage_is_reported():
    frame = counts([10, 900, np.nan], [50, 600, 70], [100, 1000, 200], [200, 800, 250])
    row = one(analyse(frame).gpi, level="national")
    assert (row.female, row.male, row.coverage, row.source) == (
        approx(910 / 11),
        approx(65),
        approx(0.8),
        "pooled",
    )


def test_every_aggregate_is_audited_against_every_level_and_group():
    frame = pd.MultiIndex.from_product(
        [["S", "T"], ["D", "E"], ["a", "b"], ["rural", "urban"]], names=["state", "district", "unit", "area"]
    )
    frame = frame.to_frame(index=False).assign(
        x_male_count=8000, x_female_population=10000, x_male_population=10000
    )
    frame["x_female_count"] = np.where(frame.area == "rural", 7000, 9000)
    results = analyse(frame, parents=["state", "district"], groups="area")
    overall = rows(results.audit, level="national", group="").set_index("across")
    assert overall.n_children.to_dict() == {"state": 2, "district": 4, "unit": 8, "area": 2}
    assert set(results.flags.across) == {"area"} and len(results.flags) == 1 + 2 + 4 + 8
    assert one(results.gpi, path="T / E / b", group="").gpi == 1


def test_overlapping_age_groups_are_not_pooled():
    frame = counts([10, 20], [10, 20], 100, age=["15-24", "15-49"]).assign(unit="A")
    assert "" not in set(analyse(frame, groups="age").gpi.group)


def test_dimension_offset():
    offset = gdi_inputs(
        life_expectancy_female=75, mean_schooling_female=7, expected_schooling_female=8, income_female=4500
    )
    results = analyse(pd.DataFrame([offset, gdi_inputs(unit="B")]))
    row = one(results.flags, across="dimension")
    assert (row.unit, row.verdict, row.indicator) == ("A", "dimension_offset", "gdi")
    assert "females in income" in row.summary and "males in health" in row.summary


PUBLISHED = "unit,x_female,x_male,population\nA,70.0,80.0,100\nB,90.0,{b},300\nTotal,{total},80.0,{people}\n"


@pytest.mark.parametrize(
    ("total", "b", "people", "status"),
    [
        ("85.1", 80, 400, "consistent"),
        ("85.2", 80, 400, "mismatch"),
        ("85.0", "", 400, "incomplete"),
        ("85.0", 80, 500, "incomplete"),
    ],
)
def test_published_totals_are_audited_and_reconciled(read, total, b, people, status):
    results = read(PUBLISHED.format(total=total, b=b, people=people))
    assert one(results.gpi, level="national").female == float(total)
    assert one(results.table("reconciliation"), sex="female").status == status


def test_standard_errors_pool_by_their_weights():
    frame = table(
        "unit,x_female,x_male,x_female_se,x_male_se,population\nA,72,80,4,4,1\nB,72,80,2.3094011,2.3094011,3\n"
    )
    row = one(analyse(frame).gpi, level="national")
    # (4/4)² + (3 × 2.3094/4)² = 2², the worked Fieller case.
    assert (row.gpi_low, row.gpi_high) == approx((0.836130, 0.968202), abs=1e-6)
