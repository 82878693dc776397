"""A story's opening: the gap, the figures behind it, how many places share it, and where it is worst."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np

from subnat_gdi.findings import verdicts
from subnat_gdi.findings.ceiling import left_out_words
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import credits, naming, quantities
from subnat_gdi.report.ordering import subject_at
from subnat_gdi.report.sentences import changes, datelines, gaps, hidden, places
from subnat_gdi.report.sentences.counts import Count
from subnat_gdi.report.story import Subject

_MOST_NAMED = 3


@dataclass(frozen=True)
class Lead:
    """
    row             the audit's row for the subject across its units, or None
    finding_leads   whether that row is a finding which may lead
    """

    outcome: Outcome
    subject: Subject
    row: Any
    finding_leads: bool

    @property
    def headline(self) -> Words:
        """The overall gap; or the median place's; or, where the overall one would mislead, the finding."""
        outcome, subject = self.outcome, self._spoken_for
        if self._is_contrast:
            claim = hidden.contrast(outcome, self.row._replace(named_below=(), named_above=()))
        elif self._is_tally:
            assert self.count is not None
            claim = self.count.clause
            if not outcome.is_unnamed(subject.name):
                claim = Message("claim.labelled", label=subject.label, clause=claim)
        else:
            claim = gaps.claim(outcome, subject.name, self._cell)
        is_median = self._is_median and not self._is_tally
        details = datelines.dateline(outcome, subject, is_median=is_median, is_tally=self._is_tally)
        return naming.capital(Message("name.dated", what=claim, details=details) if details else claim)

    @property
    def support(self) -> list[Words]:
        outcome, name = self.outcome, self.subject.name
        comparison = outcome.comparisons.get(name)
        return [
            datelines.whose_figures(outcome, self.subject) if self._is_median and not self._is_tally else "",
            self._measure if self._is_median else gaps.figures(outcome, name, self._spoken_for.cell),
            "" if self._is_median else gaps.coverage_words(outcome, name, self._spoken_for.cell),
            left_out_words(comparison, self._cell, outcome.study.sides)
            if comparison and not self._is_median
            else "",
            naming.benchmark_words(outcome, name),
            *credits.beside_index(outcome, name),
        ]

    def local(self) -> tuple[list[Words], list[int]]:
        """The sentences about the places, and the cells of those that they name."""
        outcome, subject = self.outcome, self.subject
        if len(subject.units) < 2:
            return [], []
        ends = [(way, places.worst_places(outcome, subject, way, most)) for way, most in self._ends()]
        named = np.concatenate([worst.cells for _, worst in ends])
        said = [
            *self._counts(),
            *(places.worst_sentence(outcome, subject, worst, way) for way, worst in ends),
            *changes.spike_lines(outcome, subject, named),
            places.ranking_basis(outcome, subject) if len(named) else "",
        ]
        return said, named.tolist()

    def _ends(self) -> list[tuple[int, int]]:
        """The sides whose widest gaps are named, and how many of each.

        The first is the side of the whole, or of most places. The other gets a name if its gap is wider.
        """
        subject, count = self.subject, self.count
        most = min(_MOST_NAMED, ceil(len(subject.units) / 2))
        if count is None:
            return [(-1, most)]
        comparison, tally = self.outcome.comparisons[subject.name], count.tally
        more_above = (count.worth_naming(1), tally.above) > (count.worth_naming(-1), tally.below)
        way = int(np.nan_to_num(comparison.band_position[self._cell])) or (1 if more_above else -1)
        if quantities.ranked_on(self.outcome, subject.name) == "level":
            return [(way, most)]
        sizes, indicator = quantities.gap_size(comparison, subject.units), comparison.indicator
        is_wider = (-way * sizes).max() > (way * sizes).max()
        is_told = is_wider and (indicator.side_behind(-way) or not indicator.names_sides)
        return [
            (way, min(most, count.worth_naming(way))),
            (-way, min(int(bool(is_told)), count.worth_naming(-way))),
        ]

    @property
    def _measure(self) -> Words:
        """What was measured, where neither the headline nor any figures name it."""
        is_named = gaps.names_its_measure(gaps.claim(self.outcome, self.subject.name, self._cell))
        is_needless = is_named or self._is_tally or self.outcome.is_unnamed(self.subject.name)
        return "" if is_needless else Message("figures.measure", label=self.subject.label)

    @property
    def _spoken_for(self) -> Subject:
        """The subject or, if it has no figure and one place has, that place."""
        subject = self.subject
        if len(subject.units) == 1 and not gaps.has_figure(self.outcome, subject.name, subject.cell):
            return subject_at(self.outcome, subject.name, subject.units[0])
        return subject

    @property
    def _is_median(self) -> bool:
        subject = self.subject
        return len(subject.units) > 1 and not gaps.has_figure(self.outcome, subject.name, subject.cell)

    @property
    def _cell(self) -> int:
        return datelines.median_unit(self.outcome, self.subject) if self._is_median else self._spoken_for.cell

    @property
    def _is_contrast(self) -> bool:
        return self.finding_leads and (not self.row.position or self.row.verdict == "simpson_reversal")

    @property
    def _is_tally(self) -> bool:
        """With no overall figure and no side to name, the count of places says most."""
        comparison = self.outcome.comparisons.get(self.subject.name)
        if not comparison or not self._is_median or comparison.indicator.names_sides:
            return False
        tally = self.count and self.count.tally
        has_gaps = bool(tally and (tally.below or tally.above))
        return has_gaps and not comparison.precise[self.subject.units].any()

    @cached_property
    def count(self) -> Count | None:
        """None for an index that is a level, which has no band."""
        is_ratio = self.subject.name in self.outcome.comparisons
        return Count(self.outcome, self.subject, self.row) if is_ratio else None

    def _counts(self) -> list[Words]:
        """The count, unless the headline has it, and how far it is beyond doubt."""
        if self.count is None:
            return []
        if not self._is_contrast:
            return self.count.sentences(with_count=not self._is_tally)
        if self.row.evidence == verdicts.POINT_ESTIMATES:
            return [self.count.untested]
        is_narrower = hidden.counts_fewer(self.outcome, self.row) and self.row.verdict != "simpson_reversal"
        return [Message("tally.by_figures", clause=self.count.clause)] if is_narrower else []
