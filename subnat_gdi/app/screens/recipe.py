"""The controls beside a sheet, for the column or row that is chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import get_args

from subnat_gdi.app import controls
from subnat_gdi.app.controls import Control, Input, at_once, button, choice, form, menu, ticks
from subnat_gdi.app.screens.notices import Notice
from subnat_gdi.drafting import pointing
from subnat_gdi.drafting.pointing import Keys
from subnat_gdi.drafting.roles import KEYS_OF_ROLES, Roles
from subnat_gdi.messages import Message, Words
from subnat_gdi.sources.grid import Grid
from subnat_gdi.study.tables import Side

_FIELDS = ("value", "count", "population", "n", "se", "moe", "lower", "upper")
MOST_LABELS, _GROUP = 1_000, "group"


@dataclass(frozen=True)
class Sidebar:
    """`rare` are folded away. `reasons` say why the table was read as it was."""

    title: Words
    usual: list[Control]
    rare: list[Control] = field(default_factory=list)
    reasons: list[Notice] = field(default_factory=list)


def switches(ways: dict[str, tuple[bool, Keys]], table: int) -> list[Control]:
    return [
        button(Message(f"app.layout.{key}"), controls.of_table(keys), table, is_on).called(f"switch-{key}")
        for key, (is_on, keys) in ways.items()
    ]


def _menu(
    name: str, label: Words, options: Mapping[str, tuple[Words, Keys]], chosen: str, table: int
) -> Control:
    return menu(
        name,
        label,
        {x: (words, controls.of_table(keys)) for x, (words, keys) in options.items()},
        chosen,
        table,
    )


def of_column(roles: Roles, table: int, title: Words, name: str | None, position: int | None) -> Sidebar:
    edges = [] if position is None else switches(pointing.edges(roles, "column", position + 1), table)
    if name is None:
        return Sidebar(title, edges)
    role, measure = roles.of_column(name), roles.measure(name)
    ways = {sex: pointing.as_figures(roles, name, sex) for sex in get_args(Side)}
    ways["figure"] = pointing.as_figures(roles, name, None)
    ways |= {own: pointing.as_labels(roles, name, own) for own in reversed(KEYS_OF_ROLES)}
    ways["ignored"] = pointing.as_unused(roles, name)
    chosen = (measure.sex or role) if measure and role == "figure" else role
    is_open = chosen in ("ignored", "filter") and name not in roles.recipe.ignore and not roles.reading.placed
    options = {own: (Message(f"app.holds.{own}"), keys) for own, keys in ways.items()}
    usual = [_menu("role", Message("app.reading.holds"), options, "" if is_open else chosen, table)]
    if role == "figure":
        return Sidebar(title, usual + _of_figures(roles, table, name), edges)
    layouts = switches(pointing.layouts_of_column(roles, name), table) if position is not None else []
    if roles.recipe.blocks == name:
        members = ticks(
            Message("app.reading.block_rows"),
            roles.labels_in_file(name)[:MOST_LABELS],
            roles.recipe.block_rows,
        )
        usual.append(at_once("block-rows", {"table.block_rows": ...}, members, table))
    return Sidebar(title, usual + _of_labels(roles, table, name, role), layouts + edges)


def _of_figures(roles: Roles, table: int, name: str) -> list[Control]:
    measure = roles.measure(name)
    assert measure is not None
    indicators = dict.fromkeys([*(one.indicator for one in roles.recipe.measures), roles.stems[name]])
    listed = choice(
        Message("app.reading.indicator"),
        ((x, x or Message("app.reading.unnamed")) for x in indicators),
        measure.indicator,
    )
    fields = dict.fromkeys([*_FIELDS, measure.field])
    kinds = choice(
        Message("app.reading.field"), ((x, Message(f"app.field.{x}")) for x in fields), measure.field
    )
    named = Input("text", Message("app.reading.indicator_name"), measure.indicator)
    return [
        at_once(
            "indicator", controls.of_table(pointing.with_measure(roles, name, indicator=...)), listed, table
        ),
        at_once(
            "indicator-name", controls.of_table(pointing.renaming(roles, measure.indicator)), named, table
        ),
        at_once("field", controls.of_table(pointing.with_measure(roles, name, field=...)), kinds, table),
    ]


def _of_labels(roles: Roles, table: int, name: str, role: str) -> list[Control]:
    labels, recipe, found = roles.labels(name), roles.recipe, []
    if not 1 < len(labels) <= MOST_LABELS:
        return []
    options = [(label, label) for label in labels]
    if role == "sex":
        inputs = [
            choice(Message(f"app.reading.word_for.{x}"), options, next(iter(getattr(recipe, x)), None))
            for x in ("female", "male")
        ]
        inputs.append(
            choice(
                Message("app.reading.word_for.both"),
                [(None, Message("app.none")), *options],
                next(iter(recipe.both), None),
            )
        )
        keys = dict.fromkeys(["female", "male", "both"], ...)
        return [
            form(Message("app.reading.use_words"), controls.of_table(keys), *inputs, table=table).called(
                "sexes"
            )
        ]
    if role == "group":
        everyone = next(iter(recipe.everyone.get(name, [])), None)
        listed = choice(
            Message("app.reading.everyone"), [([], Message("app.none")), *options], everyone or []
        )
        found.append(at_once("everyone", {("table", "everyone", name): ...}, listed, table))
    if role == "place" and recipe.places_across:
        listed = choice(
            Message("app.place.nation"), [("", Message("app.none")), *options], recipe.national or ""
        )
        found.append(at_once("national", {"table.national": ...}, listed, table))
    return [*found, keeping(roles, table, name, labels)]


def keeping(roles: Roles, table: int, name: str, labels: list[str]) -> Control:
    """With none ticked, every row is kept."""
    listed = ticks(Message("app.reading.keep"), labels, roles.recipe.keep.get(name, []))
    return at_once("keep", {("table", "keep", name): ...}, listed, table)


def of_row(roles: Roles, table: int, grid: Grid, row: int) -> Sidebar:
    usual = switches(pointing.layouts_of_row(roles, grid, row), table)
    if row in roles.recipe.header_rows:
        name, ticked = next(iter(roles.recipe.groups_across.items()), (_GROUP, []))
        headings = dict.fromkeys(filter(None, [*ticked, *grid.cells.loc[row]]))
        groups = ticks(Message("app.reading.groups_across"), headings, ticked)
        usual.append(at_once("groups-across", {("table", "groups_across", name): ...}, groups, table))
    if roles.arrangement and (place := roles.places(grid).get(row)) is not None:
        options = {
            x: (Message(f"app.place.{x}"), keys) for x, keys in pointing.roles_of_place(roles, place).items()
        }
        role = (
            roles.recipe.members if roles.arrangement.is_section[place] else roles.of_rows(grid, [row])[row]
        )
        usual.insert(0, _menu("role", Message("app.reading.row_is"), options, role, table))
    return Sidebar(Message("app.reading.row", number=row), usual)
