"""Drafts a study as `init` does, and again whenever its tables change, keeping what the user has set."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from subnat_gdi.app.settings import Settings, inside
from subnat_gdi.drafting.draft import draft_tables
from subnat_gdi.drafting.files import holds_boundaries, sort_files
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.study import FORMAT_VERSION


def with_files(settings: Settings, files: list[Path], folder: Path) -> Settings:
    """The settings with these tables added, and these boundaries in place of any others."""
    present = settings.get("table", [])
    if not present and all(map(holds_boundaries, files)):
        raise InputError(Message("app.table_first"))
    tables, boundaries = sort_files([*(folder / table["path"] for table in present), *files])
    added = [{"path": inside(folder)(path)} for path in tables if path in files]
    if not added and not boundaries:
        raise InputError(Message("app.parts_alone", names=[path.name for path in files]))
    settings = settings | {"version": FORMAT_VERSION, "table": [*present, *added]}
    return settings | {"boundaries": {"path": inside(folder)(boundaries)}} if boundaries else settings


def redrafted(settings: Settings, earlier: Settings, folder: Path) -> tuple[Settings, Settings]:
    """The settings with a new draft's choices in place of the `earlier` draft's, and that new draft.

    How each table is laid out stays unwritten, so that one answer can change what else is detected.
    """
    draft = draft_tables(deepcopy(settings["table"]), None, folder)
    choices: Settings = {
        key: draft.settings[key] for key in ("title", "boundaries", "gdi") if key in draft.settings
    }
    # Said for each indicator, since a table may yet be added.
    suggested = {name: own for layout in draft.layouts for name, own in layout.suggested.items() if own}
    choices |= {"indicator": suggested} if suggested else {}
    merged = _merged(settings, earlier, choices)
    if settings.get("boundaries") != earlier.get("boundaries"):
        # Boundaries are the user's or the draft's as a whole.
        merged = _without(merged, "boundaries") | {k: v for k, v in settings.items() if k == "boundaries"}
    merged["table"] = [
        own | {key: value for key, value in drafted.items() if key == "in_year"}
        for own, drafted in zip(settings["table"], draft.settings["table"], strict=True)
    ]
    return merged, choices


def _without(settings: Settings, unwanted: str) -> Settings:
    return {key: value for key, value in settings.items() if key != unwanted}


def _merged(own: Any, earlier: Any, drafted: Any) -> Any:
    """The new draft's value, unless the user has changed the earlier draft's. None is no value.

    >>> _merged({"a": 1, "b": 5}, {"a": 1, "b": 2, "c": 3}, {"a": 9, "b": 9, "c": 9, "d": 9})
    {'a': 9, 'b': 5, 'd': 9}
    """
    if own == earlier:
        return drafted
    if not isinstance(own, dict):
        return own
    earlier, drafted = earlier or {}, drafted or {}
    values = {key: _merged(own.get(key), earlier.get(key), drafted.get(key)) for key in own | drafted}
    return {key: value for key, value in values.items() if value is not None}
