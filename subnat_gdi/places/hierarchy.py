"""One tree of places from the keys of all tables. It depends on neither the order of rows nor of tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Message, Notes
from subnat_gdi.messages.terms import plural_noun
from subnat_gdi.places import forms
from subnat_gdi.places.across_tables import NearName, report_differences, respelt, unite
from subnat_gdi.places.aliases import study_aliases
from subnat_gdi.places.levels import NATIONAL, Keyed, by_authority, full_paths, level_names
from subnat_gdi.study import Study

# The nation's name in result files when no table or study gives one.
UNNAMED_NATION = "All areas"


class Hierarchy(NamedTuple):
    """
    places             the nation first and parents before children: unit (its key), name, parent, depth
    place_of_rows      for each table, the place of each of its rows
    suggested_aliases  near names between tables, as rows for an alias file
    """

    places: pd.DataFrame
    place_of_rows: list[Array]
    suggested_aliases: pd.DataFrame


@dataclass(frozen=True)
class _Table:
    label: str
    levels: list[str]
    keys: pd.DataFrame


def build_hierarchy(tables: Sequence[Keyed], study: Study, notes: Notes) -> Hierarchy:
    """Find which rows of which tables are of one place, level by level from the top."""
    levels = level_names(tables, study)
    paths = _all_paths(tables, study, levels, notes)
    depth = np.sum([paths[level].array != "" for level in range(len(levels))], axis=0)
    tiers, place = [_nation(paths[depth == 0], study)], np.zeros(len(paths), dtype=np.int64)
    near_names: list[NearName] = []
    for level in range(len(levels)):
        inside = depth > level
        own_name = paths["name"].where(depth == level + 1, "")
        own = {"authority": paths["authority"], "year": paths["year"], "parent": place, "unit": paths[level]}
        rows = pd.DataFrame(own | {"name": own_name}, copy=False)
        rows, above = rows if inside.all() else rows[inside], sum(map(len, tiers))
        number, near = unite(rows, _identify(rows, notes), near_names)
        number, renumbered = _in_order(rows, number)
        near_names += [pair.renumbered(renumbered + above) for pair in near]
        tiers.append(_tier(rows, number, level + 1))
        place[inside] = number + above
    places = pd.concat(tiers, ignore_index=True)
    place_of_rows = [place[paths["table"] == position] for position in range(len(tables))]
    labels = [table.label for table in tables]
    headings = [table.levels for table in tables if len(table.levels) == len(levels)]
    nouns = list(map(plural_noun, levels, *headings))
    suggested = report_differences(labels, place_of_rows, places, near_names, nouns, notes)
    return Hierarchy(places, place_of_rows, suggested)


def _all_paths(tables: Sequence[Keyed], study: Study, levels: list[str], notes: Notes) -> pd.DataFrame:
    """Every row of every table: a key for each level, name, year, table, and authority (0 the highest)."""
    order, aliases = by_authority(tables), study_aliases(study)
    tables = [_Table(table.label, table.levels, respelt(table, aliases)) for table in tables]
    frames = []
    for position, (table, settings) in enumerate(zip(tables, study.table, strict=True)):
        paths = full_paths(table, tables[order[0]], levels, settings.level, notes)
        about = {"name": table.keys["name"], "year": table.keys["year"]}
        frames.append(paths.assign(**about, table=position, authority=order.index(position)))
    return pd.concat(frames, ignore_index=True)


def _nation(rows: pd.DataFrame, study: Study) -> pd.DataFrame:
    names = rows.sort_values("authority", kind="stable")["name"]
    label = next((name for name in names if name), "")
    name = study.country or label or UNNAMED_NATION
    return pd.DataFrame([{"unit": label or NATIONAL, "name": name, "parent": -1, "depth": 0}])


def _identify(rows: pd.DataFrame, notes: Notes) -> Array:
    """A number for each place. Spellings that differ are one place, unless one table lists both at once."""
    codes, distinct = pd.factorize(rows["unit"])
    spellings = pd.Series(distinct)
    form = loose = pd.factorize(forms.plain(spellings))[0]
    if loose.max(initial=-1) + 1 < len(spellings):
        strict = pd.factorize(forms.fold(spellings))[0]
        seen = rows.assign(loose=loose[codes], strict=strict[codes])
        clash = seen.groupby(["authority", "year", "parent", "loose"])["strict"].transform("nunique") > 1
        if clash.any():
            notes.warn(Message("places.look_alike", names=sorted(rows["unit"][clash].unique())))
        form = np.where(np.isin(loose, seen["loose"][clash]), len(spellings) + strict, loose)
    return pd.factorize(rows["parent"].to_numpy() * 2 * len(spellings) + form[codes])[0]


def _in_order(rows: pd.DataFrame, number: Array) -> tuple[Array, Array]:
    """Number the places by parent, then key. Returns each row's new number, and each old number's."""
    codes, spellings = pd.factorize(rows["unit"])
    rank = np.argsort(forms.natural_order(pd.Series(spellings)))
    first = np.full(number.max(initial=-1) + 1, np.iinfo(np.int64).max)
    np.minimum.at(first, number, rows["parent"].to_numpy() * len(spellings) + rank[codes])
    renumbered = np.unique(first, return_inverse=True)[1]
    return renumbered[number], renumbered


def _tier(rows: pd.DataFrame, number: Array, depth: int) -> pd.DataFrame:
    places, firsts = np.unique(number, return_index=True)
    unit, name = (_usual_spelling(rows, column, number).reindex(places) for column in ("unit", "name"))
    parent = rows["parent"].to_numpy()[firsts]
    return pd.DataFrame({"unit": unit, "name": name.fillna(unit), "parent": parent, "depth": depth})


def _usual_spelling(rows: pd.DataFrame, column: str, number: Array) -> pd.Series:
    """Each place's commonest spelling in the fullest table that has it."""
    is_written = (rows[column] != "").to_numpy()
    texts = rows[column][is_written].set_axis(number[is_written])
    first = texts[~texts.index.duplicated()]
    if len(first) == len(texts) or first.reindex(texts.index).equals(texts):
        return first
    authority = rows["authority"].to_numpy()[is_written]
    seen = pd.DataFrame({"place": texts.index, "authority": authority, "text": texts.array})
    seen = seen.value_counts().reset_index()
    seen = seen.sort_values(["authority", "count", "text"], ascending=[True, False, False])
    return seen.drop_duplicates("place").set_index("place")["text"]
