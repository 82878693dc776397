"""The one test of whether a row is the sum of others."""

from typing import Any

import numpy as np

from subnat_gdi.arrays import Array, divide

# A published total may take in people of no fixed place, or come from another estimate.
NEAR = 0.02
# How many rows of a table may be expected to pass for sums by chance.
_CHANCE_ALLOWED = 0.002
# How far a second size, such as men's beside women's, strays by chance once the first fits.
_USUAL_STRAY = 0.03


def is_sum(whole: Array, parts: Array, step: Array, members: Any, tries: Any = 1, hinted: Any = False) -> Any:
    """Whether sizes are those of their parts added up, more closely than chance would have it.

    Parameters
    ----------
    whole, parts
        The sizes of a row, and their sums over its supposed parts. The last axis runs over the sizes.
    step
        What each size is rounded to.
    members
        How many parts there are.
    tries
        How many other sums were looked at, any of which might have fitted instead.
    hinted
        Whether its name or its position speaks for it, so that being near is enough.

    >>> step = np.ones(2)
    >>> bool(is_sum(np.array([1313, 1507]), np.array([1313, 1507]), step, 6))
    True
    >>> bool(is_sum(np.array([1313, 1507]), np.array([1300, 1500]), step, 6))
    False
    """
    given = (whole > 0) & np.isfinite(parts)
    miss = np.abs(parts - whole)
    rounding = step * np.sqrt(np.expand_dims(members, -1)) / 2
    is_near = (~given | (miss <= np.maximum(NEAR * whole, rounding))).all(axis=-1) & given[..., 0]
    window = np.nan_to_num(divide(2 * miss + step, whole), nan=1)
    # Further sizes move together, so only the most telling one counts.
    chance = window[..., 0] * np.min(window[..., 1:] / _USUAL_STRAY, axis=-1, initial=1)
    return is_near & (hinted | (chance * tries < _CHANCE_ALLOWED))


def rounding_step(counts: Array) -> Array:
    """The coarsest power of ten that each column is rounded to."""
    known = np.nan_to_num(counts[:: 1 + len(counts) // 2000])
    step = np.full(counts.shape[1], 0.01)
    for power in 10.0 ** np.arange(-1, 7):
        multiples = known / power
        step[(np.abs(multiples - np.round(multiples)) < 1e-6).all(axis=0)] = power
    return step
