"""Places as dots on a line, with their intervals: the picture for a run that has no boundaries."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from subnat_gdi.arrays import Array
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.figures.legends import Legend
from subnat_gdi.report.figures.paper import INK, MUTED, RULE, Paper, Style, drawable, wrap
from subnat_gdi.report.opening import opening_units
from subnat_gdi.report.scales import PARITY, main_scale

MOST_PLACES = 24
# In inches.
_ROW, _NAMES = 0.18, 1.9
_MEASURE, _TEXT = Style(8.5, MUTED), Style(7.5)
_TICKS = MaxNLocator(7, steps=[1, 2, 5, 10])


def charted_cells(outcome: Outcome, name: str) -> Array:
    """The firm places from lowest to highest; of many, those at the two ends."""
    cells = opening_units(outcome, name)
    cells = cells[np.argsort(naming.values_of(outcome, name)[cells], kind="stable")]
    if len(cells) <= MOST_PLACES:
        return cells
    return np.concatenate([cells[: MOST_PLACES // 2], cells[-MOST_PLACES // 2 :]])


def dot_chart(outcome: Outcome, name: str, cells: Array, width: float) -> Figure:
    """A row for each cell, in the colours that a map would give it."""
    paper, scale = Paper(width, outcome.language), main_scale(outcome, name)
    top = paper.write(scale.title, 0.02, 0, width, _MEASURE) + 0.05
    top = Legend(paper, 0.02, width - 0.04, _TEXT).classes(scale, scale.codes[cells], top) + 0.1
    rows, values = np.arange(len(cells)), naming.values_of(outcome, name)[cells]
    for row, place in zip(rows, naming.place_names(outcome, cells), strict=True):
        first_line = wrap(drawable(outcome.language.say(place)), _TEXT, _NAMES - 0.1)[:1]
        paper.write("".join(first_line), 0.02, top + row * _ROW + 0.015, _NAMES, _TEXT)

    axes = paper.axes(_NAMES + 0.15, top, width - _NAMES - 0.35, len(cells) * _ROW)
    fills = np.array(scale.colours)[scale.codes[cells]]
    axes.scatter(values, rows, s=30, c=fills, edgecolors=INK, linewidths=0.5, zorder=3)
    if comparison := outcome.comparisons.get(name):
        axes.axvspan(*comparison.band, color=PARITY, zorder=0)
        axes.axvline(1, color=RULE, linewidth=0.6)
        # A very wide interval runs off the chart, rather than squeeze the dots together.
        axes.margins(x=0.12)
        axes.set_xlim(axes.get_xlim())
        axes.hlines(rows, comparison.low[cells], comparison.high[cells], color=RULE, linewidth=1)
    axes.set(ylim=(len(cells) - 0.5, -0.5))
    low, high = axes.get_xlim()
    ticks = [tick for tick in _TICKS.tick_values(low, high) if max(low, 0) <= tick <= high]
    axes.set_xticks(ticks, [outcome.language.number(tick, "g") for tick in ticks], **_TEXT.options(""))
    axes.set_yticks(rows, [])
    axes.grid(axis="y", color="#e6e8eb", linewidth=0.4)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return paper.finish(top + len(cells) * _ROW + 0.22)
