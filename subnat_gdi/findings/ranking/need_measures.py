"""The three things that places can be ranked on: a gap, a ratio, or one side's own level.

Each scale turns figures into a *severity*, which is higher where its side fares worse.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from subnat_gdi.arrays import Array, divide, fill, log, sum_by
from subnat_gdi.concepts.catalogue import RankedOn
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings.ranking.posterior import expected_excess, expected_positive
from subnat_gdi.panel.model import SEXES, Indicator, other

# An outlier's further standard deviation: in a proportion, and relative to the figure in anything else.
_OUTLIER_POINTS, _OUTLIER_RELATIVE = 0.25, 0.5
# Stands for the log of a zero ratio that has no sample size to soften it.
_LOG_OF_ZERO = -50.0


@dataclass(frozen=True)
class NeedMeasure(ABC):
    """One side's need in some cells of a level, year and group.

    parent  a number that the cells of one parent share
    peers   all the cells of that level, year and group that can be ranked
    """

    on: ClassVar[RankedOn]
    comparison: Comparison
    cells: Array
    parent: Array
    side: str
    peers: Array

    def narrowed(self, chosen: Array) -> Self:
        return replace(self, cells=self.cells[chosen], parent=self.parent[chosen])

    @property
    @abstractmethod
    def figure(self) -> Array:
        """What is ranked, as a reader knows it."""

    @property
    @abstractmethod
    def severity(self) -> Array: ...

    @property
    @abstractmethod
    def variance(self) -> Array:
        """The severity's; missing where the precision is unknown."""

    @property
    @abstractmethod
    def threshold(self) -> Array:
        """The severity above which a place has a need."""

    @abstractmethod
    def as_figure(self, severity: Array) -> Array: ...

    def need(self, severity: Array, sd: Array | None = None) -> Array:
        """For each person, and averaged over the uncertainty if `sd` is given.

        In an indicator that counts people, it is the share of the side's people who are short.
        """
        return np.maximum(severity, 0) if sd is None else expected_positive(severity, sd)

    def as_ratio(self, severity: Array) -> Array:
        """The ratio of the sides that goes with a severity."""
        return np.full(len(severity), np.nan)

    @property
    def indicator(self) -> Indicator:
        return self.comparison.indicator

    @property
    def worse(self) -> int:
        """1 if a higher figure is worse, and -1 if a lower one is."""
        return 1 if self.indicator.lower_is_better else -1

    @property
    def way(self) -> int:
        """-1 if the side is behind below the band, and 1 if above it."""
        return self.worse if self.side == "female" else -self.worse

    @property
    def per(self) -> float:
        return self.indicator.per if self.indicator.counts_people else 1

    @cached_property
    def whole(self) -> float:
        """What a severity is a share of: all the people, or else the side's usual figure."""
        if self.indicator.kind == "proportion":
            return 1
        return float(np.abs(self.comparison.of(self.side).value[self.peers]).mean()) / self.per or 1

    @property
    def outlier_spread(self) -> float:
        return _OUTLIER_POINTS if self.indicator.kind == "proportion" else _OUTLIER_RELATIVE * self.whole

    def score(self, severity: Array) -> Array:
        """The severity as a share, which can be added to that of another indicator."""
        return np.maximum(severity, 0) / self.whole

    def values(self, side: str) -> Array:
        return self.comparison.judged[SEXES.index(side)][self.cells]

    def variance_of(self, side: str) -> Array:
        """One side's. A rate's is pooled within its parent, so that a chance 0% does not pass for precise."""
        figures, method = self.comparison.of(side), self.indicator.method
        own = (figures.se[self.cells] / self.per) ** 2
        if method not in ("koopman", "poisson") or not self.indicator.counts_people:
            return own
        n = np.where(np.isnan(own), np.nan, figures.n[self.cells])
        rate = figures.value[self.cells] / self.per
        spread, freedom = (rate * (1 - rate), np.maximum(n - 1, 0)) if method == "koopman" else (rate, n)
        # Half an event keeps it above zero.
        of_parent = (sum_by(self.parent, spread * n, 0) + 0.5) / (sum_by(self.parent, freedom, 0) + 1)
        pooled = divide(of_parent[self.parent], n)
        return np.where(figures.stand_in[self.cells], own, pooled)

    @property
    def edge(self) -> float:
        """The edge of the band beyond which the side is behind."""
        return self.comparison.band[self.way > 0]


class GapScale(NeedMeasure):
    """The female figure less its benchmark. It is the same for a rate and its complement."""

    on = "gap"

    @property
    def figure(self) -> Array:
        return self.comparison.gap[self.cells]

    @property
    def severity(self) -> Array:
        return self.way * self.figure / self.per

    @cached_property
    def _variances(self) -> tuple[Array, Array]:
        benchmark = self.comparison.benchmark[self.cells]
        return self.variance_of("female"), benchmark**2 * self.variance_of("male")

    @property
    def variance(self) -> Array:
        return self._variances[0] + self._variances[1]

    @property
    def threshold(self) -> Array:
        return abs(self.edge - 1) * self.comparison.benchmark[self.cells] * self.values("male") / self.per

    def as_figure(self, severity: Array) -> Array:
        return self.way * severity * self.per

    def as_ratio(self, severity: Array) -> Array:
        # Each side moves by its share of the noise.
        moved, share = self.as_figure(severity) - self.figure, divide(self._variances[0], self.variance)
        female = self.comparison.female.value[self.cells] + moved * share
        male = self.comparison.male.value[self.cells]
        male = male - moved * (1 - share) / self.comparison.benchmark[self.cells]
        return divide(np.maximum(female, 0), np.maximum(male, 0))


class RatioScale(NeedMeasure):
    """The logarithm of the ratio over its benchmark."""

    on = "ratio"

    @property
    def figure(self) -> Array:
        return self.comparison.ratio[self.cells]

    @property
    def severity(self) -> Array:
        logs = fill(fill(self.comparison.log_ratio[self.cells], log(self.figure)), _LOG_OF_ZERO)
        return self.way * (logs - np.log(self.comparison.centre[self.cells]))

    @property
    def variance(self) -> Array:
        return self.comparison.own_log_variance[self.cells]

    @property
    def threshold(self) -> Array:
        return np.full(len(self.cells), abs(np.log(self.edge)))

    @property
    def outlier_spread(self) -> float:
        return _OUTLIER_RELATIVE

    def as_figure(self, severity: Array) -> Array:
        return np.exp(self.way * severity) * self.comparison.centre[self.cells]

    def as_ratio(self, severity: Array) -> Array:
        return self.as_figure(severity)

    def score(self, severity: Array) -> Array:
        """1 less the lower value over the higher."""
        return -np.expm1(-np.maximum(severity, 0))

    def need(self, severity: Array, sd: Array | None = None) -> Array:
        spread = np.zeros(1) if sd is None else sd
        if not self.indicator.counts_people or self.indicator.meaning.form == "ratio":
            return self.score(severity) if sd is None else expected_excess(-severity, spread, -1)
        benchmark = self.comparison.benchmark[self.cells] ** (1 if self.side == "female" else -1)
        fair_rate = benchmark * self.values(other(self.side)) / self.per
        return fair_rate * np.maximum(expected_excess(self.worse * severity, spread, self.worse), 0)


class LevelScale(NeedMeasure):
    """The distance of the side's own figure from the best: 0 for a harm, 100% for a share of people.

    Where a good has no natural best, the best place's figure stands for it.
    """

    on = "level"

    @property
    def figure(self) -> Array:
        return self.values(self.side)

    @cached_property
    def _best(self) -> float:
        if self.indicator.lower_is_better:
            return 0
        if self.indicator.kind == "proportion":
            return self.indicator.per
        return self.comparison.judged[SEXES.index(self.side)][self.peers].max()

    @property
    def severity(self) -> Array:
        return self.worse * (self.figure - self._best) / self.per

    @property
    def variance(self) -> Array:
        return self.variance_of(self.side)

    @property
    def threshold(self) -> Array:
        return np.zeros(len(self.cells))

    def as_figure(self, severity: Array) -> Array:
        return self._best + self.worse * severity * self.per


SCALES: dict[RankedOn, type[NeedMeasure]] = {"gap": GapScale, "ratio": RatioScale, "level": LevelScale}


def usual_scale(indicator: Indicator) -> RankedOn:
    """What an indicator's places are ranked on, unless the study says otherwise."""
    if indicator.meaning.form == "ratio":
        return "ratio"
    if not indicator.names_sides:
        return "level"
    # A gap between head counts would only find the largest places.
    return "ratio" if indicator.kind == "count" and indicator.ranked_on == "gap" else indicator.ranked_on


def can_rank(indicator: Indicator, on: RankedOn) -> bool:
    """A level needs a direction, and a gap or a ratio a benchmark too. A published ratio has no sides."""
    if indicator.meaning.form == "ratio" and on != "ratio":
        return False
    return indicator.has_direction if on == "level" else indicator.names_sides
