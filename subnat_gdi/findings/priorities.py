"""Units ranked by their gap, and by the number of people short of parity."""

from dataclasses import dataclass, fields
from functools import partial

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, fill
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.intervals import Z, critical_values
from subnat_gdi.findings.hidden import shortfall
from subnat_gdi.findings.shrinkage import FEWEST_AREAS, Posterior, expected_excess, normal_posterior, shrink
from subnat_gdi.findings.tables import Deferred
from subnat_gdi.indices.parity import band_side
from subnat_gdi.panel.model import Panel, other

# Stands for the log of a zero ratio that has no sample size to soften it.
_LOG_OF_ZERO = -50.0


@dataclass(frozen=True)
class LogRatios(Posterior):
    """The best estimate of each unit's log ratio. One of unknown precision keeps its own, with no limits."""

    shrunk: Array


def priorities(comparisons: dict[str, Comparison], panel: Panel, seed: int) -> Deferred:
    """A row for each unit that is firm enough to rank, among those of its year and group."""
    ranked = {name: found for name, found in comparisons.items() if _rankable(found, panel).any()}
    return Deferred({name: partial(_rank_all, found, panel, seed) for name, found in ranked.items()})


def _rankable(comparison: Comparison, panel: Panel) -> Array:
    return comparison.units(panel) & comparison.usable


def _rank_all(comparison: Comparison, panel: Panel, seed: int) -> pd.DataFrame:
    frames = [_rank(comparison, cells, seed) for cells in panel.peers(_rankable(comparison, panel))]
    return pd.concat(frames, ignore_index=True)


def needing_better_data(comparison: Comparison, panel: Panel) -> list[pd.DataFrame]:
    peopled = comparison.female.population + comparison.male.population != 0
    cells = np.flatnonzero(comparison.units(panel) & ~comparison.usable & peopled)
    columns = {
        "cell": cells,
        "female": comparison.female.value[cells],
        "male": comparison.male.value[cells],
        "ratio": comparison.ratio[cells],
        "low": comparison.low[cells],
        "high": comparison.high[cells],
        "stability": comparison.stability.take(cells),
        "reason": comparison.reason.take(cells),
    }
    return [pd.DataFrame(columns)]


def estimate_log_ratios(comparison: Comparison, cells: Array, seed: int) -> LogRatios:
    """Estimates for units that share a level, year and group, shrunk where there are enough of them."""
    y = comparison.log_ratio[cells]
    # A variance that rests on few clusters is widened until the normal interval matches Student's.
    widening = critical_values(comparison.degrees_of_freedom[cells]) / Z
    variance = comparison.own_log_variance[cells] * widening**2
    known = np.isfinite(y + variance)
    can_shrink = known.sum() >= FEWEST_AREAS
    columns = {field.name: np.full(len(cells), np.nan) for field in fields(Posterior)}
    columns["mean"] = fill(y, _LOG_OF_ZERO)
    if known.any():
        if can_shrink:
            fit = shrink(y[known], variance[known], seed)
        else:
            fit = normal_posterior(y[known], np.sqrt(variance[known]), seed)
        for name, values in vars(fit).items():
            columns[name][known] = values
        # Units without precision hold their places among those that were drawn.
        drawn, fixed = np.sort(fit.mean), np.sort(columns["mean"][~known])
        for name in ("rank_low", "rank_high"):
            columns[name][known] += np.searchsorted(fixed, drawn[columns[name][known].astype(int) - 1])
    return LogRatios(**columns, shrunk=known & can_shrink)


def leaning(comparison: Comparison, cells: Array) -> Array:
    """-1 where a unit's own ratio is under 1 and 1 where it is over. Shrinkage never changes this."""
    return band_side(comparison.ratio[cells], (1, 1))


def ranks(values: Array) -> Array:
    """From 1 for the lowest. Equal values share the better rank, and a missing value has none."""
    return pd.Series(np.round(values, 12)).rank(method="min").to_numpy()


def _ranks_by_side(need: Array, leans: Array) -> Array:
    """Ranks among the units that lean the same way. Those exactly at 1 follow the ones above it."""
    found = np.empty(len(need))
    for way in (-1, 0, 1):
        found[leans == way] = ranks(-need[leans == way])
    return found + np.where(leans == 0, (leans > 0).sum(), 0)


def _rank(comparison: Comparison, cells: Array, seed: int) -> pd.DataFrame:
    estimate, leans, size = (
        estimate_log_ratios(comparison, cells, seed),
        leaning(comparison, cells),
        len(cells),
    )
    below = leans < 0
    behind_below, behind_above = comparison.indicator.behind(-1), comparison.indicator.behind(1)
    need = np.where(
        below,
        expected_shortfall(comparison, cells, behind_below, estimate),
        expected_shortfall(comparison, cells, behind_above, estimate),
    )
    rank = _ranks_by_side(np.where(below, -estimate.mean, estimate.mean), leans)
    columns = {
        "cell": cells,
        "disadvantaged": pd.Categorical.from_codes(
            np.where(leans == 0, -1, ~below * 1), [behind_below, behind_above]
        ),
        "rank": rank,
        "rank_low": np.minimum(np.where(below, estimate.rank_low, size + 1 - estimate.rank_high), rank),
        "rank_high": np.maximum(np.where(below, estimate.rank_high, size + 1 - estimate.rank_low), rank),
        "ranked_among": size,
        "rank_by_people": _ranks_by_side(need, leans),
        "female": comparison.female.value[cells],
        "male": comparison.male.value[cells],
        "ratio": comparison.ratio[cells],
        "ratio_shrunk": np.where(estimate.shrunk, np.exp(estimate.mean), np.nan),
        "ratio_shrunk_low": np.where(estimate.shrunk, np.exp(estimate.low), np.nan),
        "ratio_shrunk_high": np.where(estimate.shrunk, np.exp(estimate.high), np.nan),
        "outside_band": comparison.band_position[cells] != 0,
        "people": np.where(
            below,
            comparison.of(behind_below).population[cells],
            comparison.of(behind_above).population[cells],
        ),
        "shortfall": shortfall(comparison, cells),
        "expected_shortfall": need,
        "stability": comparison.stability.take(cells),
    }
    is_for_second_side = below != (behind_below == "female")
    return pd.DataFrame(columns).iloc[np.lexsort([rank, is_for_second_side])]


def expected_shortfall(comparison: Comparison, cells: Array, side: str, estimate: LogRatios) -> Array:
    """The people of one side short of the other's rate, averaged over what the true ratio might be."""
    indicator = comparison.indicator
    if not indicator.counts_people:
        return np.full(len(cells), np.nan)
    own_over_other = estimate.mean if side == "female" else -estimate.mean
    excess = expected_excess(own_over_other, fill(estimate.sd, 0), 1 if indicator.lower_is_better else -1)
    other_rate = comparison.of(other(side)).value[cells] / indicator.per
    return comparison.of(side).population[cells] * other_rate * np.maximum(excess, 0)
