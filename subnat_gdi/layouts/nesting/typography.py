"""Parents from how the labels are set: indented, in capitals, or as headings with no figures."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from subnat_gdi.layouts.nesting.place_list import Links, PlaceList

_LEADING_MARKS = re.compile(r"[\s.>·•–—-]*")
_LEAST_SUPPORT = 0.8
# Parents are far fewer than their members.
_MOST_HEADINGS = 0.4
# The first heading may follow a total that was not recognised.
_OPENING = 2


def links_by_indent(places: PlaceList, rows: Sequence[int]) -> Links:
    """Each row lies in the nearest one above it that is indented less."""
    given = places.indents or [0] * len(places)
    depth = {row: given[row] + _leading_marks(places.names[row]) for row in rows}
    links: Links = {}
    open_rows: list[int] = []
    for row in rows:
        while open_rows and depth[open_rows[-1]] >= depth[row]:
            open_rows.pop()
        if open_rows:
            links[row] = open_rows[-1]
        open_rows.append(row)
    # A space typed by accident indents one row here and there.
    if len(links) < max(2, 1.5 * len(set(links.values())), 0.2 * len(rows)):
        return {}
    support = places.support(links)
    return links if support is None or support >= _LEAST_SUPPORT else {}


def _leading_marks(name: str) -> int:
    found = _LEADING_MARKS.match(name)
    return found.end() if found else 0


def links_under_headings(places: PlaceList, rows: Sequence[int], is_heading: Callable[[int], bool]) -> Links:
    """The rows between headings lie in the one above or, if the list ends on a heading, the one below."""
    headings = set(filter(is_heading, rows))
    if not 2 <= len(headings) <= _MOST_HEADINGS * len(rows):
        return {}
    options = [
        links_by_position(order, headings) for order in (rows, rows[::-1]) if headings & {*order[:_OPENING]}
    ]
    supports = [places.support(links) for links in options]
    best = max(
        zip(options, supports, strict=True), key=lambda pair: (pair[1] or 0, len(pair[0])), default=({}, None)
    )
    links, support = best
    has_members = len(set(links.values())) >= max(2, 0.6 * len(headings))
    return links if has_members and (support is None or support >= _LEAST_SUPPORT) else {}


def links_by_position(order: Sequence[int], headings: set[int]) -> Links:
    """Each row lies in the last heading before it."""
    links, heading = {}, None
    for row in order:
        if row in headings:
            heading = row
        elif heading is not None:
            links[row] = heading
    return links


def links_by_capitals(places: PlaceList, rows: Sequence[int]) -> Links:
    """Parents in capitals, or with no figures of their own, where names or figures say the same."""
    for is_heading in (lambda row: _in_capitals(places.names[row]), lambda row: not places.has_figures[row]):
        links = links_under_headings(places, rows, is_heading)
        headings = set(links.values())
        if links and (places.support(links) or np.mean([*map(places.is_known, headings)]) >= 0.5):
            return links
    return {}


def _in_capitals(name: str) -> bool:
    return name.isupper() and sum(map(str.isalpha, name)) > 2
