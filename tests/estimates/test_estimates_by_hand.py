"""Margins, samples, clusters, directions, denominators and merges, each against a case worked by hand."""

import io
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from conftest import CASES, one, refused_as, rows, says, table
from pytest import approx
from scipy import stats

from subnat_gdi import analyse
from subnat_gdi.analysis import run_study
from subnat_gdi.messages import Notes
from subnat_gdi.study import Study

Z = 1.959964


def outcome_of(*tables, **settings):
    """The outcome of a study of these tables, each CSV text or its settings with the text under "path"."""
    listed = [own if isinstance(own, dict) else {"path": own} for own in tables]
    listed = [own | {"path": table(own["path"])} for own in listed]
    return run_study(Study(version=1, table=listed, **settings), Notes())


def cell(outcome, name, year="", group=""):
    cells = outcome.panel.cells
    names = outcome.panel.places["name"].to_numpy()[cells["place"]]
    place = cells["place"] == 0 if name is None else names == name
    return np.flatnonzero(place & (cells["year"] == year) & (cells["group"] == group)).item()


def fieller(f, se_f, m, se_m, z=Z):
    return np.sort(np.roots([m**2 - (z * se_m) ** 2, -2 * f * m, f**2 - (z * se_f) ** 2]))


def test_margins_on_counts_are_kept():
    results = analyse(CASES / "findings" / "count_margins.csv")
    row = one(results.gpi, unit="A")
    assert (row.gpi_low, row.gpi_high) == approx((0.64, 2.47), abs=0.005)
    assert row.stability == "caution" and results.flags.empty


def test_the_margin_of_a_count_is_in_people_beside_a_population():
    given = pd.read_csv(CASES / "findings" / "count_margins.csv")
    outcome = outcome_of(
        given.assign(grad_female_population=5e4, grad_male_population=5e4).to_csv(index=False)
    )
    found, a = outcome.comparisons["grad"], cell(outcome, "A")
    assert (found.female.value[a], found.female.se[a]) == approx((2.4, 100 * 400 / 1.645 / 5e4))
    assert found.low[a] < 0.75 and found.high[a] > 2


def test_a_life_table_that_is_open_at_sixty_is_told_and_not_stable():
    results = analyse(
        CASES / "findings" / "open_band_60.csv",
        builds="life_expectancy",
        by="age",
        indicators="life_expectancy",
    )
    assert says(results, "life.open_band", age=60)
    assert set(results.gpi.stability) == {"caution"}


@pytest.mark.parametrize(
    ("sizes", "code", "side"),
    [
        ("20,500", "small_sample", {"side": "female"}),
        ("500,20", "small_sample", {"side": "male"}),
        ("20,20", "small_samples", {}),
    ],
)
def test_a_small_sample_is_named_by_its_side(read, sizes, code, side):
    row = one(read(f"unit,x_female,x_male,x_female_n,x_male_n\nA,60,80,{sizes}\n").gpi, unit="A")
    assert says(row.reason, f"reason.{code}", size=30, **side)


SAMPLED = "unit,x_female,x_male,x_female_n,x_male_n,x_female_population,x_male_population\n"


def test_a_pooled_sample_has_kishs_size():
    outcome = outcome_of(SAMPLED + "A,50,50,100,100,9000,1000\nB,50,50,900,900,1000,9000\n")
    found, nation = outcome.comparisons["x"], cell(outcome, None)
    # 1 / (0.9² / 100 + 0.1² / 900); men's samples are in proportion to their weights, and so add up.
    assert (found.female.n[nation], found.male.n[nation]) == approx((123.28767, 1000))
    assert found.female.se[nation] == approx(100 * np.sqrt(0.25 / 123.28767))


def test_pooled_errors_and_coverage():
    header = "unit,x_female,x_male,x_female_se,x_male_se,x_female_population,x_male_population\n"
    outcome = outcome_of(header + "A,10,20,3,1,300,100\nB,30,40,4,2,100,100\nC,,50,,2,100,50\n")
    found, nation = outcome.comparisons["x"], cell(outcome, None)
    assert (found.female.value[nation], found.male.value[nation]) == approx((15, 30))
    assert found.female.se[nation] == approx(np.hypot(0.75 * 3, 0.25 * 4))
    assert found.coverage[nation] == approx(0.8)
    assert found.log_variance[cell(outcome, "A")] == approx(0.3**2 + 0.05**2)


def test_log_ratios_of_counts_take_half_an_event():
    header = "unit,x_female_count,x_male_count,x_female_population,x_male_population\n"
    share = outcome_of(header + "A,0,30,100,200\n").comparisons["x"]
    assert share.log_ratio[1] == approx(np.log(0.5 / 100.5 / (30.5 / 200.5)))
    assert share.log_variance[1] == approx(2 - 1 / 100.5 + 1 / 30.5 - 1 / 200.5)
    rate = outcome_of(header + "A,0,30,100,200\n", indicator={"x": {"kind": "rate"}}).comparisons["x"]
    assert (rate.log_ratio[1], rate.log_variance[1]) == approx((np.log(0.5 / 30.5 * 2), 2 + 1 / 30.5))
    assert rate.male.se[1] == approx(100 * np.sqrt(30) / 200)


def test_a_borrowed_figure_is_not_tested():
    text = "parent,unit,x_female,x_male,x_female_se,x_male_se\n"
    text += "S,,40,80,1,1\nS,A,,,,\nS,B,88,80,1,1\nS,C,88,80,1,1\n"
    outcome = outcome_of(text, gdi={"stand_in_from_parent": "x"})
    found, a = outcome.comparisons["x"], cell(outcome, "A")
    assert (found.ratio[a], found.stability[a], found.stand_in[a]) == (0.5, "caution", True)
    assert not found.testable[a] and np.isnan(found.low[a]) and found.testable[cell(outcome, "B")]
    audited = one(outcome.findings.audit["x"], cell=cell(outcome, "S"))
    assert (audited.n_below, audited.n_above) == (0, 2)


CLUSTERED = (
    "unit,x_female,x_male,x_female_se,x_male_se,x_female_clusters,x_male_clusters,"
    "x_female_population,x_male_population\n"
)


def test_few_clusters_take_students_t():
    outcome = outcome_of(CLUSTERED + "A,72,80,2,2,3,4,100,100\nB,72,80,2,2,10,10,100,100\n")
    found, a = outcome.comparisons["x"], cell(outcome, "A")
    assert (found.low[a], found.high[a]) == approx(fieller(72, 2, 80, 2, stats.t.ppf(0.975, 2)))
    assert found.degrees_of_freedom.tolist() == [11, 2, 9]
    assert found.stability.tolist() == ["stable", "caution", "stable"]


def test_one_cluster_gives_no_interval_and_no_test():
    header = SAMPLED.replace("\n", ",x_female_clusters,x_male_clusters\n")
    found = outcome_of(header + "A,60,80,200,200,1000,1000,1,1\nB,60,80,200,200,1000,1000,9,9\n").comparisons[
        "x"
    ]
    assert found.testable.tolist() == np.isfinite(found.low).tolist() == [False, False, True]
    assert found.stability[1] == "caution" and says(found.reason[1], "reason.one_cluster")


@pytest.mark.parametrize(
    ("columns", "denominator", "whose", "people"),
    [
        ({"x_female_population": 10, "x_male_population": 10, "population": 500}, None, "own", 10),
        ({"population_female": 200, "population_male": 300}, None, "population", 200),
        ({"population_female": 200, "population_male": 300}, "population", "named", 200),
        ({"population": 500}, None, "half_population", 250),
        ({"children_female": 40, "children_male": 50, "population": 500}, "children", "named", 40),
        ({}, None, "", np.nan),
    ],
)
def test_whom_an_indicator_counts(columns, denominator, whose, people):
    text = pd.DataFrame([{"unit": "A", "x_female": 60, "x_male": 80, **columns}]).to_csv(index=False)
    comparisons = outcome_of(text, indicator={"x": {"denominator": denominator}}).comparisons
    assert list(comparisons) == ["x"] and comparisons["x"].indicator.denominator == whose
    assert comparisons["x"].female.population[1] == approx(people, nan_ok=True)


def test_populations_that_conflict_are_told_and_their_order_never_matters():
    texts = [(CASES / "reading" / f"populations_{part}.csv").read_text() for part in "ab"]
    for ordered in permutations(texts):
        outcome = outcome_of(*ordered)
        assert [outcome.comparisons[name].ratio[0] for name in "xy"] == approx([1, 0.9])
        assert outcome.panel.figures("population", "female").value.tolist() == [1000, 900, 100]
        assert says(outcome, "merge.conflict", name="population", place="A", smaller=100)


def test_a_blank_in_one_table_yields_to_a_figure_in_another():
    first, second = "unit,x_female,x_male\nA,40,80\nB,,\n", "unit,x_female,x_male\nA,,\nB,60,80\n"
    for ordered in permutations([first, second]):
        assert outcome_of(*ordered).comparisons["x"].ratio[1:].tolist() == [0.5, 0.75]
    with refused_as("merge.duplicate", name="x", place="A"):
        outcome_of(first, first)


def test_a_rate_per_thousand_is_not_a_percentage():
    outcome = run_study(Study(version=1, table={"path": CASES / "reading" / "per_thousand.csv"}), Notes())
    (indicator,) = (found.indicator for found in outcome.comparisons.values())
    assert (indicator.kind, indicator.per, indicator.unit) == ("rate", 1000, "")


def test_a_value_that_its_counts_overrule_is_told():
    results = analyse(CASES / "reading" / "value_against_counts.csv")
    assert says(results, "kind.counts_disagree")


def test_a_break_in_series_is_carried_to_the_aggregate():
    header = "unit,x_female,x_male,population\n"
    found = outcome_of(header + "A,40 b,80,100\nB,60,80,100\n").comparisons["x"]
    assert found.series_break.tolist() == [True, True, False]


def test_too_many_estimates_are_refused():
    lines = (f"U{n},i{n + k},{sex},50\n" for n in range(5000) for k in (0, 1) for sex in "FM")
    with refused_as("limit.passed", amount="limit.of.estimates", limit=20_000_000):
        analyse(io.BytesIO(("unit,indicator,sex,value\n" + "".join(lines)).encode()))


QUARTERS = (
    "unit,year,x_female,x_male,x_female_se,x_male_se\n"
    "A,2022Q4,1,1,1,1\nA,2023Q1,9,3,1,1\nA,2023Q2,3,5,3,1\nB,2022Q4,1,1,1,1\nB,2023Q1,8,8,1,1\n"
)


@pytest.mark.parametrize("average", ["year", ["2023Q2", "2023Q1"]])
def test_periods_are_averaged_before_their_ratio_is_taken(average):
    outcome = outcome_of(QUARTERS, average=average)
    found, label = outcome.comparisons["x"], "2023Q1–2023Q2"
    a, b = (cell(outcome, name, label) for name in "AB")
    assert outcome.panel.years == ["2022Q4", label]
    assert (found.ratio[a], found.female.se[a]) == (6 / 4, 2)
    assert found.stability[b] == "missing" and says(found.reason[b], "average.mark_lacking")


def test_all_periods_can_be_averaged_but_not_one():
    outcome = outcome_of(QUARTERS, average="all")
    assert outcome.comparisons["x"].ratio[cell(outcome, "A", "2022Q4–2023Q2")] == approx(13 / 9)
    with refused_as("average.too_few"):
        outcome_of(QUARTERS, average="2023Q1")


def test_a_parents_life_table_pools_the_deaths(write):
    bands = {"A": ("0-74,400,50000", "75+,300,2000"), "B": ("0-74,20,10000", "75+,0,500")}
    lines = (f"{unit},{sex},{band}\n" for unit, own in bands.items() for sex in "FM" for band in own)
    path = write("unit,sex,age,deaths,population\n" + "".join(lines))
    gpi = analyse(path, builds="life_expectancy", by="age", indicators="life_expectancy").gpi
    dying = 75 * 0.007 / (1 + 37.5 * 0.007)
    assert one(gpi, level="national").female == approx(75 * (1 - dying / 2) + (1 - dying) * 2500 / 300)
    assert rows(gpi, unit="B").female.isna().all()


@pytest.mark.parametrize("name", ["population", "life_expectancy"])
def test_a_table_of_one_reserved_figure_gives_its_ratio(name):
    outcome = outcome_of(f"unit,{name}_female,{name}_male\nA,72,60\n")
    assert outcome.comparisons[name].ratio[1] == approx(1.2) and not says(outcome, "gdi.lacking")


def test_an_indicator_that_is_left_out_draws_no_warning():
    text = "unit,x_female,x_male,y_female,y_male,y_female_n,y_male_n\nA,40,80,104,90,100,100\n"
    assert says(outcome_of(text, only="y"), "kind.taken_as_rate")
    assert not outcome_of(text, only="x").notes.warnings
