"""Everything a run found, as the analysis hands it to the outputs."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.concepts.wording import UNNAMED
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.estimates.family import IndexFigures
from subnat_gdi.findings.found import Findings, stacked
from subnat_gdi.findings.hidden import people_caveat
from subnat_gdi.findings.planning.evidence import Evidence
from subnat_gdi.findings.planning.plan import Plan, usual_plan
from subnat_gdi.findings.reconciliation import statement
from subnat_gdi.findings.verdicts import Summariser
from subnat_gdi.messages import Language, Message, Notes, Words
from subnat_gdi.messages.terms import plural
from subnat_gdi.panel.model import Panel
from subnat_gdi.places import gazetteer
from subnat_gdi.places.hierarchy import UNNAMED_NATION
from subnat_gdi.study import Study
from subnat_gdi.text.vocabulary import mentions

if TYPE_CHECKING:
    from subnat_gdi.geography.join import Join


@dataclass
class Outcome:
    """
    comparisons  the GDI, if any, then each GPI
    indices      the sister indices, a row for each cell
    """

    study: Study
    panel: Panel
    notes: Notes
    comparisons: dict[str, Comparison]
    indices: dict[str, IndexFigures]
    findings: Findings = field(default_factory=Findings)
    join: Join | None = None
    plan: Plan | None = None
    # Each place's story, and each measure's subject in a place, once the report has worked them out.
    subjects: dict[tuple[str, int], Any] = field(default_factory=dict, init=False, repr=False)
    stories: dict[int, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def audit(self) -> pd.DataFrame:
        """Every indicator's audit rows."""
        return stacked(self.findings.audit)

    def audit_summaries(self, rows: pd.DataFrame) -> list[Message]:
        """Audit rows in plain words. They need an `indicator` column."""
        if rows.empty:
            return []
        summaries, places = np.empty(len(rows), dtype=object), self._places(rows)
        records = list(rows.itertuples())
        for name, positions in rows.groupby("indicator").indices.items():
            found, own = self.comparisons[str(name)], [records[row] for row in positions]
            summariser = Summariser(found.indicator, found.band, self.study.sides)
            summaries[positions] = summariser.summaries(own, [places[row] for row in positions])
        return summaries.tolist()

    def statements(self, rows: pd.DataFrame) -> list[Message]:
        """Reconciliation rows in plain words."""
        if rows.empty:
            return []
        located = zip(rows.itertuples(), self._places(rows), strict=True)
        return [statement(row, where, self.study.sides) for row, where in located]

    def _places(self, rows: pd.DataFrame) -> list[Words]:
        """Each row's place, year and group in words."""
        cells = rows["cell"].to_numpy(dtype=int)
        places: list[Words] = list(self.panel.describe(cells))
        national = np.flatnonzero(self.panel.place[cells] == 0)
        nation = self.nation or Message("name.all_areas")
        labels = self.panel.cells[["year", "group"]].take(cells[national]).to_numpy()
        for position, year_and_group in zip(national, labels, strict=True):
            details = list(filter(None, year_and_group))
            places[position] = Message("name.dated", what=nation, details=details) if details else nation
        return places

    @cached_property
    def country(self) -> str | None:
        """The ISO alpha-3 code of the country that the places lie in, if the study or the tables show it."""
        if self.study.country:
            return gazetteer.country_named(self.study.country) or gazetteer.country_of_code(
                self.study.country
            )
        shown = {layout.country for layout in self.panel.layouts} - {None}
        return shown.pop() if len(shown) == 1 else None

    @cached_property
    def nation(self) -> Words:
        """What the top place is called. It is blank if it has no name, or only a word such as "Total"."""
        name = self.panel.places["name"][0]
        is_national = name != UNNAMED_NATION and mentions(name, "national")
        if self.country and (is_national or gazetteer.country_named(name) == self.country):
            return Message("name.plain", name=gazetteer.country_name(self.country))
        return "" if name == UNNAMED_NATION or mentions(name, "total", "national") else name

    @cached_property
    def namesakes(self) -> Array:
        """For each place, whether another has its name."""
        return self.panel.places.duplicated(["name", "depth"], keep=False).to_numpy()

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.study, self.panel, self.comparisons, self.indices)

    def drop_empty_map(self) -> None:
        """Forget boundaries on which no figure could be shown, and say why."""
        if self.join is None:
            return
        drawn = (self.panel.depth > 0) & (self.panel.depth <= self.join.depth)
        values = [
            *(one.ratio for one in self.comparisons.values()),
            *(one.value for one in self.indices.values()),
        ]
        if not any(np.isfinite(own[drawn]).any() for own in values):
            self.notes.warn(
                Message("outcome.nothing_to_map", places=plural(self.panel.nouns[self.join.depth]))
            )
            self.join = None

    def plan_for(self, name: str) -> Plan | None:
        """The ten places furthest behind in an indicator or index, or None if none can be ranked."""
        return usual_plan(self.evidence, name)

    def people_caveat(self, name: str) -> Message | None:
        """What must be said wherever an indicator's people or shortfall are counted, if anything."""
        caveat = people_caveat(self.comparisons[name].indicator) if name in self.comparisons else None
        return Message(caveat.code, **caveat.values) if caveat else None

    @property
    def language(self) -> Language:
        """The language of all that a reader sees."""
        return self.study.speech

    @property
    def title(self) -> Words:
        sides = self.study.sides
        if self.study.title:
            return self.study.title
        if sides.are_sexes:
            return Message("outcome.title.sexes")
        return Message("outcome.title.groups", first=sides.female, second=sides.male)

    @property
    def disclaimer(self) -> Words:
        return Message("outcome.invented") if self.study.invented else ""

    @property
    def has_gpi(self) -> bool:
        return any(name != GDI for name in self.comparisons)

    def is_unnamed(self, name: str) -> bool:
        """Whether neither the file nor the study says what an indicator measures."""
        return name == UNNAMED and self.evidence.label(name) == name.capitalize()

    def label(self, name: str) -> Words:
        """What a reader calls a measure. A bare code gives way to the words for its concept.

        The code stays beside those words where another indicator has the same concept.
        """
        label, comparison = self.evidence.label(name), self.comparisons.get(name)
        if self.is_unnamed(name):
            return Message("name.unnamed")
        is_code = label == name and name.isascii() and name.isupper() and " " not in name
        if not (is_code and comparison and comparison.indicator.names_sides):
            return label
        meaning = comparison.indicator.meaning
        if not meaning.concept or meaning.form == "ratio" or self.study.settings_for(name).label:
            return label
        words = Message("name.capital", words=Message(f"concept.{meaning.concept}"))
        alike = sum(one.indicator.meaning.concept == meaning.concept for one in self.comparisons.values())
        return words if alike == 1 else Message("name.dated", what=words, details=[name])
