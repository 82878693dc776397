"""Turns a ragged tree into levels that every unit has."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from subnat_gdi.layouts.nesting.place_list import Links, members_of

Lineage = dict[int, tuple[int, ...]]
# A level is kept if it holds this share of the units.
_FULL_LEVEL, _USEFUL_LEVEL = 0.9, 0.6


@dataclass
class Tree:
    """Rows with their parents. `code_lengths` gives each row's level where codes do."""

    rows: Sequence[int]
    links: Links
    code_lengths: dict[int, int]

    def __post_init__(self) -> None:
        self.members = members_of(self.links)
        self.roots = [row for row in self.rows if row not in self.links]
        self.leaves = [row for row in self.rows if row not in self.members]

    def ancestors(self, row: int) -> list[int]:
        """Outermost first."""
        found = []
        while row in self.links:
            row = self.links[row]
            found.append(row)
        return found[::-1]

    def without(self, dropped: set[int]) -> "Tree":
        """The tree with these rows taken out, and their members moved up."""
        links = {}
        for row in self.links.keys() - dropped:
            if kept := [above for above in self.ancestors(row) if above not in dropped]:
                links[row] = kept[-1]
        return Tree([row for row in self.rows if row not in dropped], links, self.code_lengths)

    @property
    def unit_code_length(self) -> int:
        return Counter(self.code_lengths.get(row, 0) for row in self.leaves).most_common(1)[0][0]


def lineages(tree: Tree, units: Sequence[int], *, by_code: bool) -> Lineage:
    """The path of each unit and each kept parent. A unit with no parent at a level stands for its own."""
    ancestors = {row: tree.ancestors(row) for row in units}
    levels = _levels_by_code(tree, ancestors) if by_code else _levels_by_depth(tree, ancestors)
    found: Lineage = {}
    for row in units:
        own = [next((above for above in ancestors[row] if above in level), None) for level in levels]
        path = _without_gaps([*own, row])
        found[row] = tuple(path)
        for depth, above in enumerate(path[:-1]):
            found.setdefault(above, tuple(path[: depth + 1]))
    return found


def _without_gaps(path: list[int | None]) -> list[int]:
    """A missing parent is the one above it or, at the top, the first below."""
    filled = [next(row for row in path if row is not None)]
    for row in path[1:]:
        filled.append(filled[-1] if row is None else row)
    return filled


def _coverage(level: set[int], ancestors: dict[int, list[int]]) -> float:
    return sum(not level.isdisjoint(above) for above in ancestors.values()) / max(len(ancestors), 1)


def _kept(candidates: list[set[int]], ancestors: dict[int, list[int]]) -> list[set[int]]:
    candidates = [level for level in candidates if len(level) > 1]
    full = [level for level in candidates if _coverage(level, ancestors) >= _FULL_LEVEL]
    useful = [level for level in candidates if _coverage(level, ancestors) >= _USEFUL_LEVEL]
    return full or useful[:1]


def _levels_by_code(tree: Tree, ancestors: dict[int, list[int]]) -> list[set[int]]:
    by_length: dict[int, set[int]] = {}
    for row in tree.members:
        by_length.setdefault(tree.code_lengths.get(row, 0), set()).add(row)
    return _kept([by_length[length] for length in sorted(by_length)], ancestors)


def _levels_by_depth(tree: Tree, ancestors: dict[int, list[int]]) -> list[set[int]]:
    level = _opened_up(tree, ancestors)
    candidates = []
    while level := {row for row in level if row in tree.members}:
        candidates.append(level)
        level = {member for row in level for member in tree.members[row]}
    return _kept(candidates, ancestors)


def _opened_up(tree: Tree, ancestors: dict[int, list[int]]) -> set[int]:
    """The top rows, with one that holds nearly everything, such as Great Britain, replaced by its parts."""
    level = set(tree.roots)
    units_in = Counter(above for path in ancestors.values() for above in path)
    while largest := [row for row in level if units_in[row] > 0.75 * len(ancestors)]:
        parts = tree.members[largest[0]]
        if not any(part in tree.members for part in parts):
            break
        level = level - {largest[0]} | set(parts)
    return level
