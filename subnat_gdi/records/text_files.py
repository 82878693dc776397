"""Records in delimited text: where the header is, and the rows as a stream."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from subnat_gdi.errors import InputError
from subnat_gdi.sources.decoding import decode
from subnat_gdi.sources.grid import find_separator
from subnat_gdi.text.names import slug

_SAMPLE_BYTES, _TITLE_LINES = 1_000_000, 50


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    separator: str
    lines_above_header: int
    columns: tuple[str, ...]

    @property
    def is_plain(self) -> bool:
        return self.encoding == "utf_8" and not self.lines_above_header


def examine(path: Path, wanted: str) -> TextFile:
    """The header is the first line that names the wanted column."""
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    # A sample must not end inside a letter.
    whole_lines = sample.rpartition(b"\n")[0] if len(sample) == _SAMPLE_BYTES else sample
    match = decode(whole_lines or sample)
    text = str(match) if match else ""
    if not match or "\0" in text or not text.strip():
        raise InputError(f"{path.name} is not CSV text, Parquet, Stata or SPSS. Save it as one of those.")
    separator = find_separator(text)
    lines = re.split(r"\r\n?|\n", text, maxsplit=_TITLE_LINES)[:_TITLE_LINES]
    rows = [
        [name.strip() for name in next(csv.reader([line[:100_000]], delimiter=separator))] for line in lines
    ]
    header = next((number for number, row in enumerate(rows) if slug(wanted) in map(slug, row)), 0)
    return TextFile(path, match.encoding, separator, header, tuple(rows[header]))


def batches(file: TextFile, positions: list[int]) -> Iterator[pa.Table]:
    """The columns at these positions, as text, with null for a blank."""
    names = [str(position) for position in range(len(file.columns))]
    wanted = [names[position] for position in positions]
    try:
        with pyarrow.csv.open_csv(
            file.path,
            pyarrow.csv.ReadOptions(
                skip_rows=file.lines_above_header + 1,
                column_names=names,
                encoding=file.encoding.replace("utf_8", "utf8"),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=file.separator,
                newlines_in_values=True,
                invalid_row_handler=lambda row: "error" if row.text.strip(f" \t{file.separator}") else "skip",
            ),
            pyarrow.csv.ConvertOptions(
                include_columns=list(dict.fromkeys(wanted)),
                column_types=dict.fromkeys(wanted, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        ) as reader:
            # One part of many may have no rows.
            for batch in chain([reader.schema.empty_table()], reader):
                yield pa.table([batch[name] for name in wanted], names=[f"c{n}" for n in range(len(wanted))])
    except (pa.ArrowInvalid, UnicodeError) as error:
        raise InputError(
            f"{file.path.name} cannot be read ({error}). Save it as UTF-8, with as many cells in each row as "
            "in the header, and no notes below."
        ) from error
