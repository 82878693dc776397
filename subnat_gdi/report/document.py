"""A brief or a memo as a list of parts, before it is set in HTML or in Word."""

from dataclasses import dataclass

from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.credits import parity_bands
from subnat_gdi.report.opening import opening_cell
from subnat_gdi.report.tables import Table


@dataclass(frozen=True)
class Paragraph:
    """`style` is "body", "heading", "lead" or "note"."""

    words: Words
    style: str = "body"


@dataclass(frozen=True)
class Picture:
    png: bytes
    description: Words


Part = Paragraph | Picture | Table


def paragraph(*sentences: Words, style: str = "body") -> list[Part]:
    """The sentences that are not blank, as a paragraph; or nothing."""
    said = list(filter(None, sentences))
    return [Paragraph(Message("story.sentences", sentences=said), style)] if said else []


def headed(heading: Words, parts: list[Part]) -> list[Part]:
    """Parts under a heading, which goes too if none has any content."""
    kept = list(filter(None, parts))
    return [Paragraph(heading, "heading"), *kept] if kept else []


def map_of(outcome: Outcome, name: str, cell: int, height: float) -> list[Part]:
    """The cell's place on a map no taller than this, in inches; nothing without boundaries."""
    if not outcome.join:
        return []
    from subnat_gdi.report.figures.pictures import map_picture

    png = map_picture(outcome, name, cell, height)
    place = naming.place_name(outcome, outcome.panel.place[cell])
    label = naming.dated(outcome, outcome.label(name), cell)
    return [Picture(png, Message("document.map", label=label, place=place))] if png else []


def chart_of(outcome: Outcome, name: str) -> list[Part]:
    """The places at each end, on a chart."""
    from subnat_gdi.report.figures.pictures import chart_picture

    png = chart_picture(outcome, name)
    label = naming.dated(outcome, outcome.label(name), opening_cell(outcome, name))
    return [Picture(png, Message("document.chart", label=label))] if png else []


def how_ratios_read(outcome: Outcome) -> list[Words]:
    if not outcome.comparisons:
        return []
    sides = outcome.study.sides
    ratio = Message("document.ratio_is", top=sides.label("female"), bottom=sides.label("male"))
    return [ratio, parity_bands(outcome)]


def planned_indicator(outcome: Outcome) -> str | None:
    """The indicator or index that the plan goes by; of a weighted set, the heaviest."""
    if outcome.plan is None:
        return None
    weights = outcome.plan.weights
    return max(weights, key=lambda name: weights[name])


def planned_cell(outcome: Outcome, name: str, place: int) -> int:
    """The place's cell in the plan's year and group or, with no plan, in the latest."""
    panel, plan = outcome.panel, outcome.plan
    if plan:
        keys = panel.cells
        own = keys.index[
            (keys["place"] == place) & (keys["year"] == plan.year) & (keys["group"] == plan.group)
        ]
        if len(own):
            return int(own[0])
    return opening_cell(outcome, name, place)
