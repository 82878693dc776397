"""An input, whether it came as a path, a stream or a frame."""

import hashlib
import io
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path, PurePath
from typing import Any, BinaryIO

import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.sources.limits import LIMITS, check_file, check_size


@dataclass(frozen=True, eq=False)
class Source:
    """Bytes or a frame, with what is known of them.

    Parameters
    ----------
    label
        What messages call it: usually the file's name.
    content
        A file's path, its bytes, or a DataFrame.
    origin, licence
        Who published it and on what terms, where that is known.
    """

    label: str
    content: Path | bytes | pd.DataFrame = field(repr=False)
    origin: str = ""
    licence: str = ""

    @classmethod
    def of(cls, given: Any) -> "Source":
        """A source from a path, bytes, a stream or a DataFrame. A stream is read at once, and left open.

        >>> Source.of(io.StringIO("a,b")).read_bytes(), Source.of("2011/districts.csv").label
        (b'a,b', 'districts.csv')
        """
        if isinstance(given, Source):
            return given
        if isinstance(given, str | PathLike):
            return cls(Path(given).name, Path(given))
        if isinstance(given, pd.DataFrame):
            return cls("DataFrame", given)
        content = given if isinstance(given, bytes) else given.read(LIMITS["bytes"] + 1)
        name = getattr(given, "name", None)
        label = PurePath(name).name if isinstance(name, str | PathLike) else type(given).__name__
        return cls(label, content.encode() if isinstance(content, str) else content)

    @property
    def suffix(self) -> str:
        """The name's ending, such as ".csv"."""
        return (self.content if isinstance(self.content, Path) else PurePath(self.label)).suffix.lower()

    @cached_property
    def sha256(self) -> str:
        """The fingerprint of the bytes or, for a frame, of its names and values."""
        if isinstance(self.content, pd.DataFrame):
            rows = pd.util.hash_pandas_object(self.content).to_numpy().tobytes()
            return hashlib.sha256(repr(list(self.content.columns)).encode() + rows).hexdigest()
        with self.open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]

    def check(self) -> None:
        """Refuse a file that is absent, empty or too large."""
        if isinstance(self.content, Path):
            check_file(self.content, label=self.label)
        elif isinstance(self.content, bytes):
            check_size(self.label, self.open(), len(self.content))

    def open(self) -> BinaryIO:
        if isinstance(self.content, pd.DataFrame):
            raise InputError(Message("source.not_a_file", name=self.label))
        return self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)

    def read_bytes(self, most: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(most)


def distinct_sources(given: Iterable[Any]) -> list[Source]:
    """Sources whose labels differ unless they are one file: by their folders or, failing that, a number.

    >>> [source.label for source in distinct_sources(["a/2001/t.csv", "a/2011/t.csv", "a/u.csv", b"1", b"2"])]
    ['2001/t.csv', '2011/t.csv', 'u.csv', 'bytes 1', 'bytes 2']
    """
    sources = [Source.of(one) for one in given]
    paths = {source.content.absolute() for source in sources if isinstance(source.content, Path)}
    repeats = Counter(source.label for source in sources)
    numbered: Counter[str] = Counter()
    distinct = []
    for source in sources:
        label = source.label
        if repeats[label] > 1 and isinstance(source.content, Path):
            label = _shortest_distinct_ending(source.content.absolute(), paths)
        elif repeats[label] > 1:
            numbered[label] += 1
            label = f"{label} {numbered[label]}"
        distinct.append(replace(source, label=label))
    return distinct


def _shortest_distinct_ending(path: Path, paths: set[Path]) -> str:
    for length in range(1, len(path.parts)):
        if all(other.parts[-length:] != path.parts[-length:] for other in paths - {path}):
            return "/".join(path.parts[-length:])
    return path.as_posix()
