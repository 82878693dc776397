"""Makes one name for each column from a header of several rows."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from subnat_gdi.layouts.labels import is_sex_or_total

Row = list[str]


def spanned(rows: list[Row]) -> list[tuple[str, ...]]:
    """Each column's headings. A heading runs to the right over blank cells that have a heading beneath.

    >>> spanned([["", "Work", ""], ["Area", "Women", "Men"]])
    [('', 'Area'), ('Work', 'Women'), ('Work', 'Men')]
    """
    rows = [list(row) for row in rows]
    wrapped = list(map(_is_one_wrapped_heading, zip(*rows, strict=True)))
    for depth, row in enumerate(rows[:-1]):
        # Columns with nothing in them below are spacers, which a heading runs across.
        headed = [i for i in range(len(row)) if any(lower[i] for lower in rows[depth:])]
        for left, i in pairwise(headed):
            same_span = all(upper[i] == upper[left] for upper in rows[:depth])
            has_parts = any(lower[left] for lower in rows[depth + 1 :]) and not wrapped[left]
            if not row[i] and same_span and has_parts:
                row[i] = row[left]
    return list(zip(*rows, strict=True))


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
