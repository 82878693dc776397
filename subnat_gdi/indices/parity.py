"""The Gender Parity Index: female over male."""

import numpy as np

from subnat_gdi.arrays import Array, divide

Band = tuple[float, float]
SEXES = ("female", "male")


def adjusted(ratio: Array) -> Array:
    """UNESCO's symmetric form.

    >>> adjusted(np.array([0.8, 1.25])).tolist()
    [0.8, 1.2]
    """
    return np.where(ratio <= 1, ratio, 2 - divide(1, ratio))


def band_side(ratio: Array, band: Band) -> Array:
    """-1 below the band, 0 inside it (edges included), 1 above it; missing stays missing."""
    # In floating point 103 / 100 is a hair over 1.03.
    rounded = np.round(ratio, 12)
    return np.where(np.isnan(ratio), np.nan, (rounded > band[1]).astype(float) - (rounded < band[0]))
