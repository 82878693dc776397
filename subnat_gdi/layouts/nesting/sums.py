"""Parents from arithmetic: a row that equals the run of rows beside it."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.layouts.nesting.nation import NEAR_SUM
from subnat_gdi.layouts.nesting.place_list import Links, PlaceList, members_of
from subnat_gdi.places.gazetteer import REGION

# How many false parents a list may be expected to yield by chance.
_CHANCE_ALLOWED = 0.002
_FEW_MEMBERS = 4
# How far a second size, such as men's beside women's, strays by chance once the first fits.
_USUAL_STRAY = 0.03
_ROWS_TRIED_FIRST = 1500


def links_by_sum(places: PlaceList, rows: Sequence[int], parents: set[int]) -> Links:
    """The members of each row that is their sum. `parents` already have theirs."""
    if not places.has_sizes:
        return {}
    found: Links = {}
    for order in (rows[::-1], rows):
        if len(order) > _ROWS_TRIED_FIRST and not _Runs(places, order[:_ROWS_TRIED_FIRST], parents).links:
            continue
        found = max(found, _Runs(places, order, parents).links, key=len)
    return _with_only_members(places, rows, found) if len(members_of(found)) > 1 else found


def _with_only_members(places: PlaceList, rows: Sequence[int], links: Links) -> Links:
    """Once parents are known to be listed, a row outside them that repeats its neighbour holds just that."""
    parents, links = set(links.values()), dict(links)
    parents_come_first = all(parent < row for row, parent in links.items())
    order = rows if parents_come_first else rows[::-1]
    for parent, row in pairwise(order):
        are_free = not {parent, row} & parents and links.get(parent) == links.get(row)
        if are_free and np.array_equal(places.counts[parent], places.counts[row]):
            links[row] = parent
    return links


class _Runs:
    """Goes through the rows members first. Rows that have found no parent yet wait on a stack."""

    def __init__(self, places: PlaceList, order: Sequence[int], parents: set[int]) -> None:
        self._places, self._count = places, len(order)
        self._parents = set(parents)
        self._step = _rounding_step(places.counts[list(order)])
        sizes = np.nan_to_num(places.counts[list(order)])
        self._waiting: list[int] = []
        # The sums of the waiting rows' sizes up to each height of the stack; and of the first size alone.
        self._running, self._first_size = [np.zeros(sizes.shape[1])], [0.0]
        self.links: Links = {}
        for row, size, first in zip(order, sizes, sizes[:, 0].tolist(), strict=True):
            start = self._start_of_run(first) if first > 0 and row not in parents else None
            if start is not None:
                self._adopt(row, size, start)
            self._waiting.append(row)
            self._running.append(self._running[-1] + size)
            self._first_size.append(self._first_size[-1] + first)

    def _start_of_run(self, size: float) -> int | None:
        """The height above which the waiting rows, at least two, come nearest to this size."""
        heights, wanted = self._first_size, self._first_size[-1] - size
        start = bisect_left(heights, wanted)
        if start and wanted - heights[start - 1] < heights[start] - wanted:
            # Places with no figures at the far end of the run belong to it too.
            start = bisect_left(heights, heights[start - 1])
        members = len(self._waiting) - start
        is_near = abs(heights[start] - wanted) <= max(NEAR_SUM * size, members * self._step[0])
        return start if members > 1 and is_near else None

    def _adopt(self, row: int, size: Array, start: int) -> None:
        if self._is_sum(row, size, self._running[-1] - self._running[start], len(self._waiting) - start):
            self.links |= dict.fromkeys(self._waiting[start:], row)
            self._parents.add(row)
            del self._waiting[start:], self._running[start + 1 :], self._first_size[start + 1 :]

    def _is_sum(self, row: int, size: Array, total: Array, members: int) -> bool:
        given = size > 0
        miss, size, step = np.abs(total - size)[given], size[given], self._step[given]
        if (miss > np.maximum(NEAR_SUM * size, step * np.sqrt(members) / 2)).any():
            return False
        window = 2 * miss + step
        chance = min(1, window[0] * members / size[0])
        # Further sizes move together, so only the most telling one counts.
        chance *= np.min(window[1:] / (_USUAL_STRAY * size[1:]), initial=1)
        # Runs made of parents are few, and so have few chances to fit.
        of_parents = sum(one in self._parents for one in self._waiting[-members:]) > members / 2
        tries = 1 if of_parents else self._count
        return chance < _CHANCE_ALLOWED / tries or self._is_named_as_parent(row, members)

    def _is_named_as_parent(self, row: int, members: int) -> bool:
        """Whether the gazetteer ranks the row above most of the run."""
        tiers = [{entry.tier for entry in self._places.subdivisions[one]} for one in self._waiting[-members:]]
        own = {entry.tier for entry in self._places.subdivisions[row]}
        if own == {REGION}:
            return members > _FEW_MEMBERS or sum(found != {REGION} for found in tiers) > members / 2
        unknown = sum(not found for found in tiers)
        return bool(own) and members > _FEW_MEMBERS and (REGION in own or unknown > 0.8 * members)


def _rounding_step(counts: Array) -> Array:
    """The coarsest power of ten that each column is rounded to."""
    known = np.nan_to_num(counts)
    step = np.full(counts.shape[1], 0.01)
    for power in 10.0 ** np.arange(-1, 7):
        multiples = known / power
        step[(np.abs(multiples - np.round(multiples)) < 1e-6).all(axis=0)] = power
    return step
