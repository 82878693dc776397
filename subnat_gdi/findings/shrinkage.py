"""Fay–Herriot shrinkage of log ratios, and how uncertain their ranks are.

The areas' true values are taken to be normal around a common centre, with a spread of tau. A small share of
them come from a much wider distribution, without which a true outlier would be pulled in among the rest.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import ndtr, ndtri

from subnat_gdi.arrays import Array

FEWEST_AREAS = 10
OUTLIER_SHARE, OUTLIER_SPREAD = 0.02, 0.5
DRAWS = 1000
# Above this, an area's rank is all but fixed by its own value, and ranking every draw only costs time.
MOST_AREAS_DRAWN = 1000
# This many areas fix the centre and spread closely enough for any number of others.
_MOST_AREAS_FITTED = 20_000
_SMALLEST_VARIANCE = 1e-14
_CENTRE_STEPS = 3


@dataclass(frozen=True)
class Posterior:
    """On the log scale. Rank 1 is the lowest ratio; rank limits are the 5th and 95th percentiles."""

    mean: Array
    sd: Array
    low: Array
    high: Array
    rank_low: Array
    rank_high: Array


@dataclass(frozen=True)
class _Prior:
    """A column of values of tau, each with its centre, that centre's variance, and its log likelihood."""

    tau: Array
    centre: Array
    centre_variance: Array
    likelihood: Array


def _components(y: Array, variance: Array, tau: Array, centre: Array) -> tuple[Array, Array]:
    """Each area's chance of being an outlier, and the log density of its value."""
    usual = variance + tau**2
    wide = usual + OUTLIER_SPREAD**2
    squared = (y - centre) ** 2
    log_wide = np.log(OUTLIER_SHARE) - (np.log(wide) + squared / wide) / 2
    # The odds against being an outlier are bounded above, so this form cannot overflow.
    odds = (1 / OUTLIER_SHARE - 1) * np.sqrt(wide / usual) * np.exp(squared * (1 / wide - 1 / usual) / 2)
    return 1 / (1 + odds), log_wide + np.log1p(odds)


def _fit(y: Array, variance: Array, taus: Array) -> _Prior:
    tau = taus[:, None]
    usual = variance + tau**2
    centre = np.full_like(tau, np.median(y))
    for _ in range(_CENTRE_STEPS):
        outlying, log_density = _components(y, variance, tau, centre)
        weight = (1 - outlying) / usual + outlying / (usual + OUTLIER_SPREAD**2)
        total = weight.sum(1, keepdims=True)
        centre = (weight * y).sum(1, keepdims=True) / total
    return _Prior(tau, centre, 1 / total, log_density.sum(1) - np.log(total[:, 0]) / 2)


def _likely_priors(y: Array, variance: Array) -> _Prior:
    """Values of tau that cover its posterior, which narrows as areas are added."""
    is_large = len(y) > MOST_AREAS_DRAWN
    step = -(-len(y) // _MOST_AREAS_FITTED)
    y, variance = y[::step], variance[::step]
    low, high = 0.0, 4 * y.std() + 1e-9
    for _ in range(3 if is_large else 2):
        taus = np.linspace(low, high, 12)
        likelihood = _fit(y, variance, taus).likelihood
        likely = np.flatnonzero(likelihood > likelihood.max() - 12)
        low, high = taus[max(likely[0] - 1, 0)], taus[min(likely[-1] + 1, len(taus) - 1)]
    prior = _fit(y, variance, np.linspace(low, high, 12 if is_large else 30))
    if is_large:
        # A tau of exactly zero would give every area the same rank.
        best = [max(int(prior.likelihood.argmax()), 1)]
        return _Prior(
            prior.tau[best], prior.centre[best], prior.centre_variance[best], prior.likelihood[best]
        )
    return prior


def shrink(y: Array, variance: Array, seed: int) -> Posterior:
    """Pull each log ratio towards the others as far as its noise warrants."""
    variance = np.maximum(variance, _SMALLEST_VARIANCE)
    prior = _likely_priors(y, variance)
    chance = np.exp(prior.likelihood - prior.likelihood.max())
    chance /= chance.sum()
    outlying, _ = _components(y, variance, prior.tau, prior.centre)
    # The share of its distance from the centre that an area keeps, if it is usual and if it is an outlier.
    kept_usual = prior.tau**2 / (prior.tau**2 + variance)
    kept_wide = 1 - variance / (prior.tau**2 + OUTLIER_SPREAD**2 + variance)
    kept = kept_usual + outlying * (kept_wide - kept_usual)
    means = prior.centre + kept * (y - prior.centre)
    mean = chance @ means
    which_component = outlying * (1 - outlying) * ((kept_wide - kept_usual) * (y - prior.centre)) ** 2
    within = kept * variance + (1 - kept) ** 2 * prior.centre_variance + which_component
    sd = np.sqrt(chance @ (within + (means - mean) ** 2))
    if len(y) > MOST_AREAS_DRAWN:
        return normal_posterior(mean, sd, seed)

    for_tau, for_centre, for_component, for_area = _variates(seed, len(y))
    drawn = np.searchsorted(np.cumsum(chance)[:-1], for_tau, side="right")
    centres = prior.centre[drawn] + np.sqrt(prior.centre_variance[drawn]) * for_centre
    kept = kept_usual[drawn]
    draw, area = np.nonzero(for_component < outlying[drawn])
    kept[draw, area] = kept_wide[drawn[draw], area]
    draws = centres + kept * (y - centres) + np.sqrt(kept * variance) * for_area
    low, high = _percentiles(draws, 0.025)
    return Posterior(mean, sd, low, high, *rank_limits(draws))


@lru_cache(maxsize=2)
def _variates(seed: int, areas: int) -> tuple[Array, Array, Array, Array]:
    """The random numbers behind the draws. They are the slow part, and the same for every indicator."""
    random, shape = np.random.default_rng(seed), (DRAWS, areas)
    return (
        random.random(DRAWS),
        random.standard_normal((DRAWS, 1)),
        random.random(shape, dtype=np.float32),
        random.standard_normal(shape),
    )


def normal_posterior(mean: Array, sd: Array, seed: int) -> Posterior:
    """Intervals and ranks for areas whose errors are normal and independent."""
    random, size = np.random.default_rng(seed), len(mean)
    if size <= MOST_AREAS_DRAWN:
        rank_low, rank_high = rank_limits(random.normal(mean, sd, (DRAWS, size)))
    else:
        everyone = np.sort(random.normal(mean, sd, (max(1, 100_000 // size), size)), axis=None)
        # Searching in order keeps to the processor's cache.
        order, (low, high) = np.argsort(mean), np.empty((2, size))
        for limit, tail in ((low, 0.05), (high, 0.95)):
            limit[order] = np.searchsorted(everyone, (mean + ndtri(tail) * sd)[order]) / len(everyone)
        rank_low = np.clip(np.floor(low * size), 1, size)
        rank_high = np.clip(np.ceil(high * size) + 1, 1, size)
    return Posterior(mean, sd, mean + ndtri(0.025) * sd, mean + ndtri(0.975) * sd, rank_low, rank_high)


def drawn_ranks(draws: Array) -> Array:
    """Each area's rank within each row of draws, from 1 for the lowest."""
    ranks = np.empty(draws.shape, dtype=np.int32)
    order = draws.astype(np.float32).argsort(axis=1)
    np.put_along_axis(ranks, order, np.arange(1, draws.shape[1] + 1), axis=1)
    return ranks


def rank_limits(draws: Array) -> tuple[Array, Array]:
    return _percentiles(drawn_ranks(draws), 0.05)


def _percentiles(draws: Array, tail: float) -> tuple[Array, Array]:
    ordered, beyond = np.sort(np.ascontiguousarray(draws.T)), int(tail * (len(draws) - 1))
    return ordered[:, beyond], ordered[:, -1 - beyond]


def expected_excess(mean: Array, sd: Array, way: Array | int) -> Array:
    """The expected distance of a lognormal ratio past 1: below it for way -1, above it for way 1."""
    sd = np.maximum(sd, 1e-12)
    return way * (np.exp(mean + sd**2 / 2) * ndtr(way * (mean / sd + sd)) - ndtr(way * mean / sd))
