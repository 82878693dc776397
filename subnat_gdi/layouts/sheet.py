"""A table with named columns, and the study's edits to its rows and keys."""

import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd

from subnat_gdi.errors import InputError, quoted
from subnat_gdi.layouts.header import name_columns
from subnat_gdi.messages import Notes
from subnat_gdi.sources.grid import read_grid
from subnat_gdi.study import Table
from subnat_gdi.text.choices import did_you_mean
from subnat_gdi.text.names import fold, slug, unpadded


@dataclass(frozen=True)
class Sheet:
    """`cells` holds text, indexed by row number."""

    label: str
    cells: pd.DataFrame
    separator: str | None = None

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def find(self, wanted: str) -> str | None:
        """The column meant, whatever its case or spacing. A * stands for any text."""
        for found in (
            [name for name in self.columns if name == wanted],
            [name for name in self.columns if fold(name) == fold(wanted)],
            [name for name in self.columns if "*" in wanted and matches(name, wanted)],
            [name for name in self.columns if "*" not in wanted and _spaced(name) == _spaced(wanted)],
        ):
            if len(found) > 1:
                raise InputError(f'{self.label}: "{wanted}" fits several columns: {quoted(found)}. Name one.')
            if found:
                self.refuse_if_repeated(found[0])
                return found[0]
        return None

    def refuse_if_repeated(self, column: str) -> None:
        twin = f"{column} #2"
        if twin in self.cells and not self.cells[twin].equals(self.cells[column]):
            raise InputError(f'{self.label} has two different columns called "{column}". Rename one.')

    def column(self, wanted: str) -> str:
        found = self.find(wanted)
        if found is None:
            raise InputError(f'{self.label} has no column "{wanted}". {did_you_mean(wanted, self.columns)}')
        return found

    def named(self, given: str | None, *usual: str) -> str | None:
        """The column given or, with none given, the first that has a usual name."""
        if given:
            return self.column(given)
        by_slug = {slug(name): name for name in reversed(self.columns)}
        return next((self.column(by_slug[name]) for name in usual if name in by_slug), None)


def _spaced(name: str) -> str:
    return re.sub(r"[\s_]+|(?<=\w)-(?=\w)", " ", fold(name))


def matches(text: str, pattern: str) -> bool:
    return fnmatchcase(unpadded(text), re.sub(r"[\[?]", r"[\g<0>]", unpadded(pattern)))


def read_sheet(table: Table, notes: Notes) -> Sheet:
    grid = read_grid(table, notes)
    return Sheet(grid.label, name_columns(grid, table, notes), grid.separator)


def read_list(source: Path | pd.DataFrame, *needed: str) -> Sheet:
    """A small helper table, such as aliases, whose header is the row that names the needed columns."""
    table, quiet = Table(path=source), Notes()
    grid = read_grid(table, quiet)
    rows = grid.cells[:50]
    header = [n for n, row in rows.iterrows() if set(needed) <= set(map(slug, row))]
    if not grid.has_names and not header:
        raise InputError(f"{grid.label} needs a header with the columns {quoted(needed)}.")
    if header and not (grid.cells.loc[header[0] + 1 :] != "").any(axis=None):
        return Sheet(grid.label, pd.DataFrame(columns=list(needed), dtype="str"))
    cells = name_columns(grid, table.model_copy(update={"header_rows": header[:1]}), quiet)
    return Sheet(grid.label, cells, grid.separator)


def rows_matching(column: pd.Series, patterns: list[str]) -> pd.Series:
    return column.isin([text for text in column.unique() if any(matches(text, p) for p in patterns)])


def edit(sheet: Sheet, table: Table, notes: Notes) -> Sheet:
    """Fill down, cut keys out of longer text, and filter rows."""
    for name in map(sheet.column, table.fill_down):
        filled = sheet.cells[name].replace("", None).ffill().fillna("")
        sheet = replace(sheet, cells=sheet.cells.assign(**{name: filled}))
    for name, cut in table.extract.items():
        found = sheet.cells[sheet.column(cut.column)].str.extract(cut.pattern).iloc[:, 0]
        if found.isna().all():
            raise InputError(
                f'{sheet.label}: the pattern {cut.pattern!r} fits nothing in column "{cut.column}".'
            )
        sheet = replace(sheet, cells=sheet.cells.assign(**{name: found.fillna("").str.strip()}))
    return keep_rows(sheet, table.keep, table.drop, notes)


def keep_rows(sheet: Sheet, keep: dict[str, list[str]], drop: dict[str, list[str]], notes: Notes) -> Sheet:
    if not keep and not drop:
        return sheet
    kept = pd.Series(True, sheet.cells.index)
    for filters, keeping in ((keep, True), (drop, False)):
        for name, patterns in filters.items():
            column = sheet.cells[sheet.column(name)]
            for pattern in patterns:
                if not rows_matching(column, [pattern]).any():
                    hint = did_you_mean(pattern, column.unique())
                    problem = f'{sheet.label}: no row has "{pattern}" in column "{name}". {hint}'
                    if keeping:
                        raise InputError(problem)
                    notes.warn(problem)
            kept &= rows_matching(column, patterns) == keeping
    if not kept.any():
        raise InputError(f'{sheet.label}: no row is left after "keep" and "drop". Loosen them.')
    notes.remark(f"{sheet.label}: the filters keep {kept.sum():,} of {len(kept):,} rows.")
    return replace(sheet, cells=sheet.cells[kept])
