"""Life expectancy from deaths by age, for the places that a table names and for those above them."""

from dataclasses import replace

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.indices.life_table import Deaths
from subnat_gdi.messages import Message
from subnat_gdi.panel.figures import CAUTION, UNSTABLE, Figures
from subnat_gdi.panel.model import Measure, Panel
from subnat_gdi.study import Thresholds

_INTERVAL_IN_STANDARD_ERRORS = 2 * 1.959964


def life_expectancy(table: Deaths, limits: Thresholds) -> Figures:
    """Each row's life expectancy, doubted where its life table is too thin or too coarse."""
    value, se = table.life_expectancy()
    open_age = table.starts[-1]
    coarse = np.isfinite(value) & (open_age < limits.life_open_age)
    figures = Figures(value, se=se).doubted(coarse, Message("life.mark_open_band", age=open_age), CAUTION)
    is_wide = _INTERVAL_IN_STANDARD_ERRORS * se > limits.life_interval
    is_thin = table.person_years.sum(1) <= limits.life_person_years
    for where, reason in (
        (is_wide, Message("life.mark_wide", years=limits.life_interval)),
        (is_thin, Message("life.mark_thin", size=limits.life_person_years)),
        ((table.person_years == 0).any(1), Message("life.mark_empty_band")),
        (table.deaths[:, -1] == 0, Message("life.mark_no_old_deaths")),
    ):
        figures = figures.doubted(where, reason, UNSTABLE)
    return figures


def on_cells(tables: list[tuple[Array, Deaths]], size: int) -> Deaths | None:
    """Each table's rows in their cells. Tables with different age bands cannot be added up."""
    starts = tables[0][1].starts
    if not all(np.array_equal(table.starts, starts) for _, table in tables):
        return None
    deaths, person_years = np.full((2, size, len(starts)), np.nan)
    for cells, table in tables:
        deaths[cells], person_years[cells] = table.deaths, table.person_years
    return Deaths(deaths, person_years, starts)


def with_pooled_deaths(measure: Measure, panel: Panel, limits: Thresholds) -> Measure:
    """Give each aggregate whose parts all have deaths by age a life table of its own."""
    sides = {}
    for side, table in measure.deaths.items():
        figures, summed = measure.sides[side], _summed_upwards(table, panel)
        unpublished = figures.pooled | (np.isnan(figures.value) & np.isnan(table.deaths).all(1))
        own = life_expectancy(summed, limits)
        whole = replace(
            figures,
            value=own.value,
            se=own.se,
            mark=own.mark,
            doubt=own.doubt,
            pooled=np.asarray(True),
            covered=figures.full,
        )
        sides[side] = figures.where(unpublished & np.isfinite(own.value), whole)
    return measure.with_sides(sides)


def _summed_upwards(table: Deaths, panel: Panel) -> Deaths:
    counts = np.stack([table.deaths, table.person_years], axis=1)
    for split in (split for split in panel.splits if split.poolable):
        sums = np.zeros((len(split.parents), *counts.shape[1:]))
        np.add.at(sums, split.slot, counts[split.children])
        lacking = np.isnan(counts[split.parents]).any(axis=(1, 2))
        counts[split.parents[lacking]] = sums[lacking]
    return Deaths(counts[:, 0], counts[:, 1], table.starts)
