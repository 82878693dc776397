"""Names that are surely one place join, and unrelated ones are never suggested. The figures are invented."""

import geopandas as gpd
import pandas as pd
import pytest
import shapely
from conftest import CASES, says, squares

from subnat_gdi import analyse

JOINS = CASES / "joins"


def table_of(names):
    return pd.DataFrame({"unit": names, "literacy_female": 60.5, "literacy_male": 80.5})


def join_of(names, shapes):
    shapes = squares(name=shapes) if isinstance(shapes, list) else shapes
    rows = analyse(table_of(names), boundaries=shapes, boundary_unit="name").table("join")
    return rows[rows.unit != ""].set_index("unit")


def joined(rows):
    return rows.boundary_unit[rows.status == "matched"].to_dict()


@pytest.mark.parametrize(
    ("file", "options", "count"),
    [
        ("persian_letters", {"boundaries": JOINS / "persian_letters.geojson"}, 6),
        ("persian_provinces", {"boundaries": "auto", "country": "Iran"}, 6),
        ("abbreviated_designator", {"boundaries": "auto"}, 5),
    ],
)
def test_all_the_places_join(file, options, count):
    assert (analyse(JOINS / f"{file}.csv", **options).table("join").status == "matched").sum() == count


def test_a_name_that_is_annotated_or_shortened_joins():
    pairs = {
        "Leh (Ladakh)": "Leh",
        "Keonjhar": "Keonjhar [Kendujhar]",
        "Rabat الرباط": "Rabat",
        "Seoul (서울특별시)": "서울",
        "A & N Islands": "Andaman & Nicobar Island",
        "Kep. Riau": "Kepulauan Riau",
        "D.I. Yogyakarta": "Yogyakarta",
        "02A": "2A",
        "Alder": "Alder",
    }
    assert joined(join_of(list(pairs), list(pairs.values()))) == pairs


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["Delhi (East)"], ["Delhi"]),
        (["Punjab (excl. Chandigarh)"], ["Punjab"]),
        (["Aurangabad (Bihar)"], ["Aurangabad (Maharashtra)"]),
        (["Bijapur (Karnataka)", "Bijapur (Chhattisgarh)"], ["Bijapur"]),
        (["M. Pradesh"], ["Madhya Pradesh", "Manyam Pradesh"]),
        (["Mexico City"], ["Mexico"]),
    ],
)
def test_a_name_that_may_be_another_place_does_not(ours, theirs):
    others = ["Alder", "Birch", "Cedar", "Damson", "Elm"]
    assert set(joined(join_of([*ours, *others], [*theirs, *others]))) == set(others)


def test_an_unrelated_place_is_never_suggested():
    rows = join_of(
        ["Daman & Diu", "J&K", "Gurgaon", "Goa"], ["Andaman & Nicobar", "Jammu & Kashmir", "Gurugram", "Goa"]
    )
    assert rows.suggestion.fillna("").to_dict() == {
        "Daman & Diu": "",
        "J&K": "Jammu & Kashmir",
        "Gurgaon": "Gurugram",
        "Goa": "",
    }


def test_renamed_provinces_join_the_bundled_outlines():
    names = ["서울특별시", "경기도", "강원특별자치도", "전북특별자치도", "충북", "제주"]
    rows = analyse(table_of(names), boundaries="auto").table("join").query("unit != ''").set_index("unit")
    assert [joined(rows)[name] for name in names[2:]] == [
        "Gangwon",
        "North Jeolla",
        "North Chungcheong",
        "Jeju",
    ]


TREES = ["Alder", "Birch", "Cedar", "Damson", "Elm"]
COUNTIES = [f"Shire {letter}" for letter in "ABCDEFGHIJKL"]


@pytest.mark.parametrize(("widths", "is_sure"), [([0.2] * 5, True), ([0.2] * 4 + [0.9], False)])
def test_many_cities_beside_their_counties_are_told_apart_by_size(widths, is_sure):
    names = [*TREES, *TREES, *COUNTIES]
    sizes = [1] * 5 + widths + [1] * len(COUNTIES)
    boxes = [shapely.box(10 + at, 0, 10 + at + width, 1) for at, width in enumerate(sizes)]
    codes = [f"C{number:02}" for number in range(len(names))]
    shapes = gpd.GeoDataFrame({"name": names, "code": codes}, geometry=boxes, crs=4326)
    rows = join_of([*TREES, *(f"Kota {name}" for name in TREES), *COUNTIES], shapes)
    found = rows.boundary_id[rows.status == "matched"]
    assert [found.get("Alder"), found.get("Kota Alder")] == (["C00", "C05"] if is_sure else [None, None])


def test_indonesias_cities_join_the_polygons_that_its_codes_call_cities(real):
    folder = real / "jobs/indonesia"
    rows = analyse(folder / "ahh.xlsx", boundaries=folder / "regencies.topo.json").table("join")
    matched = rows[rows.status == "matched"]
    assert len(matched.drop_duplicates(["unit", "parent"])) >= 504
    # BPS numbers a province's cities from 71.
    twins = matched[(matched.boundary_id != "") & (matched.method == "city")]
    assert len(twins) >= 48 and list(twins.boundary_id.str[-2:] >= "71") == list(
        twins.unit.str.startswith("Kota ")
    )


def test_outlines_that_do_not_fit_leave_a_report_with_no_map(cli, write, tmp_path):
    write(table_of(TREES).to_csv(index=False))
    extras = ["--figure", "png", "--gis", "gpkg", "--clusters", "--embed", "--memo"]
    code, _, errors = cli("run", "table.csv", "--boundaries", "auto", *extras, "--out", "out")
    assert code == 0 and says(errors, "auto.no_map") and "--boundaries" in errors
    assert (tmp_path / "out/report.html").exists() and not list(tmp_path.glob("out/*.png"))
    assert cli("run", "table.csv", "--boundaries", "auto", "--strict", "--out", "out")[0] == 1
