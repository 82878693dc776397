"""Finds the tables on a page, by their lines of figures."""

import re
from collections.abc import Sequence
from statistics import median

from subnat_gdi.sources.documents.body import body_rows
from subnat_gdi.sources.documents.columns import find_columns
from subnat_gdi.sources.documents.headings import header_rows
from subnat_gdi.sources.documents.page import Page, TextLine
from subnat_gdi.sources.documents.stitching import CAPTION, TablePart, are_years
from subnat_gdi.sources.documents.surroundings import (
    FAR,
    NEAR,
    FigureLines,
    distance,
    find_foot,
    find_header,
    find_title,
    numbers_columns,
)
from subnat_gdi.sources.limits import enforce_shape

_MOST_BETWEEN_ROWS = 6
_PAGE_NUMBER = re.compile(r"\W*(?:\w+\.? )?\d{1,4}(?: ?(?:/|\w{1,4}) ?\d{1,4})?\W*")


def tables_on(page: Page, label: str) -> list[TablePart]:
    lines = _without_page_number(page.lines())
    enforce_shape(label, len(lines), max((len(line.phrases) for line in lines), default=0))
    blocks = [FigureLines(rows, find_columns([lines[n] for n in rows])) for rows in _runs(lines)]
    tables: list[TablePart] = []
    floor = 0
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        top, start = find_header(lines, block, floor, page)
        title = find_title(lines, top, floor)
        ceiling = len(lines)
        if following:
            ceiling = find_header(lines, following, block.rows[-1] + 1, page)[0]
            ceiling -= len(find_title(lines, ceiling, block.rows[-1] + 1))
        end, notes = find_foot(lines, block, ceiling)
        numbers = [line for line in lines[top:start] if numbers_columns(line)]
        headings = [line for line in lines[top:start] if line not in numbers]
        if headings:
            block.columns.add_empty(headings[-1])
        header = header_rows(headings, block.columns, page)
        body = body_rows(lines[start:end], {lines[n] for n in block.rows}, block.columns, page)
        printed = title + [line.text for line in headings]
        tables.append(
            TablePart(title, header, body, notes, page.number, len(tables) + 1, block.columns, printed)
        )
        floor = block.rows[-1] + 1
    return tables


def _without_page_number(lines: list[TextLine]) -> list[TextLine]:
    """A page's first or last line may be its number, alone or beside the book's name."""
    counts = [len(line.figures) for line in lines if line.figures]
    has_wider_rows = bool(counts) and median(counts) > 1

    def is_page_number(line: TextLine) -> bool:
        if len(line.phrases) > 1 and (not has_wider_rows or len(line.figures) > 1 or len(line.phrases) > 3):
            return False
        ends = (line.phrases[0].text, line.phrases[-1].text)
        return any(_PAGE_NUMBER.fullmatch(text) and not are_years(text.split()[-1:]) for text in ends)

    ends = [line for line in lines[:1] + lines[-1:] if is_page_number(line) and not CAPTION.match(line.text)]
    return [line for line in lines if line not in ends]


def _runs(lines: Sequence[TextLine]) -> list[list[int]]:
    """The lines of figures, parted wherever a header, a caption, prose or a wide gap comes between."""
    runs: list[list[int]] = []
    for position, line in enumerate(lines):
        if len(line.phrases) < 2 or not line.figures or CAPTION.match(line.text):
            continue
        last = runs[-1][-1] if runs else None
        follows = last is not None and _is_one_body(lines[last : position + 1])
        # Years and column numbers head a table. Only amid its rows are they figures.
        texts = [phrase.text for phrase in line.figures]
        is_heading = numbers_columns(line) or are_years(texts) or _is_mostly_words(line)
        if is_heading and not (follows and last is not None and _is_like(line, lines[last])):
            continue
        if follows:
            runs[-1].append(position)
        else:
            runs.append([position])
    # One figure on a line of its own is part of a title or a heading, unless the page ends with it.
    return [run for run in runs if run[1:] or lines[run[0]].figures[1:] or run is runs[-1]]


def _is_mostly_words(line: TextLine) -> bool:
    """A heading such as "0" or "2011" among others, which no row of figures ends with."""
    return len(line.figures) * 3 < len(line.phrases) and not line.phrases[-1].is_figure


def _is_like(line: TextLine, row: TextLine) -> bool:
    """Whether a line starts and ends as a row of figures does."""
    is_near = distance(row, line) < NEAR and not line.phrases[0].is_figure
    return is_near and len(line.phrases) >= len(row.phrases) - 1 and line.phrases[-1].is_figure


def _is_one_body(lines: Sequence[TextLine]) -> bool:
    """Whether only names, sections and rows of one repeated mark lie between two lines of figures."""
    if len(lines) > _MOST_BETWEEN_ROWS + 2 or any(map(lambda a, b: distance(a, b) > FAR, lines, lines[1:])):
        return False
    figures = lines[0].figures
    start = figures[1 if figures[1:] and figures[0] is lines[0].phrases[0] else 0].left
    width = lines[0].phrases[-1].right - lines[0].phrases[0].left
    return not any(
        CAPTION.match(line.text)
        or len({one.text for one in line.phrases if one.right > start and not one.text.startswith("(")}) > 1
        or max(phrase.right - phrase.left for phrase in line.phrases) > 0.9 * width
        for line in lines[1:-1]
    )
