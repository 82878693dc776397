"""The shapes that a map draws: one for each unit, and one for each place that has no data."""

import numpy as np
import pandas as pd
import shapely

from subnat_gdi.arrays import Array
from subnat_gdi.geography.display import typical_size
from subnat_gdi.messages import Message, Notes
from subnat_gdi.places.pairing import UNPAIRED, Pairing, label_of

NO_PLACE = -1
# The share of a shape's area under others at which it would vanish if they were cut out of it.
_WHOLLY_COVERED = 0.95
_SHORTEST_NESTED_CODE = 4
_MOST_LOCATED = 2000
_ENCLOSED = 0.8


def dissolved(geometry: Array, group: Array) -> tuple[Array, Array]:
    """The union of each group's shapes, in the order of the groups, and the first row of each."""
    _, first, slot, sizes = np.unique(group, return_index=True, return_inverse=True, return_counts=True)
    merged, order, ends = geometry[first], np.argsort(slot, kind="stable"), np.cumsum(sizes)
    for row in np.flatnonzero(sizes > 1):
        merged[row] = shapely.union_all(geometry[order[ends[row] - sizes[row] : ends[row]]])
    return merged, first


def shapes_of(
    pairing: Pairing, geometry: Array, target_of: Array, parent_of_place: Array, account_rows: Array
) -> pd.DataFrame:
    """`Join.shapes`. `account_rows` has the row of each target in the account."""
    targets, is_joined = pairing.targets, pairing.unit_of != UNPAIRED
    unit_places = np.append(pairing.units["place"], NO_PLACE)[pairing.unit_of]
    owner = np.where(is_joined, pairing.unit_of, len(pairing.units) + targets.index)
    merged, first = dissolved(geometry, owner[target_of])
    about = pd.DataFrame(
        {
            "place": np.where(is_joined, unit_places, targets["parent_place"]),
            "joined": is_joined,
            "label": label_of(targets),
            "key": targets["key"],
            "row": account_rows,
        }
    )
    shapes = about.take(target_of[first]).assign(geometry=merged)[~shapely.is_empty(merged)]
    shapes = shapes.reset_index(drop=True)
    if not targets["parent"].any():
        shapes["place"] = _with_likely_parents(shapes, parent_of_place)
    return shapes[["geometry", "place", "joined", "label", "row"]]


def _with_likely_parents(shapes: pd.DataFrame, parent_of_place: Array) -> pd.Series:
    """Boundaries that name no parents still show where a shape with no data belongs: by code, or location."""
    joined, blank = shapes[shapes["joined"]], shapes[~shapes["joined"]]
    parents = pd.Series(parent_of_place[joined["place"]], joined.index)
    if blank.empty or not (parents > 0).any():
        return shapes["place"]
    found = _parents_by_code(joined["key"], parents, blank["key"])
    if found is None:
        found = _parents_by_location(joined["geometry"].to_numpy(), parents.to_numpy(), blank["geometry"])
    return found.reindex(shapes.index).fillna(shapes["place"]).astype(int)


def _parents_by_code(codes: pd.Series, parents: pd.Series, blank_codes: pd.Series) -> pd.Series | None:
    """Where each parent's units, and only they, begin their codes alike."""
    length = int(codes.str.len().min())
    if length < _SHORTEST_NESTED_CODE or not codes.str.fullmatch(r"[A-Z]{0,3}[\d.-]+").all():
        return None
    for size in range(2, length):
        pairs = pd.DataFrame({"prefix": codes.str[:size], "parent": parents}).drop_duplicates()
        if pairs["prefix"].is_unique and pairs["parent"].is_unique:
            return blank_codes.str[:size].map(pairs.set_index("prefix")["parent"])
    return None


def _parents_by_location(joined: Array, parents: Array, blank: pd.Series) -> pd.Series:
    """The parent whose units all but surround a shape."""
    blank = blank[:_MOST_LOCATED]
    steps = np.linspace(0, 1, 20, endpoint=False)
    outlines = shapely.boundary(blank.to_numpy())[:, None]
    points = shapely.line_interpolate_point(outlines, steps, normalized=True).ravel()
    point, unit = shapely.STRtree(joined).query(points, "dwithin", typical_size(joined) / 200)
    beside = pd.DataFrame({"point": point, "row": blank.index[point // len(steps)], "parent": parents[unit]})
    share = beside.drop_duplicates().value_counts(["row", "parent"]) / len(steps)
    return share[share >= _ENCLOSED].reset_index().drop_duplicates("row").set_index("row")["parent"]


def without_overlaps(shapes: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Cut each shape out of any larger one that it lies on, so that no order of drawing can hide it."""
    geometry, is_joined = shapes["geometry"].to_numpy(), shapes["joined"].to_numpy()
    cut, is_kept, is_under = (
        geometry.copy(),
        np.ones(len(shapes), dtype=bool),
        np.zeros(len(shapes), dtype=bool),
    )
    inner, outer = _nested_pairs(geometry, is_joined)
    for host, guests in pd.Series(inner).groupby(outer):
        rest = _remainder(geometry[host], geometry[guests])
        if rest is None and is_joined[host]:
            # The file has several levels, and the table's is the higher.
            is_kept[guests[~is_joined[guests]]] = False
            rest = _remainder(geometry[host], geometry[guests[is_joined[guests]]])
        if rest is not None:
            cut[host] = rest
        elif is_joined[host]:
            is_under[host] = True
        else:
            is_kept[host] = False
    if is_under.any():
        notes.warn(Message("shapes.covered", count=int(is_under.sum()), names=shapes["label"][is_under]))
    order = np.argsort(~is_under, kind="stable")
    return shapes.assign(geometry=cut).take(order[is_kept[order]]).reset_index(drop=True)


def _remainder(host: shapely.Geometry, guests: Array) -> shapely.Geometry | None:
    rest = host - shapely.union_all(guests) if len(guests) else host
    return rest if rest.area > (1 - _WHOLLY_COVERED) * host.area else None


def _nested_pairs(geometry: Array, is_joined: Array) -> tuple[Array, Array]:
    """The shapes whose middle lies in a larger one, and that one. Of two alike, one with data goes on top."""
    rank = np.argsort(np.lexsort((~is_joined, shapely.area(geometry))))
    x, y = shapely.get_coordinates(shapely.point_on_surface(geometry)).reshape(-1, 2).T
    inner, outer = shapely.STRtree(geometry).query(shapely.points(x, y))
    is_larger = rank[outer] > rank[inner]
    inner, outer = inner[is_larger], outer[is_larger]
    is_inside = shapely.contains(geometry[outer], shapely.points(x[inner], y[inner]))
    return inner[is_inside], outer[is_inside]
