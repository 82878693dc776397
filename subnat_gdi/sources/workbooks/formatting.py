"""What a sheet shows beyond its values, and the guard against a sheet that is nearly all gap."""

import re
from dataclasses import dataclass, field

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message
from subnat_gdi.sources.limits import enforce_shape

# A row and a column, each counted from 0.
Position = tuple[int, int]
_LITERAL_TEXT = re.compile(r'"[^"]*"|[\\_*].')
# A sheet may span this many cells however few are filled, and beyond that this many for each filled one.
_FREE_SPAN, _SPAN_PER_FILLED_CELL = 2_000_000, 50


@dataclass
class Formatting:
    percentages: list[Position] = field(default_factory=list)
    indents: dict[Position, int] = field(default_factory=dict)
    # Formulas that were saved without their results.
    uncalculated: dict[Position, str] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)


def is_percent_format(code: str) -> bool:
    """Whether a number format multiplies by 100.

    >>> is_percent_format("0.0%"), is_percent_format('0.0"%"')
    (True, False)
    """
    return "%" in _LITERAL_TEXT.sub("", code)


def refuse_sparse(at: Location, rows: int, columns: int, filled: int) -> None:
    """One cell in a far corner would make the reader lay out every cell up to it."""
    enforce_shape(at.source, rows, columns)
    if rows * columns > max(_FREE_SPAN, _SPAN_PER_FILLED_CELL * filled):
        raise InputError(Message("source.stray_cell", at=at, rows=rows, columns=columns, count=filled))
