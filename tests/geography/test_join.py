"""Boundaries and the join: never the wrong polygon."""

import json
import zipfile

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from conftest import one, refused_as, rows, says, squares
from pytest import approx

from subnat_gdi import InputError, analyse
from subnat_gdi.geography import display


def join(units, shapes, key="key", **options):
    columns = units if isinstance(units, dict) else {"unit": units}
    frame = pd.DataFrame(columns).assign(x_female=40, x_male=80)
    return analyse(
        frame,
        boundaries=squares(key=shapes) if isinstance(shapes, list) else shapes,
        boundary_unit=key,
        **options,
    )


def pairs(results):
    matched = rows(results.table("join"), status="matched")
    return dict(zip(matched.unit, matched.boundary_unit, strict=True))


@pytest.mark.parametrize(
    "spellings",
    [
        {"007": "7"},
        {"7": "007"},
        {
            "ASSAM ": "Assam",
            "Fès-Meknès": "Fes Meknes",
            "Jammu & Kashmir": "Jammu and Kashmir",
            "Y.S.R.": "YSR",
            "Wake County": "Wake",
            "District - Kollam": "Kollam District",
            "МОСКВА": "Москва",
            "الرِّبَاط": "الرباط",
            "जिला पटना": "पटना",
        },
    ],
)
def test_spellings_of_one_name_join(spellings):
    results = join(list(spellings), [*spellings.values(), "Elsewhere"], find_totals=False)
    assert pairs(results) == {ours.strip(): theirs for ours, theirs in spellings.items()}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Rampur", ["Balrampur"]),
        ("East Siang", ["West Siang"]),
        ("Kanpur", ["Kanpur Dehat", "Kanpur Nagar"]),
        ("बलिया", ["बलाया"]),
        ("Ward 1-11", ["Ward 11-1"]),
        ("Tân Thành", ["Tan Thanh", "Tân Thạnh"]),
    ],
)
def test_different_names_never_join(ours, theirs):
    assert pairs(join([ours], theirs)) == {}


def test_east_is_not_even_suggested_for_west():
    assert one(join(["East Siang"], ["West Siang"]).table("join"), unit="East Siang").suggestion == ""


def test_namesakes_are_told_apart_by_parent_or_left_ambiguous():
    units = {"unit": ["Aurangabad"] * 2, "parent": ["Bihar", "Maharashtra"]}
    shapes = squares(key=["Aurangabad"] * 2, state=["MAHARASHTRA", "BIHAR"])
    assert (
        one(join(units, shapes, boundary_parent="state").table("join"), parent="Bihar").boundary_parent
        == "BIHAR"
    )
    assert set(join(units, ["Aurangabad"] * 2).table("join").status) == {"ambiguous"}


def test_distant_namesake_polygons_are_not_dissolved_into_one_unit():
    shapes = squares(key=["Aurangabad", "B", "C", "D", "E", "F", "Aurangabad"], number=range(7))
    assert one(join(["Aurangabad", "B"], shapes).table("join"), unit="Aurangabad").status == "ambiguous"


def test_a_name_in_another_parent_does_not_join():
    shapes = squares(key=["Bilaspur", "Shimla"], state=["Chhattisgarh", "Himachal"])
    assert pairs(
        join({"unit": ["Bilaspur", "Shimla"], "parent": "Himachal"}, shapes, boundary_parent="state")
    ) == {"Shimla": "Shimla"}


def test_swapped_codes_are_not_painted_and_a_new_name_is_reported():
    units = {"unit": ["1", "2", "3", "4", "5"], "name": ["Alpha", "Beta", "Gamma", "Delta", "Allahabad"]}
    results = join(
        units, squares(key=[2, 1, 3, 4, 5], label=["Alpha", "Beta", "Gamma", "Delta", "Prayagraj"])
    )
    assert set(pairs(results)) == {"3", "4", "5"}
    assert "Prayagraj" in one(results.table("join"), unit="5").note and len(results.warnings) == 2


def test_district_shapes_serve_a_state_table_and_state_shapes_a_district_table():
    assert join(["North", "South"], ["North", "North", "South"]).geodata().bounds.maxx.tolist() == [12, 13]
    results = join({"unit": ["a", "b"], "parent": ["North", "South"], "population": 100}, ["North", "South"])
    assert set(results.geodata().level) == {"parent"}


def test_a_unit_with_no_polygon_still_counts():
    frame = pd.DataFrame({"unit": ["A", "B"], "x_female": [40, 80], "x_male": 80, "population": 10})
    results = analyse(frame, boundaries=squares(key=["A"]), boundary_unit="key")
    assert one(results.gpi, level="national").gpi == 0.75 and says(
        results.summary(), "summary.unjoined", places="1 area"
    )


def test_suggestions_close_the_join_and_an_edited_copy_is_kept(cli, write, tmp_path):
    write("parent,unit,x_female,x_male\nOrissa,Khordha,1,2\nOrissa,Baleshwar,1,2\nKerala,Kolam,1,2\n")
    squares(key=["Khordha", "Balasore", "Kollam"], state=["Odisha", "Odisha", "Kerala"]).to_file(
        tmp_path / "shapes.geojson"
    )
    run = (
        "run",
        "table.csv",
        "--boundaries",
        "shapes.geojson",
        "--boundary-unit",
        "key",
        "--boundary-parent",
        "state",
        "--out",
        "out",
    )
    assert cli(*run, "--strict")[0] == 1
    suggested = tmp_path / "out" / "suggested_aliases.csv"
    assert pd.read_csv(suggested).score.between(0, 100).all()
    edited = suggested.read_bytes() + b"Puri,Puri\n"
    suggested.write_bytes(edited)
    assert cli(*run)[0] == 0 and suggested.read_bytes() == edited
    assert cli(*run, "--strict", "--aliases", suggested)[0] == 0 and suggested.read_bytes() == edited
    assert not (tmp_path / "out" / "suggested_aliases_2.csv").exists()


def test_an_alias_applies_within_its_parent_only(write):
    aliases = write("Name;Boundary Name;Parent\nOld;New;S\n", "aliases.csv")
    shapes = squares(key=["New", "New"], state=["S", "T"])
    results = join(
        {"unit": ["Old", "Old"], "parent": ["S", "T"]}, shapes, boundary_parent="state", aliases=aliases
    )
    assert rows(results.table("join"), status="matched")[
        ["parent", "boundary_parent", "method"]
    ].to_numpy().tolist() == [["S", "S", "alias"]]


@pytest.mark.parametrize(
    "name", ["a.geojson", "a.shp", "a.zip", "a.gpkg", "a.parquet", "a.kml", "a.topojson"]
)
def test_every_format_and_any_crs(tmp_path, name):
    shapes, path = squares(Name=["Fès", "B"]), tmp_path / name
    if name == "a.zip":
        shapes.to_crs(32632).to_file(tmp_path / "a.shp")
        with zipfile.ZipFile(path, "w") as archive:
            for part in ("shp", "shx", "dbf", "prj", "cpg"):
                archive.write(tmp_path / f"a.{part}", f"folder/districts.{part}")
    elif name == "a.topojson":
        parts = [
            {"type": "Polygon", "arcs": [[i]], "properties": {"Name": label}}
            for i, label in enumerate(shapes.Name)
        ]
        arcs = [list(shape.exterior.coords) for shape in shapes.geometry]
        path.write_text(
            json.dumps(
                {
                    "type": "Topology",
                    "arcs": arcs,
                    "objects": {"a": {"type": "GeometryCollection", "geometries": parts}},
                }
            )
        )
    elif name == "a.parquet":
        shapes.to_crs(3857).to_parquet(path)
    else:
        shapes.to_crs(4326 if name == "a.kml" else 3857).to_file(
            path, driver="KML" if name == "a.kml" else None
        )
    found = join(["Fès", "B"], path, "name").geodata()
    assert set(found.unit) == {"Fès", "B"} and found.total_bounds == approx([10, 0, 12, 1], abs=1e-6)


def test_layers_are_chosen_by_name_or_by_their_places(tmp_path):
    for layer in ("states", "districts"):
        squares(key=[layer]).to_file(tmp_path / "a.gpkg", layer=layer)
    assert pairs(join(["districts"], tmp_path / "a.gpkg", layer="Districts"))
    assert pairs(join(["districts"], tmp_path / "a.gpkg")) and pairs(join(["states"], tmp_path / "a.gpkg"))
    with refused_as("boundaries.which_layer", remedy={"boundaries.layer": "districts"}):
        join(["wards"], tmp_path / "a.gpkg")
    squares(key=["districts"]).to_file(tmp_path / "a.gpkg", layer="older districts")
    with pytest.raises(InputError) as question:
        join(["districts"], tmp_path / "a.gpkg")
    offered = [answer.options["settings"]["boundaries"]["layer"] for answer in question.value.answers]
    assert offered == ["districts", "older districts"]


def test_a_program_is_told_of_places_that_are_not_on_the_map(caplog):
    join(["Alder", "Birch"], squares(key=["Alder"]))
    assert says(caplog.messages[-1], "api.unjoined", names=["Birch"])


def test_a_crs_that_the_coordinates_contradict_is_refused():
    metres = squares(key=["A"]).to_crs(3857).set_crs(4326, allow_override=True)
    with refused_as("crs.not_degrees") as refusal:
        join(["A"], metres)
    assert says(str(refusal.value), "typed.crs.not_degrees")
    with refused_as("crs.not_projected", remedy={"boundaries.crs": "EPSG:4326"}):
        join(["A"], squares(key=["A"]).set_crs(3857, allow_override=True))
    assert join(["A"], metres, crs="EPSG:3857").geodata().total_bounds == approx([10, 0, 11, 1], abs=1e-9)


def test_a_bow_tie_keeps_both_halves_and_a_lost_shape_is_named():
    shapes = [
        shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)]),
        shapely.Polygon([(5, 5), (6, 6), (7, 7)]),
        None,
    ]
    results = join(
        ["Tie", "Flat", "Absent"],
        gpd.GeoDataFrame({"key": ["Tie", "Flat", "Absent"]}, geometry=shapes, crs=4326),
    )
    assert results.geodata().geometry.iloc[0].area == 2 and says(
        results, "boundaries.no_area", names=("Flat", "Absent")
    )


def test_the_antimeridian_is_restored_for_export():
    islands = gpd.GeoDataFrame(
        {"key": ["W", "E"]},
        geometry=[shapely.box(177, -18, 179, -16), shapely.box(-180, -18, -179, -17)],
        crs=4326,
    )
    assert join(["W", "E"], islands).geodata().set_index("unit").geometry["E"].bounds == (
        -180,
        -18,
        -179,
        -17,
    )


@pytest.mark.parametrize("drawn_twice", [False, True])
def test_simplifying_opens_no_gap_and_loses_no_unit(drawn_twice):
    y = np.linspace(0, 1, 3000)
    border = np.column_stack([0.1 * np.sin(20 * y) + 0.002 * np.sin(900 * y), y])
    theirs = border[::2] if drawn_twice else border
    shapes = np.array(
        [
            shapely.Polygon([*border, (-1, 1), (-1, 0)]),
            shapely.Polygon([*theirs, border[-1], (1, 1), (1, 0)]),
            shapely.box(2, 0, 2.00001, 0.00001),
        ]
    )
    simple = display.simplified(shapes, 0)
    together = shapely.union_all(simple[:2])
    assert shapely.get_num_coordinates(simple).sum() < 1500 and (shapely.area(simple) > 0).all()
    assert (
        together.geom_type == "Polygon"
        and not together.interiors
        and together.area == approx(shapely.area(simple[:2]).sum())
    )
