"""Where things lie on the page, on a laptop and on a phone, and what its controls keep and save."""

# ruff: noqa: F811
import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from conftest import counts, squares

from report.page.pages import LOCATE, invented, morocco, shown, visit  # noqa: F401

SCROLLERS = """() => [...document.querySelectorAll("main *")]
    .filter((one) => /auto|scroll/.test(getComputedStyle(one).overflowY))
    .filter((one) => one.scrollHeight > one.clientHeight + 1)
    .map((one) => one.id || one.className)"""
# The bounds of what is painted, as shares of the frame's width and height.
PAINTED = """() => {
    const canvas = document.querySelector(".folium-map canvas"), { width, height } = canvas;
    const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, width, height).data.buffer);
    const columns = new Set(), rows = new Set();
    pixels.forEach((pixel, i) => pixel && (columns.add(i % width), rows.add(Math.floor(i / width))));
    const span = (all) => Math.max(...all) - Math.min(...all);
    return [span(columns) / width, span(rows) / height];
}"""
BROKEN_WORDS = """(box) => {
    const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT), broken = [];
    while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(/\\p{L}+/gu)) {
        const range = new Range();
        range.setStart(walker.currentNode, word.index);
        range.setEnd(walker.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
    }
    return broken;
}"""


def grid(names, columns, side=1.0):
    boxes = [
        shapely.box(*(side * np.array([n % columns, n // columns, n % columns + 1, n // columns + 1])))
        for n in range(len(names))
    ]
    return gpd.GeoDataFrame({"unit": names}, geometry=boxes, crs=4326)


def test_the_map_is_above_the_fold_and_fills_its_frame(visit, morocco):
    page = visit(morocco.report, width=1280, height=800)
    frame = page.locator(".folium-map").bounding_box()
    assert frame["y"] + frame["height"] <= 800 and frame["height"] > 450
    assert page.evaluate(PAINTED)[1] > 0.95
    assert page.input_value("select[name=indicator]") == "gdi"
    assert page.inner_text("#figure .view-title").startswith("Gender Development Index")
    assert "0.851" in page.inner_text("#lead")
    page.choose(indicator="labour_activity")
    assert page.inner_text("#lead").startswith("The share of women who are in the labour force")


def test_a_wide_country_gets_a_low_frame(shown):
    table = counts([40, 50, 60, 70, 90, 95], [80] * 6, 100)
    page = shown(table, boundaries=grid(table.unit, 3), boundary_unit="unit", window=(800, 1200))
    assert min(page.evaluate(PAINTED)) > 0.93


def test_nothing_scrolls_inside_the_page_and_the_wheel_over_the_map_scrolls_it(visit, morocco):
    page, tinghir = visit(morocco.report, width=1280, height=800), morocco.centres["Tinghir"]
    x, y = page.evaluate(LOCATE, tinghir)
    page.mouse.click(x, y)
    page.wait_for_selector("#panel h3")
    assert page.evaluate(SCROLLERS) == []
    page.mouse.wheel(0, 120)
    page.wait_for_function("scrollY === 120")
    page.evaluate("scrollTo(0, 0)")
    assert page.evaluate(LOCATE, tinghir) == [x, y]


def test_the_legend_has_only_the_classes_in_use(shown):
    table = pd.concat(
        [
            counts([300, 400, 500], [800] * 3, 1000, year=2001),
            counts([700, 800, 900], [800] * 3, 1000, year=2011),
        ]
    )
    page = shown(table, boundaries=squares(key=["U0", "U1", "U2"]), boundary_unit="key")
    for year, words in {"2011": 3, "2001": 1}.items():
        if year == "2001":
            page.choose(year=year)
        painted = set.union(*(page.colours_at((10.5 + n, 0.2)) for n in range(3)))
        assert set(page.legend().values()) == painted
        assert page.locator("#legend .arm").count() == words and "No data" not in page.inner_text("#legend")


def test_no_name_lies_on_another_place(visit, morocco):
    page = visit(morocco.report)
    shapes = morocco.results.geodata().drop_duplicates("name").set_index("name").geometry
    boxes = page.eval_on_selector_all(
        "#figure .names .name",
        """(all) => all.map((text) => {
            const map = Object.values(window).find((value) => value instanceof L.Map);
            const { left, right, top, bottom } = text.getBoundingClientRect();
            const ends = [left + 4, right - 4]
                .map((clientX) => map.mouseEventToLatLng({ clientX, clientY: (top + bottom) / 2 }))
                .map(({ lng, lat }) => [lng, lat]);
            return [text.textContent, text.parentNode.getAttribute("font-weight"), ends];
        })""",
    )
    for name, _, ends in boxes:
        assert set(shapes.index[shapes.intersects(shapely.LineString(ends))]) <= {name}
    bold = [name for name, weight, _ in boxes if weight == "700"]
    assert len(bold) == 3 and all(name in page.inner_text("#lead") for name in bold)


def test_a_dense_cluster_has_a_named_enlargement_that_can_be_pointed_at(shown):
    country = grid([f"U{n}" for n in range(36)], 6)
    city = grid(["Capital", "North", "East", "Corner"], 2, side=0.05).translate(2.45, 2.45)
    country.loc[14, "geometry"] = country.geometry[14].difference(city.union_all())
    shapes = pd.concat(
        [country, gpd.GeoDataFrame({"unit": ["Capital", "North", "East", "Corner"]}, geometry=city)]
    )
    page = shown(
        counts([60] * 36 + [30] * 4, [80] * 40, 100).assign(unit=list(shapes.unit)),
        boundaries=shapes,
        places=list(shapes.unit[-4:]),
    )
    box = page.locator("#figure .inset").bounding_box()
    assert box["width"] > 3 * page.locator("#figure .enlarged").bounding_box()["width"]
    assert any(
        name in page.text_content("#figure .inset-name") for name in ("Capital", "North", "East", "Corner")
    )
    page.mouse.move(box["x"] + 0.35 * box["width"], box["y"] + 0.65 * box["height"])
    assert page.inner_text(".map-tooltip .place") == "Capital"


def test_funded_places_can_be_seen_among_three_thousand(shown):
    female = np.full(3000, 790)
    female[[10, 1500, 2222]] = 300
    table = counts(female, [800] * 3000, 1000)
    page = shown(
        table, boundaries=grid(table.unit, 75, 0.2), settings={"budget": {"amount": 900}}, window=(900, 800)
    )
    page.locator("#plan-map").scroll_into_view_if_needed()
    page.wait_for_selector("#plan-map .marker")
    assert [dot.bounding_box()["width"] >= 9 for dot in page.locator("#plan-map .marker").all()] == [True] * 3


def test_on_a_phone_an_unstable_ratio_says_so_and_the_switches_are_by_the_map(shown, visit, morocco):
    table = pd.DataFrame(
        {
            "unit": list("ABC"),
            "pay_female": [211, 80, 90],
            "pay_male": [10, 100, 100],
            "pay_female_se": 2,
            "pay_male_se": 6,
        }
    )
    page = shown(table, higher_is_better="pay", window=(375, 667))
    assert page.locator("#places tr:has-text('21.100') td").first.inner_text().split() == [
        "21.1",
        "times",
        "unstable",
    ]
    assert page.locator("#places .warning:visible").count() == 1
    page.click("#places tbody button:has-text('A')")
    assert "unstable" in page.inner_text("#panel .gap") and page.is_on_screen("#panel .gap")

    page = visit(morocco.report, width=360, height=667)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for part in page.locator("#switches select:visible, .folium-map").all():
        box = part.bounding_box()
        assert box["y"] + box["height"] <= 667
    assert "Tinghir" in page.tooltip_at(morocco.centres["Tinghir"])


@pytest.mark.parametrize("window", [(1280, 800), (900, 500)])
def test_with_no_map_the_panel_covers_nothing_and_nothing_covers_it(shown, window):
    page = shown(counts(range(400, 800, 10), [800] * 40, 1000), window=window)
    page.locator("#places tbody button").first.click()
    page.wait_for_selector("#panel:focus")
    assert page.overlapping("#panel, .toolbar") == [] == page.overlapping("#panel, #places")
    assert page.is_on_screen("#panel h3")
    page.click("#places .next")
    assert page.inner_text("#places .count").startswith("16")


def test_search_lists_every_namesake_and_takes_the_state(shown):
    states = [f"State {letter}" for letter in "ABCDEFGHIJ"] + ["Oregon", "New York"]
    table = counts([40] * 24, [80] * 24, 100, state=states * 2).assign(
        unit=["Washington"] * 12 + ["Adams"] * 12
    )
    page = shown(table, parents="state")
    page.fill("#search", "washington")
    assert page.locator("#matches li").count() == 12
    for typed, state in {"Washington, Oregon": "Oregon", "washington county new y": "New York"}.items():
        page.fill("#search", typed)
        assert page.locator("#matches li").all_inner_texts() == [f"Washington {state}"]
    page.click("#match-0")
    assert page.inner_text("#panel h3") == "Washington New York"


def test_the_size_of_a_change_is_in_the_tooltip_the_table_and_the_file(shown):
    years = [
        counts([4000, 7000], [8000] * 2, 10000, year=2001),
        counts([7500, 6000], [8000] * 2, 10000, year=2011),
    ]
    page = shown(pd.concat(years), "#view=change", boundaries=squares(key=["U0", "U1"]), boundary_unit="key")
    assert "Change in points\n+35.0" in page.tooltip_at((10.5, 0.5))
    assert page.eval_on_selector(".map-tooltip", BROKEN_WORDS) == []
    assert dict(zip(page.column("Place"), page.column("Change in points"), strict=True)) == {
        "U0": "+35.0",
        "U1": "-10.0",
    }
    saved = pd.read_csv(page.saved("#download").path()).set_index("Place")
    assert saved.loc["U0", ["Gap in points, 2001", "Gap in points, 2011", "Change in points"]].tolist() == [
        -40,
        -5,
        35,
    ]


def test_the_plan_outlives_a_reload_opens_its_places_and_saves_their_states(shown):
    table = counts(range(300, 700, 50), [800] * 8, 1000, state=["West", "East"] * 4)
    page = shown(table, parents="state", settings={"shortlist": {"worst": 2}})
    page.press("#plan-size", "ArrowRight")
    page.wait_for_function("location.hash.includes('plan=3')")
    page.reload()
    page.wait_for_selector("html[data-complete]")
    assert page.locator("#plan tbody th").all_inner_texts() == ["U0", "U1", "U2"]
    assert list(pd.read_csv(page.saved("#plan-download").path()).In) == ["West", "East", "West"]
    page.click("#plan tbody >> text=U1")
    assert page.inner_text("#panel h3") == "U1 East" and page.input_value("#plan-size") == "3"


def test_each_view_is_saved_under_its_own_name(visit, morocco):
    page, names = visit(morocco.report), []
    for switch in (
        {"indicator": "unemployment"},
        {"year": "2014"},
        {"group": "urban"},
        {"view": "female"},
        {"level": "region"},
    ):
        page.choose(**switch)
        names += [page.saved(button).suggested_filename for button in ("#save-svg", "#download")]
    assert len(set(names)) == 10 and all(name.startswith("Unemployment") for name in names)
