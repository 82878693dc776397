"""Intervals and grades for each kind of input."""

import numpy as np
import pandas as pd
import pytest
from conftest import counts, gdi_inputs, one, says
from pytest import approx
from scipy.optimize import brentq

from subnat_gdi import analyse
from subnat_gdi.estimates import intervals


def first(frame, **options):
    return one(analyse(frame, **options).gpi, unit="U0")


@pytest.mark.parametrize(
    ("a", "n", "b", "k", "limits"), [(36, 40, 16, 80, (2.939569, 7.152223)), (0, 20, 5, 20, (0, 0.68827))]
)
def test_koopman(a, n, b, k, limits):
    row = first(counts([a], [b], n, k))
    assert (row.gpi_low, row.gpi_high) == approx(limits, abs=1e-5)


def test_koopman_limits_agree_with_a_general_root_finder():
    random = np.random.default_rng(0)
    n, k = np.round(10 ** random.uniform(0.3, 8, (2, 300)))
    a, b = (np.ceil(size * random.choice([1e-9, 0.02, 0.5, 0.99, 1], 300)) for size in (n, k))
    for limits, z in zip(intervals.koopman(a, n, b, k), (1.959964, -1.959964), strict=True):
        for limit, *cell in zip(limits, a, n, b, k, strict=True):
            root = brentq(
                lambda x, c=cell, z=z: np.arctan(intervals.koopman_score(*c, np.exp(x)) - z),
                -30,
                30,
                xtol=1e-12,
            )
            assert limit == approx(np.exp(root), rel=1e-5)


def test_counts_alone_are_poisson_and_labelled():
    results = analyse(pd.DataFrame({"unit": ["U0"], "x_female_count": 9700, "x_male_count": 10000}))
    row = one(results.gpi, unit="U0")
    assert (row.gpi_low, row.gpi_high, row.kind) == (
        approx(0.943282, abs=1e-6),
        approx(0.997475, abs=1e-6),
        "count",
    )
    assert says(results.summary(), "figures.counts") and "9,700" in results.summary()


@pytest.mark.parametrize(("field", "size"), [("se", 2), ("moe", 3.29)])
def test_fieller(field, size):
    row = first(
        pd.DataFrame(
            {"unit": ["U0"], "x_female": 72, "x_male": 80, f"x_female_{field}": size, f"x_male_{field}": size}
        )
    )
    assert (row.gpi_low, row.gpi_high) == approx((0.836130, 0.968202), abs=1e-6)


def test_sample_size_design_effect_and_declared_error_all_lead_to_koopman():
    base = {"unit": ["U0"], "x_female": 90, "x_male": 20}
    cases = [
        ({"x_female_n": 40, "x_male_n": 80}, {}),
        ({"x_female_n": 120, "x_male_n": 240}, {"design_effect": 3}),
        ({"x_female_n": 80, "x_male_n": 160}, {"cluster_survey": True}),
        ({"x_female_se": (90 * 10 / 40) ** 0.5, "x_male_se": (20 * 80 / 80) ** 0.5}, {"kind": "proportion"}),
    ]
    for columns, settings in cases:
        row = first(pd.DataFrame(base | columns), settings={"indicator": {"x": settings}})
        assert (row.gpi_low, row.gpi_high) == approx((2.939569, 7.152223), abs=1e-5)


def test_a_gross_ratio_is_never_clipped_and_sets_the_kind_for_every_row():
    results = analyse(counts([9700, 12000], [10000, 9000], 10000))
    assert one(results.gpi, unit="U1").female == 120
    assert one(results.gpi, unit="U0").gpi_low == approx(0.943282, abs=1e-6)
    assert says(results, "kind.taken_as_rate")


@pytest.mark.parametrize(
    ("a", "n", "b", "k", "grade", "reason", "values"),
    [
        (np.nan, 500, 200, 500, "missing", "reason.absent", {"what": "female figure"}),
        (0, 0, 0, 0, "missing", "kind.mark_nobody", {}),
        (5, 500, 0, 500, "undefined", "reason.zero_denominator", {"side": "male"}),
        (200, 500, 8, 500, "unstable", "reason.error_over", {"side": "male"}),
        (20, 29, 200, 500, "unstable", "reason.small_sample", {"size": 30}),
        (25, 30, 200, 500, "caution", "reason.small_sample", {"size": 50}),
        (200, 500, 20, 500, "caution", "reason.error_at_least", {"share": 0.166}),
        (1, 500, 200, 500, "caution", "reason.error_at_least", {"side": "female"}),
        (0, 500, 200, 500, "caution", "reason.zero", {"side": "female"}),
        (200, 500, 200, 500, "stable", "reason.stable", {}),
    ],
)
def test_grades_of_counts(a, n, b, k, grade, reason, values):
    row = first(counts([a, 50], [b, 50], [n, 100], [k, 100]))
    assert row.stability == grade and says(row.reason, reason, **values)
    assert np.isnan(row.gpi) == (grade in ("missing", "undefined"))


def test_grades_without_precision(read):
    text = "unit,x_female,x_male\nA,0.2,0.3\nB,1.0,1.5\nC,3.0,4.0\n" + "".join(
        f"D{i},50.1,60.2\n" for i in range(5)
    )
    found = read(text).gpi.set_index("unit")
    assert found.stability[["A", "B", "C", "D0"]].tolist() == ["unstable", "caution", "caution", "unassessed"]
    assert says(found.reason["A"], "reason.rounding") and says(found.reason["C"], "reason.small_figure")


def test_thresholds_are_settings():
    assert first(counts([20], [20], 25), settings={"thresholds": {"n_unstable": 10}}).stability == "caution"


@pytest.mark.parametrize(
    ("changes", "grade"),
    [
        ({"population_female": 5000, "population_male": 9000}, "unstable"),
        ({"population": 10_002}, "unassessed"),
        ({"expected_schooling_male": 0, "mean_schooling_male": 0}, "undefined"),
        ({"expected_schooling_male": 1, "mean_schooling_male": 1}, "caution"),
        ({"income_female": np.nan}, "missing"),
    ],
)
def test_grades_of_the_gdi(changes, grade):
    frame = pd.DataFrame([gdi_inputs(**changes), gdi_inputs(unit="B")])
    assert one(analyse(frame).gdi, unit="A").stability == grade


def test_a_stand_in_is_opt_in_marked_and_never_stable():
    errors = {f"{name}_se": 0.01 for name in gdi_inputs() if name != "unit"}
    frame = pd.DataFrame([gdi_inputs(unit=unit, parent="S", population=1e5, **errors) for unit in "ABC"])
    frame["life_expectancy_female"] = [np.nan, 60, 70]
    assert one(analyse(frame).gdi, unit="A").stability == "missing"
    found = analyse(frame, settings={"gdi": {"stand_in_from_parent": ["life_expectancy"]}}).gdi
    row = one(found, unit="A")
    assert (row.gdi, row.stand_in, row.stability) == (
        approx(0.842706, abs=1e-6),
        "life_expectancy",
        "caution",
    )
    assert one(found, unit="B").stability == "stable"
