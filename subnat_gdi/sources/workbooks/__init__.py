"""Workbooks. Calamine reads the values of every kind; a module for each kind reads what it leaves out."""

import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from xml.etree.ElementTree import ParseError
from zlib import error as UnpackingError

import numpy as np

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message
from subnat_gdi.sources.grid import Grid, cell_text, grid_of_columns, pack_rows
from subnat_gdi.sources.limits import enforce, enforce_shape
from subnat_gdi.sources.source import Source
from subnat_gdi.sources.workbooks.formatting import Formatting
from subnat_gdi.sources.workbooks.ods import examine_ods
from subnat_gdi.sources.workbooks.xls import examine_xls
from subnat_gdi.sources.workbooks.xlsx import Package
from subnat_gdi.text.choices import choose

Rows = list[list[Any]]


def read_workbook(source: Source, sheet: str | None = None) -> list[Grid]:
    """The sheet named or, with none, every visible sheet that holds anything."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with ExitStack() as stack:
            # This comes first, since it refuses what would exhaust the reader's memory.
            formatting_of = _examine(source, stack)
            book = stack.enter_context(CalamineWorkbook.from_filelike(stack.enter_context(source.open())))
            names = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
            if sheet:
                names = [choose(sheet, book.sheet_names, Message("source.sheet_in", name=source.label))]
            formats = {name: formatting_of(name) for name in names}
            grids = [_read_sheet(book.get_sheet_by_name(name), formats[name], source.label) for name in names]
    except (CalamineError, zipfile.BadZipFile, ParseError, UnpackingError) as error:
        raise InputError(Message("source.bad_workbook", name=source.label, cause=str(error))) from error
    return [grid for grid in grids if grid]


def _examine(source: Source, stack: ExitStack) -> Callable[[str], Formatting]:
    stream = stack.enter_context(source.open())
    if not zipfile.is_zipfile(stream) or source.read_bytes(2) != b"PK":
        by_sheet = examine_xls(source.read_bytes(), source.label)
    else:
        archive = stack.enter_context(zipfile.ZipFile(stream))
        if "content.xml" not in archive.namelist():
            return Package(archive, source.label).examine
        by_sheet = examine_ods(archive, source.label)
    return lambda name: by_sheet.get(name, Formatting())


def _read_sheet(sheet: Any, formatting: Formatting, label: str) -> Grid | None:
    if not sheet.end:
        return None
    enforce_shape(label, sheet.total_height + 1, sheet.total_width + 1)
    rows = sheet.to_python(skip_empty_area=False)
    _show_as_formatted(rows, formatting)
    _fill_merged(rows, sheet.merged_cell_ranges or [], label)
    grid = grid_of_columns(label, pack_rows(label, ([cell_text(cell) for cell in row] for row in rows))[0])
    grid.sheet, grid.hidden_rows = sheet.name, frozenset(row + 1 for row in formatting.hidden_rows)
    if formatting.uncalculated:
        at = Location(label, row=min(formatting.uncalculated)[0] + 1, sheet=sheet.name)
        grid.warnings.append(Message("source.uncalculated", at=at, count=len(formatting.uncalculated)))
    for (row, column), indent in formatting.indents.items():
        if row < len(rows) and column < len(rows[row]) and isinstance(rows[row][column], str):
            if column not in grid.indentation:
                grid.indentation[column] = np.zeros(len(rows), dtype=int)
            grid.indentation[column][row] += indent
    return grid


def _show_as_formatted(rows: Rows, formatting: Formatting) -> None:
    for row, column in formatting.percentages:
        if row < len(rows) and column < len(rows[row]) and type(rows[row][column]) in (int, float):
            rows[row][column] = f"{rows[row][column] * 100:.13g}%"
    for (row, column), formula in formatting.uncalculated.items():
        rows += [[] for _ in range(row + 1 - len(rows))]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = f"={formula}"


def _fill_merged(rows: Rows, ranges: list[Any], label: str) -> None:
    """Give each cell of a merged range the range's text."""
    text_added = 0
    for (top, left), (bottom, right) in ranges:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        shown = rows[top][left]
        for row in rows[top : bottom + 1]:
            width = len(row[left : right + 1])
            row[left : right + 1] = [shown] * width
            text_added += max(1, len(str(shown))) * width
        enforce(label, "bytes of text", text_added)
