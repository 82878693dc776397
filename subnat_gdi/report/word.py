"""Sets paragraphs, tables and pictures in a Word document, with real styles so that it can be edited."""

import io
import re
from pathlib import Path
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from subnat_gdi.messages import Language, Words
from subnat_gdi.report.document import Paragraph, Part, Picture
from subnat_gdi.report.tables import Table

_INK, _MUTED = "1D2330", "596070"
# By our name: Word's name, size, whether bold, colour, and the points of space before and after.
_STYLES = {
    "body": ("Normal", 10, False, _INK, 0, 6),
    "title": ("Title", 20, True, _INK, 0, 8),
    "lead": ("Subtitle", 13, True, _INK, 0, 8),
    "heading": ("Heading 1", 13, True, _INK, 12, 4),
    "note": ("Caption", 8, False, _MUTED, 4, 6),
    "cell": ("Table Text", 8.5, False, _INK, 1.5, 1.5),
    "column": ("Table Heading", 8.5, True, _INK, 1.5, 1.5),
}
# In millimetres: A4.
_PAGE, _MARGIN = (210, 297), 20
_TEXT_WIDTH = _PAGE[0] - 2 * _MARGIN
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONGEST_PROPERTY = 255


def _element(tag: str, **attributes: object) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


class WordFile:
    def __init__(self, language: Language, title: Words, disclaimer: Words) -> None:
        self._language, self._is_mirrored = language, language.direction == "rtl"
        self._document: Any = docx.Document()
        section = self._document.sections[0]
        section.page_width, section.page_height = map(Mm, _PAGE)
        section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(_MARGIN)
        for style in _STYLES:
            self._define(style)
        about = self._document.core_properties
        about.title, about.language = self._text(title)[:_LONGEST_PROPERTY], language.code
        about.author = about.comments = ""
        if disclaimer:
            self._fill(section.header.paragraphs[0], disclaimer, "note")
        self._number_pages(section.footer.paragraphs[0])
        self.add(Paragraph(title, "title"))

    def add(self, part: Part) -> None:
        if isinstance(part, Table):
            self._add_table(part)
        elif isinstance(part, Picture):
            self._add_picture(part)
        else:
            self._fill(self._document.add_paragraph(), part.words, part.style)

    def save(self, path: Path) -> None:
        # So that a last page is never a stray line or two.
        self._keep_with_next(self._document.paragraphs[-4:-1])
        self._document.save(str(path))

    def _keep_with_next(self, paragraphs: list[Any]) -> None:
        for paragraph in paragraphs:
            paragraph.paragraph_format.keep_with_next = True

    def _text(self, words: Words) -> str:
        return _NOT_IN_XML.sub(" ", self._language.say(words))

    def _define(self, own_name: str) -> None:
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

    def _fill(self, paragraph: Any, words: Words, style: str, is_number: bool = False) -> None:
        paragraph.style = _STYLES[style][0]
        run = paragraph.add_run(self._text(words))
        if self._is_mirrored:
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
        shape._inline.docPr.set("descr", self._text(picture.description))
        self.add(Paragraph(picture.description, "note"))

    def _add_table(self, table: Table) -> None:
        rows = [tuple(column.heading for column in table.columns), *table.rows]
        self._keep_with_next(self._document.paragraphs[-1:])
        grid = self._document.add_table(len(rows), len(table.columns))
        grid.autofit = False
        self._rule(grid)
        for column, width in zip(grid.columns, self._widths(table), strict=True):
            column.width = width
            for cell in column.cells:
                cell.width = width
        for number, (row, texts) in enumerate(zip(grid.rows, rows, strict=True)):
            for cell, words, column in zip(row.cells, texts, table.columns, strict=True):
                self._fill(cell.paragraphs[0], words, "cell" if number else "column", column.is_number)
                cell.paragraphs[0].paragraph_format.keep_with_next = number < len(rows) - 1

    def _rule(self, grid: Any) -> None:
        """Thin lines between the rows, and a heading that repeats on a new page."""
        properties = grid._tbl.tblPr
        borders = _element("w:tblBorders")
        for edge in ("top", "bottom", "insideH"):
            borders.append(_element(f"w:{edge}", val="single", sz=4, color="C8CCD0"))
        properties.insert_element_before(borders, "w:tblLayout", "w:tblLook")
        if self._is_mirrored:
            properties.insert_element_before(_element("w:bidiVisual"), "w:tblW", "w:tblBorders")
        grid.rows[0]._tr.get_or_add_trPr().append(_element("w:tblHeader"))

    def _widths(self, table: Table) -> list[Mm]:
        """Each column's share of the line goes by its longest cell, or the longest word of its heading."""
        letters = []
        for column in table.columns:
            texts = [*self._text(column.heading).split(), *map(self._text, column.cells)]
            letters.append(min(max(map(len, texts)), 36) + 4)
        return [Mm(_TEXT_WIDTH * own / sum(letters)) for own in letters]
