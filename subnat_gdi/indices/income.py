"""Income by sex, from each sex's share of the wage bill."""

import numpy as np

from subnat_gdi.arrays import Array, divide

DRAWS = 2000
_UNITS_AT_ONCE = 500


def from_wage_bill(
    *, gni: Array, wage_ratio: Array, labour_share: Array, population_share: Array
) -> tuple[Array, Array]:
    """Female and male income a head. The shares are the female ones, as fractions."""
    bill = divide(wage_ratio * labour_share, wage_ratio * labour_share + 1 - labour_share)
    return divide(gni * bill, population_share), divide(gni * (1 - bill), 1 - population_share)


def implied_wage_ratio(bill_share: Array, labour_share: Array) -> Array:
    """The wage ratio at which this female share of the labour force earns this share of the wage bill.

    >>> implied_wage_ratio(np.array(0.2), np.array(0.5)).tolist()
    0.25
    """
    return divide(bill_share * (1 - labour_share), (1 - bill_share) * labour_share)


def wage_bill_errors(values: dict[str, Array], errors: dict[str, Array], seed: int) -> Array:
    """Rows of female SE, male SE and their covariance, by Monte Carlo, since the sexes share inputs.

    Every unit gets the same draws, so that its result does not depend on the other rows.
    """
    noise = dict(zip(values, np.random.default_rng(seed).normal(size=(len(values), DRAWS)), strict=True))
    result = np.empty((3, len(values["gni"])))
    for start in range(0, result.shape[1], _UNITS_AT_ONCE):
        part = slice(start, start + _UNITS_AT_ONCE)
        drawn = {name: values[name][part, None] + errors[name][part, None] * noise[name] for name in values}
        drawn = {
            name: np.clip(draws, 1e-6, 1 - 1e-6 if name.endswith("share") else None)
            for name, draws in drawn.items()
        }
        female, male = (income - income.mean(1, keepdims=True) for income in from_wage_bill(**drawn))
        result[:, part] = female.std(1), male.std(1), (female * male).mean(1)
    return result
