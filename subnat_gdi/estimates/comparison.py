"""A ratio for every cell, in the one form that the audit, change and targeting all read."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, categorical, divide, fill, flagged_names, is_constant
from subnat_gdi.concepts.benchmarks import EQUALITY
from subnat_gdi.estimates.pooling import coverage
from subnat_gdi.estimates.stability import USABLE
from subnat_gdi.indices import development
from subnat_gdi.indices.development import Adaptation, Goalposts
from subnat_gdi.indices.parity import SEXES, Band, band_side
from subnat_gdi.messages import Message, Words
from subnat_gdi.panel.figures import Figures
from subnat_gdi.panel.model import Indicator, Panel

GDI = "gdi"


@dataclass(frozen=True)
class GdiParts:
    """What lies behind each cell's GDI.

    inputs         by side, then by the input's name
    dimensions     each dimension's index, by side and then by dimension
    contributions  each dimension's share of ln GDI
    driver         the dimension that pulls hardest the way the GDI leans
    if_closed      the GDI with each dimension's gap closed
    capped         the inputs that lie past a goalpost
    origins        for each input, "measured", "modelled" or "borrowed"
    adaptation     the dimensions that the study builds from its own indicators
    """

    group: Array
    inputs: dict[str, dict[str, Array]]
    input_labels: dict[str, Words]
    dimensions: dict[str, dict[str, Array]]
    contributions: dict[str, Array]
    driver: pd.Categorical
    if_closed: dict[str, Array]
    if_driver_closed: Array
    capped: pd.Categorical
    origins: dict[str, pd.Categorical]
    adaptation: Adaptation

    @property
    def adapted(self) -> bool:
        return bool(self.adaptation)

    @property
    def stand_ins(self) -> pd.Categorical:
        """The inputs that are modelled or borrowed."""
        return flagged_names({name: origin.codes > 0 for name, origin in self.origins.items()})

    def under(self, goalposts: Goalposts) -> Array:
        """The GDI with other goalposts or weights. An adapted dimension keeps its own goalposts."""
        indices = (development.dimensions(self.inputs[s], s, goalposts, self.adaptation) for s in SEXES)
        return divide(*(development.hdi(own, goalposts) for own in indices))


@dataclass(frozen=True)
class Published:
    """An office's own figure for a ratio, and how far rounding alone could set it apart from ours."""

    label: Words
    ratio: Array
    tolerance: Array


@dataclass(frozen=True, eq=False)
class Comparison:
    """A GPI, or the GDI with the two HDIs as its values. Every array has a row for each cell.

    band              the band around 1 that `relative` is judged against
    low, high         the ratio's 95% interval
    reason, marks     columns of messages: why the grade was given, and what the publisher noted
    precise           whether the ratio's precision is known
    testable          and good enough for a test
    log_ratio         kept finite at zero counts
    log_variance      its variance
    own_log_variance  the same without the error that all places share, which moves no rank
    caveats           what is modelled or borrowed, to be said once
    """

    indicator: Indicator
    band: Band
    female: Figures
    male: Figures
    ratio: Array
    low: Array
    high: Array
    stability: pd.Categorical
    reason: pd.Categorical
    marks: pd.Categorical
    precise: Array
    testable: Array
    log_ratio: Array
    log_variance: Array
    own_log_variance: Array
    caveats: list[Message] = field(default_factory=list)
    stand_ins_everywhere: bool = False
    development: GdiParts | None = None
    published: Published | None = None

    def __len__(self) -> int:
        return len(self.ratio)

    def of(self, side: str) -> Figures:
        return self.female if side == "female" else self.male

    @property
    def name(self) -> str:
        return self.indicator.name

    @cached_property
    def given(self) -> Array:
        """Whether the tables say anything of the cell."""
        return self.female.given | self.male.given

    @cached_property
    def pooled(self) -> Array:
        return self.female.pooled | self.male.pooled

    @cached_property
    def series_break(self) -> Array:
        return self.female.series_break | self.male.series_break

    @cached_property
    def copied(self) -> Array:
        return self.female.copied | self.male.copied

    @cached_property
    def stand_in(self) -> Array:
        """Whether a figure, or an input of it, is modelled or borrowed."""
        return self.female.stand_in | self.male.stand_in

    @cached_property
    def hatched_stand_in(self) -> Array:
        """The stand-ins to mark on a map: none where nearly every place has one."""
        return self.stand_in & (not self.stand_ins_everywhere)

    @cached_property
    def degrees_of_freedom(self) -> Array:
        """Infinite unless clusters were counted, and 0 where there is only one."""
        fewer = np.minimum(self.female.degrees_of_freedom, self.male.degrees_of_freedom)
        return np.broadcast_to(np.inf, len(self)) if np.isposinf(fewer).all() else fewer

    @property
    def members(self) -> Array:
        return self.female.members

    @cached_property
    def coverage(self) -> Array:
        """The share of each pooled cell that its figures cover."""
        return np.where(self.pooled, coverage([self.female, self.male]), np.nan)

    @property
    def lacks_parts(self) -> Array:
        """Whether a cell has no figure because too few of its parts have one."""
        return self.female.covered == 0

    @cached_property
    def usable(self) -> Array:
        return self.stability.isin(USABLE)

    @cached_property
    def band_position(self) -> Array:
        """-1 below the band, 0 inside it, 1 above it."""
        return band_side(self.relative, self.band)

    @cached_property
    def benchmark(self) -> Array:
        """The ratio at which neither side is at a disadvantage; 1 where none is known."""
        return (self.indicator.meaning.benchmark or EQUALITY).at(self.male.value)

    @cached_property
    def judged(self) -> tuple[Array, Array]:
        """The female and male figures as need is judged on them: within the concept's cap, if it has one."""
        cap = (self.indicator.meaning.benchmark or EQUALITY).cap
        if cap is None:
            return self.female.value, self.male.value
        return np.minimum(self.female.value, cap), np.minimum(self.male.value, cap)

    @cached_property
    def centre(self) -> Array:
        """What the band is centred on: the benchmark, allowing for any cap. Its edges on the ratio's scale
        are `band[0] * centre` and `band[1] * centre`."""
        if self.judged[0] is self.female.value:
            return self.benchmark
        return self.benchmark * fill(divide(self.ratio, divide(*self.judged)), 1)

    @cached_property
    def relative(self) -> Array:
        """The ratio over its benchmark. The band, the side behind, colours and need are all about this."""
        is_equality = is_constant(self.centre) and (self.centre[:1] == 1).all()
        return self.ratio if is_equality else self.ratio / self.centre

    @cached_property
    def gap(self) -> Array:
        """How far the female figure is above its benchmark, in the indicator's own units."""
        female, male = self.judged
        return female - self.benchmark * male

    @property
    def gap_variance(self) -> Array:
        return self.female.se**2 + (self.benchmark * self.male.se) ** 2

    @cached_property
    def behind(self) -> pd.Categorical:
        """The side at a disadvantage. It is missing inside the band, and wherever no side can be named."""
        sides = [self.indicator.side_behind(way) for way in (-1, 1)]
        codes = [SEXES.index(side) if side else -1 for side in sides]
        return categorical(np.select([self.band_position < 0, self.band_position > 0], codes, -1), SEXES)

    @property
    def low_parity(self) -> Array:
        """Parity, with both sides short of the adequacy threshold."""
        threshold, values = self.indicator.adequacy, np.array([self.female.value, self.male.value])
        if threshold is None or not self.indicator.has_direction:
            return np.zeros(len(self), dtype=bool)
        short = values > threshold if self.indicator.lower_is_better else values < threshold
        return (self.band_position == 0) & short.all(0)

    def units(self, panel: Panel) -> Array:
        """The cells of the lowest level that has figures in each year."""
        year, deepest = panel.layer // len(panel.groups), np.ones(len(panel.years), dtype=int)
        has_ratio = np.isfinite(self.ratio)
        np.maximum.at(deepest, year[has_ratio], panel.depth[has_ratio])
        return self.given & (panel.depth == deepest[year])
