"""Joins the parts of a table that runs over pages, and makes a grid of the whole."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from subnat_gdi.sources.documents.columns import Columns
from subnat_gdi.sources.documents.page import is_mark
from subnat_gdi.sources.grid import Grid, grid_of_rows

_TABLE = (
    "table|tableau|tabla|tabela|tabel|tabelle|tabella|tablo|cuadro|quadro|statement|jadual|jedwali|bảng|biểu"
    "|annex|annexe|anexo|appendix|lampiran|таблица|جدول|तालिका|सारणी|ตาราง|表"
)
CAPTION = re.compile(
    rf"(?:annex |appendix )?(?:{_TABLE})\W*(?:n[o°º]\W*)?([A-Z]{{0,3}}\W?\d[\d.-]*\w?)", re.IGNORECASE
)
_CONTINUED = re.compile(
    r"cont(?:d|inu\w+)?|concl\w*|suite|fin|lanjutan|sambungan|продолжение|окончание|таблицы|تابع|जारी|page|\d{1,3}"
)
_YEAR = re.compile(r"(?:19|20)\d\d\W?")
_LEAST_ROWS = 2


def are_years(texts: Sequence[str]) -> bool:
    """Whether some of the texts are years, and the rest are only marks."""
    figures = [text for text in texts if not is_mark(text)]
    return bool(figures) and all(map(_YEAR.fullmatch, figures))


def are_column_numbers(texts: Sequence[str]) -> bool:
    """Whether a row numbers its columns, as "1 2 3" or "(1) (2) (3)=(1)+(2)"."""
    fitting = sum(bool(re.match(rf"[(\[-]?{n}(?![\d.,])", text.strip())) for n, text in enumerate(texts, 1))
    return len(texts) > 2 and fitting > 0.8 * len(texts)


@dataclass
class TablePart:
    """A table, or one page's part of it. `position` counts the parts on the page where it starts."""

    title: list[str]
    header: list[list[str]]
    body: list[list[str]]
    notes: list[str]
    page: int
    position: int
    columns: Columns | None = None
    # The title and header as they are printed, line by line.
    printed: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.last_page = self.page

    def take(self, part: "TablePart") -> bool:
        """Add a part's rows, if it continues this table: it has no other header, and no other title."""
        places = self._places_of(part)
        if places is None or part.page > self.last_page + 1 or not self._is_continued_by(part, places):
            return False
        if not part.header and self._has_other_title(part):
            # With no header under it, a new line heads a section of the same table.
            self.body += [[part.title[-1]] + [""] * (len(self.body[0]) - 1)]
        for row in part.body:
            cells = dict(zip(places, row, strict=True))
            self.body.append([cells.get(column, "") for column in range(len(self.body[0]))])
        self.notes += [note for note in part.notes if note not in self.notes]
        self.last_page = part.page
        return True

    def _is_continued_by(self, part: "TablePart", places: list[int]) -> bool:
        if not part.header:
            return not (any(map(CAPTION.match, part.title)) and self._has_other_title(part))
        if part.printed and _words(part.printed) == _words(self.printed):
            return True
        own = [_heading(self.header, column) for column in places]
        return own == [_heading(part.header, n) for n in range(len(places))] and not self._has_other_title(
            part
        )

    def _places_of(self, part: "TablePart") -> list[int] | None:
        """Where each of a part's columns goes. One that is empty on some page is not seen there."""
        width = len(part.body[0])
        if width == len(self.body[0]):
            return list(range(width))
        if not (self.columns and part.columns) or width * 2 <= len(self.columns):
            return None
        under = list(map(self.columns.under, part.columns.lefts, part.columns.rights))
        places = [span[0] for span in under if len(span) == 1]
        return places if len(set(places)) == width else None

    def _has_other_title(self, part: "TablePart") -> bool:
        own, other = (
            [found[1].strip(".-") for found in map(CAPTION.match, one.title) if found] for one in (self, part)
        )
        if other and own != other:
            return True
        new_words = set(_words(part.title)) - set(
            _words([*self.title, *(self.header[0] if self.header else ())])
        )
        return not all(map(_CONTINUED.fullmatch, new_words))

    def grid(self, label: str) -> Grid:
        rows = [*([line] for line in self.title), *self.header, *self.body, *([line] for line in self.notes)]
        grid = grid_of_rows(label, rows)
        grid.title = " ".join(self.title)
        return grid


def _heading(header: list[list[str]], column: int) -> list[str]:
    return _words(dict.fromkeys(row[column] for row in header))


def _words(texts: Iterable[str]) -> list[str]:
    return re.findall(r"\w+", " ".join(texts).casefold())


def join_parts(parts: Iterable[TablePart]) -> list[TablePart]:
    """Whole tables. A lone line of figures that continues none is not one."""
    tables: list[TablePart] = []
    for part in parts:
        if not (tables and tables[-1].take(part)) and (part.header or len(part.body) >= _LEAST_ROWS):
            tables.append(part)
    return [table for table in tables if len(table.body) >= _LEAST_ROWS]


def numbered_grids(tables: Sequence[TablePart], label: str) -> list[Grid]:
    """A grid for each table, with a number as its sheet's name if there are several."""
    grids = [table.grid(label) for table in tables]
    for number, grid in enumerate(grids if grids[1:] else [], 1):
        grid.sheet = str(number)
    return grids
