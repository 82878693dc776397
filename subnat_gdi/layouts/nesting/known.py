"""Parents from the gazetteer alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from subnat_gdi.layouts.nesting.place_list import Links, PlaceList, members_of
from subnat_gdi.layouts.nesting.typography import links_by_position, links_under_headings
from subnat_gdi.places.gazetteer import REGION, UNIT
from subnat_gdi.text.names import words

_LEAST_NESTED = 0.6


def known_members(places: PlaceList, rows: Sequence[int]) -> Links:
    """Each row that the gazetteer puts in a region which is listed too, wherever it stands."""
    regions, units, bearers = defaultdict(list), defaultdict(list), Counter[str]()
    for row in rows:
        for entry in places.subdivisions[row]:
            bearers[entry.place] += 1
            if entry.tier == REGION:
                regions[entry.place].append(row)
            elif entry.parent:
                units[entry.parent].append(row)

    def is_needed_as_unit(row: int) -> bool:
        # Madrid is a region and a province, and is the province unless another row is.
        return any(entry.tier == UNIT and bearers[entry.place] == 1 for entry in places.subdivisions[row])

    links: Links = {}
    for region, listed in regions.items():
        parent = next((row for row in listed if not is_needed_as_unit(row)), None)
        if parent is not None:
            links |= {row: parent for row in units[region] if row != parent and row not in links}
    return {row: parent for row, parent in links.items() if parent not in links}


def links_by_gazetteer(places: PlaceList, rows: Sequence[int]) -> Links:
    """Regions with their known members, and with the unknown rows that stand among those members."""
    links = known_members(places, rows)
    members = members_of(links)
    if len(members) < 2 or len(links) + len(members) < _LEAST_NESTED * len(rows):
        return {}
    regions = {row for row in rows if places.is_known(row) and row not in links}
    by_position = links_under_headings(places, rows, regions.__contains__)
    if all(by_position.get(row) == parent for row, parent in links.items()):
        return by_position
    return links if places.support(links) != 0 else {}


def links_under_known_names(places: PlaceList, rows: Sequence[int]) -> Links:
    """Known subdivisions, each followed by places too small to be known."""
    first_bearer: dict[str, int] = {}
    for row in rows:
        for entry in places.subdivisions[row]:
            first_bearer.setdefault(entry.place, row)

    def is_heading(row: int) -> bool:
        # A capital district often bears its province's name, just below it.
        return places.is_known(row) and all(first_bearer[e.place] == row for e in places.subdivisions[row])

    def is_region(row: int) -> bool:
        return any(entry.tier == REGION for entry in places.subdivisions[row])

    for test in (is_heading, is_region):
        links = links_under_headings(places, rows, test)
        if links and sum(map(places.is_known, links)) < len(links) / 2:
            return links
    return {}


def links_under_titles(places: PlaceList, rows: Sequence[int]) -> Links:
    """Unknown rows that share a word, such as "Federal District", each above a run of known places."""
    unknown = [row for row in rows if not places.is_known(row)]
    if not places.country or not rows or rows[0] not in unknown or len(unknown) > len(rows) / 2:
        return {}
    title = words(places.names[rows[0]])[-1:]
    headings = {row for row in rows if words(places.names[row])[-1:] == title}
    links = links_by_position(rows, headings)
    every_heading_has_members = set(links.values()) == headings
    return links if len(headings) > 1 and every_heading_has_members and headings <= set(unknown) else {}


def regions_of_others(places: PlaceList, rows: Sequence[int]) -> set[int]:
    """The rows that are known regions, several of whose members are listed too."""
    members = members_of(known_members(places, rows))
    return {row for row, own in members.items() if len(own) > 1 and not places.share(own, row) > 1.05}
