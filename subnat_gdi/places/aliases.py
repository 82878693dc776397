"""The alias file: pairings that the user has confirmed."""

from collections import defaultdict
from typing import Any

import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.layouts.sheet import read_list
from subnat_gdi.places.matching import Matching
from subnat_gdi.text.names import plain, unpadded

COLUMNS = ["name", "boundary_name", "parent", "boundary_parent"]


def read_aliases(source: Any) -> pd.DataFrame:
    """The rows that name a boundary, indexed by row number; a blank one is a suggestion turned down."""
    if source is None:
        return pd.DataFrame(columns=COLUMNS, dtype="str")
    sheet = read_list(source, *COLUMNS[:2])
    columns = {
        name: sheet.column(name) if name in COLUMNS[:2] else sheet.named(None, name) for name in COLUMNS
    }
    aliases = pd.DataFrame({name: sheet.cells[found] if found else "" for name, found in columns.items()})
    # A suggestions file guards text that a spreadsheet would run with an apostrophe.
    aliases = aliases.replace(r"^'([=+\-@])", r"\1", regex=True)
    aliases = aliases[aliases["boundary_name"] != ""]
    if (nameless := aliases["name"] == "").any():
        raise InputError(f'{sheet.label}, row {aliases.index[nameless][0]}: "name" is empty. Fill it in.')
    return aliases


class _Directory:
    """Finds rows by key or name, as typed if possible."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self._forms: list[tuple[Any, dict[str, set[int]]]] = [
            (form, defaultdict(set)) for form in (unpadded, plain)
        ]
        for form, found in self._forms:
            for row, key, name in rows[["key", "name"]].itertuples():
                found[form(key)].add(row)
                found[form(name)].add(row)

    def find(self, text: str) -> list[int]:
        return next((sorted(found[form(text)]) for form, found in self._forms if form(text) in found), [])


def apply_aliases(matching: Matching, aliases: pd.DataFrame) -> set[int]:
    """Pair what the aliases name. Returns the rows that were of use.

    `matching.units` needs `ancestors`: the plain forms of every key and name above each unit.
    """
    if aliases.empty:
        return set()
    units, shapes = matching.units, matching.shapes
    unit_rows, shape_rows = _Directory(units), _Directory(shapes)
    found: list[tuple[int, int, int]] = []
    unclear: list[tuple[int, int, int]] = []
    for alias in aliases.itertuples():
        ours = [
            row
            for row in unit_rows.find(alias.name)
            if not alias.parent
            or not units["ancestors"][row]
            or plain(alias.parent) in units["ancestors"][row]
        ]
        theirs = shapes.loc[shape_rows.find(alias.boundary_name)]
        if alias.boundary_parent and theirs["parent"].any():
            theirs = theirs[theirs["parent"].map(plain) == plain(alias.boundary_parent)]
        for unit in ours:
            own = theirs[theirs["scope"] == units["scope"][unit]]
            fitting = theirs if own.empty and len(ours) == 1 else own
            several = fitting["parent"].nunique() > 1 or fitting["key"].map(unpadded).nunique() > 1
            (unclear if several else found).extend((unit, shape, alias.Index) for shape in fitting.index)
    pairs = pd.DataFrame(found, columns=["unit", "shape", "row"], dtype=int)
    shared = pairs.groupby("shape")["unit"].transform("nunique") > 1
    matching.refuse(
        pairs[shared], "the aliases give this shape to several units; if they are one place, use rename"
    )
    matching.refuse(
        pd.DataFrame(unclear, columns=list(pairs), dtype=int),
        "the alias fits several shapes; give its boundary_parent",
    )
    matching.pair(pairs[~shared], "alias")
    return {row for _, _, row in found + unclear}
