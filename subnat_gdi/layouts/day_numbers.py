"""Dates that a spreadsheet saved without their format, as days since the end of 1899."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from subnat_gdi.text.vocabulary import means

# From 1982 to 2036. A quarter written as 20191 has five digits too.
_DAY_NUMBER = re.compile(r"[34]\d{4}")
_DAY_ZERO = date(1899, 12, 30)


def are_day_numbers(heading: str, texts: Iterable[str]) -> bool:
    return means(heading, "period", "year") and all(map(_DAY_NUMBER.fullmatch, texts))


def date_of(day_number: str) -> str:
    """
    >>> date_of("44196")
    '2020-12-31'
    """
    return (_DAY_ZERO + timedelta(int(day_number))).isoformat()
