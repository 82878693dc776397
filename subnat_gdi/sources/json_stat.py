"""JSON-stat, in version 2.0 and in the bundles before it, and tables that are plain lists in JSON."""

import json
from dataclasses import replace
from typing import Any

import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.sources.cubes import CubeAxis, Note, add_notes, cube_size, long_grid
from subnat_gdi.sources.frames import read_frame
from subnat_gdi.sources.grid import Grid, Role, cell_text, grid_of_rows
from subnat_gdi.sources.limits import enforce_shape
from subnat_gdi.sources.sidra import read_sidra

_ROLES: dict[str, Role] = {"geo": "place", "time": "time", "metric": "indicator"}


def read_json(text: str, label: str) -> list[Grid]:
    """A grid for each dataset."""
    try:
        document = json.loads(text)
        if isinstance(document, list):
            return [read_sidra(document, label) or _read_list(document, label)]
        datasets = _datasets(document)
        if not datasets and (rows := _wrapped_rows(document)):
            return [_read_list(rows, label)]
        grids = [_read_dataset(dataset, label) for dataset in datasets.values()]
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(Message("source.bad_json", name=label, cause=str(error))) from error
    if not grids:
        raise InputError(Message("source.other_json", name=label))
    if len(grids) == 1:
        return grids
    return [replace(grid, sheet=name) for name, grid in zip(datasets, grids, strict=True)]


def _read_list(rows: list[Any], label: str) -> Grid:
    """Rows as lists, the way the US Census's API gives them, or as objects."""
    if all(isinstance(row, list) for row in rows):
        return grid_of_rows(label, ([_text(cell) for cell in row] for row in rows))
    enforce_shape(label, len(rows), len({key for row in rows for key in row}))
    return read_frame(pd.json_normalize(rows), label)


def _wrapped_rows(document: dict[str, Any]) -> list[Any]:
    """The rows that a portal's API puts beside its own remarks."""
    found = (document.get(key) for key in ("records", "data", "results", "rows", "value"))
    return next((rows for rows in found if isinstance(rows, list) and rows and isinstance(rows[0], dict)), [])


def _datasets(document: dict[str, Any]) -> dict[str, dict[str, Any]]:
    if document.get("class") == "collection":
        items = enumerate(document["link"]["item"], 1)
        candidates = {f"{number} {item.get('label', '')}".strip(): item for number, item in items}
    else:
        candidates = {"": document} if "dimension" in document else document
    return {
        name: one
        for name, one in candidates.items()
        if isinstance(one, dict) and {"dimension", "value"} <= set(one)
    }


def _read_dataset(dataset: dict[str, Any], label: str) -> Grid:
    # Before version 2.0, id and role were kept among the dimensions.
    structure = dataset if "id" in dataset else dataset["dimension"]
    declared = structure.get("role") or {}
    roles = {key: role for name, role in _ROLES.items() for key in declared.get(name) or ()}
    dimensions = [
        _dimension(key, dataset["dimension"][key], roles.get(key), label) for key in structure["id"]
    ]
    size = cube_size(dimensions, label)
    values = dataset["value"]
    if isinstance(values, list) and len(values) != size:
        raise InputError(Message("source.cube_size", name=label, count=len(values), expected=size))
    grid = long_grid(label, dimensions, _by_position(values, size), _by_position(dataset.get("status"), size))
    add_notes(grid, _notes(dataset, structure["id"]))
    return replace(grid, title=_text(dataset.get("label")), origin=_text(dataset.get("source")))


def _notes(dataset: dict[str, Any], keys: list[str]) -> list[Note]:
    """The notes on a dataset, its dimensions and their categories.

    PxWeb's extension says which are mandatory. Where a file cannot say, any of them may be.
    """
    extension = dataset.get("extension") or {}
    can_say = "px" in extension or "noteMandatory" in extension

    def listed(texts: Any, about: str, mandatory: dict[str, bool] | None) -> list[Note]:
        return [
            Note(_text(text), about, not can_say or bool((mandatory or {}).get(str(position))))
            for position, text in enumerate(texts if isinstance(texts, list) else [texts])
        ]

    notes = listed(dataset.get("note"), "", extension.get("noteMandatory"))
    for key in keys:
        dimension = dataset["dimension"][key]
        own, category = dimension.get("extension") or {}, dimension["category"]
        notes += listed(dimension.get("note"), _text(dimension.get("label") or key), own.get("noteMandatory"))
        for code, texts in (category.get("note") or {}).items():
            name = _text(category.get("label", {}).get(code, code))
            notes += listed(texts, name, (own.get("categoryNoteMandatory") or {}).get(code))
    return notes


def _dimension(key: str, dimension: dict[str, Any], role: Role | None, label: str) -> CubeAxis:
    category = dimension["category"]
    labels = category.get("label", {})
    # A dimension with one category needs no index.
    index = category.get("index", list(labels))
    codes = sorted(index, key=index.get) if isinstance(index, dict) else index  # type: ignore[arg-type]
    name = _text(dimension.get("label") or key)
    if not codes:
        raise InputError(Message("source.no_categories", name=label, dimension=name))
    units = [category.get("unit", {}).get(code, {}) for code in codes]
    return CubeAxis(
        name,
        labels=[_text(labels.get(code, code)) for code in codes],
        codes=[_text(code) for code in codes],
        role=role or "dimension",
        units=[_text(unit.get("label") or unit.get("base") or unit.get("symbol")) for unit in units],
    )


def _by_position(given: Any, size: int) -> list[str]:
    """Values or statuses, which come as a list, as an object keyed by position, or once for all."""
    if isinstance(given, dict):
        texts = [""] * size
        for position, value in given.items():
            texts[int(position)] = _text(value)
        return texts
    if isinstance(given, list) and len(given) == size:
        return [_text(value) for value in given]
    (only,) = given if given and isinstance(given, list) else [given or None]
    return [_text(only)] * size


def _text(value: Any) -> str:
    return "" if value is None else cell_text(value)
