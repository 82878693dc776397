"""A study from a TOML file or from options, with all its problems reported at once."""

import re
import tomllib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.options import INDICATOR_OPTIONS, OPTION_KEYS, PAIR_OPTIONS, flag
from subnat_gdi.sources.encodings import read_text
from subnat_gdi.sources.limits import check_file
from subnat_gdi.study import FORMAT_VERSION, Study, Table, problems
from subnat_gdi.study.fields import as_list
from subnat_gdi.study.synonyms import in_one_form
from subnat_gdi.text.choices import did_you_mean


def build_study(source: Any, options: Mapping[str, Any], settings: Mapping[str, Any] | None = None) -> Study:
    """The study for a study file, a table file or a DataFrame. Options override the file."""
    if is_study_file(source):
        raw = _load(Path(source)).model_dump(exclude_unset=True)
    else:
        raw = {"version": FORMAT_VERSION, "table": [{"path": source}]}
    _merge(raw, in_one_form(dict(settings or {})))
    for option, value in options.items():
        if value is not None:
            _apply(raw, option, value)
    return _validate(raw, None)


def is_study_file(source: Any) -> bool:
    return isinstance(source, str | PathLike) and Path(source).suffix.lower() == ".toml"


def _load(path: Path) -> Study:
    check_file(path, "bytes of settings")
    try:
        raw = tomllib.loads(re.sub(r"\r\n?", "\n", read_text(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(Message("settings.not_toml", file=path.name, cause=str(error))) from error
    version = raw.get("version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(Message("settings.too_new", file=path.name, version=version, known=FORMAT_VERSION))
    return _validate(raw, path)


def _merge(into: dict[str, Any], changes: Mapping[str, Any]) -> None:
    """Sections are merged, and so are the entries of a list that the changes name by their positions."""
    for key, value in changes.items():
        own = into.get(key)
        if isinstance(value, Mapping) and isinstance(own, dict):
            _merge(own, value)
        elif isinstance(value, Mapping) and isinstance(own, list) and set(value) <= set(range(len(own))):
            for position, entry in value.items():
                _merge(own[position], entry)
        else:
            into[key] = _copy(value)


def _copy(value: Any) -> Any:
    """Options are written into the settings, which must not change the caller's own."""
    if isinstance(value, Mapping):
        return {key: _copy(item) for key, item in value.items()}
    return [_copy(item) for item in value] if isinstance(value, list) else value


def _apply(raw: dict[str, Any], option: str, value: Any) -> None:
    if option in INDICATOR_OPTIONS:
        for name in [value] if isinstance(value, str) else value:
            _merge(raw, {"indicator": {name: INDICATOR_OPTIONS[option]}})
    elif option in PAIR_OPTIONS:
        pairs = _by_name(option, value)
        _merge(raw, {"indicator": {name: {PAIR_OPTIONS[option]: own} for name, own in pairs.items()}})
    elif option in OPTION_KEYS:
        for key in reversed(OPTION_KEYS[option]):
            value = {key: value}
        _merge(raw, value)
    elif option in Table.model_fields:
        _merge(raw, {"table": {0: {option: value}}})
    else:
        known = [*OPTION_KEYS, *INDICATOR_OPTIONS, *PAIR_OPTIONS, *Table.model_fields]
        raise InputError(Message("settings.no_such_option", option=option, hint=did_you_mean(option, known)))


def _by_name(option: str, value: Any) -> dict[str, str]:
    """A mapping as it is, or each NAME=VALUE split at its last "=", since a name may hold one too."""
    if isinstance(value, Mapping):
        return dict(value)
    pairs = [str(entry).rpartition("=") for entry in as_list(value)]
    if bare := [entry for name, _, entry in pairs if not name]:
        raise InputError(Message("settings.pair_form", flag=flag(option), given=bare[0]))
    return {name.strip(): own.strip() for name, _, own in pairs}


def _validate(raw: dict[str, Any], path: Path | None) -> Study:
    try:
        return Study.model_validate(raw, context={"folder": path.parent if path else None})
    except ValidationError as error:
        raise problems.explain(error, Study, path.name if path else None) from None
