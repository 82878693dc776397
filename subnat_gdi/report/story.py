"""What matters most in a run, as a value. The summary, page, briefs and memo only lay it out."""

from dataclasses import dataclass

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Message, Words


@dataclass(frozen=True, eq=False)
class Subject:
    """What a story is about: one measure, for one place, period and group.

    name   the indicator or index
    cell   the place's own cell in that period and group
    depth  the level whose places are compared, which `noun` names
    parts  the cells of that level inside the place
    units  those of them that have usable figures
    """

    name: str
    label: Words
    cell: int
    place: int
    year: str
    group: str
    depth: int
    noun: str
    parts: Array
    units: Array


@dataclass(frozen=True)
class Finding:
    """Something that an average hides. One that recurs is a single finding, with its `years`.

    row       its label in `Outcome.audit`
    may_lead  whether it holds across the run or, if untested, is about the nation in the period shown
    claim     a short sentence for a reader
    text      the audit's own, fuller account
    amounts   whom it affects, and what it depends on
    """

    name: str
    cell: int
    row: int
    verdict: str
    flag: bool
    evidence: str
    may_lead: bool
    years: tuple[str, ...]
    title: Words
    claim: Words
    text: Words
    amounts: Words


@dataclass(frozen=True)
class Section:
    """`topic` is a code, by which a layout picks or places it."""

    topic: str
    lines: tuple[Words, ...]

    @property
    def heading(self) -> Message:
        return Message(f"section.{self.topic}")


@dataclass(frozen=True, eq=False)
class Story:
    """
    headline       the subject's gap in everyday terms, with no full stop unless the user wrote one
    support        the figures behind it, and what must be said beside them
    local          how many places share the gap, where it is worst, and what the average hides
    example        for the GDI, the widest gap in everyday life, if there is one to tell
    places         the rows of `Panel.places` that the lead names, and then the exceptions to it
    findings       the most telling first; `more_findings` counts those left off
    sections       in reading order, and only those that have something to say
    other_names    the other indicators and indices, the most telling first
    more_others    how many of them the section "others" leaves off
    advice         how to get more from the figures, for whoever runs the study
    """

    subject: Subject
    headline: Words
    support: tuple[Words, ...]
    local: tuple[Words, ...]
    example: Words
    places: tuple[int, ...]
    findings: tuple[Finding, ...]
    more_findings: int
    sections: tuple[Section, ...]
    other_names: tuple[str, ...]
    more_others: int
    advice: tuple[Words, ...]

    @property
    def lead(self) -> tuple[Words, ...]:
        """The sentences that follow the headline."""
        return tuple(filter(None, [*self.support, *self.local, self.example]))

    @property
    def opening(self) -> Words:
        """The headline as a sentence."""
        is_ended = isinstance(self.headline, str) and self.headline.endswith(tuple(".!?।؟"))
        return self.headline if is_ended else Message("story.statement", clause=self.headline)

    @property
    def paragraph(self) -> Message:
        """The headline and the lead, fit to print."""
        return Message("story.sentences", sentences=[self.opening, *self.lead])

    @property
    def question(self) -> Message:
        """The heading of the section "parts", which answers for one period only."""
        heading = Section("parts", ()).heading
        return Message("section.parts_in", period=self.subject.year) if self.lines("change") else heading

    def lines(self, topic: str) -> tuple[Words, ...]:
        """A section's lines, or none if the story leaves it out."""
        return next((section.lines for section in self.sections if section.topic == topic), ())
