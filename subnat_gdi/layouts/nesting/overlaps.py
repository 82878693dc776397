"""Rows that overlap the others without being their parents, such as "Urban areas" or "EU28"."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from subnat_gdi.layouts.nesting.nation import NEAR_SUM
from subnat_gdi.layouts.nesting.place_list import PlaceList
from subnat_gdi.text.names import plain

_EXACT = 0.002
_LARGEST_TRIED, _MOST_DROPPED = 12, 3
# "Macaé (RJ)", "Erie County, NY" or "Resende/RJ": the mark before the parent's initials.
_INITIALS = re.compile(r"(.*?)\s*([(,/])\s*[A-Z]{2,3}\)?")
_MOST_PLACES, _MOST_BELOW = 0.7, 6


def surplus_rows(places: PlaceList, rows: Sequence[int], nation: int) -> list[int] | None:
    """The rows without which the rest add up to the nation. None if they exceed it and none can be found."""
    if not places.share(rows, nation) > 1 + NEAR_SUM:
        return []
    unknown = [row for row in rows if not places.is_known(row)]
    options = [unknown, *_outside_a_run(places, rows, nation), *_a_few_of_the_largest(places, rows)]
    for surplus in options:
        rest = sorted(set(rows) - set(surplus))
        tolerance = NEAR_SUM if surplus is unknown else _EXACT
        if len(rest) > len(surplus) and abs(places.share(rest, nation) - 1) < tolerance:
            return list(surplus)
    return None


def _outside_a_run(places: PlaceList, rows: Sequence[int], nation: int) -> list[list[int]]:
    """The rows before and after the longest run that adds up to the nation."""
    whole = places.counts[nation, 0]
    running = np.append(0, np.nancumsum(places.counts[list(rows), 0]))
    ends = np.searchsorted(running, running + whole * (1 - _EXACT / 10)).clip(max=len(rows))
    starts = np.flatnonzero(np.abs(running[ends] - running - whole) <= whole * _EXACT / 10)
    longest_first = starts[np.argsort(starts - ends[starts], kind="stable")]
    return [[*rows[:start], *rows[ends[start] :]] for start in longest_first[:1]]


def _a_few_of_the_largest(places: PlaceList, rows: Sequence[int]) -> list[list[int]]:
    unknown = [row for row in rows if not places.is_known(row) and places.counts[row, 0] > 0]
    largest = sorted(unknown, key=lambda row: -places.counts[row, 0])[:_LARGEST_TRIED]
    return [list(few) for size in range(1, _MOST_DROPPED + 1) for few in combinations(largest, size)]


def rows_below_the_nation(places: PlaceList, nation: int) -> list[int]:
    """A few rows, such as the sample's size, that follow the total of a list of known places."""
    below = range(nation + 1, len(places))
    if not 0 < len(below) <= _MOST_BELOW < nation or any(map(places.is_known, below)):
        return []
    return list(below) if sum(map(places.is_known, range(nation))) >= _MOST_PLACES * nation else []


def rows_of_another_kind(places: PlaceList, rows: Sequence[int]) -> list[int]:
    """Where most labels carry their parent's initials in one way, the others that repeat or contain them."""
    if (
        not rows
        or sum(bool(_INITIALS.fullmatch(places.names[row])) for row in rows[:200]) < len(rows[:200]) / 2
    ):
        return []
    parts = {row: _INITIALS.fullmatch(places.names[row]) for row in rows}
    mark, count = Counter(found and found[2] for found in parts.values()).most_common(1)[0]
    if count < _MOST_PLACES * len(rows):
        return []
    usual = {plain(found[1]) for found in parts.values() if found and found[2] == mark}
    odd = {
        row: found[1] if found else places.names[row]
        for row, found in parts.items()
        if not found or found[2] != mark
    }
    repeats = sum(plain(name) in usual for name in odd.values())
    return list(odd) if repeats > len(odd) / 2 else []
