"""One map on a pair of axes: fills, hatching, borders, markers, insets and names."""

from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.patches import Rectangle

from subnat_gdi.arrays import Array
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.figures.canvas import Canvas
from subnat_gdi.report.figures.labels import Labeller, brightness
from subnat_gdi.report.figures.legends import MARKS
from subnat_gdi.report.figures.names import MapNames
from subnat_gdi.report.figures.paper import INK, RULE
from subnat_gdi.report.figures.topic import Topic
from subnat_gdi.report.scales import NO_DATA
from subnat_gdi.report.scales.plan import LEFT_OUT, PLAN

_MOST_SHAPES_OUTLINED = 5000
_TOO_DARK_FOR_INK, _LIGHT_BORDER, _DARK_BORDER, _FAINT_BORDER = 0.4, "#ffffff90", INK + "70", INK + "28"
# A marker is too small for hatching, so it gets one stroke of it.
_SLASH = [(-1, -1), (1, 1)]
# In inches, above and below the land together.
ROOM_FOR_NAMES = 0.4
# A place that a plan chooses gets a dot if its side is under this many inches, unless there are many.
_EASILY_MISSED, _MOST_DOTS = 0.07, 300
_MOST_LARGE_DOTS = 15


class MapDrawing:
    """One topic on a canvas. `codes` is the class of each of its areas."""

    def __init__(self, outcome: Outcome, canvas: Canvas, topic: Topic) -> None:
        self._outcome, self._canvas, self.topic = outcome, canvas, topic
        self._areas = canvas.areas(topic.depth)
        self._cells = self._cells_of(self._areas.places)
        self.codes = np.where(self._cells < 0, -1, topic.scale.codes[self._cells])
        self._fills = np.array([*topic.scale.colours, NO_DATA])[self.codes]
        self._marked = self._marked_areas()
        self.has_dots = False

    def _cells_of(self, places: Array) -> Array:
        return self._outcome.panel.find(places, np.full(len(places), self.topic.layer))

    def _marked_areas(self) -> dict[str, Array]:
        name = self.topic.name
        if self.topic.scale.key == PLAN:
            return {mark: np.zeros(len(self.codes), dtype=bool) for mark in ("unstable", "stand_in")}
        if name in self._outcome.indices:
            index = self._outcome.indices[name]
            grades, stand_in = index.stability, index.stand_in
        else:
            comparison = self._outcome.comparisons[name]
            grades, stand_in = comparison.stability, comparison.hatched_stand_in
        painted = self.codes >= 0
        unstable = grades.isin(["unstable", "undefined"])
        return {"unstable": painted & unstable[self._cells], "stand_in": painted & stand_in[self._cells]}

    def _flagged(self, depth: int) -> Array:
        """Which of a level's areas have an average that surely hides opposite gaps, on a map of gaps."""
        audit, places = self._outcome.findings.audit.get(self.topic.name), self._canvas.areas(depth).places
        if audit is None or not self.topic.scale.ways:
            return np.zeros(len(places), dtype=bool)
        return np.isin(self._cells_of(places), audit["cell"][audit["flag"] & audit["holds_across_run"]])

    @property
    def marks(self) -> set[str]:
        """The extra marks that the legend must explain."""
        used = {mark for mark, where in self._marked.items() if where.any()}
        if (self.codes < 0).any():
            used.add("no_data")
        if any(self._flagged(depth).any() for depth in range(1, self.topic.depth + 1)):
            used.add("flagged")
        return used

    def draw(self, axes: Axes, width: float, height: float, *, with_names: bool) -> None:
        """Fill axes of this size, in inches."""
        low, high = self._canvas.bounds(self.topic.depth).reshape(2, 2)
        size = np.array([width, height])
        inch = float(((high - low) / (size - [0, ROOM_FOR_NAMES * with_names])).max())
        (left, bottom), (right, top) = (low + high - size * inch) / 2, (low + high + size * inch) / 2
        axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
        axes.set_axis_off()
        self._paint(axes)
        self._outline(axes)
        self._draw_insets(axes)
        rows, points = self._dotted(inch)
        self.has_dots = bool(len(rows))
        self._draw_markers(
            axes,
            rows,
            points,
            5 if with_names and (len(rows) <= _MOST_LARGE_DOTS or self.topic.scale.key == PLAN) else 3,
        )
        labeller = Labeller(axes, self._areas.geometry, inch, self._outcome.language)
        labeller.keep_clear(points)
        names = MapNames(self._outcome, self._canvas, self.topic, self._fills, labeller)
        names.of_insets()
        if with_names:
            names.of_places()

    def _draw_insets(self, axes: Axes) -> None:
        """A box around each, and one around the part of the map that it enlarges."""
        for inset in self._canvas.insets(self.topic.depth):
            for box, colour in ((inset.bounds, RULE), (inset.source, INK)):
                if box is not None:
                    look: dict[str, Any] = {"fill": False, "edgecolor": colour, "linewidth": 0.5, "zorder": 3}
                    axes.add_patch(Rectangle(tuple(box[:2]), *(box[2:] - box[:2]), **look))

    def _dotted(self, inch: float) -> tuple[Array, Array]:
        """The rows of the areas with a dot, and a point for each. On a plan's map, they are chosen ones."""
        areas = self._areas
        if self.topic.scale.key != PLAN:
            places, points = self._canvas.markers(self.topic.depth)
            return np.array([np.argmax(areas.places == place) for place in places], dtype=int), points
        is_small = np.sqrt(shapely.area(areas.geometry)) < _EASILY_MISSED * inch
        rows = np.flatnonzero((self.codes > LEFT_OUT) & is_small)
        rows = rows if len(rows) <= _MOST_DOTS else rows[:0]
        return rows, shapely.get_coordinates(shapely.point_on_surface(areas.geometry[rows]))

    def _add(self, axes: Axes, paths: list[Any], chosen: Array, **look: Any) -> None:
        if chosen.any():
            is_dense = len(self._areas.paths) > _MOST_SHAPES_OUTLINED
            own = [paths[row] for row in np.flatnonzero(chosen)]
            axes.add_collection(
                PathCollection(own, joinstyle="round", rasterized=is_dense, **look), autolim=False
            )

    def _paint(self, axes: Axes) -> None:
        paths = self._areas.paths
        edges, is_dark = self._fills, brightness(self._fills) < _TOO_DARK_FOR_INK
        if len(paths) <= _MOST_SHAPES_OUTLINED:
            edges = np.where(
                is_dark, _LIGHT_BORDER, _FAINT_BORDER if self.topic.scale.key == PLAN else _DARK_BORDER
            )
        everything, thickness = np.ones(len(paths), dtype=bool), 0.15 if len(paths) > 200 else 0.3
        self._add(axes, paths, everything, facecolor=self._fills, edgecolor=edges, linewidth=thickness)
        for mark, where in self._marked.items():
            self._add(axes, paths, where & ~is_dark, **MARKS[mark])
            self._add(axes, paths, where & is_dark, **MARKS[mark] | {"edgecolor": "white"})

    def _outline(self, axes: Axes) -> None:
        for depth in range(1, self.topic.depth):
            areas = self._canvas.areas(depth)
            self._add(
                axes, areas.paths, areas.places >= 0, facecolor="none", edgecolor="#4d535d", linewidth=0.5
            )
        for depth in range(1, self.topic.depth + 1):
            self._add(axes, self._canvas.areas(depth).paths, self._flagged(depth), **MARKS["flagged"])

    def _draw_markers(self, axes: Axes, rows: Array, points: Array, size: float) -> None:
        for row, point in zip(rows, points, strict=True):
            look: dict[str, Any] = {"markersize": size, "markeredgecolor": INK, "markeredgewidth": 0.5}
            axes.plot(*point, "o", markerfacecolor=self._fills[row], zorder=4.5, **look)
            if self._marked["unstable"][row]:
                axes.plot(*point, marker=_SLASH, zorder=4.6, **look)
