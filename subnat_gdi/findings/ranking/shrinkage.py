"""Shrinks each area's figure towards its parent's, as far as its sampling noise warrants.

The model is Fay and Herriot's, with two levels:

    y = national mean + parent effect + own effect + sampling error

The parent effects have a standard deviation `between` and the own effects one of `within`, both fitted by
restricted maximum likelihood (REML). A small share of the own effects come from a much wider distribution,
without which a true outlier would be pulled in among the rest.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy.special import xlogy

from subnat_gdi.arrays import Array
from subnat_gdi.findings.ranking.posterior import DRAWS, MOST_AREAS_DRAWN, Posterior

FEWEST_AREAS = 10
OUTLIER_SHARE = 0.02
# This many areas show where to look for the spread of any number of others.
_MOST_AREAS_FITTED, _SIBLINGS_KEPT_TOGETHER = 2000, 20
# Indicators with nearly as many areas share their random numbers.
_VARIATES_STEP = 100
_SMALLEST_VARIANCE = 1e-14
_STEPS, _SPREADS_AVERAGED = 3, 16
# The values of `between` that are tried, as multiples of the figures' own standard deviation.
_BETWEEN = np.append(0, np.geomspace(0.02, 2, 31))
# A spread whose log likelihood is this far under the best has no weight worth keeping.
_UNLIKELY = 10


@dataclass(frozen=True)
class _Areas:
    """Sorted by `parent`, which counts from 0. `wide` is an outlier's further variance."""

    y: Array
    variance: Array
    parent: Array
    wide: float

    @cached_property
    def _starts(self) -> Array:
        return np.flatnonzero(np.diff(self.parent, prepend=-1))

    @cached_property
    def medians(self) -> Array:
        """For each area, the median of its parent's areas."""
        return pd.Series(self.y).groupby(self.parent).median().to_numpy()[self.parent]

    def by_parent(self, values: Array) -> Array:
        return np.add.reduceat(values, self._starts, axis=1)

    def sample(self) -> "_Areas":
        every = -(-len(self.y) // _MOST_AREAS_FITTED)
        if every == 1:
            return self
        kept = np.arange(len(self.y)) // _SIBLINGS_KEPT_TOGETHER % every == 0
        return _Areas(self.y[kept], self.variance[kept], pd.factorize(self.parent[kept])[0], self.wide)


class _Parents:
    """The parents' means under each row of weights, and the REML fit of the spread between them."""

    def __init__(self, areas: _Areas, weight: Array) -> None:
        self.total = areas.by_parent(weight)
        self.means = areas.by_parent(weight * areas.y) / self.total
        tried = (_BETWEEN * areas.y.std()) ** 2
        precision = 1 / (tried[:, None, None] + 1 / self.total)
        overall = (precision * self.means).sum(2, keepdims=True) / precision.sum(2, keepdims=True)
        misfit = precision * (self.means - overall) ** 2 - np.log(precision / self.total)
        deviance = misfit.sum(2) + np.log(precision.sum(2))
        # With one parent all values fit alike, and rounding leaves the choice to the first, 0.
        best = deviance.round(9).argmin(0), np.arange(len(weight))
        self.between, self.precision, self.overall = tried[best[0], None], precision[best], overall[best]
        self.deviance = deviance[best] + (weight * (areas.y - self.means[:, areas.parent]) ** 2).sum(1)

    def without_each(self, areas: _Areas, weight: Array) -> tuple[Array, Array]:
        """The mean and variance of each area's parent, as all the other areas tell them."""
        elsewhere = self.precision.sum(1, keepdims=True) - self.precision
        pull = self.overall * elsewhere + self.precision * (self.overall - self.means)
        damping = 1 + self.between * elsewhere
        precision = (elsewhere / damping + self.total)[:, areas.parent] - weight
        precision = np.maximum(precision, 1e-12 * weight)
        weighted_sum = (pull / damping + self.total * self.means)[:, areas.parent] - weight * areas.y
        return weighted_sum / precision, 1 / precision


class _Fit:
    """The model fitted at each of several values of `within`, a row for each."""

    def __init__(self, areas: _Areas, within: Array) -> None:
        self.areas, self.within = areas, within[:, None] ** 2
        usual = areas.variance + self.within
        # Starting from the medians keeps an outlier from hiding itself by moving its parent.
        self.centre = areas.medians
        self.centre_variance = np.zeros(1)
        for _ in range(_STEPS):
            outlying = self.outlying()
            weight = (1 - outlying) / usual + outlying / (usual + areas.wide)
            self.parents = _Parents(areas, weight)
            self.centre, self.centre_variance = self.parents.without_each(areas, weight)
        # The mixture's likelihood has no closed form, so this is its variational bound.
        kinds = [(1 - outlying, 1 - OUTLIER_SHARE, usual), (outlying, OUTLIER_SHARE, usual + areas.wide)]
        penalty = sum(xlogy(chance, chance * np.sqrt(spread) / share) for chance, share, spread in kinds)
        self.likelihood = -self.parents.deviance / 2 - np.sum(penalty, axis=1)

    def outlying(self) -> Array:
        """Each area's chance of being an outlier."""
        usual = self.areas.variance + self.within + self.centre_variance
        wide, squared = usual + self.areas.wide, (self.areas.y - self.centre) ** 2
        # The odds against being an outlier are bounded above, so this form cannot overflow.
        odds = (1 / OUTLIER_SHARE - 1) * np.sqrt(wide / usual) * np.exp(squared * (1 / wide - 1 / usual) / 2)
        return 1 / (1 + odds)

    def kept(self, centre_variance: Array | float) -> tuple[Array, Array]:
        """The share of its distance from the centre that an area keeps: if usual, and if an outlier."""
        usual, noise = self.within + centre_variance, self.areas.variance
        return usual / (usual + noise), 1 - noise / (usual + self.areas.wide + noise)

    @property
    def chance(self) -> Array:
        chance = np.exp(self.likelihood - self.likelihood.max())
        return chance / chance.sum()

    def moments(self) -> tuple[Array, Array]:
        """Each area's posterior mean and standard deviation, averaged over the rows."""
        (usual, wide), outlying = self.kept(self.centre_variance), self.outlying()
        kept, distance = usual + outlying * (wide - usual), self.areas.y - self.centre
        means = self.centre + kept * distance
        mean = self.chance @ means
        which_kind = outlying * (1 - outlying) * ((wide - usual) * distance) ** 2
        return mean, np.sqrt(self.chance @ (kept * self.areas.variance + which_kind + (means - mean) ** 2))

    def draws(self, seed: int) -> Array:
        """Joint draws of the true values, in which the areas of a parent move together."""
        areas, parents = self.areas, self.parents
        size = len(areas.y)
        for_row, for_overall, *for_each = _variates(seed, size + -size % _VARIATES_STEP)
        for_parent, for_kind, for_area = (one[:, :size] for one in for_each)
        row = np.searchsorted(np.cumsum(self.chance)[:-1], for_row, side="right")
        overall = parents.overall[row] + for_overall / np.sqrt(parents.precision.sum(1))[row, None]
        own = (parents.between * parents.precision)[row]
        doubt = np.sqrt(parents.between * parents.precision / parents.total)[row]
        centres = overall + own * (parents.means[row] - overall) + doubt * for_parent[:, : own.shape[1]]
        # Single precision is ample for a rank or a limit, and twice as fast.
        usual, wide, outlying, y, noise, centres = (
            one.astype(np.float32)
            for one in (*self.kept(0), self.outlying(), areas.y, areas.variance, centres)
        )
        kept, centres = usual[row], centres.take(areas.parent, 1)
        draw, area = np.nonzero(for_kind < outlying[row])
        kept[draw, area] = wide[row[draw], area]
        return centres + kept * (y - centres) + np.sqrt(kept * noise) * for_area


def shrink(y: Array, variance: Array, parent: Array, outlier_spread: float, seed: int) -> Posterior:
    """What each area's true value may be, given its own figure and those of its neighbours in the hierarchy.

    Parameters
    ----------
    y, variance
        Each area's figure and its sampling variance. Use at least `FEWEST_AREAS` areas.
    parent
        A number that the areas of one parent share.
    outlier_spread
        The further standard deviation of an outlier's own effect, on the scale of `y`.
    """
    order = np.argsort(parent, kind="stable")
    noise = np.maximum(variance[order], _SMALLEST_VARIANCE)
    areas = _Areas(y[order], noise, pd.factorize(parent[order])[0], outlier_spread**2)
    back, is_large = np.argsort(order), len(y) > MOST_AREAS_DRAWN
    within = _likely_spreads(areas.sample())
    fit = _Fit(areas, _best_spread(areas, within) if is_large else within)
    mean, sd = fit.moments()
    return Posterior(mean[back], sd[back], seed, None if is_large else fit.draws(seed).take(back, 1))


def _likely_spreads(areas: _Areas) -> Array:
    """Evenly spaced values of `within` that cover its posterior, which narrows as areas are added."""

    def midpoints(count: int) -> Array:
        return low + (high - low) * (np.arange(count) + 0.5) / count

    low, high = 0.0, 3 * areas.y.std() + 1e-9
    for _ in range(2):
        tried, step = midpoints(12), (high - low) / 12
        likelihood = _Fit(areas, tried).likelihood
        likely = tried[likelihood > likelihood.max() - _UNLIKELY]
        low, high = max(likely[0] - step, 0), likely[-1] + step
    return midpoints(_SPREADS_AVERAGED)


def _best_spread(areas: _Areas, likely: Array) -> Array:
    """Many areas leave little doubt of `within`: its log likelihood is a parabola, and the peak is enough."""
    tried = np.quantile(likely, [0.25, 0.5, 0.75])
    parabola = np.polynomial.Polynomial.fit(tried**2, _Fit(areas, tried).likelihood, 2)
    finer = np.linspace(likely[0], likely[-1], 200)
    return finer[[parabola(finer**2).argmax()]]


@lru_cache(maxsize=2)
def _variates(seed: int, areas: int) -> tuple[Array, Array, Array, Array, Array]:
    """The random numbers behind the draws. They are the slow part, and the same for every indicator."""
    random, shape = np.random.default_rng([seed, 1]), (DRAWS, areas)
    return (
        random.random(DRAWS),
        random.standard_normal((DRAWS, 1)),
        random.standard_normal(shape, dtype=np.float32),
        random.random(shape, dtype=np.float32),
        random.standard_normal(shape, dtype=np.float32),
    )
