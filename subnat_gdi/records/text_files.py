"""Records in delimited text: where they start and end, and the rows between as a stream."""

import codecs
import csv
import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message, Notes
from subnat_gdi.reading.cells.labels import is_note
from subnat_gdi.reading.propose.header import find_header
from subnat_gdi.reading.propose.text import encoding_of
from subnat_gdi.records.responses import Response
from subnat_gdi.sources.delimited import sniff
from subnat_gdi.sources.grid import grid_of_columns, pack_rows
from subnat_gdi.text.names import slug

_SAMPLE_BYTES, _FOOTER_BYTES, _BLOCK_BYTES = 1_000_000, 20_000, 4_000_000
_TITLE_LINES, _LONGEST_LINE = 50, 100_000
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def _whole_lines(sample: bytes) -> bytes:
    """A sample must not end inside a letter."""
    if len(sample) < _SAMPLE_BYTES:
        return sample
    newline = b"\0\n" if sample.startswith(codecs.BOM_UTF16_BE) else b"\n"
    return sample.rpartition(newline)[0] or sample


def _header_position(rows: list[list[str]], wanted: str, label: str) -> int:
    """Records may hold no figure to tell them from their header, so a line naming `wanted` comes first."""
    for position, row in enumerate(rows):
        if slug(wanted) in map(slug, row):
            return position
    columns, _ = pack_rows(label, rows)
    header = find_header(grid_of_columns(label, columns))
    return header.rows[0] - 1 if header.rows else 0


class TextFile:
    """`wanted` is a column that the header is known to name."""

    def __init__(self, path: Path, wanted: str, encoding: str | None, notes: Notes) -> None:
        self.path, self._at = path, Location(path.name)
        with path.open("rb") as file:
            sample = file.read(_SAMPLE_BYTES)
        lines = _whole_lines(sample)
        dialect = sniff(lines, path.name, encoding or encoding_of(lines, path.name, notes))
        self._encoding, self.separator, text = dialect.encoding, dialect.separator, dialect.sample
        if not text.strip():
            raise InputError(Message("source.empty", name=path.name))
        rows = [self._cells(line) for line in _LINE.findall(text)[:_TITLE_LINES]]
        self._lines_above = _header_position(rows, wanted, path.name)
        self.columns = tuple(rows[self._lines_above])
        self._footer = self._find_footer(sample)
        if footnotes := [
            " ".join(filter(None, self._cells(line))) for line in self._footer if self._has_text(line)
        ]:
            notes.remark(Message("records.footer", at=self._at, lines=footnotes))

    def _cells(self, line: str) -> list[str]:
        (row,) = csv.reader([line[:_LONGEST_LINE]], delimiter=self.separator)
        return [" ".join(cell.split()) for cell in row]

    def _has_text(self, line: str) -> bool:
        return bool(line.replace(self.separator, "").strip())

    def _find_footer(self, sample: bytes) -> list[str]:
        with self.path.open("rb") as file:
            file.seek(max(2, self.path.stat().st_size - _FOOTER_BYTES))
            # The first two bytes say in which order UTF-16 is written.
            tail = (sample[:2] + file.read()).decode(self._encoding, "replace")
        footer: list[str] = []
        for line in reversed(_LINE.findall(tail)[1:]):
            if not self._is_note(line):
                break
            footer.insert(0, line)
        return footer

    def _is_note(self, line: str) -> bool:
        """A note, as a table has them, or a blank line. A record that was cut short is neither."""
        if line.count('"') % 2 or "\ufffd" in line:
            return False
        cells = self._cells(line)
        filled = [cell for cell in cells if cell]
        if not filled:
            return True
        # A note may be padded to the table's width, but only a record fills it.
        is_filled = len(cells) == len(self.columns) and (cells[-1] or len(filled) > max(1, len(cells) / 2))
        return not is_filled and is_note(cells)

    def labels(self, position: int) -> list[Response]:
        return []

    def batches(self, positions: list[int]) -> Iterator[list[pa.Array]]:
        """The columns at these positions, as text, with null for a blank."""
        names = [str(position) for position in range(len(self.columns))]
        wanted = [names[position] for position in positions]
        footer_bytes = len("".join(self._footer).encode(self._encoding)) - len("".encode(self._encoding))
        reading = pyarrow.csv.ReadOptions(
            skip_rows=self._lines_above + 1,
            column_names=names,
            encoding=self._encoding,
            block_size=_BLOCK_BYTES,
        )
        parsing = pyarrow.csv.ParseOptions(
            delimiter=self.separator,
            newlines_in_values=True,
            invalid_row_handler=lambda row: "error" if self._has_text(row.text) else "skip",
        )
        converting = pyarrow.csv.ConvertOptions(
            include_columns=list(dict.fromkeys(wanted)),
            column_types=dict.fromkeys(wanted, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        )
        try:
            with pa.OSFile(str(self.path)) as file:
                body = file.get_stream(0, file.size() - footer_bytes)
                for batch in pyarrow.csv.open_csv(body, reading, parsing, converting):
                    yield [batch[name] for name in wanted]
        except (pa.ArrowInvalid, UnicodeError) as error:
            raise InputError(Message("records.unreadable_text", at=self._at, cause=str(error))) from error
