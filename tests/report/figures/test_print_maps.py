"""The finish of printed maps."""

import io
import re
from xml.etree import ElementTree

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from conftest import CASES, counts, refused_as, says, squares
from matplotlib.colors import to_hex

from report.figures.drawn import assert_names_are_clear, names_on, rendered
from subnat_gdi import analyse, example
from subnat_gdi.report.editor import story_of
from subnat_gdi.report.figures import fonts
from subnat_gdi.report.figures.leaders import Spots, choose_spots
from subnat_gdi.report.figures.paper import TextStyle, text_width, wrap
from subnat_gdi.report.figures.topic import topic_of
from subnat_gdi.report.scales import BEHIND

pytestmark = pytest.mark.usefixtures("kept_stages")

JOINS = CASES / "joins"


def mapped(female, male, **options):
    frame = counts(female, male, 1000)
    return analyse(
        frame, boundaries=squares(key=frame.unit), boundary_unit="key", higher_is_better="x", **options
    )


def texts(figure):
    return [text.get_text() for text in figure.texts]


@pytest.fixture(scope="module")
def morocco():
    return analyse(example(), indicators="higher_education")


def test_a_gap_against_zero_is_painted_and_hatched():
    fills, hatched = mapped([300, 800], [0, 800]).figure().axes[0].collections
    assert [to_hex(fill) in BEHIND["male"] for fill in fills.get_facecolors()] == [True, False]
    assert len(hatched.get_paths()) == 1


def test_a_map_has_its_message_as_title_and_names_its_indicator(morocco):
    outcome, figure = morocco._outcome, morocco.figure()
    size = max(text.get_size() for text in figure.texts)
    title = " ".join(text.get_text() for text in figure.texts if text.get_size() == size)
    assert title == outcome.language.say(story_of(outcome).headline)
    assert texts(figure)[0] == outcome.study.title and "Gender Development Index" in texts(figure)


def test_change_has_no_year_of_its_own(morocco):
    found = texts(morocco.figure("higher_education", view="change"))
    assert "Higher education, Morocco" in found and "Change from 2014 to 2024, for provinces" in found


def test_the_story_s_places_are_named_and_no_name_lies_on_another_place(morocco):
    outcome, figure = morocco._outcome, morocco.figure()
    told = outcome.panel.places.loc[list(story_of(outcome).places)].query("depth == 2")["name"]
    assert len(told) and set(told) <= set(names_on(figure))
    assert_names_are_clear(figure)


@pytest.mark.parametrize(
    ("concept", "breaks", "legend", "worst", "label"),
    [
        # U0 has the lowest ratio, and U1 the widest gap in points.
        ("literacy", None, "–18", "U1", "–20 points"),
        ("wage", None, "–30%", "U0", "–50%"),
        ("wage", [0.6, 0.8], "0.6", "U0", "0.500"),
    ],
)
def test_a_map_its_labels_and_its_story_go_by_one_measure(concept, breaks, legend, worst, label):
    frame = pd.DataFrame({"unit": ["U0", "U1", "U2"], "x_female": [10, 60, 70], "x_male": [20, 80, 80]})
    settings = {"output": {"breaks": breaks}} if breaks else {}
    results = analyse(frame, boundaries=squares(unit=frame.unit), concept=f"x={concept}", settings=settings)
    figure, outcome = results.figure(), results._outcome
    assert outcome.panel.places["name"][story_of(outcome).places[0]] == worst
    assert figure.axes[0].texts[0].get_text().split() == [worst, *label.split()]
    assert legend in texts(figure)


def test_a_name_gives_up_its_nearest_spot_if_that_spares_another_a_long_line():
    def spots(*starts_and_costs):
        starts, costs = np.array(starts_and_costs).T
        return Spots(shapely.box(starts, 0, starts + 1, 1), shapely.points(starts, 0.5), costs)

    assert choose_spots([spots((0, 1), (5, 2)), spots((0, 1), (9, 50))]) == [1, 0]
    assert choose_spots([spots((0, 9)), spots((0, 1))]) == [0, None]


@pytest.mark.parametrize(("labels", "named"), [(["u1"], ["U1"]), (["none"], [])])
def test_the_user_chooses_the_names(labels, named):
    assert (
        names_on(mapped([300, 700, 800], [800] * 3, settings={"output": {"labels": labels}}).figure())
        == named
    )


def test_a_label_for_no_place_is_refused():
    with refused_as("figure.no_such_label", wanted="U9"):
        mapped([300], [800], settings={"output": {"labels": ["U9"]}}).figure()


def test_the_legend_has_only_the_classes_in_use():
    figure = mapped(
        [300, 790, 500], [800] * 3, settings={"output": {"breaks": [0.5, 0.7, 0.9, 1.2]}}
    ).figure()
    swatches = [to_hex(patch.get_facecolor()) for patch in figure.artists]
    assert sorted(swatches) == sorted(map(to_hex, figure.axes[0].collections[0].get_facecolors()))


def test_a_study_within_one_region_shows_only_its_provinces():
    results = analyse(example(), indicators="illiteracy", settings={"within": "Souss-Massa"})
    figure = results.figure()
    assert len(figure.axes[0].collections[0].get_paths()) == 6
    assert "(Souss-Massa, 2024)" in " ".join(texts(figure))


def test_chosen_places_too_small_to_see_get_a_dot():
    female = np.where(np.isin(np.arange(150), [20, 90]), 300, 700)
    axes = mapped(female, [800] * 150, settings={"shortlist": {"worst": 2}}).figure(view="plan").axes[0]
    fills = list(map(to_hex, axes.collections[0].get_facecolors()))
    assert [row for row, fill in enumerate(fills) if fill != fills[0]] == [20, 90]
    assert sum(line.get_marker() == "o" for line in axes.lines) == 2


def test_a_chosen_place_with_no_polygon_is_named_above_the_map():
    frame, shapes = counts([700, 600, 750, 300], [800] * 4, 1000), squares(key=["U0", "U1", "U2"])
    results = analyse(frame, boundaries=shapes, boundary_unit="key", higher_is_better="x", worst=2)
    assert "Chosen, but not in the boundaries: U3." in texts(results.figure(view="plan"))


def test_a_figure_shows_in_a_notebook_without_pyplot():
    assert mapped([300], [800]).figure()._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("order", [1, -1])
def test_an_enclave_shows_in_print(order):
    shapes = gpd.read_file(JOINS / "enclave.geojson")[::order]
    frame = pd.DataFrame({"unit": ["Berlin", "Brandenburg"], "x_female": [90, 40], "x_male": [80, 80]})
    shapes = shapes[shapes["name"].isin(frame.unit)]
    figure = analyse(frame, boundaries=shapes, boundary_unit="name", higher_is_better="x").figure()
    axes = figure.axes[0]
    for artist in [*axes.texts, *axes.lines]:
        artist.remove()
    berlin = min(axes.collections[0].get_paths(), key=lambda path: path.get_extents().width)
    pixels = rendered(figure)
    x, y = axes.transData.transform(berlin.get_extents().get_points().mean(0)).astype(int)
    assert to_hex(pixels[-y, x] / 255) in BEHIND["male"]


def test_the_mainland_fills_the_frame_and_far_places_are_inset():
    results = analyse(
        JOINS / "overseas.csv", unit="district", boundaries=JOINS / "overseas.geojson", boundary_unit="name"
    )
    axes = results.figure().axes[0]
    boxes = [shapely.box(*patch.get_bbox().extents) for patch in axes.patches]
    shapes = [shapely.box(*path.get_extents().extents) for path in axes.collections[0].get_paths()]
    mainland = [shape for shape in shapes if not any(box.covers(shape) for box in boxes)]
    west, south, east, north = shapely.total_bounds(mainland)
    assert boxes and len(mainland) < len(shapes)
    assert max((east - west) / np.ptp(axes.get_xlim()), (north - south) / np.ptp(axes.get_ylim())) > 0.7


def test_a_speck_gets_a_marker_in_its_colour_and_its_name():
    shapes = squares(key=["U0", "U1", "U2"])
    shapes.loc[2, "geometry"] = shapely.box(11, 1.01, 11.005, 1.015)
    axes = (
        analyse(
            counts([400, 800, 900], [800] * 3, 1000),
            higher_is_better="x",
            boundaries=shapes,
            boundary_unit="key",
        )
        .figure()
        .axes[0]
    )
    (marker,) = (line for line in axes.lines if line.get_marker() == "o")
    assert marker.get_markerfacecolor() in BEHIND["male"] and "U2" in names_on(axes.figure)


def test_svg_text_stays_text_however_it_is_saved(morocco):
    drawing = io.BytesIO()
    morocco.figure("higher_education").savefig(drawing, format="svg")
    found = {node.text for node in ElementTree.fromstring(drawing.getvalue()).findall(".//{*}text")}
    assert {"Casablanca area", "Women behind", "–2"} <= found
    assert not re.search(rb'id="(DejaVu|Noto)', drawing.getvalue())


def test_long_text_wraps_within_its_width_with_or_without_spaces():
    style = TextStyle(10)
    for text in ("many short words " * 12, "x" * 200):
        lines = wrap(text, style, 2)
        assert max(text_width(line, style) for line in lines) <= 2
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_a_font_is_found_for_another_script_or_named_to_install(tmp_path, monkeypatch):
    assert fonts.fonts_to_install("الرباط") == []
    monkeypatch.setattr(fonts, "_family_with", lambda letter: None)
    results = mapped([300], [800], title="साक्षरता", figures="png")
    results.save(tmp_path)
    assert says(results, "figure.install_fonts", fonts="Noto Sans Devanagari")


def test_a_study_of_a_small_part_of_the_boundaries_is_framed_on_it():
    shapes = squares(key=["U0", "Gap", "U1", *(f"Far {letter}" for letter in "ABCDEFGHIJKLM")])
    axes = (
        analyse(counts([400, 800], [800] * 2, 1000), boundaries=shapes, boundary_unit="key").figure().axes[0]
    )
    assert len(axes.collections[0].get_paths()) == 3


@pytest.mark.parametrize("budget", [None, 900])
def test_a_plan_for_districts_is_summed_on_a_map_of_states(budget):
    frame = counts([400, 600, 790, 500, 795, 800], [800] * 6, 1000, state=list("NNNSSW"))
    outlines = {"boundaries": squares(name=list("NSW")), "settings": {"boundaries": {"level": "state"}}}
    results = analyse(frame, parents="state", higher_is_better="x", worst=3, budget=budget, **outlines)
    outcome = results._outcome
    topic = topic_of(outcome, "x", 0, view="plan", deepest=outcome.join.depth)
    assert outcome.panel.places["name"].take(outcome.panel.place[topic.units]).tolist() == list("NSW")
    assert (topic.scale.codes[topic.units] > 0).tolist() == [True, True, False]
    if budget:
        assert topic.scale.values[topic.units] == pytest.approx([600, 300, 0], abs=2)
    assert any("2 states" in text for text in texts(results.figure(view="plan")))
