"""Where classes break, when the user has not said."""

import numpy as np

from subnat_gdi.arrays import Array

GPI_STEPS = (0.25, 0.5, 0.75, 0.9)
_GDI_STEPS = ((0.8, 0.85, 0.9, 0.95), (0.7, 0.75, 0.8, 0.9), (0.5, 0.6, 0.7, 0.85))
_MOST_BREAKS, _MOST_GAP_BREAKS = 6, 4
_ROUND_STEPS = np.array([1, 2, 2.5, 5, 10, 20])
# The middle class of a gap is this part of a step, either side of zero.
_SMALL_GAP = 0.2


def gdi_steps(ratios: Array) -> tuple[float, ...]:
    """The finest breaks that do not leave most places in the darkest class.

    >>> gdi_steps(np.array([0.72, 0.78, 0.83]))
    (0.7, 0.75, 0.8, 0.9)
    """
    known = ratios[np.isfinite(ratios)]
    typical = np.median(known) if len(known) else 1
    return next((steps for steps in _GDI_STEPS if typical >= steps[0]), _GDI_STEPS[-1])


def mirrored(steps: tuple[float, ...]) -> list[float]:
    """Breaks under 1 and their inverses, so that like distances from parity get like depths of colour.

    >>> mirrored((0.5, 0.9))
    [0.5, 0.9, 1.11, 2.0]
    """
    return [*steps, *(round(1 / step, 2) for step in reversed(steps))]


def _round_numbers(low: float, high: float, most: int) -> list[float]:
    """As matplotlib's MaxNLocator gives them, whose import would add a tenth to a run with no figures.

    >>> _round_numbers(3.2, 47, 4)
    [10.0, 20.0, 30.0, 40.0]
    """
    if high <= low:
        return []
    shortest = (high - low) / (most + 1)
    steps = _ROUND_STEPS * 10 ** np.floor(np.log10(shortest))
    step = steps[steps >= shortest][0]
    ticks = np.round(np.arange(low // step, high // step + 2) * step, 12)
    return ticks[(ticks > low) & (ticks <= high)][:most].tolist()


def even_breaks(values: Array) -> list[float]:
    """Round numbers across all but the most extreme values."""
    known = values[np.isfinite(values)]
    if not len(known):
        return []
    low, high = np.quantile(known, [0.02, 0.98])
    return _round_numbers(low, high, _MOST_BREAKS)


def gap_breaks(gaps: Array) -> list[float]:
    """The same round numbers on both sides of zero."""
    sizes = np.abs(gaps[np.isfinite(gaps)])
    steps = _round_numbers(0, np.quantile(sizes, 0.95), _MOST_GAP_BREAKS) if len(sizes) else []
    if not steps:
        return [0]
    positive = [round(steps[0] * _SMALL_GAP, 12), *steps]
    return [*(-step for step in reversed(positive)), *positive]


def ladder_breaks(people: Array) -> list[float]:
    """1, 3, 10, 30 and so on, since numbers of people span several powers of ten."""
    low, high = np.quantile(people[people > 0], [0.05, 0.99])
    ladder = np.outer(10.0 ** np.arange(11), [1, 3]).ravel()
    ladder = ladder[(ladder > low) & (ladder <= high)]
    if len(ladder) > _MOST_BREAKS:
        ladder = ladder[::2]
    return ladder[-_MOST_BREAKS:].tolist()
