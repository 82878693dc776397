"""Edits to the columns of keys: blanks that mean "as above", packed keys, and parts cut out of a cell."""

import re

import numpy as np
import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.layouts.choices import Choices
from subnat_gdi.layouts.columns import Columns
from subnat_gdi.layouts.labels import names_a_sex
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Message
from subnat_gdi.study.tables import Extract
from subnat_gdi.text.vocabulary import mentions

# Eurostat's first column: the keys' names, then a backslash and what the other columns are.
_PACKED_HEADING = re.compile(r"(\w+(?:[,;]\w+)+)(?:\\\w+)?")
_FEWEST_ROWS = 6


def detect_packed_keys(columns: Columns, choices: Choices) -> None:
    if not choices.is_open("unpack", "extract"):
        return
    for name in filter(_PACKED_HEADING.fullmatch, columns.stubs):
        parts = _packed_names(name)
        counts = columns.cells[name].str.count("[,;]")
        if (counts == len(parts) - 1).all():
            choices.choose(Message("layout.unpacked", at=columns.sheet.at(), keys=parts), unpack=[name])


def _packed_names(heading: str) -> list[str]:
    return re.split("[,;]", heading.partition("\\")[0])


def unpack(sheet: Sheet, wanted: str) -> Sheet:
    """A column for each of the keys that one column packs between commas."""
    column = sheet.column(wanted)
    names = _packed_names(column)
    parts = sheet.cells[column].str.split("[,;]", regex=True, expand=True)
    parts = parts.reindex(columns=range(len(names))).fillna("").astype("str").set_axis(names, axis=1)
    others = sheet.cells.drop(columns=[column, *names], errors="ignore")
    return sheet.with_cells(pd.concat([parts, others], axis=1), {name: [column] for name in names})


def detect_fill_down(columns: Columns, choices: Choices) -> None:
    """A column of keys that writes each label once, at the top of its rows."""
    if (
        not choices.is_open("fill_down", "sections")
        or len(columns.cells) < _FEWEST_ROWS
        or not columns.measures
    ):
        return
    left = columns.names[: columns.names.index(columns.measures[0])]
    stubs = [name for name in columns.stubs if name in left and not mentions(name, "note", "flag")]
    found = [name for name in stubs[:-1] if _is_written_once(columns, name, stubs[-1])]
    if found:
        choices.choose(Message("layout.filled_down", at=columns.sheet.at(), columns=found), fill_down=found)


def _is_written_once(columns: Columns, name: str, innermost: str) -> bool:
    last = np.flatnonzero(columns.has_figures)[-1]
    texts = columns.sheet.cells[name][: last + 1]
    filled = (texts != "").to_numpy()
    if filled.mean() > 0.7 or filled.argmax() > max(3, 0.1 * len(filled)):
        return False
    # Between "Female" and "Male" on neighbouring rows, a blank is both sexes.
    if (filled[1:] & filled[:-1]).any() and columns.share(name, names_a_sex) == 1:
        return False
    repeats = (texts == texts.shift()).to_numpy() & filled
    below_blanks = columns.sheet.cells[innermost][: last + 1][~filled]
    return repeats.sum() <= 0.1 * filled.sum() and bool((below_blanks != "").mean() > 0.8)


def fill_down(sheet: Sheet, wanted: list[str]) -> Sheet:
    """Blanks take the label above, but not past a new label in an outer column, nor into the notes."""
    if not wanted:
        return sheet
    cells = sheet.cells
    is_past_data = np.arange(len(cells)) > np.flatnonzero(Columns(sheet).has_figures)[-1]
    starts_afresh = is_past_data
    for name in sorted(map(sheet.column, wanted), key=sheet.columns.index):
        is_blank = (cells[name] == "").to_numpy()
        filled = cells[name].mask(is_blank & ~starts_afresh).ffill().fillna("")
        cells = cells.assign(**{name: filled})
        starts_afresh = starts_afresh | (filled != filled.shift()).to_numpy()
    return sheet.with_cells(cells)


def extract(sheet: Sheet, cuts: dict[str, Extract]) -> Sheet:
    """New columns, each cut out of another by a pattern."""
    for name, part in cuts.items():
        column = sheet.column(part.column)
        codes, texts = pd.factorize(sheet.cells[column])
        found = pd.Series(texts).str.extract(part.pattern).iloc[:, 0]
        if found.isna().all():
            raise InputError(Message("layout.no_match", at=sheet.at(), pattern=part.pattern, column=column))
        values = found.fillna("").str.strip().take(codes).set_axis(sheet.cells.index)
        sheet = sheet.with_cells(sheet.cells.assign(**{name: values}), {name: [column]})
    return sheet
