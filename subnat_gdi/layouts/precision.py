"""Confidence limits, margins and standard errors belong to their indicator, and are not indicators."""

import re
from dataclasses import replace

from subnat_gdi.layouts.series import Series
from subnat_gdi.text.names import words
from subnat_gdi.text.vocabulary import mentions, without

_FIELDS = {
    "lower_limit": "lower",
    "upper_limit": "upper",
    "margin": "moe",
    "standard_error": "se",
    "sample_size": "n",
}
_FILLERS = frozenset({"ci", "90", "95", "confidence", "interval", "limit", "of", "the", "for"})
# How many standard errors lie between the limits of an interval.
_WIDTH_AT_95, _WIDTH_AT_90 = 3.92, 3.29


def precision_field(name: str) -> str | None:
    """The field that a name speaks of, such as "lower" for "Lower CI"."""
    last = name.rpartition(", ")[2]
    found = (
        field for concept, field in _FIELDS.items() if mentions(name, concept) or mentions(last, concept)
    )
    return next(found, None)


def interval_width(name: str) -> float:
    return _WIDTH_AT_90 if re.search(r"(?<!\d)90(?!\d)", name) else _WIDTH_AT_95


def _subject(name: str) -> frozenset[str]:
    parts = (without(part, *_FIELDS, "value") for part in name.split(", "))
    return frozenset(word for part in parts for word in words(part)) - _FILLERS


def attach_precision(series: list[Series]) -> list[Series]:
    """The series, with each measure of precision made a field of the indicator that it describes."""
    names = dict.fromkeys(one.indicator for one in series if one.field == "value")
    fields = {name: field for name in names if name and (field := precision_field(name))}
    if not fields:
        return series
    owners = {name: _owner(name, list(names), fields) for name in fields}
    attached = []
    for one in series:
        owner = owners.get(one.indicator) if one.field == "value" else None
        if owner is None:
            attached.append(one)
        elif one.side != "total":
            attached.append(replace(one, indicator=owner, field=fields[one.indicator]))
    return attached


def _owner(name: str, names: list[str], fields: dict[str, str]) -> str | None:
    """The indicator of the same subject or, of those that include its subject, the nearest before it."""
    subject = _subject(name)
    indicators = [other for other in names if other not in fields]
    same = [other for other in indicators if _subject(other) == subject]
    wider = [other for other in indicators if subject <= _subject(other)]
    before = [other for other in wider if names.index(other) < names.index(name)]
    return next(iter(same or before[::-1] or wider), None)
