"""The views of an indicator: which values each shows, by which scheme, under which legend."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from subnat_gdi.arrays import Array, fill
from subnat_gdi.concepts.benchmarks import EQUALITY
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings import change, clusters
from subnat_gdi.indices.parity import SEXES, band_side
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, quantities
from subnat_gdi.report.naming import capital
from subnat_gdi.report.scales import arms, breaks, colours, measures
from subnat_gdi.report.scales.opening import is_in_percent, opening_view
from subnat_gdi.report.scales.scale import Scale, View
from subnat_gdi.report.scales.schemes import (
    Categories,
    Classes,
    Diverging,
    Ramp,
    difference_words,
    percent_words,
)
from subnat_gdi.text.choices import did_you_mean
from subnat_gdi.text.names import indicator_key

# Makes a view, or nothing where the run has no figures for it.
_Maker = Callable[[], View | None]


def scales_for(outcome: Outcome, name: str) -> dict[str, Scale]:
    """Every view of one indicator or index, the one that it opens on first."""
    makers = _makers(outcome, name)
    views = (makers[key]() for key in dict.fromkeys([opening_view(outcome, name), *makers]))
    return {view.key: view.worded(outcome.language) for view in views if view}


def main_scale(outcome: Outcome, name: str) -> Scale:
    """The view that an indicator or index opens on, without the work of the others."""
    view = _makers(outcome, name)[opening_view(outcome, name)]()
    assert view is not None
    return view.worded(outcome.language)


def _refuse_breaks_for_nothing(outcome: Outcome) -> None:
    """Breaks under a misspelt indicator would otherwise be passed over in silence."""
    names = [*outcome.comparisons, *outcome.indices]
    for key in outcome.study.output.breaks:
        name = key.rpartition(".")[0]
        if name and indicator_key(name) not in map(indicator_key, names):
            raise InputError(Message("breaks.no_such_indicator", name=name, hint=did_you_mean(name, names)))


def _makers(outcome: Outcome, name: str) -> dict[str, _Maker]:
    _refuse_breaks_for_nothing(outcome)
    if name in outcome.indices:
        return {"level": partial(_index_view, outcome, name)}
    return _ComparisonViews(outcome, name).makers()


def _index_view(outcome: Outcome, name: str) -> View:
    values, is_harm = outcome.indices[name].value, naming.lower_is_better(outcome, name)
    sample = measures.sample_of(outcome, np.isfinite(values), np.isfinite(values))
    edges = outcome.study.output.breaks_for(name, "level") or breaks.level_breaks(values, sample)
    classes = Ramp(edges, colours.HARM if is_harm else colours.LEVELS).classify(values)
    title = Message("scale.title.inequality" if is_harm else "scale.title.index")
    return View("level", Message("scale.name.index"), title, classes)


class _ComparisonViews:
    def __init__(self, outcome: Outcome, name: str) -> None:
        self._outcome, self._name, self._comparison = outcome, name, outcome.comparisons[name]
        self._indicator, self._sides = self._comparison.indicator, outcome.study.sides
        self._top, self._bottom = self._sides.label("female"), self._sides.label("male")
        self._ramps, meaning = arms.arm_colours(self._indicator), self._indicator.meaning
        # Which way pay or unemployment is better goes without saying.
        is_evident = meaning.concept and self._indicator.names_sides and meaning.benchmark == EQUALITY
        self._note: Words = "" if is_evident and name != GDI else naming.direction(outcome, name)
        has_figure = np.isfinite(self._comparison.ratio) | np.isfinite(self._comparison.female.value)
        self._sample = measures.sample_of(outcome, has_figure, self._comparison.usable)

    def makers(self) -> dict[str, _Maker]:
        makers: dict[str, _Maker] = {"ratio": self._ratio}
        if (form := self._indicator.meaning.form) != "ratio":
            makers |= {"share": self._share} if form == "share_of_total" else {}
            makers |= {"gap": self._gap, **{side: partial(self._level, side) for side in SEXES}}
        if self._comparison.development:
            dimensions = {name: partial(self._dimension, name) for name in colours.DIMENSIONS}
            makers |= {"group": self._groups, **dimensions, "driver": self._driver}
        last = {"stability": self._stability, "change": self._change, "people": self._people}
        return {**makers, **last, "clusters": self._clusters}

    def _own_breaks(self, view: str) -> Sequence[float] | None:
        return self._outcome.study.output.breaks_for(self._name, view)

    def _diverging(self, key: str, name: Words, title: Words, classes: Classes) -> View:
        benchmark = naming.benchmark_words(self._outcome, self._name)
        return View(
            key, name, title, classes, self._note, arms.arms_of(self._indicator, self._sides), benchmark
        )

    def _ratio_classes(self, ratio: Array, worded: Callable[[float], Words] | None = None) -> Classes:
        band = self._comparison.band
        edges = self._own_breaks("ratio") or breaks.ratio_breaks(ratio, band, self._sample)
        return Diverging(edges, band, self._ramps, is_ratio=True).classify(
            ratio, band_side(ratio, band), worded
        )

    def _ratio(self) -> View:
        ratios = measures.unbounded_ratio(self._comparison)
        if is_in_percent(self._outcome, self._name):
            code = "from_benchmark" if arms.has_own_benchmark(self._indicator) else "percent"
            people, others = (naming.people(self._outcome, self._name, side) for side in SEXES)
            title = Message(f"scale.title.gap.{code}", people=people, others=others)
            classes = self._ratio_classes(ratios, percent_words)
            return self._diverging("ratio", Message("scale.name.gap.percent"), title, classes)
        title = capital(self._indicator.ratio_name(self._sides))
        if self._name == GDI:
            title = Message("scale.title.gdi", top=self._top, bottom=self._bottom)
        elif arms.has_own_benchmark(self._indicator):
            title = Message("scale.title.over_benchmark", ratio=self._sides.ratio)
        return self._diverging("ratio", Message("scale.name.ratio"), title, self._ratio_classes(ratios))

    def _gap(self) -> View:
        """The middle class is the band, so that this map and the ratio's put a place on the same side."""
        scale = quantities.gap_scale(self._comparison)
        gaps, own = scale * self._comparison.gap, [scale * edge for edge in self._own_breaks("gap") or ()]
        ways = np.where(gaps == 0, 0, measures.sides_of(self._comparison))
        edges = own or breaks.gap_breaks(gaps, ways, self._sample)
        classes = Diverging(edges, (0, 0), self._ramps).classify(gaps, ways, difference_words)
        unit = "points" if self._indicator.unit == "%" or scale > 1 else "plain"
        bottom = Message("scale.the_benchmark") if arms.has_own_benchmark(self._indicator) else self._bottom
        title = Message(f"scale.title.gap.{unit}", top=self._top, bottom=bottom)
        name = Message(f"scale.name.gap.{unit}")
        return self._diverging("gap", name, title if unit == "points" else self._with_unit(title), classes)

    def _share(self) -> View:
        shares, ways = measures.female_share(self._comparison), measures.sides_of(self._comparison)
        centre = (self._indicator.meaning.benchmark or EQUALITY).ratio
        low, even, high = (100 * r / (1 + r) for r in np.insert(self._comparison.band, 1, 1) * centre)
        edges = [round(even) + gap for gap in breaks.gap_breaks(shares - round(even), ways, self._sample)]
        classes = Diverging(edges, (round(low, 1), round(high, 1)), self._ramps).classify(shares, ways)
        title = Message("scale.title.share", side=self._top)
        return self._diverging("share", Message("scale.name.share"), title, classes)

    def _with_unit(self, what: Words) -> Words:
        unit = self._indicator.unit
        return Message("name.dated", what=what, details=[unit]) if unit else what

    def _level(self, side: str) -> View:
        """Both sides share one scale, to be compared, unless it is one side's level that is ranked."""
        values, name = self._comparison.of(side).value, self._level_name(side)
        title, edges = self._with_unit(name), self._own_breaks("level")
        if opening_view(self._outcome, self._name) in SEXES:
            edges = edges or breaks.level_breaks(values, self._sample)
        else:
            title, edges = Message("scale.title.level", what=title), edges or self._breaks_for_both
        scheme = Ramp(edges, colours.HARM if self._indicator.lower_is_better else colours.LEVELS)
        return View(side, name, title, scheme.classify(values))

    @cached_property
    def _breaks_for_both(self) -> list[float]:
        return breaks.level_breaks(np.array([self._comparison.of(one).value for one in SEXES]), self._sample)

    def _level_name(self, side: str) -> Message:
        return Message(f"scale.name.{'hdi' if self._name == GDI else 'level'}", side=self._sides.label(side))

    def _groups(self) -> View:
        assert self._comparison.development is not None
        codes = fill(self._comparison.development.group, 0).astype(int) - 1
        groups = Classes(codes, colours.GDI_GROUPS, self._group_labels())
        return View("group", Message("scale.name.group"), Message("scale.title.group"), groups)

    def _dimension(self, dimension: str) -> View:
        label = _dimension_label(dimension)
        title = Message("scale.title.dimension", dimension=label, top=self._top, bottom=self._bottom)
        classes = self._ratio_classes(measures.dimension_ratio(self._comparison, dimension))
        return self._diverging(dimension, label, title, classes)

    def _driver(self) -> View:
        assert self._comparison.development is not None
        labels = {name: _dimension_label(name) for name in colours.DIMENSIONS}
        drivers = Categories(colours.DIMENSIONS, labels).classify(self._comparison.development.driver)
        return View("driver", Message("scale.name.driver"), Message("scale.title.driver"), drivers)

    def _group_labels(self) -> list[Message]:
        edges = self._outcome.study.thresholds.gdi_groups
        between = [
            Message("scale.group.between", group=group, low=low, high=high)
            for group, (low, high) in enumerate(pairwise(edges), 2)
        ]
        return [
            Message("scale.group.first", edge=edges[0]),
            *between,
            Message("scale.group.last", edge=edges[-1]),
        ]

    def _stability(self) -> View:
        labels = {grade: capital(naming.grade_words(grade)) for grade in colours.GRADES}
        classes = Categories(colours.GRADES, labels).classify(self._comparison.stability)
        return View("stability", Message("scale.name.stability"), Message("scale.title.stability"), classes)

    def _change(self) -> View | None:
        rows, panel = measures.by_cell(self._outcome, "change", self._name), self._outcome.panel
        if rows is None:
            return None
        changes = self._outcome.findings.change[self._name]
        start, end = (changes[f"{one}_year"].astype(str) for one in ("start", "end"))
        # Each year of a place shows the same change.
        values = rows["label"].groupby([panel.place, panel.cells["group"].cat.codes]).transform("first")
        labels = {code: change.label_words(code) for code in change.CODES}
        title = Message(
            "scale.title.change", start=min(start, key=panel.years.index), end=max(end, key=panel.years.index)
        )
        classes = Categories(colours.CHANGE, labels).classify(values)
        return View("change", Message("scale.name.change"), title, classes, self._note, dated=False)

    def _people(self) -> View | None:
        people = measures.people_affected(self._comparison)
        if np.nanmax(people, initial=0) < 1:
            return None
        classes = Ramp(self._own_breaks("people") or breaks.ladder_breaks(people, self._sample), colours.HARM)
        title = Message("scale.title.shortfall" if self._indicator.counts_people else "scale.title.people")
        caveat = self._outcome.people_caveat(self._name) or ""
        return View("people", Message("scale.name.people"), title, classes.classify(people), caveat)

    def _clusters(self) -> View | None:
        rows = measures.by_cell(self._outcome, "clusters", self._name)
        if rows is None:
            return None
        low, high = self._ramps
        shades = [low[2], high[2], low[4], high[4], colours.PARITY, colours.NOT_COMPARED]
        labels = {code: clusters.label_words(code) for code in clusters.CODES}
        classes = Categories(dict(zip(clusters.CODES, shades, strict=True)), labels).classify(rows["cluster"])
        return View("clusters", Message("scale.name.clusters"), Message("scale.title.clusters"), classes)


def _dimension_label(dimension: str) -> Message:
    return capital(Message(f"audit.dimension.{dimension}"))
