"""What changed over time, in sentences."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.findings import change
from subnat_gdi.findings.digits import ratio_words
from subnat_gdi.findings.persistence import persistence_words, spike_words
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted_after
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, quantities
from subnat_gdi.report.opening import cells_within
from subnat_gdi.report.story import Subject

_NARROWED = ("catching_up", "levelling_down", "narrowed")
_MOVES = {
    "narrowed": _NARROWED,
    "widened": ("widening",),
    "crossed": ("crossed",),
    "improved": ("improved",),
    "worsened": ("worsened",),
}


def change_lines(outcome: Outcome, subject: Subject) -> list[Words]:
    """How the subject's own gap moved, how lasting it is, and how the places inside it moved."""
    rows = outcome.findings.change.get(subject.name)
    if rows is None:
        return []
    panel, cells = outcome.panel, rows["cell"].to_numpy(dtype=int)
    inside = (
        cells_within(outcome, subject.place)[cells]
        & (panel.cells["group"] == subject.group).to_numpy()[cells]
    )
    own = rows[inside & (panel.place[cells] == subject.place)]
    parts = rows[inside & (panel.depth[cells] == subject.depth) & (panel.place[cells] != subject.place)]
    return [
        *_persistence(outcome, subject),
        *(
            _turn(outcome, subject, row) or _own_change(outcome, subject.name, row)
            for row in own.itertuples()
        ),
        *_parts_change(outcome, subject, parts),
    ]


def turning_period(outcome: Outcome, subject: Subject) -> str:
    """The period in which the subject's own series turned back, if it did."""
    return next((row.turning_year for row in _series(outcome, subject) if row.direction == "turned"), "")


def _turn(outcome: Outcome, subject: Subject, row: Any) -> Words:
    """A change whose two ends would hide a turn between them, in three published figures."""
    name, turn, order = subject.name, turning_period(outcome, subject), outcome.panel.years.index
    if not turn or row.judged_on in SEXES or row.label == "not_comparable":
        return ""
    periods = {"start": row.start_year, "turn": turn, "end": row.end_year}
    if not order(row.start_year) < order(turn) < order(row.end_year):
        return ""
    rows = [_with_figures_of(outcome, name, row, end=period) for period in periods.values()]
    # Sizes have no sign, so they would hide a change of sides.
    if len({np.sign(_lean(one, "end")) for one in rows} - {0}) > 1:
        figures: list[Words] = [ratio_words(one.ratio_end) for one in rows]
        what: Words = Message("moved.ratio")
    else:
        figures = [_gap_at(outcome, name, one, "end") for one in rows]
        what = _what_moved(outcome, name, row.judged_on)
    before, between, after = figures
    return Message("moved.own.turned", what=what, before=before, between=between, after=after, **periods)


def _own_change(outcome: Outcome, name: str, row: Any) -> Words:
    years = {"start": row.start_year, "end": row.end_year}
    if not np.isfinite(row.ratio_start + row.ratio_end):
        return ""
    if row.label == "not_comparable":
        return Message("moved.incomparable", why=change.why_not_words(row.why_not), **years)
    own = _with_figures_of(outcome, name, row, **years) if row.ends == "line" else row
    before, after = (_gap_at(outcome, name, own, end) for end in ("start", "end"))
    said = {"what": _what_moved(outcome, name, row.judged_on), "before": before, "after": after, **years}
    move = next((move for move, labels in _MOVES.items() if row.label in labels), "steady")
    has_crossed = row.judged_on not in SEXES and _lean(own, "start") * _lean(own, "end") < 0
    if move != "crossed" and has_crossed and row.ends == "line":
        return Message("moved.own.unsettled", **said)
    if row.ends == "line" and (move == "steady" or not _moves_alike(row, own)):
        return Message(f"moved.trend.{'none' if move == 'steady' else 'differs'}", **said)
    return naming.sentences(
        Message(f"moved.own.{move}", **said),
        Message("moved.levelling_down") if row.label == "levelling_down" else "",
    )


def _with_figures_of(outcome: Outcome, name: str, row: Any, **periods: str) -> Any:
    """A change whose "start" or "end" has a period's own figures, which a reader can look up."""
    panel, comparison = outcome.panel, outcome.comparisons[name]
    years = np.array([panel.years.index(period) for period in periods.values()])
    layers = years * len(panel.groups) + panel.layer[row.cell] % len(panel.groups)
    cells = dict(zip(periods, panel.find(np.full(len(years), panel.place[row.cell]), layers), strict=True))
    columns = {"ratio": comparison.ratio, "gap": comparison.gap, **{s: comparison.of(s).value for s in SEXES}}
    return row._replace(
        **{f"{key}_{end}": values[cell] for key, values in columns.items() for end, cell in cells.items()}
    )


def _lean(row: Any, end: str) -> float:
    gap = getattr(row, f"gap_{end}")
    return gap if np.isfinite(gap) else getattr(row, f"ratio_{end}") - 1


def _moves_alike(fitted: Any, own: Any) -> bool:
    key = fitted.judged_on if fitted.judged_on in (*SEXES, "gap") else "ratio"
    first, second = (getattr(row, f"{key}_end") - getattr(row, f"{key}_start") for row in (fitted, own))
    return bool(first * second > 0)


def _what_moved(outcome: Outcome, name: str, judged_on: str) -> Words:
    if judged_on in ("female", "male"):
        return naming.figure_of(outcome, name, judged_on)
    benchmark = outcome.comparisons[name].indicator.meaning.benchmark
    return Message("moved.distance" if benchmark and not benchmark.is_equality else "moved.gap")


def _gap_at(outcome: Outcome, name: str, row: Any, end: str) -> Words:
    """One end of a change, in the terms that the change was judged on."""
    comparison: Comparison = outcome.comparisons[name]
    unit, ratio = quantities.gap_unit(comparison), getattr(row, f"ratio_{end}")
    if row.judged_on in ("female", "male"):
        return quantities.figure_words(outcome, comparison, getattr(row, f"{row.judged_on}_{end}"))
    if unit in ("points", "years"):
        return quantities.size_words(unit, quantities.gap_scale(comparison) * getattr(row, f"gap_{end}"))
    if unit == "share":
        return Message("moved.share", share=quantities.size_words(unit, 100 * ratio / (1 + ratio)))
    benchmark = comparison.indicator.meaning.benchmark
    if (benchmark and not benchmark.is_equality) or (name != GDI and ratio >= 2):
        return Message("moved.as_ratio", ratio=ratio_words(ratio, comparison.band))
    return quantities.size_words(unit, 100 * (ratio - 1))


def _series(outcome: Outcome, subject: Subject) -> list[Any]:
    rows = outcome.findings.series.get(subject.name)
    return [] if rows is None else list(rows[rows["cell"] == subject.cell].itertuples())


def _persistence(outcome: Outcome, subject: Subject) -> list[Words]:
    return [_how_lasting(outcome, subject.name, row) for row in _series(outcome, subject)]


def _how_lasting(outcome: Outcome, name: str, row: Any) -> Words:
    indicator = outcome.comparisons[name].indicator
    if row.disadvantaged in SEXES and row.n_behind == row.n_periods:
        people = naming.people(outcome, name, row.disadvantaged)
        return Message("moved.always_behind", people=people, start=row.first_year, end=row.last_year)
    benchmark = indicator.meaning.benchmark
    if row.disadvantaged in SEXES or (benchmark and not benchmark.is_equality):
        return persistence_words(row, indicator, outcome.study.sides)
    span = Message("series.span", count=row.n_periods, start=row.first_year, end=row.last_year)
    number = max(row.n_below, row.n_above)
    when = Message(
        "tally.in_all" if number in (0, row.n_periods) else "tally.in_some", number=number, places=span
    )
    way = "equal" if not number else "figure.lower" if row.n_below == number else "figure.higher"
    clause = Message(f"tally.{way}", figure=naming.figure_of(outcome, name), where=when)
    return Message("story.statement", clause=clause)


def whether_it_lasts(outcome: Outcome, subject: Subject) -> Words:
    """Whether the subject's figure lies on one side of the band, or in it, throughout a long series."""
    for row in _series(outcome, subject):
        if max(row.n_below, row.n_above) in (0, row.n_periods):
            return Message("answer.lasts")
        panel, comparison = outcome.panel, outcome.comparisons[subject.name]
        if min(row.n_below, row.n_above) or not comparison.band_position[subject.cell]:
            return Message("answer.does_not_last")
        is_own = (panel.place == subject.place) & (panel.cells["group"] == subject.group).to_numpy()
        inside = panel.cells["year"][is_own & comparison.usable & (comparison.band_position == 0)]
        return Message("answer.lasts_but_for", periods=inside.sort_values().tolist())
    return ""


def _parts_change(outcome: Outcome, subject: Subject, rows: pd.DataFrame) -> list[Words]:
    compared = rows[rows["label"].isin([*change.MOVED, "no_clear_change"])]
    if compared.empty:
        return []
    numbers = {move: int(compared["label"].isin(labels).sum()) for move, labels in _MOVES.items()}
    moves = [
        Message(f"moved.in.{move}", number=number)
        for move, number in sorted(numbers.items(), key=lambda item: -item[1])
        if number
    ]
    if moves and (steady := len(compared) - sum(numbers.values())):
        moves.append(Message("moved.in.steady", number=steady))
    first = compared.iloc[0]
    said = {
        "places": counted_after(len(compared), subject.noun),
        "what": _what_moved(outcome, subject.name, first["judged_on"]),
        "start": min(compared["start_year"], key=outcome.panel.years.index),
        "end": first["end_year"],
    }
    if compared["start_year"].nunique() > 1:
        said["start"] = Message("moved.or_later", start=said["start"])
    levelled = int((compared["label"] == "levelling_down").sum())
    return [
        Message("moved.parts", moves=moves, **said) if moves else Message("moved.parts_steady", **said),
        Message("moved.parts_levelling_down", number=levelled) if levelled else "",
    ]


def change_basis(outcome: Outcome, subject: Subject) -> Words:
    """For the method: that changes are judged on fitted lines, if most are."""
    rows = outcome.findings.change.get(subject.name)
    return Message("moved.on_line") if rows is not None and (rows["ends"] == "line").mean() > 0.5 else ""


def spike_lines(outcome: Outcome, subject: Subject, cells: Array) -> list[Words]:
    """A warning for each of these cells whose figure is out of line with the place's other years."""
    rows = outcome.findings.spikes.get(subject.name)
    if rows is None:
        return []
    return [
        Message("story.of_place", place=naming.full_name(outcome, outcome.panel.place[row.cell]), text=text)
        for row in rows[rows["cell"].isin(cells)].itertuples()
        if (text := spike_words(row, subject.year))
    ]
