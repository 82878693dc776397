"""Text under column names, with an account of the rows that were set aside."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from subnat_gdi.arrays import Array, map_in_threads
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message, Notes
from subnat_gdi.reading.cells.columns import Numbers, read_numbers
from subnat_gdi.reading.cells.numbers import is_figure
from subnat_gdi.sources.grid import Grid
from subnat_gdi.text.choices import did_you_mean
from subnat_gdi.text.names import fold, slug, unpadded


class Part(NamedTuple):
    """One of the rectangles that a sheet is stacked from, and the grid's column for each name."""

    grid: Grid
    header_rows: tuple[int, ...]
    first_row: int
    positions: Mapping[str, Any]
    titles: tuple[tuple[str, ...], ...]


class Aside(NamedTuple):
    """Rows that are not read, by their parts and numbers, and why. The user is warned if it `warns`."""

    reason: Message
    parts: Array
    rows: Array
    warns: bool = False


@dataclass(frozen=True, eq=False)
class Sheet:
    """
    cells     indexed by the row numbers of the file
    part_of   for each row, its position in `parts`
    headings  each column's heading in each row of the header
    origins   for a column that was cut out of another, that one's name
    labels    the columns that label the rows. Any other may hold figures
    """

    label: str
    cells: pd.DataFrame
    parts: tuple[Part, ...] = ()
    part_of: Any = None
    headings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    origins: Mapping[str, str] = field(default_factory=dict)
    labels: tuple[str, ...] = ()
    aside: tuple[Aside, ...] = ()
    _worked_out: dict[tuple[str, str], Any] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def at(self, row: Any = None, column: str | None = None) -> Location:
        return Location(self.label, None if row is None else int(row), column)

    def once(self, what: str, column: str, work: Callable[[], Any]) -> Any:
        """Something about a column, worked out once for as long as the column is unchanged."""
        if (what, column) not in self._worked_out:
            self._worked_out[what, column] = work()
        return self._worked_out[what, column]

    def factors(self, column: str) -> tuple[Array, pd.Index]:
        """The column's distinct texts in the order of the file, and each row's position among them."""
        return self.once("factors", column, lambda: pd.factorize(self.cells[column]))

    def has_blanks(self, column: str) -> bool:
        return bool((self.factors(column)[1] == "").any())

    def numbers(self, column: str) -> Numbers:
        return self.once("numbers", column, lambda: read_numbers(self.cells[column]))

    def read_ahead(self, columns: Iterable[str]) -> None:
        """Work out the numbers of several long columns side by side."""
        pending = {name: self.cells[name] for name in columns if ("numbers", name) not in self._worked_out}
        found = map_in_threads(read_numbers, pending.values(), rows=len(self))
        self._worked_out.update((("numbers", name), own) for name, own in zip(pending, found, strict=True))

    def rows_with_figures(self, columns: Iterable[str]) -> Array:
        """For each row, whether any of these columns has a number, or a mark that stands for one."""
        pending, first = np.arange(len(self)), pa.array(self.cells.iloc[:, 0])
        for name in columns:
            texts = pa.array(self.cells[name]).take(pending)
            is_text = np.array(pc.match_substring_regex(texts, r"^$|[^\x00-\x40\x5b-\x60]"))
            if is_text.any():
                codes, worded = pd.factorize(np.array(texts.filter(is_text)))
                is_text[is_text] = np.array([not text or not is_figure(text) for text in worded])[codes]
            # A merged title repeats its text across the row.
            again = np.array(pc.equal(texts, first.take(pending))) & (name != self.columns[0])
            is_text[again] |= ~np.array(pc.match_substring_regex(texts.filter(again), r"^\d{1,3}$"))
            pending = pending[is_text]
            if not len(pending):
                break
        found = np.ones(len(self), dtype=bool)
        found[pending] = False
        return found if found.any() else ~found

    @property
    def has_figures(self) -> Array:
        """For each row, whether there is a figure outside its labels."""
        columns = [name for name in self.columns if name not in self.labels]
        return self.once("figures", "\n".join(columns), lambda: self.rows_with_figures(columns))

    def rows_having(self, column: str) -> Array | None:
        """Which rows come from a part that has the column; None if all do."""
        having = np.array([column in part.positions for part in self.parts])
        return None if having.all() or not having.any() else having[self.part_of]

    @cached_property
    def shapes(self) -> Array:
        """For each row, a number that is shared by the parts that have the same columns of figures."""
        names = ["\n".join(sorted(part.positions.keys() - self.labels)) for part in self.parts]
        return pd.factorize(pd.Index(names))[0][self.part_of]

    def with_labels(self, columns: Mapping[str, Any], origin: str | None = None) -> Self:
        """The sheet with new columns of labels, or new labels in old columns."""
        cells = self.cells.copy(deep=False)
        for name, texts in columns.items():
            cells[name] = pd.array(texts, dtype="str")
        return replace(
            self,
            cells=cells,
            labels=tuple(dict.fromkeys([*self.labels, *columns])),
            origins={**self.origins, **{name: origin for name in columns if origin and name != origin}},
            _worked_out={key: value for key, value in self._worked_out.items() if key[1] not in columns},
        )

    def setting_aside(self, rows: Array, reason: Message, *, warns: bool = False) -> Aside:
        parts = np.zeros(len(self), dtype=int) if self.part_of is None else self.part_of
        return Aside(reason, parts[rows], self.cells.index.to_numpy()[rows], warns)

    def without(self, rows: Array, reason: Message) -> Self:
        """The sheet without the rows that are marked, which its account keeps with the reason."""
        if not rows.any():
            return self
        part_of = None if self.part_of is None else self.part_of[~rows]
        aside = (*self.aside, self.setting_aside(rows, reason))
        return replace(self, cells=self.cells[~rows], part_of=part_of, aside=aside, _worked_out={})

    def origin(self, column: str) -> str:
        """The file's column that this one is, or was cut out of."""
        for _ in self.origins:
            column = self.origins.get(column, column)
        return column

    def free_name(self, name: str) -> str:
        """A name for a new column."""
        while name in self.cells:
            name += "_"
        return name

    def find(self, wanted: str | None) -> str | None:
        return find_name(wanted, self.columns, self.label) if wanted else None

    def column(self, wanted: str) -> str:
        return self.find(wanted) or no_such_column(wanted, self.columns, self.label)

    def named(self, given: str | None, *usual: str) -> str | None:
        """The column given or, with none given, the first that has a usual name."""
        if given:
            return self.column(given)
        by_slug = {slug(name): name for name in reversed(self.columns)} if usual else {}
        return next((by_slug[name] for name in usual if name in by_slug), None)


def find_name(wanted: str, names: Collection[str], label: str) -> str | None:
    """The name that is meant, whatever its case or spacing. A * stands for any text."""
    if wanted in names:
        return wanted
    tests = (
        lambda name: fold(name) == fold(wanted),
        lambda name: matches(name, wanted) if "*" in wanted else _spaced(name) == _spaced(wanted),
    )
    for test in tests:
        found = list(filter(test, names))
        if len(found) > 1:
            raise InputError(
                Message("layout.several_columns", at=Location(label), wanted=wanted, found=found)
            )
        if found:
            return found[0]
    return None


def no_such_column(wanted: str, names: Iterable[str], label: str) -> str:
    raise InputError(Message("layout.no_column", file=label, wanted=wanted, hint=did_you_mean(wanted, names)))


def _spaced(name: str) -> str:
    return re.sub(r"[\s_]+|(?<=\w)-(?=\w)", " ", fold(name))


def matches(text: str, pattern: str) -> bool:
    if "*" not in pattern:
        return unpadded(text) == unpadded(pattern)
    return fnmatchcase(unpadded(text), re.sub(r"[\[?]", r"[\g<0>]", unpadded(pattern)))


def numbered(columns: Sequence[pd.Series | Array]) -> Array:
    """A number for each combination of values, in the order of first appearance.

    >>> numbered([np.array([5, 5, 7, 5]), np.array([1, 2, 1, 1])]).tolist()
    [0, 1, 2, 0]
    """
    combined = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        codes, distinct = pd.factorize(column)
        if len(distinct) == len(codes):
            return codes
        if len(distinct) > 1:
            combined = pd.factorize(combined * len(distinct) + codes)[0] if combined.any() else codes
    return combined


def firsts(numbers: Array) -> Array:
    """Where each of the numbers that `numbered` gave first appears."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1) > 0)


def keep_rows(
    sheet: Sheet, keep: Mapping[str, list[str]], drop: Mapping[str, list[str]], notes: Notes
) -> Sheet:
    """The rows that match all of `keep` and none of `drop`. Of a pattern that drops nothing, it warns."""
    kept = np.ones(len(sheet), dtype=bool)
    for filters, keeping in ((keep, True), (drop, False)):
        for name, patterns in filters.items():
            codes, texts = sheet.factors(sheet.column(name))
            forms, fits = pd.Index(list(map(unpadded, texts))), np.zeros(len(texts), dtype=bool)
            for pattern in patterns:
                own = [matches(x, pattern) for x in texts] if "*" in pattern else forms == unpadded(pattern)
                fits |= own
                if not np.any(own):
                    hint = did_you_mean(pattern, texts)
                    problem = Message(
                        "layout.no_such_row", at=sheet.at(), text=pattern, column=name, hint=hint
                    )
                    if keeping:
                        raise InputError(problem)
                    notes.warn(problem)
            kept &= fits[codes] == keeping
    if len(sheet) and not kept.any():
        raise InputError(Message("layout.nothing_kept", at=sheet.at()))
    return sheet.without(~kept, Message("layout.kept", at=sheet.at(), kept=kept.sum(), count=len(kept)))
