"""The keys that are another way to write a setting. A `Study` has each setting under one key only."""

from typing import Any

from subnat_gdi.study.fields import as_list

# Each key of [budget] that stands for a key of [shortlist].
OF_SHORTLIST = {"indicator": "by", "target": "target", "year": "year", "group": "group"}


def in_one_form(settings: dict[str, Any]) -> dict[str, Any]:
    """A study's plain settings, with each synonym moved to its own key. The argument is not changed.

    A key of [budget] overrules the shortlist's. The alias files of [boundaries] are added to the study's.

    >>> in_one_form({"budget": {"amount": 5, "indicator": "pay"}})
    {'budget': {'amount': 5}, 'shortlist': {'by': 'pay'}}
    >>> in_one_form({"aliases": "a.csv", "boundaries": {"path": "auto", "aliases": "b.csv"}})
    {'aliases': ['a.csv', 'b.csv'], 'boundaries': {'path': 'auto'}}
    """
    settings = dict(settings)
    for key, own in OF_SHORTLIST.items():
        shortlist = settings.get("shortlist") or {}
        if isinstance(shortlist, dict) and (value := _taken(settings, "budget", key)) is not None:
            settings["shortlist"] = shortlist | {own: value}
    if (file := _taken(settings, "boundaries", "aliases")) is not None:
        others = settings.get("aliases")
        settings["aliases"] = file if others is None else [*as_list(others), file]
    return settings


def _taken(settings: dict[str, Any], section: str, key: str) -> Any:
    """Removes a key and gives its value. A section goes with its last key."""
    own = settings.get(section)
    if not isinstance(own, dict) or key not in own:
        return None
    settings[section] = {name: value for name, value in own.items() if name != key}
    if not settings[section]:
        del settings[section]
    return own[key]
