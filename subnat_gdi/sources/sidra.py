"""The two kinds of JSON, "values" and "agregados", that SIDRA, the table service of Brazil's IBGE, gives."""

import re
from typing import Any

import pandas as pd

from subnat_gdi.sources.frames import read_frame
from subnat_gdi.sources.grid import Grid, Role

_DIMENSION_KEY = re.compile(r"(D\d)[CN]")
_PERIOD = re.compile(r"(Ano|Semestre|Trimestre|Mês|Período)(?: Móvel)?")
_VARIABLE, _LEVEL, _UNIT = "Variável", "Nível Territorial", "unit of measure"
# A dash is an exact zero. X, .. and ... are figures withheld or not available, and stay as marks.
_NIL = "-"


def read_sidra(items: list[Any], label: str) -> Grid | None:
    """A long table, or None if the list is not SIDRA's."""
    first = items[0] if items and isinstance(items[0], dict) else {}
    if first.get("V") == "Valor" and any(map(_DIMENSION_KEY.fullmatch, first)):
        return _grid(_from_values(first, items[1:]), label)
    if {"variavel", "resultados"} <= set(first):
        frame = pd.DataFrame([row for variable in items for row in _from_aggregate(variable)])
        return _grid(frame.assign(Período=_named_periods(frame["Período"])), label) if len(frame) else None
    return None


def _from_values(names: dict[str, str], rows: list[dict[str, str]]) -> pd.DataFrame:
    """The first object names the keys of the others. D1N is a dimension's label, and D1C its code."""
    columns = {"NN": _LEVEL} if "NN" in names else {}
    for dimension in dict.fromkeys(found[1] for found in map(_DIMENSION_KEY.fullmatch, names) if found):
        name, code = f"{dimension}N", f"{dimension}C"
        if name in names:
            columns[name] = names[name]
        if code in names:
            columns[code] = f"{names[name]} code" if name in names else names[code]
    columns |= {"V": "value"} | ({"MN": _UNIT} if "MN" in names else {})
    return pd.DataFrame(rows, columns=list(columns)).rename(columns=columns)


def _from_aggregate(variable: dict[str, Any]) -> list[dict[str, str]]:
    rows = []
    for result in variable["resultados"]:
        classes = {one["nome"]: ", ".join(one["categoria"].values()) for one in result["classificacoes"]}
        for series in result["series"]:
            place = series["localidade"]
            keys = {
                _LEVEL: place["nivel"]["nome"],
                "Localidade": place["nome"],
                "Localidade code": place["id"],
            }
            keys |= {_VARIABLE: variable["variavel"], **classes}
            rows += [
                keys | {"Período": period, "value": value, _UNIT: variable.get("unidade", "")}
                for period, value in series["serie"].items()
            ]
    return rows


def _named_periods(codes: pd.Series) -> pd.Series:
    """201204 may be a month or a quarter. It is the last of its year if the next period is 201301.

    >>> _named_periods(pd.Series(["201203", "201204", "201301"])).tolist()
    ['2012T3', '2012T4', '2013T1']
    """
    if not codes.str.fullmatch(r"\d{4}0[1-4]").all():
        return codes
    numbers = set(codes.astype(int))
    last = max(number % 100 for number in numbers)
    runs_on = any(number % 100 == last and number - last + 101 in numbers for number in numbers)
    sign = {2: "S", 4: "T"}.get(last)
    return codes.str[:4] + sign + codes.str[5] if sign and runs_on else codes


def _grid(frame: pd.DataFrame, label: str) -> Grid:
    grid = read_frame(frame, label)
    grid.cells["value"] = grid.cells["value"].replace(_NIL, "0")
    levels = set(grid.cells.get(_LEVEL, ())) | {"Localidade"}
    # One level for all rows tells nothing, and would pass for a place.
    if _LEVEL in grid.cells and grid.cells[_LEVEL].nunique() == 1:
        del grid.cells[_LEVEL]
    grid.codes = {name: f"{name} code" for name in grid.cells if f"{name} code" in grid.cells}
    grid.roles = {name: "code" if name in grid.codes.values() else _role(name, levels) for name in grid.cells}
    return grid


def _role(name: str, levels: set[str]) -> Role:
    fixed: dict[str, Role] = {"value": "value", _UNIT: "unit", _VARIABLE: "indicator"}
    if name in fixed:
        return fixed[name]
    # The places' dimension is named for the levels asked for, such as "Brasil e Município".
    if levels.intersection([name, *re.split(r", | e ", name)]):
        return "place"
    return "time" if _PERIOD.fullmatch(name) else "dimension"
