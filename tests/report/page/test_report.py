"""The report in headless Chromium, with the network blocked, against the CSV results."""

# ruff: noqa: F811

import base64
import hashlib
import re
from importlib.resources import files

import geopandas as gpd
import pandas as pd
import shapely
from conftest import AWKWARD, counts, one, squares
from pytest import approx

from report.page.pages import HIGHER_EDUCATION, LOCATE, invented, morocco, visit  # noqa: F401
from subnat_gdi import analyse


def test_leaflet_is_the_release_that_folium_targets(morocco):
    script = (files("js_lib_leaflet") / "static/js_lib_leaflet/leaflet.js").read_bytes()
    assert (
        base64.b64encode(hashlib.sha256(script).digest()) == b"20nQCchB9co0qIjJZRGuk2/Z9VM+kNiyxNV1lvTlZBo="
    )
    assert "Vladimir Agafonkin" in morocco.report.read_text("utf-8")


def test_switching_recolours_a_known_province_and_rewrites_its_tooltip(visit, morocco):
    page, tinghir = visit(morocco.report, HIGHER_EDUCATION), morocco.centres["Tinghir"]
    assert "no position" in page.inner_text("figcaption.credits")
    for indicator, year, group, label in [
        ("higher_education", "2024", "", "Women behind"),
        ("primary_schooling", "2024", "", "Parity"),
        ("illiteracy", "2014", "urban", "Women behind"),
    ]:
        page.choose(indicator=indicator, group=group, **({"year": year} if year == "2014" else {}))
        row = one(morocco.csv("gpi"), name="Tinghir", indicator=indicator, year=year, group=group)
        arm, _, span = page.class_at(tinghir).partition(" (")
        edges = list(map(float, re.findall(r"-?\d[\d.]*", span.replace("–", "-"))))
        low, high = [-100] * ("under" in span) + edges + [100] * ("over" in span) or (-3, 3)
        assert arm == label and low <= row.female - row.male <= high
        text = page.tooltip_at(tinghir)
        assert all(
            part in text for part in ("Tinghir", f"{row.female:.1f}%", f"{row.male:.1f}%", f"{row.gpi:.3f}")
        )
        assert f"{row.gpi_low:.3f} to {row.gpi_high:.3f}" in text


def test_from_nation_to_region_to_province_and_back(visit, morocco):
    page = visit(morocco.report, HIGHER_EDUCATION)
    page.choose(level="region")
    region = one(
        morocco.csv("gpi"), name="Drâa-Tafilalet", indicator="higher_education", year="2024", group=""
    )
    assert f"{region.gpi:.3f}" in page.tooltip_at(morocco.centres["Tinghir"])
    page.mouse.click(*page.evaluate(LOCATE, morocco.centres["Tinghir"]))
    page.click("text=Show its provinces")
    page.wait_for_selector("#places .count:text('of 5')")
    page.click("#places >> text=Tinghir")
    page.wait_for_selector("#panel h3:has-text('Tinghir')")
    rank = one(morocco.csv("priorities"), name="Tinghir", indicator="higher_education", year="2024", group="")
    panel = page.inner_text("#panel")
    assert (
        f"{rank.rank_low} to {rank.rank_high} of 75" in panel
        and f"{region.female - region.male:.1f}" in panel
        and "2014" in panel
    )
    page.click("#breadcrumb >> text=Morocco")
    page.wait_for_selector("#places .count:text('of 12')")


def test_search_by_keyboard_and_the_view_in_the_address(visit, morocco):
    page = visit(morocco.report, HIGHER_EDUCATION)
    page.choose(indicator="unemployment", view="female")
    page.focus("#search")
    page.keyboard.type("tetouan")
    page.keyboard.press("Enter")
    page.wait_for_selector("#panel h3:has-text('Tétouan')")
    again = visit(morocco.report, page.evaluate("location.hash"))
    assert (
        again.inner_text("#panel") == page.inner_text("#panel")
        and again.input_value("select[name=view]") == "female"
    )
    assert (
        visit(morocco.report, "#indicator=nonsense&selected=1e9&year=x").input_value("select[name=indicator]")
        == "gdi"
    )


def test_the_table_sorts_pages_and_downloads_what_the_csv_holds(visit, morocco):
    page = visit(morocco.report, HIGHER_EDUCATION)
    expected = (
        morocco.csv("gpi", level="province", indicator="higher_education", year="2024", group="")
        .set_index("name")
        .gpi
    )
    page.click("#places thead >> text=Ratio")
    assert page.column("Place")[0] == expected.idxmin()
    page.click("#places thead >> text=Ratio")
    assert page.column("Place")[0] == expected.idxmax()
    page.click("#places .next")
    assert page.column("Ratio") == [f"{value:.3f}" for value in expected.nlargest(30)[15:]]
    with page.expect_download() as download:
        page.click("#download")
    assert pd.read_csv(download.value.path()).set_index("Place").Ratio.to_dict() == approx(
        expected.to_dict(), abs=0.00051
    )


def test_a_finding_has_a_chart_and_takes_the_map_there(visit, morocco):
    page = visit(morocco.report, HIGHER_EDUCATION)
    national = page.locator(".finding").first
    national.locator("svg").wait_for()
    fills = [circle.get_attribute("fill") for circle in national.locator("circle").all()]
    assert len(fills) == 75 and sorted(fills.count(fill) for fill in set(fills)) == [4, 23, 48]
    page.click("#more")
    regional = page.locator(".finding:has(.summary:text-matches('^Tanger'))").first
    regional.locator("svg").first.wait_for()
    assert regional.locator(".summary").inner_text() in set(morocco.csv("audit").summary)
    regional.locator("button").click()
    page.wait_for_selector("#breadcrumb:has-text('Tanger')")
    assert len(page.column("Place")) == 4 and "Its average hides gaps" in page.inner_text("#legend")


def test_every_view_of_the_gdi_draws_and_the_map_can_be_worked_by_keyboard(visit, invented):
    page = visit(invented.report)
    views = [option.get_attribute("value") for option in page.locator("select[name=view] option").all()]
    assert views == [
        "ratio",
        "gap",
        "female",
        "male",
        "group",
        "health",
        "education",
        "income",
        "driver",
        "stability",
        "change",
        "people",
        "clusters",
    ]
    row, edges, legends = one(invented.csv("gdi"), name="Holbria", year="2022"), {}, {}
    expected = {
        "female": f"{row.hdi_female:.3f}",
        "group": f"Group {row.gdi_group:.0f}",
        "health": f"{row.health_index_female / row.health_index_male:.3f}",
        "driver": row.driver.capitalize(),
        "change": one(invented.csv("change"), name="Holbria", indicator="gdi").pipe(
            lambda row: f"{row.ratio_end:.3f}"
        ),
    }
    for view in views:
        page.choose(view=view)
        legends[view] = page.inner_text("#legend")
        edges[view] = page.locator(".legend .bar b").all_inner_texts()
        assert expected.get(view, "Holbria").lower() in page.tooltip_at(invented.centres["Holbria"]).lower()
        assert page.colours_at(invented.centres["Holbria"]) != {(255, 255, 255)}
    assert set(edges["female"]) & set(edges["male"])
    assert all(edge in legends["group"] for edge in ("2.5", "5", "7.5"))
    page.choose(indicator="hdi")
    assert f"{one(invented.csv('hdi'), name='Holbria', year='2022').hdi:.3f}" in page.tooltip_at(
        invented.centres["Holbria"]
    )
    page.focus(".folium-map")
    page.keyboard.press("Enter")
    assert page.inner_text("#panel h3 > bdi") in invented.centres


def test_hatching_no_data_and_awkward_names(visit, tmp_path):
    frame = counts([5, None, *range(400, 1000, 100)], [8, *[700] * 7], [10, *[1000] * 7]).assign(unit=AWKWARD)
    shapes = squares(key=[*AWKWARD, "<b>stray</b>"])
    analyse(frame, boundaries=shapes, boundary_unit="key", title="</title>{{7*7}}").save(tmp_path)
    page = visit(tmp_path / "report.html")
    for position, name in enumerate([*AWKWARD, "<b>stray</b>"]):
        assert page.tooltip_at((10.5 + position, 0.5)).startswith(name)
    hatched, missing, plain = (page.colours_at((x, 0.5), 8) for x in (10.5, 11.5, 12.5))
    assert len(hatched) > 1 and missing == {(0xC8, 0xCC, 0xD0)} and len(plain) == 1
    assert {"No data", "Unstable: too little data"} <= set(page.locator("#legend li").all_inner_texts())
    assert set(page.column("Place")) == set(AWKWARD) and page.title() == "</title>{{7*7}}"
    assert page.locator("img").count() == 0
    with page.expect_download() as download:
        page.click("#download")
    assert "'=1+1" in set(pd.read_csv(download.value.path()).Place)


def test_a_country_on_the_antimeridian_is_framed_in_one_piece(visit, tmp_path):
    islands = [shapely.box(177, -18, 179, -16), shapely.box(-180, -18, -179, -17)]
    shapes = gpd.GeoDataFrame({"key": ["U0", "U1"]}, geometry=islands, crs=4326)
    analyse(counts([40, 90], [80, 80], 100), boundaries=shapes, boundary_unit="key").save(tmp_path)
    page = visit(tmp_path / "report.html")
    west, east = (page.evaluate(LOCATE, (x, -17.5))[0] for x in (178, 180.5))
    assert 300 < east - west < 800 and page.tooltip_at((180.5, -17.5)).startswith("U1")


def test_without_boundaries_the_findings_and_table_remain(visit, tmp_path):
    results = analyse(counts([7200, 8800], [8000, 8000], 10000), higher_is_better="x")
    results.save(tmp_path)
    page = visit(tmp_path / "report.html")
    assert page.inner_text(".finding .summary") == results.flags.summary[0] and page.column("Ratio") == [
        "0.900",
        "1.100",
    ]


def test_a_base_map_is_opt_in(morocco, tmp_path):
    address = "http://127.0.0.1:9/{z}/{x}/{y}.png"
    analyse(counts([1], [2], 9), boundaries=squares(key=["U0"]), boundary_unit="key", basemap=address).save(
        tmp_path
    )
    assert address in (tmp_path / "report.html").read_text("utf-8")
    assert "L.tileLayer(" not in morocco.report.read_text("utf-8")
