"""Makes one name for each column from a header of several rows."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from subnat_gdi.reading.cells.labels import is_sex_or_total, says
from subnat_gdi.reading.cells.periods import is_period

Row = list[str]
_QUARTERS = {"I": "Q1", "II": "Q2", "III": "Q3", "IV": "Q4"}


def spanned(rows: list[Row]) -> list[tuple[str, ...]]:
    """Each column's headings. A heading runs to the right over blank cells that have a heading beneath.

    "Of which" stands for the heading on its left.

    >>> spanned([["", "Work", ""], ["Area", "Women", "Men"]])
    [('', 'Area'), ('Work', 'Women'), ('Work', 'Men')]
    """
    rows = [list(row) for row in rows]
    if len(rows) > 1:
        rows[-2] = _over_their_cycles(rows[-2], rows[-1])
    wrapped = list(map(_is_one_wrapped_heading, zip(*rows, strict=True)))
    for depth, row in enumerate(rows[:-1]):
        # Columns with nothing in them below are spacers, which a heading runs across.
        headed = [i for i in range(len(row)) if any(lower[i] for lower in rows[depth:])]
        for left, i in pairwise(headed):
            same_span = all(upper[i] == upper[left] for upper in rows[:depth])
            has_parts = any(lower[left] for lower in rows[depth + 1 :]) and not wrapped[left]
            if not row[i] and same_span and has_parts:
                row[i] = row[left]
    for depth, row in enumerate(rows[:-1]):
        for i in range(2, len(row)):
            if row[i] and says(row[i], "of_which"):
                row[i] = next((lower[i - 1] for lower in rows[depth:] if lower[i - 1]), "")
    return list(zip(*rows, strict=True))


def with_quarters(rows: list[Row]) -> list[Row]:
    """Roman numerals from I to IV under years, as the quarters that a title says they are.

    >>> with_quarters([["", "2020", "2020", "2021"], ["State", "III", "IV*", "I"]])[1]
    ['State', 'Q3', 'Q4', 'Q1']
    """
    for depth, (upper, lower) in enumerate(pairwise(rows), 1):
        quarters = [_QUARTERS.get(cell.rstrip("*").replace("l", "I")) for cell in lower]
        if any(map(is_period, upper)) and "Q4" in quarters and "V" not in lower:
            renamed = [quarter or cell for quarter, cell in zip(quarters, lower, strict=True)]
            return [*rows[:depth], renamed, *rows[depth + 1 :]]
    return rows


def _over_their_cycles(upper: Row, lower: Row) -> Row:
    """With one heading for each repeat of the row below, each starts its own, wherever it was typed.

    >>> _over_their_cycles(["Area", "", "Rural", "", "", "Urban", ""], ["", *["M", "F", "T"] * 2])
    ['Area', 'Rural', '', '', 'Urban', '', '']
    """
    filled = [position for position, cell in enumerate(lower) if cell]
    first = next((position for position in filled if lower.count(lower[position]) > 1), None)
    if first is None:
        return upper
    starts = [position for position in filled if lower[position] == lower[first]]
    cycle = [lower[position] for position in filled if first <= position < starts[1]]
    headings = list(filter(None, upper[first:]))
    is_cyclic = [lower[position] for position in filled if position >= first] == cycle * len(starts)
    if not is_cyclic or len(headings) != len(starts):
        return upper
    moved = dict(zip(starts, headings, strict=True))
    return [*upper[:first], *(moved.get(position, "") for position in range(first, len(upper)))]


def _is_one_wrapped_heading(cells: tuple[str, ...]) -> bool:
    """Whether the cells are one phrase broken over three lines, such as Annual / percentage / change."""
    lines = list(filter(None, cells))
    continues = all(line[0].islower() or line[0] == "(" for line in lines[1:])
    return (
        len(set(lines)) > 2 and lines[0][0].isupper() and continues and not any(map(is_sex_or_total, lines))
    )


def joined(parts: Iterable[str]) -> str:
    return " ".join(" ".join(dict.fromkeys(parts)).split())


def distinct_names(names: Row) -> Row:
    """Blank names get their position. Repeated ones get a count, and using one is refused later.

    >>> distinct_names(["", "x", "x"])
    ['column 1', 'x', 'x #2']
    """
    seen: Counter[str] = Counter()
    result = []
    for position, name in enumerate(names, 1):
        seen[name] += 1
        if not name:
            result.append(f"column {position}")
        else:
            result.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return result
