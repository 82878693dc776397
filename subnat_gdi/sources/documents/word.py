"""Tables in a Word document (.docx), through python-docx."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.sources.documents.stitching import (
    CAPTION,
    TablePart,
    are_column_numbers,
    join_parts,
    numbered_grids,
)
from subnat_gdi.sources.documents.word_cells import W, has_figures, paragraph_text, table_rows
from subnat_gdi.sources.grid import Grid
from subnat_gdi.sources.limits import enforce
from subnat_gdi.sources.source import Source

_NOTE = re.compile(r"\w+ ?:|[*†¹²³]|\d\)")
_LONGEST_TITLE, _MOST_TITLE_LINES = 250, 3
# lxml's errors are SyntaxErrors.
_DAMAGE = (zipfile.BadZipFile, zlib.error, SyntaxError, KeyError, ValueError, TypeError)


def read_word(source: Source) -> list[Grid]:
    """A grid for each table of figures, numbered as sheets if there are several."""
    import docx
    from docx.exceptions import PythonDocxError
    from docx.opc.exceptions import OpcError
    from docx.oxml.exceptions import XmlchemyError

    try:
        with source.open() as stream:
            members = zipfile.ZipFile(stream).infolist()
            enforce(
                source.label, "bytes of text", sum(one.file_size for one in members if "xml" in one.filename)
            )
            tables = join_parts(_parts(docx.Document(stream).element.body, source.label))
    except InputError:
        raise
    except (PythonDocxError, OpcError, XmlchemyError, *_DAMAGE) as error:
        raise InputError(Message("source.damaged", name=source.label, cause=str(error))) from error
    if not tables:
        raise InputError(Message("source.no_table", name=source.label))
    return numbered_grids(tables, source.label)


def _parts(body: Any, label: str) -> list[TablePart]:
    parts: list[TablePart] = []
    between: list[str] = []
    for block in _blocks(body):
        rows = [[paragraph_text(block)]] if block.tag == f"{W}p" else table_rows(block, label)
        start = next((position for position, row in enumerate(rows) if has_figures(row)), None)
        if start is None:
            # A table without figures only lays out text, such as a caption.
            between += filter(None, (" ".join(" ".join(dict.fromkeys(row)).split()) for row in rows))
            continue
        notes = list(takewhile(_NOTE.match, between)) if parts else []
        if parts:
            parts[-1].notes += notes
        title = _title(between[len(notes) :])
        # Word has no fixed pages. Prose between two tables parts them as a page between would.
        page = (parts[-1].page if parts else 0) + 2 * (len(between) > len(notes) + len(title))
        parts.append(_part(rows, start, title, page))
        between = []
        enforce(label, "tables", len(parts))
    if parts:
        parts[-1].notes += takewhile(_NOTE.match, between)
    return parts


def _part(rows: list[list[str]], start: int, title: list[str], page: int) -> TablePart:
    """A row of one cell is a title if it comes first, and heads a section if it follows the header."""
    top = sum(1 for _ in takewhile(_is_one_cell, rows[:start]))
    start -= sum(1 for _ in takewhile(_is_one_cell, reversed(rows[top:start])))
    header = [row for row in rows[top:start] if not are_column_numbers(row)]
    body = [row if len(set(row)) > 1 else [row[0]] + [""] * (len(row) - 1) for row in rows[start:]]
    return TablePart(title + [row[0].strip() for row in rows[:top] if row[0]], header, body, [], page, 1)


def _is_one_cell(row: list[str]) -> bool:
    return set(row) <= {row[0], ""}


def _blocks(parent: Any) -> Iterator[Any]:
    """Paragraphs and tables in order. A table that holds tables only lays them out."""
    for child in parent:
        if child.tag == f"{W}p" or (child.tag == f"{W}tbl" and child.find(f".//{W}tbl") is None):
            yield child
        else:
            yield from _blocks(child)


def _title(paragraphs: list[str]) -> list[str]:
    """The short paragraphs just above a table, from its caption if it has one."""
    last = paragraphs[-_MOST_TITLE_LINES:]
    for position in reversed(range(len(last))):
        if CAPTION.match(last[position]):
            return last[position:]
    title = takewhile(lambda text: len(text) <= _LONGEST_TITLE and not text.endswith("."), reversed(last))
    return list(title)[::-1]
