"""A run's shapes in an equal-area projection, with its insets and markers, ready to be coloured."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from matplotlib.path import Path
from pyproj import Proj

from subnat_gdi.arrays import Array
from subnat_gdi.geography import display
from subnat_gdi.geography.boxes import around, centre_of
from subnat_gdi.geography.insets import Inset, arrange
from subnat_gdi.geography.zooms import Zoom
from subnat_gdi.outcome import Outcome

_PRINTED_VERTICES = 100_000
_DEGREES_OF_A_WORLD_MAP = 200
# Around an inset, as a share of the map's longer side.
_PADDING, _OUTWARDS = 0.008, np.array([-1, -1, 1, 1])
_SMALL_PART = 0.25
NO_PLACE = -1


@dataclass(frozen=True)
class Areas:
    """The shapes of one level. A polygon that belongs to none of its places has `NO_PLACE`.

    After the shapes come their enlarged copies, if any. `in_zoom` marks those.
    """

    places: Array
    geometry: Array
    paths: list[Path]
    in_zoom: Array


@dataclass(frozen=True)
class InsetBox:
    """`source` is the box on the map that it enlarges; a far territory has none.

    `labels` are the boundary file's names for its polygons, which serve where the table has no row for them.
    """

    bounds: Array
    places: Array
    is_to_scale: bool = False
    source: Array | None = None
    labels: tuple[str, ...] = ()


class Canvas:
    """The polygons inside one place (0 for all), which can be drawn any number of times.

    A plan's map takes no zooms: its chosen places get dots, and a zoom might show none of them.
    """

    def __init__(self, outcome: Outcome, within: int = 0, *, with_zooms: bool = True) -> None:
        assert outcome.join is not None
        self._panel, shapes = outcome.panel, outcome.join.shapes
        if within:
            holders = self._panel.ancestors(self._panel.places["depth"][within])
            shapes = shapes[(shapes["place"] >= 0) & (holders[shapes["place"]] == within)]
        elif len(shapes):
            shapes = shapes[_studied_area(shapes["geometry"].to_numpy(), shapes["place"].to_numpy() > 0)]
        self.within, self.depth, self.is_empty = within, outcome.join.depth, shapes.empty
        self._place, self._labels = shapes["place"].to_numpy(), shapes["label"].to_numpy()
        self._areas: dict[int, Areas] = {}
        if not self.is_empty:
            self._lay_out(shapes["geometry"].to_numpy(), with_zooms)

    def _lay_out(self, degrees: Array, with_zooms: bool) -> None:
        arranged = arrange(display.simplified(degrees, _PRINTED_VERTICES), with_zooms=with_zooms)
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
        self._land = shapely.total_bounds(shapely.get_parts(self._geometry)[framed])
        self._padding = _PADDING * np.ptp(self._land.reshape(2, 2), axis=0).max() * _OUTWARDS
        self._boxes: list[InsetBox] = []
        moved = [row for inset in arranged.insets for row in inset.rows]
        self._mainland = np.delete(self._geometry, moved)
        for inset in arranged.insets:
            self._add_territory(inset)
        for zoom in arranged.zooms:
            self._add_zoom(zoom, project)
        self._land = shapely.total_bounds(shapely.get_parts(self._geometry)[framed])

    def _clear_of_the_rest(self, box: Array) -> Array:
        """Projection tilts an inset, so its upright box is shifted outwards until it touches nothing."""
        taken = np.append(self._mainland, [shapely.box(*other.bounds) for other in self._boxes])
        away = centre_of(box) - centre_of(shapely.total_bounds(self._mainland))
        step, shift = np.tile(away / np.hypot(*away) * self._padding.max(), 2), np.zeros(4)
        while shapely.intersects(shapely.box(*box + self._padding + shift), taken).any():
            shift += step
        return shift

    def _add_territory(self, inset: Inset) -> None:
        box = shapely.total_bounds(self._geometry[inset.rows]) + self._padding
        shift = self._clear_of_the_rest(box)
        self._geometry[inset.rows] = shapely.transform(self._geometry[inset.rows], lambda xy: xy + shift[:2])
        self._markers[np.isin(self._specks, inset.rows)] += shift[:2]
        is_to_scale, labels = bool(np.isclose(inset.scale, 1)), tuple(dict.fromkeys(self._labels[inset.rows]))
        self._boxes.append(InsetBox(box + shift, self._place[inset.rows], is_to_scale, labels=labels))

    def _add_zoom(self, zoom: Zoom, project: Callable[[Array], Array]) -> None:
        def square(bounds: display.Bounds) -> Array:
            shape = shapely.transform(shapely.box(*bounds), project)
            return np.tile(centre_of(shapely.bounds(shape)), 2) + np.sqrt(shape.area) / 2 * _OUTWARDS

        box = square(zoom.frame)
        box += self._clear_of_the_rest(box)
        self._boxes.append(InsetBox(box, self._place[zoom.cluster], source=square(zoom.source)))

    def insets(self, depth: int) -> list[InsetBox]:
        """The far territories, and the enlargements that show several places of this level."""
        holders = self._panel.ancestors(depth)
        return [
            box
            for box in self._boxes
            if box.source is None or len(np.unique(holders[box.places[box.places > 0]])) > 1
        ]

    def bounds(self, depth: int) -> Array:
        """What a map of this level shows, with a margin."""
        return (
            around(np.array([self._land, *(box.bounds for box in self.insets(depth))])) + 2.5 * self._padding
        )

    def aspect(self, depth: int) -> float:
        """Height over width."""
        left, bottom, right, top = self.bounds(depth)
        return float((top - bottom) / (right - left))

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
            originals = len(owners)
            for box in self.insets(depth):
                if box.source is not None:
                    rows, copies = _enlarged(geometry[:originals], box.source, box.bounds)
                    owners, geometry = np.append(owners, owners[rows]), np.append(geometry, copies)
            self._areas[depth] = Areas(
                owners, geometry, _paths(geometry), np.arange(len(owners)) >= originals
            )
        return self._areas[depth]

    def markers(self, depth: int) -> tuple[Array, Array]:
        """The places of this level that are too small to see, even in a zoom, and a point for each."""
        owners, areas = self._owners(depth), self.areas(depth)
        visible = np.append(np.delete(owners, self._specks), areas.places[areas.in_zoom])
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


def _enlarged(geometry: Array, source: Array, box: Array) -> tuple[Array, Array]:
    """The rows of the shapes that show in `source`, and their parts there, enlarged to fill `box`."""
    cut = shapely.clip_by_rect(geometry, *source)
    rows, scale = np.flatnonzero(shapely.area(cut) > 0), (box[2] - box[0]) / (source[2] - source[0])
    return rows, shapely.transform(cut[rows], lambda xy: (xy - source[:2]) * scale + box[:2])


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
