"""The names on one printed map: of its insets, of the places that it features, and of a few large others."""

from dataclasses import dataclass

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.geography.insets import inset_name, zoom_name
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.figures import featured
from subnat_gdi.report.figures.canvas import NO_PLACE, Canvas, InsetBox
from subnat_gdi.report.figures.heading import with_commas
from subnat_gdi.report.figures.labels import BOLD, PLAIN, Label, Labeller, centre_of
from subnat_gdi.report.figures.paper import TextStyle
from subnat_gdi.report.figures.topic import Topic

# A map of so few places names them all; one of the second size, those whose name fits inside.
_MOST_ALL_NAMED, _MOST_NAMED_INSIDE = 14, 60


@dataclass(frozen=True)
class MapNames:
    """`fills` is the colour of each of the level's areas."""

    outcome: Outcome
    canvas: Canvas
    topic: Topic
    fills: Array
    labeller: Labeller

    def of_insets(self) -> None:
        insets = self.canvas.insets(self.topic.depth)
        for inset in insets:
            self.labeller.keep_out(inset.bounds)
        for inset in insets:
            if caption := self._inset_name(inset):
                self.labeller.caption(self.outcome.language.say(caption), inset.bounds)

    def of_places(self) -> None:
        outcome, areas = self.outcome, self.canvas.areas(self.topic.depth)
        insets, is_chosen = self.canvas.insets(self.topic.depth), bool(outcome.study.output.labels)
        first = [place for place in featured.featured_places(outcome, self.topic) if place in areas.places]
        for place in self._name(first, BOLD, may_stand_beside=True):
            if is_chosen:
                outcome.notes.warn(Message("figure.no_room", place=outcome.panel.places["name"][place]))
        places = np.unique(areas.places[areas.places != NO_PLACE])
        if is_chosen or len(places) > _MOST_NAMED_INSIDE:
            return
        captioned = [inset.places[0] for inset in insets if len(set(inset.places)) == 1]
        others = np.setdiff1d(places, [*first, *captioned]).tolist()
        self._name(others, PLAIN, may_stand_beside=len(places) <= _MOST_ALL_NAMED)

    def _name(self, places: list[int], style: TextStyle, *, may_stand_beside: bool) -> list[int]:
        """Returns the places for which there is no room. One that an inset enlarges is named there."""
        outcome, areas, outside = self.outcome, self.canvas.areas(self.topic.depth), {}
        for place in places:
            is_enlarged = any(place in inset.places for inset in self.canvas.insets(self.topic.depth))
            row = np.flatnonzero(areas.places == place)[-1 if is_enlarged else 0]
            cell = outcome.panel.find(np.array([place]), np.array([self.topic.layer]))[0]
            name, shape = outcome.language.say(naming.full_name(outcome, place)), areas.geometry[row]
            detail = outcome.language.say(featured.detail(outcome, self.topic, cell)) if style == BOLD else ""
            if not self.labeller.inside(name, detail, shape, self.fills[row], style) and may_stand_beside:
                outside[place] = Label(name, detail, centre_of(shape), style)
        found = self.labeller.beside(list(outside.values()))
        return [place for place, has_room in zip(outside, found, strict=True) if not has_room]

    def _inset_name(self, inset: InsetBox) -> Words:
        if inset.source is not None:
            return zoom_name(self.outcome.panel, inset.places)
        name = inset_name(self.outcome.panel, inset.places, self.topic.depth)
        return name or (with_commas(*inset.labels) if len(inset.labels) <= 2 else "")
