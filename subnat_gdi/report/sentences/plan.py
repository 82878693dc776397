"""The shortlist and the budget, in sentences."""

from functools import partial

import numpy as np
import pandas as pd

from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted_after
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, quantities
from subnat_gdi.report.opening import cells_within


def chosen_places(outcome: Outcome, plan: Plan, place: int = 0) -> pd.DataFrame:
    """The ranking's rows that are funded or, with no budget, shortlisted, inside a place and worst first.

    `allocated` is the rounded sum that a reader is shown.
    """
    if plan.allocation:
        rows = plan.ranking.assign(allocated=plan.allocation.units["allocated_rounded"])
        rows = rows[rows["allocated"].notna()]
    else:
        rows = plan.ranking[plan.ranking["shortlisted"]].assign(allocated=np.nan)
    return rows[cells_within(outcome, place)[rows["cell"].to_numpy(dtype=int)]]


def plan_noun(outcome: Outcome, plan: Plan) -> str:
    return outcome.panel.nouns[outcome.panel.unit_depth(plan.ranking["cell"].to_numpy(dtype=int)) or -1]


def plan_lines(outcome: Outcome, plan: Plan, place: int) -> list[Words]:
    """The recommendation, its method and whom it reaches; for a part of the plan, that part's share."""
    chosen = chosen_places(outcome, plan)
    if chosen.empty:
        # Its remedies are for the terminal, where it is also a warning.
        reason = plan.no_gap or Message("funding.nobody", label=plan.label)
        return [Message(reason.code, **reason.values)]
    if place != plan.within:
        return [_share(outcome, plan, place), plan.method]
    spent = plan.allocation
    reach = reach_lines(outcome, plan, spent.people_reached, spent.need_covered) if spent else []
    method = "" if _goes_by_widest_gap(plan, chosen) else plan.method
    goes_by_need = any(rule.code.startswith("budget.rule.need") for rule in plan.rules)
    need = Message("funding.need_is_gap") if goes_by_need and plan.on in ("gap", "ratio") else ""
    return [_recommendation(outcome, plan, chosen), method, *plan.rules[:1], need, *plan.rules[1:], *reach]


def _are_the_worst(plan: Plan, chosen: pd.DataFrame) -> bool:
    return bool((chosen.index == plan.ranking.index[: len(chosen)]).all())


def _goes_by_widest_gap(plan: Plan, chosen: pd.DataFrame) -> bool:
    """Whether "where women are furthest behind" says all of how the places were chosen."""
    return len(chosen) > 1 and plan.on in ("gap", "ratio") and _are_the_worst(plan, chosen)


def _recommendation(outcome: Outcome, plan: Plan, chosen: pd.DataFrame) -> Message:
    is_one = len(chosen) == 1
    places = (
        naming.place_names(outcome, chosen["cell"].to_numpy())[0] if is_one else _which(outcome, plan, chosen)
    )
    if plan.allocation is None:
        return Message("funding.give_priority", places=places)
    sum_spent = plan.allocation.money(chosen["allocated"].sum(), in_words=True)
    return Message("funding.give" if is_one else "funding.share_out", sum=sum_spent, places=places)


def _which(outcome: Outcome, plan: Plan, chosen: pd.DataFrame) -> Message:
    """Such as "the 25 districts where women are furthest behind (Literacy, 2021)"."""
    places = counted_after(len(chosen), plan_noun(outcome, plan))
    if plan.side and _goes_by_widest_gap(plan, chosen):
        code = "funding.furthest_behind" if len(chosen) < len(plan.ranking) else "funding.behind"
        places = Message(code, places=places, people=naming.people(outcome, plan.name, plan.side))
    elif _are_the_worst(plan, chosen):
        places = Message("funding.in_greatest_need", places=places)
    return Message(
        "name.dated",
        what=places,
        details=filter(None, [naming.plan_label(outcome, plan), plan.year, plan.group]),
    )


def reach_lines(outcome: Outcome, plan: Plan, people_reached: float, need_covered: float) -> list[Words]:
    """Whom a budget reaches, and how much of the need, as far as either is known."""
    allocation = plan.allocation
    if allocation is None:
        return []
    said: list[Message] = []
    if people_reached > 0:
        number, how = people_reached, "paid_for" if allocation.has_cost else "living"
        sides, name = outcome.study.sides, next(iter(plan.weights))
        if plan.side and how == "living" and sides.are_sexes:
            # Nothing says what ages a population or a denominator has.
            population = Message(f"funding.population.{plan.side}", number=number)
            code = "funding.have" if plan.counts_everyone else "funding.measured_over"
            said.append(Message(code, population=population))
        elif plan.side:
            people = sides.the(plan.side, "all" if plan.counts_everyone else naming.whom(outcome, name))
            said.append(Message(f"funding.reach.{how}", number=number, people=people))
        else:
            said.append(Message(f"funding.people.{how}", number=number))
    if need_covered > 0 and (allocation.has_cost or round(need_covered, 9) < 1):
        share = quantities.size_words("percent", 100 * need_covered)
        is_of_places = any(line.code != "funding.measured_over" for line in said)
        code = "covers" if allocation.has_cost else "they_hold" if is_of_places else "holds"
        said.append(Message(f"funding.{code}", share=share))
    return list(said)


def _share(outcome: Outcome, plan: Plan, place: int) -> Message:
    own, noun = chosen_places(outcome, plan, place), plan_noun(outcome, plan)
    if plan.allocation is None:
        if own.empty:
            return Message("funding.none_listed")
        places = counted_after(len(chosen_places(outcome, plan)), noun)
        return Message("funding.listed", number=len(own), places=places)
    money, received = partial(plan.allocation.money, in_words=True), own["allocated"].sum()
    if not received:
        return Message("funding.gets_none", budget=money(plan.allocation.amount))
    share = quantities.size_words("percent", 100 * received / plan.allocation.amount)
    return Message("funding.gets", sum=money(received), share=share, budget=money(plan.allocation.amount))


def largest_sums(outcome: Outcome, plan: Plan) -> list[Words]:
    """The range of the sums, and the larger area that gets most, where either says something."""
    chosen, panel = chosen_places(outcome, plan), outcome.panel
    if plan.allocation is None or len(chosen) <= 2:
        return []
    sums, places = chosen["allocated"].to_numpy(), panel.place[chosen["cell"].to_numpy(dtype=int)]
    money, said = partial(plan.allocation.money, in_words=True), []
    if (sums == sums.max()).sum() == 1:
        most = naming.full_name(outcome, places[sums.argmax()])
        said.append(Message("funding.range", low=money(sums.min()), high=money(sums.max()), place=most))
    parents = panel.ancestors(panel.places["depth"][plan.within] + 1)[places]
    totals = np.bincount(parents, sums)
    top, number = int(totals.argmax()), int((parents == totals.argmax()).sum())
    if 1 < number < len(chosen) and (totals == totals[top]).sum() == 1:
        own = counted_after(number, plan_noun(outcome, plan))
        place = naming.full_name(outcome, top)
        said.append(Message("funding.most_to", place=place, sum=money(totals[top]), places=own))
    return list(said)


def chosen_line(outcome: Outcome, plan: Plan) -> Words:
    """The first places chosen, each with its sum."""
    chosen = chosen_places(outcome, plan)
    places = naming.place_names(outcome, chosen["cell"].to_numpy(dtype=int))
    if allocation := plan.allocation:
        sums = [allocation.money(amount, in_words=True) for amount in chosen["allocated"]]
        places = [Message("name.dated", what=a, details=[b]) for a, b in zip(places, sums, strict=True)]
    return Message("funding.chosen", places=places) if len(places) > 1 else ""
