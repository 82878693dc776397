"""Drafts a study's [boundaries]."""

from pathlib import Path
from typing import Any

import pandas as pd

from subnat_gdi.geography import columns
from subnat_gdi.geography.bundled import best_fit, find_country
from subnat_gdi.messages import Notes
from subnat_gdi.places.levels import Keyed, fullest
from subnat_gdi.study.boundaries import AUTO, Boundaries, names_no_file


def draft_boundaries(tables: list[Keyed], path: Path | str | None) -> dict[str, Any]:
    """The settings that join boundaries to these tables. They are empty if there are none to join.

    Parameters
    ----------
    tables
        As they were read.
    path
        A boundary file, or a request such as "auto". With none, "auto" is drafted if it fits the units.
    """
    levels = _levels(tables[fullest(tables)])
    if path is None:
        country = find_country(levels)
        fit = best_fit(country, levels, len(levels)) if country else None
        return {"path": AUTO} if fit and fit.is_good else {}
    if names_no_file(path):
        return {"path": str(path)}
    from subnat_gdi.geography.boundaries import read_attributes
    from subnat_gdi.geography.identities import identities

    settings = Boundaries(path=path)
    attributes, _ = read_attributes(settings, Notes(), levels)
    unit = columns.find_key(attributes, levels).column
    # To state the key is to vouch for its codes, so those that no name bears out are asked about first.
    identities(attributes, unit, levels[-1], settings, Notes())
    parent = len(levels) > 1 and columns.find_parent_column(attributes, levels[-2]["name"], [unit])
    return {"path": path, "unit": unit} | ({"parent": parent} if parent else {})


def _levels(table: Keyed) -> list[pd.DataFrame]:
    """The key, name and parent of the places of each level, outermost first."""
    levels, lowest = [], len(table.levels) - 1
    for depth in range(lowest + 1):
        rows = table.keys[table.keys[depth] != ""].drop_duplicates(list(range(depth + 1)))
        names = rows["name"].where(rows["name"] != "", rows[depth]) if depth == lowest else rows[depth]
        levels.append(
            pd.DataFrame({"key": rows[depth], "name": names, "parent": rows[depth - 1] if depth else ""})
        )
    return levels
