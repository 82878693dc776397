"""What the charts of the findings and of the overview need, beside the indicators' own blocks."""

from typing import Any

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.findings.verdicts import TESTED
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, quantities
from subnat_gdi.report.editor import other_claim, story_of
from subnat_gdi.report.ordering import subject_of
from subnat_gdi.report.page.measures import arms
from subnat_gdi.report.page.packing import Block

_NEUTRAL = "#7b818c"


def overall(outcome: Outcome, name: str) -> dict[str, Any]:
    """An indicator's overall figure, with its lowest and highest usable ones, and what it says in words."""
    values, comparison = quantities.values_of(outcome, name), outcome.comparisons.get(name)
    told = story_of(outcome).subject
    subject = subject_of(outcome, name, told.place)
    whole, units = subject.cell, subject.units[np.isfinite(values[subject.units])]
    ends = (
        dict.fromkeys(units[[values[units].argmin(), values[units].argmax()]].tolist()) if len(units) else {}
    )
    colours, band = [_NEUTRAL] * 3, None
    if comparison:
        below, above = (arm["colour"] for arm in arms(outcome, comparison))
        colours, centres = [_NEUTRAL, above, below], comparison.centre[[whole, *units]]
        band = [edge * next(iter(centres[np.isfinite(centres)]), 1) for edge in comparison.band]
    return {
        "key": name,
        "label": outcome.language.say(outcome.label(name)),
        "year": subject.year,
        "group": subject.group,
        "total": values[whole] if np.isfinite(values[whole]) else None,
        "ends": [
            {
                "value": values[cell],
                "colour": colours[int(comparison.band_position[cell]) if comparison else 0],
            }
            for cell in ends
        ],
        "band": band,
        "sentence": outcome.language.say(naming.capital(other_claim(outcome, told, name))),
    }


def add_findings(block: Block, outcome: Outcome) -> None:
    rows = outcome.audit.loc[[finding.row for finding in story_of(outcome).findings]]
    described = []
    for position, row in enumerate(rows.itertuples()):
        parts = _parts(outcome, row)
        described.append(_finding(outcome, row, parts))
        block.add(f"marked_{position}", _marked(outcome, row, parts), running=True)
    block.describe(findings=described)


def _parts(outcome: Outcome, row: Any) -> Array:
    """The cells that a finding's average is made of; none where its parts are the GDI's dimensions."""
    if row.verdict == "dimension_offset":
        return np.array([], dtype=int)
    split = next(s for s in outcome.panel.splits if s.across == row.across and row.cell in s.parents)
    return split.children[split.parents[split.slot] == row.cell]


def _finding(outcome: Outcome, row: Any, parts: Array) -> dict[str, Any]:
    panel = outcome.panel
    finding = {"indicator": row.indicator, "cell": row.cell, "across": row.across}
    finding["tested"] = row.evidence == TESTED
    if len(parts) and panel.place[parts[0]] == panel.place[row.cell]:
        finding["groupCells"] = parts.tolist()
    elif len(parts):
        finding["depth"] = int(panel.depth[parts[0]])
    return finding


def _marked(outcome: Outcome, row: Any, parts: Array) -> Array:
    """The parts on which a verdict rests."""
    units = outcome.findings.audit_units.get(row.indicator)
    if units is None:
        return parts[:0]
    own = units["cell"].to_numpy()[units["aggregate"].to_numpy() == row.cell]
    return np.sort(own[np.isin(own, parts, kind="table")])
