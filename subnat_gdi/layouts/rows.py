"""Sets aside the rows among the data that are not data."""

import re

import numpy as np

from subnat_gdi.errors import InputError
from subnat_gdi.layouts.labels import are_totals, is_note, is_total
from subnat_gdi.layouts.numbers import has_value
from subnat_gdi.layouts.periods import is_period
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.text.vocabulary import means

_A_NUMBER = r"[^A-Za-z]{0,3}\d[\d.,]*$"
_RULE = re.compile(r":?[-_=]{3,}:?")


def without_notes(sheet: Sheet, keys: list[str], levels: list[str], name: str | None, notes: Notes) -> Sheet:
    """Drop footers and section headings. A place that merely has no figures stays."""
    cells = sheet.cells
    suspects = np.arange(len(cells))
    others = [column for column in cells if column not in keys]
    # A note in the first column may be a bare number, such as the end of a sentence.
    for column in (column for column in others[cells.columns[0] in others[:-1] :] if len(suspects)):
        suspects = suspects[~cells[column].iloc[suspects].str.match(_A_NUMBER).to_numpy()]
    key_positions = [cells.columns.get_loc(key) for key in keys]
    place_positions = [cells.columns.get_loc(key) for key in (*levels, name) if key]
    one_key_names_a_row = len(set(keys) - {name}) == 1
    last_data = np.delete(np.arange(len(cells)), suspects).max(initial=-1)
    # A column that was cut out of another only repeats it.
    original = [
        i for i, column in enumerate(cells) if column in sheet.positions or not sheet.origins.get(column)
    ]
    dropped, in_footer = [], False
    for position, row in zip(suspects, cells.iloc[suspects].to_numpy().tolist(), strict=True):
        texts, named = {row[i] for i in original} - {""}, any(row[i] for i in key_positions)
        texts = texts or set(row) - {""}
        merged = sum(map(bool, row)) > 2
        heading = len(texts) == 1 and (merged or not one_key_names_a_row or means(min(texts), "place"))
        note = len(texts) <= (3 if position > last_data else 1) and is_note(row)
        # A glossary below the table leaves the column of places blank.
        note |= position > last_data and len(texts) <= 3 and not any(row[i] for i in place_positions)
        # A legend of marks follows the source line, and its rows would pass for places.
        in_footer |= note and position > last_data
        is_rule = all(map(_RULE.fullmatch, texts)) and bool(texts)
        if (
            heading
            or note
            or is_rule
            or (in_footer and len(texts) < 3)
            or not (named or any(map(has_value, texts)))
        ):
            dropped.append(position)
    if not dropped:
        return sheet
    rows = cells.index[dropped].unique()
    notes.remark(Message("layout.notes", at=sheet.at(), rows=rows, count=len(rows)))
    return sheet.with_cells(cells.take(np.delete(np.arange(len(cells)), dropped)))


def as_above(column: str) -> Remedy:
    return Remedy(Message("layout.blank_is_as_above"), {"table.fill_down": [column]})


def _ends_with_sum_of_years(sheet: Sheet, year: str, levels: list[str]) -> bool:
    first, last = sheet.cells.iloc[0], sheet.cells.iloc[-1]
    is_sum = is_period(first[year]) and has_value(last[year]) and not is_period(last[year])
    return is_sum and any(is_total(last[level]) for level in levels)


def without_undated(sheet: Sheet, year: str, levels: list[str], notes: Notes) -> Sheet:
    """Among dated rows, one with no year is a spreadsheet's sum over all years, or a mistake."""
    undated = (sheet.cells[year] == "").to_numpy().copy()
    if len(undated) and _ends_with_sum_of_years(sheet, year, levels):
        undated[-1] = True
    if undated.all() or not undated.any():
        return sheet
    rows = sheet.cells[undated]
    is_sum = np.any([are_totals(rows[level]) for level in levels], axis=0)
    if not is_sum.all():
        at = sheet.at(rows.index[~is_sum][0])
        raise InputError(Message("layout.no_year", at=at, column=year, remedies=[as_above(year)]))
    notes.warn(Message("layout.undated_total", at=sheet.at(), rows=rows.index, count=len(rows)))
    return sheet.with_cells(sheet.cells[~undated])
