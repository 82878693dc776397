"""Ties figures that are modelled for districts to the one that is published for their parent."""

import numpy as np

from subnat_gdi.arrays import Array, divide, fill, sum_by
from subnat_gdi.estimates.people import people
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.panel.figures import Figures
from subnat_gdi.panel.model import Panel


def lowest_cells(chosen: Array, panel: Panel) -> Array:
    """The chosen cells that have no chosen place inside them."""
    holds_some = np.zeros(len(chosen), dtype=bool)
    for depth in reversed(range(1, len(panel.levels))):
        holds_some[panel.parent_cell[(panel.depth == depth) & (chosen | holds_some)]] = True
    return chosen & ~holds_some


def shared_error(published: Figures, anchor: Array, units: Array, panel: Panel) -> tuple[Array, Array]:
    """A parent's standard error for each unit: the part that can move ranks, and the part that cannot.

    It moves no rank where all the units of a year have the same parent.
    """
    error = np.where(anchor >= 0, fill(published.se[anchor], 0), 0)
    is_shared = np.zeros(len(units), dtype=bool)
    for peers in panel.peers(units):
        is_shared[peers] = len(np.unique(anchor[peers])) == 1
    return np.where(is_shared, 0, error), np.where(is_shared, error, 0)


class Anchors:
    """For each unit, the nearest place above it with a published figure, and the units that pool to it.

    A group within a unit, such as its rural people, follows the unit as a whole.
    """

    def __init__(self, units: Array, is_published: Array, panel: Panel) -> None:
        self.units, self._panel = units, panel
        own = panel.nearest_above(is_published)
        follows = (own < 0) & (panel.everyone_cell >= 0)
        self.cell = np.where(units, np.where(follows, own[panel.everyone_cell], own), -1)
        self.found = self.cell >= 0
        self._counted = units & (own >= 0)
        self.people = {side: people(panel, side) for side in SEXES}
        weighted = np.isfinite(self.people["female"] + self.people["male"])
        has_weights = self._by_anchor(weighted) > 0
        self.unweighted = self.found & ~has_weights
        self.weights = {side: np.where(has_weights, self.people[side], 1) for side in SEXES}

    def _by_anchor(self, values: Array) -> Array:
        sums = sum_by(self.cell[self._counted], values[self._counted], len(self.cell))
        return np.where(self.found, sums[self.cell], np.nan)

    def total(self, side: str) -> Array:
        """For each unit, the weight of all the units that share its anchor."""
        return self._by_anchor(self.weights[side])

    def pooled(self, values: Array, side: str) -> Array:
        """For each unit, the weighted mean of the values of all the units that share its anchor."""
        weights = np.where(np.isfinite(values), self.weights[side], np.nan)
        return divide(self._by_anchor(weights * values), self._by_anchor(weights))

    def published(self, values: Array) -> Array:
        """For each unit, its anchor's value."""
        return np.where(self.found, values[self.cell], np.nan)

    def coverage(self) -> Array:
        """For each unit, the share of its anchor's people who live in units that are modelled."""
        whole = self.published(self.people["female"] + self.people["male"])
        return np.where(self.unweighted, np.nan, divide(self.total("female") + self.total("male"), whole))
