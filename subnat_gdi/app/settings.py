"""A workspace's study as plain settings, whose files all lie inside the workspace."""

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError

from subnat_gdi.errors import InputError
from subnat_gdi.export.inputs import files_of
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.study import Study, problems
from subnat_gdi.study.editing import apply_remedy

Settings = dict[str, Any]


def validated(settings: Settings, folder: Path) -> Study:
    """The study, if it is sound and names no file outside the folder."""
    try:
        study = Study.model_validate(settings, context={"folder": folder})
    except ValidationError as error:
        raise problems.explain(error, Study) from None
    refuse_outside(study, folder)
    return study


def refuse_outside(study: Study, folder: Path) -> None:
    for path in files_of(study):
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError(Message("app.study_reaches_out", name=path.name))


def settings_of(study: Study, name_of: Callable[[Path], Any]) -> Settings:
    """What a study sets, with each file under the name that `name_of` gives it."""

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items() if item is not None}
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        return name_of(value) if isinstance(value, Path) else value

    return plain(study.model_dump(exclude_unset=True))


def inside(folder: Path) -> Callable[[Path], str]:
    """Names a file by its path from the folder."""
    return lambda path: path.resolve().relative_to(folder.resolve()).as_posix()


def edited(settings: Settings, edits: list[tuple[int, Remedy]]) -> Settings:
    """A copy with each remedy applied to its table. None unsets a setting, and any section left empty."""
    changed = deepcopy(settings)
    try:
        for table, remedy in edits:
            apply_remedy(changed, remedy, table)
    except (LookupError, TypeError) as error:
        raise InputError(Message("app.stale_page")) from error
    return _without_unset(changed)


def _without_unset(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_unset(item) for item in value]
    if not isinstance(value, dict):
        return value
    cleaned = {key: _without_unset(item) for key, item in value.items()}
    emptied = [key for key in value if cleaned[key] is None or (value[key] and cleaned[key] == {})]
    return {key: item for key, item in cleaned.items() if key not in emptied}


def as_toml(settings: Settings) -> bytes:
    return tomlkit.dumps(settings).encode()
