"""The captions of sheets and blocks, which say what their rows are of."""

import re
from collections.abc import Sequence
from itertools import takewhile

from subnat_gdi.reading.cells.labels import in_each_language
from subnat_gdi.reading.cells.periods import find_period, is_period
from subnat_gdi.reading.cells.sexes import Vocabulary
from subnat_gdi.reading.cells.sides import sexes_among
from subnat_gdi.text.names import slug
from subnat_gdi.text.vocabulary import means, mentions

_TABLE_NUMBER = re.compile(
    r"^(?:[^\W\d]+\.? ?(?:[IVX]{1,4}[.-]|[A-Z]\.?)?)?(\d+(?:\.\d+|\. \d+(?=:))*[a-z]?)[.:)–-]*(?: [-–:] | |$)"
)
_FEWEST_WORDS = 4
_EDGES = " ,.;:-–_"


def distinguishing(captions: Sequence[str]) -> list[str]:
    """What each caption says that the others do not.

    >>> distinguishing(["Table 1. People in Goa, by age", "Table 2. People in West Bengal, by age"])
    ['Goa', 'West Bengal']
    """
    texts = [" ".join(caption.split()) for caption in captions]
    unnumbered = list(map(without_number, texts))
    parts = [text.split() for text in (unnumbered if len(set(unnumbered)) == len(set(texts)) else texts)]
    if len(set(texts)) < 2:
        return texts
    opening = _shared(parts)
    closing = _shared([words[opening:][::-1] for words in parts])
    # Places may well share one word, as North East and North West do.
    if opening + closing < 2:
        opening = closing = 0
    return [" ".join(words[opening : len(words) - closing]).strip(_EDGES) for words in parts]


def without_number(caption: str) -> str:
    found = _TABLE_NUMBER.match(caption)
    return caption[found.end() :] if found and not is_period(found[1]) else caption


def _shared(parts: list[list[str]]) -> int:
    positions = zip(*parts, strict=False)
    return len(list(takewhile(lambda words: len(set(map(slug, words))) == 1, positions)))


def caption_columns(name: str, captions: Sequence[str], vocabulary: Vocabulary) -> dict[str, list[str]]:
    """A column each for the period and the sex that the captions name, and one for the rest of them.

    >>> caption_columns("sheet", ["Men 2020", "Women 2020", "Women 2021"], Vocabulary())
    {'sheet year': ['2020', '2020', '2021'], 'sheet sex': ['male', 'female', 'female']}
    """
    columns, rest = {}, distinguishing(captions)
    dated = list(filter(None, map(find_period, rest)))
    if len(dated) == len(rest):
        columns[f"{name} year"] = [period for period, _ in dated]
        rest = [text for _, text in dated]
    if sexes := sexes_among(rest, vocabulary):
        columns[f"{name} sex"] = [side for side, _ in sexes]
        rest = ["" if means(text, "total") else text for _, text in sexes]
    if len(set(rest)) > 1 or not columns:
        columns[name] = rest
    return columns


def title_lines(rows: Sequence[Sequence[str]], declared: str = "") -> list[str]:
    """The lines above a table, each language apart. The likeliest to say what the table is of comes first.

    >>> title_lines([["Office of Statistics, 2nd edition"], ["Table 3. Literacy by sex"], ["Unit:", "%"]])
    ['Literacy by sex', 'Office of Statistics, 2nd edition']
    """
    rows = [
        row for row in rows if len(row) == 1 or not (row[0].endswith(":") or means(row[0], "source", "note"))
    ]
    lines = [line for row in rows for text in row for line in text.splitlines() if "://" not in line]
    lines.sort(key=lambda line: 0 if mentions(line, "sex", "rate", "population") else 1 / (1 + len(line)))
    # A census's name speaks of population too, but only a table's title is "by sex".
    lines.sort(key=lambda line: not (mentions(line, "sex") and len(line.split()) > _FEWEST_WORDS))
    lines.sort(key=lambda line: line.startswith("("))
    whole = (without_number(" ".join(line.split())) for line in [declared, *lines])
    return list(dict.fromkeys(part for line in whole for part in in_each_language(line)))
