"""Cells that hold a figure with its precision: `70.1 (2.1)`, `70.1 ± 2.1` and `70.1 (68.0–72.2)`."""

import re
from dataclasses import replace

import pandas as pd

from subnat_gdi.layouts.choices import Choices
from subnat_gdi.layouts.columns import spread
from subnat_gdi.layouts.numbers import PAIRED
from subnat_gdi.layouts.series import Series
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.text.vocabulary import mentions, tokens

_MEANINGS = {"se": "standard_error", "moe": "margin", "n": "sample_size"}
_ROWS_OF_NOTES = 15


def split_paired_cells(sheet: Sheet, series: list[Series], choices: Choices) -> tuple[Sheet, list[Series]]:
    """The sheet with each part of such cells in a column, and the series with those that hold a precision."""
    values = [one for one in series if one.field == "value" and len(one.terms) == 1]
    stated = {(one.indicator, one.side, one.field) for one in series}
    added = []
    for column in dict.fromkeys(one.terms[0][1] for one in values):
        cells = sheet.cells[column]
        if not _are_paired(cells):
            continue
        parts = cells.str.extract(f"^{PAIRED}$").fillna("")
        fields = _fields(parts, sheet, column, choices)
        names = {field: sheet.free_name(f"{column} {field}") for field in fields}
        split = {column: parts["figure"].where(parts["figure"] != "", cells).array}
        split |= {names[field]: texts.array for field, texts in fields.items()}
        sheet = sheet.with_cells(sheet.cells.assign(**split), {name: [column] for name in names.values()})
        added += [
            replace(one, field=field, name=name, terms=[(1, name)])
            for one in values
            for field, name in names.items()
            if one.terms[0][1] == column and (one.indicator, one.side, field) not in stated
        ]
    return sheet, [*series, *added]


def _are_paired(cells: pd.Series) -> bool:
    """A few such cells are figures with the numbers of footnotes."""
    numbers = [text for text in spread(cells) if text[:1].isdecimal()]
    return 2 * sum(bool(re.fullmatch(PAIRED, text)) for text in numbers) > len(numbers)


def _fields(parts: pd.DataFrame, sheet: Sheet, column: str, choices: Choices) -> dict[str, pd.Series]:
    declared = choices.table.brackets
    if declared != "ignore" and (parts["upper"] != "").any():
        choices.notes.remark(Message("paired.limits", at=sheet.at()))
        return {"lower": parts["second"].where(parts["upper"] != "", ""), "upper": parts["upper"]}
    meaning = declared or _stated_meaning(sheet, column)
    if not meaning:
        remedies = [
            Remedy(Message(f"paired.is.{one}"), {"table.brackets": one}) for one in (*_MEANINGS, "ignore")
        ]
        choices.notes.warn(Message("paired.unknown", at=sheet.at(), remedies=remedies))
    if meaning not in _MEANINGS:
        return {}
    choices.notes.remark(Message("paired.taken", at=sheet.at(), meaning=Message(f"paired.is.{meaning}")))
    return {meaning: parts["second"]}


def _stated_meaning(sheet: Sheet, column: str) -> str | None:
    """What the heading, the titles or the notes say that the second number is, if they say one thing."""
    abbreviated = [token.word for token in tokens(column) if token.word in _MEANINGS]
    if abbreviated and "(" in column:
        return abbreviated[-1]
    texts = [column, *(text for row in sheet.header.titles for text in row)]
    if sheet.grid:
        texts += sheet.grid.cells.iloc[-_ROWS_OF_NOTES:, :2].to_numpy().ravel().tolist()
    found = [field for field, concept in _MEANINGS.items() if any(mentions(text, concept) for text in texts)]
    return found[0] if len(found) == 1 else None
