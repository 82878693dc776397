"""Decides what a run's story is: its subject, its lead, and what else is worth saying."""

from typing import Any

import pandas as pd

from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings import verdicts
from subnat_gdi.findings.planning.subject import by_importance
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import credits
from subnat_gdi.report.lead import Lead
from subnat_gdi.report.ordering import findings_in_order, subject_at, subject_of
from subnat_gdi.report.sentences import changes, datelines, gaps, hidden
from subnat_gdi.report.sentences.advice import advice
from subnat_gdi.report.sentences.places import exceptions, exceptions_sentence, spread_lines
from subnat_gdi.report.sentences.plan import plan_lines
from subnat_gdi.report.sentences.sureness import sureness_lines, totals_that_disagree
from subnat_gdi.report.story import Finding, Section, Story, Subject

_MOST_FINDINGS, _FINDINGS_TOLD, _MOST_OTHERS = 30, 2, 8


def story_of(outcome: Outcome, place: int | None = None) -> Story:
    """The story of the nation, or of the place that the study is `within`; or else of this place."""
    place = outcome.evidence.within if place is None else place
    if place not in outcome.stories:
        outcome.stories[place] = _edit(outcome, place)
    return outcome.stories[place]


def headline_for(outcome: Outcome, name: str, cell: int) -> Words:
    """The headline that a story about any measure, place, period and group would have."""
    subject = subject_at(outcome, name, cell)
    return _lead(outcome, subject, findings_in_order(outcome, subject)).headline


def _edit(outcome: Outcome, place: int) -> Story:
    name, *others = _names_in_order(outcome)
    subject, plan = subject_of(outcome, name, place), outcome.plan
    ranked = findings_in_order(outcome, subject)
    lead, findings = _lead(outcome, subject, ranked), _findings(outcome, ranked[:_MOST_FINDINGS])
    local, named = lead.local()
    contrary = exceptions(outcome, subject, lead.count.leaning if lead.count else 0, named)
    answer = hidden.answer(lead.row)
    untold = _worth_telling(outcome, lead, findings)
    if untold and untold[0].name == name and not lead.finding_leads:
        local.append(untold.pop(0).claim)
    fresh = [other for other in others[:_MOST_OTHERS] if not _repeats_the_gdi(outcome, name, other)]
    example = _example(outcome, subject, fresh[0]) if fresh else ""
    claims = [claim for other in fresh[bool(example) :] if (claim := other_claim(outcome, subject, other))]
    has_doubts = lead.count is not None and lead.count.is_in_doubt
    topics: dict[str, list[Words]] = {
        "plan": plan_lines(outcome, plan, place) if plan else [],
        "drivers": [gaps.driver(outcome, name, subject.cell)],
        "parts": [answer],
        "exceptions": [
            exceptions_sentence(outcome, subject, contrary),
            hidden.doubt(answer, len(contrary.cells)),
        ],
        "places": spread_lines(outcome, subject, lead.row),
        "hidden": [one.claim for one in untold[:_FINDINGS_TOLD]],
        "time": [changes.whether_it_lasts(outcome, subject)],
        "change": [*changes.change_lines(outcome, subject), hidden.recurrence(lead.row)],
        "others": [Message("story.statement", clause=claim) for claim in claims],
        "sureness": sureness_lines(outcome, subject, lead.row),
        "other_totals": [totals_that_disagree(outcome, subject, others[:_MOST_OTHERS])],
        "method": [
            *credits.method_lines(outcome, [name, *others]),
            changes.change_basis(outcome, subject),
            *credits.assumptions(outcome),
        ],
    }
    return Story(
        subject=subject,
        headline=outcome.study.output.headline or lead.headline,
        support=tuple(filter(None, lead.support)),
        local=tuple(filter(None, local)),
        example=example,
        places=tuple(dict.fromkeys(outcome.panel.place[[*named, *contrary.cells]].tolist())),
        findings=findings,
        more_findings=len(ranked) - len(findings),
        sections=tuple(Section(key, tuple(filter(None, said))) for key, said in topics.items() if any(said)),
        other_names=tuple(others),
        more_others=len(others[_MOST_OTHERS:]),
        advice=tuple(filter(None, advice(outcome, [name, *others], has_doubts=has_doubts))),
    )


def _lead(outcome: Outcome, subject: Subject, ranked: pd.DataFrame) -> Lead:
    row = _audit_row(outcome, subject)
    may_lead = row is not None and row.Index in ranked.index and bool(ranked["may_lead"][row.Index])
    return Lead(outcome, subject, row, may_lead)


def _worth_telling(outcome: Outcome, lead: Lead, findings: tuple[Finding, ...]) -> list[Finding]:
    """The findings of the period shown that may lead, each aggregate's once, and not the lead's own.

    Where the subject is understood, a measure that is not, or a head count, has nothing to add.
    """
    subject, comparisons, panel = lead.subject, outcome.comparisons, outcome.panel
    is_understood = subject.name not in comparisons or comparisons[subject.name].indicator.has_direction
    told, worth = {(subject.name, subject.cell, True)} if lead.finding_leads else set(), []
    for one in findings:
        key = (one.name, one.cell, outcome.audit["across"][one.row] in panel.levels)
        indicator = comparisons[one.name].indicator
        matters = indicator.has_direction or not (is_understood or indicator.kind == "count")
        if one.may_lead and matters and key not in told and panel.cells["year"][one.cell] == subject.year:
            told.add(key)
            worth.append(one)
    return worth


def _names_in_order(outcome: Outcome) -> list[str]:
    """The measure that the plan goes by (of several, the heaviest), and then the rest by importance."""
    weights = outcome.plan.weights if outcome.plan else {}
    ratios = by_importance(outcome.comparisons, outcome.panel)
    asked_for = [*sorted(weights, key=lambda name: (-weights[name], name)), *ratios[: GDI in ratios[:1]]]
    return list(dict.fromkeys([*asked_for, *outcome.indices, *ratios]))


def _audit_row(outcome: Outcome, subject: Subject) -> Any:
    """The audit of the subject's own figure across its units, or None."""
    audit = outcome.audit
    if audit.empty:
        return None
    is_own = (audit["indicator"] == subject.name) & (audit["cell"] == subject.cell)
    return next(audit[is_own & (audit["across"] == outcome.panel.levels[subject.depth])].itertuples(), None)


def _findings(outcome: Outcome, ranked: pd.DataFrame) -> tuple[Finding, ...]:
    rows: list[Any] = list(ranked.itertuples())
    return tuple(
        Finding(
            name=row.indicator,
            cell=row.cell,
            row=row.Index,
            verdict=row.verdict,
            flag=row.flag,
            evidence=row.evidence,
            may_lead=row.may_lead,
            years=tuple(row.years),
            title=verdicts.title(row.verdict),
            claim=hidden.finding_claim(outcome, row),
            text=text,
            amounts=hidden.amounts(outcome, row),
        )
        for row, text in zip(rows, outcome.audit_summaries(ranked), strict=True)
    )


def other_claim(outcome: Outcome, subject: Subject, name: str) -> Words:
    """Another measure's gap in the same place, with whatever of its period, group and basis differs."""
    other = subject_of(outcome, name, subject.place)
    is_median = not gaps.has_figure(outcome, name, other.cell)
    if is_median and not len(other.units):
        return ""
    claim = gaps.claim(outcome, name, datelines.median_unit(outcome, other) if is_median else other.cell)
    return _with_what_differs(outcome, claim, other, subject, is_median=is_median)


def _with_what_differs(
    outcome: Outcome, words: Words, other: Subject, subject: Subject, *, is_median: bool = False
) -> Words:
    known = datelines.dateline(outcome, subject)
    details = [part for part in datelines.dateline(outcome, other, is_median=is_median) if part not in known]
    return Message("name.dated", what=words, details=details) if details else words


def _repeats_the_gdi(outcome: Outcome, subject: str, name: str) -> bool:
    """Whether a measure is the HDI whose ratio the story has already told as the GDI."""
    found = outcome.comparisons
    is_hdi = name in found and found[name].indicator.meaning.concept == "hdi"
    return is_hdi and subject == GDI and found[GDI].development is None


def _example(outcome: Outcome, subject: Subject, name: str) -> Words:
    """The GDI is abstract, so the nation's lead ends with its widest gap, if that has everyday words."""
    if subject.name != GDI or subject.place or name not in outcome.comparisons:
        return ""
    comparison, other = outcome.comparisons[name], subject_of(outcome, name, 0)
    if pd.isna(comparison.behind[other.cell]) or gaps.names_its_measure(
        gaps.claim(outcome, name, other.cell)
    ):
        return ""
    pair = _with_what_differs(outcome, gaps.pair_of_figures(outcome, comparison, other.cell), other, subject)
    concept = Message(f"concept.{comparison.indicator.meaning.concept}")
    are_all_known = all(one.indicator.has_direction for one in outcome.comparisons.values())
    return Message(
        "story.widest_gap" if are_all_known else "story.widest_known_gap", concept=concept, pair=pair
    )
