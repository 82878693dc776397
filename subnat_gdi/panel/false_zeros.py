"""Zeros that can only stand for no data, as in a place's average income or years of life."""

from dataclasses import replace

import numpy as np

from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.panel.figures import NO_DOUBT
from subnat_gdi.panel.model import Measure
from subnat_gdi.panel.table_figures import Locate
from subnat_gdi.reading.verify.figures import zeros_stand_apart
from subnat_gdi.study import Study


def without_false_zeros(measure: Measure, study: Study, locate: Locate, notes: Notes) -> Measure:
    """An average of money or years, less any zeros that lie far below its other figures.

    A study that lists what means `zero` keeps them.
    """
    if measure.indicator.meaning.form not in ("amount", "years") or any(table.zero for table in study.table):
        return measure
    zeros = {name: side.value == 0 for name, side in measure.sides.items()}
    first = next((name for name in zeros if zeros[name].any()), None)
    if first is None:
        return measure
    sides = measure.sides
    step = max(np.nanmax(side.step, initial=0) for side in sides.values())
    if not zeros_stand_apart(np.concatenate([side.value for side in sides.values()]), step):
        return measure
    keep = Remedy(Message("reading.as_it_is"), {"table.zero": ["0"]})
    at, place = locate(sides[first], zeros[first]), locate.place(zeros[first])
    notes.warn(
        Message("sanity.false_zeros", at=at, remedies=[keep], label=measure.indicator.label, place=place)
    )
    reason = Message("sanity.mark_false_zero")
    return measure.with_sides(
        {
            name: replace(side, value=np.where(zeros[name], np.nan, side.value)).doubted(
                zeros[name], reason, NO_DOUBT
            )
            for name, side in sides.items()
        }
    )
