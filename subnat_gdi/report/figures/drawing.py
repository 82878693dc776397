"""Shapes in an equal-area projection, and one map of them on a pair of matplotlib axes."""

from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from pyproj import Proj

from subnat_gdi.arrays import Array
from subnat_gdi.geography import display
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.scales import NO_DATA, Scale

INK = "#1d2330"
HATCHES = {"Unstable: too little data": "//////", "Uses a stand-in": "\\\\\\\\"}
FLAGGED = "Flagged by the audit"
_PRINTED_VERTICES = 100_000
_MOST_SHAPES_OUTLINED = 5000


def _paths(geometry: Array) -> list[Path]:
    xy, ring_starts, shape_starts = display.rings(shapely.orient_polygons(geometry))
    codes = np.full(len(xy), Path.LINETO)
    codes[ring_starts[:-1]], codes[ring_starts[1:] - 1] = Path.MOVETO, Path.CLOSEPOLY
    edges = ring_starts[shape_starts]
    return [Path(xy[a:b], codes[a:b]) for a, b in pairwise(edges)]


class Canvas:
    """The polygons inside one place (0 for all), ready to be coloured any number of times."""

    def __init__(self, outcome: Outcome, within: int = 0) -> None:
        assert outcome.join is not None
        self._outcome, panel, shapes = outcome, outcome.panel, outcome.join.shapes
        if within:
            shapes = shapes[
                (shapes["place"] >= 0)
                & (panel.ancestors(panel.places["depth"][within])[shapes["place"]] == within)
            ]
        self._place = shapes["place"].to_numpy()
        self.is_empty = shapes.empty
        if self.is_empty:
            return
        geometry = display.simplified(shapes["geometry"].to_numpy(), _PRINTED_VERTICES)
        west, south, east, north = display.main_frame(geometry)
        if east - west > 200:
            project = Proj(proj="eqearth", over=True)
        else:
            project = Proj(proj="laea", lon_0=(west + east) / 2, lat_0=(south + north) / 2)
        self._geometry = shapely.transform(geometry, lambda xy: np.column_stack(project(*xy.T)))
        framed = shapely.intersects(shapely.envelope(geometry), shapely.box(west, south, east, north))
        self.bounds, self.left_out = shapely.total_bounds(self._geometry[framed]), int((~framed).sum())
        self._cache: dict[int, tuple[Array, list[Path]]] = {}

    @property
    def aspect(self) -> float:
        return float((self.bounds[3] - self.bounds[1]) / (self.bounds[2] - self.bounds[0]))

    def _areas(self, depth: int) -> tuple[Array, list[Path]]:
        """The outlines of one level's places, and of the polygons that belong to none (-1)."""
        if depth not in self._cache:
            panel, geometry = self._outcome.panel, self._geometry
            inside = (self._place >= 0) & (panel.places["depth"].to_numpy()[self._place] >= depth)
            owner = np.where(inside, panel.ancestors(depth)[self._place], -1)
            places = np.unique(owner[inside])
            if len(places) < inside.sum():
                seam = display.typical_size(geometry) / 50
                merged = [
                    shapely.union_all(shapely.make_valid(geometry[owner == p], method="structure"))
                    for p in places
                ]
                # Growing and shrinking closes the slivers between borders that were drawn twice.
                merged = shapely.buffer(
                    shapely.buffer(merged, seam, join_style="mitre"), -seam, join_style="mitre"
                )
                owner, geometry = np.append(places, owner[~inside]), np.append(merged, geometry[~inside])
            self._cache[depth] = owner, _paths(geometry)
        return self._cache[depth]

    def draw(self, axes: Any, name: str, scale: Scale, layer: int, depth: int) -> set[str]:
        """Returns the extra marks that were used, for the legend."""
        outcome, panel = self._outcome, self._outcome.panel
        frame = outcome.indices[name] if name in outcome.indices else outcome.comparisons[name].frame
        places, paths = self._areas(depth)
        cells = panel.find(places, np.full(len(places), layer))
        codes = np.where(cells < 0, -1, scale.codes[cells])
        fine = len(paths) <= _MOST_SHAPES_OUTLINED

        def add(chosen: list[Path], **style: Any) -> None:
            style.setdefault("facecolors", "none")
            axes.add_collection(
                PathCollection(chosen, joinstyle="round", rasterized=not fine, **style), autolim=False
            )

        colours = np.array([*scale.colours, NO_DATA])[codes]
        add(
            paths,
            facecolors=colours,
            edgecolors="#7d828a" if fine else colours,
            linewidths=0.12 if len(paths) > 200 else 0.25,
        )
        used = {"No data"} if (codes < 0).any() else set()
        marks = ((frame["stability"] == "unstable").to_numpy(), frame["stand_in"].to_numpy())
        for (label, hatch), marked in zip(HATCHES.items(), marks, strict=True):
            if len(rows := np.flatnonzero((codes >= 0) & marked[cells])):
                add([paths[row] for row in rows], edgecolors=INK, linewidths=0, hatch=hatch)
                used.add(label)
        audit = outcome.found("audit", name)
        flagged = [] if audit is None else audit["cell"][audit["flag"]].to_numpy()
        for above in range(1, depth + 1):
            places, paths = self._areas(above)
            if above < depth:
                add(
                    [path for path, place in zip(paths, places, strict=True) if place >= 0],
                    edgecolors="#4d535d",
                    linewidths=0.45,
                )
            if len(rows := np.flatnonzero(np.isin(panel.find(places, np.full(len(places), layer)), flagged))):
                add([paths[row] for row in rows], edgecolors=INK, linewidths=1.3)
                used.add(FLAGGED)
        margin = (self.bounds[2:] - self.bounds[:2]) * 0.01
        (left, bottom), (right, top) = self.bounds[:2] - margin, self.bounds[2:] + margin
        axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
        axes.set_axis_off()
        return used
