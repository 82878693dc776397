"""Rows among the places that are no places, or that would count people a second time."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from subnat_gdi.messages import Message
from subnat_gdi.places import gazetteer
from subnat_gdi.reading.decision import Decision
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.recipe import remedy
from subnat_gdi.reading.verify.roll import Roll
from subnat_gdi.reading.verify.sums import NEAR
from subnat_gdi.text.names import plain, words
from subnat_gdi.text.vocabulary import mentions

_LARGEST_TRIED, _MOST_DROPPED, _MOST_BELOW = 12, 3, 6
_MOST_PLACES, _MOST_LOOKED_UP = 0.7, 400
# "Macaé (RJ)", "Erie County, NY" or "Resende/RJ": the mark before the parent's initials.
_INITIALS = re.compile(r"(.*?)\s*([(,/])\s*[A-Z]{2,3}\)?")


def leaving_out(view: TableView, rows: Iterable[int], code: str, *, is_proved: bool = False) -> Decision:
    rows, recipe = sorted(rows), view.recipe
    labels, shown = view.listing.names.naming(rows), list(dict.fromkeys(view.roll.labels(rows)))
    ordinary = remedy(Message("layout.ordinary_places"), places=[*recipe.places, *labels])
    evidence = Message(
        code, at=view.at(), names=shown, count=len(shown), remedies=[] if is_proved else [ordinary]
    )
    changes = {"not_places": list(dict.fromkeys([*recipe.not_places, *labels]))}
    warns = not is_proved and bool(view.roll.has_figures[rows].any())
    return Decision(changes, "proved" if is_proved else "likely", evidence, warns=warns)


def _free_units(view: TableView) -> np.ndarray:
    is_wanted = view.recipe.detect and view.recipe.find_totals
    return (view.arrangement.paths[:, -1] != "") & view.is_free & is_wanted


def _named_as(view: TableView, *concepts: str) -> Iterator[Decision]:
    named = np.flatnonzero(view.listing.names.called(*concepts) & _free_units(view))
    if rows := [row for row in named.tolist() if not view.roll.is_known(row)]:
        yield leaving_out(view, rows, "layout.not_places", is_proved=True)


def propose_statistics(view: TableView) -> Iterator[Decision]:
    """Rows such as "Median" and "Target"."""
    return _named_as(view, "statistic")


def propose_remainders(view: TableView) -> Iterator[Decision]:
    """Rows such as "Not stated" and "Abroad". They go last, since totals take them in."""
    return _named_as(view, "remainder", "no_answer")


def propose_headings_alone(view: TableView) -> Iterator[Decision]:
    """Where the sexes stand under each place, a row with none is of something else, such as an age."""
    listing = view.listing
    if not view.recipe.block_rows or not view.recipe.sex:
        return
    entries = [frame.index for (_, side), frame in listing.listed.figures.items() if side != "total"]
    is_sexed = np.bincount(listing.place_of[np.concatenate(entries)], minlength=len(listing.names)) > 0
    if rows := [
        x for x in np.flatnonzero(~is_sexed & _free_units(view)).tolist() if not view.roll.is_known(x)
    ]:
        yield leaving_out(view, rows, "layout.not_places")


def propose_parts_of_the_nation(view: TableView) -> Iterator[Decision]:
    """Rows such as "Mainland Portugal" and "France excluding Paris"."""
    roll = view.roll
    named = [
        x for x in np.flatnonzero(_free_units(view) & bool(roll.country)).tolist() if not roll.is_known(x)
    ]
    named = [row for row in named[:_MOST_LOOKED_UP] if mentions(roll.names[row], "excepting")]
    if rows := [
        row
        for row in named
        if any(gazetteer.country_named(x) == roll.country for x in words(roll.names[row]))
    ]:
        yield leaving_out(view, rows, "nesting.overlapping")


def propose_other_kinds(view: TableView) -> Iterator[Decision]:
    """Where most labels carry their parent's initials in one way, the others that repeat or contain them."""
    names, rows = view.roll.names, np.flatnonzero(_free_units(view)).tolist()
    if not rows or sum(bool(_INITIALS.fullmatch(names[row])) for row in rows[:200]) < len(rows[:200]) / 2:
        return
    parts = {row: _INITIALS.fullmatch(names[row]) for row in rows}
    mark, count = Counter(found and found[2] for found in parts.values()).most_common(1)[0]
    usual = {plain(found[1]) for found in parts.values() if found and found[2] == mark}
    odd = {
        row: found[1] if found else names[row]
        for row, found in parts.items()
        if not found or found[2] != mark
    }
    if (
        count >= _MOST_PLACES * len(rows)
        and sum(plain(name) in usual for name in odd.values()) > len(odd) / 2
    ):
        yield leaving_out(view, odd, "nesting.overlapping")


def propose_surplus(view: TableView) -> Iterator[Decision]:
    """The rows without which the rest add up to the nation, such as "Urban areas"."""
    roll, arrangement = view.roll, view.arrangement
    nations, rows = np.flatnonzero(arrangement.is_nation), arrangement.roots.tolist()
    if not len(nations) or not roll.has_sizes or not _free_units(view).any():
        return
    whole = max(nations.tolist(), key=lambda row: np.nan_to_num(roll.counts[row, 0]))
    if not roll.share(rows, whole) > 1 + NEAR:
        return
    free = set(arrangement.childless_roots.tolist()) & set(np.flatnonzero(view.is_free).tolist())
    unknown = [row for row in rows if row in free and not roll.is_known(row)]
    largest = sorted(
        (row for row in unknown if roll.counts[row, 0] > 0), key=lambda row: -roll.counts[row, 0]
    )
    few = [
        list(own)
        for size in range(1, _MOST_DROPPED + 1)
        for own in combinations(largest[:_LARGEST_TRIED], size)
    ]
    for tries, surplus in enumerate([unknown, _outside_a_run(roll, rows, whole), *few]):
        rest = np.setdiff1d(rows, surplus)
        is_hinted = surplus is unknown
        if (
            free >= set(surplus)
            and len(rest) > len(surplus)
            and roll.is_sum(whole, rest, tries=tries, hinted=is_hinted)
        ):
            yield leaving_out(
                view, surplus, "nesting.overlapping", is_proved=roll.is_sum(whole, rest, tries=len(few))
            )
            return


def _outside_a_run(roll: Roll, rows: list[int], whole: int) -> list[int]:
    """The rows before and after the longest run that comes nearest to the nation."""
    size, running = roll.counts[whole, 0], np.append(0, np.nancumsum(roll.counts[rows, 0]))
    ends = np.searchsorted(running, running + size * (1 - NEAR / 100)).clip(max=len(rows))
    starts = np.flatnonzero(np.abs(running[ends] - running - size) <= size * NEAR / 100)
    start = starts[np.argmin(starts - ends[starts])] if len(starts) else None
    return [] if start is None else [*rows[:start], *rows[ends[start] :]]


def propose_rows_below_the_nation(view: TableView) -> Iterator[Decision]:
    """A few rows, such as the sample's size, that follow the total of a list of known places."""
    roll, arrangement = view.roll, view.arrangement
    nations = np.flatnonzero(arrangement.is_nation)
    if not len(nations) or arrangement.paths.shape[1] > 1:
        return
    whole = int(nations[0])
    below = [
        row
        for row in range(whole + 1, len(roll))
        if len(roll) - whole <= _MOST_BELOW + 1 and _free_units(view)[row]
    ]
    if not below or whole <= _MOST_BELOW or any(map(roll.is_known, below)):
        return
    # Rows that the sum needs are places, whatever they are called.
    is_needed = roll.has_sizes and roll.share(arrangement.roots, whole) < 1 + NEAR
    if not is_needed and sum(map(roll.is_known, range(whole))) >= _MOST_PLACES * whole:
        yield leaving_out(view, below, "nesting.below_nation")


def propose_further_totals(view: TableView) -> Iterator[Decision]:
    """Rows that are all called "Total", in a list with no parents, are of parts that have no name."""
    names, recipe = view.listing.names, view.recipe
    again = (
        view.arrangement.is_nation
        & (names.labels != "")
        & names.marking(names.labels[view.arrangement.is_nation & (names.repeat > 0)])
    )
    if recipe.detect and recipe.national and again.any():
        again[names.bearing(recipe.national, first_use=True)] = False
        yield leaving_out(view, np.flatnonzero(again).tolist(), "layout.spare_totals", is_proved=True)
