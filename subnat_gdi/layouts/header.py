"""Finds the header in a grid, and sets aside the rows that are not data."""

import re
from collections import Counter
from itertools import pairwise

import pandas as pd

from subnat_gdi.errors import InputError, listing, quoted
from subnat_gdi.layouts.numbers import has_value, read_cell
from subnat_gdi.layouts.sexes import SEX_WORDS
from subnat_gdi.messages import Notes
from subnat_gdi.sources.grid import Grid
from subnat_gdi.study import Table
from subnat_gdi.text.names import fold, words

YEAR = r"(?:19|20)\d\d(?:[-–/](?:(?:19|20)\d\d|\d\d))?"
TOTAL_LABEL = (
    r"(?:(?:grand|sub|state|national|region|province)[ -]?)?totals?(?: g[eé]n[eé]ral| geral| na[ct]ional)?:?"
    r"|totaux|all|overall|na[ct]ional|nationwide|ensemble|todos|average|(?:whole )?country"
    r"|all (?:areas|states|districts|regions|provinces|counties)"
)
_ROWS_EXAMINED = 120
_NOTE = re.compile(
    r"#|\*|†|©|(sources?|notes?|nb|fuente|fonte|notas?|generated|exported|printed|prepared|end of)\b"
    r"|.*: |.*:$|\(?[a-z0-9][.)] |.{70}|\d+ (rows|records)"
)
Row = list[str]


def name_columns(grid: Grid, table: Table, notes: Notes) -> pd.DataFrame:
    """The grid's data rows under their column names."""
    cells = grid.cells.loc[: table.last_row]
    filled = (cells != "").to_numpy()
    if not filled.any():
        raise InputError(f"{grid.label} is empty. Save or download it again.")
    if grid.has_names:
        return cells.set_axis(_distinct(list(cells.columns)), axis=1)[filled.any(1)]
    cells = cells.loc[filled.any(1), filled.any(0)]
    if table.header_rows:
        header, start = sorted(table.header_rows), max(table.header_rows) + 1
        if not all(number in cells.index for number in header):
            raise InputError(f"{grid.label}: header_rows = {header} names an empty row.")
        top = {number: cells.loc[number].tolist() for number in header}
    else:
        top = dict(zip(cells.index[:_ROWS_EXAMINED], cells[:_ROWS_EXAMINED].to_numpy().tolist(), strict=True))
        header, start = _find_header(top)
    names = _stack([top[number] for number in header])
    notes.remark(f"{grid.label}: the header is in row {listing(header)}.")
    if skipped := [number for number in top if header[-1] < number < start]:
        notes.remark(f"{grid.label}: row {listing(skipped)} is a further header, not data.")
    body = cells.loc[start:]
    body = body[~_repeats_header(body, [top[number] for number in header])]
    if body.empty:
        raise InputError(f"{grid.label} has a header but no rows of data.")
    _refuse_second_table(grid.label, body, names)
    if grid.widths is not None:
        _check_row_lengths(grid, body, names, notes)
    return body.set_axis(_distinct(names), axis=1)


def _is_figure(cell: str) -> bool:
    return bool(cell) and not read_cell(cell).stray


def _is_title(row: Row) -> bool:
    return len(set(row) - {""}) < 2


def _find_header(rows: dict[int, Row]) -> tuple[list[int], int]:
    """The header's row numbers, and the number of the first row of data."""
    wide = {number: row for number, row in rows.items() if not _is_title(row)} or rows
    sample = list(wide.values())
    # A long legend under a short table must not pass for its lower half.
    legend = next((n for n, row in enumerate(reversed(sample)) if sum(map(has_value, row)) > 1), 0)
    sample = sample[: len(sample) - legend]
    lower = sample[len(sample) // 2 :]
    used = [i for i, column in enumerate(zip(*lower, strict=True)) if 2 * sum(map(bool, column)) > len(lower)]
    numeric = [
        i
        for i in used
        if 2 * sum(_is_figure(row[i]) for row in lower) > len(lower)
        and any(has_value(row[i]) for row in lower)
    ]
    above: list[int] = []
    start = None
    for number, row in wide.items():
        headed = 2 * sum(any(rows[n][i] for n in above) for i in numeric) > len(numeric)
        complete = any(_is_complete(rows[n], used) for n in above)
        if headed and _is_data(row, numeric, used, complete):
            start = number
            break
        above.append(number)
    if start is None:
        first = next((n for n in wide if _is_complete(rows[n], used)), next(iter(wide)))
        return [first], first + 1
    for number in above:
        if _is_complete(rows[number], used):
            return [number], _after_further_headers(rows, number, start, numeric)
    header = [n for n in above if not _numbers_the_columns(rows[n])] or above
    # A stacked header is one block; what stands apart above it is a title.
    top = header[-1]
    while top - 1 in header or (top - 1 in rows and _spans_sexes(rows[top - 1], rows[top], used)):
        top -= 1
    return [n for n in range(top, header[-1] + 1) if n in rows], above[-1] + 1


def _after_further_headers(rows: dict[int, Row], header: int, start: int, numeric: list[int]) -> int:
    """Skip rows of labels, units or tags under the header, but not a place whose cells are merely stray."""
    for number, row in rows.items():
        labels = " ".join(row[i] for i in numeric)
        if not header < number < start or not labels.strip():
            continue
        describes = SEX_WORDS & set(words(labels)) or re.search(r"[#%(]|\S.{14}\S", labels)
        if row[0] and not describes and not _numbers_the_columns(row):
            break
        header = number
    return header + 1


def _is_complete(row: Row, used: list[int]) -> bool:
    """Whether the row names every column by itself. An index column may go unnamed."""
    names = [row[i] for i in used]
    if len(names) > 3 and not names[0] and fold(names[1]) not in SEX_WORDS:
        names = names[1:]
    return all(names) and len(set(names)) == len(names)


def _is_data(row: Row, numeric: list[int], used: list[int], header_is_complete: bool) -> bool:
    figures = [row[i] for i in numeric if _is_figure(row[i])]
    texts = [row[i] for i in numeric if row[i] and not _is_figure(row[i])]
    # Where even the keys are numbers, 1, 2, 3, 4 is as good a row as any.
    numbering = _numbers_the_columns(row) and len(numeric) < len(used)
    if numbering or (texts and not any(map(has_value, figures))):
        return False
    if header_is_complete:
        return True
    years = len(figures) > 1 and all(re.fullmatch(YEAR, cell) or not has_value(cell) for cell in figures)
    return len(figures) > len(texts) and not (years and any(map(has_value, figures)))


def _numbers_the_columns(row: Row) -> bool:
    cells = [cell.strip("()-") for cell in row if cell]
    return len(cells) > 3 and cells == [str(number) for number in range(1, len(cells) + 1)]


def _spans_sexes(row: Row, below: Row, used: list[int]) -> bool:
    """Whether a lone heading stands over columns of the sexes, rather than being the table's title."""
    first = next(i for i, cell in enumerate(row) if cell)
    return first > used[0] and fold(below[first]) in {*SEX_WORDS, "total", "persons"}


def _stack(rows: list[Row]) -> Row:
    """One name a column. A heading runs to the right over blank cells that have a heading beneath."""
    rows = [list(row) for row in rows]
    for depth, row in enumerate(rows[:-1]):
        # Columns with nothing in them below are spacers, which a heading runs across.
        headed = [i for i in range(len(row)) if any(lower[i] for lower in rows[depth:])]
        for left, i in pairwise(headed):
            same_span = all(upper[i] == upper[left] for upper in rows[:depth])
            if not row[i] and same_span and any(lower[left] for lower in rows[depth + 1 :]):
                row[i] = row[left]
    return [" ".join(" ".join(dict.fromkeys(parts)).split()) for parts in zip(*rows, strict=True)]


def _distinct(names: Row) -> Row:
    """Blank names get their position. Repeated ones get a count, and using one is refused later."""
    seen: Counter[str] = Counter()
    result = []
    for position, name in enumerate(names, 1):
        seen[name] += 1
        result.append(
            f"column {position}" if not name else name if seen[name] == 1 else f"{name} #{seen[name]}"
        )
    return result


def _repeats_header(body: pd.DataFrame, header: list[Row]) -> pd.Series:
    repeated = pd.Series(False, body.index)
    for row in header:
        first = next(i for i, cell in enumerate(row) if cell)
        candidates = body[body.iloc[:, first].str.lower() == row[first].lower()]
        repeated[candidates.index[(candidates.map(fold) == list(map(fold, row))).all(axis=1)]] = True
    return repeated


def _refuse_second_table(label: str, body: pd.DataFrame, names: Row) -> None:
    """Under another header, the same columns may hold another indicator, or the sexes the other way round."""
    sexed = body.iloc[:, [i for i, name in enumerate(names) if SEX_WORDS & set(words(name))][:2]]
    if sexed.shape[1] < 2:
        return
    worded = sexed[sexed.iloc[:, 0].str.contains(r"[^\W\d_]{3}")].drop_duplicates()[:200]
    for number, row in worded.iterrows():
        is_header = all(any(len(word) > 1 for word in SEX_WORDS & set(words(cell))) for cell in row)
        below = sexed.loc[number:][1:20]
        if is_header and number > body.index[0] and below.map(has_value).any(axis=None):
            raise InputError(
                f"{label}, row {number} is the header of a second table ({quoted(row)}). Save each table by "
                f"itself or, in a study, set last_row to where the first ends, or header_rows = {number}."
            )


def _check_row_lengths(grid: Grid, body: pd.DataFrame, names: Row, notes: Notes) -> None:
    """A separator too many or too few shifts every figure after it into the wrong column."""
    assert grid.widths is not None
    last = max(i for i, name in enumerate(names) if name)
    widths = grid.widths[body.index - 1]
    for row, cell in body.iloc[:, last + 1 :].stack().loc[lambda cells: cells != ""][:200].items():
        if has_value(cell):
            raise InputError(
                f'{grid.label}, row {row[0]} has more cells than the header, ending in "{cell}". Put quotes '
                f"around any name or number that contains {grid.separator!r}, or name the last column."
            )
    short = body[widths <= body.columns[last]]
    rows = [n for n, row in short[:200].iterrows() if not is_note(row.tolist()) and any(map(has_value, row))]
    if rows:
        notes.warn(
            f"{grid.label}: row {listing(rows)} has fewer cells than the header; its last columns are taken "
            "as empty. Check that no separator is missing."
        )


def is_note(row: Row) -> bool:
    """Whether the row reads as a source line, a footnote or a comment."""
    first = next((cell for cell in row if cell), "")
    return bool(_NOTE.match(fold(first))) and bool(words(first) or first[:1] in "#*")
