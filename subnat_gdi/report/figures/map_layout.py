"""The layout of one map or several, under their legends."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted, plural
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.figures.canvas import Canvas
from subnat_gdi.report.figures.drawing import ROOM_FOR_NAMES, MapDrawing
from subnat_gdi.report.figures.heading import LEGEND, MEASURE, with_commas
from subnat_gdi.report.figures.legends import Legend, mark_keys
from subnat_gdi.report.figures.paper import MUTED, Paper, TextStyle
from subnat_gdi.report.figures.topic import Topic
from subnat_gdi.report.scales.plan import LEFT_OUT, PLAN

# In inches.
TALLEST_ALONE, _TALLEST_OF_SEVERAL, _GUTTER = 7.2, 2.9, 0.2
_CAPTION, _SMALL_LEGEND, _SMALL_NOTE = TextStyle(8.5, weight="bold"), TextStyle(6), TextStyle(6.5, MUTED)
# A map whose height is less than this share of its width is too flat to stand three abreast.
_FLAT = 0.6


@dataclass(frozen=True)
class MapSheet:
    """Each method that draws is given where its part starts, and returns where it ends."""

    outcome: Outcome
    canvas: Canvas
    topics: list[Topic]
    paper: Paper
    margin: float

    @property
    def _width(self) -> float:
        return self.paper.width - 2 * self.margin

    @property
    def _aspect(self) -> float:
        return max(self.canvas.aspect(topic.depth) for topic in self.topics)

    @property
    def _shares_legend(self) -> bool:
        """Years and sides of one indicator do. Two indicators do not, since their benchmarks may differ."""
        return len({(topic.name, *topic.scale.colours, *topic.scale.labels) for topic in self.topics}) == 1

    @cached_property
    def _drawings(self) -> list[MapDrawing]:
        return [MapDrawing(self.outcome, self.canvas, topic) for topic in self.topics]

    def maps(self, top: float, tallest: float) -> float:
        drawings = self._drawings
        top = self._legend(drawings, top)
        if len(drawings) > 1:
            return self._small_multiples(drawings, top)
        height = min(self._width * self._aspect + ROOM_FOR_NAMES, tallest)
        axes = self.paper.axes(self.margin, top, self._width, height)
        drawings[0].draw(axes, self._width, height, with_names=True)
        return top + height

    def notes(self) -> list[Words]:
        """What a reader must know to read the maps, once they are drawn."""
        notes: list[Words] = [self.topics[0].scale.note if self._shares_legend else ""]
        notes.append(Message("figure.equal_area"))
        if any(drawing.has_dots for drawing in self._drawings):
            notes.append(Message("figure.markers"))
        if any(not box.is_to_scale for topic in self.topics for box in self.canvas.insets(topic.depth)):
            notes.append(Message("figure.insets_rescaled"))
        if self.canvas.left_out:
            notes.append(Message("figure.not_shown", places=counted(self.canvas.left_out, "remote areas")))
        return notes

    def _legend(self, drawings: list[MapDrawing], top: float) -> float:
        legend, first = Legend(self.paper, self.margin, self._width, LEGEND), self.topics[0]
        marks = {mark for drawing in drawings for mark in drawing.marks}
        if not self._shares_legend:
            return legend.keys(mark_keys(marks), top) + 0.04
        if first.scale.title and all(topic.scale.title == first.scale.title for topic in self.topics):
            noun = plural(self.outcome.panel.nouns[first.depth])
            measure = Message("figure.measure", measure=first.scale.title, noun=noun)
            top = self.paper.write(measure, self.margin, top, self._width, MEASURE)
        for words in (first.scale.benchmark, self._chosen_but_not_drawn(first)):
            top = self.paper.write(words, self.margin, top, self._width, MEASURE)
        return (
            legend.classes(first.scale, np.concatenate([one.codes for one in drawings]), top + 0.07, marks)
            + 0.06
        )

    def _chosen_but_not_drawn(self, topic: Topic) -> Words:
        """A plan's map must not lose a chosen place in silence, for want of a polygon."""
        if topic.scale.key != PLAN:
            return ""
        chosen = self.outcome.panel.place[topic.units[topic.scale.codes[topic.units] > LEFT_OUT]]
        missing = np.setdiff1d(chosen, self.canvas.areas(topic.depth).places)
        names = [naming.full_name(self.outcome, place) for place in missing]
        return Message("figure.chosen_without_polygon", places=names) if names else ""

    def _small_multiples(self, drawings: list[MapDrawing], top: float) -> float:
        needs_width = len(drawings) in (2, 4) or not self._shares_legend or self._aspect < _FLAT
        columns = 2 if needs_width else 3
        width = (self._width - _GUTTER * (columns - 1)) / columns
        height = min(width * self._aspect, _TALLEST_OF_SEVERAL if len(drawings) > 2 else TALLEST_ALONE)
        starts = self.margin + np.arange(columns) * (width + _GUTTER)
        for first in range(0, len(drawings), columns):
            row = list(zip(starts, drawings[first:], strict=False))
            maps_top = max(self._caption(drawing, start, top + 0.08, width) for start, drawing in row)
            for start, drawing in row:
                drawing.draw(self.paper.axes(start, maps_top, width, height), width, height, with_names=False)
            top = maps_top + height + 0.05
        return top

    def _caption(self, drawing: MapDrawing, start: float, top: float, width: float) -> float:
        """What sets one map apart from the others, and its legend if that is its own."""
        topic, scale, shared = drawing.topic, drawing.topic.scale, self._shares_legend
        is_one_indicator = len({other.name for other in self.topics}) == 1
        is_one_view = len({other.scale.key for other in self.topics}) == 1
        label = "" if is_one_indicator else self.outcome.label(topic.name)
        caption = with_commas(label, scale.title if shared and not is_one_view else "", *topic.when)
        top = self.paper.write(caption, start, top, width, _CAPTION) + 0.02
        if shared:
            return top
        for words in (scale.title, scale.benchmark):
            top = self.paper.write(words, start, top, width, _SMALL_NOTE)
        return Legend(self.paper, start, width, _SMALL_LEGEND).classes(scale, drawing.codes, top + 0.02)
