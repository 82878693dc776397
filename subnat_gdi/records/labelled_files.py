"""Records in Stata and SPSS files, whose codes may have labels."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from subnat_gdi.errors import InputError, import_extra
from subnat_gdi.messages import Location, Message, Notes
from subnat_gdi.reading.cells.sexes import SEX_COLUMNS
from subnat_gdi.reading.propose.text import encoding_of
from subnat_gdi.records.engines import ROWS_AT_ONCE
from subnat_gdi.records.responses import Response
from subnat_gdi.sources.grid import as_text
from subnat_gdi.text.names import slug

_READERS = {".dta": "read_dta", ".sav": "read_sav", ".zsav": "read_sav"}
ENDINGS = tuple(_READERS)
# The encoding in which any bytes can be read, and got back.
_EVERY_BYTE = "latin-1"


class LabelledFile:
    """`wanted` are the columns that will be read, as the user spells them."""

    separator = None

    def __init__(self, path: Path, wanted: list[str], encoding: str | None, notes: Notes) -> None:
        self.path = path
        self._library = import_extra("pyreadstat", "records")
        self._read = getattr(self._library, _READERS[path.suffix.lower()])
        self._errors = (self._library.ReadstatError, self._library.PyreadstatError, UnicodeError)
        if not encoding and _states_no_encoding(path):
            self._open(_EVERY_BYTE)
            words = self._words(wanted)
            encoding = _EVERY_BYTE if words.isascii() else encoding_of(words, path.name, notes)
        self._open(encoding)

    def _open(self, encoding: str | None) -> None:
        self._encoding = encoding and _iconv_name(encoding)
        try:
            _, self._about = self._read(self.path, metadataonly=True, encoding=self._encoding)
        except self._errors as error:
            raise self._damaged(error) from error
        self.columns: tuple[str, ...] = tuple(self._about.column_names)

    def _words(self, wanted: list[str]) -> bytes:
        """The distinct labels and texts of these columns and of the sexes, as the file stores them."""
        used = [name for name in self.columns if slug(name) in map(slug, [*wanted, *SEX_COLUMNS])]
        words = {label for name in used for label in self._about.variable_value_labels.get(name, {}).values()}
        if texts := [name for name in used if self._about.readstat_variable_types[name] == "string"]:
            words |= {
                word for chunk in self._chunks(texts) for name in texts for word in chunk[name].unique()
            }
        return "\n".join(sorted(map(str, words))).encode(_EVERY_BYTE)

    def labels(self, position: int) -> list[Response]:
        given: dict[Any, str] = self._about.variable_value_labels.get(self.columns[position], {})
        codes = as_text(pd.Series(list(given), dtype=object))
        labelled = zip(codes, given.values(), strict=True)
        return [Response(" ".join(label.split()), code) for code, label in labelled if label.strip()]

    def batches(self, positions: list[int]) -> Iterator[list[pa.Array]]:
        names = [self.columns[position] for position in positions]
        for chunk in self._chunks(list(dict.fromkeys(names))):
            yield [_as_array(chunk[name]) for name in names]

    def _chunks(self, names: list[str]) -> Iterator[pd.DataFrame]:
        chunks = self._library.read_file_in_chunks(
            self._read, self.path, ROWS_AT_ONCE, usecols=names, encoding=self._encoding
        )
        try:
            yield from (chunk for chunk, _ in chunks)
        except self._errors as error:
            raise self._damaged(error) from error

    def _damaged(self, error: Exception) -> InputError:
        return InputError(Message("records.damaged", at=Location(self.path.name), cause=str(error)))


def _states_no_encoding(path: Path) -> bool:
    """SPSS files state theirs, and Stata's are Unicode from its version 14, which writes format 118."""
    with path.open("rb") as file:
        return path.suffix.lower() == ".dta" and not re.search(rb"<release>(11[89]|12\d)", file.read(40))


def _iconv_name(encoding: str) -> str:
    """Python knows an encoding by more names than the library that reads these files.

    >>> [_iconv_name(name) for name in ("windows_1251", "latin_1", "shift_jis", "euc_kr", "utf-8-sig")]
    ['CP1251', 'ISO-8859-1', 'SHIFT_JIS', 'EUC-KR', 'UTF-8']
    """
    name = codecs.lookup(encoding).name.upper().removesuffix("-SIG")
    return name.replace("ISO8859", "ISO-8859").replace("EUC_", "EUC-")


def _as_array(column: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column, pa.float64(), from_pandas=True)
    return pa.array(as_text(column).tolist(), pa.string())
