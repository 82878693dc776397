"""What follows the audit's findings, topic by topic."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings.digits import ratio_words
from subnat_gdi.findings.reconciliation import status_words
from subnat_gdi.findings.tables import stacked
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, story
from subnat_gdi.report.changes import tally_of_change
from subnat_gdi.report.credits import caveats
from subnat_gdi.report.opening import opening_cell
from subnat_gdi.report.plan import plan_lines

_EXAMPLES = 3
_SMALLEST_P = 0.001


@dataclass(frozen=True)
class Section:
    """`topic` is a code, by which a renderer picks or places it."""

    topic: str
    lines: list[Words]

    @property
    def heading(self) -> Message:
        return Message(f"section.{self.topic}")


def all_sections(outcome: Outcome) -> list[Section]:
    """The topics that have anything to say, in reading order."""
    names = [*outcome.comparisons, *outcome.indices]
    changes = [tally_of_change(outcome, name) for name in outcome.findings.change]
    sections = [
        Section("overall", [*(story.overview(outcome, name) for name in names), *gdi_lines(outcome)]),
        Section("direction", [*story.directions(outcome, names)]),
        Section("modelled", caveats(outcome)),
        Section("published", reconciliation_lines(outcome)),
        Section("change", list(filter(None, changes))),
        Section("widest", _widest_lines(outcome)),
        Section("clusters", cluster_lines(outcome)),
        Section("plan", plan_lines(outcome)),
    ]
    return [section for section in sections if section.lines]


def join_lines(outcome: Outcome) -> list[Words]:
    if not outcome.join:
        return []
    joined, panel = outcome.join, outcome.panel
    total, lacking = int((panel.places["depth"] == joined.depth).sum()), len(joined.unjoined_units)
    line = Message(
        "summary.join",
        joined=total - lacking,
        places=counted(total, panel.nouns[joined.depth]),
        lacking=lacking,
        polygons=counted(joined.unjoined_polygons["polygons"].sum(), "polygons"),
    )
    return [line]


def reconciliation_lines(outcome: Outcome) -> list[Words]:
    rows = stacked(outcome.findings.reconciliation)
    if rows.empty:
        return []
    counts = [
        Message("summary.how_many", number=number, what=status_words(str(status)))
        for status, number in rows["status"].value_counts().items()
        if number
    ]
    mismatches = rows[rows["status"] == "mismatch"][:_EXAMPLES]
    return [Message("summary.totals_checked", counts=counts), *outcome.statements(mismatches)]


def _in_opening_layer(outcome: Outcome, name: str, rows: pd.DataFrame) -> pd.DataFrame:
    layer = outcome.panel.layer
    return rows[layer[rows["cell"]] == layer[opening_cell(outcome, name)]]


def _widest_lines(outcome: Outcome) -> list[Words]:
    lines: list[Words] = []
    for name, ranked in outcome.findings.priorities.items():
        rows = _in_opening_layer(outcome, name, ranked[ranked["outside_band"]])
        parts = []
        for side in SEXES:
            cells = rows["cell"][rows["disadvantaged"] == side].to_numpy()[:_EXAMPLES]
            if len(cells):
                people, places = outcome.study.sides.people(side), naming.place_names(outcome, cells)
                parts.append(Message("summary.widest_for", people=people, places=places))
        if len(parts) == 2:
            lines.append(
                Message("summary.widest_both", label=outcome.label(name), first=parts[0], second=parts[1])
            )
        elif parts:
            lines.append(Message("summary.widest", label=outcome.label(name), first=parts[0]))
    return lines


def cluster_lines(outcome: Outcome) -> list[Words]:
    lines: list[Words] = []
    for name, clusters in outcome.findings.clusters.items():
        rows = _in_opening_layer(outcome, name, clusters)
        if rows.empty:
            continue
        p = rows["morans_p"].iloc[0]
        line = Message(
            "summary.clusters",
            label=outcome.label(name),
            moran=rows["morans_i"].iloc[0],
            sign="<" if p < _SMALLEST_P else "=",
            p=max(p, _SMALLEST_P),
            clustered=rows["disadvantaged"].count(),
            total=len(rows),
        )
        lines.append(line)
    return lines


def gdi_lines(outcome: Outcome) -> list[Words]:
    """What drives the overall GDI, and how far other weights would move it."""
    if GDI not in outcome.comparisons:
        return []
    lines = [driver_line(outcome, opening_cell(outcome, GDI))]
    moves = outcome.findings.sensitivity.get(GDI)
    if moves is not None:
        changed = (moves["group_shift"] != 0).groupby(moves["scenario"]).mean()
        shift = moves["rank_shift"].abs().max()
        lines.append(Message("summary.sensitivity", fewest=changed.min(), most=changed.max(), shift=shift))
    return list(filter(None, lines))


def driver_line(outcome: Outcome, cell: int) -> Words:
    """A place's two HDIs, and the dimension that drives its gap."""
    gdi, sides = outcome.comparisons[GDI], outcome.study.sides
    development = gdi.development
    if development is None or not np.isfinite(development.if_driver_closed[cell]):
        return ""
    return Message(
        "summary.driver",
        first=sides.label("female"),
        first_hdi=ratio_words(gdi.female.value[cell]),
        second=sides.label("male"),
        second_hdi=ratio_words(gdi.male.value[cell]),
        dimension=Message(f"audit.dimension.{development.driver[cell]}"),
        closed=ratio_words(development.if_driver_closed[cell]),
    )
