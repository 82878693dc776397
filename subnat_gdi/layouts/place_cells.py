"""Cells that hold more than a place's name: `02 Albacete`, `Erie County, NY`, `..Region IX`."""

import re

import pandas as pd

from subnat_gdi.layouts.choices import Choices
from subnat_gdi.layouts.columns import Columns
from subnat_gdi.layouts.place_evidence import is_list_of_places
from subnat_gdi.messages import Message
from subnat_gdi.places import gazetteer
from subnat_gdi.study.tables import Extract

_CODE = r"(?:[A-Z]{0,3}\d[\dA-Z]*|[A-Z]{2,6}(?=:))"
_GAP = r"(?:\s*[-–:.]\s+|\s+)"
_LEADING_CODE = rf"^[.\s]*({_CODE}){_GAP}\D"
_AFTER_CODE = rf"^[.\s]*(?:{_CODE}{_GAP})?(.*)"
_PARENT = r",\s*([^,]+)$"
_BEFORE_PARENT = r"^(.*?)(?:,\s*[^,]+)?$"
_AFTER_INDENT = r"^(?:.*? : )?(?:\.{2,}|-+\s|>+)?\s*(.*)"
_FEWEST_PLACES = 3


def detect_place_cells(columns: Columns, choices: Choices) -> None:
    """Cut the code, the parent or the marks of indentation out of the places' labels."""
    table = choices.table
    column = table.name or table.unit
    if choices.unit_is_given or not column or not choices.is_open("extract", "name"):
        return
    labels = pd.Series(columns.labels(column))
    if len(labels) < _FEWEST_PLACES:
        return
    at = columns.sheet.at(column=column)
    if not table.name and _have_own_codes(labels):
        name = columns.sheet.free_name("name")
        cuts = {
            name: Extract(column=column, pattern=_AFTER_CODE),
            column: Extract(column=column, pattern=_LEADING_CODE),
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


def _have_own_codes(labels: pd.Series) -> bool:
    """Regions and provinces that are each numbered from 1 cannot be told apart by their numbers."""
    codes = labels.str.extract(_LEADING_CODE).iloc[:, 0].dropna()
    return len(codes) >= max(0.8 * len(labels), len(labels) - 2) and codes.is_unique


def _are_known(names: list[str]) -> bool:
    """A few names cannot show their country, so it is enough that each is some place's."""
    return is_list_of_places(names) or (len(names) < 4 and all(gazetteer.look_up(names)))


def _end_with_parents(labels: pd.Series) -> bool:
    parents = labels.str.extract(_PARENT).iloc[:, 0]
    distinct = parents.dropna().unique().tolist()
    is_alone = parents.isna() & ~labels.isin(distinct)
    # A lone parent adds a level only if it has a row of its own.
    fewest = 1 if labels.isin(distinct).any() else 2
    if is_alone.sum() > 1 or not fewest <= len(distinct) < 0.6 * len(labels):
        return False
    return all(re.fullmatch("[A-Z]{2}", parent) for parent in distinct) or _are_known(distinct)
