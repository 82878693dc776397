"""Joins places to polygons, and accounts for every one of each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from subnat_gdi.arrays import Array
from subnat_gdi.errors import listing, quoted
from subnat_gdi.geography import columns
from subnat_gdi.geography.account import account_of
from subnat_gdi.geography.boundaries import Features
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Notes
from subnat_gdi.panel.model import Panel
from subnat_gdi.places.aliases import COLUMNS, apply_aliases, read_aliases
from subnat_gdi.places.matching import SHAPE_ADRIFT, UNIT_ADRIFT, Matching, has_codes, match
from subnat_gdi.places.suggestions import shape_label, suggest
from subnat_gdi.study import Boundaries
from subnat_gdi.text.names import plain, unpadded, words

_GOOD_FIT = 0.9


@dataclass(frozen=True)
class Join:
    """
    depth    the level that the polygons are of
    account  join.csv
    aliases  the aliases given and those suggested, or nothing if there is nothing to suggest
    shapes   geometry, label, joined, and place: the unit or, for a polygon with no data, its parent or -1
    """

    depth: int
    account: pd.DataFrame
    aliases: pd.DataFrame
    shapes: pd.DataFrame

    @property
    def unjoined_units(self) -> pd.DataFrame:
        return self.account[(self.account["unit"] != "") & (self.account["status"] != "matched")]

    @property
    def unjoined_polygons(self) -> pd.DataFrame:
        return self.account[self.account["unit"] == ""]


def _units(panel: Panel, depth: int, with_ancestors: bool) -> pd.DataFrame:
    places = panel.places[panel.places["depth"] == depth]
    units = pd.DataFrame({"place": places.index, "key": places["unit"].array, "name": places["name"].array})
    above = panel.places.iloc[places["parent"]]
    units["parent_key"], units["parent"] = (
        above[name].array if depth > 1 else "" for name in ("unit", "name")
    )
    if with_ancestors:
        lines = [
            panel.places[name].take(panel.ancestors(d)[places.index])
            for d in range(1, depth)
            for name in ("unit", "name")
        ]
        units["ancestors"] = [set(map(plain, texts)) for texts in zip(*lines, strict=True)] or [set()] * len(
            units
        )
    return units.assign(scope=0, home=0)


def _level_fit(panel: Panel, depth: int, texts: pd.Series) -> float:
    places = panel.places[panel.places["depth"] == depth]
    by_key = columns.overlap(texts, places["unit"])
    return by_key if by_key > _GOOD_FIT else max(by_key, columns.overlap(texts, places["name"]))


def _choose_depth(panel: Panel, keys: pd.Series, settings: Boundaries) -> int:
    """The level that the polygons are of: the lowest, unless their keys fit a higher one better."""
    if settings.level:
        return max(1, panel.depth_of(settings.level))
    deepest = max(1, int(panel.places["depth"].max()))
    if deepest == 1 or _level_fit(panel, deepest, keys) > _GOOD_FIT:
        return deepest
    return max(range(deepest, 0, -1), key=lambda depth: _level_fit(panel, depth, keys))


def _scope_by_parent(
    panel: Panel, depth: int, units: pd.DataFrame, shapes: pd.DataFrame, aliases: pd.DataFrame
) -> tuple[set[int], pd.DataFrame]:
    """Match the parents, and set the scope and home of units and shapes by them.

    Returns the aliases that were used, and those to suggest.
    """
    level = max(range(depth - 1, 0, -1), key=lambda above: _level_fit(panel, above, shapes["parent"]))
    own_parent, texts = pd.factorize(shapes["parent"])
    theirs = pd.DataFrame({"key": texts, "name": "", "parent": "", "scope": 0, "home": 0})
    parents = Matching(_units(panel, level, not aliases.empty), theirs)
    used = apply_aliases(parents, aliases)
    match(parents)
    near, guess = suggest(parents), parents.unit_of.copy()
    guess[near["shape"]] = near["unit"]
    place_of = np.append(parents.units["place"], SHAPE_ADRIFT)
    shapes["scope"], shapes["home"] = place_of[parents.unit_of[own_parent]], place_of[guess[own_parent]]
    units["home"] = panel.ancestors(level)[units["place"]]
    units["scope"] = units["home"].where(units["home"].isin(shapes["scope"]), UNIT_ADRIFT)
    return used, _alias_rows(parents, near)


def _identities(attributes: Sheet, units: pd.DataFrame, settings: Boundaries, notes: Notes) -> pd.DataFrame:
    """Each polygon's key, name and parent. The last two are looked for if the study does not name them."""
    key = attributes.column(settings.unit)
    name, parent = (given and attributes.column(given) for given in (settings.name, settings.parent))
    if not name and has_codes(units) and (units["name"] != units["key"]).any():
        name = columns.find_name_column(attributes, units["name"], [key, parent])
    if not parent and units["parent"].any():
        parent = columns.find_parent_column(attributes, units["parent"], [key, name])
    if checks := list(filter(None, [name, parent])):
        notes.remark(f'{attributes.label}: joined on "{key}", and checked against {quoted(checks)}.')
    found = {"key": key, "name": name, "parent": parent}
    return pd.DataFrame({role: attributes.cells[column] if column else "" for role, column in found.items()})


def join(panel: Panel, features: Features, settings: Boundaries, notes: Notes) -> Join:
    attributes, aliases = features.attributes, read_aliases(settings.aliases)
    key = attributes.column(settings.unit)
    depth = _choose_depth(panel, attributes.cells[key], settings)
    units = _units(panel, depth, not aliases.empty)
    texts = _identities(attributes, units, settings, notes)
    shape_of = texts.groupby(list(texts), sort=False).ngroup().to_numpy()
    shapes = texts.drop_duplicates(ignore_index=True).assign(scope=0, home=0, polygons=np.bincount(shape_of))
    scoped = depth > 1 and bool(shapes["parent"].any())
    used, for_parents = _scope_by_parent(panel, depth, units, shapes, aliases) if scoped else (set(), None)

    matching = Matching(units, shapes)
    used |= apply_aliases(matching, aliases)
    match(matching)
    _refuse_namesakes(matching, features, shape_of, key, scoped)
    _report(matching, aliases.drop(index=list(used)), notes)
    near = suggest(matching)
    proposed = pd.concat([aliases.assign(score=np.nan), for_parents, _alias_rows(matching, near)])
    return Join(
        depth,
        account_of(matching, near),
        proposed if len(near) else proposed[:0],
        _dissolve(matching, features.geometry, shape_of),
    )


def _alias_rows(matching: Matching, near: pd.DataFrame) -> pd.DataFrame:
    ours, theirs = matching.units.loc[near["unit"]], matching.shapes.loc[near["shape"]]
    values = [ours["name"], shape_label(theirs), ours["parent"], theirs["parent"], near["score"]]
    return pd.DataFrame(
        {name: column.array for name, column in zip([*COLUMNS, "score"], values, strict=True)}
    )


def _refuse_namesakes(
    matching: Matching, features: Features, shape_of: Array, key: str, scoped: bool
) -> None:
    """Polygons that share a name are one place's parts only if nothing says that they are two places."""
    shapes = matching.shapes
    shared = shapes[(shapes["polygons"] > 1) & (matching.unit_of >= 0) & (matching.method != "alias")]
    if len(shared) > len(shapes) / 2:
        return
    strays = [(set(words(unit.name)), unit.scope) for unit in matching.unpaired_units()[:5000].itertuples()]
    for shape in shared[~shared["key"].map(unpadded).str.contains(r"\d")].itertuples():
        rows = np.flatnonzero(shape_of == shape.Index)
        hulls = shapely.convex_hull(features.geometry[rows])
        apart = shapely.GeometryCollection(list(hulls)).convex_hull.area > 2 * shapely.area(hulls).sum()
        apart = apart and shapely.union_all(hulls).geom_type != "Polygon"
        differ = len(features.attributes.cells.iloc[rows].drop(columns=key).drop_duplicates()) > 1
        rival = any(set(words(shape.key)) <= name and scope == shape.scope for name, scope in strays)
        if differ and (rival or (apart and not scoped)):
            pair = pd.DataFrame({"unit": [matching.unit_of[shape.Index]], "shape": [shape.Index]})
            matching.refuse(
                pair,
                "separate polygons share this name; give --boundary-parent, "
                "or an alias if they are one place",
            )
            matching.pair(pair.assign(unit=-1), "")


def _report(matching: Matching, idle_aliases: pd.DataFrame, notes: Notes) -> None:
    if len(idle_aliases):
        pairs = (f'"{a.name}" → "{a.boundary_name}" (row {a.Index})' for a in idle_aliases.itertuples())
        # A shared alias file has many rows that a given table does not need.
        say = notes.warn if len(matching.unpaired_units()) else notes.remark
        say(f"These aliases fit no unit or no polygon: {listing(pairs, 5)}.")
    disputes = {shape: doubt for shape, doubt in matching.shape_doubts.items() if doubt.startswith("code ")}
    for painted, outcome in ((False, "not painted"), (True, "painted by code, so check them")):
        found = [doubt for shape, doubt in disputes.items() if (matching.unit_of[shape] >= 0) == painted]
        if found:
            notes.warn(
                f"Codes match but names or parents disagree; {outcome} ({len(found)} in join.csv): "
                f"{listing(found, 3)}."
            )


def _dissolve(matching: Matching, geometry: Array, shape_of: Array) -> pd.DataFrame:
    shapes, paired = matching.shapes, matching.unit_of >= 0
    place = np.where(
        paired,
        np.append(matching.units["place"], -1)[matching.unit_of],
        np.where(shapes["scope"] > 0, shapes["scope"], -1),
    )
    owner = np.where(paired, matching.unit_of, len(matching.units) + shapes.index)[shape_of]
    _, first, slot, parts = np.unique(owner, return_index=True, return_inverse=True, return_counts=True)
    merged, order, ends = geometry[first], np.argsort(slot, kind="stable"), np.cumsum(parts)
    for row in np.flatnonzero(parts > 1):
        merged[row] = shapely.union_all(geometry[order[ends[row] - parts[row] : ends[row]]])
    kept = shape_of[first]
    frame = pd.DataFrame(
        {
            "geometry": merged,
            "place": place[kept],
            "joined": paired[kept],
            "label": shape_label(shapes).array.take(kept),
        }
    )
    return frame[~shapely.is_empty(merged)].reset_index(drop=True)


def neighbours(joined: Join) -> Array:
    """Two rows of places that touch, each pair both ways round."""
    shapes = joined.shapes[joined.shapes["joined"]]
    geometry = shapes["geometry"].to_numpy()
    # Real borders are seldom drawn exactly on each other.
    reach = np.sqrt(np.median(shapely.area(geometry))) / 200 if len(geometry) else 0
    pairs = shapely.STRtree(geometry).query(geometry, predicate="dwithin", distance=reach)
    return shapes["place"].to_numpy()[pairs[:, pairs[0] != pairs[1]]]
