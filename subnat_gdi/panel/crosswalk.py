"""Carries figures across splits and merges, onto the units of another year."""

from dataclasses import replace

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide
from subnat_gdi.errors import InputError, quoted
from subnat_gdi.layouts.layout import POPULATION
from subnat_gdi.layouts.numbers import NumberReader
from subnat_gdi.layouts.reader import Entries
from subnat_gdi.layouts.sheet import read_list
from subnat_gdi.messages import Notes
from subnat_gdi.panel.model import doubted, marks, numbers
from subnat_gdi.study import Study, Table
from subnat_gdi.text.names import plain

_ADDITIVE = ("count", "population", "n", "records")


def _read_links(table: Table, notes: Notes) -> pd.DataFrame:
    sheet = read_list(table.crosswalk, "from", "to")
    optional = {name: sheet.named(None, name) for name in ("from_parent", "to_parent", "to_name", "year")}
    links = pd.DataFrame(
        {name: sheet.cells[sheet.column(name)] for name in ("from", "to")}
        | {name: sheet.cells[column] if column else "" for name, column in optional.items()}
    )
    links["share"] = 1.0
    if column := sheet.named(None, "share", "weight"):
        reader = NumberReader(
            sheet.label, sheet.cells, [column], sheet.separator, Table(path=table.crosswalk), notes
        )
        shares = reader.read(column, whole_numbers=False)["value"].to_numpy()
        links["share"] = np.nan_to_num(shares / (100 if reader.percent_columns else 1), nan=1)
    links = links[links["from"] != ""]
    if (links["to"] == "").any():
        raise InputError(
            f'{sheet.label}, row {links.index[links["to"] == ""][0]}: "to" is empty. Fill it in.'
        )
    links["source"] = links["from"].map(plain)
    sums = links.groupby(["source", "from_parent", "year"])["share"].transform("sum")
    if (wrong := (sums - 1).abs() > 0.005).any():
        raise InputError(
            f"{sheet.label}, row {links.index[wrong][0]}: "
            f'the shares of "{links["from"][wrong].iloc[0]}" add up '
            f'to {sums[wrong].iloc[0]:g}, not 1. Give each part its share of the people in a "share" column.'
        )
    return links.assign(share=links["share"] / sums)


def merged_units(study: Study) -> pd.DataFrame:
    """The units that the study's crosswalks move whole: from, from_parent, to and to_parent, as typed."""
    columns = ["from", "from_parent", "to", "to_parent"]
    every = [_read_links(table, Notes()) for table in study.table if table.crosswalk is not None]
    whole = [links.loc[links["share"] == 1, columns] for links in every]
    return pd.concat(whole).drop_duplicates(ignore_index=True) if whole else pd.DataFrame(columns=columns)


def carry_across(entries: Entries, table: Table, notes: Notes) -> Entries:
    links, keys, unit = _read_links(table, notes), entries.keys, len(entries.levels) - 1
    own = pd.DataFrame({"source": keys[unit].map(plain), "entry": keys.index, "own_year": keys["year"]})
    own["own_parent"] = keys[unit - 1].map(plain) if unit else ""
    moves = own.merge(links, on="source")
    moves = moves[(moves["year"] == "") | (moves["year"] == moves["own_year"])]
    moves = moves[(moves["from_parent"] == "") | (moves["from_parent"].map(plain) == moves["own_parent"])]
    if (namesakes := moves.groupby(["source", "from_parent"])["own_parent"].transform("nunique") > 1).any():
        raise InputError(
            f'The crosswalk\'s "{moves["from"][namesakes].iloc[0]}" fits units in several parents. '
            'Add a "from_parent" column.'
        )
    # One file may serve the tables of several years.
    applies = links["year"].isin(["", *keys["year"].unique()])
    if unused := sorted(set(links["from"][applies]) - set(moves["from"])):
        notes.warn(f"{entries.label} has no unit {quoted(unused)}, which the crosswalk names.")

    staying = keys.index.difference(moves["entry"])
    moved = keys.loc[moves["entry"]].reset_index(drop=True)
    moved[unit], moved["name"] = moves["to"].to_numpy(), moves["to_name"].to_numpy()
    if unit:
        moved[unit - 1] = np.where(moves["to_parent"] == "", moved[unit - 1], moves["to_parent"])
    parts = pd.concat([keys.loc[staying], moved], ignore_index=True)
    source = np.concatenate([staying, moves["entry"]]).astype(int)
    share = np.concatenate([np.ones(len(staying)), moves["share"]])
    identity = [*(parts[level].map(plain) for level in range(unit + 1)), "year", *entries.group_keys]
    target = parts.groupby(identity, sort=False).ngroup().to_numpy()
    figures = {key: _carry(entries, key, source, target, share) for key in entries.figures}
    notes.remark(f"{entries.label}: the crosswalk carried {moves['entry'].nunique():,} rows onto new units.")
    return replace(
        entries, keys=parts[~pd.Index(target).duplicated()].reset_index(drop=True), figures=figures
    )


def _carry(
    entries: Entries, key: tuple[str, str], source: Array, target: Array, share: Array
) -> pd.DataFrame:
    old = entries.figures[key].reindex(source)

    def total(values: Array) -> Array:
        # A part with no figure leaves the whole without one.
        return np.bincount(target, values)

    new = old.groupby(target).first().reset_index(drop=True)
    for field in old.columns.intersection(_ADDITIVE):
        new[field] = total(numbers(old, field) * share)
    if key[0] == POPULATION:
        new["value"] = total(numbers(old, "value") * share)
    elif "value" in old:
        weight = np.where(np.bincount(target)[target] == 1, 1, _weights(entries, key, old, source) * share)
        if (np.isnan(weight) & old["value"].notna()).any() and not np.isfinite(
            _weights(entries, key, old, source)
        ).any():
            raise InputError(
                f"{entries.label}: {key[0]} cannot be carried across a merge without counts or "
                "populations. Add them."
            )
        new["value"] = divide(total(weight * numbers(old, "value")), total(weight))
        for field in old.columns.intersection(["se", "moe"]):
            new[field] = divide(np.sqrt(total((weight * numbers(old, field)) ** 2)), total(weight))
    new = new.assign(mark=marks(new), doubt=pd.Series(numbers(old, "doubt", 0)).groupby(target).max())
    new["copied"] = (total(share < 1) > 0) * 1.0
    new = doubted(
        new, new["copied"].to_numpy() > 0, "it was carried across a split, as though the parts were alike"
    )
    return new[new["given"].notna()]


def _weights(entries: Entries, key: tuple[str, str], old: pd.DataFrame, source: Array) -> Array:
    people = entries.figures.get((POPULATION, key[1]), entries.figures.get((POPULATION, "total")))
    if "population" in old or people is None:
        return numbers(old, "population")
    return numbers(people.reindex(source), "value")
