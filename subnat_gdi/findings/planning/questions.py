"""What a plan asks before it names any place. Each remedy is an answer."""

import numpy as np

from subnat_gdi.concepts.catalogue import RankedOn, catalogue
from subnat_gdi.findings.planning.evidence import Evidence
from subnat_gdi.messages import Message, Remedy, Words
from subnat_gdi.panel.model import SEXES, Indicator
from subnat_gdi.reading.observations import POPULATION

_MOST_MEASURES_OFFERED = 12
_MOST_OF_THE_PEOPLE = 0.95


def which_measure(labels: dict[str, Words]) -> Message:
    remedies = [
        Remedy(Message("plan.go_by", label=label), {"shortlist.by": [name]}) for name, label in labels.items()
    ]
    return Message("plan.which", choices=labels, remedies=remedies[:_MOST_MEASURES_OFFERED])


def which_direction(evidence: Evidence, indicator: Indicator, side: str) -> Message:
    """For an indicator in which no way is known to be better, and for head counts that could be shares."""
    meaning, label = indicator.meaning, indicator.label

    def stating(key: str, value: object) -> dict[object, object]:
        return {("indicator", indicator.name, key): value}

    ways = {"higher": stating("lower_is_better", False), "lower": stating("lower_is_better", True)}
    directions = [Remedy(Message(f"plan.better.{way}"), change) for way, change in ways.items()]
    if could_be_shares(evidence, indicator):
        answers = [Remedy(Message("plan.as_shares"), stating("denominator", POPULATION))]
        if indicator.has_direction:
            answers.append(Remedy(Message("plan.as_counts"), stating("kind", "count")))
        return Message("plan.ask_shares", label=label, remedies=answers)
    people = evidence.study.sides.the(side, meaning.people)
    if meaning.better == "neither" and meaning.form == "ratio":
        ends = (
            {"higher": "lowest", "lower": "highest"}
            if side == "female"
            else {"higher": "highest", "lower": "lowest"}
        )
        answers = [
            Remedy(Message(f"plan.ratio_first.{ends[way]}", people=people), change)
            for way, change in ways.items()
        ]
        return Message("plan.ask_level", label=label, remedies=answers)
    if meaning.better == "neither":
        levels = [
            Remedy(Message(f"plan.level_first.{way}", people=people), change | {"shortlist.on": "level"})
            for way, change in ways.items()
        ]
        code = "plan.ask_of_counts" if indicator.kind == "count" else "plan.ask_level"
        return Message(code, label=label, remedies=levels)
    suggested = catalogue().get(meaning.suggestion)
    if suggested and suggested.better in ways:
        name = Message(
            "plan.as_concept", concept=suggested.name, way=Message(f"plan.better.{suggested.better}")
        )
        directions.insert(0, Remedy(name, stating("concept", suggested.name)))
    return Message("plan.ask_direction", label=label, remedies=directions)


def could_be_shares(evidence: Evidence, indicator: Indicator) -> bool:
    """Whether it counts some, and not all, of the people whose population by sex is at hand."""
    meaning, panel = indicator.meaning, evidence.panel
    has_own_reading = meaning.concept in (POPULATION, "births", "young_children")
    if indicator.kind != "count" or has_own_reading or meaning.form == "share_of_total":
        return False
    counted, everyone = (
        np.add(*(panel.figures(name, side).value for side in SEXES)) for name in (indicator.name, POPULATION)
    )
    return bool((counted < _MOST_OF_THE_PEOPLE * everyone).any())


def which_scale(indicator: Indicator, asked: RankedOn) -> Message:
    """For an indicator that has a direction, but cannot be ranked on what was asked."""
    is_ratio, label = indicator.meaning.form == "ratio", indicator.label
    if is_ratio and asked != "ratio":
        on_ratio = Remedy(Message("plan.on_ratio"), {"shortlist.on": "ratio"})
        return Message("plan.only_ratio", label=label, remedies=[on_ratio])
    equal = Remedy(Message("plan.equal_is_fair"), {("indicator", indicator.name, "benchmark"): 1})
    return Message("plan.no_benchmark", label=label, remedies=[equal] if is_ratio else [on_level(), equal])


def on_level() -> Remedy:
    return Remedy(Message("plan.on_level"), {"shortlist.on": "level"})


def whom_to_pay_for(indicator: Indicator) -> Message:
    """For a cost for each child or young person, where the tables count only people of all ages."""
    setting = ("indicator", indicator.name, "denominator")
    remedies = [
        Remedy(Message("people_counted.name_denominator"), {setting: ...}),
        Remedy(Message("budget.all_ages"), {setting: POPULATION}),
    ]
    return Message("budget.ask_children", label=indicator.label, remedies=remedies)
