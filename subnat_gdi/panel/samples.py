"""The precision of a reported figure: its standard error, effective sample and degrees of freedom."""

import numpy as np

from subnat_gdi.arrays import Array, any_known, divide, fill
from subnat_gdi.panel.figures import Reported
from subnat_gdi.panel.model import Indicator

MARGIN_IN_STANDARD_ERRORS = 1.645


def standard_error(given: Reported, indicator: Indicator, multiply: float) -> Array:
    """In the indicator's own unit. The margin of a count is in people, even beside a population."""
    error = fill(given.se, given.moe / MARGIN_IN_STANDARD_ERRORS)
    of_count = np.isfinite(given.count) & np.isnan(given.value)
    per_person = 1 if indicator.kind == "count" else divide(indicator.per, given.population)
    return error * np.where(of_count, per_person, multiply)


def effective_sample(
    given: Reported, value: Array, error: Array, indicator: Indicator, design_effect: float
) -> Array:
    """The size of a simple random sample that is as precise; for a rate or a count, the exposure."""
    if indicator.kind == "count":
        return np.full(len(given), 1 / design_effect)
    size = fill(given.n, np.where(np.isfinite(given.count), given.population, np.nan)) / design_effect
    if indicator.kind != "proportion" or not any_known(error):
        return size
    # Where both are known the smaller counts: a tiny standard error from a tiny sample is luck.
    share = value / indicator.per
    implied = divide(share * (1 - share), (error / indicator.per) ** 2)
    return np.fmin(size, np.where(implied > 0, implied, np.nan))


def degrees_of_freedom(given: Reported) -> Array:
    """One fewer than the clusters, and infinite where they were not counted."""
    return (
        fill(np.maximum(given.clusters - 1, 0), np.inf) if any_known(given.clusters) else np.asarray(np.inf)
    )
