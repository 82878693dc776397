"""How a figure moved between two ends: two periods, or the two ends of a line through many."""

from dataclasses import dataclass

import numpy as np

from subnat_gdi.arrays import Array, fill
from subnat_gdi.findings.lines import Runs

# A smaller move is no change: in a ratio, in a proportion as a share of the whole, or in a level's logarithm.
LEAST_MOVE = 0.005


@dataclass(frozen=True)
class Move:
    """A figure at each end. `margin` is the 95% margin of the difference, and missing if it is not known."""

    start: Array
    end: Array
    margin: Array

    @property
    def size(self) -> Array:
        return self.end - self.start

    @property
    def is_beyond_noise(self) -> Array:
        return np.abs(self.size) > fill(self.margin, 0)


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each place and group's cell in the first period and in the last; -1 where it has none."""

    before: Array
    after: Array

    def of(self, values: Array) -> tuple[Array, Array]:
        """A column's values in the two periods."""
        absent = False if values.dtype == bool else np.nan
        start, end = (np.where(cells < 0, absent, values[cells]) for cells in (self.before, self.after))
        return start, end

    def both(self, flags: Array) -> Array:
        return np.logical_and(*self.of(flags))

    def either(self, flags: Array) -> Array:
        return np.logical_or(*self.of(flags))


@dataclass(frozen=True, eq=False)
class Ends:
    """
    run       for each pair, the run that shows its noise, or -1
    on_line   whether that run's line gives its ends, in place of the two periods
    critical  how many standard errors make a margin between the two periods
    """

    pairs: Pairs
    runs: Runs | None
    run: Array
    on_line: Array
    critical: Array

    def move(self, values: Array, variance: Array) -> Move:
        """How a column moved, given each cell's sampling variance."""
        start, end = self.pairs.of(values)
        margin = self.critical * np.sqrt(np.add(*self.pairs.of(variance)))
        if self.runs:
            line, run = self.runs.fit(values, variance), self.run[self.on_line]
            for column, fitted in ((start, line.start), (end, line.end), (margin, line.margin)):
                column[self.on_line] = fitted[run]
        if self.runs and (off_line := (self.run >= 0) & ~self.on_line).any():
            noise = self.runs.bend(values, variance).noise[self.run[off_line]]
            margin[off_line] = np.fmax(margin[off_line], noise)
        return Move(start, end, margin)
