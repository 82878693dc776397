"""The values that views are coloured by, with a row for each cell."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings.hidden import shortfall
from subnat_gdi.indices.parity import band_side
from subnat_gdi.outcome import Outcome


def unbounded_ratio(comparison: Comparison) -> Array:
    """The ratio, but infinite where only the side under it is at zero: that is a gap, not a lack of data."""
    only_top = (comparison.male.value == 0) & (comparison.female.value > 0)
    return np.where(only_top, np.inf, comparison.ratio)


def sides_of(comparison: Comparison) -> Array:
    """-1 below the parity band, 0 inside it and 1 above it, as a map paints them."""
    return band_side(unbounded_ratio(comparison), comparison.band)


def dimension_ratio(comparison: Comparison, dimension: str) -> Array:
    assert comparison.development is not None
    indices = comparison.development.dimensions
    return divide(indices["female"][dimension], indices["male"][dimension])


def people_affected(comparison: Comparison) -> Array:
    """The shortfall in people where the indicator counts them, else everyone on the side that is behind."""
    position = sides_of(comparison)
    if comparison.indicator.counts_people:
        return np.where(position == 0, 0, shortfall(comparison, np.arange(len(position))))
    below, above = (comparison.of(comparison.indicator.behind(way)).population for way in (-1, 1))
    return np.select([position < 0, position > 0, position == 0], [below, above, 0 * below], np.nan)


def by_cell(outcome: Outcome, table: str, name: str) -> pd.DataFrame | None:
    """One of an indicator's tables of findings, with a row for every cell."""
    frame = getattr(outcome.findings, table).get(name)
    return None if frame is None else frame.set_index("cell").reindex(outcome.panel.cells.index)
