"""What each column of labels holds, and how the columns bear on each other."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.reading.cells.labels import is_age, says, without_code
from subnat_gdi.reading.cells.periods import QUARTERS, are_day_numbers, is_part_of_year, is_period
from subnat_gdi.reading.sheet import Sheet, numbered
from subnat_gdi.text.vocabulary import means, mentions

SAMPLE = 150
_RUN_OF_MONTHS = re.compile(r"\w{3,4}\.?(?: ?[-–] ?\w{3,4}\.?){1,2}")


def spread(values: pd.Series | pd.Index, most: int = SAMPLE) -> list[str]:
    """Some values from all along a list. The step is irregular, so that no cycle of rows hides from it."""
    if len(values) <= most:
        return values.tolist()
    return values.take(np.sort(np.arange(most) * 0.6180339887 % 1 * len(values)).astype(int)).tolist()


def are_dated(texts: list[str]) -> bool:
    """A year may bear any mark, as 2020pr does, and a spreadsheet's row of totals may add up the years."""
    marked = r"(19|20)\d\d ?[^\d\s]{1,6}|1\W9\d\d|2\W0\d\d|(19|20)\d\d\S*: .*"
    undated = sum(not is_period(text) and not re.fullmatch(marked, text) for text in texts)
    return undated < 0.15 * len(texts) or (undated == 1 and len(texts) > 3)


class Profile:
    """Describes the columns by the rows that have figures, so that titles and notes mislead nothing."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.size = sheet, int(sheet.has_figures.sum())
        # How strongly each column speaks of places, once that has been weighed.
        self.evidence: dict[str, float] = {}
        self._factors: dict[str, tuple[Array, pd.Index]] = {}
        self._labels: dict[str, pd.Index] = {}
        self._counts: dict[frozenset[str], int] = {}

    @cached_property
    def stubs(self) -> list[str]:
        """The columns of labels that hold any: those from above the rows first, then from left to right."""
        sheet = self.sheet
        own = [name for name in sheet.columns if name in sheet.labels and len(self.labels(name))]
        return sorted(own, key=lambda name: name in sheet.headings)

    @cached_property
    def at_the_left(self) -> list[str]:
        """The columns before the figures. The first of all may only number the rows."""
        columns, figures = self.sheet.columns, self.figures
        has_serial = len(figures) > 1 and figures[0] == columns[0] and columns[1] in self.stubs
        return columns[: columns.index(figures[has_serial])] if figures else columns

    @cached_property
    def leading(self) -> list[str]:
        """The stubs that stand before the figures or, if none does, all."""
        sheet = self.sheet
        before = [name for name in self.stubs if name in self.at_the_left or name not in sheet.headings]
        return before if any(name in sheet.headings for name in before) else self.stubs

    @property
    def figures(self) -> list[str]:
        return [name for name in self.sheet.columns if name not in self.sheet.labels]

    def factors(self, name: str) -> tuple[Array, pd.Index]:
        if name not in self._factors:
            codes, texts = self.sheet.factors(name)
            if self.size < len(codes):
                codes, used = pd.factorize(codes[self.sheet.has_figures])
                texts = texts.take(used)
            self._factors[name] = codes, texts
        return self._factors[name]

    def texts(self, name: str) -> pd.Series:
        """The column's text in each row that has figures."""
        return self.sheet.cells[name][self.sheet.has_figures]

    def labels(self, name: str) -> pd.Index:
        """A column's distinct texts, in the order of the file."""
        if name not in self._labels:
            distinct = self.factors(name)[1]
            self._labels[name] = distinct[distinct != ""]
        return self._labels[name]

    def share(self, name: str, test: Callable[[str], object]) -> float:
        """The share of a column's distinct texts that pass a test."""
        sample = spread(self.labels(name))
        return sum(bool(test(label)) for label in sample) / max(len(sample), 1)

    def combinations(self, *names: str) -> int:
        """How many different sets of labels these columns have."""
        if len(names) == 1:
            return len(self.factors(names[0])[1])
        if frozenset(names) not in self._counts:
            codes = [np.zeros(self.size, dtype=int), *(self.factors(name)[0] for name in names)]
            self._counts[frozenset(names)] = int(numbered(codes).max(initial=0)) + 1
        return self._counts[frozenset(names)]

    def told_apart(self, *names: str) -> int:
        """How many rows these columns tell apart. Rows of sheets with other columns need no telling."""
        shapes = self.sheet.shapes[self.sheet.has_figures]
        if not shapes.any():
            return self.combinations(*names)
        return int(numbered([shapes, *(self.factors(name)[0] for name in names)]).max()) + 1

    def determines(self, first: str, second: str, tolerance: float = 1) -> bool:
        """Whether each label of the first column goes with one label of the second."""
        return self.combinations(first, second) <= tolerance * self.combinations(first)

    def has_blanks(self, name: str) -> bool:
        return len(self.labels(name)) < self.combinations(name)

    def is_mostly_blank(self, name: str) -> bool:
        codes, texts = self.factors(name)
        return self.has_blanks(name) and bool((texts != "")[codes].mean() < 0.3)

    def holds_numbers(self, name: str) -> bool:
        return self.share(name, lambda text: re.fullmatch(r"[\d.,]+", text)) > 0.5

    def holds_periods(self, name: str) -> bool:
        texts = [text for text in spread(self.texts(name)) if text]
        return are_dated(texts) or (bool(texts) and are_day_numbers(name, texts))

    def holds_parts_of_years(self, name: str) -> bool:
        if mentions(name, "place") and not mentions(name, "period", "quarter"):
            return False
        if self.holds_numbers(name) or (says(name, "quarter") and set(self.labels(name)) <= QUARTERS.keys()):
            return says(name, "period", "quarter") and self.share(name, lambda text: len(text) <= 3) == 1
        # The months' names in every language take long to load.
        sample = spread(self.labels(name), 14)
        is_likely = len(self.labels(name)) in (12, 13) or all(map(_RUN_OF_MONTHS.fullmatch, sample))
        language = None if is_likely or mentions(name, "period", "quarter") else "en"
        return sum(is_part_of_year(text, language) for text in sample) > 0.85 * len(sample)

    def holds_ages(self, name: str) -> bool:
        if mentions(name, "age") and self.share(name, lambda text: re.search(r"\d", text)) > 0.5:
            return True
        return not mentions(name, "place", "code") and self.share(name, is_age) > 0.6

    def holds_residence(self, name: str) -> bool:
        labels = list(map(without_code, self.labels(name)[:7]))
        if len(labels) < 7 and any(says(label, "urban", "rural") for label in labels):
            return True
        # Bangalore Urban and Bangalore Rural are districts, but not the only ones.
        return len(labels) < 4 and all(any(mentions(x, side) for x in labels) for side in ("urban", "rural"))

    def holds_codes(self, name: str) -> bool:
        if self.share(name, lambda text: re.fullmatch(r"\S*\d\S*", text)) > 0.5:
            return True
        is_headed = mentions(name, "code") or means(name, "unit_of_measure")
        pattern = r"\S+" if is_headed else "(?:[A-Z]{2}[-.])?[A-Z_]{1,3}"
        return self.share(name, lambda text: re.fullmatch(pattern, text)) > 0.9
