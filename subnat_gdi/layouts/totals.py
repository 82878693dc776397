"""Recognises total and parent rows among the units, so that nobody is counted twice.

A row is a total when the study or its label says so; when its label hints at it (a blank, a code of
zeros, "All ...", its parent's name) and its size agrees; or when it is exactly the sum of its fellows.
"""

from dataclasses import replace
from functools import reduce
from itertools import islice

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, sum_by
from subnat_gdi.errors import InputError, quoted
from subnat_gdi.layouts.header import TOTAL_LABEL
from subnat_gdi.layouts.layout import POPULATION
from subnat_gdi.layouts.reader import Entries
from subnat_gdi.layouts.sections import refuse_undeclared_parents
from subnat_gdi.messages import Notes
from subnat_gdi.panel.model import SEXES, numbers
from subnat_gdi.study import Table
from subnat_gdi.text.choices import did_you_mean
from subnat_gdi.text.names import fold, plain, slug, unpadded

_HINTS = r"0+|all[ -].+|total[ :(].+|.+[ (]total\)?"
_HINT_SHARE, _SUM_TOLERANCE = 0.9, 0.002


def mark_totals(entries: Entries, table: Table, notes: Notes) -> Entries:
    """Blank the key of each total row from its own level down; the national row is left with none."""
    keys, levels = entries.keys.copy(), list(range(len(entries.levels)))
    _rename(keys, levels, table)
    typed = keys[levels].copy()
    labels = reduce(lambda above, own: own.where(own != "", above), (typed[level] for level in levels))
    national = _declared_national(entries, keys, labels, table)
    keys.loc[national, levels] = ""
    sizes = _sizes(entries)
    summed = sizes or _head_counts(entries)
    if table.find_totals:
        if len(levels) == 2:
            _lift_parents_listed_as_units(keys, table)
        _blank_sum_of_all_units(entries, keys, summed)
    for level in reversed(levels):
        open_rows = (keys[levels[level + 1 :]] == "").all(axis=1) & (keys[levels[: level + 1]] != "").any(
            axis=1
        )
        if level == 0:
            open_rows |= (keys[levels] == "").all(axis=1) & ~national & (typed == "").all(axis=1)
        _blank(
            keys, levels, open_rows & _totals_at(entries, keys, level, open_rows, sizes, table, notes), level
        )
    if table.find_totals and len(levels) > 1:
        # The parents' totals are out of the way now.
        _blank_sum_of_all_units(entries, keys, summed)
    if table.find_totals and summed and (units := (keys[levels[-1]] != "").to_numpy()).any():
        fellows, own = _fellows(entries, keys, levels[:-1])[units], keys[units]
        refuse_undeclared_parents(
            entries.label, own[levels[-1]], own["row"], fellows, [size[units] for size in summed]
        )
    _refuse_gaps(entries, keys, levels)

    changed = (keys[levels] != typed).any(axis=1) | (keys[levels[-1]] == "")
    is_national = keys[0] == ""
    keys.loc[changed & keys["name"].str.casefold().str.fullmatch(TOTAL_LABEL), "name"] = ""
    keys.loc[is_national & (keys["name"] == ""), "name"] = labels
    if changed.any():
        shown = keys["name"].where(keys["name"] != "", labels)[changed].replace("", "(blank)").unique()
        label = labels[changed].str.casefold()
        told = (
            label.str.fullmatch(rf"{TOTAL_LABEL}|all[ -].+|")
            | _is_one_of(label, table.totals)
            | national[changed]
        )
        told |= (keys[levels] == typed).all(axis=1)[changed] | (
            label.str.fullmatch("0+") & bool(entries.name_column)
        )
        # A total that was only inferred deserves a look.
        (notes.remark if told.all() else notes.warn)(
            f"{entries.label}: {changed.sum():,} rows are published totals, not units: {quoted(shown, 5)}. "
            "If one is a real place, set find_totals = false."
        )
    return replace(entries, keys=keys)


def _rename(keys: pd.DataFrame, levels: list[int], table: Table) -> None:
    new_names = {unpadded(old): new for old, new in table.rename.items()}
    for column in [*levels, "name"] if new_names else []:
        keys[column] = keys[column].map(
            {key: new_names.get(unpadded(key), key) for key in keys[column].unique()}
        )


def _blank(keys: pd.DataFrame, levels: list[int], rows: pd.Series, level: int) -> None:
    if rows.any():
        keys.loc[rows, levels[level:]] = ""


def _is_one_of(column: pd.Series, labels: list[str]) -> pd.Series:
    wanted = set(map(plain, labels))
    return column.isin([text for text in column.unique() if plain(text) in wanted] if wanted else [])


def _declared_national(entries: Entries, keys: pd.DataFrame, labels: pd.Series, table: Table) -> pd.Series:
    if not table.national:
        return pd.Series(False, keys.index)
    found = _is_one_of(labels, [table.national]) | _is_one_of(keys["name"], [table.national])
    if not found.any():
        hint = did_you_mean(table.national, [*labels.unique(), *keys["name"].unique()])
        raise InputError(f'{entries.label} has no national row "{table.national}". {hint}')
    # A capital may share the country's name; the national row is then the one outside any parent.
    outside = found & ((keys[0] == "") | _is_one_of(keys[0], [table.national]))
    return outside if outside.any() else found


def _lift_parents_listed_as_units(keys: pd.DataFrame, table: Table) -> None:
    """Mend the layout in which a state is a unit with no parent, or with the nation for its parent."""
    is_parent = keys[1].isin(keys[0].unique()) & (keys[1] != "") & (keys[1] != keys[0])
    if not is_parent.any():
        return
    # Undeclared, the nation is the parent of every other parent. Codes coincide too easily to tell.
    by_name = is_parent & ~keys[1].str.contains(r"\d")
    holds = keys[1].where(by_name).groupby(keys[0]).transform("nunique")
    others = keys[0][keys[0] != ""].nunique() - 1
    only_parents = (by_name | (keys[1] == keys[0])).groupby(keys[0]).transform("all")
    top = _is_one_of(keys[0], [table.national] if table.national else []) | (
        only_parents & (holds >= max(others, 2))
    )
    nation = keys[0][top & is_parent].unique()
    lifted = is_parent & ((keys[0] == "") | top) & ~keys[1].isin(nation)
    keys.loc[lifted, 0] = keys[1]
    keys.loc[lifted, 1] = ""
    keys.loc[keys[1].isin(nation) & keys[0].isin(["", *nation]), [0, 1]] = ""


def _sizes(entries: Entries) -> list[Array]:
    """Quantities that add up from units to totals: people first, then events."""
    found: list[Array] = []
    people: dict[str, Array] = {}
    for (name, side), frame in sorted(entries.figures.items(), key=lambda item: item[0][0] != POPULATION):
        frame = frame.reindex(entries.keys.index)
        if name == POPULATION:
            people[side] = numbers(frame, "value")
            found.append(people[side])
        elif side in SEXES and len(found) < 8:
            found += [numbers(frame, field) for field in ("population", "count") if field in frame]
            weight = (
                numbers(frame, "population")
                if "population" in frame
                else people.get(side, people.get("total"))
            )
            if "count" not in frame and weight is not None:
                found.append(weight * numbers(frame, "value"))
    return found


def _head_counts(entries: Entries) -> list[Array]:
    """Values that may add up, for a table with no populations. They prove a total, but never disprove one."""
    frames = (frame for (_, side), frame in entries.figures.items() if side in SEXES)
    values = (numbers(frame.reindex(entries.keys.index), "value") for frame in islice(frames, 2))
    return [own for own in values if (own > 1000).any() and not (own % 1 > 0).any()]


def _fellows(entries: Entries, keys: pd.DataFrame, within: list[int]) -> Array:
    return keys.groupby([*within, "year", *entries.group_keys], sort=False).ngroup().to_numpy()


def _share_of_fellows(size: Array, fellows: Array, among: Array) -> Array:
    own = np.where(among, size, np.nan)
    return divide(own, sum_by(fellows, own, fellows.max() + 1)[fellows] - own)


def _is_sum_of_fellows(
    entries: Entries, keys: pd.DataFrame, sizes: list[Array], within: list[int], among: pd.Series
) -> pd.Series:
    if not sizes:
        return pd.Series(False, keys.index)
    fellows, rows = _fellows(entries, keys, within), among.to_numpy()
    # Of two or three places, one may well be as large as the rest.
    found = rows & (sum_by(fellows, rows, fellows.max() + 1)[fellows] > 3)
    shares = np.array([_share_of_fellows(size, fellows, rows) for size in sizes])
    found &= np.abs(shares[0] - 1) < _SUM_TOLERANCE
    found &= ~(np.abs(shares[1:] - 1) > 10 * _SUM_TOLERANCE).any(0)
    return (
        _in_most_rows(keys, len(entries.levels), pd.Series(np.where(np.isnan(shares[0]), np.nan, found)))
        & among
    )


def _blank_sum_of_all_units(entries: Entries, keys: pd.DataFrame, sizes: list[Array]) -> None:
    levels = list(range(len(entries.levels)))
    _blank(keys, levels, _is_sum_of_fellows(entries, keys, sizes, [], keys[levels[-1]] != ""), 0)


def _in_most_rows(keys: pd.DataFrame, depth: int, votes: pd.Series) -> pd.Series:
    """A label is a total in all its years and groups, or in none."""
    if not (votes > 0).any():
        return pd.Series(False, keys.index)
    return votes.groupby([keys[level] for level in range(depth)]).transform("mean") > 0.5


def _totals_at(
    entries: Entries,
    keys: pd.DataFrame,
    level: int,
    among: pd.Series,
    sizes: list[Array],
    table: Table,
    notes: Notes,
) -> pd.Series:
    text = keys[level].str.casefold()
    stated = _is_one_of(keys[level], table.totals)
    if not table.find_totals or not among.any():
        return stated
    stated |= text.str.fullmatch(TOTAL_LABEL)
    within = list(range(level))
    like_parent = (text == keys[level - 1].str.casefold()) if level else pd.Series(False, keys.index)
    hinted = among & ~stated & ((text == "") | text.str.fullmatch(_HINTS) | like_parent)
    summed = _is_sum_of_fellows(entries, keys, sizes, within, among & ~stated)
    if not hinted.any():
        return stated | summed
    fellows, peers = _fellows(entries, keys, within), (among & ~stated).to_numpy()
    share = _share_of_fellows(sizes[0], fellows, peers) if sizes else np.full(len(keys), np.nan)
    # A capital district can outweigh the rest of its province, but will not equal it.
    agrees = np.where(like_parent, np.abs(share - 1) < 0.01, share >= _HINT_SHARE)
    sized = pd.Series(~np.isnan(share)).groupby([keys[i] for i in range(level + 1)]).transform("any")
    by_size = _in_most_rows(keys, level + 1, pd.Series(np.where(np.isnan(share), np.nan, agrees)))
    # With no sizes, a lone 0 may be the first of a series, unless every parent has one.
    lone_zero = (text == "0") & (level == 0 or keys[within][text == "0"].drop_duplicates().shape[0] < 2)
    by_label = (
        ~sized
        & (~like_parent | text.str.fullmatch(_HINTS))
        & ~(lone_zero & (len(entries.levels) == 1 or level > 0))
    )
    _check_hints(
        entries, keys, level, hinted & ~by_size & sized & (text == ""), hinted & like_parent & ~sized, notes
    )
    return stated | summed | (hinted & (by_size | by_label))


def _check_hints(
    entries: Entries, keys: pd.DataFrame, level: int, nameless: pd.Series, unsure: pd.Series, notes: Notes
) -> None:
    if nameless.any():
        raise InputError(
            f"{entries.label}, row {keys['row'][nameless].iloc[0]}: "
            f'column "{entries.levels[level]}" is empty, '
            "and the row is too small to be a total. Fill it in."
        )
    if level and unsure.any() and keys[level - 1][unsure].nunique() > max(1, keys[level - 1].nunique() / 2):
        notes.warn(
            f"{entries.label}: "
            f"{quoted(keys[level][unsure].unique(), 4)} each lie in a parent of the same name, "
            'and are taken as units. If they are totals, write "Total" in their place.'
        )


def _refuse_gaps(entries: Entries, keys: pd.DataFrame, levels: list[int]) -> None:
    for level in levels[:-1]:
        gap = (keys[level] == "") & (keys[level + 1] != "")
        if gap.any():
            column, first = entries.levels[level], keys[gap].iloc[0]
            raise InputError(
                f'{entries.label}, row {first["row"]}: column "{column}" is empty for "{first[level + 1]}". '
                "Fill it in; or, if this is the national row, "
                f'give --national "{first[level + 1]}"; or, if a '
                f'blank means "as above", set fill_down = ["{column}"] in a study.'
            )


def is_group_total(label: str, table: Table) -> bool:
    """Whether a label of a group column means everyone."""
    first = slug(label).split("_")[0]
    return (
        not label
        or fold(label) in map(fold, table.totals)
        or first in ("total", "all", "ensemble", "todos", "tous", "both")
    )
