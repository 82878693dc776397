"""A table file as a grid of text, before anything is known about its layout."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError, quoted
from subnat_gdi.messages import Notes
from subnat_gdi.sources.decoding import read_text
from subnat_gdi.sources.limits import check_file, enforce
from subnat_gdi.study import Table
from subnat_gdi.text.choices import choose

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
PARQUET = (".parquet", ".pq")
_SEPARATORS = "\t;|,"
_NUMBER = re.compile(r"\s*-?\d[\d.,]*\s*")
_CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_CELLS_AT_ONCE = 200_000


@dataclass
class Grid:
    """`cells` holds trimmed text, indexed by the row numbers that a spreadsheet would show."""

    label: str
    cells: pd.DataFrame
    # Parquet and DataFrames come with column names; other grids have numbered columns.
    has_names: bool = False
    # For delimited text only: the separator, and how many cells each row had.
    separator: str | None = None
    widths: Array | None = None


def read_grid(table: Table, notes: Notes) -> Grid:
    source = table.path
    if not isinstance(source, Path):
        return _from_frame("the DataFrame", source)
    check_file(source)
    if source.suffix.lower() in WORKBOOKS:
        return _from_workbook(source, table.sheet, notes)
    if source.suffix.lower() in PARQUET:
        return _from_parquet(source)
    return _from_text(source, table)


def find_separator(sample: str) -> str:
    """The separator that sets most numbers apart or, failing that, splits most lines."""

    def merit(separator: str) -> tuple[int, int]:
        lines = [line[:20_000] for line in sample.splitlines()[:100]]
        rows = [row for line in lines for row in csv.reader([line], delimiter=separator) if len(row) > 1]
        return sum(bool(_NUMBER.fullmatch(cell)) for row in rows for cell in row), len(rows)

    return max(_SEPARATORS, key=merit)


def _from_text(path: Path, table: Table) -> Grid:
    text = read_text(path, table.encoding)
    if "\0" in text:
        raise InputError(
            f"{path.name} is not a text table. If it is a workbook, give it its own ending, such as .xlsx; "
            'if it is UTF-16 text, set encoding = "utf-16-le" (--encoding).'
        )
    enforce(path.name, "rows", text.count("\n"))
    separator = table.separator or find_separator(text[:500_000])
    # Spaces after a closing quote are harmless, but a strict reader stops at them.
    text = (
        re.sub(rf'(?<=[^"{re.escape(separator)}\n]") +(?={re.escape(separator)}|\r?$)', "", text, flags=re.M)
        if '" ' in text
        else text
    )
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    del text
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        cells, widths = _to_frame(path.name, reader)
    except csv.Error as error:
        raise InputError(
            f"{path.name}, line {reader.line_num}: a quotation mark on or before this line is not closed, "
            f"or a cell is far too long ({error}). Mend it, or save the file again from a spreadsheet."
        ) from error
    return Grid(path.name, cells, separator=separator, widths=widths)


def _to_frame(label: str, rows: Iterable[Sequence[str]]) -> tuple[pd.DataFrame, Array]:
    """Pack rows into columns a batch at a time, since Python strings take ten times the memory."""
    rows, batches, widest = iter(rows), [], 1
    widths: list[int] = []
    while batch := list(islice(rows, max(1, _CELLS_AT_ONCE // widest) if widths else 20)):
        widths += map(len, batch)
        widest = max(widest, *map(len, batch))
        _enforce_shape(label, len(widths), widest)
        columns = list(zip_longest(*batch, fillvalue="")) or [("",) * len(batch)]
        trimmed = [pc.utf8_trim_whitespace(pa.array(column, pa.large_string())) for column in columns]
        batches.append(pa.table(trimmed, names=[str(number) for number in range(len(trimmed))]))
    if not batches:
        raise InputError(f"{label} is empty. Save or download it again.")
    frame = pa.concat_tables(batches, promote_options="default").to_pandas().fillna("")
    frame.index, frame.columns = pd.RangeIndex(1, len(frame) + 1), pd.RangeIndex(frame.shape[1])
    return frame, np.array(widths)


def _enforce_shape(label: str, rows: int, columns: int) -> None:
    enforce(label, "rows", rows)
    enforce(label, "columns", columns)
    enforce(label, "cells", rows * columns)


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        # Fifteen digits are all that a spreadsheet shows; the rest is binary noise.
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)


def _from_workbook(path: Path, sheet_name: str | None, notes: Notes) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _refuse_vast_sheets(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            names = [choose(sheet_name, book.sheet_names, f"sheet in {path.name}")] if sheet_name else visible
            sheets = [sheet for sheet in map(book.get_sheet_by_name, names) if sheet.end]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path.name} cannot be opened as a workbook ({error}). Open it in a spreadsheet and save it "
            "again as .xlsx, without a password."
        ) from error
    if not sheets:
        raise InputError(f"{path.name} is empty. Save or download it again.")
    # A cover sheet or a list of notes holds no figures.
    sheet = next((s for s in sheets if s.width > 2 and s.height > 1), sheets[0])
    if len(sheets) > 1:
        others = quoted(s.name for s in sheets if s is not sheet)
        notes.warn(f'{path.name}: read sheet "{sheet.name}", not {others}. Choose with --sheet (sheet).')
    _enforce_shape(path.name, sheet.total_height + 1, sheet.total_width + 1)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        if top < len(rows) and left < len(rows[top]):
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])
    return Grid(path.name, _to_frame(path.name, ([_cell_text(cell) for cell in row] for row in rows))[0])


def _refuse_vast_sheets(path: Path) -> None:
    """One cell in the far corner would make the reader lay out every cell up to it."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for member in (name for name in archive.namelist() if "worksheets/" in name.lower()):
            rows = columns = 0
            with archive.open(member) as stream:
                while block := stream.read(1 << 22) + stream.readline(1 << 16):
                    found = _CELL_ADDRESS.findall(block)
                    rows = max([rows, *(int(row) for row in {row for _, row in found})])
                    columns = max([columns, *map(_column_number, {letters for letters, _ in found})])
                    _enforce_shape(path.name, rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[-6:])))


def _from_parquet(path: Path) -> Grid:
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            about = file.metadata
            _enforce_shape(path.name, about.num_rows, about.num_columns)
            unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
            enforce(path.name, "bytes when unpacked", unpacked)
            return _from_frame(path.name, file.read().to_pandas())
    except pa.ArrowException as error:
        raise InputError(f"{path.name} cannot be opened as Parquet ({error}). Export it again.") from error


def _from_frame(label: str, frame: pd.DataFrame) -> Grid:
    _enforce_shape(label, *frame.shape)
    frame = pd.DataFrame(frame).reset_index(drop=not any(frame.index.names))
    cells = pd.DataFrame({number: as_text(frame.iloc[:, number]) for number in range(frame.shape[1])})
    cells.index += 1
    parts = (name if isinstance(name, tuple) else (name,) for name in frame.columns)
    cells.columns = [" ".join(" ".join(map(_cell_text, name)).split()) for name in parts]
    return Grid(label, cells, has_names=True)


def as_text(column: pd.Series) -> pd.Series:
    """A typed column as a spreadsheet would show it."""
    if pd.api.types.is_float_dtype(column):
        # Arrow prints the shortest text that reads back the same, so float32 gains no false digits.
        shown = pa.array(column.round(12) if column.dtype.itemsize > 4 else column, from_pandas=True)
        whole = pc.and_(pc.equal(shown, pc.floor(shown)), pc.less(pc.abs(shown), 2.0**53))
        integers = pc.if_else(whole, shown, None).cast(pa.int64()).cast(pa.string())
        return pd.Series(pc.coalesce(integers, shown.cast(pa.string())), column.index, dtype="str").fillna("")
    if column.dtype == object:
        column = column.map(_cell_text, na_action="ignore")
    return column.astype("str").fillna("").str.strip()
