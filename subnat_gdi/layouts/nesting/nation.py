"""Which row, if any, is the whole that the others are parts of."""

from collections.abc import Sequence

import numpy as np

from subnat_gdi.layouts.nesting.place_list import PlaceList
from subnat_gdi.places.gazetteer import COUNTRY

# A published total may take in people of no fixed place, or come from another estimate.
NEAR_SUM = 0.02
_EXACT_SUM = 0.002
# Of two or three places, one may well be as large as the rest.
_FEWEST_PARTS = 3
_MOST_NAMESAKES = 3


def nation_by_name(places: PlaceList) -> int | None:
    """The row that bears the country's name, unless it is a subdivision's name too and no more than that."""
    candidates = _named_like_the_country(places)
    candidates.sort(key=places.is_known)
    return next((row for row in candidates if _is_the_country(places, row, candidates)), None)


def _named_like_the_country(places: PlaceList) -> list[int]:
    named = {
        row: countries
        for row, entries in enumerate(places.all_meanings)
        if (countries := {entry.country for entry in entries if entry.tier == COUNTRY})
    }
    if places.country:
        return [row for row, countries in named.items() if places.country in countries]
    if len(named) > _MOST_NAMESAKES or (len(named) > 1 and len(named) > len(places) / 10):
        return []
    # With nothing else to say which country this is, a town may be called Peru; its nation stands at an end.
    return [row for row in named if row in (0, len(places) - 1) and _is_its_usual_name(places, row)]


def _is_its_usual_name(places: PlaceList, row: int) -> bool:
    """Whether the figures agree, or no subdivision anywhere has the name."""
    others = [other for other in range(len(places)) if other != row]
    if places.has_sizes:
        return len(others) > 1 and _is_largest(places, row) and not places.share(others, row) > 4 + NEAR_SUM
    is_only_a_country = all(entry.tier == COUNTRY for entry in places.all_meanings[row])
    return len(others) > 1 and is_only_a_country and places.could_hold(row, others) is not False


def _is_largest(places: PlaceList, row: int) -> bool:
    return not places.has_sizes or not np.nanmax(places.counts[:, 0]) > places.counts[row, 0]


def _is_the_country(places: PlaceList, row: int, candidates: Sequence[int]) -> bool:
    if not _is_largest(places, row):
        return False
    if not places.is_known(row):
        return True
    # Guatemala is a department too, and México a state.
    if places.has_sizes:
        others = [other for other in range(len(places)) if other != row and places.is_known(other)]
        return places.share(others, row) <= 1 + NEAR_SUM and places.share(others, row) > 0.9
    is_alone_in_capitals = places.names[row].isupper() and sum(map(str.isupper, places.names)) == 1
    return is_alone_in_capitals or (len(candidates) > 1 and row in (0, len(places) - 1))


def nation_by_sum(places: PlaceList, rows: Sequence[int]) -> int | None:
    """The row that equals the rest: exactly or, if it stands first or last, nearly."""
    if not places.has_sizes or len(rows) <= _FEWEST_PARTS:
        return None
    largest = rows[int(np.argmax(np.nan_to_num(places.counts[list(rows), 0])))]
    own = places.counts[largest]
    known = own > 0
    # Places that have no figures in this year are no parts.
    if (places.counts[list(rows)][:, known] > 0).any(axis=1).sum() <= _FEWEST_PARTS:
        return None
    misses = np.abs((places.total(rows) - own)[known] / own[known] - 1)
    stands_apart = largest in (rows[0], rows[-1]) and not places.is_known(largest)
    if misses[0] < (NEAR_SUM if stands_apart else _EXACT_SUM) and (misses < NEAR_SUM).all():
        return largest
    return None


def nation_by_code(places: PlaceList) -> int | None:
    """The row whose code is a country's two or three letters, with which nearly all other codes begin."""
    keys = places.keys
    for row in (row for row, key in enumerate(keys) if key.isalpha() and len(key) in (2, 3)):
        inside = sum(key.startswith(keys[row]) for key in keys)
        if inside > max(_FEWEST_PARTS, 0.9 * len(keys)):
            return row
    return None


def whole_of_a_selection(places: PlaceList, rows: Sequence[int]) -> int | None:
    """A state above some of its districts: it alone is a known subdivision, and is larger than they all."""
    if not places.has_sizes or len(rows) <= _FEWEST_PARTS or places.country:
        return None
    for row in (rows[0], rows[-1]):
        if places.all_meanings[row] and places.share((other for other in rows if other != row), row) <= 1:
            return row
    return None
