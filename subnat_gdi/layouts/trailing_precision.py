"""Columns such as "95% CI" and "SE", which belong to the figures on their left without naming them."""

import re
from dataclasses import replace
from itertools import pairwise

from subnat_gdi.layouts.columns import spread
from subnat_gdi.layouts.headings import joined
from subnat_gdi.layouts.labels import names_a_sex
from subnat_gdi.layouts.numbers import DIGITS, read_cell
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.text.names import words
from subnat_gdi.text.vocabulary import means

_RANGE = rf"^[(\[]? ?({DIGITS}) ?%? ?(?:[-–—;]|, |to) ?({DIGITS}) ?%? ?[)\]]?$"
_MOST = 0.7
_INTERVAL_WORDS = frozenset({"95", "ci", "ic", "ui", "ki", "ci95", "ic95", "confidence"})


def with_trailing_precision(sheet: Sheet) -> Sheet:
    for left, right in pairwise(sheet.columns):
        if left not in sheet.cells:
            continue
        if _holds_intervals(sheet, left, right):
            sheet = _with_interval_in_its_cell(sheet, left, right)
        elif means(joined(sheet.headings[right]), "standard_error", "margin") and names_a_sex(left):
            sheet = _named_after(sheet, left, right)
    return sheet


def _holds_intervals(sheet: Sheet, left: str, column: str) -> bool:
    """A figure's own cell cannot say that its limits are at another level than 95%."""
    heading = set(words(column))
    if heading.isdisjoint(_INTERVAL_WORDS) or not heading.isdisjoint({"90", "99"}):
        return False
    pairs = zip(spread(sheet.cells[left]), spread(sheet.cells[column]), strict=True)
    verdicts = [_lies_in(figure, limits) for figure, limits in pairs if re.search(r"\d", limits)]
    return sum(verdicts) > _MOST * len(verdicts)


def _lies_in(figure: str, limits: str) -> bool:
    found = re.match(_RANGE, limits)
    return bool(found and read_cell(found[1]).value <= read_cell(figure).value <= read_cell(found[2]).value)


def _with_interval_in_its_cell(sheet: Sheet, left: str, right: str) -> Sheet:
    figures, limits = sheet.cells[left], sheet.cells[right].str.extract(_RANGE)
    has_both = figures.str.fullmatch(rf"{DIGITS} ?%?\*?") & limits[0].notna()
    paired = figures.mask(has_both, figures + " (" + limits[0] + "-" + limits[1] + ")")
    return sheet.with_cells(sheet.cells.assign(**{left: paired})).without_columns([right])


def _named_after(sheet: Sheet, left: str, right: str) -> Sheet:
    *above, last = sheet.headings[left]
    lines = (*above, joined([last, *sheet.headings[right]]))
    if (new := joined(lines)) in sheet.cells:
        return sheet
    names = {name: new if name == right else name for name in sheet.columns}
    return replace(
        sheet,
        cells=sheet.cells.rename(columns=names),
        headings={names[name]: own for name, own in sheet.headings.items()} | {new: lines},
        positions={names[name]: position for name, position in sheet.positions.items()},
    )
