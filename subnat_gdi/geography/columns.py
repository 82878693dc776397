"""Finds which attributes of the boundaries hold the table's units, names and parents."""

import pandas as pd

from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.text.names import bare, is_code

_SAMPLE = 5000


def forms(texts: pd.Series) -> set[str]:
    return {bare(text) for text in texts.unique()} - {""}


def overlap(ours: pd.Series, theirs: pd.Series) -> float:
    """The share of our distinct texts that they have too."""
    own = ours.drop_duplicates()[:_SAMPLE]
    if (same := pd.Index(theirs.unique()).get_indexer(own) >= 0).mean() > 0.95:
        return float(same.mean())
    return len(forms(own) & forms(theirs)) / max(1, len(forms(own)))


def _wordy(attributes: Sheet, taken: list[str | None]) -> list[str]:
    return [
        name
        for name in attributes.columns
        if name not in taken and not all(is_code(text) or not text for text in attributes.cells[name][:50])
    ]


def find_name_column(attributes: Sheet, names: pd.Series, taken: list[str | None]) -> str | None:
    # "Wake County, North Carolina" is "Wake" on a map.
    names = names.str.replace(r",.*", "", regex=True)
    shares = {column: overlap(names, attributes.cells[column]) for column in _wordy(attributes, taken)}
    return max((column for column in shares if shares[column] >= 0.3), key=lambda c: shares[c], default=None)


def find_parent_column(attributes: Sheet, parents: pd.Series, taken: list[str | None]) -> str | None:
    cells = attributes.cells
    shares = {
        column: overlap(parents, cells[column])
        for column in _wordy(attributes, taken)
        if not cells[column].is_unique
    }
    return max((column for column in shares if shares[column] >= 0.5), key=lambda c: shares[c], default=None)
