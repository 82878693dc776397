"""Bytes to text."""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message, Remedy

# Unicode, and what Windows writes in each part of the world. Left to choose among all encodings, the
# detector takes obscure ones for short tables.
USUAL_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "gb18030", "cp949", "big5hkscs"),
)
# A few accented names fit several encodings about equally, and the Western one is far the commonest.
# An accented letter with the letter after it is also a common character in Big5.
_PRIOR: dict[str | None, float] = {"Windows-1252": 1.4, "Big5": 0.6}
_FOREIGN_WORD = re.compile(r"[A-Za-z]{0,20}[^\x00-\x7f](?:\w|[^\s\x00-\xff]){0,20}")
_EXAMPLES, _CHARACTERS_SEARCHED = 3, 200_000


class Text(NamedTuple):
    content: str
    encoding: str

    @property
    def is_unicode(self) -> bool:
        return self.encoding.startswith("utf")


def decode(data: bytes, label: str, encoding: str | None = None) -> Text:
    """The text in the encoding named or, with none, in the likeliest.

    >>> decode("Москва,Тверь".encode("cp1251"), "table.csv")
    Text(content='Москва,Тверь', encoding='cp1251')
    """
    taken = encoding or _likeliest(data)
    if not taken:
        raise InputError(Message("source.not_text", name=label))
    name = codecs.lookup(taken).name.removesuffix("-sig").replace("ascii", "utf-8")
    try:
        return Text(data.decode(name).removeprefix("\ufeff"), name)
    except UnicodeError as error:
        raise InputError(
            Message("source.wrong_encoding", remedies=[_other()], name=label, encoding=name)
        ) from error


def _likeliest(data: bytes) -> str | None:
    import chardet

    guesses = chardet.detect_all(data, True, max_bytes=len(data) + 1, include_encodings=USUAL_ENCODINGS)
    return max(guesses, key=lambda one: one["confidence"] * _PRIOR.get(one["encoding"], 1))["encoding"]


def doubts_about(text: Text, label: str) -> list[Message]:
    """What to tell of a detected encoding. Unicode proves itself; any other is a guess."""
    if text.is_unicode:
        return []
    examples = list(dict.fromkeys(_FOREIGN_WORD.findall(text.content, 0, _CHARACTERS_SEARCHED)))[:_EXAMPLES]
    at, encoding = Location(label), text.encoding
    if not examples:
        return [Message("source.encoding_guessed", at=at, remedies=[_other()], encoding=encoding)]
    return [Message("source.encoding_shown", at=at, remedies=[_other()], encoding=encoding, words=examples)]


def _other() -> Remedy:
    return Remedy(Message("source.name_encoding"), {"table.encoding": ...})


def read_text(path: Path) -> str:
    """The text of a small file, such as a study."""
    return decode(path.read_bytes(), path.name).content
