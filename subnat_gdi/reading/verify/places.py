"""The places are of one kind, none is the sum of others, and the nation is not smaller than they are."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from subnat_gdi.arrays import sum_by
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.places import gazetteer
from subnat_gdi.places.gazetteer import COUNTRY
from subnat_gdi.reading.read.placing import Placed
from subnat_gdi.reading.recipe import Recipe, remedy
from subnat_gdi.reading.sheet import numbered
from subnat_gdi.reading.verify.kinds import mixed_kinds
from subnat_gdi.reading.verify.roll import Roll
from subnat_gdi.reading.verify.runs import links_by_sum, members_of
from subnat_gdi.reading.verify.sums import NEAR
from subnat_gdi.text.names import words
from subnat_gdi.text.vocabulary import mentions

_FEWEST_KNOWN, _MOST_PLACES, _SHARE_KNOWN = 6, 400, 0.7
_LEAST_COVERED, _MOST_SEARCHED = 0.6, 600
# A published total may disagree with its parts, which the audit reports. This much more is another matter.
_FAR_MORE = 1.25
_MOST_WORDS = 4
# Publishers shorten a republic's long title each in their own way.
_REPUBLIC = re.compile(r"(?i)\br[eé]p(?:\.|[uú]b)")


def _accepting(check: str, label: str, recipe: Recipe) -> Remedy:
    return remedy(Message(label), accept=[*recipe.accept, check])


def _ways(placed: Placed, rows: Sequence[int], recipe: Recipe) -> list[Remedy]:
    labels = placed.listing.names.naming(rows)
    return [
        remedy(Message("layout.leave_them_out"), not_places=[*recipe.not_places, *labels]),
        remedy(Message("layout.ordinary_places"), places=[*recipe.places, *labels]),
    ]


def false_places(placed: Placed, roll: Roll, recipe: Recipe) -> Iterator[Message]:
    if not recipe.find_totals:
        return
    names, at = placed.listing.names, placed.listing.table.rows.at()
    units = np.flatnonzero(placed.arrangement.is_unit & ~names.marking(recipe.places))
    if "kinds" not in recipe.accept:
        yield from mixed_kinds(placed, roll, recipe)
    is_named = names.called("statistic", "remainder", "no_answer", "total")
    if rows := [row for row in units[is_named[units]].tolist() if not roll.is_known(row)]:
        yield Message(
            "reading.are_these_places", at=at, names=roll.labels(rows), remedies=_ways(placed, rows, recipe)
        )
    yield from _sums_among_units(placed, roll, units, recipe)
    if "whole" not in recipe.accept:
        yield from _nameless_and_small(placed, roll, recipe)
    is_flat = placed.arrangement.paths.shape[1] == 1
    rows = zones_among(roll, units.tolist()) if (is_flat or recipe.sections) and not roll.has_sizes else []
    if not is_flat and rows != units[len(units) - len(rows) :].tolist():
        # Only zones that close the list would have fallen into its last parent.
        rows = []
    rows = _closing_regions(placed, roll, units) or rows or _groups_among_countries(roll, units.tolist())
    if rows and not make_up_the_nation(placed, roll):
        yield Message(
            "reading.are_these_zones", at=at, names=roll.labels(rows), remedies=_ways(placed, rows, recipe)
        )
    if (
        "whole" not in recipe.accept
        and (excess := _excess(placed, roll))
        and excess.values["share"] > _FAR_MORE
    ):
        ways = [
            _accepting("whole", "reading.as_it_is", recipe),
            remedy(Message("nesting.name_the_totals"), not_places=...),
        ]
        yield Message(excess.code, at=at, remedies=ways, **excess.values)


def place_warnings(placed: Placed, roll: Roll, recipe: Recipe) -> Iterator[Message]:
    if recipe.find_totals and (excess := _excess(placed, roll)) and excess.values["share"] > 1 + NEAR:
        yield excess
    names, paths = placed.listing.names, placed.arrangement.paths
    if paths.shape[1] > 1 and not roll.counts.shape[1] and not recipe.sections and recipe.find_totals:
        alike = (
            names.keys[names.levels[-1]] == names.keys[names.levels[-2]]
        ).to_numpy() & placed.arrangement.is_unit
        alike &= names.keys[names.levels[-2]].duplicated(keep=False).to_numpy() & ~names.marking(
            recipe.places
        )
        if alike.sum() > max(1, names.keys[names.levels[-2]].nunique() * 0.9):
            totals = remedy(
                Message("reading.they_are_totals"),
                totals=[*recipe.totals, *names.naming(np.flatnonzero(alike))],
            )
            at = placed.listing.table.rows.at()
            yield Message("layout.named_like_parents", at=at, names=names.shown[alike], remedies=[totals])


def _nation(placed: Placed, roll: Roll) -> int | None:
    """The largest of the nation's rows, if there are sizes to compare it by."""
    nations = np.flatnonzero(placed.arrangement.is_nation)
    if not roll.counts.shape[1] or not len(nations):
        return None
    return int(nations[np.argmax(np.nan_to_num(roll.counts[nations, 0]))])


def make_up_the_nation(placed: Placed, roll: Roll) -> bool:
    """Whether the places add up to the nation's row, which proves that each belongs and none overlaps."""
    whole = _nation(placed, roll)
    return whole is not None and roll.is_sum(whole, placed.arrangement.roots)


def _excess(placed: Placed, roll: Roll) -> Message | None:
    if (whole := _nation(placed, roll)) is None or not roll.has_sizes:
        return None
    share, at = roll.share(placed.arrangement.roots, whole), placed.listing.table.rows.at()
    return Message("nesting.more_than_whole", at=at, name=roll.names[whole], share=share)


def _nameless_and_small(placed: Placed, roll: Roll, recipe: Recipe) -> Iterator[Message]:
    """A row with a parent and no name is that parent's total, unless it is a place that has lost its name."""
    arrangement, listing = placed.arrangement, placed.listing
    is_nameless = (listing.names.typed[:, -2:] == "").all(axis=1) & (
        arrangement.depth == arrangement.paths.shape[1] - 1
    )
    if roll.has_sizes and recipe.parents and is_nameless.any():
        own, family = roll.counts[:, 0], arrangement.families
        parts = sum_by(family, np.where(arrangement.is_unit, own, 0), family.max() + 1)[family]
        for place in np.flatnonzero(is_nameless & (parts > _FAR_MORE * own) & (own > 0))[:1]:
            row = int(listing.table.rows.cells.index[roll.rows[place]])
            ways = [
                remedy(Message("reading.leave_out_row", row=row), skip_rows=sorted([*recipe.skip_rows, row]))
            ]
            ways.append(_accepting("whole", "reading.as_it_is", recipe))
            yield Message(
                "layout.too_small_for_total", at=listing.table.rows.at(row), column=recipe.unit, remedies=ways
            )


def _sums_among_units(placed: Placed, roll: Roll, units: np.ndarray, recipe: Recipe) -> Iterator[Message]:
    """A unit that is the sum of all beside it, or several that are sums of runs and account for most."""
    if not roll.counts.shape[1] or len(units) < 3:
        return
    at, family = placed.listing.table.rows.at(), placed.arrangement.families[units]
    rows = units[roll.sums_of_siblings(units, numbered([family]))[0]].tolist()
    where = "below" if rows and rows[0] == units[0] else "above"
    if not rows and recipe.nested is not False:
        searched = units[np.argsort(family, kind="stable")][:_MOST_SEARCHED].tolist()
        links = links_by_sum(roll, searched, set())
        if len(members := members_of(links)) > 1 and len(links) + len(members) > _LEAST_COVERED * len(
            searched
        ):
            rows, where = (
                list(members),
                "below" if all(x < min(own) for x, own in members.items()) else "above",
            )
            rows = list(members_of(links_by_sum(roll, units.tolist(), set())))
    if rows:
        labels = placed.listing.names.naming(rows, first_use=True)
        parents = remedy(Message("reading.they_are_parents"), sections={"section": labels}, members=where)
        ways = [*([parents] if len(rows) > 1 and not recipe.sections else []), *_ways(placed, rows, recipe)]
        yield Message(f"layout.sums_of_rows.{where}", at=at, name=roll.names[rows[0]], remedies=ways)


def zones_among(roll: Roll, rows: list[int]) -> list[int]:
    """Among a country's subdivisions, the names that it does not know, if several read as its zones."""
    if not _FEWEST_KNOWN < len(rows) <= _MOST_PLACES or not roll.country:
        return []
    unknown = [row for row in rows if all(one.country != roll.country for one in roll.meanings[row])]
    if len(rows) - len(unknown) < max(_FEWEST_KNOWN, 0.6 * len(rows)):
        return []
    zones = [row for row in unknown if _reads_as_zone(roll.names[row], roll.country)]
    return zones if len(zones) > 1 else []


def _reads_as_zone(name: str, country: str) -> bool:
    """Whether it is short, and holds a point of the compass or the country's own name."""
    if len(words(name)) > _MOST_WORDS or mentions(name, "further_category"):
        return False
    return mentions(name, "compass") or any(
        (entry.country, entry.tier) == (country, COUNTRY)
        for own in gazetteer.look_up(words(name))
        for entry in own
    )


def _closing_regions(placed: Placed, roll: Roll, units: np.ndarray) -> list[int]:
    """A second list, after a blank line or with codes of another length, in which some names are zones'."""
    if placed.arrangement.paths.shape[1] > 1 or not _FEWEST_KNOWN < len(units) <= _MOST_PLACES:
        return []
    rows = placed.listing.table.rows.cells.index.to_numpy()[roll.rows[units]]
    steps = np.diff(rows, prepend=rows[0])
    is_new = steps > np.median(steps)
    if placed.listing.listed.name_column:
        lengths = np.array([len(roll.codes[row]) for row in units])
        is_new = np.abs(lengths - np.median(lengths)) > 1
    start = int(np.argmax(is_new))
    closing = units[start:].tolist() if start > len(units) / 2 else []
    before = sum(mentions(roll.names[row], "compass") for row in units[:start].tolist())
    zones = sum(mentions(roll.names[row], "compass") for row in closing)
    return closing if zones > max(1, len(closing) / 4) and zones / len(closing) > 3 * before / start else []


def _groups_among_countries(roll: Roll, rows: list[int]) -> list[int]:
    if not _FEWEST_KNOWN < len(rows) <= _MOST_PLACES or roll.country:
        return []
    others = [row for row in rows if all(one.tier != COUNTRY for one in roll.meanings[row])]
    others = [row for row in others if not _REPUBLIC.search(roll.names[row])]
    are_countries = len(rows) - len(others) >= max(_FEWEST_KNOWN, _SHARE_KNOWN * len(rows))
    # One word that stands between two countries is a country too, in a spelling that is not known.
    others = [
        row
        for row in others
        if len(words(roll.names[row])) > 1
        or {row - 1, row + 1} & {*others}
        or mentions(roll.names[row], "world")
    ]
    return others if are_countries and any(mentions(roll.names[row], "world") for row in others) else []
