"""Finds the rows of a grid that name its columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, islice
from typing import Any

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.labels import is_sex_or_total, names_a_sex
from subnat_gdi.reading.cells.numbers import has_value, is_figure
from subnat_gdi.reading.cells.periods import is_period
from subnat_gdi.sources.grid import Grid
from subnat_gdi.text.vocabulary import means

_ROWS_EXAMINED = 120
_ROWS_SEARCHED = 2000
_COLUMNS_EXAMINED, _WIDE = 60, 5
# Tags, units and long labels describe a column. A figure with a footnote, such as 61.5 (1), does not.
_DESCRIPTION = re.compile(r"^\D*[#%(]|\S.{14}\S")
Row = list[str]


@dataclass(frozen=True)
class Header:
    """The numbers of the header's rows, if any, and of the first row of data."""

    rows: tuple[int, ...] = ()
    start: int = 1
    # A row of codes that stands over the labels.
    code_row: int | None = None
    # The first row of each later header under which the same table goes on.
    further: tuple[int, ...] = ()
    # Among several tables on a sheet: the row of its caption or header, and the last row before the next.
    top: int = 1
    last_row: int | None = None

    @property
    def keys(self) -> dict[str, Any]:
        """The recipe's keys that point at this table."""
        keys = {"header_rows": list(self.rows), "first_row": self.start, "last_row": self.last_row}
        return {key: value for key, value in keys.items() if value} | (
            {"further_headers": list(self.further)} if self.further else {}
        )


def find_header(grid: Grid, last_row: int | None = None, skip_rows: Sequence[int] = ()) -> Header:
    """The header, judged from the first rows.

    Parameters
    ----------
    grid
        A grid whose columns have no names yet. Its first fifty rows are enough.
    last_row, skip_rows
        Rows after the one, and among the others, are not looked at.
    """
    top = grid.cells.loc[:last_row][:_ROWS_SEARCHED].drop(index=list(skip_rows), errors="ignore")
    top = top[(top != "").any(axis=1)][:_ROWS_EXAMINED]
    if top.empty:
        raise InputError(Message("layout.empty", file=grid.label))
    return header_among(dict(zip(top.index, top.to_numpy().tolist(), strict=True)))


def header_among(rows: dict[int, Row]) -> Header:
    """The header among some rows, which are given by their numbers. At least one is not blank."""
    rows = dict(islice(((number, row) for number, row in rows.items() if any(row)), _ROWS_EXAMINED))
    used = list(map(any, zip(*rows.values(), strict=True)))
    numbers, start = _Search({number: list(compress(row, used)) for number, row in rows.items()}).header()
    return Header(tuple(map(int, numbers)), int(start))


def _is_title(row: Row) -> bool:
    return len(set(row) - {""}) < 2


def _numbers_the_columns(row: Row) -> bool:
    cells = [cell.strip("()-") for cell in row if cell]
    return len(cells) > 3 and cells == [str(number) for number in range(1, len(cells) + 1)]


class _Search:
    def __init__(self, rows: dict[int, Row]) -> None:
        self._rows = rows
        self._wide = {number: row for number, row in rows.items() if not self._stands_alone(row)} or rows
        sample = list(self._wide.values())
        # A long legend under a short table must not pass for its lower half.
        legend = next(
            (n for n, row in enumerate(reversed(sample)) if sum(map(has_value, row[:_COLUMNS_EXAMINED])) > 1),
            0,
        )
        sample = sample[: len(sample) - legend]
        columns = list(zip(*sample[len(sample) // 2 :], strict=True))
        self._used = [i for i, column in enumerate(columns) if 2 * sum(map(bool, column)) > len(column)]
        self._numeric = [i for i in self._used if self._is_numeric(columns[i])]

    @staticmethod
    def _stands_alone(row: Row) -> bool:
        """Whether the row is a title, rather than one year written over each of several columns."""
        filled = [position for position, cell in enumerate(row) if cell]
        # A merged title fills one run of cells. A heading such as "Number" recurs here and there.
        is_scattered = len(filled) > 2 and filled[-1] - filled[0] >= len(filled) and not row[0]
        # A unit may be given in one language at the left edge, and in another at the right.
        if len(row) > _WIDE and filled == [0, len(row) - 1] and not is_figure(row[-1]):
            return True
        return (
            _is_title(row)
            and not is_scattered
            and not (not row[0] and sum(map(is_period, filter(None, row[:4]))) > 1)
        )

    @staticmethod
    def _is_numeric(column: Sequence[str]) -> bool:
        figures = list(filter(is_figure, column))
        return 2 * len(figures) > len(column) and any(re.search(r"\d", cell) for cell in figures)

    def header(self) -> tuple[list[int], int]:
        """The header's row numbers, and the number of the first row of data."""
        first = next(iter(self._wide))
        if self._is_record(first):
            return self._header_over(first)
        above, start = self._rows_above_data()
        if start is None:
            first = next(filter(self._is_complete, self._wide), first)
            return [first], first + 1
        for number in filter(self._is_complete, above):
            if not self._lacks_sexes_beside(number, above) and not _numbers_the_columns(self._rows[number]):
                return [number], self._after_further_headers(number, start)
        header = [number for number in above if not _numbers_the_columns(self._rows[number])] or above
        top = self._top_of_block(header[-1], header)
        # What stands apart above a header is a title, unless it alone tells like headings apart.
        over = max((number for number in self._rows if number < top), default=0)
        if over in header and self._tells_apart(over, range(top, header[-1] + 1)):
            top = self._top_of_block(over, header)
        return [number for number in range(top, header[-1] + 1) if number in self._rows], above[-1] + 1

    def _top_of_block(self, top: int, header: list[int]) -> int:
        while (top - 1 in header and self._heads_figures(top - 1)) or self._spans(top - 1):
            top -= 1
        return top

    def _tells_apart(self, over: int, block: range) -> bool:
        """Whether headings of figures recur in a block, and a row above it has several of its own."""
        headings = {tuple(self._rows[number][i] for number in block) for i in self._numeric}
        own = {self._rows[over][i] for i in self._numeric} - {""}
        return len(headings) < len(self._numeric) and len(own) > 1 and self._heads_figures(over)

    def _is_record(self, number: int) -> bool:
        """Whether its labels recur below it: the name of a sex or, beside figures, all of them."""
        row, below = self._rows[number], [row for other, row in self._wide.items() if other > number]
        labels = [i for i in self._used if i not in self._numeric]
        recurring = [row[i] for i in labels if row[i] and any(other[i] == row[i] for other in below)]
        if not self._numeric or not recurring or row in below:
            return False
        figures = [row[i] for i in self._numeric if not is_period(row[i])]
        has_figures = bool(figures) and all(map(is_figure, figures))
        names_its_sex = any(means(label, "female", "male") for label in recurring)
        return names_its_sex or (has_figures and len(recurring) == len(labels))

    def _header_over(self, record: int) -> tuple[list[int], int]:
        """All that can head the first record is a lone heading over its figures, such as their date."""
        lines = [number for number in self._rows if number < record]
        heads = [number for number in lines if self._rows[number][self._numeric[-1]]]
        if heads:
            return heads[-1:], heads[-1] + 1
        opens_block = record - 1 in lines and is_sex_or_total(max(self._rows[record - 1]))
        return [], record - opens_block

    def _rows_above_data(self) -> tuple[list[int], int | None]:
        above: list[int] = []
        for number, row in self._wide.items():
            headed = sum(any(self._rows[n][i] for n in above) for i in self._numeric)
            is_complete = any(map(self._is_complete, above))
            is_headed = 2 * headed > len(self._numeric) and (is_complete or not self._heads_by_number(number))
            if is_headed and self._is_data(row, is_complete):
                return above, number
            above.append(number)
        return above, None

    def _heads_by_number(self, number: int) -> bool:
        """Whether the row lists the same numbers under each heading, as ages do, and has no label."""
        row, over = self._rows[number], self._rows.get(number - 1)
        if not over:
            return False
        own = [cell for cell, upper in zip(row, over, strict=True) if cell and cell != upper]
        half = len(own) // 2
        repeats = any(own == own[:size] * (len(own) // size) for size in range(2, half + 1))
        return repeats and len(set(own)) > 1 and all(map(str.isdecimal, own))

    def _heads_figures(self, number: int) -> bool:
        """Whether the row is more than a title, or a line such as "Source:" followed by its text."""
        row = self._rows[number]
        # A line that runs over the labels and all the figures is a title, whatever stands to the right of it.
        is_title = (
            len(self._used) > len(self._numeric)
            and len({row[i] for i in self._used}) == 1
            and row[self._used[0]]
        )
        return not is_title and not next(filter(None, row)).endswith(":")

    def _is_complete(self, number: int) -> bool:
        """Whether the row names every column by itself. An index column may go unnamed."""
        names = [self._rows[number][i] for i in self._used]
        if len(names) > 3 and not names[0] and self._used[1] not in self._numeric:
            names = names[1:]
        return all(names) and len(set(names)) == len(names)

    def _lacks_sexes_beside(self, number: int, above: list[int]) -> bool:
        """Whether it is the row above or below that says which sex each column is of."""
        if any(map(names_a_sex, self._rows[number])):
            return False
        over, under = (
            [self._rows[row][i] for i in self._numeric] if row in above else []
            for row in (number - 1, number + 1)
        )
        return (
            sum(map(is_sex_or_total, under)) > max(1, len(under) / 2) or sum(map(is_sex_or_total, over)) > 1
        )

    def _is_data(self, row: Row, header_is_complete: bool) -> bool:
        cells = [row[i] for i in self._numeric if row[i]]
        figures = list(filter(is_figure, cells))
        texts = len(cells) - len(figures)
        # Where even the keys are numbers, 1, 2, 3, 4 is as good a row as any.
        numbering = _numbers_the_columns(row) and len(self._numeric) < len(self._used)
        if numbering or (texts and not any(map(has_value, figures))):
            return False
        if header_is_complete:
            return True
        values = list(filter(has_value, figures))
        are_years = len(figures) > 1 and bool(values) and all(map(is_period, values))
        return len(figures) > texts and not are_years

    def _after_further_headers(self, header: int, start: int) -> int:
        """Skip rows of labels, units or tags under the header, but not a place whose cells are stray."""
        for number, row in self._rows.items():
            labels = [row[i] for i in self._numeric if row[i]]
            if not header < number < start or not labels or not any(row[1:]):
                continue
            describes = any(map(names_a_sex, labels)) or _DESCRIPTION.search(" ".join(labels))
            if row[0] and not describes and not _numbers_the_columns(row):
                break
            header = number
        return header + 1

    def _spans(self, number: int) -> bool:
        """Whether a lone heading stands over columns of the sexes or years, rather than being a title."""
        if number not in self._rows or not _is_title(self._rows[number]):
            return False
        first = next(i for i, cell in enumerate(self._rows[number]) if cell)
        below = self._rows[number + 1][first]
        return self._used[0] < first < self._used[-1] + (len(self._numeric) < 2) and (
            is_sex_or_total(below) or is_period(below)
        )
