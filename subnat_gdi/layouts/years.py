"""Years: their order, and tables that spread them across the columns."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import takewhile
from typing import Any

import pandas as pd

from subnat_gdi.errors import InputError, quoted
from subnat_gdi.layouts.header import YEAR
from subnat_gdi.layouts.sexes import Vocabulary
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Notes
from subnat_gdi.text.names import natural_order, words

YEAR_COLUMN = "year"
_YEAR_IN_NAME = re.compile(rf"(?<![^\W_])({YEAR})(?![^\W_])(?!.*(?<![^\W_]){YEAR}(?![^\W_]))")

_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_PLAIN_DATES = (
    *("%Y", "%Y %m %d", "%m %Y"),
    *(
        form.replace("M", month)
        for form in ("M %Y", "M %y", "%d M %Y", "%d M %y", "M %d %Y")
        for month in ("%b", "%B")
    ),
)


def order_years(typed: Iterable[str]) -> tuple[list[str], dict[str, int]]:
    """The periods in order of time, and the position of each spelling among them.

    >>> order_years(["2021-22", "2019/20", "2019-2020"])
    (['2019-2020', '2021-22'], {'2019-2020': 0, '2019/20': 0, '2021-22': 1})
    """
    labels = sorted(typed)
    readings = [
        [*takewhile(bool, (_date(text, forms) for text in labels))] for forms in (_DAY_FIRST, _MONTH_FIRST)
    ]
    orders = {_positions(dates) for dates in readings if len(dates) == len(labels)}
    orders = orders or {_positions([_period(text) for text in labels])}
    if len(orders) > 1:
        raise InputError(
            f"The dates {quoted(filter(None, labels), 4)} fall in another order if the month comes first. "
            "Write them as years, or like 2020-12-31."
        )
    position = dict(zip(labels, orders.pop(), strict=True))
    names = {number: label for label, number in reversed(position.items())}
    return [names[number] for number in range(len(names))], position


def _positions(keys: list[Any]) -> tuple[int, ...]:
    order = {key: number for number, key in enumerate(sorted(set(keys)))}
    return tuple(order[key] for key in keys)


def _date(label: str, formats: tuple[str, ...]) -> datetime | None:
    if not label:
        return datetime.min
    spaced = re.sub(r"[\s,./-]+", " ", label)
    for form in (*formats, *_PLAIN_DATES):
        with suppress(ValueError):
            return datetime.strptime(spaced, form)
    return None


def _period(label: str) -> tuple[str, ...]:
    found = re.search(r"\d{4}", label)
    one_spelling = re.sub(r"(?<=\d{4}) ?[-–/] ?(?:19|20)?(?=\d\d$)", "-", label)
    return found[0] if found else "", *natural_order(one_spelling)


def stack_years(sheet: Sheet, keys: list[str], vocabulary: Vocabulary, long: bool, notes: Notes) -> Sheet:
    """Turn columns such as `le_f_2022` into `le_f` with a year column; other sheets are unchanged."""
    blocks: dict[str, dict[str, str]] = defaultdict(dict)
    for name in sheet.columns:
        found = None if name in keys else _YEAR_IN_NAME.search(name)
        if found:
            sheet.refuse_if_repeated(name)
            before, after = name[: found.start()].rstrip(" _-–(,"), name[found.end() :].lstrip("),")
            # The World Bank's exports say the year twice: "2020 [YR2020]".
            stem = (before + after.replace(f"[YR{found[1]}]", "")).strip(" _-–") or "value"
            if stem in blocks[found[1]]:
                raise InputError(f'{sheet.label}: "{name}" repeats "{blocks[found[1]][stem]}". Rename one.')
            blocks[found[1]][stem] = name

    def is_figure(name: str) -> bool:
        parts = set(words(name))
        return "population" not in parts and name not in keys and bool(long or vocabulary.labels & parts)

    if not any(is_figure(stem) for block in blocks.values() for stem in block):
        return sheet
    dated = {name for block in blocks.values() for name in block.values()}
    undated = [name for name in sheet.columns if name not in dated]
    # A figure with no year of its own is not repeated as though it held for every year.
    yearless = [name for name in undated if is_figure(name) and not long and len(blocks) > 1]
    if yearless:
        blocks[""] = {name: name for name in yearless}
    shared = {name: name for name in undated if name not in yearless}
    parts = [
        sheet.cells[list(columns.values())].set_axis(list(columns), axis=1).assign(**{YEAR_COLUMN: year})
        for year, columns in ((year, shared | block) for year, block in blocks.items())
    ]
    notes.remark(f"{sheet.label}: years were read from the column names.")
    return replace(sheet, cells=pd.concat(parts).fillna(""))
