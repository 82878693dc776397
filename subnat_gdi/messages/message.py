"""A sentence as a value. Only a `Language` turns it into words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

# The keys that lead to a setting, such as ("table", "decimal") or ("indicator", "dropout", "per").
SettingPath = tuple[str, ...]


@dataclass(frozen=True)
class Location:
    """Where in which file. `source` is the file's label; rows are numbered as a spreadsheet shows them."""

    source: str
    row: int | None = None
    column: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Country:
    """A country, by its ISO alpha-2 code, which each language names in its own way."""

    code: str


@dataclass(frozen=True, init=False)
class Remedy:
    """One way out of a problem, as changes to the study.

    Parameters
    ----------
    label
        What choosing it means, short enough for a button.
    changes
        The new value of each setting, by its path or dotted name. `...` stands for a value that only the
        user can give. Settings under "table" belong to the table that the message is located in.
    """

    label: Message
    changes: tuple[tuple[SettingPath, Any], ...]

    def __init__(self, label: Message, changes: Mapping[Any, Any]) -> None:
        paths = [tuple(key.split(".")) if isinstance(key, str) else key for key in changes]
        object.__setattr__(self, "label", label)
        object.__setattr__(self, "changes", tuple(zip(paths, changes.values(), strict=True)))

    def __hash__(self) -> int:
        return hash(self.label)


@dataclass(frozen=True, init=False)
class Message:
    """A code in the catalogue, and the values of its placeholders.

    Parameters
    ----------
    code
        The entry's context in the catalogue.
    at
        The file, row and column that it is about.
    remedies
        The ways out. A question is a message whose remedies are its possible answers.
    **values
        Text, numbers, other messages, or collections of these. `count` picks the plural form.

    >>> str(Message("counted.counties", count=1200))
    '1,200 counties'
    """

    code: str
    items: tuple[tuple[str, Any], ...]
    at: Location | None
    remedies: tuple[Remedy, ...]

    def __init__(
        self, code: str, /, *, at: Location | None = None, remedies: Iterable[Remedy] = (), **values: Any
    ) -> None:
        items = tuple((name, _hashable(value)) for name, value in values.items())
        self.__dict__.update(code=code, items=items, at=at, remedies=tuple(remedies))

    @property
    def values(self) -> dict[str, Any]:
        return dict(self.items)

    def __str__(self) -> str:
        from subnat_gdi.messages.language import ENGLISH

        return ENGLISH.say(self)


# What can stand in a sentence: a message, or the user's own text, which is never translated.
Words = Message | str
_ATOMS = (str, Message, int, float)


def _hashable(value: Any) -> Any:
    if isinstance(value, _ATOMS) or not isinstance(value, Iterable):
        return value
    return tuple(value)
