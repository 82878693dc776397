"""Dense clusters of small places, such as a capital and its suburbs, and enlarged copies of them."""

from dataclasses import dataclass

import numpy as np
import shapely

from subnat_gdi.arrays import Array
from subnat_gdi.geography.boxes import (
    around,
    as_bounds,
    centre_of,
    free_box,
    moved,
    narrowing,
    sides_of,
    size_of,
)
from subnat_gdi.geography.display import Bounds

# A place is small if its side is under both shares: of the map's longer side, and of a typical place's side.
_OF_THE_MAP, _OF_A_TYPICAL_PLACE = 1 / 55, 0.36
# A cluster has this many places, and this share of them all.
_FEWEST_PLACES, _LEAST_SHARE, _MOST_ZOOMS = 3, 0.005, 2
# On a map of more places, small ones are everywhere.
_MOST_PLACES = 5000
# The most that an enlargement's side may be of the map's longer and shorter sides.
_OF_THE_LONGER, _OF_THE_SHORTER = 0.17, 0.35
# Enlarging by less is not worth the room.
_LEAST_SCALE = 3
_SURROUNDINGS = 1.25


@dataclass(frozen=True)
class Zoom:
    """
    source    the box on the mainland that is enlarged
    frame     the box that the enlargement fills
    cluster   the rows of the small shapes that it is for, the most central first
    rows      the same, then the rows of the other shapes that show in it
    geometry  for each of those, a copy that is cut to the box, enlarged and moved into the frame
    """

    source: Bounds
    frame: Bounds
    cluster: Array
    rows: Array
    geometry: Array


def dense_clusters(geometry: Array, bounds: Array, on_mainland: Array, mainland: Array) -> list[Array]:
    """The rows of each group of small neighbours that needs enlarging, the largest group first."""
    if len(geometry) > _MOST_PLACES:
        return []
    sides = np.sqrt(shapely.area(geometry) * narrowing(bounds))
    limit = min(_OF_THE_MAP * size_of(mainland), _OF_A_TYPICAL_PLACE * np.median(sides))
    small = np.flatnonzero(on_mainland & (sides < limit))
    fewest = max(_FEWEST_PLACES, _LEAST_SHARE * len(geometry))
    if len(small) < fewest:
        return []
    reach = limit / 8 * np.array([-1, -1, 1, 1])
    groups = shapely.get_parts(shapely.union_all(shapely.box(*(bounds[small] + reach).T)))
    x, y = centre_of(bounds[small]).T
    widest = _side(mainland) / _LEAST_SCALE / _SURROUNDINGS
    clusters = [small[shapely.intersects_xy(group, x, y)] for group in groups]
    clusters = [rows for rows in clusters if len(rows) >= fewest and size_of(around(bounds[rows])) < widest]
    clusters.sort(key=lambda rows: (-len(rows), sides[rows].sum()))
    # Each enlargement takes room from the map, so a second must be of twice as many places.
    return [rows for order, rows in enumerate(clusters[:_MOST_ZOOMS], 1) if len(rows) >= order * fewest]


def _side(mainland: Array) -> float:
    return min(_OF_THE_LONGER * size_of(mainland), _OF_THE_SHORTER * sides_of(mainland).min())


def zoom_on(
    geometry: Array, cluster: Array, extent: Array, mainland: Array, frame: Array, taken: shapely.Geometry
) -> Zoom:
    """Enlarge a square around a cluster's extent, into a spot near `frame` that is not `taken`."""
    middle = centre_of(extent)
    half = _SURROUNDINGS * size_of(extent) / 2 / np.array([narrowing(extent), 1])
    source = np.concatenate([middle - half, middle + half])
    scale = _side(mainland) / size_of(source)
    spot = free_box(source, scale, mainland, frame, taken)
    cluster = cluster[np.argsort(np.hypot(*(centre_of(shapely.bounds(geometry[cluster])) - middle).T))]
    cut = shapely.clip_by_rect(geometry, *source)
    rows = np.append(cluster, np.setdiff1d(np.flatnonzero(shapely.area(cut) > 0), cluster))
    box, *copies = moved(np.array([shapely.box(*source), *cut[rows]]), source, spot, scale)
    return Zoom(as_bounds(source), as_bounds(shapely.bounds(box)), cluster, rows, np.array(copies))
