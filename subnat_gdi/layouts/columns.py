"""What each column of a sheet holds, and how the columns bear on each other."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.layouts.day_numbers import are_day_numbers
from subnat_gdi.layouts.header import is_figure
from subnat_gdi.layouts.labels import is_age, names_a_sex, sex_codes
from subnat_gdi.layouts.periods import is_part_of_year, is_period
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.text.names import fold
from subnat_gdi.text.vocabulary import means, mentions

_SAMPLE, _FEWEST_COUNTED = 150, 12
_KEY_CONCEPTS = ("code", "place", "age", "sex", "year", "period", "quarter")
# "Area" is a word for a place, but not beside one of these units.
_LAND_AREA = re.compile(r"(?<![a-z])(?:(?:sq)?kms?|sq|hectares?|acres)(?![a-z])")
_FIGURE_CONCEPTS = ("population", "count", "rate", "percent", "average", "value", "total")
_LETTERS = r"[^\x00-\x40\x5b-\x60]"


def spread(values: pd.Series | pd.Index, most: int = _SAMPLE) -> list[str]:
    """Some values from all along a list. The step is irregular, so that no cycle of rows hides from it."""
    if len(values) <= most:
        return values.tolist()
    return values.take(np.sort(np.arange(most) * 0.6180339887 % 1 * len(values)).astype(int)).tolist()


def _counts_the_rows(column: pd.Series) -> bool:
    top = column[:_SAMPLE].tolist()
    return len(top) >= _FEWEST_COUNTED and top == list(map(str, range(1, len(top) + 1)))


def _are_dated(texts: list[str]) -> bool:
    """A spreadsheet's row of totals may have added up the years."""
    undated = len(texts) - sum(map(_is_dated, texts))
    return undated < 0.15 * len(texts) or (undated == 1 and len(texts) > 3)


def _is_dated(text: str) -> bool:
    """Whether the text is a period, or a year with any publisher's mark, such as 2020pr or 2,020."""
    return is_period(text) or bool(re.fullmatch(r"(19|20)\d\d ?[^\d\s]{1,6}|1\W9\d\d|2\W0\d\d", text))


def numbered(columns: Sequence[pd.Series | Array]) -> Array:
    """A number for each combination of values, in the order of first appearance."""
    combined = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        codes, distinct = pd.factorize(column)
        if len(distinct) > 1:
            combined = pd.factorize(combined * len(distinct) + codes)[0] if combined.any() else codes
    return combined


class Columns:
    """Describes the columns by the rows that have figures, so that titles and notes mislead nothing."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.names = sheet.columns
        # How strongly each column speaks of places, once that has been weighed.
        self.evidence: dict[str, float] = {}
        self._factors: dict[str, tuple[Array, pd.Index]] = {}

    @cached_property
    def numeric(self) -> list[str]:
        """The columns that hold mostly numbers, or marks that stand for them."""
        cells = self.sheet.cells
        rows = spread(pd.RangeIndex(len(cells)), _SAMPLE if len(self.names) < 50 else 40)
        sample = [row for row in cells.take(rows).to_numpy().tolist() if len(set(row) - {""}) > 1]
        with_numbers = [row for row in sample if any(map(is_figure, row[1:]))] or sample
        found = []
        for position, name in enumerate(self.names):
            texts = [row[position] for row in with_numbers if row[position]]
            texts = texts or spread(cells[name][cells[name] != ""], 20)
            figures = list(filter(is_figure, texts))
            # N, S and X are marks beside numbers, but labels by themselves.
            if 2 * len(figures) >= len(texts) and not all(map(str.isalpha, figures)):
                found.append(name)
        return found

    @cached_property
    def measures(self) -> list[str]:
        """The numeric columns that are not plainly codes, years or ages."""
        return [name for name in self.numeric if not self._is_numeric_key(name)] or self.numeric[-1:]

    @cached_property
    def stubs(self) -> list[str]:
        """The columns that label the rows."""
        measures = set(self.measures)
        return [name for name in self.names if name not in measures and (self.cells[name] != "").any()]

    @cached_property
    def has_figures(self) -> Array:
        """For each row of the sheet, whether any of its measures is filled in."""
        cells = self.sheet.cells
        pending = np.arange(len(cells))
        for name in self.measures:
            texts = cells[name].take(pending)
            # A merged title repeats its text across the row.
            is_title = (texts == cells.iloc[:, 0].take(pending)) & ~texts.str.fullmatch(r"\d{1,3}")
            worded = texts[texts.str.contains(_LETTERS)].unique()
            is_text = texts.isin([text for text in worded if not is_figure(text)])
            pending = pending[((texts == "") | is_title | is_text).to_numpy()]
            if not len(pending):
                break
        found = np.ones(len(cells), dtype=bool)
        found[pending] = False
        return found if found.any() else ~found

    @cached_property
    def cells(self) -> pd.DataFrame:
        return self.sheet.cells if self.has_figures.all() else self.sheet.cells[self.has_figures]

    def labels(self, name: str) -> pd.Index:
        """A column's distinct texts, in the order of the file."""
        distinct = self._factorised(name)[1]
        return distinct[distinct != ""]

    def share(self, name: str, test: Callable[[str], object]) -> float:
        """The share of a column's distinct texts that pass a test."""
        sample = spread(self.labels(name))
        return sum(bool(test(label)) for label in sample) / max(len(sample), 1)

    def combinations(self, *names: str) -> int:
        """How many rows these columns tell apart."""
        if len(names) == 1:
            return len(self._factorised(names[0])[1])
        return int(numbered([self._factorised(name)[0] for name in names]).max(initial=0)) + 1

    def determines(self, first: str, second: str, tolerance: float = 1) -> bool:
        """Whether each label of the first column goes with one label of the second."""
        return self.combinations(first, second) <= tolerance * self.combinations(first)

    def holds_periods(self, name: str) -> bool:
        texts = [text for text in spread(self.cells[name]) if text]
        return _are_dated(texts) or (bool(texts) and are_day_numbers(name, texts))

    def holds_parts_of_years(self, name: str) -> bool:
        if name in self.numeric:
            return means(name, "period", "quarter") and self.share(name, lambda text: len(text) <= 2) == 1
        return self.share(name, is_part_of_year) > 0.85

    def holds_ages(self, name: str) -> bool:
        if mentions(name, "age") and self.share(name, lambda text: re.search(r"\d", text)) > 0.5:
            return True
        return not mentions(name, "place", "code") and self.share(name, is_age) > 0.6

    def holds_residence(self, name: str) -> bool:
        labels = self.labels(name)
        if len(labels) < 7 and any(means(label, "urban", "rural") for label in labels):
            return True
        # Bangalore Urban and Bangalore Rural are districts, but not the only ones.
        return len(labels) < 4 and all(
            any(mentions(label, side) for label in labels) for side in ("urban", "rural")
        )

    def holds_codes(self, name: str) -> bool:
        if self.share(name, lambda text: re.fullmatch(r"\S*\d\S*", text)) > 0.5:
            return True
        return mentions(name, "code") and self.share(name, lambda text: " " not in text) > 0.9

    def _is_numeric_key(self, name: str) -> bool:
        if names_a_sex(name, letters=True):
            return bool(sex_codes(name))
        column = self.sheet.cells[name]
        sample = [text for text in spread(column, 60) if text]
        sample = list(filter(is_figure, sample if len(sample) > 10 else spread(column[column != ""], 60)))
        if not sample:
            return False
        if 2 * sum(text.isdecimal() for text in sample) < len(sample):
            return means(name, "code", "year") or all(map(is_period, sample))
        is_unheaded = not any(self.sheet.headings.get(name, name))
        if is_unheaded or any(len(text) > 1 and text.isdecimal() and text[0] == "0" for text in sample):
            return True
        if is_period(name) or mentions(name, *_FIGURE_CONCEPTS) or _LAND_AREA.search(fold(name)):
            return False
        if _counts_the_rows(column) or (_are_dated(sample) and 2 * column.nunique() <= len(column)):
            return True
        is_short = len(name.replace("_", " ").split()) <= 3
        return name in ("unit", "parent") or (is_short and mentions(name, *_KEY_CONCEPTS))

    def _factorised(self, name: str) -> tuple[Array, pd.Index]:
        if name not in self._factors:
            self._factors[name] = pd.factorize(self.cells[name])
        return self._factors[name]
