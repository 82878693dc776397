"""The indices against published and independently worked values."""

import numpy as np
import pandas as pd
import pytest
from conftest import gdi_inputs, one, refused_as, says
from pytest import approx

from subnat_gdi import analyse, gdi, gpi
from subnat_gdi.indices.development import INPUTS, group

WAGE_BILL = {
    "wage_ratio": 0.7,
    "gni_per_capita": 6500,
    "labour_share_female": 0.29,
    "population_share_female": 0.5011,
}
ERRORS = {"life_expectancy": 1, "expected_schooling": 0.3, "mean_schooling": 0.2}


def unit_row(columns, table="gdi", **options):
    return one(analyse(pd.DataFrame([columns]), **options).table(table), unit="A")


def without_income(**changes):
    return {name: value for name, value in gdi_inputs().items() if not name.startswith("income")} | changes


def by_sex(**pairs):
    return {"unit": "A"} | {
        f"{name}_{sex}": value
        for name, pair in pairs.items()
        for sex, value in zip(("female", "male"), pair, strict=True)
    }


def test_income_from_the_wage_bill():
    row = unit_row(without_income(**WAGE_BILL))
    assert (row.income_female, row.income_male) == approx((2884.126, 10131.819), abs=1e-3)
    assert (row.hdi_female, row.hdi_male, row.gdi) == approx((0.503022, 0.596913, 0.842706), abs=1e-6)
    assert (row.gdi_group, row.stability) == (5, "unassessed")


def test_income_from_wages_participation_and_local_currency():
    # 501,100 women at 29/0.5011 and 498,900 men at 71/0.4989 make a labour force that is 29% female.
    people = by_sex(
        wage=(70, 100), population=(501_100, 498_900), labour_participation=(14.5 / 0.5011, 35.5 / 0.4989)
    )
    row = unit_row(without_income(gni_per_capita=130_000, **people), settings={"gdi": {"ppp_rate": 20}})
    assert row.gdi == approx(0.842706, abs=1e-6)


def test_a_stand_in_wage_ratio_is_opt_in_and_flagged():
    columns = without_income(**{name: value for name, value in WAGE_BILL.items() if name != "wage_ratio"})
    assert "gdi" not in analyse(pd.DataFrame([columns])).tables
    row = unit_row(columns, settings={"gdi": {"stand_in_wage_ratio": 0.7}})
    assert (row.gdi, row.stability, row.stand_in) == (approx(0.842706, abs=1e-6), "caution", "income")


def test_gdi_interval():
    errors = {f"{name}_{sex}_se": se for name, se in ERRORS.items() for sex in ("female", "male")}
    row = unit_row(gdi_inputs(**errors, income_female_se=2884.126 * 0.05, income_male_se=10131.819 * 0.05))
    assert (row.gdi_low, row.gdi_high, row.stability) == (
        approx(0.81435, abs=1e-5),
        approx(0.87205, abs=1e-5),
        "stable",
    )


def test_an_interval_from_some_errors_only_is_never_stable():
    row = unit_row(gdi_inputs(life_expectancy_female_se=1, life_expectancy_male_se=1))
    assert row.stability == "caution" and says(row.reason, "reason.partial_errors")


def test_india_2022():
    female, male = (69.384, 12.60725, 5.52944, 2957.854), (66.257, 12.56226, 7.62589, 10696.448)
    row = unit_row(by_sex(**dict(zip(INPUTS, zip(female, male, strict=True), strict=True))))
    assert (row.hdi_female, row.hdi_male) == approx((0.582117, 0.683510), abs=1e-6)
    assert (round(row.gdi, 3), row.gdi_group, row.driver) == (0.852, 5, "income")
    assert row.health_contribution + row.education_contribution + row.income_contribution == approx(
        np.log(row.gdi)
    )
    closed = gdi(
        female=dict(zip(INPUTS, (*female[:3], male[3]), strict=True)),
        male=dict(zip(INPUTS, male, strict=True)),
    )
    assert row.gdi_if_driver_closed == approx(closed)


def test_norway_2022_is_capped_and_says_so():
    values = zip((85.055, 19.52136, 13.21011, 61067.48), (81.718, 17.80384, 12.91269, 77164.33), strict=True)
    row = unit_row(by_sex(**dict(zip(INPUTS, values, strict=True))))
    assert row.gdi == approx(0.986328, abs=1e-6)
    assert row.capped == "expected_schooling_female, income_male"


def test_groups_round_to_thousandths_first():
    assert group(np.array([0.899748, 0.949771, 0.975, 1.0254, 1.0256])).tolist() == [4, 2, 1, 1, 2]


@pytest.mark.parametrize(
    ("female", "male", "ratio", "adjusted", "gap"),
    [
        (9700, 10000, 0.97, 0.97, "parity"),
        (103, 100, 1.03, 2 - 1 / 1.03, "parity"),
        (72, 80, 0.9, 0.9, "female_lower"),
        (60, 60, 1, 1, "parity"),
        (50, 40, 1.25, 1.2, "male_lower"),
    ],
)
def test_gpi(female, male, ratio, adjusted, gap):
    row = unit_row(by_sex(x=(female, male)), "gpi")
    assert (row.gpi, row.gpi_adjusted, row.gap) == (approx(ratio), approx(adjusted), gap)
    assert gpi(female=female, male=male) == approx(ratio)


def test_lower_is_better_flips_only_who_is_disadvantaged():
    row = unit_row(by_sex(x=(4, 5)), "gpi", lower_is_better="x")
    assert (row.gpi, row.gap, row.disadvantaged) == (0.8, "female_lower", "male")


def test_the_sexes_cannot_be_passed_by_position():
    with pytest.raises(TypeError):
        gpi(1, 2)


def test_series_are_paired_by_label_not_position():
    ratio = gpi(female=pd.Series({"a": 1, "b": 4}), male=pd.Series({"b": 2, "a": 2}))
    assert ratio.to_dict() == {"a": 0.5, "b": 2}


def test_gii_of_afghanistan_2021():
    columns = by_sex(secondary_education=(6.39573, 14.86571), labour_participation=(14.848, 66.515))
    columns |= {"seats_female": 27.21519, "maternal_mortality": 638, "adolescent_births": 82.565}
    assert unit_row(columns, "gii", indices="gii").gii == approx(0.677718, abs=1e-6)


def test_gdi_1995_and_its_discount():
    columns = by_sex(
        life_expectancy=(48.4, 47.6), literacy=(81.8, 80.4), enrolment=(70.1, 69.0), income=(5913, 19094)
    )
    columns["population_share_female"] = 0.504
    row = unit_row(columns, "gdi_1995", indices="gdi_1995")
    assert row.gdi_1995 == approx(0.639350, abs=1e-6)
    indifferent = unit_row(columns, "gdi_1995", indices="gdi_1995", settings={"gdi": {"aversion": 0}})
    assert (indifferent.gdi_1995, indifferent.discount) == (approx(row.hdi_1995), approx(0))
    assert 0 < row.discount < 0.02


def test_gem():
    columns = by_sex(seats=(8, 92), managers=(39, 61), professionals=(64.7, 35.3), income=(8476, 13581))
    assert unit_row(columns | {"population_share_female": 0.536}, "gem", indices="gem").gem == approx(
        0.489108, abs=1e-6
    )


def test_an_index_names_the_inputs_it_lacks():
    with refused_as("family.by_sex", name="seats") as refusal:
        unit_row(gdi_inputs(), "gii", indices="gii")
    assert says(refusal.value, "family.lacking", names="maternal_mortality")


def test_partial_gdi_inputs_are_named():
    results = analyse(pd.DataFrame([without_income(x_female=1, x_male=2)]))
    assert says(results, "gdi.lacking", lacking="gdi_input.income")
    assert set(results.gpi.indicator) == {"x", "life_expectancy", "expected_schooling", "mean_schooling"}


def test_weights_and_goalposts_are_settings():
    settings = {"gdi": {"weights": [2, 1, 1], "income": [200, 50_000]}}
    health, education = (65 - 22.5) / (61 - 17.5), (9 / 18 + 4 / 15) / (8 / 18 + 7 / 15)
    income = np.log(2884.126 / 200) / np.log(10131.819 / 200)
    results = analyse(pd.DataFrame([gdi_inputs()]), settings=settings)
    assert one(results.gdi, unit="A").gdi == approx(health**0.5 * (education * income) ** 0.25)
    # The study's income may be in any money, so UNDP's goalposts for it are not tried.
    usual = one(results.table("sensitivity"), scenario="undp_defaults")
    assert usual.gdi == approx((health * education * income) ** (1 / 3))


def test_any_two_groups_get_their_own_words_and_no_life_allowance():
    same = {
        f"{name}_{area}": value
        for name, value in zip(INPUTS, (70, 12, 8, 9000), strict=True)
        for area in ("rural", "urban")
    }
    frame = pd.DataFrame([same] * 2).assign(
        unit=["A", "B"], population=1e6, work_rural=[40, 60], work_urban=50
    )
    results = analyse(frame, compare=("Rural", "Urban"), higher_is_better="work")
    assert one(results.gdi, unit="A").gdi == 1 and "hdi_rural" in results.gdi
    row = one(results.gpi, unit="A")
    assert (row.rural, row.gap, row.disadvantaged) == (40, "rural_lower", "rural")
    assert "against the Rural group" in one(results.flags, indicator="work").summary
    words = results.summary() + "".join(results.table(name).to_csv() for name in results.tables)
    assert "male" not in words and "women" not in words and "Gender Dev" not in words
