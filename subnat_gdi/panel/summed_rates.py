"""Sets aside a total that only adds up its parts' rates, as a spreadsheet's sum button leaves."""

from dataclasses import replace

import numpy as np

from subnat_gdi.arrays import Array, sum_by
from subnat_gdi.concepts.subjects import named_concept
from subnat_gdi.concepts.titles import best_phrase
from subnat_gdi.messages import Message, Notes
from subnat_gdi.panel.figures import Figures
from subnat_gdi.panel.kinds import COUNTED_FORMS
from subnat_gdi.panel.model import Measure, Panel, Split
from subnat_gdi.panel.table_figures import Locate

_FEWEST_PARTS = 3
_TOLERANCE = 0.001


def without_summed_rates(measure: Measure, locate: Locate, notes: Notes) -> Measure:
    """The measure, less any larger place's figures that are sums of figures known not to add up."""
    indicator = measure.indicator
    if not measure.by_sex or indicator.kind == "count" or not _is_a_rate_or_average(measure, locate.panel):
        return measure
    is_sum = np.zeros(len(locate.panel.cells), dtype=bool)
    for split in (split for split in locate.panel.splits if split.by_place):
        is_sum[split.parents] |= np.all([_adds_up(side, split) for side in measure.sexes], axis=0)
    if not is_sum.any():
        return measure
    at, place = locate(measure.sexes[0], is_sum), locate.place(is_sum)
    notes.warn(Message("sanity.summed_rates", at=at, label=indicator.label, place=place))
    sides = measure.sides.items()
    return measure.with_sides(
        {name: replace(own, value=np.where(is_sum, np.nan, own.value)) for name, own in sides}
    )


def _is_a_rate_or_average(measure: Measure, panel: Panel) -> bool:
    if form := measure.indicator.meaning.form:
        return form not in COUNTED_FORMS
    # Such a total may itself have kept a percentage from being recognised.
    named = named_concept(best_phrase(measure.indicator.name))
    if named is None or named.form != "proportion":
        return False
    parts = [side.value[panel.depth == panel.depth.max()] for side in measure.sexes]
    return bool(np.nanmax(parts, initial=0) <= 100)


def _adds_up(side: Figures, split: Split) -> Array:
    parts, whole, size = side.value[split.children], side.value[split.parents], len(split.parents)
    is_near = np.abs(sum_by(split.slot, parts, size) - whole) <= _TOLERANCE * whole
    return is_near & (sum_by(split.slot, parts > 0, size) >= _FEWEST_PARTS)
