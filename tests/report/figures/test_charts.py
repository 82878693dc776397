"""The ranks, the two sides and the trend, on invented figures and with no boundaries."""

import pandas as pd
import pytest
from conftest import refused_as

from subnat_gdi import analyse

TOWNS = ["Aston", "Burly", "Coven"]


def study(years=(2010, 2012, 2020), concept="illiteracy", national=True):
    """Aston has the largest ratio, and Burly the widest gap in points."""
    figures = {"Aston": (6, 2), "Burly": (52, 28), "Coven": (30, 20)} | (
        {"Total": (32, 19)} if national else {}
    )
    rows = [
        (town, year, female + 2020 - year, male) for town, (female, male) in figures.items() for year in years
    ]
    frame = pd.DataFrame(rows, columns=["unit", "year", "x_female", "x_male"])
    frame[["x_female", "x_male"]] += 0.01
    return analyse(
        frame, settings={"indicator": {"x": {"concept": concept, "kind": "proportion", "per": 100}}}
    )


def towns_in(figure):
    return [text.get_text() for text in figure.texts if text.get_text() in TOWNS]


def test_ranks_run_by_the_gap_in_points():
    figure = study().figure(view="ranks")
    assert towns_in(figure) == ["Burly", "Coven", "Aston"]
    assert figure.axes[0].collections[0].get_offsets()[:, 0].tolist() == pytest.approx([24, 10, 4])


def test_with_no_direction_places_are_in_order_of_their_gap_and_nobody_is_behind():
    figure = study(concept="none").figure(view="ranks")
    assert towns_in(figure) == ["Aston", "Coven", "Burly"]
    assert not any("behind" in text.get_text() or "need" in text.get_text() for text in figure.texts)


def test_places_at_parity_are_charted_with_no_rank():
    figure = analyse(pd.DataFrame({"unit": TOWNS, "wage_female": 4.5, "wage_male": 4.5})).figure(view="ranks")
    assert towns_in(figure) == TOWNS and "1" not in [text.get_text() for text in figure.texts]


def test_the_two_sides_follow_the_whole():
    female, male = study().figure(view="sides").axes[0].lines
    assert female.get_xdata().round().tolist() == [32, 52, 30, 6]
    assert male.get_xdata().round().tolist() == [19, 28, 20, 2]


@pytest.mark.parametrize(("national", "expected"), [(True, [42, 40, 32]), (False, [40, 38, 30])])
def test_the_trend_is_the_whole_s_or_else_the_median(national, expected):
    figure = study(national=national).figure(view="trend")
    female = figure.axes[0].lines[0]
    assert (female.get_xdata().tolist(), female.get_ydata().round().tolist()) == (
        [2010, 2012, 2020],
        expected,
    )
    assert any("median" in text.get_text() for text in figure.texts) != national


@pytest.mark.parametrize(
    ("asked", "code", "values"),
    [
        ({"view": "trend"}, "figure.no_trend", {}),
        ({}, "api.map_needs_boundaries", {}),
        ({"view": "ranks", "year": 1999}, "choice.unknown", {"wanted": "1999"}),
    ],
)
def test_what_cannot_be_drawn_is_refused(asked, code, values):
    with refused_as(code, **values):
        study(years=[2020]).figure(**asked)


def test_a_run_s_warnings_show_with_its_results():
    results = analyse(pd.DataFrame({"unit": TOWNS, "x_female": ["1.5", "2.5", "lost"], "x_male": [2, 3, 4]}))
    assert results.warnings and all(warning in repr(results) for warning in results.warnings)
