"""Ways to put values into classes, one small class for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, fill
from subnat_gdi.indices.parity import Band, band_side
from subnat_gdi.messages import Message, Words
from subnat_gdi.report.scales.colours import BEHIND, PARITY, along

_FEWEST_SHADES = 4


@dataclass(frozen=True)
class Classes:
    """
    codes   each value's class, or -1
    edges   the breaks between classes, for a scheme that has an order
    behind  for a diverging scheme, the side that is behind in each class; "" in the middle one
    values  the numbers that were classed
    """

    codes: Array
    colours: list[str]
    labels: Sequence[Words]
    edges: Sequence[Words] = ()
    behind: list[str] = field(default_factory=list)
    values: Array | None = None


@dataclass(frozen=True)
class Steps:
    """From low to high along one ramp. A value on a break is in the class above it."""

    breaks: Sequence[float]
    ramp: list[str]

    def classify(self, values: Array) -> Classes:
        codes = np.searchsorted(self.breaks, np.round(fill(values, 0), 12), side="right")
        edges = [edge_words(edge) for edge in self.breaks]
        colours = along(self.ramp, len(edges) + 1)
        return Classes(np.where(np.isnan(values), -1, codes), colours, _ranges(edges), edges, values=values)


@dataclass(frozen=True)
class Diverging:
    """Darker away from a middle band, in each side's hue. A value on a break is in the class nearer the band.

    behind  the side that is behind below the band, and the one above it
    """

    below: Sequence[float]
    band: Band
    above: Sequence[float]
    behind: tuple[str, str]

    def classify(self, values: Array) -> Classes:
        position, known = band_side(values, self.band), np.round(fill(values, 0), 12)
        middle = len(self.below) + 1
        low_codes = np.searchsorted(np.round(self.below, 12), known, side="right")
        high_codes = middle + 1 + np.searchsorted(np.round(self.above, 12), known, side="left")
        codes = np.select([position < 0, position == 0, position > 0], [low_codes, middle, high_codes], -1)
        low, high = _shades(self.behind[0], middle), _shades(self.behind[1], len(self.above) + 1)
        edges = [edge_words(edge) for edge in (*self.below, *self.band, *self.above)]
        behind = [self.behind[0]] * len(low) + [""] + [self.behind[1]] * len(high)
        return Classes(codes, [*low, PARITY, *high[::-1]], _ranges(edges), edges, behind, values)


@dataclass(frozen=True)
class Categories:
    """The categories that occur, each always in its own colour."""

    colours: Mapping[Any, str]
    labels: Mapping[Any, Words]

    def classify(self, values: Any) -> Classes:
        categories = pd.Categorical(values)
        present = set(categories.remove_unused_categories().categories)
        kept = [key for key in self.colours if key in present]
        codes = categories.set_categories(kept).codes
        return Classes(codes, [self.colours[key] for key in kept], [self.labels[key] for key in kept])


def _shades(side: str, count: int) -> list[str]:
    return along(BEHIND[side][-max(count, _FEWEST_SHADES) :], count)


def edge_words(value: float) -> Message:
    if abs(value) >= 1e6:
        return Message("scale.millions", value=value / 1e6)
    if abs(value) >= 1e4:
        return Message("scale.thousands", value=value / 1e3)
    return Message("scale.number", value=value)


def _ranges(edges: list[Message]) -> list[Message]:
    if not edges:
        return [Message("scale.all_values")]
    between = [Message("scale.between", low=low, high=high) for low, high in pairwise(edges)]
    return [Message("scale.under", edge=edges[0]), *between, Message("scale.over", edge=edges[-1])]
