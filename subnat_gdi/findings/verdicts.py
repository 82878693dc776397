"""The audit's verdicts: their codes, their weight, and the sentence for each."""

from functools import lru_cache
from math import isnan
from operator import attrgetter
from typing import Any

import numpy as np

from subnat_gdi.concepts.benchmarks import EQUALITY
from subnat_gdi.findings.ceiling import left_out_sentence
from subnat_gdi.findings.clauses import outside_clause, people_behind
from subnat_gdi.findings.digits import ratio_words, shown_ratios
from subnat_gdi.indices.parity import Band
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import Sides, band_text, counted, plural
from subnat_gdi.panel.model import Indicator

FLAGS = ("simpson_reversal", "opposite_gaps", "counter_gap", "dimension_offset")
NOTICE = "one_sided"
FINDINGS = (*FLAGS, NOTICE)
# In the order in which a report presents them.
VERDICTS = (*FINDINGS, "no_aggregate", "parity_confirmed", "none_detected", "not_testable")
TESTED, SERIES, FULL_COUNT, POINT_ESTIMATES = "tested", "series", "full_count", "point_estimates"
_CAVEATS = {
    SERIES: Message("audit.by_series"),
    FULL_COUNT: Message("audit.full_count"),
    POINT_ESTIMATES: Message("audit.untested"),
}
_ABOUT_CHILDREN = attrgetter(
    *("verdict", "evidence", "is_tested", "noun", "n_children", "n_left_out"),
    *("n_below", "n_above", "named_below", "named_above", "years", "n_periods", "holds_across_run"),
)


def title(verdict: str) -> Message:
    return Message(f"verdict.{verdict}")


def evidence_words(evidence: str) -> Words:
    """What a verdict or a change rests on, in a sentence; nothing if it was tested."""
    return _CAVEATS.get(evidence, "")


class Summariser:
    """Words one indicator's audit rows. Clauses that many rows share are made once."""

    def __init__(self, indicator: Indicator, band: Band, sides: Sides) -> None:
        self._indicator, self._band, self._sides = indicator, band, sides
        self._band_words = band_text(band)
        self._behind = {way: people_behind(indicator, sides, way) for way in (-1, 1)}
        self._is_share = indicator.meaning.form == "share_of_total"
        if self._is_share:
            self._measure = Message("audit.share", people=sides.the("female", indicator.meaning.people))
        else:
            self._measure = (
                Message("audit.ratio") if indicator.method == "log" else indicator.ratio_name(sides)
            )
        self._said_of_children: dict[tuple, list[Words]] = {}

    def summaries(self, rows: list[Any], places: list[Words]) -> list[Message]:
        """Audit rows, as named tuples, in plain words. `places` names the aggregate of each."""
        values, decimals = shown_ratios(np.array([row.relative for row in rows], dtype=float), self._band)
        relatives = [
            Message(f"audit.digits.{digits}", ratio=value)
            for value, digits in zip(values.tolist(), decimals, strict=True)
        ]
        return list(map(self._summary, rows, places, relatives))

    def _summary(self, row: Any, where: Words, relative: Message) -> Message:
        first = (
            self._offset(row, relative)
            if row.verdict == "dimension_offset"
            else self._aggregate(row, relative)
        )
        sentences = [first, *self._shared_children(row)]
        if not isnan(row.left_out_ratio):
            sentences.append(
                left_out_sentence(row.left_out_female, row.left_out_male, self._indicator, self._sides)
            )
        return Message("audit.summary", where=where, label=self._indicator.label, sentences=sentences)

    def _aggregate(self, row: Any, relative: Message) -> Message:
        if isnan(row.relative):
            return Message("audit.no_ratio", band=self._band_words)
        ratio = self._figure(row, relative)
        said: dict[str, Any] = {"measure": self._measure, "ratio": ratio, "band": self._band_words}
        if row.position and (people := self._behind[row.position]):
            return Message("audit.outside", people=people, **said)
        if row.position:
            return Message("audit.below" if row.position < 0 else "audit.above", **said)
        if not self._indicator.names_sides:
            return Message("audit.within", **said)
        return Message("audit.inside_low" if row.low_level else "audit.inside", **said)

    def _figure(self, row: Any, relative: Message) -> Message:
        """The aggregate's figure, and how it becomes the one that is set beside the band."""
        figure, benchmark = relative, self._indicator.meaning.benchmark or EQUALITY
        if not benchmark.is_equality:
            ratio, fair = ratio_words(row.ratio), ratio_words(row.benchmark)
            figure = Message("audit.of_benchmark", ratio=ratio, relative=relative, benchmark=fair)
        elif benchmark.cap and row.ratio != row.relative:
            figure = Message(
                "audit.capped", ratio=ratio_words(row.ratio), relative=relative, cap=benchmark.cap
            )
        if self._is_share:
            return Message("audit.share_and_ratio", share=row.ratio / (1 + row.ratio), ratio=figure)
        return figure

    def _shared_children(self, row: Any) -> list[Words]:
        case = (*_ABOUT_CHILDREN(row), row.position == 0, row.position < 0, row.relative < 1)
        if case not in self._said_of_children:
            children = [] if row.verdict == "dimension_offset" else self._children(row)
            self._said_of_children[case] = [*children, *_standing(row)]
        return self._said_of_children[case]

    def _children(self, row: Any) -> list[Message]:
        places = _counted(row.n_children, row.noun)
        if row.verdict == "not_testable":
            return [Message("audit.too_few", noun=plural(row.noun))]
        if row.verdict == "simpson_reversal":
            people = self._behind[1 if row.relative < 1 else -1]
            code = "audit.reversal" if people else "audit.reversal_neutral"
            sentences = [Message(code, places=places, people=people)]
        elif row.verdict == "parity_confirmed" and row.is_tested:
            sentences = [Message("audit.all_inside", places=places)]
        else:
            code = "audit.yet" if row.verdict in FINDINGS else "audit.statement"
            sentences = [Message(code, clause=self._outside_band(row, places))]
        is_in_doubt = row.evidence != FULL_COUNT and self._indicator.names_sides
        if row.verdict == "none_detected" and row.position == 0 and is_in_doubt:
            sentences.append(Message("audit.not_proof"))
        if row.n_left_out:
            sentences.append(Message("audit.left_out", places=_counted(row.n_left_out, row.noun)))
        return sentences

    def _outside_band(self, row: Any, places: Message) -> Message:
        if not row.n_below and not row.n_above:
            how = TESTED if row.is_tested else SERIES if row.evidence == SERIES else POINT_ESTIMATES
            return Message(f"audit.none_outside.{how}", places=places)
        return outside_clause(
            self._indicator,
            self._sides,
            row.n_below,
            row.n_above,
            places,
            row.is_tested,
            names=(row.named_below, row.named_above),
            above_first=row.position < 0,
        )

    def _offset(self, row: Any, ratio: Message) -> Message:
        return Message(
            "audit.offset",
            ratio=ratio,
            people=self._sides.people("female"),
            lower=[Message(f"audit.dimension.{name}") for name in row.named_below],
            others=self._sides.people("male"),
            higher=[Message(f"audit.dimension.{name}") for name in row.named_above],
        )


def _standing(row: Any) -> list[Words]:
    """How often a verdict came back, and what it rests on."""
    sentences: list[Words] = []
    if len(row.years) > 1:
        years = {"years": row.years, "count": len(row.years), "total": row.n_periods}
        code = (
            "recurs_always" if len(row.years) == row.n_periods else "recurs_of" if row.n_periods else "recurs"
        )
        sentences.append(Message(f"audit.{code}", **years))
    if row.is_tested and row.verdict in FINDINGS and not row.holds_across_run:
        sentences.append(Message("audit.could_be_chance"))
    if row.verdict != "not_testable":
        sentences.append(evidence_words(row.evidence))
    return sentences


_counted = lru_cache(maxsize=1024)(counted)
