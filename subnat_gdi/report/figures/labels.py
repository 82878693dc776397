"""Names on a map, none of which touches another."""

from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from subnat_gdi.arrays import Array
from subnat_gdi.report.figures.paper import INK, MUTED, Style, drawable, text_width, wrap

PLAIN, BOLD = Style(6.2), Style(6.8, weight="bold")
_LONGEST_LABEL = 1.5
# How far from its place a name may stand, in inches, and in how many directions.
_DISTANCES, _DIRECTIONS = (0.1, 0.22, 0.38, 0.6, 0.85), 16
_SHARE_INSIDE, _DARK_FILL = 0.97, 0.52


class Labeller:
    """Writes names on one map, each where there is still room.

    Parameters
    ----------
    shapes
        Everything that is drawn, in the axes' units.
    inch
        An inch of paper, in those units.
    """

    def __init__(self, axes: Axes, shapes: Array, inch: float) -> None:
        self._axes, self._inch, self._land = axes, inch, shapely.STRtree(shapes)
        (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
        self._frame = shapely.box(left, bottom, right, top)
        self._taken: list[shapely.Geometry] = []

    def keep_clear(self, points: Array) -> None:
        """No name will cover these points."""
        self._taken += list(shapely.buffer(shapely.points(points), 0.045 * self._inch))

    def inside(self, name: str, shape: shapely.Geometry, fill: str, style: Style) -> bool:
        """Write a name within its own shape, on one line or two, if it fits."""
        style = Style(style.size, INK if brightness(fill)[0] > _DARK_FILL else "white", style.weight)
        centre, name = centre_of(shape), drawable(name)
        arrangements = [[name]]
        if " " in name:
            widest_word = max(text_width(word, style) for word in name.split())
            arrangements.append(wrap(name, style, max(widest_word, 0.62 * text_width(name, style))))
        for lines in arrangements:
            box = self._boxes(centre[None], lines, style)[0]
            within = shapely.clip_by_rect(shape, *box.bounds).area
            if len(lines) <= 2 and within > _SHARE_INSIDE * box.area and self._are_free(np.array([box]))[0]:
                self._write(lines, centre, style, box)
                return True
        return False

    def beside(self, name: str, point: Array, style: Style) -> None:
        """Write a name near a point with a line to it, off the land if that is close."""
        lines = wrap(name, style, _LONGEST_LABEL)[:2]
        if not lines:
            return
        angles = np.linspace(0, 2 * np.pi, _DIRECTIONS, endpoint=False)
        ways = np.tile(np.column_stack([np.cos(angles), np.sin(angles)]), (len(_DISTANCES), 1))
        distances = np.repeat(_DISTANCES, _DIRECTIONS)
        ends = point + ways * distances[:, None] * self._inch
        centres = ends + ways / np.abs(ways).max(1, keepdims=True) * self._half_size(lines, style)
        boxes = self._boxes(centres, lines, style)
        leaders = shapely.linestrings(np.stack([point + ways * 0.05 * self._inch, ends], axis=1))
        on_land = np.isin(np.arange(len(boxes)), self._land.query(boxes, "intersects")[0])
        cost = np.where(self._are_free(boxes) & self._are_free(leaders), distances + 0.7 * on_land, np.inf)
        best = cost.argmin()
        if np.isfinite(cost[best]):
            self._lead(point, ends[best])
            self._write(lines, centres[best], style, boxes[best], backed=on_land[best])
            self._taken.append(leaders[best])

    def caption(self, text: str, frame: Array) -> None:
        """Write an inset's name along its box, above it or below."""
        style, (left, bottom, right, top) = Style(6.3, MUTED), frame
        lines = wrap(text, style, max((right - left) / self._inch, 0.8))[:3]
        across, up = self._half_size(lines, style)
        centres = np.array(
            [(x, y) for y in (top + up, bottom - up, top - up) for x in (left + across, right - across)]
        )
        boxes = self._boxes(centres, lines, style)
        on_land = np.isin(np.arange(len(boxes)), self._land.query(boxes, "intersects")[0])
        cost = np.where(self._are_free(boxes), on_land, np.inf)
        if np.isfinite(cost.min()):
            self._write(lines, centres[cost.argmin()], style, boxes[cost.argmin()])

    def _lead(self, point: Array, end: Array) -> None:
        """A line from a place to its name, edged in white so that it shows on the darkest fill."""
        for colour, width in (("white", 1.1), (INK, 0.45)):
            dot = {"marker": ".", "markevery": [0], "markersize": 2 + width, "markeredgewidth": width}
            look: dict[str, Any] = {"color": colour, "linewidth": width, "zorder": 4, **dot}
            self._axes.plot(*np.column_stack([point, end]), **look)

    def _half_size(self, lines: list[str], style: Style) -> Array:
        width = max(text_width(line, style) for line in lines) + 0.04
        return np.array([width, len(lines) * style.line_height]) * self._inch / 2

    def _boxes(self, centres: Array, lines: list[str], style: Style) -> Array:
        half = self._half_size(lines, style)
        return shapely.box(*(centres - half).T, *(centres + half).T)

    def _are_free(self, shapes: Array) -> Array:
        taken = np.array(self._taken, dtype=object)
        return shapely.covers(self._frame, shapes) & ~shapely.intersects(shapes[:, None], taken).any(1)

    def _write(
        self, lines: list[str], centre: Array, style: Style, box: shapely.Geometry, backed: bool = False
    ) -> None:
        # A halo would turn the letters into outlines in SVG.
        backing = {"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 0.8} if backed else None
        text, (x, y) = "\n".join(lines), centre
        self._axes.text(
            x,
            y,
            text,
            ha="center",
            va="center",
            bbox=backing,
            linespacing=1.1,
            zorder=5,
            **style.options(text),
        )
        self._taken.append(box)


def centre_of(shape: shapely.Geometry) -> Array:
    """The point of a shape that is furthest from its edges."""
    radius = shapely.maximum_inscribed_circle(shape, np.sqrt(shape.area) / 30)
    return shapely.get_coordinates(radius)[0]


def brightness(fills: Any) -> Array:
    """From 0 for black to 1 for white."""
    return to_rgba_array(fills)[:, :3] @ [0.299, 0.587, 0.114]
