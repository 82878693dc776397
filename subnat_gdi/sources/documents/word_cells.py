"""The text of a Word table, in the rows and columns that a reader sees."""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from subnat_gdi.sources.documents.page import is_figure
from subnat_gdi.sources.documents.stitching import are_column_numbers, are_years
from subnat_gdi.sources.grid import RAISED
from subnat_gdi.sources.limits import enforce, enforce_shape

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{W}tab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_TWIPS_A_SPACE, _DEEPEST_INDENT = 100, 40


class _Row(NamedTuple):
    """`edges` are the lines of the table's grid at which each cell starts, and the last one ends."""

    edges: tuple[int, ...]
    texts: list[str]

    def at(self, place: int) -> str:
        cell = bisect_right(self.edges, place) - 1
        return self.texts[cell] if 0 <= cell < len(self.texts) else ""


def has_figures(row: list[str]) -> bool:
    """Whether a row has figures after its first cell, and they are not years or the numbers of columns."""
    figures = [line for cell in row[1:] for line in map(str.strip, cell.split("\n")) if is_figure(line)]
    return bool(figures) and not are_years(figures) and not are_column_numbers(row)


def table_rows(table: Any, label: str) -> list[list[str]]:
    """A table's text, in which a merged cell fills each column that it spans.

    Borders that do not quite line up give Word's own grid many slivers, so the columns are those of the
    fullest rows of figures.
    """
    rows = _stored_rows(table, label)
    layouts = Counter(row.edges for row in rows if has_figures(row.texts))
    if not layouts:
        return [row.texts for row in rows]
    edges = max(layouts, key=lambda one: (len(one), layouts[one]))
    stated = (column.get(f"{W}w", "") for column in table.iterfind(f"{W}tblGrid/{W}gridCol"))
    widths = dict(enumerate(int(width) if width.isdecimal() else 0 for width in stated))
    places = [max(range(start, stop), key=lambda n: widths.get(n, 0)) for start, stop in pairwise(edges)]
    size, found = 0, []
    for row in rows:
        is_full = len(row.texts) == len(places) and row.edges in layouts
        texts = row.texts if is_full else list(map(row.at, places))
        size += sum(map(len, texts))
        enforce(label, "bytes of text", size)
        found += _unstacked(texts)
    return found


def _stored_rows(table: Any, label: str) -> list[_Row]:
    rows: list[_Row] = []
    for row in table.iter(f"{W}tr"):
        if not (cells := list(row.iter(f"{W}tc"))):
            continue
        edges = tuple(accumulate((max(cell.grid_span, 1) for cell in cells), initial=row.grid_before))
        enforce_shape(label, len(rows) + 1, edges[-1])
        texts = [
            rows[-1].at(start) if rows and cell.vMerge == "continue" else _cell_text(cell)
            for start, cell in zip(edges, cells, strict=False)
        ]
        rows.append(_Row(edges, texts))
    return rows


def _unstacked(cells: list[str]) -> list[list[str]]:
    """Some typists put several rows in one, with a line in each cell for each."""
    stacks = [[line for line in cell.split("\n") if line.strip()] for cell in cells]
    depth = max(map(len, stacks), default=0)
    has_stacked_figures = any(
        stack[1:] and all(is_figure(line.strip()) for line in stack) for stack in stacks
    )
    if has_stacked_figures and all(len(stack) in (0, depth) for stack in stacks):
        return [[stack[n] if stack else "" for stack in stacks] for n in range(depth)]
    return [
        ["".join(stack[:1]).rstrip() + "".join(f" {line.strip()}" for line in stack[1:]) for stack in stacks]
    ]


def _cell_text(cell: Any) -> str:
    lines = []
    for paragraph in cell.iter(f"{W}p"):
        indent = paragraph.find(f"{W}pPr/{W}ind")
        twips = "" if indent is None else indent.get(f"{W}left") or indent.get(f"{W}start", "")
        depth = min(int(twips) // _TWIPS_A_SPACE, _DEEPEST_INDENT) if twips.isdecimal() else 0
        lines.append(" " * depth + paragraph_text(paragraph))
    return "\n".join(lines)


def paragraph_text(paragraph: Any) -> str:
    """A paragraph as it is shown, with tracked changes accepted. A footnote's number stays raised."""
    texts = []
    for run in paragraph.iter(f"{W}r"):
        if run.getparent().tag in (f"{W}del", f"{W}moveFrom") or run.find(f"{W}rPr/{W}vanish") is not None:
            continue
        text = "".join(one.text or "" if one.tag == f"{W}t" else _CHARACTERS.get(one.tag, "") for one in run)
        is_raised = run.find(f"{W}rPr/{W}vertAlign[@{W}val='superscript']") is not None
        texts.append(text.translate(RAISED) if is_raised else text)
    return "".join(texts)
