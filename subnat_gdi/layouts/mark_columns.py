"""Narrow columns that hold only the flags, or footnote letters, of the figures on their left."""

import re
from itertools import pairwise

import pandas as pd

from subnat_gdi.layouts.columns import spread
from subnat_gdi.layouts.flags import LETTERS_AFTER_NUMBER
from subnat_gdi.layouts.header import is_figure
from subnat_gdi.layouts.numbers import has_value
from subnat_gdi.layouts.sheet import Sheet

_MARK = re.compile(r"\(?[a-z](?:, ?[a-z])*[)/]?|[bcdefprsuz]{2,4}|[*†‡]{1,3}")


def with_marks_in_their_cells(sheet: Sheet) -> Sheet:
    """The sheet with each such mark after its figure, where it is read as any other is."""
    beside = {right: left for left, right in pairwise(sheet.columns) if _marks_figures(sheet, left, right)}
    if not beside:
        return sheet
    narrowed = sheet.without_columns(beside)
    marks = {left: _own_cells(sheet, left, right) for right, left in beside.items()}
    used = {mark for column in marks.values() for mark in column.unique() if mark}
    # One letter that is no publisher's flag shows that they all point to footnotes.
    are_flags = all(re.fullmatch(LETTERS_AFTER_NUMBER, f" {mark}") for mark in used if mark.isalpha())
    endings = {"": ""} | {mark: _ending(mark, are_flags=are_flags) for mark in used}
    marked = {}
    for figures, column in marks.items():
        text = narrowed.cells[figures]
        takes_mark = text.str.contains(r"\d$") | ((text == ":") & are_flags)
        marked[figures] = text.mask(takes_mark, text + column.map(endings))
    return narrowed.with_cells(narrowed.cells.assign(**marked))


def _marks_figures(sheet: Sheet, left: str, right: str) -> bool:
    lines = zip(sheet.headings[left], sheet.headings[right], strict=True)
    own = [line for beside, line in lines if line and line != beside]
    if own and not (len(sheet.headings[right]) > 1 and all(map(_MARK.fullmatch, own))):
        return False
    marks = _own_cells(sheet, left, right)
    is_blank = marks == ""
    # Letters in every row are labels, such as f and m.
    if not is_blank.any() or not all(map(_MARK.fullmatch, marks[~is_blank].unique())):
        return False
    figures = list(filter(None, spread(sheet.cells[left])))
    return any(map(has_value, figures)) and 2 * sum(map(is_figure, figures)) > len(figures)


def _own_cells(sheet: Sheet, left: str, right: str) -> pd.Series:
    """The right column, without the titles and notes that are merged across both."""
    return sheet.cells[right].mask(sheet.cells[right] == sheet.cells[left], "")


def _ending(mark: str, *, are_flags: bool) -> str:
    if not (letters := re.findall("[a-z]", mark)):
        return mark
    return f" {mark}" if are_flags and mark.isalpha() else f" {letters[0]})"
