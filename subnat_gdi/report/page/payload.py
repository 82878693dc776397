"""What the page needs to know, in blocks: the places, the shapes once, and a block for each indicator."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.credits import credits
from subnat_gdi.report.editor import story_of
from subnat_gdi.report.opening import places_within
from subnat_gdi.report.ordering import subject_of
from subnat_gdi.report.page import scripts
from subnat_gdi.report.page.chart_data import add_findings, overall
from subnat_gdi.report.page.measures import measure_block
from subnat_gdi.report.page.packing import Block
from subnat_gdi.report.page.spelling import spelling_rules
from subnat_gdi.report.scales import NO_DATA, opening_view
from subnat_gdi.report.scales.labelled import chosen_places, figure_in_view
from subnat_gdi.stages import kept


def opening_state(outcome: Outcome, name: str | None = None) -> dict[str, Any]:
    """The state that shows the story's subject, or else this indicator in its latest period."""
    subject = story_of(outcome).subject
    if name and name != subject.name:
        subject = subject_of(outcome, name, subject.place)
    level = outcome.panel.levels[subject.depth]
    return {"indicator": subject.name, "year": subject.year, "group": subject.group, "level": level}


def measure_names(outcome: Outcome) -> list[str]:
    """Every indicator and index: the story's subject, then the others by importance."""
    story = story_of(outcome)
    return [story.subject.name, *story.other_names]


def places_in_scope(outcome: Outcome) -> Array:
    """Whether each place is the one that the story is about, or lies in it."""
    return places_within(outcome, story_of(outcome).subject.place)


def blocks(
    outcome: Outcome, entry: str, start: dict[str, Any], names: list[str], *, with_sections: bool = False
) -> dict[str, str]:
    """The blocks by name, for a page of these indicators and indices.

    Parameters
    ----------
    entry
        The page's first module.
    start
        The state that it opens on.
    with_sections
        Whether it has the report's findings and overview, and not just a map.
    """
    places, found = _places(outcome), {}
    if outcome.join and not outcome.join.shapes.empty:
        from subnat_gdi.report.page.shapes import shapes_block, with_unjoined

        places, place_of_shape = with_unjoined(places, outcome.join)
        # A polygon with no row has its parent's place, or else the nation's.
        rows = np.flatnonzero(places_in_scope(outcome)[outcome.join.shapes["place"].clip(lower=0)])
        if len(rows):
            # Its insets are named in the study's language, and a base map allows none.
            study = outcome.study
            inputs = outcome.join.shapes, rows, study.language, study.phrases, study.output
            found["shapes"] = kept("shapes", inputs, lambda _: shapes_block(outcome, place_of_shape, rows))
    block = _places_block(outcome, places, entry, start)
    measures = [{"key": name, "label": outcome.language.say(outcome.label(name))} for name in names]
    block.describe(measures=measures, findings=[])
    if with_sections:
        add_findings(block, outcome)
        block.describe(overview=[overall(outcome, name) for name in names] if len(names) > 1 else [])
    found["places"] = block.text()
    return found | {
        f"measure-{position}": measure_block(outcome, name) for position, name in enumerate(names)
    }


def data_tags(owner: str, data: dict[str, str]) -> str:
    return "\n".join(
        f'<script type="application/octet-stream" data-for="{owner}" data-block="{name}">{text}</script>'
        for name, text in data.items()
    )


def _places(outcome: Outcome) -> pd.DataFrame:
    places = outcome.panel.places[["depth", "parent", "unit", "name"]].copy()
    places.loc[0, "name"] = outcome.language.say(naming.place_name(outcome, 0))
    return places


def _figures_of(outcome: Outcome, places: list[int]) -> list[str]:
    """What is written under each of these places' names, on the map that the story is about."""
    panel, subject = outcome.panel, story_of(outcome).subject
    cells = panel.find(np.array(places, dtype=int), np.full(len(places), panel.layer[subject.cell]))
    view = opening_view(outcome, subject.name)
    figures = (
        figure_in_view(outcome, subject.name, view, cell) if cell in subject.units else "" for cell in cells
    )
    return list(map(outcome.language.say, figures))


def _places_block(outcome: Outcome, places: pd.DataFrame, entry: str, start: dict[str, Any]) -> Block:
    panel, sides, language, story = outcome.panel, outcome.study.sides, outcome.language, story_of(outcome)
    named = list(map(int, chosen_places(outcome) if outcome.study.output.labels else story.places))
    counted_codes = [f"counted.{noun}" for noun in panel.nouns]
    block = Block(
        language=scripts.language_for(language, scripts.modules(entry).values(), counted_codes),
        title=outcome.study.title or "",
        headline=language.say(story.headline),
        subject=opening_state(outcome),
        start=start,
        root=int(story.subject.place),
        named=named,
        namedFigures=_figures_of(outcome, named),
        namesOnlyThese=bool(outcome.study.output.labels),
        levels=panel.levels,
        nouns=[language.phrase(f"plural.{noun}") for noun in panel.nouns],
        countedCodes=counted_codes,
        years=panel.years,
        groups=panel.groups,
        sides={side: language.say(sides.label(side)) for side in SEXES},
        colours={"none": NO_DATA},
        credits=list(map(language.say, credits(outcome))),
        disclaimer=language.say(outcome.disclaimer),
        keys=places["unit"].tolist(),
        names=places["name"].where(places["name"] != places["unit"], "").tolist(),
        firstUnjoined=len(panel.places),
        spelling=spelling_rules(),
    )
    for name in ("depth", "parent"):
        block.add(name, places[name], running=True)
    block.add("namesake", places.duplicated(["depth", "name"], keep=False))
    block.add("place", panel.place, running=True)
    for name in ("year", "group"):
        block.add(name, panel.cells[name].cat.codes)
    return block
