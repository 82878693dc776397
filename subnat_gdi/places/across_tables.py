"""Matches the places of one table with another's, and says which are left."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Location, Message, Notes, Remedy
from subnat_gdi.messages.terms import counted
from subnat_gdi.places import forms
from subnat_gdi.places.aliases import alias_rows
from subnat_gdi.places.levels import Keyed
from subnat_gdi.places.matching import match
from subnat_gdi.places.pairing import UNPAIRED, Pairing, label_of, place_list
from subnat_gdi.places.suggestions import suggest
from subnat_gdi.text.names import bare, plain

# Tables often cover different places, so a likeness must be stronger than with polygons.
_LOWEST_SCORE = 60
_MOST_IN_A_REMEDY = 5


class NearName(NamedTuple):
    """A place that may be one that a fuller table spells otherwise."""

    place: int
    other: int
    score: int

    def renumbered(self, numbers: Array) -> Self:
        return self._replace(place=int(numbers[self.place]), other=int(numbers[self.other]))


def respelt(table: Keyed, aliases: pd.DataFrame) -> pd.DataFrame:
    """A table's keys, with each name that an alias confirms as another's replaced by that one."""
    keys, aliases = table.keys, aliases[aliases["same_as"] != ""]
    if aliases.empty:
        return keys
    keys, levels = keys.copy(), list(range(len(table.levels)))
    # A parent may be given by the name that it had, or by the one that an alias gives it.
    ancestors: list[pd.Series] = []
    for column in [*levels, "name"]:
        before = forms.plain(keys[column])
        for alias in aliases[forms.plain(aliases["name"]).isin(before)].itertuples():
            fits = before == plain(alias.name)
            if alias.parent and len(levels) > 1:
                fits &= np.any([above == plain(alias.parent) for above in ancestors], axis=0)
            keys.loc[fits, column] = alias.same_as
        if column in levels[:-1]:
            ancestors += [before, forms.plain(keys[column])]
    return keys


def unite(rows: pd.DataFrame, number: Array, near_parents: list[NearName]) -> tuple[Array, list[NearName]]:
    """Give one number to the places that the matcher finds in several tables.

    Parameters
    ----------
    rows
        Those of one level: parent, unit, name, and their table's authority.
    number
        Each row's place, so far.
    near_parents
        Suggestions from the levels above. Their children are compared too, so that one round confirms both.
    """
    authority, near_names = rows["authority"].to_numpy(), []
    likely_parent = {near.place: near.other for near in near_parents}
    for table in np.unique(authority)[1:]:
        is_own, is_fuller = authority == table, authority < table
        ours = _listed(rows, number, is_own & ~np.isin(number, number[is_fuller]), likely_parent)
        theirs = _listed(rows, number, is_fuller & ~np.isin(number, number[is_own]), likely_parent)
        if ours.empty or theirs.empty:
            continue
        pairing = Pairing(ours, theirs, theirs["name"][theirs["name"] != theirs["key"]])
        match(pairing, codes_cross_parents=False)
        is_paired = pairing.unit_of != UNPAIRED
        united = np.arange(number.max() + 1)
        united[ours["number"].to_numpy()[pairing.unit_of[is_paired]]] = theirs["number"][is_paired]
        number = united[number]
        for unit, target, score in suggest(pairing, across_parents=False).to_numpy():
            if score >= _LOWEST_SCORE:
                near_names.append(NearName(ours["number"][unit], theirs["number"][target], score))
    return number, near_names


def _listed(rows: pd.DataFrame, number: Array, among: Array, likely_parent: dict[int, int]) -> pd.DataFrame:
    chosen = rows.assign(number=number)[among].sort_values(["authority", "parent", "unit", "name"])
    chosen = chosen.drop_duplicates("number").rename(columns={"unit": "key"})
    return place_list(
        chosen["key"],
        name=label_of(chosen),
        number=chosen["number"],
        scope=chosen["parent"],
        likely_scope=chosen["parent"].replace(likely_parent),
    )


def report_differences(
    labels: list[str],
    place_of_rows: list[Array],
    places: pd.DataFrame,
    near_names: list[NearName],
    nouns: list[str],
    notes: Notes,
) -> pd.DataFrame:
    """Warn of places that the largest table lacks. Returns the near names, as rows for an alias file.

    A state that it lacks is named as a state, and its districts are not listed.
    """
    if len(labels) == 1:
        return alias_rows()
    parent, names = places["parent"].to_numpy().clip(0), places["name"].to_numpy()
    has_place = [_with_ancestors(own, parent, len(nouns)) for own in place_of_rows]
    largest = int(np.argmax([has.sum() for has in has_place]))
    # Children that are spelt alike will join as soon as their parents do.
    near_names = [near for near in near_names if bare(names[near.place]) != bare(names[near.other])]
    for label, has in zip(labels, has_place, strict=True):
        is_lacking = has & ~has_place[largest] & has_place[largest][parent]
        for depth, lacking in places[is_lacking].groupby("depth"):
            what = counted(len(lacking), nouns[depth - 1])
            renames = _renames(lacking.index, near_names, places)
            notes.warn(_lacking(label, labels[largest], what, lacking["name"], renames))
    place, other, score = np.array(near_names, dtype=int).reshape(-1, 3).T
    return alias_rows(
        name=names[place],
        parent=np.where(parent[place] > 0, places["unit"].to_numpy()[parent[place]], ""),
        score=score,
        same_as=names[other],
    ).drop_duplicates(["name", "parent"])


def _with_ancestors(own: Array, parent: Array, levels: int) -> Array:
    has = np.zeros(len(parent), dtype=bool)
    has[own] = True
    for _ in range(levels):
        has[parent[has]] = True
    return has


def _renames(lacking: pd.Index, near_names: list[NearName], places: pd.DataFrame) -> dict[str, str]:
    """For each lacking place's key, the name that it may have in the other table."""
    counterpart = {near.other: near.place for near in near_names} | {n.place: n.other for n in near_names}
    return {places["unit"][own]: places["name"][counterpart[own]] for own in lacking if own in counterpart}


def _lacking(label: str, other: str, what: Message, names: pd.Series, renames: dict[str, str]) -> Message:
    advice, remedies = Message("tables.use_rename"), []
    if renames:
        pairs = [Message("tables.near_name", name=old, other=new) for old, new in renames.items()]
        advice = Message("tables.confirm_near_names", pairs=pairs)
    if 0 < len(renames) <= _MOST_IN_A_REMEDY:
        changes = {("table", "rename", old): new for old, new in renames.items()}
        remedies.append(Remedy(Message("tables.take_near_names"), changes))
    return Message(
        "tables.lacking",
        at=Location(label),
        remedies=remedies,
        count=len(names),
        names=names,
        what=what,
        other=other,
        advice=advice,
    )
