"""The part that each column and row of a file plays, and how to give it another."""

from itertools import pairwise
from typing import Any

import numpy as np

from subnat_gdi.layouts.layout import Layout
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.sources.grid import Grid
from subnat_gdi.text.names import slug

# The setting that gives a column each role. A later one takes precedence.
_SETTINGS = {
    "flag": "flags",
    "indicator": "indicator",
    "group": "groups",
    "year": "year",
    "sex": "sex",
    "parent": "parents",
    "name": "name",
    "place": "unit",
}


def _named_by(layout: Layout, setting: str) -> list[str]:
    value = getattr(layout.settings, setting)
    return value if isinstance(value, list) else list(filter(None, [value]))


def column_roles(layout: Layout, grid: Grid) -> dict[Any, str]:
    """By the grid's column: place, name, parent, sex, year, group, indicator, flag, figure or ignored."""
    roles = dict.fromkeys(grid.cells.columns, "ignored")
    sheet = layout.sheet
    if sheet is None or not _is_read(layout, grid):
        return roles
    named = {column: "figure" for one in layout.series for _, column in one.terms}
    named |= dict.fromkeys(_named_by(layout, "period"), "year") | dict.fromkeys(
        _named_by(layout, "by"), "group"
    )
    for role, setting in _SETTINGS.items():
        named |= dict.fromkeys(_named_by(layout, setting), role)
    by_slug = {slug(name): name for name in sheet.columns}
    for name, role in named.items():
        own = name if name in sheet.cells else by_slug.get(slug(name), name)
        roles |= {
            sheet.positions[source]: role for source in sheet.sources_of(own) if source in sheet.positions
        }
    return roles | dict.fromkeys(_joined_to_figures(sheet, grid, roles), "figure")


def _joined_to_figures(sheet: Sheet, grid: Grid, roles: dict[Any, str]) -> list[Any]:
    """Columns of marks or intervals, which the sheet holds inside the cells on their left."""
    own = set(sheet.positions.values())
    beside = [right for left, right in pairwise(roles) if roles[left] == "figure" and right not in own]
    return [column for column in beside if (grid.cells[column].loc[: sheet.cells.index.max()] != "").any()]


def row_roles(layout: Layout, grid: Grid) -> dict[int, str]:
    """By row number: header, total or ignored. The rows that are not listed are data."""
    sheet, numbers = layout.sheet, grid.cells.index
    if sheet is None or not _is_read(layout, grid):
        return dict.fromkeys(numbers.tolist(), "ignored")
    roles = dict.fromkeys(numbers[~numbers.isin(sheet.cells.index)].tolist(), "ignored")
    if layout.placing and layout.entry is not None:
        keys = layout.placing.keys
        is_kept = np.isin(layout.entry, keys.index)
        is_unit = np.isin(layout.entry, keys.index[keys[len(layout.placing.levels) - 1] != ""])
        # A row that was spread over several places or sheets is a total only if it is one in all.
        roles |= dict.fromkeys(sheet.cells.index.difference(sheet.cells.index[is_unit]).tolist(), "total")
        roles |= dict.fromkeys(sheet.cells.index.difference(sheet.cells.index[is_kept]).tolist(), "ignored")
    return roles | dict.fromkeys(sheet.header.rows, "header")


def _is_read(layout: Layout, grid: Grid) -> bool:
    return any(grid.sheet == own.sheet for own in layout.grids)


def _name_at(sheet: Sheet, column: Any) -> str | None:
    return next((name for name, position in sheet.positions.items() if position == column), None)


def remedies_for_column(layout: Layout, grid: Grid, column: Any) -> list[Remedy]:
    """The roles that a column of the grid can be given. Each takes it out of the role that it has."""
    name = _name_at(layout.sheet, column) if layout.sheet and _is_read(layout, grid) else None
    if name is None:
        return []
    released: dict[str, Any] = {}
    for setting in (*_SETTINGS.values(), "period", "ignore"):
        if name in (names := _named_by(layout, setting)):
            is_list = isinstance(getattr(layout.settings, setting), list)
            released[setting] = [other for other in names if other != name] if is_list else ""
    remedies = []
    for role, setting in (*reversed(_SETTINGS.items()), ("ignored", "ignore")):
        current = getattr(layout.settings, setting)
        if setting not in released:
            changes = released | {setting: [*current, name] if isinstance(current, list) else name}
            remedies.append(Remedy(Message(f"layout.role.{role}"), _for_table(_kept_keys(layout) | changes)))
    for side in ("female", "male"):
        as_figures = _for_table(released) | {("table", "columns", f"value_{side}"): name}
        remedies.append(Remedy(Message(f"layout.role.{side}"), as_figures))
    return remedies


def _kept_keys(layout: Layout) -> dict[str, Any]:
    """Once the unit is stated, only what is needed is detected, so the other choices are stated with it."""
    return {key: value for key, value in plain_values(layout.chosen).items() if key != "nested"}


def plain_values(settings: dict[str, Any]) -> dict[str, Any]:
    """Settings as TOML and JSON can hold them."""
    cuts = {name: cut.model_dump() for name, cut in settings.get("extract", {}).items()}
    return settings | ({"extract": cuts} if cuts else {})


def _for_table(changes: dict[str, Any]) -> dict[Any, Any]:
    return {("table", key): value for key, value in changes.items()}


def remedies_for_row(layout: Layout, grid: Grid, row: int, role: str) -> list[Remedy]:
    """The roles that a row of the grid can be given in place of `role`, which it has."""
    table, sheet = layout.settings, layout.sheet
    if not _is_read(layout, grid):
        return [
            Remedy(
                Message("layout.read_sheet", name=grid.sheet), _for_table({"sheet": grid.sheet, "sheets": []})
            )
        ]
    if row in table.skip_rows:
        others = [number for number in table.skip_rows if number != row]
        return [Remedy(Message("layout.role.data"), {"table.skip_rows": others})]
    changes: dict[str, dict[str, Any]] = {"ignored": {"skip_rows": sorted([*table.skip_rows, row])}}
    changes["last"] = {"last_row": row}
    if not grid.has_names:
        changes["header"] = {"header_rows": [row]}
    header = sheet.header.rows if sheet else ()
    if header and row in (header[0] - 1, header[-1] + 1):
        changes["more_header"] = {"header_rows": sorted([*header, row])}
    if row in header:
        changes["places_across"] = {"places_across": row}
    elif label := _place_in_row(layout, row):
        changes["national"] = {"national": label}
        changes["total"] = {"totals": [*table.totals, label]}
        if role != "data":
            changes["ordinary"] = {"find_totals": False}
    return [Remedy(Message(f"layout.role.{role}"), _for_table(own)) for role, own in changes.items()]


def _place_in_row(layout: Layout, row: int) -> str:
    sheet, table = layout.sheet, layout.settings
    if sheet is None or row not in sheet.cells.index:
        return ""
    cells = sheet.cells.loc[[row]].iloc[0]
    return next((cells[name] for name in (table.name, table.unit) if cells.get(name)), "")
