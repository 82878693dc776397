"""The order in time of a table's periods."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Notes
from subnat_gdi.reading.cells.periods import Period, read_period
from subnat_gdi.text.names import natural_order
from subnat_gdi.text.vocabulary import languages


def order_periods(typed: Iterable[str], notes: Notes | None = None) -> tuple[list[str], dict[str, int]]:
    """The periods in order of time, and the position of each spelling among them.

    >>> order_periods(["2021-22", "2019/20", "2019-2020"])
    (['2019-2020', '2021-22'], {'2019-2020': 0, '2019/20': 0, '2021-22': 1})
    """
    labels = sorted(set(typed))
    orders = _orders(labels)
    if len(orders) > 1:
        raise InputError(Message("period.ambiguous", dates=filter(None, labels)))
    is_understood = bool(orders)
    position = dict(
        zip(labels, orders.pop() if orders else _positions(map(_rough_order, labels)), strict=True)
    )
    names: dict[int, str] = {}
    for label in labels:
        period = read_period(label)
        names.setdefault(position[label], period.label if period else label)
        if period and period.mark and notes:
            notes.warn(Message("period.marked", text=label, period=period.label))
    ordered = [names[number] for number in range(len(names))]
    if notes and not is_understood and _order_rests_on_words(ordered):
        notes.warn(Message("period.order_guessed", periods=filter(None, ordered)))
    return ordered, position


def is_order_open(typed: Iterable[str]) -> bool:
    """Whether the periods fall in another order if the month comes before the day."""
    return len(_orders(sorted(set(typed)))) > 1


def _orders(labels: list[str]) -> set[tuple[int, ...]]:
    return {_positions(keys) for keys in _readings(labels)}


def _readings(labels: list[str]) -> list[list[tuple[int, ...]]]:
    """The labels' places in time, under each convention that makes sense of them all."""
    periods = [read_period(label) for label in labels]
    has_names = any(
        one and one.part in ("month", "months", "day") and re.search(r"[^\W\d]{3}", one.label)
        for one in periods
    )
    for tried in (["en"], list(languages()), [None]) if has_names else ([None],):
        readings = []
        for language in tried:
            for month_first in (False, True):
                periods = [
                    read_period(label, language, month_first) if label else Period(0) for label in labels
                ]
                if all(periods):
                    readings.append([period.order for period in periods if period])
        if readings:
            return readings
    return []


def _positions(keys: Iterable[Any]) -> tuple[int, ...]:
    keys = list(keys)
    order = {key: number for number, key in enumerate(sorted(set(keys)))}
    return tuple(order[key] for key in keys)


def _rough_order(label: str) -> tuple[Any, ...]:
    if period := read_period(label):
        return str(period.year), period.order, ()
    year = re.search(r"\d{4}", label)
    return year[0] if year else "", (), tuple(natural_order(label))


def _order_rests_on_words(labels: list[str]) -> bool:
    """Whether two periods have the same numbers, such as spring and autumn of one year."""
    numbers = Counter(tuple(re.findall(r"\d+", label)) for label in labels if label)
    return max(numbers.values(), default=0) > 1
