"""Finds the GDI's inputs among the indicators by their concepts, whatever the tables call them."""

from dataclasses import replace
from functools import reduce
from itertools import combinations

import numpy as np

from subnat_gdi.concepts.catalogue import catalogue
from subnat_gdi.concepts.meaning import meaning_of
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.development import adaptation_of, input_names
from subnat_gdi.estimates.input_names import input_label
from subnat_gdi.estimates.money import in_methods_money
from subnat_gdi.indices.development import INPUTS
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.panel.model import Indicator, Measure, Panel
from subnat_gdi.study import Study
from subnat_gdi.study.methods import NO_GDI
from subnat_gdi.text.names import indicator_key

# With income per head, these divide it between the sexes.
_OF_WAGE_BILL = ("wage", "labour_participation")


def blank_input(name: str) -> Measure:
    """One of the GDI's inputs, before it has any figures."""
    return Measure(Indicator(name, input_label(name), meaning=meaning_of(catalogue()[name])), {})


def standing_for(concept: str, panel: Panel, study: Study) -> list[Measure]:
    """The indicators by sex that are this concept. Those that the study states overrule the rest."""
    found = [
        measure
        for measure in panel.measures.values()
        if measure.by_sex and not measure.is_copy and measure.indicator.meaning.concept == concept
    ]
    stated = [one for one in found if study.settings_for(one.indicator.name).concept]
    return sorted(stated or found, key=lambda one: one.indicator.name)


def with_inputs(panel: Panel, study: Study) -> Panel:
    """The panel with each input under its standard name too, if an index can then be made."""
    wanted = [name for name in input_names(adaptation_of(panel, study)) if name in INPUTS]
    if "gni_per_capita" in panel.measures and not study.gdi.estimate:
        wanted += _OF_WAGE_BILL
    found = {name: standing_for(name, panel, study) for name in wanted}
    if not _wants_index(found, panel, study):
        return panel
    inputs = {}
    for name, measures in found.items():
        if name == "income":
            measures = [in_methods_money(one, panel, study) for one in measures]
        others = [one for one in measures if indicator_key(one.indicator.name) != name]
        if others:
            inputs[name] = _as_input(name, others, panel)
    return panel.with_measures(inputs)


def _wants_index(found: dict[str, list[Measure]], panel: Panel, study: Study) -> bool:
    if study.gdi.method == NO_GDI:
        return False
    if study.gdi.combines_indicators or study.gdi.stand_in_from_parent or study.indices:
        return True
    if study.only and "gdi" not in map(indicator_key, study.only):
        return False
    has_income = "gni_per_capita" in panel.measures
    return all(found[name] or panel.has_by_sex(name) or (name == "income" and has_income) for name in INPUTS)


def _as_input(name: str, others: list[Measure], panel: Panel) -> Measure:
    """One measure from several, such as a district's and its state's. The standard name comes first."""
    own = panel.measures.get(name)
    is_taken = own.has_pair if own and own.by_sex else np.False_
    for first, second in combinations(others, 2):
        if (first.has_pair & second.has_pair & ~is_taken).any():
            raise InputError(_which_is_it(name, others))
    base = own or replace(blank_input(name), is_copy=True)
    return reduce(_filled_from, others, base)


def _filled_from(measure: Measure, other: Measure) -> Measure:
    sides = dict(other.sides)
    for side, own in measure.sides.items():
        theirs = sides.get(side)
        sides[side] = own.where(np.isnan(own.value) & theirs.given, theirs) if theirs else own
    return replace(measure, sides=sides)


def _which_is_it(concept: str, measures: list[Measure]) -> Message:
    names = [one.indicator.name for one in measures]
    remedies = [
        Remedy(Message("gdi.use_input", name=name), {("indicator", name, "concept"): concept})
        for name in names
    ]
    remedies.append(Remedy(Message("gdi.make_none"), {"gdi.method": NO_GDI}))
    return Message("gdi.which_input", remedies=remedies, input=input_label(concept), names=names)
