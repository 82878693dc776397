"""Straight lines through each place's own comparable periods."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from subnat_gdi.arrays import Array, any_known, fill, log
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.pooling import NEARLY_ALL
from subnat_gdi.panel.model import Panel
from subnat_gdi.reading.cells.periods import read_period

FEWEST_PERIODS = 5
# How often a straight series is taken for a bent one.
_FALSE_BENDS = 0.01


@dataclass(frozen=True)
class FittedLine:
    """For each run: the line's value in its first and last periods, and the 95% margin of the move."""

    start: Array
    end: Array
    margin: Array


@dataclass(frozen=True)
class Bend:
    """For each run: `way` is 1 if it sags below its line, -1 if it arches over it, and 0 if it is straight.

    `noise` is the 95% margin of the difference between two periods, going by the steps between them.
    """

    way: Array
    noise: Array


@dataclass(frozen=True, eq=False)
class Runs:
    """The series long enough for a line. A run is one place and group's periods of one definition.

    cells  in order of run, and of time within each
    run    the run of each of those cells
    time   its period, in years
    """

    cells: Array
    run: Array
    time: Array

    @cached_property
    def length(self) -> Array:
        return np.bincount(self.run)

    @cached_property
    def last(self) -> Array:
        """The position in `cells` of each run's last period."""
        return np.cumsum(self.length) - 1

    @cached_property
    def first(self) -> Array:
        return self.last - self.length + 1

    def of_cells(self, size: int) -> Array:
        """The run of each of the panel's cells, or -1."""
        found = np.full(size, -1)
        found[self.cells] = self.run
        return found

    def total(self, values: Array) -> Array:
        """Each run's sum of values that are in the order of `cells`."""
        return np.add.reduceat(values, self.first, dtype=float)

    @cached_property
    def _centred_time(self) -> tuple[Array, Array]:
        """Each period's distance from its run's mean time, and each run's sum of their squares."""
        time = self.time - np.repeat(self.total(self.time) / self.length, self.length)
        return time, self.total(time**2)

    def fit(self, values: Array, variance: Array) -> FittedLine:
        """The least-squares line through a column of the panel.

        The scatter about it is taken as no less than the column's sampling `variance`, where that is known.
        """
        time, squares = self._centred_time
        mean, slope, residuals = self._line(values[self.cells])
        scatter = self._scatter(residuals, variance, terms=2)
        start, end = time[self.first], time[self.last]
        margin = self._critical(0.05, terms=2) * np.sqrt(scatter / squares) * (end - start)
        return FittedLine(mean + slope * start, mean + slope * end, margin)

    def bend(self, values: Array, variance: Array) -> Bend:
        """Whether a parabola fits a column better than a line does, beyond chance."""
        curve, residuals = self._line(self._centred_time[0] ** 2)[2], self._line(values[self.cells])[2]
        squares = self.total(curve**2)
        curvature = self.total(curve * residuals) / squares
        residuals -= curvature[self.run] * curve
        scatter = self._scatter(residuals, variance, terms=3)
        # The floor keeps an exact line from bending through the rounding of floats.
        reach = self._critical(_FALSE_BENDS, terms=3) * np.sqrt((scatter + 1e-18) / squares)
        way = np.where(np.abs(curvature) > reach, np.sign(curvature), 0).astype(int)
        steps = np.diff(residuals, prepend=0) / np.sqrt(2)
        steps[self.first] = 0
        return Bend(way, self._critical(0.05, terms=3) * np.sqrt(2 * self._scatter(steps, variance, terms=3)))

    def _line(self, y: Array) -> tuple[Array, Array, Array]:
        """Each run's mean and slope, and each period's residual. `y` is in the order of `cells`."""
        (time, squares), mean = self._centred_time, self.total(y) / self.length
        y = y - mean[self.run]
        slope = self.total(time * y) / squares
        return mean, slope, y - slope[self.run] * time

    def _scatter(self, residuals: Array, variance: Array, terms: int) -> Array:
        scatter = self.total(residuals**2) / (self.length - terms)
        if not any_known(variance):
            return scatter
        return np.maximum(scatter, self.total(fill(variance[self.cells], 0)) / self.length)

    def _critical(self, false_alarm: float, terms: int) -> Array:
        return stdtrit(np.arange(self.length.max()), 1 - false_alarm / 2)[self.length - terms]


def find_runs(comparison: Comparison, panel: Panel, intact: Array) -> Runs | None:
    """The runs of five or more firm figures, if there are any.

    A run ends at a break that the publisher marks. A pooled figure belongs with those pooled from the same
    units, unless its place is `intact`: known to keep its territory whatever its units.
    """
    if len(panel.years) < FEWEST_PERIODS:
        return None
    year = panel.cells["year"].cat.codes.to_numpy()
    series = series_of(panel)
    in_order = np.lexsort([year, series])
    breaks = breaks_so_far(comparison, panel)
    is_whole = ~comparison.pooled | (intact[panel.place] & (comparison.coverage >= NEARLY_ALL))
    members = np.where(is_whole, -1, comparison.members)

    is_dated = np.array(list(map(bool, panel.years)))[year]
    is_firm = comparison.usable & (comparison.degrees_of_freedom != 0) & ~comparison.copied
    cells = in_order[(is_firm & is_dated & np.isfinite(log(comparison.relative)))[in_order]]
    cells = cells[np.lexsort([members[cells], breaks[cells], series[cells]])]
    starts = np.any([np.diff(key[cells], prepend=-2) != 0 for key in (series, breaks, members)], axis=0)
    run = np.cumsum(starts) - 1
    is_long = np.bincount(run)[run] >= FEWEST_PERIODS
    if not is_long.any():
        return None
    cells = cells[is_long]
    return Runs(cells, pd.factorize(run[is_long])[0], _in_years(panel.years)[year[cells]])


def series_of(panel: Panel) -> Array:
    """For each cell, a number shared by all the periods of its place and group."""
    return panel.place.astype(np.int64) * len(panel.groups) + panel.layer % len(panel.groups)


def breaks_so_far(comparison: Comparison, panel: Panel) -> Array:
    """A number that two periods of a series share unless the publisher marks a break between them."""
    breaks = np.zeros(len(comparison), dtype=int)
    if comparison.series_break.any():
        in_order = np.lexsort([panel.layer, series_of(panel)])
        breaks[in_order] = np.cumsum(comparison.series_break[in_order])
    return breaks


def _in_years(labels: list[str]) -> Array:
    """When each period was. Periods that are not dates, such as survey rounds, are evenly spaced."""
    is_dated = np.array(list(map(bool, labels)))
    times = np.full(len(labels), np.nan)
    for position, period in enumerate(map(read_period, labels)):
        if period:
            year, month, day, _ = period.order
            within = 0 if period.part == "year" else (month - 1) / 12 + day / 366
            times[position] = year + within
    return times if (np.diff(times[is_dated]) > 0).all() else np.arange(len(labels), dtype=float)
