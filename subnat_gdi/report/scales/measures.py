"""The values that views are coloured by, with a row for each cell."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings.hidden import shortfall
from subnat_gdi.indices.parity import band_side
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.scales.breaks import FittedCells


def unbounded_ratio(comparison: Comparison) -> Array:
    """The ratio over its benchmark, and infinite where only the side under it is at zero: that is a gap."""
    only_top = (comparison.male.value == 0) & (comparison.female.value > 0)
    return np.where(only_top, np.inf, comparison.relative)


def sides_of(comparison: Comparison) -> Array:
    """-1 below the band, 0 inside it and 1 above it, as a map paints them."""
    return band_side(unbounded_ratio(comparison), comparison.band)


def female_share(comparison: Comparison) -> Array:
    """The percentage of seats or posts that women hold."""
    return 100 * divide(comparison.female.value, comparison.female.value + comparison.male.value)


def sample_of(outcome: Outcome, has_figure: Array, is_firm: Array) -> FittedCells:
    """The cells to fit classes to: the lowest level's, in the study's area, for everyone, and firm."""
    panel = outcome.panel
    year, group = divmod(panel.layer, len(panel.groups))
    chosen = has_figure & (panel.depth == panel.unit_depth(has_figure))
    for wanted in (outcome.evidence.in_scope, group == 0, is_firm):
        if (chosen & wanted).any():
            chosen = chosen & wanted
    return FittedCells(chosen, chosen & (year == year[chosen].max(initial=0)))


def dimension_ratio(comparison: Comparison, dimension: str) -> Array:
    assert comparison.development is not None
    indices = comparison.development.dimensions
    return divide(indices["female"][dimension], indices["male"][dimension])


def people_affected(comparison: Comparison) -> Array:
    """The shortfall in people where the indicator counts them, else everyone on the side that is behind.

    It is missing wherever no side can be called behind.
    """
    position, indicator = sides_of(comparison), comparison.indicator
    people = np.full(len(position), np.nan)
    if not indicator.names_sides:
        return people
    people[position == 0] = 0
    for way in (-1, 1):
        side, cells = indicator.side_behind(way), np.flatnonzero(position == way)
        if not side:
            people[cells] = 0
        elif indicator.counts_people:
            people[cells] = shortfall(comparison, cells)
        else:
            people[cells] = comparison.of(side).population[cells]
    return people


def by_cell(outcome: Outcome, table: str, name: str) -> pd.DataFrame | None:
    """One of an indicator's tables of findings, with a row for every cell."""
    frame = getattr(outcome.findings, table).get(name)
    return None if frame is None else frame.set_index("cell").reindex(outcome.panel.cells.index)
