"""The controls beside a sheet that are for the whole table."""

from dataclasses import replace
from typing import Any, get_args

from subnat_gdi.app import controls
from subnat_gdi.app.controls import Control, Input, at_once, choice, ticks
from subnat_gdi.app.examination import TABLE, Examination
from subnat_gdi.app.screens.notices import notice
from subnat_gdi.app.screens.recipe import MOST_LABELS, Sidebar, switches
from subnat_gdi.drafting.pointing import Keys
from subnat_gdi.drafting.roles import Roles
from subnat_gdi.messages import Message, Words
from subnat_gdi.sources.formats import read_grids
from subnat_gdi.sources.source import Source
from subnat_gdi.stages import kept
from subnat_gdi.study.tables import Side


def of_table(found: Examination, roles: Roles, table: int) -> Sidebar:
    recipe, reading = roles.recipe, roles.reading
    usual = _of_sheets(found, roles, table)
    if not (recipe.year or recipe.years_across):
        usual.append(year_of(roles, table))
    marks = [(mark, Message(f"app.reading.decimal.{key}")) for key, mark in (("point", "."), ("comma", ","))]
    usual.append(
        at_once(
            "decimal",
            {"table.decimal": ...},
            choice(Message("app.reading.decimal"), marks, recipe.decimal),
            table,
        )
    )
    sexes = [
        (None, Message("app.reading.each_sex")),
        *((x, Message(f"app.holds.{x}")) for x in get_args(Side)),
    ]
    rare = [
        at_once(
            "in-sex",
            {"table.in_sex": ...},
            choice(Message("app.reading.in_sex"), sexes, recipe.in_sex),
            table,
        )
    ]
    is_zero_missing = "0" in recipe.missing
    missing = [x for x in recipe.missing if x != "0"] if is_zero_missing else [*recipe.missing, "0"]
    ways: dict[str, tuple[bool, Keys]] = {
        "years_across": (recipe.years_across, {"years_across": not recipe.years_across}),
        "zero_missing": (is_zero_missing, {"missing": missing}),
        "side_by_side": (recipe.side_by_side > 1, {"side_by_side": 1 if recipe.side_by_side > 1 else 2}),
    }
    rare += switches(ways, table)
    for key, detect in (("detect_again", True), ("point_alone", False)):
        rare.append(
            Control(Message(f"app.reading.{key}"), {"table": table, "detect": detect}, action="start_again")
        )
    leave_out = Message("app.leave_out.table", name=found.labels[table])
    rare.append(Control(leave_out, {"part": TABLE, "table": table}, action="leave_out"))
    reasons = []
    for decision in reading.decisions:
        if decision.evidence and decision.standing != "open" and not decision.warns:
            said = Message(decision.evidence.code, remedies=decision.alternatives, **decision.evidence.values)
            reasons.append(notice(found, said, table=table))
    return Sidebar(Message("app.reading.whole_table"), usual, rare, reasons)


def year_of(roles: Roles, table: int) -> Control:
    """The year of a table that names none or, of one that has several, the one to keep."""
    recipe, name, label = roles.recipe, f"year-{table}", Message("app.reading.year")
    column = next(
        (x for x in [*roles.added_columns, recipe.year] if x and roles.of_column(x) == "year"), None
    )
    if not column:
        return at_once(
            name,
            {"table.in_year": ...},
            Input("text", label, recipe.in_year, hint=Message("app.meaning.not_said")),
            table,
        )
    chosen = recipe.keep.get(column)
    years: list[tuple[Any, Words]] = [
        (None, Message("app.reading.every_year")),
        *(([x], x) for x in roles.labels(column)[:MOST_LABELS]),
    ]
    years += [(chosen, ", ".join(chosen))] if chosen and all(own != chosen for own, _ in years) else []
    return at_once(name, {("table", "keep", column): ...}, choice(label, years, chosen), table)


def _of_sheets(found: Examination, roles: Roles, table: int) -> list[Control]:
    """A table may be stacked from several sheets, and another sheet may be a table of its own."""
    read, own = [grid.sheet for grid in roles.reading.grids if grid.sheet], found.study.table[table]
    if not read:
        return []
    names = kept("sheets", own.path, lambda _: _sheet_names(Source.of(own.path), own.encoding), most=20)
    if len(names) < 2:
        return []
    # The other keys were for the sheets that are left.
    unset = dict.fromkeys(own.model_fields_set - {"path", "encoding", "detect"})
    listed = [(name, name) for name in names]
    instead = choice(Message("app.reading.sheet"), listed, read[0] if len(read) == 1 else None)
    stacked = ticks(Message("app.reading.stack_sheets"), names, read)
    another = Control(
        "",
        {"table": table, "sheet": ...},
        (choice(Message("app.reading.another_table"), listed),),
        "another_table",
    )
    return [
        at_once("sheet", controls.of_table(unset | {"sheet": ...}), instead, table),
        at_once("sheets", {"table.sheet": None, "table.sheets": ...}, stacked, table),
        replace(another, name="another-table", then="reading?table=last"),
    ]


def _sheet_names(source: Source, encoding: str | None) -> list[str]:
    return [grid.sheet for grid in read_grids(source, encoding=encoding) if grid.sheet]
