"""Which indicators to report on, what each is, and which way is better."""

import re
from typing import Any

import numpy as np

from subnat_gdi.app.controls import Control, Input, at_once, button, menu
from subnat_gdi.app.examination import TICKS, Examination
from subnat_gdi.app.screens.where import Where
from subnat_gdi.concepts.catalogue import catalogue
from subnat_gdi.concepts.meaning import NO_CONCEPT
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.messages import Message
from subnat_gdi.panel.model import Indicator, Measure
from subnat_gdi.study import Study
from subnat_gdi.text.names import indicator_key

# What an indicator's figures may be, each with the kind and the base that say so.
_KINDS = {
    "percent": ("proportion", None),
    "fraction": ("proportion", 1),
    "per_1000": ("rate", 1_000),
    "per_100000": ("rate", 100_000),
    "count": ("count", None),
    "amount": ("amount", None),
    "median": ("median", None),
}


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
    unknown = [name for name, one in indicators.items() if one.meaning.better == "unknown"]
    # The unknown come first. The address notes which they were, so that no answer moves a row.
    noted = where.details.get("first", "")
    if not re.fullmatch(f"[01]{{{len(indicators)}}}", noted):
        noted = "".join("01"[name in unknown] for name in indicators)
    rows = [
        _row(found.study, number, outcome.panel.measures[name], chosen)
        for number, name in sorted(enumerate(indicators), key=lambda own: noted[own[0]] == "0")
    ]
    return {
        "address": where.but(first=noted),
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


def _row(study: Study, number: int, measure: Measure, chosen: list[str]) -> dict[str, Any]:
    indicator = measure.indicator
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
        "range": _range(measure),
        "kind": [] if measure.is_published_ratio else _kind(study, number, indicator),
        "suggested": suggested,
        "is_unknown": meaning.better == "unknown",
    }


def _range(measure: Measure) -> Message | None:
    """The places' lowest and highest figures, which show whether the unit can be right."""
    values = np.concatenate([side.value[~side.pooled] for side in measure.sides.values()])
    values = values[np.isfinite(values)]
    return Message("app.meaning.range", low=values.min(), high=values.max()) if len(values) else None


def _kind(study: Study, number: int, indicator: Indicator) -> list[Control]:
    section, stated = section_of(study, indicator.name), study.settings_for(indicator.name)

    def stating(kind: str | None, per: int | None) -> dict[Any, Any]:
        return {(*section, key): value for key, value in {"kind": kind, "per": per, "unit": None}.items()}

    options = {key: (Message(f"app.meaning.kind.{key}"), stating(*own)) for key, own in _KINDS.items()}
    if stated.kind or stated.per:
        options[""] = Message("app.gdi.as_found"), stating(None, None)
    of_base = {1: "fraction", 100: "percent"}.get(int(indicator.per), f"per_{indicator.per:.0f}")
    chosen = of_base if indicator.counts_people else indicator.kind
    found = [menu(f"kind-{number}", Message("app.meaning.kind"), options, chosen)]
    if indicator.kind in ("amount", "median"):
        words = Message("app.meaning.unit")
        unit = Input("text", words, stated.unit, hint=indicator.unit or words)
        found.append(at_once(f"unit-{number}", {(*section, "unit"): ...}, unit))
    return found
