"""Tables in blocks of rows, each under a heading that names its place, sex, year or indicator."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from subnat_gdi.layouts.captions import caption_columns
from subnat_gdi.layouts.choices import Choices
from subnat_gdi.layouts.columns import Columns
from subnat_gdi.layouts.labels import is_note, is_total
from subnat_gdi.layouts.periods import is_period
from subnat_gdi.layouts.sexes import Vocabulary
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.layouts.sides import sexes_among
from subnat_gdi.messages import Message
from subnat_gdi.text.vocabulary import means

HEADING_COLUMN = "heading"
_MOST_BLOCKS = 5000


def detect_blocks(columns: Columns, choices: Choices) -> None:
    """Blocks show themselves by listing the same labels again, or by a date on a line of its own."""
    if not choices.is_open("blocks", "sections", "fill_down", "keep") or not columns.stubs:
        return
    if not _labels_recur(columns) and (choices.table.unit or not _opens_with_period(columns)):
        return
    column = max(columns.stubs, key=columns.combinations)
    arranged = Columns(in_blocks(columns.sheet, column, choices.vocabulary))
    added = [name for name in arranged.names if name not in columns.names]
    if added and arranged.combinations(*added, *columns.stubs) > 0.95 * len(arranged.cells):
        examples = arranged.labels(added[-1])[:3]
        choices.choose(Message("layout.blocks", at=columns.sheet.at(), headings=examples), blocks=column)


def _labels_recur(columns: Columns) -> bool:
    if columns.combinations(*columns.stubs) == len(columns.cells):
        return False
    return bool(columns.cells.duplicated(columns.stubs, keep=False).mean() > 0.5)


def _opens_with_period(columns: Columns) -> bool:
    texts = set(columns.sheet.cells.iloc[0]) - {""}
    return not columns.has_figures[0] and len(texts) == 1 and is_period(texts.pop())


def in_blocks(sheet: Sheet, column: str, vocabulary: Vocabulary) -> Sheet:
    """The sheet with its headings in columns of their own.

    A heading is a line with no figures. Failing those, it is a label that occurs once among labels that
    recur, and its figures are the block's total.
    """
    columns = Columns(sheet)
    headings = _bare_headings(columns, column)
    cells = sheet.cells
    if headings[~headings.map(is_period)].nunique() < 2 and _labels_recur(columns):
        own = _unrepeated_rows(columns, column, headings)
        headings = pd.concat([headings, cells.loc[own, column]]).sort_index()
        cells = cells.assign(**{column: cells[column].mask(cells.index.isin(own), "")})
    cells = cells[columns.has_figures]
    if headings.empty or len(headings) > _MOST_BLOCKS:
        return sheet
    added: dict[str, pd.Series] = {}
    for same_kind in _by_kind(headings, vocabulary):
        above = _with_first_title(same_kind, sheet, cells.index[0]).reindex(cells.index, method="ffill")
        captions = above.dropna().unique().tolist()
        for name, texts in caption_columns(sheet.free_name(HEADING_COLUMN), captions, vocabulary).items():
            added.setdefault(name, above.map(dict(zip(captions, texts, strict=True))).fillna(""))
    return sheet.with_cells(pd.concat([pd.DataFrame(added, dtype="str"), cells], axis=1))


def _bare_headings(columns: Columns, column: str) -> pd.Series:
    """By row number, the last text of each line that is neither data nor a note at the foot."""
    bare = columns.sheet.cells[~columns.has_figures].loc[: columns.cells.index[-1]]
    bare = bare[~bare[column].isin(columns.labels(column))]
    headings = {}
    for number, row in zip(bare.index, bare.to_numpy().tolist(), strict=True):
        texts = list(dict.fromkeys(filter(None, row)))
        closes_block = (
            is_note(row) and number + 1 not in columns.cells.index and number - 1 in columns.cells.index
        )
        if 0 < len(texts) <= 2 and not closes_block:
            headings[number] = texts[-1]
    return pd.Series(headings, dtype="str")


def _unrepeated_rows(columns: Columns, column: str, bare: pd.Series) -> pd.Index:
    """The rows that each open a run of recurring labels, if the whole table follows that pattern."""
    cells = columns.cells
    labels = cells[columns.stubs].assign(
        _period=bare.reindex(cells.index, method="ffill") if len(bare) else ""
    )
    once = ~labels.duplicated(keep=False).to_numpy()
    opens_run = once & np.append(~once[1:], False)
    strays = cells[column][once & ~opens_run]
    follows_pattern = opens_run.sum() > 1 and (len(strays) <= 1 or all(map(is_total, strays)))
    return cells.index[once & follows_pattern]


def _by_kind(headings: pd.Series, vocabulary: Vocabulary) -> list[pd.Series]:
    """Headings of periods, of sexes and of anything else each hold until the next of their own kind."""
    distinct = headings.unique().tolist()
    sexes = sexes_among(distinct, vocabulary)
    of_sexes = {
        text for text, (_, rest) in zip(distinct, sexes, strict=False) if not rest or means(rest, "total")
    }
    tests: list[Callable[[str], bool]] = [is_period, of_sexes.__contains__, bool]
    kinds = []
    for test in tests:
        passes = headings.map(test).astype(bool)
        kinds.append(headings[passes])
        headings = headings[~passes]
    return [kind for kind in kinds if len(kind)]


def _with_first_title(headings: pd.Series, sheet: Sheet, first_row: int) -> pd.Series:
    """Where each block has a header of its own, the first block's heading stands above the table's."""
    if headings.index[0] <= first_row or not sheet.header.titles:
        return headings
    rows_between = sheet.cells.index[sheet.cells.index > headings.index[0]]
    has_own_header = len(rows_between) and rows_between[0] - headings.index[0] > len(sheet.header.rows)
    if not has_own_header:
        return headings
    return pd.concat([pd.Series([sheet.header.titles[-1][-1]], [0], dtype="str"), headings])
