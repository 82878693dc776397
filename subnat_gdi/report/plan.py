"""The shortlist and the budget, in sentences."""

import numpy as np
import pandas as pd

from subnat_gdi.findings.digits import ratio_words
from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.findings.planning.shortlist import COULD_BE_CHANCE, FIRM
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted, plural
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.opening import cells_within


def chosen_places(plan: Plan) -> pd.DataFrame:
    """The rows of the ranking that are shortlisted or funded, worst first, with what each is `allocated`."""
    amounts = plan.allocation.units["allocated"] if plan.allocation else np.nan
    rows = plan.ranking.assign(allocated=amounts)
    return rows[rows["shortlisted"] | (rows["allocated"] > 0)]


def plan_noun(outcome: Outcome, plan: Plan) -> str:
    return outcome.panel.nouns[outcome.panel.unit_depth(plan.ranking["cell"].to_numpy(dtype=int)) or -1]


def plan_lines(outcome: Outcome) -> list[Words]:
    """What the study's plan chooses and funds, how firmly, and by what method."""
    plan = outcome.plan
    if plan is None:
        return []
    lines = [allocation_line(outcome, plan), *_shortlist_lines(outcome, plan), *plan.notes]
    return list(filter(None, lines))


def _shortlist_lines(outcome: Outcome, plan: Plan) -> list[Words]:
    chosen = chosen_places(plan)
    if chosen.empty and not plan.allocation:
        return [Message("funding.nobody_behind", label=plan.label)]
    lines: list[Words] = []
    for certainty in (FIRM, COULD_BE_CHANCE, "unassessed"):
        rows = chosen[chosen["certainty"] == certainty]
        places = naming.place_names(outcome, rows["cell"].to_numpy())
        if plan.allocation:
            places = [
                Message("funding.place", place=place, amount=amount)
                for place, amount in zip(places, rows["allocated"].fillna(0), strict=True)
            ]
        if places:
            lines.append(Message(f"funding.chosen.{certainty}", places=places))
    return lines


def allocation_line(outcome: Outcome, plan: Plan) -> Words:
    """What the budget pays for, and what that would do to the overall ratio."""
    allocation = plan.allocation
    if allocation is None:
        return ""
    units = allocation.units
    spent, places = units["allocated"].sum(), counted(len(units), plan_noun(outcome, plan))
    if allocation.side and units["shortfall_closed"].notna().any():
        line = Message(
            "funding.closes",
            label=plan.label,
            spent=spent,
            amount=allocation.amount,
            places=places,
            closed=units["shortfall_closed"].sum(),
            need=allocation.need,
            people=outcome.study.sides.people(allocation.side),
        )
    else:
        line = Message(
            "funding.funds", label=plan.label, spent=spent, amount=allocation.amount, places=places
        )
    return Message("story.sentences", sentences=[line, _ratio_after(outcome, plan, 0)])


def _ratio_after(outcome: Outcome, plan: Plan, place: int) -> Words:
    assert plan.allocation is not None
    totals = plan.allocation.aggregates.dropna(subset=["ratio_before", "ratio_after"])
    own = totals[outcome.panel.place[totals["cell"].to_numpy(dtype=int)] == place]
    if own.empty:
        return ""
    band = outcome.comparisons[plan.name].band
    before, after = (ratio_words(own[column].iloc[0], band) for column in ("ratio_before", "ratio_after"))
    return Message("funding.own_ratio_after" if place else "funding.ratio_after", before=before, after=after)


def chosen_within(outcome: Outcome, plan: Plan, place: int) -> pd.DataFrame:
    chosen = chosen_places(plan)
    return chosen[cells_within(outcome, place)[chosen["cell"].to_numpy(dtype=int)]]


def share_line(outcome: Outcome, plan: Plan, place: int) -> Words:
    """One place's part in the plan: its share of the budget or, with none, of the shortlist."""
    own, noun = chosen_within(outcome, plan, place), plan_noun(outcome, plan)
    name, received = naming.place_name(outcome, place), own["allocated"].sum()
    if plan.allocation is None:
        if own.empty:
            return Message("funding.not_shortlisted", place=name, noun=plural(noun))
        places = counted(len(chosen_places(plan)), noun)
        return Message("funding.shortlisted", place=name, number=len(own), places=places)
    amount = plan.allocation.amount
    if not received:
        return Message("funding.no_share", place=name, amount=amount)
    places = counted(int((own["allocated"] > 0).sum()), noun)
    line = Message(
        "funding.share", place=name, received=received, amount=amount, share=received / amount, places=places
    )
    return Message("story.sentences", sentences=[line, _ratio_after(outcome, plan, place)])
