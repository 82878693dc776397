"""What a reader does with the report: follow a finding, search, go back, print, use a phone or keys."""

# ruff: noqa: F811
import re

import geopandas as gpd
import pandas as pd
import pytest
import shapely
from conftest import CASES, counts, one, squares

from report.page.pages import HIGHER_EDUCATION, LOCATE, Page, invented, morocco, shown, visit  # noqa: F401
from subnat_gdi.report.scales import BEHIND

GREY = (0xC8, 0xCC, 0xD0)
ZOOM_TO = """([lng, lat]) => void Object.values(window)
    .find((value) => value instanceof L.Map).setView([lat, lng], 9, { animate: false })"""


def two_states(**options):
    """West is U0 to U2, with a polygon that has no row in its midst; East is U3 and U4."""
    table = counts([7200, 8800, 8000, 6000, 6100], [8000] * 5, 10000, state=["West"] * 3 + ["East"] * 2)
    shapes = squares(key=["U0", "Lost", "U1", "U2", "U3", "U4"], state=["West"] * 4 + ["East"] * 2)
    return {"source": table, "boundaries": shapes, "boundary_unit": "key", "parents": "state", **options}


def case(name):
    folder = CASES / "joins"
    return {
        "source": folder / f"{name}.csv",
        "boundaries": gpd.read_file(folder / f"{name}.geojson"),
        "unit": "district",
        "boundary_unit": "name",
    }


def test_a_finding_marks_and_lists_the_places_that_it_counts(visit, morocco):
    page = visit(morocco.report, HIGHER_EDUCATION)
    counted = morocco.csv("audit_units", indicator="higher_education", year="2024", group="")
    counted = set(counted.name[counted.aggregate_name == "Morocco"]) & set(morocco.centres)
    others = morocco.csv("gpi", indicator="higher_education", year="2024", group="", level="province")
    uncounted = others[~others.name.isin(counted)].sort_values("gpi").name.iloc[0]
    before = [page.colours_at(morocco.centres[name]) for name in ("Tinghir", uncounted)]
    page.locator(".finding .show").first.click()
    page.wait_for_selector("#places .count:text('of 27')")
    listed = pd.read_csv(page.saved("#download").path())
    assert set(listed.Place) == counted
    assert listed.Result.value_counts().to_dict() == {"Women behind": 23, "Men behind": 4}
    after = [page.colours_at(morocco.centres[name]) for name in ("Tinghir", uncounted)]
    assert after[0] == before[0] and after[1] != before[1]
    page.click("#figure .scope button")
    page.wait_for_selector("#places .count:text('of 75')")


def test_a_crowded_chart_keeps_every_place_of_the_minority(shown):
    page = shown(counts([*range(6000, 6600), *range(8800, 8806)], [8000] * 606, 10000))
    fills = page.eval_on_selector_all(".finding circle", "all => all.map((dot) => dot.getAttribute('fill'))")
    assert sum(fill in BEHIND["male"] for fill in fills) == 6 and len(fills) < 200


def test_a_finding_across_groups_opens_on_one_and_shows_both(shown):
    table = counts([7200, 8800] * 2, [8000] * 4, 10000).assign(unit=list("AABB"), area=["Rural", "Urban"] * 2)
    page = shown(table, groups="area")
    page.locator(".finding:has-text('Rural') .show").first.click()
    page.wait_for_selector("#panel h3")
    assert page.input_value("select[name=group]") == "Rural"
    assert "Rural\n0.900\nUrban\n1.100" in page.inner_text("#panel")


def test_a_polygon_with_no_row_is_grey_inside_its_state_and_can_be_found(shown):
    page = shown(**two_states())
    page.find("U1")
    assert page.colours_at((11.5, 0.5)) == {GREY}
    # The state is flagged, and its ring goes round the state alone.
    assert min(map(sum, page.colours_at((10, 0.5), 4))) < 200 < min(map(sum, page.colours_at((12, 0.5), 4)))
    page.find("lost")
    assert "Lost West" in page.inner_text("#panel h3") and "No data" in page.inner_text("#panel")
    page.keyboard.press("Escape")
    page.choose(level="state")
    assert page.colours_at((11.5, 0.5)) == page.colours_at((12, 0.5), 4) != {GREY}


def test_back_takes_a_step_back_and_a_link_outlives_a_rebuild(shown):
    page = shown(**two_states())
    page.find("U3")
    link = page.evaluate("location.hash")
    page.find("U1")
    page.go_back()
    page.wait_for_selector("#panel h3:has-text('U3')")
    page.go_back()
    page.wait_for_selector("#places .count:text('of 5')")
    assert page.is_hidden("#panel")
    fewer = two_states()
    again = shown(**fewer | {"source": fewer["source"][2:]}, fragment=link)
    assert again.inner_text("#panel h3") == "U3 East" and again.column("Place") == ["U3", "U4"]


def test_without_boundaries_every_view_is_a_column_of_the_table(shown):
    page = shown(pd.concat([counts([40], [80], 100, year=2001), counts([790], [800], 1000, year=2011)]))
    page.choose(view="change")
    assert page.column("Result") == ["Gap narrowed: catching up"]
    assert "2001 to 2011" in page.inner_text(".view-title") and page.is_hidden("select[name=year]")
    page.choose(view="gap")
    assert page.column("Gap in points") == ["-1.0"]
    page.click("#places tbody button")
    assert page.inner_text("#panel .verdict").startswith("Gap narrowed: catching up, 2001 to 2011.")


def test_a_search_gives_a_places_figures_and_the_table_says_where_it_is_and_leads_back(visit, morocco):
    page = visit(morocco.report, HIGHER_EDUCATION)
    row = one(morocco.csv("gpi"), name="Médiouna", indicator="higher_education", year="2024", group="")
    page.find("Mediouna")
    assert row.gpi == pytest.approx(1.1625) and "1.163" in page.inner_text("#panel .facts")
    page.find("Tinghir")
    assert page.inner_text("#places .view-title").endswith("provinces in Drâa-Tafilalet")
    assert "Drâa-Tafilalet" in page.saved("#download").suggested_filename
    page.click("#places >> text=Show all provinces")
    page.wait_for_selector("#places .count:text('of 75')")


def test_search_forgives_what_the_join_forgives(shown):
    typed = {
        "Souss-Massa": ["Souss Massa", "Région de Souss Massa"],
        "M'diq-Fnideq": ["Mdiq"],
        "Jammu & Kashmir": ["Jammu and Kashmir"],
        "Coruña, A": ["A Coruna"],
        "Alicante": ["Alicante/Alacant"],
        "Wake": ["WAKE county"],
        "Łódź": ["lodz"],
        "Straße": ["STRASSE"],
        "الرباط": ["الرِّبـاط", "ولاية الرباط"],
        "Αθήνας": ["ΑΘΗΝΑΣ"],
        "青森": ["青森県"],
        "पटना": ["पटना जिला"],
        "पट्ना": ["पट्ना"],
        "Tokyo": ["Ｔｏｋｙｏ"],
    }
    page = shown(counts([40] * len(typed), [80] * len(typed), 100).assign(unit=list(typed)))
    for name, texts in typed.items():
        for text in texts:
            page.fill("#search", text)
            assert page.inner_text("#match-0") == name


def test_a_dimensions_tooltip_names_the_side_that_its_colour_shows(visit, invented):
    page = visit(invented.report, "#indicator=gdi&view=health")
    gdi = invented.csv("gdi", year="2022", level="district").set_index("name")
    health = gdi.health_index_female / gdi.health_index_male
    name = health[gdi.gdi < 0.975].idxmax()
    assert health[name] >= 0.975
    side = "Males behind" if health[name] > 1.025 else "Parity"
    text = page.tooltip_at(invented.centres[name])
    assert f"Health: {side}" in text and "Females behind" not in text


def test_women_against_no_men_is_a_gap_and_halves_round_alike(shown):
    table = pd.DataFrame({"unit": ["A", "B", "C"], "x_female": [30, 93, 40], "x_male": [0, 80, 80]})
    page = shown(table, boundaries=squares(key=list("ABC")), boundary_unit="key")
    assert page.class_at((10.5, 0.5), 8) == list(page.legend())[-1] and "(over " in list(page.legend())[-1]
    assert "Males behind" in page.tooltip_at((10.5, 0.5))
    assert "1.163" in page.tooltip_at((11.5, 0.5)) and "1.162" not in page.inner_text("body")


def test_digits_at_the_edge_of_the_band_agree_with_the_label(shown):
    page = shown(**case("band_edge"))
    said = dict(
        zip(page.column("Place"), zip(page.column("Ratio"), page.column("Result"), strict=True), strict=True)
    )
    assert said["Alder"] == ("0.9696", "Women behind")
    assert said["Birch"] == ("1.0304", "Men behind")
    assert said["Cedar"] == ("0.970", "Parity")
    assert said["Farrow"] == ("0.96996", "Women behind")


@pytest.mark.parametrize("order", [1, -1])
def test_an_enclave_shows_and_can_be_pointed_at(shown, order):
    given = case("enclave")
    page = shown(**given | {"boundaries": given["boundaries"][::order]})
    assert page.tooltip_at((20.7, 11)).startswith("Berlin") and page.tooltip_at((21.5, 11)).startswith(
        "Brand"
    )
    assert page.class_at((20.7, 11)) == next(iter(page.legend())) != page.class_at((21.5, 11))


@pytest.mark.parametrize(("declared", "way"), [(None, "higher"), ("x", "lower")])
def test_the_page_says_which_way_an_indicator_was_taken(shown, declared, way):
    page = shown(counts([40, 90], [80, 80], 100), lower_is_better=declared)
    assert way in page.inner_text("#reading").lower().partition("better")[0]


def test_borders_show_between_dark_places_and_a_base_map_leaves_fills_alone(shown):
    page = shown(
        counts([100, 100], [800, 800], 1000),
        boundaries=squares(key=["U0", "U1"]),
        boundary_unit="key",
        basemap="file:///no-tiles/{z}/{x}/{y}.png",
        breaks=[0.25, 0.5, 0.75, 0.9],
    )
    fill = next(iter(page.legend().values()))
    assert page.colours_at((10.5, 0.5)) == {fill}
    assert max(map(sum, page.colours_at((11, 0.5), 3))) > sum(fill) + 80


def test_on_a_phone_the_map_comes_first_and_a_choice_shows(visit, morocco):
    page = visit(morocco.report, HIGHER_EDUCATION, width=375, height=700)
    assert page.locator(".folium-map").bounding_box()["y"] < 320
    assert page.overlapping(".legend .bar b") == []
    edges = page.eval_on_selector_all(
        "#places .figure", "all => all.map((c) => c.getBoundingClientRect().right)"
    )
    assert len([edge for edge in edges if edge]) == 3 * 16 and max(edges) <= 375
    page.click("#places >> text=Tinghir")
    page.wait_for_selector("#panel:focus")
    assert page.is_on_screen("#panel h3") and page.is_on_screen(".folium-map")


def test_a_place_picked_in_the_table_comes_into_a_zoomed_map(visit, morocco):
    page = visit(morocco.report, HIGHER_EDUCATION)
    page.evaluate(ZOOM_TO, morocco.centres["Tétouan"])
    page.click("#places >> text=Tinghir")
    page.wait_for_selector("#panel:focus")
    frame = page.locator(".folium-map").bounding_box()
    x, y = page.evaluate(LOCATE, morocco.centres["Tinghir"])
    assert shapely.box(0, 0, frame["width"], frame["height"]).contains(
        shapely.Point(x - frame["x"], y - frame["y"])
    )


def test_paper_has_the_map_every_finding_and_every_row(visit, morocco):
    page = visit(morocco.report, HIGHER_EDUCATION)
    pictures = re.findall(rb"/Subtype /Image\s+/Width (\d+)", page.pdf(page_ranges="1"))
    assert max(map(int, pictures)) > 1000
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".finding:visible").count() == page.locator(".finding").count() > 3
    assert len(page.column("Place")) == 75 and page.inner_text("#places .count") == "1–75 of 75"
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert len(page.column("Place")) == 15


def test_focus_goes_to_the_panel_and_back_to_its_row(visit, morocco):
    page = visit(morocco.report, HIGHER_EDUCATION)
    for keys in (["Escape"], ["Tab", "Enter"]):
        page.press("#places tbody button:has-text('Zagora')", "Enter")
        page.wait_for_selector("#panel:focus")
        for key in keys:
            page.keyboard.press(key)
        page.wait_for_selector("#places tbody button:has-text('Zagora'):focus")
        assert page.is_hidden("#panel")


def test_one_state_has_each_flag_once_and_no_empty_level(shown):
    page = shown(counts([7200, 8800], [8000, 8000], 10000, state="Only"), parents="state")
    assert page.locator(".finding").count() == 1
    unweighted = pd.DataFrame({"unit": list("ABCD"), "state": list("PPQQ"), "x_female": 40, "x_male": 80})
    assert shown(unweighted, parents="state").locator("select[name=level] option").all_text_contents() == [
        "Areas"
    ]


def test_a_name_too_long_for_a_place_at_the_tip_is_not_written_on_its_neighbours(shown):
    names = [f"U{number}" for number in range(20)] + ["The autonomous province at the northern tip"]
    body = [shapely.box(10 + n % 5, n // 5, 11 + n % 5, 1 + n // 5) for n in range(20)]
    shapes = gpd.GeoDataFrame({"unit": names}, geometry=[*body, shapely.box(12.2, 4, 12.8, 4.4)], crs=4326)
    table = pd.DataFrame({"unit": names, "x_female": 40, "x_male": 50})
    page = shown(table, boundaries=shapes, boundary_unit="unit")
    page.wait_for_selector(".names text")
    _, shore = page.evaluate(LOCATE, [12.5, 4])
    labels = page.locator("#figure .names text", has_text="northern tip").all()
    assert all(label.bounding_box()["y"] < shore for label in labels)
