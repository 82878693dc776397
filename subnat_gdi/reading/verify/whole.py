"""The whole does not stand among its parts under a word or a code that is not known."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from subnat_gdi.messages import Message
from subnat_gdi.reading.read.placing import Placed
from subnat_gdi.reading.recipe import Recipe, remedy
from subnat_gdi.reading.verify.roll import Roll
from subnat_gdi.text.names import words

_FEWEST_PLACES, _MOST_PLACES = 7, 1000
# How many standard deviations from the others' mean a whole may lie. In mid-list, more is asked of it.
_NEAR_AT_AN_END, _NEAR_IN_MID_LIST = 0.8, 0.25
_MOST_COLUMNS = 0.85


def unknown_whole(placed: Placed, roll: Roll, recipe: Recipe) -> Iterator[Message]:
    """In a flat list with no nation, a row that is unlike all the rest and has the figures of a whole."""
    arrangement, names = placed.arrangement, placed.listing.names
    if arrangement.paths.shape[1] > 1 or arrangement.is_nation.any() or recipe.states("national"):
        return
    units = np.flatnonzero(arrangement.is_unit & roll.has_figures).tolist()
    for row in _unlike_the_rest(roll, units) if _FEWEST_PLACES <= len(units) <= _MOST_PLACES else ():
        if not names.marking(recipe.places)[row] and _has_figures_of_a_whole(roll, row, units):
            label = names.naming([row], first_use=True)[0]
            ways = [remedy(Message("layout.it_is_national"), national=label)]
            ways.append(remedy(Message("reading.it_is_a_place", name=label), places=[*recipe.places, label]))
            at = placed.listing.table.rows.at()
            yield Message("reading.is_this_the_whole", at=at, name=roll.names[row], remedies=ways)


def _unlike_the_rest(roll: Roll, units: list[int]) -> Iterator[int]:
    """The one row that differs:

    1. anywhere, in the pattern of its code, or by being the one name of several words that is not known;
    2. at an end, in being known, in its capitals, in a cell left blank, by a line that sets it apart, or
       by being named in a title.
    """

    def odd(kinds: Sequence[Hashable]) -> list[int]:
        (usual, count), *_ = Counter(kinds).most_common()
        return [x for x, kind in zip(units, kinds, strict=True) if kind != usual and count == len(units) - 1]

    sheet, rows = roll.listing.table.rows, roll.rows[units]
    if roll.codes:
        yield from odd([re.sub(r"\d", "0", re.sub(r"[^\W\d]", "A", roll.codes[row])) for row in units])
    known = odd([roll.is_known(row) for row in units])
    yield from (row for row in known if not roll.is_known(row) and len(words(roll.names[row])) > 1)
    found = [*known, *odd([roll.names[row].isupper() for row in units])]
    found += odd((sheet.cells.iloc[rows, 0] == "").tolist())
    titles = [f" {' '.join(words(text))} " for line in sheet.parts[0].titles for text in line]
    ends = {row: f" {' '.join(words(roll.names[row]))} " for row in (units[0], units[-1])}
    found += [row for row, name in ends.items() if any(name in title for title in titles)]
    steps = np.diff(sheet.cells.index[rows])
    found += [units[end] for end in (0, -1) if steps[end] > np.delete(steps, end).max()]
    yield from (row for row in found if row in (units[0], units[-1]))


def _has_figures_of_a_whole(roll: Roll, row: int, units: list[int]) -> bool:
    """It is at least about the size of the rest or, with no sizes, near their mean in most columns."""
    others = [other for other in units if other != row]
    if roll.counts.shape[1] and roll.share(others, row) < 1.1:
        return True
    own, rest = roll.rates[row], roll.rates[others]
    given = np.isfinite(own) & (np.isfinite(rest).sum(axis=0) > 2)
    if roll.has_sizes or not given.any():
        return False
    own, rest = own[given], rest[:, given]
    near = _NEAR_AT_AN_END if row in (units[0], units[-1]) else _NEAR_IN_MID_LIST
    return bool(
        (np.abs(own - np.nanmean(rest, axis=0)) < near * np.nanstd(rest, axis=0)).mean() > _MOST_COLUMNS
    )
