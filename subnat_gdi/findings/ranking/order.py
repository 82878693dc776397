"""The one ranking of an indicator's places, which the priorities and the plan both read."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, fill
from subnat_gdi.concepts.catalogue import RankedOn
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.intervals import Z, critical_values
from subnat_gdi.findings.ranking.need_measures import SCALES, NeedMeasure
from subnat_gdi.findings.ranking.posterior import (
    MOST_AREAS_DRAWN,
    Posterior,
    rank_limits,
    rank_limits_of_many,
)
from subnat_gdi.findings.ranking.shrinkage import FEWEST_AREAS, shrink
from subnat_gdi.indices.parity import band_side
from subnat_gdi.panel.figures import UNSTABLE
from subnat_gdi.panel.model import SEXES, Panel, other
from subnat_gdi.study import Study, Thresholds

# How a side stands in a place's own figures. Shrinkage never changes this.
IN_NEED, BEHIND_IN_BAND, LEVEL = 2, 1, 0


@dataclass(frozen=True)
class Ranks:
    """One side's ranks. Every array has a value for each of the scale's cells.

    posterior  of the severity
    standing   IN_NEED, BEHIND_IN_BAND or LEVEL, or their negatives where the other side is behind
    assessed   whether the figure has an error of a known size
    exact      whether it comes from a full count
    limits     the ranks' 90% intervals, before they are widened to hold the rank itself
    """

    scale: NeedMeasure
    posterior: Posterior
    standing: Array
    shrunk: Array
    assessed: Array
    exact: Array
    limits: tuple[Array, Array]

    def columns(self) -> dict[str, Array]:
        """`rank`, from 1 for the greatest need, with `rank_low` and `rank_high`."""
        return rank_columns(self.posterior.mean, self.standing, self.limits, self.assessed)

    def opposite(self) -> "Ranks":
        """The other side's ranks on a gap or a ratio, from the same draws."""
        posterior, last = self.posterior, len(self.standing) + 1
        joint = None if posterior.joint is None else -posterior.joint
        return replace(
            self,
            scale=replace(self.scale, side=other(self.scale.side)),
            posterior=replace(posterior, mean=-posterior.mean, joint=joint),
            standing=-self.standing,
            limits=(last - self.limits[1], last - self.limits[0]),
        )


def rank_places(
    comparison: Comparison, panel: Panel, study: Study, on: RankedOn, side: str, *, peers: Array, among: Array
) -> Ranks:
    """Rank some of the places of one level, year and group. The same arguments give the same ranges.

    Parameters
    ----------
    peers
        The cells that the estimates are made from.
    among
        For each of them, whether it is ranked.
    """
    if side == "male" and on != "level":
        return rank_places(comparison, panel, study, on, "female", peers=peers, among=among).opposite()
    parent = pd.factorize(panel.places["parent"].to_numpy()[panel.place[peers]])[0]
    scale = SCALES[on](comparison, peers, parent, side, peers)
    modelled = comparison.stand_in[peers]
    exact = comparison.indicator.full_count & ~modelled
    # A variance that rests on few clusters is widened until the normal interval matches Student's.
    variance = scale.variance * (critical_values(comparison.degrees_of_freedom[peers]) / Z) ** 2
    assessed = np.isfinite(variance) & ~exact
    posterior = Posterior(scale.severity, np.sqrt(np.where(assessed, variance, 0)), study.seed)
    # A model's error is not sampling noise: it widens a range, and never moves a figure.
    shrunk = assessed & ~modelled
    shrunk &= shrunk.sum() >= FEWEST_AREAS
    if shrunk.any():
        fitted = shrink(
            posterior.mean[shrunk], variance[shrunk], parent[shrunk], scale.outlier_spread, study.seed
        )
        posterior = posterior.put(shrunk, fitted)
    if not among.all():
        scale, posterior = scale.narrowed(among), posterior.take(among)
    limits = _limits(scale, posterior)
    return Ranks(scale, posterior, _standing(scale), shrunk[among], assessed[among], exact[among], limits)


def _standing(scale: NeedMeasure) -> Array:
    if scale.on == "level":
        return np.where(scale.severity > 0, IN_NEED, LEVEL)
    comparison, cells = scale.comparison, scale.cells
    # Where the male figure is 0 there is a gap, but no ratio.
    relative = fill(comparison.relative[cells], np.where(comparison.gap[cells] > 0, np.inf, 1))
    standing = band_side(relative, (1, 1)) + band_side(relative, comparison.band)
    if comparison.indicator.side_behind(1) is None:
        standing = np.minimum(standing, LEVEL)
    return scale.way * standing


def _limits(scale: NeedMeasure, posterior: Posterior) -> tuple[Array, Array]:
    if not posterior.sd.any():
        return posterior.mean * np.nan, posterior.mean * np.nan
    if len(scale.cells) > MOST_AREAS_DRAWN:
        return rank_limits_of_many(posterior)
    draws = posterior.draws()
    if scale.on != "gap":
        return rank_limits(draws)
    # The band is on the ratio, so its edges lie at a different gap in each place.
    beyond = (draws > scale.threshold).view(np.int8)
    beyond -= (draws < -replace(scale, side=other(scale.side)).threshold).view(np.int8)
    return rank_limits(draws + np.float32(np.ptp(draws)) * beyond)


def ranks(severity: Array, standing: Array) -> Array:
    """From 1 for the worst, by standing and then by severity. Equal places share the better rank.

    >>> ranks(np.array([0.1, 0.3, 0.2, 0.1]), np.array([2, 1, 2, 2])).tolist()
    [2.0, 4.0, 1.0, 2.0]
    """
    order = np.argsort(-severity)
    order = order[np.argsort(-standing[order].astype(np.int8), kind="stable")]
    is_new = np.ones(len(order), dtype=bool)
    is_new[1:] = (np.diff(np.round(severity[order], 12)) != 0) | (np.diff(standing[order]) != 0)
    found = np.empty(len(order))
    found[order] = np.maximum.accumulate(np.where(is_new, np.arange(1, len(order) + 1), 0))
    return np.where(np.isnan(severity), np.nan, found)


def rank_columns(
    severity: Array, standing: Array, limits: tuple[Array, Array], assessed: Array
) -> dict[str, Array]:
    rank = ranks(severity, standing)
    return {
        "rank": rank,
        "rank_low": np.where(assessed, np.minimum(limits[0], rank), np.nan),
        "rank_high": np.where(assessed, np.maximum(limits[1], rank), np.nan),
    }


def rankable(comparison: Comparison, panel: Panel, limits: Thresholds, on: RankedOn, side: str) -> Array:
    """The cells of the lowest level in which what is ranked is firm enough.

    A male figure near zero makes a ratio unstable. It does not harm a gap in points, or women's own level.
    """
    is_proportion, firm = comparison.indicator.kind == "proportion", comparison.usable
    if on == "level" or (on == "gap" and is_proportion):
        sound = np.ones(len(comparison), dtype=bool)
        for figures in map(comparison.of, [side] if on == "level" else SEXES):
            sample = np.round(figures.n if is_proportion else figures.records, 9)
            noisy = (divide(figures.se, figures.value) > limits.cv_unstable) & (not is_proportion)
            sound &= np.isfinite(figures.value) & (figures.doubt < UNSTABLE)
            sound &= ~(sample < limits.n_unstable) & ~noisy
        # The GDI's own rules, such as that of a small population, hold for each HDI too.
        firm = firm | (sound & (comparison.development is None))
    return firm & comparison.units(panel)
