"""The cells of a panel: those that the tables name, the aggregates above them, and how each divides."""

from dataclasses import dataclass
from itertools import chain
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, categorical, distinct
from subnat_gdi.messages import Message, Notes
from subnat_gdi.panel.ages import bands_overlap
from subnat_gdi.panel.model import Split
from subnat_gdi.panel.periods import averaged_labels
from subnat_gdi.reading.cells.period_order import order_periods
from subnat_gdi.reading.observations import Observations
from subnat_gdi.sources.limits import enforce
from subnat_gdi.study import Study
from subnat_gdi.text.names import fold, natural_order

_FIRST_GROUP = 2


@dataclass
class _Axis:
    """A group column. Label 0 is everyone."""

    name: str
    labels: list[str]
    codes: Array

    @property
    def adds_up(self) -> bool:
        return len(self.labels) > 2 and not bands_overlap(self.labels)


def _shared_names(tables: list[Observations]) -> list[list[str]]:
    """Each table's group columns, by the names that all use. As many, all named otherwise, are the same."""
    names: list[str] = []
    renamed: dict[tuple[str, ...], list[str]] = {}
    for groups in sorted({tuple(table.groups) for table in tables}, key=lambda own: (-len(own), own)):
        known = {fold(name): name for name in names}
        own = [known.get(fold(name), name) for name in groups]
        renamed[groups] = names if len(own) == len(names) and not set(own) & set(names) else own
        names = list(dict.fromkeys([*names, *renamed[groups]]))
    return [renamed[tuple(table.groups)] for table in tables]


def _group_axes(tables: list[Observations]) -> list[_Axis]:
    shared = _shared_names(tables)
    axes = []
    for name in dict.fromkeys(chain(*sorted(shared, key=lambda own: (-len(own), own)))):
        labels = pd.concat(
            table.keys[table.group_keys[own.index(name)]] if name in own else pd.Series("", table.keys.index)
            for table, own in zip(tables, shared, strict=True)
        )
        spelling = {fold(label): label for label in sorted({"", *labels.unique()})}
        order = sorted(spelling, key=natural_order)
        codes = labels.map({label: order.index(fold(label)) for label in labels.unique()})
        axes.append(_Axis(name, [spelling[form] for form in order], codes.to_numpy(dtype=np.int64)))
    return axes


def _years(tables: list[Observations], study: Study, notes: Notes) -> tuple[list[str], Array]:
    """The panel's years in order, and the position of each entry's."""
    spelling, typed = pd.factorize(pd.concat([table.keys["year"] for table in tables]))
    periods, position = order_periods(typed.tolist(), notes)
    labels = averaged_labels(periods, study.average, notes) if study.average else periods
    dated = set(labels) - {""}
    if study.gdi.combines_indicators and "" in labels and len(dated) == 1:
        undated = [table.label for table in tables if (table.keys["year"] == "").all()]
        labels = [*dated] * len(labels)
        notes.assume(Message("years.undated", tables=undated, count=len(undated), year=labels[0]))
    codes, years = pd.factorize(np.array(labels, dtype=object))
    return list(years), codes[[position[label] for label in typed.tolist()]][spelling]


def build_cells(
    tables: list[Observations],
    study: Study,
    places: pd.DataFrame,
    place: Array,
    names: list[tuple[str, str]],
    notes: Notes,
) -> tuple[pd.DataFrame, list[Split], Array]:
    """The cells, their splits, and the cell of each entry. `names` has each level's name and noun."""
    axes = _group_axes(tables)
    years, year = _years(tables, study, notes)
    parent_of, depth_of = places["parent"].to_numpy(), places["depth"].to_numpy()
    # A cell's key is its position in an array with an axis for places, years and each group column.
    shape = len(places), len(years), *(len(axis.labels) for axis in axes)
    if prod(shape) > np.iinfo(np.int64).max:
        enforce(tables[0].label, "estimates", prod(shape))
    entry = np.ravel_multi_index((place, year, *(axis.codes for axis in axes)), shape)

    def moved(keys: Array, axis: int, to: Any) -> Array:
        codes = list(np.unravel_index(keys, shape))
        codes[axis] = to(codes[axis])
        return np.asarray(np.ravel_multi_index(codes, shape, mode="clip"))

    keys = distinct(entry)
    for number, axis in enumerate(axes, _FIRST_GROUP):
        if axis.adds_up:
            keys = distinct(keys, moved(keys, number, np.zeros_like))
        elif len(axis.labels) > 2:
            notes.remark(Message("groups.overlap", column=axis.name))
    for _ in names[1:]:
        keys = distinct(keys, moved(keys, 0, parent_of.take))
    cell_place, cell_year, *cell_groups = np.unravel_index(keys, shape)

    def find(wanted: Array, exists: Any = True) -> Array:
        at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where((keys[at] == wanted) & exists, at, -1)

    depth = depth_of[cell_place]
    parent_cell = find(moved(keys, 0, parent_of.take), depth > 0)
    everyone = [
        find(moved(keys, number, np.zeros_like), codes > 0)
        for number, codes in enumerate(cell_groups, _FIRST_GROUP)
    ]
    splits = []
    for level in reversed(range(len(names))):
        at_level = np.flatnonzero(depth == level)
        for axis, total in zip(axes, everyone, strict=True):
            children = at_level[total[at_level] >= 0]
            splits.append(_split(axis.name, "groups", children, total[children], False, axis.adds_up))
        above = at_level
        for steps in range(level):
            above = parent_cell[above]
            splits.append(_split(*names[level], at_level, above, True, steps == 0))
    labelled = pd.DataFrame(
        {
            "place": cell_place,
            "year": pd.Categorical.from_codes(cell_year, years),
            "group": _labels(cell_groups, axes)
            if axes
            else categorical(np.zeros(len(keys), dtype=int), [""]),
        }
    )
    return labelled, [split for split in splits if len(split.children)], find(entry)


def _split(across: str, noun: str, children: Array, parents: Array, by_place: bool, poolable: bool) -> Split:
    wholes, slot = np.unique(parents, return_inverse=True)
    return Split(across, noun, children, wholes, slot, by_place, poolable)


def _labels(groups: list[Array], axes: list[_Axis]) -> pd.Categorical:
    shape = [len(axis.labels) for axis in axes]
    used, codes = np.unique(np.ravel_multi_index(groups, shape), return_inverse=True)
    combinations = zip(*np.unravel_index(used, shape), strict=True)
    every = [label for axis in axes for label in axis.labels[1:]]
    prefixed = len(set(every)) < len(every) or any(" / " in label for label in every if len(axes) > 1)
    labels = [
        " / ".join(
            f"{axis.name}: {axis.labels[code]}" if prefixed else axis.labels[code]
            for axis, code in zip(axes, combination, strict=True)
            if code
        )
        for combination in combinations
    ]
    return pd.Categorical.from_codes(codes.ravel(), labels)
