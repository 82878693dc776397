"""Confidence limits, margins and standard errors belong to their indicator, and are not indicators."""

import re
from collections.abc import Iterable
from typing import Any

from subnat_gdi.reading.cells.fields import CENSUS_BREAK, PRECISION, precision_field
from subnat_gdi.text.names import words
from subnat_gdi.text.vocabulary import means, without

_ENDS = {"low": "lower", "high": "upper"}
_ESTIMATE_OF = re.compile(r"Estimate(?:!!|; )(.+)")
_FILLERS = frozenset({"ci", "0", "confidence", "interval", "limit", "of", "the", "for"})
_LEVEL = re.compile(r"(?<![\d.])(?:(?P<usual>9[05])(?:\.0)?|99(?:\.\d)?)(?![\d.])")


def precision_roles(named: Iterable[str]) -> dict[str, dict[str, Any]]:
    """For each name that measures another's precision, that other's name and its own field.

    >>> precision_roles(["Pay", "Pay, 90% lower limit"])
    {'Pay, 90% lower limit': {'indicator': 'Pay', 'field': 'lower', 'confidence': 90}}
    """
    names = list(dict.fromkeys(named))
    fields = {name: field for name in names if name and (field := precision_field(name))} | _bare_limits(
        names
    )
    subjects = {name: _subject(name) for name in names if name not in fields} if fields else {}
    position, roles = {name: number for number, name in enumerate(names)}, {}
    for name, field in fields.items():
        subject = frozenset() if name.lower() in _ENDS else _subject(name)
        # The indicator of the same subject or, of those that include its subject, the nearest before it.
        wider = [other for other, theirs in subjects.items() if subject <= theirs]
        same = [other for other in wider if subjects[other] == subject]
        same = same or [x for x in wider if subject and _subject(x, "percent", "average", "count") == subject]
        before = [other for other in wider if position[other] < position[name]]
        levels = [found["usual"] for found in _LEVEL.finditer(name.rpartition(", ")[2])]
        # "conf %" beside a sum of money is a share of the figure, and not a distance from it.
        is_relative = field == "half" and "%" in name and not any("%" in other for other in wider)
        if wider:
            roles[name] = {
                "indicator": (same or before[::-1] or wider)[0],
                "field": "unused" if (levels and not levels[-1]) or is_relative else field,
                "confidence": 90 if levels[-1:] == ["90"] else 95,
            }
    return roles


def _bare_limits(names: list[str]) -> dict[str, str]:
    """Beside a mean, "low" and "high" are its limits. Beside "medium", they are not.

    >>> _bare_limits(["mean", "low", "high"]), _bare_limits(["low", "medium", "high"])
    ({'low': 'lower', 'high': 'upper'}, {})
    """
    limits = {name: _ENDS[name.lower()] for name in names if name.lower() in _ENDS}
    others = [name for name in names if name not in limits]
    is_plain = len(others) == 1 and (not others[0] or means(others[0], "average", "rate"))
    return limits if len(limits) == len(_ENDS) and is_plain else {}


def _subject(name: str, *also_without: str) -> frozenset[str]:
    parts = (_LEVEL.sub("", without(part, *PRECISION, "value", *also_without)) for part in name.split(", "))
    return frozenset(word for part in parts for word in words(part)) - _FILLERS


def without_estimate(name: str) -> str:
    """Once its margin has joined it, a figure need not be called the estimate.

    >>> without_estimate("Estimate!!Percent!!Population 25 years and over:!!Bachelor's degree")
    "Percent, Population 25 years and over, Bachelor's degree"
    """
    found = _ESTIMATE_OF.fullmatch(name)
    return ", ".join(line.strip(" :-") for line in found[1].split(CENSUS_BREAK)) if found else name
