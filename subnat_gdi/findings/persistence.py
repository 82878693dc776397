"""Each place over all its periods: its trend, how often it lies outside the band, and its spikes."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, categorical, log
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings.digits import ratio_words
from subnat_gdi.findings.lines import Runs, series_of
from subnat_gdi.findings.movement import LEAST_MOVE
from subnat_gdi.messages import Message
from subnat_gdi.messages.terms import Sides
from subnat_gdi.panel.model import SEXES, Indicator, Panel

DIRECTIONS = ("falling", "none_detected", "rising", "turned")


def series(comparison: Comparison, panel: Panel, runs: Runs, spikes: Array, changed: Array) -> pd.DataFrame:
    """A row for each place and group's latest run, keyed by its last cell.

    `spikes` holds cells. A place that `changed` its territory at some unknown time has no row.
    """
    first, last = runs.cells[runs.first], runs.cells[runs.last]
    position = comparison.band_position[runs.cells]
    below, above = (runs.total(position == way).astype(int) for way in (-1, 1))
    sides = [comparison.indicator.side_behind(way) for way in (-1, 1)]
    behind = np.array([count * bool(side) for count, side in zip((below, above), sides, strict=True)])
    # Where each side is behind equally often, the latest period decides.
    is_above = np.where(behind[0] == behind[1], comparison.relative[last] > 1, behind[1] > behind[0])
    codes = np.array([SEXES.index(side) if side else -1 for side in sides])[is_above * 1]

    line = runs.fit(log(comparison.relative), comparison.own_log_variance)
    move, span = line.end - line.start, runs.time[runs.last] - runs.time[runs.first]
    has_moved = (np.abs(move) > line.margin) & (np.abs(np.exp(line.end) - np.exp(line.start)) >= LEAST_MOVE)
    years, turn = panel.cells["year"].array, _turning_cells(comparison, runs)
    direction = np.where(turn < 0, 1 + has_moved * np.sign(move).astype(int), DIRECTIONS.index("turned"))
    rows = pd.DataFrame(
        {
            "cell": last,
            "first_year": years[first],
            "last_year": years[last],
            "n_periods": runs.length,
            "n_below": below,
            "n_above": above,
            "disadvantaged": categorical(np.where(behind.any(0), codes, -1), SEXES),
            "n_behind": pd.Series(behind.max(0), dtype="Int64").where(np.full(len(last), any(sides))),
            "trend": move / span,
            "trend_low": (move - line.margin) / span,
            "trend_high": (move + line.margin) / span,
            "direction": categorical(direction, DIRECTIONS),
            "turning_year": years.take(turn, allow_fill=True),
            "turning_ratio": np.where(turn < 0, np.nan, comparison.ratio[turn]),
            "n_spikes": runs.total(np.isin(runs.cells, spikes)).astype(int),
        }
    )
    in_order = np.argsort(years.codes[last], kind="stable")
    is_latest = ~pd.Index(series_of(panel)[last[in_order]]).duplicated(keep="last")
    latest = np.sort(in_order[is_latest])
    return rows.iloc[latest[~changed[panel.place[last[latest]]]]]


def _turning_cells(comparison: Comparison, runs: Runs) -> Array:
    """The cell at which each run's ratio turned back, or -1.

    It is the trough of a run that sags, or the peak of one that arches, if both ends lie clearly beyond it.
    A period stands for the median of itself and those beside it, so that a spike is no turn.
    """
    values = log(comparison.relative)
    bend, own = runs.bend(values, comparison.own_log_variance), values[runs.cells]
    depth = bend.way[runs.run] * np.median([np.roll(own, 1), own, np.roll(own, -1)], axis=0)
    depth[runs.first] = depth[runs.last] = np.inf
    turn = np.lexsort([bend.way[runs.run] * own, depth, runs.run])[runs.first]
    nearer_end = np.minimum(*(bend.way * (own[end] - own[turn]) for end in (runs.first, runs.last)))
    least = np.maximum(bend.noise, (comparison.band[1] - comparison.band[0]) / 2)
    return np.where(nearer_end > least, runs.cells[turn], -1)


def persistence_words(row: Any, indicator: Indicator, sides: Sides) -> Message:
    """A row of `series`, as `itertuples` gives it, in a sentence."""
    span = Message("series.span", count=row.n_periods, start=row.first_year, end=row.last_year)
    if row.disadvantaged in SEXES:
        people = sides.people(row.disadvantaged, indicator.meaning.people)
        return Message("series.behind", people=people, number=int(row.n_behind), span=span)
    if not row.n_below and not row.n_above:
        return Message("series.inside", span=span)
    way, number = ("below", row.n_below) if row.n_below >= row.n_above else ("above", row.n_above)
    return Message(f"series.{way}", number=number, span=span)


def spike_words(row: Any, year: str) -> Message:
    """A row of `spikes` in a sentence."""
    return Message(
        "series.spike", year=year, ratio=ratio_words(row.ratio), expected=ratio_words(row.expected_ratio)
    )
