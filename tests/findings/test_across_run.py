"""The error held across a whole run, and how far places differ. Run with `pytest -s` for the figures."""

import numpy as np
import pandas as pd
import pytest
from conftest import counts, one, says
from pytest import approx

from subnat_gdi import analyse
from subnat_gdi.findings.audit import audit, count_tested_rows
from subnat_gdi.findings.verdicts import FINDINGS


def test_a_finding_holds_only_if_it_stands_among_all_the_runs_rows():
    # At 0.97, 7,560 against 8,000 scores 3.4: past the 2.24 of one row, short of the 3.84 of two hundred.
    def first_state(female, states):
        frame = counts([female, 8300] + [8000, 8000] * (states - 1), 8000, 10_000)
        return one(analyse(frame.assign(parent=np.repeat(np.arange(states), 2) + 1)).audit, unit="1")

    alone, among_many, strong = first_state(7560, 2), first_state(7560, 200), first_state(7400, 200)
    assert {alone.verdict, among_many.verdict, strong.verdict} == {"one_sided"}
    assert [row.holds_across_run for row in (alone, among_many, strong)] == [True, False, True]
    assert [says(row.summary, "audit.could_be_chance") for row in (among_many, strong)] == [True, False]


def test_every_indicators_rows_count():
    frame = counts([7590, 8300], [8000, 8000], 10_000)
    others = {
        f"y{letter}{column[1:]}": frame[column]
        for letter in "abcdefghijklmnop"
        for column in frame.columns[1:]
    }
    assert analyse(frame).audit.holds_across_run.all()
    assert not analyse(frame.assign(**others)).audit.holds_across_run.any()


def test_a_reversal_can_hold():
    row = one(analyse(counts([1800, 4000], [6400, 800], [2000, 8000], [8000, 2000])).audit, level="national")
    assert (row.verdict, row.holds_across_run) == ("simpson_reversal", True)


@pytest.mark.parametrize(("truth", "n"), [([1, 1], 100), ([0.97, 1.03], 1000)], ids=["parity", "band edges"])
def test_few_runs_without_a_gap_have_a_finding_that_holds(truth, n):
    # A run has 30 layers (ten indicators in three years) of 120 districts in 6 states: 240 tested rows.
    # The runs are laid side by side as years of one study, and audited with one run's number of rows.
    runs, layers, districts = 60, 30, 120
    random, size = np.random.default_rng(1), runs * layers * districts
    district = np.tile(np.arange(districts), runs * layers)
    female, male = random.binomial(n, 0.8 * np.tile(truth, size // 2)), random.binomial(n, 0.8, size)
    frame = counts(female, male, n).assign(
        unit=district + 1, parent=district // 20 + 1, year=np.repeat(np.arange(runs * layers), districts) + 1
    )
    outcome = analyse(frame)._outcome
    inputs = outcome.comparisons["x"], outcome.panel, outcome.study
    assert count_tested_rows(*inputs) == 240 * runs
    found, _ = audit(*inputs, None, 240)
    run = outcome.panel.layer[found.cell] // layers
    any_finding, holding = (
        own.groupby(run).any().mean() for own in (found.verdict.isin(FINDINGS), found.holds_across_run)
    )
    print(f"\nruns with a finding {any_finding:.1%}; with one that holds {holding:.1%}")
    assert holding <= 0.05 and any_finding > 0.5


def gaps_of(female, **columns):
    frame = pd.DataFrame({"parent": list("NNSS"), "unit": list("ABCD"), "x_female": female, "x_male": 80.0})
    return analyse(frame.assign(population=100, **columns))


def test_the_spread_and_its_share_between_parents():
    # Gaps of -1, -3, -7 and -9 have a variance of 10, of which 9 lies between the means of -2 and -8.
    results = gaps_of([79.0, 77.0, 73.0, 71.0])
    row = one(results.audit, level="national", across="unit")
    assert (row.spread, row.spread_between_parents) == approx((10**0.5, 0.9))
    north = one(results.audit, unit="N")
    assert north.spread == approx(1) and np.isnan(north.spread_between_parents)


@pytest.mark.parametrize(("error", "spread"), [(2, 2), (3, 0)])
def test_sampling_noise_is_taken_out_of_the_spread(error, spread):
    results = gaps_of([79.0, 77.0, 73.0, 71.0], x_female_se=error, x_male_se=error)
    assert one(results.audit, level="national", across="unit").spread == approx(spread)


def test_equal_gaps_have_no_spread_to_share_out():
    row = one(gaps_of([70.1] * 4).audit, level="national", across="unit")
    assert row.spread == 0 and np.isnan(row.spread_between_parents)


def test_the_spread_of_literacy_in_india(real):
    table = pd.read_csv(real / "tidy/india_districts_2011.csv").filter(
        regex="^(state|district|literacy_(fe)?male)"
    )
    row = one(analyse(table, unit="district", parents="state").audit, level="national", across="district")
    assert (row.spread, row.spread_between_parents) == approx((6.128, 0.620), abs=5e-4)

    random, sampled = np.random.default_rng(2), pd.concat([table.assign(year=run + 1) for run in range(20)])
    for sex in ("female", "male"):
        rate = sampled.pop(f"literacy_{sex}_count") / sampled[f"literacy_{sex}_population"]
        sampled[f"literacy_{sex}"], sampled[f"literacy_{sex}_n"] = random.binomial(100, rate) * 1.0, 100
    found = analyse(sampled, unit="district", parents="state").audit
    spread = found.query("level == 'national' and across == 'district'").spread.mean()
    print(f"\nspread from samples of 100: {spread:.2f}")
    assert spread == approx(6.128, abs=0.25)
