"""Workbooks in Excel 2003's XML (SpreadsheetML), which many offices' sites save as .xls."""

import io
import re
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element, ParseError, iterparse

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message
from subnat_gdi.sources.grid import Grid
from subnat_gdi.sources.limits import enforce_shape
from subnat_gdi.sources.workbooks.formatting import (
    Formatting,
    Position,
    Style,
    notable_style,
    refuse_sparse,
    sheet_grid,
)

_NAMESPACE = "urn:schemas-microsoft-com:office:spreadsheet"
_OPENING = re.compile(rf"\s*(?:<[?!][^>]*>\s*)*+<(?:\w+:)?Workbook\s[^>]*{_NAMESPACE}")
_SS = f"{{{_NAMESPACE}}}"
_NAMED_FORMATS = {"Percent": "0%"}
_FORMAT_NAME = re.compile(r"[A-Z][A-Za-z /]{4,}")


def is_xml_workbook(text: str) -> bool:
    return _OPENING.match(text) is not None


def read_xml_workbook(text: str, label: str, with_hidden: bool) -> list[Grid]:
    """A grid for each sheet that holds anything."""
    grids = []
    styles: dict[str, Style | None] = {}
    sheet = _Sheet(label, styles)
    try:
        for _, element in iterparse(io.StringIO(text.lstrip())):
            if element.tag == f"{_SS}Style":
                styles[_get(element, "ID")] = _style(element, styles.get(_get(element, "Parent")))
            elif element.tag == f"{_SS}Column":
                sheet.add_column(element)
            elif element.tag == f"{_SS}Row":
                sheet.add_row(element)
                element.clear()
            elif element.tag == f"{_SS}Worksheet":
                is_hidden = "Hidden" in element.findtext("{*}WorksheetOptions/{*}Visible", "")
                if sheet.values and (with_hidden or not is_hidden):
                    grids.append(sheet.grid(_get(element, "Name")))
                sheet = _Sheet(label, styles)
    except ParseError as error:
        raise InputError(Message("source.bad_workbook", name=label, cause=str(error))) from error
    return grids


def _get(element: Element | None, name: str) -> str:
    return "" if element is None else element.get(_SS + name) or element.get(name, "")


def _count(element: Element | None, name: str) -> int:
    stated = _get(element, name)
    return int(stated[:12]) if stated.isdecimal() else 0


def _style(element: Element, parent: Style | None) -> Style | None:
    number, alignment = element.find(f"{_SS}NumberFormat"), element.find(f"{_SS}Alignment")
    code = _get(number, "Format")
    code = _NAMED_FORMATS.get(code, "") if _FORMAT_NAME.fullmatch(code) else code
    own = notable_style(code, _count(alignment, "Indent"))
    if parent and number is None:
        return Style(parent.format, own.indent if own else parent.indent)
    return own


class _Sheet:
    def __init__(self, label: str, styles: dict[str, Style | None]) -> None:
        self.values: dict[Position, Any] = {}
        self._label, self._styles, self._formatting = label, styles, Formatting()
        self._column_styles: dict[int, str] = {}
        self._next_row = self._next_column = 0

    def add_column(self, column: Element) -> None:
        first = (_count(column, "Index") or self._next_column + 1) - 1
        self._next_column = first + 1 + _count(column, "Span")
        enforce_shape(self._label, 1, self._next_column)
        if _get(column, "Hidden") == "1":
            self._formatting.hidden_columns.append(range(first, self._next_column))
        self._column_styles |= dict.fromkeys(range(first, self._next_column), _get(column, "StyleID"))

    def add_row(self, cells: Element) -> None:
        row, column = (_count(cells, "Index") or self._next_row + 1) - 1, -1
        self._next_row = row + 1 + _count(cells, "Span")
        if _get(cells, "Hidden") == "1":
            self._formatting.hidden_rows.add(row)
        for cell in cells.iterfind(f"{_SS}Cell"):
            column = (_count(cell, "Index") or column + 2) - 1
            last = (row + _count(cell, "MergeDown"), column + _count(cell, "MergeAcross"))
            if (data := cell.find(f"{_SS}Data")) is not None:
                self.values[row, column] = _value(data)
                name = _get(cell, "StyleID") or _get(cells, "StyleID") or self._column_styles.get(column, "")
                if style := self._styles.get(name):
                    self._formatting.styles[row, column] = style
                if last != (row, column):
                    self._formatting.merged.append(((row, column), last))
            elif formula := _get(cell, "Formula"):
                self.values[row, column] = ""
                self._formatting.uncalculated[row, column] = formula.removeprefix("=")
            column = last[1]

    def grid(self, name: str) -> Grid:
        height, width = (max(numbers) + 1 for numbers in zip(*self.values, strict=True))
        refuse_sparse(Location(self._label, sheet=name), height, width, len(self.values))
        rows = [[self.values.get((row, column), "") for column in range(width)] for row in range(height)]
        return sheet_grid(self._label, name, rows, self._formatting)


def _value(data: Element) -> float | str:
    text, kind = "".join(data.itertext()), _get(data, "Type")
    if kind == "Number":
        with suppress(ValueError):
            return float(text)
    if kind == "Boolean":
        return str(text.strip() == "1")
    return text.partition("T00:00:00")[0] if kind == "DateTime" else text
