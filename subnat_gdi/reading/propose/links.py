"""The evidence that some rows of one column are the parents of others."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from subnat_gdi.places.gazetteer import REGION, UNIT
from subnat_gdi.reading.verify.roll import Roll
from subnat_gdi.reading.verify.runs import Links, members_of
from subnat_gdi.text.names import words

LEAST_NESTED, LEAST_SUPPORT = 0.6, 0.8
# Parents are far fewer than their members.
_MOST_HEADINGS = 0.4
# The first heading may follow a total that was not recognised.
_OPENING = 2
_LEADING_MARKS = re.compile(r"(?:.*? : )?([\s.>·•–—-]*)")


def support(roll: Roll, links: Links) -> float | None:
    """The share of the parents that their figures bear out; None if none can be checked."""
    verdicts = [roll.could_hold(parent, members) for parent, members in members_of(links).items()]
    checked = [verdict for verdict in verdicts if verdict is not None]
    return float(np.mean(checked)) if checked else None


def is_borne_out(roll: Roll, links: Links) -> bool:
    share = support(roll, links)
    return share is None or share >= LEAST_SUPPORT


def links_by_indent(roll: Roll, rows: Sequence[int], column: str | None) -> Links:
    """Each row lies in the nearest one above it that is set in less, by spaces, by format or by dots."""
    depth, links = _indents(roll, column) if column else [], Links()
    open_rows: list[int] = []
    steps = [step for step in np.diff([depth[row] for row in rows if depth]) if step]
    if not steps:
        return links
    # Where the first step and the last lead outwards, the parents stand below their members.
    for row in rows[::-1] if len(steps) > 1 and max(steps[0], steps[-1]) < 0 else rows:
        while open_rows and depth[open_rows[-1]] >= depth[row]:
            open_rows.pop()
        if open_rows:
            links[row] = open_rows[-1]
        open_rows.append(row)
    # A space typed by accident indents one row here and there.
    is_usual = len(links) >= max(2, 1.5 * len(set(links.values())), 0.2 * len(rows))
    return links if is_usual and is_borne_out(roll, links) else {}


def _indents(roll: Roll, column: str) -> list[int]:
    sheet, depth = roll.listing.table.rows, np.zeros(len(roll), dtype=int)
    source, numbers = sheet.origin(column), sheet.cells.index[roll.rows]
    for number, part in enumerate(sheet.parts):
        own = sheet.part_of[roll.rows] == number
        if source in part.positions and own.any() and (source == column or column not in sheet.headings):
            texts = part.grid.cells[part.positions[source]].loc[numbers[own]]
            depth[own] = part.grid.indents(part.positions[source]).loc[numbers[own]]
            if texts.str.match(r"(?:.*? : )?[.>·•–—-]").any():
                depth[own] += [len(found[1]) if (found := _LEADING_MARKS.match(x)) else 0 for x in texts]
    return depth.tolist()


def links_under_headings(roll: Roll, rows: Sequence[int], is_heading: Callable[[int], object]) -> Links:
    """The rows between headings lie in the one above or, if the list ends on a heading, the one below."""
    headings = set(filter(is_heading, rows))
    if not 2 <= len(headings) <= _MOST_HEADINGS * len(rows):
        return {}
    options = [
        _by_position(order, headings) for order in (rows, rows[::-1]) if headings & {*order[:_OPENING]}
    ]
    links = max(options, key=lambda own: (support(roll, own) or 0, len(own)), default={})
    has_members = len(set(links.values())) >= max(2, LEAST_NESTED * len(headings))
    return links if has_members and is_borne_out(roll, links) else {}


def _by_position(order: Sequence[int], headings: set[int]) -> Links:
    links, heading = {}, None
    for row in order:
        if row in headings:
            heading = row
        elif heading is not None:
            links[row] = heading
    return links


def links_by_capitals(roll: Roll, rows: Sequence[int]) -> Links:
    """Parents in capitals, or with no figures of their own, where names or figures say the same."""

    def in_capitals(row: int) -> bool:
        return roll.names[row].isupper() and sum(map(str.isalpha, roll.names[row])) > 2

    has_figures = roll.listing.table.rows.has_figures[roll.rows] | roll.has_figures
    for is_heading in (in_capitals, lambda row: not has_figures[row]):
        links = links_under_headings(roll, rows, is_heading)
        if links and (support(roll, links) or np.mean([*map(roll.is_known, set(links.values()))]) >= 0.5):
            return links
    return {}


def known_members(roll: Roll, rows: Sequence[int]) -> Links:
    """Each row that the gazetteer puts in a region which is listed too, wherever it stands."""
    regions, units, bearers = defaultdict(list), defaultdict(list), Counter[str]()
    for row in filter(roll.meanings.__getitem__, rows):
        for entry in roll.subdivisions(row):
            bearers[entry.place] += 1
            if entry.tier == REGION:
                regions[entry.place].append(row)
            elif entry.parent:
                units[entry.parent].append(row)

    def is_needed_as_unit(row: int) -> bool:
        # Madrid is a region and a province, and is the province unless another row is.
        return any(entry.tier == UNIT and bearers[entry.place] == 1 for entry in roll.subdivisions(row))

    links: Links = {}
    for region, listed in regions.items():
        if (parent := next((row for row in listed if not is_needed_as_unit(row)), None)) is not None:
            links |= {row: parent for row in units[region] if row != parent and row not in links}
    return {row: parent for row, parent in links.items() if parent not in links}


def _is_region(roll: Roll, row: int) -> bool:
    return any(entry.tier == REGION for entry in roll.subdivisions(row))


def wholes_with_their_parts(roll: Roll, rows: Sequence[int]) -> Links:
    """In a list that is otherwise flat, the known members that directly follow their own region."""
    position = {row: at for at, row in enumerate(rows)}
    return {
        row: whole
        for whole, own in members_of(known_members(roll, rows)).items()
        if len(own) > 1 and {position[x] - position[whole] for x in own} == set(range(1, len(own) + 1))
        for row in own
    }


def links_by_gazetteer(roll: Roll, rows: Sequence[int]) -> Links:
    """Regions with their known members, and with the unknown rows that stand among those members."""
    links = known_members(roll, rows)
    parents = set(links.values())
    if len(parents) < 2 or len(links) + len(parents) < LEAST_NESTED * len(rows):
        return {}
    placed = {*parents, *links}
    # A region's only member follows it, although the gazetteer may not link the two.
    lone = {
        y for x, y in pairwise(rows) if _is_region(roll, x) and x not in placed and not _is_region(roll, y)
    }
    by_position = links_under_headings(
        roll, rows, lambda row: roll.is_known(row) and row not in links and row not in lone
    )
    if all(by_position.get(row) == parent for row, parent in links.items()):
        return by_position
    return links if support(roll, links) != 0 else {}


def links_under_known_names(roll: Roll, rows: Sequence[int]) -> Links:
    """Known subdivisions, each followed by places too small to be known."""
    first_bearer = {
        entry.place: row for row in rows[::-1] if roll.meanings[row] for entry in roll.subdivisions(row)
    }

    def is_heading(row: int) -> bool:
        # A capital district often bears its province's name, just below it.
        return roll.is_known(row) and all(first_bearer[one.place] == row for one in roll.subdivisions(row))

    for test in (is_heading, partial(_is_region, roll)) if first_bearer else ():
        links = links_under_headings(roll, rows, test)
        if links and sum(map(roll.is_known, links)) < len(links) / 2:
            return links
    return {}


def links_under_titles(roll: Roll, rows: Sequence[int], zones: Sequence[int]) -> Links:
    """Unknown rows that each head a run of known places, and share a word or read as zones."""
    unknown = {row for row in rows if not roll.is_known(row)} if roll.country else set()
    if not rows or rows[0] not in unknown or len(unknown) > len(rows) / 2:
        return {}
    title = words(roll.names[rows[0]])[-1:]
    for headings in ({row for row in rows if words(roll.names[row])[-1:] == title}, set(zones)):
        links = _by_position(rows, headings)
        if len(headings) > 1 and set(links.values()) == headings and headings <= unknown:
            return links
    return {}
