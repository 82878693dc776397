"""Gives each figure its indicator, side and field, from the roles of its row and of its column."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.concepts.wording import UNNAMED
from subnat_gdi.reading.cells.columns import Numbers
from subnat_gdi.reading.cells.fields import canonical
from subnat_gdi.reading.observations import POPULATION, Figures
from subnat_gdi.reading.read.measures import Located, RowKind, Spread, Terms
from subnat_gdi.reading.read.numbers import OPEN_BAND, fields_of, scale_of_rows
from subnat_gdi.reading.recipe import Recipe
from subnat_gdi.reading.sheet import Sheet
from subnat_gdi.study.tables import ColumnRole, Role
from subnat_gdi.text.names import indicator_key

# Arrays with an entry for each of some figures: entry, row (a position), value, step, and any marks.
Piece = dict[str, Array]
_MARKS: dict[str, Any] = {"mark": "", "doubt": 0, "series_break": 0}
_SCALED = ("value", "count", "se", "moe", "lower", "upper", "half")
# How many standard errors lie between an estimate and each of its limits.
_DEVIATIONS = {95: 1.96, 90: 1.645}


class Use(NamedTuple):
    """Some cells of one column, and what they were read as."""

    column: str
    role: Role
    measure: ColumnRole
    label: str
    rows: Array
    numbers: Numbers


class Clash(NamedTuple):
    """Two cells, by the positions of their rows, that give the same figure of one entry."""

    indicator: str
    side: str
    rows: tuple[int, int]


@dataclass
class Gathered:
    figures: Figures = field(default_factory=dict)
    percentages: set[str] = field(default_factory=set)
    uses: list[Use] = field(default_factory=list)
    clashes: list[Clash] = field(default_factory=list)


def role_of(row: Role, column: ColumnRole, recipe: Recipe) -> Role | None:
    """A column of one figure for a place is that on every row. Otherwise the row's side comes first."""
    if column.of_place:
        return Role.model_construct(indicator=column.indicator, sex="total", field=column.field)
    side = row.sex or column.sex or recipe.in_sex
    own = column if row.field == "value" else row
    if not side or own.field == "unused":
        return None
    names = [recipe.in_indicator, canonical(row.indicator), column.indicator]
    name = (
        POPULATION
        if column.indicator == POPULATION and not row.indicator
        else ", ".join(filter(None, names)) or UNNAMED
    )
    return Role.model_construct(indicator=name, sex=side, field=own.field, confidence=own.confidence)


def gather_figures(
    sheet: Sheet, located: list[Located], kinds: list[RowKind], entries: dict[Spread, Array], recipe: Recipe
) -> Gathered:
    """`entries` gives, for each spread, the entry of each row."""
    gathered, scale = Gathered(), scale_of_rows(sheet, recipe)
    pieces: dict[tuple[str, str], dict[str, list[Piece]]] = defaultdict(lambda: defaultdict(list))
    # One spelling of each name prevails, whatever the order of the rows.
    spelling = {
        indicator_key(x): x for x in sorted((x.role.indicator for x in kinds if x.role), reverse=True)
    }
    for measure, by_spread in located:
        whole, read = _unpivoted(sheet, measure.field, by_spread, entries, recipe)
        for kind in kinds if whole else ():
            if not kind.role or not (role := role_of(kind.role, measure, recipe)):
                continue
            name = canonical(spelling.setdefault(indicator_key(role.indicator), role.indicator))
            role = role.model_copy(update={"indicator": name})
            for own_field, piece in whole.items():
                as_field = role.field if own_field == measure.field else own_field
                selected = _selected(piece, kind.rows, scale if as_field in _SCALED else None)
                if as_field in ("lower", "upper", "half"):
                    selected["value"] = selected["value"] / _DEVIATIONS[role.confidence]
                pieces[name, role.sex or ""][as_field].append(selected)
            gathered.uses += [Use(x, role, measure, kind.label, kind.rows, own) for x, own in read.items()]
            if role.field == "value" and any(
                own.is_percent or ("%" in x and not recipe.columns) for x, own in read.items()
            ):
                gathered.percentages.add(name)
    for key, fields in pieces.items():
        joined = {name: _once_each(own, key, gathered.clashes) for name, own in fields.items()}
        if any(len(piece["entry"]) for piece in joined.values()):
            gathered.figures[key] = _side_by_side(joined, sheet.cells.index.to_numpy(np.int32))
    return gathered


def _unpivoted(
    sheet: Sheet, field: str, by_spread: dict[Spread, Terms], entries: dict[Spread, Array], recipe: Recipe
) -> tuple[dict[str, Piece], dict[str, Numbers]]:
    """A measure's fields as arrays with a row for each spread, and the numbers of each of its columns."""
    each: dict[str, list[Piece]] = defaultdict(list)
    read: dict[str, Numbers] = {}
    for spread, terms in by_spread.items():
        columns = [fields_of(sheet, column, field, recipe) for _, column in terms]
        read |= {column: own[field] for (_, column), own in zip(terms, columns, strict=True)}
        entry = entries[spread]
        if (present := sheet.rows_having(terms[0][1])) is not None:
            entry = np.where(present, entry, -1)
        for name in columns[0] if len(terms) == 1 else [field]:
            signed = [(sign, own[name]) for (sign, _), own in zip(terms, columns, strict=True)]
            each[name].append(_added_up(signed) | {"entry": entry})
    return {name: _joined(own, np.stack) for name, own in each.items()}, read


def _added_up(terms: list[tuple[int, Numbers]]) -> Piece:
    total = {"value": terms[0][1].value, "decimals": terms[0][1].decimals}
    for sign, numbers in terms[1:]:
        total["value"] = total["value"] + sign * numbers.value
        total["decimals"] = np.maximum(total["decimals"], numbers.decimals)
    for numbers in (numbers for _, numbers in reversed(terms) if numbers.mark is not None):
        total["mark"] = np.where(numbers.mark == "", total.get("mark", ""), numbers.mark)
        total["doubt"] = total.get("doubt", 0) | numbers.doubt
        total["series_break"] = total.get("series_break", 0) | numbers.series_break
    return total | {"roundings": np.broadcast_to(np.int8(len(terms)), len(total["value"]))}


def _joined(pieces: list[Piece], join: Any) -> Piece:
    if len(pieces) == 1:
        return {name: own[np.newaxis] if join is np.stack else own for name, own in pieces[0].items()}
    models = {name: own for piece in pieces for name, own in piece.items()}

    def part(piece: Piece, name: str) -> Array:
        return (
            piece[name] if name in piece else np.full(len(piece["entry"]), _MARKS[name], models[name].dtype)
        )

    return {name: join([part(piece, name) for piece in pieces]) for name in models}


def _selected(whole: Piece, rows: Array, scale: Array | None) -> Piece:
    spreads, size = whole["entry"].shape
    piece = {name: (own if len(rows) == size else own[:, rows]).reshape(-1) for name, own in whole.items()}
    piece["row"] = np.tile(rows, spreads) if spreads > 1 else rows
    if (absent := piece["entry"] < 0).any():
        piece = {name: own[~absent] for name, own in piece.items()}
    # The last printed digit, once for each column that was added.
    step = 10.0 ** -int(piece.pop("decimals").max(initial=0)) * int(piece.pop("roundings")[:1].sum())
    piece["step"] = np.broadcast_to(step, len(piece["row"]))
    if scale is not None:
        piece |= {name: piece[name] * scale[piece["row"]] for name in ("value", "step")}
    return piece


def _once_each(pieces: list[Piece], key: tuple[str, str], clashes: list[Clash]) -> Piece:
    """A long table may repeat a place's own figure on the row of each sex. Other repeats clash."""
    piece = _joined(pieces, np.concatenate)
    entry, value = piece["entry"], piece["value"]
    if len(entry) < 2 or np.bincount(entry).max() == 1:
        return piece
    order = np.lexsort((np.isnan(value), entry))
    is_first = np.diff(entry[order], prepend=-1) > 0
    first = order[np.maximum.accumulate(np.where(is_first, np.arange(len(order)), 0))]
    differs = ~is_first & ((key[1] != "total") | (np.isfinite(value[order]) & (value[order] != value[first])))
    if differs.any():
        clashes.append(Clash(*key, (piece["row"][first[differs][0]], piece["row"][order[differs][0]])))
    return {name: own[np.sort(order[is_first])] for name, own in piece.items()}


def _side_by_side(fields: dict[str, Piece], row_numbers: Array) -> pd.DataFrame:
    main = fields.get("value") or fields.get("count") or next(iter(fields.values()))
    index = pd.Index(main["entry"], copy=False)

    def aligned(name: str, what: str = "value") -> Array:
        piece = fields[name]
        if np.array_equal(piece["entry"], main["entry"]):
            return piece[what]
        return np.append(piece[what], _MARKS.get(what, np.nan))[pd.Index(piece["entry"]).get_indexer(index)]

    columns = {name: main[name] for name in (*_MARKS, "step") if name in main} | {
        x: aligned(x) for x in fields
    }
    # Each limit has been divided by its distance, in standard errors, from the estimate.
    lower, upper, half = (columns.pop(name, None) for name in ("lower", "upper", "half"))
    if lower is not None and upper is not None:
        half = np.abs(upper - lower) / 2
    if half is not None:
        columns.setdefault("se", half)
    for name in (name for name in ("moe", "population") if "mark" in fields.get(name, ())):
        theirs, own = aligned(name, "mark"), columns.get("mark", "")
        # Only its margin shows that a median is the edge of a band.
        tells = theirs == OPEN_BAND if name == "moe" else (own == "") & ("value" not in fields)
        if np.any(tells):
            columns["mark"] = np.where(tells, theirs, own)
        if name == "moe" and "value" in columns:
            columns["value"] = np.where(tells, np.nan, columns["value"])
    return pd.DataFrame(
        columns | {"row": row_numbers[main["row"]], "given": np.broadcast_to(np.float32(1), len(index))},
        index,
        copy=False,
    )
