"""The one rule for the digits of a ratio, wherever a reader meets it."""

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.indices.parity import Band, band_side
from subnat_gdi.messages import Message

USUAL_DECIMALS, MOST_DECIMALS = 3, 6


def rounded(values: Array, decimals: Array | int) -> Array:
    """Halves go away from zero, as in a spreadsheet, however they fall in floating point.

    >>> rounded(np.array([1.1625, -0.0005]), 3).tolist()
    [1.163, -0.001]
    """
    scale = 10.0**decimals
    return np.sign(values) * np.floor(np.round(np.abs(values) * scale, 6) + 0.5) / scale


def shown_ratios(ratios: Array, band: Band | None = None) -> tuple[Array, Array]:
    """Ratios as they are printed, and the decimals of each: three, or as many as keep it outside the band.

    >>> values, decimals = shown_ratios(np.array([0.9696, 0.97, 0.96999999]), (0.97, 1.03))
    >>> values.tolist(), decimals.tolist()
    ([0.9696, 0.97, 0.969999], [4, 3, 6])
    """
    decimals = np.full(len(ratios), USUAL_DECIMALS)
    values = rounded(ratios, USUAL_DECIMALS)
    if band is None:
        return values, decimals
    position = band_side(ratios, band)
    misleading = np.flatnonzero(np.abs(band_side(values, band) - position) > 0)
    for more in range(USUAL_DECIMALS + 1, MOST_DECIMALS + 1):
        if not len(misleading):
            return values, decimals
        values[misleading], decimals[misleading] = rounded(ratios[misleading], more), more
        misleading = misleading[band_side(values[misleading], band) != position[misleading]]
    nudged = values[misleading] + position[misleading] * 10.0**-MOST_DECIMALS
    values[misleading] = rounded(nudged, MOST_DECIMALS)
    return values, decimals


def ratio_words(ratio: float, band: Band | None = None) -> Message:
    """One ratio or index, for a sentence or a table."""
    values, decimals = shown_ratios(np.array([ratio], dtype=float), band)
    return Message(f"audit.digits.{decimals[0]}", ratio=float(values[0]))
