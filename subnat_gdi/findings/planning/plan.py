"""A whole plan: the ranking, the shortlist and the allocation, with what a reader must know of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, sum_by
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings.hidden import people_caveat
from subnat_gdi.findings.planning import budget as budgets
from subnat_gdi.findings.planning.budget import TOLERANCE, Allocation, Funding
from subnat_gdi.findings.planning.criterion import WEIGHTED, Criterion, Evidence, choose_criterion
from subnat_gdi.findings.planning.needs import measure_needs, people_planned_for
from subnat_gdi.findings.planning.shortlist import (
    COULD_BE_CHANCE,
    FIRM,
    certainty,
    drawn_shortlists,
    in_order,
    ranking,
)
from subnat_gdi.findings.priorities import leaning
from subnat_gdi.messages import Message, Notes, Words
from subnat_gdi.messages.terms import counted
from subnat_gdi.study import Budget
from subnat_gdi.study.plan import Shortlist

# Spending the budget again in each draw is the slow step.
_MOST_BUDGETS_DRAWN = 200
_USUAL_SHORTLIST = 10


@dataclass(frozen=True)
class Plan(Criterion):
    """
    worst    how many places were asked for, or None for all in need
    ranking  a row for each place where the side is behind, the worst first: cell, rank, rank_low, rank_high,
             value, need, people, shortlisted, chance (that it would be chosen on its true figures), certainty
    notes    the method, the caveats, and how many choices are firm
    """

    label: Words
    worst: int | None
    ranking: pd.DataFrame
    allocation: Allocation | None
    notes: list[Message]


def plan_asked_for(evidence: Evidence, notes: Notes) -> Plan | None:
    """The plan of the study's shortlist and budget, if it has either."""
    study = evidence.study
    if study.shortlist is None and study.budget is None:
        return None
    return make_plan(evidence, study.shortlist or Shortlist(), study.budget, notes)


def usual_plan(evidence: Evidence, name: str) -> Plan | None:
    """The worst places by one indicator or index, for the side that is behind in more of them."""
    panel, firm = evidence.panel, evidence.firm_units(name)
    if not firm.any():
        return None
    year, group = (panel.cells[key].cat.codes.to_numpy() for key in ("year", "group"))
    firm = firm & (year == year[firm].max())
    first_group, target = group[firm].min(), None
    if comparison := evidence.comparisons.get(name):
        leans = leaning(comparison, np.flatnonzero(firm & (group == first_group))).sum()
        target = evidence.study.sides.name(comparison.indicator.behind(leans) if leans else "female")
    shortlist = Shortlist(
        by={name: 1}, worst=_USUAL_SHORTLIST, group=panel.groups[first_group], target=target
    )
    return make_plan(evidence, shortlist, None, Notes())


def make_plan(evidence: Evidence, shortlist: Shortlist, budget: Budget | None, notes: Notes) -> Plan:
    """Rank the places, choose the worst, and spend the budget on them. Warnings go to `notes`."""
    criterion = choose_criterion(evidence, shortlist, budget)
    needs = measure_needs(evidence, criterion)
    rows, order = ranking(needs, people_planned_for(evidence, criterion), shortlist.worst), in_order(needs)
    chosen, drawn = rows["shortlisted"].to_numpy(), drawn_shortlists(needs, shortlist.worst)[:, order]
    allocation = None
    if budget:
        funding = budgets.fund(budget, rows, evidence.panel)
        allocation = _allocate(evidence, criterion, funding, rows)
        _warn_of_unmet_rules(evidence, funding, allocation, notes)
        chosen = rows.index.isin(allocation.units.index)
        if funding.reserves.any() or allocation.claims.in_turn:
            drawn = _drawn_budgets(funding, drawn, needs.drawn_need[:, order])
    rows["chance"] = np.where(needs.assessed[order], drawn.mean(0), np.nan)
    rows["certainty"] = certainty(chosen, rows["chance"].to_numpy())
    if shortlist.worst is None:
        rows["shortlisted"] = chosen
    if allocation:
        allocation.units["certainty"] = rows["certainty"]

    noun = evidence.panel.nouns[evidence.panel.unit_depth(needs.cells) or -1]
    told = [
        _method(evidence, criterion),
        *_budget_notes(evidence, criterion, allocation, notes),
        *_sureness(rows[chosen], noun),
        *_left_out(evidence, criterion, len(needs.cells), noun),
    ]
    label = Message("plan.weighted") if criterion.name == WEIGHTED else evidence.label(criterion.name)
    return Plan(
        **vars(criterion), label=label, worst=shortlist.worst, ranking=rows, allocation=allocation, notes=told
    )


def _rate_of_people(evidence: Evidence, criterion: Criterion) -> Comparison | None:
    comparison = evidence.comparisons.get(criterion.name) if len(criterion.weights) == 1 else None
    return comparison if comparison and comparison.indicator.counts_people else None


def _allocate(evidence: Evidence, criterion: Criterion, funding: Funding, rows: pd.DataFrame) -> Allocation:
    budget, rate, need = funding.budget, _rate_of_people(evidence, criterion), rows["need"].to_numpy()
    if budget.pays_for == "shortfall" and rate is None:
        raise InputError(Message("budget.shortfall_needs_rate"))
    claims = funding.claims(funding.recipients(rows["shortlisted"].to_numpy(), need), need)
    units = budgets.funded_units(funding, claims, rows, counts_people=rate is not None)
    aggregates = budgets.totals_above(units, evidence.panel).assign(ratio_before=np.nan, ratio_after=np.nan)
    if criterion.name in evidence.comparisons:
        aggregates["ratio_before"] = evidence.comparisons[criterion.name].ratio[aggregates["cell"]]
    else:
        units["ratio_before"] = np.nan
    if rate and criterion.side:
        units["ratio_after"] = budgets.ratios_after(rate, criterion.side, units, up_to_parity=True)
        aggregates["ratio_after"] = budgets.ratios_after(rate, criterion.side, aggregates, up_to_parity=False)
    total_need = (need * funding.people).sum() if rate else np.nan
    return Allocation(
        criterion.name,
        criterion.side,
        budget.chosen_rule,
        budget.amount,
        total_need,
        units,
        aggregates,
        claims,
    )


def _drawn_budgets(funding: Funding, shortlists: Array, needs: Array) -> Array:
    """For each draw, the places that would be funded if it were the truth."""
    funded = []
    for shortlisted, need in zip(shortlists[:_MOST_BUDGETS_DRAWN], needs, strict=False):
        recipients = funding.recipients(shortlisted, need)
        claims = funding.claims(recipients, need)
        funded.append(claims.spend(funding.budget.amount) > 0 if claims.in_turn else recipients)
    return np.array(funded)


def _warn_of_unmet_rules(evidence: Evidence, funding: Funding, allocation: Allocation, notes: Notes) -> None:
    units, reserves = allocation.units, funding.reserves
    received = sum_by(funding.state[units.index], units["allocated"], len(reserves))
    short = np.flatnonzero(received < reserves * allocation.amount * (1 - TOLERANCE))
    if len(short):
        names = evidence.panel.places["name"].take(short)
        notes.warn(Message("budget.reserve_unmet", count=len(short), names=names))


def _method(evidence: Evidence, criterion: Criterion) -> Message:
    if criterion.name == WEIGHTED:
        parts = [
            Message("plan.weight", label=evidence.label(name), weight=weight)
            for name, weight in criterion.weights.items()
        ]
        if criterion.side is None:
            return Message("plan.method.weighted_levels", parts=parts)
        return Message(
            "plan.method.weighted", parts=parts, people=evidence.study.sides.people(criterion.side)
        )
    label = evidence.label(criterion.name)
    if criterion.side is None:
        return Message(f"plan.method.{'highest' if criterion.name == 'gii' else 'lowest'}", label=label)
    return Message("plan.method.gap", label=label, people=evidence.study.sides.people(criterion.side))


def _budget_notes(
    evidence: Evidence, criterion: Criterion, allocation: Allocation | None, notes: Notes
) -> list[Message]:
    budget = evidence.study.budget
    if allocation is None or budget is None:
        return []
    told = [Message(f"budget.rule.{allocation.rule}")]
    if budget.floor:
        told.append(Message("budget.floor", amount=budget.floor))
    if budget.cap:
        told.append(Message("budget.cap", amount=budget.cap))
    if budget.reserve:
        reserves = allocation.claims.reserves
        states = counted(int(np.count_nonzero(reserves)), evidence.panel.nouns[1])
        told.append(Message("budget.reserved", share=reserves.sum(), states=states))
    if allocation.unspent:
        told.append(Message("budget.unspent", amount=allocation.unspent))
    rate = _rate_of_people(evidence, criterion)
    uses_people = budget.cost is not None or "population" in allocation.rule
    if uses_people and rate and (caveat := people_caveat(rate.indicator)):
        notes.warn(caveat)
        told.append(Message(caveat.code, **caveat.values))
    closes_gaps = allocation.units["shortfall_closed"].notna().any()
    return [*told, Message("budget.caveat") if closes_gaps else Message("budget.caveat_need")]


def _sureness(chosen: pd.DataFrame, noun: str) -> list[Message]:
    firm, doubtful = (int((chosen["certainty"] == grade).sum()) for grade in (FIRM, COULD_BE_CHANCE))
    told = []
    if firm or doubtful:
        told.append(Message("plan.sureness", places=counted(len(chosen), noun), firm=firm, doubtful=doubtful))
    if unassessed := len(chosen) - firm - doubtful:
        told.append(Message("plan.unassessed", places=counted(unassessed, noun)))
    return told


def _left_out(evidence: Evidence, criterion: Criterion, ranked: int, noun: str) -> list[Message]:
    panel = evidence.panel
    in_layer = (
        (panel.cells["year"] == criterion.year) & (panel.cells["group"] == criterion.group)
    ).to_numpy()
    depth = panel.unit_depth(evidence.firm_units(next(iter(criterion.weights))) & in_layer)
    left_out = int((in_layer & (panel.depth == depth)).sum()) - ranked
    return [Message("plan.left_out", places=counted(left_out, noun))] if depth and left_out else []
