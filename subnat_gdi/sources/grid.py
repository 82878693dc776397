"""A table as a grid of text, before anything is known about its layout."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice, zip_longest
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from subnat_gdi.arrays import Array, map_in_threads
from subnat_gdi.messages import Message
from subnat_gdi.sources.encodings import Decoding
from subnat_gdi.sources.limits import enforce_shape

Role = Literal["place", "time", "indicator", "dimension", "code", "value", "flag", "unit"]
_Result = TypeVar("_Result")
_CELLS_AT_ONCE, _FIRST_ROWS = 200_000, 20
# The number of a footnote must not join the figure before it.
RAISED = str.maketrans("0123456789()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾")
# Marks of direction, soft hyphens and spaces of no width. The two joiners stay, since they change a spelling.
_INVISIBLE = "[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"


@dataclass
class Grid:
    """One sheet or table. `cells` holds trimmed text, indexed by the row numbers that a spreadsheet shows."""

    label: str
    cells: pd.DataFrame
    # Parquet, DataFrames and cubes come with column names; other grids have columns numbered from 0.
    has_names: bool = False
    # For delimited text only: the separator, and how many cells each row had.
    separator: str | None = None
    widths: Array | None = None
    encoding: str | None = None
    # How the encoding was chosen, where it is not Unicode.
    decoding: Decoding | None = None
    sheet: str | None = None
    # Hidden or filtered rows, and hidden columns, that hold anything. They are among the cells.
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    # Whether a number was stored as one, so that its point is a decimal point.
    has_true_numbers: bool = False
    # How far each row is indented, for the columns in which any is.
    indentation: dict[int, Array] = field(default_factory=dict)
    # What a self-describing format declares: each column's role, and the column of codes beside its labels.
    title: str = ""
    origin: str = ""
    roles: dict[str, Role] = field(default_factory=dict)
    codes: dict[str, str] = field(default_factory=dict)
    remarks: list[Message] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)
    _worked_out: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def once(self, what: Hashable, work: Callable[[], _Result]) -> _Result:
        """Something about the cells, worked out only once."""
        if what not in self._worked_out:
            self._worked_out[what] = work()
        return self._worked_out[what]

    def indents(self, column: int | str) -> pd.Series:
        """How far each row's text is set in, by leading spaces or by the cell's format."""
        position = list(self.cells.columns).index(column)
        return pd.Series(self.indentation.get(position, 0), self.cells.index)


def grid_of_columns(label: str, columns: Sequence[pa.Array | pa.ChunkedArray]) -> Grid:
    """A grid of columns of untrimmed text."""
    trimmed = map_in_threads(_trimmed, columns, rows=max(map(len, columns), default=0))
    cells = pa.table({str(position): text for position, (text, _) in enumerate(trimmed)}).to_pandas()
    cells.index, cells.columns = pd.RangeIndex(1, len(cells) + 1), pd.RangeIndex(len(trimmed))
    indentation = {position: indents for position, (_, indents) in enumerate(trimmed) if indents.any()}
    return Grid(label, cells, indentation=indentation)


def grid_of_rows(label: str, rows: Iterable[Sequence[str]]) -> Grid:
    """A grid of rows of untrimmed text, which may differ in length."""
    return grid_of_columns(label, pack_rows(label, rows)[0])


def _trimmed(column: pa.ChunkedArray) -> tuple[pa.ChunkedArray, Array]:
    """A column's text, and how far each cell was indented, if any was."""
    is_ascii = pc.all(pc.string_is_ascii(column), min_count=0).as_py()
    if not is_ascii:
        column = pc.replace_substring_regex(column, _INVISIBLE, "")
    text = pc.ascii_trim_whitespace(column) if is_ascii else pc.utf8_trim_whitespace(column)
    if text.equals(column):
        return column, np.zeros(0)
    from_left = pc.utf8_ltrim_whitespace(column)
    return text, np.array(pc.subtract(pc.utf8_length(column), pc.utf8_length(from_left)))


def release_text() -> None:
    """Hand back the memory of text that is done with. Arrow would keep it, where numbers cannot use it."""
    pa.default_memory_pool().release_unused()


def pack_rows(label: str, rows: Iterable[Sequence[str]]) -> tuple[list[pa.ChunkedArray], Array]:
    """Rows as columns, and each row's width. Python's strings take ten times the memory, so few are held."""
    rows, batches, widest = iter(rows), [], 1
    widths: list[int] = []
    while batch := list(islice(rows, max(1, _CELLS_AT_ONCE // widest) if widths else _FIRST_ROWS)):
        widths += map(len, batch)
        widest = max(widest, *map(len, batch))
        enforce_shape(label, len(widths), widest)
        columns = list(zip_longest(*batch, fillvalue="")) or [("",) * len(batch)]
        batches.append(
            pa.table({str(n): pa.array(cells, pa.large_string()) for n, cells in enumerate(columns)})
        )
    packed = pa.concat_tables(batches, promote_options="default").columns if batches else []
    return [column.fill_null("") for column in packed], np.array(widths)


def cell_text(cell: Any) -> str:
    """A typed cell as a spreadsheet would show it."""
    if isinstance(cell, float):
        # Fifteen digits are all that a spreadsheet shows; the rest is binary noise.
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)


def as_text(column: pd.Series) -> pd.Series:
    """A typed column as a spreadsheet would show it."""
    if pd.api.types.is_float_dtype(column):
        # Arrow prints the shortest text that reads back the same, so float32 gains no false digits.
        shown = pa.array(column.round(12) if column.dtype.itemsize > 4 else column, from_pandas=True)
        whole = pc.and_(pc.equal(shown, pc.floor(shown)), pc.less(pc.abs(shown), 2.0**53))
        integers = pc.if_else(whole, shown, None).cast(pa.int64()).cast(pa.string())
        return pd.Series(pc.coalesce(integers, shown.cast(pa.string())), column.index, dtype="str").fillna("")
    if column.dtype == object:
        column = column.map(cell_text, na_action="ignore")
    text, _ = _trimmed(pa.array(column.astype("str"), pa.large_string()).fill_null(""))
    return pd.Series(pd.array(text, "str"), column.index, name=column.name)
