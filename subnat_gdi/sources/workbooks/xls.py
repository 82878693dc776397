"""The formats, errors, hidden rows and true size of an .xls workbook, and the values of its oldest kinds."""

import io
import re
from typing import Any

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message
from subnat_gdi.sources.grid import Grid
from subnat_gdi.sources.limits import enforce
from subnat_gdi.sources.workbooks.formatting import (
    ERRORS,
    Formatting,
    Style,
    notable_style,
    refuse_sparse,
    sheet_grid,
)

_ERROR_CELL = 5
# Excel 2 to 4 wrote their records with no container around them. REDATAM's census tables still do.
EARLY_XLS = re.compile(rb"\x09[\x00\x02\x04\x08][\x04-\x10]\x00")


def examine_xls(data: bytes, label: str) -> dict[str, Formatting]:
    try:
        book = _open(data)
    except Exception:
        # xlrd raises errors of every kind. Calamine is more lenient, and says what is wrong if it fails too.
        return {}
    return _examine_book(book, label)


def read_early_xls(data: bytes, label: str, encoding: str | None) -> list[Grid]:
    """A grid for each sheet that holds anything. Calamine does not open this kind."""
    try:
        book = _open(data, encoding)
    except Exception as error:
        raise InputError(Message("source.bad_workbook", name=label, cause=str(error))) from error
    formats = _examine_book(book, label)
    rows = {sheet.name: list(map(sheet.row_values, range(sheet.nrows))) for sheet in book}
    return [sheet_grid(label, name, own, formats[name]) for name, own in rows.items() if any(own)]


def _open(data: bytes, encoding: str | None = None) -> Any:
    import xlrd

    return xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        ragged_rows=True,
        logfile=io.StringIO(),
        encoding_override=encoding,
    )


def _examine_book(book: Any, label: str) -> dict[str, Formatting]:
    texts = (cell for sheet in book for row in range(sheet.nrows) for cell in sheet.row_values(row))
    enforce(label, "bytes of text", sum(len(cell) for cell in texts if isinstance(cell, str)))
    codes = {key: one.format_str or "" for key, one in book.format_map.items()}
    styles = [notable_style(codes.get(xf.format_key, ""), xf.alignment.indent_level) for xf in book.xf_list]
    return {sheet.name: _examine_sheet(sheet, styles, label) for sheet in book}


def _examine_sheet(sheet: Any, styles: list[Style | None], label: str) -> Formatting:
    formatting = Formatting(hidden_rows={row for row, about in sheet.rowinfo_map.items() if about.hidden})
    formatting.hidden_columns = [range(n, n + 1) for n, about in sheet.colinfo_map.items() if about.hidden]
    rows = columns = filled = 0
    for row in range(sheet.nrows):
        for column, value in enumerate(sheet.row_values(row)):
            if value == "":
                continue
            rows, columns, filled = row + 1, max(columns, column + 1), filled + 1
            if style := styles[sheet.cell_xf_index(row, column)]:
                formatting.styles[row, column] = style
            if type(value) is int and sheet.cell_type(row, column) == _ERROR_CELL:
                formatting.errors[row, column] = ERRORS.get(value, "#N/A")
    refuse_sparse(Location(label, sheet=sheet.name), rows, columns, filled)
    return formatting
