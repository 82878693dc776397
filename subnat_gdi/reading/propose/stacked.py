"""Tables that stand one under another on a sheet."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from subnat_gdi.reading.cells.headings import joined, spanned
from subnat_gdi.reading.propose.header import Header, find_header
from subnat_gdi.sources.documents.stitching import CAPTION
from subnat_gdi.sources.grid import Grid
from subnat_gdi.text.names import fold
from subnat_gdi.text.vocabulary import mentions

_MOST_ROWS, _COLUMNS_EXAMINED, _FEWEST_ROWS, _LEAST_SHARED = 5000, 16, 3, 0.8
_FIGURE_OR_MARK = r"[-(<]?\d[\d\s.,%)*]*|[-–.…*:x]{1,4}"
_YEAR = r"(?:19|20|25)\d\d(?:[-/]\d+)?"
Lines = dict[int, list[str]]


def stacked_tables(grid: Grid, first: Header) -> list[Header]:
    """Each table on the grid, given the header that would be found if there were only one.

    A later header that repeats the one above heads a block of the same table. One with other headings over
    the same labels, and no caption, continues the table. Any other starts a new one.
    """
    gaps = _gaps_with_headers(grid, first) if first.rows and len(grid.cells) <= _MOST_ROWS else []
    if not gaps:
        return [first]
    ends = [min(gap) - 1 for gap in gaps] + [int(grid.cells.index[-1])]
    tables = [find_header(grid, ends[0])]
    latest, labels = tables[0], _labels(grid, tables[0].start, ends[0])
    repeats: list[tuple[Lines, int]] = []
    for gap, end in zip(gaps, ends[1:], strict=True):
        if _repeats(grid, latest, gap):
            repeats.append((gap, end))
            continue
        own = _header_in(grid, gap, end)
        own_labels = _labels(grid, own.start, end)
        is_of_the_same = len(labels & own_labels) >= _LEAST_SHARED * max(len(labels), len(own_labels), 1)
        if is_of_the_same and not _caption(gap) and _has_other_headings(grid, own, tables[-1]):
            tables[-1] = replace(tables[-1], further=(*tables[-1].further, own.rows[0]))
        elif own.rows:
            tables.append(replace(own, top=_caption(gap) or own.rows[0]))
            labels = own_labels
        latest = own if own.rows else latest
    if len(tables) == 1:
        return [tables[0] if tables[0].further else first]
    # Among unlike tables, a caption starts a new one even over the same header, unless it is one sex's part.
    for gap, end in repeats:
        caption = _caption(gap)
        if caption and len(_sexes(gap[caption])) != 1 and (own := _header_in(grid, gap, end)).rows:
            tables.append(replace(own, top=caption))
    tables.sort(key=lambda table: table.start)
    return [replace(one, last_row=following.top - 1) for one, following in pairwise(tables)] + tables[-1:]


def _gaps_with_headers(grid: Grid, first: Header) -> list[Lines]:
    """The lines between two runs of figures, where they name both sexes, repeat a stub or have a caption."""
    cells = grid.cells.loc[first.start :].iloc[:, :_COLUMNS_EXAMINED]
    has_figures = np.zeros(len(cells), dtype=bool)
    for _, texts in list(cells.items())[1:]:
        has_figures |= (texts.str.fullmatch(_FIGURE_OR_MARK) & ~texts.str.fullmatch(_YEAR)).to_numpy()
        if has_figures.all():
            return []
    stubs = {next(filter(None, row), "") for row in _rows(grid, first.rows)}
    numbers, gaps = cells.index[has_figures].tolist(), list[Lines]()
    bare = dict(
        zip(
            cells.index[~has_figures],
            grid.cells.loc[first.start :][~has_figures].to_numpy().tolist(),
            strict=True,
        )
    )
    for count, (above, below) in enumerate(pairwise(numbers), 1):
        gap = {number: bare[number] for number in range(above + 1, below) if number in bare}
        wide = [row for row in gap.values() if len(set(row) - {""}) > 1]
        has_header = any(len(_sexes(row)) == 2 or next(filter(None, row)) in stubs for row in wide)
        if (has_header or (wide and _caption(gap))) and (gaps or count >= _FEWEST_ROWS):
            gaps.append(gap)
    return gaps


def _sexes(row: list[str]) -> set[str]:
    return {sex for text in set(row) for sex in ("female", "male") if mentions(text, sex)}


def _caption(gap: Lines) -> int | None:
    return next((n for n, row in gap.items() if CAPTION.match(next(filter(None, row), ""))), None)


def _rows(grid: Grid, numbers: tuple[int, ...]) -> list[list[str]]:
    return grid.cells.loc[list(numbers)].to_numpy().tolist()


def _header_in(grid: Grid, gap: Lines, end: int) -> Header:
    return find_header(Grid(grid.label, grid.cells.loc[_caption(gap) or min(gap) : end]))


def _repeats(grid: Grid, header: Header, gap: Lines) -> bool:
    """A block's own name may stand in its header's corner."""
    lines = {tuple(map(fold, row[1:])) for row in gap.values()}
    return all(tuple(map(fold, row[1:])) in lines for row in _rows(grid, header.rows))


def _labels(grid: Grid, start: int, end: int) -> set[str]:
    columns = (texts for _, texts in grid.cells.loc[start:end].items() if texts.any())
    return set(next(columns, pd.Series())) - {""}


def _has_other_headings(grid: Grid, own: Header, table: Header) -> bool:
    """Whether a header of the table's shape heads all its figures otherwise than the table has so far."""
    shapes = [[row - one.rows[0] for row in (*one.rows, one.start)] for one in (own, table) if one.rows]
    if len(shapes) < 2 or shapes[0] != shapes[1]:
        return False

    def names(top: int) -> list[str]:
        return list(map(joined, spanned(_rows(grid, tuple(top + n for n in shapes[0][:-1])))))

    ours, first = names(own.rows[0]), names(table.rows[0])
    new = {name for name, above in zip(ours, first, strict=True) if name != above} - {""}
    shared = [name for name, above in zip(ours, first, strict=True) if name and name == above]
    earlier = {name for top in (table.rows[0], *table.further) for name in names(top)}
    return bool(new) and new.isdisjoint(earlier) and not _sexes(shared)
