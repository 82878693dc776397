"""A cube of figures, as PC-Axis and JSON-stat store them, laid out as a long table."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Location, Message
from subnat_gdi.sources.grid import Grid, Role
from subnat_gdi.sources.limits import enforce, enforce_shape

_MOST_NOTES_SHOWN = 5


@dataclass(frozen=True)
class Note:
    """A publisher's note. `about` names the dimension or categories, or is empty for the whole table."""

    text: str
    about: str = ""
    is_mandatory: bool = False


@dataclass(frozen=True)
class CubeAxis:
    """One axis of a cube. `codes` and `units` are empty, or have an entry for each label."""

    name: str
    labels: Sequence[str]
    codes: Sequence[str] = ()
    role: Role = "dimension"
    units: Sequence[str] = ()


def cube_size(dimensions: Sequence[CubeAxis], label: str) -> int:
    """The number of figures in the cube. One too large to lay out is refused."""
    size = prod(len(dimension.labels) for dimension in dimensions)
    enforce_shape(label, size, len(dimensions) + 1)
    texts = [texts for one in dimensions for texts in (one.labels, one.codes, one.units) if texts]
    enforce(label, "bytes when unpacked", sum(sum(map(len, one)) * size // len(one) for one in texts))
    return size


def add_notes(grid: Grid, notes: Sequence[Note]) -> None:
    """Make warnings of the first mandatory notes, and remarks of the rest. Each text is said once."""
    at = Location(grid.label)
    subjects: dict[tuple[bool, str], list[str]] = {}
    for note in notes:
        if text := " ".join(note.text.split()):
            subjects.setdefault((note.is_mandatory, text), []).append(note.about)
    mandatory: list[Message] = []
    for (is_mandatory, text), about in subjects.items():
        message = Message("source.publishers_note", at=at, text=text)
        if all(about):
            message = Message("source.publishers_note_on", at=at, about=list(dict.fromkeys(about)), text=text)
        (mandatory if is_mandatory else grid.remarks).append(message)
    grid.warnings += mandatory[:_MOST_NOTES_SHOWN]
    if rest := mandatory[_MOST_NOTES_SHOWN:]:
        grid.warnings.append(Message("source.more_notes", at=at, count=len(rest)))
        grid.remarks[:0] = rest


def long_grid(
    label: str, dimensions: Sequence[CubeAxis], values: Sequence[str], flags: Sequence[str] = ()
) -> Grid:
    """A row for each figure. `values` and `flags` run through the last dimension first."""
    columns: dict[str, pd.Series] = {}
    roles: dict[str, Role] = {}
    codes = {}

    def add(wanted: str, role: Role, texts: Sequence[str], positions: Array | None = None) -> str:
        names = (wanted, *(f"{wanted} {number}" for number in range(2, len(columns) + 3)))
        name = next(name for name in names if name not in columns)
        column = pd.Series(texts, dtype="str").str.strip()
        columns[name] = column if positions is None else column.take(positions).reset_index(drop=True)
        roles[name] = role
        return name

    run, rows = len(values), np.arange(len(values))
    for dimension in dimensions:
        run //= len(dimension.labels)
        positions = rows // run % len(dimension.labels)
        name = add(" ".join(dimension.name.split()), dimension.role, dimension.labels, positions)
        if dimension.codes and list(dimension.codes) != list(dimension.labels):
            codes[name] = add(f"{name} code", "code", dimension.codes, positions)
        if any(dimension.units):
            add("unit of measure", "unit", dimension.units, positions)
    add("value", "value", values)
    if any(flags):
        add("flag", "flag", flags)
    cells = pd.DataFrame(columns).set_axis(pd.RangeIndex(1, len(values) + 1))
    return Grid(label, cells, has_names=True, roles=roles, codes=codes)
