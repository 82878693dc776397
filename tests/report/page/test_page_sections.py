"""The report's charts, plan, saved pictures and languages, against the result files."""

# ruff: noqa: F811
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
import shapely
from conftest import CASES, ROOT, counts, one, squares, unavailable
from PIL import Image

from report.page.pages import ALL_TEXT, HIGHER_EDUCATION, invented, morocco, shown, visit  # noqa: F401
from subnat_gdi import analyse, example
from subnat_gdi.messages import Language
from subnat_gdi.report.page import scripts

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def test_the_users_title_leads_the_sections_and_their_charts_hold_the_results(visit, morocco):
    page, wanted = visit(morocco.report, HIGHER_EDUCATION), {"indicator": "higher_education", "group": ""}
    assert page.inner_text("h1") == page.title() and "census" in page.title()
    assert (
        texts(page, "#contents a:visible")
        == texts(page, "section h2:visible")
        == [
            *("The widest gaps", "What the averages hide", "What changed", "Every indicator at a glance"),
            *("The figures", "Method and sources"),
        ]
    )

    worst = morocco.csv("priorities", year="2024", disadvantaged="female", **wanted).nsmallest(10, "rank")
    ranks, sides = "#behind .below .ranks", "#behind .below .sides"
    assert texts(page, f"{ranks} .name") == texts(page, f"{sides} .name") == list(worst.name)
    assert texts(page, f"{ranks} .value") == [
        " to ".join(map(str, dict.fromkeys([row.rank_low, row.rank_high]))) for row in worst.itertuples()
    ]
    assert [float(text[:-1]) for text in texts(page, f"{sides} .value .male")] == pytest.approx(
        list(worst.male), abs=0.051
    )
    labels = morocco.csv("change", level="province", **wanted).label.value_counts()
    assert f"Gap narrowed: catching up: {labels['catching_up']}" in texts(page, "#change .shares li")
    assert page.overlapping(".names text") == [] and page.locator("#figure .names text").count() > 8


def test_the_gdi_panel_has_its_driver_dimensions_and_inputs(visit, invented):
    page, row = (
        visit(invented.report, "#indicator=gdi"),
        one(invented.csv("gdi"), name="Holbria", year="2022"),
    )
    page.find("Holbria")
    assert page.inner_text("#panel .driver").startswith(f"{row.driver.capitalize()} drives the gap")
    assert f"{row.gdi_if_driver_closed:.3f}" in page.inner_text("#panel .driver")
    for side in ("female", "male"):
        expected = [f"{row[f'{name}_index_{side}']:.3f}" for name in ("health", "education", "income")]
        assert texts(page, f"#panel .value .{side}") == expected
    assert texts(page, "#panel .inputs td:last-child") == ["Measured"] * 4


def needy(**settings):
    table = counts([*range(300, 700, 40), 900], [800] * 11, 1000)
    return {
        "source": table,
        "boundaries": squares(key=table.unit),
        "boundary_unit": "key",
        "higher_is_better": "x",
        "settings": settings,
    }


def test_the_shortlist_follows_its_control(shown):
    page = shown(**needy(shortlist={"worst": 3}))
    assert texts(page, "#plan tbody th") == ["U0", "U1", "U2"]
    page.press("#plan-size", "ArrowRight")
    assert texts(page, "#plan tbody th") == ["U0", "U1", "U2", "U3"]
    page.wait_for_selector("#plan-map .names .name:has-text('U3')")
    page.press("#plan-size", "End")
    assert len(texts(page, "#plan tbody th")) == 10 and "How firm" not in texts(page, "#plan thead th")


def test_each_budget_on_the_page_is_what_a_run_with_it_gives(shown):
    page = shown(**needy(budget={"amount": 2000, "cost": 1, "cap": 700}))
    for steps, amount in ((0, 2000), (3, 4000)):
        for _ in range(steps):
            page.press("#plan-size", "ArrowRight")
        expected = analyse(**needy(budget={"amount": amount, "cost": 1, "cap": 700})).table("allocation")
        listed = pd.read_csv(page.saved("#plan-download").path())
        assert page.inner_text("#plan output") == f"{amount:,}"
        assert listed.Allocated.sum() == pytest.approx(amount)
        assert dict(zip(listed.Place, listed.Allocated, strict=True)) == pytest.approx(
            dict(zip(expected.name, expected.allocated_rounded, strict=True)), abs=0.01
        )


def test_far_territories_are_insets_and_the_mainland_fills_the_frame(shown):
    table, shapes = (CASES / "joins" / f"overseas.{ending}" for ending in ("csv", "geojson"))
    page = shown(table, boundaries=shapes, unit="district", boundary_unit="name")
    frame, insets = page.locator(".folium-map").bounding_box(), page.locator("#figure .inset").all()
    assert len(insets) > 1
    for inset in insets:
        box = inset.bounding_box()
        assert frame["x"] <= box["x"] < box["x"] + box["width"] <= frame["x"] + frame["width"]
        assert box["width"] < frame["width"] / 3
    pointed = set()
    for inset in insets:
        inset.hover(force=True)
        pointed.add(page.text_content(".folium-map .map-tooltip .place"))
    assert len(pointed) > 1


def test_a_speck_gets_a_marker_that_can_be_pointed_at(shown):
    shapes = squares(key=["U0", "U1", "U2"])
    shapes.loc[2, "geometry"] = shapely.box(11, 1, 11.001, 1.001)
    page = shown(counts([40, 60, 95], [80] * 3, 100), boundaries=shapes, boundary_unit="key")
    assert page.locator("#figure .marker").count() == 1 and page.tooltip_at((11.004, 1.002)).startswith("U2")


def test_the_view_is_saved_as_svg_with_text_and_as_png(visit, morocco):
    page = visit(morocco.report, HIGHER_EDUCATION)
    colour = page.legend()[page.class_at(morocco.centres["Tinghir"])]
    drawing = ElementTree.parse(page.saved("#save-svg").path()).getroot()
    fills = {path[0].text: path.get("fill") for path in drawing.findall(".//{*}path") if len(path)}
    assert len(fills) == 75 and fills["Tinghir"] == "#" + bytes(colour).hex()
    words = " ".join(text.text or "" for text in drawing.findall(".//{*}text"))
    assert all(part in words for part in (page.title(), "Higher education, 2024", "Men behind", "Source:"))
    picture = Image.open(page.saved("#save-png").path()).convert("RGB")
    areas = {shade: area for area, shade in picture.getcolors(10**7)}
    assert picture.width > 2000 and areas[colour] > 20_000


def test_no_word_comes_from_outside_the_catalogue(shown):
    table = pd.read_csv(example("invented").with_name("invented.csv"))
    page = shown(
        example("invented"),
        indices="hdi",
        settings={"language": "qps", "shortlist": {"by": "gdi", "worst": 3}},
    )
    page.find("Holbria")
    text = page.evaluate(ALL_TEXT)
    for choice in ({"indicator": "gdi"}, {"view": "change"}, {"indicator": "hdi"}):
        page.choose(**choice)
        text += page.evaluate(ALL_TEXT)
    while re.search("⟦[^⟦⟧]*⟧", text):
        text = re.sub("⟦[^⟦⟧]*⟧", " ", text)
    own = " ".join([*table.district, *table.state, example("invented").read_text("utf-8")])
    assert set(re.findall(r"[A-Za-z]{2,}", text)) - set(re.findall(r"[A-Za-z]+", own)) == set()


def test_the_page_carries_only_the_phrases_that_its_scripts_name():
    phrases = scripts.language_for(Language(), scripts.modules("notebook.js").values())["phrases"]
    assert "page.legend.unstable" in phrases and "page.control.year" in phrases
    assert not {"page.plan.funded", "records.absent"} & set(phrases)


# Between them, they have every way of writing digits and of forming plurals that the catalogues do.
@pytest.mark.parametrize("code", ["fr", "hi", "id", "ar"])
def test_numbers_plurals_and_direction_are_the_languages_own(shown, code):
    language, table = Language(code), counts([*range(6000, 6011), 8800], [8000] * 12, 10000)
    page = shown(table, settings={"language": code})
    assert page.get_attribute("html", "dir") == ("rtl" if code == "ar" else "ltr")
    assert texts(page, "#places tbody td:nth-child(2)")[0].lstrip("\u200e") == language.number(-20, ".1f")
    page.click("#plan summary")
    for count in (1, 2, 3, 11):
        page.fill("#plan-size", str(count))
        assert language.phrase("counted.areas", count=count) in page.inner_text("#plan-summary")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_axe_finds_nothing_serious(visit, invented):
    if not AXE.is_file():
        unavailable("axe-core is not installed: run npm ci")
    page = visit(invented.report, "#indicator=gdi")
    page.find("Holbria")
    page.add_script_tag(path=AXE)
    found = []
    for width in (1366, 375):
        page.set_viewport_size({"width": width, "height": 1000})
        found += page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], [node["html"] for node in fault["nodes"][:3]]) for fault in serious] == []
