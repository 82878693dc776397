"""Cells that hold more than a place's name: `02 Albacete`, `Erie County, NY`, `..Region IX`, `Lugo 1/`."""

import re

import pandas as pd

from subnat_gdi.layouts.choices import Choices
from subnat_gdi.layouts.columns import Columns
from subnat_gdi.layouts.keys import key_columns
from subnat_gdi.layouts.place_evidence import is_list_of_places
from subnat_gdi.messages import Message
from subnat_gdi.places import gazetteer
from subnat_gdi.places.forms import BEFORE_FOOTNOTE
from subnat_gdi.study.tables import Extract

_NUMBERED = r"[A-Z]{0,3}\d[\dA-Z]*"
_CODE = rf"(?:{_NUMBERED}|[A-Z]{{2,6}}(?=:))"
_OPENS, _CLOSES = r"(?:\s[<(\[]|-)", r"[>)\]]?"
_GAP = r"(?:\s*[-–:.]\s+|\s+)"
_LEADING_CODE = rf"^[.\s]*({_CODE}){_GAP}\D"
_AFTER_CODE = rf"^[.\s]*(?:{_CODE}{_GAP})?(.*)"
_TRAILING_CODE = rf"{_OPENS}({_NUMBERED}){_CLOSES}$"
_BEFORE_CODE = rf"^(.*?)(?:{_OPENS}{_NUMBERED}{_CLOSES})?$"
_PARENT = r",\s*([^,]+)$"
_BEFORE_PARENT = r"^(.*?)(?:,\s*[^,]+)?$"
_AFTER_INDENT = r"^(?:.*? : )?(?:\.{2,}|-+\s|>+)?\s*(.*)"
_FEWEST_PLACES = 3


def detect_place_cells(columns: Columns, choices: Choices) -> None:
    """Cut the code, the parent, or the marks of indentation or footnotes, out of the places' labels."""
    table = choices.table
    column = table.name or table.unit
    if choices.unit_is_given or not column or not choices.is_open("extract", "name"):
        return
    labels = pd.Series(columns.labels(column))
    if len(labels) < _FEWEST_PLACES:
        return
    at = columns.sheet.at(column=column)
    if not table.name and (patterns := _code_and_name(labels)):
        name = columns.sheet.free_name("name")
        cuts = {
            name: Extract(column=column, pattern=patterns[1]),
            column: Extract(column=column, pattern=patterns[0]),
        }
        choices.choose(
            Message("layout.code_and_name", at=at, example=labels.iloc[1]), extract=cuts, name=name
        )
    elif not table.parents and choices.is_open("parents") and _end_with_parents(labels):
        parent = columns.sheet.free_name("parent")
        cuts = {
            parent: Extract(column=column, pattern=_PARENT),
            column: Extract(column=column, pattern=_BEFORE_PARENT),
        }
        reason = Message("layout.name_and_parent", at=at, example=labels.iloc[1])
        choices.choose(reason, extract=cuts, parents=[parent])
    elif labels.str.match(r"\.{2,}|-+\s|>|.* : ").any():
        choices.choose(
            Message("layout.indent_marks", at=at),
            extract={column: Extract(column=column, pattern=_AFTER_INDENT)},
        )
    elif marked := _footnoted(columns, labels, column, key_columns(table)):
        cuts = {column: Extract(column=column, pattern=BEFORE_FOOTNOTE)}
        choices.choose(Message("layout.footnote_marks", at=at, names=marked), extract=cuts)


def _code_and_name(labels: pd.Series) -> tuple[str, str] | None:
    """The patterns of the code and of the name, where the labels hold both."""
    if _have_own_codes(labels, _LEADING_CODE):
        return _LEADING_CODE, _AFTER_CODE
    # In "Ward-1" and "Ward-2", the number is part of the name.
    if _have_own_codes(labels, _TRAILING_CODE) and _cut(labels, _BEFORE_CODE).is_unique:
        return _TRAILING_CODE, _BEFORE_CODE
    return None


def _cut(labels: pd.Series, pattern: str) -> pd.Series:
    return labels.str.extract(pattern).iloc[:, 0]


def _footnoted(columns: Columns, labels: pd.Series, column: str, keys: list[str]) -> list[str]:
    """The labels with a footnote's mark, unless their rows could not be told apart without it."""
    names = _cut(labels, BEFORE_FOOTNOTE)
    # Names that differ only by a star are one place anyway.
    marked = labels[names != labels.str.rstrip("*† ")]
    if marked.empty or names.isna().any():
        return []
    rows = columns.cells[list(filter(None, map(columns.sheet.find, keys)))]
    unmarked = rows.replace({column: dict(zip(marked, names[marked.index], strict=True))})
    return marked.tolist() if unmarked.duplicated().sum() == rows.duplicated().sum() else []


def _have_own_codes(labels: pd.Series, pattern: str) -> bool:
    """Regions and provinces that are each numbered from 1 cannot be told apart by their numbers."""
    codes = _cut(labels, pattern).dropna()
    return len(codes) >= max(0.8 * len(labels), len(labels) - 2) and codes.is_unique


def _are_known(names: list[str]) -> bool:
    """A few names cannot show their country, so it is enough that each is some place's."""
    return is_list_of_places(names) or (len(names) < 4 and all(gazetteer.look_up(names)))


def _end_with_parents(labels: pd.Series) -> bool:
    parents = _cut(labels, _PARENT)
    distinct = parents.dropna().unique().tolist()
    is_alone = parents.isna() & ~labels.isin(distinct)
    # A lone parent adds a level only if it has a row of its own.
    fewest = 1 if labels.isin(distinct).any() else 2
    if is_alone.sum() > 1 or not fewest <= len(distinct) < 0.6 * len(labels):
        return False
    return all(re.fullmatch("[A-Z]{2}", parent) for parent in distinct) or _are_known(distinct)
