"""The places are of one kind, and not states listed with the cities inside them."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.labels import is_kind_of_place
from subnat_gdi.reading.read.placing import Placed
from subnat_gdi.reading.recipe import Recipe, remedy
from subnat_gdi.reading.verify.roll import Roll
from subnat_gdi.text.names import words
from subnat_gdi.text.vocabulary import means

_MOST_KINDS, _SHARE_KNOWN = 12, 0.7
# The United Kingdom's codes open with their kind. These kinds of council cover it once, side by side.
BRITISH_CODE = re.compile(r"[EWSNK]\d{8}")
_COUNCILS = ("E06", "E07", "E08", "E09", "W06", "S12", "N09")


def mixed_kinds(placed: Placed, roll: Roll, recipe: Recipe) -> Iterator[Message]:
    yield from _by_a_column(placed, roll, recipe)
    yield from _by_their_codes(placed, roll, recipe)


def _by_a_column(placed: Placed, roll: Roll, recipe: Recipe) -> Iterator[Message]:
    """Kinds overlap if the gazetteer knows one and not another, or if one alone makes up the nation."""
    sheet, arrangement = placed.listing.table.rows, placed.arrangement
    units, nations = np.flatnonzero(arrangement.is_unit), np.flatnonzero(arrangement.is_nation)
    keys = set(map(sheet.find, recipe.key_columns))
    for column in (x for x in sheet.labels if x not in keys and 1 < len(sheet.factors(x)[1]) <= _MOST_KINDS):
        codes, labels = sheet.factors(column)
        if not any(map(is_kind_of_place, words(column))) and sum(means(x, "place") for x in labels) < 2:
            continue
        kinds = pd.Series(units).groupby(codes[roll.rows[units]], sort=False).agg(list).to_dict()
        known = [np.mean([*map(roll.is_known, own)]) for own in kinds.values()]
        is_whole = any(
            roll.is_sum(int(nation), own, hinted=True) for nation in nations for own in kinds.values()
        )
        if len(kinds) > 1 and (is_whole or (max(known) >= _SHARE_KNOWN and min(known) < 1 - _SHARE_KNOWN)):
            totals = dict.fromkeys(labels[code] for code in codes[roll.rows[nations]] if code not in kinds)
            choices = {labels[code]: ([labels[code], *totals], len(own)) for code, own in kinds.items()}
            yield _which_kind(placed, recipe, column, choices)


def _by_their_codes(placed: Placed, roll: Roll, recipe: Recipe) -> Iterator[Message]:
    arrangement, codes = placed.arrangement, roll.codes
    if arrangement.paths.shape[1] > 1 or not codes or not all(map(BRITISH_CODE.fullmatch, codes)):
        return
    kinds = defaultdict(list)
    for row in np.flatnonzero(arrangement.is_unit):
        # Each country's own row is of one kind with the others'.
        own = "" if codes[row].startswith(_COUNCILS) else "92" if codes[row][1:3] == "92" else codes[row][:3]
        kinds[own].append(f"{codes[row][:3]}*")
    totals = [codes[row] for row in np.flatnonzero(arrangement.is_nation)]
    if len(kinds) > 1 and (column := placed.listing.table.rows.find(recipe.unit)):
        choices = {
            ", ".join(sorted(set(own))): ([*sorted(set(own)), *totals], len(own))
            for _, own in sorted(kinds.items())
        }
        yield _which_kind(placed, recipe, column, choices)


def _which_kind(
    placed: Placed, recipe: Recipe, column: str, choices: dict[str, tuple[list[str], int]]
) -> Message:
    """`choices` gives each kind the labels to keep for it, and the number of its places."""
    units = sum(count for _, count in choices.values())
    ways = [
        remedy(
            Message("reading.keep_kind", kind=kind, number=units - count), keep=recipe.keep | {column: kept}
        )
        for kind, (kept, count) in choices.items()
    ]
    ways.append(remedy(Message("reading.side_by_side_kinds"), accept=[*recipe.accept, "kinds"]))
    at = placed.listing.table.rows.at(column=column)
    return Message("reading.mixed_kinds", at=at, kinds=list(choices), remedies=ways)
