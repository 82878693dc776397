"""Array types, and the whole-column operations that every stage uses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def divide(top: Any, bottom: Any) -> Array:
    """A quotient that is missing, never infinite, where the divisor is zero."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        quotient = np.true_divide(top, bottom)
    return np.where(np.isfinite(quotient), quotient, np.nan)


def log(values: Any) -> Array:
    """The natural logarithm, missing where there is none."""
    return np.log(np.where(np.greater(values, 0), values, np.nan))


def sum_by(slot: Array, values: Any, size: int) -> Array:
    """The sum of the values in each slot, counting a missing value as nothing."""
    values = np.asarray(values, dtype=float)
    return np.bincount(slot, np.where(np.isnan(values), 0, values), size).astype(float)


def fill(values: Any, substitute: Any) -> Array:
    return np.where(np.isnan(values), substitute, values)
