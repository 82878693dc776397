"""Which cells of a table to withhold, so that no figure of a few people is shown or can be worked out.

A line is a set of cells with their total: the places of one parent, or the groups of one place.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array

# A 0% or 100% needs this many times the least number of records. By default that is 30, below which a
# ratio is unstable in any case. Above it, that no girl attends school is a finding.
ALIKE_FACTOR = 3
# A cell that moves less than this, when the others move by about 1, is fixed by the published sums.
_FIXED = 1e-7
# Lines repeat each other, so their equations need a nudge to be solved. Further rounds undo it.
_NUDGE, _ROUNDS = 1e-9, 3


@dataclass(frozen=True)
class Lines:
    """Lines that share no part: for each row, the one that it is part of and the one it totals, or -1."""

    part_of: Array
    total_of: Array

    def sum(self, of_parts: Array) -> Array:
        """For each line, the sum over its parts. A last entry, of 0, serves the rows that are in none."""
        return self._added(self.part_of, of_parts)

    def total(self, of_rows: Array) -> Array:
        return self._added(self.total_of, of_rows)

    def _added(self, line: Array, values: Array) -> Array:
        rows = np.flatnonzero(values)
        rows = rows[line[rows] >= 0]
        return np.bincount(line[rows], values[rows], self._size)

    @cached_property
    def _size(self) -> int:
        return int(max(self.part_of.max(), self.total_of.max())) + 2


@dataclass(frozen=True)
class Tally:
    """The records of one sex in each cell.

    `alike` is their number where all said yes, its negative where all said no or have none, and otherwise 0.
    So it adds up, over any cells, to as many as their records only if all of those gave one answer.
    """

    records: Array
    alike: Array
    least: int

    @property
    def is_too_few(self) -> Array:
        """Whether a figure would show people's answers: there are few of them, or not many and all alike."""
        are_alike = (np.abs(self.alike) == self.records) & (self.least > 1)
        return self.records < np.where(are_alike, ALIKE_FACTOR * self.least, self.least)

    @property
    def is_small(self) -> Array:
        return (self.records > 0) & self.is_too_few

    def of(self, rows: Array) -> "Tally":
        return Tally(self.records[rows], self.alike[rows], self.least)

    def over(self, line: Lines, among: Array) -> "Tally":
        """For each line, the tally of the chosen parts together."""
        return Tally(line.sum(self.records * among), line.sum(self.alike * among), self.least)


def withheld_rows(keys: pd.DataFrame, sexes: list[Tally], places: list[str], groups: list[str]) -> Array:
    """The rows of one indicator to withhold.

    The totals over all groups are settled first, and as a table without groups would have them. So such a
    total is never withheld to hide a group, and that table can be published beside this one.

    Parameters
    ----------
    keys
        Each row's places, outermost first, its year and its groups. A total has no name for what it adds up.
    sexes
        The records of each sex in those rows.
    """
    withheld, is_named = np.logical_or.reduce([own.is_small for own in sexes]), keys[groups].notna()
    for kept in group_subsets(groups) if withheld.any() else ():
        rows = np.flatnonzero(~is_named.drop(columns=kept).any(axis=1))
        own = keys.iloc[rows]
        lines = [*(_across_groups(own, group) for group in kept), *_across_places(own, places)]
        # Two groups' totals can together give a cell away, so only those over all groups stay as they are.
        is_open = is_named[kept].any(axis=1).to_numpy()[rows] | (not kept)
        tallies = [sex.of(rows) for sex in sexes]
        withheld[rows] = _protected(withheld[rows], is_open, tallies, lines, is_tree=not kept)
    return withheld


def group_subsets(groups: list[str]) -> list[list[str]]:
    """Each choice of the group columns, from none to all."""
    return [list(some) for size in range(len(groups) + 1) for some in combinations(groups, size)]


def _protected(
    withheld: Array, is_open: Array, sexes: list[Tally], lines: list[Lines], *, is_tree: bool
) -> Array:
    """The withheld rows, with those of the open ones that it takes to hide them.

    1. A row in which either sex has some records, but too few. Both sexes go, as their sum may be known.
    2. In a line with a withheld cell, others, until two are withheld and together have enough records.
    3. If the lines together still fix a small cell, or what hides it, one more in each of its lines.
       Where the lines form a tree, the second rule is enough.
    """
    while True:
        before = withheld.sum()
        for own in sexes:
            for line in lines:
                weak = _are_weak(line, withheld & (own.records > 0), own)
                _withhold_one_more(withheld, is_open, line, weak, own.records, lines)
        if withheld.sum() == before and not is_tree:
            for own in sexes:
                hidden, small = withheld & (own.records > 0), own.is_small
                fixed = _fixed(hidden, lines)
                for line in lines:
                    is_thin = (line.sum(small) > 0) & own.over(line, hidden & ~fixed).is_too_few
                    weak = is_thin | (line.sum(small & fixed) + line.total(small & fixed) > 0)
                    _withhold_one_more(withheld, is_open, line, weak, own.records, lines)
        if withheld.sum() == before:
            return withheld


def _numbered(keys: pd.DataFrame, without: list[str]) -> Array:
    kept = [column for column in keys if column not in without]
    return (
        keys.groupby(kept, sort=False, dropna=False).ngroup().to_numpy() if kept else np.zeros(len(keys), int)
    )


def _across_places(keys: pd.DataFrame, places: list[str]) -> list[Lines]:
    depth, found = keys[places].notna().sum(axis=1).to_numpy(), []
    for level in range(len(places), 0, -1):
        line = _numbered(keys, places[level - 1 :])
        found.append(Lines(np.where(depth == level, line, -1), np.where(depth == level - 1, line, -1)))
    return found


def _across_groups(keys: pd.DataFrame, group: str) -> Lines:
    line, is_part = _numbered(keys, [group]), keys[group].notna().to_numpy()
    return Lines(np.where(is_part, line, -1), np.where(is_part, -1, line))


def _are_weak(line: Lines, hidden: Array, tally: Tally) -> Array:
    cells = line.sum(hidden) + line.total(hidden)
    return (cells == 1) | ((cells > 0) & tally.over(line, hidden).is_too_few)


def _withhold_one_more(
    withheld: Array, is_open: Array, line: Lines, weak: Array, records: Array, every: list[Lines]
) -> None:
    """In each weak line, takes the smallest part, and first one whose other lines are already broken."""
    if not weak.any():
        return
    rows = np.flatnonzero(weak[line.part_of] & is_open & ~withheld & (records > 0))
    whole_lines = sum(
        (other.part_of[rows] >= 0) & (other.sum(withheld)[other.part_of[rows]] == 0) for other in every
    )
    rows = rows[np.lexsort((records[rows], np.asarray(whole_lines)))]
    _, firsts = np.unique(line.part_of[rows], return_index=True)
    # A line with no part left to take loses its total.
    is_spent = weak & (line.sum(~withheld & (records > 0)) == 0)
    withheld |= is_spent[line.total_of] & is_open
    withheld[rows[firsts]] = True


def _fixed(hidden: Array, lines: list[Lines]) -> Array:
    """The hidden cells that cannot move while every line still adds up."""
    from scipy import sparse
    from scipy.sparse.linalg import splu

    rows = np.flatnonzero(hidden)
    fixed = np.zeros(len(hidden), dtype=bool)
    if not len(rows):
        return fixed
    blocks = []
    for line in lines:
        number, sign = (
            np.maximum(line.part_of, line.total_of)[rows],
            np.where(line.total_of[rows] < 0, 1.0, -1.0),
        )
        inside = np.flatnonzero(number >= 0)
        shape = (max(1, number.max() + 1), len(rows))
        blocks.append(sparse.coo_array((sign[inside], (number[inside], inside)), shape=shape))
    sums = sparse.vstack(blocks).tocsr()
    equations = (sums @ sums.T + _NUDGE * sparse.eye_array(sums.shape[0])).tocsc()
    solver = splu(equations, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    # What is left of a random push, once all that would change a sum is taken out.
    push = np.random.default_rng(0).normal(size=len(rows))
    for _ in range(_ROUNDS):
        push -= sums.T @ solver.solve(sums @ push)
    fixed[rows] = np.abs(push) < _FIXED
    return fixed
