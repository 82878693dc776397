"""Shapes as SVG, for the map of what joined."""

from itertools import pairwise
from math import cos, radians

import shapely

from subnat_gdi.app.state import Box, Drawing
from subnat_gdi.arrays import Array
from subnat_gdi.geography.display import Bounds, rings
from subnat_gdi.geography.insets import arrange

_LONGER_SIDE, _DETAIL_DROPPED = 2000, 0.7


def draw(geometry: Array) -> Drawing:
    """Shapes in degrees, laid out as on the report's map."""
    if not len(geometry):
        return Drawing()
    arranged = arrange(geometry)
    west, south, east, north = arranged.frame
    narrowing = cos(radians((south + north) / 2))
    scale = _LONGER_SIDE / max((east - west) * narrowing, north - south)

    def projected(points: Array) -> Array:
        return (points - (west, north)) * (scale * narrowing, -scale)

    def box(bounds: Bounds) -> Box:
        left, top, right, bottom = shapely.transform(shapely.box(*bounds), projected).bounds
        return round(left), round(top), round(right - left), round(bottom - top)

    shapes = shapely.simplify(shapely.transform(arranged.geometry, projected), _DETAIL_DROPPED)
    points, ring_starts, shape_starts = rings(shapes)
    pairs = [f"{x:.0f} {y:.0f}" for x, y in points.tolist()]
    closed = [f"M{' '.join(pairs[start:end])}Z" for start, end in pairwise(ring_starts)]
    paths = ["".join(closed[start:end]) for start, end in pairwise(shape_starts)]
    # A shape too small to click gets a dot.
    for row, (x, y) in zip(arranged.specks, projected(arranged.markers).tolist(), strict=True):
        paths[row] = f"M{x - 12:.0f} {y:.0f}a12 12 0 1 0 24 0a12 12 0 1 0 -24 0Z"
    return Drawing(box(arranged.frame), tuple(paths), tuple(box(inset.frame) for inset in arranged.insets))
