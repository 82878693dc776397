"""A run in a screenful of plain text: what was read, then the findings."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from subnat_gdi.estimates.stability import GRADES
from subnat_gdi.findings.verdicts import title
from subnat_gdi.messages import Language, Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import story
from subnat_gdi.report.naming import grade_words
from subnat_gdi.report.sections import Section, all_sections, join_lines

_FINDINGS_SHOWN, _LINES_SHOWN = 5, 8
# Topics whose every line qualifies the figures, so that none may be dropped.
_NEVER_SHORTENED = ("modelled", "plan")


def summary(outcome: Outcome) -> str:
    """What the command prints: the findings and, with no boundaries, how to get a map."""
    if outcome.join:
        return findings_text(outcome)
    from subnat_gdi.geography.offer import boundary_offer

    offer = boundary_offer(outcome.panel)
    return "\n\n".join(filter(None, [findings_text(outcome), outcome.language.say(offer or "")]))


def findings_text(outcome: Outcome) -> str:
    language, ranked = outcome.language, story.findings(outcome)
    opening = filter(None, [outcome.disclaimer, *(layout.summary for layout in outcome.panel.layouts)])
    blocks = ["\n".join(map(language.say, opening)), language.say(story.headline(outcome, ranked))]
    audit_heading = Message("summary.audit", tally=story.tally(ranked))
    blocks.append(text_block(language, audit_heading, _audit_lines(outcome, ranked)))
    data = Section("data", [*stability_lines(outcome), *join_lines(outcome)])
    for section in [*all_sections(outcome), data]:
        lines = section.lines if section.topic in _NEVER_SHORTENED else shortened(section.lines, _LINES_SHOWN)
        if lines:
            blocks.append(text_block(language, section.heading, lines))
    return "\n\n".join(filter(None, blocks))


def text_block(language: Language, heading: Words, lines: Iterable[Words]) -> str:
    """A heading, with its lines indented under it."""
    indented = ["  " + language.say(line).replace("\n", "\n  ") for line in lines]
    return "\n".join([language.say(heading), *indented])


def shortened(lines: Sequence[Words], most: int) -> list[Words]:
    if len(lines) <= most:
        return list(lines)
    return [*lines[:most], Message("summary.more", number=len(lines) - most)]


def _audit_lines(outcome: Outcome, ranked: pd.DataFrame) -> list[Words]:
    if ranked.empty:
        return [story.no_findings(outcome)]
    shown = ranked[:_FINDINGS_SHOWN]
    lines: list[Words] = []
    for verdict, text in zip(shown["verdict"], outcome.audit_summaries(shown), strict=True):
        lines.append(Message("summary.finding", verdict=title(verdict), text=text))
    if len(ranked) > len(shown):
        lines.append(Message("summary.more_findings", number=len(ranked) - len(shown)))
    if "no_aggregate" in set(outcome.audit["verdict"]):
        lines.append(Message("summary.some_not_audited"))
    return lines


def stability_lines(outcome: Outcome, names: list[str] | None = None) -> list[Words]:
    """How many ratios have each grade, among these indicators' or among all."""
    numbers = np.zeros(len(GRADES), dtype=int)
    for name, comparison in outcome.comparisons.items():
        if names is None or name in names:
            numbers += np.bincount(comparison.stability.codes[comparison.given], minlength=len(GRADES))
    counts = [
        Message("summary.how_many", number=number, what=grade_words(grade))
        for grade, number in zip(GRADES[::-1], numbers[::-1], strict=True)
        if number
    ]
    return [Message("summary.grades", counts=counts)] if counts else []
