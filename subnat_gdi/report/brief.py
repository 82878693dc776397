"""A one-page brief on a state, for its own officials."""

import base64
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import document, naming, plan_tables, printed_tables, quantities
from subnat_gdi.report.credits import credits, method_lines
from subnat_gdi.report.document import Paragraph, Part, headed, paragraph
from subnat_gdi.report.editor import story_of
from subnat_gdi.report.sentences.plan import chosen_places
from subnat_gdi.report.story import Story
from subnat_gdi.text.choices import did_you_mean
from subnat_gdi.text.names import plain

# What fits on one page. The map's height is in inches.
_INDICATORS, _PLACES, _MAP_HEIGHT = 6, 8, 3.6


def find_places(outcome: Outcome, wanted: str) -> list[int]:
    """The highest place of that key or name; "all" is every place of the top level."""
    places, key = outcome.panel.places, plain(wanted)
    found = places[(places["unit"].map(plain) == key) | (places["name"].map(plain) == key)]
    if found.empty and key == "all":
        return list(places.index[places["depth"] == 1])
    if found.empty:
        hint = did_you_mean(wanted, places["name"])
        raise InputError(Message("brief.no_such_place", wanted=wanted, hint=hint))
    found = found[found["depth"] == found["depth"].min()]
    if len(found) > 1:
        raise InputError(Message("brief.several_places", wanted=wanted))
    return list(found.index)


def brief(outcome: Outcome, place: int) -> str:
    """A place's story, its part in the plan, and its figures, as HTML."""
    folder = FileSystemLoader(Path(__file__).parent / "templates")
    pages = Environment(loader=folder, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters |= {"say": outcome.language.say, "base64": lambda data: base64.b64encode(data).decode()}
    return pages.get_template("brief.html").render(
        language=outcome.language,
        title=outcome.title,
        invented=outcome.disclaimer,
        name=naming.full_name(outcome, place),
        parts=_parts(outcome, story_of(outcome, place)),
    )


def _parts(outcome: Outcome, story: Story) -> list[Part]:
    subject, names = story.subject, [story.subject.name, *story.other_names]
    more = Message("document.more_indicators", number=len(names) - _INDICATORS) if names[_INDICATORS:] else ""
    parts = [
        Paragraph(story.headline, "lead"),
        *paragraph(*story.lead, *story.lines("drivers")),
        *paragraph(*story.lines("change"), *story.lines("hidden")[:1]),
        *document.section(story, "plan"),
        *_places(outcome, story),
        *document.map_of(outcome, subject, _MAP_HEIGHT),
        printed_tables.indicator_table(outcome, subject, names[:_INDICATORS]),
        *paragraph(
            more,
            *story.lines("sureness"),
            *method_lines(outcome, names[:_INDICATORS]),
            *credits(outcome),
            style="note",
        ),
    ]
    return list(filter(None, parts))


def _places(outcome: Outcome, story: Story) -> list[Part]:
    """The places that the plan chooses here or, if there are none, those with the widest gaps."""
    subject, plan = story.subject, outcome.plan
    chosen = chosen_places(outcome, plan, subject.place) if plan else None
    if plan and chosen is not None and len(chosen) and len(subject.units):
        table = plan_tables.chosen_table(outcome, plan, chosen[:_PLACES], with_total=len(chosen) <= _PLACES)
        return [table, *_more_places(len(chosen))]
    if len(subject.units) < 2:
        return []
    named = outcome.panel.find(np.array(story.places, dtype=int), outcome.panel.layer[subject.cell])
    cells = np.array(list(dict.fromkeys([*named, *_widest_first(outcome, story)])))
    table = printed_tables.places_table(outcome, subject, cells[:_PLACES])
    return headed(naming.dated(outcome, subject.label, subject.cell), [table, *_more_places(len(cells))])


def _widest_first(outcome: Outcome, story: Story) -> list[int]:
    name, units = story.subject.name, story.subject.units
    if name in outcome.indices:
        order = outcome.indices[name].value[units] * (-1 if naming.lower_is_better(outcome, name) else 1)
    else:
        order = -np.abs(quantities.gap_size(outcome.comparisons[name], units))
    return units[np.argsort(order, kind="stable")].tolist()


def _more_places(total: int) -> list[Part]:
    return (
        paragraph(Message("document.more_rows", number=total - _PLACES), style="note")
        if total > _PLACES
        else []
    )
