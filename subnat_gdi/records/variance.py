"""Weighted means and their Taylor-linearised standard errors, from sums over clusters."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, sum_by


def domain_estimates(
    sums: pd.DataFrame, indicator: int, domain: Array, in_stratum: Array
) -> dict[str, Array]:
    """Value, se, n, population and clusters for each domain.

    `in_stratum` counts the clusters of each row's stratum.
    Clusters that hold nobody of a domain count as zeros, which is what makes the errors right for domains.
    A stratum's lone cluster is measured from the overall mean, which errs on the wide side.
    """
    size = domain.max() + 1
    w, y, ww, wy, yy, n, k = (
        sums[f"{name}{indicator}"].to_numpy() for name in ("w", "y", "ww", "wy", "yy", "n", "k")
    )
    population = sum_by(domain, w, size)
    value = divide(sum_by(domain, y, size), population)
    mean = value[domain]
    squares, total = yy - 2 * mean * wy + mean**2 * ww, y - mean * w
    spread = np.where(
        in_stratum > 1, divide(in_stratum, in_stratum - 1) * (squares - total**2 / in_stratum), squares
    )
    se = divide(np.sqrt(np.maximum(sum_by(domain, spread, size), 0)), population)
    # One cluster shows no variation, which is not the same as having none.
    se[sum_by(domain, k, size) < 2] = np.nan
    clusters = _independent_clusters(k, domain, in_stratum)
    return {
        "value": value,
        "se": se,
        "n": sum_by(domain, n, size),
        "population": population,
        "clusters": clusters,
    }


def _independent_clusters(clusters: Array, domain: Array, in_stratum: Array) -> Array:
    """One more than each domain's degrees of freedom: its clusters, unless it holds whole strata.

    Each whole stratum is measured from its own mean, which costs a degree. The rest share one mean.
    """
    size = domain.max() + 1
    is_whole = (clusters == in_stratum) & (in_stratum > 1)
    means = sum_by(domain, is_whole * 1.0, size) + (sum_by(domain, clusters * ~is_whole, size) > 0)
    return sum_by(domain, clusters, size) - np.maximum(means - 1, 0)
