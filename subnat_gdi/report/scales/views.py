"""The views of an indicator: which values each shows, by which scheme, under which legend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from subnat_gdi.arrays import Array, fill
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings import change, clusters
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, story
from subnat_gdi.report.naming import capital
from subnat_gdi.report.scales import breaks, colours, measures
from subnat_gdi.report.scales.schemes import Categories, Classes, Diverging, Steps
from subnat_gdi.text.choices import did_you_mean
from subnat_gdi.text.names import indicator_key


@dataclass(frozen=True)
class Scale:
    """One view's classes, with its legend in the run's language.

    codes   each cell's class, or -1
    values  the number behind each cell's class, unless the classes are categories; it may be infinite
    edges   the breaks between the classes of a stepped scale
    ends    the words for a diverging scale's two arms, and `middle` for the class between them
    behind  the side that is behind in each class of a diverging scale; "" in the middle one
    dated   whether it shows one year, which its title may then name
    note    what a reader must know to read it
    """

    name: str
    title: str
    colours: list[str]
    labels: list[str]
    codes: Array
    values: Array | None
    edges: list[str]
    ends: tuple[str, str]
    middle: str
    behind: list[str]
    dated: bool
    note: str


@dataclass(frozen=True)
class _View:
    key: str
    name: Words
    title: Words
    classes: Classes
    note: Words = ""
    middle: Words = ""
    dated: bool = True


def scales_for(outcome: Outcome, name: str) -> dict[str, Scale]:
    """Every view of one indicator or index, the main one first."""
    return {view.key: _worded(outcome, view) for view in _views(outcome, name)}


def main_scale(outcome: Outcome, name: str) -> Scale:
    """The ratio's scale, or an index's, without the work of the other views."""
    return _worded(outcome, next(_views(outcome, name)))


def _worded(outcome: Outcome, view: _View) -> Scale:
    say, classes = outcome.language.say, view.classes
    labels, ends = classes.labels, ("", "")
    if classes.behind:
        arms = [naming.behind_words(outcome, side) if side else view.middle for side in classes.behind]
        labels = [Message("scale.class", arm=arm, span=span) for arm, span in zip(arms, labels, strict=True)]
        ends = say(arms[0]), say(arms[-1])
    return Scale(
        name=say(view.name),
        title=say(view.title),
        colours=classes.colours,
        labels=list(map(say, labels)),
        codes=classes.codes,
        values=classes.values,
        edges=list(map(say, classes.edges)),
        ends=ends,
        middle=say(view.middle),
        behind=classes.behind,
        dated=view.dated,
        note=say(view.note),
    )


def _refuse_breaks_for_nothing(outcome: Outcome) -> None:
    """Breaks under a misspelt indicator would otherwise be passed over in silence."""
    names = [*outcome.comparisons, *outcome.indices]
    for key in outcome.study.output.breaks:
        name = key.rpartition(".")[0]
        if name and indicator_key(name) not in map(indicator_key, names):
            raise InputError(Message("breaks.no_such_indicator", name=name, hint=did_you_mean(name, names)))


def _views(outcome: Outcome, name: str) -> Iterator[_View]:
    _refuse_breaks_for_nothing(outcome)
    if name in outcome.indices:
        return iter([_index_view(outcome, name)])
    return _ComparisonViews(outcome, name).each()


def _index_view(outcome: Outcome, name: str) -> _View:
    values, is_harm = naming.values_of(outcome, name), story.lower_is_better(outcome, name)
    edges = outcome.study.output.breaks_for(name, "level") or breaks.even_breaks(values)
    classes = Steps(edges, colours.HARM if is_harm else colours.LEVELS).classify(values)
    title = Message("scale.title.inequality" if is_harm else "scale.title.index")
    return _View("level", Message("scale.name.index"), title, classes)


class _ComparisonViews:
    def __init__(self, outcome: Outcome, name: str) -> None:
        self._outcome, self._name, self._comparison = outcome, name, outcome.comparisons[name]
        self._indicator, self._sides = self._comparison.indicator, outcome.study.sides
        self._behind = self._indicator.behind(-1), self._indicator.behind(1)
        self._top, self._bottom = self._sides.label("female"), self._sides.label("male")
        self._direction = story.direction(outcome, name)

    def each(self) -> Iterator[_View]:
        yield self._ratio()
        yield self._gap()
        yield from self._levels()
        if self._name == GDI:
            yield from self._development()
        yield self._stability()
        yield from filter(None, [self._change(), self._people(), self._clusters()])

    def _own_breaks(self, view: str) -> Sequence[float] | None:
        return self._outcome.study.output.breaks_for(self._name, view)

    def _around_parity(self, key: str, name: Words, title: Words, ratio: Array) -> _View:
        """The band's edges are always breaks, so that no class holds both parity and a gap."""
        low, high = band = self._comparison.band
        steps = breaks.gdi_steps(ratio) if self._name == GDI else breaks.GPI_STEPS
        edges = self._own_breaks("ratio") or breaks.mirrored(steps)
        below, above = [edge for edge in edges if edge < low], [edge for edge in edges if edge > high]
        classes = Diverging(below, band, above, self._behind).classify(ratio)
        return _View(key, name, title, classes, self._direction, Message("name.parity"))

    def _ratio(self) -> _View:
        if self._name == GDI:
            title = Message("scale.title.gdi", top=self._top, bottom=self._bottom)
        else:
            title = capital(self._indicator.ratio_name(self._sides))
        ratio = measures.unbounded_ratio(self._comparison)
        return self._around_parity("ratio", Message("scale.name.ratio"), title, ratio)

    def _gap(self) -> _View:
        gaps = self._comparison.female.value - self._comparison.male.value
        edges = self._own_breaks("gap") or breaks.gap_breaks(gaps)
        below, above = [edge for edge in edges if edge < 0], [edge for edge in edges if edge > 0]
        has_middle = below and above and 0 not in edges
        band = (below.pop(), above.pop(0)) if has_middle else (0, 0)
        classes = Diverging(below, band, above, self._behind).classify(gaps)
        unit = "points" if self._indicator.unit == "%" else "plain"
        title: Words = Message(f"scale.title.gap.{unit}", top=self._top, bottom=self._bottom)
        if unit == "plain":
            title = self._with_unit(title)
        middle = Message("scale.small_gap" if has_middle else "scale.no_gap")
        return _View("gap", Message(f"scale.name.gap.{unit}"), title, classes, self._direction, middle)

    def _with_unit(self, what: Words) -> Words:
        unit = self._indicator.unit
        return Message("name.dated", what=what, details=[unit]) if unit else what

    def _levels(self) -> Iterator[_View]:
        values = {side: self._comparison.of(side).value for side in SEXES}
        edges = self._own_breaks("level") or breaks.even_breaks(np.concatenate(list(values.values())))
        scheme = Steps(edges, colours.HARM if self._indicator.lower_is_better else colours.LEVELS)
        code = "scale.name.hdi" if self._name == GDI else "scale.name.level"
        for side in SEXES:
            name = Message(code, side=self._sides.label(side))
            title = Message("scale.title.level", what=self._with_unit(name))
            yield _View(side, name, title, scheme.classify(values[side]), self._direction)

    def _development(self) -> Iterator[_View]:
        development = self._comparison.development
        assert development is not None
        groups = Classes(fill(development.group, 0).astype(int) - 1, colours.GDI_GROUPS, self._group_labels())
        yield _View("group", Message("scale.name.group"), Message("scale.title.group"), groups)
        labels = {name: capital(Message(f"audit.dimension.{name}")) for name in colours.DIMENSIONS}
        for dimension, label in labels.items():
            title = Message("scale.title.dimension", dimension=label, top=self._top, bottom=self._bottom)
            ratio = measures.dimension_ratio(self._comparison, dimension)
            yield self._around_parity(dimension, label, title, ratio)
        drivers = Categories(colours.DIMENSIONS, labels).classify(development.driver)
        yield _View("driver", Message("scale.name.driver"), Message("scale.title.driver"), drivers)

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

    def _stability(self) -> _View:
        labels = {grade: capital(naming.grade_words(grade)) for grade in colours.GRADES}
        classes = Categories(colours.GRADES, labels).classify(self._comparison.stability)
        return _View("stability", Message("scale.name.stability"), Message("scale.title.stability"), classes)

    def _change(self) -> _View | None:
        rows, panel = measures.by_cell(self._outcome, "change", self._name), self._outcome.panel
        if rows is None:
            return None
        first = self._outcome.findings.change[self._name].iloc[0]
        # Each year of a place shows the same change.
        values = rows["label"].groupby([panel.place, panel.cells["group"].cat.codes]).transform("first")
        labels = {code: change.label_words(code) for code in change.CODES}
        title = Message("scale.title.change", start=first["start_year"], end=first["end_year"])
        classes = Categories(colours.CHANGE, labels).classify(values)
        return _View("change", Message("scale.name.change"), title, classes, self._direction, dated=False)

    def _people(self) -> _View | None:
        people = measures.people_affected(self._comparison)
        if np.nanmax(people, initial=0) < 1:
            return None
        classes = Steps(self._own_breaks("people") or breaks.ladder_breaks(people), colours.HARM)
        title = Message("scale.title.shortfall" if self._indicator.counts_people else "scale.title.people")
        caveat = self._outcome.people_caveat(self._name) or ""
        return _View("people", Message("scale.name.people"), title, classes.classify(people), caveat)

    def _clusters(self) -> _View | None:
        rows = measures.by_cell(self._outcome, "clusters", self._name)
        if rows is None:
            return None
        low, high = (colours.BEHIND[side] for side in self._behind)
        shades = [low[2], high[2], low[4], high[4], colours.PARITY, colours.NOT_COMPARED]
        labels = {code: clusters.label_words(code) for code in clusters.CODES}
        classes = Categories(dict(zip(clusters.CODES, shades, strict=True)), labels).classify(rows["cluster"])
        return _View("clusters", Message("scale.name.clusters"), Message("scale.title.clusters"), classes)
