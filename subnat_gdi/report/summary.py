"""A run in a screenful of plain text, findings first."""

import numpy as np

from subnat_gdi.estimates.stability import GRADES
from subnat_gdi.messages.terms import counted
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import story
from subnat_gdi.report.sections import join_lines, sections

_FINDINGS_SHOWN, _LINES_SHOWN = 5, 8


def summary(outcome: Outcome) -> str:
    ranked = story.findings(outcome)
    flags = int(ranked["flag"].sum())
    heading = f"Audit: {counted(flags, 'flags')} and {counted(len(ranked) - flags, 'notices')}"
    audit = [f"[{row.verdict}] {row.summary}" for row in ranked[:_FINDINGS_SHOWN].itertuples()]
    if len(ranked) > _FINDINGS_SHOWN:
        audit.append(f"... and {len(ranked) - _FINDINGS_SHOWN:,} more in audit.csv.")
    if audit and "no_aggregate" in set(outcome.audit["verdict"]):
        audit.append("Some aggregates could not be audited: they have no published row and no populations.")
    topics = {
        heading: audit or [story.no_findings(outcome)],
        **sections(outcome),
        "Data": [*_stability(outcome), *join_lines(outcome)],
    }
    lines = list(filter(None, [outcome.disclaimer, story.headline(outcome, ranked)]))
    for title, entries in topics.items():
        if entries:
            lines += ["", title, *(f"  {entry}" for entry in shortened(entries, _LINES_SHOWN))]
    return "\n".join(lines)


def shortened(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], f"... and {len(lines) - most:,} more."]


def _stability(outcome: Outcome) -> list[str]:
    counts = np.zeros(len(GRADES), dtype=int)
    for found in outcome.comparisons.values():
        counts += np.bincount(found.frame["stability"].cat.codes[found["given"]], minlength=len(GRADES))
    grades = ", ".join(
        f"{count:,} {grade}" for grade, count in zip(GRADES[::-1], counts[::-1], strict=True) if count
    )
    return [f"Ratios: {grades}."] if grades else []
