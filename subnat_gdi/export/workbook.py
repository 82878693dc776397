"""The result tables as one formatted workbook."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.export.result_tables import Tables
from subnat_gdi.messages import Message, Remedy

# Spreadsheets open larger workbooks slowly, so those are written only on request.
CELLS_BY_DEFAULT = 1_000_000
_SHEET_ROWS = 1_048_575
_SENTENCE_COLUMNS = ("summary", "statement", "reason", "note")
# Decimals add nothing to a column whose usual figure is larger than this.
_LARGE_FIGURE = 500
_HEADER = {"bold": True, "font_color": "#ffffff", "bg_color": "#33415c"}


def refuse_too_many_rows(name: str, rows: int) -> None:
    if rows > _SHEET_ROWS:
        leave_out = Remedy(Message("workbook.leave_out"), {"output.xlsx": False})
        raise InputError(Message("workbook.too_many_rows", name=name, remedies=[leave_out]))


def write_workbook(tables: Tables, about: list[str], path: Path, *, cells: int) -> None:
    """A cover sheet with the lines of `about`, the first as its title, and then a sheet for each table.

    `cells` is their number in all. A large workbook is written row by row, to spare memory.
    """
    from xlsxwriter import Workbook

    with path.open("wb") as file, Workbook(file, {"constant_memory": cells > CELLS_BY_DEFAULT}) as book:
        _write_cover(book, about)
        for name in tables.names:
            frame = tables.whole(name)
            refuse_too_many_rows(name, len(frame))
            _write_table(book, name, frame)


def _write_cover(book: Any, about: list[str]) -> None:
    sheet, (title, *lines) = book.add_worksheet("about"), about
    sheet.set_column(0, 0, 120, book.add_format({"text_wrap": True, "valign": "top"}))
    sheet.write_string(0, 0, title, book.add_format({"bold": True, "font_size": 14}))
    for row, line in enumerate(lines, 1):
        sheet.write_string(row, 0, line)


def _write_table(book: Any, name: str, frame: pd.DataFrame) -> None:
    """Text is written as text, so that none of it can become a formula or a link."""
    sheet, header = book.add_worksheet(name), book.add_format(_HEADER)
    writers = []
    for position, (heading, column) in enumerate(frame.items()):
        is_flag, is_number = pd.api.types.is_bool_dtype(column), pd.api.types.is_numeric_dtype(column)
        shown = book.add_format({"num_format": _number_format(column)}) if is_number and not is_flag else None
        sheet.set_column(position, position, _width(column), shown)
        sheet.write_string(0, position, heading, header)
        writers.append(
            sheet.write_boolean if is_flag else sheet.write_number if is_number else sheet.write_string
        )
    sheet.freeze_panes(1, 3)
    sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)
    cells = frame.to_numpy(dtype=object, na_value="")
    rows, columns = np.nonzero((cells != "") & (cells != np.inf))
    for row, position, cell in zip((rows + 1).tolist(), columns.tolist(), cells[rows, columns], strict=True):
        writers[position](row, position, cell)


def _width(column: pd.Series) -> int:
    for_heading = max(len(column.name) + 4, 11)
    if pd.api.types.is_numeric_dtype(column):
        return for_heading
    longest = max((len(str(text)) for text in column.dropna().unique()), default=0)
    widest = 90 if column.name in _SENTENCE_COLUMNS else 32
    return max(for_heading, min(longest + 2, widest))


def _number_format(column: pd.Series) -> str:
    known = column.dropna().to_numpy(dtype=float)
    is_whole = (known == np.round(known)).all() or np.median(np.abs(known)) > _LARGE_FIGURE
    return "#,##0" if is_whole else "#,##0.000"
