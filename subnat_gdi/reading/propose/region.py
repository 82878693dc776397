"""Where the table is: its header, its first row, and any halves or like sheets that continue it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from subnat_gdi.messages import Location, Message, Remedy
from subnat_gdi.reading.cells.headings import joined
from subnat_gdi.reading.cells.labels import is_sex_or_total, names_a_sex
from subnat_gdi.reading.cells.numbers import is_figure
from subnat_gdi.reading.cells.sexes import Vocabulary
from subnat_gdi.reading.cells.sides import side_in
from subnat_gdi.reading.decision import Decision, doubtful, likely, proved, undecided
from subnat_gdi.reading.propose.header import Header, find_header
from subnat_gdi.reading.propose.label_columns import figure_columns
from subnat_gdi.reading.propose.stacked import stacked_tables
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.read.across import split_period
from subnat_gdi.reading.read.region import chosen_grids, cut_grid
from subnat_gdi.reading.recipe import Recipe, remedy
from subnat_gdi.reading.sheet import Sheet, matches
from subnat_gdi.sources.grid import Grid
from subnat_gdi.text.names import slug
from subnat_gdi.text.vocabulary import mentions

_CONTINUED = re.compile(r"(?i)\s*(?:#\d+|\.\d|_\d|\(?cont\w*'?d?\.?\)?)$")
_LEAST_LIKENESS = 0.75


def propose_header(view: TableView) -> Iterator[Decision]:
    recipe, (grid, *others) = view.recipe, chosen_grids(view.steps.grids, view.recipe)
    if grid.has_names:
        return
    found = header_of(grid, recipe)
    if view.is_open("header_rows"):
        evidence = Message("layout.header", at=view.at(), rows=found.rows, count=len(found.rows))
        yield likely(evidence if found.rows else None, *_other_headers(grid, found), header_rows=found.rows)
    elif tuple(recipe.header_rows) != found.rows:
        return
    if found.code_row and view.is_open("code_row"):
        yield likely(
            Message("reading.codes_over_labels", at=view.at(), row=found.code_row), code_row=found.code_row
        )
    if (skipped := range(max(found.rows, default=0) + 1, found.start)) and view.is_open("first_row"):
        evidence = Message("layout.further_header", at=view.at(), rows=skipped, count=len(skipped))
        yield likely(evidence if found.rows else None, first_row=found.start)
    if found.further and view.is_open("further_headers"):
        evidence = Message("reading.further_headers", at=view.at(), rows=found.further)
        yield likely(evidence, further_headers=found.further)
    if found.last_row:
        yield _above_other_tables(grid, found, last_row=found.last_row)
    if others and view.is_open("by_sheet"):
        first = sheet_under(found, grid, recipe)
        regions = {other.sheet: _where_it_differs(other, found, first, recipe) for other in others}
        yield likely(None, by_sheet={name: own for name, own in regions.items() if own})
        headers = ((other, header_of(other, recipe)) for other in others)
        yield from (_above_other_tables(other, own) for other, own in headers if own.last_row)


def _above_other_tables(grid: Grid, header: Header, **changes: Any) -> Decision:
    at = Location(grid.label, row=(header.last_row or 0) + 1, sheet=grid.sheet)
    return doubtful(Message("reading.tables_below", at=at), **changes)


def header_of(grid: Grid, recipe: Recipe) -> Header:
    return tables_in(grid, recipe)[0]


def tables_in(grid: Grid, recipe: Recipe) -> list[Header]:
    """The header of each table on a grid. A recipe that points at rows has only one."""
    if grid.has_names:
        return [Header()]

    def above(last_row: int | None) -> list[Header]:
        window = last_row, recipe.first_column, recipe.last_column, tuple(recipe.skip_rows)
        cells = grid.cells.loc[:last_row].iloc[:, (recipe.first_column or 1) - 1 : recipe.last_column]
        inside = Grid(grid.label, cells)
        return grid.once(window, lambda: stacked_tables(inside, find_header(inside, None, recipe.skip_rows)))

    rows, end = tuple(recipe.header_rows), recipe.last_row
    tables = [one for one in above(None) if one.rows == rows] if rows else []
    if tables and end:
        tables = [replace(tables[0], last_row=None, further=tuple(x for x in tables[0].further if x < end))]
    elif not tables:
        tables = [replace(above(end)[0], last_row=None)] if rows or end else above(None)
    return [_labels_under_codes(grid, tables[0], recipe), *tables[1:]]


def sheet_under(header: Header, grid: Grid, recipe: Recipe) -> Sheet:
    return cut_grid(
        grid, recipe.changed({"header_rows": [], "further_headers": [], **header.keys, "by_sheet": {}})
    )[0]


def _labels_under_codes(grid: Grid, header: Header, recipe: Recipe) -> Header:
    """A row of codes gives way to the labels below it, unless the study names a column by its code."""
    if len(header.rows) != 1 or header.rows[0] + 1 not in grid.cells.index:
        return header
    row = header.rows[0]
    pairs = [
        pair for pair in zip(*grid.cells.loc[row : row + 1].to_numpy().tolist(), strict=True) if any(pair)
    ]
    codes, labels = [code for code, _ in pairs], [label for _, label in pairs]
    coded = [label for code, label in pairs if re.fullmatch(r"\S*\d\S*", code) and not split_period(code)[0]]
    if not all(code and label and " " not in code and label[0] != "#" for code, label in pairs) or any(
        map(is_figure, labels)
    ):
        return header
    tells_more = sum(map(names_a_sex, labels)) > 1 or len(set(coded)) >= len(pairs) / 2
    named = [*recipe.key_columns, *recipe.keep, *(cut.column for cut in recipe.extract.values())]
    named += [term.strip() for text in recipe.columns.values() for term in re.split("[+`-]", text)]
    is_named = any(matches(code, name) for name in set(named) - set(labels) for code in codes)
    if not tells_more or is_named or any(map(names_a_sex, codes)):
        return header
    return replace(header, rows=(row + 1,), start=max(header.start, row + 2), code_row=row, further=())


def _other_headers(grid: Grid, found: Header) -> list[Remedy]:
    """The header with a row more or a row less."""
    rows = list(found.rows) or [found.start]
    options = [[*rows, rows[-1] + 1], [rows[0] - 1, *rows], rows[1:], rows[:-1], rows[-1:], [rows[-1] + 1]]
    filled = {tuple(own) for own in options if own and all(n in grid.cells.index for n in own)} - {found.rows}
    labels = {own: Message("reading.header_in", rows=own) for own in sorted(filled, key=len)}
    return [remedy(label, header_rows=list(own)) for own, label in labels.items()]


def _where_it_differs(grid: Grid, usual: Header, first: Sheet, recipe: Recipe) -> dict[str, Any]:
    header = header_of(grid, recipe)
    last_row = header.last_row or (int(grid.cells.index[-1]) if usual.last_row else None)
    region = {} if header == usual else {"header_rows": [], **replace(header, last_row=last_row).keys}
    same_as = alike_headings(sheet_under(header, grid, recipe), first)
    return region | ({"same_as": same_as} if same_as else {})


def alike_headings(own: Sheet, first: Sheet) -> dict[str, str]:
    """The first sheet's name for each column that a later one heads a little differently.

    Columns of labels go by their order. Those of figures must name the same sex and the same numbers.
    """
    names = [sheet.parts[0].grid.sheet or "" for sheet in (own, first)]
    if all(map(is_sex_or_total, names)) and len(own.columns) == len(first.columns):
        pairs = zip(own.columns, first.columns, strict=True)
        return {x: y for x, y in pairs if x not in first.columns and split_period(x)[0] == split_period(y)[0]}
    figures = [figure_columns(sheet) for sheet in (own, first)]
    labels = [
        [x for x in sheet.columns if x not in theirs]
        for sheet, theirs in zip((own, first), figures, strict=True)
    ]
    ours, theirs = set(map(slug, own.columns)), set(map(slug, first.columns))
    same = {x: y for x, y in zip(*labels, strict=False) if slug(x) not in theirs and slug(y) not in ours}
    stems = [{slug(split_period(name)[1]): split_period(name)[1] for name in some} for some in figures]
    free = [stem for key, stem in stems[1].items() if key not in stems[0]]
    for name in figures[0]:
        period, stem = split_period(name)
        near = [] if slug(stem) in stems[1] else [other for other in free if _are_alike(stem, other)]
        if len(near) == 1:
            same[name] = joined([period, near[0]])
    return same


def _are_alike(one: str, other: str) -> bool:
    (ours, rest), (theirs, other_rest) = _gist(one), _gist(other)
    if ours != theirs:
        return False
    # "Literate" and "Illiterate" are near in spelling, and so words must start alike.
    starts = [{word[:2] for word in own.split("_")} for own in (rest, other_rest)]
    is_within = starts[0] <= starts[1] or starts[1] <= starts[0]
    return is_within and SequenceMatcher(None, rest, other_rest).ratio() >= _LEAST_LIKENESS


@lru_cache(maxsize=4096)
def _gist(heading: str) -> tuple[tuple[object, ...], str]:
    """What two like headings must have in common, and the rest of this one."""
    rest = slug(side_in(re.sub(r"\(\d\)|[¹²³⁴-⁹]", "", heading), Vocabulary())[1])
    said = (mentions(heading, word) for word in ("female", "male", "total", "percent"))
    return (*said, *re.findall(r"\d+", rest)), rest


def propose_hidden_cells(view: TableView) -> Iterator[Decision]:
    """Hidden rows and columns may be private or stale, or under a filter left on. Only the user knows."""
    grids = chosen_grids(view.steps.grids, view.recipe)
    grid = next((own for own in grids if own.hidden_rows or own.hidden_columns), None)
    if grid and view.is_open("hidden"):
        ways = [remedy(Message("layout.leave_them_out"), hidden="skip")]
        ways.append(remedy(Message("reading.as_it_is"), hidden="read"))
        at, rows = Location(grid.label, sheet=grid.sheet), sorted(grid.hidden_rows)
        if rows:
            yield undecided(Message("reading.hidden_rows", at=at, rows=rows, remedies=ways))
        else:
            numbers = [column + 1 for column in sorted(grid.hidden_columns)]
            yield undecided(Message("reading.hidden_columns", at=at, columns=numbers, remedies=ways))


def propose_halves(view: TableView) -> Iterator[Decision]:
    """A long list printed in two or three runs side by side repeats its headings over other places."""
    if not view.is_open("side_by_side"):
        return
    sheet = view.steps.region(view.recipe)
    names = list(sheet.parts[0].positions)
    stems = [slug(_CONTINUED.sub("", joined(sheet.headings[name]))) for name in names]
    for copies in (4, 3, 2):
        width = len(names) // copies
        if width > 1 and stems == stems[:width] * copies and any(stems):
            figures = figure_columns(sheet)
            label = next((n for n in reversed(range(width)) if names[n] not in figures), None)
            lists = [set(sheet.cells[name]) - {""} for name in names[label::width]]
            if label is not None and all(lists) and len(lists[0] & lists[1]) <= len(lists[1]) / 3:
                yield proved(
                    Message("reading.side_by_side", at=view.at(), number=copies), side_by_side=copies
                )
                return
