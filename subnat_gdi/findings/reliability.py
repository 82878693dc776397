"""Which ratios lie reliably outside a band, allowing for how many are tested at once."""

import numpy as np
from scipy.special import betainc, ndtri

from subnat_gdi.arrays import Array, fill
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.intervals import koopman_score_and_skew
from subnat_gdi.estimates.parity import events
from subnat_gdi.indices.parity import Band


class Tests:
    """Tests of one comparison's cells. Scores are kept, since each split asks for them again."""

    __test__ = False

    def __init__(self, comparison: Comparison, false_alarm: float) -> None:
        self._comparison, self._tail = comparison, false_alarm / 2
        self._scores: dict[float, tuple[Array, Array]] = {}

    def side(self, cells: Array, band: Band, tested_together: Array, slot: Array) -> Array:
        """-1 reliably below, 1 reliably above, else 0. Cell i is one of `tested_together[slot[i]]` tests."""
        tail = self._tail / np.maximum(tested_together, 1)
        if self._comparison.indicator.method == "poisson":
            below, above = (self._exact_tail(cells, edge, up) < tail[slot] for up, edge in enumerate(band))
        else:
            z = -ndtri(tail)[slot]
            (low, low_skew), (high, high_skew) = (
                (part[cells] for part in self._score(edge)) for edge in band
            )
            # Without the skew term, small samples beside large ones raise false alarms nearly always.
            below = low < -z + (z * z - 1) * np.minimum(low_skew, 0)
            above = high > z + (z * z - 1) * np.maximum(high_skew, 0)
        return above.astype(np.int8) - below

    def _counts(self) -> tuple[Array, Array, Array, Array]:
        found = self._comparison
        n, k = found["n_female"], found["n_male"]
        return events(found["female"], n, found.indicator), n, events(found["male"], k, found.indicator), k

    def _score(self, t: float) -> tuple[Array, Array]:
        if t not in self._scores:
            found = self._comparison
            if found.indicator.method == "koopman":
                self._scores[t] = koopman_score_and_skew(*self._counts(), t)
            else:
                if found.indicator.method == "log":
                    distance, variance = found["log_ratio"] - np.log(t), found["log_variance"]
                else:
                    distance = found["female"] - t * found["male"]
                    variance = found["se_female"] ** 2 + (t * found["se_male"]) ** 2
                with np.errstate(divide="ignore", invalid="ignore"):
                    self._scores[t] = np.round(distance, 12) / np.sqrt(variance), np.zeros(len(distance))
        return self._scores[t]

    def _exact_tail(self, cells: Array, t: float, upper: int) -> Array:
        """The chance of a female count this extreme, given the two counts' sum."""
        a, n, b, k = (values[cells] for values in self._counts())
        with np.errstate(divide="ignore", invalid="ignore"):
            share = t * n / (t * n + k)
        own, rest, chance = (a, b, share) if upper else (b, a, 1 - share)
        return np.where(own > 0, fill(betainc(own, rest + 1, chance), 1), 1)
