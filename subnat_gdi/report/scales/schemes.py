"""Ways to put values into classes, one small class for each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, fill
from subnat_gdi.indices.parity import Band
from subnat_gdi.messages import Message, Words
from subnat_gdi.report.quantities import signed
from subnat_gdi.report.scales.colours import PARITY, along

_FEWEST_SHADES = 3


@dataclass(frozen=True)
class Classes:
    """
    codes   each value's class, or -1
    edges   the breaks between classes, for a scheme that has an order
    ways    for a diverging scheme, each class's side of the band: -1, 0 or 1
    values  the numbers that were classed
    """

    codes: Array
    colours: list[str]
    labels: Sequence[Words]
    edges: Sequence[Words] = ()
    ways: list[int] = field(default_factory=list)
    values: Array | None = None


@dataclass(frozen=True)
class Ramp:
    """From low to high along one ramp. A value on a break is in the class above it."""

    breaks: Sequence[float]
    ramp: list[str]

    def classify(self, values: Array) -> Classes:
        codes = np.searchsorted(self.breaks, np.round(fill(values, 0), 12), side="right")
        edges = [edge_words(edge) for edge in self.breaks]
        colours = along(self.ramp, len(edges) + 1)
        return Classes(np.where(np.isnan(values), -1, codes), colours, ranges(edges), edges, values=values)


@dataclass(frozen=True)
class Diverging:
    """Darker away from the band, in each side's hue. A value on a break is in the class nearer the band.

    breaks  in rising order. Any that lie in the band are dropped
    band    its edges among the values; (0, 0) for a gap, whose band is drawn on the ratio
    ramps   the colours below the band and above it
    """

    breaks: Sequence[float]
    band: Band
    ramps: tuple[list[str], list[str]]
    is_ratio: bool = False

    def classify(self, values: Array, ways: Array, worded: Callable[[float], Words] | None = None) -> Classes:
        """`ways` is each value's side of the band, and `worded` gives a break's words if not its digits."""
        below = [edge for edge in self.breaks if edge < self.band[0]]
        above = [edge for edge in self.breaks if edge > self.band[1]]
        known, middle = np.round(fill(values, 0), 12), len(below) + 1
        low_codes = np.searchsorted(np.round(below, 12), known, side="right")
        high_codes = middle + 1 + np.searchsorted(np.round(above, 12), known, side="left")
        codes = np.select([ways < 0, ways == 0, ways > 0], [low_codes, middle, high_codes], -1)
        edges: list[Words] = [(worded or edge_words)(edge) for edge in (*below, *self.band, *above)]
        labels = ranges(edges, top_holds_its_edge=False)
        if self.band[0] == self.band[1]:
            labels[middle] = edges[middle - 1] = edges[middle] = ""
        low, high = self._shades(below[::-1], above)
        class_ways = [-1] * len(low) + [0] + [1] * len(high)
        return Classes(codes, [*low[::-1], PARITY, *high], labels, edges, class_ways, values)

    def _shades(self, *arms: list[float]) -> list[list[str]]:
        """Each arm's colours from the band outwards. Classes that start equally far out are equally deep."""
        distances = [
            np.append(0, np.abs(np.log(arm) if self.is_ratio else np.subtract(arm, np.mean(self.band))))
            for arm in arms
        ]
        longest, depths = max(distances, key=len), []
        for own in distances:
            nearest, order = np.abs(own[:, None] - longest).argmin(1), np.arange(len(own))
            depths.append(np.maximum.accumulate(nearest - order) + order)
        count = max(own[-1] for own in depths) + 1
        palettes = [along(ramp[::-1][: max(count, _FEWEST_SHADES)], count) for ramp in self.ramps]
        return [[palette[depth] for depth in own] for palette, own in zip(palettes, depths, strict=True)]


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


def edge_words(value: float) -> Message:
    if abs(value) >= 1e6:
        return Message("scale.millions", value=value / 1e6)
    if abs(value) >= 1e4:
        return Message("scale.thousands", value=value / 1e3)
    return Message("scale.number", value=value)


def difference_words(value: float) -> Words:
    return signed(value, edge_words(abs(value)))


def percent_words(ratio: float) -> Words:
    """A ratio as a story gives it.

    >>> [str(percent_words(ratio)) for ratio in (0.825, 1.25, 2.5)]
    ['–17.5%', '+25%', '2.5 times']
    """
    if ratio >= 2:
        return Message("size.times", times=ratio)
    size = Message("size.number", value=round(100 * abs(ratio - 1), 6))
    return signed(ratio - 1, Message("number.percent", number=size))


def ranges(edges: Sequence[Words], *, top_holds_its_edge: bool = True) -> list[Words]:
    if not edges:
        return [Message("scale.all_values")]
    between = [Message("scale.between", low=low, high=high) for low, high in pairwise(edges)]
    top = (
        Message("page.or_more", low=edges[-1])
        if top_holds_its_edge
        else Message("scale.over", edge=edges[-1])
    )
    return [Message("scale.under", edge=edges[0]), *between, top]
