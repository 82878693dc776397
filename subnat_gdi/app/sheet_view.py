"""The step that shows each sheet as the user knows it, with the role of each column and row."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from subnat_gdi.app.state import Column, Row, SheetView, Window
from subnat_gdi.errors import InputError
from subnat_gdi.layouts import roles
from subnat_gdi.layouts.layout import Layout
from subnat_gdi.layouts.reader import detect_table
from subnat_gdi.messages import Location, Message, Remedy, Words
from subnat_gdi.sources.formats import read_grids
from subnat_gdi.sources.grid import Grid
from subnat_gdi.sources.source import Source, distinct_sources
from subnat_gdi.study import Study, Table

ROWS_SHOWN, COLUMNS_SHOWN = 100, 40
_LONGEST_CELL = 120


def sheet_views(study: Study, problems: Sequence[Words], windows: Sequence[Window]) -> tuple[SheetView, ...]:
    """A view of each table, with those of the study's problems that lie in it."""
    views = []
    for number, source in enumerate(distinct_sources(table.path for table in study.table)):
        table, window = study.table[number], windows[number] if number < len(windows) else Window()
        try:
            layout = detect_table(table, study)
        except InputError as error:
            views.append(SheetView(source.label, problems=error.messages))
            continue
        own = layout.questions or [one for one in problems if _location(one).source == source.label]
        view = SheetView(source.label, layout.summary or "", tuple(own), _other_sheets(source, table, layout))
        views.append(_with_cells(view, layout, window))
    return tuple(views)


def _location(words: Words) -> Location:
    return words.at if isinstance(words, Message) and words.at else Location("")


def _other_sheets(source: Source, table: Table, layout: Layout) -> tuple[Remedy, ...]:
    read = [grid.sheet for grid in layout.grids]
    if read == [None]:
        return ()
    names = [grid.sheet for grid in read_grids(source, encoding=table.encoding, separator=table.separator)]
    # The other settings were for the sheet that is left.
    unset = {("table", key): None for key in table.model_fields_set - {"path", "encoding"}}
    return tuple(
        Remedy(Message("app.reading.read_sheet", sheet=name), unset | {("table", "sheet"): name})
        for name in names
        if [name] != read
    )


def _with_cells(view: SheetView, layout: Layout, window: Window) -> SheetView:
    fault = next((at for at in map(_location, view.problems) if at.row or at.column), Location(""))
    grid = next((one for one in layout.grids if one.sheet == fault.sheet), layout.grids[0])
    cells, marked = grid.cells, _grid_column(layout, fault.column)
    window = _clamped(window, grid)
    column_roles, row_roles = roles.column_roles(layout, grid), roles.row_roles(layout, grid)

    shown = set(range(window.column, min(window.column + COLUMNS_SHOWN, window.columns)))
    positions = sorted(shown | ({cells.columns.get_loc(marked)} if marked in cells else set()))
    columns = []
    for position in positions:
        name = cells.columns[position]
        choices = tuple(roles.remedies_for_column(layout, grid, name))
        # Until the questions are answered, it is not known that a column goes unused.
        role = "unknown" if layout.questions and column_roles[name] == "ignored" else column_roles[name]
        columns.append(Column(_letters(position), role, name == marked, choices))

    # Headings stay on view wherever the window is, and so does the row at fault.
    always = [fault.row, *(layout.sheet.header.rows if layout.sheet else ())]
    numbers = cells.index[window.row : window.row + ROWS_SHOWN].union(cells.index.intersection(always))
    rows = []
    if grid.has_names:
        rows.append(Row(0, "header", tuple(cells.columns[positions]), False, ()))
    for number, *texts in cells.loc[numbers].iloc[:, positions].itertuples():
        role = row_roles.get(number, "data")
        choices = tuple(roles.remedies_for_row(layout, grid, number, role))
        cut = tuple(text[:_LONGEST_CELL] for text in texts)
        rows.append(Row(number, role, cut, number == fault.row, choices))
    return replace(view, sheet=grid.sheet, columns=tuple(columns), rows=tuple(rows), window=window)


def _clamped(window: Window, grid: Grid) -> Window:
    rows, columns = grid.cells.shape
    return Window(
        window.row if window.row < rows else 0, window.column if window.column < columns else 0, rows, columns
    )


def _grid_column(layout: Layout, name: str | None) -> Any:
    """The grid's column that a named one was read from, if any."""
    if layout.sheet is None or name is None:
        return None
    positions = layout.sheet.positions
    return next((positions[one] for one in sorted(layout.sheet.sources_of(name)) if one in positions), None)


def _letters(position: int) -> str:
    """
    >>> [_letters(position) for position in (0, 25, 26, 702)]
    ['A', 'Z', 'AA', 'AAA']
    """
    before, last = divmod(position, len(ascii_uppercase))
    return (_letters(before - 1) if before else "") + ascii_uppercase[last]
