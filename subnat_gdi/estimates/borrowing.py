"""Gives a place that lacks a figure its parent's."""

from dataclasses import replace

import numpy as np

from subnat_gdi.arrays import Array, fill
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.anchoring import shared_error
from subnat_gdi.estimates.modelling import HALF_OF_GAP
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message
from subnat_gdi.panel.figures import BORROWED, NO_DOUBT
from subnat_gdi.panel.model import Measure, Panel
from subnat_gdi.study.indicators import ModelErrors


def lenders(has_figure: Array, panel: Panel) -> Array:
    """For each cell, the nearest above it that has a figure, or -1. A group may borrow everyone's."""
    nearest = panel.nearest_above(has_figure)
    everyone = panel.everyone_cell
    for_everyone = np.where(has_figure[everyone], everyone, nearest[everyone])
    return np.where((nearest < 0) & (everyone >= 0) & ~has_figure, for_everyone, nearest)


def borrow_from_parents(measure: Measure, panel: Panel, errors: ModelErrors) -> Measure:
    """The measure with its gaps filled from above. A borrowed figure has no sample of its own."""
    name, names = measure.indicator.name, SEXES if measure.by_sex else ("total",)
    has_figure = np.isfinite(np.sum([measure.sides[side].value for side in names], axis=0))
    if not has_figure.any():
        raise InputError(Message("borrow.nothing", name=name))
    lender = lenders(has_figure, panel)
    borrows = ~has_figure & (lender >= 0)
    sides = {}
    for side in names:
        own = measure.sides[side]
        value, half = own.value[lender], HALF_OF_GAP.get(side, 0)
        moving, shared = shared_error(own, lender, borrows, panel)
        gap_error = _gap_error(name, value, errors)
        borrowed = replace(
            own,
            value=value,
            se=np.asarray(np.nan),
            n=np.asarray(np.nan),
            origin=np.asarray(BORROWED, np.int8),
            model_error=half * np.hypot(gap_error, np.sqrt(2) * moving),
            shared_error=half * np.sqrt(2) * shared,
            mark=np.asarray(Message("borrow.mark")),
            doubt=np.asarray(NO_DOUBT, np.int8),
            series_break=own.series_break[lender],
        )
        sides[side] = own.where(borrows, borrowed)
    return measure.with_sides(sides)


def _gap_error(name: str, value: Array, errors: ModelErrors) -> Array:
    """How far a place's gap between the sexes usually lies from its parent's, in the figure's own unit."""
    if name == "life_expectancy":
        return np.full(len(value), errors.life_expectancy_borrowed)
    relative = {
        "mean_schooling": errors.mean_schooling_borrowed,
        "expected_schooling": errors.expected_schooling_borrowed,
        "income": errors.income_borrowed,
        "wage": errors.wage_ratio_borrowed,
    }
    return fill(value, 0) * relative.get(name, 0)
