"""Builds the first-level outlines of every country, and the gazetteer of their names.

usage: python boundaries/build_world.py FOLDER

FOLDER holds Natural Earth's 10m layers of admin-0 countries and of admin-1 states and provinces, as
shapefiles. conda-forge's cartopy_offlinedata has them in share/cartopy/shapefiles/natural_earth/cultural.
"""

import gettext
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pycountry
import shapely
from babel import Locale, localedata

from subnat_gdi.places.gazetteer import COUNTRY, REGION, UNIT, iso_names, name_keys
from subnat_gdi.places.gazetteer_outlines import with_further_names

HERE = Path(__file__).parent
# About 27 m. A power of two leaves most bytes of a coordinate empty, and these compress to nothing.
GRID = 2.0**-12
# Natural Earth's own codes for countries, where ISO's differ.
ISO_CODES = {"SDS": "SSD", "PSX": "PSE", "SAH": "ESH", "ALD": "ALA", "KOS": "XKX"}
LANGUAGES = "ar bn de el en es fa fr he hi hu id it ja ko nl pl pt ru sv tr uk ur vi zh zht".split()  # noqa: SIM905


def split_names(*cells: object) -> list[str]:
    names = (name.strip() for cell in cells if isinstance(cell, str) for name in cell.split("|"))
    return list(dict.fromkeys(name for name in names if name and "?" not in name))


def read_units(folder: Path) -> gpd.GeoDataFrame:
    source = gpd.read_file(next(folder.glob("ne_10m_admin_1_states_provinces*.shp")))
    source = source[source["name"].notna()]
    columns = ["name", "name_local", *(f"name_{language}" for language in LANGUAGES)]
    units = gpd.GeoDataFrame(
        {
            "country": source["adm0_a3"].replace(ISO_CODES),
            # A tilde marks a code that Natural Earth made up.
            "code": source["iso_3166_2"].mask(source["iso_3166_2"].str.contains("~"), ""),
            "name": source["name"],
            "names": [split_names(*row) for row in source[columns].to_numpy()],
            "other_names": [split_names(*row) for row in source[["name_alt", "gn_name"]].to_numpy()],
            "kind": source["type_en"].fillna(""),
            "region": source["region"].fillna(""),
        },
        geometry=source.geometry,
    )
    return units.sort_values(["country", "code", "name"], ignore_index=True)


def with_other_names(units: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """An alternative name that several units bear is not theirs, but their region's or nobody's."""
    bearers = defaultdict(set)
    for unit in units.itertuples():
        for name in [*unit.names, *unit.other_names]:
            bearers[unit.country, name].add(unit.Index)
    names, region_names = [], defaultdict(dict)
    for unit in units.itertuples():
        own = list(unit.names)
        for name in unit.other_names:
            sharing = list(bearers[unit.country, name])
            if len(sharing) == 1:
                own.append(name)
            elif units["region"][sharing].nunique() == 1:
                region_names[unit.country, unit.region][name] = None
        names.append(list(dict.fromkeys(own)))
    regions = [
        [unit.region, *region_names[unit.country, unit.region]] if unit.region else []
        for unit in units.itertuples()
    ]
    return units.drop(columns="other_names").assign(names=names, region_names=regions)


def write_outlines(units: gpd.GeoDataFrame) -> None:
    snapped = shapely.set_precision(shapely.make_valid(units.geometry.to_numpy(), method="structure"), GRID)
    units = units.set_geometry(snapped, crs=4326)[~shapely.is_empty(snapped)]
    coordinates = [f"geometry{'.list.element' * 3}.{axis}" for axis in "xy"]
    units.to_parquet(
        HERE / "world.parquet",
        index=False,
        geometry_encoding="geoarrow",
        compression="zstd",
        compression_level=19,
        use_dictionary=False,
        column_encoding=dict.fromkeys(coordinates, "BYTE_STREAM_SPLIT"),
        row_group_size=200,
    )


def country_names(folder: Path) -> Iterator[tuple[str, str]]:
    countries = gpd.read_file(folder / "ne_10m_admin_0_countries.shp", ignore_geometry=True)
    countries["code"] = countries["ADM0_A3"].replace(ISO_CODES)
    columns = ["NAME", "NAME_LONG", "FORMAL_EN", "NAME_ALT", *(f"NAME_{code.upper()}" for code in LANGUAGES)]
    for code, row in zip(countries["code"], countries[columns].to_numpy(), strict=True):
        yield from ((code, name) for name in split_names(*row))
    # Dependencies share their sovereign's two letters, and are far less populous.
    largest = countries.sort_values("POP_EST").set_index("ISO_A2_EH")["code"].to_dict()
    for identifier in sorted(localedata.locale_identifiers()):
        locale = Locale.parse(identifier)
        if locale.territory is None:
            yield from ((largest[key], name) for key, name in locale.territories.items() if key in largest)


def formal_names() -> Iterator[tuple[str, str]]:
    """Such as Estados Unidos Mexicanos, in every language that has them."""
    folder = Path(pycountry.LOCALES_DIR)
    for path in sorted(folder.glob("*/LC_MESSAGES/iso3166-1.mo")):
        catalogue = gettext.translation("iso3166-1", folder, [path.parts[-3]])
        for country in pycountry.countries:
            for name in {country.name, getattr(country, "official_name", country.name)}:
                yield from ((country.alpha_3, text) for text in (name, catalogue.gettext(name)))


def iso_rows() -> Iterator[tuple[str, ...]]:
    """ISO 3166-2's subdivisions, under their codes and their names' keys."""
    parents = {subdivision.parent_code for subdivision in pycountry.subdivisions}
    for subdivision in pycountry.subdivisions:
        code = subdivision.code
        entry = subdivision.country.alpha_3, REGION if code in parents else UNIT, code
        keys = {code, *(key for name in iso_names(subdivision.name) for key in name_keys(name))}
        yield from ((key, *entry, subdivision.parent_code or "") for key in keys)


def write_gazetteer(units: gpd.GeoDataFrame, folder: Path) -> None:
    entries = [(name, code, COUNTRY, "", "") for code, name in {*country_names(folder), *formal_names()}]
    for unit in units.itertuples():
        region = f"{unit.country}/{unit.region}" if unit.region else ""
        place = f"{unit.country}/{unit.Index}"
        entries += [(name, unit.country, UNIT, place, region) for name in unit.names]
        entries += [(name, unit.country, REGION, region, "") for name in unit.region_names]
    rows = [
        (key, *entry) for name, *entry in entries for key in name_keys(name, bare_too=entry[1] != COUNTRY)
    ]
    table = pd.DataFrame(
        [*rows, *iso_rows()], columns=["key", "country", "tier", "place", "parent"]
    ).drop_duplicates()
    table.sort_values(["key", "country", "tier", "place"]).to_parquet(
        HERE / "gazetteer.parquet", index=False, compression="zstd", compression_level=19
    )


def main(folder: str) -> None:
    units = with_other_names(read_units(Path(folder)))
    write_outlines(units)
    write_gazetteer(units.assign(names=with_further_names(units["code"], units["names"])), Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
