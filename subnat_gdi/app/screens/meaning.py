"""Which indicators to report on, what each is, and which way is better."""

from typing import Any

from subnat_gdi.app.controls import Input, at_once, button, menu
from subnat_gdi.app.examination import TICKS, Examination
from subnat_gdi.app.screens.where import Where
from subnat_gdi.concepts.catalogue import catalogue
from subnat_gdi.concepts.meaning import NO_CONCEPT
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.messages import Message
from subnat_gdi.panel.model import Indicator
from subnat_gdi.study import Study
from subnat_gdi.text.names import indicator_key


def view(found: Examination, where: Where) -> dict[str, Any]:
    outcome = found.outcome
    if not outcome:
        return {}
    measures = outcome.panel.measures.items()
    indicators = {
        name: one.indicator
        for name, one in measures
        if (one.by_sex or one.is_published_ratio) and not one.is_copy and name not in outcome.indices
    }
    is_none_ticked = any(problem.part == TICKS for problem in found.problems)
    chosen = [name for name in indicators if name in outcome.comparisons and not is_none_ticked]
    # The unknown come first, and next those that the file left unknown, so that an answered row stays near.
    unknown = [name for name, one in indicators.items() if one.meaning.better == "unknown"]
    order = sorted(
        indicators, key=lambda x: (x not in unknown, bool(outcome.panel.measures[x].found.concept))
    )
    numbers = {name: number for number, name in enumerate(indicators)}
    rows = [_row(found.study, numbers[name], indicators[name], chosen) for name in order]
    return {
        "rows": rows,
        "unknown": len(set(unknown) & set(chosen)),
        "is_none_ticked": is_none_ticked,
        "all": button(Message("app.meaning.all"), _only(list(indicators))).called("all"),
        "none": button(Message("app.meaning.none"), _only([])).called("none"),
    }


def _only(names: list[str]) -> dict[str, list[str]]:
    """The index has a step of its own, and no tick takes it away."""
    return {"only": list(dict.fromkeys([*names, GDI]))}


def section_of(study: Study, name: str) -> tuple[str, str]:
    """The path of an indicator's settings, however the study spells its name."""
    return "indicator", next(
        (key for key in study.indicator if indicator_key(key) == indicator_key(name)), name
    )


def _row(study: Study, number: int, indicator: Indicator, chosen: list[str]) -> dict[str, Any]:
    name, meaning, stated = indicator.name, indicator.meaning, study.settings_for(indicator.name)
    concept, lower, label = (
        (*section_of(study, name), key) for key in ("concept", "lower_is_better", "label")
    )
    others = [other for other in chosen if other != name]
    tick = button(name, _only(others if name in chosen else [*others, name]), is_on=name in chosen)
    concepts: dict[str, Any] = {"": (Message("app.meaning.not_said"), {concept: None})}
    concepts |= {own: (Message(f"concept.{own}"), {concept: own, lower: None}) for own in catalogue()}
    cleared = {concept: None} if stated.concept == NO_CONCEPT else {}
    directions: dict[str, Any] = (
        {"unknown": {lower: None} | cleared} if meaning.better == "unknown" or meaning.is_stated else {}
    )
    directions |= {
        "higher": {lower: False} | cleared,
        "lower": {lower: True} | cleared,
        "neither": {concept: NO_CONCEPT, lower: None},
    }
    ways = {way: (Message(f"app.meaning.better.{way}"), changes) for way, changes in directions.items()}
    suggested = None
    if meaning.suggestion:
        words, changes = concepts[meaning.suggestion]
        suggested = button(Message("app.meaning.it_is", concept=words), changes)
    shown = Input("text", Message("app.measures.label"), stated.label, hint=indicator.label)
    return {
        "tick": tick.called(f"only-{number}"),
        "label": at_once(f"label-{number}", {label: ...}, shown),
        "concept": menu(f"concept-{number}", Message("app.meaning.concept"), concepts, meaning.concept),
        "direction": menu(f"better-{number}", Message("app.measures.direction"), ways, meaning.better),
        "suggested": suggested,
        "is_unknown": meaning.better == "unknown",
    }
