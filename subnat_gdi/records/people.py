"""The records inside an engine, and the user's tests on them as expressions that any engine runs."""

import operator
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any

import narwhals as nw
import pandas as pd

from subnat_gdi.records.request import Condition, Field, Request
from subnat_gdi.records.responses import Response, named_by_any
from subnat_gdi.sources.grid import as_text

_COMPARE = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def collect(frame: Any) -> pd.DataFrame:
    return frame.collect(backend="pyarrow").to_native().to_pandas()


def stacked(frames: list[Any]) -> Any:
    """Files whose columns differ in type meet as numbers if all are numbers, and else as text."""
    schemas = [frame.collect_schema() for frame in frames]
    casts = []
    for name in schemas[0]:
        types = {schema[name] for schema in schemas}
        if len(types) > 1:
            are_numbers = all(kind.is_numeric() or kind == nw.Boolean for kind in types)
            casts.append(nw.col(name).cast(nw.Float64 if are_numbers else nw.String))
    return nw.concat([frame.with_columns(casts) if casts else frame for frame in frames])


@dataclass
class People:
    """Records, with field i in the column "c{i}".

    A column's few distinct answers are fetched and judged here, so the engine only compares cells.
    """

    frame: Any
    fields: list[Field]
    request: Request
    _stored: dict[str, dict[Response, list[Any]]] = field(default_factory=dict)

    @cached_property
    def _types(self) -> Any:
        return self.frame.collect_schema()

    def name(self, wanted: Field | str) -> str:
        return f"c{self.fields.index(Field(wanted) if isinstance(wanted, str) else wanted)}"

    def answers(self, column: str) -> dict[Response, list[Any]]:
        """Each answer in a column, with the ways in which it is stored. Null is not among them."""
        if column not in self._stored:
            given = self.frame.select(cell=self._comparable(column)).drop_nulls()
            # On DuckDB, `unique` numbers every row, and takes ten times as long.
            cells = collect(given.group_by("cell").agg(nw.len()))["cell"]
            found: dict[Response, list[Any]] = {}
            for cell, text in zip(cells.tolist(), as_text(cells), strict=True):
                found.setdefault(Response.unpacked(text), []).append(cell)
            self._stored[column] = found
        return self._stored[column]

    def _comparable(self, column: str) -> nw.Expr:
        name = self.name(column)
        if self._types[name].is_integer() or self._types[name] == nw.String:
            return nw.col(name)
        if self._types[name].is_float():
            return nw.when(~nw.col(name).is_nan()).then(nw.col(name))
        return nw.col(name).cast(nw.String)

    def gave(self, column: str, answers: Collection[Response]) -> nw.Expr:
        """False, never null, for a blank."""
        cells = [cell for answer in answers for cell in self.answers(column)[answer]]
        stored = self._comparable(column)
        return ~stored.is_null() & stored.is_in(cells) if cells else nw.lit(False)

    def gave_any(self, column: str, but: Collection[Response]) -> nw.Expr:
        return ~self._comparable(column).is_null() & ~self.gave(column, but)

    def is_blank(self, column: str) -> nw.Expr:
        """For a column of many values, such as clusters, that are too many to fetch."""
        stored = self._comparable(column)
        if self._types[self.name(column)] != nw.String:
            return stored.is_null()
        return stored.is_null() | stored.str.contains(r"(?i)^\s*(\.[a-z]?|n/?a|nan|null)?\s*$")

    def chosen(self, test: Condition) -> set[Response]:
        answers = self.answers(test.column)
        if not test.is_implied:
            return named_by_any(test.values, answers, test.column)
        said_yes = {answer for answer in answers if answer.is_yes}
        # A label outranks its code, since some surveys write 1 for no.
        is_labelled = any(answer.code for answer in said_yes)
        ones = {answer for answer in answers if answer.has_code("1") and not (answer.code and is_labelled)}
        return said_yes | ones

    def non_answers(self, test: Condition) -> set[Response]:
        """An answer that the test asks for by name is never taken for a blank unless declared one."""
        answers = self.answers(test.column)
        usual = {answer for answer in answers if answer.is_no_answer} - self.chosen(test)
        usual -= named_by_any(self.request.valid, answers, test.column)
        return usual | named_by_any(self.request.missing_in(test.column), answers, test.column)

    def figure(self, wanted: Field) -> nw.Expr:
        """Null where there is no answer."""
        name = self.name(wanted)
        number = nw.col(name).cast(nw.Float64)
        # A field that is counted from a label no longer holds the file's codes.
        declared = [] if wanted.counted_from else self.request.missing_in(wanted.column)
        codes = pd.to_numeric(pd.Series(declared, dtype="str"), errors="coerce").dropna()
        absent = [number == float(code) for code in codes]
        if self._types[name].is_float():
            absent.append(number.is_nan())
        return nw.when(~reduce(operator.or_, absent)).then(number) if absent else number

    def answered(self, test: Condition) -> nw.Expr:
        if test.is_numeric:
            return ~self.figure(test.field).is_null()
        return self.gave_any(test.column, but=self.non_answers(test))

    def meets(self, test: Condition) -> nw.Expr:
        if test.is_numeric:
            return self.answered(test) & _COMPARE[test.operator](self.figure(test.field), test.threshold)
        found = self.gave(test.column, self.chosen(test))
        return found if test.operator == "=" else ~found & self.answered(test)
