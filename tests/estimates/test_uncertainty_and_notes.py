"""Errors and notes of the GDI and of ratios that no other worked case pins."""

import numpy as np
import pandas as pd
from conftest import gdi_inputs, one
from pytest import approx

from estimates.test_district_gdi import DISTRICTS, study
from estimates.test_estimates_by_hand import cell
from subnat_gdi import analyse
from subnat_gdi.estimates.intervals import koopman, koopman_score


def codes(messages):
    return [message.code for message in messages]


def test_a_sound_model_draws_no_warning_and_notes_that_pooled_life_is_approximate():
    outcome = study()
    assert "model.partial" not in codes(outcome.notes.warnings)
    assert "gdi.life_pooled" in codes(outcome.notes.assumptions)


def test_the_error_of_child_mortality_is_carried_to_life_expectancy():
    lines = DISTRICTS.splitlines()
    errors = [",under_five_mortality_female_se,under_five_mortality_male_se", ",1,5", ",5,5"]
    outcome = study("\n".join(map(str.__add__, lines, errors)))
    # Between 50 and 100 deaths in 1,000, women lose 7.5 years: at most 0.15 for each death, and less at 100.
    assert 0.55 < outcome.panel.figures("life_expectancy", "female").se[cell(outcome, "B")] < 0.75


def test_a_gdi_is_pooled_only_where_its_inputs_are():
    people = {"population_female": 10_000, "population_male": 10_000}
    found = analyse(pd.DataFrame([gdi_inputs(**people), gdi_inputs(unit="B", **people)])).gdi
    assert found.source.tolist() == ["pooled_approximately", "table", "table"]


def test_koopmans_limits_solve_the_score_for_extreme_counts():
    a, n, b, k = np.array([[1, 30, 29, 1e-3], [1e4, 30, 30, 40], [9999, 30, 1, 39], [1e4, 30, 1e4, 40]])
    low, high = koopman(a, n, b, k, np.full(4, 1.96))
    assert koopman_score(a, n, b, k, low) == approx(1.96, abs=1e-5)
    assert koopman_score(a, n, b, k, high) == approx(-1.96, abs=1e-5)


def test_a_gdi_is_tested_on_the_log_scale():
    # Only the men's life expectancy is uncertain, so s = 3/(3 × 43.5) = 0.023. The limit is -2.24.
    # B scores ln(0.9265/0.975)/s = -2.22, and C -2.27; on the plain scale C would score only -2.21.
    equal = {"mean_schooling_female": 7, "expected_schooling_female": 8, "income_female": 10131.819}
    rows = [
        gdi_inputs(unit=unit, life_expectancy_female=22.5 + 43.5 * gdi**3, **equal)
        for unit, gdi in (("B", 0.9265), ("C", 0.9255))
    ]
    frame = pd.DataFrame(rows)
    frame = frame.assign(**{f"{name}_se": 0 for name in frame if name != "unit"}, population=100_000)
    audit = analyse(frame.assign(life_expectancy_male_se=3)).audit
    assert one(audit, level="national", across="unit").n_below == 1
