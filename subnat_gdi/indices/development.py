"""The Human Development Index by sex, and their ratio, the GDI (UNDP, 2014 onwards)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from subnat_gdi.arrays import Array, divide, fill, log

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


def scaled(values: Array, low: float, high: float) -> Array:
    return (np.clip(values, low, high) - low) / (high - low)


def log_scaled(values: Array, low: float, high: float) -> Array:
    return np.log(np.clip(values, low, high) / low) / np.log(high / low)


def dimensions(inputs: Inputs, side: str, goalposts: Goalposts) -> dict[str, Array]:
    bounds = goalposts.bounds(side)
    life, expected, mean = (scaled(inputs[name], *bounds[name]) for name in INPUTS[:3])
    income = log_scaled(inputs["income"], *bounds["income"])
    return {"health": life, "education": (expected + mean) / 2, "income": income}


def hdi(indices: Inputs, goalposts: Goalposts) -> Array:
    return np.prod([indices[name] ** power for name, power in goalposts.exponents.items()], axis=0)


def capped(inputs: Inputs, side: str, goalposts: Goalposts) -> dict[str, Array]:
    """Which inputs lie past a goalpost."""
    bounds = goalposts.bounds(side)
    return {name: (inputs[name] < low) | (inputs[name] > high) for name, (low, high) in bounds.items()}


def slopes(inputs: Inputs, side: str, goalposts: Goalposts) -> dict[str, Array]:
    """How far ln HDI moves with each input; not at all where the input is capped."""
    indices, power = dimensions(inputs, side, goalposts), goalposts.exponents
    life, income = goalposts.life_expectancy, goalposts.income
    education = divide(power["education"] / 2, indices["education"])
    slope = {
        "life_expectancy": divide(power["health"] / (life[1] - life[0]), indices["health"]),
        "expected_schooling": education / goalposts.expected_schooling,
        "mean_schooling": education / goalposts.mean_schooling,
        "income": divide(power["income"] / log(income[1] / income[0]), indices["income"] * inputs["income"]),
    }
    return {name: np.where(past, 0, slope[name]) for name, past in capped(inputs, side, goalposts).items()}


def group(gdi: Array, edges: tuple[float, ...] = GROUP_EDGES) -> Array:
    """Groups 1 to 5, by whole thousandths from parity.

    >>> group(np.array([0.899748, 0.949771])).tolist()
    [4.0, 2.0]
    """
    distance = np.abs(np.round(gdi * 1000) - 1000)
    found = 1 + np.searchsorted(np.round(np.array(edges) * 1000), fill(distance, 0), side="left")
    return np.where(np.isnan(gdi), np.nan, found)
