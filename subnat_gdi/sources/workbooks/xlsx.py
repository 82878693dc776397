"""The formats, hidden rows and true size of an .xlsx workbook's sheets.

Sheets are searched as bytes, a block at a time: an XML parser would take longer than reading the values does.
"""

import re
import zipfile
from collections.abc import Iterator
from functools import cache, cached_property
from html import unescape
from pathlib import PurePosixPath
from xml.etree import ElementTree

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Location
from subnat_gdi.sources.limits import enforce, enforce_shape
from subnat_gdi.sources.workbooks.formatting import Formatting, Position, is_percent_format, refuse_sparse

_BLOCK_BYTES = 1 << 22
_BUILT_IN_PERCENT_FORMATS = {"9", "10"}
# The start of a cell's element. Some writers put a prefix on every name.
_CELL = rb"<(?:\w+:)?c(?=\s)"
_ADDRESS = rb"""(?=[^<>]*?\sr=["']([A-Z]{1,6})(\d{1,9})["'])"""
_FILLED_CELL = re.compile(_CELL + _ADDRESS + rb"[^<>]*(?<!/)>(?!</)")
_SHARED_STRING_USE = re.compile(rb"""\st\s*=\s*["']s["'][^<>]*>\s*<(?:\w+:)?v[^<>]*>\s*(\d{1,9})""")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[\s>/]")
_HIDDEN_ROW = re.compile(rb"""<(?:\w+:)?row(?=[^<>]*?\shidden=["'][1t])[^<>]*?\sr=["'](\d{1,9})""")
_ANY_FORMULA = re.compile(rb"[<:]f[\s>]")
_FORMULA = re.compile(
    _CELL + _ADDRESS + rb"([^<>]*)>\s*<(?:\w+:)?f\b[^<>]*?(?:/>|>([^<]*)</[^<>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_FORMULA_SHOWN = 40


class Package:
    """The parts of one workbook."""

    def __init__(self, archive: zipfile.ZipFile, label: str) -> None:
        self._archive, self._label = archive, label
        self._members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        self._text_used = 0

    def examine(self, sheet: str) -> Formatting:
        """A sheet's formatting. A sheet that would not fit in memory is refused."""
        formatting = Formatting()
        rows = columns = filled = 0
        results: dict[Position, tuple[str, bytes]] = {}
        for block in self._blocks(self._sheet_parts.get(sheet, "")):
            addresses = _FILLED_CELL.findall(block)
            filled += len(addresses)
            rows = max([rows, *map(int, {row for _, row in addresses})])
            columns = max([columns, *map(_column_number, {letters for letters, _ in addresses})])
            enforce_shape(self._label, rows, columns)
            self._count_shared_text(block)
            self._note_styles(block, formatting)
            if b"hidden=" in block:
                formatting.hidden_rows.update(int(row) - 1 for row in _HIDDEN_ROW.findall(block))
            if _ANY_FORMULA.search(block):
                results.update(_formulas(block))
        refuse_sparse(Location(self._label, sheet=sheet), rows, columns, filled)
        # Some programs that cannot calculate write 0 for every result, and ask Excel to work them out.
        only_zeros = self._awaits_calculation and all(result in (b"", b"0") for _, result in results.values())
        formatting.uncalculated = {
            at: text for at, (text, result) in results.items() if only_zeros or not result
        }
        return formatting

    def _parsed(self, part: str) -> ElementTree.Element:
        if part not in self._members:
            return ElementTree.Element("absent")
        return ElementTree.fromstring(self._archive.read(self._members[part]))

    def _blocks(self, part: str) -> Iterator[bytes]:
        """The part in pieces that end where a row does."""
        if part not in self._members:
            return
        with self._archive.open(self._members[part]) as stream:
            rest = b""
            while read := stream.read(_BLOCK_BYTES):
                whole_rows, ending, tail = read.rpartition(b"row>")
                if ending or len(rest) > _BLOCK_BYTES:
                    yield rest + whole_rows + ending
                    rest = b""
                rest += tail
            yield rest

    @cached_property
    def _workbook(self) -> ElementTree.Element:
        return self._parsed("xl/workbook.xml")

    @cached_property
    def _awaits_calculation(self) -> bool:
        return any(one.get("fullCalcOnLoad") in ("1", "true") for one in self._workbook.iterfind("{*}calcPr"))

    @cached_property
    def _sheet_parts(self) -> dict[str, str]:
        targets = {
            link.get("Id"): link.get("Target", "") for link in self._parsed("xl/_rels/workbook.xml.rels")
        }
        parts = {}
        for sheet in self._workbook.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            target = targets.get(link, "").lower()
            folder = "" if target.startswith("xl/") else "xl"
            parts[sheet.get("name", "")] = str(PurePosixPath(folder, target)).lstrip("/")
        return parts

    @cached_property
    def _shared_string_sizes(self) -> Array:
        starts, offset = [], 0
        for block in self._blocks("xl/sharedstrings.xml"):
            starts += [offset + found.start() for found in _SHARED_STRING.finditer(block)]
            offset += len(block)
        return np.diff([*starts, offset])

    def _count_shared_text(self, block: bytes) -> None:
        """A string is stored once, but the reader copies it for each cell that uses it."""
        sizes = self._shared_string_sizes
        used = np.array(_SHARED_STRING_USE.findall(block), dtype="S9").astype(np.int64)
        self._text_used += int(sizes[used[used < len(sizes)]].sum())
        enforce(self._label, "bytes of text", self._text_used)

    @cached_property
    def _styles(self) -> dict[bytes, tuple[bool, int]]:
        """For each style that has either: whether it shows a percentage, and its indent."""
        styles = self._parsed("xl/styles.xml")
        formats = styles.iterfind("{*}numFmts/{*}numFmt")
        own = {one.get("numFmtId") for one in formats if is_percent_format(one.get("formatCode", ""))}
        notable = {}
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            is_percent = style.get("numFmtId") in own | _BUILT_IN_PERCENT_FORMATS
            indent = next((one.get("indent", "") for one in style.iterfind("{*}alignment")), "")
            depth = int(indent) if indent.isdecimal() else 0
            if is_percent or depth:
                notable[b"%d" % number] = (is_percent, depth)
        return notable

    def _note_styles(self, block: bytes, formatting: Formatting) -> None:
        if not self._styles:
            return
        styled = _CELL + _ADDRESS + rb"""[^<>]*?\ss=["'](%b)["'][^<>]*(?<!/)>""" % b"|".join(self._styles)
        for letters, row, style in re.findall(styled, block):
            is_percent, indent = self._styles[style]
            if is_percent:
                formatting.percentages.append(_position(letters, row))
            if indent:
                formatting.indents[_position(letters, row)] = indent


def _formulas(block: bytes) -> Iterator[tuple[Position, tuple[str, bytes]]]:
    """Each formula with its stored result, except those whose result is text, which may rightly be blank."""
    for letters, row, attributes, formula, result in _FORMULA.findall(block):
        if b'"str"' not in attributes:
            yield (
                _position(letters, row),
                (unescape(formula[:_FORMULA_SHOWN].decode(errors="replace")), result),
            )


def _position(letters: bytes, row: bytes) -> Position:
    return int(row) - 1, _column_number(letters) - 1


@cache
def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
