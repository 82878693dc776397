"""The plan, for the page's control. Each budget on offer is spent here, so the rules have one home."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subnat_gdi.arrays import relabelled
from subnat_gdi.findings.digits import USUAL_DECIMALS, shown_ratios
from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.findings.planning.shortlist import COULD_BE_CHANCE, certainty_words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.page.packing import Block

_MULTIPLES_OF_BUDGET = (0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 5, 10)
_MOST_PLACES_OFFERED = 100


@dataclass(frozen=True)
class Control:
    """The slider: it runs over the budgets on offer if there are any, or else over numbers of places."""

    budgets: list[float]
    lowest: int
    highest: int
    asked: int


def control_of(plan: Plan) -> Control:
    if plan.allocation:
        budgets = [plan.allocation.amount * multiple for multiple in _MULTIPLES_OF_BUDGET]
        return Control(budgets, 0, len(budgets) - 1, _MULTIPLES_OF_BUDGET.index(1))
    chosen = int(plan.ranking["shortlisted"].sum())
    return Control([], min(1, chosen), min(len(plan.ranking), max(_MOST_PLACES_OFFERED, chosen)), chosen)


def plan_block(outcome: Outcome, plan: Plan) -> str:
    language, control, rows = outcome.language, control_of(plan), plan.ranking
    amounts = [plan.allocation.amounts_for(budget) for budget in control.budgets if plan.allocation]
    is_offered = rows["shortlisted"].to_numpy() | (np.arange(len(rows)) < control.highest)
    for spent in amounts:
        is_offered |= spent > 0
    rows = rows[is_offered]
    comparison = outcome.comparisons.get(plan.name)
    block = Block(
        valueName=language.phrase(f"page.figure.{_kind(outcome, plan)}"),
        hasRanges=bool(rows["rank_low"].notna().any()),
        ranked=len(plan.ranking),
        budgets=control.budgets,
        spent=[spent.sum() for spent in amounts],
        asked=control.asked,
    )
    for column in ("cell", "rank", "rank_low", "rank_high", "shortlisted"):
        block.add(column, rows[column])
    values, decimals = shown_ratios(rows["value"].to_numpy(), comparison.band if comparison else None)
    block.add("value", values, int(decimals.max(initial=USUAL_DECIMALS)))
    block.add("decimals", decimals)
    block.add("doubtful", rows["certainty"] == COULD_BE_CHANCE)
    certainty = pd.Categorical(rows["certainty"])
    block.add_labels(
        "certainty", relabelled(certainty, lambda code: code and language.say(certainty_words(code)))
    )
    for position, spent in enumerate(amounts):
        block.add(f"amount_{position}", spent[is_offered], 2)
    return block.text()


def _kind(outcome: Outcome, plan: Plan) -> str:
    if plan.name in outcome.comparisons:
        return "gdi" if outcome.comparisons[plan.name].development else "gpi"
    return "index" if plan.name in outcome.indices else "score"
