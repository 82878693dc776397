"""A table as the user knows it, with the role of each column and row."""

import textwrap
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np

from subnat_gdi.app.examination import TABLE, Examination
from subnat_gdi.app.screens import recipe, whole_table
from subnat_gdi.app.screens.files import take_back
from subnat_gdi.app.screens.notices import table_shown
from subnat_gdi.app.screens.where import Where
from subnat_gdi.drafting.roles import Roles
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message, Words
from subnat_gdi.sources.grid import Grid

_ROWS_SHOWN, _COLUMNS_SHOWN, _LONGEST_CELL, _LONGEST_SAMPLE = 60, 30, 120, 40
_MOST_UNUSED_SHOWN = 8


@dataclass(frozen=True)
class RowOrColumn:
    """A column or a row. `about` says its role, and `is_marked` whether a question points at it."""

    label: str
    role: str
    about: tuple[Words, ...]
    where: Where
    is_marked: bool = False
    cells: tuple[str, ...] = ()


def view(found: Examination, where: Where) -> dict[str, Any]:
    number = table_shown(found, where)
    where, asked = where.but(table=number), {one.table for one in found.problems if one.part == TABLE}
    tabs = [
        (" · ".join(filter(None, [label, table.sheet])), Where("reading").but(table=n), n in asked)
        for n, (label, table) in enumerate(zip(found.labels, found.study.table, strict=True))
    ]
    aside = [take_back(n, table) for n, table in enumerate(found.settings.get("set_aside", []))]
    shown = {"tabs": tabs, "number": number, "aside": aside}
    if not found.readings[number]:
        return shown
    roles = Roles(found.readings[number][0])
    fault = _fault(found, number)
    grids = roles.reading.grids
    at_fault = next((n for n, grid in enumerate(grids) if grid.sheet == fault.sheet), 0)
    position = where.number("sheet", len(grids))
    grid = grids[at_fault if position is None else position]
    if wanted := where.details.get("find"):
        where = where.but(find=None, top=_position_of(wanted, grid))
    if "left" not in where.details:
        where = where.but(left=_first_column_shown(roles, grid))
    plain = where.but(row=None, column=None, label=None)
    return (
        shown
        | _cells(roles, grid, plain, fault)
        | {
            "summary": roles.reading.summary,
            "sheets": [
                (one.sheet, Where("reading").but(table=number, sheet=n), one is grid)
                for n, one in enumerate(grids)
            ],
            "added": [
                _column(roles, _sample(roles, name), name, plain.but(label=n))
                for n, name in enumerate(roles.added_columns)
            ],
            "panel": _panel(found, number, roles, grid, where),
            "address": where,
            "whole": plain if plain != where else None,
        }
    )


def _roles_of_columns(roles: Roles, grid: Grid) -> list[str]:
    names = roles.names(grid)
    return [roles.of_column(names[x]) if x in names else "ignored" for x in grid.cells.columns]


def _first_column_shown(roles: Roles, grid: Grid) -> int:
    """A wide table opens at its figures, and not on a screenful of columns that are not used."""
    own = _roles_of_columns(roles, grid)
    first = own.index("figure") if "figure" in own and roles.reading.placed else 0
    return first if own[:first].count("ignored") > _MOST_UNUSED_SHOWN else 0


def _position_of(wanted: str, grid: Grid) -> int:
    """Of the row with this number, or else of the first that has this text."""
    cells, wanted = grid.cells, wanted.strip()
    if wanted.isdecimal() and int(wanted) in cells.index:
        return int(cells.index.searchsorted(int(wanted)))
    has_it = [own.str.contains(wanted, case=False, regex=False).to_numpy() for _, own in cells.items()]
    if not (rows := np.any(has_it, axis=0)).any():
        raise InputError(Message("app.reading.not_found", text=wanted))
    return int(rows.argmax())


def _fault(found: Examination, number: int) -> Location:
    messages = [one for problem in found.problems if problem.table == number for one in problem.messages]
    places = (one.at for one in messages if isinstance(one, Message) and one.at)
    return next((at for at in places if at.row or at.column), Location(""))


def _panel(found: Examination, number: int, roles: Roles, grid: Grid, where: Where) -> recipe.Sidebar:
    if (position := where.number("column", grid.cells.shape[1])) is not None:
        name = roles.names(grid).get(grid.cells.columns[position])
        return recipe.of_column(
            roles, number, Message("app.reading.column", letter=_letters(position)), name, position
        )
    if (position := where.number("label", len(roles.added_columns))) is not None:
        name = roles.added_columns[position]
        return recipe.of_column(roles, number, _sample(roles, name), name, None)
    if (row := where.number("row", grid.cells.index.max() + 1)) in grid.cells.index:
        return recipe.of_row(roles, number, grid, row or 0)
    return whole_table.of_table(found, roles, number)


def _sample(roles: Roles, name: str) -> str:
    """Labels that have no column of their own go by the first of them."""
    labels = roles.labels(name)
    return textwrap.shorten(
        ", ".join(labels[:3]) + ", …" * (len(labels) > 3), _LONGEST_SAMPLE, placeholder="…"
    )


def _column(roles: Roles, label: str, name: str | None, where: Where, is_marked: bool = False) -> RowOrColumn:
    role, measure = (roles.of_column(name), roles.measure(name)) if name else ("ignored", None)
    if role != "figure" or not measure:
        # Until the questions are answered, it is not known that a column goes unused.
        is_open = role == "ignored" and name not in (None, *roles.recipe.ignore) and not roles.reading.placed
        return RowOrColumn(
            label,
            "open" if is_open else role,
            (Message(f"app.role.{'open' if is_open else role}"),),
            where,
            is_marked,
        )
    field = "" if measure.field == "value" else Message(f"app.field.{measure.field}")
    about = Message(f"app.role.{measure.sex or 'figure'}"), measure.indicator, field
    return RowOrColumn(label, f"figure {measure.sex or ''}", tuple(filter(None, about)), where, is_marked)


def _cells(roles: Roles, grid: Grid, where: Where, fault: Location) -> dict[str, Any]:
    cells, names = grid.cells, roles.names(grid)
    top, left = where.number("top", len(cells)) or 0, where.number("left", cells.shape[1]) or 0
    source = roles.sheet.origins.get(fault.column or "", fault.column) if roles.sheet is not None else None
    marked = [n for n, column in enumerate(cells.columns) if source and names.get(column) == source]
    # The places stay on view too.
    own = _roles_of_columns(roles, grid)[:left]
    of_places = [n for n, role in enumerate(own) if role in ("parent", "place", "name")]
    positions = sorted({*range(left, min(left + _COLUMNS_SHOWN, cells.shape[1])), *marked, *of_places})
    columns = [
        _column(roles, _letters(n), names.get(cells.columns[n]), where.but(column=n), n in marked)
        for n in positions
    ]
    # Headings stay on view wherever the window is, and so does the row at fault.
    always = [fault.row, *(row for part in roles.parts(grid).values() for row in part.header_rows)]
    numbers = cells.index[top : top + _ROWS_SHOWN].union(cells.index.intersection(always)).tolist()
    row_roles = roles.of_rows(grid, numbers)
    rows = (
        [RowOrColumn("", "header", (), where, cells=tuple(cells.columns[positions]))]
        if grid.has_names
        else []
    )
    for number, *texts in cells.loc[numbers].iloc[:, positions].itertuples():
        role, cut = row_roles[number], tuple(text[:_LONGEST_CELL] for text in texts)
        about = (Message(f"app.role.{role}"),)
        rows.append(RowOrColumn(str(number), role, about, where.but(row=number), number == fault.row, cut))
    moves = {
        "earlier_columns": left > 0 and where.but(left=max(left - _COLUMNS_SHOWN, 0)),
        "later_columns": left + _COLUMNS_SHOWN < cells.shape[1] and where.but(left=left + _COLUMNS_SHOWN),
        "earlier_rows": top > 0 and where.but(top=max(top - _ROWS_SHOWN, 0)),
        "later_rows": top + _ROWS_SHOWN < len(cells) and where.but(top=top + _ROWS_SHOWN),
        "last_rows": top + 2 * _ROWS_SHOWN < len(cells) and where.but(top=len(cells) - _ROWS_SHOWN),
    }
    return {
        "columns": columns,
        "rows": rows,
        "window": f"{top}-{left}",
        "is_long": len(cells) > _ROWS_SHOWN,
        "size": Message("app.reading.size", rows=len(cells), columns=cells.shape[1]),
        "moves": [(Message(f"app.reading.{key}"), to) for key, to in moves.items() if to],
    }


def _letters(position: int) -> str:
    """
    >>> [_letters(position) for position in (0, 25, 26, 702)]
    ['A', 'Z', 'AA', 'AAA']
    """
    before, last = divmod(position, len(ascii_uppercase))
    return (_letters(before - 1) if before else "") + ascii_uppercase[last]
