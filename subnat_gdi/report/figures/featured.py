"""Which places a printed map names, and the figure that goes under each name."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.editor import story_of
from subnat_gdi.report.figures.topic import Topic, firm_units
from subnat_gdi.report.scales import opening_view
from subnat_gdi.report.scales.labelled import chosen_places, figure_in_view
from subnat_gdi.report.scales.plan import LEFT_OUT, PLAN

_AT_EACH_END, _MOST_FUNDED_NAMED = 3, 10


def featured_places(outcome: Outcome, topic: Topic) -> list[int]:
    """The user's places; or those that the plan or the story names; or else those at the scale's ends.

    They are rows of `panel.places`, the most important first.
    """
    panel = outcome.panel
    if outcome.study.output.labels:
        return chosen_places(outcome)
    if topic.scale.key == PLAN:
        return panel.place[_first_chosen(outcome, topic)].tolist()
    if tells_the_story(outcome, topic):
        shown = set(panel.place[topic.units].tolist())
        if told := [place for place in story_of(outcome).places if place in shown]:
            return told
    return panel.place[_extremes(outcome, topic)].tolist()


def shows_the_gap(outcome: Outcome, topic: Topic) -> bool:
    """Whether the view is the one that a sentence on the indicator describes."""
    return topic.scale.key == opening_view(outcome, topic.name)


def tells_the_story(outcome: Outcome, topic: Topic) -> bool:
    subject = story_of(outcome).subject
    return (topic.name, topic.cell) == (subject.name, subject.cell) and shows_the_gap(outcome, topic)


def detail(outcome: Outcome, topic: Topic, cell: int) -> Words:
    """A place's own figure, in the terms of the view; nothing where the classes are categories."""
    is_painted = cell >= 0 and topic.scale.codes[cell] >= 0
    return figure_in_view(outcome, topic.name, topic.scale.key, cell) if is_painted else ""


def _first_chosen(outcome: Outcome, topic: Topic) -> Array:
    assert outcome.plan is not None
    panel = outcome.panel
    places = panel.ancestors(topic.depth)[panel.place[outcome.plan.ranking["cell"].to_numpy(dtype=int)]]
    cells = pd.unique(panel.find(places, np.full(len(places), topic.layer)))
    cells = cells[np.isin(cells, topic.units) & (topic.scale.codes[cells] > LEFT_OUT)]
    if topic.scale.values is not None:
        cells = cells[np.argsort(-topic.scale.values[cells], kind="stable")]
    return cells[:_MOST_FUNDED_NAMED]


def _extremes(outcome: Outcome, topic: Topic) -> Array:
    """The firm cells at each end, outside the band."""
    scale, cells = topic.scale, firm_units(outcome, topic)
    if scale.values is None:
        return cells[:0]
    cells = cells[np.argsort(scale.values[cells], kind="stable")]
    lowest, highest = cells, cells[::-1]
    if scale.ways:
        ways = np.take(scale.ways, scale.codes[cells])
        lowest, highest = cells[ways < 0], cells[ways > 0][::-1]
    return np.append(lowest[:_AT_EACH_END], highest[:_AT_EACH_END])
