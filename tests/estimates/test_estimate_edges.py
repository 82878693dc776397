"""The edges of the estimates: anchors that differ, partial proxies, zero HDIs, and what the user is told."""

import numpy as np
import pandas as pd
import pytest
from conftest import gdi_inputs, says, table
from pytest import approx

from estimates.test_district_gdi import DISTRICTS, ESTIMATE, LIFE, STATE, inputs_of, study
from estimates.test_estimates_by_hand import CLUSTERED, cell, outcome_of


def test_the_errors_of_different_anchors_can_move_ranks():
    districts = DISTRICTS + "".join(DISTRICTS.splitlines(True)[1:]).replace("S,A", "T,C").replace(
        "S,B", "T,D"
    )
    errors = {"life_expectancy_female_se": 2, "life_expectancy_male_se": 2}
    states = pd.DataFrame([STATE | errors, STATE | errors | {"unit": "T"}]).to_csv(index=False)
    outcome = outcome_of(
        {"path": districts, "parents": "state"},
        {"path": states, "level": "state"},
        gdi={"estimate": ESTIMATE},
    )
    life, a = outcome.panel.figures("life_expectancy", "female"), cell(outcome, "A")
    assert (life.se[a], life.shared_error[a]) == (2, 0)


def test_an_hdis_error_has_the_models_own_part_and_the_shared_one():
    errors = dict.fromkeys(
        ["mean_schooling_anchored", "expected_schooling_anchored", "wage_ratio_borrowed"], 0
    )
    settings = {"estimate": ESTIMATE, "errors": errors | {"income_per_head_borrowed": 0}}
    outcome = study(gdi=settings, without="life")
    female, a = outcome.comparisons["gdi"].female, cell(outcome, "A")
    assert female.se[a] / female.value[a] == approx(1.9 / 2 / 3 / (LIFE["female"][0] - 22.5), rel=1e-4)


def test_the_sampling_error_of_mortality_passes_into_life_expectancy():
    given = table(DISTRICTS)
    given = given.assign(
        under_five_mortality_female=55, under_five_mortality_female_se=45, under_five_mortality_male_se=1
    )
    outcome = study(given.to_csv(index=False))
    error = outcome.panel.figures("life_expectancy", "female").se[cell(outcome, "A")]
    assert error == approx((LIFE["female"][0] - LIFE["female"][2]) / 2, abs=0.001)


def test_a_district_with_a_proxy_for_one_sex_has_no_part_in_the_anchoring():
    outcome = study(DISTRICTS + "S,C,10000,10000,50,50,,10,90,90,40,80\n")
    assert inputs_of(outcome, "mean_schooling") == approx(np.array([[8, 4], [9, 7]]))


def test_districts_that_are_a_small_part_of_their_anchor_are_told():
    assert says(study(population=200_000), "model.partial", share=0.5, places=("S",))
    assert not says(study(population=90_000), "model.partial")


def test_a_districts_own_income_per_head_is_never_rescaled():
    districts = DISTRICTS.replace("_male\n", "_male,gni_per_capita\n").replace(",80\n", ",80,3000\n")
    outcome = study(districts, without=("wage", "gni"), income_female=2000, income_male=8000)
    assert inputs_of(outcome, "income").mean(axis=0) == approx([3000, 3000])


def test_a_zero_hdi_has_no_interval_and_a_parent_is_marked_as_pooled():
    errors = {"life_expectancy_female_se": 1, "life_expectancy_male_se": 1, "population": 50_000}
    units = [gdi_inputs(**errors), gdi_inputs(**errors, unit="B", income_female=100)]
    outcome = outcome_of(pd.DataFrame(units).to_csv(index=False))
    gdi = outcome.comparisons["gdi"]
    assert gdi.ratio[2] == 0 and np.isfinite(gdi.high).tolist() == [True, True, False]
    assert gdi.pooled.tolist() == [True, False, False]
    # The men's years are whole, so a last digit of each moves ln HDI by a third of these shares.
    moves = 1 / (61 - 17.5) + (1 / 18 + 1 / 15) / (8 / 18 + 7 / 15)
    assert gdi.male.step[1] == approx(0.596913 * moves / 3, rel=1e-4)
    assert "gdi.life_pooled" in [message.code for message in outcome.notes.assumptions]


def test_an_input_that_no_unit_has_is_told_with_a_way_to_borrow_it():
    lacking = {"life_expectancy_female": None, "life_expectancy_male": None}
    units = [gdi_inputs(parent="S", unit=""), gdi_inputs(parent="S", **lacking)]
    outcome = outcome_of(pd.DataFrame(units).to_csv(index=False))
    assert says(outcome, "gdi.blank", remedy={"gdi.stand_in_from_parent": ["life_expectancy"]})


def test_a_wage_bill_that_lacks_a_term_is_told():
    outcome = outcome_of("unit,x_female,x_male,gni_per_capita,population\nA,40,80,5000,9000\n")
    assert says(outcome, "income.lacking", names=("wage_ratio", "labour_share_female"))


@pytest.mark.parametrize(("clusters", "grade"), [(4, "caution"), (5, "stable")])
def test_five_clusters_are_enough(clusters, grade):
    outcome = outcome_of(CLUSTERED + f"A,72,80,2,2,{clusters},9,100,100\n")
    assert outcome.comparisons["x"].stability[1] == grade


def test_each_unit_has_its_own_checksum():
    text = "unit,x_female,x_male,population\n" + "".join(f"U{n},40,80,100\n" for n in range(9))
    members = outcome_of(text).comparisons["x"].members
    assert len(set(members[1:])) == 9 and members[0] == members[1:].sum()
