"""What need is measured in, and what a plan asks first."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import CASES, ROOT, counts, one, rows
from pytest import approx

from subnat_gdi import InputError, analyse
from subnat_gdi.concepts.benchmarks import EQUALITY
from subnat_gdi.concepts.meaning import Meaning
from subnat_gdi.estimates.published import compare_published
from subnat_gdi.findings.planning.evidence import Evidence
from subnat_gdi.findings.planning.plan import make_plan
from subnat_gdi.findings.priorities import priorities
from subnat_gdi.messages import Notes
from subnat_gdi.panel.model import Measure
from subnat_gdi.study.plan import Budget, Shortlist

pytestmark = pytest.mark.usefixtures("kept_stages")

MEANING, FINDINGS = CASES / "meaning", CASES / "findings"
MOROCCO = ROOT / "data" / "morocco.toml"
HIGHER = {"all_indicators": {"lower_is_better": False}}


def chosen(results):
    return results.table("shortlist").query("shortlisted").name.tolist()


def question(source, **options):
    with pytest.raises(InputError) as asked:
        analyse(source, **options)
    return asked.value.messages[0].code, [answer.options for answer in asked.value.answers]


def sentences(results):
    return [note.code for note in results._outcome.plan.notes]


def percentages(name, female, male, **columns):
    units = list("ABCDEFG")[: len(female)]
    return pd.DataFrame({"unit": units, f"{name}_female": female, f"{name}_male": male, **columns})


@pytest.mark.parametrize(
    ("file", "options", "expected"),
    [
        ("poverty_survey_2021.csv", {"worst": 2}, ["Alder", "Birch"]),
        ("survey_title.csv", {"worst": 2}, ["Alder", "Birch"]),
        ("floor.csv", {"worst": 1, "budget": 1_000_000}, ["Birch"]),
        ("floor.csv", {"worst": 1, "rank_on": "ratio"}, ["Alder"]),
        ("ger.csv", {"worst": 3}, ["Birch"]),
        ("married18.csv", {"worst": 2}, ["Alder", "Birch"]),
        # Women live 0.1, 0.5 and 0.8 years longer, where five are usual.
        ("life.csv", {"worst": 4}, ["Alder", "Birch", "Cedar"]),
        ("births.csv", {"worst": 4}, []),
    ],
)
def test_the_places_that_are_chosen(file, options, expected):
    assert chosen(analyse(MEANING / file, **options)) == expected


def test_equal_child_mortality_is_a_need_of_girls():
    assert set(chosen(analyse(MEANING / "under_five.csv", worst=4))) == {"Alder", "Birch", "Cedar"}


def test_a_rate_and_its_complement_give_one_shortlist():
    census = pd.read_csv(MOROCCO.with_suffix(".csv")).query("year == 2024 and area == 'total'")
    illiteracy = census.filter(regex="^(region|province|illiteracy)")
    literacy = illiteracy.rename(columns=lambda name: name.replace("illiteracy", "literacy"))
    literacy[["literacy_female", "literacy_male"]] = 100 - literacy[["literacy_female", "literacy_male"]]
    first, second = (analyse(frame, worst=10).table("shortlist").head(10) for frame in (illiteracy, literacy))
    widest = census.assign(gap=census.illiteracy_female - census.illiteracy_male).nlargest(10, "gap")
    assert first.name.tolist() == second.name.tolist() and set(first.name) == set(widest.province)
    assert first.need.tolist() == approx(second.need.tolist())
    assert first.rank_high.tolist() == second.rank_high.tolist()


def test_a_male_rate_near_zero_does_not_hide_the_widest_gap():
    out = counts([90, 30, 20], [0, 15, 15], 300)
    inside = counts([210, 270, 280], [300, 285, 285], 300)
    for results in (
        analyse(out, lower_is_better="x", worst=1),
        analyse(inside, higher_is_better="x", worst=1),
    ):
        assert chosen(results) == ["U0"]
        assert one(results.table("priorities"), unit="U0").shortfall == approx(90)
    on_ratio = analyse(out, lower_is_better="x", worst=1, rank_on="ratio")
    assert chosen(on_ratio) == ["U1"] and on_ratio.table("needs_better_data").unit.tolist() == ["U0"]


def test_an_amount_goes_by_its_relative_gap():
    wages = percentages("wage", [50, 800], [100, 1000])
    assert analyse(wages, worst=2).table("shortlist").set_index("unit").need.to_dict() == approx(
        {"A": 0.5, "B": 0.2}
    )
    assert chosen(analyse(wages, worst=1, rank_on="gap")) == ["B"]


def test_a_level_is_the_sides_own_figure():
    results = analyse(MEANING / "married18.csv", worst=2, budget=716)
    assert results.table("shortlist").ranked_value.tolist() == [41.2, 30.4, 22.1, 12.2]
    assert results.table("allocation").allocated.tolist() == approx([412, 304])
    of_men = analyse(MEANING / "married18.csv", worst=2, budget_for="male")
    assert of_men.table("priorities").ranked_value.tolist() == [5.1, 4.5, 3.0, 2.4]


def test_a_concept_with_no_benchmark_is_ranked_on_the_level_and_names_nobody_behind():
    frame = percentages("x", [20.0, 40, 30], [10.0, 45, 31])
    results = analyse(frame, concept="x=undernutrition", worst=2)
    assert chosen(results) == ["B", "C"] and sentences(results)[0] == "plan.method.level_highest"
    for name in ("shortlist", "priorities"):
        assert set(results.table(name).disadvantaged.fillna("")) == {""}
    options = {"concept": "x=undernutrition", "worst": 1, "rank_on": "gap"}
    code, (_, equal_is_fair) = question(frame, **options)
    assert code == "plan.no_benchmark" and chosen(analyse(frame, **options, **equal_is_fair)) == ["A"]


def test_only_girls_can_be_missing_at_birth_and_size_does_not_decide():
    frame = percentages("x", [800, 90_000, 1100], [1000, 100_000, 1000])
    results = analyse(frame, concept="x=births", worst=3)
    assert chosen(results) == ["A", "B"]
    assert results.table("priorities").disadvantaged.fillna("").tolist() == ["female", "female", ""]
    assert chosen(analyse(frame, concept="x=births", worst=3, budget_for="male")) == []


def test_an_unknown_direction_is_asked_and_gets_no_priorities():
    frame = percentages("zork", [40.0, 60], [50.0, 50])
    code, answers = question(frame, worst=1)
    assert code == "plan.ask_direction"
    assert [chosen(analyse(frame, worst=1, **answer)) for answer in answers] == [["A"], ["B"]]
    assert not analyse(frame)._outcome.findings.priorities


def test_a_suggested_concept_is_the_first_answer():
    table = percentages("illiteracy_zork", [40.0, 60], [50.0, 50])
    _, answers = question(table, worst=1)
    assert answers[0] == {"settings": {"indicator": {"illiteracy_zork": {"concept": "illiteracy"}}}}
    assert chosen(analyse(table, worst=1, **answers[0])) == ["B"]


def test_age_at_marriage_is_asked_about_and_ranked_on_the_level():
    code, answers = question(MEANING / "marriage_age.csv", worst=2)
    lists = [chosen(analyse(MEANING / "marriage_age.csv", worst=2, **answer)) for answer in answers]
    assert code == "plan.ask_level" and lists == [["Alder", "Birch"], ["Dunlin", "Cedar"]]


def test_head_counts_are_compared_as_shares_if_the_user_agrees():
    code, (shares,) = question(MEANING / "counts_with_population.csv", budget=1000)
    results = analyse(MEANING / "counts_with_population.csv", budget=1000, **shares)
    assert code == "plan.ask_shares" and results.table("allocation").empty
    assert sentences(results) == ["plan.no_gap"]
    assert question(MEANING / "pupils.csv", worst=1)[0] == "plan.ask_of_counts"


def test_where_no_gap_exists_the_level_is_offered():
    frame = percentages("literacy", [60.0, 80, 99], [61.0, 80, 90], population=1000)
    results = analyse(frame, budget=100)
    (warning,) = results._outcome.notes.warnings
    assert results.table("shortlist").empty and warning.code == "plan.no_gap"
    on_level, for_men = (answer.options for answer in InputError(warning).answers)
    assert analyse(frame, budget=61, **on_level).table("allocation").allocated.tolist() == approx([40, 20, 1])
    assert chosen(analyse(frame, budget=100, **for_men)) == ["C"]


def test_a_place_inside_the_band_is_not_chosen_and_takes_no_rank_from_one_outside():
    results = analyse(percentages("literacy", [97.0, 19], [99.5, 21]), worst=2)
    assert chosen(results) == ["B"] and results.table("priorities").unit.tolist() == ["B", "A"]


@pytest.mark.parametrize("order", [1, -1])
def test_with_no_measure_named_a_plan_takes_the_largest_known_gap(order):
    pairs = [("zork", 1.0), ("literacy", 70.0), ("labour_participation", 30.0), ("attendance", 75.0)][::order]
    frame = pd.concat(
        [percentages(name, [female, 60], 80.0).set_index("unit") for name, female in pairs], axis=1
    )
    assert set(analyse(frame.reset_index(), worst=1).table("shortlist").indicator) == {"labour_participation"}


@pytest.mark.parametrize("name", ["schooling>=10", "age=15"])
def test_a_name_with_an_equals_sign_can_be_given(name):
    frame = percentages(name, [40.0, 60], [50.0, 90], literacy_female=[10.0, 50], literacy_male=50.0)
    for by in (name, f"{name}=2"):
        assert chosen(analyse(frame, rank_by=by, higher_is_better=name, worst=1)) == ["B"]


def test_a_cost_for_each_girl_is_not_paid_for_all_women_unasked():
    frame = percentages("attendance", [40.0], [80.0], population_female=5000, population_male=5000)
    options = {"budget": 9000, "cost": 1}
    code, (everyone,) = question(frame, **options)
    assert code == "budget.ask_children"
    assert analyse(frame, **options, **everyone).table("allocation").allocated.tolist() == [5000]
    assert analyse(frame).table("priorities").shortfall.isna().all()
    own = frame.assign(attendance_female_population=900, attendance_male_population=950)
    assert analyse(own, **options).table("allocation").allocated.tolist() == [900]


@pytest.mark.parametrize("names", [["Literacy, age 15-24"], ["Married before 18"], ["attendance", "dropout"]])
def test_nor_is_a_cost_for_young_women_or_for_a_set_of_indicators_on_girls(names):
    gaps = {"Married before 18": (40.0, 5.0), "dropout": (40.0, 5.0)}
    frame = pd.DataFrame({"unit": ["A"], "population_female": 5000, "population_male": 5000})
    for name in names:
        frame[[f"{name}_female", f"{name}_male"]] = gaps.get(name, (40.0, 80.0))
    options = {"budget": 9000, "cost": 1, "rank_by": names}
    assert question(frame, **options)[0] == "budget.ask_children"
    own = frame.assign(**{f"{name}_{sex}_population": 900 for name in names for sex in ("female", "male")})
    assert analyse(own, **options).table("allocation").allocated.tolist() == [900]


def test_a_place_is_ranked_and_funded_only_for_the_side_behind_in_its_own_figures():
    results = analyse(FINDINGS / "flip.csv", budget=5_000_000, cost=1, settings=HIGHER)
    ranked = results.table("priorities")
    hill = one(ranked, unit="Hill")
    # 15 points of 50,000 men.
    assert (hill.disadvantaged, hill["rank"], hill.shortfall) == ("male", 1, approx(7500))
    women = rows(ranked, disadvantaged="female")
    assert (women.ratio < 1).all() and women["rank"].max() == len(women)
    assert "Hill" not in set(results.table("allocation").unit)


def test_a_true_outlier_ranks_first_and_is_funded_first():
    results = analyse(FINDINGS / "outlier.csv", budget=100_000, cost=1, settings=HIGHER)
    remote = one(results.table("priorities"), unit="Remote")
    assert (remote.disadvantaged, remote["rank"], remote.rank_by_people) == ("female", 1, 1)
    assert remote.ratio_shrunk_low < remote.ratio < remote.ratio_shrunk < 0.65
    assert one(results.table("allocation"), order=1).unit == "Remote"


def test_equal_figures_put_neither_side_behind_and_take_no_rank_from_others():
    results = analyse(counts([800, 700, 900, 850], [800] * 4, 1000), higher_is_better="x")
    ranked = results.table("priorities").set_index("unit")
    assert ranked.disadvantaged.fillna("").to_dict() == {"U1": "female", "U2": "male", "U3": "male", "U0": ""}
    assert ranked["rank"].to_dict() == {"U1": 1, "U2": 1, "U3": 2, "U0": 3}


@pytest.mark.parametrize(
    "options",
    [
        {"rank_by": "gdi"},
        {"rank_by": "illiteracy", "rank_on": "level", "settings": {"shortlist": {"year": "2014"}}},
        {"rank_by": "higher_education", "budget_for": "male", "within": "Casablanca-Settat"},
    ],
)
def test_a_place_has_one_range_of_ranks(options):
    results = analyse(MOROCCO, worst=10, **options)
    keys, ranks = ["unit", "year", "indicator"], ["rank", "rank_low", "rank_high"]
    planned = results.table("shortlist").set_index(keys)[ranks]
    assert len(planned) and planned.equals(
        results.table("priorities").set_index(keys).loc[planned.index, ranks]
    )


def test_a_models_error_widens_a_rank_and_moves_no_figure():
    results = analyse(MOROCCO, worst=10)
    shortlist, gdi = results.table("shortlist"), rows(results.gdi, year="2024", group="").set_index("unit")
    zagora = one(rows(results.table("priorities"), indicator="gdi"), name="Zagora")
    assert zagora.ranked_value == approx(0.749, abs=0.0005) and np.isnan(zagora.ratio_shrunk)
    assert shortlist.value.is_monotonic_increasing and zagora.rank_high - zagora.rank_low > 20
    assert set(results.table("priorities").year) == {"2024"}

    # Worked again from gdi.csv.
    provinces = gdi[(gdi.level == "province") & (gdi.stability != "unstable")]
    income, logs = provinces.income_contribution, np.log(provinces.gdi)
    rests_on = results._outcome.plan.rests_on
    assert (rests_on.dimension, rests_on.share) == ("income", approx(income.cov(logs) / logs.var()))
    held = logs - income + gdi.income_contribution[provinces.parent].to_numpy()
    assert set(shortlist.query("survives").unit) == set(held.nsmallest(10).index)


def test_a_plan_within_one_state_keeps_the_estimates_of_the_whole_country():
    random = np.random.default_rng(0)
    states = np.repeat(["North", "South", "West"], 5)
    frame = counts(random.binomial(100, np.linspace(0.3, 0.6, 15)), [80] * 15, 100, parent=states)
    whole, part = (
        analyse(frame, higher_is_better="x", worst=2, budget=100, within=place) for place in (None, "west")
    )
    everywhere, own = (results.table("shortlist").set_index("unit") for results in (whole, part))
    assert set(own.parent) == {"West"} and own["rank"].tolist() == [1, 2, 3, 4, 5]
    assert own.need.to_dict() == everywhere.need[own.index].to_dict()
    assert part.table("allocation").unit.tolist() == own.index[:2].tolist()
    assert part.table("priorities").shrunk_value.notna().all()
    assert question(frame, within="Wset")[0] == "choice.unknown"


def test_parents_that_share_a_name_are_asked_about():
    frame = percentages("literacy", [40.0, 50, 60, 70], 80.0, state=list("SSTT"), county="Lake")
    options = {"parents": ["state", "county"], "worst": 1}
    code, answers = question(frame, within="Lake", **options)
    assert code == "plan.within_which"
    assert [chosen(analyse(frame, **options, **answer)) for answer in answers] == [["A"], ["C"]]


def test_a_published_ratio_is_ranked_and_funded():
    outcome = analyse(percentages("x", [0.9, 0.7, 0.99], 1.0), higher_is_better="x")._outcome
    study, panel, measure = outcome.study, outcome.panel, outcome.panel.measures["x"]
    indicator = replace(
        measure.indicator, kind="amount", meaning=Meaning("", "higher", EQUALITY, form="ratio")
    )
    published = compare_published(
        Measure(indicator, {"total": measure.sides["female"]}), panel, study.thresholds
    )
    evidence = Evidence(study, panel, {"x": published}, {})
    plan = make_plan(evidence, Shortlist(), Budget(amount=400, rule="need"), Notes())
    assert plan.ranking.ranked_value.tolist() == [0.7, 0.9]
    assert plan.allocation.units.allocated.tolist() == approx([300, 100])
    assert priorities(evidence, plan)["x"].ratio.tolist() == [0.7, 0.9, 0.99]
    with pytest.raises(InputError) as asked:
        make_plan(evidence, Shortlist(on="level"), None, Notes())
    assert asked.value.messages[0].code == "plan.only_ratio"


def test_sensitivity_keeps_income_in_the_methods_own_money():
    frame = pd.read_csv(FINDINGS / "gdi.csv")
    results = analyse(frame, settings={"gdi": {"method": "bps", "mean_schooling": 12}})
    usual = rows(results.table("sensitivity"), scenario="undp_defaults").set_index(["unit", "year"]).gdi
    official = analyse(frame, settings={"gdi": {"method": "bps"}}).gdi.set_index(["unit", "year"]).gdi
    assert usual.tolist() == approx(official[usual.index].tolist()) and len(usual)
