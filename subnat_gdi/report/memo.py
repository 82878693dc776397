"""A memo of two or three pages: the finding, a map, the shortlist, the change, how sure, and the method."""

from pathlib import Path

from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import document, story, tables
from subnat_gdi.report.changes import change_lines, changes_of
from subnat_gdi.report.credits import caveats, credits
from subnat_gdi.report.document import Paragraph, Part, headed, paragraph
from subnat_gdi.report.plan import allocation_line, chosen_places
from subnat_gdi.report.sections import gdi_lines, join_lines, reconciliation_lines
from subnat_gdi.report.summary import stability_lines
from subnat_gdi.report.word import WordFile
from subnat_gdi.version import __version__

# What fits on three pages. The map's height is in inches.
_SHORTLISTED, _CHANGES, _INDICATORS, _ASSUMPTIONS, _MAP_HEIGHT = 15, 5, 8, 4, 5.2


def write_memo(outcome: Outcome, path: Path) -> None:
    """Write the memo as a Word document, about the plan's indicator or else the top finding's."""
    file = WordFile(outcome.language, outcome.title, outcome.disclaimer)
    for part in memo_parts(outcome):
        file.add(part)
    file.save(path)


def memo_parts(outcome: Outcome) -> list[Part]:
    name = document.planned_indicator(outcome) or story.lead_indicator(outcome, story.findings(outcome))
    plan = outcome.plan or outcome.plan_for(name)
    names = list(dict.fromkeys([name, *outcome.comparisons, *outcome.indices]))
    return [
        *_finding(outcome, name),
        *headed(Message("memo.shortlist"), _shortlist(outcome, plan) if plan else []),
        *headed(Message("memo.change"), _change(outcome, name, plan)),
        *headed(Message("memo.figures"), _figures(outcome, names)),
        *headed(Message("memo.sureness"), _sureness(outcome, name, names[:_INDICATORS])),
        *headed(Message("memo.method"), _method(outcome, names[:_INDICATORS])),
    ]


def _finding(outcome: Outcome, name: str) -> list[Part]:
    ranked = story.findings(outcome)
    own = ranked[ranked["indicator"] == name]
    parts: list[Part] = [
        Paragraph(story.headline(outcome, own, name), "lead"),
        *paragraph(story.overview(outcome, name), *(gdi_lines(outcome)[:1] if name == GDI else [])),
    ]
    for row, text in zip(own[:1].itertuples(), outcome.audit_summaries(own[:1]), strict=True):
        parts += paragraph(text, story.hidden_amounts(outcome, row))
    picture = document.map_of(outcome, name, document.planned_cell(outcome, name, 0), _MAP_HEIGHT)
    return [*parts, *(picture or document.chart_of(outcome, name))]


def _shortlist(outcome: Outcome, plan: Plan) -> list[Part]:
    chosen = chosen_places(plan)
    if chosen.empty:
        return paragraph(Message("funding.nobody_behind", label=plan.label))
    method, *qualifications = plan.notes
    more = len(chosen) - _SHORTLISTED
    notes: list[Words] = [Message("document.more_rows", number=more)] if more > 0 else []
    if chosen["rank_low"].notna().any():
        notes.append(Message("memo.rank_ranges"))
    return [
        *paragraph(allocation_line(outcome, plan), method),
        tables.shortlist_table(outcome, plan, chosen[:_SHORTLISTED]),
        *paragraph(*notes, style="note"),
        *paragraph(*qualifications),
    ]


def _change(outcome: Outcome, name: str, plan: Plan | None) -> list[Part]:
    lines = change_lines(outcome, name, 0)
    if not lines:
        return paragraph(Message("memo.no_change"))
    parts = paragraph(*lines)
    if plan:
        places = outcome.panel.place[chosen_places(plan)["cell"].to_numpy(dtype=int)[:_CHANGES]]
        if table := tables.change_table(outcome, name, changes_of(outcome, name, places)):
            parts += [table, Paragraph(Message("memo.change_of_first"), "note")]
    return parts


def _figures(outcome: Outcome, names: list[str]) -> list[Part]:
    more = len(names) - _INDICATORS
    note = Message("document.more_indicators", number=more) if more > 0 else ""
    return [tables.indicator_table(outcome, names[:_INDICATORS], 0), *paragraph(note, style="note")]


def _sureness(outcome: Outcome, name: str, shown: list[str]) -> list[Part]:
    comparison, lines = outcome.comparisons.get(name), stability_lines(outcome, [name])
    if comparison and comparison.precise.any():
        lines.append(Message("memo.tested", false_alarm=outcome.study.thresholds.false_alarm))
    elif comparison:
        lines.append(Message("memo.untested"))
    ranked = story.findings(outcome)
    audit = Message("memo.audit", tally=story.tally(ranked)) if len(ranked) else story.no_findings(outcome)
    return [
        *paragraph(*lines),
        *paragraph(audit, *reconciliation_lines(outcome)[:1], *join_lines(outcome)),
        *paragraph(*caveats(outcome, shown), *(gdi_lines(outcome)[1:] if name == GDI else [])),
    ]


def _method(outcome: Outcome, names: list[str]) -> list[Part]:
    said = caveats(outcome)
    assumptions = [note for note in outcome.notes.assumptions if note not in said]
    return [
        *paragraph(*document.how_ratios_read(outcome), *story.directions(outcome, names)),
        *paragraph(*assumptions[:_ASSUMPTIONS]),
        *paragraph(*credits(outcome), Message("memo.made_with", version=__version__)),
    ]
