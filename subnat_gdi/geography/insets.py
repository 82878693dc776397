"""One arrangement of a map for screen and print: far territories as insets, and markers for specks.

Everything stays in degrees. A moved territory is stretched so that it keeps its shape at its new latitude,
and so the result can be drawn in any projection.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from subnat_gdi.arrays import Array
from subnat_gdi.geography.display import Bounds, typical_size

# Gaps that still join shapes into one territory, as shares of the side of a square as large as all the land.
_NEAR_GAP, _FAR_GAP = 0.15, 0.5
# A territory stays where it is if the frame grows little, or if it is a large part of the country.
_SLIGHT_GROWTH, _LARGE_SHARE, _GROWTH_FOR_LARGE_SHARE = 1.3, 0.25, 12
_WIDTH_OF_A_WORLD_MAP = 150
_MOST_INSETS = 8
# As shares of the longer side of the mainland's frame.
_SMALLEST_INSET, _LARGEST_INSET, _PADDING, _SPECK = 0.09, 0.33, 0.012, 1 / 130
_MOST_MARKERS = 60


@dataclass(frozen=True)
class Inset:
    """A box on the map, the rows of the shapes in it, and their scale against the mainland's."""

    frame: Bounds
    rows: Array
    scale: float


@dataclass(frozen=True)
class Arrangement:
    """
    geometry  the same rows as were given, with those of far territories moved into their insets
    frame     what to show: the mainland and every inset
    specks    the rows of shapes too small to see
    markers   a longitude and latitude for each speck
    """

    geometry: Array
    frame: Bounds
    insets: list[Inset]
    specks: Array
    markers: Array


def arrange(geometry: Array, *, with_insets: bool = True) -> Arrangement:
    """Arrange shapes so that the mainland fills the frame and every place can be seen.

    Parameters
    ----------
    geometry
        Polygons in degrees, none of them empty.
    with_insets
        False leaves every shape where it is, as a base map needs. The frame is then the mainland's.
    """
    parts, owner = shapely.get_parts(geometry, return_index=True)
    part_bounds = shapely.bounds(parts)
    cores = _core_bounds(part_bounds, shapely.area(parts), owner)
    far = _far_territories(cores, shapely.area(geometry) * _narrowing(cores))
    is_near = np.ones(len(geometry), dtype=bool)
    for rows in far:
        is_near[rows] = False
    frame = mainland = _with_islets(_around(cores[is_near]), part_bounds[is_near[owner]])
    geometry, insets = geometry.copy(), []
    if far and with_insets:
        taken = _footprint(part_bounds[is_near[owner]], _size(mainland) / 100)
        for rows in far:
            territory = _with_islets(_around(cores[rows]), part_bounds[np.isin(owner, rows)])
            scale = _inset_scale(territory, mainland, len(far))
            box = _free_box(territory, scale, mainland, frame, taken)
            geometry[rows] = _moved(geometry[rows], territory, box, scale)
            insets.append(Inset(_as_bounds(box), rows, scale))
            frame, taken = _around(np.array([frame, box])), taken | shapely.box(*box)
    specks = _specks(geometry, frame)
    markers = shapely.get_coordinates(shapely.point_on_surface(geometry[specks]))
    return Arrangement(geometry, _as_bounds(frame), insets, specks, markers)


def _as_bounds(box: Array) -> Bounds:
    west, south, east, north = box.tolist()
    return west, south, east, north


def _around(boxes: Array) -> Array:
    return np.concatenate([boxes[:, :2].min(0), boxes[:, 2:].max(0)])


def _centre(boxes: Array) -> Array:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def _narrowing(boxes: Array) -> Array:
    """The length of a degree of longitude, in degrees of latitude."""
    return np.cos(np.radians(_centre(boxes)[..., 1])).clip(0.1)


def _sides(box: Array) -> Array:
    return (box[2:] - box[:2]) * (_narrowing(box), 1)


def _size(box: Array) -> float:
    return float(_sides(box).max())


def _core_bounds(part_bounds: Array, areas: Array, owner: Array) -> Array:
    """Each shape's bounds without its islets, which may lie an ocean away."""
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    is_islet = areas < 0.02 * np.maximum.reduceat(areas, starts)[owner]
    kept = np.where(is_islet[:, None], np.nan, part_bounds)
    return np.hstack([np.fmin.reduceat(kept[:, :2], starts), np.fmax.reduceat(kept[:, 2:], starts)])


def _with_islets(frame: Array, part_bounds: Array) -> Array:
    """An island chain that merely trails off the frame is kept in it."""
    reach = 0.05 * _size(frame)
    for _ in range(3):
        is_close = (
            (part_bounds[:, 2:] >= frame[:2] - reach) & (part_bounds[:, :2] <= frame[2:] + reach)
        ).all(1)
        frame = _around(part_bounds[is_close])
    return frame


def _footprint(boxes: Array, step: float) -> shapely.Geometry:
    """The boxes as one coarse shape, each grown outwards to a grid."""
    snapped = np.hstack([np.floor(boxes[:, :2] / step) - 0.5, np.ceil(boxes[:, 2:] / step) + 0.5])
    return shapely.union_all(shapely.box(*(np.unique(snapped, axis=0) * step).T))


def _territories(cores: Array, rows: Array, gap: float) -> list[Array]:
    """The rows, in groups that lie about a gap or more apart."""
    groups = shapely.get_parts(_footprint(cores[rows], gap / 2))
    x, y = _centre(cores[rows]).T
    return [rows[shapely.intersects_xy(group, x, y)] for group in groups]


def _far_territories(cores: Array, areas: Array) -> list[Array]:
    """The rows of each territory that would shrink the mainland, largest first."""
    side = float(np.sqrt(areas.sum()))

    def share(rows: Array) -> float:
        return float(np.sqrt(len(rows) / len(areas) * areas[rows].sum() / areas.sum()))

    mainland, *others = sorted(_territories(cores, np.arange(len(cores)), _NEAR_GAP * side), key=share)[::-1]
    frame, far = _around(cores[mainland]), []
    if frame[2] - frame[0] > _WIDTH_OF_A_WORLD_MAP:
        return []
    middle = _centre(frame)
    for rows in sorted(others, key=lambda rows: np.hypot(*(_centre(_around(cores[rows])) - middle))):
        grown = _around(np.vstack([frame, cores[rows]]))
        allowed = _GROWTH_FOR_LARGE_SHARE if share(rows) > _LARGE_SHARE else _SLIGHT_GROWTH
        if _size(grown) * _sides(grown).sum() <= allowed * _size(frame) * _sides(frame).sum():
            frame = grown
        else:
            far.append(rows)
    if not far:
        return []
    territories = _territories(cores, np.concatenate(far), _FAR_GAP * side)
    # A country of scattered islands has no mainland to favour.
    is_scattered = len(territories) > _MOST_INSETS or sum(map(len, far)) >= len(cores) / 2
    return [] if is_scattered else sorted(territories, key=lambda rows: -_size(_around(cores[rows])))


def _inset_scale(territory: Array, mainland: Array, insets: int) -> float:
    true_share = _size(territory) / _size(mainland)
    largest = min(_LARGEST_INSET, 1 / insets)
    return float(np.clip(true_share, _SMALLEST_INSET, largest) / true_share)


def _free_box(
    territory: Array, scale: float, mainland: Array, frame: Array, taken: shapely.Geometry
) -> Array:
    """The empty spot that enlarges the frame least and, of those, lies most towards the territory."""
    sides = _sides(territory) * scale + 2 * _PADDING * _size(mainland)
    steps = np.linspace(0, 1, 41)
    margin = sides / np.array([_narrowing(frame), 1]) + 0.05 * _size(mainland)
    low, high = frame[:2] - margin, frame[2:] + margin
    centres = low + (high - low) * np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    halves = (
        np.column_stack([sides[0] / _narrowing(np.tile(centres, 2)), np.full(len(centres), sides[1])]) / 2
    )
    boxes = np.hstack([centres - halves, centres + halves])
    shapely.prepare(taken)
    is_taken = shapely.intersects(taken, shapely.box(*boxes.T)) | (np.abs(boxes[:, 1::2]) > 85).any(1)
    grown = np.maximum(boxes[:, 2:], frame[2:]) - np.minimum(boxes[:, :2], frame[:2])
    growth = grown.prod(1) / (frame[2:] - frame[:2]).prod()
    distance = np.hypot(*(centres - _centre(territory).clip(low, high)).T) / _size(mainland)
    return boxes[np.argmin(growth + 0.1 * distance + 100 * is_taken)]


def _moved(geometry: Array, territory: Array, box: Array, scale: float) -> Array:
    stretch = scale * np.array([_narrowing(territory) / _narrowing(box), 1])
    # Islets beyond the territory's frame would land on the mainland.
    parts, owner = shapely.get_parts(geometry, return_index=True)
    inside = shapely.covers(shapely.box(*territory), parts)
    kept = shapely.multipolygons(parts[inside], indices=owner[inside])
    return shapely.transform(kept, lambda xy: (xy - _centre(territory)) * stretch + _centre(box))


def _specks(geometry: Array, frame: Array) -> Array:
    """Shapes that are tiny both on the page and beside the others. Too many markers would hide the map."""
    limit = min(_SPECK * _size(frame), typical_size(geometry) / 4)
    rows = np.flatnonzero(np.sqrt(shapely.area(geometry)) < limit)
    return rows if len(rows) <= _MOST_MARKERS else rows[:0]
