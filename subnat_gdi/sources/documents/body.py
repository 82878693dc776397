"""Makes rows of a laid-out table's lines. One name may take several lines, or stand beside several rows."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median

from subnat_gdi.sources.documents.columns import Columns
from subnat_gdi.sources.documents.page import UNFINISHED, Page, TextLine, WordRun
from subnat_gdi.text.vocabulary import means

# Lines of one row are closer than this share of the usual distance between rows.
_TIGHTER = 0.85
_LONGEST_CODE = 4

Cells = dict[int, WordRun]


def body_rows(
    lines: Sequence[TextLine], with_figures: set[TextLine], columns: Columns, page: Page
) -> list[list[str]]:
    """A row for each line of figures, and for each heading of a section. Leading spaces give the indents."""
    placed = {line: _cells(line, columns) for line in lines}
    rows = [line for line in lines if line in with_figures]
    spanning = _spanning_names(lines, rows, placed, columns, page)
    owners = _owners(
        [line for line in lines if placed[line] or line in with_figures], with_figures, placed, columns, page
    )
    table = []
    for owner, own_lines in groupby(owners, owners.__getitem__):
        parts = list(own_lines)
        if not owner.phrases[1:] and max(placed[owner], default=0) >= columns.first_of_figures:
            table.append([owner.text] + [""] * (len(columns) - 1))
            continue
        row = []
        for column in range(len(columns)):
            phrases = [placed[line][column] for line in parts if column in placed[line]]
            text = spanning.get((owner, column)) or " ".join(phrase.text for phrase in phrases)
            row.append(_indent(phrases[0], column, columns) + text if phrases else text)
        table.append(row)
    return table


def _cells(line: TextLine, columns: Columns) -> Cells:
    """The name of a total or a section often starts in the column of serial numbers."""
    cells, names = columns.place(line), columns.first_of_names
    strays = [n for n in sorted(cells) if n < names and sum(map(str.isalpha, cells[n].text)) > _LONGEST_CODE]
    if strays:
        cells[names] = WordRun([word for n in (*strays, names) if n in cells for word in cells.pop(n).words])
    return cells


def _indent(phrase: WordRun, column: int, columns: Columns) -> str:
    if column not in columns.left_aligned:
        return ""
    return " " * round((phrase.left - columns.lefts[column]) / (0.5 * phrase.words[0].height))


def _spanning_names(
    lines: Sequence[TextLine],
    rows: list[TextLine],
    placed: dict[TextLine, Cells],
    columns: Columns,
    page: Page,
) -> dict[tuple[TextLine, int], str]:
    """The names that stand beside several rows, by row and column. They are taken out of `placed`."""
    names: dict[tuple[TextLine, int], str] = {}
    for column in range(columns.first_of_figures - 1):
        centre = (columns.lefts[column] + columns.rights[column]) / 2
        bands = {line: page.horizontals.around(line.middle, centre) for line in lines}
        cells = [list(cell) for _, cell in groupby(lines, bands.__getitem__)]
        if len(cells) < 3:
            cells = _centred_groups(lines, rows, placed, column)
        for cell in cells:
            beside = [line for line in cell if len(placed[line].keys() - {column}) > 1]
            holding = [position for position, line in enumerate(cell) if column in placed[line]]
            on_rows = sum(column in placed[line] for line in beside)
            if holding and on_rows < len(beside) > 1 and holding[-1] - holding[0] < min(2 * len(holding), 3):
                text = " ".join(placed[cell[position]].pop(column).text for position in holding)
                names |= {(line, column): text for line in beside}
    return names


def _centred_groups(
    lines: Sequence[TextLine], rows: list[TextLine], placed: dict[TextLine, Cells], column: int
) -> list[list[TextLine]]:
    """The lines that each name is in the middle of, if that accounts for every row."""
    groups, rest = [], list(lines)
    for name in (line for line in lines if column in placed[line]):
        if not rest or rest[0] is name:
            return []
        reach = 2 * name.middle - rest[0].middle + name.height / 2
        groups.append([line for line in rest if line.middle <= reach])
        rest = rest[len(groups[-1]) :]
    return [] if set(rest) & set(rows) else groups


def _owners(
    lines: Sequence[TextLine],
    with_figures: set[TextLine],
    placed: dict[TextLine, Cells],
    columns: Columns,
    page: Page,
) -> dict[TextLine, TextLine]:
    """For each line, the line of figures whose row it is part of, or else itself."""
    owners = {line: line for line in lines}
    if all(line in with_figures for line in lines):
        return owners
    edge = columns.rights[max(columns.first_of_figures - 1, 0)] - 1
    bands = {line: page.horizontals.around(line.middle, edge) for line in lines}
    rows_in = Counter(bands[line] for line in with_figures)
    # A line such as "Residence" heads the rows below it, however it is ruled or spaced.
    lines = [
        line for line in lines if line in with_figures or not means(line.text, "residence", "sex", "age")
    ]
    if len(rows_in) > len(with_figures) / 2 and len(with_figures) > 1:
        alone = {bands[line]: line for line in with_figures if rows_in[bands[line]] == 1}
        return owners | {line: alone.get(bands[line], line) for line in lines}
    pitches = [b.middle - a.middle for a, b in pairwise(lines) if a in with_figures and b in with_figures]
    pitch = median(pitches) if pitches else max((b.middle - a.middle for a, b in pairwise(lines)), default=0)

    def name(line: TextLine) -> str:
        return " ".join(one.text for n, one in placed[line].items() if n < columns.first_of_figures)

    def is_one_row(above: TextLine, below: TextLine) -> bool:
        """Whether the lines are set close, or one lacks a name, or a name runs on from one to the other."""
        runs_on = UNFINISHED.search(name(above)) or name(below)[:1].islower() or name(below)[:1] == "("
        is_close = below.middle - above.middle < _TIGHTER * pitch
        return bands[above] == bands[below] and bool(is_close or runs_on or not (name(above) and name(below)))

    # The closest lines are joined first, so that a name goes to the row that it is nearer.
    for above, below in (
        sorted(pairwise(lines), key=lambda pair: round(pair[1].middle - pair[0].middle, 1)) * 2
    ):
        for row, loose in ((above, below), (below, above)):
            is_name = (
                owners[loose] not in with_figures and max(placed[loose], default=0) < columns.first_of_figures
            )
            if is_name and owners[row] in with_figures and is_one_row(above, below):
                owners[loose] = owners[row]
    return owners
