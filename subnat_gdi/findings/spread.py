"""How far the parts of an aggregate differ, and at which level."""

from typing import Any

import numpy as np

from subnat_gdi.arrays import Array, divide, fill
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings.hidden import weighed_children
from subnat_gdi.panel.model import Panel, Split

_HAIR = 1e-11


def spread_of_gaps(comparison: Comparison, panel: Panel, split: Split) -> dict[str, Any]:
    """Columns for each parent of the split.

    spread                  the standard deviation of its children's gaps, by population, less sampling noise
    spread_between_parents  where a level lies between, the share of their variance that is between its places
    parents_noun            what those places are called
    """
    size, (cells, slot) = len(split.parents), weighed_children(comparison, split)
    gap, people = (
        comparison.gap[cells],
        comparison.female.population[cells] + comparison.male.population[cells],
    )
    share = people * divide(1, np.bincount(slot, people, size))[slot]
    mean = np.bincount(slot, share * gap, size)
    deviation = gap - mean[slot]
    variance = np.bincount(slot, share * deviation**2, size).astype(float)
    # Equal gaps differ by a hair in floating point.
    variance[variance < _HAIR**2 * (1 + mean**2)] = 0
    variance[np.bincount(slot, minlength=size) < 2] = np.nan
    noise = np.bincount(slot, share * (1 - share) * _sampling_variance(comparison, cells), size)
    columns = {"spread": np.sqrt(np.maximum(variance - noise, 0)), "spread_between_parents": np.nan}
    depth = panel.depth[split.parents[0]] + 1
    if not split.by_place or panel.depth[split.children[0]] == depth:
        return {**columns, "parents_noun": ""}
    for _ in range(panel.depth[split.children[0]] - depth):
        cells = panel.parent_cell[cells]
    weight = np.bincount(cells, share)
    middle = np.flatnonzero(weight > 0)
    squares = np.bincount(cells, share * deviation)[middle] ** 2 / weight[middle]
    own_slot = np.searchsorted(split.parents, panel.parent_cell[middle])
    between = divide(np.bincount(own_slot, squares, size), variance)
    columns["spread_between_parents"] = np.where(np.bincount(own_slot, minlength=size) > 1, between, np.nan)
    return {**columns, "parents_noun": panel.nouns[depth]}


def _sampling_variance(comparison: Comparison, cells: Array) -> Array:
    """Of each gap. A full count has none, and a model's error is not noise that could be taken out."""
    if comparison.indicator.full_count:
        return np.zeros(len(cells))
    return np.where(comparison.stand_in[cells], 0, fill(comparison.gap_variance[cells], 0))
