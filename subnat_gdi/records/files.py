"""Finds and opens record files, of whichever format."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message, Notes
from subnat_gdi.reading.sheet import Sheet
from subnat_gdi.records import labelled_files
from subnat_gdi.records.engines import ROWS_AT_ONCE
from subnat_gdi.records.labelled_files import LabelledFile
from subnat_gdi.records.request import Request
from subnat_gdi.records.responses import Response
from subnat_gdi.records.text_files import TextFile
from subnat_gdi.sources.formats import PARQUET

_ENDINGS = (*PARQUET, ".csv", ".tsv", ".txt", *labelled_files.ENDINGS)


class ParquetFile:
    separator = None

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.schema = pq.read_schema(path)
        except pa.ArrowException as error:
            raise self._damaged(error) from error
        self.columns = tuple(self.schema.names)

    def labels(self, position: int) -> list[Response]:
        return []

    def holds_numbers(self, position: int) -> bool:
        kind = self.schema.types[position]
        checks = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
        return any(check(kind) for check in checks)

    def batches(self, positions: list[int]) -> Iterator[list[pa.Array]]:
        try:
            with pq.ParquetFile(self.path) as file:
                wanted = list({self.columns[position] for position in positions})
                for batch in file.iter_batches(ROWS_AT_ONCE, columns=wanted):
                    yield [self._column(batch, position) for position in positions]
        except pa.ArrowException as error:
            raise self._damaged(error) from error

    def _column(self, batch: pa.RecordBatch, position: int) -> pa.Array:
        column = batch[self.columns[position]]
        return column if self.holds_numbers(position) else column.cast(pa.string())

    def _damaged(self, error: Exception) -> InputError:
        return InputError(Message("records.damaged", at=Location(self.path.name), cause=str(error)))


RecordFile = ParquetFile | LabelledFile | TextFile


def open_files(request: Request, notes: Notes) -> list[RecordFile]:
    """The files named, and those in the folders named. One named twice is opened once."""
    paths = [found.resolve() for path in request.files for found in _files_at(path)]
    return [_open(path, request, notes) for path in dict.fromkeys(paths)]


def headings(file: RecordFile) -> Sheet:
    """For finding a column as the user spells it."""
    return Sheet(file.path.name, pd.DataFrame(columns=list(file.columns)))


def _files_at(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(Message("records.absent", path=str(path)))
    if not path.is_dir():
        return [path]
    inside = [found for found in sorted(path.rglob("*")) if _is_records(found, path)]
    if not inside:
        raise InputError(Message("records.empty_folder", path=str(path)))
    return inside


def _is_records(path: Path, folder: Path) -> bool:
    is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
    return path.is_file() and path.suffix.lower() in _ENDINGS and not is_hidden


def _open(path: Path, request: Request, notes: Notes) -> RecordFile:
    if path.stat().st_size == 0:
        raise InputError(Message("source.empty", name=path.name))
    if path.suffix.lower() in PARQUET:
        return ParquetFile(path)
    if path.suffix.lower() in labelled_files.ENDINGS:
        return LabelledFile(path, [field.column for field in request.fields], request.encoding, notes)
    return TextFile(path, request.unit or request.longitude or "", request.encoding, notes)
