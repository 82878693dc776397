"""The Human Development Index by sex, and their ratio, the GDI (UNDP, 2014 onwards)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from subnat_gdi.arrays import Array, divide, fill

INPUTS = ("life_expectancy", "expected_schooling", "mean_schooling", "income")
DIMENSIONS = ("health", "education", "income")
GROUP_EDGES = (0.025, 0.05, 0.075, 0.1)
Inputs = Mapping[str, Array]


@dataclass(frozen=True)
class Goalposts:
    life_expectancy: tuple[float, float] = (20, 85)
    expected_schooling: float = 18
    mean_schooling: float = 15
    income: tuple[float, float] = (100, 75_000)
    life_allowance: float = 5
    weights: tuple[float, float, float] = (1, 1, 1)

    def bounds(self, side: str) -> dict[str, tuple[float, float]]:
        """Each input's floor and cap. Women's life goalposts lie above men's by the allowance."""
        shift = {"female": 0.5, "male": -0.5, "total": 0}[side] * self.life_allowance
        return {
            "life_expectancy": (self.life_expectancy[0] + shift, self.life_expectancy[1] + shift),
            "expected_schooling": (0, self.expected_schooling),
            "mean_schooling": (0, self.mean_schooling),
            "income": self.income,
        }

    @property
    def exponents(self) -> dict[str, float]:
        return {name: w / sum(self.weights) for name, w in zip(DIMENSIONS, self.weights, strict=True)}


@dataclass(frozen=True)
class InputRange:
    """How one input becomes part of a dimension: 0 at its worst goalpost, and 1 at its best."""

    name: str
    worst: float
    best: float
    weight: float = 1
    log: bool = False

    def index(self, values: Array) -> Array:
        """The values on this scale, clipped at the goalposts.

        >>> InputRange("infant_mortality", worst=105, best=0).index(np.array([42, 120])).tolist()
        [0.6, 0.0]
        """
        clipped = np.clip(values, min(self.worst, self.best), max(self.worst, self.best))
        if self.log:
            return np.abs(np.log(clipped / self.worst) / np.log(self.best / self.worst))
        return np.abs((clipped - self.worst) / (self.best - self.worst))

    def is_past(self, values: Array) -> Array:
        low, high = sorted([self.worst, self.best])
        return (values < low) | (values > high)

    def slope(self, values: Array) -> Array:
        """How far the index moves with the input."""
        if self.log:
            return divide(1 / np.log(self.best / self.worst), values)
        return np.full(len(values), 1 / (self.best - self.worst))


# The scales of the dimensions that a study builds from its own indicators.
Adaptation = Mapping[str, Sequence[InputRange]]


def scales(side: str, goalposts: Goalposts, adaptation: Adaptation | None = None) -> Adaptation:
    """Each dimension's scales: UNDP's, unless it is adapted."""
    life, expected, mean, income = (
        InputRange(name, *bounds, log=name == "income") for name, bounds in goalposts.bounds(side).items()
    )
    return {"health": [life], "education": [expected, mean], "income": [income], **(adaptation or {})}


def dimensions(
    inputs: Inputs, side: str, goalposts: Goalposts, adaptation: Adaptation | None = None
) -> dict[str, Array]:
    """Each dimension's index: the weighted mean of its inputs on their scales."""
    return {
        dimension: np.average([s.index(inputs[s.name]) for s in own], axis=0, weights=[s.weight for s in own])
        for dimension, own in scales(side, goalposts, adaptation).items()
    }


def hdi(indices: Inputs, goalposts: Goalposts) -> Array:
    return np.prod([indices[name] ** power for name, power in goalposts.exponents.items()], axis=0)


def capped(inputs: Inputs, side: str, goalposts: Goalposts, adaptation: Adaptation) -> dict[str, Array]:
    """Which inputs lie past a goalpost."""
    every_scale = chain(*scales(side, goalposts, adaptation).values())
    return {scale.name: scale.is_past(inputs[scale.name]) for scale in every_scale}


def slopes(inputs: Inputs, side: str, goalposts: Goalposts, adaptation: Adaptation) -> dict[str, Array]:
    """How far ln HDI moves with each input; not at all where the input is capped."""
    indices = dimensions(inputs, side, goalposts, adaptation)
    found: dict[str, Array] = {}
    for dimension, own in scales(side, goalposts, adaptation).items():
        power = goalposts.exponents[dimension] / sum(scale.weight for scale in own)
        for scale in own:
            values = inputs[scale.name]
            slope = divide(power * scale.weight * scale.slope(values), indices[dimension])
            found[scale.name] = found.get(scale.name, 0) + np.where(scale.is_past(values), 0, slope)
    return found


def group(gdi: Array, edges: tuple[float, ...] = GROUP_EDGES) -> Array:
    """Groups 1 to 5, by whole thousandths from parity.

    >>> group(np.array([0.899748, 0.949771])).tolist()
    [4.0, 2.0]
    """
    distance = np.abs(np.round(gdi * 1000) - 1000)
    found = 1 + np.searchsorted(np.round(np.array(edges) * 1000), fill(distance, 0), side="left")
    return np.where(np.isnan(gdi), np.nan, found)
