"""Cells that hold more than a place's name: `02 Albacete`, `Erie County, NY`, `..Region IX`, `Lugo 1/`."""

import re
from collections.abc import Iterator

import pandas as pd

from subnat_gdi.messages import Message
from subnat_gdi.places import gazetteer
from subnat_gdi.places.forms import BEFORE_FOOTNOTE
from subnat_gdi.reading.decision import Decision, likely
from subnat_gdi.reading.propose.place_evidence import is_list_of_places
from subnat_gdi.reading.propose.totals import HINTS
from subnat_gdi.reading.propose.view import TableView

_NUMBERED = r"[A-Z]{0,3}\d[\dA-Z]*"
_CODE = rf"(?:{_NUMBERED}|[A-Z_][A-Z\d_-]{{1,11}}(?=:))"
_OPENS, _CLOSES = r"(?:\s[<(\[]|-)", r"[>)\]]?"
_GAP = r"(?:\s*[-–:.]\s+|\s+)"
_LEADING_CODE, _AFTER_CODE = rf"^[.\s]*({_CODE}){_GAP}\D", rf"^[.\s]*(?:{_CODE}{_GAP})?(.*)"
_TRAILING_CODE, _BEFORE_CODE = (
    rf"{_OPENS}({_NUMBERED}){_CLOSES}$",
    rf"^(.*?)(?:{_OPENS}{_NUMBERED}{_CLOSES})?$",
)
_PARENT, _BEFORE_PARENT = r",\s*([^,]+)$", r"^(.*?)(?:,\s*[^,]+)?$"
_AFTER_INDENT = r"^(?:.*? : )?(?:\.{2,}|-+\s|>+)?\s*(.*)"
_FEWEST_PLACES = 3


def propose_place_cells(view: TableView) -> Iterator[Decision]:
    """Cut the code, the parent, or the marks of indentation or footnotes, out of the places' labels."""
    recipe, table = view.recipe, view.table
    has_name = bool(table.find(recipe.name))
    sheet, column = table.axis((recipe.name if has_name else recipe.unit) or "")
    if not view.is_open("extract") or recipe.sections or recipe.rename:
        return
    labels = pd.Series(view.profile.labels(column) if sheet is table.rows else sheet.factors(column)[1])
    if len(labels) < _FEWEST_PLACES or not labels.str.contains(r"[^A-Za-z\d]").any():
        return
    at, name, parent = view.at(column), table.rows.free_name("name"), table.rows.free_name("parent")

    def cuts(**patterns: str) -> dict[str, dict[str, str]]:
        return {new: {"column": column, "pattern": pattern} for new, pattern in patterns.items()}

    if not has_name and (patterns := _code_and_name(labels)):
        evidence = Message("layout.code_and_name", at=at, example=labels.iloc[1])
        yield likely(evidence, extract=cuts(**{name: patterns[1], column: patterns[0]}), name=name)
    elif recipe.parents in ([], [parent]) and view.study.levels != 1 and _end_with_parents(labels):
        evidence = Message("layout.name_and_parent", at=at, example=labels.iloc[1])
        yield likely(evidence, extract=cuts(**{parent: _PARENT, column: _BEFORE_PARENT}), parents=[parent])
    elif labels.str.match(r"\.{2,}|-+\s|>|.* : ").any():
        yield likely(Message("layout.indent_marks", at=at), extract=cuts(**{column: _AFTER_INDENT}))
    elif sheet is table.rows and (marked := _footnoted(view, labels, column)):
        yield likely(
            Message("layout.footnote_marks", at=at, names=marked), extract=cuts(**{column: BEFORE_FOOTNOTE})
        )


def _cut(labels: pd.Series, pattern: str) -> pd.Series:
    return labels.str.extract(pattern).iloc[:, 0]


def _code_and_name(labels: pd.Series) -> tuple[str, str] | None:
    """The patterns of the code and of the name, where the labels hold both."""
    if _have_own_codes(labels, _LEADING_CODE):
        return _LEADING_CODE, _AFTER_CODE
    # In "Ward-1" and "Ward-2", the number is part of the name.
    if _have_own_codes(labels, _TRAILING_CODE) and _cut(labels, _BEFORE_CODE).is_unique:
        return _TRAILING_CODE, _BEFORE_CODE
    return None


def _have_own_codes(labels: pd.Series, pattern: str) -> bool:
    """Regions and provinces that are each numbered from 1 cannot be told apart by their numbers."""
    if 2 * _cut(labels[:9], pattern).count() <= len(labels[:9]):
        return False
    labels = labels[~labels.str.lower().str.fullmatch(HINTS)]
    codes = _cut(labels, pattern).dropna()
    return len(codes) >= max(0.8 * len(labels), len(labels) - 2) and codes.is_unique


def _footnoted(view: TableView, labels: pd.Series, column: str) -> list[str]:
    """The labels with a footnote's mark, unless their rows could not be told apart without it."""
    suspects = labels[labels.str.contains(r"[)\]/⁰¹²³⁴-⁹⁾]$")]
    names = _cut(suspects, BEFORE_FOOTNOTE)
    marked = suspects[names != suspects]
    if marked.empty or names.isna().any():
        return []
    keys = [
        name for name in view.profile.stubs if name == column or not view.profile.determines(name, column)
    ]
    rows = view.sheet.cells[keys][view.sheet.has_figures]
    unmarked = rows.replace({column: dict(zip(marked, names[marked.index], strict=True))})
    return marked.tolist() if unmarked.duplicated().sum() == rows.duplicated().sum() else []


def _end_with_parents(labels: pd.Series) -> bool:
    if not labels.str.contains(",", regex=False).any():
        return False
    parents = _cut(labels, _PARENT)
    distinct = parents.dropna().unique().tolist()
    is_alone = parents.isna() & ~labels.isin(distinct)
    # A lone parent adds a level only if it has a row of its own.
    fewest = 1 if labels.isin(distinct).any() else 2
    if is_alone.sum() > 1 or not fewest <= len(distinct) < 0.6 * len(labels):
        return False
    # A few names cannot show their country, so it is enough that each is some place's.
    are_known = is_list_of_places(distinct) or (len(distinct) < 4 and all(gazetteer.look_up(distinct)))
    return are_known or all(re.fullmatch("[A-Z]{2}", parent) for parent in distinct)
