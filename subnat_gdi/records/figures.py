"""A column of records as numbers, a batch at a time, by the rules that tables are read by."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from math import isnan

import pyarrow as pa
import pyarrow.compute as pc

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message
from subnat_gdi.reading.cells.numbers import read_cell
from subnat_gdi.records.responses import Response, named_by_any

_MOST_EXAMPLES = 1_000


@dataclass
class FigureReader:
    """Reads one column, and gathers what its cells show about the decimal mark.

    Parameters
    ----------
    at
        The file and column.
    decimal
        The mark assumed for a cell such as 1,234, which reads two ways.
    missing
        The values that the user says mean no answer.
    """

    at: Location
    decimal: str
    missing: list[str]
    proved: set[str] = field(default_factory=set)
    # An example of a cell that reads two ways, by its mark.
    unsure: dict[str, str] = field(default_factory=dict)
    strays: Counter[str] = field(default_factory=Counter)

    def read(self, cells: pa.Array) -> pa.Array:
        """Null for no answer, and for text that is no number, which `refuse_strays` then names."""
        if not pa.types.is_string(cells.type):
            return cells.cast(pa.float64(), safe=False)
        pointed = cells
        if self.decimal == ",":
            pointed = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
        with suppress(pa.ArrowInvalid):
            numbers = pointed.cast(pa.float64())
            if not pc.any(pc.is_inf(numbers)).as_py():
                self._note_marks(cells)
                return numbers
        is_plain = pc.match_substring_regex(pointed, r"^-?[0-9]{1,30}(\.[0-9]+)?$")
        self._note_marks(cells.filter(is_plain))
        plain = pc.if_else(is_plain, pointed, None).cast(pa.float64())
        return pc.coalesce(plain, self._read_singly(pc.if_else(is_plain, None, cells)))

    def _note_marks(self, plain: pa.Array) -> None:
        if self.decimal in self.proved:
            return
        marked = plain.filter(pc.match_substring(plain, self.decimal))
        reads_two_ways = pc.match_substring_regex(marked, r"^-?[1-9][0-9]{0,2}[.,][0-9]{3}$")
        if not pc.all(reads_two_ways, min_count=0).as_py():
            self.proved.add(self.decimal)
        elif len(marked):
            self.unsure.setdefault(self.decimal, marked[0].as_py())

    def _read_singly(self, cells: pa.Array) -> pa.Array:
        counts = pc.value_counts(cells.drop_null())
        distinct = counts.field("values")
        pairs = zip(distinct.to_pylist(), counts.field("counts").to_pylist(), strict=True)
        numbers = pa.array([self._read_one(cell, times) for cell, times in pairs], pa.float64())
        return numbers.take(pc.index_in(cells, distinct))

    def _read_one(self, cell: str, times: int) -> float | None:
        answer = Response.unpacked(cell)
        if answer.is_no_answer or named_by_any(self.missing, [answer], self.at.column or ""):
            return None
        reading = read_cell(answer.text, self.decimal)
        if isnan(reading.value) or reading.mark:
            self.strays[cell if len(self.strays) < _MOST_EXAMPLES else next(iter(self.strays))] += times
            return None
        if reading.proves:
            self.proved.add(reading.proves)
        if reading.unsure:
            self.unsure.setdefault(reading.unsure, cell)
        return reading.value

    def refuse_strays(self) -> None:
        if self.strays:
            examples = sorted(cell[:40] for cell, _ in self.strays.most_common(3))
            count = self.strays.total()
            raise InputError(Message("records.not_numbers", at=self.at, count=count, examples=examples))

    def true_mark(self, proved_by_file: set[str], separator: str | None) -> str:
        """The column's decimal mark, once all of it is read."""
        if not self.unsure:
            return self.decimal
        proved = self.proved or proved_by_file
        if len(proved) == 1:
            return next(iter(proved))
        if not proved and set(self.unsure) == {"."} and separator != ";":
            return "."
        example = next(iter(self.unsure.values()))
        raise InputError(Message("records.ambiguous_mark", at=self.at, example=example))
