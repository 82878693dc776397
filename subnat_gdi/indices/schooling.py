"""Years of schooling, for one population a row and one age band or level a column."""

import numpy as np

from subnat_gdi.arrays import Array, divide


def expected_years(ratios: Array, widths: Array, population: Array) -> tuple[Array, Array]:
    """Expected schooling and its standard error, from enrolment ratios given as fractions."""
    # A gross ratio can pass 1, where only the Poisson variance applies.
    spread = np.where((ratios > 1).any(axis=0), ratios, ratios * (1 - ratios))
    return (ratios * widths).sum(1), np.sqrt(divide(widths**2 * spread, population).sum(1))


def mean_years(people: Array, years: Array) -> tuple[Array, Array]:
    """Mean schooling and its standard error, from the people at each level of attainment.

    >>> mean_years(np.array([[50, 25, 25]]), np.array([0, 6, 12]))[0].tolist()
    [4.5]
    """
    total = people.sum(1)
    mean = divide((people * years).sum(1), total)
    return mean, divide(np.sqrt((people * (years - mean[:, None]) ** 2).sum(1)), total)
