"""A whole plan: the ranking, the shortlist and the allocation, with what a reader must know of them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.findings.planning import people, questions, statements
from subnat_gdi.findings.planning.allocation import Allocation, Spending, allocate
from subnat_gdi.findings.planning.budget import fund
from subnat_gdi.findings.planning.criterion import Criterion, choose_criterion
from subnat_gdi.findings.planning.evidence import Evidence
from subnat_gdi.findings.planning.modelled import Reliance, reliance, survivors
from subnat_gdi.findings.planning.needs import Needs, measure_needs
from subnat_gdi.findings.planning.shortlist import certainty, drawn_shortlists, in_order, ranking
from subnat_gdi.findings.planning.steadiness import in_period_before
from subnat_gdi.findings.ranking.need_measures import can_rank, usual_scale
from subnat_gdi.messages import Message, Notes, Words
from subnat_gdi.messages.terms import counted
from subnat_gdi.panel.model import other
from subnat_gdi.study import Budget
from subnat_gdi.study.plan import Shortlist

# Spending the budget again in each draw is the slow step.
_MOST_BUDGETS_DRAWN = 200
_USUAL_SHORTLIST, _MOST_NAMED = 10, 5


@dataclass(frozen=True)
class Plan(Criterion):
    """
    worst            how many places were asked for, or None for all in need
    within           the row in `panel.places` of the place planned for
    ranking          a row for each place in need, the worst first, with the columns of shortlist.csv
    counts_everyone  whether its people are a side's whole population
    no_gap           what to say if no place is in need
    """

    label: Words
    worst: int | None
    within: int
    ranking: pd.DataFrame
    allocation: Allocation | None
    counts_everyone: bool
    rests_on: Reliance | None
    method: Message
    no_gap: Message | None
    rules: list[Message]
    sureness: list[Message]
    caveats: list[Message]

    @property
    def notes(self) -> list[Message]:
        return [self.no_gap or self.method, *self.rules, *self.sureness, *self.caveats]


def plan_asked_for(evidence: Evidence, notes: Notes) -> Plan | None:
    """The plan of the study's shortlist and budget, if it has either."""
    study = evidence.study
    if study.shortlist is None and study.budget is None:
        return None
    return make_plan(evidence, study.shortlist or Shortlist(), study.budget, notes)


def usual_plan(evidence: Evidence, name: str) -> Plan | None:
    """The worst places by one measure, for the side that is behind in more of them, or None."""
    panel, comparison = evidence.panel, evidence.comparisons.get(name)
    on = usual_scale(comparison.indicator) if comparison else "level"
    firm = evidence.firm_units(name, on, "female") & evidence.in_scope
    if not firm.any() or (comparison and not can_rank(comparison.indicator, on)):
        return None
    for codes in (-panel.cells["year"].cat.codes.to_numpy(), panel.cells["group"].cat.codes.to_numpy()):
        firm &= codes == codes[firm].min()
    side = "female"
    if comparison and on != "level":
        side = comparison.behind[firm].value_counts().idxmax()
    group, target = panel.cells["group"][firm].iloc[0], evidence.study.sides.name(side)
    shortlist = Shortlist(by={name: 1}, worst=_USUAL_SHORTLIST, group=group, target=target)
    plan = make_plan(evidence, shortlist, None, Notes())
    return None if plan.no_gap else plan


def make_plan(evidence: Evidence, shortlist: Shortlist, budget: Budget | None, notes: Notes) -> Plan:
    """Rank the places, choose the worst, and spend the budget on them. Warnings go to `notes`."""
    criterion = choose_criterion(evidence, shortlist, budget)
    needs = measure_needs(evidence, criterion)
    rows = ranking(needs, people.people_planned_for(evidence, criterion), shortlist.worst)
    allocation = _allocate(evidence, criterion, budget, rows) if budget else None
    chosen = rows.index.isin(allocation.units.index) if allocation else rows["shortlisted"].to_numpy()
    _grade(rows, chosen, needs, shortlist.worst, allocation)
    rests_on = _mark_survivors(evidence, criterion, needs, rows, shortlist.worst or chosen.sum())

    noun = evidence.panel.nouns[evidence.panel.unit_depth(needs.cells) or -1]
    label = Message("plan.weighted") if criterion.on == "score" else evidence.label(criterion.name)
    no_gap, rules, caveats = None, [], []
    if rows.empty:
        no_gap = statements.no_gap(evidence, criterion, label, _other_in_need(evidence, criterion, shortlist))
        notes.warn(no_gap)
    elif allocation:
        rules = statements.rules(evidence, allocation, notes)
        caveats = statements.of_budget(evidence, criterion, allocation, notes)
    sureness = statements.sureness(rows[chosen], noun)
    sureness += statements.of_order(rows, shortlist.worst)
    sureness += in_period_before(evidence, criterion, rows[chosen], notes)
    if left_out := _left_out(evidence, criterion, needs):
        places = counted(len(left_out), noun)
        named = (
            Message("name.dated", what=places, details=left_out) if len(left_out) <= _MOST_NAMED else places
        )
        sureness.append(Message("plan.left_out", places=named))
    return Plan(
        **vars(criterion),
        label=label,
        worst=shortlist.worst,
        within=evidence.within,
        ranking=rows,
        allocation=allocation,
        counts_everyone=people.counts_everyone(evidence, criterion),
        rests_on=rests_on,
        method=statements.method(evidence, criterion),
        no_gap=no_gap and Message(no_gap.code, **no_gap.values),
        rules=rules,
        sureness=sureness + (statements.rests_on(rests_on, rows[chosen], noun) if rests_on else []),
        caveats=caveats,
    )


def _allocate(evidence: Evidence, criterion: Criterion, budget: Budget, rows: pd.DataFrame) -> Allocation:
    comparison, base = evidence.comparisons.get(criterion.name), np.full(len(rows), np.nan)
    if (
        budget.cost is not None
        and len(rows)
        and (indicator := people.of_uncounted_young(evidence, criterion))
    ):
        raise InputError(questions.whom_to_pay_for(indicator))
    if comparison and criterion.side:
        base = people.shortfall_base(comparison, criterion.side)[rows["cell"]]
    if budget.pays_for == "shortfall" and not (comparison and comparison.indicator.counts_people):
        raise InputError(Message("budget.shortfall_needs_rate"))
    if budget.rule is None and budget.cost is None and rows["people"][rows["shortlisted"]].isna().all():
        budget = budget.model_copy(update={"rule": "need"})
    funding = fund(budget, rows, evidence)
    allocation = allocate(criterion.name, criterion.side, funding, rows, base, evidence.panel)
    if comparison:
        for frame in (allocation.units, allocation.aggregates):
            frame["ratio_before"] = comparison.ratio[frame["cell"]]
    return allocation


def _grade(
    rows: pd.DataFrame, chosen: Array, needs: Needs, worst: int | None, allocation: Allocation | None
) -> None:
    """Add each place's chance of being chosen on its true figures, and how certain that makes the choice."""
    order = in_order(needs)
    drawn = drawn_shortlists(needs, worst)[:, order]
    if allocation and needs.assessed.any():
        drawn = _drawn_budgets(allocation.spending, drawn, needs.drawn_need[:, order])
    rows["chance"] = np.where(needs.assessed[order], drawn.mean(0), np.nan)
    rows["certainty"] = certainty(
        chosen, rows["shortlisted"].to_numpy(), rows["chance"].to_numpy(), needs.exact[order]
    )
    if worst is None:
        rows["shortlisted"] = chosen
    if allocation:
        allocation.units["certainty"] = rows["certainty"]


def _drawn_budgets(spending: Spending, shortlists: Array, needs: Array) -> Array:
    """For each draw, the places that would be funded if it were the truth."""
    funding, funded = spending.funding, []
    if not funding.reserves.any() and not spending.claims.in_turn:
        return shortlists
    for shortlisted, need in zip(shortlists[:_MOST_BUDGETS_DRAWN], needs, strict=False):
        recipients = funding.recipients(shortlisted, need)
        claims = funding.claims(recipients, need)
        funded.append(claims.spend(funding.budget.amount) > 0 if claims.in_turn else recipients)
    return np.array(funded)


def _mark_survivors(
    evidence: Evidence, criterion: Criterion, needs: Needs, rows: pd.DataFrame, count: int
) -> Reliance | None:
    gdi = evidence.comparisons.get(criterion.name)
    if gdi is None or criterion.on == "level" or rows.empty:
        return None
    if found := reliance(evidence, gdi, needs.cells):
        way = -1 if criterion.side == "female" else 1
        rows["survives"] = rows["cell"].isin(
            survivors(gdi, evidence.panel, needs.cells, found.dimension, way, count)
        )
    return found


def _other_in_need(evidence: Evidence, criterion: Criterion, shortlist: Shortlist) -> str | None:
    """The other side, if it has a need and the study has named no side."""
    if shortlist.target or criterion.side is None or criterion.name not in evidence.comparisons:
        return None
    side = other(criterion.side)
    return side if measure_needs(evidence, replace(criterion, side=side)).in_need.any() else None


def _left_out(evidence: Evidence, criterion: Criterion, needs: Needs) -> list[str]:
    """The names of the places that could not be ranked."""
    panel = evidence.panel
    depth = panel.unit_depth(needs.cells)
    alike = evidence.in_scope & (panel.layer == criterion.layer) & (panel.depth == depth)
    alike[needs.cells] = False
    return panel.places["name"].take(panel.place[alike]).tolist() if depth else []
