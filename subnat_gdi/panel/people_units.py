"""Populations that are given in thousands or millions, with nothing but their decimals to show it."""

from dataclasses import replace

import numpy as np

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message, Notes, Remedy
from subnat_gdi.panel.figures import Reported
from subnat_gdi.panel.table_figures import TypedTable
from subnat_gdi.reading.observations import POPULATION
from subnat_gdi.study import Study
from subnat_gdi.text.names import indicator_key

_UNITS = {"thousands": 1000, "millions": 1_000_000, "people": 1}
# Sums of survey weights have more decimals than a figure in thousands can.
_FINEST_STEP = 0.001 - 1e-12


def counted_in_people(table: TypedTable, study: Study, notes: Notes) -> TypedTable:
    """The table, with its population times the study's `multiply` for it.

    If the study gives none, a population with decimals is asked about where a budget counts people, and is
    otherwise warned of.
    """
    people = {key: own for key, own in table.figures.items() if key[0] == POPULATION}
    settings = (own for name, own in study.indicator.items() if indicator_key(name) == POPULATION)
    if stated := next((own.multiply for own in settings if "multiply" in own.model_fields_set), None):
        scaled = {
            key: (entries, replace(own, value=own.value * stated, step=own.step * stated))
            for key, (entries, own) in people.items()
        }
        return replace(table, figures=table.figures | scaled)
    if example := next(filter(None, (_fraction_among(own) for _, own in people.values())), None):
        remedies = [
            Remedy(Message(f"people.in_{unit}"), {("indicator", POPULATION, "multiply"): times})
            for unit, times in _UNITS.items()
        ]
        at = Location(table.observations.label)
        doubt = Message("people.in_what_unit", at=at, remedies=remedies, value=example)
        if study.budget:
            raise InputError(doubt)
        notes.warn(doubt)
    return table


def _fraction_among(people: Reported) -> float | None:
    """The first figure with decimals, if most have a few."""
    values = people.value[people.value > 0]
    fractions = values[values % 1 > 0]
    is_usual = 2 * len(fractions) > len(values) and np.nanmax(people.step, initial=0) > _FINEST_STEP
    return float(fractions[0]) if is_usual else None
