"""Which sheets of a workbook hold tables, and which of those continue each other."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from subnat_gdi.concepts.subjects import hinted_concept
from subnat_gdi.concepts.titles import best_phrase
from subnat_gdi.errors import InputError
from subnat_gdi.messages.terms import AREAS, plural_noun
from subnat_gdi.reading.cells.captions import title_lines
from subnat_gdi.reading.cells.labels import is_sex_or_total, names_a_sex
from subnat_gdi.reading.cells.sexes import Vocabulary
from subnat_gdi.reading.cells.sides import sexes_among
from subnat_gdi.reading.propose.header import Header
from subnat_gdi.reading.propose.label_columns import figure_columns
from subnat_gdi.reading.propose.place_evidence import known_share
from subnat_gdi.reading.propose.profile import spread
from subnat_gdi.reading.propose.region import alike_headings, sheet_under, tables_in
from subnat_gdi.reading.read.across import split_period
from subnat_gdi.reading.read.region import captions_of
from subnat_gdi.reading.recipe import Recipe
from subnat_gdi.reading.sheet import Sheet
from subnat_gdi.sources.grid import Grid
from subnat_gdi.text.names import slug, words
from subnat_gdi.text.vocabulary import meanings, mentions

_LEAST_SHARED, _LEAST_KNOWN, _LOOKED_UP, _FEWEST_WORDS = 0.7, 0.2, 60, 4


def name_of(sheet: Sheet) -> str:
    return sheet.parts[0].grid.sheet or ""


def title_of(sheet: Sheet) -> str:
    part = sheet.parts[0]
    return next(iter(title_lines(part.titles, part.grid.title)), "")


def families_of(
    grids: list[Grid], recipe: Recipe, vocabulary: Vocabulary
) -> tuple[list[list[Sheet]], list[str]]:
    """The sheets that hold figures, gathered by their columns, and the names of those that are copies.

    If any family is by sex, only such families are given.
    """
    families: list[list[Sheet]] = []
    # Only the first table on a sheet is continued on other sheets.
    firsts, copies = list[list[Sheet]](), []
    for sheet, is_first in _tables_of(grids, recipe):
        if any(_is_copy(sheet, other) for family in families for other in family):
            copies.append(name_of(sheet))
        elif is_first and (family := next((own for own in firsts if _continues(sheet, own[0])), None)):
            family.append(sheet)
        else:
            families.append([sheet])
            firsts += families[-1:] if is_first else []
    families = _with_sexes_together(families, vocabulary)
    return [family for family in families if _is_by_sex(family, vocabulary)] or families, copies


def _tables_of(grids: list[Grid], recipe: Recipe) -> Iterator[tuple[Sheet, bool]]:
    """Each table of figures, and whether it is the first on its sheet."""
    stated = Header(tuple(recipe.header_rows), max(recipe.header_rows, default=0) + 1)
    for grid in grids:
        # A sheet that cannot be read as a table is a cover or a page of notes.
        with suppress(InputError):
            for position, header in enumerate([stated] if stated.rows else tables_in(grid, recipe)):
                with suppress(InputError):
                    sheet = sheet_under(header, grid, recipe)
                    if len(sheet.columns) > 1 and figure_columns(sheet):
                        yield sheet, not position


def keys_of(sheet: Sheet, recipe: Recipe) -> dict[str, Any]:
    """The keys that choose a table: its sheet's name and, if that has other tables, its rows."""
    part = sheet.parts[0]
    tables = tables_in(part.grid, recipe)
    rows = next((one.keys for one in tables if tables[1:] and one.rows == part.header_rows), {})
    return ({"sheet": name_of(sheet)} if name_of(sheet) else {}) | rows


def may_list_places(family: list[Sheet]) -> bool:
    """A quick look, which spares reading most of a yearbook's tables."""
    sheet = family[0]
    labels = [name for name in sheet.columns if name not in figure_columns(sheet)]
    if family[1:] or any(mentions(name, "place") or plural_noun(name) != AREAS for name in labels):
        return True
    lists = [spread(sheet.factors(name)[1], _LOOKED_UP) for name in labels]
    lists += map(list, map(set, zip(*sheet.headings.values(), strict=True)))
    return any(len(texts) > _LOOKED_UP / 2 or known_share(texts) > _LEAST_KNOWN for texts in lists)


def _with_sexes_together(families: list[list[Sheet]], vocabulary: Vocabulary) -> list[list[Sheet]]:
    """Sheets that are named for the sexes are one table, although each has its own sex in its headings."""
    sheets = [sheet for family in families for sheet in family if is_sex_or_total(name_of(sheet))]
    if not sexes_among(list(map(name_of, sheets)), vocabulary) or len({len(x.columns) for x in sheets}) > 1:
        return families
    if any(set(sheets) <= set(family) for family in families):
        return families
    return [sheets, *filter(None, ([x for x in family if x not in sheets] for family in families))]


def _is_copy(sheet: Sheet, other: Sheet) -> bool:
    """Whether it has the same figures, under whatever headings."""
    names = [figure_columns(one) for one in (sheet, other)]
    if len(names[0]) != len(names[1]) or abs(len(sheet) - len(other)) > len(sheet) / 10:
        return False
    values = (
        np.concatenate([one.numbers(name).value for name in own[:4]])
        for one, own in zip((sheet, other), names, strict=True)
    )
    ours, theirs = (own[np.isfinite(own)] for own in values)
    return len(ours) > 1 and np.ptp(ours) > 0 and np.array_equal(ours, theirs)


def _continues(sheet: Sheet, first: Sheet) -> bool:
    """Whether it has nearly the same figures' headings, and rows of the same kind."""
    figures = [figure_columns(one) for one in (sheet, first)]
    fewer, more = sorted(len({split_period(name)[1] for name in own}) for own in figures)
    if fewer < _LEAST_SHARED * more or _are_of_other_subjects(sheet, first):
        return False
    same_as = alike_headings(sheet, first)
    ours = {slug(split_period(same_as.get(name, name))[1]) for name in figures[0]}
    theirs = {slug(split_period(name)[1]) for name in figures[1]}
    if len(ours & theirs) < _LEAST_SHARED * max(len(ours), len(theirs)):
        return False
    labels = [
        [x for x in one.columns if x not in own] for one, own in zip((sheet, first), figures, strict=True)
    ]
    if (
        all(labels)
        and list(map(slug, labels[0])) == list(map(slug, labels[1]))
        and any(first.headings[labels[1][0]])
    ):
        return True
    own, others = (
        {x for name in names for x in one.cells[name][:2000]} - {""}
        for one, names in zip((sheet, first), labels, strict=True)
    )
    is_alike = len(own & others) >= 0.5 * max(len(own), len(others))
    return is_alike and (len(labels[0]) == len(labels[1]) or len(own & others) > 5)


def _are_of_other_subjects(one: Sheet, other: Sheet) -> bool:
    """Whether sheets that are only numbered have titles that differ by more than a place, a year or a sex."""
    if len({re.sub(r"(?<!\d)\d{1,3}(?!\d)|\W", "", name_of(sheet)) for sheet in (one, other)}) > 1:
        return False
    titles = [title_of(sheet) for sheet in (one, other)]
    ours, theirs = (set(words(title)) for title in titles)
    if min(len(ours), len(theirs)) < _FEWEST_WORDS:
        return False
    # A place's name has capitals, and a subject's words have none.
    common = [
        {x for x in re.findall(r"\w{4,}", title) if x.islower() and not meanings(x)} for title in titles
    ]
    if common[0] - common[1] and common[1] - common[0] and len(common[0] ^ common[1]) > 2:
        return True
    concepts = {hinted_concept(best_phrase(title)) for title in titles} if ours != theirs else set()
    return 2 * len(ours & theirs) < len(ours | theirs) or len(concepts - {None}) > 1


def _is_by_sex(family: list[Sheet], vocabulary: Vocabulary) -> bool:
    captions = captions_of(tuple(one.parts[0] for one in family))
    return bool(sexes_among(captions, vocabulary)) or any(_has_sexes(sheet, vocabulary) for sheet in family)


def _has_sexes(sheet: Sheet, vocabulary: Vocabulary) -> bool:
    if sexes_among(sheet.columns, vocabulary):
        return True
    if sum(names_a_sex(name, letters=True) for name in sheet.columns) > 1:
        return True
    labels = (spread(sheet.factors(name)[1]) for name in sheet.columns if name not in figure_columns(sheet))
    return any(sexes_among([text for text in texts if len(text) < 60], vocabulary) for texts in labels)
