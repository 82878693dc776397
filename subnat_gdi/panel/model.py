"""The observations, whatever layout they came in: the form that every later stage reads.

A *cell* is one place, year and group. Every array of figures has one row for each cell, in the order of
`Panel.cells`, so stages combine figures by position and never merge on keys.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.concepts.catalogue import RankedOn
from subnat_gdi.concepts.meaning import Meaning
from subnat_gdi.concepts.recognition import Recognition
from subnat_gdi.indices.life_table import Deaths
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import Sides
from subnat_gdi.panel.figures import Figures
from subnat_gdi.stages import kept
from subnat_gdi.study import Kind
from subnat_gdi.text.choices import choose

Method = Literal["koopman", "poisson", "fieller", "log"]
# Whom an indicator's populations count: its own denominator, one that the study names, or a fallback.
Denominator = Literal["own", "named", "population", "half_population", ""]


def other(side: str) -> str:
    return "male" if side == "female" else "female"


@dataclass(frozen=True)
class Indicator:
    name: str
    label: Words
    kind: Kind = "amount"
    method: Method = "fieller"
    per: float = 1
    unit: str = ""
    meaning: Meaning = field(default_factory=Meaning)
    # Whether it comes from a register or a census, and so has no sampling error.
    full_count: bool = False
    adequacy: float | None = None
    design_effect_assumed: bool = False
    denominator: Denominator = ""
    denominator_name: str = ""

    @property
    def has_direction(self) -> bool:
        """Whether one way is known to be better."""
        return self.meaning.better in ("higher", "lower")

    @property
    def lower_is_better(self) -> bool:
        """False does not mean that higher is better: ask `has_direction` first."""
        return self.meaning.better == "lower"

    @property
    def names_sides(self) -> bool:
        """Whether a side can be called behind, which takes a direction and a benchmark."""
        return self.has_direction and self.meaning.benchmark is not None

    def side_behind(self, way: float) -> str | None:
        """The side that is behind below the band (way < 0) or above it; None if nobody can be called so."""
        benchmark = self.meaning.benchmark
        if not self.has_direction or not benchmark or (way > 0 and benchmark.only_below):
            return None
        return "female" if (way < 0) != self.lower_is_better else "male"

    @property
    def ranked_on(self) -> RankedOn:
        """What need in it is measured in, unless the study says otherwise."""
        return self.meaning.ranked_on or ("gap" if self.kind == "proportion" else "ratio")

    @property
    def pools_exactly(self) -> bool:
        return self.kind != "median" and "life_expectancy" not in self.meaning.concept

    @property
    def counts_people(self) -> bool:
        """Whether a gap in it, times a population, is a number of people."""
        return self.kind in ("proportion", "rate")

    def ratio_name(self, sides: Sides) -> Message:
        return (
            Message("indicator.ratio_of_counts", ratio=sides.ratio) if self.kind == "count" else sides.ratio
        )


@dataclass(frozen=True)
class Measure:
    """One indicator's figures. `sides` is keyed "female", "male" and "total" (both together)."""

    indicator: Indicator
    sides: dict[str, Figures]
    # For a life expectancy, each side's deaths by age, with a row for each cell.
    deaths: dict[str, Deaths] = field(default_factory=dict)
    # What its tables prove, whatever the study states.
    found: Recognition = field(default_factory=Recognition)
    # Whether it repeats other indicators under the standard name of an index's input.
    is_copy: bool = False

    @property
    def by_sex(self) -> bool:
        return all(side in self.sides for side in SEXES)

    @property
    def is_published_ratio(self) -> bool:
        """Whether it is already a comparison, which is never divided again or averaged."""
        return self.indicator.meaning.form == "ratio" and set(self.sides) == {"total"}

    @property
    def sexes(self) -> list[Figures]:
        return [self.sides[side] for side in SEXES]

    @property
    def has_pair(self) -> Array:
        """For each cell, whether both sexes have a figure."""
        return np.isfinite(self.sides["female"].value + self.sides["male"].value)

    def with_sides(self, sides: Mapping[str, Figures]) -> "Measure":
        return replace(self, sides={**self.sides, **sides})


@dataclass(frozen=True)
class Split:
    """How aggregates divide along one level or group column. `children[i]` is in `parents[slot[i]]`."""

    across: str
    noun: str
    children: Array
    parents: Array
    slot: Array
    by_place: bool
    # False where pooling must not use it: it skips a level, or its groups overlap.
    poolable: bool


@dataclass
class Panel:
    """
    places  one row a place, the nation first and parents before children:
            depth (0 for the nation), unit (its key), name, parent (a row number, -1 for the nation)
    cells   place (a row of `places`), year, group (both categorical, "" for none)
    splits  bottom up, so that pooling them in order finds every child ready
    layouts how each table was read
    averaged  whether some of its years are averages of several periods
    suggested_aliases  near names between the tables, for the user to confirm
    """

    levels: list[str]
    nouns: list[str]
    places: pd.DataFrame
    cells: pd.DataFrame
    splits: list[Split]
    measures: dict[str, Measure] = field(default_factory=dict)
    layouts: list[Any] = field(default_factory=list)
    averaged: bool = False
    suggested_aliases: pd.DataFrame = field(default_factory=pd.DataFrame)

    def figures(self, name: str, side: str) -> Figures:
        """One side of an indicator, all missing if the tables lack it."""
        sides = self.measures[name].sides if name in self.measures else {}
        return sides[side] if side in sides else Figures.blank(len(self.cells))

    def has_by_sex(self, name: str) -> bool:
        return name in self.measures and self.measures[name].by_sex

    def with_measures(self, measures: Mapping[str, Measure]) -> "Panel":
        return replace(self, measures={**self.measures, **measures})

    @cached_property
    def identity(self) -> object:
        """Where stages are kept, it is shared by all panels that have the same places and cells."""
        columns = [frame[key].array for frame in (self.places, self.cells) for key in frame]
        return kept("cells", (self.levels, self.nouns, columns, self.splits), lambda _: object())

    @cached_property
    def place(self) -> Array:
        return self.cells["place"].to_numpy()

    @cached_property
    def depth(self) -> Array:
        return self.places["depth"].to_numpy()[self.place]

    @cached_property
    def years(self) -> list[str]:
        return list(self.cells["year"].cat.categories)

    @cached_property
    def groups(self) -> list[str]:
        return list(self.cells["group"].cat.categories)

    @cached_property
    def layer(self) -> Array:
        """A number shared by the cells of one year and group."""
        year, group = (self.cells[name].cat.codes.to_numpy(dtype=np.int64) for name in ("year", "group"))
        return year * len(self.groups) + group

    def find(self, place: Array, layer: Array) -> Array:
        """The cell of each place in each layer, or -1."""
        size = len(self.places)
        return pd.Index(self.layer * size + self.place).get_indexer(
            np.where(place < 0, -1, layer * size + place)
        )

    @cached_property
    def parent_cell(self) -> Array:
        return self.find(self.places["parent"].to_numpy()[self.place], self.layer)

    @cached_property
    def everyone_cell(self) -> Array:
        """For each cell, that of the same place and year for all groups together, or -1."""
        if self.groups[0] != "":
            return np.full(len(self.cells), -1)
        return self.find(self.place, self.layer - self.layer % len(self.groups))

    def nearest_above(self, among: Array) -> Array:
        """For each cell, the nearest of the chosen cells above it in its year and group, or -1."""
        found = np.full(len(self.cells), -1)
        for depth in range(1, len(self.levels)):
            cells = np.flatnonzero(self.depth == depth)
            parents = self.parent_cell[cells]
            found[cells] = np.where(among[parents], parents, found[parents])
        return found

    def peers(self, among: Array) -> list[Array]:
        """The chosen cells, in sets that share a level, year and group."""
        chosen = np.flatnonzero(among)
        key = self.layer[chosen] * len(self.levels) + self.depth[chosen]
        order = np.argsort(key, kind="stable")
        return np.split(chosen[order], np.flatnonzero(np.diff(key[order])) + 1) if len(chosen) else []

    def unit_depth(self, among: Array) -> int:
        """The lowest level that has any of the chosen cells."""
        return int(self.depth[among].max(initial=0))

    def ancestors(self, depth: int) -> Array:
        """For each place, the place at this depth that holds it; itself if it is no deeper."""
        found, depths, parents = np.arange(len(self.places)), self.places["depth"], self.places["parent"]
        for _ in self.levels[depth + 1 :]:
            found = np.where(depths.to_numpy()[found] > depth, parents.to_numpy()[found], found)
        return found

    def describe(self, cells: Array | list[int]) -> list[str]:
        """Each cell in words, such as "Assam (2011, Rural)"."""
        chosen = self.cells.iloc[cells]
        names = self.places["name"].take(chosen["place"])
        details = (
            ", ".join(filter(None, pair)) for pair in zip(chosen["year"], chosen["group"], strict=True)
        )
        return [f"{name} ({more})" if more else name for name, more in zip(names, details, strict=True)]

    def depth_of(self, level: str) -> int:
        return self.levels.index(choose(level, self.levels, Message("what.level")))
