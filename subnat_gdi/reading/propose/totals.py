"""Rows and groups that are totals of others, so that nobody is counted twice."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, sum_by
from subnat_gdi.messages import Message
from subnat_gdi.places import gazetteer
from subnat_gdi.reading.cells.labels import TOTAL_LABEL, is_total, names_a_sex, without_code
from subnat_gdi.reading.decision import Decision, doubtful, likely, proved
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.recipe import remedy
from subnat_gdi.reading.sheet import numbered
from subnat_gdi.reading.verify.roll import sizes_and_rates
from subnat_gdi.reading.verify.sums import is_sum, rounding_step
from subnat_gdi.text.names import plain, slug, words
from subnat_gdi.text.vocabulary import means, mentions, without

HINTS = r"0+|all[ -].+|total[ :(].+|.+[ (]total\)?"
_OPENS_EVERYONE = ("total", "all", "ensemble", "todos", "todas", "tous", "toutes", "alle")
# A total may outweigh a list that is not complete, but is never much smaller than it.
_LEAST_SHARE = 0.9
_NEAR_AN_END = 7


def propose_everyone(view: TableView) -> Iterator[Decision]:
    """In each column of groups, the labels that mean everyone: by the study, by name, or by their sum."""
    recipe, listed, everyone = view.recipe, view.listing.listed, dict(view.recipe.everyone)
    stated = {plain(label) for label in recipe.totals if not label.isdecimal()}
    for key, column in zip(listed.group_keys, listed.groups, strict=True):
        labels = [label for label in listed.keys[key].unique() if label]
        found = [label for label in labels if plain(label) in stated]
        if recipe.detect and column not in everyone:
            found += [
                x for x in labels if is_total(x) and not means(x, "average", "national") and x not in found
            ]
            found = found or _opening_as_everyone(labels)
            if not found and recipe.find_totals and (found := _sum_of_the_others(view, key)):
                yield proved(Message("layout.group_is_sum", at=view.at(column), label=found[0]))
        if found:
            everyone[column] = list(dict.fromkeys([*everyone.get(column, ()), *found]))
    if everyone != recipe.everyone:
        yield likely(None, everyone=everyone)


def _opening_as_everyone(labels: list[str]) -> list[str]:
    """ "All ages" is everyone, but "All other causes" is not, nor is one of several "Total ..." lines."""
    opening = [label for label in labels if slug(without_code(label)).split("_")[0] in _OPENS_EVERYONE]
    opening = [label for label in opening if not mentions(label, "further_category")]
    return opening if len(opening) == 1 else []


def _sum_of_the_others(view: TableView, key: str) -> list[str]:
    listed = view.listing.listed
    sizes, maybe, _ = sizes_and_rates(listed)
    codes, labels = pd.factorize(listed.keys[key])
    if len(labels) < 3 or "" in labels or not (sizes or maybe):
        return []
    own = np.column_stack((sizes or maybe)[:2])
    others = [listed.keys[name] for name in ("year", *listed.group_keys) if name != key]
    family = numbered([view.listing.place_of, *others])
    rest = np.column_stack([sum_by(family, size, family.max() + 1)[family] for size in own.T]) - own
    # Each place is a further trial, so being near is enough where there are several.
    fits = is_sum(own, rest, rounding_step(own), len(labels) - 1, hinted=family.max() > 0)
    found = labels[
        sum_by(codes, fits, len(labels)) > 0.9 * sum_by(codes, own[:, 0] > 0, len(labels))
    ].tolist()
    return found if len(found) == 1 else []


def propose_totals(view: TableView) -> Iterator[Decision]:
    """Level by level from the lowest, a row is the total of the places beside it if:

    1. its key or its name is a word such as "Total";
    2. its label hints at it (zeros, "All ...", "... total", its parent's name) and its size agrees or,
       with no sizes, nothing suggests a mere name;
    3. it has no code, and most parents have such a row, or its name or size is that of a whole;
    4. within a parent, it is the sum of the others.
    """
    recipe, names = view.recipe, view.listing.names
    for level in reversed(names.levels) if recipe.detect and recipe.find_totals else ():
        paths = view.arrangement.typed_paths
        rows = np.flatnonzero(
            (paths[:, level] != "") & (paths[:, level + 1 :] == "").all(axis=1) & view.is_free
        )
        if not len(rows):
            continue
        worded, inferred = _totals_among(view, rows, level)
        if namesakes := [row for row in worded.tolist() if _only_sounds_like_a_total(view, row, len(worded))]:
            view = view.reading_by(places=[*view.recipe.places, *names.naming(namesakes)])
            worded = worded[:0]
            yield likely(None, places=view.recipe.places)
        if not len(worded) + len(inferred):
            continue
        labels = list(dict.fromkeys([*view.recipe.totals, *names.naming([*worded, *inferred], level)]))
        view = view.reading_by(totals=labels)
        if len(inferred):
            shown = list(dict.fromkeys(view.roll.labels(inferred)))
            ordinary = remedy(
                Message("layout.ordinary_places"), places=[*recipe.places, *names.naming(inferred)]
            )
            evidence = Message(
                "layout.totals", at=view.at(), count=len(inferred), names=shown, remedies=[ordinary]
            )
            yield likely(evidence, totals=labels)
        else:
            yield proved(None, totals=labels)


def _only_sounds_like_a_total(view: TableView, row: int, count: int) -> bool:
    """Jumla is a district of Nepal, and Swahili for "total". A lone total does not stand in mid-list."""
    roll, label = view.roll, view.roll.names[row]
    is_inside = _NEAR_AN_END <= row < len(roll) - _NEAR_AN_END
    if count > 1 or not is_inside or len(words(label)) > 1 or re.fullmatch(TOTAL_LABEL, label.lower()):
        return False
    return roll.coverage[row] >= np.median(roll.coverage) and not (
        roll.has_sizes and roll.counts[row, 0] >= np.nanmax(roll.counts[:, 0])
    )


def _says_total(label: str) -> bool:
    """Each sex's rows may end on a total that names it."""
    return is_total(label) or (names_a_sex(label) and is_total(without(label, "female", "male")))


def _totals_among(view: TableView, rows: Array, level: int) -> tuple[Array, Array]:
    names, roll, paths = view.listing.names, view.roll, view.arrangement.typed_paths
    is_lowest, is_whole = level == names.levels[-1], len(rows) == len(names)
    keys = names.keys if is_whole else names.keys.take(rows)
    key = (
        keys[level].where(keys[level] != "", keys["name"])
        if is_lowest
        else pd.Series(paths[rows, level], dtype="str")
    )
    is_worded = (names.passing(_says_total, level) | (names.passing(_says_total, -1) & is_lowest))[rows]
    text = key.str.lower()
    family = numbered([np.zeros(len(rows)), *(keys[outer] for outer in range(level))])
    if view.recipe.sections and is_lowest:
        family = numbered([family, *view.arrangement.paths[rows, :-1].T])
    is_like_parent = (
        (text.array == keys[level - 1].str.lower().array) if level else np.zeros(len(rows), dtype=bool)
    )
    is_uncoded = (keys[level] == "").to_numpy() & is_lowest
    is_worded = is_worded | text.str.fullmatch(TOTAL_LABEL).to_numpy()
    is_hinted, rest = text.str.fullmatch(HINTS).to_numpy(), ~is_worded
    is_summed, share = np.zeros(len(rows), dtype=bool), np.full(len(rows), np.nan)
    is_suspect = np.asarray(is_like_parent) | is_uncoded | is_hinted
    is_summed[rest], share[rest] = roll.sums_of_siblings(rows[rest], family[rest], is_suspect[rest])
    is_sized = ~np.isnan(share) & roll.has_sizes
    found = is_summed & (is_suspect | (level > 0) | bool(view.recipe.sections)) | (
        is_hinted & is_sized & (share >= _LEAST_SHARE)
    )
    for at in np.flatnonzero(is_hinted & ~is_sized & rest):
        found[at] |= not _is_mere_name(view, rows[at], level, np.sum(text == text.iloc[at]))
    for at in np.flatnonzero(is_uncoded & rest):
        is_usual = level and (
            len(set(family[is_uncoded])) > family.max() / 2 + 0.5 or paths[rows[at], 0].isdecimal()
        )
        found[at] |= bool(is_usual) or names_a_whole(roll.names[rows[at]])
    return rows[is_worded], rows[found & rest]


def names_a_whole(name: str) -> bool:
    """Whether the name is a country's, or a word such as "districts"."""
    is_kind_of_place = len(words(name)) == 1 and mentions(name.removesuffix("s"), "place")
    return bool(name) and (is_total(name) or is_kind_of_place or bool(gazetteer.country_named(name)))


def _is_mere_name(view: TableView, row: int, level: int, uses: int) -> bool:
    """With no sizes to go by, a lone 0 may be the first of a series, and All Saints a village."""
    names = view.listing.names
    typed, label = names.typed[row], view.arrangement.typed_paths[row, level].casefold()
    if label == "0":
        return uses < 2 and (level > 0 or len(names.levels) == 1) and not names_a_whole(typed[-1])
    if not label.startswith(("all ", "all-")):
        return False
    parent = typed[level - 1].casefold() if level else ""
    return not (uses > 1 or row == len(names) - 1 or parent in (label, label[4:]) or names_a_whole(label[4:]))


def propose_uncoded_places(view: TableView) -> Iterator[Decision]:
    """Tell of the rows that are taken as places with no code, and of one that has no name either."""
    names, paths = view.listing.names, view.arrangement.typed_paths
    # With no sizes to bear it out, a row with no name at all may just have lost it.
    if (names.labels == "").any() and not view.roll.has_sizes and view.recipe.detect:
        rows = view.listing.listed.keys["row"][(names.labels == "")[view.listing.place_of]].unique()
        if len(rows) == 1 and not view.recipe.blocks:
            yield doubtful(Message("layout.totals", at=view.at(), count=1, names=[Message("layout.blank")]))
    uncoded = np.flatnonzero((names.typed[:, -2] == "") & (paths[:, -1] != "") & view.is_free)
    if len(uncoded) and view.recipe.detect:
        shown = view.roll.labels(uncoded)
        yield doubtful(Message("layout.uncoded", at=view.at(), names=shown, count=len(shown)))
