"""embed.html, and the folium map that `Results.map` gives."""

# ruff: noqa: F811
import folium
import pytest
from conftest import CASES, counts, one, squares

from report.page.pages import invented, morocco, visit  # noqa: F401
from subnat_gdi import analyse
from subnat_gdi.report.page.embed import embed


@pytest.fixture(scope="module")
def overseas(tmp_path_factory):
    table, shapes = (CASES / "joins" / f"overseas.{ending}" for ending in ("csv", "geojson"))
    results = analyse(
        table,
        boundaries=shapes,
        unit="district",
        boundary_unit="name",
        title="My own title",
        embed=True,
        xlsx=False,
    )
    folder = tmp_path_factory.mktemp("overseas")
    results.save(folder)
    return results, folder


def test_the_embed_has_its_title_legend_insets_and_source_at_any_width(visit, overseas):
    page = visit(overseas[1] / "embed.html", width=320, height=600, ready="html[data-ready]")
    assert page.inner_text("h1") == "My own title" and "overseas.csv" in page.inner_text(".credits")
    assert page.locator("select, table, #search").count() == 0 and page.legend()
    for width in (320, 700, 1400):
        page.set_viewport_size({"width": width, "height": 600})
        page.wait_for_function(
            f"document.querySelector('.folium-map .writing').viewBox.baseVal.width === {width - 16}"
        )
        assert page.evaluate(
            "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        ) == [width, 600]
        assert page.overlapping(".legend .bar b") == []
        frame, insets = page.locator(".folium-map").bounding_box(), page.locator(".inset").all()
        assert len(insets) > 1 and all(page.locator(".inset-name").all_text_contents())
        for box in (inset.bounding_box() for inset in insets):
            assert box["x"] >= 0 and box["x"] + box["width"] <= width
            assert frame["y"] <= box["y"] and box["y"] + box["height"] <= frame["y"] + frame["height"]


def test_france_s_embed_names_paris_and_its_insets_on_a_phone(visit, real, tmp_path):
    results = analyse(real / "jobs" / "france_wages.xlsx", language="fr", boundaries="auto")
    (tmp_path / "embed.html").write_text(embed(results._outcome), "utf-8")
    page = visit(tmp_path / "embed.html", ready="html[data-ready]")
    for width, height in ((420, 600), (320, 520)):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(f"document.querySelector('.writing').viewBox.baseVal.width === {width - 16}")
        named = page.locator(".names .name").all_text_contents()
        assert sorted(named) == ["Paris", "Territoire de Belfort", "Yvelines"]
        assert page.locator(".inset-name").count() == 5 and page.overlapping(".name, .inset-name") == []


def test_the_embed_is_written_only_if_asked_for(morocco):
    assert not (morocco.folder / "embed.html").exists()


def test_the_notebook_map_keeps_its_title_and_its_insets_clear_of_the_legend(visit, overseas, tmp_path):
    overseas[0].map().save(tmp_path / "map.html")
    page = visit(tmp_path / "map.html", width=1000, height=600, ready="html[data-ready]")
    assert page.inner_text(".map-title") == "My own title" and page.locator(".inset").count() > 1
    assert page.overlapping(".inset, .map-box") == []


def test_layer_control_switches_the_choropleth_and_its_name_stays_text(visit, tmp_path):
    label = "<img src=x onerror=alert(1)> {{7*7}}"
    settings = {"indicator": {"x": {"label": label}}}
    chart = analyse(
        counts([40, 90], [80, 80], 100), boundaries=squares(unit=["U0", "U1"]), settings=settings
    ).map()
    folium.LayerControl(collapsed=False).add_to(chart)
    chart.save(tmp_path / "map.html")
    page = visit(tmp_path / "map.html", ready="html[data-ready]")
    painted = page.colours_at((10.5, 0.3))
    assert page.inner_text(".leaflet-control-layers-overlays").strip() == label and painted != {
        (255, 255, 255)
    }
    page.uncheck(".leaflet-control-layers-selector")
    assert page.colours_at((10.5, 0.3)) == {(255, 255, 255)} and page.is_hidden(".map-box")
    page.check(".leaflet-control-layers-selector")
    assert page.colours_at((10.5, 0.3)) == painted and page.tooltip_at((10.5, 0.3)).startswith("U0")


def test_the_notebook_map_is_a_folium_map_that_takes_more_layers(visit, morocco, tmp_path):
    chart = morocco.results.map("unemployment", year=2014, level="region")
    assert isinstance(chart, folium.Map) and "iframe" in chart._repr_html_()
    folium.CircleMarker((34, -6.8), class_name="mine").add_to(chart)
    folium.Marker((31, -9.5), popup="Essaouira").add_to(chart)
    chart.save(tmp_path / "map.html")
    page = visit(tmp_path / "map.html", ready="html[data-ready]")
    row = one(morocco.csv("gpi"), name="Drâa-Tafilalet", indicator="unemployment", year="2014", group="")
    assert (
        f"{row.gpi:.3f}" in page.tooltip_at(morocco.centres["Tinghir"])
        and page.locator("path.mine").count() == 1
    )
    assert page.evaluate("document.querySelector('.leaflet-marker-icon').naturalWidth") == 25
    page.click(".leaflet-marker-icon")
    assert page.inner_text(".leaflet-popup-content") == "Essaouira"


def test_two_maps_share_a_figure(visit, morocco, invented, tmp_path):
    figure = folium.Figure()
    for results in (morocco.results, invented.results):
        figure.add_child(results.map())
    figure.save(tmp_path / "maps.html")
    page = visit(tmp_path / "maps.html", ready=".map-box strong >> nth=1")
    page.wait_for_selector(".legend .bar >> nth=1")
    assert [title.rpartition(": ")[2] for title in page.locator(".map-box strong").all_inner_texts()] == [
        "provinces",
        "districts",
    ]
