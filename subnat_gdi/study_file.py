"""A study from a TOML file or from options, with all its problems reported at once."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from subnat_gdi.errors import InputError
from subnat_gdi.sources.decoding import read_text
from subnat_gdi.sources.limits import check_file
from subnat_gdi.study import FORMAT_VERSION, Study, Table
from subnat_gdi.text.choices import did_you_mean

# Where each option of the command line and of `analyse` sits in a study. Table keys keep their names.
OPTION_KEYS = {
    "boundaries": ("boundaries", "path"),
    "boundary_unit": ("boundaries", "unit"),
    "boundary_parent": ("boundaries", "parent"),
    "boundary_name": ("boundaries", "name"),
    "boundary_level": ("boundaries", "level"),
    "layer": ("boundaries", "layer"),
    "crs": ("boundaries", "crs"),
    "aliases": ("boundaries", "aliases"),
    "indicators": ("only",),
    "indices": ("indices",),
    "title": ("title",),
    "country": ("country",),
    "sources": ("sources",),
    "compare": ("compare",),
    "clusters": ("clusters",),
    "band": ("thresholds", "band"),
    "from_year": ("change", "start"),
    "to_year": ("change", "end"),
    "budget": ("budget", "amount"),
    "cost": ("budget", "cost"),
    "budget_indicator": ("budget", "indicator"),
    "budget_for": ("budget", "target"),
    "figures": ("output", "figures"),
    "gis": ("output", "gis"),
    "briefs": ("output", "briefs"),
    "xlsx": ("output", "xlsx"),
    "basemap": ("output", "basemap"),
    "language": ("language",),
}
_INDICATOR_OPTIONS = {
    "lower_is_better": {"lower_is_better": True},
    "percent": {"kind": "proportion"},
    "fraction": {"kind": "proportion", "per": 1},
}


def build_study(source: Any, options: Mapping[str, Any], settings: Mapping[str, Any] | None = None) -> Study:
    """The study for a study file, a table file or a DataFrame. Options override the file."""
    if is_study_file(source):
        raw = _load(Path(source)).model_dump(exclude_unset=True)
    else:
        raw = {"version": FORMAT_VERSION, "table": [{"path": source}]}
    _merge(raw, settings or {})
    for option, value in options.items():
        if value is not None:
            _apply(raw, option, value)
    return _validate(raw, "The options", None)


def is_study_file(source: Any) -> bool:
    return isinstance(source, str | Path) and Path(source).suffix.lower() == ".toml"


def _load(path: Path) -> Study:
    check_file(path, "bytes of settings")
    try:
        raw = tomllib.loads(re.sub(r"\r\n?", "\n", read_text(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path.name} is not valid TOML: {error}. Text needs straight quotes, and a Windows path "
            "needs single ones, such as 'data\\census.csv'."
        ) from error
    version = raw.get("version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{path.name} is a version {version} study; this release reads version {FORMAT_VERSION}. "
            "Install a newer subnat-gdi."
        )
    return _validate(raw, path.name, path.parent)


def _merge(into: dict[str, Any], changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, Mapping) and isinstance(into.get(key), dict):
            _merge(into[key], value)
        else:
            into[key] = _copy(value)


def _copy(value: Any) -> Any:
    """Options are written into the settings, which must not change the caller's own."""
    if isinstance(value, Mapping):
        return {key: _copy(item) for key, item in value.items()}
    return [_copy(item) for item in value] if isinstance(value, list) else value


def _apply(raw: dict[str, Any], option: str, value: Any) -> None:
    if option in _INDICATOR_OPTIONS:
        for name in [value] if isinstance(value, str) else value:
            _merge(raw, {"indicator": {name: _INDICATOR_OPTIONS[option]}})
    elif option in OPTION_KEYS:
        for key in reversed(OPTION_KEYS[option]):
            value = {key: value}
        _merge(raw, value)
    elif option in Table.model_fields:
        raw["table"][0][option] = value
    else:
        known = [*OPTION_KEYS, *_INDICATOR_OPTIONS, *Table.model_fields]
        raise InputError(f'There is no option "{option}". {did_you_mean(option, known)}')


def _validate(raw: dict[str, Any], origin: str, folder: Path | None) -> Study:
    try:
        return Study.model_validate(raw, context={"folder": folder})
    except ValidationError as error:
        raise explain(error, origin, from_file=folder is not None) from None


def explain(error: ValidationError, origin: str, *, from_file: bool) -> InputError:
    problems = [_problem(problem, from_file=from_file) for problem in error.errors()]
    return InputError("\n".join([f"{origin} cannot be used:", *problems]))


def _problem(problem: Any, *, from_file: bool) -> str:
    location = problem["loc"]
    where = ".".join(str(part + 1 if isinstance(part, int) else part) for part in location)
    if problem["type"] == "extra_forbidden":
        return f"  {where}: no such key. {did_you_mean(location[-1], _keys_at(location[:-1]))}"
    if problem["type"] == "missing":
        flags = [option for option, keys in OPTION_KEYS.items() if keys == location and not from_file]
        hint = f" Give --{flags[0].replace('_', '-')}." if flags else ""
        if location == ("version",):
            hint = f" Start the file with: version = {FORMAT_VERSION}"
        return f"  {where}: this is required.{hint}"
    rule = problem["msg"].removeprefix("Value error, ")
    value = "" if isinstance(problem["input"], dict) else f" = {problem['input']!r:.80}"
    return f"  {where}{value}: {rule}." if where else f"  {rule}."


def _keys_at(location: tuple[str | int, ...]) -> list[str]:
    model: type[BaseModel] = Study
    named_entry = False
    for part in location:
        if not named_entry and isinstance(part, str):
            annotation = model.model_fields[part].annotation
            named_entry = str in get_args(annotation)
            model = next(
                inner
                for inner in (annotation, *get_args(annotation))
                if isinstance(inner, type) and issubclass(inner, BaseModel)
            )
        else:
            named_entry = False
    return list(model.model_fields)
