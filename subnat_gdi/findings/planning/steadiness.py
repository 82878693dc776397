"""Whether a choice of places would stand on the period before, where no precision can tell how sure it is."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.findings.planning.criterion import Criterion, firm_in_all
from subnat_gdi.findings.planning.evidence import Evidence
from subnat_gdi.findings.planning.needs import measure_needs
from subnat_gdi.findings.planning.shortlist import UNASSESSED
from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.reading.cells.periods import read_period

_STEADY_SHARE = 0.75


def in_period_before(
    evidence: Evidence, criterion: Criterion, chosen: pd.DataFrame, notes: Notes
) -> list[Message]:
    """How many of the chosen places were also the worst in the period before, if all had figures then.

    Where many were not, and the periods are parts of years, a warning offers to average them.
    """
    panel = evidence.panel
    if len(chosen) < 2 or not (chosen["certainty"] == UNASSESSED).all():
        return []
    is_earlier = (panel.layer < criterion.layer) & (panel.cells["group"] == criterion.group).to_numpy()
    is_earlier &= firm_in_all(evidence, criterion.scales, criterion.side)
    layer = int(panel.layer[is_earlier].max(initial=-1))
    year, places = panel.years[layer // len(panel.groups)], panel.place[chosen["cell"]]
    if not year or not np.isin(places, panel.place[is_earlier & (panel.layer == layer)]).all():
        return []
    before = measure_needs(evidence, replace(criterion, year=year, layer=layer))
    worst = panel.place[before.cells[before.in_need & (before.columns["rank"] <= len(chosen))]]
    kept = int(np.isin(places, worst).sum())
    if kept == len(chosen):
        return [Message("plan.period_before.all", year=year)]
    said: dict[str, Any] = {"year": year, "count": kept, "total": len(chosen)}
    period = read_period(year)
    if kept < _STEADY_SHARE * len(chosen) and period and period.part != "year":
        average = Remedy(Message("plan.average_each_year"), {"average": "year"})
        notes.warn(Message("plan.period_before", remedies=[average], **said))
    return [Message("plan.period_before", **said)]
