"""Print-ready maps, alone or as small multiples, with title, legend and source."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted, plural
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import story
from subnat_gdi.report.credits import caveats, credits
from subnat_gdi.report.figures import paper as papers
from subnat_gdi.report.figures.canvas import Canvas
from subnat_gdi.report.figures.drawing import MapDrawing, Subject
from subnat_gdi.report.figures.legends import Legend
from subnat_gdi.report.figures.paper import MUTED, Paper, Style
from subnat_gdi.report.opening import opening_cell
from subnat_gdi.report.scales import main_scale, scales_for
from subnat_gdi.text.choices import choose

MOST_PANELS, _MOST_YEARS = 12, 6
# In inches.
_WIDTH, _MARGIN, _GUTTER, _TALLEST_ALONE, _TALLEST_OF_SEVERAL = 7.2, 0.3, 0.2, 7.2, 2.9
_TITLE, _SUBTITLE, _CAPTION = Style(15, weight="bold"), Style(10.5), Style(8.5, weight="bold")
_MEASURE, _LEGEND, _SMALL_LEGEND, _FOOTER = Style(8.5, MUTED), Style(7.5), Style(6), Style(6.8, MUTED)


def figure(
    outcome: Outcome,
    canvas: Canvas,
    names: list[str],
    years: list[str | None],
    *,
    view: str | None = None,
    group: str | None = None,
    level: str | None = None,
) -> Figure:
    """A map for each indicator and year, under one title.

    Parameters
    ----------
    years
        None stands for an indicator's latest.
    view, group, level
        By default the ratio, for everyone, at the lowest level that has figures.
    """
    if len(names) * len(years) > MOST_PANELS:
        raise InputError(Message("figure.too_many", most=MOST_PANELS, number=len(names) * len(years)))
    subjects = [_subject(outcome, name, year, view, group, level) for name in names for year in years]
    paper = Paper(_WIDTH, outcome.language)
    sheet = _Sheet(outcome, canvas, subjects, paper, _MARGIN)
    top = sheet.maps(sheet.heading(_MARGIN - 0.05) + 0.03, _TALLEST_ALONE)
    return paper.finish(sheet.footer(top + 0.08) + _MARGIN - 0.05)


def bare_map(outcome: Outcome, canvas: Canvas, name: str, cell: int, size: tuple[float, float]) -> Figure:
    """One map and its legend, in a cell's year and group. `size` is the most that the map may take."""
    keys, paper = outcome.panel.cells.iloc[cell], Paper(size[0], outcome.language)
    subject = _subject(outcome, name, keys["year"], None, keys["group"], None)
    return paper.finish(_Sheet(outcome, canvas, [subject], paper, 0.02).maps(0, size[1]) + 0.02)


def write_figure(outcome: Outcome, page: Figure, target: object, kind: str) -> None:
    """Write a figure, and warn if it has letters that no installed font can draw."""
    if fonts := papers.save(page, target, kind):
        outcome.notes.warn(Message("figure.install_fonts", fonts=fonts))


def standard_figures(outcome: Outcome) -> dict[str, Figure]:
    """By file name: each indicator's maps, then small multiples across the indicators."""
    canvas, names = Canvas(outcome), [*outcome.comparisons, *outcome.indices]
    if canvas.is_empty:
        return {}
    figures = {title: page for name in names for title, page in _figures_of(outcome, canvas, name)}
    if len(names) > 1:
        figures["maps of indicators"] = figure(outcome, canvas, names[:MOST_PANELS], [None])
    return figures


def _figures_of(outcome: Outcome, canvas: Canvas, name: str) -> Iterator[tuple[str, Figure]]:
    yield f"map {name}", figure(outcome, canvas, [name], [None])
    panel = outcome.panel
    if name in outcome.comparisons and outcome.comparisons[name].indicator.unit == "%":
        yield f"map {name} gap", figure(outcome, canvas, [name], [None], view="gap")
    known = np.unique(panel.cells["year"].cat.codes[main_scale(outcome, name).codes >= 0])
    if len(known) > 1:
        spaced = known[np.unique(np.linspace(0, len(known) - 1, _MOST_YEARS).round().astype(int))]
        yield f"map {name} by year", figure(outcome, canvas, [name], [panel.years[year] for year in spaced])


def _subject(
    outcome: Outcome, name: str, year: str | None, view: str | None, group: str | None, level: str | None
) -> Subject:
    assert outcome.join is not None
    panel = outcome.panel
    if view:
        scales = scales_for(outcome, name)
        scale = scales[choose(view, list(scales), Message("what.view"))]
    else:
        scale = main_scale(outcome, name)
    usual = panel.cells.iloc[opening_cell(outcome, name)]
    year = choose(year, panel.years, Message("what.year")) if year else usual["year"]
    group = choose(group, panel.groups, Message("what.group")) if group else usual["group"]
    layer = panel.years.index(year) * len(panel.groups) + panel.groups.index(group)
    depth = panel.depth_of(level) if level else panel.unit_depth((panel.layer == layer) & (scale.codes >= 0))
    when = list(filter(None, [year if scale.dated else "", group]))
    return Subject(name, scale, layer, min(max(depth, 1), outcome.join.depth), when)


def _with_commas(*parts: Words) -> Message:
    return Message("name.commas", parts=list(filter(None, parts)))


@dataclass(frozen=True)
class _Sheet:
    """The parts of a figure, from the top down. Each is given where it starts, and returns where it ends."""

    outcome: Outcome
    canvas: Canvas
    subjects: list[Subject]
    paper: Paper
    margin: float

    @property
    def _width(self) -> float:
        return self.paper.width - 2 * self.margin

    @property
    def _names(self) -> list[str]:
        return list(dict.fromkeys(subject.name for subject in self.subjects))

    def _write(self, words: Words, top: float, style: Style) -> float:
        return self.paper.write(words, self.margin, top, self._width, style)

    def heading(self, top: float) -> float:
        """The user's title leads, and the indicator follows it."""
        if len(self._names) > 1:
            return self._write(self.outcome.title, top, _TITLE)
        when = self.subjects[0].when if len(self.subjects) == 1 else []
        subject = _with_commas(self.outcome.label(self._names[0]), *when)
        if not self.outcome.study.title:
            return self._write(subject, top, _TITLE)
        return self._write(subject, self._write(self.outcome.study.title, top, _TITLE), _SUBTITLE)

    def maps(self, top: float, tallest: float) -> float:
        drawings = [MapDrawing(self.outcome, self.canvas, subject) for subject in self.subjects]
        first = self.subjects[0].scale
        shares_legend = all(
            (one.scale.colours, one.scale.labels) == (first.colours, first.labels) for one in self.subjects
        )
        top = self._write(self._measure(), top, _MEASURE) + 0.07
        legend = Legend(self.paper, self.margin, self._width, _LEGEND)
        if shares_legend:
            top = legend.classes(first, np.concatenate([drawing.codes for drawing in drawings]), top) + 0.04
        top = legend.marks(set().union(*(drawing.marks for drawing in drawings)), top) + 0.04
        if len(drawings) > 1:
            return self._small_multiples(drawings, top, shares_legend)
        height = min(self._width * self.canvas.aspect, tallest)
        drawings[0].draw(self.paper.axes(self.margin, top, self._width, height), self._width, height, True)
        return top + height

    def _measure(self) -> Message:
        first = self.subjects[0]
        is_one_measure = all(subject.scale.title == first.scale.title for subject in self.subjects)
        measure = first.scale.title if is_one_measure else first.scale.name
        return Message("figure.measure", measure=measure, noun=plural(self.outcome.panel.nouns[first.depth]))

    def _small_multiples(self, drawings: list[MapDrawing], top: float, shares_legend: bool) -> float:
        needs_width = len(drawings) in (2, 4) or not shares_legend or self.canvas.aspect < 0.6
        columns = 2 if needs_width else 3
        width = (self._width - _GUTTER * (columns - 1)) / columns
        height = min(width * self.canvas.aspect, _TALLEST_OF_SEVERAL if len(drawings) > 2 else _TALLEST_ALONE)
        starts = self.margin + np.arange(columns) * (width + _GUTTER)
        for first in range(0, len(drawings), columns):
            row = list(zip(starts, self.subjects[first:], drawings[first:], strict=False))
            maps_top = max(
                self._caption(one, drawing, start, top + 0.08, width, shares_legend)
                for start, one, drawing in row
            )
            for start, _, drawing in row:
                drawing.draw(self.paper.axes(start, maps_top, width, height), width, height, False)
            top = maps_top + height + 0.05
        return top

    def _caption(
        self,
        subject: Subject,
        drawing: MapDrawing,
        start: float,
        top: float,
        width: float,
        shares_legend: bool,
    ) -> float:
        label = self.outcome.label(subject.name) if len(self._names) > 1 else ""
        top = self.paper.write(_with_commas(label, *subject.when), start, top, width, _CAPTION) + 0.02
        if shares_legend:
            return top
        return Legend(self.paper, start, width, _SMALL_LEGEND).classes(subject.scale, drawing.codes, top)

    def footer(self, top: float) -> float:
        """How to read the map, then where its figures come from."""
        notes: list[Words] = [self.subjects[0].scale.note]
        if len(self._names) > 1:
            notes = [*story.directions(self.outcome, self._names)]
        notes += [*caveats(self.outcome, self._names), Message("figure.equal_area")]
        if any(len(self.canvas.markers(subject.depth)[0]) for subject in self.subjects):
            notes.append(Message("figure.markers"))
        if self.canvas.left_out:
            notes.append(Message("figure.not_shown", places=counted(self.canvas.left_out, "remote areas")))
        for paragraph in (notes, credits(self.outcome)):
            top = self._write(Message("story.sentences", sentences=paragraph), top, _FOOTER) + 0.02
        return top
