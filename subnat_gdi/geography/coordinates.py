"""Coordinates in degrees, whatever a file gives."""

from collections.abc import Iterator
from contextlib import contextmanager

import geopandas as gpd
import numpy as np
import shapely
from pyproj import CRS, network
from pyproj.exceptions import CRSError
from shapely.affinity import translate

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message, Notes, Remedy
from subnat_gdi.study import Boundaries

DEGREES = 4326


def in_degrees(shapes: gpd.GeoSeries, settings: Boundaries, label: str, notes: Notes) -> Array:
    """The shapes in longitude and latitude. A CRS that the coordinates contradict is refused."""
    try:
        crs = CRS.from_user_input(settings.crs) if settings.crs else shapes.crs
    except CRSError as error:
        raise InputError(Message("crs.unknown", crs=settings.crs)) from error
    if settings.swap_axes:
        shapes = shapes.transform(lambda xy: xy[:, ::-1])
    bounds = shapes.total_bounds
    span = Message("crs.span", west=bounds[0], south=bounds[1], east=bounds[2], north=bounds[3])
    if crs is None and _like_degrees(bounds):
        notes.remark(Message("crs.taken_as_degrees", file=label))
        crs = CRS(DEGREES)
    if problem := _contradiction(crs, bounds, span, label):
        raise InputError(problem)
    with _no_grid_downloads():
        shapes = shapes.set_crs(crs, allow_override=True).to_crs(DEGREES)
    if not np.isfinite(shapes.total_bounds).all():
        remedies = [_give_crs(...)]
        raise InputError(
            Message("crs.misfit", at=Location(label), remedies=remedies, span=span, crs=crs.name)
        )
    return shapes.to_numpy().copy()


def _like_degrees(bounds: Array) -> bool:
    west, south, east, north = bounds
    return bool(west >= -360 and east <= 360.01 and south >= -90.01 and north <= 90.01)


def _give_crs(crs: object) -> Remedy:
    return Remedy(Message("crs.give_true"), {"boundaries.crs": crs})


def _contradiction(crs: CRS | None, bounds: Array, span: Message, label: str) -> Message | None:
    if _like_degrees(bounds):
        if crs is None or not crs.is_projected:
            return None
        remedy = Remedy(Message("crs.take_as_degrees"), {"boundaries.crs": f"EPSG:{DEGREES}"})
        return Message("crs.not_projected", remedies=[remedy], file=label, crs=crs.name, span=span)
    if crs is not None and not crs.is_geographic:
        return None
    if _like_degrees(bounds[[1, 0, 3, 2]]):
        remedy = Remedy(Message("crs.swap"), {"boundaries.swap_axes": True})
        return Message("crs.swapped", at=Location(label), remedies=[remedy], span=span)
    if crs is None:
        return Message("crs.missing", remedies=[_give_crs(...)], file=label, span=span)
    return Message("crs.not_degrees", remedies=[_give_crs(...)], file=label, span=span)


@contextmanager
def _no_grid_downloads() -> Iterator[None]:
    """With PROJ_NETWORK=ON, PROJ would fetch a datum's grid, for a precision that no map here needs."""
    before = network.is_network_enabled()
    network.set_network_enabled(False)
    try:
        yield
    finally:
        network.set_network_enabled(before)


def in_one_piece(geometry: Array) -> Array:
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


def polygons_of(shape: shapely.Geometry | None) -> shapely.Geometry:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon([part for part in parts if isinstance(part, shapely.Polygon)])


def within_world(geometry: Array) -> Array:
    """The shapes with longitudes back inside ±180, as other programs expect."""
    geometry, bounds = geometry.copy(), shapely.bounds(geometry)
    for row in np.flatnonzero((bounds[:, 0] < -180) | (bounds[:, 2] > 180)):
        pieces = [
            translate(geometry[row] & shapely.box(turn - 180, -90, turn + 180, 90), -turn)
            for turn in (-360, 0, 360)
        ]
        geometry[row] = polygons_of(shapely.GeometryCollection(pieces))
    return geometry
