"""Finds the columns that each of the recipe's measures names, and the role of each row."""

import re
from collections import defaultdict
from collections.abc import Collection
from itertools import count
from typing import NamedTuple

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message
from subnat_gdi.reading.observations import POPULATION
from subnat_gdi.reading.read.across import Labelled
from subnat_gdi.reading.recipe import YEAR, Recipe
from subnat_gdi.reading.sheet import Sheet, find_name, firsts, matches, no_such_column, numbered
from subnat_gdi.study.tables import ColumnRole, Role
from subnat_gdi.text.names import fold

# The labels that some columns share, in the order of `Labelled.columns`.
Spread = tuple[str, ...]
Terms = list[tuple[int, str]]
_TERM = re.compile(r"\s*(?:`(?P<quoted>[^`]+)`\s*|(?P<bare>[^`+\-]+))(?P<operator>[+-]|\Z)")


class Located(NamedTuple):
    """A measure, with its signed columns for each place, period and group across the header."""

    measure: ColumnRole
    terms: dict[Spread, Terms]


class RowKind(NamedTuple):
    """The rows that have the same labels of indicator and sex. Those of a further category have no role."""

    label: str
    sex_label: str
    role: Role | None
    rows: Array


def parse(expression: str, names: Collection[str], label: str) -> Terms:
    """Sums and differences of columns, which are never run as code. Backticks guard a name with + or -.

    >>> parse("all - `age 0-6`", ["All", "Age 0-6"], "")
    [(1, 'All'), (-1, 'Age 0-6')]
    """
    if whole := find_name(expression, names, label):
        return [(1, whole)]
    terms, sign, position = [], 1, 0
    while found := _TERM.match(expression, position):
        wanted = found["quoted"] or found["bare"].strip()
        terms.append((sign, find_name(wanted, names, label) or no_such_column(wanted, names, label)))
        if not found["operator"]:
            return terms
        sign, position = (1 if found["operator"] == "+" else -1), found.end()
    raise InputError(Message("layout.bad_expression", at=Location(label), expression=expression))


def columns_by_stem(table: Labelled) -> dict[str, dict[Spread, str]]:
    """A column of labels may be measured too, such as a population that was taken for a code."""
    found: dict[str, dict[Spread, str]] = defaultdict(dict)
    spreads = map(tuple, table.columns.cells.to_numpy().tolist())
    for (name, stem), spread in zip(table.stems.items(), spreads, strict=True):
        names = (stem if use == 1 else f"{stem} #{use}" for use in count(1))
        found[next(own for own in names if spread not in found[own])][spread] = name
    blank = ("",) * len(table.columns.columns)
    return {name: {blank: name} for name in table.rows.labels} | found


def is_ignored(name: str, recipe: Recipe) -> bool:
    return any(matches(name, pattern) for pattern in recipe.ignore)


def locate(table: Labelled, recipe: Recipe) -> list[Located]:
    columns, located = columns_by_stem(table), []
    measures = [
        one for one in recipe.measures if one.field != "unused" and not is_ignored(one.column, recipe)
    ]
    parsed = [parse(one.column, columns, table.rows.label) for one in measures]
    used = dict.fromkeys(spread for terms in parsed for _, stem in terms for spread in columns[stem])
    at = table.columns.columns.index(table.rows.free_name(YEAR)) if recipe.years_across else None
    for measure, terms in zip(measures, parsed, strict=True):
        each = [
            columns[stem] if at is None else _dated(columns[stem], measure, used, at) for _, stem in terms
        ]
        signed = list(zip(terms, each, strict=True))
        shared = (spread for spread in each[0] if all(spread in own for own in each))
        located.append(Located(measure, {x: [(sign, own[x]) for (sign, _), own in signed] for x in shared}))
    return located


def _dated(
    own: dict[Spread, str], measure: ColumnRole, used: Collection[Spread], at: int
) -> dict[Spread, str]:
    """A column with no year holds for every year, unless it is one sex's figure and there are several."""
    years = {spread[at] for spread in used} - {""}
    is_of_a_sex = measure.sex in ("female", "male") and POPULATION not in (measure.indicator, measure.field)
    if any(spread[at] for spread in own) or (is_of_a_sex and len(years) > 1):
        return own
    undated = {spread: (*spread[:at], "", *spread[at + 1 :]) for spread in used if spread[at]}
    return {spread: own[blank] for spread, blank in undated.items() if blank in own} or own


def indicator_labels(sheet: Sheet, columns: list[str], rows: Array) -> list[str]:
    """The labels of several columns of indicators are joined."""
    texts = [sheet.cells[name].take(rows).tolist() for name in columns]
    return [", ".join(filter(None, own)) for own in zip(*texts, strict=True)] or [""] * len(rows)


def row_kinds(sheet: Sheet, recipe: Recipe, is_data: Array) -> tuple[list[RowKind], Array]:
    """Each kind of row, and the kind of each row."""
    named, sex = list(map(sheet.column, recipe.indicator)), sheet.named(recipe.sex)
    codes = [sheet.factors(name)[0] for name in filter(None, [*named, sex])]
    kind = numbered(codes or [np.zeros(len(sheet), dtype=int)])
    first = firsts(kind)
    order = np.flatnonzero(is_data)
    order = order[np.argsort(kind[order], kind="stable")] if len(first) > 1 else order
    members = np.split(order, np.cumsum(np.bincount(kind[order], minlength=len(first)))[:-1])
    sexes = sheet.cells[sex].take(first).tolist() if sex else [""] * len(first)
    said = {"total": ["", *recipe.both], "female": recipe.female, "male": recipe.male} if sex else {}
    side_of = {fold(label): side for side, labels in said.items() for label in labels}
    kinds = []
    for label, own, rows in zip(indicator_labels(sheet, named, first), sexes, members, strict=True):
        role, side = recipe.series.get(label) or Role(indicator=label), side_of.get(fold(own))
        sided = role if role.sex or not side else role.model_copy(update={"sex": side})
        if len(rows):
            kinds.append(RowKind(label, own, None if sex and not side else sided, rows))
    return kinds, kind
