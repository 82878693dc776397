"""Shortlists and budgets, on cases worked by hand."""

import numpy as np
import pandas as pd
import pytest
from conftest import CASES, counts, gdi_inputs, one, refused_as, says
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from subnat_gdi import InputError, analyse
from subnat_gdi.findings.planning.money import money, rounded

pytestmark = pytest.mark.usefixtures("kept_stages")

# Women are short of parity by 40, 20, 10 and 5 in a hundred, and ahead in E: 400, 600, 100 and 200 people.
PLACES = pd.DataFrame(
    {
        "unit": list("ABCDE"),
        "parent": ["North", "North", "South", "South", "South"],
        "x_female": [40.0, 60, 70, 75, 90],
        "x_male": 80.0,
        "x_female_population": [1000, 3000, 1000, 4000, 1000],
        "x_male_population": 1000,
    }
)


def planned(frame=PLACES, shortlist=None, budget=None, **options):
    settings = {key: value for key, value in {"shortlist": shortlist, "budget": budget}.items() if value}
    if "x_female" in frame:
        options["percent"] = "x"
    if "income_female" not in frame and options.get("lower_is_better") != "x":
        options["higher_is_better"] = "x"
    return analyse(frame, settings=settings, **options)


def allocated(shortlist=None, frame=PLACES, **budget):
    return planned(frame, shortlist, budget).table("allocation").set_index("unit").allocated.to_dict()


def shortlist_of(frame, **shortlist):
    return planned(frame, shortlist).table("shortlist").set_index("unit")


def notes(results):
    """The values in each of the plan's sentences, by its code."""
    return {note.code: note.values for note in results._outcome.plan.notes}


def test_the_worst_places_for_either_side():
    found = shortlist_of(PLACES, worst=2)
    assert found["rank"].to_dict() == {"A": 1, "B": 2, "C": 3, "D": 4}
    assert found.shortlisted.tolist() == [True, True, False, False]
    assert found.need.tolist() == approx([0.4, 0.2, 0.1, 0.05]) and found.value["A"] == 0.5
    assert set(found.certainty) == {"unassessed"} and found.rank_low.isna().all()
    assert shortlist_of(PLACES, worst=2, target="boys").index.tolist() == ["E"]


def test_where_lower_is_better_the_higher_side_is_in_need():
    found = planned(shortlist={"worst": 2}, lower_is_better="x").table("shortlist")
    assert (found.unit.tolist(), found.need.tolist()) == (["E"], approx([0.1]))


def test_places_tied_for_the_last_place_all_get_in():
    found = shortlist_of(PLACES.assign(x_female=[40.0, 60, 60, 75, 90]), worst=2)
    assert found.index[found.shortlisted].tolist() == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("budget", "expected"),
    [
        ({"amount": 1300}, [400, 600, 100, 200]),
        ({"amount": 1500, "rule": "need"}, [800, 400, 200, 100]),
        ({"amount": 900, "rule": "population"}, [100, 300, 100, 400]),
        ({"amount": 1000, "rule": "equal"}, [250] * 4),
        # B is held to the cap, and the other 800 is shared 4:1:2.
        ({"amount": 1300, "cap": 500}, [3200 / 7, 500, 800 / 7, 1600 / 7]),
        # C is raised to the floor, and the other 1,140 is shared 4:6:2.
        ({"amount": 1300, "floor": 160}, [380, 570, 160, 190]),
        ({"amount": 1300, "floor": 160, "cap": 450}, [450, 450, 160, 240]),
        # The South would get 300 of 1,300. Its 520 is shared 1:2, and the North's 780 is shared 2:3.
        ({"amount": 1300, "reserve": 0.4}, [312, 468, 520 / 3, 1040 / 3]),
        ({"amount": 1300, "reserve": {"south": 0.4}}, [312, 468, 520 / 3, 1040 / 3]),
        ({"amount": 1300, "reserve": 0.1}, [400, 600, 100, 200]),
        # Nobody gets more than it costs to reach everyone: A is full at 1,000.
        ({"amount": 4600, "cost": 1, "rule": "need_and_population"}, [1000, 2400, 400, 800]),
        ({"amount": 2000, "cost": 1}, [1000, 1000]),
        ({"amount": 2000, "cost": 1, "cap": 800}, [800, 800, 400]),
        ({"amount": 2000, "cost": 1, "floor": 100}, [1000, 800, 100, 100]),
        ({"amount": 2000, "cost": 1, "reserve": 0.25}, [1000, 500, 500]),
        ({"amount": 2000, "cap": 900, "rule": "greatest_need"}, [900, 900, 200]),
    ],
)
def test_rules_for_sharing_a_budget(budget, expected):
    assert allocated(**budget) == approx(dict(zip("ABCD", expected, strict=False)))


def test_a_budget_goes_to_the_shortlist_and_to_the_worst_place_of_a_state_with_a_reserve():
    assert allocated({"worst": 2}, amount=1000) == approx({"A": 400, "B": 600})
    assert allocated({"worst": 2}, amount=1000, reserve=0.2) == approx({"A": 320, "B": 480, "C": 200})


def test_a_place_that_only_a_reserve_funds_is_marked_and_never_firm():
    results = planned(PLACES, {"worst": 2}, {"amount": 1000, "reserve": 0.2})
    grades = results.table("allocation").set_index("unit").certainty
    assert grades["C"] == "reserve" and "reserve" not in set(grades[["A", "B"]])
    assert notes(results)["plan.by_reserve"] == {"number": 2, "count": 1}


def test_a_reserve_inside_one_state_is_refused_for_its_true_cause():
    with pytest.raises(InputError) as refused:
        planned(PLACES, None, {"amount": 1000, "reserve": 0.2}, within="North")
    assert refused.value.messages[0].code == "budget.reserve_within"


def test_limits_and_what_is_left_are_told():
    results = planned(budget={"amount": 1300, "floor": 160, "cap": 450})
    assert results.table("allocation").limit.tolist() == ["cap", "cap", "floor", ""]
    assert results.table("allocation").shortfall_closed.isna().all()
    assert one(results.table("allocation_aggregates"), unit="South").allocated == approx(400)
    assert "budget.left" not in notes(results) and str(notes(results)["budget.least"]["sum"]) == "160"
    capped = planned(budget={"amount": 1000, "cap": 100, "reserve": {"South": 0.3}, "currency": "KES"})
    assert str(notes(capped)["budget.left"]["sum"]) == "KES\N{NO-BREAK SPACE}600"
    assert set(capped.table("allocation").currency) == {"KES"}
    assert says(capped, "budget.reserve_unmet", names=("South",))


def test_only_budgets_that_keep_the_rules_are_offered():
    def offered(**budget):
        offers = planned(budget={"amount": 1300, **budget})._outcome.plan.allocation.offers([400, 1300, 2600])
        return {amount: sums.allocated_rounded.tolist() for amount, sums in offers.items()}

    # Four floors need 640.
    assert offered(floor=160) == {1300: [380, 570, 160, 190], 2600: [800, 1200, 200, 400]}
    # The South's two places cannot take 40% of 2,600.
    assert list(offered(cap=500, reserve=0.4)) == [400, 1300]


def test_rounded_sums_add_up_in_every_state_and_keep_the_limits():
    results = planned(budget={"amount": 13_000_000, "reserve": 0.4, "cap": 4_005_000})
    funded, totals = results.table("allocation"), results.table("allocation_aggregates")
    assert funded.allocated_rounded.tolist() == [3_795_000, 4_005_000, 1_733_000, 3_467_000]
    by_state = totals.set_index("unit").allocated_rounded.to_dict()
    assert by_state == {"national": 13_000_000, "North": 7_800_000, "South": 5_200_000}


@given(st.lists(st.floats(1, 1e6), min_size=1, max_size=30), st.sampled_from([7, 1000, 123_457, 5e11]))
def test_rounding_never_changes_the_total_and_moves_no_sum_far(weights, total):
    sums = total * np.array(weights) / sum(weights)
    found = rounded(sums, np.arange(len(sums)) % 3, [])
    assert found.sum() == approx(total, rel=1e-12) and (found > 0).all()
    assert (np.abs(found - sums) <= np.maximum(sums / 100, 0.01)).all()


def test_the_people_reached_and_the_share_of_need_covered():
    def reached(shortlist=None, **budget):
        allocation = planned(PLACES, shortlist, budget)._outcome.plan.allocation
        return allocation.people_reached, allocation.need_covered

    # 1,300 women are short in all. A has 400 of them among 1,000 women, and B 600 among 3,000.
    assert reached({"worst": 2}, amount=50) == approx((4000, 1000 / 1300))
    assert reached(amount=5000, cost=2) == approx((2500, 700 / 1300))
    assert reached(amount=1000, cost=2, pays_for="shortfall") == approx((500, 500 / 1300))


def test_a_budget_needs_populations_only_for_the_places_that_it_funds():
    frame = PLACES.assign(x_female_population=[1000, 3000, np.nan, np.nan, np.nan])
    assert allocated({"worst": 2}, frame, amount=1000) == approx({"A": 400, "B": 600})
    assert allocated(None, frame, amount=2000, cost=1) == approx({"A": 1000, "B": 1000})
    allocation = planned(frame, None, {"amount": 2000, "cost": 1})._outcome.plan.allocation
    assert np.isnan(allocation.need_covered) and list(allocation.offers([1000, 5000])) == [1000]
    with pytest.raises(InputError) as refusal:
        allocated({"worst": 3}, frame, amount=1000)
    assert refusal.value.messages[0].values == {"where": "C"}


def test_chosen_places_that_all_lack_populations_are_funded_by_need_and_it_is_said():
    results = analyse(CASES / "findings" / "partial_pop.toml", rank_by="gdi", worst=3, budget=1000)
    assert results.table("allocation").allocated.sum() == approx(1000)
    assert {"budget.rule.need", "budget.no_populations"} <= set(notes(results))


@pytest.mark.parametrize(
    ("shortlist", "budget", "code", "values"),
    [
        (None, {"amount": 100, "floor": 30}, "budget.too_small", {"total": 120, "count": 4}),
        (None, {"amount": 100, "floor": 30, "cap": 20}, "budget.floor_over_cap", {}),
        (None, {"amount": 100, "reserve": 0.6}, "budget.reserves_too_large", {"total": approx(1.2)}),
        (None, {"amount": 100, "reserve": {"Nort": 0.1}}, "choice.near", {"choice": "North"}),
        (None, {"amount": 100, "rule": "greatest_need"}, "budget.needs_cost", {}),
        ({"by": "y"}, None, "choice.unknown", {"what": "what.indicator", "wanted": "y"}),
    ],
)
def test_plans_that_cannot_be_made_say_why(shortlist, budget, code, values):
    with refused_as(code, **values):
        planned(PLACES, shortlist, budget)


def test_a_weighted_set_adds_up_the_gaps_that_run_against_the_side():
    # Relative gaps in x are 0.5, 0.25, 0.125, 0.0625 and none; in dropout none, none, 0.8, none and 0.5.
    frame = PLACES.assign(dropout_female=[10.0, 5, 50, 10, 20], dropout_male=10.0)
    results = planned(frame, {"by": ["x=3", "dropout"], "worst": 2, "on": "ratio"}, lower_is_better="dropout")
    found = results.table("shortlist").set_index("unit")
    assert found.value.to_dict() == approx({"A": 0.375, "C": 0.29375, "B": 0.1875, "E": 0.125, "D": 0.046875})
    assert found.index[found.shortlisted].tolist() == ["A", "C"]
    # In points, dropout's gaps are 40 in C and 10 in E.
    in_points = shortlist_of(frame, by=["x=3", "dropout"]).value.to_dict()
    assert in_points == approx({"A": 0.3, "C": 0.175, "B": 0.15, "D": 0.0375, "E": 0.025})


def test_ranking_and_funding_by_the_gdi_or_by_a_level():
    people = {"population_female": 10_000, "population_male": 10_000}
    frame = pd.DataFrame([gdi_inputs(**people), gdi_inputs(unit="B", mean_schooling_female=7, **people)])
    # B's women have (9/18 + 7/15)/(9/18 + 4/15) = 29/23 times A's education index.
    gaps = 1 - 0.842706 * np.array([1, (29 / 23) ** (1 / 3)])
    assert allocated(None, frame, amount=1000) == approx(
        dict(zip("AB", 1000 * gaps / gaps.sum(), strict=True)), abs=0.01
    )
    by_level = planned(frame, {"by": "hdi", "worst": 1}, indices="hdi")
    found = by_level.table("shortlist")
    assert found.unit.tolist() == ["A", "B"] and found.need.tolist() == approx((1 - found.value).tolist())
    assert found.people.tolist() == [20_000] * 2 and "plan.method.lowest" in notes(by_level)


def test_firm_choices_are_told_from_those_that_could_be_chance():
    frame = counts([400, 600, 602, 760, 5], [800, 800, 800, 800, 9], [1000] * 4 + [10])
    results = planned(frame, {"worst": 2})
    found = results.table("shortlist")
    assert found.certainty.tolist() == ["firm", "could_be_chance", "could_be_chance", "firm"]
    assert found.chance.tolist() == approx([1, 0.53, 0.47, 0], abs=0.06)
    assert (found.rank_low.tolist(), found.rank_high.tolist()) == ([1, 2, 2, 4], [1, 3, 3, 4])
    assert (notes(results)["plan.sureness"]["firm"], notes(results)["plan.sureness"]["doubtful"]) == (1, 1)
    assert says(notes(results)["plan.left_out"]["places"], "counted.areas", count=1)
    funded = planned(frame, None, {"amount": 2000, "cost": 1}).table("allocation")
    assert funded.certainty.tolist() == ["firm", "could_be_chance"]


def test_firm_choices_are_nearly_always_right():
    random, right = np.random.default_rng(0), []
    for _ in range(8):
        truth = random.normal(-0.2, 0.1, 200)
        frame = counts(random.binomial(2000, 0.6 * np.exp(truth)), random.binomial(2000, 0.6, 200), 2000)
        found = shortlist_of(frame, worst=40).query("shortlisted and certainty == 'firm'")
        right += found.index.isin(frame.unit[truth.argsort()[:40]]).tolist()
    assert len(right) > 100 and np.mean(right) >= 0.95


def test_a_plan_takes_the_latest_year_unless_told():
    frame = pd.concat([PLACES.assign(year=2010), PLACES.assign(year=2020, x_female=[70.0, 60, 40, 75, 90])])
    assert shortlist_of(frame, worst=1).index[0] == "C"
    assert shortlist_of(frame, worst=1, year=2010).index[0] == "A"


def test_a_rate_that_is_too_high_is_funded_by_its_excess():
    results = planned(budget={"amount": 500, "cost": 1}, lower_is_better="x")
    funded = one(results.table("allocation"), unit="E")
    assert (funded.shortfall_closed, funded.people_reached) == approx((50, 500))
    assert "ratio_after" not in funded


@pytest.mark.parametrize(
    ("price", "code", "values"),
    [("price", "budget.cost_missing", {"where": "B"}), ("fee", "budget.cost_unknown", {"cost": "fee"})],
)
def test_a_cost_column_must_exist_and_be_filled(price, code, values):
    with refused_as(code, **values):
        planned(PLACES.assign(price=[1, 0, 1, 1, 1]), budget={"amount": 500, "cost": price})


def test_reserves_that_are_met_draw_no_warning_and_unknown_precision_is_told():
    results = planned(budget={"amount": 1300, "reserve": 0.4})
    assert results.warnings == [] and "plan.none_assessed" in notes(results)
    assert notes(results)["budget.reserved"]["share"] == approx(0.8)


def test_with_no_plan_asked_for_the_side_behind_in_most_places_is_shortlisted():
    for options, side in (({}, "female"), ({"lower_is_better": "x"}, "male")):
        plan = planned(**options)._outcome.plan_for("x")
        assert (plan.side, plan.ranking.value.tolist()) == (side, [0.5, 0.75, 0.875, 0.9375])
    assert planned(PLACES.assign(x_female=80.0))._outcome.plan_for("x") is None
    assert analyse(PLACES)._outcome.plan_for("x") is None


def test_a_full_count_is_neither_shrunk_nor_called_firm():
    frame = counts(range(20, 44, 2), [45] * 12, 50)
    results = analyse(
        frame, worst=3, settings={"indicator": {"x": {"full_count": True, "lower_is_better": False}}}
    )
    found = results.table("shortlist")
    assert set(found.certainty) == {"full_count"} and found.rank_low.isna().all()
    assert found.need[0] == approx(0.5) and results.table("priorities").shrunk_value.isna().all()
    assert "plan.full_count" in notes(results) and "plan.sureness" not in notes(results)


def test_the_budget_may_name_the_measure_year_and_side_in_place_of_the_shortlist():
    frame = pd.concat([PLACES.assign(year=2010), PLACES.assign(year=2020, x_female=70.0)])
    settings = {"year": 2010, "target": "male"}
    assert allocated(None, frame, amount=9, indicator="x", **settings) == approx({"E": 9})
    assert allocated({"by": "x", **settings}, frame, amount=9) == approx({"E": 9})


@pytest.mark.parametrize(("denominator", "people"), [(None, 5000), ("children", 1000)])
def test_a_budget_says_when_it_counts_people_on_the_whole_population(denominator, people):
    frame = pd.DataFrame({"unit": ["A", "B"], "x_female": [60.0, 70.0], "x_male": 80.0})
    frame = frame.assign(
        population_female=5000, population_male=5000, children_female=1000, children_male=1000
    )
    own = {"kind": "proportion", "denominator": denominator, "lower_is_better": False}
    results = analyse(frame, indicators="x", budget=1e6, cost=1, settings={"indicator": {"x": own}})
    assert results.table("allocation").people.tolist() == [people] * 2
    is_said = "people_counted.on_population" in notes(results)
    assert is_said == results._outcome.plan.counts_everyone == (denominator is None)


@pytest.mark.parametrize(
    ("amount", "currency", "words"),
    [(5e11, "rupiah", "500 billion rupiah"), (1_234_567, "KES", "KES 1,234,567"), (12.5, None, "12.50")],
)
def test_a_sum_is_worded_whole_and_cannot_break(amount, currency, words):
    assert str(money(amount, currency, in_words=True)) == words.replace(" ", "\N{NO-BREAK SPACE}")


def test_without_precision_a_plan_says_how_it_stands_on_the_period_before():
    women = {"2023Q3": [40, 41, 50, 51, 52], "2023Q4": [40, 52, 41, 50, 51]}
    frame = pd.DataFrame(
        [(unit, year, value, 60) for year in women for unit, value in zip("ABCDE", women[year], strict=True)],
        columns=["unit", "year", "x_female", "x_male"],
    )
    outcome = analyse(frame, higher_is_better="x", worst=2)._outcome
    said = next(one for one in outcome.plan.sureness if one.code == "plan.period_before")
    assert said.values == {"year": "2023Q3", "count": 1, "total": 2}
    (warning,) = (one for one in outcome.notes.warnings if one.code == "plan.period_before")
    assert dict(warning.remedies[0].changes) == {("average",): "year"}
    first = analyse(frame, higher_is_better="x", settings={"shortlist": {"worst": 2, "year": "2023Q3"}})
    assert "plan.period_before" not in [one.code for one in first._outcome.plan.sureness]


def test_a_plan_explains_a_tie_and_an_order_that_allows_for_samples():
    def said(frame, worst):
        plan = analyse(frame, higher_is_better="x", worst=worst)._outcome.plan
        return {one.code: one.values for one in plan.sureness}

    tied = pd.DataFrame({"unit": list("ABCD"), "x_female": [30, 40, 40, 50], "x_male": 60})
    assert said(tied, 2)["plan.tied"] == {"tied": 2, "chosen": 3, "asked": 2}
    assert not {"plan.tied", "plan.allows_for_samples"} & set(said(tied, 3))
    # The first place has the widest gap, on a sample a hundredth the size of the others'.
    sampled = counts([19, *range(4000, 5100, 100)], [30, *[6000] * 11], [50, *[10_000] * 11])
    assert "plan.allows_for_samples" in said(sampled, 3)
