"""A whole column as numbers, with the marks that publishers put on them."""

import re
from dataclasses import dataclass, replace
from string import digits
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.flags import OPEN_BAND_FIGURE, Flag
from subnat_gdi.reading.cells.numbers import CellNumber, read_cell

_MOST_DIGITS, _MOST_DECIMALS = 18, 30
_UNSURE = {"": 0, ".": 1, ",": -1}


@dataclass(frozen=True)
class Numbers:
    """Arrays with an entry for each cell. `mark`, `doubt` and `series_break` are None if no cell has one.

    unsure  1 for a cell such as 1.234 and -1 for one such as 1,234, which each read two ways
    stray   the positions of the cells that hold text
    proves  the decimal marks that some cell proves
    """

    value: Array
    decimals: Array
    unsure: Array
    stray: Array
    proves: frozenset[str] = frozenset()
    is_percent: bool = False
    mark: Any = None
    doubt: Any = None
    series_break: Any = None

    @property
    def has_any(self) -> bool:
        """Whether any cell holds a number, or a mark that stands for one."""
        marks = 0 if self.mark is None else np.count_nonzero(self.mark != "")
        return bool(marks > len(self.stray) or np.isfinite(self.value).any())

    def with_decimal(self, mark: str | None) -> Self:
        """The numbers as they read with this decimal mark. They are first read with a point."""
        if mark != "," or not self.unsure.any():
            return self
        value = np.where(self.unsure > 0, np.round(self.value * 1000), self.value / 1000)
        decimals = self.decimals - 3 * self.unsure
        return replace(self, value=np.where(self.unsure, value, self.value), decimals=decimals)

    def flagged(self, where: Array, flag: Flag) -> Self:
        """A caution in the cell itself outranks a milder flag."""
        if not flag.mark or not where.any():
            return self
        blank = np.zeros(len(where), dtype=np.int8)
        doubt, breaks = (blank, blank) if self.mark is None else (self.doubt, self.series_break)
        marks = np.full(len(where), "", dtype=object) if self.mark is None else self.mark.copy()
        marks[where & (doubt == 0)] = flag.mark
        doubt, breaks = doubt | (where & flag.is_doubted), breaks | (where & flag.series_break)
        return replace(self, mark=marks, doubt=doubt, series_break=breaks)

    def replaced(self, where: Array, value: Any, reason: Message | None = None) -> Self:
        """The numbers with another value, such as NaN or 0, in some cells."""
        if not where.any():
            return self
        marks = None if self.mark is None else np.where(where, "", self.mark)
        changed = replace(self, value=np.where(where, value, self.value), mark=marks)
        changed = replace(changed, stray=self.stray[~where[self.stray]], unsure=self.unsure * ~where)
        return changed.flagged(where, Flag(reason))


def read_numbers(cells: pd.Series) -> Numbers:
    """Digits with at most a point are read all at once, and other cells once for each distinct text.

    >>> read_numbers(pd.Series(["1.5", "1,234", ".."], dtype="str")).with_decimal(",").value.tolist()
    [1.5, 1.234, nan]
    """
    text = pa.array(cells, pa.large_string())
    fraction = pc.ascii_ltrim(text, digits)
    length, after = (np.asarray(pc.binary_length(own)) for own in (text, fraction))
    has_point = np.asarray(pc.equal(pc.ascii_rtrim(fraction, digits), ".")) & (after <= _MOST_DECIMALS)
    point = length - after
    is_plain = (point > 0) & (point <= _MOST_DIGITS) & ((after == 0) | (has_point & (after > 1)))
    plain = text if is_plain.all() else pc.if_else(is_plain, text, None)
    value = np.array(plain.cast(pa.float64()), dtype=float)
    decimals = np.where(is_plain & has_point, after - 1, 0).astype(np.int8)
    unsure = ((decimals == 3) & (point <= 3) & (value >= 1)).astype(np.int8)
    proves = frozenset("." if np.count_nonzero(decimals) > np.count_nonzero(unsure) else "")
    odd = np.flatnonzero(~is_plain & (length > 0))
    numbers = Numbers(value, decimals, unsure, odd[:0], proves)
    return _with_odd_cells(numbers, odd, cells.take(odd)) if len(odd) else numbers


def _with_odd_cells(numbers: Numbers, odd: Array, cells: pd.Series) -> Numbers:
    codes, distinct = pd.factorize(cells)
    readings = list(map(_read_figure, distinct.tolist()))

    def put(into: Array, each: list[Any]) -> Array:
        into[odd] = np.array(each, dtype=into.dtype)[codes]
        return into

    put(numbers.value, [one.value for one in readings])
    put(numbers.decimals, [one.decimals for one in readings])
    put(numbers.unsure, [_UNSURE[one.unsure] for one in readings])
    numbers = replace(
        numbers,
        stray=odd[np.array([one.stray for one in readings])[codes]],
        proves=numbers.proves | {one.proves for one in readings if one.proves},
        is_percent=any(one.percent for one in readings),
    )
    if not any(one.mark for one in readings):
        return numbers
    size = len(numbers.value)
    return replace(
        numbers,
        mark=put(np.full(size, "", dtype=object), [one.mark or "" for one in readings]),
        doubt=put(np.zeros(size, np.int8), [one.doubt for one in readings]),
        series_break=put(np.zeros(size, np.int8), [one.series_break for one in readings]),
    )


def _read_figure(text: str) -> CellNumber:
    """A cell that is known to stand for a figure. Elsewhere, 85+ would be an age."""
    reading = read_cell(text)
    if reading.stray and re.match(OPEN_BAND_FIGURE, text):
        return CellNumber(mark=Message("mark.open_band"))
    return reading
