"""The alias file: pairings that the user has confirmed.

A row pairs `name` with a polygon (`boundary_name`), or with another table's name for the place (`same_as`).
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message
from subnat_gdi.places import forms
from subnat_gdi.places.pairing import Pairing, label_of
from subnat_gdi.sources.formats import read_grids
from subnat_gdi.sources.source import Source
from subnat_gdi.study import Study
from subnat_gdi.text.names import plain, slug, unpadded

COLUMNS = ["name", "boundary_name", "parent", "boundary_parent", "score", "boundary_id", "same_as"]
_TEXT_COLUMNS = [column for column in COLUMNS if column != "score"]
_ROWS_SEARCHED = 50


def alias_rows(**columns: Any) -> pd.DataFrame:
    """Rows for an alias file, with the columns that are not given left blank."""
    given = {name: pd.Series(values).array for name, values in columns.items()}
    size = max(map(len, given.values()), default=0)
    blank = pd.array([""] * size, "str")
    texts = {
        name: pd.array(given[name], "str").fillna("") if name in given else blank for name in _TEXT_COLUMNS
    }
    filled = texts | {"score": given.get("score", np.full(size, np.nan))}
    return pd.DataFrame({name: filled[name] for name in COLUMNS})


def study_aliases(study: Study) -> pd.DataFrame:
    """The rows of the study's alias files, with `row` their numbers there."""
    files = [_read_aliases(source) for source in study.aliases]
    if not files:
        return alias_rows().assign(row=0)
    return pd.concat(files).drop_duplicates(_TEXT_COLUMNS, ignore_index=True)


def draft_aliases(study: Study, *suggested: pd.DataFrame | None) -> pd.DataFrame:
    """The study's aliases and those suggested, as one file to confirm; empty with nothing to suggest."""
    new = [rows for rows in suggested if rows is not None and len(rows)]
    if not new:
        return alias_rows()
    return pd.concat([study_aliases(study)[COLUMNS], *new]).drop_duplicates(_TEXT_COLUMNS, ignore_index=True)


def _read_aliases(source: Any) -> pd.DataFrame:
    """The rows that pair a name with something. One left blank is a suggestion turned down."""
    grid = read_grids(Source.of(source))[0]
    cells = _under_header(grid.cells, grid.has_names)
    if cells is None:
        raise InputError(Message("aliases.columns", at=Location(grid.label)))
    # A suggestions file guards text that a spreadsheet would run with an apostrophe.
    cells = cells.replace(r"^'([=+\-@])", r"\1", regex=True)
    aliases = alias_rows(**{name: cells[name] for name in _TEXT_COLUMNS if name in cells})
    aliases = aliases.assign(row=cells.index)[(aliases["boundary_name"] != "") | (aliases["same_as"] != "")]
    if nameless := aliases["row"][aliases["name"] == ""].tolist():
        raise InputError(Message("aliases.no_name", at=Location(grid.label, nameless[0])))
    return aliases


def _under_header(cells: pd.DataFrame, has_names: bool) -> pd.DataFrame | None:
    """The rows below the one that names an alias file's columns, if any does."""
    headers = [(-1, cells.columns)] if has_names else cells[:_ROWS_SEARCHED].iterrows()
    for number, texts in headers:
        names = pd.Index([slug(text) for text in texts])
        if "name" in names and names.isin(["boundary_name", "same_as"]).any():
            return cells.set_axis(names, axis=1).loc[cells.index > number, ~names.duplicated()]
    return None


def suggested_rows(pairing: Pairing, near: pd.DataFrame) -> pd.DataFrame:
    """Suggested polygons, as rows for an alias file."""
    ours, theirs = pairing.units.loc[near["unit"]], pairing.targets.loc[near["target"]]
    return alias_rows(
        name=ours["name"],
        boundary_name=label_of(theirs),
        parent=ours["parent"],
        boundary_parent=theirs["parent"],
        score=near["score"],
        boundary_id=theirs["id"],
    )


class _Directory:
    """Finds rows by any of their texts, as typed if possible."""

    def __init__(self, *columns: pd.Series) -> None:
        texts = pd.concat(columns)
        self._rows: list[tuple[Callable[[str], str], dict[str, set[int]]]] = []
        for form, column_form in ((unpadded, forms.unpadded), (plain, forms.plain)):
            rows = defaultdict(set)
            for row, text in column_form(texts[texts != ""]).items():
                rows[text].add(row)
            self._rows.append((form, rows))

    def find(self, text: str) -> list[int]:
        return next((sorted(rows[form(text)]) for form, rows in self._rows if form(text) in rows), [])


def apply_aliases(pairing: Pairing, aliases: pd.DataFrame) -> set[int]:
    """Pair the units and polygons that the aliases name. Returns the aliases that were of use.

    `pairing.units` needs `ancestors`: the plain forms of every key and name above each unit.
    """
    if aliases.empty:
        return set()
    units, targets = pairing.units, pairing.targets
    unit_rows = _Directory(units["key"], units["name"])
    target_rows = _Directory(targets["key"], targets["name"])
    further_rows = _Directory(targets["id"], pairing.other_names)
    found = []
    for alias in aliases.itertuples():
        ours = [row for row in unit_rows.find(alias.name) if _lies_in(alias.parent, units["ancestors"][row])]
        rows = target_rows.find(alias.boundary_name) or further_rows.find(alias.boundary_name)
        theirs = _narrowed(targets.loc[rows], alias)
        for unit in ours:
            own = theirs[theirs["scope"] == units["scope"][unit]]
            fitting = theirs if own.empty and len(ours) == 1 else own
            is_unclear = fitting["parent"].nunique() > 1 or forms.unpadded(fitting["key"]).nunique() > 1
            found += [(unit, target, alias.Index, is_unclear) for target in fitting.index]
    pairs = pd.DataFrame(found, columns=["unit", "target", "alias", "is_unclear"], dtype=int)
    clear = pairs[pairs["is_unclear"] == 0]
    is_shared = clear.groupby("target")["unit"].transform("nunique") > 1
    pairing.refuse(clear[is_shared], Message("aliases.shared_target"))
    pairing.refuse(pairs[pairs["is_unclear"] == 1], Message("aliases.several_targets"))
    pairing.pair(clear[~is_shared], "alias")
    return set(pairs["alias"])


def _lies_in(parent: str, ancestors: set[str]) -> bool:
    return not parent or not ancestors or plain(parent) in ancestors


def _narrowed(targets: pd.DataFrame, alias: Any) -> pd.DataFrame:
    """The targets that have the parent and the id that the alias gives, where they have any."""
    for column, wanted in (("parent", alias.boundary_parent), ("id", alias.boundary_id)):
        if wanted and targets[column].any():
            targets = targets[forms.plain(targets[column]) == plain(wanted)]
    return targets
