"""The result tables as one formatted workbook."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.export.tables import Tables
from subnat_gdi.messages import Message, Remedy

# Spreadsheets open larger workbooks slowly, so those are written only on request.
CELLS_BY_DEFAULT = 1_000_000
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767
_SENTENCE_COLUMNS = ("summary", "statement", "reason", "note")
# Decimals add nothing to a column whose usual figure is larger than this.
_LARGE_FIGURE = 500
_HEADER = {"bold": True, "font_color": "#ffffff", "bg_color": "#33415c"}

Options = dict[str, Any]


def refuse_too_many_rows(name: str, rows: int) -> None:
    if rows > _SHEET_ROWS:
        leave_out = Remedy(Message("workbook.leave_out"), {"output.xlsx": False})
        raise InputError(Message("workbook.too_many_rows", name=name, remedies=[leave_out]))


def write_workbook(tables: Tables, about: list[str], path: Path) -> None:
    """A cover sheet with the lines of `about`, the first as its title, and then a sheet for each table."""
    from xlsxturbo import dfs_to_xlsx

    sheets: list[Any] = [_cover(about)]
    for name in tables.names:
        frame = tables.whole(name)
        refuse_too_many_rows(name, len(frame))
        frame = _fitting_cells(frame)
        sheets.append((frame, name, _table_options(frame)))
    with path.open("wb") as file:
        dfs_to_xlsx(sheets, file, constant_memory=True, compression_level=1)


def _cover(about: list[str]) -> tuple[pd.DataFrame, str, Options]:
    title, *lines = (line[:_CELL_CHARACTERS] for line in about)
    options = {
        "header_format": {"bold": True, "font_size": 14},
        "column_widths": {0: 120},
        "column_formats": {"*": {"wrap_text": True, "align_vertical": "top"}},
    }
    return pd.DataFrame({title: lines}), "about", options


def _fitting_cells(frame: pd.DataFrame) -> pd.DataFrame:
    texts = frame.select_dtypes("str")
    return frame.assign(**{name: column.str.slice(0, _CELL_CHARACTERS) for name, column in texts.items()})


def _table_options(frame: pd.DataFrame) -> Options:
    figures = frame.select_dtypes("number")
    return {
        "header_format": _HEADER,
        "freeze_panes": (1, 3),
        "autofilter": True,
        "column_widths": {position: _width(frame[name]) for position, name in enumerate(frame)},
        "column_formats": {name: {"num_format": _number_format(figures[name])} for name in figures},
    }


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
