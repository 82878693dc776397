"""The question for rows that name the same place, year and group."""

import re
from collections import Counter

import pandas as pd

from subnat_gdi.layouts.keys import key_columns
from subnat_gdi.layouts.numbers import has_value
from subnat_gdi.layouts.rows import as_above
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Location, Message, Remedy
from subnat_gdi.study import Table
from subnat_gdi.text.names import fold

_MOST_OFFERED = 2
_QUALIFIER = re.compile(r"\([^()]+\)$")


def duplicate_rows(sheet: Sheet, table: Table, first: int, second: int) -> Message:
    """`first` and `second` are the rows' positions in the sheet."""
    keys = list(filter(None, map(sheet.find, key_columns(table))))
    one, other = sheet.cells.iloc[first], sheet.cells.iloc[second]
    identity = [
        Message("layout.key_is", key=key, label=one[key]) for key in keys if one[key] or key != table.year
    ]
    differing = [
        name for name in sheet.columns if fold(one[name]) != fold(other[name]) and not has_value(one[name])
    ]
    if blank := [key for key in keys[:1] if not one[key]]:
        advice, remedies = Message("layout.duplicate_blank"), [as_above(blank[0])]
    elif differing:
        advice = Message("layout.duplicate_differs", columns=differing)
        remedies = [remedy for name in differing[:_MOST_OFFERED] for remedy in _roles_for(name, table)]
    else:
        advice, remedies = Message("layout.duplicate_alike"), _ways_to_leave_out(sheet, table, one)
    return Message(
        "layout.duplicate",
        at=Location(sheet.label),
        first=int(one.name),
        second=int(other.name),
        identity=identity,
        advice=advice,
        remedies=remedies,
    )


def _roles_for(column: str, table: Table) -> list[Remedy]:
    return [
        Remedy(Message("layout.holds_parents", column=column), {"table.parents": [*table.parents, column]}),
        Remedy(Message("layout.holds_groups", column=column), {"table.groups": [*table.groups, column]}),
    ]


def _ways_to_leave_out(sheet: Sheet, table: Table, row: pd.Series) -> list[Remedy]:
    column = sheet.column(table.unit or "unit")
    labels = sheet.cells[column].unique()
    remedies = [
        Remedy(Message("layout.leave_out", label=row[column]), {("table", "drop", column): [row[column]]})
    ]
    endings = Counter(found[0] for label in labels if (found := _QUALIFIER.search(label)))
    for ending, count in endings.most_common(1):
        if 2 * count > len(labels) and not row[column].endswith(ending):
            label = Message("layout.keep_ending", ending=ending, count=count)
            remedies.insert(0, Remedy(label, {("table", "keep", column): [f"*{ending}"]}))
    return remedies
