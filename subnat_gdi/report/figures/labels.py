"""Names on a map. Each is inside its own place or off the land, and none touches another."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Language
from subnat_gdi.report.figures.leaders import Spots, choose_spots, touch
from subnat_gdi.report.figures.paper import INK, MUTED, TextStyle, directed, drawable, text_width, wrap

PLAIN, BOLD = TextStyle(6.2), TextStyle(7, weight="bold")
_LONGEST_LABEL = 1.2
# How far from its place a name may stand, in inches, and in how many directions.
_DISTANCES, _DIRECTIONS = 0.1 * 1.2 ** np.arange(20), 40
_DARK_FILL = 0.52
# The room kept around a dot, in inches.
_DOT = 0.045


@dataclass(frozen=True)
class Label:
    """A name, any figure under it, and the point of its place that a line leads to."""

    name: str
    detail: str
    point: Array
    style: TextStyle


class Labeller:
    """Writes names on one map, each where there is still room.

    Parameters
    ----------
    shapes
        Everything that is drawn, in the axes' units.
    inch
        An inch of paper, in those units.
    """

    def __init__(self, axes: Axes, shapes: Array, inch: float, language: Language) -> None:
        self._language = language
        self._axes, self._inch, self._land = axes, inch, shapely.STRtree(shapes)
        (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
        self._frame = shapely.box(left, bottom, right, top)
        self._taken: list[shapely.Geometry] = []
        self._frames: list[shapely.Geometry] = []

    def keep_clear(self, points: Array) -> None:
        """No name will cover these points."""
        self._taken += list(shapely.buffer(shapely.points(points), _DOT * self._inch))

    def keep_out(self, bounds: Array) -> None:
        """A name stands in this box only inside its place, and no line crosses it from outside."""
        self._frames.append(shapely.box(*bounds))

    def inside(self, name: str, detail: str, shape: shapely.Geometry, fill: str, style: TextStyle) -> bool:
        """Write a name, on one line or two, and any detail under it, if they fit within its own shape."""
        style = TextStyle(style.size, INK if brightness(fill)[0] > _DARK_FILL else "white", style.weight)
        centre, name = centre_of(shape), drawable(name)
        arrangements = [[name]]
        if " " in name:
            widest_word = max(text_width(word, style) for word in name.split())
            arrangements.append(wrap(name, style, max(widest_word, 0.62 * text_width(name, style))))
        for lines in arrangements:
            lines, is_short = [*lines, *filter(None, [detail])], len(lines) <= 2
            box = self._boxes(centre[None], lines, style)
            if is_short and shape.covers(box[0]) and self._are_free(box)[0]:
                self._write(lines, centre, style, box[0])
                return True
        return False

    def beside(self, labels: list[Label]) -> list[bool]:
        """Write names off the land, each with a line to its place. Returns which of them found room."""
        texts = [
            [*wrap(one.name, one.style, _LONGEST_LABEL)[:3], *filter(None, [one.detail])] for one in labels
        ]
        dots = shapely.buffer(
            shapely.points(np.reshape([one.point for one in labels], (-1, 2))), _DOT * self._inch
        )
        spots = [
            self._spots(one, lines, list(np.delete(dots, own)))
            for own, (one, lines) in enumerate(zip(labels, texts, strict=True))
        ]
        chosen = choose_spots(spots)
        for label, lines, own, spot in zip(labels, texts, spots, chosen, strict=True):
            if spot is not None:
                self._lead(label.point, shapely.get_coordinates(own.leaders[spot])[-1])
                self._write(
                    lines, shapely.get_coordinates(own.boxes[spot].centroid)[0], label.style, own.boxes[spot]
                )
                self._taken.append(own.leaders[spot])
        return [spot is not None for spot in chosen]

    def _spots(self, label: Label, lines: list[str], other_dots: list[shapely.Geometry]) -> Spots:
        """A long line costs much more than a short one, and one that passes another's dot is confusing."""
        if not lines:
            return Spots(*np.empty((3, 0)))
        angles = np.linspace(0, 2 * np.pi, _DIRECTIONS, endpoint=False)
        ways = np.tile(np.column_stack([np.cos(angles), np.sin(angles)]), (len(_DISTANCES), 1))
        lengths, point = np.repeat(_DISTANCES, _DIRECTIONS), label.point
        ends = point + ways * lengths[:, None] * self._inch
        # A figure must be nearer to its own name than to the next.
        half = self._half_size(lines, label.style) + np.array([0, _DOT / 2 * bool(label.detail)]) * self._inch
        centres = ends + ways / np.abs(ways).max(1, keepdims=True) * half
        boxes = shapely.box(*(centres - half).T, *(centres + half).T)
        leaders = shapely.linestrings(np.stack([point + ways * 0.06 * self._inch, ends], axis=1))
        others = [frame for frame in self._frames if not shapely.intersects_xy(frame, *point)]
        is_fit = self._are_free(boxes) & self._are_free(leaders) & ~touch(leaders, others)
        fit = np.flatnonzero(is_fit & ~touch(boxes, list(shapely.buffer(self._frames, _DOT * self._inch))))
        fit = np.delete(fit, self._land.query(boxes[fit], "intersects")[0])
        costs = lengths[fit] ** 2 + touch(leaders[fit], other_dots)
        order = np.argsort(costs, kind="stable")
        return Spots(boxes[fit[order]], leaders[fit[order]], costs[order])

    def caption(self, text: str, frame: Array) -> None:
        """Write an inset's name along its box, wherever it lies on no land and no other box."""
        style, (left, bottom, right, top) = TextStyle(6.3, MUTED), frame
        others = [other for other in self._frames if not other.equals(shapely.box(*frame))]
        longest = max(text_width(word, style) for word in text.split()) + 0.01
        for width in (max((right - left) / self._inch, 0.9), max(longest, 0.5)):
            lines = wrap(text, style, width)
            across, up = self._half_size(lines, style)
            xs, ys = (left + across, right - across, (left + right) / 2), (top + up, bottom - up)
            sideways = [(x, y) for x in (right + across, left - across) for y in (top - up, bottom + up)]
            within = [(x, y) for y in (top - up, bottom + up) for x in xs]
            centres = np.array([*((x, y) for y in ys for x in xs), *sideways, *within])
            boxes = self._boxes(centres, lines, style)
            for spot in np.flatnonzero(self._are_free(boxes) & ~touch(boxes, others)):
                if not self._is_on_land(shapely.buffer(boxes[spot], -0.01 * self._inch)):
                    return self._write(lines, centres[spot], style, boxes[spot])

    def _is_on_land(self, box: shapely.Geometry) -> bool:
        return bool(len(self._land.query(box, "intersects")))

    def _lead(self, point: Array, end: Array) -> None:
        """A line from a place to its name, edged in white so that it shows on the darkest fill."""
        for colour, width in (("white", 1.1), (INK, 0.45)):
            dot = {"marker": ".", "markevery": [0], "markersize": 2 + width, "markeredgewidth": width}
            look: dict[str, Any] = {"color": colour, "linewidth": width, "zorder": 4, **dot}
            self._axes.plot(*np.column_stack([point, end]), **look)

    def _half_size(self, lines: list[str], style: TextStyle) -> Array:
        width = max(text_width(line, style) for line in lines) + 0.04
        return np.array([width, len(lines) * style.line_height]) * self._inch / 2

    def _boxes(self, centres: Array, lines: list[str], style: TextStyle) -> Array:
        half = self._half_size(lines, style)
        return shapely.box(*(centres - half).T, *(centres + half).T)

    def _are_free(self, shapes: Array) -> Array:
        return shapely.covers(self._frame, shapes) & ~touch(shapes, self._taken)

    def _write(self, lines: list[str], centre: Array, style: TextStyle, box: shapely.Geometry) -> None:
        text, (x, y) = "\n".join(directed(line, self._language) for line in lines), centre
        self._axes.text(
            x, y, text, ha="center", va="center", linespacing=1.1, zorder=5, **style.options(text)
        )
        self._taken.append(box)


def centre_of(shape: shapely.Geometry) -> Array:
    """The point of a shape that is furthest from its edges."""
    radius = shapely.maximum_inscribed_circle(shape, np.sqrt(shape.area) / 30)
    return shapely.get_coordinates(radius)[0]


def brightness(fills: Any) -> Array:
    """From 0 for black to 1 for white."""
    return to_rgba_array(fills)[:, :3] @ [0.299, 0.587, 0.114]
