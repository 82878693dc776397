"""`--boundaries auto`, and the arrangement of far territories. Figures typed here are invented."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pycountry
import pytest
import shapely
from conftest import CASES, one, says

from geography.test_download import server  # noqa: F401
from geography.test_join import pairs
from subnat_gdi import analyse
from subnat_gdi.geography.insets import arrange
from subnat_gdi.geography.offer import boundary_offer, likely_level
from subnat_gdi.places.gazetteer import iso_names
from subnat_gdi.places.gazetteer_outlines import outlines


def table(units, **columns):
    return pd.DataFrame({"unit": units, **columns}).assign(x_female=40, x_male=80)


def mapped(units, **options):
    return analyse(table(units), unit="unit", find_totals=False, boundaries="auto", **options)


def iso(country, *kinds):
    found = pycountry.subdivisions.get(country_code=country)
    return sorted(iso_names(one.name)[0] for one in found if one.type in kinds)


def holds(results, unit, longitude, latitude):
    return one(results.geodata(), unit=unit).geometry.contains(shapely.Point(longitude, latitude))


def test_names_with_codes_articles_and_two_languages():
    names = [
        "01 Araba/Álava",
        "02 Albacete",
        "03 Alicante/Alacant",
        "07 Balears, Illes",
        "15 Coruña, A",
        "17 Girona",
    ]
    results = mapped([*names, "26 Rioja, La", "35 Palmas, Las"])
    assert results.unjoined.empty and not results.warnings
    join = results._outcome.join
    assert "Natural Earth" in str(join.credit) and says(join.caveat, "auto.caveat")
    assert {"La Coruña", "Gerona", "Las Palmas", "La Rioja"} < set(pairs(results).values())


def test_japanese_names():
    results = mapped(["北海道", "沖縄県", "東京都", "京都府", "大阪"])
    assert (
        results.unjoined.empty
        and holds(results, "京都府", 135.77, 35.01)
        and holds(results, "東京都", 139.7, 35.69)
    )


def test_mexico_city_is_not_the_state_of_mexico():
    results = mapped(iso("MX", "State", "Federal entity", "Federal district"))
    assert len(pairs(results)) == 32
    assert holds(results, "Ciudad de México", -99.13, 19.35) and holds(results, "México", -99.66, 19.29)


def test_provinces_are_dissolved_for_a_table_of_regions():
    results = mapped(iso("IT", "Region", "Autonomous region"))
    assert (
        len(results.geodata()) == 20
        and holds(results, "Lombardia", 9.19, 45.46)
        and holds(results, "Lombardia", 10.79, 45.16)
    )
    assert mapped(iso("ES", "Autonomous community")).unjoined.empty


def test_iso_codes_alone_take_the_outlines_names():
    results = mapped(["DE-BY", "DE-BE", "DE-HH", "DE-SN"])
    assert one(results.gpi, unit="DE-BE")["name"] == "Berlin" and holds(results, "DE-BY", 11.58, 48.14)


def why_unmapped(names):
    results = mapped(names)
    assert "join" not in results.tables
    return next(one for one in results._outcome.notes.warnings if one.code == "auto.no_map")


def test_codes_that_iso_has_reassigned_are_not_trusted():
    assert says(why_unmapped(["IR-03", "IR-04", "IR-07", "IR-23", "IR-10", "IR-06"]), "auto.bad_fit")


@pytest.mark.parametrize(
    ("country", "kind", "request_"), [("KE", "County", "KEN:1"), ("GH", "Region", "GHA:1")]
)
def test_outlines_of_an_older_division_are_not_used(country, kind, request_):
    why = why_unmapped(iso(country, kind))
    assert says(why, "auto.bad_fit") and says(
        why, "auto.no_map", remedy={"boundaries.path": f"geoboundaries:{request_}"}
    )


def test_new_provinces_that_bear_the_names_of_old_zones_are_told():
    assert says(mapped(["Bagmati", "Gandaki", "Karnali", "Lumbini"]), "auto.outdated")


def test_a_city_joins_an_outline_that_is_a_city():
    assert mapped(
        ["Ceuta (Ciudad Autónoma de)", "Galicia", "Aragón", "Andalucía", "Comunitat Valenciana"]
    ).unjoined.empty


def test_a_new_province_warns_of_its_neighbours():
    results = mapped(["Aceh", "Bali", "Banten", "Jawa Barat", "Kalimantan Timur", "Kalimantan Utara"])
    assert results.unjoined.unit.tolist() == ["Kalimantan Utara"]
    assert says(results, "auto.lacking", names=("Kalimantan Utara",))


def test_districts_are_mapped_by_their_states_and_told_so():
    frame = table(list("ABCD"), state=["Kerala", "Assam", "Bihar", "Goa"], population=100)
    results = analyse(frame, unit="unit", parents="state", boundaries="auto")
    assert len(pairs(results)) == 4 and says(
        results, "auto.parents_only", remedy={"boundaries.path": "geoboundaries:IND:2"}
    )


def test_unknown_places_are_told_to_name_their_country():
    assert says(why_unmapped(["Aldermoor", "Birchwick"]), "auto.no_map", remedy={"country": ...})


def test_a_run_with_no_boundaries_is_offered_what_fits():
    def offer(names):
        return boundary_offer(analyse(table(names), unit="unit")._outcome.panel)

    assert says(offer(iso("DE", "Land")), "auto.offer", remedy={"boundaries.path": "auto"})
    assert (
        offer(iso("KE", "County")).code == "auto.offer_download" and offer(["Aldermoor", "Birchwick"]) is None
    )


def test_the_mainland_fills_the_frame_and_the_rest_are_insets():
    shapes = gpd.read_file(CASES / "joins" / "overseas.geojson")
    is_main = shapes["name"].str.startswith("Main").to_numpy()
    found = arrange(shapes.geometry.to_numpy())
    west, _, east, _ = shapes[is_main].total_bounds
    assert (east - west) / (found.frame[2] - found.frame[0]) > 0.7
    assert sorted(np.concatenate([inset.rows for inset in found.insets])) == list(np.flatnonzero(~is_main))
    assert shapely.union_all(found.geometry).area == pytest.approx(shapely.area(found.geometry).sum())
    assert all(shapely.box(*inset.frame).covers(found.geometry[inset.rows]).all() for inset in found.insets)


@pytest.mark.parametrize(
    ("country", "moved", "marked"),
    [("ESP", {"ES-GC", "ES-TF"}, {"ES-CE", "ES-ML"}), ("MYS", set(), None), ("DEU", set(), set())],
)
def test_real_countries_insets_and_specks(country, moved, marked):
    shapes = outlines(country)
    found = arrange(shapes.geometry.to_numpy())
    assert {code for inset in found.insets for code in shapes.code.iloc[inset.rows]} == moved
    assert marked is None or set(shapes.code.iloc[found.specks]) == marked


def test_a_download_is_joined_within_parents_and_credited(server):  # noqa: F811
    frame = table(["Alder", "Birch", "Cedar"], county=["West", "East", "East"])
    results = analyse(frame, unit="unit", parents="county", boundaries="geoboundaries:KEN:2")
    assert set(pairs(results)) == {"Alder", "Cedar"}
    assert "Survey of Veloria (2020); Public Domain" in str(results._outcome.join.credit)


@pytest.mark.parametrize(
    ("file", "joined", "lacking"),
    [
        ("esp_ine_labour_rates.csv", 52, []),
        ("jpn_estat_census.csv", 47, []),
        ("mex_inegi_population.xlsx", 32, []),
        ("ita_istat_employment.csv", 106, ["Sud Sardegna"]),
    ],
)
def test_an_offices_file_maps_unedited(real, file, joined, lacking):
    results = analyse(real / "offices" / file, boundaries="auto")
    assert (len(pairs(results)), results.unjoined["name"].tolist()) == (joined, lacking)


def test_a_level_above_the_first_known_one_does_not_deepen_the_download():
    counties, wards = pd.DataFrame({"name": iso("KE", "County")}), pd.DataFrame({"name": ["Alder", "Birch"]})
    zones = pd.DataFrame({"name": ["Zone A", "Zone B"]})
    assert [likely_level(levels) for levels in ([counties, wards], [zones, counties, wards], [wards])] == [
        2,
        2,
        2,
    ]
