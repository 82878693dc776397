"""The levels of a study, and where each table's units stand among them."""

from collections.abc import Sequence
from typing import Protocol

import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message, Notes, Remedy
from subnat_gdi.places import forms
from subnat_gdi.places.matching import match
from subnat_gdi.places.pairing import Pairing, label_of, place_list
from subnat_gdi.places.suggestions import suggest
from subnat_gdi.study import Study
from subnat_gdi.text.choices import choose
from subnat_gdi.text.names import fold

NATIONAL = "national"


class Keyed(Protocol):
    """A table as it was read. `keys` has a column 0, 1, ... for each of its `levels`, then name and year."""

    @property
    def label(self) -> str: ...
    @property
    def levels(self) -> list[str]: ...
    @property
    def keys(self) -> pd.DataFrame: ...


def by_authority(tables: Sequence[Keyed]) -> list[int]:
    """The tables' positions, the fullest first, then the latest. The first one's spellings prevail."""
    if len(tables) == 1:
        return [0]

    def rank(position: int) -> tuple[object, ...]:
        table = tables[position]
        paths = table.keys[list(range(len(table.levels)))].drop_duplicates()
        units = paths[len(table.levels) - 1]
        years = table.keys["year"].drop_duplicates().astype("str").str.extract(r"(\d{4})")[0]
        latest_year = max(map(int, years.dropna()), default=0)
        size = (len(table.levels), len(paths), latest_year)
        in_capitals = units.str.isupper().mean() > 0.5
        return *(-number for number in size), in_capitals, table.levels, sorted(units), table.label

    return sorted(range(len(tables)), key=rank)


def fullest(tables: Sequence[Keyed]) -> int:
    """The position of the table that has the most levels and, of those, the most places."""
    return by_authority(tables)[0]


def level_names(tables: Sequence[Keyed], study: Study) -> list[str]:
    """The levels below the nation, named by the study or else after the fullest table's columns."""
    columns = tables[fullest(tables)].levels
    if study.levels and len(study.levels) != len(columns):
        raise InputError(Message("levels.wrong_number", count=len(study.levels), columns=columns))
    names = study.levels or [f"{name} level" if name == NATIONAL else name for name in columns]
    if len({NATIONAL, *names}) <= len(names):
        raise InputError(Message("levels.same_name", names=names, national=NATIONAL))
    return names


def full_paths(
    table: Keyed, reference: Keyed, levels: list[str], level: str | None, notes: Notes
) -> pd.DataFrame:
    """A key for each of the study's levels, for each row of a table.

    A table that names fewer levels than the reference borrows its units' ancestors from it.
    """
    own = table.keys[list(range(len(table.levels)))]
    if len(table.levels) == len(levels):
        return own
    at = Location(table.label)
    last = (
        levels.index(choose(level, levels, Message("what.level"))) if level else _best_level(table, reference)
    )
    offset = last - (len(table.levels) - 1)
    if offset < 0:
        raise InputError(Message("levels.too_many_parents", at=at, level=level))
    notes.remark(Message("levels.taken_as", at=at, level=levels[last]))
    paths = own.rename(columns=lambda column: column + offset)
    paths = paths.reindex(columns=range(len(levels)), fill_value="")
    if offset:
        is_named = own[0] != ""
        ancestors = _ancestors(table, reference, offset)
        paths.loc[is_named, list(ancestors)] = ancestors.loc[own[0][is_named]].to_numpy()
    return paths.astype("str")


def _best_level(table: Keyed, reference: Keyed) -> int:
    """The reference's level whose heading, keys or names are most like those of the table's units."""
    lowest = len(table.levels) - 1
    ours = set(forms.bare(table.keys[lowest])) - {""}

    def likeness(depth: int) -> float:
        columns = [depth, "name"] if depth == len(reference.levels) - 1 else [depth]
        lists = [set(forms.bare(reference.keys[column])) - {""} for column in columns]
        shared = max(len(ours & theirs) / max(1, len(ours | theirs)) for theirs in lists)
        return shared + (fold(table.levels[-1]) == fold(reference.levels[depth]))

    return max(range(lowest, len(reference.levels)), key=likeness)


def _ancestors(table: Keyed, reference: Keyed, depth: int) -> pd.DataFrame:
    """The reference's keys above `depth`, indexed by the table's outermost keys."""
    path = list(range(depth + 1))
    known = reference.keys[reference.keys[depth] != ""].drop_duplicates(path)
    known = known[~known[path].apply(forms.plain).duplicated()].reset_index(drop=True)
    names = known["name"] if depth == len(reference.levels) - 1 else pd.Series("", known.index)
    lineage = known[path[:-1]].apply(forms.plain).agg("\n".join, axis=1)
    keys = table.keys[0][table.keys[0] != ""].drop_duplicates()
    # One place may be spelt in several ways down a table.
    spellings = keys.groupby(forms.plain(keys), sort=False)
    units = place_list(spellings.first(), name=spellings.first())
    pairing = Pairing(units, place_list(known[depth], name=names, parent=lineage), names[names != ""])
    match(pairing, codes_cross_parents=False)
    if len(pairing.unpaired_units()):
        raise InputError(_without_parent(pairing, table, reference))
    found = known[path[:-1]].groupby(pairing.unit_of).first()
    return found.loc[spellings.ngroup()].set_axis(keys)


def _without_parent(pairing: Pairing, table: Keyed, reference: Keyed) -> Message:
    near = suggest(pairing)
    near = near[~near["unit"].isin(pairing.unit_doubts)]
    ours, theirs = pairing.units["key"][near["unit"]], label_of(pairing.targets)[near["target"]]
    renames = {("table", "rename", old): new for old, new in zip(ours, theirs, strict=True)}
    return Message(
        "levels.no_parent",
        at=Location(table.label),
        remedies=[Remedy(Message("tables.take_near_names"), renames)] if renames else [],
        count=len(pairing.unpaired_units()),
        names=pairing.unpaired_units()["key"],
        other=reference.label,
    )
