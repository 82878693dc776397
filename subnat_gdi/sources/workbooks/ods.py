"""The formats, hidden rows and true size of an OpenDocument workbook's sheets."""

import zipfile
from dataclasses import dataclass, field
from itertools import product
from xml.etree.ElementTree import Element, iterparse

from subnat_gdi.messages import Location
from subnat_gdi.sources.limits import enforce, enforce_shape
from subnat_gdi.sources.workbooks.formatting import Formatting, refuse_sparse

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class _Sheet:
    label: str
    formatting: Formatting = field(default_factory=Formatting)
    next_row: int = 0
    height: int = 0
    width: int = 0
    filled: int = 0
    text: int = 0

    def add(self, row: Element) -> None:
        rows = range(self.next_row, self.next_row + _repeats(row, "rows"))
        columns = range(0)
        for cell in row:
            columns = range(columns.stop, columns.stop + _repeats(cell, "columns"))
            if len(cell) or cell.get(_VALUE_TYPE) or cell.get(f"{_TABLE}formula"):
                self._add_cell(cell, rows, columns)
        if self.height == rows.stop and row.get(f"{_TABLE}visibility", "visible") != "visible":
            self.formatting.hidden_rows.update(rows)
        self.next_row = rows.stop

    def _add_cell(self, cell: Element, rows: range, columns: range) -> None:
        self.height, self.width = rows.stop, max(self.width, columns.stop)
        enforce_shape(self.label, self.height, self.width)
        self.filled += len(rows) * len(columns)
        self.text += len(rows) * len(columns) * sum(map(len, cell.itertext()))
        enforce(self.label, "bytes of text", self.text)
        if cell.get(_VALUE_TYPE) == "percentage":
            self.formatting.percentages += product(rows, columns)
        elif not cell.get(_VALUE_TYPE) and not len(cell):
            formula = cell.get(f"{_TABLE}formula", "").partition("=")[2]
            self.formatting.uncalculated[rows.start, columns.start] = formula


def _repeats(element: Element, what: str) -> int:
    stated = element.get(f"{_TABLE}number-{what}-repeated", "")
    return int(stated) if stated.isdecimal() else 1


def examine_ods(archive: zipfile.ZipFile, label: str) -> dict[str, Formatting]:
    found, sheet = {}, _Sheet(label)
    with archive.open("content.xml") as stream:
        for _, element in iterparse(stream):
            if element.tag == f"{_TABLE}table-row":
                sheet.add(element)
                element.clear()
            elif element.tag == f"{_TABLE}table":
                name = element.get(f"{_TABLE}name", "")
                refuse_sparse(Location(label, sheet=name), sheet.height, sheet.width, sheet.filled)
                found[name], sheet = sheet.formatting, _Sheet(label, text=sheet.text)
    return found
