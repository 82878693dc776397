"""Record files as scans that either engine can read. Those that it cannot are first copied to Parquet."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from subnat_gdi.errors import InputError, import_extra, listing
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Notes
from subnat_gdi.records import text_files
from subnat_gdi.records.engines import Scan
from subnat_gdi.records.request import Request
from subnat_gdi.sources.grid import PARQUET, as_text
from subnat_gdi.text.names import fold

_LABELLED = {".dta": "read_dta", ".sav": "read_sav", ".zsav": "read_sav"}
_TEXT = (".csv", ".tsv", ".txt")
ROWS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Field:
    """A column as it is needed: as labels, or as numbers."""

    column: str
    numeric: bool = False


def expand(files: list[Path]) -> list[Path]:
    found = []
    for path in files:
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        inside = [
            p
            for p in sorted(path.rglob("*"))
            if p.is_file() and p.suffix.lower() in (*PARQUET, *_TEXT, *_LABELLED)
        ]
        if path.is_dir() and not inside:
            raise InputError(f"{path} holds no CSV, Parquet, Stata or SPSS files.")
        found += inside if path.is_dir() else [path]
    # A file named twice must not be counted twice.
    return list(dict.fromkeys(path.resolve() for path in found))


def _typed_columns(path: Path) -> list[str]:
    if path.suffix.lower() in PARQUET:
        try:
            return pq.read_schema(path).names
        except pa.ArrowException as error:
            raise InputError(
                f"{path.name} cannot be opened as Parquet ({error}). Export it again."
            ) from error
    pyreadstat = import_extra("pyreadstat", "records")
    try:
        return getattr(pyreadstat, _LABELLED[path.suffix.lower()])(path, metadataonly=True)[1].column_names
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise InputError(f"{path.name} cannot be opened ({error}). Export it again.") from error


def describe(path: Path, request: Request) -> tuple[Sheet, text_files.TextFile | None]:
    """The file's columns, from its first bytes, and its layout if it is text."""
    if path.stat().st_size == 0:
        raise InputError(f"{path.name} is empty. Save or download it again.")
    is_typed = path.suffix.lower() in (*PARQUET, *_LABELLED)
    text = None if is_typed else text_files.examine(path, request.unit or request.longitude or "")
    return Sheet(path.name, pd.DataFrame(columns=list(text.columns) if text else _typed_columns(path))), text


def scans(request: Request, fields: list[Field], scratch: Path, notes: Notes) -> list[tuple[Scan, list[int]]]:
    """Each layout among the files, with the position in it of each field."""
    layouts: dict[tuple, list[str]] = {}
    for number, path in enumerate(expand(request.files)):
        sheet, text = describe(path, request)
        names = [sheet.column(field.column) for field in fields]
        scan, positions = Scan((str(path),), tuple(sheet.columns)), [*map(sheet.columns.index, names)]
        batches = None
        if path.suffix.lower() in _LABELLED:
            batches = _labelled_batches(path, names, fields, request, notes)
        elif text and text.is_plain and request.engine == "spark" and not request.longitude:
            # A cluster cannot see a copy on this machine, so Spark reads plain CSV by itself.
            scan = replace(scan, separator=text.separator)
        elif text:
            batches = text_files.batches(text, positions)
        if batches:
            notes.progress(f"Reading {path.name}")
            scan, positions = stage(batches, scratch / f"copy-{number}.parquet"), list(range(len(fields)))
        types = str(pq.read_schema(scan.paths[0]).types) if scan.separator is None else ""
        layouts.setdefault((scan.columns, scan.separator, tuple(positions), types), []).append(scan.paths[0])
    return [
        (Scan(tuple(paths), columns, separator), list(at))
        for (columns, separator, at, _), paths in layouts.items()
    ]


def stage(batches: Iterator[pa.Table], path: Path) -> Scan:
    first = next(batches, None)
    if first is None:
        raise InputError("A file has a header but no records.")
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for batch in batches:
            writer.write_table(batch)
    return Scan((str(path),), tuple(first.column_names))


def _labelled_batches(
    path: Path, names: list[str], fields: list[Field], request: Request, notes: Notes
) -> Iterator[pa.Table]:
    """Categories become their labels; numbers keep their codes, unless the code or label means "missing"."""
    pyreadstat = import_extra("pyreadstat", "records")
    read, missing = getattr(pyreadstat, _LABELLED[path.suffix.lower()]), set(map(fold, request.missing))
    for chunk, about in pyreadstat.read_file_in_chunks(
        read, path, ROWS_AT_ONCE, usecols=list(dict.fromkeys(names))
    ):
        columns = []
        for name, field in zip(names, fields, strict=True):
            given = about.variable_value_labels.get(name, {})
            labels = dict(zip(as_text(pd.Series(list(given), dtype=object)), given.values(), strict=True))
            absent = [code for code, label in labels.items() if {code, fold(label)} & missing]
            if field.numeric and (
                rest := [f"{code} = {label}" for code, label in labels.items() if code not in absent]
            ):
                notes.warn(
                    f'{path.name}: "{name}" is used as a number but has labelled codes ({listing(rest, 5)}). '
                    "Name any that mean no answer with --missing."
                )
            if field.numeric and pd.api.types.is_numeric_dtype(chunk[name]):
                columns.append(
                    pa.array(
                        chunk[name].mask(as_text(chunk[name]).isin(absent)), pa.float64(), from_pandas=True
                    )
                )
                continue
            codes = as_text(chunk[name])
            text = codes if field.numeric or not labels else codes.map(labels).fillna(codes)
            columns.append(pa.array(text.mask(codes.isin(absent), ""), pa.string()))
        yield pa.table(columns, names=[f"c{number}" for number in range(len(columns))])
