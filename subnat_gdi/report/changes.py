"""What changed between two years, in sentences."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.findings import change
from subnat_gdi.findings.digits import ratio_words
from subnat_gdi.findings.verdicts import TESTED
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import plural
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.opening import cells_within


def changes_for_everyone(outcome: Outcome, name: str) -> pd.DataFrame:
    """An indicator's rows of change, for everyone or else for the first group."""
    rows = outcome.findings.change[name]
    group = outcome.panel.cells["group"].cat.codes.to_numpy()[rows["cell"]]
    return rows[group == group.min()]


def changes_of(outcome: Outcome, name: str, places: Array) -> pd.DataFrame:
    """The rows of change of these places, in their order."""
    rows = changes_for_everyone(outcome, name)
    found = pd.Index(outcome.panel.place[rows["cell"]]).get_indexer(places)
    return rows.iloc[found[found >= 0]]


def tally_of_change(outcome: Outcome, name: str, place: int = 0) -> Words:
    """How many of the lowest places inside this one moved in each way."""
    panel, rows = outcome.panel, changes_for_everyone(outcome, name)
    depth = panel.depth[rows["cell"]]
    lowest = depth[rows["log_change"].notna()].max(initial=1)
    rows = rows[(depth == lowest) & cells_within(outcome, place)[rows["cell"]]]
    if rows.empty or lowest <= panel.places["depth"][place]:
        return ""
    counts = [
        Message(f"summary.changed.{label}", number=number)
        for label, number in rows["label"].value_counts().items()
        if number
    ]
    start, end = rows["start_year"].iloc[0], rows["end_year"].iloc[0]
    label, noun = outcome.label(name), plural(panel.nouns[lowest])
    return Message("summary.change", label=label, noun=noun, start=start, end=end, counts=counts)


def change_lines(outcome: Outcome, name: str, place: int) -> list[Words]:
    """How a place's own ratio moved, and how those inside it did."""
    if name not in outcome.findings.change:
        return []
    own = [
        _own_change(outcome, name, row) for row in changes_of(outcome, name, np.array([place])).itertuples()
    ]
    return list(filter(None, [*own, tally_of_change(outcome, name, place)]))


def _own_change(outcome: Outcome, name: str, row: Any) -> Words:
    label, band = outcome.label(name), outcome.comparisons[name].band
    if row.label == "not_comparable":
        why = change.why_not_words(row.why_not)
        return Message("moved.not_comparable", label=label, start=row.start_year, end=row.end_year, why=why)
    if not np.isfinite(row.ratio_start + row.ratio_end):
        return ""
    line = Message(
        "moved.ratio",
        label=label,
        before=ratio_words(row.ratio_start, band),
        start=row.start_year,
        after=ratio_words(row.ratio_end, band),
        end=row.end_year,
        verdict=change.label_words(row.label),
    )
    sentences = [line]
    if outcome.comparisons[name].indicator.unit == "%":
        sentences.append(Message("moved.points", before=abs(row.gap_start), after=abs(row.gap_end)))
    if row.evidence != TESTED:
        sentences.append(Message("audit.untested"))
    return Message("story.sentences", sentences=sentences)
