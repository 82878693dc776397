"""A place's own periods: its noise, trend, persistence and spikes. Run with `pytest -s` for the figures."""

import numpy as np
import pandas as pd
import pytest
from conftest import one, rows
from pytest import approx
from scipy import stats

from subnat_gdi import analyse
from subnat_gdi.findings.persistence import persistence_words, spike_words
from subnat_gdi.findings.verdicts import FINDINGS
from subnat_gdi.messages.terms import Sides

PLACES, RUNS = 27, 300


def table_of(ratios, years=None):
    """Invented figures with these ratios, which have a row for each place and a column for each period."""
    places, periods = np.shape(ratios)
    return pd.DataFrame(
        {
            "unit": np.repeat(np.arange(places), periods) + 1,
            "year": np.tile(years or 2010 + np.arange(periods), places),
            "x_female": np.round(500 * np.ravel(ratios), 4),
            "x_male": 500.0001,
            "population": 1000,
        }
    )


def simulated(truth, periods=10, autocorrelation=0.0):
    """The audit of many states of 27 places, whose noise in ln R has a spread of 0.02 to 0.08."""
    random = np.random.default_rng(1)
    noise = random.normal(size=(RUNS * PLACES, periods))
    for period in range(1, periods):
        fresh = noise[:, period] * (1 - autocorrelation**2) ** 0.5
        noise[:, period] = autocorrelation * noise[:, period - 1] + fresh
    ratios = np.tile(truth, RUNS)[:, None] * np.exp(noise * random.uniform(0.02, 0.08, (len(noise), 1)))
    frame = table_of(ratios).assign(parent=lambda own: (own.unit - 1) // PLACES + 1)
    outcome = analyse(frame)._outcome
    found = outcome.audit[outcome.panel.depth[outcome.audit.cell] == 1]
    assert len(found) == RUNS * periods and set(found.evidence) == {"series"}
    year = outcome.panel.cells.year.to_numpy()[found.cell]
    return found.verdict[year == year.max()], found.verdict, outcome


@pytest.mark.parametrize(
    ("autocorrelation", "opposite", "any_finding"), [(0, 0.002, 0.02), (0.5, 0.02, 0.25)]
)
def test_noise_seldom_raises_a_flag(autocorrelation, opposite, any_finding):
    latest, every, outcome = simulated([1] * PLACES, autocorrelation=autocorrelation)
    rates = [
        np.mean([own == "opposite_gaps", own.isin(FINDINGS)], axis=1).round(4) for own in (latest, every)
    ]
    spiked = (outcome.findings.series["x"].n_spikes > 0).mean()
    print(
        f"\nautocorrelation {autocorrelation}: latest {rates[0]}, all {rates[1]}; false spikes {spiked:.1%}"
    )
    assert rates[1][0] <= opposite and rates[1][1] <= any_finding and spiked <= 0.08
    assert not outcome.audit.holds_across_run.any()


@pytest.mark.parametrize(("periods", "least"), [(10, 0.9), (5, 0.3)])
def test_real_gaps_are_found(periods, least):
    latest, every, _ = simulated([0.8] * 2 + [1.2] * 2 + [1] * 23, periods)
    rate = (latest == "opposite_gaps").mean()
    print(
        f"\n{periods} periods: found in the latest {rate:.1%}, in all {(every == 'opposite_gaps').mean():.1%}"
    )
    assert rate >= least


def test_the_rule_agrees_with_a_line_fitted_to_the_ten_nearest_periods():
    years = [1990, 1995, 2000, 2001, 2002, 2004, 2005, 2006, 2009, 2010, 2011, 2017, 2018, 2023]
    random = np.random.default_rng(2)
    ratios = np.exp(np.linspace(-0.15, 0.15, 30)[:, None] + random.normal(0, 0.04, (30, len(years))))
    audit = analyse(table_of(ratios, years)).audit.set_index("year")
    for position, year in enumerate(years):
        near = np.argsort(np.abs(np.subtract(years, year)), kind="stable")[:10]
        time = np.take(years, near) - year
        (_, line), squares, *_ = np.polyfit(time, np.log(ratios[:, near]).T, 1, full=True)
        variance = (squares + 4 * squares.mean() / 8) / 12
        reach = stats.t.isf(0.025 / 30, 12) * np.sqrt(variance * (0.1 + time.mean() ** 2 / (10 * time.var())))
        below = (ratios[:, position] < 0.97) & ((line + reach < np.log(0.97)) | ((ratios < 0.97).all(1)))
        above = (ratios[:, position] > 1.03) & ((line - reach > np.log(1.03)) | ((ratios > 1.03).all(1)))
        assert audit.loc[str(year), ["n_below", "n_above"]].tolist() == [below.sum(), above.sum()]


def test_four_periods_are_too_few():
    assert set(analyse(table_of([[0.9] * 4, [1.1] * 4])).audit.evidence) == {"point_estimates"}


@pytest.fixture(scope="module")
def ten_years():
    wobble = np.tile([1.002, 0.998], 5)
    ratios = wobble * [
        np.exp(-0.2 + 0.0228 * np.arange(10)),
        np.exp(0.2 - 0.0228 * np.arange(10)),
        [1, 1, 1, 1, 0.94, 1, 1, 1, 1, 1],
        [1] * 5 + [1.04] * 5,
    ]
    return analyse(table_of(ratios), higher_is_better="x")


def test_each_place_has_its_trend_and_persistence(ten_years):
    series = ten_years.table("series").set_index("unit")
    first = series.loc["1"]
    assert (first.disadvantaged, first.n_behind, first.n_periods, first.direction) == (
        "female",
        8,
        10,
        "rising",
    )
    assert first.trend_low < 0.0228 < first.trend_high and first.trend == approx(0.0228, abs=2e-4)
    assert series.loc["2", ["disadvantaged", "direction"]].tolist() == ["male", "falling"]
    assert series.direction["3"] == "none_detected"
    indicator = ten_years._outcome.comparisons["x"].indicator
    said = str(persistence_words(first, indicator, Sides()))
    assert said == "The gap runs against females in 8 of 10 periods from 2010 to 2019."


def test_a_spike_is_marked_and_a_step_is_not(ten_years):
    spike = one(ten_years.table("spikes"), level="unit")
    assert (spike.unit, spike.year, spike.expected_ratio) == ("3", "2014", approx(1, abs=0.001))
    assert "2014 (0.942)" in str(spike_words(spike, spike.year))


def test_without_a_direction_persistence_names_no_side():
    results = analyse(table_of([[0.9] * 5, [1.1] * 5]))
    first = one(results.table("series"), unit="1")
    assert (first.n_below, pd.isna(first.disadvantaged), pd.isna(first.n_behind)) == (5, True, True)
    assert (
        persistence_words(first, results._outcome.comparisons["x"].indicator, Sides()).code == "series.below"
    )


def test_a_flag_that_recurs_is_one_finding():
    results = analyse(table_of([[0.9, 1, 0.9, 0.95], [1.1, 1, 1.1, 1]]))
    found = results._outcome.audit
    assert found.verdict.tolist() == ["opposite_gaps", "none_detected", "opposite_gaps", "one_sided"]
    assert found.finding.tolist() == [0, -1, 0, 1]
    assert found.years.tolist() == [("2010", "2012"), (), ("2010", "2012"), ("2013",)]
    assert "in 2 of 4 periods: 2010 and 2012." in one(results.audit, year="2012").summary


def test_brazils_noise_raises_no_flag_and_its_spike_is_marked(real):
    sheet = pd.read_excel(real / "more_offices/bra_pnud_idhm.xlsx", "SEXO", engine="calamine")
    states = sheet[sheet.AGREGACAO.isin(["BRASIL", "UF"])].drop(columns=["AGREGACAO", "CODIGO"])
    results = analyse(states, unit="NOME", national="BRASIL")
    assert set(results.audit.evidence) == {"series"} and "opposite_gaps" not in set(results.audit.verdict)
    spike = one(rows(results.table("spikes"), unit="Distrito Federal"), year="2021")
    assert spike.ratio == approx(0.8186, abs=1e-4)


def test_a_gap_changes_sides_only_if_the_place_s_own_figures_do():
    # A line through the first place's fall ends above parity, where its own figures never go.
    falls, crosses = [0.6, 0.7, 0.8, 0.9, 0.96, 0.99, 0.99, 0.99], np.geomspace(0.8, 1.15, 8)
    results = analyse(table_of([falls, crosses]), higher_is_better="x")
    first, second = (one(results.table("change"), unit=unit) for unit in "12")
    assert (first.label, first.ends, first.start_year) == ("catching_up", "periods", "2010")
    assert (first.ratio_start, first.ratio_end) == approx((0.6, 0.99), abs=1e-5)
    assert (second.label, second.ends) == ("crossed", "line")
    assert "changed sides in 1" in results.summary()


def test_a_place_behind_in_every_period_is_not_noise():
    always, mostly = [0.95, 0.7] * 5, [1.0, 0.7, 1.0, 0.7, *[0.95, 0.7] * 3]
    results = analyse(table_of([always, mostly, [1.0] * 10]), higher_is_better="x")
    assert one(results.audit, year="2019").n_below == 1
    assert "behind in 2 of 3 areas" in results.summary()
    assert "In each of them, that is so in at least four periods out of five" in results.summary()


def test_a_gap_that_closes_and_opens_again_has_its_turn_and_its_published_ends():
    wobble = np.resize([0.004, -0.004, 0], 13)
    turning = np.array([0.5, 0.6, 0.7, 0.8, 0.88, 0.95, 0.98, 1, 0.97, 0.94, 0.9, 0.85, 0.8])
    spiked = np.where(np.arange(13) == 6, 0.6, 0.8) + wobble
    results = analyse(table_of([turning, np.linspace(0.6, 0.9, 13) + wobble, spiked]), higher_is_better="x")
    turned, steady, spike = (one(results.table("series"), unit=unit) for unit in "123")
    assert (turned.direction, turned.turning_year, turned.turning_ratio) == ("turned", "2017", approx(1))
    assert (steady.direction, spike.direction) == ("rising", "none_detected") and pd.isna(spike.turning_year)
    changed = one(results.table("change"), unit="1")
    assert (changed.ends, changed.female_start, changed.female_end) == ("periods", 250, 400)
    assert one(results.table("change"), unit="3").ends == "line"


def test_a_straight_series_is_seldom_said_to_have_turned():
    noise = np.random.default_rng(1).normal(0, 0.05, (1000, 10))
    found = analyse(table_of(np.exp(noise + np.linspace(-0.2, -0.1, 10)))).table("series")
    assert (found.direction == "turned").mean() <= 0.01


def test_no_cause_is_named_that_the_published_ends_do_not_show():
    # On the line the men fall from 100 to 80, but their last figure is above their first.
    men = [92, 104, 96, 97, 90, 88, 86, 80, 78, 76, 74, 93]
    frame = pd.DataFrame(
        {"unit": "A", "year": range(2010, 2022), "x_female": np.linspace(50, 60, 12), "x_male": men}
    )
    changed = one(analyse(frame, higher_is_better="x").table("change"), unit="A")
    assert (changed.ends, changed.label) == ("line", "narrowed")


def test_a_year_stands_for_its_first_or_last_quarter():
    quarters = [f"{year}Q{number}" for year in (2019, 2020, 2021) for number in (1, 2, 3, 4)]
    frame = table_of([np.linspace(0.6, 0.9, 12)] * 2, quarters)
    changed = one(analyse(frame, from_year="2020", to_year="2021").table("change"), unit="1")
    assert (changed.start_year, changed.end_year) == ("2020Q1", "2021Q4")


def test_the_ends_of_a_bent_series_must_differ_by_more_than_its_ups_and_downs():
    arch = 0.7 + 0.2 * np.sin(np.linspace(0, np.pi, 16)) + np.resize([0.015, -0.015], 16)
    changed = one(analyse(table_of([arch, arch]), higher_is_better="x").table("change"), unit="1")
    assert (changed.ratio_start, changed.ratio_end) == approx((0.715, 0.685))
    assert (changed.label, changed.ends, changed.evidence) == ("no_clear_change", "periods", "series")
