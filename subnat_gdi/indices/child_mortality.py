"""Life expectancy from child mortality, by the log-quadratic model.

The coefficients are from Wilmoth, Zureick, Canudas-Romo, Inoue and Sawyer, "A flexible two-dimensional
mortality model for use in indirect estimation", Population Studies 66 (2012).
"""

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.indices import life_table

# The age; then a, b and c for females; then for males.
_COEFFICIENTS = np.array(
    [
        [0, -0.6619, 0.7684, -0.0277, -0.5101, 0.8164, -0.0245],
        [5, -2.5608, 1.7937, 0.1082, -3.0435, 1.5270, 0.0817],
        [10, -3.2435, 1.6653, 0.1088, -3.9554, 1.2390, 0.0638],
        [15, -3.1099, 1.5797, 0.1147, -3.9374, 1.0425, 0.0750],
        [20, -2.9789, 1.5053, 0.1011, -3.4165, 1.1651, 0.0945],
        [25, -3.0185, 1.3729, 0.0815, -3.4237, 1.1444, 0.0905],
        [30, -3.0201, 1.2879, 0.0778, -3.4438, 1.0682, 0.0814],
        [35, -3.1487, 1.1071, 0.0637, -3.4198, 0.9620, 0.0714],
        [40, -3.2690, 0.9339, 0.0533, -3.3829, 0.8337, 0.0609],
        [45, -3.5202, 0.6642, 0.0289, -3.4456, 0.6039, 0.0362],
        [50, -3.4076, 0.5556, 0.0208, -3.4217, 0.4001, 0.0138],
        [55, -3.2587, 0.4461, 0.0101, -3.4144, 0.1760, -0.0128],
        [60, -2.8907, 0.3988, 0.0042, -3.1402, 0.0921, -0.0216],
        [65, -2.6608, 0.2591, -0.0135, -2.8565, 0.0217, -0.0283],
        [70, -2.2949, 0.1759, -0.0229, -2.4114, 0.0388, -0.0235],
        [75, -2.0414, 0.0481, -0.0354, -2.0411, 0.0093, -0.0252],
        [80, -1.7308, -0.0064, -0.0347, -1.6456, 0.0085, -0.0221],
        [85, -1.4473, -0.0531, -0.0327, -1.3203, -0.0183, -0.0219],
        [90, -1.1582, -0.0617, -0.0259, -1.0368, -0.0314, -0.0184],
        [95, -0.8655, -0.0598, -0.0198, -0.7310, -0.0170, -0.0133],
        [100, -0.6294, -0.0513, -0.0134, -0.5024, -0.0081, -0.0086],
        [105, -0.4282, -0.0341, -0.0075, -0.3275, 0.0001, -0.0048],
        [110, -0.2966, -0.0229, -0.0041, -0.2212, 0.0028, -0.0027],
    ]
)
_STARTS = np.insert(_COEFFICIENTS[:, 0], 1, 1)
# Deaths before age five per 1,000 births, far to each side of any population that the model was fitted to.
PLAUSIBLE = (1, 500)


def _death_rates(under_five: Array, side: str) -> Array:
    """The death rate at each listed age, a row for each chance of dying before five."""
    a, b, c = _COEFFICIENTS[:, 1:4].T if side == "female" else _COEFFICIENTS[:, 4:].T
    h = np.log(under_five)[:, None]
    return np.exp(a + b * h + c * h**2)


def _infant_chance(rate: Array) -> Array:
    return rate / (1 + 0.9 * rate)


def life_expectancy(under_five_mortality: Array, side: str) -> Array:
    """Life expectancy at birth, from deaths before age five per 1,000 births.

    >>> life_expectancy(np.array([50.0]), "female").round(1).tolist()
    [68.3]
    """
    under_five = np.clip(under_five_mortality, *PLAUSIBLE) / 1000
    rates = _death_rates(under_five, side)
    # Ages 1 to 4 take what remains of the under-five deaths after infancy.
    chance = np.maximum(1 - (1 - under_five) / (1 - _infant_chance(rates[:, 0])), 0)
    rates = np.insert(rates, 1, chance / (4 - 2 * chance), axis=1)
    return life_table.life_expectancy(rates, np.ones_like(rates), _STARTS)[0]


def under_five_from_infant(infant_mortality: Array, side: str) -> Array:
    """The under-five mortality at which the model has this infant mortality, both per 1,000 births."""
    under_five = np.geomspace(*PLAUSIBLE, 5000)
    infant = 1000 * _infant_chance(_death_rates(under_five / 1000, side)[:, 0])
    return np.interp(infant_mortality, infant, under_five)
