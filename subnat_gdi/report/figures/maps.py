"""Print-ready maps, alone or as small multiples, with title, legend and source."""

import textwrap
import warnings
from dataclasses import dataclass
from math import ceil
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from subnat_gdi.errors import InputError
from subnat_gdi.messages.terms import counted
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import story
from subnat_gdi.report.figures.drawing import INK, Canvas
from subnat_gdi.report.figures.legends import draw_legend, draw_marks, legend_height
from subnat_gdi.report.scales import Scale, scales_for
from subnat_gdi.text.choices import choose

# Names such as $x^2$ are text, not mathematics.
_STYLE: Any = {
    "text.parse_math": False,
    "text.color": INK,
    "hatch.linewidth": 0.45,
    "svg.hashsalt": "subnat-gdi",
    "pdf.fonttype": 42,
}
_WIDTH, _MARGIN, _MUTED = 7.2, 0.3, "#596070"
MOST_PANELS = 12


@dataclass(frozen=True)
class _Map:
    name: str
    caption: str
    scale: Scale
    layer: int
    depth: int


def _plan(
    outcome: Outcome, name: str, year: str | None, view: str | None, group: str | None, level: str | None
) -> _Map:
    assert outcome.join is not None
    panel, scales = outcome.panel, scales_for(outcome, name)
    scale = scales[choose(view, list(scales), "view")] if view else next(iter(scales.values()))
    usual = panel.cells.iloc[story.opening_cell(outcome, name)]
    year = choose(year, panel.years, "year") if year else usual["year"]
    group = choose(group, panel.groups, "group") if group else usual["group"]
    layer = panel.years.index(year) * len(panel.groups) + panel.groups.index(group)
    depth = panel.depth_of(level) if level else panel.unit_depth((panel.layer == layer) & (scale.codes >= 0))
    return _Map(
        name, ", ".join(filter(None, [year, group])), scale, layer, min(max(depth, 1), outcome.join.depth)
    )


def figure(
    outcome: Outcome,
    canvas: Canvas,
    names: list[str],
    years: list[str | None],
    *,
    view: str | None = None,
    group: str | None = None,
    level: str | None = None,
    bare: bool = False,
) -> Figure:
    """A map for each indicator and year. A `bare` one has no title or source, for a page that has its own."""
    maps = [_plan(outcome, name, year, view, group, level) for name in names for year in years]
    if len(maps) > MOST_PANELS:
        raise InputError(
            f"A figure holds up to {MOST_PANELS} maps, not {len(maps)}. Choose fewer indicators or years."
        )
    first = maps[0].scale
    shared = all((one.scale.colours, one.scale.labels) == (first.colours, first.labels) for one in maps)
    title, subtitle, footer = _words(outcome, canvas, maps, bare)
    columns = min(len(maps), 2 if len(maps) == 4 or not shared or canvas.aspect < 0.6 else 3)
    rows, width = ceil(len(maps) / columns), (_WIDTH - 2 * _MARGIN) / columns
    # All sizes are in inches, from the top left corner.
    margin = 0 if bare else _MARGIN
    map_height = min(width * canvas.aspect, 3.2 if bare else 6.4 if rows == 1 else 2.9)
    caption, legend = 0.42 if len(maps) > 1 else 0, legend_height(first)
    row_height = caption + map_height + (0 if shared else legend) + 0.1
    subtitle_top = margin + 0.27 * len(title) + 0.02
    maps_top = subtitle_top + 0.19 * len(subtitle) + 0.1
    marks_top = maps_top + rows * row_height + (legend if shared else 0)

    with mpl.rc_context(_STYLE):
        page = _Page(marks_top + 0.3 + 0.135 * len(footer) + margin)
        page.write(title, _MARGIN, margin, size=14, weight="bold")
        page.write(subtitle, _MARGIN, subtitle_top, size=9, color=_MUTED)
        used: set[str] = set()
        for number, one in enumerate(maps):
            left, top = _MARGIN + number % columns * width, maps_top + number // columns * row_height
            if caption:
                text = ", ".join(
                    filter(None, [outcome.label(one.name) if len(names) > 1 else "", one.caption])
                )
                lines = textwrap.wrap(text, round(width * 12), max_lines=2)
                page.write(lines, left, top + 0.08, size=8.5, weight="bold")
            axes = page.box(left, top + caption, width - 0.08, map_height)
            used |= canvas.draw(axes, one.name, one.scale, one.layer, one.depth)
            if not shared:
                draw_legend(page.box(left, top + caption + map_height, width - 0.3, legend), one.scale, 6)
        if shared:
            draw_legend(page.box(_MARGIN, marks_top - legend, 4.8 if first.edges else 6.6, legend), first, 8)
        draw_marks(page.box(_MARGIN, marks_top, _WIDTH - 2 * _MARGIN, 0.25), used)
        page.write(footer, _MARGIN, marks_top + 0.36, size=6.8, color=_MUTED, linespacing=1.35)
    return page.figure


def _words(outcome: Outcome, canvas: Canvas, maps: list[_Map], bare: bool) -> list[list[str]]:
    """The lines of the title, the subtitle and the footer."""
    first = maps[0]
    measure = (
        first.scale.title if all(one.scale.title == first.scale.title for one in maps) else first.scale.name
    )
    if bare:
        return [[], textwrap.wrap(f"{outcome.label(first.name)}: {measure[:1].lower()}{measure[1:]}", 95), []]
    title, subtitle = outcome.title, f"{measure}, for {outcome.panel.nouns[first.depth]}"
    if all(one.name == first.name for one in maps):
        title = ", ".join(filter(None, [outcome.label(first.name), first.caption if len(maps) == 1 else ""]))
        subtitle = ". ".join(filter(None, [outcome.study.title, subtitle]))
    footer = [*story.credits(outcome), "Equal-area projection."]
    if canvas.left_out:
        footer.append(f"Not shown: {counted(canvas.left_out, 'remote areas')}.")
    return [textwrap.wrap(title, 58), textwrap.wrap(subtitle, 95), textwrap.wrap(" ".join(footer), 128)]


class _Page:
    def __init__(self, height: float) -> None:
        self._height = height
        self.figure = Figure((_WIDTH, height), facecolor="white")

    def box(self, left: float, top: float, width: float, height: float) -> Any:
        bottom = 1 - (top + height) / self._height
        return self.figure.add_axes((left / _WIDTH, bottom, width / _WIDTH, height / self._height))

    def write(self, lines: list[str], left: float, top: float, **style: Any) -> None:
        self.figure.text(left / _WIDTH, 1 - top / self._height, "\n".join(lines), va="top", **style)


def save(page: Figure, target: Any, kind: str) -> bool:
    """Returns whether the font had every letter."""
    undated = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}[kind]
    with mpl.rc_context(_STYLE), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        page.savefig(target, format=kind, dpi=250, metadata=undated)
    return not any("missing from font" in str(warning.message) for warning in caught)


def standard_figures(outcome: Outcome) -> dict[str, Figure]:
    """A map of each indicator, then small multiples across its years and across the indicators."""
    canvas, panel, names = Canvas(outcome), outcome.panel, [*outcome.comparisons, *outcome.indices]
    figures = {}
    for name in names if not canvas.is_empty else []:
        figures[f"map {name}"] = figure(outcome, canvas, [name], [None])
        known = np.unique(
            panel.cells["year"].cat.codes[next(iter(scales_for(outcome, name).values())).codes >= 0]
        )
        if len(known) > 1:
            spaced = known[np.unique(np.linspace(0, len(known) - 1, 6).round().astype(int))]
            figures[f"map {name} by year"] = figure(
                outcome, canvas, [name], [panel.years[year] for year in spaced]
            )
    if len(names) > 1 and figures:
        figures["maps of indicators"] = figure(outcome, canvas, names[:MOST_PANELS], [None])
    return figures
