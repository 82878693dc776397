"""PC-Axis (.px) files, after Statistics Sweden's PX-file format specification of 2013."""

import codecs
import re
from dataclasses import dataclass, replace
from datetime import date
from math import prod

import numpy as np

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.sources.cubes import CubeAxis, Note, add_notes, cube_size, long_grid
from subnat_gdi.sources.grid import Grid, Role

_OPENING = re.compile(
    r"\s*(CHARSET|AXIS-VERSION|CODEPAGE|LANGUAGES?|CREATION-DATE|DECIMALS|MATRIX)\s*=[^\n]*;"
)
_STATEMENT = re.compile(r'\s*([A-Za-z][\w.-]*)\s*(\[[^\]]*\])?\s*(?:\(((?:"[^"]*"|[^")])*+)\))?\s*=')
_VALUE = re.compile(r'((?:"[^"]*"|[^";])*+);')
_ITEM = re.compile(r'(?:"[^"]*"\s*)+')
_CELL = re.compile(r'"[^"]*"|[^\s,;"]+')
_CODEPAGE = re.compile(rb'^CODEPAGE\s*=\s*"([\w-]+)"', re.MULTILINE)
_NOTE = re.compile(r"(VALUE|CELL)?NOTEX?")
_TIME_RANGE = re.compile(
    r'TLIST\s*\(\s*([AHQMW])1\s*[,)]+\s*"?(\d{4})(\d{0,2})"?\s*-\s*"?(\d{4})(\d{0,2})"?[\s)]*$'
)
_PERIODS_A_YEAR = {"A": 1, "H": 2, "Q": 4, "M": 12}
_NIL = "-"


def is_pc_axis(text: str) -> bool:
    return _OPENING.match(text) is not None


def declared_encoding(data: bytes) -> str | None:
    """The encoding that a file's CODEPAGE names."""
    found = _CODEPAGE.search(data, 0, 5000)
    if not found:
        return None
    try:
        name = codecs.lookup(found[1].decode()).name
    except LookupError:
        return None
    # Files that say Latin-1 are written on Windows, and use its dashes and quotes.
    return "cp1252" if name == "iso8859-1" else name


@dataclass
class _Keywords:
    """The statements in the file's main language, by keyword and the names in its brackets."""

    statements: dict[tuple[str, ...], str]
    # Keyword, names and value. Unlike other statements, a note may be given more than once.
    notes: list[tuple[str, list[str], str]]

    def items(self, *key: str) -> list[str]:
        return _items(self.statements.get(key, ""))

    def text(self, *key: str) -> str:
        return " ".join(self.items(*key)) or self.statements.get(key, "").strip()


def _items(value: str) -> list[str]:
    """Quoted texts between commas. A long one is split into several that follow each other.

    >>> _items('"Total","Rioja (L" "a)"')
    ['Total', 'Rioja (La)']
    """
    return ["".join(item.split('"')[1::2]) for item in _ITEM.findall(value)]


def read_pc_axis(text: str, label: str) -> Grid:
    keywords, data = _split(text, label)
    stub, heading = (
        [_dimension(name, keywords, label) for name in keywords.items(key)] for key in ("STUB", "HEADING")
    )
    size = cube_size(stub + heading, label)
    cells = [cell.strip('"') for cell in _CELL.findall(data)]
    if any(key[0] == "KEYS" for key in keywords.statements):
        cells = _from_keyed_rows(cells, stub, size, keywords, label)
    if len(cells) != size:
        raise InputError(Message("source.cube_size", name=label, count=len(cells), expected=size))
    grid = long_grid(label, stub + heading, ["0" if cell == _NIL else cell for cell in cells])
    title = keywords.text("CONTENTS") or keywords.text("TITLE") or keywords.text("DESCRIPTION")
    if "unit" not in grid.roles.values() and (unit := keywords.text("UNITS")):
        grid.cells["unit of measure"], grid.roles["unit of measure"] = unit, "unit"
    add_notes(grid, _notes(keywords, stub + heading))
    return replace(grid, title=title, origin=keywords.text("SOURCE"))


def _notes(keywords: _Keywords, dimensions: list[CubeAxis]) -> list[Note]:
    """The notes on the table, its variables, their values and its cells. An X marks a mandatory one."""
    notes = []
    for keyword, names, value in keywords.notes:
        if keyword.startswith("VALUENOTE"):
            names = names[1:]
        elif keyword.startswith("CELLNOTE"):
            # A cell is named by a value or code of each variable, or by a star for all of them.
            labels = [dict(zip(one.codes, one.labels, strict=False)) for one in dimensions]
            names = [known.get(name, name) for name, known in zip(names, labels, strict=False) if name != "*"]
        text = " ".join(_items(value)).replace("#", " ")
        notes.append(Note(text, " / ".join(names), keyword.endswith("X")))
    return notes


def _split(text: str, label: str) -> tuple[_Keywords, str]:
    """The keywords, and the text of the figures."""
    statements: dict[tuple[str, ...], str] = {}
    notes: list[tuple[str, list[str], str]] = []
    position = 0
    while found := _STATEMENT.match(text, position):
        keyword, language, names = found.groups()
        if keyword.upper() == "DATA":
            return _Keywords(statements, notes), text[found.end() :].rstrip("\x1a \r\n")
        value = _VALUE.match(text, found.end())
        if not value:
            break
        if not language and _NOTE.fullmatch(keyword.upper()):
            notes.append((keyword.upper(), _items(names or ""), value[1]))
        elif not language:
            statements[keyword.upper(), *_items(names or "")] = value[1]
        position = value.end()
    raise InputError(Message("source.bad_pc_axis", name=label, line=text.count("\n", 0, position) + 2))


def _dimension(name: str, keywords: _Keywords, label: str) -> CubeAxis:
    labels = keywords.items("VALUES", name) or _periods(keywords.statements.get(("TIMEVAL", name), ""))
    if not labels:
        raise InputError(Message("source.no_categories", name=label, dimension=name))
    codes = keywords.items("CODES", name)
    role = _role(name, keywords)
    units = [keywords.text("UNITS", one) for one in labels] if role == "indicator" else []
    return CubeAxis(name, labels, codes if len(codes) == len(labels) else (), role, units)


def _periods(time_list: str) -> list[str]:
    """The periods that TIMEVAL lists, or gives as a range.

    >>> _periods('TLIST(Q1, "20204"-"20212")'), _periods('TLIST(A1),"2020","2022"')
    (['2020Q4', '2021Q1', '2021Q2'], ['2020', '2022'])
    """
    if not (found := _TIME_RANGE.search(time_list)):
        return _items(time_list)
    scale = found[1]
    first, last = ((int(found[n]), int(found[n + 1] or 1)) for n in (2, 4))
    periods = [
        (year, part)
        for year in range(max(first[0], 1), last[0] + 1)
        for part in range(1, (_PERIODS_A_YEAR.get(scale) or date(year, 12, 28).isocalendar().week) + 1)
        if first <= (year, part) <= last
    ]
    digits = 2 if scale in "MW" else 1
    return [str(year) if scale == "A" else f"{year}{scale}{part:0{digits}}" for year, part in periods]


def _role(name: str, keywords: _Keywords) -> Role:
    kind = keywords.text("VARIABLE-TYPE", name).casefold()
    if ("TIMEVAL", name) in keywords.statements or kind in ("t", "time"):
        return "time"
    if name == keywords.text("CONTVARIABLE"):
        return "indicator"
    return "place" if ("MAP", name) in keywords.statements or kind in ("g", "geographical") else "dimension"


def _from_keyed_rows(
    cells: list[str], stub: list[CubeAxis], size: int, keywords: _Keywords, label: str
) -> list[str]:
    """In a file with KEYS each row starts with its categories, and rows of zeros are left out."""
    shape = [len(dimension.labels) for dimension in stub]
    width = size // prod(shape)
    positions = []
    for dimension in stub:
        by_code = keywords.text("KEYS", dimension.name).upper() == "CODES"
        positions.append({key: n for n, key in enumerate(dimension.codes if by_code else dimension.labels)})
    values = ["0"] * size
    for start in range(0, len(cells), len(stub) + width):
        keys, figures = cells[start : start + len(stub)], cells[start + len(stub) : start + len(stub) + width]
        if len(figures) < width or any(key not in known for key, known in zip(keys, positions, strict=True)):
            raise InputError(Message("source.bad_keys", name=label, keys=keys))
        row = int(
            np.ravel_multi_index([known[key] for key, known in zip(keys, positions, strict=True)], shape)
        )
        values[row * width : (row + 1) * width] = figures
    return values
