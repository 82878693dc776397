"""What a reader must know of a plan, in sentences."""

import numpy as np
import pandas as pd

from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings.hidden import people_caveat
from subnat_gdi.findings.planning import questions
from subnat_gdi.findings.planning.allocation import Allocation
from subnat_gdi.findings.planning.criterion import Criterion
from subnat_gdi.findings.planning.evidence import Evidence
from subnat_gdi.findings.planning.modelled import Reliance
from subnat_gdi.findings.planning.people import counts_everyone
from subnat_gdi.findings.planning.shortlist import COULD_BE_CHANCE, FIRM, FULL_COUNT, RESERVE, UNASSESSED
from subnat_gdi.findings.ranking.need_measures import can_rank
from subnat_gdi.messages import Message, Notes, Remedy, Words
from subnat_gdi.messages.terms import counted


def _who(evidence: Evidence, criterion: Criterion) -> str:
    comparison = evidence.comparisons.get(criterion.name)
    if comparison is None:
        return "all"
    return "adults" if criterion.name == GDI else comparison.indicator.meaning.people


def method(evidence: Evidence, criterion: Criterion) -> Message:
    sides, side, who = evidence.study.sides, criterion.side, _who(evidence, criterion)
    if criterion.on == "score":
        parts = [
            Message("plan.weight", label=evidence.label(name), weight=weight)
            for name, weight in criterion.weights.items()
        ]
        if side is None:
            return Message("plan.method.weighted_levels", parts=parts)
        return Message("plan.method.weighted_need", parts=parts, people=sides.the(side))
    label = evidence.label(criterion.name)
    if side is None:
        return Message(f"plan.method.{'highest' if criterion.name == 'gii' else 'lowest'}", label=label)
    indicator = evidence.comparisons[criterion.name].indicator
    if criterion.on == "level":
        first = "highest" if indicator.lower_is_better else "lowest"
        return Message(f"plan.method.level_{first}", label=label, people=sides.the(side, who))
    if criterion.on == "gap" and indicator.kind == "proportion" and indicator.per == 100:
        return Message("plan.method.points", label=label, people=sides.people(side, who))
    return Message("plan.method.gap", label=label, people=sides.people(side, who))


def no_gap(evidence: Evidence, criterion: Criterion, label: Words, other_side: str | None) -> Message:
    """That no place has a need, with the other ways to plan. `other_side` is given if it has one."""
    sides, who = evidence.study.sides, _who(evidence, criterion)
    if criterion.side is None or criterion.on == "level":
        return Message("plan.no_need", label=label)
    compared = [evidence.comparisons[name] for name in criterion.weights if name in evidence.comparisons]
    remedies = [questions.on_level()] if all(can_rank(one.indicator, "level") for one in compared) else []
    if other_side:
        words = Message("plan.for_side", people=sides.the(other_side, who))
        remedies.append(Remedy(words, {"shortlist.target": sides.name(other_side)}))
    return Message("plan.no_gap", label=label, people=sides.the(criterion.side, who), remedies=remedies)


def rules(evidence: Evidence, allocation: Allocation, notes: Notes) -> list[Message]:
    budget, reserves = allocation.spending.funding.budget, allocation.spending.funding.reserves
    told = [Message(f"budget.rule.{allocation.rule}")]
    if budget.floor:
        told.append(Message("budget.least", sum=allocation.money(budget.floor, in_words=True)))
    if budget.cap:
        told.append(Message("budget.most", sum=allocation.money(budget.cap, in_words=True)))
    if reserves.any():
        noun = evidence.panel.nouns[evidence.panel.places["depth"][evidence.within] + 1]
        states = counted(int(np.count_nonzero(reserves)), noun)
        told.append(Message("budget.reserved", share=reserves.sum(), states=states))
        spent = allocation.spending.claims.spend(allocation.amount)
        if len(short := allocation.spending.short_states(allocation.amount, spent)):
            names = evidence.panel.places["name"].take(short)
            told.append(Message("budget.reserve_unmet", count=len(short), names=names))
            notes.warn(told[-1])
    if allocation.unspent:
        told.append(Message("budget.left", sum=allocation.money(allocation.unspent, in_words=True)))
    return told


def of_budget(
    evidence: Evidence, criterion: Criterion, allocation: Allocation, notes: Notes
) -> list[Message]:
    """Whom the budget counts, and what it does not show. What the user can mend is a warning too."""
    comparison, sides, told = evidence.comparisons.get(criterion.name), evidence.study.sides, []
    caveat = people_caveat(comparison.indicator) if comparison else None
    if evidence.study.budget and allocation.rule != evidence.study.budget.chosen_rule:
        told.append(Message("budget.no_populations"))
        notes.warn(told[0])
    elif caveat and allocation.spending.funding.uses_people:
        notes.warn(caveat)
        told.append(Message(caveat.code, **caveat.values))
    elif allocation.has_cost and criterion.side and counts_everyone(evidence, criterion):
        told.append(Message("budget.costed_on_everyone", people=sides.the(criterion.side)))
    return [*told, Message("budget.caveat_need")]


def sureness(chosen: pd.DataFrame, noun: str) -> list[Message]:
    """How sure the choices made on need are. Those that a reserve makes are told apart."""
    grades, told = chosen["certainty"].value_counts(), []
    chosen = chosen[chosen["certainty"] != RESERVE]
    if reserved := int(grades[RESERVE]):
        told.append(Message("plan.by_reserve", number=len(chosen), count=reserved))
    firm, doubtful = int(grades[FIRM]), int(grades[COULD_BE_CHANCE])
    if reserved and (firm or doubtful):
        told.append(Message("plan.sureness.on_need", firm=firm, doubtful=doubtful))
    elif 0 < firm == len(chosen):
        told.append(Message("plan.sureness.all_firm", count=firm))
    elif 0 < doubtful == len(chosen):
        told.append(Message("plan.sureness.none_firm", count=doubtful))
    elif firm or doubtful:
        told.append(Message("plan.sureness", places=counted(len(chosen), noun), firm=firm, doubtful=doubtful))
    if grades[FULL_COUNT]:
        told.append(Message("plan.full_count"))
    if 0 < grades[UNASSESSED] == len(chosen):
        told.append(Message("plan.none_assessed"))
    elif grades[UNASSESSED]:
        told.append(Message("plan.some_unassessed", number=int(grades[UNASSESSED])))
    return told


def of_order(ranking: pd.DataFrame, worst: int | None) -> list[Message]:
    """Why a list may not be what its figures lead a reader to expect."""
    told, shortlisted = [], ranking[ranking["shortlisted"]]
    if "ranked_value" in ranking and ranking["chance"].notna().any():
        figures = ranking["ranked_value"]
        if not figures.is_monotonic_increasing and not figures.is_monotonic_decreasing:
            told.append(Message("plan.allows_for_samples"))
    if worst and len(shortlisted) > worst:
        tied = int((shortlisted["rank"] == shortlisted["rank"].max()).sum())
        told.append(Message("plan.tied", tied=tied, chosen=len(shortlisted), asked=worst))
    return told


def rests_on(found: Reliance, chosen: pd.DataFrame, noun: str) -> list[Message]:
    dimension, share = Message(f"audit.dimension.{found.dimension}"), min(found.share, 1)
    if found.proxies:
        basis = Message("plan.rests_on_proxy", dimension=dimension, share=share, proxies=found.proxies)
    else:
        basis = Message("plan.rests_on", dimension=dimension, share=share)
    kept = int(chosen["survives"].sum())
    return [basis, Message("plan.survivors", kept=kept, places=counted(len(chosen), noun))]
