"""Recognised concepts as the GDI's inputs, methods, and ratios that are already published."""

import numpy as np
import pandas as pd
import pytest
from conftest import one, says

from subnat_gdi import InputError, analyse

pytestmark = pytest.mark.usefixtures("kept_stages")

# The worked example whose GDI is 0.842706, under headings as an office might write them.
SPANISH = {
    "Esperanza de vida al nacer": (65, 61),
    "Años esperados de escolaridad": (9, 8),
    "Años promedio de escolaridad": (4, 7),
}
INCOMES = np.array([2884.126, 10131.819])


def office(income, figures=INCOMES, **more):
    pairs = SPANISH | {income: figures} | more
    columns = {
        f"{name} {sex}": [value]
        for name, pair in pairs.items()
        for sex, value in zip(("mujeres", "hombres"), pair, strict=True)
    }
    return pd.DataFrame({"unit": ["A"], **columns})


def gdi_of(results):
    return one(results.gdi, unit="A").gdi


def question(source, **options):
    with pytest.raises(InputError) as caught:
        analyse(source, **options)
    return caught.value.messages[0].code, caught.value.answers


def test_inputs_are_found_in_any_language():
    results = analyse(office("Ingreso per cápita (dólares PPA)"))
    assert gdi_of(results) == pytest.approx(0.842706, abs=1e-6)
    assert "Años promedio de escolaridad" in set(results.gpi.indicator)


def test_a_stated_concept_is_an_input():
    results = analyse(office("v4"), concept="v4=income", settings={"gdi": {"ppp_rate": 1}})
    assert gdi_of(results) == pytest.approx(0.842706, abs=1e-6)


def test_income_in_no_stated_money_is_asked_about():
    table = office("Ingreso per cápita")
    code, (in_dollars, no_index) = question(table)
    assert code == "gdi.money.unstated"
    assert gdi_of(analyse(table, **in_dollars.options)) == pytest.approx(0.842706, abs=1e-6)
    assert "gdi" not in analyse(table, **no_index.options).tables


def test_income_in_another_money_is_asked_about_and_converted():
    table = office("Ingreso mensual per cápita (miles de pesos)", INCOMES * 40 / 12 / 1000)
    assert question(table)[0] == "gdi.money.other"
    assert gdi_of(analyse(table, settings={"gdi": {"ppp_rate": 40}})) == pytest.approx(0.842706, abs=1e-6)


def test_two_candidates_for_one_input_are_asked_about():
    table = office("Ingreso per cápita (dólares PPA)", **{"Mean years of schooling, 15+": (6, 7)})
    code, answers = question(table)
    assert code == "gdi.which_input"
    found = [
        one(analyse(table, **answer.options).gdi, unit="A").mean_schooling_female for answer in answers[:2]
    ]
    assert found == [4, 6]


def test_inputs_that_make_no_index_are_compared_by_themselves(read):
    results = read(
        "unit,life_expectancy_f,life_expectancy_m,mean_schooling_f,mean_schooling_m\nA,65.5,61.5,4.5,7.5\n"
    )
    assert set(results.gpi.indicator) == {"life_expectancy", "mean_schooling"}


def test_a_method_can_be_copied_and_its_departure_is_said(write):
    method = write('name = "Veloria"\nincome = [50, 20000]\ncurrency = "EUR"\n', "veloria.toml")
    results = analyse(office("Ingreso per cápita (euros)"), gdi_method=method)
    income = np.log(INCOMES / 50) / np.log(20000 / 50)
    undp = np.log(INCOMES / 100) / np.log(750)
    expected = 0.842706 * (income[0] / income[1] / (undp[0] / undp[1])) ** (1 / 3)
    assert gdi_of(results) == pytest.approx(expected, abs=1e-6)
    assert says(results.summary(), "credit.goalposts_of", method="Veloria")
    results.save(method.parent / "out")
    assert "50 to 20,000" in (method.parent / "out/report.html").read_text(encoding="utf-8")


def test_an_hdi_for_each_sex_gives_a_gdi(read):
    results = read("unit,HDI female,HDI male\nA,0.582,0.684\nB,0.751,0.749\n", worst=1)
    assert gdi_of(results) == pytest.approx(0.582 / 0.684) and one(results.gdi, unit="A").gdi_group == 5
    assert list(results.table("shortlist").query("shortlisted").unit) == ["A"]


PLACES = "District,{},Population\nAlder,{},1000\nBirch,{},3000\nCedar,{},2000\n"


@pytest.mark.parametrize(
    ("heading", "figures", "better"),
    [
        ("Gender Development Index", (80.5, 91.5, 99.5), "higher"),
        ("Gender parity index of literacy", (0.805, 0.915, 0.995), "higher"),
        ("Gender pay gap (%)", (19.5, 8.5, 0.5), "higher"),
        ("Sex ratio (females per 1000 males)", (805, 915, 995), "neither"),
        ("Sex ratio (males per 100 females)", (124.22, 109.29, 100.5), "neither"),
    ],
)
def test_a_published_ratio_is_never_divided_again_or_averaged(read, heading, figures, better):
    gpi = read(PLACES.format(heading, *figures)).gpi.dropna(subset="gpi")
    nation, gpi = gpi[gpi.level == "national"], gpi[gpi.level != "national"]
    # Only a ratio of residents gives back its two sides: 2,876.9 females among these 6,000 people.
    assert list(nation.gpi) == pytest.approx([2876.9 / 3123.1] if "Sex ratio" in heading else [], abs=1e-4)
    assert list(gpi.unit) == ["Alder", "Birch", "Cedar"] and set(gpi.better) == {better}
    assert list(gpi.gpi) == pytest.approx([0.805, 0.915, 0.995], abs=1e-4) and gpi.female.isna().all()


def test_a_sex_ratio_that_may_be_either_way_up_is_asked_about(write):
    path = write(PLACES.format("Sex ratio", 0.805, 0.915, 0.995))
    code, answers = question(path)
    found = [one(analyse(path, **answer.options).gpi, unit="Alder").gpi for answer in answers]
    assert code == "ratio.which_way" and found == pytest.approx([0.805, 1 / 0.805])


def test_a_published_ratio_is_ranked_funded_and_written(read, tmp_path):
    results = read(PLACES.format("Gender Development Index", 80.5, 91.5, 99.5), worst=2, budget=1000)
    funded = results.table("allocation").query("allocated > 0")
    assert set(funded.unit) == {"Alder", "Birch"} and funded.allocated_rounded.sum() == 1000
    assert (tmp_path / "out/report.html") in results.save(tmp_path / "out")
