"""Sets aside the rows among the data that are not data."""

from dataclasses import replace

import numpy as np

from subnat_gdi.errors import InputError, listing
from subnat_gdi.layouts.header import TOTAL_LABEL, is_note
from subnat_gdi.layouts.numbers import has_value
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Notes

_A_NUMBER = r"[^A-Za-z]{0,3}\d[\d.,]*$"


def without_notes(sheet: Sheet, keys: list[str], name: str | None, notes: Notes) -> Sheet:
    """Drop footers and section headings. A place that merely has no figures stays."""
    cells = sheet.cells
    suspects = np.arange(len(cells))
    for column in (column for column in cells if column not in keys and len(suspects)):
        suspects = suspects[~cells[column].iloc[suspects].str.match(_A_NUMBER).to_numpy()]
    key_positions = [cells.columns.get_loc(key) for key in keys]
    one_key_names_a_row = len(set(keys) - {name}) == 1
    last_data = cells.index.delete(suspects).max() if len(suspects) < len(cells) else 0
    dropped, in_footer = [], False
    for number, row in zip(cells.index[suspects], cells.iloc[suspects].to_numpy().tolist(), strict=True):
        texts, named = set(row) - {""}, any(row[i] for i in key_positions)
        merged = sum(map(bool, row)) > 2
        heading = len(texts) == 1 and (merged or not one_key_names_a_row)
        note = is_note(row) and len(texts) <= (3 if number > last_data else 1)
        # A legend of marks follows the source line, and its rows would pass for places.
        in_footer |= note and number > last_data
        if heading or note or (in_footer and len(texts) < 3) or not (named or any(map(has_value, texts))):
            dropped.append(number)
    if dropped:
        notes.remark(f"{sheet.label}: row {listing(dropped)} is a note or heading, not data.")
    return replace(sheet, cells=cells.drop(index=dropped)) if dropped else sheet


def without_undated(sheet: Sheet, year: str, levels: list[str], notes: Notes) -> Sheet:
    """Among dated rows, one with no year is a spreadsheet's sum over all years, or a mistake."""
    undated = sheet.cells[year] == ""
    if undated.all() or not undated.any():
        return sheet
    rows = sheet.cells[undated]
    is_sum = rows[levels].apply(lambda key: key.str.casefold().str.fullmatch(TOTAL_LABEL)).any(axis=1)
    if not is_sum.all():
        raise InputError(
            f'{sheet.label}, row {rows.index[~is_sum][0]}: column "{year}" is empty. Fill it in or, '
            f'if a blank means "as above", set fill_down = ["{year}"] in a study.'
        )
    notes.warn(f"{sheet.label}: row {listing(rows.index)} is a total of no one year, so it is left out.")
    return replace(sheet, cells=sheet.cells[~undated])
