"""From the engine's sums to the table that a study reads, with an account of what was set aside."""

import numpy as np
import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Notes
from subnat_gdi.records.aggregation import FEMALE, MALE, NEITHER
from subnat_gdi.records.request import Field, Request
from subnat_gdi.records.responses import Response
from subnat_gdi.records.variance import domain_estimates
from subnat_gdi.sources.grid import as_text
from subnat_gdi.text.names import natural_order

# A key of the table, so it is the same in every language. A blank group would be read as everyone.
_NOT_STATED = "Not stated"


def named_keys(
    stored: pd.DataFrame, request: Request, shared_labels: dict[Field, set[str]], notes: Notes
) -> pd.DataFrame:
    """The key columns as text. Codes that share a label inside one parent are told apart by code."""
    keys = pd.DataFrame(index=stored.index)
    parents = [pd.Series(0, stored.index)]
    for (role, column), name in zip(request.key_roles, stored, strict=True):
        cells = as_text(stored[name])
        answers = {cell: Response.unpacked(cell) for cell in cells.unique()}
        labels = cells.map({cell: "" if answer.is_blank else answer.text for cell, answer in answers.items()})
        is_shared = labels.isin(shared_labels.get(Field(column), ()))
        if is_shared.any():
            codes = cells.map({cell: answer.code or None for cell, answer in answers.items()})
            within = parents if role in ("parent", "unit") else []
            clashes = is_shared & (codes.groupby([*within, labels]).transform("nunique") > 1) & codes.notna()
            labels = labels.mask(clashes, labels + " (" + codes + ")")
            if clashes.any():
                names = sorted(set(labels[clashes]), key=natural_order)
                notes.warn(Message("records.shared_label", column=column, names=names))
        keys[column] = labels.replace("", _NOT_STATED) if role == "group" else labels
        parents.append(keys[column])
    return keys


def _stratum(sums: pd.DataFrame) -> pd.Series:
    return sums.get("stratum", pd.Series(0, sums.index))


def stratum_sizes(sums: pd.DataFrame, strata: pd.DataFrame | None, notes: Notes) -> pd.Series:
    """The number of clusters in each stratum. With no `strata`, each person is a cluster."""
    if strata is None:
        sizes = sums["rows"].groupby(_stratum(sums)).sum()
    else:
        sizes = strata.set_index(strata.get("stratum", pd.Series([0])))["clusters"]
    lone = [Response.unpacked(cell).text for cell in as_text(sizes.index[sizes == 1].to_series())]
    if lone:
        notes.warn(Message("records.lone_clusters", count=len(lone), strata=sorted(lone, key=natural_order)))
    return sizes


def estimates_table(
    sums: pd.DataFrame, keys: pd.DataFrame, strata: pd.Series, request: Request, notes: Notes
) -> pd.DataFrame:
    """A row for each place, year and group, in their natural order. `strata` gives each one's size."""
    used = _rows_used(sums, keys, request, notes)
    sums, keys = sums[used], keys[used]
    in_stratum = _stratum(sums).map(strata).to_numpy(dtype=float)
    notes.remark(Message("records.counted", count=sums["kept"].sum()))
    table = keys.drop_duplicates(ignore_index=True)
    sort_keys = [[natural_order(text) for text in texts] for texts in table.to_numpy()]
    row = keys.groupby(list(keys), sort=False).ngroup().to_numpy()
    domain = 2 * row + sums["side"].to_numpy(dtype=int)
    parts, cluster_counts = [table], []
    for number, name in enumerate(request.indicators):
        found = pd.DataFrame(domain_estimates(sums, number, domain, in_stratum))
        if count := sums["kept"].sum() - found["n"].sum():
            notes.warn(Message("records.unanswered", name=name, count=count))
        for side, sex in ((FEMALE, "female"), (MALE, "male")):
            own = found.reindex(2 * table.index + side).set_index(table.index)
            parts.append(_columns(own, name, sex, request))
            if request.cluster:
                cluster_counts.append(own["clusters"].fillna(0).astype(int).rename(f"{name}_{sex}_clusters"))
    order = sorted(table.index, key=sort_keys.__getitem__)
    return pd.concat([*parts, *cluster_counts], axis=1).loc[order].reset_index(drop=True)


def _rows_used(sums: pd.DataFrame, keys: pd.DataFrame, request: Request, notes: Notes) -> np.ndarray:
    is_placed = (keys != "").all(axis=1)
    if count := sums["kept"][~is_placed].sum():
        if request.longitude:
            notes.warn(Message("records.in_no_polygon", count=count))
        else:
            notes.warn(Message("records.in_no_place", count=count))
    if count := sums["kept"][is_placed & (sums["side"] == NEITHER)].sum():
        notes.warn(Message("records.of_further_sex", count=count))
    used = is_placed & (sums["side"] != NEITHER) & (sums["kept"] > 0)
    if not used.any():
        raise InputError(Message("records.all_set_aside"))
    return used.to_numpy()


def warn_of_single_clusters(table: pd.DataFrame, request: Request, notes: Notes) -> None:
    for name in request.indicators:
        shown = [f"{name}_{sex}" for sex in ("female", "male")]
        if count := sum((table[column].notna() & table[f"{column}_se"].isna()).sum() for column in shown):
            notes.warn(Message("records.single_cluster", name=name, count=count))


def _columns(found: pd.DataFrame, name: str, sex: str, request: Request) -> pd.DataFrame:
    columns = {
        "": found["value"],
        "_se": found["se"],
        request.count_suffix(name): found["n"].fillna(0).astype(int),
        "_population": found["population"].fillna(0),
    }
    return pd.DataFrame(columns).add_prefix(f"{name}_{sex}")
