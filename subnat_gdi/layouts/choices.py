"""The settings of a table as detection fills them in."""

from dataclasses import dataclass, field
from typing import Any

from subnat_gdi.layouts.sexes import Vocabulary
from subnat_gdi.messages import Message, Notes
from subnat_gdi.study import Study, Table


@dataclass
class Choices:
    """`table` starts as the study states it. What the study states is never chosen again."""

    table: Table
    study: Study
    notes: Notes = field(default_factory=Notes)
    made: dict[str, Any] = field(default_factory=dict)
    # A table whose unit is named, by the study or by a column called "unit", gets only the keys it needs.
    unit_is_given: bool = False

    def __post_init__(self) -> None:
        self._stated = set(self.table.model_fields_set)

    def is_open(self, *keys: str) -> bool:
        """Whether the study leaves all these settings to detection."""
        return self._stated.isdisjoint(keys)

    def choose(self, reason: Message | None, **settings: Any) -> None:
        self.made |= settings
        self.table = self.table.model_copy(update=settings)
        if reason:
            self.notes.remark(reason)

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_for(self.table, self.study)


def vocabulary_for(table: Table, study: Study) -> Vocabulary:
    if table.female or not study.compare:
        return Vocabulary(tuple(table.female), tuple(table.male))
    return Vocabulary((study.sides.female,), (study.sides.male,))
