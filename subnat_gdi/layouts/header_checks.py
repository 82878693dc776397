"""Checks that the rows under a header belong to it."""

import numpy as np
import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.layouts.labels import is_note, names_a_sex
from subnat_gdi.layouts.numbers import has_value
from subnat_gdi.messages import Location, Message, Notes, Remedy
from subnat_gdi.sources.grid import Grid
from subnat_gdi.text.names import fold

_MOST_EXAMINED = 200


def without_repeated_headers(body: pd.DataFrame, header: list[list[str]]) -> pd.DataFrame:
    repeated = np.zeros(len(body), dtype=bool)
    for row in filter(any, header):
        first = next(i for i, cell in enumerate(row) if cell)
        opens_alike = (body.iloc[:, first].str.lower() == row[first].lower()).to_numpy()
        if opens_alike.any():
            is_alike = body[opens_alike].map(fold) == list(map(fold, row))
            repeated[opens_alike] |= is_alike.all(axis=1).to_numpy()
    return body[~repeated] if repeated.any() else body


def check_body(grid: Grid, body: pd.DataFrame, names: list[str], notes: Notes) -> None:
    if body.empty:
        raise InputError(Message("layout.no_rows", file=grid.label))
    _refuse_second_table(grid.label, body, names)
    if grid.widths is not None:
        _check_row_lengths(grid, body, names, notes)


def _refuse_second_table(label: str, body: pd.DataFrame, names: list[str]) -> None:
    """Under another header, the same columns may hold another indicator, or the sexes the other way round."""
    sexed = body.iloc[:, [i for i, name in enumerate(names) if names_a_sex(name, letters=True)][:2]]
    if sexed.shape[1] < 2:
        return
    worded = sexed[sexed.iloc[:, 0].str.contains(r"[^\x00-\x40\x5b-\x60]{2}")]
    for number, row in worded.drop_duplicates()[:_MOST_EXAMINED].iterrows():
        below = sexed.loc[number:][1:20]
        if all(map(names_a_sex, row)) and number > body.index[0] and below.map(has_value).any(axis=None):
            remedies = [
                Remedy(Message("layout.read_first_table"), {"table.last_row": int(number) - 1}),
                Remedy(Message("layout.read_second_table"), {"table.header_rows": [int(number)]}),
            ]
            raise InputError(
                Message("layout.second_table", file=label, row=int(number), cells=row, remedies=remedies)
            )


def _check_row_lengths(grid: Grid, body: pd.DataFrame, names: list[str], notes: Notes) -> None:
    """A separator too many or too few shifts every figure after it into the wrong column."""
    assert grid.widths is not None
    last = max(i for i, name in enumerate(names) if name)
    beyond = body.iloc[:, last + 1 :].stack().loc[lambda cells: cells != ""]
    for (row, _), cell in beyond[:_MOST_EXAMINED].items():
        if has_value(cell):
            raise InputError(
                Message("layout.long_row", file=grid.label, row=int(row), cell=cell, separator=grid.separator)
            )
    short = body[grid.widths[body.index - 1] <= body.columns[last]][:_MOST_EXAMINED]
    rows = [n for n, row in short.iterrows() if not is_note(row.tolist()) and any(map(has_value, row[1:]))]
    if rows:
        notes.warn(Message("layout.short_rows", at=Location(grid.label), rows=rows, count=len(rows)))
