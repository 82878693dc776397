"""Units ranked by their gap, and by the number of people short of parity."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, fill
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings.hidden import shortfall
from subnat_gdi.findings.shrinkage import FEWEST_AREAS, expected_excess, normal_posterior, shrink
from subnat_gdi.panel.model import SEXES, Panel, other

# Stands for the log of a zero ratio that has no sample size to soften it.
_LOG_OF_ZERO = -50.0


def priorities(comparison: Comparison, panel: Panel, seed: int) -> list[pd.DataFrame]:
    """A frame for each year and group, with a row for each unit that is firm enough to rank."""
    ranked = comparison.units(panel) & comparison.usable
    return [_rank(comparison, cells, seed) for cells in panel.peers(ranked)]


def needing_better_data(comparison: Comparison, panel: Panel) -> list[pd.DataFrame]:
    peopled = comparison["population_female"] + comparison["population_male"] != 0
    cells = np.flatnonzero(comparison.units(panel) & ~comparison.usable & peopled)
    return [
        comparison.frame[[*SEXES, "ratio", "low", "high", "stability", "reason"]]
        .iloc[cells]
        .assign(cell=cells)
    ]


def _posterior(comparison: Comparison, cells: Array, seed: int) -> dict[str, Array]:
    """Log-scale estimates, raw where precision is unknown, with rank limits counted from the lowest ratio."""
    y, variance = comparison["log_ratio"][cells], comparison["log_variance"][cells]
    found = {name: np.full(len(cells), np.nan) for name in ("sd", "low", "high", "rank_low", "rank_high")}
    found["mean"], known = fill(y, _LOG_OF_ZERO), np.isfinite(y + variance)
    found["shrunk"] = known & (known.sum() >= FEWEST_AREAS)
    if known.any():
        fit = (
            shrink(y[known], variance[known], seed)
            if found["shrunk"].any()
            else normal_posterior(y[known], np.sqrt(variance[known]), seed)
        )
        for name, values in vars(fit).items():
            found[name][known] = values
        # Units without precision hold their places among those that were drawn.
        order = np.sort(fit.mean)
        fixed = np.sort(found["mean"][~known])
        for name in ("rank_low", "rank_high"):
            found[name][known] += np.searchsorted(fixed, order[found[name][known].astype(int) - 1])
    return found


def _ranks(values: Array) -> Array:
    """Equal values share the better rank."""
    _, position, ties = np.unique(np.round(values, 12), return_inverse=True, return_counts=True)
    return np.where(np.isnan(values), np.nan, (np.cumsum(ties) - ties + 1)[position])


def _rank(comparison: Comparison, cells: Array, seed: int) -> pd.DataFrame:
    indicator, found = comparison.indicator, _posterior(comparison, cells, seed)
    mean, size = found["mean"], len(cells)
    below = mean < 0
    low_side, high_side = indicator.behind(-1), indicator.behind(1)
    expected = {side: expected_shortfall(comparison, cells, side, mean, found["sd"]) for side in SEXES}
    rank = np.where(below, _ranks(mean), _ranks(-mean))
    need = np.where(below, expected[low_side], expected[high_side])
    columns = {
        "cell": cells,
        "disadvantaged": pd.Categorical.from_codes(
            np.where(mean == 0, -1, ~below * 1), [low_side, high_side]
        ),
        "rank": rank,
        "rank_low": np.minimum(np.where(below, found["rank_low"], size + 1 - found["rank_high"]), rank),
        "rank_high": np.maximum(np.where(below, found["rank_high"], size + 1 - found["rank_low"]), rank),
        "ranked_among": size,
        "rank_by_people": np.where(below, _ranks(-expected[low_side]), _ranks(-expected[high_side])),
        **{name: comparison[name][cells] for name in (*SEXES, "ratio")},
        **{
            f"ratio_shrunk{suffix}": np.where(found["shrunk"], np.exp(found[name]), np.nan)
            for name, suffix in (("mean", ""), ("low", "_low"), ("high", "_high"))
        },
        "outside_band": comparison.side[cells] != 0,
        "people": np.where(
            below, *(comparison[f"population_{side}"][cells] for side in (low_side, high_side))
        ),
        "shortfall": np.where(below == (comparison["ratio"][cells] < 1), 1, 0) * shortfall(comparison, cells),
        "expected_shortfall": need,
        "stability": comparison.frame["stability"].array.take(cells),
        **{f"_need_{side}": expected[side] for side in SEXES},
    }
    frame = pd.DataFrame(columns)
    return frame.iloc[np.lexsort([rank, below != (low_side == "female")])]


def expected_shortfall(comparison: Comparison, cells: Array, side: str, mean: Array, sd: Array) -> Array:
    """The people of one side short of the other's rate, averaged over what the true ratio might be."""
    indicator = comparison.indicator
    if not indicator.counts_people:
        return np.full(len(cells), np.nan)
    own_over_other = mean if side == "female" else -mean
    excess = expected_excess(own_over_other, fill(sd, 0), 1 if indicator.lower_is_better else -1)
    return (
        comparison[f"population_{side}"][cells]
        * comparison[other(side)][cells]
        / indicator.per
        * np.maximum(excess, 0)
    )
