"""A brief on one place."""

import re

import pandas as pd
import pytest
from conftest import CASES, counts, gdi_inputs

from report.reading import tables_of, text_of
from subnat_gdi import analyse, example

pytestmark = pytest.mark.usefixtures("kept_stages")


def states(female, **options):
    return analyse(counts(female, [800] * 4, 1000, parent=list("NNSS")), higher_is_better="x", **options)


def test_a_brief_at_the_edge_of_the_band():
    frame = pd.read_csv(CASES / "joins" / "band_edge.csv")
    results = analyse(
        frame, unit="district", higher_is_better=analyse(frame, unit="district").gpi.indicator[0]
    )
    shown = {name: tables_of(results.brief(name))[-1][0] for name in ("Alder", "Birch", "Cedar", "Farrow")}
    assert {name: (row["Ratio"], row["Result"].split()[0]) for name, row in shown.items()} == {
        "Alder": ("0.9696", "Women"),
        "Birch": ("1.0304", "Men"),
        "Cedar": ("0.970", "Parity"),
        "Farrow": ("0.96996", "Women"),
    }


def test_a_brief_tells_its_own_state_s_story():
    page = states([400, 500, 700, 900]).brief("N")
    assert "35 points lower for females than for males (N)" in text_of(page)
    assert [(row["Place"], row["Gap, in points"]) for row in tables_of(page)[0]] == [
        ("U0", "-40.0"),
        ("U1", "-30.0"),
    ]


def test_a_brief_does_not_clear_a_state_that_could_not_be_audited(read):
    results = read("parent,unit,x_female,x_male\nN,A,70,80\nN,B,90,80\nS,C,80,80\nS,D,80,80\n")
    assert "no average to check" in text_of(results.brief("N"))


def test_a_brief_gives_its_share_of_the_budget_and_only_its_own_places():
    results = states([400, 600, 600, 800], budget=1000, budget_rule="need", currency="KES")
    page = results.brief("N")
    assert "It gets KES 750, which is 75% of the budget of KES 1,000." in text_of(page)
    sums = [(row["Place"], row["Allocated"]) for row in tables_of(page)[0]]
    assert sums == [("U0", "KES 500"), ("U1", "KES 250"), ("Total", "KES 750")]


def test_a_brief_says_when_its_place_gets_nothing():
    assert "It gets none of the budget of 1,000." in text_of(
        states([400, 500, 900, 900], budget=1000).brief("S")
    )


def test_a_brief_leads_with_the_index_that_was_funded():
    frame = pd.DataFrame([gdi_inputs(unit=name, population=1e6, x_female=50, x_male=60) for name in "AB"])
    page = analyse(frame, budget=1000, budget_indicator="gdi").brief("A")
    assert list(tables_of(page)[0][0].values())[:4] == ["Gender Development Index", "0.503", "0.597", "0.843"]
    assert "Human development is 16% lower for women than for men (A)" in text_of(page)


def test_a_brief_on_a_weighted_plan_lists_its_own_places():
    frame = counts([400, 500, 600, 900], [800] * 4, 1000, parent=list("NNSS"), y_female=40, y_male=50)
    shortlist = {"by": {"x": 3, "y": 1}, "worst": 3}
    page = analyse(frame, higher_is_better=["x", "y"], settings={"shortlist": shortlist}).brief("S")
    assert "It has 1 of the 3 areas on the shortlist." in text_of(page)
    assert [row["Place"] for row in tables_of(page)[0]] == ["U2"]


@pytest.mark.parametrize(
    ("language", "options"),
    [
        ("fr", {"budget": 5e7, "budget_indicator": "labour_activity", "currency": "MAD"}),
        ("hi", {"budget": 5e7, "currency": "MAD"}),
        ("ar", {"worst": 60}),
    ],
)
def test_a_full_brief_fits_one_page_of_a4_and_of_letter(browser, language, options):
    page = browser.new_page()
    page.set_content(analyse(example(), language=language, **options).brief("Fès-Meknès"))
    assert page.locator("figure + .caption").count() == 1
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
    page.close()
