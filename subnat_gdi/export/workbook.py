"""The result tables as one formatted workbook.

XlsxWriter makes the workbook, its formats and its headers. It takes longer over the rows than the whole
analysis does, so those are made a column at a time and put into its sheets afterwards.
"""

import io
import re
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from subnat_gdi.errors import InputError
from subnat_gdi.export.tables import Tables

# Spreadsheets open larger workbooks slowly, so those are written only on request.
CELLS_BY_DEFAULT = 1_000_000
_SHEET_ROWS, _CELL_CHARACTERS, _ROWS_AT_ONCE = 1_048_575, 32_767, 20_000
_SENTENCES = ("summary", "statement", "reason", "note")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", r"[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]": " "}
# Excel would show _x0041_ as the letter A.
_ESCAPES["_(x[0-9A-Fa-f]{4}_)"] = r"_x005F_\1"


def sheets_for(tables: Tables) -> dict[str, pd.DataFrame]:
    parts: dict[str, list[pd.DataFrame]] = {}
    for name in tables.names:
        for part in tables.parts(name):
            parts.setdefault(name, []).append(part)
            if sum(map(len, parts[name])) > _SHEET_ROWS:
                raise InputError(f"{name} has more rows than a sheet holds. Run with --no-xlsx.")
    return {name: pd.concat(found, ignore_index=True) for name, found in parts.items()}


def write_workbook(sheets: dict[str, pd.DataFrame], about: list[str], path: Path) -> None:
    import xlsxwriter

    shell = io.BytesIO()
    with xlsxwriter.Workbook(shell, {"in_memory": True}) as book:
        cover = book.add_worksheet("about")
        cover.set_column(0, 0, 120, book.add_format({"text_wrap": True, "valign": "top"}))
        cover.write_string(0, 0, about[0], book.add_format({"bold": True, "font_size": 14}))
        for row, line in enumerate(about[1:], 1):
            cover.write_string(row, 0, line)
        for name, frame in sheets.items():
            _lay_out(book, name, frame)
    frames = {f"xl/worksheets/sheet{number}.xml": frame for number, frame in enumerate(sheets.values(), 2)}
    with (
        zipfile.ZipFile(shell) as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for member in source.namelist():
            with target.open(member, "w") as file:
                if member in frames:
                    _fill(source.read(member).decode(), frames[member], file)
                else:
                    file.write(source.read(member))


def _lay_out(book: Any, name: str, frame: pd.DataFrame) -> None:
    sheet = book.add_worksheet(name)
    header = book.add_format({"bold": True, "font_color": "#ffffff", "bg_color": "#33415c"})
    decimals, whole, text = (
        book.add_format({"num_format": code}) for code in ("#,##0.000", "#,##0", "General")
    )
    for position, (title, column) in enumerate(frame.items()):
        width, style = max(len(title) + 4, 11), text
        if not pd.api.types.is_numeric_dtype(column):
            longest = max(map(len, column.dropna().unique()), default=0)
            width = max(width, min(longest + 2, 90 if title in _SENTENCES else 32))
        elif not pd.api.types.is_bool_dtype(column):
            known = column.dropna().to_numpy(dtype=float)
            style = whole if (known % 1 == 0).all() or np.median(np.abs(known)) > 500 else decimals
        sheet.set_column(position, position, width, style)
        sheet.write_string(0, position, title, header)
    sheet.freeze_panes(1, 3)
    sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)


def _fill(sheet: str, frame: pd.DataFrame, file: Any) -> None:
    from xlsxwriter.utility import xl_col_to_name

    letters = [xl_col_to_name(position) for position in range(frame.shape[1])]
    styles = {
        position: style
        for first, last, style in re.findall(r'<col min="(\d+)" max="(\d+)"[^>]* style="(\d+)"', sheet)
        for position in range(int(first) - 1, int(last))
    }
    sheet = re.sub(r'<dimension ref="[^"]*"', f'<dimension ref="A1:{letters[-1]}{len(frame) + 1}"', sheet)
    head, tail = sheet.split("</sheetData>")
    file.write(head.encode())
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        part = frame[start : start + _ROWS_AT_ONCE]
        row = pa.array(np.arange(len(part)) + start + 2).cast(pa.string())
        cells = [
            _joined(
                f'<c r="{letters[i]}', row, f'" s="{styles.get(i, 0)}"', *_content(column), "</c>"
            ).fill_null("")
            for i, (_, column) in enumerate(part.items())
        ]
        file.write("".join(_joined('<row r="', row, '">', *cells, "</row>").to_pylist()).encode())
    file.write(f"</sheetData>{tail}".encode())


def _joined(*pieces: Any) -> pa.Array:
    return pc.binary_join_element_wise(*pieces, "")


def _content(column: pd.Series) -> tuple[str, pa.Array, str]:
    """Each cell's XML, null for a blank. Text is typed as text, so it is never a formula."""
    values = pa.array(column, from_pandas=True)
    if pa.types.is_boolean(values.type):
        return ' t="b"><v>', values.cast(pa.int8()).cast(pa.string()), "</v>"
    if pd.api.types.is_numeric_dtype(column):
        return "><v>", values.cast(pa.string()), "</v>"
    text = pc.utf8_slice_codeunits(values.cast(pa.string()), 0, _CELL_CHARACTERS)
    for pattern, escape in _ESCAPES.items():
        text = pc.replace_substring_regex(text, pattern, escape)
    return (
        ' t="inlineStr"><is><t xml:space="preserve">',
        pc.if_else(pc.equal(text, ""), None, text),
        "</t></is>",
    )
