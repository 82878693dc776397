"""Text whose columns are lined up with spaces."""

import re
import unicodedata

from subnat_gdi.sources.documents.blocks import tables_on
from subnat_gdi.sources.documents.page import Page, Rules, Word, is_figure
from subnat_gdi.sources.documents.stitching import join_parts, numbered_grids
from subnat_gdi.sources.grid import Grid
from subnat_gdi.sources.limits import enforce

_WORD = re.compile(r"\S+")
_RULE = re.compile(r"\s*(?:[-=_─═+]{3,}\s*)+")
_LEADERS = re.compile(r"(?<=[^\s.])\.{2,}(?:\s?\.)*|\.(?: ?\.){4,}")
_SEPARATORS = re.compile(r"[\t;|,]")
_SAMPLE_CHARACTERS, _SAMPLE_LINES = 100_000, 100
# A letter is one unit wide, and a line two high.
_HEIGHT, _SPACE = 2, 0.5


def is_fixed_width(text: str) -> bool:
    """Whether runs of spaces set far more figures apart than commas, semicolons, tabs or bars do."""
    by_spaces = by_separators = 0
    for line in text[:_SAMPLE_CHARACTERS].splitlines()[:_SAMPLE_LINES]:
        if "  " in line.strip():
            by_spaces += sum(map(is_figure, line.split()[1:]))
        # A comma inside a figure that stands alone separates nothing.
        rest = re.sub(r"(?<= )[-\d.]+(?:,[\d.]+)+(?= |$)", "figure", line) if "  " in line.strip() else line
        if cells := _SEPARATORS.split(rest)[1:]:
            by_separators += sum(is_figure(cell.strip(' "')) for cell in cells) + ("\t" in line)
    return by_spaces > 4 * by_separators + 1


def read_fixed_width(text: str, label: str) -> list[Grid]:
    enforce(label, "lines of fixed width", text.count("\n") + text.count("\f"))
    pages = (_page(number, page) for number, page in enumerate(text.split("\f"), 1))
    return numbered_grids(join_parts(table for page in pages for table in tables_on(page, label)), label)


def _page(number: int, text: str) -> Page:
    words: list[Word] = []
    rules = []
    for position, line in enumerate(text.expandtabs().splitlines()):
        middle = position * _HEIGHT
        if _RULE.fullmatch(line):
            rules += [(middle, *found.span()) for found in _WORD.finditer(line)]
        else:
            words += _words(_LEADERS.sub(lambda dots: " " * len(dots[0]), line), middle)
    return Page(number, words, _SPACE, Rules(rules))


def _words(line: str, middle: float) -> list[Word]:
    # Chinese, Japanese and Korean letters take two places.
    places: range | list[int] = range(len(line) + 1)
    if not line.isascii():
        places = [0]
        for letter in line:
            places.append(places[-1] + 1 + (unicodedata.east_asian_width(letter) in "WF"))
    return [
        Word(one[0], places[one.start()], places[one.end()], middle, _HEIGHT) for one in _WORD.finditer(line)
    ]
