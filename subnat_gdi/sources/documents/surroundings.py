"""What stands above and below a table's figures: its header, its title and its notes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite

from subnat_gdi.sources.documents.columns import Columns
from subnat_gdi.sources.documents.page import Page, TextLine
from subnat_gdi.sources.documents.stitching import CAPTION, are_column_numbers

# Distances between lines, in heights of their text.
NEAR, FAR = 3.0, 5.0
_MOST_HEADER_LINES, _MOST_TITLE_LINES, _MOST_NOTES = 16, 4, 8
_SECTION_NUMBER = re.compile(r"\b\d{1,2}(?:\.\d{1,2})+\.? +[^\W\d]{2}")


@dataclass
class FigureLines:
    """Lines of figures that belong together, by their positions among the page's lines."""

    rows: list[int]
    columns: Columns


def distance(above: TextLine, below: TextLine) -> float:
    return (below.middle - above.middle) / max(above.height, below.height)


def numbers_columns(line: TextLine) -> bool:
    return are_column_numbers([phrase.text for phrase in line.phrases])


def _is_numbered(line: TextLine) -> bool:
    """Whether it starts as "6.1 Dropout rate" does, and no other heading on it is numbered so."""
    return [found.start() for found in _SECTION_NUMBER.finditer(line.text)] == [0]


def find_header(lines: Sequence[TextLine], block: FigureLines, floor: int, page: Page) -> tuple[int, int]:
    """The positions of the header's first line and of the body's."""
    first, columns = block.rows[0], block.columns
    names_end = columns.rights[columns.first_of_figures - 1] if columns.first_of_figures else columns.lefts[0]
    width = columns.rights[-1] - columns.lefts[0]

    def is_over_figures(line: TextLine) -> bool:
        return line.phrases[-1].left > names_end

    top = first
    while top > max(floor, first - _MOST_HEADER_LINES) and distance(lines[top - 1], lines[top]) < FAR:
        line = lines[top - 1]
        is_prose = max(phrase.right - phrase.left for phrase in line.phrases) > 0.9 * width
        # Under the header, a numbered line starts a section of the table.
        is_title = _is_numbered(line) and any(one.phrases[2:] for one in lines[top:first])
        if CAPTION.match(line.text) or is_prose or is_title:
            break
        top -= 1
    several = [n for n in range(top, first) if lines[n].phrases[1:] and is_over_figures(lines[n])]
    several = (
        several
        or [n for n in range(top, first) if lines[n].phrases[0].words[1:] and _heads_all(lines[n], columns)][
            -1:
        ]
    )
    if not several:
        return first, first
    high, low = several[-1], several[-1] + 1
    while high > top and distance(lines[high - 1], lines[high]) < NEAR:
        line = lines[high - 1]
        if high <= several[0] and _ends_title(line, lines[high], columns, page):
            break
        is_between = any(n < high - 1 for n in several) and line.phrases[-1].right < names_end + line.height
        if not (is_over_figures(line) or is_between or _share_cell(line, lines[high], page)):
            break
        high -= 1
    while low < first and _ends_heading(lines[low], lines[low - 1], columns, page):
        low += 1
    return high, low


def _ends_title(line: TextLine, below: TextLine, columns: Columns, page: Page) -> bool:
    """Whether a lone phrase is outside the table: above its top rule, or in brackets as a unit or date is."""
    if isfinite(page.verticals.around(line.phrases[0].centre, line.middle)[1]):
        return False
    return (
        line.text.startswith("(") or page.horizontals.around(line.middle, columns.rights[0])[1] < below.middle
    )


def _heads_all(line: TextLine, columns: Columns) -> bool:
    """Whether a line has a word over each column, though they are only a space apart."""
    return len(columns.place(line)) == len(columns) >= len(line.text.split()) - 1


def _share_cell(line: TextLine, other: TextLine, page: Page) -> bool:
    """Whether a line starts in a ruled cell, narrower than the table, that the other line crosses."""
    phrase = line.phrases[0]
    above, below = page.horizontals.around(phrase.middle, phrase.centre)
    right = page.verticals.around(phrase.centre, phrase.middle)[1]
    return above < other.middle < below and right < other.phrases[-1].right


def _ends_heading(line: TextLine, above: TextLine, columns: Columns, page: Page) -> bool:
    """Whether a lone phrase under the header is the end of a heading, rather than the start of a section."""
    phrase = line.phrases[0]
    if numbers_columns(above) or page.horizontals.around(line.middle, phrase.centre)[0] > above.middle:
        return False
    under = columns.under(phrase.left, phrase.right)
    is_ruled_off = page.horizontals.around(line.middle, phrase.centre)[1] < line.middle + 1.5 * line.height
    return is_ruled_off or (len(under) < 2 and under.start >= columns.first_of_figures)


def find_title(lines: Sequence[TextLine], top: int, floor: int) -> list[str]:
    """The lines just above a table, from its caption if it has one."""
    title: list[str] = []
    for position in range(top - 1, max(floor, top - _MOST_TITLE_LINES) - 1, -1):
        if distance(lines[position], lines[position + 1]) > (NEAR if title else FAR):
            break
        title.insert(0, lines[position].text)
        if CAPTION.match(title[0]) or _is_numbered(lines[position]):
            break
    return title


def find_foot(lines: Sequence[TextLine], block: FigureLines, ceiling: int) -> tuple[int, list[str]]:
    """Where the body ends, which may be with the rest of a name, and the notes below it."""
    end = stop = block.rows[-1] + 1
    while stop < min(ceiling, end + _MOST_NOTES) and distance(lines[stop - 1], lines[stop]) < NEAR:
        stop += 1
    figures_start = block.columns.lefts[block.columns.first_of_figures]
    while end < stop and lines[end].phrases[-1].right < figures_start and ":" not in lines[end].text:
        end += 1
    return end, [line.text for line in lines[end:stop]]
