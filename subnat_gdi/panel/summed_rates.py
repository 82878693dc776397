"""Totals that only add up their parts' rates, as a spreadsheet's sum button leaves."""

from dataclasses import replace

import numpy as np

from subnat_gdi.arrays import Array, any_known, divide, sum_by
from subnat_gdi.concepts.subjects import named_concept
from subnat_gdi.concepts.titles import best_phrase
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.panel.kinds import COUNTED_FORMS
from subnat_gdi.panel.model import Measure, Panel
from subnat_gdi.panel.table_figures import Locate
from subnat_gdi.reading.verify.roll import counts_people
from subnat_gdi.reading.verify.sums import NEAR, is_sum, rounding_step
from subnat_gdi.study import Study

_FEWEST_PARTS = 3
# Counts differ between places as much as the places' sizes do. Rates are more alike.
_WIDEST_RANGE_OF_RATES = 3


def without_summed_rates(measure: Measure, study: Study, locate: Locate, notes: Notes) -> Measure:
    """The measure, less any larger place's figures that are sums of figures known not to add up."""
    summed = _summed_cells(measure, locate.panel)
    if not summed.any() or not _is_a_rate(measure, summed, study):
        return measure
    at, place = locate(measure.sexes[0], summed), locate.place(summed)
    notes.warn(Message("sanity.summed_rates", at=at, label=measure.indicator.label, place=place))
    sides = measure.sides.items()
    return measure.with_sides(
        {name: replace(own, value=np.where(summed, np.nan, own.value)) for name, own in sides}
    )


def ask_about_sums(measures: list[Measure], study: Study, locate: Locate) -> None:
    """Raise one question for all the measures that are summed although they look like rates."""
    found = [(measure, _summed_cells(measure, locate.panel)) for measure in measures]
    found = [
        (one, summed) for one, summed in found if summed.any() and _is_a_rate(one, summed, study) is None
    ]
    if not found:
        return
    names, (first, summed) = [one.indicator.name for one, _ in found], found[0]
    remedies = [
        Remedy(Message(f"sanity.sums_are.{kind}"), {("indicator", name, "kind"): kind for name in names})
        for kind in ("count", "amount")
    ]
    at, place = locate(first.sexes[0], summed), locate.place(summed)
    raise InputError(Message("sanity.are_sums_right", at=at, remedies=remedies, names=names, place=place))


def _summed_cells(measure: Measure, panel: Panel) -> Array:
    summed = np.zeros(len(panel.cells), dtype=bool)
    if not measure.by_sex or measure.indicator.kind == "count":
        return summed
    for split in panel.splits:
        if split.by_place and any_known(measure.sexes[0].value[split.parents]):
            values, size = np.column_stack([side.value for side in measure.sexes]), len(split.parents)
            parts, whole = values[split.children], values[split.parents]
            sums = np.column_stack([sum_by(split.slot, own, size) for own in parts.T])
            members = sum_by(split.slot, parts[:, 0] > 0, size)
            # An average cannot be above all its parts.
            is_above_all = sum_by(split.slot, parts[:, 0] >= whole[split.slot, 0] * (1 - NEAR), size) == 0
            fits = is_sum(whole, sums, rounding_step(parts), members, hinted=True)
            summed[split.parents] |= fits & is_above_all & (members >= _FEWEST_PARTS)
    return summed


def _is_a_rate(measure: Measure, summed: Array, study: Study) -> bool | None:
    """Whether summed figures are rates or averages; None if they only look so. The first that applies:

    1. its concept or its kind says, or its words name a percentage;
    2. the figure for both sexes shows it;
    3. it has at most one of the marks of a rate: decimals, no figure over 100, and like figures;
    4. the study gives it a kind other than a count.
    """
    indicator = measure.indicator
    if form := indicator.meaning.form:
        return form not in COUNTED_FORMS
    sexes = [side.value[~summed] for side in measure.sexes]
    parts = np.concatenate([own[own > 0] for own in sexes])
    named = named_concept(best_phrase(indicator.name))
    if (named and named.form == "proportion" and parts.max() <= 100) or indicator.kind != "amount":
        return True
    if "total" in measure.sides and any_known(total := measure.sides["total"].value[~summed]):
        return counts_people(indicator.name, sexes, total) is False
    is_alike = all(divide(np.nanmax(x), x[x > 0].min(initial=np.inf)) < _WIDEST_RANGE_OF_RATES for x in sexes)
    if sum([bool((parts % 1).any()), parts.max() <= 100, is_alike]) < 2:
        return False
    return bool(study.settings_for(indicator.name).kind) or None
