"""Gives each listed place its path: a unit's in full, a total's up to its own level, the nation's empty."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.reading.cells import labels
from subnat_gdi.reading.observations import Observations
from subnat_gdi.reading.read.listing import Listing
from subnat_gdi.reading.read.names import PlaceNames
from subnat_gdi.reading.read.sections import section_paths
from subnat_gdi.reading.recipe import Recipe
from subnat_gdi.reading.sheet import firsts, numbered
from subnat_gdi.text.choices import did_you_mean
from subnat_gdi.text.names import plain


@dataclass(eq=False)
class PlacePaths:
    """For each listed place:

    paths        its key at each level
    typed_paths  the same without the levels of `sections`
    left_out     whether the recipe leaves it out
    is_section   whether `sections` names it
    """

    listing: Listing
    paths: Array
    typed_paths: Array
    left_out: Array
    is_section: Array

    @cached_property
    def depth(self) -> Array:
        """How many levels each place's path has. Those that are left out have -1."""
        return np.where(self.left_out, -1, (self.paths != "").sum(axis=1))

    @property
    def is_unit(self) -> Array:
        return (self.paths[:, -1] != "") & ~self.left_out

    @property
    def is_nation(self) -> Array:
        return self.depth == 0

    @cached_property
    def families(self) -> Array:
        """A number that is shared by the places that lie in the same parent of the lowest level."""
        return numbered([np.zeros(len(self.paths)), *self.paths[:, :-1].T])

    @cached_property
    def roots(self) -> Array:
        """The places that lie in no other listed place but the nation. Together they make it up, once."""
        inside = self.depth <= 0
        for depth in range(1, self.paths.shape[1]):
            if (is_own := (self.depth == depth) & ~inside).any():
                path = numbered(list(self.paths[:, :depth].T))
                inside |= np.isin(path, path[is_own & self.has_figures]) & (self.depth > depth)
                inside |= is_own & (~self.has_figures | pd.Index(np.where(is_own, path, -1)).duplicated())
        return np.flatnonzero(~inside)

    @cached_property
    def has_figures(self) -> Array:
        listing = self.listing
        return np.bincount(listing.place_of, _has_figures(listing.listed), len(self.paths)) > 0

    @cached_property
    def childless_roots(self) -> Array:
        """The places that share their outermost level with no other, or have none."""
        is_listed = self.depth > 0
        outermost = numbered([np.where(is_listed, self.paths[:, 0], "")])
        is_alone = np.bincount(outermost)[outermost] == 1
        return np.flatnonzero(is_listed & (is_alone | (self.paths[:, 0] == "") | (self.paths.shape[1] == 1)))


@dataclass(eq=False)
class Placed:
    """`kept` are the listed entries that the observations have; `spare` are second totals of one place."""

    arrangement: PlacePaths
    observations: Observations
    kept: Array
    spare: Array

    @property
    def listing(self) -> Listing:
        return self.arrangement.listing


def arrange(listing: Listing, recipe: Recipe) -> PlacePaths:
    names, file = listing.names, listing.listed.label
    left_out = names.marking(recipe.not_places)
    typed, is_nation = paths_of(names, recipe, file)
    if not recipe.sections:
        return PlacePaths(listing, typed, typed, left_out, np.zeros(len(names), dtype=bool))
    if taken := set(recipe.sections) & set(listing.listed.levels):
        raise InputError(Message("layout.section_name_taken", file=file, level=min(taken)))
    inner, is_section = section_paths(
        names, typed[:, -1], listing.place_of, is_nation | left_out, recipe, file
    )
    # A heading with no figures has no row in the results to give its code a name, so it goes by the name.
    is_line = np.bincount(listing.place_of, listing.table.rows.has_figures[listing.row_of], len(names)) == 0
    lines = np.flatnonzero(is_section & is_line & (names.shown != names.labels))
    if len(set(names.shown[lines])) == len(lines) > 0:
        named = dict(zip(names.labels[lines], names.shown[lines], strict=True))
        inner[:, :-1] = [[named.get(key, key) for key in path] for path in inner[:, :-1]]
    return PlacePaths(listing, np.hstack([typed[:, :-1], inner]), typed, left_out, is_section)


def place_entries(arrangement: PlacePaths, recipe: Recipe) -> Placed:
    listing, paths = arrangement.listing, arrangement.paths
    listed, place = listing.listed, listing.place_of
    is_kept = ~arrangement.left_out[place]
    if arrangement.is_section.any():
        is_kept &= ~arrangement.is_section[place] | listing.table.rows.has_figures[listing.row_of]
    levels = [*listed.levels[:-1], *recipe.sections, listed.levels[-1]]
    keys = _keys(listing, paths, recipe)
    same = _first_totals(listing, keys, paths, is_kept)
    kept = np.flatnonzero(is_kept & (same == np.arange(len(keys))))
    figures, spare = dict(listed.figures), set[int]()
    if len(kept) < len(keys):
        number = np.full(len(keys), -1)
        number[kept] = np.arange(len(kept))
        for key, frame in listed.figures.items():
            frame = frame[is_kept[frame.index]].sort_index()
            is_spare = pd.Index(same[frame.index]).duplicated()
            spare |= set(frame.index[is_spare])
            figures[key] = frame[~is_spare].set_axis(number[same[frame.index[~is_spare]]])
        keys = keys.take(kept).reset_index(drop=True)
    observations = replace(listed, levels=levels, keys=keys, figures=figures)
    return Placed(arrangement, observations, kept, np.array(sorted(spare), dtype=int))


def paths_of(names: PlaceNames, recipe: Recipe, file: str) -> tuple[Array, Array]:
    """The paths that the columns of places give, and which places are named as the nation.

    1. A place with a name but no code goes by its name, unless that is its parent's.
    2. The nation's path is empty.
    3. A parent that is listed as a unit of nothing, or of the nation, moves up to its own level.
    4. A total's key is blank.
    """
    paths, name, unit = names.typed[:, :-1].copy(), names.typed[:, -1], names.levels[-1]
    uncoded = np.flatnonzero((paths[:, unit] == "") & (name != "") & (paths[:, :unit] != "").all(axis=1))
    uncoded = uncoded[[plain(name[at]) not in map(plain, paths[at]) for at in uncoded]]
    paths[uncoded, unit] = name[uncoded]
    is_nation = np.zeros(len(names), dtype=bool)
    if recipe.national:
        is_nation[_national(names, recipe.national, file)] = True
    if unit == 1:
        at_top = (paths[:, 0] == "") | names.marking([*filter(None, [recipe.national]), *recipe.totals], 0)
        parents = set(paths[~at_top, 0]) if at_top.any() else set()
        for at in np.flatnonzero(at_top & ~is_nation):
            if own := parents & {paths[at, 1], name[at]}:
                paths[at] = min(own), ""
    paths[is_nation] = ""
    for level in reversed(names.levels) if recipe.totals else ():
        is_last = (paths[:, level + 1 :] == "").all(axis=1) & (paths[:, level] != "")
        is_typed = (paths[:, level] == names.typed[:, level]) | (level == unit)
        paths[is_last & is_typed & names.marking(recipe.totals, level), level] = ""
    return paths, is_nation


def _national(names: PlaceNames, label: str, file: str) -> Array:
    found = names.bearing(label, first_use=True)
    if not len(found):
        hint = did_you_mean(label, [*names.labels, *names.shown])
        raise InputError(Message("layout.no_national", file=file, name=label, hint=hint))
    # A capital may share the country's name; the national row is then the one outside any parent.
    outside = found[[plain(key) in ("", plain(label)) for key in names.typed[found, 0]]]
    return outside if len(outside) else found


def _has_figures(listed: Observations) -> Array:
    found = np.zeros(len(listed.keys), dtype=bool)
    for frame in listed.figures.values():
        for field in frame.columns.intersection(["value", "count"]) if not found.all() else ():
            found[frame.index] |= ~np.isnan(frame[field].to_numpy())
    return found


def _keys(listing: Listing, paths: Array, recipe: Recipe) -> pd.DataFrame:
    listed, names, place = listing.listed, listing.names, listing.place_of
    keys, last = listed.keys.copy(deep=False), names.levels[-1]
    if not np.array_equal(paths, names.typed[:, :-1]):
        levels = {n: pd.array(own, dtype="str").take(place) for n, own in enumerate(paths.T)}
        placed = pd.DataFrame(levels)
        is_as_typed = (paths[:, -1] == names.typed[:, last])[place]
        placed[len(levels) - 1] = keys[last].where(is_as_typed, placed[len(levels) - 1])
        keys = pd.concat([placed, keys.drop(columns=list(names.levels))], axis=1)
    is_total, is_nation = paths[:, -1] == "", (paths == "").all(axis=1)
    if is_total.any():
        # A parent takes its name from its row only if the row is its own, and not one called "Total".
        is_nameless = is_total.copy()
        is_nameless[is_total] = list(map(labels.is_total, names.typed[is_total, -1]))
        # One of the nation's rows may have no label, and another its name.
        new = np.where(
            is_nation, np.where(names.shown == "", max(names.shown[is_nation], default=""), names.shown), ""
        )
        keys["name"] = keys["name"].mask((is_nation | is_nameless)[place], pd.Series(new[place], dtype="str"))
    for key, column in zip(listed.group_keys, listed.groups, strict=True):
        if all_of := [
            x for name, own in recipe.everyone.items() if plain(name) == plain(column) for x in own
        ]:
            keys[key] = keys[key].mask(keys[key].isin(all_of), "")
    return keys


def _first_totals(listing: Listing, keys: pd.DataFrame, paths: Array, is_kept: Array) -> Array:
    """Each entry itself or, for a further total of one place under another label, the first such total.

    They become one entry, which has the first one's figure wherever both have one.
    """
    first, place = np.arange(len(keys)), listing.place_of
    groups, is_total = (
        [listing.listed.keys[key] for key in listing.listed.group_keys],
        (paths[:, -1] == "")[place],
    )
    for typed in groups:
        # A blank and a word such as "Total" may both mean everyone.
        is_everyone = keys[typed.name] == ""
        if typed[is_everyone].nunique() > 1:
            is_total = is_total | is_everyone.to_numpy()
    totals = np.flatnonzero(is_total & is_kept)
    if len(totals) > 1:
        own = keys.take(totals)
        same = numbered([own[key] for key in (*range(paths.shape[1]), "year", *listing.listed.group_keys)])
        is_renamed = ~pd.Index(
            numbered([same, *listing.names.typed[place[totals]].T, *(typed.take(totals) for typed in groups)])
        ).duplicated()
        first[totals[is_renamed]] = totals[firsts(same)][same[is_renamed]]
    return first
