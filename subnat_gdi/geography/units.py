"""A panel's places as lists for the matcher."""

import pandas as pd

from subnat_gdi.panel.model import Panel
from subnat_gdi.places import forms
from subnat_gdi.places.pairing import place_list


def levels_of(panel: Panel) -> list[pd.DataFrame]:
    """The key and name of the places of each level below the nation, outermost first."""
    places = panel.places[panel.places["depth"] > 0].rename(columns={"unit": "key"})
    return [tier[["key", "name"]] for _, tier in places.groupby("depth")]


def units_at(panel: Panel, depth: int) -> pd.DataFrame:
    """The places of one level, with `place` their rows in the panel and `parent_key` their parents' keys."""
    places = panel.places[panel.places["depth"] == depth]
    units = place_list(places["unit"], name=places["name"], place=places.index, parent_key="")
    if depth > 1:
        above = panel.places.iloc[places["parent"]]
        return units.assign(parent_key=above["unit"].array, parent=above["name"].array)
    parents = forms.qualifiers(units["name"])
    return units if parents is None else units.assign(parent=parents)


def with_ancestors(units: pd.DataFrame, panel: Panel, depth: int) -> pd.DataFrame:
    """The units, with the plain forms of every key and name above each, as aliases need them."""
    lines = [
        forms.plain(panel.places[column]).take(panel.ancestors(above)[units["place"]])
        for above in range(1, depth)
        for column in ("unit", "name")
    ]
    return units.assign(ancestors=list(map(set, zip(*lines, strict=True))) or [set()] * len(units))
