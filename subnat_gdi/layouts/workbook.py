"""Workbooks: which sheet holds the table, or which sheets share it."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.layouts.captions import caption_columns, without_number
from subnat_gdi.layouts.choices import Choices
from subnat_gdi.layouts.columns import Columns, spread
from subnat_gdi.layouts.headings import joined
from subnat_gdi.layouts.labels import names_a_sex
from subnat_gdi.layouts.sexes import Vocabulary
from subnat_gdi.layouts.sheet import Sheet, header_of, name_columns
from subnat_gdi.layouts.sides import sexes_among
from subnat_gdi.messages import Location, Message, Notes, Remedy
from subnat_gdi.sources.grid import Grid
from subnat_gdi.text.choices import choose
from subnat_gdi.text.names import slug

SHEET_COLUMN = "sheet"
_MOST_OFFERED = 4


def detect_sheets(grids: list[Grid], choices: Choices) -> list[Grid]:
    """The grids to read: past any cover, the first table by sex, and the sheets that have its columns."""
    by_name = {grid.sheet or "": grid for grid in grids}
    if choices.table.sheets:
        what = Message("layout.what_sheet", file=grids[0].label)
        return [by_name[choose(name, list(by_name), what)] for name in choices.table.sheets]
    if len(grids) == 1:
        return grids
    families = _families(grids, choices)
    by_sex = [family for family in families if _is_by_sex(family, choices.vocabulary)]
    family = next(iter(by_sex or families), [])
    if len(family) > 1 and not _belong_together(family, choices):
        family = family[:1]
    names = [_name(sheet) for sheet in family] or list(by_name)[:1]
    at = Location(grids[0].label)
    if len(names) > 1:
        choices.choose(Message("layout.sheets", at=at, names=names), sheets=names)
    else:
        choices.choose(Message("layout.sheet", at=at, name=names[0]), sheet=names[0])
    tables = [_name(sheet) for family in by_sex or families for sheet in family]
    if others := [name for name in tables if name not in names]:
        offers = [Remedy(Message("layout.read_sheet", name=name), {"table.sheet": name}) for name in others]
        choices.notes.warn(
            Message("layout.other_sheets", at=at, read=names, others=others, remedies=offers[:_MOST_OFFERED])
        )
    return [by_name[name] for name in names]


def _name(sheet: Sheet) -> str:
    return (sheet.grid and sheet.grid.sheet) or ""


def _families(grids: list[Grid], choices: Choices) -> list[list[Sheet]]:
    """The sheets that hold figures, gathered by their columns."""
    families = defaultdict(list)
    for grid in grids:
        # A sheet that cannot be read as a table is a cover or a page of notes.
        with suppress(InputError):
            sheet = name_columns(grid, header_of(grid, choices.table), choices.table, Notes())
            if len(sheet.columns) > 1 and Columns(sheet).numeric:
                headings = [joined(parts) for parts in sheet.headings.values()][1:]
                families[frozenset(map(slug, headings)) - {""}].append(sheet)
    return list(families.values())


def _is_by_sex(family: list[Sheet], vocabulary: Vocabulary) -> bool:
    sheet = family[0]
    if sexes_among(_captions(family), vocabulary) or sexes_among(sheet.columns, vocabulary):
        return True
    if sum(names_a_sex(name, letters=True) for name in sheet.columns) > 1:
        return True
    labels = (spread(pd.Index(sheet.cells[name].unique())) for name in Columns(sheet).stubs)
    return any(sexes_among([text for text in texts if len(text) < 60], vocabulary) for texts in labels)


def _belong_together(family: list[Sheet], choices: Choices) -> bool:
    """A study that names its unit expects one sheet, unless each holds only one sex."""
    if sexes_among(_captions(family), choices.vocabulary):
        return True
    is_copy = family[0].cells.equals(family[1].cells)
    return not is_copy and not choices.table.unit and "unit" not in map(slug, family[0].columns)


def _captions(sheets: list[Sheet]) -> list[str]:
    """The sheets' names or, where those only number them, the lines of their titles that differ."""
    names = list(map(_name, sheets))
    if len({re.sub(r"(?<!\d)\d{1,3}(?!\d)|\W", "", name) for name in names}) == len(names):
        return names
    lines = [[" ".join(title) for title in sheet.header.titles] for sheet in sheets]
    shared = set.intersection(*({without_number(" ".join(line.split())) for line in own} for own in lines))
    titles = [" ".join(x for x in own if without_number(" ".join(x.split())) not in shared) for own in lines]
    return titles if len(set(titles)) == len(titles) else names


def stack_sheets(sheets: list[Sheet], vocabulary: Vocabulary) -> Sheet:
    """One sheet under another, with columns for what their captions say."""
    first = sheets[0]
    if len(sheets) == 1:
        return first
    added = caption_columns(first.free_name(SHEET_COLUMN), _captions(sheets), vocabulary)
    spelling = {slug(name): name for name in first.columns}
    parts, model = [], Columns(first)
    for number, sheet in enumerate(sheets):
        columns = Columns(sheet)
        cells = columns.cells.rename(columns=_as_in_first(columns, model, spelling))
        captions = pd.DataFrame({name: texts[number] for name, texts in added.items()}, cells.index)
        parts.append(pd.concat([captions.astype("str"), cells], axis=1))
    return replace(first, cells=pd.concat(parts).fillna(""))


def _as_in_first(own: Columns, first: Columns, spelling: dict[str, str]) -> dict[str, str]:
    """Labels' columns may be headed differently on each sheet, and are matched by position."""
    names = {name: spelling.get(slug(name), name) for name in own.names if name not in spelling.values()}
    for name, original in zip(own.stubs, first.stubs, strict=False):
        if slug(name) not in spelling and slug(original) not in map(slug, own.names):
            names[name] = original
    return names
