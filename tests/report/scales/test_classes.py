"""Classes, colours and the view that a map opens on. The figures are invented, unless a file is named."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import counts, gdi_inputs, refused_as, squares
from matplotlib.colors import to_rgb

from subnat_gdi import Results, analyse
from subnat_gdi.concepts.benchmarks import EQUALITY
from subnat_gdi.concepts.meaning import Meaning
from subnat_gdi.estimates.published import compare_published
from subnat_gdi.panel.model import Measure
from subnat_gdi.report.scales import BEHIND, PARITY, main_scale, opening_view, scales_for
from subnat_gdi.report.scales.colours import LEVELS
from subnat_gdi.report.scales.schemes import Ramp


def pairs(female, male, concept=None, **options):
    frame = pd.DataFrame({"unit": [f"U{n}" for n in range(len(female))], "x_female": female, "x_male": male})
    settings = options.pop("settings", {}) | ({"indicator": {"x": {"concept": concept}}} if concept else {})
    return analyse(frame, settings=settings, **options)._outcome


def painted(outcome, view, what="labels", name="x"):
    scale = scales_for(outcome, name)[view]
    return [getattr(scale, what)[code] for code in scale.codes[outcome.panel.depth == 1]]


def behind_in(outcome, view, name="x"):
    """The side whose hue each place is painted in."""
    fills = painted(outcome, view, "colours", name)
    return [next((side for side, ramp in BEHIND.items() if fill in ramp), "") for fill in fills]


def luminance(colour):
    return np.array(to_rgb(colour)) ** 2.2 @ [0.2126, 0.7152, 0.0722]


def test_own_breaks_keep_the_edges_of_the_band():
    outcome = pairs(
        [30, 64, 78, 90, 100], [80] * 5, "literacy", settings={"output": {"breaks": [0.8, 1, 1.2]}}
    )
    assert behind_in(outcome, "ratio") == ["female", "female", "", "male", "male"]
    assert scales_for(outcome, "x")["ratio"].edges == ["0.8", "0.97", "1.03", "1.2"]


@pytest.mark.parametrize("view", ["ratio", "gap"])
def test_breaks_on_one_side_leave_parity_in_its_place(view):
    breaks = {"ratio": [0.7, 0.8, 0.9], "gap": [-30, -20, -10, 15]}
    outcome = pairs([40, 75, 80, 85], [80] * 4, "literacy", settings={"output": {"breaks": breaks}})
    assert painted(outcome, view, "ways") == [-1, -1, 0, 1]
    assert painted(outcome, view, "arms")[2] == "Parity" and painted(outcome, view, "colours")[2] == PARITY


def test_a_harm_opens_on_its_gap_whose_middle_class_is_the_band():
    frame, breaks = counts([300, 790, 850], [800] * 3, 1000), {"gap": [-1, 1], "x": {"gap": [-10, 2, 10]}}
    outcome = analyse(frame, lower_is_better="x", settings={"output": {"breaks": breaks}})._outcome
    assert next(iter(scales_for(outcome, "x"))) == "gap"
    assert behind_in(outcome, "gap") == ["male", "", "female"]
    assert [label.partition("(")[2] for label in painted(outcome, "gap")] == ["under –10)", "", "+2 to +10)"]


@pytest.mark.parametrize(
    ("concept", "view"),
    [
        ("literacy", "gap"),
        ("wage", "ratio"),
        ("illiteracy", "gap"),
        ("early_marriage", "female"),
        ("undernutrition", "female"),
        ("seats", "share"),
        (None, "ratio"),
    ],
)
def test_the_opening_view(concept, view):
    outcome = pairs([10, 20], [30, 60], concept)
    assert opening_view(outcome, "x") == main_scale(outcome, "x").key == view


def test_seats_are_classed_by_women_s_share():
    outcome = pairs([10, 50, 60], [30, 50, 40], "seats")
    assert main_scale(outcome, "x").values[outcome.panel.depth == 1].tolist() == [25, 50, 60]
    assert behind_in(outcome, "share") == ["female", "", "male"]


@pytest.mark.parametrize(
    ("concept", "female", "male", "behind"),
    [
        ("life_expectancy", [70, 75, 80], [70] * 3, ["female", "", "male"]),
        ("under_five_mortality", [30, 24.6, 20], [30] * 3, ["female", "", "male"]),
        ("births", [900, 952, 1000], [1000] * 3, ["female", "", ""]),
    ],
)
@pytest.mark.parametrize("view", ["ratio", "gap"])
def test_colours_are_about_the_benchmark_and_the_legend_says_it(concept, female, male, behind, view):
    outcome = pairs(female, male, concept)
    assert behind_in(outcome, view) == behind and painted(outcome, view, "colours")[1] == PARITY
    assert "benchmark" in scales_for(outcome, "x")[view].benchmark


@pytest.mark.parametrize("concept", [None, "head_count", "undernutrition"])
def test_where_no_side_can_be_named_no_colour_or_word_names_one(concept):
    outcome = pairs([10, 30, 45], [30] * 3, concept)
    assert painted(outcome, "ratio", "arms") == ["Female figure lower", "About equal", "Female figure higher"]
    for scale in scales_for(outcome, "x").values():
        assert "behind" not in " ".join([scale.title, *scale.labels])
        assert not set(scale.colours) & {*BEHIND["female"], *BEHIND["male"]}


@pytest.mark.parametrize("breaks", [{}, {"ratio": [0.5, 0.7, 0.8, 0.9, 1.43]}])
def test_like_gaps_get_like_depths_on_both_sides(breaks):
    low, high = [66, 93, 45, 75, 85], [100] * 5
    outcome = pairs(low + high, high + low, "wage", settings={"output": {"breaks": breaks}})
    depths = list(map(luminance, painted(outcome, "ratio", "colours")))
    assert depths[:2] == pytest.approx(depths[5:7], abs=0.05) and depths[0] < depths[1] - 0.2


@pytest.mark.parametrize("seed", range(6))
def test_no_class_holds_half_of_the_places(seed):
    rng = np.random.default_rng(seed)
    ratios = rng.choice([0.3, 0.85, 1.6]) * np.exp(
        rng.standard_t(2, 100).clip(-9, 9) * rng.choice([0.04, 0.2])
    )
    assert max(Counter(painted(pairs(ratios * 20, [20] * 100, "wage"), "ratio")).values()) < 50


@pytest.mark.parametrize(
    ("breaks", "code", "values"),
    [
        ([0.9, 0.8], "field.rising", {}),
        ([0, 2], "breaks.not_positive", {}),
        ({"gaps": [1]}, "breaks.no_such_view", {"key": "gaps", "views": "gap"}),
        ({"y.gap": [1]}, "breaks.no_such_indicator", {"name": "y"}),
    ],
)
def test_wrong_breaks_are_refused(breaks, code, values):
    with refused_as(code, **values):
        main_scale(pairs([30], [80], settings={"output": {"breaks": breaks}}), "x")


def test_the_gdi_s_groups_show_their_thresholds():
    outcome = analyse(pd.DataFrame([gdi_inputs()]))._outcome
    assert painted(outcome, "group", name="gdi") == ["Group 5: over 10.0%"]


def test_a_published_ratio_maps_by_itself():
    shapes = squares(key=["U0", "U1", "U2"])
    outcome = pairs([0.805, 0.995, 1.085], [1] * 3, boundaries=shapes, boundary_unit="key")
    measure, meaning = outcome.panel.measures["x"], Meaning("", "higher", EQUALITY, form="ratio")
    indicator = replace(measure.indicator, kind="amount", meaning=meaning)
    published = Measure(indicator, {"total": measure.sides["female"]})
    outcome.comparisons = {"x": compare_published(published, outcome.panel, outcome.study.thresholds)}
    assert behind_in(outcome, "ratio") == ["female", "", "male"]
    assert not {"gap", "female", "male"} & set(scales_for(outcome, "x"))
    assert "U0\n0.805" in [name.get_text() for name in Results(outcome, {}).figure().axes[0].texts]


def test_a_value_on_the_top_break_is_in_a_class_whose_label_holds_it():
    classes = Ramp([10, 20], LEVELS).classify(np.array([20.0]))
    assert str(classes.labels[classes.codes[0]]) == "20 or more"
