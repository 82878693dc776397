"""The columns in which a table's figures and names stand."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from math import inf

from subnat_gdi.sources.documents.page import TextLine, WordRun, is_mark

_MOST_INDENTS, _FEW_LINES = 4, 5


@dataclass
class Columns:
    """The left and right edges of what each column holds. They do not overlap."""

    lefts: list[float]
    rights: list[float]
    # Names stand before this column.
    first_of_figures: int = 0
    # Only serial numbers and codes stand before this column.
    first_of_names: int = 0
    # Columns of names that start at a few distances from the left, so that their indents mean something.
    left_aligned: frozenset[int] = frozenset()

    def __len__(self) -> int:
        return len(self.lefts)

    def end_before(self, column: int) -> float:
        return self.rights[column - 1] if column else -inf

    def under(self, left: float, right: float) -> range:
        """The columns that overlap a stretch of the page."""
        return range(bisect_right(self.rights, left), bisect_left(self.lefts, right))

    def within(self, left: float, right: float) -> range:
        """The columns whose centres lie in a stretch of the page."""
        inside = [n for n in self.under(left, right) if left <= (self.lefts[n] + self.rights[n]) / 2 <= right]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def nearest(self, left: float, right: float) -> int:
        """The column that overlaps a stretch most, or is least far from it."""
        under = self.under(left, right)
        near = under or range(max(under.start - 1, 0), min(under.start + 1, len(self)))
        return min(near, key=lambda n: max(left, self.lefts[n]) - min(right, self.rights[n]))

    def place(self, line: TextLine) -> dict[int, WordRun]:
        """What a line has in each column. A phrase that runs into the next column is cut up."""
        placed: dict[int, WordRun] = {}
        for phrase in line.phrases:
            is_whole = len(self.under(phrase.left, phrase.right)) < 2
            for part in [phrase] if is_whole else _parts(phrase):
                column = self.nearest(part.left, part.right)
                placed[column] = WordRun(placed[column].words + part.words) if column in placed else part
        return placed

    def add_empty(self, header: TextLine) -> None:
        """Add a column for each heading that has nothing under it, if every column has one of its own."""
        over_figures = [one for one in header.phrases if one.left > self.end_before(self.first_of_figures)]
        spans = [self.under(one.left, one.right) for one in over_figures]
        if [n for span in spans for n in span] != list(range(self.first_of_figures, len(self))):
            return
        for phrase, span in reversed(list(zip(over_figures, spans, strict=True))):
            if not span:
                self.lefts.insert(span.start, phrase.left)
                self.rights.insert(span.start, phrase.right)

    def merge(self, column: int) -> None:
        """Make one column of this and the next."""
        del self.rights[column], self.lefts[column + 1]


def _parts(phrase: WordRun) -> list[WordRun]:
    """A phrase's words, one by one. A long name that runs up to its figures stays whole."""
    words = [WordRun([word]) for word in phrase.words]
    name = sum(1 for _ in dropwhile(lambda word: word.is_figure, reversed(words)))
    return [WordRun(phrase.words[:name]), *words[name:]] if 0 < name < len(words) else words


def find_columns(lines: Sequence[TextLine]) -> Columns:
    """The columns of lines of figures. The fullest lines lay them out, and the others widen them."""
    columns = Columns([], [])
    for line in sorted(lines, key=lambda line: -len(line.phrases)):
        for phrase in line.phrases:
            under = columns.under(phrase.left, phrase.right)
            if not under:
                columns.lefts.insert(under.start, phrase.left)
                columns.rights.insert(under.start, phrase.right)
            elif len(under) == 1:
                columns.lefts[under.start] = min(columns.lefts[under.start], phrase.left)
                columns.rights[under.start] = max(columns.rights[under.start], phrase.right)
    for column in reversed(_false_gaps(columns, lines)):
        columns.merge(column)
    rows = [columns.place(line) for line in lines]
    names = Counter(column for row in rows for column, phrase in row.items() if not phrase.is_figure)
    figures = Counter(column for row in rows for column, phrase in row.items() if phrase.is_figure)
    # Serial numbers and codes may stand before the names.
    first_name = next((n for n in range(len(columns) - 1) if 4 * names[n] > figures[n]), -1)
    columns.first_of_figures = next(
        (n for n in range(first_name + 1, len(columns)) if figures[n] > names[n]), 0
    )
    columns.first_of_names = max(first_name, 0) if first_name < columns.first_of_figures else 0
    columns.left_aligned = frozenset(n for n in range(columns.first_of_figures) if _is_left_aligned(rows, n))
    return columns


def _is_left_aligned(rows: list[dict[int, WordRun]], column: int) -> bool:
    names = {row[column].text: row[column] for row in rows if column in row and not row[column].is_figure}
    starts = {round(2 * name.left / name.words[0].height) for name in names.values()}
    return len(starts) <= min(_MOST_INDENTS, len(names) / 2)


def _false_gaps(columns: Columns, lines: Sequence[TextLine]) -> list[int]:
    """The columns that only seem apart from the next, through a wide space, a dash or an indent."""
    bridged: Counter[int] = Counter()
    parted: Counter[int] = Counter()
    figures: Counter[int] = Counter()
    has_more_than_marks: set[int] = set()
    for line in lines:
        spans = [columns.under(phrase.left, phrase.right) for phrase in line.phrases]
        for phrase, span in zip(line.phrases, spans, strict=True):
            if phrase.is_figure:
                figures.update(span)
            else:
                bridged.update(span[:-1])
            if not is_mark(phrase.text):
                has_more_than_marks.update(span)
        parted.update(before.stop - 1 for before, after in pairwise(spans) if before.stop == after.start)

    def is_false(column: int) -> bool:
        is_stray_mark = not parted[column] and not {column, column + 1} <= has_more_than_marks
        is_indent = column == 0 and len(columns) > 2 and not parted[0]
        is_drift = not parted[column] and figures[column] + figures[column + 1] == len(lines) > _FEW_LINES
        return bridged[column] > parted[column] or is_stray_mark or is_indent or is_drift

    return list(filter(is_false, range(len(columns) - 1)))
