"""A remedy's changes on their way to the page and back, as JSON."""

import json
from typing import Any

from subnat_gdi.messages import Message, Remedy
from subnat_gdi.study.boundaries import AUTO, names_no_file

# Stands for a value that the user is to type.
_OPEN = {"open": True}


def to_json(remedy: Remedy) -> str:
    return json.dumps(
        [[path, _OPEN if value is ... else value] for path, value in remedy.changes], default=str
    )


def is_open(remedy: Remedy) -> bool:
    return any(value is ... for _, value in remedy.changes)


def is_download(remedy: Remedy) -> bool:
    changes = dict(remedy.changes)
    path = changes.get(("boundaries", "path")) or (changes.get(("boundaries",)) or {}).get("path")
    return names_no_file(path) and str(path).lower() != AUTO


def from_json(changes: Any, given: Any = None) -> Remedy:
    """Raises TypeError or ValueError for what no page would send. A value of None unsets its setting."""
    values = {}
    for path, value in changes:
        if not isinstance(path, list) or not path or not all(isinstance(key, str) for key in path):
            raise ValueError(path)
        values[tuple(path)] = given if value == _OPEN else value
    return Remedy(Message("app.apply"), values)
