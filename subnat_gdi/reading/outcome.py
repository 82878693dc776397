"""What came of reading one table: its observations and the account of them, or its open question."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Notes, Words
from subnat_gdi.reading.decision import Decision
from subnat_gdi.reading.layout import Layout
from subnat_gdi.reading.observations import Observations
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.read.placing import Placed
from subnat_gdi.reading.read.region import chosen_grids
from subnat_gdi.reading.read.wordings import titles_of
from subnat_gdi.reading.recipe import Recipe
from subnat_gdi.reading.sheet import Aside
from subnat_gdi.reading.summary import country_of, summarise
from subnat_gdi.reading.verify import checks
from subnat_gdi.reading.verify.cells import unused_columns
from subnat_gdi.sources.grid import Grid


@dataclass(eq=False)
class Reading:
    """
    view       the file as the recipe reads it. With a question open, the recipe has what was settled before
    decisions  how each key came by its value, in order
    placed     the verified reading; None while a question is open
    questions  what must be answered first. Each remedy that leaves no value open has been tried, and reads
    """

    view: TableView
    decisions: list[Decision]
    placed: Placed | None = None
    questions: list[Words] = field(default_factory=list)

    @property
    def recipe(self) -> Recipe:
        return self.view.recipe

    @property
    def grids(self) -> list[Grid]:
        """The sheets that are read."""
        try:
            return chosen_grids(self.view.steps.grids, self.recipe)
        except InputError:
            return self.view.steps.grids[:1]

    @property
    def titles(self) -> list[str]:
        return titles_of(self.view.sheet, self.recipe) if self.placed else []

    @cached_property
    def country(self) -> str | None:
        return country_of(self.placed.observations) if self.placed else None

    @cached_property
    def summary(self) -> Message | None:
        return summarise(self.placed.observations, self.country) if self.placed else None

    @property
    def aside(self) -> list[Aside]:
        if not self.placed:
            return []
        listing = self.placed.listing
        return [*listing.table.rows.aside, *listing.table.columns.aside, *listing.aside]

    @cached_property
    def warnings(self) -> list[Words]:
        found: list[Words] = [warning for grid in self.grids for warning in grid.warnings]
        found += [one.evidence for one in self.decisions if one.evidence and one.warns]
        found += [one.reason for one in self.aside if one.warns]
        if self.placed:
            found += checks.warnings(
                self.view.steps.region(self.recipe), self.placed, self.view.roll, self.recipe
            )
        return list(dict.fromkeys(found))

    @cached_property
    def remarks(self) -> list[Words]:
        """Why each decision was made, and what became of the cells that were not read."""
        found: list[Words] = [remark for grid in self.grids for remark in grid.remarks]
        found += [one.evidence for one in self.decisions if one.evidence and not one.warns]
        found += [one.reason for one in self.aside if not one.warns]
        return list(dict.fromkeys([*found, *(self._account(self.placed) if self.placed else ())]))

    def _account(self, placed: Placed) -> list[Message]:
        listing, at, arrangement = placed.listing, self.view.at(), placed.arrangement
        shown, told = listing.names.shown, {key for one in self.decisions for key in one.changes}
        found = [
            Message("layout.told_apart", at=at, count=len(listing.table.rows), keys=self.recipe.key_columns)
        ]
        if unused := unused_columns(listing, self.recipe):
            found.append(Message("layout.unused", at=at, columns=unused))
        named = {
            "layout.totals": shown[~arrangement.is_unit & ~arrangement.left_out],
            "reading.left_out": shown[
                arrangement.left_out & ("not_places" not in told or bool(self.recipe.detect))
            ],
            "layout.spare_totals": shown[listing.place_of[placed.spare]],
        }
        for code, labels in named.items():
            if names := [label or Message("layout.blank") for label in dict.fromkeys(labels)]:
                found.append(Message(code, at=at, count=len(names), names=names))
        return found

    def observations(self, notes: Notes) -> Observations:
        """What the table says, with its reasons and warnings told. An open question is raised."""
        if not self.placed or not self.summary:
            raise InputError(*self.questions)
        for remark in self.remarks:
            notes.remark(remark)
        for warning in self.warnings:
            notes.warn(warning)
        layout = Layout(self.recipe, tuple(self.decisions), tuple(self.remarks), self.summary, self.country)
        return replace(self.placed.observations, layout=layout)
