"""Changes to a study's plain settings. Each gives new settings, and leaves the old as they were."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.study import Study, problems
from subnat_gdi.study.editing import apply_remedy
from subnat_gdi.study.methods import NO_GDI
from subnat_gdi.text.names import indicator_key

Settings = dict[str, Any]

WITHOUT_PLAN = dict.fromkeys(["shortlist", "budget", "within"])
WITHOUT_MAP = dict.fromkeys(["boundaries", "clusters", "output.figures", "output.gis", "output.embed"])
ALL_TICKED = {"only": None}
WITHOUT_INDICES = {"gdi": {"method": NO_GDI}, "indices": None}
WITHOUT_MEANINGS = dict.fromkeys(["indicator", "all_indicators", "only", "change", "average"])
# The settings that name an indicator, a place, a year or a group, those of the last stage first.
_NAMING = (
    "shortlist", "budget", "within", "change", "only", "gdi.stand_in_from_parent", "gdi.estimate",
    "gdi.dimensions", "boundaries.level", "all_indicators", "indicator",
)  # fmt: skip


def changed(settings: Settings, changes: dict[Any, Any], table: int = 0) -> Settings:
    """With each setting, by its path or dotted name, at its new value. None unsets it.

    >>> changed({"title": "A", "budget": {"amount": 5}}, {"budget.amount": None, "output.memo": True})
    {'title': 'A', 'output': {'memo': True}}
    """
    settings = deepcopy(settings)
    apply_remedy(settings, Remedy(Message("choice.none"), deepcopy(changes)), table)
    return _without_unset(settings)


def _without_unset(value: Any) -> Any:
    """A section goes with its last setting. One that was stated empty stays, since that has a meaning."""
    if isinstance(value, list):
        return [_without_unset(item) for item in value]
    if not isinstance(value, dict):
        return value
    cleaned = {key: _without_unset(item) for key, item in value.items()}
    emptied = [key for key in value if cleaned[key] is None or (value[key] and cleaned[key] == {})]
    return {key: item for key, item in cleaned.items() if key not in emptied}


def study_of(settings: Settings, folder: Path, file: str | None = None) -> Study:
    """The study whose paths are relative to a folder. A fault is told as one of `file`, if it has a name."""
    try:
        return Study.model_validate(settings, context={"folder": folder})
    except ValidationError as error:
        raise problems.explain(error, Study, file) from None


def setting(settings: Settings, *path: str) -> Any:
    """The value at a path, or None if it is not set."""
    value: Any = settings
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def settings_of(study: Study, name_of: Callable[[Path], Any]) -> Settings:
    """What a study sets, with each file under the name that `name_of` gives it."""

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items() if item is not None}
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        return name_of(value) if isinstance(value, Path) else value

    settings = plain(study.model_dump(exclude_unset=True))
    # A single alias file is written as people write it, with no list.
    return settings | ({"aliases": settings["aliases"][0]} if len(settings.get("aliases", ())) == 1 else {})


def without_tables(settings: Settings, numbers: list[int]) -> Settings:
    return settings | {"table": [table for n, table in enumerate(settings["table"]) if n not in numbers]}


def setting_aside(settings: Settings, numbers: list[int]) -> Settings:
    """With these tables kept, but not read."""
    aside = [*settings.get("set_aside", []), *(settings["table"][number] for number in numbers)]
    return changed(without_tables(settings, numbers), {"set_aside": aside or None})


def taking_back(settings: Settings, number: int) -> Settings:
    """With one of the tables that were set aside read again."""
    aside = list(settings["set_aside"])
    tables = [*settings.get("table", []), aside.pop(number)]
    return changed(settings, {("set_aside",): aside or None}) | {"table": tables}


def without_file(settings: Settings, path: str) -> Settings:
    """Without the tables, boundaries, aliases or crosswalk that are in this file."""

    def others(value: Any) -> Any:
        if isinstance(value, list):
            return [others(item) for item in value if path not in (item, setting(item, "path"))]
        if isinstance(value, dict):
            return {key: others(item) for key, item in value.items() if item != path}
        return value

    is_map = setting(settings, "boundaries", "path") == path
    settings = others(changed(settings, WITHOUT_MAP) if is_map else settings)
    return changed(settings, {key: settings.get(key) or None for key in ("set_aside", "aliases")})


def without_pairs(settings: Settings) -> Settings:
    """Without the confirmed names and splits."""
    settings = changed(settings, {"aliases": None})
    for number in range(len(settings["table"])):
        settings = changed(settings, {"table.crosswalk": None}, number)
    return settings


def lost_name(error: InputError) -> str | None:
    """The indicator, place, year or group that a setting names and the tables lack, if that is the error."""
    first = error.messages[0]
    return first.values["wanted"] if isinstance(first, Message) and first.code == "choice.unknown" else None


def without_mention(settings: Settings, name: str) -> Settings | None:
    """Without the name in the first section that has it; None if none does.

    >>> study = {"shortlist": {"by": {"pay": 1}, "worst": 3}, "indicator": {"pay": {"label": "Pay"}}}
    >>> without_mention(study, "pay")
    {'shortlist': {'worst': 3}, 'indicator': {'pay': {'label': 'Pay'}}}
    """
    return next(_each_without(settings, indicator_key(name)), None)


def _each_without(settings: Settings, key: str) -> Iterator[Settings]:
    def names_it(value: Any) -> bool:
        return isinstance(value, str) and indicator_key(value) == key

    def rest(value: Any) -> Any:
        if isinstance(value, list):
            items = (item for item in value if not names_it(setting(item, "indicator") or item))
            return list(items) or (None if value else value)
        if isinstance(value, dict):
            return {own: None if names_it(own) else rest(item) for own, item in value.items()}
        return None if names_it(value) else value

    for section in _NAMING:
        own = setting(settings, *section.split("."))
        if own is not None and rest(own) != own:
            yield changed(settings, {section: rest(own)})
