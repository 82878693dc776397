"""Gives each column of a laid-out table the headings above it."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from math import isfinite

from subnat_gdi.sources.documents.columns import Columns
from subnat_gdi.sources.documents.page import UNFINISHED, Page, TextLine, WordRun

# The headings of a column so far, lowest first, each with the columns that it spans.
Stack = list[tuple[range, str]]


def header_rows(lines: Sequence[TextLine], columns: Columns, page: Page) -> list[list[str]]:
    """Rows in which a heading fills each cell that it spans, as in a workbook's merged cells."""
    stacks: list[Stack] = [[] for _ in range(len(columns))]
    for line in map(_joined_at_dashes, reversed(lines)):
        for span, text in reversed(_headings(line, columns, stacks, page)):
            for column in span:
                stacks[column].append((span, text))
    # The lines of one heading span the same columns.
    headings = [
        [" ".join(text for _, text in parts) for _, parts in groupby(reversed(stack), lambda one: one[0])]
        for stack in stacks
    ]
    depth = max(map(len, headings))
    # A column with fewer headings than others repeats its highest.
    filled = [(texts[:1] or [""]) * (depth - len(texts)) + texts for texts in headings]
    return [list(row) for row in zip(*filled, strict=True)] if depth else []


def _joined_at_dashes(line: TextLine) -> TextLine:
    """A dash is a figure's mark in the body, but part of a phrase here, however wide its spaces."""
    phrases = line.phrases[:1]
    for before, phrase in pairwise(line.phrases):
        if {before.text, phrase.text} & {"-", "–"} and phrase.left - before.right < 2 * line.height:
            phrases[-1] = WordRun(phrases[-1].words + phrase.words)
        else:
            phrases.append(phrase)
    return TextLine(phrases, line.middle, line.height)


def _headings(line: TextLine, columns: Columns, stacks: list[Stack], page: Page) -> list[tuple[range, str]]:
    """The columns that each phrase heads, by the first of these that applies.

    1. Those in its ruled cell.
    2. One each, if its line has a phrase for every column of figures.
    3. If they have no heading yet, those under its words.
    4. Those over a short rule below it.
    5. The group, such as female, male and total, that repeats below it.
    6. Those over which it is centred.
    """
    found = []
    groups = _repeating_groups(stacks, columns.first_of_figures)
    in_order = _in_order(line, columns)
    for phrase in line.phrases:
        nearest = columns.nearest(phrase.left, phrase.right)
        if span := _ruled(phrase, line, columns, page) or in_order.get(phrase):
            found.append((span, phrase.text))
        elif not any(stacks[n] for n in (nearest, *columns.under(phrase.left, phrase.right))):
            parts = columns.place(TextLine([phrase], line.middle, line.height))
            found += [(range(n, n + 1), part.text) for n, part in parts.items()]
        elif nearest < columns.first_of_figures:
            found.append((range(nearest, nearest + 1), phrase.text))
        else:
            span = _underlined(phrase, line, columns, page) or _group_under(phrase, line, columns, groups)
            found.append((span or _centred_over(phrase, line, columns, stacks), phrase.text))
    return found


def _in_order(line: TextLine, columns: Columns) -> dict[WordRun, range]:
    """Headings may be set left and figures right, so the nearest column need not be a heading's own."""
    own = range(columns.first_of_figures, len(columns))
    phrases = line.phrases[-len(own) :]
    fits = len(phrases) == len(own) and all(
        set(columns.under(phrase.left, phrase.right)) <= {n} and phrase.left > columns.end_before(n)
        for phrase, n in zip(phrases, own, strict=True)
    )
    return {phrase: range(n, n + 1) for phrase, n in zip(phrases, own, strict=True)} if fits else {}


def _ruled(phrase: WordRun, line: TextLine, columns: Columns, page: Page) -> range:
    left, right = page.verticals.around(phrase.centre, phrase.middle)
    span = columns.within(left, right) if isfinite(left) or isfinite(right) else range(0)
    # Rules that only frame the table, or a group of its columns, make no cell.
    is_cell = len(span) == 1 or (
        isfinite(left) and isfinite(right) and _is_divided_below(phrase, left, right, page)
    )
    is_shared = any(left < other.centre < right for other in line.phrases if other is not phrase)
    takes_in_names = span.start < columns.first_of_figures < span.stop
    return span if is_cell and not (span[1:] and (is_shared or takes_in_names)) else range(0)


def _is_divided_below(phrase: WordRun, left: float, right: float, page: Page) -> bool:
    """Whether the cell is closed below, and has narrower cells or another heading under it."""
    below = page.horizontals.around(phrase.middle, phrase.centre)[1]
    depths = (below + step * phrase.words[0].height for step in (0.5, 2, 3.5))
    return any(page.verticals.around(left + 2, depth)[1] < right - 2 for depth in depths)


def _underlined(phrase: WordRun, line: TextLine, columns: Columns, page: Page) -> range:
    below = page.horizontals.around(phrase.middle, phrase.centre)[1]
    if below > phrase.middle + 2.5 * line.height:
        return range(0)
    left, right = page.horizontals.extent(below, phrase.centre)
    span = columns.within(left, right)
    is_its_own = sum(left < other.centre < right for other in line.phrases) == 1
    return span if is_its_own and len(span) > 1 and span.start >= columns.first_of_figures else range(0)


def _repeating_groups(stacks: list[Stack], first: int) -> list[range]:
    """Runs of columns whose headings so far recur, each starting where a heading comes round again."""
    labels = [tuple(text for _, text in stack) for stack in stacks]
    counts = Counter(labels[first:])
    groups: list[range] = []
    for column in range(first, len(labels)):
        if not labels[column] or counts[labels[column]] < 2:
            continue
        if groups and groups[-1].stop == column and labels[column] not in labels[groups[-1].start : column]:
            groups[-1] = range(groups[-1].start, column + 1)
        else:
            groups.append(range(column, column + 1))
    return groups


def _group_under(phrase: WordRun, line: TextLine, columns: Columns, groups: list[range]) -> range:
    nearest = columns.nearest(phrase.left, phrase.right)
    group = next((group for group in groups if nearest in group), range(0))
    others = [columns.nearest(other.left, other.right) for other in line.phrases if other is not phrase]
    if any(n in group for n in others) or not any(n in one for n in others for one in groups):
        return range(0)
    # The same words at one end of each group are the first line of a heading, as in "Both sexes".
    is_at_end = (
        group and len(columns.under(phrase.left, phrase.right)) < 2 and nearest in (group[0], group[-1])
    )
    is_repeated = (
        len({other.text for other in line.phrases if other.left > columns.end_before(groups[0].start)}) == 1
    )
    return range(nearest, nearest + 1) if is_at_end and is_repeated else group


def _centred_over(phrase: WordRun, line: TextLine, columns: Columns, stacks: list[Stack]) -> range:
    """The widest run of whole headings, short of the phrases beside it, whose centre is the phrase's."""
    nearest, start = columns.nearest(phrase.left, phrase.right), columns.first_of_figures
    own = columns.under(phrase.left, phrase.right) or range(nearest, nearest + 1)
    below = [stack[-1][0] if stack else range(n, n + 1) for n, stack in enumerate(stacks)]
    # A heading that was wrapped is set right as its figures are, breaks off, or goes on in a small letter.
    rest = stacks[nearest][-1][1] if stacks[nearest] else ""
    is_set_right = abs(phrase.right - columns.rights[nearest]) < 0.3 * line.height
    if len(own) == 1 and (
        is_set_right or UNFINISHED.search(phrase.text) or rest[:1].islower() or rest[:1] == "("
    ):
        return below[nearest]
    others = [columns.nearest(other.left, other.right) for other in line.phrases if other is not phrase]
    least = max([start, *((n + own.start) // 2 + 1 for n in others if start <= n < own.start)])
    most = min([len(columns) - 1, *((n + own[-1]) // 2 for n in others if n > own[-1])])
    pitch = min((b - a for a, b in pairwise(columns.rights[start:])), default=0)
    spans = [
        range(first, last + 1)
        for first in range(least, own.start + 1)
        for last in range(own[-1], most + 1)
        if abs((columns.lefts[first] + columns.rights[last]) / 2 - phrase.centre) < 0.5 * pitch
        and (below[first].start, below[last].stop) == (first, last + 1)
        and all(stacks[first : last + 1])
    ]
    return max(spans, key=len, default=range(below[own.start].start, below[own[-1]].stop))
