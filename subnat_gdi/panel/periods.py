"""Averages several periods into one, since a single quarter can mislead."""

import re
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Notes
from subnat_gdi.panel.figures import NO_DOUBT, Reported
from subnat_gdi.text.choices import choose
from subnat_gdi.text.names import fold

# Errors and sample sizes are averaged too: a labour survey asks the same households again, so the
# periods are not taken to be independent.
_AVERAGED = ("value", "count", "population", "n", "records", "se", "moe", "clusters", "step")


def averaged_labels(periods: list[str], wanted: list[str], notes: Notes) -> list[str]:
    """For each period, in order, the label of the average that it goes into, or else its own.

    `wanted` is ["all"], ["year"] for each year's own periods, or the periods to average.
    """
    sets = _sets_to_average([period for period in periods if period], wanted)
    if not sets:
        raise InputError(Message("average.too_few", periods=filter(None, periods)))
    labels = {period: f"{own[0]}–{own[-1]}" for own in sets for period in own}
    notes.assume(Message("average.assumed", periods=dict.fromkeys(labels.values())))
    return [labels.get(period, period) for period in periods]


def _sets_to_average(periods: list[str], wanted: list[str]) -> list[list[str]]:
    words = [fold(word) for word in wanted]
    if words == ["all"]:
        sets = [periods]
    elif words == ["year"]:
        sets = [list(own) for _, own in groupby(periods, key=lambda label: re.findall(r"\d{4}", label)[:1])]
    else:
        chosen = {choose(period, periods, Message("what.year")) for period in wanted}
        sets = [[period for period in periods if period in chosen]]
    return [own for own in sets if len(own) > 1]


def average(figures: Reported, cells: Array, label: Array, period: Array) -> tuple[Array, Reported]:
    """The distinct cells, and each one's mean over the periods. `label` numbers each row's average.

    A place that lacks one of the periods gets no mean, as it would be of another season than the rest.
    """
    gravest_first = np.lexsort([period, ~figures.mark.astype(bool), -figures.doubt])
    distinct, firsts = np.unique(cells[gravest_first], return_index=True)
    slot = np.searchsorted(distinct, cells)
    firsts, rows = gravest_first[firsts], np.bincount(slot)
    complete = rows == pd.Series(period).groupby(label).transform("nunique").to_numpy()[firsts]
    means = {
        name: np.where(complete, np.bincount(slot, values) / rows, np.nan)
        for name, values in figures.arrays().items()
        if name in _AVERAGED
    }
    merged = replace(
        figures.take(firsts),
        series_break=np.bincount(slot, figures.series_break) > 0,
        copied=np.bincount(slot, figures.copied) > 0,
        **means,
    )
    lacking = np.isnan(merged.value) & np.isnan(merged.count)
    return distinct, merged.doubted(lacking, Message("average.mark_lacking"), NO_DOUBT)
