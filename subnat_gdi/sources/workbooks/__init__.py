"""Workbooks. Calamine reads the values of every kind; a module for each kind reads what it leaves out."""

import struct
import zipfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zlib import error as UnpackingError

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.sources.grid import Grid
from subnat_gdi.sources.limits import enforce_shape
from subnat_gdi.sources.source import Source
from subnat_gdi.sources.workbooks.formatting import Formatting, sheet_grid
from subnat_gdi.sources.workbooks.ods import examine_ods
from subnat_gdi.sources.workbooks.package import Package
from subnat_gdi.sources.workbooks.xls import examine_xls
from subnat_gdi.sources.workbooks.xlsb import XlsbBook
from subnat_gdi.sources.workbooks.xlsx import XlsxBook
from subnat_gdi.text.choices import choose

_DAMAGE = (zipfile.BadZipFile, ParseError, ExpatError, UnpackingError, struct.error, ValueError, OSError)


def read_workbook(source: Source, sheet: str | None = None) -> list[Grid]:
    """The sheet named or, with none, every visible sheet that holds anything."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    mended = None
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
    except InputError:
        raise
    except (CalamineError, *_DAMAGE) as error:
        with suppress(*_DAMAGE), source.open() as stream, zipfile.ZipFile(stream) as archive:
            mended = Package(archive).without_false_addresses()
        if mended:
            return read_workbook(replace(source, content=mended), sheet)
        raise InputError(Message("source.bad_workbook", name=source.label, cause=str(error))) from error
    return [grid for grid in grids if grid]


def _examine(source: Source, stack: ExitStack) -> Callable[[str], Formatting]:
    stream = stack.enter_context(source.open())
    if not zipfile.is_zipfile(stream) or source.read_bytes(2) != b"PK":
        by_sheet = examine_xls(source.read_bytes(), source.label)
    else:
        archive = stack.enter_context(zipfile.ZipFile(stream))
        package = Package(archive)
        if "xl/workbook.bin" in package:
            return XlsbBook(package, source.label).examine
        if "content.xml" not in package:
            return XlsxBook(package, source.label).examine
        by_sheet = examine_ods(archive, source.label)
    return lambda name: by_sheet.get(name, Formatting())


def _read_sheet(sheet: Any, formatting: Formatting, label: str) -> Grid | None:
    if not sheet.end:
        return None
    enforce_shape(label, sheet.total_height + 1, sheet.total_width + 1)
    formatting.merged = formatting.merged or sheet.merged_cell_ranges or []
    return sheet_grid(label, sheet.name, sheet.to_python(skip_empty_area=False), formatting)
