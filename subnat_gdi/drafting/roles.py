"""The part that each column and row of a file plays in a reading, even one that stopped at a question."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from subnat_gdi.errors import InputError
from subnat_gdi.reading.outcome import Reading
from subnat_gdi.reading.read.across import Labelled
from subnat_gdi.reading.read.measures import columns_by_stem, is_ignored, parse
from subnat_gdi.reading.read.placing import PlacePaths
from subnat_gdi.reading.recipe import Recipe
from subnat_gdi.reading.sheet import Part, Sheet
from subnat_gdi.sources.grid import Grid
from subnat_gdi.study.tables import ColumnRole

_Step = TypeVar("_Step")
# The key of a recipe that gives a column each role. A later one takes precedence.
KEYS_OF_ROLES = {
    "flag": "flags",
    "indicator": "indicator",
    "group": "groups",
    "period": "period",
    "year": "year",
    "sex": "sex",
    "parent": "parents",
    "name": "name",
    "place": "unit",
}


def named_by(recipe: Recipe, key: str) -> list[str]:
    """The columns that a key names, whether it takes one or several."""
    value = getattr(recipe, key)
    return value if isinstance(value, list) else list(filter(None, [value]))


@dataclass(frozen=True)
class Roles:
    """Each step of the reading is None if the recipe does not get that far."""

    reading: Reading

    @property
    def recipe(self) -> Recipe:
        return self.reading.recipe

    def _reached(self, step: Callable[[Recipe], _Step]) -> _Step | None:
        with suppress(InputError):
            return step(self.recipe)
        return None

    @cached_property
    def table(self) -> Labelled | None:
        return self._reached(self.reading.view.steps.table)

    @cached_property
    def sheet(self) -> Sheet | None:
        return self.table.rows if self.table else self.unfiltered

    @cached_property
    def unfiltered(self) -> Sheet | None:
        """With the rows that `keep` leaves out."""
        steps = self.reading.view.steps
        labelled = self._reached(steps.labelled_rows)
        return self._reached(steps.region) if labelled is None else labelled

    @cached_property
    def arrangement(self) -> PlacePaths | None:
        return self._reached(self.reading.view.steps.arrangement)

    def parts(self, grid: Grid) -> dict[int, Part]:
        """The rectangles that are cut from a grid, by their positions in the sheet."""
        parts = () if self.sheet is None else self.sheet.parts
        return {number: part for number, part in enumerate(parts) if part.grid is grid}

    def names(self, grid: Grid) -> dict[Any, str]:
        """What the recipe calls each column of the grid that it reaches."""
        return {at: name for part in self.parts(grid).values() for name, at in part.positions.items()}

    @property
    def added_columns(self) -> list[str]:
        """The labels that have no column in the file, such as years in its headings or its sheets' names."""
        if self.sheet is None:
            return []
        own = {name for part in self.sheet.parts for name in part.positions}
        across = self.table.columns.columns if self.table else []
        return [name for name in [*self.sheet.columns, *across] if name not in own]

    @cached_property
    def stems(self) -> dict[str, str]:
        """What a measure calls each column: its heading, less any place, year or group."""
        found = columns_by_stem(self.table) if self.table else {}
        return {name: stem for stem, names in found.items() for name in names.values()}

    @cached_property
    def measures(self) -> dict[str, ColumnRole]:
        """The measure that each stem is, or is a term of."""
        found, stems = dict[str, ColumnRole](), set(self.stems.values())
        for measure in reversed(self.recipe.measures):
            with suppress(InputError):
                found |= {stem: measure for _, stem in parse(measure.column, stems, "")}
        return {stem: measure for stem, measure in found.items() if measure.field != "unused"}

    def measure(self, name: str) -> ColumnRole | None:
        return None if is_ignored(name, self.recipe) else self.measures.get(self.stems.get(name, ""))

    def of_column(self, name: str) -> str:
        """One of `KEYS_OF_ROLES`, "figure", "filter" or "ignored"."""
        found = self.table.find if self.table else str
        for role, key in reversed(KEYS_OF_ROLES.items()):
            if name in map(found, named_by(self.recipe, key)):
                return role
        recipe = self.recipe
        if self.measure(name):
            return "figure"
        if name in recipe.beside:
            return "flag"
        if name in (recipe.by, *recipe.groups_across):
            return "group"
        if recipe.years_across and self.table and name == self.table.rows.free_name("year"):
            return "year"
        cut_from = [x for x in self.added_columns if self.sheet and self.sheet.origins.get(x) == name]
        roles = (role for role in map(self.of_column, cut_from) if role != "ignored")
        return next(roles, "filter" if name in map(found, [*recipe.keep, *recipe.drop]) else "ignored")

    def labels(self, name: str) -> list[str]:
        """A column's distinct labels, with those that `keep` leaves out."""
        recipe = self.recipe.changed({"keep": {}, "drop": {}})
        with suppress(InputError):
            sheet, column = self.reading.view.steps.table(recipe).axis(name)
            texts = sheet.cells[column][sheet.has_figures] if sheet.parts else sheet.cells[column]
            return list(filter(None, texts.unique().tolist()))
        return []

    def labels_in_file(self, name: str) -> list[str]:
        """A column's distinct labels, before any is taken for the heading of a block."""
        sheet = self._reached(self.reading.view.steps.region)
        return (
            list(filter(None, sheet.factors(name)[1])) if sheet is not None and name in sheet.columns else []
        )

    def places(self, grid: Grid) -> dict[int, int]:
        """By row number, the row's place in the listing. It is empty where places run across."""
        if not self.arrangement or self.recipe.places_across:
            return {}
        listing = self.arrangement.listing
        rows, found = listing.table.rows, dict[int, int]()
        is_own = np.isin(rows.part_of, list(self.parts(grid)))
        for entry in listing.entries.values():
            listed = is_own & (entry >= 0)
            found |= zip(
                rows.cells.index[listed].tolist(), listing.place_of[entry[listed]].tolist(), strict=True
            )
        return found

    def of_rows(self, grid: Grid, numbers: list[int]) -> dict[int, str]:
        """For each of these rows: header, data, total, nation or ignored."""
        parts, places = self.parts(grid), self.places(grid)
        header = {row for part in parts.values() for row in part.header_rows}
        sheet = self.sheet
        read = () if sheet is None else sheet.cells.index[np.isin(sheet.part_of, list(parts))]

        def role(row: int) -> str:
            if row in header:
                return "header"
            if self.arrangement and (place := places.get(row)) is not None:
                depth = self.arrangement.depth[place]
                return (
                    "data"
                    if self.arrangement.is_unit[place]
                    else {-1: "ignored", 0: "nation"}.get(depth, "total")
                )
            return "data" if row in read else "ignored"

        return {row: role(row) for row in numbers}
