"""The result tables as one formatted workbook."""

from pathlib import Path
from typing import Any

import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.output.tables import Tables

# Writing takes about a second for each 150,000 cells, so larger results get a workbook only on request.
CELLS_BY_DEFAULT = 500_000
_SHEET_ROWS = 1_048_575
_SENTENCES = ("summary", "statement", "reason", "note")


def fits_by_default(tables: Tables) -> bool:
    cells = 0
    for part in (part for name in tables.names for part in tables.parts(name)):
        cells += int(part.count().sum())
        if cells > CELLS_BY_DEFAULT:
            return False
    return True


def write_workbook(tables: Tables, about: list[str], path: Path) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    try:
        with xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as book:
            cover = book.add_worksheet("about")
            cover.set_column(0, 0, 120, book.add_format({"text_wrap": True, "valign": "top"}))
            cover.write_string(0, 0, about[0], book.add_format({"bold": True, "font_size": 14}))
            for row, line in enumerate(about[1:], 1):
                cover.write_string(row, 0, line)
            for name in tables.names:
                _write_sheet(book, name, tables.whole(name))
    except FileCreateError as error:
        raise error.args[0] from error


def _write_sheet(book: Any, name: str, frame: pd.DataFrame) -> None:
    if len(frame) > _SHEET_ROWS:
        raise InputError(f"{name} has {len(frame):,} rows, more than a sheet holds. Run with --no-xlsx.")
    sheet = book.add_worksheet(name)
    header = book.add_format({"bold": True, "font_color": "#ffffff", "bg_color": "#33415c"})
    decimals, whole = book.add_format({"num_format": "#,##0.000"}), book.add_format({"num_format": "#,##0"})
    writers = []
    for position, (title, column) in enumerate(frame.items()):
        width, style = max(len(title) + 4, 11), None
        if pd.api.types.is_bool_dtype(column):
            writers.append(sheet.write_boolean)
        elif pd.api.types.is_numeric_dtype(column):
            writers.append(sheet.write_number)
            style = whole if (column.dropna() % 1 == 0).all() or column.abs().median() > 500 else decimals
        else:
            # Unlike write(), this never turns text into a formula or a link.
            writers.append(sheet.write_string)
            longest = int(column.astype("str").str.len().fillna(0).to_numpy().max(initial=0))
            width = max(width, min(longest + 2, 90 if title in _SENTENCES else 32))
        sheet.set_column(position, position, width, style)
        sheet.write_string(0, position, title, header)
    sheet.freeze_panes(1, 3)
    sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)
    for row, values in enumerate(frame.astype(object).where(frame.notna(), "").to_numpy().tolist(), 1):
        for position, value in enumerate(values):
            if value != "":
                writers[position](row, position, value)
