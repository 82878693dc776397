"""Fay–Herriot shrinkage of log ratios, and how uncertain their ranks are."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from subnat_gdi.arrays import Array

FEWEST_AREAS = 10
_DRAWS = 1000
# Above this, an area's rank is all but fixed by its own value, and ranking every draw only costs time.
_MOST_AREAS_DRAWN = 1000
_SMALLEST_VARIANCE = 1e-14


@dataclass(frozen=True)
class Posterior:
    """On the log scale. Rank 1 is the lowest ratio; rank limits are the 5th and 95th percentiles."""

    mean: Array
    sd: Array
    low: Array
    high: Array
    rank_low: Array
    rank_high: Array


def _fit(y: Array, variance: Array, taus: Array) -> tuple[Array, Array, Array]:
    """For each tau: its log likelihood, the overall mean, and that mean's variance."""
    fits = []
    for tau in np.array_split(taus, max(1, min(len(taus), len(taus) * len(y) // 200_000))):
        weight = 1 / (variance + tau[:, None] ** 2)
        total = weight.sum(1)
        mean = weight @ y / total
        spread = (weight * (y - mean[:, None]) ** 2).sum(1)
        fits.append([(np.log(weight).sum(1) - np.log(total) - spread) / 2, mean, 1 / total])
    likelihood, mean, mean_variance = np.concatenate(fits, axis=1)
    return likelihood, mean, mean_variance


def _grid(y: Array, variance: Array) -> Array:
    """Values of tau that cover its posterior, which narrows as areas are added."""
    low, high = 0.0, 4 * y.std() + 1e-9
    for _ in range(1 if len(y) <= _MOST_AREAS_DRAWN else 3):
        taus = np.linspace(low, high, 12)
        likelihood = _fit(y, variance, taus)[0]
        likely = np.flatnonzero(likelihood > likelihood.max() - 12)
        low, high = taus[max(likely[0] - 1, 0)], taus[min(likely[-1] + 1, len(taus) - 1)]
    return np.linspace(low, high, 100 if len(y) <= _MOST_AREAS_DRAWN else 12)


def shrink(y: Array, variance: Array, seed: int) -> Posterior:
    """Pull each log ratio towards the others as far as its noise warrants."""
    variance = np.maximum(variance, _SMALLEST_VARIANCE)
    taus = _grid(y, variance)
    likelihood, centre, centre_variance = _fit(y, variance, taus)
    chance = np.exp(likelihood - likelihood.max())
    chance /= chance.sum()
    kept = taus[:, None] ** 2 / (taus[:, None] ** 2 + variance)
    means = centre[:, None] + kept * (y - centre[:, None])
    mean = chance @ means
    sd = np.sqrt(
        chance @ (kept * variance + (1 - kept) ** 2 * centre_variance[:, None] + (means - mean) ** 2)
    )
    if len(y) > _MOST_AREAS_DRAWN:
        return normal_posterior(mean, sd, seed)
    random = np.random.default_rng(seed)
    drawn = random.choice(len(taus), _DRAWS, p=chance)
    centres = random.normal(centre[drawn], np.sqrt(centre_variance[drawn]))[:, None]
    draws = (
        centres
        + kept[drawn] * (y - centres)
        + np.sqrt(kept * variance)[drawn] * random.standard_normal((_DRAWS, len(y)))
    )
    low, high = _percentiles(draws, 0.025)
    return Posterior(mean, sd, low, high, *_rank_limits(draws))


def normal_posterior(mean: Array, sd: Array, seed: int) -> Posterior:
    """Intervals and ranks for areas whose errors are normal and independent."""
    if len(mean) <= _MOST_AREAS_DRAWN:
        ranks = _rank_limits(np.random.default_rng(seed).normal(mean, sd, (_DRAWS, len(mean))))
    else:
        everyone = np.sort(
            np.random.default_rng(seed).normal(mean, sd, (max(1, 100_000 // len(mean)), len(mean))), axis=None
        )
        limits = (
            np.searchsorted(everyone, mean + ndtri(p) * sd) / len(everyone) * len(mean) for p in (0.05, 0.95)
        )
        low, high = limits
        ranks = np.clip(np.floor(low), 1, len(mean)), np.clip(np.ceil(high) + 1, 1, len(mean))
    return Posterior(mean, sd, mean + ndtri(0.025) * sd, mean + ndtri(0.975) * sd, *ranks)


def _rank_limits(draws: Array) -> tuple[Array, Array]:
    ranks = np.empty(draws.shape, dtype=np.int32)
    np.put_along_axis(
        ranks, draws.astype(np.float32).argsort(axis=1), np.arange(1, draws.shape[1] + 1), axis=1
    )
    return _percentiles(ranks, 0.05)


def _percentiles(draws: Array, tail: float) -> tuple[Array, Array]:
    ordered, beyond = np.sort(draws.T), int(tail * (len(draws) - 1))
    return ordered[:, beyond], ordered[:, -1 - beyond]


def expected_excess(mean: Array, sd: Array, way: Array | int) -> Array:
    """The expected distance of a lognormal ratio past 1: below it for way -1, above it for way 1."""
    sd = np.maximum(sd, 1e-12)
    return way * (np.exp(mean + sd**2 / 2) * ndtr(way * (mean / sd + sd)) - ndtr(way * mean / sd))
