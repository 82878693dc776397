"""A GDI from what districts have: modelled and borrowed inputs, their errors, and adapted indices."""

import numpy as np
import pytest
from conftest import refused_as, says
from pytest import approx

from estimates.test_estimates_by_hand import Z, cell, outcome_of
from subnat_gdi.drafting.gdi import gdi_inputs, settings_to_estimate
from subnat_gdi.indices import child_mortality
from subnat_gdi.messages import Message

LIFE = {"female": [77.877, 68.300, 60.771], "male": [72.830, 64.646, 58.202]}
DISTRICTS = """state,unit,population_female,population_male,under_five_mortality_female,\
under_five_mortality_male,literacy_female,literacy_male,attendance_female,attendance_male,\
labour_participation_female,labour_participation_male
S,A,30000,30000,10,50,80,90,90,90,40,80
S,B,10000,10000,100,100,40,70,50,90,20,80
"""
STATE = {
    "unit": "S",
    **{"life_expectancy_female": 70, "life_expectancy_male": 66},
    **{"mean_schooling_female": 7, "mean_schooling_male": 8.5},
    **{"expected_schooling_female": 12, "expected_schooling_male": 12},
    **{"gni_per_capita": 5000, "wage_female": 200, "wage_male": 400},
}
ESTIMATE = {
    "life_expectancy": "under_five_mortality",
    "mean_schooling": "literacy",
    "expected_schooling": "attendance",
}


def study(districts=DISTRICTS, gdi=None, without=(), **changes):
    state = {name: value for name, value in (STATE | changes).items() if not name.startswith(without)}
    text = ",".join(state) + "\n" + ",".join(map(str, state.values())) + "\n"
    return outcome_of(
        {"path": districts, "parents": "state"},
        {"path": text, "level": "state"},
        gdi={"estimate": ESTIMATE} if gdi is None else gdi,
    )


def inputs_of(outcome, name):
    """Female and then male values, for districts A and B."""
    inputs, cells = outcome.comparisons["gdi"].development.inputs, [cell(outcome, unit) for unit in "AB"]
    return np.array([inputs[side][name][cells] for side in ("female", "male")])


@pytest.fixture(scope="module")
def modelled():
    return study()


@pytest.mark.parametrize("side", LIFE)
def test_life_expectancy_from_under_five_mortality(side):
    assert child_mortality.life_expectancy(np.array([10, 50, 100]), side) == approx(LIFE[side], abs=0.001)


def test_infant_mortality_gives_the_under_five_mortality_that_implies_it():
    h = np.log(0.05)
    rate = np.exp(-0.6619 + 0.7684 * h - 0.0277 * h**2)
    infant = 1000 * rate / (1 + 0.9 * rate)
    districts = DISTRICTS.replace("under_five", "infant").replace(",10,50,", f",{infant},40,")
    estimate = ESTIMATE | {"life_expectancy": "infant_mortality"}
    outcome = study(districts, {"estimate": estimate}, without="life")
    assert inputs_of(outcome, "life_expectancy")[0, 0] == approx(68.300, abs=0.001)
    assert says(outcome, "model.unanchored")


def test_one_constant_ties_life_expectancy_to_the_states(modelled):
    unanchored = np.array([[77.877, 60.771], [64.646, 58.202]])
    shift = np.array([70, 66]) - unanchored @ [0.75, 0.25]
    assert inputs_of(modelled, "life_expectancy") == approx(unanchored + shift[:, None], abs=0.002)


def test_schooling_follows_its_proxy_and_pools_to_the_states(modelled):
    assert inputs_of(modelled, "mean_schooling") == approx(np.array([[8, 4], [9, 7]]))
    assert inputs_of(modelled, "expected_schooling") == approx(np.array([[13.5, 7.5], [12, 12]]))


def test_a_proxy_in_which_lower_is_better_is_taken_from_the_whole():
    districts = (
        DISTRICTS.replace("literacy", "illiteracy").replace("80,90,90", "20,10,90").replace("40,70", "60,30")
    )
    state = {"path": ",".join(STATE) + "\n" + ",".join(map(str, STATE.values())), "level": "state"}
    outcome = outcome_of(
        {"path": districts, "parents": "state"},
        state,
        gdi={"estimate": ESTIMATE | {"mean_schooling": "illiteracy"}},
        indicator={"illiteracy": {"lower_is_better": True, "kind": "proportion"}},
    )
    assert inputs_of(outcome, "mean_schooling") == approx(np.array([[8, 4], [9, 7]]))


def test_income_takes_the_districts_workers_and_the_states_wages(modelled):
    # Women are a third of A's workers and a fifth of B's, at half the wage: 1/5 and 1/9 of the bill.
    assert inputs_of(modelled, "income") == approx(np.array([[2000, 10000 / 9], [8000, 80000 / 9]]))


def test_without_wages_incomes_pool_to_the_states_incomes_by_sex():
    outcome = study(without=("wage", "gni"), income_female=2000, income_male=8000)
    incomes = inputs_of(outcome, "income")
    assert incomes @ [0.75, 0.25] == approx([2000, 8000])
    # The two districts' odds of women's work are two to one, and so are their ratios of income.
    assert (incomes[0, 0] / incomes[1, 0]) / (incomes[0, 1] / incomes[1, 1]) == approx(2)


def test_borrowed_wages_are_used_without_any_model():
    borrowed = ["life_expectancy", "mean_schooling", "expected_schooling", "wage", "gni_per_capita"]
    outcome = study(gdi={"stand_in_from_parent": borrowed})
    assert inputs_of(outcome, "income")[:, 0] == approx([2000, 8000])
    assert inputs_of(outcome, "mean_schooling").tolist() == [[7, 7], [8.5, 8.5]]


def test_each_input_says_where_it_came_from_and_each_caveat_is_said_once(modelled):
    gdi, a, state = modelled.comparisons["gdi"], cell(modelled, "A"), cell(modelled, "S")
    origins = gdi.development.origins
    assert [own[a] for own in origins.values()] == ["modelled", "modelled", "modelled", "borrowed"]
    assert origins["life_expectancy"][state] == "measured" and gdi.stability[a] == "caution"
    assert len(gdi.caveats) == 4 and says(
        gdi.caveats[3],
        "income.mark_borrowed",
        terms=(Message("income.term.gni_per_capita"), Message("income.term.wage_ratio")),
    )
    assert gdi.stand_in[a] and not gdi.hatched_stand_in.any()


def test_a_measured_input_is_kept_and_a_rare_stand_in_is_hatched():
    header = "state,unit," + ",".join(
        f"{name}_{sex}"
        for name in ("life_expectancy", "expected_schooling", "mean_schooling", "income")
        for sex in ("female", "male")
    )
    text = header + "\nS,,70,66,9,9,5,6,3000,9000\nS,A,,,9,9,5,6,3000,9000\nS,B,60,55,9,9,5,6,3000,9000\n"
    outcome = outcome_of({"path": text, "parents": "state"}, gdi={"stand_in_from_parent": "life_expectancy"})
    gdi, (a, b) = outcome.comparisons["gdi"], (cell(outcome, unit) for unit in "AB")
    assert inputs_of(outcome, "life_expectancy").tolist() == [[70, 60], [66, 55]]
    assert gdi.hatched_stand_in[[a, b]].tolist() == [True, False] and says(
        gdi.caveats[0], "caveat.somewhere", places=Message("counted.areas", count=1)
    )
    assert gdi.log_variance[a] == approx((0.75 / 3 * (1 / 47.5 + 1 / 48.5)) ** 2)


def test_the_models_errors_make_the_interval(modelled):
    gdi, a = modelled.comparisons["gdi"], cell(modelled, "A")
    life = inputs_of(modelled, "life_expectancy")[:, 0] - [22.5, 17.5]
    education = np.array([13.5 / 18 + 8 / 15, 12 / 18 + 9 / 15])
    income = np.log([20, 80])
    moves = [
        (1.4 / 2 / life).sum(),
        (0.17 / 2 * np.array([8, 9]) / 15 / education).sum(),
        (0.08 / 2 * np.array([13.5, 12]) / 18 / education).sum(),
        0.35 * (0.8 / income[0] + 0.2 / income[1]),
        0.49 * (1 / income[0] - 1 / income[1]),
    ]
    spread = np.linalg.norm(moves) / 3
    assert (gdi.low[a], gdi.high[a]) == approx(gdi.ratio[a] * np.exp([-Z * spread, Z * spread]))
    assert gdi.testable[a] and gdi.own_log_variance[a] == approx(spread**2)


def test_an_error_that_all_districts_share_widens_intervals_but_moves_no_rank(modelled):
    a, exact = cell(modelled, "A"), modelled.comparisons["gdi"]
    shared = study(life_expectancy_female_se=2, life_expectancy_male_se=2).comparisons["gdi"]
    life = inputs_of(modelled, "life_expectancy")[:, 0] - [22.5, 17.5]
    assert shared.own_log_variance[a] == approx(exact.own_log_variance[a])
    assert shared.log_variance[a] - exact.log_variance[a] == approx(((2 / 3 / life) ** 2).sum(), rel=0.01)


def test_an_unanchored_model_has_the_wider_error():
    outcome = study(without="life")
    gdi, a = outcome.comparisons["gdi"], cell(outcome, "A")
    slope = (1 / 6 / np.array([77.877 - 22.5, 64.646 - 17.5])).sum()
    assert gdi.log_variance[a] - gdi.own_log_variance[a] == approx((1.9**2 - 1.4**2) * slope**2, rel=1e-3)


@pytest.mark.parametrize(
    ("changes", "code", "values"),
    [
        ({"without": "mean"}, "model.no_anchor", {"name": "mean_schooling"}),
        ({"without": "gni"}, "gdi.asked_but_lacking", {"lacking": "gdi_input.income"}),
        (
            {"gdi": {"estimate": ESTIMATE | {"life_expectancy": "literacy"}}},
            "model.which_age",
            {"name": "literacy"},
        ),
        (
            {"gdi": {"estimate": ESTIMATE | {"mean_schooling": "litracy"}}},
            "choice.near",
            {"choice": "literacy"},
        ),
        (
            {"districts": DISTRICTS.replace("10,50", "0.01,0.05").replace("100,100,", "0.1,0.1,")},
            "model.not_per_thousand",
            {},
        ),
    ],
)
def test_what_cannot_be_estimated_is_refused_with_the_cause(changes, code, values):
    with refused_as(code, **values):
        study(**changes)


ADAPTED = {
    "health": [{"indicator": "infant_mortality", "worst": 105, "best": 0}],
    "education": [
        {"indicator": "literacy", "worst": 0, "best": 100, "weight": 2},
        {"indicator": "attendance", "worst": 0, "best": 100},
    ],
    "income": [{"indicator": "wage", "worst": 50, "best": 1000, "log": True}],
}
OWN = """unit,infant_mortality_female,infant_mortality_male,literacy_female,literacy_male,attendance_female,\
attendance_male,wage_female,wage_male,income_female,income_male,infant_mortality_female_se,infant_mortality_male_se
A,63,42,50,80,80,95,200,1200,2000,8000,4,3
"""


def test_an_adapted_index_against_a_calculation_by_hand():
    gdi = outcome_of(OWN, gdi={"dimensions": ADAPTED}).comparisons["gdi"]
    female, male = (0.4 * 0.6 * np.log(4) / np.log(20)) ** (1 / 3), (0.6 * 0.85 * 1) ** (1 / 3)
    assert (gdi.female.value[1], gdi.male.value[1], gdi.ratio[1]) == approx((female, male, female / male))
    assert gdi.high[1] == approx(female / male * np.exp(Z * np.hypot(4 / 42, 3 / 63) / 3))
    assert says(gdi.indicator.label, "adapted.label") and gdi.development.capped[1] == "wage_male"


def test_a_dimension_that_is_left_out_stays_undps():
    dimensions = {name: ADAPTED[name] for name in ("health", "education")}
    gdi = outcome_of(OWN, gdi={"dimensions": dimensions}).comparisons["gdi"]
    assert gdi.ratio[1] == approx((0.4 / 0.6 * 0.6 / 0.85 * np.log(20) / np.log(80)) ** (1 / 3))


def test_the_inputs_that_can_be_estimated_are_named_with_settings_that_do_it():
    outcome = study(gdi={})
    statuses = gdi_inputs(outcome.panel, outcome.study)
    assert {status.state for status in statuses} == {"can_estimate"}
    drafted = {path[-1]: value for path, value in settings_to_estimate(statuses).items()}
    assert drafted == ESTIMATE | {"income": "labour_participation"}
    lacking = study(gdi={}, without="mean")
    statuses = gdi_inputs(lacking.panel, lacking.study)
    assert [status.name for status in statuses if status.state == "missing"] == ["mean_schooling"]
    assert settings_to_estimate(statuses) == {}


def test_undated_districts_join_the_one_year_of_their_anchors():
    outcome = study(year=2011)
    assert outcome.panel.years == ["2011"] and np.isfinite(outcome.comparisons["gdi"].ratio[2:]).all()
    with refused_as("model.other_years", years=("2011",)):
        study(DISTRICTS.replace("state,", "year,state,").replace("\nS,", "\n2021,S,"), year=2011)


def test_wages_that_split_income_otherwise_than_the_states_figures_are_told():
    outcome = study(without="gni", income_female=4000, income_male=6000)
    assert inputs_of(outcome, "income")[:, 0] == approx([2000, 8000])
    assert says(outcome, "income.other_split", pooled=approx(0.22, abs=0.005), published=approx(2 / 3))


def test_a_proxy_for_life_expectancy_needs_no_direction(modelled):
    assert modelled.comparisons["under_five_mortality"].indicator.lower_is_better
    assert not modelled.notes.warnings


def test_a_year_with_only_some_inputs_has_no_rows():
    dated = DISTRICTS.replace("state,", "year,state,").replace("\nS,", "\n2011,S,")
    outcome = study(dated + "2001,S,A,30000,30000,10,50,,,,,,\n", year=2011)
    assert set(outcome.panel.cells["year"][outcome.comparisons["gdi"].given]) == {"2011"}
