"""Joins that once painted the wrong polygon, or hid the right one. All places and figures are invented."""

import geopandas as gpd
import pandas as pd
import pytest
import shapely
from conftest import CASES, one, refused_as, rows, says, squares
from pytest import approx

from geography.test_join import join, pairs
from subnat_gdi import InputError, analyse

JOINS = CASES / "joins"


def case(name, /, key="name", ending="geojson", **options):
    options = options or {"unit": "district"}
    return analyse(JOINS / f"{name}.csv", boundaries=JOINS / f"{name}.{ending}", boundary_unit=key, **options)


def drawn(results):
    return results.geodata().set_index("unit").geometry


def boxes(**named):
    geometry = [shapely.box(*bounds) for bounds in named.values()]
    return gpd.GeoDataFrame({"key": list(named)}, geometry=geometry, crs=4326)


@pytest.mark.parametrize("order", [1, -1])
def test_an_enclave_is_cut_out_of_the_place_around_it(order):
    shapes = gpd.read_file(JOINS / "enclave.geojson")[::order]
    found = drawn(analyse(JOINS / "enclave.csv", unit="district", boundaries=shapes, boundary_unit="name"))
    berlin = shapes.set_index("name").geometry["Berlin"]
    assert found["Berlin"].equals(berlin) and not found["Brandenburg"].contains(berlin.centroid)
    assert found["Brandenburg"].area == approx(6 - 2 * 0.6**2)


def test_a_higher_level_in_the_same_file_hides_nothing():
    shapes = boxes(West=(0, 0, 1, 1), East=(1, 0, 2, 1), Land=(0, 0, 2, 1))
    assert join(["West", "East"], shapes)._outcome.join.shapes.label.tolist() == ["East", "West"]
    assert join(["Land"], shapes)._outcome.join.shapes.label.tolist() == ["Land"]
    both = join(["West", "East", "Land"], shapes)
    assert both._outcome.join.shapes.label[0] == "Land" and says(both, "shapes.covered", names=("Land",))


def test_a_county_does_not_take_the_city_of_its_name():
    account = case("twin_with_one_row").table("join")
    assert one(account, unit="Baltimore County").status == "ambiguous"
    assert set(rows(account, boundary_unit="Baltimore").status) == {"ambiguous"}
    assert len(rows(account, status="matched")) == 4


def test_suggestions_name_one_polygon_of_two(tmp_path):
    case("city_and_county", unit="district", xlsx=False).save(tmp_path)
    suggested = pd.read_csv(tmp_path / "suggested_aliases.csv", dtype=str).set_index("name")
    assert suggested.boundary_id.to_dict() == {"Baltimore County": "24005", "Baltimore city": "24510"}
    results = case("city_and_county", unit="district", aliases=tmp_path / "suggested_aliases.csv")
    assert drawn(results)["Baltimore County"].bounds == (20, 10, 21, 11)
    assert drawn(results)["Baltimore city"].bounds == (21, 10, 22, 11)
    assert results.unjoined.empty


def test_the_smaller_twin_is_suggested_for_a_city():
    shapes = boxes(A=(0, 0, 1, 1), B=(1, 0, 4, 1), C=(4, 0, 5, 1), D=(5, 0, 6, 1))
    shapes = shapes.assign(key=["Bogor", "Bogor", "C", "D"], code=["3201", "3271", "3202", "3209"])
    assert join(["Kota Bogor", "C"], shapes)._outcome.join.aliases.boundary_id.tolist() == ["3201"]


def test_an_alias_may_give_the_code_alone_and_is_told_if_it_takes_both():
    def aliased(to):
        aliases = pd.DataFrame({"name": ["Baltimore County"], "boundary_name": [to]})
        return case("twin_with_one_row", unit="district", aliases=aliases)

    assert drawn(aliased("24510"))["Baltimore County"].bounds == (21, 10, 22, 11)
    assert says(aliased("Baltimore"), "twins.merge", name="Baltimore County", parts=("24005", "24510"))


def test_polygons_of_one_key_and_different_codes_are_not_merged():
    names = ["Alder", "Alder", "Birch", "Cedar"]
    assert set(pairs(join(names[1:], squares(key=names, code=[101, 305, 102, 103])))) == {"Birch", "Cedar"}
    islands = join(names[1:], squares(key=names, fid=[1, 2, 3, 4], area=[0.5, 0.25, 1.5, 2.5]))
    assert not islands.warnings and drawn(islands)["Alder"].area == 2


def test_renumbered_codes_paint_no_province_on_another():
    account = case("old_codes", "code", unit="code", name="district").table("join").query("unit != ''")
    assert set(account.status) == {"ambiguous"} and account.suggestion.tolist() == account.name.tolist()


def test_a_code_is_refused_when_the_units_name_is_on_another_polygon():
    names = ["Alder", "Birch", "Cedar", "Dunmore", "Tehran"]
    shapes = squares(key=[1, 2, 3, 4, 5, 6], label=[*names[:4], "Hormozgan", "Tehran"])
    assert set(pairs(join({"unit": list("12345"), "name": names}, shapes))) == set("1234")


def test_names_in_another_script_are_said_to_be_unchecked():
    results = case("old_codes_other_script", "code", unit="code", name="district")
    assert says(results, "columns.names_unlike")


def test_codes_that_no_name_bears_out_are_asked_about():
    table, shapes = (CASES / f"joins/old_codes_other_script.{ending}" for ending in ("csv", "geojson"))
    with pytest.raises(InputError) as caught:
        analyse(table, boundaries=shapes)
    assert caught.value.messages[0].code == "columns.codes_unproved"
    assert analyse(table, boundaries=shapes, **caught.value.answers[0].options).unjoined.empty


def test_a_drafted_study_does_not_vouch_for_such_codes(cli, tmp_path):
    files = (CASES / f"joins/old_codes_other_script.{ending}" for ending in ("csv", "geojson"))
    assert cli("init", *files)[0] == 2
    with pytest.raises(InputError) as caught:
        analyse(tmp_path / "study.toml")
    assert caught.value.messages[0].code == "columns.codes_unproved"


def test_a_features_numeric_id_is_an_attribute():
    assert pairs(case("feature_id", "id", unit="code")) == {
        code: code for code in ("1001", "1003", "6037", "36061")
    }


def test_a_shapefile_in_utf8_needs_no_cpg():
    assert len(pairs(case("utf8_no_cpg", ending="zip"))) == 6


def test_swapped_axes_are_named_and_can_be_put_back():
    with refused_as("crs.swapped", remedy=({"boundaries.swap_axes": True},)) as refusal:
        case("swapped_axes")
    assert len(refusal.value.messages) == 1
    results = case("swapped_axes", unit="district", settings={"boundaries": {"swap_axes": True}})
    assert drawn(results)["Alder"].bounds == (106, -7, 107, -6)


def test_a_plainly_unrelated_name_is_not_suggested():
    account = join(["Rajauri", "Jammu"], ["Data Not Available", "Jammu"]).table("join")
    assert one(account, unit="Rajauri").suggestion == ""


def test_a_polygon_with_no_row_belongs_to_its_state():
    def parent_of_blank(units, shapes):
        outcome = join(units, shapes)._outcome
        return [outcome.panel.places.unit.get(place) for place in outcome.join.shapes.query("~joined").place]

    units = {"unit": ["37001", "37005", "45001"], "parent": ["NC", "NC", "SC"]}
    assert parent_of_blank(units, ["37001", "37003", "37005", "45001", "51001"]) == ["NC", None]
    grid = boxes(
        **{f"{x}{y}": (i, j, i + 1, j + 1) for i, x in enumerate("abcd") for j, y in enumerate("xyz")}
    )
    ring = [key for key in grid.key if key not in ("by", "dx", "dy", "dz")]
    assert parent_of_blank({"unit": ring, "parent": "S"}, grid) == ["S", None, None, None]


def test_a_table_of_codes_takes_its_names_from_the_boundaries():
    results = case("feature_id", "id", unit="code")
    assert one(results.gpi, unit="6037")["name"] == "Cedar"


def test_the_key_is_found_when_none_is_named():
    units = {"unit": ["1", "2", "3"], "name": ["Alder", "Birch", "Cedar"]}
    shapes = squares(number=[3, 1, 2], pcode=[1, 2, 3], label=["Alder", "Birch", "Cedar"])
    assert drawn(join(units, shapes, None))["1"].bounds[0] == 10
    assert drawn(join(units, shapes.drop(columns="pcode"), None))["1"].bounds[0] == 10
    with refused_as("columns.rival_keys", remedy={"boundaries.unit": "pcode"}):
        join(["1", "2", "3"], shapes, None)
    with refused_as("columns.no_key"):
        join(["Elm", "Fir"], shapes, None)


def test_a_merging_crosswalk_merges_the_polygons():
    table = pd.DataFrame(
        {"unit": ["Gurgaon", "Mewat", "Rewari"], "x_female": 40, "x_male": 80, "population": 10}
    )
    crosswalk = pd.DataFrame({"from": ["Mewat"], "to": ["Gurgaon"]})
    shapes = squares(key=["Gurgaon", "Mewat", "Rewari"])
    results = analyse(table, crosswalk=crosswalk, boundaries=shapes, boundary_unit="key")
    assert drawn(results)["Gurgaon"].bounds == (10, 0, 12, 1)
    assert one(results.table("join"), boundary_unit="Mewat").method == "crosswalk" and not results.warnings


def test_findings_name_a_table_of_codes_as_its_boundaries_do():
    table = pd.DataFrame({"unit": ["101", "102"], "x_female": [40, 60], "x_male": 50, "population": 1000})
    shapes = squares(code=["101", "102"], name=["Alder", "Birch"])
    (summary,) = analyse(table, boundaries=shapes, boundary_unit="code").flags.summary
    assert "(Alder)" in summary and "(Birch)" in summary
