"""What an indicator means decides who is behind, and whether anyone is. All the figures are invented."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from conftest import CASES, counts, one, rows
from pytest import approx

from subnat_gdi import analyse
from subnat_gdi.concepts.benchmarks import EQUALITY
from subnat_gdi.concepts.meaning import Meaning
from subnat_gdi.estimates.published import compare_published
from subnat_gdi.findings.examine import examine
from subnat_gdi.panel.model import Measure

CONCEPTS = {
    "life": "life_expectancy",
    "under_five": "under_five_mortality",
    "births": "births",
    "ger": "gross_enrolment",
    "pupils": "head_count",
    "unpaid": "unpaid_work",
    "ceiling": "attendance",
}
JUDGING = re.compile("behind|against|catching|levelling|parity", re.IGNORECASE)


def as_concept(source, concept, name="x", **settings):
    return analyse(source, settings={"indicator": {name: {"concept": concept, **settings}}})


@cache
def case(file):
    """A case's national audit row. Its concept is stated, so that recognising it is not under test."""
    source = CASES / "meaning" / f"{file}.csv"
    name = analyse(source).gpi.indicator[0]
    return one(as_concept(source, CONCEPTS[file], name).audit, level="national")


def values(female, male, **columns):
    units = [f"U{number}" for number in range(len(female))]
    return pd.DataFrame({"unit": units, "x_female": female, "x_male": male, "population": 1000, **columns})


@pytest.mark.parametrize(("file", "outside"), [("life", (3, 0)), ("under_five", (0, 3)), ("births", (0, 0))])
def test_the_band_lies_around_the_benchmark(file, outside):
    row = case(file)
    assert (row.n_below, row.n_above) == outside
    assert "benchmark" in row.summary and "against men" not in row.summary and "boys" not in row.summary


@pytest.mark.parametrize("kind", ["counts", "rates", "errors"])
def test_tests_are_against_the_benchmark(kind):
    female = np.array([3200, 4000, 4000, 4800])
    frame = {
        "counts": counts(female, [5000] * 4, 10_000),
        "rates": counts(female, [5000] * 4, 100_000),
        "errors": values(female / 1000, 5.0, x_female_se=0.03, x_male_se=0.03),
    }[kind]
    settings = {"benchmark": 0.8, "lower_is_better": False, **({"kind": "rate"} if kind == "rates" else {})}
    results = analyse(frame, settings={"indicator": {"x": settings}})
    row = one(results.audit, level="national")
    assert (row.verdict, row.evidence, row.ratio, row.benchmark) == (
        "opposite_gaps",
        "tested",
        approx(0.8),
        0.8,
    )
    assert row.cancellation == approx(1)
    units = results.table("audit_units")
    assert dict(zip(units.unit, units.disadvantaged, strict=True)) == {"U0": "female", "U3": "male"}
    if kind == "counts":
        # 32% of women against the 40% due, and 50% of men against the 60% due.
        assert (row.shortfall_below, row.shortfall_above) == approx((800, 1000))


def test_a_high_ratio_of_births_puts_nobody_behind():
    frame = pd.DataFrame(
        {"unit": list("ABC"), "x_female_count": [90_000, 95_200, 99_000], "x_male_count": 100_000}
    )
    results = as_concept(frame, "births")
    assert results.table("audit_units").disadvantaged.fillna("").tolist() == ["female", ""]
    assert "against boys" not in (summary := one(results.audit, level="national").summary)
    assert "below the band in 1 of 3 areas (A), and above the band in 1 (C)" in summary


def test_figures_past_a_cap_make_no_gap():
    row = case("ger")
    assert (row.n_below, row.n_above) == (1, 0) and "(Birch)" in row.summary


@pytest.mark.parametrize("concept", [None, "none", "illness"])
def test_without_a_direction_and_a_benchmark_nobody_is_behind(concept):
    before = counts([7000, 9000, 7000], [8000] * 3, 10_000, year=2010)
    after = counts([7500, 8500, 8000], [8000] * 3, 10_000, year=2020)
    results = as_concept(pd.concat([before, after]), concept)
    row = one(results.audit, level="national", year="2020")
    assert (row.verdict, row.n_below, row.n_above) == ("opposite_gaps", 1, 1)
    assert "is lower in 1 of 3 areas (U0), and higher in 1 (U1)" in row.summary
    assert not any(map(JUDGING.search, results.audit.summary))
    assert results.audit.filter(regex="^(people|shortfall)_").isna().all(axis=None)
    assert results.table("audit_units")[["disadvantaged", "people", "shortfall"]].isna().all(axis=None)
    labels = set(rows(results.table("change"), level="unit").label)
    assert labels == ({"improved", "worsened"} if concept == "illness" else {"narrowed"})


def test_head_counts_put_nobody_behind():
    row = case("pupils")
    assert row.n_below == 3 and not JUDGING.search(row.summary)


def test_sentences_say_women_or_girls():
    assert "with women behind" in case("unpaid").summary
    assert "with girls behind" in case("under_five").summary


def test_seats_are_worded_as_a_share():
    frame = pd.DataFrame({"unit": ["A", "B"], "x_female_count": [10, 30], "x_male_count": [90, 70]})
    row = one(as_concept(frame, "seats").audit, level="national")
    assert row.evidence == "full_count" and "share held by women is 20.0%" in row.summary


def test_near_a_ceiling_the_audit_says_who_is_left_out():
    row = case("ceiling")
    assert (row.verdict, row.left_out_ratio) == ("parity_confirmed", approx(9000 / 2800))
    assert "3.2 times as many girls as boys are left out (3.0% and 0.9%)" in row.summary


@pytest.mark.parametrize(
    ("female", "male", "n"),
    [(97, 99, 100), (9990, 9999, 10_000), (9500, 9600, 10_000), (7000, 9000, 10_000), (9700, 10_000, 10_000)],
    ids=["chance", "too few", "alike", "far below", "none left out"],
)
def test_a_ceiling_that_hides_nothing_is_not_mentioned(female, male, n):
    row = one(as_concept(counts([female] * 2, [male] * 2, n), "attendance").audit, level="national")
    assert np.isnan(row.left_out_ratio) and "left out" not in row.summary


def test_a_full_count_is_neither_untested_nor_in_doubt():
    def audited(female):
        results = as_concept(values(female, 80.5), "literacy", full_count=True)
        return one(results.audit, level="national")

    found, equal = audited([70.5, 90.5]), audited([80.1, 80.9])
    assert (found.verdict, found.evidence, found.holds_across_run) == ("opposite_gaps", "full_count", True)
    assert (equal.verdict, equal.evidence, equal.holds_across_run) == (
        "parity_confirmed",
        "full_count",
        False,
    )
    assert not re.search("untested|reliably|interval|proof", found.summary + equal.summary)


def test_a_published_ratio_is_audited_and_its_change_named(read):
    figures = {"Total": (0.95, 0.99), "Alder": (0.85, 0.92), "Birch": (1.04, 1.08), "Cedar": (0.91, 0.92)}
    lines = [f"{name},{year},{own[year == 2020]},1" for name, own in figures.items() for year in (2010, 2020)]
    outcome = read("\n".join(["district,year,x_female,x_male", *lines]))._outcome
    panel, measure = outcome.panel, outcome.panel.measures["x"]
    indicator = replace(
        measure.indicator, kind="amount", meaning=Meaning("", "higher", EQUALITY, form="ratio")
    )
    published = Measure(indicator, {"total": measure.sides["female"]})
    outcome.comparisons = {"x": compare_published(published, panel, outcome.study.thresholds)}
    examine(outcome.findings, outcome.comparisons, panel, outcome.study, outcome.notes)

    audit, change = outcome.findings.audit["x"], outcome.findings.change["x"]
    assert audit.verdict.tolist() == ["counter_gap", "opposite_gaps"] and audit.gross_gap.isna().all()
    assert "against males in 1 of 3 districts (Birch)" in str(outcome.audit_summaries(outcome.audit)[0])
    labels = change.set_index(panel.places["name"].to_numpy()[panel.place[change.cell]]).label
    # Cedar's move is one last digit, which rounding could explain.
    assert labels[["Alder", "Birch", "Cedar"]].tolist() == ["narrowed", "widening", "no_clear_change"]


@pytest.mark.parametrize("language", ["es", "fr", "pt", "hi", "id", "ar"])
def test_the_sentences_are_translated(language):
    frame = pd.concat([values([70.1, 90.1], 80.1, year=year) for year in range(2010, 2015)])
    summary = analyse(frame, language=language).audit.summary.iloc[-1]
    assert "2014" in summary and not re.search(r"\b(the|is|and)\b|\{", summary)
