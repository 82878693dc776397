"""Sums and differences of columns. They are parsed, never evaluated as code."""

import re

from subnat_gdi.errors import InputError
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Message

Terms = list[tuple[int, str]]
_TERM = re.compile(r"\s*(?:`(?P<quoted>[^`]+)`\s*|(?P<bare>[^`+\-]+))(?P<operator>[+-]|\Z)")


def parse(expression: str, sheet: Sheet) -> Terms:
    """Each column with its sign. A name that contains + or - goes in backticks when it is not alone."""
    if whole := sheet.find(expression):
        return [(1, whole)]
    terms, sign, position = [], 1, 0
    while found := _TERM.match(expression, position):
        terms.append((sign, sheet.column(found["quoted"] or found["bare"].strip())))
        if not found["operator"]:
            return terms
        sign, position = (1 if found["operator"] == "+" else -1), found.end()
    raise InputError(Message("layout.bad_expression", at=sheet.at(), expression=expression))
