"""The aggregation, written once for every engine: the sums that the estimates and their errors need."""

import operator
from functools import reduce
from typing import Any

import narwhals as nw
import pandas as pd

from subnat_gdi.records.people import People, collect
from subnat_gdi.records.request import Field, Request
from subnat_gdi.records.responses import Response

FEMALE, MALE, NEITHER = 0, 1, 2


def _one_if(condition: nw.Expr) -> nw.Expr:
    return nw.when(condition).then(nw.lit(1)).otherwise(nw.lit(0))


def _squares(request: Request) -> dict[str, nw.Expr]:
    squares: dict[str, nw.Expr] = {}
    for i in range(len(request.indicators)):
        w, y = nw.col(f"w{i}"), nw.col(f"y{i}")
        squares |= {f"ww{i}": w * w, f"wy{i}": w * y, f"yy{i}": y * y, f"k{i}": _one_if(w > 0)}
    return squares


def _weighed(people: People) -> Any:
    """Adds each person's weight, whether the filters want them, and their answer for each indicator."""
    request = people.request
    answers: list[nw.Expr] = [
        nw.when(people.answered(test)).then(100.0 * _one_if(people.meets(test)))
        for test in request.successes.values()
    ]
    answers += [people.figure(Field(column, is_number=True)) for column in request.means.values()]
    weighed = people.frame.with_columns(
        weight=people.figure(Field(request.weight, is_number=True)) if request.weight else nw.lit(1.0),
        wanted=reduce(operator.and_, map(people.meets, request.conditions), nw.lit(True)),
        **{f"answer{i}": answer for i, answer in enumerate(answers)},
    )
    return weighed.with_columns(counted=nw.when(nw.col("wanted") & (nw.col("weight") > 0)).then("weight"))


def condensed(people: People, keys: list[str]) -> Any:
    """The one pass that adds up the people: by place, sex as typed, stratum and cluster.

    People outside the filters keep their rows with no weight, since their clusters are part of the design.
    """
    request = people.request
    values = {"unweighted": _one_if(nw.col("weight").is_null() | (nw.col("weight") < 0))}
    counts = {}
    for i in range(len(request.indicators)):
        # Null, which sums and counts pass over, for anyone who does not count.
        values[f"w{i}"] = nw.col("counted") + nw.col(f"answer{i}") * 0.0
        values[f"y{i}"] = nw.col("counted") * nw.col(f"answer{i}")
        counts[f"n{i}"] = nw.col(f"w{i}").count()
    if request.conditions:
        values["kept"] = _one_if(nw.col("wanted"))
    design = [people.name(column) for column in (request.sex, *request.design.values()) if column]
    labels = list(dict.fromkeys([*keys, *design]))
    rows = _weighed(people).select(*labels, **values)
    # With no clusters, each person is one.
    squares = {} if request.cluster else _squares(request)
    if squares:
        rows = rows.with_columns(**squares)
    found = rows.group_by(*labels).agg(nw.col(*values, *squares).sum(), rows=nw.len(), **counts)
    # An empty row is nobody. Such rows fall into one group, which is far cheaper to drop than each of them.
    signs = [*(~nw.col(name).is_null() for name in labels), *(nw.col(name) > 0 for name in counts)]
    found = found.filter(reduce(operator.or_, signs))
    return found if request.conditions else found.with_columns(kept=nw.col("rows"))


def sums(clusters: People, keys: list[str], female: set[Response], male: set[Response]) -> pd.DataFrame:
    """From condensed records, a row for each stratum and domain (the keys and a side).

    For indicator i, with w and y the weight and weighted answer of a cluster's people who gave one: the
    sums over clusters of w, y, ww, wy and yy, with the people (n), and the clusters (k), who answered.
    """
    request, sex = clusters.request, clusters.request.sex or ""
    lacks_design = reduce(operator.or_, map(clusters.is_blank, request.design.values()), nw.lit(False))
    values = [name for name in clusters.frame.columns if not name.startswith("c")] + ["undesigned"]
    male_or_neither = nw.when(clusters.gave(sex, male)).then(nw.lit(MALE)).otherwise(nw.lit(NEITHER))
    rows = clusters.frame.with_columns(
        side=nw.when(clusters.gave(sex, female)).then(nw.lit(FEMALE)).otherwise(male_or_neither),
        undesigned=_one_if(lacks_design) * nw.col("rows"),
        **_design_columns(clusters),
    )
    domain = [*dict.fromkeys(keys), "side", *request.design.keys() & {"stratum"}]
    if request.cluster:
        squares = _squares(request)
        rows = rows.group_by(*domain, "cluster").agg(nw.col(*values).sum()).with_columns(**squares)
        values += squares
    return collect(rows.group_by(*domain).agg(nw.col(*values).sum().cast(nw.Float64)))


def _design_columns(clusters: People) -> dict[str, nw.Expr]:
    return {role: nw.col(clusters.name(column)) for role, column in clusters.request.design.items()}


def clusters_in_strata(clusters: People) -> pd.DataFrame:
    """The columns stratum, if there is one, and clusters."""
    distinct, count = clusters.frame.select(**_design_columns(clusters)).unique(), nw.len().alias("clusters")
    if clusters.request.stratum:
        return collect(distinct.group_by("stratum").agg(count))
    return collect(distinct.select(count))
