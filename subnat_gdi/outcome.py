"""Everything a run found, as the analysis hands it to the outputs."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.findings.budget import Allocation
from subnat_gdi.messages import Language, Notes
from subnat_gdi.messages.terms import INVENTED
from subnat_gdi.panel.model import Panel
from subnat_gdi.study import Study

if TYPE_CHECKING:
    from subnat_gdi.geography.join import Join


@dataclass
class Outcome:
    """
    comparisons  the GDI, if any, then each GPI
    indices      the sister indices, a row for each cell
    findings     by table, then by indicator: frames whose `cell` column points into the panel
    """

    study: Study
    panel: Panel
    notes: Notes
    comparisons: dict[str, Comparison]
    indices: dict[str, pd.DataFrame]
    findings: dict[str, dict[str, pd.DataFrame]] = field(default_factory=dict)
    allocation: Allocation | None = None
    join: Join | None = None

    def found(self, table: str, indicator: str) -> pd.DataFrame | None:
        return self.findings.get(table, {}).get(indicator)

    def stacked(self, table: str) -> pd.DataFrame:
        frames = [frame.assign(indicator=name) for name, frame in self.findings.get(table, {}).items()]
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()

    @cached_property
    def audit(self) -> pd.DataFrame:
        return self.stacked("audit")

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
