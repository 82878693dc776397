"""The one count of places that every output gives, and how much of it is beyond doubt."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings import verdicts
from subnat_gdi.findings.lines import series_of
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import band_text
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.sentences import gaps, hidden
from subnat_gdi.report.sentences.tallies import Tally, among, tally_clause
from subnat_gdi.report.story import Subject

# The sentences say "four periods out of five".
_LASTING = 0.8 - 1e-9


def tally_of(outcome: Outcome, subject: Subject) -> Tally:
    """How many places lie on each side of the band by their own figures, as on the map."""
    positions = outcome.comparisons[subject.name].band_position[subject.units]
    subset = "with_figures" if len(positions) < len(subject.parts) else ""
    below, above = (int((positions == way).sum()) for way in (-1, 1))
    return Tally(below, above, len(positions), subject.noun, subset=subset)


@dataclass(frozen=True)
class Count:
    """A subject's places, counted. `row` is the audit's for the subject, or None."""

    outcome: Outcome
    subject: Subject
    row: Any

    @cached_property
    def tally(self) -> Tally:
        return tally_of(self.outcome, self.subject)

    @property
    def clause(self) -> Message:
        return tally_clause(self.outcome, self.subject.name, self.tally)

    @property
    def leaning(self) -> int:
        """The side of the band that the whole is on beyond chance or, with no figure, two places in three."""
        outcome, name, cell = self.outcome, self.subject.name, self.subject.cell
        if gaps.has_figure(outcome, name, cell):
            position = int(self._comparison.band_position[cell])
            return 0 if gaps.could_be_chance(outcome, name, cell) else position
        return next((way for way in (-1, 1) if 3 * self.tally.on(way) >= 2 * self.tally.total), 0)

    def worth_naming(self, way: int) -> int:
        """How many places on a side may be named. Against the run of the whole, chance would supply some."""
        return self.tally.on(way) if way == self.leaning else self._confirmed(way)

    @property
    def is_in_doubt(self) -> bool:
        """Whether some of the gaps counted are not confirmed."""
        return any(self._confirmed(way) < self.tally.on(way) for way in self._ways)

    def sentences(self, *, with_count: bool) -> list[Words]:
        """The count, and how many of those gaps a test confirms or, with none, how many last."""
        count: list[Words] = [Message("story.statement", clause=self.clause)] if with_count else []
        if not self.is_in_doubt:
            return [*count, self.untested] if all(map(self.tally.on, (-1, 1))) else count
        seen, band = sum(map(self.tally.on, self._ways)), band_text(self._comparison.band)
        if self.row.evidence == verdicts.SERIES:
            lasting = sum(map(self._lasting, self._ways))
            if 0 < lasting < seen:
                return [*count, Message("tally.lasts_in", count=lasting, total=seen)]
            return [*count, Message("tally.lasting.all" if lasting else "tally.lasting.none")]
        if confirmed := sum(map(self._confirmed, self._ways)):
            return [*count, Message("tally.test_confirms", where=self._among_all(confirmed))]
        if self.leaning or not with_count:
            return [*count, Message("tally.confirmed.none", band=band)]
        return [Message("tally.only_seen.tested", where=among(self.tally, seen), band=band)]

    @property
    def untested(self) -> Words:
        """A warning, if nothing tells how much of the count is chance."""
        is_untested = self.row is None or self.row.evidence == verdicts.POINT_ESTIMATES
        is_counted = self._comparison.indicator.kind == "count" or self._comparison.indicator.full_count
        has_errors = self._comparison.precise[self.subject.units].any()
        return Message("tally.untested") if is_untested and not (is_counted or has_errors) else ""

    def _among_all(self, count: int) -> Message:
        return among(replace(self.tally, subset=""), count)

    @property
    def _comparison(self) -> Comparison:
        return self.outcome.comparisons[self.subject.name]

    @property
    def _ways(self) -> list[int]:
        """The sides that the count speaks of."""
        indicator = self._comparison.indicator
        return [way for way in (-1, 1) if indicator.side_behind(way) or not indicator.names_sides]

    def _confirmed(self, way: int) -> int:
        """The audit's count, less what fails across the run."""
        row, seen = self.row, self.tally.on(way)
        if not hidden.was_audited(row) or hidden.is_bare_count(self.outcome, self.subject.name):
            return seen
        if row.evidence in (verdicts.POINT_ESTIMATES, verdicts.FULL_COUNT):
            return seen
        if hidden.is_doubtful(row) and way != row.position:
            return 0
        return min(seen, row.n_below if way < 0 else row.n_above)

    def _lasting(self, way: int) -> int:
        """How many of the places on this side are there in most of their periods."""
        rows, series = self.outcome.findings.series[self.subject.name], series_of(self.outcome.panel)
        lasts = rows["n_below" if way < 0 else "n_above"] >= _LASTING * rows["n_periods"]
        units: Array = self.subject.units[self._comparison.band_position[self.subject.units] == way]
        return int(np.isin(series[units], series[rows["cell"][lasts].to_numpy()]).sum())
