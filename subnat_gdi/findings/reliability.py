"""Which ratios lie reliably outside a band, allowing for how many are tested at once."""

import numpy as np
from scipy.special import betainc, ndtr, ndtri, stdtrit

from subnat_gdi.arrays import Array, fill
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.intervals import koopman_score_and_skew
from subnat_gdi.estimates.parity import events
from subnat_gdi.indices.parity import Band


class BandTest:
    """Tests one comparison's cells against a band. Scores are kept, since each split asks for them again."""

    def __init__(self, comparison: Comparison, false_alarm: float) -> None:
        self._comparison, self._tail = comparison, false_alarm / 2
        self._scores: dict[float, tuple[Array, Array]] = {}

    def position(self, cells: Array, band: Band, tested_together: Array, slot: Array) -> Array:
        """-1 reliably below, 1 reliably above, else 0. Cell i is one of `tested_together[slot[i]]` tests."""
        tails = self._tail / np.maximum(tested_together, 1)
        critical = -ndtri(tails)[slot]
        freedom = self._comparison.degrees_of_freedom[cells]
        # A variance from few clusters needs Student's t. One cluster has none, so nothing passes.
        few = np.isfinite(freedom)
        critical[few] = -stdtrit(freedom[few], tails[slot[few]])
        if self._comparison.indicator.method == "poisson":
            tail = np.where(few, ndtr(-critical), tails[slot])
            below = self._exact_tail(cells, band[0], upper=False) < tail
            above = self._exact_tail(cells, band[1], upper=True) < tail
        else:
            low, low_skew = (part[cells] for part in self._score(band[0]))
            high, high_skew = (part[cells] for part in self._score(band[1]))
            # Without the skew term, small samples beside large ones raise false alarms nearly always.
            skew_weight = ndtri(tails)[slot] ** 2 - 1
            below = low < -critical + skew_weight * np.minimum(low_skew, 0)
            above = high > critical + skew_weight * np.maximum(high_skew, 0)
        return above.astype(np.int8) - below

    def _counts(self) -> tuple[Array, Array, Array, Array]:
        found = self._comparison
        n, k = found.female.n, found.male.n
        return (
            events(found.female.value, n, found.indicator),
            n,
            events(found.male.value, k, found.indicator),
            k,
        )

    def _score(self, edge: float) -> tuple[Array, Array]:
        """Each cell's score against a trial ratio, and the score's skew."""
        if edge not in self._scores:
            if self._comparison.indicator.method == "koopman":
                self._scores[edge] = koopman_score_and_skew(*self._counts(), edge)
            else:
                score = self._normal_score(edge)
                self._scores[edge] = score, np.zeros(len(score))
        return self._scores[edge]

    def _normal_score(self, edge: float) -> Array:
        found = self._comparison
        if found.indicator.method == "log":
            distance, variance = found.log_ratio - np.log(edge), found.log_variance
        else:
            distance = found.female.value - edge * found.male.value
            variance = found.female.se**2 + (edge * found.male.se) ** 2
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.round(distance, 12) / np.sqrt(variance)

    def _exact_tail(self, cells: Array, edge: float, upper: bool) -> Array:
        """The chance of a female count this extreme, given the two counts' sum."""
        a, n, b, k = (values[cells] for values in self._counts())
        with np.errstate(divide="ignore", invalid="ignore"):
            share = edge * n / (edge * n + k)
        own, rest, chance = (a, b, share) if upper else (b, a, 1 - share)
        return np.where(own > 0, fill(betainc(own, rest + 1, chance), 1), 1)


def reliable_sides(comparison: Comparison, cells: Array, false_alarm: float) -> Array:
    """Which of these cells, tested together, lie outside the band beyond chance.

    -1 is below the band, 1 above it and 0 neither; a cell that cannot be tested is missing.
    """
    testable = comparison.testable[cells]
    together, slot = np.array([testable.sum()]), np.zeros(len(cells), dtype=int)
    positions = BandTest(comparison, false_alarm).position(cells, comparison.band, together, slot)
    return np.where(testable, positions, np.nan)
