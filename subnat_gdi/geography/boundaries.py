"""Boundaries as valid polygons in degrees, with their attributes as text."""

from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from pyproj import CRS
from pyproj.exceptions import CRSError

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError, quoted
from subnat_gdi.geography.files import open_boundaries
from subnat_gdi.layouts.sheet import Sheet, keep_rows
from subnat_gdi.messages import Notes
from subnat_gdi.sources.grid import as_text
from subnat_gdi.sources.limits import enforce
from subnat_gdi.study import Boundaries

DEGREES = 4326


@dataclass(frozen=True)
class Features:
    """Longitudes may pass ±180, so that a country on the antimeridian stays in one piece."""

    attributes: Sheet
    geometry: Array


def read_attributes(settings: Boundaries, notes: Notes) -> tuple[Sheet, gpd.GeoSeries]:
    from_file = isinstance(settings.path, Path)
    label = settings.path.name if from_file else "the boundaries"
    frame = open_boundaries(settings, notes) if from_file else settings.path
    if not isinstance(frame, gpd.GeoDataFrame) or frame.empty:
        raise InputError(f"{label} holds no shapes. Give a file of polygons, or a GeoDataFrame.")
    enforce(label, "polygons", len(frame))
    enforce(label, "vertices", int(shapely.get_num_coordinates(frame.geometry.to_numpy()).sum()))
    frame = frame.reset_index(drop=not any(frame.index.names) or frame.index.name in frame)
    text = {str(name): as_text(frame[name]) for name in frame if frame[name].dtype != "geometry"}
    attributes = keep_rows(Sheet(label, pd.DataFrame(text, frame.index)), settings.keep, {}, notes)
    return attributes, frame.geometry[attributes.cells.index]


def read_boundaries(settings: Boundaries, notes: Notes) -> Features:
    attributes, shapes = read_attributes(settings, notes)
    label, keys = attributes.label, attributes.cells[attributes.column(settings.unit)].to_numpy()
    if not shapes.geom_type.isin(["Polygon", "MultiPolygon", "GeometryCollection"]).any():
        raise InputError(f"{label} holds points or lines, not polygons. Choose another file or --layer.")
    geometry = _in_one_piece(_in_degrees(shapes, settings.crs, label, notes))
    invalid = ~shapely.is_valid(geometry) & ~shapely.is_missing(geometry)
    # Unlike a zero buffer, this keeps both halves of a bow tie.
    geometry[invalid] = shapely.make_valid(geometry[invalid], method="structure", keep_collapsed=False)
    mixed = ~np.isin(
        shapely.get_type_id(geometry), [shapely.GeometryType.POLYGON, shapely.GeometryType.MULTIPOLYGON]
    )
    geometry[mixed] = [_polygons_of(shape) for shape in geometry[mixed]]
    if invalid.any():
        notes.remark(f"{label}: {invalid.sum():,} invalid shapes were mended.")
    if (lost := shapely.is_empty(geometry)).any():
        notes.warn(f"{label}: these shapes have no area and cannot be drawn: {quoted(keys[lost])}.")
    return Features(Sheet(label, attributes.cells.reset_index(drop=True)), geometry)


def _polygons_of(shape: shapely.Geometry | None) -> shapely.Geometry:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon([part for part in parts if isinstance(part, shapely.Polygon)])


def _in_degrees(shapes: gpd.GeoSeries, stated: str | None, label: str, notes: Notes) -> Array:
    try:
        crs = CRS.from_user_input(stated) if stated else shapes.crs
    except CRSError as error:
        raise InputError(f'"{stated}" is not a known CRS. Give a code such as EPSG:3857.') from error
    west, south, east, north = shapes.total_bounds
    span = f"its coordinates run from ({west:,.6g}, {south:,.6g}) to ({east:,.6g}, {north:,.6g})"
    like_degrees = west >= -360 and east <= 360.01 and south >= -90.01 and north <= 90.01
    if crs is None and like_degrees:
        notes.remark(f"{label} names no CRS; its coordinates are plainly degrees, and are taken as such.")
        crs = CRS(DEGREES)
    if crs is None or (crs.is_geographic and not like_degrees):
        claim = "names no CRS" if crs is None else "claims to be in degrees"
        raise InputError(
            f"{label} {claim}, but {span}. Give its true CRS with --crs (crs), "
            "such as EPSG:3857 for web maps."
        )
    if crs.is_projected and like_degrees:
        raise InputError(
            f"{label} claims the CRS {crs.name}, but {span}, like degrees. If they are, give --crs EPSG:4326."
        )
    shapes = shapes.set_crs(crs, allow_override=True).to_crs(DEGREES)
    if not np.isfinite(shapes.total_bounds).all():
        raise InputError(f"{label}: {span}, which do not fit {crs.name}. Give its true CRS with --crs (crs).")
    return shapes.to_numpy().copy()


def _in_one_piece(geometry: Array) -> Array:
    """Move the lesser side of the antimeridian next to the greater."""
    west, _, east, _ = shapely.total_bounds(geometry)
    if west > -140 or east < 140:
        return geometry
    longitudes = shapely.get_coordinates(geometry)[:, 0]
    occupied = np.unique(np.floor(longitudes))
    widest = np.diff(occupied).argmax()
    if occupied[widest + 1] - occupied[widest] < 60:
        return geometry
    cut = (occupied[widest] + occupied[widest + 1]) / 2
    east_moves = np.mean(longitudes > cut) < 0.5

    def moved(xy: Array) -> Array:
        xy[:, 0] += np.where(xy[:, 0] > cut, -360 * east_moves, 360 * (not east_moves))
        return xy

    return shapely.transform(geometry, moved)


def within_world(geometry: Array) -> Array:
    """The shapes with longitudes back inside ±180, as other programs expect."""
    geometry, bounds = geometry.copy(), shapely.bounds(geometry)
    for row in np.flatnonzero((bounds[:, 0] < -180) | (bounds[:, 2] > 180)):
        pieces = [
            shapely.transform(
                geometry[row] & shapely.box(turn - 180, -90, turn + 180, 90),
                lambda xy, turn=turn: xy - (turn, 0),
            )
            for turn in (-360, 0, 360)
        ]
        geometry[row] = _polygons_of(shapely.GeometryCollection(pieces))
    return geometry
