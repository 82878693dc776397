"""The labels of each row: those beside it, those above it, and those cut out of others."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Notes
from subnat_gdi.reading.cells.captions import caption_columns
from subnat_gdi.reading.cells.labels import is_note, is_total
from subnat_gdi.reading.cells.periods import is_period
from subnat_gdi.reading.cells.sexes import Vocabulary
from subnat_gdi.reading.cells.sides import sexes_among
from subnat_gdi.reading.read.region import REPEATED_HEADER, caption_vocabulary
from subnat_gdi.reading.recipe import HEADING, Recipe
from subnat_gdi.reading.sheet import Sheet, keep_rows
from subnat_gdi.text.names import fold, words
from subnat_gdi.text.vocabulary import means, mentions


def label_rows(sheet: Sheet, recipe: Recipe) -> Sheet:
    """The sheet with a column for each label that a row has, wherever that label stood."""
    labels = filter(None, map(sheet.find, recipe.label_columns))
    sheet = replace(sheet, labels=tuple(dict.fromkeys([*sheet.labels, *labels])))
    for column in map(sheet.column, recipe.unpack):
        sheet = _unpacked(sheet, column)
    if recipe.fill_down:
        sheet = _filled_down(sheet, sorted(map(sheet.column, recipe.fill_down), key=sheet.columns.index))
    if recipe.blocks:
        sheet = _under_headings(sheet, sheet.column(recipe.blocks), recipe)
    return sheet


def select_rows(sheet: Sheet, recipe: Recipe) -> Sheet:
    """Cut and filter by those of the recipe's columns that this sheet has. The rest label the other axis."""
    for name, cut in recipe.extract.items():
        if column := sheet.find(cut.column):
            codes, texts = sheet.factors(column)
            found = pd.Series(texts).str.extract(cut.pattern).iloc[:, 0]
            if found.isna().all():
                raise InputError(
                    Message("layout.no_match", at=sheet.at(), pattern=cut.pattern, column=column)
                )
            sheet = sheet.with_labels({name: found.fillna("").str.strip().array.take(codes)}, column)
    keep, drop = ({x: own[x] for x in own if sheet.find(x)} for own in (recipe.keep, recipe.drop))
    if not keep and not drop:
        return sheet
    notes, none = Notes(), np.zeros(0, dtype=int)
    sheet = keep_rows(sheet, keep, drop, notes)
    idle = (sheet.setting_aside(none, one, warns=True) for one in notes.warnings if isinstance(one, Message))
    return replace(sheet, aside=(*sheet.aside, *idle))


def packed_names(heading: str) -> list[str]:
    return re.split("[,;]", heading.partition("\\")[0])


def _unpacked(sheet: Sheet, column: str) -> Sheet:
    names, (codes, texts) = packed_names(column), sheet.factors(column)
    parts = pd.Series(texts).str.split("[,;]", regex=True, expand=True)
    parts = parts.reindex(columns=range(len(names))).fillna("")
    return sheet.with_labels({name: parts[n].array.take(codes) for n, name in enumerate(names)}, column)


def _filled_down(sheet: Sheet, columns: list[str]) -> Sheet:
    """Blanks take the label above, but not past a new label in an outer column, nor into the notes."""
    last_of_part = pd.Series(np.where(sheet.has_figures, np.arange(len(sheet)), -1)).groupby(sheet.part_of)
    starts_afresh = np.arange(len(sheet)) > last_of_part.transform("max").to_numpy()
    for name in columns:
        texts = sheet.cells[name]
        filled = texts.mask((texts == "").to_numpy() & ~starts_afresh).ffill().fillna("")
        sheet = sheet.with_labels({name: filled.array})
        starts_afresh = starts_afresh | (filled != filled.shift()).to_numpy()
    return sheet


def _under_headings(sheet: Sheet, column: str, recipe: Recipe) -> Sheet:
    """A heading is a line with no figures or, given `block_rows`, any row that is not one of those.

    The figures of such a row are its block's total.
    """
    vocabulary, texts = caption_vocabulary(recipe), sheet.cells[column]
    headings = bare_headings(sheet, column)
    if recipe.block_rows:
        is_heading = sheet.has_figures & ~texts.map(fold).isin(set(map(fold, recipe.block_rows))).to_numpy()
        headings |= {int(position): texts.iloc[position] for position in np.flatnonzero(is_heading)}
        sheet = sheet.with_labels({column: texts.mask(is_heading, "").array})
    name, added = sheet.free_name(HEADING), dict[str, Array]()
    for kind, own in _by_kind(pd.Series(headings, dtype="str").sort_index(), vocabulary).items():
        codes, captions = pd.factorize(_holding_for_each_row(own, sheet))
        for new, said in caption_columns(
            f"{name} group" if kind == "group" else name, list(captions), vocabulary
        ).items():
            added.setdefault(new, np.take([*said, ""], codes))
    bare = ~sheet.has_figures
    reason = Message("layout.notes", at=sheet.at(), rows=sheet.cells.index[bare].unique(), count=bare.sum())
    return sheet.with_labels(added, column).without(bare, reason)


def bare_headings(sheet: Sheet, column: str) -> dict[int, str]:
    """By position, the last text of each line that has no figures, and is neither a member nor a note."""
    has_figures, numbers = sheet.has_figures, sheet.cells.index.to_numpy()
    members = set(sheet.cells[column][has_figures].unique()) - {""}
    bare = np.flatnonzero(~has_figures[: np.flatnonzero(has_figures)[-1]])
    own = [name for name in sheet.columns if any(name in part.positions for part in sheet.parts)]
    headings, lines = {}, {}
    for at, row in zip(bare, sheet.cells[own].take(bare).to_numpy().tolist(), strict=True):
        texts = list(dict.fromkeys(filter(None, row)))
        follows, precedes = (has_figures[at + n] and numbers[at + n] == numbers[at] + n for n in (-1, 1))
        closes_block = follows and not precedes and is_note(row)
        own_text = sheet.cells[column].iloc[at]
        is_short = 0 < len(texts) <= max(2, len(sheet.labels))
        if is_short and not closes_block and own_text not in members:
            headings[int(at)] = texts[-1] if len(texts) <= 2 else own_text
            lines[int(at)] = tuple(texts)
    # Two places of one name are told apart by their codes. The first block's line is among the titles.
    coded = {line: _code_before_name(line) for line in {*lines.values(), *sheet.parts[0].titles[-1:]}}
    uses = Counter(line[-1] for line, code in coded.items() if code)
    headings |= {at: f"{x[-1]} ({coded[x]})" for at, x in lines.items() if coded[x] and uses[x[-1]] > 1}
    # "By sex" only announces the rows below it.
    return {at: text for at, text in headings.items() if not (mentions(text, "sex") and len(words(text)) < 3)}


def _code_before_name(line: tuple[str, ...]) -> str:
    found = re.search(r"\d{3,}$", line[0]) if len(line) == 2 else None
    return found[0] if found and not is_period(found[0]) else ""


def _by_kind(headings: pd.Series, vocabulary: Vocabulary) -> dict[str, pd.Series]:
    """Headings of periods, sexes, residence and anything else each hold until the next of their own kind."""
    distinct = headings.unique().tolist()
    sexes = zip(distinct, sexes_among(distinct, vocabulary), strict=False)
    of_sexes = {text for text, (_, rest) in sexes if not rest or means(rest, "total")}
    groups = {text for text in distinct if means(text, "urban", "rural")}
    groups |= {text for text in distinct if groups and is_total(text)}
    are_within_others = any(text not in groups | of_sexes and not is_period(text) for text in distinct)
    tests: dict[str, Callable[[str], bool]] = {"period": is_period, "sex": of_sexes.__contains__}
    kinds = {}
    for kind, test in (
        tests | {"group": (groups if are_within_others else set()).__contains__, "": bool}
    ).items():
        passes = headings.map(test).astype(bool)
        kinds[kind], headings = headings[passes], headings[~passes]
    return {kind: own for kind, own in kinds.items() if len(own)}


def _holding_for_each_row(headings: pd.Series, sheet: Sheet) -> pd.Series:
    """Where each block has a header of its own, the first block's heading stands above the table's."""
    above = headings.reindex(range(len(sheet))).groupby(sheet.part_of).ffill()
    titles = sheet.parts[0].titles
    if (
        titles
        and not means(headings.iloc[0], "urban", "rural")
        and any(aside.reason.code == REPEATED_HEADER for aside in sheet.aside)
    ):
        above = above.fillna(titles[-1][-1])
    return above.where(sheet.has_figures)
