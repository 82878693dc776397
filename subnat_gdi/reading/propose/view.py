"""What a proposal may look at."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Location
from subnat_gdi.reading.cells.sexes import Vocabulary
from subnat_gdi.reading.propose.profile import Profile
from subnat_gdi.reading.read.across import Labelled
from subnat_gdi.reading.read.listing import Listing
from subnat_gdi.reading.read.placing import PlacePaths
from subnat_gdi.reading.read.steps import Steps
from subnat_gdi.reading.recipe import Recipe
from subnat_gdi.reading.sheet import Sheet
from subnat_gdi.reading.verify.roll import Roll
from subnat_gdi.study import Study
from subnat_gdi.text.names import slug

_Made = TypeVar("_Made")


@dataclass(frozen=True)
class Context:
    """All that the rest of a study says which bears on how a table is read.

    compare     the two groups that are compared in place of the sexes
    levels      how many levels it names; 0 if it names none
    is_one_of_several  whether it has other tables
    cost        the column that its budget takes as the cost
    has_ratios  whether it calls any indicator a published ratio
    other_levels  the levels that its tables say they are of
    """

    compare: tuple[str, str] | None = None
    levels: int = 0
    is_one_of_several: bool = False
    cost: str | None = None
    has_ratios: bool = False
    other_levels: frozenset[str] = frozenset()

    @classmethod
    def of(cls, study: Study) -> "Context":
        cost = study.budget.cost if study.budget and isinstance(study.budget.cost, str) else None
        concepts = {one.concept for one in (study.all_indicators, *study.indicator.values())}
        levels = frozenset(slug(table.level) for table in study.table if table.level)
        return cls(
            study.compare,
            len(study.levels),
            len(study.table) > 1,
            cost,
            "published_ratio" in concepts,
            levels,
        )


@dataclass(frozen=True)
class TableView:
    """The file as the recipe so far reads it. The recipe holds what is stated and what has been decided."""

    steps: Steps
    recipe: Recipe
    study: Context
    described: dict[Any, Any] = field(default_factory=dict)

    def is_open(self, *keys: str) -> bool:
        return self.recipe.detect and not self.recipe.states(*keys)

    def at(self, column: str | None = None) -> Location:
        return Location(self.steps.grids[0].label, column=column)

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(tuple(self.recipe.female), tuple(self.recipe.male))

    @property
    def sheet(self) -> Sheet:
        return self.steps.rows(self.recipe)

    @property
    def table(self) -> Labelled:
        return self.steps.table(self.recipe)

    @property
    def listing(self) -> Listing:
        return self.steps.listing(self.recipe)

    @property
    def arrangement(self) -> PlacePaths:
        return self.steps.arrangement(self.recipe)

    @cached_property
    def is_free(self) -> Array:
        """For each listed place, whether the recipe so far says nothing of it."""
        arrangement = self.arrangement
        return ~(
            arrangement.left_out | arrangement.is_section | self.listing.names.marking(self.recipe.places)
        )

    @property
    def profile(self) -> Profile:
        return self.describe(Profile, self.sheet)

    @property
    def roll(self) -> Roll:
        return self.describe(Roll, self.listing)

    def describe(self, kind: Callable[[Any], _Made], subject: Any) -> _Made:
        """A description of one step's result, which is made only once."""
        if (kind, subject) not in self.described:
            self.described[kind, subject] = kind(subject)
        return self.described[kind, subject]

    def reading_by(self, **changes: Any) -> "TableView":
        return (
            TableView(self.steps, self.recipe.changed(changes), self.study, self.described)
            if changes
            else self
        )
