"""An indicator over time: a line for each side, or one line for an index or a published ratio."""

from math import ceil

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import quantities
from subnat_gdi.report.figures.axes import SIDE_LOOKS, TEXT, number_axis, side_keys
from subnat_gdi.report.figures.heading import MEASURE
from subnat_gdi.report.figures.legends import Legend
from subnat_gdi.report.figures.paper import INK, Paper
from subnat_gdi.report.figures.topic import Topic

# In inches.
_HEIGHT, _ROOM_FOR_NUMBERS = 3.2, 0.5
_MOST_YEARS_NAMED = 9


def draw_trend(outcome: Outcome, topic: Topic, paper: Paper, margin: float, top: float) -> float:
    """Returns where the chart ends. A line stops where the publisher marks a break in the series."""
    comparison, width = outcome.comparisons.get(topic.name), paper.width - 2 * margin
    series = {"": quantities.values_of(outcome, topic.name)}
    title: Words = topic.scale.title
    if comparison and comparison.indicator.meaning.form != "ratio":
        series, unit = {side: comparison.of(side).value for side in SEXES}, comparison.indicator.unit
        title = Message("figure.each_side")
        title = Message("name.dated", what=title, details=[unit]) if unit else title
    years, cells, note = _cells_over_time(outcome, topic, np.isfinite(sum(series.values())))
    for words in (title, note):
        top = paper.write(words, margin, top, width, MEASURE)
    if len(series) > 1:
        top = Legend(paper, margin, width, TEXT).keys(side_keys(outcome), top + 0.05)
    indent = 0 if paper.is_mirrored else _ROOM_FOR_NUMBERS
    axes = paper.axes(margin + indent, top + 0.1, width - _ROOM_FOR_NUMBERS, _HEIGHT)
    x = _positions(years)
    breaks = np.flatnonzero(comparison.series_break[cells].any(1)) if comparison else np.array([], dtype=int)
    for side, values in series.items():
        y, look = np.median(values[cells], axis=1), SIDE_LOOKS.get(side, {"color": INK, "marker": "o"})
        axes.plot(np.insert(x, breaks, np.nan), np.insert(y, breaks, np.nan), linewidth=1.5, **look)
    named = slice(None, None, -ceil(len(years) / _MOST_YEARS_NAMED))
    axes.set_xticks(x[named], years[named], **TEXT.options("".join(years)))
    axes.margins(y=0.15)
    number_axis(axes, axes.yaxis, outcome.language)
    return top + _HEIGHT + 0.32


def _cells_over_time(outcome: Outcome, topic: Topic, is_known: Array) -> tuple[list[str], Array, Words]:
    """The periods, a row of cells for each, and what those cells are.

    They are the whole place's. Where it has no series, they are of the places with a figure in every period.
    """
    panel, groups = outcome.panel, len(outcome.panel.groups)
    layers = np.arange(len(panel.years)) * groups + topic.layer % groups
    for places in (np.array([topic.within]), panel.place[topic.units]):
        cells = panel.find(np.tile(places, len(layers)), np.repeat(layers, len(places))).reshape(
            len(layers), -1
        )
        known = (cells >= 0) & is_known[cells]
        periods = known.any(1)
        complete = known[periods].all(0)
        if periods.sum() > 1 and complete.any():
            median = Message("figure.median", places=counted(int(complete.sum()), panel.nouns[topic.depth]))
            years = [panel.years[period] for period in np.flatnonzero(periods)]
            return years, cells[periods][:, complete], "" if places[0] == topic.within else median
    raise InputError(Message("figure.no_trend", label=outcome.label(topic.name)))


def _positions(years: list[str]) -> Array:
    """Periods stand as far apart as their first years, or evenly where those do not tell them apart."""
    starts = pd.Series(years).str.extract(r"(\d{4})")[0].to_numpy(dtype=float)
    return starts if (np.diff(starts) > 0).all() else np.arange(len(years), dtype=float)
