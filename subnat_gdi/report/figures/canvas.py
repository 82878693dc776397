"""A run's shapes in an equal-area projection, with its insets and markers, ready to be coloured."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from matplotlib.path import Path
from pyproj import Proj

from subnat_gdi.arrays import Array
from subnat_gdi.geography import display
from subnat_gdi.geography.insets import Inset, arrange
from subnat_gdi.outcome import Outcome

_PRINTED_VERTICES = 100_000
_DEGREES_OF_A_WORLD_MAP = 200
# Around an inset, as a share of the map's longer side.
_PADDING, _OUTWARDS = 0.008, np.array([-1, -1, 1, 1])
_SMALL_PART = 0.25
NO_PLACE = -1


@dataclass(frozen=True)
class Areas:
    """The shapes of one level. A polygon that belongs to none of its places has `NO_PLACE`."""

    places: Array
    geometry: Array
    paths: list[Path]


@dataclass(frozen=True)
class InsetBox:
    bounds: Array
    places: Array
    is_to_scale: bool


class Canvas:
    """The polygons inside one place (0 for all), which can be drawn any number of times."""

    def __init__(self, outcome: Outcome, within: int = 0) -> None:
        assert outcome.join is not None
        self._panel, shapes = outcome.panel, outcome.join.shapes
        if within:
            holders = self._panel.ancestors(self._panel.places["depth"][within])
            shapes = shapes[(shapes["place"] >= 0) & (holders[shapes["place"]] == within)]
        elif len(shapes):
            shapes = shapes[_studied_area(shapes["geometry"].to_numpy(), shapes["place"].to_numpy() > 0)]
        self.within, self.is_empty = within, shapes.empty
        self._place = shapes["place"].to_numpy()
        self._areas: dict[int, Areas] = {}
        if not self.is_empty:
            self._lay_out(shapes["geometry"].to_numpy())

    def _lay_out(self, degrees: Array) -> None:
        arranged = arrange(display.simplified(degrees, _PRINTED_VERTICES))
        west, south, east, north = arranged.frame
        if east - west > _DEGREES_OF_A_WORLD_MAP:
            projection = Proj(proj="eqearth", over=True)
        else:
            projection = Proj(proj="laea", lon_0=(west + east) / 2, lat_0=(south + north) / 2)

        def project(xy: Array) -> Array:
            return np.column_stack(projection(*xy.T))

        self._geometry = shapely.transform(arranged.geometry, project)
        self._specks, self._markers = arranged.specks, project(arranged.markers)
        parts, owners = shapely.get_parts(arranged.geometry, return_index=True)
        framed = shapely.intersects(shapely.envelope(parts), shapely.box(*arranged.frame))
        self.left_out = len(degrees) - len(np.unique(owners[framed]))
        padding = _PADDING * np.ptp(self._bounds_of(framed).reshape(2, 2), axis=0).max() * _OUTWARDS
        self.insets = self._boxed(arranged.insets, padding)
        self.bounds = self._bounds_of(framed) + 2.5 * padding

    def _bounds_of(self, parts: Array) -> Array:
        return shapely.total_bounds(shapely.get_parts(self._geometry)[parts])

    def _boxed(self, insets: list[Inset], padding: Array) -> list[InsetBox]:
        """Projection tilts an inset, so its upright box is moved outwards until it touches nothing."""
        if not insets:
            return []
        taken = np.delete(self._geometry, np.concatenate([inset.rows for inset in insets]))
        middle, boxes = _centre(shapely.total_bounds(taken)), []
        for inset in insets:
            box = shapely.total_bounds(self._geometry[inset.rows]) + padding
            away = _centre(box) - middle
            step, shift = away / np.hypot(*away) * padding.max(), np.zeros(2)
            while shapely.intersects(shapely.box(*box + padding + np.tile(shift, 2)), taken).any():
                shift += step
            self._move(inset.rows, shift)
            box += np.tile(shift, 2)
            taken = np.append(taken, shapely.box(*box))
            boxes.append(InsetBox(box, self._place[inset.rows], bool(np.isclose(inset.scale, 1))))
        return boxes

    def _move(self, rows: Array, shift: Array) -> None:
        self._geometry[rows] = shapely.transform(self._geometry[rows], lambda xy: xy + shift)
        self._markers[np.isin(self._specks, rows)] += shift

    @property
    def aspect(self) -> float:
        """Height over width."""
        return float((self.bounds[3] - self.bounds[1]) / (self.bounds[2] - self.bounds[0]))

    def _owners(self, depth: int) -> Array:
        """For each polygon, the place of this level that it is part of."""
        is_deep_enough = self._panel.places["depth"].to_numpy()[self._place] >= depth
        return np.where(
            (self._place >= 0) & is_deep_enough, self._panel.ancestors(depth)[self._place], NO_PLACE
        )

    def areas(self, depth: int) -> Areas:
        if depth not in self._areas:
            owners, geometry = self._owners(depth), self._geometry
            owned = owners != NO_PLACE
            places = np.unique(owners[owned])
            if len(places) < owned.sum():
                merged = _dissolved([geometry[owners == place] for place in places], geometry)
                owners, geometry = np.append(places, owners[~owned]), np.append(merged, geometry[~owned])
            self._areas[depth] = Areas(owners, geometry, _paths(geometry))
        return self._areas[depth]

    def markers(self, depth: int) -> tuple[Array, Array]:
        """The places of this level that are too small to see, and a point for each."""
        owners = self._owners(depth)
        visible = np.delete(owners, self._specks)
        is_lost = ~np.isin(owners[self._specks], visible)
        return owners[self._specks][is_lost], self._markers[is_lost]


def _studied_area(geometry: Array, has_place: Array) -> Array:
    """Which polygons to draw: all, unless the study is of a small part of them, such as one state."""
    everything = np.ones(len(geometry), dtype=bool)
    if not has_place.any() or has_place.mean() > _SMALL_PART:
        return everything
    studied = shapely.box(*shapely.total_bounds(geometry[has_place]))
    if studied.area > _SMALL_PART * shapely.box(*shapely.total_bounds(geometry)).area:
        return everything
    return has_place | shapely.covers(studied, shapely.envelope(geometry))


def _centre(bounds: Array) -> Array:
    return (bounds[:2] + bounds[2:]) / 2


def _dissolved(groups: list[Array], all_shapes: Array) -> Array:
    merged = [shapely.union_all(shapely.make_valid(group, method="structure")) for group in groups]
    # Growing and shrinking closes the slivers between borders that were drawn twice.
    seam = display.typical_size(all_shapes) / 50
    return shapely.buffer(shapely.buffer(merged, seam, join_style="mitre"), -seam, join_style="mitre")


def _paths(geometry: Array) -> list[Path]:
    xy, ring_starts, shape_starts = display.rings(shapely.orient_polygons(geometry))
    codes = np.full(len(xy), Path.LINETO)
    codes[ring_starts[:-1]], codes[ring_starts[1:] - 1] = Path.MOVETO, Path.CLOSEPOLY
    return [Path(xy[start:end], codes[start:end]) for start, end in pairwise(ring_starts[shape_starts])]
