"""The audit's verdicts: their codes, their weight, and the sentence for each."""

from functools import lru_cache
from math import isnan
from operator import attrgetter
from typing import Any

import numpy as np

from subnat_gdi.findings.digits import shown_ratios
from subnat_gdi.indices.parity import Band
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import Sides, band_text, counted, plural
from subnat_gdi.panel.model import Indicator

FLAGS = ("simpson_reversal", "opposite_gaps", "counter_gap", "dimension_offset")
NOTICE = "one_sided"
# In the order in which a report presents them.
VERDICTS = (*FLAGS, NOTICE, "no_aggregate", "parity_confirmed", "none_detected", "not_testable")
TESTED, POINT_ESTIMATES = "tested", "point_estimates"
_UNTESTED = Message("audit.untested")
_ABOUT_CHILDREN = attrgetter(
    *("verdict", "evidence", "noun", "n_children", "n_left_out"),
    *("n_below", "n_above", "named_below", "named_above"),
)


def title(verdict: str) -> Message:
    return Message(f"verdict.{verdict}")


class Summariser:
    """Words one indicator's audit rows. Clauses that many rows share are made once."""

    def __init__(self, indicator: Indicator, band: Band, sides: Sides) -> None:
        self._indicator, self._band, self._sides = indicator, band, sides
        self._band_words = band_text(band)
        self._behind = {way: sides.people(indicator.behind(way)) for way in (-1, 1)}
        self._measure = Message("audit.ratio") if indicator.method == "log" else indicator.ratio_name(sides)
        self._said_of_children: dict[tuple, list[Message]] = {}

    def summaries(self, rows: list[Any], places: list[Words]) -> list[Message]:
        """Audit rows, as named tuples, in plain words. `places` names the aggregate of each."""
        values, decimals = shown_ratios(np.array([row.ratio for row in rows], dtype=float), self._band)
        ratios = [
            Message(f"audit.digits.{digits}", ratio=value)
            for value, digits in zip(values.tolist(), decimals, strict=True)
        ]
        return list(map(self._summary, rows, places, ratios))

    def _summary(self, row: Any, where: Words, ratio: Message) -> Message:
        if row.verdict == "dimension_offset":
            sentences = [self._offset(row, ratio)]
        else:
            sentences = [self._aggregate(row, ratio), *self._shared_children(row)]
        if row.evidence != TESTED:
            sentences.append(_UNTESTED)
        return Message("audit.summary", where=where, label=self._indicator.label, sentences=sentences)

    def _aggregate(self, row: Any, ratio: Message) -> Message:
        band, measure = self._band_words, self._measure
        if isnan(row.ratio):
            return Message("audit.no_ratio", band=band)
        if row.position:
            people = self._behind[row.position]
            return Message("audit.outside", measure=measure, ratio=ratio, band=band, people=people)
        if row.low_level:
            return Message("audit.inside_low", measure=measure, ratio=ratio, band=band)
        return Message("audit.inside", measure=measure, ratio=ratio, band=band)

    def _shared_children(self, row: Any) -> list[Message]:
        case = (*_ABOUT_CHILDREN(row), row.position == 0, row.position < 0, row.ratio < 1)
        if case not in self._said_of_children:
            self._said_of_children[case] = self._children(row)
        return self._said_of_children[case]

    def _children(self, row: Any) -> list[Message]:
        places = _counted(row.n_children, row.noun)
        if row.verdict == "not_testable":
            return [Message("audit.too_few", noun=plural(row.noun))]
        if row.verdict == "simpson_reversal":
            people = self._behind[1 if row.ratio < 1 else -1]
            sentences = [Message("audit.reversal", places=places, people=people)]
        elif row.verdict == "parity_confirmed":
            sentences = [Message("audit.all_inside", places=places)]
        elif row.verdict in ("none_detected", "no_aggregate"):
            sentences = [Message("audit.statement", clause=self._outside_band(row, places))]
        else:
            sentences = [Message("audit.yet", clause=self._outside_band(row, places))]
        if row.verdict == "none_detected" and row.position == 0:
            sentences.append(Message("audit.not_proof"))
        if row.n_left_out:
            sentences.append(Message("audit.left_out", places=_counted(row.n_left_out, row.noun)))
        return sentences

    def _outside_band(self, row: Any, places: Message) -> Message:
        """The children outside the band, starting with those that run against the aggregate."""
        groups = [(-1, row.n_below, row.named_below), (1, row.n_above, row.named_above)]
        if row.position < 0:
            groups.reverse()
        groups = [group for group in groups if group[1]]
        if not groups:
            return Message(f"audit.none_outside.{row.evidence}", places=places)
        way, count, names = groups[0]
        people, first = self._behind[way], _named(Message("audit.some_of", count=count, places=places), names)
        if len(groups) == 1:
            return Message(f"audit.one_way.{row.evidence}", people=people, places=first)
        way, count, names = groups[1]
        second = _named(Message("audit.some", count=count), names)
        return Message(
            f"audit.both_ways.{row.evidence}",
            people=people,
            places=first,
            others=self._behind[way],
            other_places=second,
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


_counted = lru_cache(maxsize=1024)(counted)


def _named(places: Message, names: tuple[str, ...]) -> Message:
    return Message("audit.named", places=places, names=names) if names else places
