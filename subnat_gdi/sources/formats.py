"""Tells a source's format by its content, and reads it."""

import gzip
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import PurePosixPath

import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Words
from subnat_gdi.sources.delimited import read_delimited
from subnat_gdi.sources.documents.fixed_width import is_fixed_width, read_fixed_width
from subnat_gdi.sources.documents.pdf import read_pdf
from subnat_gdi.sources.documents.word import read_word
from subnat_gdi.sources.encodings import decode
from subnat_gdi.sources.frames import read_frame, read_parquet
from subnat_gdi.sources.grid import Grid
from subnat_gdi.sources.json_stat import read_json
from subnat_gdi.sources.limits import enforce
from subnat_gdi.sources.pc_axis import declared_encoding, is_pc_axis, read_pc_axis
from subnat_gdi.sources.source import Source
from subnat_gdi.sources.web_tables import is_web_page, read_web_tables
from subnat_gdi.sources.workbooks import read_workbook
from subnat_gdi.sources.workbooks.xls import EARLY_XLS, read_early_xls
from subnat_gdi.sources.workbooks.xml_2003 import is_xml_workbook, read_xml_workbook
from subnat_gdi.text.choices import choose

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
PARQUET = (".parquet", ".pq")
_DOCUMENTS = (".pdf", ".docx")
TABLES = (".csv", ".tsv", ".txt", ".px", ".json", *_DOCUMENTS, *WORKBOOKS, *PARQUET)
_ZIP, _GZIP, _OLD_OFFICE, _PARQUET = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0", b"PAR1\x15"
_PDF = re.compile(rb"\s*%PDF-\d")
_OLD_WORD = "WordDocument\0".encode("utf-16-le")
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
_JSON_OPENING = re.compile(r'\s*(\{\s*"|\[\s*[\[{])')
_PIECE_BYTES = 1 << 24


def read_grids(
    source: Source, *, sheet: str | None = None, encoding: str | None = None, separator: str | None = None
) -> list[Grid]:
    """Every table in a source that holds anything. There is at least one.

    Parameters
    ----------
    source
        The file, stream or frame.
    sheet
        Read only this sheet of a workbook, file of a zip, table of a document, range of a PDF's pages,
        or dataset of a JSON-stat collection.
    encoding, separator
        For text; each is detected if it is not given.
    """
    if isinstance(source.content, pd.DataFrame):
        return [read_frame(source.content, source.label)]
    source.check()
    if source.read_bytes(len(_GZIP)) == _GZIP:
        source = _gunzipped(source)
    if _is_archive(source):
        grids = _read_archive(source, sheet, encoding, separator)
    else:
        grids = _read_file(source, sheet, encoding, separator)
    if not grids:
        raise InputError(Message("source.empty", name=source.label))
    return grids


def _read_file(source: Source, sheet: str | None, encoding: str | None, separator: str | None) -> list[Grid]:
    opening = source.read_bytes(64)
    if _PDF.match(opening):
        return read_pdf(source, sheet)
    if opening.startswith(_OLD_OFFICE) and source.suffix != ".xls" and _OLD_WORD in source.read_bytes():
        raise InputError(Message("source.old_word", name=source.label))
    if EARLY_XLS.match(opening):
        return _pick(read_early_xls(source.read_bytes(), source.label, encoding), sheet, source.label)
    if any(name.startswith("word/") for name in _zipped_names(source)):
        return _pick(read_word(source), sheet, source.label)
    # Many an .xls is really text or a web page, so that ending alone proves nothing.
    if opening.startswith((_ZIP, _OLD_OFFICE)) or source.suffix in set(WORKBOOKS) - {".xls"}:
        source.check()
        return read_workbook(source, sheet)
    if opening.startswith(_PARQUET) or source.suffix in PARQUET:
        return [read_parquet(source)]
    return _pick(_read_text(source, sheet, encoding, separator), sheet, source.label)


def _pick(grids: list[Grid], sheet: str | None, label: str) -> list[Grid]:
    names = [grid.sheet for grid in grids if grid.sheet]
    if sheet and names:
        return [grids[names.index(choose(sheet, names, Message("source.sheet_in", name=label)))]]
    return grids


def _read_text(source: Source, sheet: str | None, encoding: str | None, separator: str | None) -> list[Grid]:
    data, label = source.read_bytes(), source.label
    text = decode(data, label, encoding, declared_encoding(data))
    del data
    if not text.content.strip():
        return []
    if source.suffix == ".px" or is_pc_axis(text.content):
        grids = [read_pc_axis(text.content, label)]
    elif _JSON_OPENING.match(text.content):
        grids = read_json(text.content, label)
    elif is_xml_workbook(text.content):
        grids = read_xml_workbook(text.content, label, with_hidden=bool(sheet))
    elif is_web_page(text.content):
        grids = read_web_tables(text.content, label)
    else:
        is_aligned = not separator and is_fixed_width(text.content)
        grids = (is_aligned and read_fixed_width(text.content, label)) or [
            read_delimited(text, label, separator)
        ]
    return [replace(grid, encoding=text.encoding, decoding=text.decoding) for grid in grids]


def _gunzipped(source: Source) -> Source:
    try:
        with source.open() as stream, gzip.open(stream) as unpacked:
            # Its size is counted before any of it is kept.
            while unpacked.read(_PIECE_BYTES):
                enforce(source.label, "bytes when unpacked", unpacked.tell())
            unpacked.seek(0)
            return replace(source, content=unpacked.read())
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(Message("source.damaged", name=source.label, cause=str(error))) from error


def _zipped_names(source: Source) -> list[str]:
    with source.open() as stream:
        if stream.read(len(_ZIP)) != _ZIP or not zipfile.is_zipfile(stream):
            return []
        source.check()
        return zipfile.ZipFile(stream).namelist()


def _is_archive(source: Source) -> bool:
    names = [] if source.suffix in WORKBOOKS else _zipped_names(source)
    return bool(names) and _WORKBOOK_PARTS.isdisjoint(names)


def _read_archive(
    source: Source, sheet: str | None, encoding: str | None, separator: str | None
) -> list[Grid]:
    """The tables in a zip, as if each were a sheet. One that cannot be read is told, and passed over."""
    grids: list[Grid] = []
    errors: list[Words] = []
    for name, content in _members(source, sheet).items():
        try:
            inner = _read_file(Source(name, content), None, encoding, separator)
        except InputError as error:
            errors += error.messages
            continue
        for grid in inner:
            grids.append(
                replace(grid, label=source.label, sheet=f"{name}/{grid.sheet}" if inner[1:] else name)
            )
    if not grids:
        raise InputError(*errors or [Message("source.no_table_in_zip", name=source.label)])
    for grid in grids:
        grid.warnings = grid.warnings + [problem for problem in errors if isinstance(problem, Message)]
    return [grid for grid in grids if grid.sheet == sheet] or grids


def _members(source: Source, sheet: str | None) -> dict[str, bytes]:
    try:
        with source.open() as stream, zipfile.ZipFile(stream) as archive:
            paths = [PurePosixPath(name) for name in archive.namelist()]
            names = [
                str(one) for one in paths if one.suffix.lower() in TABLES and not one.name.startswith(".")
            ]
            # Beside a zip's data, a document is its manual.
            if not sheet and any(not name.lower().endswith(_DOCUMENTS) for name in names):
                names = [name for name in names if not name.lower().endswith(_DOCUMENTS)]
            if sheet:
                member = next((name for name in names if sheet.startswith(f"{name}/")), sheet)
                names = [choose(member, names, Message("source.sheet_in", name=source.label))]
            return {name: archive.read(name) for name in names}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, KeyError) as error:
        raise InputError(Message("source.damaged", name=source.label, cause=str(error))) from error
