"""Words and rules on a page, and the lines and phrases that the words form."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

_NUMBER = r"[-−+<>]?[.,]?\d(?:[\d.,'’٫٬]|\s(?=\d{3}(?!\d)))*\s?%?"
_FIGURE = re.compile(rf"[(\[*]*{_NUMBER}[)\]]?\s?[*†‡⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾]*[a-z]?(?:\s?[(\[±][-–\d.,;%\s]+[)\]]?)?")
_MARK = re.compile(r"[-–—−.…*:x]{1,4}[⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾]*|n[./]?[adr]\.?|nil|\((?:\*|x|na)\)", re.IGNORECASE)
# The end of a line of text that must go on.
UNFINISHED = re.compile(r"(?:[-&,/]|\b(?:and|of|et|de|del|do|da|y|e|dan|и))$")
_THOUSANDS = re.compile(r"[-−(]?\d{1,3}(?: \d{3})+(?:[.,]\d+)?\D*")


def is_mark(text: str) -> bool:
    """Whether the text is one of the signs that stand in a figure's place."""
    return _MARK.fullmatch(text) is not None


def is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None or is_mark(text)


class Word(NamedTuple):
    """`middle` is measured down the page."""

    text: str
    left: float
    right: float
    middle: float
    height: float


@dataclass(eq=False)
class WordRun:
    """Words that follow each other with no more than a space between them."""

    words: list[Word]

    def __post_init__(self) -> None:
        self.text = " ".join(word.text for word in self.words)
        self.left, self.right, self.middle = self.words[0].left, self.words[-1].right, self.words[0].middle
        self.centre = (self.left + self.right) / 2
        self.is_figure = is_figure(self.text)


@dataclass(eq=False)
class TextLine:
    phrases: list[WordRun]
    middle: float
    height: float

    @cached_property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @cached_property
    def figures(self) -> list[WordRun]:
        return [phrase for phrase in self.phrases if phrase.is_figure]


class Rules:
    """Drawn lines that all run one way. Each has a position, and a start and end along its length."""

    def __init__(self, rules: Iterable[tuple[float, float, float]] = ()) -> None:
        self._positions, self._starts, self._ends = np.array(sorted(rules)).reshape(-1, 3).T

    def around(self, position: float, along: float) -> tuple[float, float]:
        """The positions of the nearest rules on either side of a point, or infinities."""
        if not len(self._positions):
            return -np.inf, np.inf
        crossing = self._positions[(self._starts <= along) & (along <= self._ends)]
        after = int(np.searchsorted(crossing, position))
        return crossing[after - 1] if after else -np.inf, crossing[after] if after < len(crossing) else np.inf

    def extent(self, position: float, along: float) -> tuple[float, float]:
        """The start and end of the rule that `around` found at a position."""
        found = (self._positions == position) & (self._starts <= along) & (along <= self._ends)
        return self._starts[found].min(), self._ends[found].max()


@dataclass
class Page:
    """`space` is the widest gap inside a phrase, as a share of the text's height."""

    number: int
    words: list[Word]
    space: float
    horizontals: Rules = field(default_factory=Rules)
    verticals: Rules = field(default_factory=Rules)

    def lines(self) -> list[TextLine]:
        rows: list[list[Word]] = []
        for word in sorted(self.words, key=lambda word: word.middle):
            if rows and word.middle - rows[-1][0].middle < 0.4 * min(word.height, rows[-1][0].height):
                rows[-1].append(word)
            else:
                rows.append([word])
        return [
            TextLine(self._phrases(sorted(row, key=lambda word: word.left)), row[0].middle, row[0].height)
            for row in rows
        ]

    def _phrases(self, words: Sequence[Word]) -> list[WordRun]:
        if words[3:] and _is_range(words[:3]):
            return [WordRun(list(words[:3])), *self._phrases(words[3:])]
        runs = [[words[0]]]
        for before, word in pairwise(words):
            is_near = word.left - before.right <= self.space * word.height
            if is_near and self.verticals.around(before.right - 1, word.middle)[1] > word.left + 1:
                runs[-1].append(word)
            else:
                runs.append([word])
        return [WordRun(part) for run in runs for part in _figures_apart(run)]


def _is_range(words: Sequence[Word]) -> bool:
    """Whether three words name a row as "10 - 14" does, rather than being a figure, a dash and a figure."""
    first, dash, last = words
    is_close = last.left - first.right < 2 * first.height
    return is_close and first.text.isdecimal() and last.text.isdecimal() and dash.text in ("-", "--", "–")


def _figures_apart(words: list[Word]) -> list[list[Word]]:
    """Figures in tight columns are only a space apart, as are the thousands of one figure."""
    if len(words) == 1 or not all(is_figure(word.text) for word in words):
        return [words]
    parts = [[words[0]]]
    for word in words[1:]:
        joined = " ".join(one.text for one in (*parts[-1], word))
        if _THOUSANDS.fullmatch(joined) or (word.text[0] in "(*" and is_figure(joined)):
            parts[-1].append(word)
        else:
            parts.append([word])
    return parts
