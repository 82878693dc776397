"""Seeded simulations of error rates and coverage. Run with `pytest -s` to see the figures."""

import numpy as np
import pandas as pd
import pytest
from conftest import gdi_inputs, rows

from subnat_gdi import analyse
from subnat_gdi.indices.development import INPUTS
from subnat_gdi.indices.life_table import life_expectancy

RUNS, CHILDREN = 2000, 20
ALARMS = ["simpson_reversal", "opposite_gaps", "counter_gap", "one_sided"]
EQUAL = {"female": (70, 12, 8, 9000), "male": (65, 12, 8, 9000)}
GDI_ERRORS = (1, 0.3, 0.2, 450)


def draw(kind, ratios, n, random):
    """A table whose units have these true ratios, and the male rate 0.8."""
    ratios = np.asarray(ratios, dtype=float)
    rates = {"female": 0.8 * ratios, "male": np.full(len(ratios), 0.8)}
    columns = {"unit": np.arange(len(ratios)) + 1, "population": 100_000}
    for sex, rate in rates.items():
        if kind == "counts":
            columns |= {f"x_{sex}_count": random.binomial(n, rate), f"x_{sex}_population": n}
        elif kind == "sample size":
            columns |= {f"x_{sex}": 100 * random.binomial(n, rate) / n, f"x_{sex}_n": n}
        elif kind == "Poisson":
            columns[f"x_{sex}_count"] = random.poisson(n * rate)
        elif kind == "SE":
            columns |= {f"x_{sex}": random.normal(100 * rate, 40 / n**0.5), f"x_{sex}_se": 40 / n**0.5}
        else:
            means = list(EQUAL[sex])
            if sex == "female":
                means[0] = 22.5 + 47.5 * ratios**3
            for name, mean, se in zip(INPUTS, means, GDI_ERRORS, strict=True):
                columns |= {f"{name}_{sex}": random.normal(mean, se, len(ratios)), f"{name}_{sex}_se": se}
    return pd.DataFrame(columns)


def verdicts(kind, ratios, n):
    """The verdict of each of many states, each a fresh draw."""
    frame = draw(kind, np.tile(ratios, RUNS), n, np.random.default_rng(1))
    frame["parent"] = np.repeat(np.arange(RUNS), CHILDREN) + 1
    # The public table would spend a quarter of the time wording each row.
    outcome = analyse(frame, unit="unit", parents="parent", find_totals=False)._outcome
    found = outcome.audit[outcome.panel.depth[outcome.audit.cell] == 1]
    found = rows(found, across="unit")
    assert len(found) == RUNS and set(found.evidence) == {"tested"}
    return found.verdict


@pytest.mark.parametrize("kind", ["counts", "SE", "Poisson", "GDI"])
@pytest.mark.parametrize("truth", ["parity", "band edges"])
def test_false_alarms_stay_under_five_percent(kind, truth):
    edges = [0.975, 1.025] if kind == "GDI" else [0.97, 1.03]
    ratios, n = ([1] * 20, 200) if truth == "parity" else (edges * 10, 1000)
    rate = verdicts(kind, ratios, n).isin(ALARMS).mean()
    print(f"\nfalse alarms, {kind}, at {truth}: {rate:.1%}")
    assert rate <= 0.05


@pytest.mark.parametrize(
    ("ratios", "n", "verdict", "least"),
    [
        ([0.85] * 2 + [1.15] * 2 + [1] * 16, 500, "opposite_gaps", 0.85),
        ([0.9] * 2 + [1.1] * 2 + [1] * 16, 2000, "opposite_gaps", 0.95),
        ([0.88] * 18 + [1.15] * 2, 500, "counter_gap", 0.95),
        ([0.85] * 2 + [1] * 18, 500, "one_sided", 0.85),
    ],
)
def test_real_gaps_are_found(ratios, n, verdict, least):
    rate = (verdicts("counts", ratios, n) == verdict).mean()
    print(f"\npower, counts, {verdict}, n = {n}: {rate:.1%}")
    assert rate >= least


@pytest.mark.parametrize(
    ("kind", "n", "low", "high"),
    [("SE", 500, 0.85, 1.15), ("Poisson", 5000, 0.85, 1.15), ("GDI", 0, 0.9, 1.1)],
)
def test_real_gaps_are_found_in_other_inputs(kind, n, low, high):
    rate = (verdicts(kind, [low] * 2 + [high] * 2 + [1] * 16, n) == "opposite_gaps").mean()
    print(f"\npower, {kind}, opposite_gaps at {low} and {high}: {rate:.1%}")
    assert rate >= 0.85


def coverage(found, index, truth):
    found = rows(found, level="unit")
    return ((found[f"{index}_low"] <= truth) & ~(found[f"{index}_high"] < truth)).mean()


@pytest.mark.parametrize(
    ("kind", "n"),
    [("counts", 30), ("counts", 1000), ("sample size", 200), ("Poisson", 30), ("SE", 200), ("GDI", 0)],
)
def test_intervals_cover_the_truth(kind, n):
    index = "gdi" if kind == "GDI" else "gpi"
    rate = coverage(analyse(draw(kind, [0.9] * 10_000, n, np.random.default_rng(2))).table(index), index, 0.9)
    print(f"\ncoverage, {kind}, n = {n}: {rate:.1%}")
    assert 0.94 <= rate <= 0.965


def test_wage_bill_intervals_cover_the_truth():
    random, size = np.random.default_rng(3), 4000
    frame = pd.DataFrame([gdi_inputs()] * size).drop(columns=["income_female", "income_male"])
    frame = frame.assign(
        **{f"{name}_se": 0 for name in frame if name != "unit"},
        unit=np.arange(size) + 1,
        population_share_female=0.5011,
    )
    for name, mean, se in [
        ("wage_ratio", 0.7, 0.05),
        ("gni_per_capita", 6500, 600),
        ("labour_share_female", 0.29, 0.015),
    ]:
        frame[name], frame[f"{name}_se"] = random.normal(mean, se, size), se
    rate = coverage(analyse(frame).gdi, "gdi", 0.842706)
    print(f"\ncoverage, GDI from the wage bill: {rate:.1%}")
    assert 0.935 <= rate <= 0.965


@pytest.mark.parametrize("person_years", [5000, 25_000])
def test_life_expectancy_intervals_cover_the_truth(person_years):
    starts = np.array([0, 1, *range(5, 90, 5)])
    rates = 0.0006 + 0.00006 * np.exp(0.088 * (starts + 2.5))
    rates[0] = 0.03
    shares = np.append(np.diff(starts), 8) * np.exp(-0.018 * starts)
    people = np.tile(person_years * shares / shares.sum(), (10_000, 1))
    truth = life_expectancy(people * rates, people, starts)[0]
    value, se = life_expectancy(
        np.random.default_rng(4).poisson(people * rates).astype(float), people, starts
    )
    rate = (np.abs(value - truth) <= 1.96 * se)[np.isfinite(value)].mean()
    print(f"\ncoverage, life expectancy, {person_years} person-years: {rate:.1%}")
    assert 0.925 <= rate <= 0.965


def test_noise_is_seldom_called_levelling_down():
    random = np.random.default_rng(7)
    frame = pd.concat([draw("counts", [0.9] * 4000, 300, random).assign(year=year) for year in (2010, 2020)])
    rate = (
        rows(analyse(frame, higher_is_better="x").table("change"), level="unit").label == "levelling_down"
    ).mean()
    print(f"\nfalse levelling_down: {rate:.1%}")
    assert 0 < rate <= 0.015
