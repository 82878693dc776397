"""Reads a sheet's keys and figures as the settings say. Nothing here is guessed."""

import re
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError, Problems
from subnat_gdi.layouts.columns import numbered
from subnat_gdi.layouts.day_numbers import are_day_numbers, date_of
from subnat_gdi.layouts.duplicates import duplicate_rows
from subnat_gdi.layouts.number_columns import NumberReader
from subnat_gdi.layouts.observations import POPULATION, Figures, Observations
from subnat_gdi.layouts.precision import interval_width
from subnat_gdi.layouts.series import SEXES, Series
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Message, Notes
from subnat_gdi.sources.limits import enforce
from subnat_gdi.study import Table
from subnat_gdi.text.names import indicator_key
from subnat_gdi.text.vocabulary import mentions

_WHOLE_FIELDS = ("count", "population", "n", "records", "clusters")
_MADE_UP_NAME = re.compile(r"column \d+|heading_*|sheet_*")
_LONGEST_LEVEL_NAME = 60
# A capital may be listed twice, as a province and as a district, but most places are not.
_MOST_NAMESAKES = 0.2


def level_columns(sheet: Sheet, table: Table) -> list[str]:
    unit = sheet.column(table.unit or "unit")
    return [*(name for name in map(sheet.column, table.parents) if name != unit), *table.sections, unit]


def observe(sheet: Sheet, table: Table, series: list[Series], notes: Notes) -> tuple[Observations, Array]:
    """The table as it lists itself, with its totals still among its units, and the entry of each row."""
    levels, name = level_columns(sheet, table), sheet.named(table.name)
    groups = [sheet.column(group) for group in [*table.groups, *filter(None, [table.by])]]
    cells = sheet.cells
    texts = pd.DataFrame(
        {number: cells[level] for number, level in enumerate(levels)}
        | {"year": _periods(sheet, table)}
        | {f"group {number}": cells[group] for number, group in enumerate(groups)}
    )
    identity = [texts[column] for column in texts]
    if name and (uncoded := (cells[levels[-1]] == "").to_numpy()).any():
        identity.append(cells[name].where(uncoded, ""))
    entry = numbered(identity)
    if len(levels) == 1 and table.find_totals:
        entry = _with_namesakes_apart(entry, sheet, table)
    keys = texts.assign(name=cells[name] if name else "", row=cells.index)[~pd.Index(entry).duplicated()]
    figures, percentages = _read_figures(sheet, series, entry, table, notes)
    observations = Observations(
        sheet.label,
        _level_names(levels),
        name or "",
        groups,
        keys.reset_index(drop=True),
        figures,
        percentages,
    )
    return observations, entry


def _level_names(columns: list[str]) -> list[str]:
    """A column with no heading of its own gives its level a plain name."""
    usual = [*(f"parent {n}" if n > 1 else "parent" for n in range(len(columns) - 1, 0, -1)), "place"]
    return [
        plain if _MADE_UP_NAME.fullmatch(name) or len(name) > _LONGEST_LEVEL_NAME else name
        for name, plain in zip(columns, usual, strict=True)
    ]


def _periods(sheet: Sheet, table: Table) -> pd.Series | str:
    if not table.year:
        return table.in_year or ""
    # A spreadsheet may have formatted the years as numbers.
    years = sheet.cells[sheet.column(table.year)]
    typed = pd.Series(years.unique())
    plain = typed.map(lambda text: re.sub(r"(?<=^[12])\W(?=[09]\d\d$)|\.0+$", "", text))
    if are_day_numbers(table.year, plain):
        plain = plain.map(date_of)
    if not plain.equals(typed):
        years = years.map(dict(zip(typed, plain, strict=True)))
    if not table.period:
        return years
    column = sheet.column(table.period)
    parts = sheet.cells[column]
    if parts.str.isdecimal().all():
        parts = ("Q" if mentions(column, "quarter") else "M") + parts
    return (years + " " + parts).str.strip()


def _with_namesakes_apart(entry: Array, sheet: Sheet, table: Table) -> Array:
    """A name that is listed again gets another entry, so that it can be found to be a parent's."""
    within = [sheet.cells[sheet.column(name)] for name in filter(None, [table.sex, *table.indicator])]
    if not within and entry.max() + 1 == len(entry):
        return entry
    repeat = pd.Series(entry).groupby(numbered([entry, *within]), sort=False).cumcount().to_numpy()
    if not 0 < (repeat > 0).mean() <= _MOST_NAMESAKES:
        return entry
    return numbered([entry, repeat])


def _read_figures(
    sheet: Sheet, series: list[Series], entry: Array, table: Table, notes: Notes
) -> tuple[Figures, set[str]]:
    used = list(dict.fromkeys(column for one in series for _, column in one.terms))
    indicators = {indicator_key(one.indicator) for one in series}
    enforce(sheet.label, "estimates", (int(entry.max()) + 1) * len(indicators))
    reader = NumberReader(sheet.label, sheet.cells, used, sheet.separator, table, notes)
    read, flags = cache(reader.read), sheet.named(table.flags)
    margins = {(one.indicator, one.side): one.terms[0][1] for one in series if one.field == "moe"}
    fields: dict[tuple[str, str], dict[str, pd.DataFrame]] = {}
    spelling: dict[str, str] = {}
    percentages = set()
    rows = sheet.cells.index.to_numpy(np.int32)
    with Problems() as problems:
        for one in series:
            name = spelling.setdefault(indicator_key(one.indicator), one.indicator)
            options: dict[str, Any] = {
                "whole_numbers": one.field in _WHOLE_FIELDS or one.indicator == POPULATION
            }
            if one.field in ("value", "count"):
                options |= {"flags": flags, "margins": margins.get((one.indicator, one.side))}
            own = fields.setdefault((name, one.side), {})
            with problems.catching():
                parts = [(sign, read(column, **options)[one.selection]) for sign, column in one.terms]
                frame = _add_up(parts).assign(row=rows[one.selection])
                frame = frame.set_axis(entry[one.selection])
                _check(frame, one, own, sheet)
                if one.field in ("lower", "upper"):
                    frame["value"] /= interval_width(one.name)
                if one.field not in ("value", "count") and own.keys() & {"value", "count"}:
                    # Only the main field's rows and rounding are kept.
                    frame = frame.drop(columns=["row", "step"])
                own[one.field] = _once_each(pd.concat([own.get(one.field), frame]), one, sheet, table, entry)
            if one.field == "value" and (
                "%" in one.name or reader.percent_columns & {c for _, c in one.terms}
            ):
                percentages.add(name)
    return {key: _side_by_side(own) for key, own in fields.items()}, percentages


def _check(frame: pd.DataFrame, one: Series, fields: dict[str, pd.DataFrame], sheet: Sheet) -> None:
    if (negative := frame["value"] < 0).any():
        at = sheet.at(frame["row"][negative].iloc[0])
        raise InputError(Message("layout.comes_out_negative", at=at, name=one.name))
    if one.field in fields and one.side in SEXES:
        side = Message(f"side.{one.side}")
        raise InputError(
            Message("layout.twice", at=sheet.at(), column=one.name, side=side, name=one.indicator)
        )


def _marks(frame: pd.DataFrame) -> Array:
    return frame["mark"].fillna("").to_numpy(object) if "mark" in frame else np.full(len(frame), "", object)


def _first_marks(first: pd.DataFrame, second: pd.DataFrame) -> Array:
    return np.where(_marks(first) == "", _marks(second), _marks(first))


def _add_up(parts: list[tuple[int, pd.DataFrame]]) -> pd.DataFrame:
    total = parts[0][1].drop(columns="decimals")
    for sign, part in parts[1:]:
        total["value"] += sign * part["value"]
        if "mark" in part:
            total["mark"] = _first_marks(total, part)
        for warning in part.columns.intersection(["doubt", "series_break"]):
            total[warning] = np.fmax(total.get(warning, 0), part[warning])
    return total.assign(
        step=sum(10.0 ** -int(part["decimals"].to_numpy().max(initial=0)) for _, part in parts)
    )


def _once_each(frame: pd.DataFrame, one: Series, sheet: Sheet, table: Table, entry: Array) -> pd.DataFrame:
    if frame.index.is_unique:
        return frame
    if one.side == "total":
        # A long table repeats a place's own figure on the row of each sex.
        frame = frame[frame["value"].notna()]
        frame = frame[~frame.reset_index().duplicated(["index", "value"]).to_numpy()]
        if frame.index.is_unique:
            return frame
    positions = np.arange(len(entry))[one.selection]
    repeated = positions[entry[positions] == frame.index[frame.index.duplicated()][0]]
    raise InputError(
        duplicate_rows(sheet, table, repeated[0], repeated[-1] if len(repeated) < 2 else repeated[1])
    )


def _side_by_side(fields: dict[str, pd.DataFrame]) -> pd.DataFrame:
    main = fields.get("value", fields.get("count", next(iter(fields.values()))))
    frame = main.drop(columns="value").assign(**{name: part["value"] for name, part in fields.items()})
    if "value" not in fields and "mark" in fields.get("population", ()):
        frame["mark"] = _first_marks(frame, fields["population"].reindex(frame.index))
    if {"lower", "upper"} <= set(fields) and "se" not in fields:
        # Each limit has been divided by the interval's width in standard errors.
        frame["se"] = (frame["upper"] - frame["lower"]).abs()
    return frame.drop(columns=["lower", "upper"], errors="ignore").assign(given=np.float32(1))
