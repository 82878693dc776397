"""Boundaries of any country and level, from geoBoundaries' open release."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from subnat_gdi.errors import InputError
from subnat_gdi.geography.files import open_boundaries
from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.places import gazetteer
from subnat_gdi.study import Boundaries

PREFIX = "geoboundaries:"
API = "https://www.geoboundaries.org/api/current/gbOpen"
# For a mirror.
API_VARIABLE = "SUBNAT_GDI_GEOBOUNDARIES"
_REQUEST = re.compile(r"(?i)geoboundaries:\s*([^:]+?)\s*:\s*(?:adm)?([1-5])")


class NoSuchLevelError(InputError):
    """geoBoundaries has no layer of this level for the country."""


@dataclass(frozen=True)
class CountryLevel:
    """A country's ISO alpha-3 code, and a level: 1 for states, 2 for their districts, and so on."""

    country: str
    level: int

    def __str__(self) -> str:
        return f"{PREFIX}{self.country}:{self.level}"


@dataclass(frozen=True)
class Downloaded:
    """A layer with its credit.

    `frame` has the columns name, code (ISO 3166-2, where there is one), id, parent (the name of the unit
    in the nearest level above that exists) and, from level 3 down, state (that of level 1).
    """

    frame: gpd.GeoDataFrame
    source: str
    year: str
    licence: str
    url: str
    path: Path


def parse_request(text: str) -> CountryLevel | None:
    """What a text such as "geoboundaries:KEN:2" asks for; None if it is no download.

    >>> parse_request("geoBoundaries:Kenya:ADM2"), parse_request("districts.geojson")
    (CountryLevel(country='KEN', level=2), None)
    """
    if not text.casefold().startswith(PREFIX):
        return None
    found = _REQUEST.fullmatch(text.strip())
    country = found and (gazetteer.country_of_code(found[1]) or gazetteer.country_named(found[1]))
    if found and not country and re.fullmatch("[A-Za-z]{3}", found[1]):
        # Kosovo has a code there, and none in ISO.
        country = found[1].upper()
    if not found or not country:
        raise InputError(Message("geoboundaries.unclear", text=text))
    return CountryLevel(country, int(found[2]))


def fetch_boundaries(request: CountryLevel, notes: Notes) -> Downloaded:
    """The layer, from the cache or else downloaded, with each unit's parents found by location."""
    layer = _fetch_layer(request, notes)
    frame = layer.frame.assign(parent="")
    above = range(request.level - 1, 0, -1)
    for column, levels in {"parent": above, "state": above[-1:] if request.level > 2 else ()}.items():
        for level in levels:
            # Some countries have a level, and not the one above it.
            with suppress(NoSuchLevelError):
                frame[column] = _holders(frame, _fetch_layer(replace(request, level=level), notes).frame)
                break
    return replace(layer, frame=frame)


def _fetch_layer(request: CountryLevel, notes: Notes) -> Downloaded:
    from ftfy import fix_encoding

    from subnat_gdi.sources.download import cache_folder, download

    stem = cache_folder() / "geoboundaries" / f"{request.country}-ADM{request.level}"
    path = stem.with_suffix(".geojson")
    if not path.exists():
        notes.progress(Message("geoboundaries.downloading", request=str(request)))
    about = _description(request, stem.with_suffix(".json"))
    url = about.get("simplifiedGeometryGeoJSON") or about["gjDownloadURL"]
    download(url, path)
    try:
        shapes = open_boundaries(Boundaries(path=path, unit="shapeName"), notes)
        # Some layers' names were encoded twice.
        names = shapes["shapeName"].map(fix_encoding, na_action="ignore")
    except (InputError, KeyError) as error:
        path.unlink()
        raise InputError(Message("download.damaged", url=url)) from error
    codes = {name: shapes.get(column, "") for name, column in (("code", "shapeISO"), ("id", "shapeID"))}
    frame = gpd.GeoDataFrame(pd.DataFrame({"name": names, **codes}).fillna(""), geometry=shapes.geometry)
    credit = (about.get(key, "") for key in ("boundarySource", "boundaryYearRepresented", "boundaryLicense"))
    source, year, licence = map(str, credit)
    return Downloaded(frame, source, year, licence, url, path)


def _description(request: CountryLevel, path: Path) -> dict[str, str]:
    """The API's record of a layer. An answer that is no such record is not kept."""
    from subnat_gdi.sources.download import NotFoundError, download

    url = f"{os.environ.get(API_VARIABLE, API).rstrip('/')}/{request.country}/ADM{request.level}/"
    try:
        about = json.loads(download(url, path).read_bytes())
    except NotFoundError:
        about = None
    except InputError:
        raise
    except ValueError as error:
        path.unlink()
        raise InputError(Message("download.damaged", url=url)) from error
    if isinstance(about, dict) and (about.get("simplifiedGeometryGeoJSON") or about.get("gjDownloadURL")):
        return about
    path.unlink(missing_ok=True)
    coarser = str(replace(request, level=request.level - 1))
    remedies = [Remedy(Message("geoboundaries.try_coarser"), {"boundaries.path": coarser})]
    raise NoSuchLevelError(
        Message(
            "geoboundaries.no_such_level",
            country=request.country,
            level=request.level,
            remedies=remedies if request.level > 1 else [],
        )
    )


def _holders(units: gpd.GeoDataFrame, parents: gpd.GeoDataFrame) -> pd.Series:
    """The parent that covers most of each unit, or else the nearest: levels come from different sources."""
    own, theirs = (shapely.make_valid(frame.geometry.to_numpy()) for frame in (units, parents))
    tree, holder = shapely.STRtree(theirs), np.full(len(own), -1)
    unit, parent = tree.query_nearest(own, all_matches=True)
    shared = shapely.area(shapely.intersection(own[unit], theirs[parent]))
    largest_last = np.argsort(shared, kind="stable")
    holder[unit[largest_last]] = parent[largest_last]
    return parents["name"].reindex(holder).fillna("").set_axis(units.index)
