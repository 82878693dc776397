"""Life expectancy at birth by Chiang's abridged life table."""

from dataclasses import dataclass

import numpy as np

from subnat_gdi.arrays import Array, divide, fill


def life_expectancy(deaths: Array, person_years: Array, starts: Array) -> tuple[Array, Array]:
    """The estimate and its standard error, for one population a row and one age band a column.

    `starts` holds each band's first age; the last band is open. The result is missing with no deaths in
    the open band, where the table cannot be closed. An empty closed band counts as one without deaths.
    """
    width = np.diff(starts)
    lived = np.where((starts[:-1] == 0) & (width == 1), 0.1, 0.5)
    rate = np.where(person_years == 0, deaths * 0, divide(deaths, person_years))
    closed, open_rate = rate[:, :-1], rate[:, -1]
    dying = np.minimum(1, width * closed / (1 + width * (1 - lived) * closed))
    alive = np.cumprod(np.column_stack([np.ones(len(rate)), 1 - dying]), axis=1)
    years = np.column_stack(
        [width * (alive[:, 1:] + lived * alive[:, :-1] * dying), divide(alive[:, -1], open_rate)]
    )
    remaining = np.cumsum(years[:, ::-1], axis=1)[:, ::-1]
    expectancy_next = fill(divide(remaining[:, 1:], alive[:, 1:]), 0)
    leverage = alive[:, :-1] * ((1 - lived) * width + expectancy_next)
    variance = fill(divide(leverage**2 * dying**2 * (1 - dying), deaths[:, :-1]), 0).sum(1)
    variance += divide(alive[:, -1] ** 2, deaths[:, -1] * open_rate**2)
    return remaining[:, 0], np.sqrt(variance)


@dataclass(frozen=True)
class Deaths:
    """What a life table is made from, for one population a row and one age band a column."""

    deaths: Array
    person_years: Array
    starts: Array

    def life_expectancy(self) -> tuple[Array, Array]:
        return life_expectancy(self.deaths, self.person_years, self.starts)
