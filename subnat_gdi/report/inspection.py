"""`check`: how the files were read and joined, in words."""

import textwrap
from typing import TYPE_CHECKING

import numpy as np
import tomlkit

from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, quantities
from subnat_gdi.report.sentences.advice import advice
from subnat_gdi.report.summary import shortened, text_block

if TYPE_CHECKING:
    from subnat_gdi.geography.join import Join

_UNJOINED_SHOWN = 15


def describe(outcome: Outcome) -> str:
    language, notes = outcome.language, outcome.notes
    indicators = [_indicator(outcome, comparison) for comparison in outcome.comparisons.values()]
    topics: dict[str, list[Words]] = {
        "layout": _layouts(outcome),
        "files": [remark for remark in notes.remarks if remark not in _reasons(outcome)],
        "places": _places(outcome),
        "indicators": [
            *indicators,
            *map(outcome.label, outcome.indices),
            *filter(None, advice(outcome, list(outcome.comparisons))),
        ],
        "assumptions": notes.assumptions,
        "join": _join(outcome),
    }
    blocks = [
        text_block(language, Message(f"check.topic.{topic}"), lines)
        for topic, lines in topics.items()
        if lines
    ]
    ending = language.phrase("check.ending", warnings=counted(len(notes.warnings), "warnings"))
    return "\n\n".join([*blocks, ending])


def _reasons(outcome: Outcome) -> list[Words]:
    return [reason for layout in outcome.panel.layouts for reason in layout.reasons]


def _layouts(outcome: Outcome) -> list[Words]:
    """For each table, what was read, why, and the study's lines that would say the same."""
    lines: list[Words] = []
    for layout in outcome.panel.layouts:
        lines += filter(None, [layout.summary, *layout.reasons])
        resolved = layout.as_dict()
        settled = {
            key: resolved[key] for key in (*layout.chosen, "encoding", "separator") if resolved.get(key)
        }
        if settled:
            lines += [
                Message("check.settings"),
                textwrap.indent(tomlkit.dumps({"table": [settled]}).strip(), "  "),
            ]
    return lines


def _places(outcome: Outcome) -> list[Words]:
    panel = outcome.panel
    lines: list[Words] = []
    for depth, level in enumerate(panel.levels[1:], 1):
        names = panel.places["name"][panel.places["depth"] == depth]
        places = counted(len(names), panel.nouns[depth])
        lines.append(Message("check.level", level=level, places=places, names=names))
    if any(panel.years):
        lines.append(Message("check.years", years=filter(None, panel.years)))
    if any(panel.groups):
        lines.append(Message("check.groups", groups=filter(None, panel.groups)))
    return lines


def _indicator(outcome: Outcome, comparison: Comparison) -> Message:
    indicator, units = comparison.indicator, comparison.units(outcome.panel)
    known = np.flatnonzero(units & np.isfinite(comparison.ratio))
    traits = [
        Message(f"check.kind.{'index' if comparison.name == GDI else indicator.kind}"),
        Message(f"check.better.{indicator.meaning.better}"),
        Message(f"check.intervals.{indicator.method if comparison.precise.any() else 'none'}"),
        Message("check.with_ratio", known=len(known), total=units.sum()),
    ]
    if indicator.meaning.concept and comparison.name != GDI:
        traits.insert(0, Message("check.concept", concept=indicator.meaning.concept))
    name = indicator.label if comparison.name == GDI else comparison.name
    sentences = [Message("check.indicator", name=name, traits=traits)]
    sentences += [
        _example(outcome, comparison, cell)
        for cell in known[:1]
        if np.isfinite(comparison.female.value[cell])
    ]
    return naming.sentences(*sentences, naming.benchmark_words(outcome, comparison.name))


def _example(outcome: Outcome, comparison: Comparison, cell: int) -> Message:
    sides = outcome.study.sides
    return Message(
        "check.example",
        place=naming.dated(outcome, naming.place_name(outcome, outcome.panel.place[cell]), cell),
        top=sides.label("female"),
        top_value=comparison.female.value[cell],
        bottom=sides.label("male"),
        bottom_value=comparison.male.value[cell],
        ratio=quantities.value_words(outcome, comparison.name, cell),
    )


def _join_count(outcome: Outcome, join: "Join") -> Words:
    total, lacking = int((outcome.panel.places["depth"] == join.depth).sum()), len(join.unjoined_units)
    return Message(
        "summary.join",
        joined=total - lacking,
        places=counted(total, outcome.panel.nouns[join.depth]),
        lacking=lacking,
        polygons=counted(join.unjoined_polygons["polygons"].sum(), "polygons"),
    )


def _join(outcome: Outcome) -> list[Words]:
    if not outcome.join:
        return []
    lines, methods = [_join_count(outcome, outcome.join)], outcome.join.rows["method"]
    counts = [
        Message("name.dated", what=method, details=[Message("name.whole", value=number)])
        for method, number in methods[methods != ""].value_counts().items()
    ]
    if counts:
        lines.append(Message("check.matched_by", methods=counts))
    problems: list[Words] = []
    for row in outcome.join.unjoined_units.itertuples():
        why = row.note or Message("check.no_polygon")
        code = "check.unjoined_perhaps" if row.suggestion else "check.unjoined"
        problems.append(Message(code, name=row.name, why=why, suggestion=row.suggestion))
    return lines + shortened(problems, _UNJOINED_SHOWN)
