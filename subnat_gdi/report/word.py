"""Sets paragraphs, tables and pictures in a Word document, with real styles so that it can be edited."""

import io
import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import docx
import numpy as np
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from subnat_gdi.messages import Language, Words
from subnat_gdi.report.document import Column, Paragraph, Part, Picture, PrintedTable

_INK, _MUTED = "1D2330", "596070"
# By our name: Word's name, size, whether bold, colour, and the points of space before and after.
_STYLES = {
    "body": ("Normal", 10, False, _INK, 0, 6),
    "title": ("Title", 20, True, _INK, 0, 8),
    "lead": ("Subtitle", 13, True, _INK, 0, 8),
    "heading": ("Heading 1", 13, True, _INK, 12, 4),
    "note": ("Caption", 8, False, _MUTED, 4, 6),
    "cell": ("Table Text", 8, False, _INK, 1.5, 1.5),
    "column": ("Table Heading", 8, True, _INK, 1.5, 1.5),
    "total": ("Table Total", 8, True, _INK, 1.5, 1.5),
}
# In millimetres: A4.
_PAGE, _MARGIN = (210, 297), 20
_TEXT_WIDTH = _PAGE[0] - 2 * _MARGIN
# In millimetres: a letter, one of an Arabic font, a cell's two margins, and the space after a figure.
_LETTER, _WIDE_LETTER, _CELL_MARGINS, _INDENT = 1.6, 1.8, 2.6, 2
_BOLD, _FEWEST_LETTERS, _MOST_LETTERS = 1.15, 4, 40
# The most rows that stay on one page.
_WHOLE_TABLE = 12
# In points.
_ABOVE_A_PICTURE = 10
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONGEST_PROPERTY = 255


def _element(tag: str, **attributes: object) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def runs_by_script(text: str, is_mirrored: bool) -> list[tuple[str, bool]]:
    """A text in pieces, each with whether it runs from right to left.

    What has no direction of its own goes with the paragraph, unless it lies between letters of the other way.

    >>> runs_by_script("In الدار البيضاء (2024)", False)
    [('In ', False), ('الدار البيضاء', True), (' (2024)', False)]
    """
    marks = {"L": "own", "R": "foreign", "AL": "foreign"}
    if is_mirrored:
        marks = {"L": "foreign", "R": "own", "AL": "own"}
    kinds = "".join(marks.get(unicodedata.bidirectional(letter), ".")[0] for letter in text)
    edges = [0, *(edge for found in re.finditer(r"f(?:[f.]*f)?", kinds) for edge in found.span()), len(text)]
    pieces = [text[start:end] for start, end in pairwise(edges)]
    return [(piece, is_mirrored != bool(number % 2)) for number, piece in enumerate(pieces) if piece]


class WordFile:
    def __init__(self, language: Language, title: Words, disclaimer: Words) -> None:
        self._language, self._is_mirrored = language, language.direction == "rtl"
        self._document: Any = docx.Document()
        section = self._document.sections[0]
        section.page_width, section.page_height = map(Mm, _PAGE)
        section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(_MARGIN)
        self._style_ids = {style: self._define(style) for style in _STYLES}
        about = self._document.core_properties
        about.title, about.language = self._text(title)[:_LONGEST_PROPERTY], language.code
        about.author = about.comments = ""
        if disclaimer:
            self._fill(section.header.paragraphs[0], disclaimer, "note")
        self._number_pages(section.footer.paragraphs[0])
        self.add(Paragraph(title, "title"))

    def add(self, part: Part) -> None:
        if isinstance(part, PrintedTable):
            self._add_table(part)
        elif isinstance(part, Picture):
            self._add_picture(part)
        else:
            self._fill(self._document.add_paragraph(), part.words, part.style)

    def save(self, path: Path) -> None:
        # So that a last page is never a stray line or two.
        self._keep_with_next(self._document.paragraphs[-3:-1])
        self._document.save(str(path))

    def _keep_with_next(self, paragraphs: list[Any]) -> None:
        for paragraph in paragraphs:
            paragraph.paragraph_format.keep_with_next = True

    def _text(self, words: Words) -> str:
        return _NOT_IN_XML.sub(" ", self._language.say(words))

    def _define(self, own_name: str) -> str:
        """Define one of our styles, and return its id."""
        name, size, is_bold, colour, before, after = _STYLES[own_name]
        styles = self._document.styles
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's own fonts and rules would override these.
        for old in style.element.xpath("w:rPr | w:pPr"):
            style.element.remove(old)
        font, spacing = style.font, style.paragraph_format
        font.name, font.size, font.color.rgb = "Arial", Pt(size), RGBColor.from_string(colour)
        font.bold = font.cs_bold = is_bold
        # Word keeps a second size and language for scripts such as Arabic and Devanagari.
        tag = self._language.locale.language
        style.element.rPr.extend(
            [_element("w:szCs", val=round(2 * size)), _element("w:lang", val=tag, bidi=tag)]
        )
        spacing.keep_with_next = own_name in ("heading", "column")
        if self._is_mirrored:
            style.element.pPr.append(_element("w:bidi"))
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.08
        if own_name == "heading":
            style.element.pPr.append(_element("w:outlineLvl", val=0))
        return style.style_id

    def _fill(self, paragraph: Any, words: Words, style: str, is_number: bool = False) -> None:
        # Looking a style up by its name is most of the cost of a long table.
        paragraph._p.style = self._style_ids[style]
        for text, is_right_to_left in runs_by_script(self._text(words), self._is_mirrored):
            run = paragraph.add_run(text)
            if is_right_to_left:
                run.font.rtl = True
        # Digits line up on the right, which is where a right-to-left line already starts.
        if is_number and not self._is_mirrored:
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT

    def _number_pages(self, footer: Any) -> None:
        footer.style, footer.alignment = _STYLES["note"][0], WD_ALIGN_PARAGRAPH.CENTER
        field = _element("w:fldSimple", instr="PAGE")
        field.append(footer.add_run("1").element)
        footer.paragraph_format.element.append(field)

    def _add_picture(self, picture: Picture) -> None:
        shape = self._document.add_picture(io.BytesIO(picture.png), width=Mm(_TEXT_WIDTH))
        self._keep_with_next(self._document.paragraphs[-1:])
        self._document.paragraphs[-1].paragraph_format.space_before = Pt(_ABOVE_A_PICTURE)
        # Unless told, LibreOffice pushes a picture into the margin.
        shape._inline.attrib.update({"distL": "0", "distR": "0"})
        shape._inline.docPr.set("descr", self._text(picture.description))
        self.add(Paragraph(picture.description, "note"))

    def _add_table(self, table: PrintedTable) -> None:
        self._keep_with_next(self._document.paragraphs[-1:])
        grid = self._document.add_table(1, len(table.columns))
        grid.autofit = False
        for column, width in zip(grid.columns, self._widths(table), strict=True):
            column.width = column.cells[0].width = width
        self._rule(grid)
        body = [*table.rows, *filter(None, [table.totals])]
        self._fill_row(grid.rows[0], table, [column.heading for column in table.columns], "column")
        for number, texts in enumerate(body, 1):
            row = grid.add_row()
            row._tr.get_or_add_trPr().append(_element("w:cantSplit"))
            self._fill_row(row, table, texts, "cell" if number <= len(table.columns[0].cells) else "total")
            # A short table stays whole, and a long one leaves no stray row on either page.
            if number < len(body) and (len(body) <= _WHOLE_TABLE or number < 3 or number > len(body) - 3):
                self._keep_with_next([cell.paragraphs[0] for cell in row.cells])

    def _fill_row(self, row: Any, table: PrintedTable, texts: Sequence[Words], style: str) -> None:
        follows_number = False
        for cell, words, column in zip(row.cells, texts, table.columns, strict=True):
            self._fill(cell.paragraphs[0], words, style, column.is_number)
            if follows_number and not column.is_number:
                cell.paragraphs[0].paragraph_format.left_indent = Mm(_INDENT)
            follows_number = column.is_number

    def _rule(self, grid: Any) -> None:
        """Thin lines between the rows, and a heading that repeats on a new page."""
        properties = grid._tbl.tblPr
        borders = _element("w:tblBorders")
        for edge in ("top", "bottom", "insideH"):
            borders.append(_element(f"w:{edge}", val="single", sz=4, color="C8CCD0"))
        properties.insert_element_before(borders, "w:tblLayout", "w:tblLook")
        margins = _element("w:tblCellMar")
        margins.extend(
            _element(f"w:{edge}", w=Mm(_CELL_MARGINS / 2).twips, type="dxa") for edge in ("left", "right")
        )
        properties.insert_element_before(margins, "w:tblLook")
        if self._is_mirrored:
            properties.insert_element_before(_element("w:bidiVisual"), "w:tblW", "w:tblBorders")
        grid.rows[0]._tr.get_or_add_trPr().append(_element("w:tblHeader"))

    def _widths(self, table: PrintedTable) -> list[Mm]:
        """Room goes first to figures, which must not break; then to whole words; then to whole cells."""
        needs = np.array([self._needs(column) for column in table.columns]).T
        widths = needs[0]
        for wanted in needs[1:]:
            lacking = np.maximum(wanted - widths, 0)
            widths = widths + lacking * np.clip((_TEXT_WIDTH - widths.sum()) / max(lacking.sum(), 1), 0, 1)
        return [Mm(width * _TEXT_WIDTH / widths.sum()) for width in widths]

    def _needs(self, column: Column) -> list[float]:
        """A column's least width, that which breaks no word, and that which breaks no cell."""
        texts = [self._text(words) for words in set(column.cells)]
        words = [word for text in texts for word in text.split(" ")]
        longest = max(*map(len, texts), _BOLD * len(self._text(column.total)))
        heading = 1 + _BOLD * max(map(len, self._text(column.heading).split(" ")))
        if column.is_number:
            letters = [longest, heading, heading]
        else:
            letters = [_FEWEST_LETTERS, max(heading, *map(len, words)), longest]
        margins = _CELL_MARGINS + (0 if column.is_number else _INDENT)
        letter = _WIDE_LETTER if self._is_mirrored else _LETTER
        return [margins + letter * min(number, _MOST_LETTERS) for number in letters]
