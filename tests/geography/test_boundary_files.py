"""Boundary files as people really pack and store them."""

import io
import json
import os
import zipfile

import numpy as np
import pytest
from conftest import command, refused_as, squares
from sources.test_limits import listener  # noqa: F401

from geography.test_join import join, pairs
from subnat_gdi import InputError
from subnat_gdi.geography.boundaries import read_boundaries
from subnat_gdi.messages import Notes
from subnat_gdi.study import Boundaries


def zipped(folder, sets, **extras):
    with zipfile.ZipFile(folder / "all.zip", "w") as archive:
        for name, keys in sets.items():
            squares(key=keys).to_file(folder / "a.shp")
            for ending in ("shp", "shx", "dbf", "prj"):
                archive.write(folder / f"a.{ending}", f"{name}.{ending}")
        for name, text in extras.items():
            archive.writestr(f"{name}.json", text)
    return folder / "all.zip"


def test_a_zip_with_two_years_of_one_name_asks_which(tmp_path):
    path = zipped(tmp_path, {"2011/districts": ["Old"], "2021/districts": ["New"]})
    remedies = tuple({"boundaries.layer": f"{year}/districts"} for year in (2011, 2021))
    with refused_as("boundaries.namesake_layers", remedy=remedies):
        join(["Old"], path)
    assert pairs(join(["Old"], path, layer="2011/districts")) == {"Old": "Old"}


def test_stray_json_does_not_displace_a_shapefile(tmp_path):
    other = squares(key=["Other"]).to_json()
    results = join(["A"], zipped(tmp_path, {"districts": ["A"]}, districts=other, about='{"year": 2011}'))
    assert pairs(results) == {"A": "A"} and not results.warnings


def test_every_folder_of_a_kml_is_read(write):
    def folder(state, name, x):
        ring = f"<LinearRing><coordinates>{x},0 {x + 1},0 {x},1 {x},0</coordinates></LinearRing>"
        shape = f"<Polygon><outerBoundaryIs>{ring}</outerBoundaryIs></Polygon>"
        return f"<Folder><name>{state}</name><Placemark><name>{name}</name>{shape}</Placemark></Folder>"

    folders = folder("North", "A", 1) + folder("South", "B", 2)
    path = write(f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{folders}</Document></kml>', "a.kml")
    assert set(pairs(join(["A", "B"], path, "name"))) == {"A", "B"}
    assert set(pairs(join(["A", "B"], path, "name", layer="South"))) == {"B"}


@pytest.mark.parametrize("name", ["a.shp", "a.gpkg", "a!.geojson"])
def test_any_folder_name_will_do(tmp_path, name):
    (tmp_path / "plain").mkdir()
    squares(key=["A"]).to_file(tmp_path / "plain" / name.replace("!", ""))
    folder = (tmp_path / "plain").rename(tmp_path / "Final! #2")
    assert pairs(join(["A"], (folder / name.replace("!", "")).rename(folder / name))) == {"A": "A"}


def test_boundaries_and_aliases_may_be_streams(tmp_path):
    for content in (squares(key=["Alfa"]).to_json().encode(), zipped(tmp_path, {"a": ["Alfa"]}).read_bytes()):
        results = join(
            ["Alpha"], io.BytesIO(content), aliases=io.BytesIO(b"name,boundary_name\nAlpha,Alfa\n")
        )
        assert pairs(results) == {"Alpha": "Alfa"}


def test_a_shapefile_in_a_code_page_is_read_or_asked_about(tmp_path):
    def save(names, encoding):
        squares(key=names).to_file(tmp_path / "a.shp", encoding=encoding)
        (tmp_path / "a.cpg").unlink()
        return names, tmp_path / "a.shp"

    names = ["Московская область", "Тверская область", "Новгородская область"]
    assert len(pairs(join(*save(names, "cp1251")))) == 3
    with pytest.raises(InputError) as question:
        join(*save(["Plzeň", "Alder"], "cp1250"))
    (answer,) = (one for one in question.value.answers if "Plzeň" in one.text)
    assert answer.options == {"settings": {"boundaries": {"encoding": "cp1250"}}}


def test_gdals_own_limit_on_a_feature_does_not_apply(write, monkeypatch):
    # At 1 MB in place of 200, a small file stands for one of two million vertices.
    monkeypatch.setenv("OGR_GEOJSON_MAX_OBJ_SIZE", "1")
    turn = np.linspace(0, 2 * np.pi, 40_000)
    ring = np.column_stack([np.cos(turn), np.sin(turn)]).round(9).tolist()
    feature = {
        "type": "Feature",
        "properties": {"key": "A"},
        "geometry": {"type": "Polygon", "coordinates": [ring]},
    }
    path = write(json.dumps({"type": "FeatureCollection", "features": [feature]}), "a.geojson")
    assert read_boundaries(Boundaries(path=path), Notes()).geometry[0].area == pytest.approx(np.pi)


def test_proj_fetches_no_grid(write, tmp_path, listener):  # noqa: F811
    in_england = squares(key=["A"]).set_crs(27700, allow_override=True)
    in_england.geometry = in_england.scale(1000, 1000).translate(400_000, 300_000)
    in_england.to_file(tmp_path / "a.gpkg")
    proj = {
        "PROJ_NETWORK": "ON",
        "PROJ_NETWORK_ENDPOINT": listener,
        "PROJ_USER_WRITABLE_DIRECTORY": str(tmp_path),
    }
    table = write("unit,x_female,x_male\nA,1,2\n")
    environment = os.environ | proj | {"no_proxy": "127.0.0.1"}
    done = command("check", table, "--boundaries", tmp_path / "a.gpkg", env=environment, timeout=120)
    assert done.returncode == 0, done.stderr
