"""The story says where its map or its check covers less than the tables. All figures are invented."""

import pandas as pd
from conftest import squares

from report.reading import said, story, text_of
from subnat_gdi import analyse
from subnat_gdi.report.page.report import report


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
