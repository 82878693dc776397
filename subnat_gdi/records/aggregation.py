"""The aggregation, written once for every engine: the sums that the estimates and their errors need."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import narwhals as nw
import pandas as pd

from subnat_gdi.records.request import Condition, Request
from subnat_gdi.records.sources import Field
from subnat_gdi.text.names import is_code, unpadded

# Blank cells, and what Stata, R and pandas write for "no answer".
NO_ANSWER = ("", ".", "na", "n/a", "nan", "null")
_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"
_COMPARE = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def _one_if(condition: nw.Expr) -> nw.Expr:
    return nw.when(condition).then(nw.lit(1)).otherwise(nw.lit(0))


def _numbers_among(values: tuple[str, ...] | list[str]) -> list[float]:
    return pd.to_numeric(pd.Series(values, dtype="str"), errors="coerce").dropna().astype(float).tolist()


@dataclass
class Records:
    """People, with field i in the column "c{i}"."""

    frame: Any
    fields: list[Field]
    request: Request

    def __post_init__(self) -> None:
        self._types = self.frame.collect_schema()

    def name(self, column: str, numeric: bool = False) -> str:
        return f"c{self.fields.index(Field(column, numeric))}"

    def _text(self, name: str) -> nw.Expr:
        return nw.col(name).cast(nw.String).str.strip_chars().str.to_lowercase()

    def is_among(self, name: str, values: tuple[str, ...] | list[str]) -> nw.Expr:
        """False, never null, for a blank. A code matches however it is stored: 1, 1.0 or "01"."""
        if self._types[name].is_numeric():
            numbers = _numbers_among(values)
            # For a few numbers, comparing is several times faster than is_in.
            found = reduce(operator.or_, (nw.col(name).cast(nw.Float64) == n for n in numbers), nw.lit(False))
        else:
            spellings = {value.lower() for value in values}
            for code in (unpadded(value) for value in values if is_code(value)):
                spellings |= {f"{code}.0", *(code.zfill(width) for width in range(1, 7))}
            found = self._text(name).is_in(sorted(spellings))
        return ~nw.col(name).is_null() & found

    def is_unanswered(self, name: str, declared: bool = True) -> nw.Expr:
        absent = nw.col(name).is_null() | self.is_among(
            name, [*NO_ANSWER, *(self.request.missing if declared else [])]
        )
        return absent | nw.col(name).is_nan() if self._types[name].is_float() else absent

    def is_blank(self, name: str) -> nw.Expr:
        return self.is_unanswered(name, declared=False)

    def holds_text(self, name: str) -> bool:
        return not self._types[name].is_numeric() and self._types[name] != nw.Boolean

    def number(self, name: str, declared: bool = True) -> nw.Expr:
        """Null where there is no answer, or no number."""
        if self._types[name].is_integer() and not (declared and self.request.missing):
            return nw.col(name).cast(nw.Float64)
        answered = ~self.is_unanswered(name, declared)
        if not self.holds_text(name):
            return nw.when(answered).then(nw.col(name).cast(nw.Float64))
        text = self._text(name)
        if self.request.decimal == ",":
            # The point is then a thousands separator, which must not pass for a decimal mark.
            text = text.str.replace_all(".", "?", literal=True).str.replace_all(",", ".", literal=True)
        return nw.when(answered & text.str.contains(_NUMBER)).then(text).cast(nw.Float64)

    def meets(self, condition: Condition) -> nw.Expr:
        name = self.name(condition.column, condition.is_numeric)
        if condition.is_numeric:
            number = self.number(name)
            return ~number.is_null() & _COMPARE[condition.operator](number, float(condition.values[0]))
        found = self.is_among(name, condition.values)
        return found if condition.operator == "=" else ~found & ~self.is_unanswered(name)

    def distinct(self, name: str, where: nw.Expr | None = None, most: int = 50) -> pd.Series:
        rows = self.frame if where is None else self.frame.filter(where)
        return _collect(rows.select(name).unique().head(most))[name]


def _collect(frame: Any) -> pd.DataFrame:
    return frame.collect(backend="pyarrow").to_native().to_pandas()


def _squares(request: Request) -> dict[str, nw.Expr]:
    squares: dict[str, nw.Expr] = {}
    for i in range(len(request.proportions) + len(request.means)):
        w, y = nw.col(f"w{i}"), nw.col(f"y{i}")
        squares |= {f"ww{i}": w * w, f"wy{i}": w * y, f"yy{i}": y * y, f"k{i}": _one_if(w > 0)}
    return squares


def condensed(records: Records, keys: list[str]) -> Any:
    """The one pass over the people: their sums by place, sex as typed, stratum and cluster.

    People outside the filters keep their rows with no weight, since their clusters are part of the design.
    """
    request = records.request
    weight = (
        records.number(records.name(request.weight, True), declared=False) if request.weight else nw.lit(1.0)
    )
    answers: list[nw.Expr] = [
        nw.when(~records.is_unanswered(records.name(test.column, test.is_numeric))).then(
            100.0 * _one_if(records.meets(test))
        )
        for test in request.successes.values()
    ]
    answers += [records.number(records.name(column, True)) for column in request.means.values()]
    people = records.frame.with_columns(
        weight=weight,
        wanted=reduce(operator.and_, map(records.meets, request.conditions), nw.lit(True)),
        **{f"answer{i}": answer for i, answer in enumerate(answers)},
    )
    people = people.with_columns(counted=nw.when(nw.col("wanted") & (nw.col("weight") > 0)).then("weight"))
    values = {
        "unweighted": _one_if(nw.col("weight").is_null() | (nw.col("weight") < 0)),
        **{
            f"bad_c{i}": _one_if(~records.is_unanswered(f"c{i}") & records.number(f"c{i}").is_null())
            for i, field in enumerate(records.fields)
            if field.numeric and records.holds_text(f"c{i}")
        },
    }
    for i in range(len(answers)):
        # Null, which sums and counts pass over, for anyone who does not count.
        values[f"w{i}"] = nw.col("counted") + nw.col(f"answer{i}") * 0.0
        values[f"y{i}"] = nw.col("counted") * nw.col(f"answer{i}")
    design = (records.name(column) for column in (request.sex, request.stratum, request.cluster) if column)
    labels = list(dict.fromkeys([*keys, *design]))
    # With no clusters, each person is one.
    squares = {} if request.cluster else _squares(request)
    if request.conditions:
        values["kept"] = _one_if(nw.col("wanted"))
    people = people.select(*labels, **values)
    people = people.with_columns(**squares) if squares else people
    counts = {f"n{i}": nw.col(f"w{i}").count() for i in range(len(answers))}
    found = people.group_by(*labels).agg(nw.col(*values, *squares).sum(), rows=nw.len(), **counts)
    # An empty row is nobody. Such rows fall into one group, which is far cheaper to drop than each of them.
    signs = [*(~nw.col(name).is_null() for name in labels), *(nw.col(name) > 0 for name in counts)]
    found = found.filter(reduce(operator.or_, signs))
    return found if request.conditions else found.with_columns(kept=nw.col("rows"))


def sums(records: Records, keys: list[str], female: list[str], male: list[str]) -> pd.DataFrame:
    """From condensed records, a row for each stratum and domain (keys and side: 0 female, 1 male, 2 neither).

    For indicator i, with w and y the weight and weighted answer of a cluster's people who gave one: the
    sums over clusters of w, y, ww, wy and yy, with the people (n), and the clusters (k), who answered.
    """
    request, sex = records.request, records.name(records.request.sex or "")
    design = _design(records)
    blank = reduce(operator.or_, map(records.is_blank, design.values()), nw.lit(False))
    values = [name for name in records.frame.columns if not name.startswith("c")] + ["undesigned"]
    rows = records.frame.with_columns(
        side=nw.when(records.is_among(sex, female))
        .then(nw.lit(0))
        .otherwise(2 - _one_if(records.is_among(sex, male))),
        undesigned=_one_if(blank) * nw.col("rows"),
        **{role: nw.col(name) for role, name in design.items()},
    )
    domain = [*dict.fromkeys(keys), "side", *design.keys() & {"stratum"}]
    if request.cluster:
        squares = _squares(request)
        rows = rows.group_by(*domain, "cluster").agg(nw.col(*values).sum()).with_columns(**squares)
        values += squares
    return _collect(rows.group_by(*domain).agg(nw.col(*values).sum().cast(nw.Float64)))


def _design(records: Records) -> dict[str, str]:
    columns = {"stratum": records.request.stratum, "cluster": records.request.cluster}
    return {role: records.name(column) for role, column in columns.items() if column}


def clusters_in_strata(records: Records) -> pd.DataFrame:
    """The columns stratum, if there is one, and clusters."""
    design, count = _design(records), nw.len().alias("clusters")
    clusters = records.frame.select(**{role: nw.col(name) for role, name in design.items()}).unique()
    return _collect(
        clusters.group_by("stratum").agg(count) if "stratum" in design else clusters.select(count)
    )


def stacked(frames: list[Any]) -> Any:
    """Files whose columns differ in type meet as numbers if all are numbers, and else as text."""
    types = [frame.collect_schema() for frame in frames]
    casts = {
        name: nw.Float64 if all(schema[name].is_numeric() for schema in types) else nw.String
        for name in types[0]
        if any(schema[name] != types[0][name] for schema in types)
    }
    if casts:
        frames = [
            frame.with_columns(nw.col(name).cast(kind) for name, kind in casts.items()) for frame in frames
        ]
    return nw.concat(frames)
