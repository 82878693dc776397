"""The story says where its map or its check covers less than the tables. All figures are invented."""

import pandas as pd
from conftest import gdi_inputs, says, squares
from matplotlib.text import Text

from report.reading import said, story, text_of
from subnat_gdi import analyse
from subnat_gdi.report.page.embed import embed
from subnat_gdi.report.page.report import report
from subnat_gdi.report.scales.plan import LEFT_OUT, plan_scale


def test_a_map_of_the_parents_alone_says_so():
    frame = pd.DataFrame({"state": list("NNSS"), "district": ["Alder", "Birch", "Cedar", "Elm"]})
    frame = frame.assign(literacy_female=[50.5, 60, 70, 80], literacy_male=85, population=900)
    results = analyse(
        frame.replace({"N": "North", "S": "South"}), boundaries=squares(name=["North", "South"])
    )
    line = (
        "The map shows the larger places (2 states). It has no outlines for the smaller ones (4 districts)."
    )
    assert line in results.summary() and line in text_of(report(results._outcome))


def test_agreement_with_an_official_ratio_is_dated_and_other_years_are_counted(write, tmp_path):
    frame = pd.DataFrame({"unit": list("ABAB"), "year": [2011, 2011, 2021, 2021]})
    frame = frame.assign(
        literacy_female=[40.0, 60, 60, 72],
        literacy_male=80.0,
        **{"Gender parity index of literacy": [0.5, 0.6, 0.75, 0.9]},
    )
    frame.iloc[:, :4].to_csv(tmp_path / "own.csv", index=False)
    frame.iloc[:, [0, 1, 4]].to_csv(tmp_path / "official.csv", index=False)
    study = 'version = 1\n[[table]]\npath = "own.csv"\n[[table]]\npath = "official.csv"'
    results = analyse(write(study, "study.toml"))
    text = " ".join(said(results, line) for line in story(results).lines("sureness"))
    assert "2021: These figures agree" in text and "In other periods, 1 figure differs" in text


def test_a_place_with_no_figure_is_named_and_is_not_painted_as_unfunded():
    frame = pd.DataFrame({"unit": ["Alder", "Birch", "Cedar", "Elm"], "literacy_female": [40, 80, None, 70]})
    results = analyse(frame.assign(literacy_male=80, population=[900, 800, None, 700]), budget=1000)
    outcome = results._outcome
    sureness = " ".join(said(results, line) for line in story(results).lines("sureness"))
    assert "leaves out 1 area (Cedar)" in sureness and "of the whole" not in results.summary()
    assert plan_scale(outcome, outcome.plan, 1).codes[2:4].tolist() == [LEFT_OUT, -1]


def test_every_map_names_the_places_that_have_no_outline():
    frame = pd.DataFrame({"unit": ["Alder", "Birch", "Cedar"], "literacy_female": [40, 50, 60.5]})
    results = analyse(frame.assign(literacy_male=80), boundaries=squares(name=["Alder", "Birch"]))
    printed = " ".join(" ".join(text.get_text() for text in results.figure().findobj(Text)).split())
    assert all(
        "for want of an outline: Cedar" in text for text in (printed, text_of(embed(results._outcome)))
    )


def test_a_gap_in_five_periods_of_six_is_counted_as_lasting():
    female = {"Alder": [70, 79.5, 70, 71, 72, 75], "Birch": [80, 79, 75, 80, 81, 76], "Cedar": [60] * 6}
    frame = pd.DataFrame(female, range(2015, 2021)).rename_axis("year").reset_index()
    frame = frame.melt("year", var_name="unit", value_name="literacy_female")
    results = analyse(frame.assign(literacy_male=80.0, population=900))
    assert "In 2 of those 3, that is so in at least four periods out of five" in results.summary()
    # Dogwood is level now, so it is not among those counted, although it was behind in five periods.
    level = frame[frame.unit == "Cedar"].assign(unit="Dogwood", literacy_female=[60] * 5 + [80])
    results = analyse(pd.concat([frame, level]).assign(literacy_male=80.0, population=900))
    assert "In 2 of those 3, that is so" in results.summary()


def test_an_index_of_one_s_own_says_that_it_makes_no_allowance_for_longer_lives():
    health = [{"indicator": "life_expectancy", "worst": 20, "best": 90}]
    results = analyse(pd.DataFrame([gdi_inputs()]), settings={"gdi": {"dimensions": {"health": health}}})
    assert says(results.summary(), "adapted.no_allowance")
