"""How to get more from the figures. These lines name flags and keys, so they are for the terminal."""

import numpy as np

from subnat_gdi.findings.planning.questions import could_be_shares
from subnat_gdi.messages import Message, Remedy, Words
from subnat_gdi.messages.remedies import as_flags, as_study_lines
from subnat_gdi.outcome import Outcome
from subnat_gdi.panel.model import Indicator
from subnat_gdi.reading.observations import POPULATION

_ADVICE = Message("advice.label")


def advice(outcome: Outcome, names: list[str], *, has_doubts: bool = False) -> list[Words]:
    """`names` starts with the story's subject, and `has_doubts` is whether a test leaves some of its gaps."""
    indicators = [outcome.comparisons[name].indicator for name in names if name in outcome.comparisons]
    unknown = [one for one in indicators if one.meaning.better == "unknown" and one.kind != "count"]
    counts = [one for one in indicators if could_be_shares(outcome.evidence, one)]
    return [
        *(_say_what_it_is(one) for one in indicators if outcome.is_unnamed(one.name)),
        _state_direction(outcome, unknown) if unknown else "",
        _compare_shares(counts[0]) if counts else "",
        _state_full_count(outcome, names[0]) if has_doubts else "",
    ]


def _state_full_count(outcome: Outcome, name: str) -> Words:
    """For figures whose only error is the chance that their own counts imply."""
    comparison = outcome.comparisons[name]
    indicator, female = comparison.indicator, comparison.female
    is_counted = indicator.kind == "count" or np.isclose(female.n, female.population).any()
    if indicator.method not in ("koopman", "poisson") or not is_counted:
        return ""
    setting = as_study_lines(_remedy(indicator, "full_count", True))[0]
    return Message("advice.full_count", label=indicator.label, setting=setting)


def _remedy(indicator: Indicator, key: str, value: object) -> Remedy:
    return Remedy(_ADVICE, {("indicator", indicator.name, key): value})


def _say_what_it_is(indicator: Indicator) -> Message:
    flag = as_flags(_remedy(indicator, "concept", "unemployment"))
    return Message("advice.unnamed", flag=flag, setting=as_study_lines(_remedy(indicator, "label", ...))[0])


def _state_direction(outcome: Outcome, unknown: list[Indicator]) -> Message:
    first = unknown[0]
    higher, lower = (as_flags(_remedy(first, "lower_is_better", value)) for value in (False, True))
    said = [
        Message(
            "advice.direction",
            labels=[outcome.label(one.name) for one in unknown],
            higher=higher,
            lower=lower,
        )
    ]
    if suggested := next((one for one in unknown if one.meaning.suggestion), None):
        concept = suggested.meaning.suggestion
        flag = as_flags(_remedy(suggested, "concept", concept))
        said.append(Message("advice.concept", label=suggested.name, concept=concept, flag=flag))
    return Message("story.sentences", sentences=said)


def _compare_shares(indicator: Indicator) -> Message:
    setting = as_study_lines(_remedy(indicator, "denominator", POPULATION))[0]
    return Message("advice.shares", label=indicator.label, setting=setting)
