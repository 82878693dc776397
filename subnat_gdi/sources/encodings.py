"""Bytes to text."""

import codecs
import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Remedy

# Unicode, and what Windows writes in each part of the world. Left to choose among all encodings, the
# detector takes obscure ones for short tables.
_USUAL_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "gb18030", "cp949", "big5hkscs"),
)
# Figures outnumber a table's words, and would leave the detector nothing to go by.
_WITHOUT_FIGURES = bytes.maketrans(b'0123456789.,;"-:()', b" " * 18)
# No encoding above uses a byte below "0" inside a letter, so a word may end at one.
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][\x30-\x3a\x3d\x3f-\xff]{0,40}")
_ASCII_EXAMINED, _WORDS_COMPARED, _WORDS_SHOWN = 65_536, 20_000, 4


class Decoding(NamedTuple):
    """An encoding other than Unicode, which a file's bytes cannot prove.

    spellings    the words that are not ASCII, in that encoding and then in the detector's other candidates
    is_disputed  whether the file declares it, and the detector's first choice spells a word otherwise
    """

    spellings: dict[str, tuple[str, ...]]
    is_disputed: bool

    def telling_apart(self) -> dict[str, tuple[str, ...]]:
        """The same few words in each encoding that spells them differently, the one taken first."""
        taken, *others = self.spellings.values()
        differing = (next((n for n, word in enumerate(own) if word != taken[n]), 0) for own in others)
        shown = list(dict.fromkeys([*differing, *range(len(taken))]))[:_WORDS_SHOWN]
        names: dict[tuple[str, ...], str] = {}
        for name, words in self.spellings.items():
            names.setdefault(tuple(words[n] for n in shown), name)
        return {name: words for words, name in names.items()}


class Text(NamedTuple):
    """`decoding` is None for Unicode, and for text that has only ASCII's letters."""

    content: str
    encoding: str
    decoding: Decoding | None = None


def decode(data: bytes, label: str, encoding: str | None = None, declared: str | None = None) -> Text:
    """The text in the `encoding` stated, or else the one that the file has `declared`, or else the likeliest.

    >>> decode("Москва,Тверь".encode("cp1251"), "table.csv")[:2]
    ('Москва,Тверь', 'cp1251')
    """
    candidates = [_codec(encoding)] if encoding else _candidates(data)
    if not candidates:
        raise InputError(Message("source.not_text", name=label))
    # A file that was saved again as Unicode, or out of it, still declares its old encoding.
    is_heeded = declared and not encoding and "utf" not in declared + candidates[0]
    taken = _codec(declared) if declared and is_heeded else candidates[0]
    try:
        content = data.decode(taken).removeprefix("\ufeff")
    except UnicodeError as error:
        other = Remedy(Message("source.name_encoding"), {"table.encoding": ...})
        problem = Message("source.wrong_encoding", remedies=[other], name=label, encoding=taken)
        raise InputError(problem) from error
    if taken.startswith("utf") or content.isascii():
        return Text(content, taken)
    words = dict.fromkeys(found[0] for found in islice(_FOREIGN_WORD.finditer(data), _WORDS_COMPARED))
    spellings = {name: tuple(x.decode(name, "replace") for x in words) for name in (taken, *candidates)}
    return Text(content, taken, Decoding(spellings, spellings[taken] != spellings[candidates[0]]))


def _codec(encoding: str) -> str:
    return codecs.lookup(encoding).name.removesuffix("-sig").replace("ascii", "utf-8")


def _candidates(data: bytes) -> list[str]:
    import chardet

    sample = (data[:_ASCII_EXAMINED] if data.isascii() else data).translate(_WITHOUT_FIGURES)
    found = chardet.detect_all(sample, True, max_bytes=len(sample) + 1, include_encodings=_USUAL_ENCODINGS)
    return [_codec(one["encoding"]) for one in found if one["encoding"]]


def read_text(path: Path) -> str:
    """The text of a small file, such as a study."""
    return decode(path.read_bytes(), path.name).content
