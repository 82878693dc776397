"""Tables that stand one under another on a sheet."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subnat_gdi.reading.cells.headings import joined, spanned
from subnat_gdi.reading.propose.header import Header, header_among
from subnat_gdi.sources.documents.stitching import CAPTION
from subnat_gdi.sources.grid import Grid
from subnat_gdi.text.names import fold
from subnat_gdi.text.vocabulary import mentions

_MOST_ROWS, _COLUMNS_EXAMINED, _FEWEST_ROWS, _LEAST_SHARED = 5000, 16, 3, 0.8
_FIGURE_OR_MARK = r"[-(<]?\d[\d\s.,%)*]*|[-–.…*:x]{1,4}"
_YEAR = r"(?:19|20|25)\d\d(?:[-/]\d+)?"
# Rows by their numbers.
Lines = dict[int, list[str]]


def stacked_tables(grid: Grid, first: Header) -> list[Header]:
    """Each table on the grid, given the header that would be found if there were only one.

    A later header that repeats the one above heads a block of the same table. One with other headings over
    the same labels, and no caption, continues the table. Any other starts a new one.
    """
    gaps = _gaps_with_headers(grid, first) if first.rows and len(grid.cells) <= _MOST_ROWS else []
    if not gaps:
        return [first]
    rows: Lines = dict(zip(grid.cells.index, grid.cells.to_numpy().tolist(), strict=True))
    ends = [min(gap) - 1 for gap in gaps] + [max(rows)]
    tables = [header_among(_between(rows, 1, ends[0]))]
    latest, labels = tables[0], _labels(_between(rows, tables[0].start, ends[0]))
    repeats: list[tuple[Lines, int]] = []
    for gap, end in zip(gaps, ends[1:], strict=True):
        header = [rows[number] for number in latest.rows]
        is_repeat = _repeats(header, gap)
        if is_repeat and (not _caption(gap) or all(row in gap.values() for row in header)):
            repeats.append((gap, end))
            continue
        own = _shaped_like(tables[-1], rows, gap) or _header_in(rows, gap, end)
        own_labels = _labels(_between(rows, own.start, end))
        is_of_the_same = len(labels & own_labels) >= _LEAST_SHARED * max(len(labels), len(own_labels), 1)
        if is_of_the_same and is_repeat:
            repeats.append((gap, end))
        elif is_of_the_same and _may_continue(gap, own) and _has_other_headings(rows, own, tables[-1]):
            tables[-1] = replace(tables[-1], further=(*tables[-1].further, own.rows[0]))
        elif (own := _header_in(rows, gap, end)).rows:
            tables.append(replace(own, top=_caption(gap) or own.rows[0]))
            labels = own_labels
        latest = own if own.rows else latest
    if len(tables) == 1:
        return [tables[0] if tables[0].further else first]
    # Among unlike tables, a caption starts a new one even over the same header, unless it is one sex's part.
    for gap, end in repeats:
        caption = _caption(gap)
        if caption and len(_sexes(gap[caption])) != 1 and (own := _header_in(rows, gap, end)).rows:
            tables.append(replace(own, top=caption))
    tables.sort(key=lambda table: table.start)
    return [replace(one, last_row=following.top - 1) for one, following in pairwise(tables)] + tables[-1:]


def _gaps_with_headers(grid: Grid, first: Header) -> list[Lines]:
    """The lines between two runs of figures, where they name both sexes, repeat a stub or have a caption."""
    cells = grid.cells.loc[first.start :]
    has_figures = np.zeros(len(cells), dtype=bool)
    for column in cells.columns[1:_COLUMNS_EXAMINED]:
        texts = pa.array(cells[column])
        is_figure, is_year = (pc.match_substring_regex(texts, f"^(?:{x})$") for x in (_FIGURE_OR_MARK, _YEAR))
        has_figures |= np.asarray(pc.and_not(is_figure, is_year))
        if has_figures.all():
            return []
    stubs = {_first_text(grid.cells.loc[number:number].to_numpy()[0].tolist()) for number in first.rows}
    bare = dict(zip(cells.index[~has_figures], cells[~has_figures].to_numpy().tolist(), strict=True))
    gaps: list[Lines] = []
    # A last row of figures is no table by itself.
    for count, (above, below) in enumerate(pairwise(cells.index[has_figures].tolist()[:-1]), 1):
        gap = _between(bare, above + 1, below - 1)
        wide = [row for row in gap.values() if len(set(row) - {""}) > 1]
        has_header = any(_names_both_sexes(row) or _first_text(row) in stubs for row in wide)
        if (has_header or (wide and _caption(gap))) and (gaps or count >= _FEWEST_ROWS):
            gaps.append(gap)
    return gaps


def _between(rows: Lines, first: int, last: int) -> Lines:
    return {number: rows[number] for number in range(first, last + 1) if number in rows}


def _first_text(row: list[str]) -> str:
    return next(filter(None, row), "")


def _sexes(row: list[str]) -> set[str]:
    return {sex for text in set(row) for sex in ("female", "male") if mentions(text, sex)}


def _names_both_sexes(row: list[str]) -> bool:
    return len(_sexes(row[1:])) == 2 or {"F", "M"} <= set(row[1:])


def _caption(gap: Lines) -> int | None:
    return next((number for number, row in gap.items() if CAPTION.match(_first_text(row))), None)


def _may_continue(gap: Lines, header: Header) -> bool:
    """A caption starts another table, unless the header under it is of one sex alone."""
    return not _caption(gap) or len(_sexes([text for row in header.rows for text in gap.get(row, ())])) == 1


def _header_in(rows: Lines, gap: Lines, end: int) -> Header:
    return header_among(_between(rows, _caption(gap) or min(gap), end))


def _repeats(header: list[list[str]], gap: Lines) -> bool:
    """A block's own name may stand in its header's corner."""
    lines = {tuple(map(fold, row[1:])) for row in gap.values()}
    return all(tuple(map(fold, row[1:])) in lines for row in header)


def _shaped_like(table: Header, rows: Lines, gap: Lines) -> Header | None:
    """A header of several rows whose lowest has the table's own headings, or the first of them."""
    for number, row in gap.items() if table.rows[1:] else ():
        lowest = zip(row, rows[table.rows[-1]], strict=True)
        own = tuple(above + number - table.rows[-1] for above in table.rows)
        is_alike = len(set(row) - {""}) > 1 and all(cell in ("", usual) for cell, usual in lowest)
        if is_alike and all(any(gap.get(one, ())) for one in own):
            return Header(own, table.start + number - table.rows[-1])
    return None


def _labels(rows: Lines) -> set[str]:
    return set(next(filter(any, zip(*rows.values(), strict=True)), ())) - {""}


def _has_other_headings(rows: Lines, own: Header, table: Header) -> bool:
    """Whether a header of the table's shape heads all its figures otherwise than the table has so far."""
    shapes = [[row - one.rows[0] for row in (*one.rows, one.start)] for one in (own, table) if one.rows]
    if len(shapes) < 2 or shapes[0] != shapes[1]:
        return False

    def names(top: int) -> list[str]:
        return list(map(joined, spanned([rows[top + step] for step in shapes[0][:-1]])))

    ours, first = names(own.rows[0]), names(table.rows[0])
    new = {name for name, above in zip(ours, first, strict=True) if name != above} - {""}
    shared = [name for name, above in zip(ours, first, strict=True) if name and name == above]
    earlier = {name for top in (table.rows[0], *table.further) for name in names(top)}
    return bool(new) and new.isdisjoint(earlier) and not _sexes(shared)
