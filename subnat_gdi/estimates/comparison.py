"""A ratio for every cell, in the one form that the audit, change and targeting all read."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.stability import USABLE
from subnat_gdi.indices.parity import Band, band_side
from subnat_gdi.panel.model import Indicator, Panel

GDI = "gdi"


@dataclass
class Comparison:
    """A GPI, or the GDI with the two HDIs as its values. `frame` has a row for each cell:

    given                    whether the tables say anything of the cell
    female, male, ratio, low, high, stability, reason
    precise                  whether its precision is known
    testable                 and good enough for a test
    population_<side>, step_<side>
    n_<side>                 the sample size or exposure, for counts
    se_<side>                the standard error of the value
    log_ratio, log_variance  the log ratio, kept finite at zero counts, and its variance
    pooled, coverage, members
    """

    indicator: Indicator
    band: Band
    frame: pd.DataFrame
    _arrays: dict[str, Array] = field(default_factory=dict, repr=False)

    def __getitem__(self, column: str) -> Array:
        if column not in self._arrays:
            self._arrays[column] = self.frame[column].to_numpy()
        return self._arrays[column]

    @property
    def name(self) -> str:
        return self.indicator.name

    @cached_property
    def usable(self) -> Array:
        return self.frame["stability"].isin(USABLE).to_numpy()

    @cached_property
    def side(self) -> Array:
        """-1 below the parity band, 0 inside it, 1 above it."""
        return band_side(self["ratio"], self.band)

    @property
    def low_parity(self) -> Array:
        """Parity, with both sides short of the adequacy threshold."""
        threshold, values = self.indicator.adequacy, np.array([self["female"], self["male"]])
        if threshold is None:
            return np.zeros(len(self.frame), dtype=bool)
        return (self.side == 0) & (
            values > threshold if self.indicator.lower_is_better else values < threshold
        ).all(0)

    def units(self, panel: Panel) -> Array:
        """The cells of the lowest level that has figures in each year."""
        year = panel.cells["year"].cat.codes.to_numpy()
        lowest = (
            pd.Series(np.where(np.isfinite(self["ratio"]), panel.depth, 1)).groupby(year).transform("max")
        )
        return self["given"] & (panel.depth == lowest.to_numpy())
