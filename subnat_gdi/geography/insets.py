"""One arrangement of a map for screen and print: far territories and dense clusters as insets, and specks.

Everything stays in degrees. A moved territory is stretched so that it keeps its shape at its new latitude,
and so the result can be drawn in any projection.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from subnat_gdi.arrays import Array
from subnat_gdi.geography.boxes import (
    around,
    as_bounds,
    centre_of,
    footprint,
    free_box,
    moved,
    narrowing,
    sides_of,
    size_of,
)
from subnat_gdi.geography.display import Bounds, typical_size
from subnat_gdi.geography.zooms import Zoom, dense_clusters, zoom_on
from subnat_gdi.messages import Message, Words
from subnat_gdi.panel.model import Panel

# Gaps that still join shapes into one territory, as shares of the side of a square as large as all the land.
_NEAR_GAP, _FAR_GAP = 0.15, 0.5
# A territory stays where it is if the frame grows little, or if it is a large part of the country.
_SLIGHT_GROWTH, _LARGE_SHARE, _GROWTH_FOR_LARGE_SHARE = 1.3, 0.25, 12
_WIDTH_OF_A_WORLD_MAP = 150
_MOST_INSETS = 8
# As shares of the longer side of the mainland's frame.
_SMALLEST_INSET, _LARGEST_INSET, _SPECK = 0.09, 0.33, 1 / 130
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
    zooms     enlarged copies of dense clusters, whose own shapes stay where they are
    """

    geometry: Array
    frame: Bounds
    insets: list[Inset]
    zooms: list[Zoom]

    @cached_property
    def specks(self) -> Array:
        """The rows of shapes that are tiny on the page and beside the others, unless they are many."""
        limit = min(_SPECK * size_of(np.array(self.frame)), typical_size(self.geometry) / 4)
        rows = np.flatnonzero(np.sqrt(shapely.area(self.geometry)) < limit)
        return rows if len(rows) <= _MOST_MARKERS else rows[:0]

    @property
    def markers(self) -> Array:
        """A longitude and latitude for each speck."""
        return shapely.get_coordinates(shapely.point_on_surface(self.geometry[self.specks]))


def arrange(geometry: Array, *, with_insets: bool = True, with_zooms: bool = False) -> Arrangement:
    """Arrange shapes so that the mainland fills the frame and every place can be seen.

    Parameters
    ----------
    geometry
        Polygons in degrees, none of them empty.
    with_insets
        False leaves every shape where it is, as a base map needs. The frame is then the mainland's.
    with_zooms
        Whether to make room for enlargements of dense clusters too.
    """
    parts, owner = _parts(geometry)
    part_bounds, part_areas = shapely.bounds(parts), shapely.area(parts)
    cores = _core_bounds(part_bounds, part_areas, owner)
    far = _far_territories(cores, np.bincount(owner, part_areas) * narrowing(cores))
    is_near = np.ones(len(geometry), dtype=bool)
    for rows in far:
        is_near[rows] = False
    frame = mainland = _with_islets(around(cores[is_near]), part_bounds[is_near[owner]])
    geometry, insets, zooms = geometry.copy(), [], []
    clusters = dense_clusters(geometry, cores, is_near, mainland) if with_insets and with_zooms else []
    if with_insets and (far or clusters):
        taken = footprint(part_bounds[is_near[owner]], size_of(mainland) / 100)
        for rows in far:
            territory = _with_islets(around(cores[rows]), part_bounds[np.isin(owner, rows)])
            scale = _inset_scale(territory, mainland, len(far))
            box = free_box(territory, scale, mainland, frame, taken)
            geometry[rows] = moved(geometry[rows], territory, box, scale)
            insets.append(Inset(as_bounds(box), rows, scale))
            frame, taken = around(np.array([frame, box])), taken | shapely.box(*box)
        for rows in clusters:
            zooms.append(zoom_on(geometry, rows, around(cores[rows]), mainland, frame, taken))
            frame, taken = around(np.array([frame, zooms[-1].frame])), taken | shapely.box(*zooms[-1].frame)
    return Arrangement(geometry, as_bounds(frame), insets, zooms)


def inset_name(panel: Panel, places: Array, depth: int) -> Words:
    """The highest one or two places that a far territory is made of, down to the level `depth`.

    A place that also has land elsewhere, such as "Overseas" for one of several islands, is no name for it.
    """
    places, names = places[places > 0], panel.places["name"]
    if not len(places):
        return ""
    lowest = np.flatnonzero(panel.places["depth"] == panel.places["depth"][places].max())
    for level in range(1, depth + 1):
        holder_of = panel.ancestors(level)
        holders = np.unique(holder_of[places])
        is_whole = np.isin(holder_of[lowest], holders).sum() <= len(np.unique(places))
        if len(holders) <= 2 and (is_whole or level == depth):
            return Message("name.commas", parts=list(names[holders]))
    return zoom_name(panel, places)


def zoom_name(panel: Panel, places: Array) -> Words:
    """A cluster's name: the parent that it is most of, or else the surroundings of the first of `places`."""
    places, table = places[places > 0], panel.places
    if not len(places):
        return ""
    parents, inside = np.unique(table["parent"][np.unique(places)], return_counts=True)
    parent = parents[inside.argmax()]
    if parent > 0 and 2 * inside.max() > max((table["parent"] == parent).sum(), len(places)):
        return table["name"][parent]
    return Message("figure.around", place=table["name"][places[0]])


def _parts(geometry: Array) -> tuple[Array, Array]:
    """Each separate piece, and its shape's row. A shape of one piece is not copied."""
    counts = shapely.get_num_geometries(geometry)
    owner = np.repeat(np.arange(len(geometry)), counts)
    parts = geometry[owner]
    parts[counts[owner] > 1] = shapely.get_parts(geometry[counts > 1])
    return parts, owner


def _core_bounds(part_bounds: Array, areas: Array, owner: Array) -> Array:
    """Each shape's bounds without its islets, which may lie an ocean away."""
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    is_islet = areas < 0.02 * np.maximum.reduceat(areas, starts)[owner]
    kept = np.where(is_islet[:, None], np.nan, part_bounds)
    return np.hstack([np.fmin.reduceat(kept[:, :2], starts), np.fmax.reduceat(kept[:, 2:], starts)])


def _with_islets(frame: Array, part_bounds: Array) -> Array:
    """An island chain that merely trails off the frame is kept in it."""
    reach = 0.05 * size_of(frame)
    for _ in range(3):
        is_close = (
            (part_bounds[:, 2:] >= frame[:2] - reach) & (part_bounds[:, :2] <= frame[2:] + reach)
        ).all(1)
        frame = around(part_bounds[is_close])
    return frame


def _territories(cores: Array, rows: Array, gap: float) -> list[Array]:
    """The rows, in groups that lie about a gap or more apart."""
    groups = shapely.get_parts(footprint(cores[rows], gap / 2))
    x, y = centre_of(cores[rows]).T
    return [rows[shapely.intersects_xy(group, x, y)] for group in groups]


def _far_territories(cores: Array, areas: Array) -> list[Array]:
    """The rows of each territory that would shrink the mainland, largest first."""
    side = float(np.sqrt(areas.sum()))

    def share(rows: Array) -> float:
        return float(np.sqrt(len(rows) / len(areas) * areas[rows].sum() / areas.sum()))

    mainland, *others = sorted(_territories(cores, np.arange(len(cores)), _NEAR_GAP * side), key=share)[::-1]
    frame, far = around(cores[mainland]), []
    if frame[2] - frame[0] > _WIDTH_OF_A_WORLD_MAP:
        return []
    middle = centre_of(frame)
    for rows in sorted(others, key=lambda rows: np.hypot(*(centre_of(around(cores[rows])) - middle))):
        grown = around(np.vstack([frame, cores[rows]]))
        allowed = _GROWTH_FOR_LARGE_SHARE if share(rows) > _LARGE_SHARE else _SLIGHT_GROWTH
        if size_of(grown) * sides_of(grown).sum() <= allowed * size_of(frame) * sides_of(frame).sum():
            frame = grown
        else:
            far.append(rows)
    if not far:
        return []
    territories = _territories(cores, np.concatenate(far), _FAR_GAP * side)
    # A country of scattered islands has no mainland to favour.
    is_scattered = len(territories) > _MOST_INSETS or sum(map(len, far)) >= len(cores) / 2
    return [] if is_scattered else sorted(territories, key=lambda rows: -size_of(around(cores[rows])))


def _inset_scale(territory: Array, mainland: Array, insets: int) -> float:
    true_share = size_of(territory) / size_of(mainland)
    largest = min(_LARGEST_INSET, 1 / insets)
    return float(np.clip(true_share, _SMALLEST_INSET, largest) / true_share)
