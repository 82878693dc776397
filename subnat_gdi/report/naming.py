"""The words for a place, a figure, a grade and the side that is behind."""

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.findings.digits import ratio_words, rounded
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.places.hierarchy import UNNAMED_NATION

_MOST_LEVEL_DECIMALS = 8


def is_unnamed_nation(outcome: Outcome, place: int) -> bool:
    return place == 0 and outcome.panel.places["name"][0] == UNNAMED_NATION


def place_name(outcome: Outcome, place: int) -> Words:
    if is_unnamed_nation(outcome, place):
        return Message("name.all_areas")
    return outcome.panel.places["name"][place]


def place_names(outcome: Outcome, cells: Array) -> list[Words]:
    return [place_name(outcome, place) for place in outcome.panel.place[cells]]


def year_and_group(outcome: Outcome, cell: int) -> list[str]:
    """Those of the two that the cell has."""
    return list(filter(None, outcome.panel.cells.iloc[cell][["year", "group"]]))


def dated(outcome: Outcome, what: Words, cell: int) -> Words:
    """Something with a cell's year and group after it, such as "Literacy (2011, Rural)"."""
    details = year_and_group(outcome, cell)
    return Message("name.dated", what=what, details=details) if details else what


def grade_words(grade: str) -> Message:
    return Message(f"name.grade.{grade}")


def behind_words(outcome: Outcome, side: str | None) -> Message:
    """Such as "Women and girls behind" or, with no side, "Parity"."""
    if not side:
        return Message("name.parity")
    return Message("name.behind", people=outcome.study.sides.people(side))


def values_of(outcome: Outcome, name: str) -> Array:
    """An indicator's ratios, or an index's values."""
    if name in outcome.indices:
        return outcome.indices[name].value
    return outcome.comparisons[name].ratio


def value_words(outcome: Outcome, name: str, cell: int) -> Message:
    """A cell's ratio or index, in digits that agree with its side of the band."""
    band = outcome.comparisons[name].band if name in outcome.comparisons else None
    return ratio_words(values_of(outcome, name)[cell], band)


def level_decimals(comparison: Comparison) -> int:
    """Enough for three significant digits in a typical value, but no more than were published."""
    if comparison.name == GDI:
        return 3
    positive = comparison.male.value > 0
    if not positive.any():
        return 0
    step = max(np.median(np.nan_to_num(comparison.male.step[positive])), 10.0**-_MOST_LEVEL_DECIMALS)
    published = max(0, np.round(-np.log10(step)))
    wanted = 2 - np.floor(np.log10(np.median(comparison.male.value[positive])))
    return int(np.clip(wanted, 0, published))


def level_words(outcome: Outcome, comparison: Comparison, side: str, cell: int) -> str:
    """One side's own figure, with a percent sign where it is one."""
    decimals, value = level_decimals(comparison), comparison.of(side).value[cell]
    digits = outcome.language.number(float(rounded(value, decimals)), f",.{decimals}f")
    if comparison.indicator.unit == "%" and np.isfinite(value):
        return outcome.language.phrase("number.percent", number=digits)
    return digits


def capital(words: Words) -> Message:
    """The same words, to stand alone or to open a line."""
    return Message("name.capital", words=words)
