"""Where classes break, when the user has not said: at round numbers that fit the figures."""

from dataclasses import dataclass

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.indices.parity import Band

_MOST_BREAKS, _MOST_IN_AN_ARM, _MOST_FOR_SUMS = 6, 4, 3
_ROUND_STEPS = np.array([1, 2, 2.5, 5, 10, 20])
# Classes any narrower would make a trifle look like a gulf.
_FINEST_RATIO_STEP = 0.02
# The share of places left beyond the outer breaks at each end, tried in turn until no class is crowded.
_TAILS, _CROWDED = (0.03, 0.1, 0.2, 0.3), 0.4


@dataclass(frozen=True)
class FittedCells:
    """The cells that classes are fitted to.

    every_year  the places of the lowest level in all years, which share the classes
    latest      those of the latest year, of which no class should hold too many
    """

    every_year: Array
    latest: Array

    def of(self, values: Array) -> tuple[Array, Array]:
        """Their finite values. `values` has a cell in each column, and may have a row for each side."""
        every_year, latest = (values.compress(cells, axis=-1) for cells in (self.every_year, self.latest))
        return every_year[np.isfinite(every_year)], latest[np.isfinite(latest)]


def _round_numbers(low: float, high: float, most: int, finest: float) -> list[float]:
    """The multiples of the shortest round step of which no more than `most` lie between two values.

    >>> _round_numbers(3.2, 47, 4, 0)
    [10.0, 20.0, 30.0, 40.0]
    """
    if high - low <= 1e-9 * abs(high):
        return []
    shortest = max((high - low) / (most + 1), finest)
    steps = _ROUND_STEPS * 10 ** np.floor(np.log10(shortest))
    for step in steps[steps >= shortest]:
        ticks = np.round(np.arange(low // step, high // step + 2) * step, 12)
        ticks = ticks[(ticks > low) & (ticks < high)]
        if len(ticks) <= most:
            break
    return ticks.tolist()


def _extended(edges: list[float], values: Array, most: int) -> list[float]:
    """Any breaks to spare go one step further at whichever end has more values beyond it.

    >>> _extended([4.0, 5.0], np.array([1.5, 2.5, 4.5, 5.5]), 3)
    [3.0, 4.0, 5.0]
    """
    while 1 < len(edges) < most:
        step = edges[1] - edges[0]
        low, high = round(edges[0] - step, 12), round(edges[-1] + step, 12)
        under, over = (values < low).sum(), (values > high).sum()
        if not under and not over:
            break
        edges = [low, *edges] if under >= over else [*edges, high]
    return edges


def _fitted(every_year: Array, latest: Array, most: int, finest: float = 0) -> list[float]:
    """Even steps across nearly all the values, or across their bulk where that leaves one class crowded."""
    best: list[float] = []
    latest = latest if len(latest) else every_year
    if not len(latest):
        return best
    fullest, every_year, latest = np.inf, np.sort(every_year), np.sort(latest)
    for values, tail in [(every_year, _TAILS[0]), *((latest, tail) for tail in _TAILS)]:
        low, high = np.interp(np.multiply([tail, 1 - tail], len(values) - 1), np.arange(len(values)), values)
        edges = _extended(_round_numbers(low, high, most, finest), every_year, most)
        share = np.diff([0, *np.searchsorted(latest, edges, side="right"), len(latest)]).max() / len(latest)
        if share < fullest:
            best, fullest = edges, share
        if fullest <= _CROWDED:
            break
    return best


def level_breaks(values: Array, sample: FittedCells) -> list[float]:
    return _fitted(*sample.of(values), _MOST_BREAKS)


def sum_breaks(sums: Array) -> list[float]:
    return _fitted(sums, sums, _MOST_FOR_SUMS)


def gap_breaks(gaps: Array, ways: Array, sample: FittedCells) -> list[float]:
    """The same round numbers on both sides of zero, fitted to the places outside the band."""
    sizes = _fitted(*sample.of(np.where(ways == 0, np.nan, np.abs(gaps))), _MOST_IN_AN_ARM)
    return [*(-size for size in reversed(sizes)), *sizes]


def ratio_breaks(ratios: Array, band: Band, sample: FittedCells) -> list[float]:
    """Round numbers on the side of the band where most places lie, and their inverses on the other.

    >>> everywhere = np.ones(4, dtype=bool)
    >>> ratio_breaks(np.array([0.42, 0.55, 0.7, 0.88]), (0.97, 1.03), FittedCells(everywhere, everywhere))
    [0.5, 0.6, 0.7, 0.8, 1.25, 1.43, 1.67, 2.0]
    """
    low, high = band
    every_year, latest = (own[(own > 0) & ((own < low) | (own > high))] for own in sample.of(ratios))
    folded = np.minimum if (latest < 1).sum() >= (latest > 1).sum() else np.maximum
    edges = _fitted(
        folded(every_year, 1 / every_year), folded(latest, 1 / latest), _MOST_IN_AN_ARM, _FINEST_RATIO_STEP
    )
    pairs = [sorted((edge, round(1 / edge, 2) if edge < 10 else float(f"{1 / edge:.2g}"))) for edge in edges]
    clear = _FINEST_RATIO_STEP * 0.75
    return sorted(
        {edge for pair in pairs if pair[0] < low - clear and pair[1] > high + clear for edge in pair}
    )


def ladder_breaks(people: Array, sample: FittedCells) -> list[float]:
    """1, 3, 10, 30 and so on, since numbers of people span several powers of ten."""
    known = sample.of(np.where(people > 0, people, np.nan))[0]
    low, high = np.quantile(known if len(known) else people[people > 0], [0.05, 0.99])
    ladder = np.outer(10.0 ** np.arange(11), [1, 3]).ravel()
    ladder = ladder[(ladder > low) & (ladder <= high)]
    if len(ladder) > _MOST_BREAKS:
        ladder = ladder[::2]
    return ladder[-_MOST_BREAKS:].tolist()
