"""Every cell is accounted for: it is a figure that can be read, or is set aside for a stated reason."""

import re
from collections.abc import Iterator

import numpy as np

from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.labels import is_note, names_a_sex
from subnat_gdi.reading.cells.numbers import has_value, read_cell
from subnat_gdi.reading.cells.periods import is_period
from subnat_gdi.reading.cells.sexes import Vocabulary
from subnat_gdi.reading.cells.sides import sides_by_heading
from subnat_gdi.reading.read.figures import Use
from subnat_gdi.reading.read.listing import Listing
from subnat_gdi.reading.read.measures import is_ignored
from subnat_gdi.reading.read.numbers import WHOLE_FIELDS
from subnat_gdi.reading.recipe import Recipe, remedy
from subnat_gdi.reading.sheet import Sheet

_MOST_EXAMINED, _CELLS_SHOWN, _CHARACTERS_SHOWN = 200, 5, 40


def second_tables(sheet: Sheet) -> Iterator[Message]:
    """Under another header, the same columns may hold another indicator, or the sexes the other way round."""
    sexed = [name for name in sheet.headings if names_a_sex(name, letters=True)][:2]
    if len(sexed) < 2 or not len(sheet.numbers(sexed[0]).stray) + (sheet.numbers(sexed[0]).mark is not None):
        return
    for at in sheet.numbers(sexed[0]).stray[:_MOST_EXAMINED]:
        cells, row = sheet.cells[sexed].iloc[at].tolist(), int(sheet.cells.index[at])
        has_more = np.isfinite(sheet.numbers(sexed[0]).value[at : at + 20]).any()
        if at and has_more and all(names_a_sex(cell, letters=True) for cell in cells):
            remedies = [
                remedy(Message("layout.read_first_table"), last_row=row - 1),
                remedy(Message("layout.read_second_table"), header_rows=[row]),
            ]
            yield Message("layout.second_table", file=sheet.label, row=row, cells=cells, remedies=remedies)


def long_rows(sheet: Sheet) -> Iterator[Message]:
    """A separator too many shifts every figure after it into the wrong column."""
    grid, headed = (
        sheet.parts[0].grid,
        [n for n, name in enumerate(sheet.columns) if any(sheet.headings.get(name, "x"))],
    )
    if grid.widths is None or not headed:
        return
    # A spreadsheet that saves a side list gives the header's line as many cells, and every other line too.
    is_padded = len(set(grid.widths[sheet.cells.index - 1].tolist())) == 1
    widest = max((grid.widths[row - 1] for row in sheet.parts[0].header_rows if is_padded), default=0)
    for name in sheet.columns[headed[-1] + 1 :]:
        for row, cell in sheet.cells[name][sheet.cells[name] != ""][:_MOST_EXAMINED].items():
            if has_value(cell) and grid.widths[row - 1] > widest:
                ways = [remedy(Message("reading.leave_out_row", row=int(row)), skip_rows=[int(row)])]
                last = int(sheet.parts[0].positions[sheet.columns[headed[-1]]]) + 1
                ways.append(remedy(Message("reading.leave_out_column", column=name), last_column=last))
                values = {"row": int(row), "cell": cell, "separator": grid.separator}
                yield Message("layout.long_row", file=sheet.label, remedies=ways, **values)


def short_rows(sheet: Sheet) -> Iterator[Message]:
    grid, positions = sheet.parts[0].grid, sheet.parts[0].positions
    if grid.widths is None or len(sheet.parts) > 1:
        return
    last = max((positions[name] for name in positions if any(sheet.headings[name])), default=0)
    short = sheet.cells[grid.widths[sheet.cells.index - 1] <= last][:_MOST_EXAMINED]
    if rows := [
        n
        for n, row in short.iterrows()
        if not is_note(row.tolist()) and any(has_value(cell) and not is_period(cell) for cell in row[1:])
    ]:
        yield Message("layout.short_rows", at=sheet.at(), rows=rows, count=len(rows))


def ambiguous_number(sheet: Sheet, use: Use) -> Message:
    at = int(np.argmax(use.numbers.unsure != 0))
    text, remedies = sheet.cells[use.column].iloc[at], []
    for mark in ".,":
        value = read_cell(text, mark).value
        remedies.append(
            remedy(Message("number.it_is", number=int(value) if value.is_integer() else value), decimal=mark)
        )
    return Message(
        "number.ambiguous", at=sheet.at(sheet.cells.index[at], use.column), remedies=remedies, text=text
    )


def _rows_read(listing: Listing) -> dict[str, tuple[Use, np.ndarray]]:
    """For each column that is read and has any odd cell, one of its uses, and all its rows that are read."""
    found: dict[str, tuple[Use, np.ndarray]] = {}
    is_plain: dict[str, bool] = {}
    for use in listing.uses:
        if use.column not in is_plain:
            is_plain[use.column] = not len(use.numbers.stray) and not (use.numbers.value < 0).any()
        if not is_plain[use.column]:
            found.setdefault(use.column, (use, np.zeros(len(listing.table.rows), dtype=bool)))[1][
                use.rows
            ] = True
    return found


def _strays(sheet: Sheet, use: Use, rows: np.ndarray) -> tuple[list[str], list[Message]]:
    cells = sheet.cells[use.column].take(use.numbers.stray[rows[use.numbers.stray]])
    if len(cells) and sheet.labels:
        # A heading may be merged across its row.
        own = sheet.cells[list(sheet.labels)].take(use.numbers.stray[rows[use.numbers.stray]])
        cells = cells[~(own.to_numpy() == cells.to_numpy()[:, None]).any(axis=1)]
    shown = [
        Message("number.cell", text=x[:_CHARACTERS_SHOWN], row=row) for row, x in cells[:_CELLS_SHOWN].items()
    ]
    more = [Message("list.more", count=len(cells) - len(shown))] if len(cells) > len(shown) else []
    return cells.tolist(), shown + more


def unreadable_cells(listing: Listing, recipe: Recipe) -> Iterator[Message]:
    """Numbers that read two ways, columns of text, figures below zero, and two columns of one name."""
    sheet = listing.table.rows
    if not recipe.decimal:
        yield from (ambiguous_number(sheet, use) for use in listing.uses if use.numbers.unsure.any())
    for column, (use, rows) in _rows_read(listing).items():
        texts, cells = _strays(sheet, use, rows)
        if len(texts) > np.isfinite(use.numbers.value[rows]).sum():
            words = list(dict.fromkeys(texts))
            missing = [*recipe.missing, *words] if len(words) <= _CELLS_SHOWN else ...
            ways = [remedy(Message("number.words_are_missing"), missing=missing)]
            ways.append(remedy(Message("layout.role.ignored"), ignore=[*recipe.ignore, column]))
            yield Message("number.text_column", remedies=ways, name=sheet.label, column=column, cells=cells)
        is_negative = (use.numbers.value < 0) & rows
        # The lower limit of a small figure may rightly be below zero.
        for limits in (x for x in listing.uses if x.column == column and x.role.field == "lower"):
            is_negative[limits.rows] = False
        for at in np.flatnonzero(is_negative)[:1]:
            ways = [remedy(Message("number.negatives_are_missing"), negative="missing")]
            is_count = use.role.field in WHOLE_FIELDS
            ways += [] if is_count else [remedy(Message("number.negatives_are_small"), negative="caution")]
            where, text = sheet.at(sheet.cells.index[at], column), sheet.cells[column].iloc[at]
            yield Message(
                "number.negative_count" if is_count else "number.negative", at=where, remedies=ways, text=text
            )
    for (name, _), frame in listing.listed.figures.items():
        for field in (x for x in ("value", *WHOLE_FIELDS) if x in frame and (frame[x].to_numpy() < 0).any()):
            yield Message(
                "layout.comes_out_negative", at=sheet.at(frame["row"][frame[field] < 0].iloc[0]), name=name
            )
    yield from _repeated_columns(listing, recipe)


def unused_columns(listing: Listing, recipe: Recipe) -> list[str]:
    sheet = listing.table.rows
    named = [*recipe.key_columns, *recipe.beside, recipe.flags, recipe.multiplier, recipe.measured_in]
    used = {use.column for use in listing.uses} | {sheet.origin(x) for x in map(sheet.find, named) if x}
    return [name for name in sheet.columns if name in sheet.headings and name not in used]


def _repeated_columns(listing: Listing, recipe: Recipe) -> Iterator[Message]:
    sheet, unused = listing.table.rows, set(unused_columns(listing, recipe))
    twins = {
        name: re.sub(r" #\d+$", "", name)
        for name in sheet.columns
        if name in unused and not is_ignored(name, recipe)
    }
    used = {use.column for use in listing.uses}
    twins = {
        x: first
        for x, first in twins.items()
        if first in used and not sheet.cells[x].equals(sheet.cells[first])
    }
    if twins := {x: first for x, first in twins.items() if np.isfinite(sheet.numbers(x).value).any()}:
        firsts = list(dict.fromkeys(twins.values()))
        ways = [
            remedy(Message("reading.read_columns", columns=own[:4]), ignore=[*recipe.ignore, *others])
            for own, others in (
                (firsts, [*twins]),
                ([*twins], [*firsts, *(x for x in twins if not x.endswith(" #2"))]),
            )
        ]
        yield Message("layout.repeated_column", file=sheet.label, column=firsts[0], remedies=ways)


def cell_warnings(listing: Listing, recipe: Recipe) -> Iterator[Message]:
    """Text in a figure's place, and a pair of the sexes that a saved recipe does not know."""
    sheet, told = listing.table.rows, set()
    for column, (use, rows) in _rows_read(listing).items():
        texts, cells = _strays(sheet, use, rows)
        # One remark may run across a row.
        if texts and tuple(cells) not in told:
            told.add(tuple(cells))
            yield Message("number.strays", at=sheet.at(column=column), cells=cells)
    if not recipe.detect and not recipe.columns and not recipe.sex:
        named = {one.column for one in recipe.measures}
        new = [
            x
            for x in dict.fromkeys(listing.table.stems.values())
            if x not in named and not is_ignored(x, recipe)
        ]
        if pairs := [x for x in sides_by_heading(new, Vocabulary(), sheet.label) if " #" not in x]:
            yield Message("reading.pairs_unread", at=sheet.at(), columns=pairs)
