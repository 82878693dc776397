"""Shapes made light enough to draw, with no gap opened between neighbours and no unit lost."""

import numpy as np
import shapely

from subnat_gdi.arrays import Array

# Below either, detail costs less to keep than to remove.
_VERTICES_KEPT, _VERTICES_PER_SHAPE = 1_000_000, 100
Bounds = tuple[float, float, float, float]


def typical_size(geometry: Array) -> float:
    return float(np.sqrt(np.median(shapely.area(geometry))))


def simplified(geometry: Array, most_vertices: int = _VERTICES_KEPT) -> Array:
    vertices = shapely.get_num_coordinates(geometry).sum()
    if vertices <= max(most_vertices, _VERTICES_PER_SHAPE * len(geometry)):
        return geometry
    west, south, east, north = shapely.total_bounds(geometry)
    tolerance = min(typical_size(geometry) / 150, max(east - west, north - south) / 3000)
    coverage = geometry
    if not shapely.coverage_is_valid(geometry):
        # Borders drawn twice would be simplified twice, and part.
        coverage = shapely.coverage_clean(geometry, gap_width=tolerance, snapping_distance=tolerance / 4)
    simple = shapely.coverage_simplify(coverage, tolerance)
    return np.where(shapely.is_empty(simple), geometry, simple)


def rings(geometry: Array) -> tuple[Array, Array, Array]:
    """All coordinates, where each ring starts among them, and where each shape's rings start."""
    _, coordinates, offsets = shapely.to_ragged_array(geometry, include_z=False)
    return coordinates, offsets[0], offsets[1][offsets[2]] if len(offsets) == 3 else offsets[1]
