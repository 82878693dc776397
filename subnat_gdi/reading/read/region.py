"""The recipe's rectangles, under their column names and stacked one on another."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from subnat_gdi.concepts.wording import UNNAMED
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message
from subnat_gdi.reading.cells.captions import caption_columns, title_lines, without_number
from subnat_gdi.reading.cells.headings import distinct_names, joined, spanned, with_quarters
from subnat_gdi.reading.cells.labels import is_note
from subnat_gdi.reading.cells.numbers import has_value
from subnat_gdi.reading.cells.periods import is_period
from subnat_gdi.reading.cells.sexes import Vocabulary
from subnat_gdi.reading.recipe import HEADING, SHEET, Recipe
from subnat_gdi.reading.sheet import Aside, Part, Sheet
from subnat_gdi.sources.documents.stitching import CAPTION
from subnat_gdi.sources.grid import Grid
from subnat_gdi.study.tables import SheetRegion
from subnat_gdi.text.choices import choose
from subnat_gdi.text.names import fold, slug
from subnat_gdi.text.vocabulary import mentions

REPEATED_HEADER = "reading.repeated_header"
_ROWS_SEARCHED, _LONGEST_KEPT = 200, 20_000


class _Rows(NamedTuple):
    top: int
    header: tuple[int, ...]
    first: int
    last: int | None
    same_as: tuple[tuple[str, str], ...]


def chosen_grids(grids: list[Grid], recipe: Recipe) -> list[Grid]:
    """The sheets that the recipe names, or else the first."""
    by_name = {grid.sheet or "": grid for grid in grids}
    names = recipe.sheets or ([recipe.sheet] if recipe.sheet and any(by_name) else [])
    what = Message("layout.what_sheet", file=grids[0].label)
    return [by_name[choose(name, list(by_name), what)] for name in names] or grids[:1]


def caption_vocabulary(recipe: Recipe) -> Vocabulary:
    """Captions give the sexes as "female" and "male", so those two labels stand for the usual words."""
    is_usual = recipe.female == ["female"] or recipe.sex in (HEADING, SHEET)
    return Vocabulary() if is_usual else Vocabulary(tuple(recipe.female), tuple(recipe.male))


def cut_region(grids: list[Grid], recipe: Recipe) -> Sheet:
    """The rows below each header. Several sheets get columns for what their names or titles say."""
    chosen = chosen_grids(grids, recipe)
    sheets = [copy for grid in chosen for copy in cut_grid(grid, recipe)]
    if len(sheets) == 1:
        return sheets[0]
    stacked = _stacked(sheets)
    if len(chosen) == 1:
        return stacked
    name, parts = stacked.free_name(SHEET), stacked.parts
    added = caption_columns(name, captions_of(parts), caption_vocabulary(recipe))
    added[f"{name} title"] = [next(iter(title_lines(part.titles, part.grid.title)), "") for part in parts]
    return stacked.with_labels({name: np.take(texts, stacked.part_of) for name, texts in added.items()})


def cut_grid(grid: Grid, recipe: Recipe) -> list[Sheet]:
    """One grid's table or its parts: the halves printed side by side, and the rows under each header."""
    own = recipe.by_sheet.get(grid.sheet or "", SheetRegion())
    region = recipe if own.header_rows is None else own
    header = [] if grid.has_names else sorted(region.header_rows or ())
    first_row = region.first_row or max(header, default=0) + 1
    further = sorted(region.further_headers or ()) if header else []
    shifts = [top - header[0] for top in further]
    last_rows = [*(top - 1 for top in further), own.last_row or recipe.last_row]
    start, sheets = min([*header, first_row]), list[Sheet]()
    top, titles = grid.once(("titles", start), lambda: _titles(grid, start))
    for shift, last_row in zip([0, *shifts], last_rows, strict=True):
        rows = _Rows(
            start + shift if shift else top,
            tuple(row + shift for row in header),
            first_row + shift,
            last_row,
            tuple(own.same_as.items()),
        )
        cut = partial(_cut, grid, rows, titles, recipe)
        columns = recipe.first_column, recipe.last_column, recipe.side_by_side
        # A workbook's sheets are each cut to be compared, and again for every answer that is tried.
        key = rows, columns, tuple(recipe.skip_rows), recipe.hidden == "skip"
        sheets += grid.once(key, cut) if len(grid.cells) <= _LONGEST_KEPT else cut()
    if not any(map(len, sheets)):
        raise InputError(Message("layout.no_rows", file=grid.label))
    return sheets


def _titles(grid: Grid, start: int) -> tuple[int, tuple[tuple[str, ...], ...]]:
    """The row after the figures of any table above this one, and the lines from there to its header."""
    above, lines = grid.cells.loc[: start - 1][-_ROWS_SEARCHED:], list[tuple[str, ...]]()
    for number, row in zip(above.index[::-1], above.to_numpy().tolist()[::-1], strict=True):
        if len({cell for cell in row if has_value(cell) and not is_period(cell)}) > 1:
            own = takewhile(lambda line: not is_note(line) or CAPTION.match(line[0]), lines)
            return number + 1, tuple(own)[::-1]
        if any(row):
            lines.append(tuple(dict.fromkeys(filter(None, row))))
    return 1, tuple(lines[::-1])


def _cut(grid: Grid, rows: _Rows, titles: tuple[tuple[str, ...], ...], recipe: Recipe) -> list[Sheet]:
    header, first_row = rows.header, rows.first
    if not all(number in grid.cells.index and any(grid.cells.loc[number]) for number in header):
        raise InputError(Message("layout.empty_header", at=Location(grid.label), rows=list(header)))
    cells = grid.cells.loc[rows.top : rows.last].iloc[:, (recipe.first_column or 1) - 1 : recipe.last_column]
    if skipped := [
        *recipe.skip_rows,
        *(grid.hidden_rows if grid.hidden_rows and recipe.hidden == "skip" else ()),
    ]:
        cells = cells.drop(index=skipped, errors="ignore")
    if grid.hidden_columns and recipe.hidden == "skip":
        cells = cells.drop(columns=list(grid.hidden_columns), errors="ignore")
    filled = (cells != "").to_numpy()
    if not filled.any():
        raise InputError(Message("layout.empty", file=grid.label))
    columns = np.flatnonzero(filled.any(0) | grid.has_names)
    part, sheets = Part(grid, header, first_row, {}, titles), list[Sheet]()
    for half in np.array_split(columns, min(recipe.side_by_side, len(columns))):
        is_body = filled[:, half].any(1) & (cells.index >= first_row)
        body = cells.iloc[:, half] if len(half) < cells.shape[1] else cells
        names = sheets[0].columns[: len(half)] if sheets else None
        # A slice shares the grid's text, where a mask would copy it.
        start = int(is_body.argmax())
        sheets.append(
            _named(body[start:] if is_body[start:].all() else body[is_body], part, dict(rows.same_as), names)
        )
    return sheets


def _named(body: pd.DataFrame, part: Part, same_as: dict[str, str], names: list[str] | None) -> Sheet:
    grid = part.grid
    # Taking rows by a list would first join the chunks of every long column.
    top = grid.cells.loc[min(part.header_rows, default=1) : max(part.header_rows, default=0)]
    block = top.to_numpy()[:, grid.cells.columns.get_indexer(body.columns)]
    rows = block[top.index.get_indexer(pd.Index(part.header_rows))].tolist()
    is_quarterly = any(mentions(text, "quarter") for line in (*part.titles, *rows[:-1]) for text in set(line))
    spelt = with_quarters(rows) if is_quarterly else rows
    headings = [(name,) for name in body.columns] if grid.has_names else spanned(spelt or [_stand_in(body)])
    names = names or [same_as.get(name, name) for name in distinct_names(list(map(joined, headings)))]
    if len(set(names)) < len(names):
        names = distinct_names(names)
    part = part._replace(positions=dict(zip(names, body.columns, strict=True)))
    lines = dict(zip(names, headings, strict=True))
    sheet = Sheet(grid.label, body.set_axis(names, axis=1), (part,), np.zeros(len(body), np.int32), lines)
    again = _repeats_of(rows, body)
    return sheet.without(again, Message(REPEATED_HEADER, at=sheet.at(), rows=body.index[again]))


def _stand_in(body: pd.DataFrame) -> list[str]:
    """For a table with no header: its last column of numbers holds the values."""
    with_numbers = np.flatnonzero(body[:_ROWS_SEARCHED].map(has_value).any())
    last = max(with_numbers, default=body.shape[1] - 1)
    return [UNNAMED if position == last else "" for position in range(body.shape[1])]


def _repeats_of(header: list[list[str]], body: pd.DataFrame) -> np.ndarray:
    repeated = np.zeros(len(body), dtype=bool)
    for row in filter(any, header):
        first = next(i for i, cell in enumerate(row) if cell)
        opens_alike = (body.iloc[:, first].str.lower() == row[first].lower()).to_numpy()
        if opens_alike.any():
            is_alike = body[opens_alike].map(fold) == list(map(fold, row))
            repeated[opens_alike] |= is_alike.all(axis=1).to_numpy()
    return repeated


def _stacked(sheets: list[Sheet]) -> Sheet:
    """Headings that differ only in case or punctuation are one column."""
    spelling: dict[str, str] = {}
    pieces: dict[str, dict[int, Any]] = defaultdict(dict)
    parts, aside, headings = [], list[Aside](), dict[str, tuple[str, ...]]()
    for number, sheet in enumerate(sheets):
        known = {name: spelling.get(_letters(name), name) for name in sheet.columns}
        names = known if len(set(known.values())) == len(known) else dict(zip(known, known, strict=True))
        spelling = {_letters(name): name for name in names.values()} | spelling
        for name, texts in sheet.cells.items():
            pieces[names[str(name)]][number] = pa.array(texts)
        headings = {names[name]: lines for name, lines in sheet.headings.items()} | headings
        parts += [
            one._replace(positions={names[x]: at for x, at in one.positions.items()}) for one in sheet.parts
        ]
        aside += [one._replace(parts=one.parts + number) for one in sheet.aside]
    part_of = np.repeat(np.arange(len(sheets)), list(map(len, sheets)))
    blanks = [pa.repeat(pa.scalar("", pa.large_string()), len(sheet)) for sheet in sheets]
    # Arrow stacks hundreds of short pieces far sooner than pandas aligns them.
    columns = {
        name: _one_array([own.get(n, blank) for n, blank in enumerate(blanks)])
        for name, own in pieces.items()
    }
    cells = pa.table(columns).to_pandas().set_axis(np.concatenate([one.cells.index for one in sheets]))
    return replace(Sheet(sheets[0].label, cells, tuple(parts), part_of, headings), aside=tuple(aside))


def _one_array(pieces: list[Any]) -> pa.Array:
    return pa.concat_arrays([chunk for one in pieces for chunk in getattr(one, "chunks", [one])])


def _letters(name: str) -> str:
    return slug(name) + "%" * ("%" in name)


def captions_of(parts: tuple[Part, ...]) -> list[str]:
    """The sheets' names or, where those only number them, the lines of their titles that differ."""
    names = [part.grid.sheet or "" for part in parts]
    if len({re.sub(r"(?<!\d)\d{1,3}(?!\d)|\W", "", name) for name in names}) == len(set(names)):
        return names
    lines = [[joined([part.grid.title]), *map(joined, part.titles)] for part in parts]
    shared = set.intersection(*(set(map(without_number, own)) for own in lines))
    titles = [" ".join(line for line in own if without_number(line) not in shared) for own in lines]
    return titles if len(set(titles)) == len(set(names)) else names
