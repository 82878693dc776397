"""Everything a run found, as the analysis hands it to the outputs."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.estimates.family import IndexFigures
from subnat_gdi.findings.hidden import people_caveat
from subnat_gdi.findings.planning.budget import Allocation
from subnat_gdi.findings.planning.criterion import Evidence
from subnat_gdi.findings.planning.plan import Plan, make_plan
from subnat_gdi.findings.reconciliation import statement
from subnat_gdi.findings.reliability import reliable_sides
from subnat_gdi.findings.tables import Findings, stacked
from subnat_gdi.findings.verdicts import Summariser
from subnat_gdi.messages import Language, Message, Notes, Words
from subnat_gdi.messages.terms import INVENTED
from subnat_gdi.panel.model import Panel
from subnat_gdi.study import Study
from subnat_gdi.study.plan import Shortlist

if TYPE_CHECKING:
    from subnat_gdi.geography.join import Join

_USUAL_SHORTLIST = 10


class _ByName(Findings):
    """Findings for callers that still ask by a table's name."""

    outcome: Outcome

    def setdefault(self, table: str, _: Any) -> Any:
        return getattr(self, table)

    def get(self, table: str, usual: Any = None) -> Any:
        return self[table] or usual

    def __iter__(self) -> Any:
        return (name for name, _ in self.tables())

    def __getitem__(self, table: str) -> Any:
        frames, outcome = getattr(self, table), self.outcome
        if table == "audit":
            return {
                name: rows.assign(
                    summary=list(map(str, outcome.audit_summaries(rows.assign(indicator=name))))
                )
                for name, rows in frames.items()
            }
        if table == "reconciliation":
            return {
                name: rows.assign(
                    statement=list(map(str, outcome.statements(rows.assign(indicator=name))))
                ).drop(columns=["side", "noun", "label"])
                for name, rows in frames.items()
            }
        return frames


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
    findings: _ByName = field(default_factory=_ByName)
    allocation: Allocation | None = None
    join: Join | None = None
    plan: Plan | None = None

    def __post_init__(self) -> None:
        self.findings.outcome = self

    def found(self, table: str, indicator: str) -> pd.DataFrame | None:
        return getattr(self.findings, table).get(indicator)

    def stacked(self, table: str) -> pd.DataFrame:
        return stacked(self.findings[table])

    @cached_property
    def audit(self) -> pd.DataFrame:
        """Every indicator's audit rows."""
        return self.stacked("audit")

    def audit_summaries(self, rows: pd.DataFrame) -> list[Message]:
        """Audit rows in plain words. They need an `indicator` column."""
        if rows.empty:
            return []
        sides = self.study.sides
        writers = {name: Summariser(found.indicator, sides) for name, found in self.comparisons.items()}
        return [writers[row.indicator].summary(row, where) for row, where in self._located(rows)]

    def statements(self, rows: pd.DataFrame) -> list[Message]:
        """Reconciliation rows in plain words."""
        if rows.empty:
            return []
        return [statement(row, where, self.study.sides) for row, where in self._located(rows)]

    def _located(self, rows: pd.DataFrame) -> list[tuple[Any, Words]]:
        return list(zip(rows.itertuples(), self.panel.describe(rows["cell"].to_numpy()), strict=True))

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.study, self.panel, self.comparisons, self.indices)

    def plan_for(self, name: str) -> Plan | None:
        """The ten places furthest behind in an indicator or index, or None if none can be ranked."""
        if not self.evidence.firm_units(name).any():
            return None
        groups = self.panel.cells["group"][self.evidence.firm_units(name)]
        shortlist = Shortlist(
            by={name: 1}, worst=_USUAL_SHORTLIST, group=self.panel.groups[groups.cat.codes.min()]
        )
        return make_plan(self.evidence, shortlist, None, Notes())

    def people_caveat(self, name: str) -> Message | None:
        """What must be said wherever an indicator's people or shortfall are counted, if anything."""
        caveat = people_caveat(self.comparisons[name].indicator) if name in self.comparisons else None
        return Message(caveat.code, **caveat.values) if caveat else None

    def reliable_sides(self, name: str, cells: Array) -> Array:
        """Among these cells, -1 or 1 where a ratio is outside the band beyond chance; missing if untested."""
        return reliable_sides(self.comparisons[name], cells, self.study.thresholds.false_alarm)

    @property
    def language(self) -> Language:
        """The language of all that a reader sees."""
        return self.study.speech

    @property
    def title(self) -> str:
        sides = self.study.sides
        return self.study.title or (
            "Gender gaps by area" if sides.are_sexes else f"Gaps between {sides.female} and {sides.male}"
        )

    @property
    def disclaimer(self) -> str:
        return INVENTED if self.study.invented else ""

    @property
    def has_gpi(self) -> bool:
        return any(name != GDI for name in self.comparisons)

    def label(self, name: str) -> str:
        return (
            str(self.study.sides.index_label(name))
            if name in self.indices
            else self.comparisons[name].indicator.label
        )
