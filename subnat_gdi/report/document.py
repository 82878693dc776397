"""A brief or a memo as a list of parts, before it is set in HTML or in Word."""

from collections.abc import Sequence
from dataclasses import dataclass

from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.story import Section, Story, Subject


@dataclass(frozen=True)
class Paragraph:
    """`style` is "body", "heading", "lead" or "note"."""

    words: Words
    style: str = "body"


@dataclass(frozen=True)
class Picture:
    png: bytes
    description: Words


@dataclass(frozen=True)
class Column:
    """`is_essential` keeps it even if all its cells are alike. `total` goes in a last row."""

    heading: Words
    cells: Sequence[Words]
    is_number: bool = True
    is_essential: bool = False
    total: Words = ""

    @property
    def says_something(self) -> bool:
        return any(self.cells) and (self.is_essential or len(self.cells) == 1 or len(set(self.cells)) > 1)


class PrintedTable:
    """Columns of equal length, without those that are blank or that repeat one value."""

    def __init__(self, *columns: Column) -> None:
        self.columns = [column for column in columns if column.says_something]

    def __bool__(self) -> bool:
        return len(self.columns) > 1

    @property
    def rows(self) -> list[tuple[Words, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    @property
    def totals(self) -> tuple[Words, ...]:
        """The last row, or nothing."""
        first, *rest = (column.total for column in self.columns)
        return (first or Message("column.total"), *rest) if any(rest) and len(self.rows) > 1 else ()


Part = Paragraph | Picture | PrintedTable


def paragraph(*sentences: Words, style: str = "body") -> list[Part]:
    """The sentences that are not blank, as a paragraph; or nothing."""
    return [Paragraph(naming.sentences(*sentences), style)] if any(sentences) else []


def headed(heading: Words, parts: list[Part]) -> list[Part]:
    """Parts under a heading, which goes too if none has any content."""
    kept = list(filter(None, parts))
    return [Paragraph(heading, "heading"), *kept] if kept else []


def section(story: Story, topic: str) -> list[Part]:
    """One of a story's sections as a heading and a paragraph; or nothing."""
    return headed(Section(topic, ()).heading, paragraph(*story.lines(topic)))


def map_of(outcome: Outcome, subject: Subject, height: float) -> list[Part]:
    """The subject on a map no taller than this, in inches; nothing without boundaries."""
    if not outcome.join:
        return []
    from subnat_gdi.report.figures.pictures import map_picture

    png = map_picture(outcome, subject.name, subject.cell, height)
    label, place = (
        naming.dated(outcome, subject.label, subject.cell),
        naming.country_or_place(outcome, subject.place) or naming.place_name(outcome, 0),
    )
    return [Picture(png, Message("document.map", label=label, place=place))] if png else []


def funded_map(outcome: Outcome, subject: Subject, height: float) -> list[Part]:
    """Which places the plan chooses, on a map; nothing without boundaries."""
    if not outcome.join or not outcome.plan:
        return []
    from subnat_gdi.report.figures.pictures import funded_picture

    png = funded_picture(outcome, height, subject.place)
    label = naming.dated(outcome, naming.plan_label(outcome, outcome.plan), subject.cell)
    return [Picture(png, Message("document.map_of_chosen", label=label))] if png else []


def chart_of(outcome: Outcome, subject: Subject) -> list[Part]:
    """The places at each end, on a chart."""
    from subnat_gdi.report.figures.pictures import chart_picture

    png = chart_picture(outcome, subject.name)
    label = naming.dated(outcome, subject.label, subject.cell)
    return [Picture(png, Message("document.chart_of", label=label))] if png else []
