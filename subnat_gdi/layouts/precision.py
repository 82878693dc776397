"""Confidence limits, margins and standard errors belong to their indicator, and are not indicators."""

import re
from dataclasses import replace

from subnat_gdi.layouts.series import Series
from subnat_gdi.text.names import words
from subnat_gdi.text.vocabulary import means, mentions, without

_FIELDS = {
    "lower_limit": "lower",
    "upper_limit": "upper",
    "margin": "moe",
    "standard_error": "se",
    "sample_size": "n",
    "denominator": "population",
    "half_interval": "half",
    # A survey's numerators are weighted, and would pass for a full count.
    "numerator": "unused",
    "variation": "unused",
}
_ENDS = {"low": "lower", "high": "upper"}
# What the US Census Bureau puts between the lines of a heading.
CENSUS_BREAK = "!!"
_ESTIMATE_OF = re.compile(r"Estimate(?:!!|; )(.+)")
_FILLERS = frozenset({"ci", "0", "confidence", "interval", "limit", "of", "the", "for"})
_LEVEL = re.compile(r"(?<![\d.])(?:(?P<usual>9[05](?:\.0)?)|99(?:\.\d)?)(?![\d.])")
# How many standard errors lie between the limits of an interval.
_WIDTH_AT_95, _WIDTH_AT_90 = 3.92, 3.29


def precision_field(name: str) -> str | None:
    """The field that a name speaks of, such as "lower" for "Lower CI"."""
    last = name.rpartition(", ")[2]
    found = (field for text in (last, name) for concept, field in _FIELDS.items() if mentions(text, concept))
    return next(found, None)


def interval_width(name: str) -> float:
    return _WIDTH_AT_90 if re.search(r"(?<!\d)90(?!\d)", name) else _WIDTH_AT_95


def _subject(name: str) -> frozenset[str]:
    parts = (_LEVEL.sub("", without(part, *_FIELDS, "value")) for part in name.split(", "))
    return frozenset(word for part in parts for word in words(part)) - _FILLERS


def attach_precision(series: list[Series]) -> list[Series]:
    """The series, with each measure of precision made a field of the indicator that it describes."""
    names = dict.fromkeys(one.indicator for one in series if one.field == "value")
    fields = {name: field for name in names if name and (field := precision_field(name))}
    fields |= _bare_limits(list(names))
    if not fields:
        return series
    fields |= {name: "unused" for name in fields if _is_at_another_level(name)}
    owners = {name: _owner(name, list(names), fields) for name in fields}
    attached = []
    for one in series:
        owner = owners.get(one.indicator) if one.field == "value" else None
        if owner is None:
            attached.append(one)
        elif one.side != "total":
            attached += _as_field(replace(one, indicator=owner), fields[one.indicator])
    return [replace(one, indicator=_without_estimate(one.indicator)) for one in attached]


def _bare_limits(names: list[str]) -> dict[str, str]:
    """Beside a mean, "low" and "high" are its limits. Beside "medium", they are not.

    >>> _bare_limits(["mean", "low", "high"]), _bare_limits(["low", "medium", "high"])
    ({'low': 'lower', 'high': 'upper'}, {})
    """
    limits = {name: _ENDS[name.lower()] for name in names if name.lower() in _ENDS}
    others = [name for name in names if name not in limits]
    is_plain = len(others) == 1 and (not others[0] or means(others[0], "average", "rate"))
    return limits if len(limits) == len(_ENDS) and is_plain else {}


def _is_at_another_level(name: str) -> bool:
    """
    >>> _is_at_another_level("Lower CI 99.8 limit"), _is_at_another_level("Ages 90-99, lower 95% limit")
    (True, False)
    """
    levels = list(_LEVEL.finditer(name.rpartition(", ")[2]))
    return bool(levels) and not levels[-1]["usual"]


def _without_estimate(name: str) -> str:
    """Once its margin has joined it, a figure need not be called the estimate.

    >>> _without_estimate("Estimate!!Percent!!Population 25 years and over:!!Bachelor's degree")
    "Percent, Population 25 years and over, Bachelor's degree"
    """
    found = _ESTIMATE_OF.fullmatch(name)
    return ", ".join(line.strip(" :-") for line in found[1].split(CENSUS_BREAK)) if found else name


def _as_field(series: Series, field: str) -> list[Series]:
    if field == "half":
        # Only the distance between the limits is used, so they may run from zero to twice the half.
        zero = [*series.terms, *((-sign, column) for sign, column in series.terms)]
        return [
            replace(series, field="lower", terms=zero),
            replace(series, field="upper", terms=series.terms * 2),
        ]
    return [] if field == "unused" else [replace(series, field=field)]


def _owner(name: str, names: list[str], fields: dict[str, str]) -> str | None:
    """The indicator of the same subject or, of those that include its subject, the nearest before it."""
    subject = frozenset() if name.lower() in _ENDS else _subject(name)
    indicators = [other for other in names if other not in fields]
    same = [other for other in indicators if _subject(other) == subject]
    wider = [other for other in indicators if subject <= _subject(other)]
    before = [other for other in wider if names.index(other) < names.index(name)]
    return next(iter(same or before[::-1] or wider), None)
