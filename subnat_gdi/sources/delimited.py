"""Text whose cells are set apart by commas, semicolons, tabs or bars."""

import csv
import io
import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.sources.encodings import Text, decode
from subnat_gdi.sources.grid import Grid, grid_of_columns, pack_rows, release_text
from subnat_gdi.sources.limits import enforce, enforce_shape

_SEPARATORS = "\t;|,"
_NUMBER = re.compile(r"\s*-?\d+(?:[.,'’]\d*|\s\d{3}(?!\d))*\s?%?\s*")
# The line with which Excel is told the separator.
_DECLARATION = re.compile(r'"?sep=(.)"?(?=[\r\n])')
_SAMPLE_CHARACTERS, _SAMPLE_LINES, _SAMPLE_WIDTH = 500_000, 100, 20_000
_BLOCK_BYTES = 4_000_000

Columns = tuple[list[pa.ChunkedArray], Array]


@dataclass(frozen=True)
class Dialect:
    """How a file is written. `sample` is the text that this was judged from."""

    encoding: str
    separator: str
    sample: str = ""


def sniff(sample: bytes, label: str, encoding: str | None = None, separator: str | None = None) -> Dialect:
    """The dialect of a file that is too large to hold, from its first whole lines."""
    text = decode(sample, label, encoding)
    _refuse_binary(text, label)
    return Dialect(text.encoding, separator or find_separator(text.content), text.content)


def find_separator(text: str) -> str:
    """The separator that sets most numbers apart or, failing that, splits most lines.

    >>> find_separator("Fès, Meknès;1,5;2,5")
    ';'
    """
    if declared := _DECLARATION.match(text):
        return declared[1]
    lines = [line[:_SAMPLE_WIDTH] for line in text[:_SAMPLE_CHARACTERS].splitlines()[:_SAMPLE_LINES]]

    def merit(separator: str) -> tuple[int, int]:
        rows = [row for line in lines for row in csv.reader([line], delimiter=separator) if len(row) > 1]
        return sum(bool(_NUMBER.fullmatch(cell)) for row in rows for cell in row), len(rows)

    return max(_SEPARATORS, key=merit)


def read_delimited(text: Text, label: str, separator: str | None = None) -> Grid:
    _refuse_binary(text, label)
    separator = separator or find_separator(text.content)
    declared = _DECLARATION.match(text.content)
    content = text.content[declared.end() :] if declared else text.content
    data = content.encode().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    enforce(label, "rows", data.count(b"\n"))
    columns, widths = _read_regular(data, separator, label) or _read_irregular(content, separator, label)
    grid = grid_of_columns(label, columns)
    grid.separator, grid.widths = separator, widths
    release_text()
    return grid


def _refuse_binary(text: Text, label: str) -> None:
    if "\0" in text.content:
        raise InputError(Message("source.not_text", name=label))


def _read_regular(data: bytes, separator: str, label: str) -> Columns | None:
    """The quick way, for text with a row on each line and quotes only around whole cells."""
    if not separator.isascii() or separator in '"\n':
        return None
    lines = pc.split_pattern(pa.array([data.removesuffix(b"\n")], pa.large_binary()), "\n").flatten()
    unquoted = lines
    if b'"' in data:
        mark = f"\\x{ord(separator):02x}"
        cell = f'(?:"(?:[^"]|"")*"|[^"{mark}]*)'
        if not pc.all(pc.match_substring_regex(lines, f"^{cell}(?:{mark}{cell})*$")).as_py():
            return None
        unquoted = pc.replace_substring_regex(lines, '"[^"]*"', "")
    widths = np.asarray(pc.count_substring(unquoted, separator)) + 1
    enforce_shape(label, len(widths), int(widths.max()))
    if pc.max(pc.binary_length(lines)).as_py() > _BLOCK_BYTES / 2:
        return None
    if widths.min() < widths.max():
        data = _padded(lines, widths.max() - widths, separator)
    names = [str(position) for position in range(widths.max())]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    return table.columns, widths


def _padded(lines: pa.Array, lacking: Array, separator: str) -> pa.Buffer:
    """The lines as one text again, all as wide as the widest, which is what Arrow's reader needs."""
    mark, newline, nothing = (pa.scalar(text.encode(), pa.large_binary()) for text in (separator, "\n", ""))
    full = pc.binary_join_element_wise(lines, pc.binary_repeat(mark, lacking), newline, nothing)
    return pc.binary_join(pa.LargeListArray.from_arrays([0, len(full)], full), nothing)[0].as_buffer()


def _read_irregular(content: str, separator: str, label: str) -> Columns:
    """Text with line breaks inside cells, or with quotes and spaces as people type them."""
    mark = re.escape(separator)
    if '" ' in content:
        # Spaces after a closing quote are harmless, but a strict reader stops at them.
        content = re.sub(rf'(?<=[^"{mark}\n]") +(?={mark}|\r?$)', "", content, flags=re.MULTILINE)
    has_spaces_before_quotes = re.search(rf'(?:^|{mark}) +"', content, re.MULTILINE) is not None
    lines = io.TextIOWrapper(io.BytesIO(content.encode()), encoding="utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=has_spaces_before_quotes, strict=True)
    # Istat's site quotes with apostrophes, and writes L'Aquila as 'L"'Aquila'.
    if content.count('"') == content.count("\"'") > 0 and not re.search(
        rf'(?:^|{mark})"', content, re.MULTILINE
    ):
        reader = csv.reader(lines, delimiter=separator, quotechar="'", escapechar='"')
    try:
        return pack_rows(label, reader)
    except csv.Error as error:
        raise InputError(
            Message("source.open_quote", name=label, line=reader.line_num, cause=str(error))
        ) from error
