"""The arithmetic of spending an amount on places, each within its own limits."""

from dataclasses import dataclass

import numpy as np

from subnat_gdi.arrays import Array


@dataclass(frozen=True)
class Claims:
    """The places that may be funded.

    strength  a place's weight or, when they are funded in turn, how early it comes
    least     what it must get
    most      what it may get
    state     which reserve it can draw on, as a position in `reserves`
    reserves  the share of the amount that each state must get
    """

    strength: Array
    least: Array
    most: Array
    state: Array
    reserves: Array
    in_turn: bool

    def spend(self, amount: float) -> Array:
        """What each place gets. A reserve is a minimum: it changes nothing for a state that gets more."""
        rule = one_after_another if self.in_turn else in_proportion
        least = self.least.copy()
        for state in np.flatnonzero(self.reserves):
            own = self.state == state
            least[own] = rule(amount * self.reserves[state], self.strength[own], least[own], self.most[own])
        return rule(amount, self.strength, least, self.most)


def one_after_another(amount: float, strength: Array, least: Array, most: Array) -> Array:
    """Each place gets its least. Then the strongest is filled up, then the next, while the amount lasts.

    >>> one_after_another(10, np.array([1, 3, 2]), np.ones(3), np.full(3, 6)).tolist()
    [1.0, 6.0, 3.0]
    """
    order = np.argsort(-strength, kind="stable")
    room = np.minimum(most - least, amount)[order]
    spent = least.copy()
    spent[order] += np.clip(amount - least.sum() - (np.cumsum(room) - room), 0, room)
    return spent


def in_proportion(amount: float, weight: Array, least: Array, most: Array) -> Array:
    """One multiple of every place's weight, held within its limits, chosen so that the amount is spent.

    >>> in_proportion(10, np.array([1.0, 3, 16]), np.full(3, 1.5), np.full(3, 5.5)).round(9).tolist()
    [1.5, 3.0, 5.5]
    """
    most = np.where(weight > 0, np.clip(amount, least, most), least)
    if amount <= least.sum() or amount >= most.sum():
        return least if amount <= least.sum() else most
    # The total rises with the multiple, so halving its range on a log scale finds it to the last digit.
    low, high = np.log(np.finfo(float).tiny), np.log(np.finfo(float).max) / 2
    for _ in range(64):
        middle = (low + high) / 2
        spent = np.clip(np.exp(middle) * weight, least, most)
        low, high = (middle, high) if spent.sum() < amount else (low, middle)
    return spent
