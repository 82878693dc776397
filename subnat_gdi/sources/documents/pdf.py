"""Tables in a PDF whose text is text. pdfplumber gives each page's words and rules."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from typing import Any

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message, Remedy
from subnat_gdi.sources.documents.blocks import tables_on
from subnat_gdi.sources.documents.page import Page, Rules
from subnat_gdi.sources.documents.pdf_words import RIGHT_TO_LEFT, sideways_headings, turn_of, upright_words
from subnat_gdi.sources.documents.stitching import TablePart, join_parts
from subnat_gdi.sources.grid import Grid
from subnat_gdi.sources.limits import LIMITS, enforce
from subnat_gdi.sources.source import Source

_PAGES = re.compile(r"\s*(\d{1,6})(?:\s*[-–]\s*(\d{1,6}))?(\s*\(\d+\))?\s*")
_UNSEEN = re.compile(rb"\b3\s+Tr\b")
# What the library gives for a letter whose font does not say which it is.
_UNKNOWN_LETTER = "(cid:"
# As shares of the text's height. Every letter of a typewriter's font is 0.6 wide, and so is its space.
_SPACE, _TYPED_SPACE = 0.45, 0.7
_FEWEST_LETTERS, _THICKEST_RULE = 100, 3


def read_pdf(source: Source, sheet: str | None = None) -> list[Grid]:
    """A grid for each table, named for its pages, as "12-15". `sheet` is such a name, or any range."""
    tables, pictures = _tables(source.read_bytes(), source.label, sheet)
    if not tables:
        raise InputError(Message("source.scan" if pictures else "source.no_table", name=source.label))
    grids = []
    for table in tables:
        grids.append(grid := table.grid(source.label))
        grid.sheet = _name(table)
        if pictures:
            at = Location(source.label)
            grid.warnings.append(Message("source.scanned_pages", at=at, count=len(pictures), pages=pictures))
    return [grid for grid in grids if grid.sheet == sheet] or grids


@lru_cache(maxsize=2)
def _tables(content: bytes, label: str, sheet: str | None) -> tuple[list[TablePart], list[int]]:
    """The tables, and the pages that are pictures. Reading is slow, and the app asks at each change."""
    pictures: list[int] = []
    pages = _pages(content, label, sheet, pictures)
    return join_parts(table for page in pages for table in tables_on(page, label)), pictures


def _name(table: TablePart) -> str:
    pages = str(table.page) if table.page == table.last_page else f"{table.page}-{table.last_page}"
    return pages if table.position == 1 else f"{pages} ({table.position})"


def _pages(content: bytes, label: str, sheet: str | None, pictures: list[int]) -> Iterator[Page]:
    """The pages that have text. The numbers of those that are only pictures are added to `pictures`."""
    import pdfplumber
    from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

    # They report every flaw of a font or colour, none of which a user can act on.
    for library in ("pdfminer", "pdfplumber"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    try:
        with pdfplumber.open(BytesIO(content)) as document:
            for printed in _chosen(_listed(document, label), sheet, label):
                enforce(label, "marks on a page", sum(map(len, printed.objects.values())))
                if _is_picture(printed):
                    pictures.append(printed.page_number)
                elif printed.chars:
                    yield _page(_upright(printed))
                printed.close()
    except (PdfminerException, MalformedPDFException) as error:
        raise InputError(Message("source.bad_pdf", name=label)) from error


def _listed(document: Any, label: str) -> list[Any]:
    try:
        return document.pages
    except (LookupError, TypeError) as error:
        # The library does not check a page's size.
        raise InputError(Message("source.bad_pdf", name=label)) from error


def _chosen(pages: list[Any], sheet: str | None, label: str) -> list[Any]:
    remedy = Remedy(Message("source.name_pages"), {"table.sheet": ...})
    chosen = pages
    if sheet:
        found = _PAGES.fullmatch(sheet)
        chosen = pages[max(int(found[1]) - 1, 0) : int(found[2] or found[1])] if found else []
    if pages and not 0 < len(chosen) <= LIMITS["pages"]:
        count, limit = len(pages), LIMITS["pages"]
        raise InputError(
            Message("source.which_pages", remedies=[remedy], name=label, count=count, limit=limit)
        )
    return chosen


def _is_picture(page: Any) -> bool:
    """Whether a page is a scan, even with a scanner's guess at its text, or has unknown letters."""
    unknown = sum(char["text"].startswith(_UNKNOWN_LETTER) for char in page.chars)
    covered = sum(image["width"] * image["height"] for image in page.images) / (page.width * page.height or 1)
    is_guessed = covered > 0.8 and _has_unseen_text(page)
    return (
        unknown > len(page.chars) / 4 or is_guessed or (covered > 0.2 and len(page.chars) < _FEWEST_LETTERS)
    )


def _has_unseen_text(page: Any) -> bool:
    """Whether text is laid invisibly over the page, by a mode of printing or in Tesseract's blank font."""
    from pdfminer.pdftypes import stream_value

    drawing = (stream_value(stream).get_data() for stream in page.page_obj.contents)
    return any("GlyphLess" in char["fontname"] for char in page.chars) or any(map(_UNSEEN.search, drawing))


def _upright(page: Any) -> Any:
    """A wide table is often printed sideways."""
    ((turn, _),) = Counter(map(turn_of, page.chars)).most_common(1)
    if not turn:
        return page
    page.page_obj.rotate = page.page_obj.attrs["Rotate"] = (page.rotation + turn) % 360
    return type(page)(page.pdf, page.page_obj, page.page_number)


def _page(printed: Any) -> Page:
    from pdfplumber.table import merge_edges

    shapes = [edge for edge in printed.edges if edge["orientation"] and _is_drawn(edge)]
    edges = merge_edges(shapes, 1, 1, 1, 1)
    across = [(one["top"], one["x0"], one["x1"]) for one in edges if one["orientation"] == "h"]
    down = [(one["x0"], one["top"], one["bottom"]) for one in edges if one["orientation"] == "v"]
    words = upright_words(printed) + sideways_headings(printed, Rules(down))
    if sum(bool(RIGHT_TO_LEFT.search(word.text)) for word in words) * 2 > sum(
        w.text.isalpha() for w in words
    ):
        # In the mirror, names come first and words are in the order in which they are read.
        words = [word._replace(left=-word.right, right=-word.left) for word in words]
        across = [(top, -right, -left) for top, left, right in across]
        down = [(-left, top, bottom) for left, top, bottom in down]
    is_typed = len({round(char["width"] / (char["size"] or 1), 2) for char in printed.chars}) == 1
    return Page(printed.page_number, words, _TYPED_SPACE if is_typed else _SPACE, Rules(across), Rules(down))


def _is_drawn(edge: dict[str, Any]) -> bool:
    """Word shades a cell line by line, so the edges of a wide patch of colour are no rules."""
    xs, ys = zip(*edge.get("pts") or [(0, 0)], strict=True)
    return bool(edge.get("stroke", True)) or min(max(xs) - min(xs), max(ys) - min(ys)) < _THICKEST_RULE
