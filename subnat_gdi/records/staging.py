"""Brings every record file to Parquet with typed numbers, so that both engines see the same records."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from subnat_gdi.errors import InputError, Problems
from subnat_gdi.messages import Location, Message, Notes
from subnat_gdi.records.engines import Scan
from subnat_gdi.records.figures import FigureReader
from subnat_gdi.records.files import ParquetFile, RecordFile, headings
from subnat_gdi.records.request import Field, Request
from subnat_gdi.records.responses import Response, named_by, named_by_any
from subnat_gdi.sources.grid import as_text


@contextmanager
def scratch_folder(request: Request, files: list[RecordFile]) -> Iterator[Path]:
    """A folder for copies. A cluster's workers can see the records, so for them it is beside those."""
    beside = files[0].path.parent
    is_shared = request.is_on_cluster and os.access(beside, os.W_OK)
    with tempfile.TemporaryDirectory(prefix=".subnat-gdi-", dir=beside if is_shared else None) as folder:
        if is_shared:
            shutil.copymode(beside, folder)
        yield Path(folder)


def write_copy(batches: Iterable[list[pa.Array]], path: Path, original: Path) -> Scan | None:
    """Save batches of columns, for those who may read the original. None if there are no records."""
    tables = (pa.table({f"c{number}": column for number, column in enumerate(batch)}) for batch in batches)
    first = next(tables, None)
    if first is None:
        return None
    texts = [field.name for field in first.schema if not pa.types.is_floating(field.type)]
    with (
        pq.ParquetWriter(path, first.schema, use_dictionary=texts, write_statistics=False) as writer,
        ThreadPoolExecutor(1) as pool,
    ):
        path.chmod(original.stat().st_mode | 0o600)
        # Each batch is written while the next is read.
        writing = pool.submit(writer.write_table, first)
        for table in tables:
            writing.result()
            writing = pool.submit(writer.write_table, table)
        writing.result()
    return Scan((path,), tuple(range(first.num_columns)))


@dataclass
class Stager:
    """`shared_labels` gathers, for each field, the labels that one file gives to several codes."""

    request: Request
    fields: list[Field]
    scratch: Path
    notes: Notes
    shared_labels: dict[Field, set[str]] = field(default_factory=dict)

    def scans(self, files: list[RecordFile]) -> list[Scan]:
        """A scan for each layout among the files."""
        by_layout: dict[tuple[str, tuple[int, ...]], list[Path]] = {}
        for number, file in enumerate(files):
            if scan := self._scan(file, self.scratch / f"copy-{number}.parquet"):
                schema = pq.read_schema(scan.paths[0])
                by_layout.setdefault((str([schema.names, schema.types]), scan.positions), []).extend(
                    scan.paths
                )
        if not by_layout:
            raise InputError(Message("records.none"))
        return [Scan(tuple(paths), positions) for (_, positions), paths in by_layout.items()]

    def _scan(self, file: RecordFile, copy: Path) -> Scan | None:
        positions = self._positions(file)
        codebooks = [self._codebook(file, *pair) for pair in zip(self.fields, positions, strict=True)]
        if self._can_be_read_in_place(file, positions):
            return Scan((file.path,), tuple(positions))
        self.notes.progress(Message("progress.reading_records", name=file.path.name))
        assumed: str = self.request.decimal or ("," if file.separator == ";" else ".")
        marks = {number: assumed for number, wanted in enumerate(self.fields) if wanted.is_number}
        scan, true_marks = self._copy(file, positions, codebooks, marks, copy)
        if true_marks != marks:
            scan, _ = self._copy(file, positions, codebooks, true_marks, copy)
        return scan

    def _positions(self, file: RecordFile) -> list[int]:
        sheet, positions = headings(file), []
        with Problems() as problems:
            for wanted in self.fields:
                with problems.catching():
                    positions.append(file.columns.index(sheet.column(wanted.column)))
        return positions

    def _can_be_read_in_place(self, file: RecordFile, positions: list[int]) -> bool:
        # Spark passes over a file whose name starts like those of its own bookkeeping.
        if not isinstance(file, ParquetFile) or file.path.name.startswith(("_", ".")):
            return False
        pairs = zip(self.fields, positions, strict=True)
        return all(file.holds_numbers(position) for wanted, position in pairs if wanted.is_number)

    def _codebook(self, file: RecordFile, wanted: Field, position: int) -> "Codebook":
        labels, at = file.labels(position), Location(file.path.name, column=file.columns[position])
        if not wanted.is_number:
            uses = Counter(answer.text for answer in labels)
            self.shared_labels.setdefault(wanted, set()).update(text for text in uses if uses[text] > 1)
            return Codebook(labels)
        absent = {answer for answer in labels if answer.is_no_answer}
        absent -= named_by_any(self.request.valid, labels, wanted.column)
        absent |= named_by_any(self.request.missing_in(wanted.column), labels, wanted.column)
        if counted := [answer.shown for answer in labels if answer not in absent]:
            self.notes.warn(Message("records.labelled_numbers", at=at, labels=counted))
        origin = _code_of(wanted.counted_from, labels, at) if wanted.counted_from else 0
        return Codebook(list(absent), origin)

    def _copy(
        self,
        file: RecordFile,
        positions: list[int],
        codebooks: list["Codebook"],
        marks: dict[int, str],
        path: Path,
    ) -> tuple[Scan | None, dict[int, str]]:
        """Copy with these decimal marks. Also gives the marks that the whole file turned out to have."""
        readers = {}
        for number, mark in marks.items():
            at = Location(file.path.name, column=file.columns[positions[number]])
            readers[number] = FigureReader(at, mark, self.request.missing_in(self.fields[number].column))

        def converted(number: int, column: pa.Array) -> pa.Array:
            if number in readers:
                return codebooks[number].as_figures(readers[number].read(column))
            return codebooks[number].as_answers(column)

        batches = ([converted(*pair) for pair in enumerate(batch)] for batch in file.batches(positions))
        scan = write_copy(batches, path, file.path)
        with Problems() as problems:
            for reader in readers.values():
                with problems.catching():
                    reader.refuse_strays()
        if self.request.decimal:
            return scan, marks
        proved = {mark for reader in readers.values() for mark in reader.proved}
        return scan, {number: reader.true_mark(proved, file.separator) for number, reader in readers.items()}


@dataclass(frozen=True)
class Codebook:
    """A column's labels. For one used as a number, only those that mean no answer."""

    labels: list[Response]
    origin: float = 0

    def as_answers(self, column: pa.Array) -> pa.Array:
        if not self.labels:
            return column
        packed = {answer.code: answer.packed for answer in self.labels}
        encoded = column.dictionary_encode()
        cells = [packed.get(code, code) for code in as_text(encoded.dictionary.to_pandas())]
        return pa.array(cells, pa.string()).take(encoded.indices)

    def as_figures(self, numbers: pa.Array) -> pa.Array:
        if absent := [float(answer.code) for answer in self.labels if answer.has_numeric_code]:
            numbers = pc.if_else(pc.is_in(numbers, pa.array(absent)), None, numbers)
        return pc.subtract(numbers, self.origin) if self.origin else numbers


def _code_of(label: str, labels: list[Response], at: Location) -> float:
    found = [answer for answer in named_by(label, labels, at.column or "") if answer.has_numeric_code]
    if len(found) != 1:
        raise InputError(Message("records.needs_number", at=at, value=label))
    return float(found[0].code)
