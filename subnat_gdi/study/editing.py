"""Carries out a remedy on a study's settings."""

from collections.abc import MutableMapping
from typing import Any

from subnat_gdi.messages import Remedy


def apply_remedy(
    settings: MutableMapping[str, Any], remedy: Remedy, table: int = 0, given: Any = None
) -> None:
    """Make a remedy's changes, in place.

    Parameters
    ----------
    settings
        A study as nested dictionaries, or as a tomlkit document, whose comments are kept.
    remedy
        The changes.
    table
        The position of the table that the remedy's message is about.
    given
        The user's value, for a remedy that leaves one open.

    >>> from subnat_gdi.messages import Message
    >>> study = {"table": [{"path": "a.csv"}]}
    >>> remedy = Remedy(Message("what.year"), {"table.year": ..., "change.end": "2020"})
    >>> apply_remedy(study, remedy, given="T")
    >>> study
    {'table': [{'path': 'a.csv', 'year': 'T'}], 'change': {'end': '2020'}}
    """
    for path, value in remedy.changes:
        section, keys = (settings["table"][table], path[1:]) if path[0] == "table" else (settings, path)
        for key in keys[:-1]:
            if key not in section:
                section[key] = {}
            section = section[key]
        section[keys[-1]] = given if value is ... else value
