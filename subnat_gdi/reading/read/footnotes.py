"""The rows among the data that are not data."""

import re

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.labels import is_note, is_total
from subnat_gdi.reading.cells.numbers import has_value
from subnat_gdi.reading.cells.periods import as_periods, is_period
from subnat_gdi.reading.recipe import Recipe
from subnat_gdi.reading.sheet import Aside, Sheet
from subnat_gdi.text.names import plain
from subnat_gdi.text.vocabulary import means

_RULE = re.compile(r":?[-_=]{3,}:?")


def rows_of_data(sheet: Sheet, recipe: Recipe, figures: list[str]) -> tuple[Array, list[Aside]]:
    """Which rows are read, given the columns of figures, and the account of the others."""
    is_bare = np.ones(len(sheet), dtype=bool)
    for column in figures:
        is_bare &= np.isnan(sheet.numbers(column).value)
    notes, undated = _notes(sheet, recipe, is_bare), _totals_of_no_year(sheet, recipe, is_bare)
    aside = []
    for rows, code in ((notes, "layout.notes"), (undated, "layout.undated_total")):
        if len(numbers := sheet.cells.index[rows].unique()):
            reason = Message(code, at=sheet.at(), rows=numbers, count=len(numbers))
            aside.append(sheet.setting_aside(rows, reason, warns=rows is undated))
    return ~notes & ~undated, aside


def _notes(sheet: Sheet, recipe: Recipe, is_bare: Array) -> Array:
    """Of the rows with no number, these are notes:

    1. a rule of dashes, and a row with no label;
    2. one text alone, where it is a heading: merged, a word such as "Province", or too little to name a row;
    3. a source line or a footnote, and any short line below the first of those;
    4. below the last figures, a line that names no place.

    Any other is a place that has no figures. So is a parent that `sections` names.
    """
    found, suspects = np.zeros(len(sheet), dtype=bool), np.flatnonzero(is_bare)
    if not len(suspects):
        return found
    keys = [sheet.columns.index(name) for name in map(sheet.find, recipe.key_columns) if name]
    places = [sheet.columns.index(name) for name in map(sheet.find, recipe.place_columns) if name]
    own = [n for n, name in enumerate(sheet.columns) if any(name in part.positions for part in sheet.parts)]
    one_label_names_a_row = sum(n in own or n in places for n in keys) - bool(recipe.name) <= 1
    parents = {plain(label) for labels in recipe.sections.values() for label in labels}
    last_data = np.full(len(sheet.parts), -1)
    last_data[sheet.part_of[~is_bare]] = np.flatnonzero(~is_bare)
    footer_of = None
    for at, row in zip(suspects, sheet.cells.take(suspects).to_numpy().tolist(), strict=True):
        cells = [row[n] for n in own]
        texts, part = set(cells) - {""} or set(row) - {""}, sheet.part_of[at]
        is_below = at > last_data[part]
        if len(texts) > 3 and any(row[n] for n in keys) and not _RULE.fullmatch(min(texts)):
            continue
        if not is_below and parents and any(plain(row[n]) in parents for n in places):
            continue
        is_blank = all(map(_RULE.fullmatch, texts)) or not any(row[n] for n in keys)
        is_heading = len(texts) == 1 and (
            sum(map(bool, cells)) > 2 or not one_label_names_a_row or means(min(texts), "place")
        )
        reads_as_note = (is_below or len(texts) == 1) and is_note(cells if any(cells) else row)
        reads_as_note |= is_below and not any(row[n] for n in places) and bool(places)
        footer_of = part if reads_as_note and is_below else footer_of
        found[at] = is_blank or is_heading or reads_as_note or (footer_of == part and len(texts) < 3)
    return found


def _totals_of_no_year(sheet: Sheet, recipe: Recipe, is_bare: Array) -> Array:
    """Among dated rows, a total with no year, or with the sum of the years, is a spreadsheet's own."""
    found, column = np.zeros(len(sheet), dtype=bool), sheet.find(recipe.year)
    if not column or is_bare.all():
        return found
    codes, typed = sheet.factors(column)
    years = as_periods(column, typed)
    first, last = np.flatnonzero(~is_bare)[[0, -1]]
    suspects = (typed == "")[codes] & ~is_bare & any(years)
    own = years[codes[last]]
    suspects[last] |= is_period(years[codes[first]]) and has_value(own) and not is_period(own)
    for name in filter(None, map(sheet.find, recipe.place_columns) if suspects.any() else ()):
        found[suspects] |= sheet.cells[name][suspects].map(is_total).to_numpy(bool)
    return found
