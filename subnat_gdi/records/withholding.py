"""The table as it may be published: small cells withheld, and totals that still count their records."""

import numpy as np
import pandas as pd

from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Notes
from subnat_gdi.records.disclosure import ALIKE_FACTOR, Tally, withheld_rows
from subnat_gdi.records.request import Request

# Cells of the table, so they are the same in every language. `run` reads both.
TOTAL, MARK = "Total", "suppressed"
_DECIMALS = 9


def _tallies(table: pd.DataFrame, name: str, request: Request) -> list[Tally]:
    tallies = []
    for sex in SEXES:
        figures = table[f"{name}_{sex}"].round(_DECIMALS).to_numpy(dtype=float)
        records = table[f"{name}_{sex}{request.count_suffix(name)}"].to_numpy(dtype=float)
        all_yes = (figures == 100) & (name in request.proportions)
        tallies.append(
            Tally(records, records * np.select([all_yes, figures == 0], [1, -1]), request.min_records)
        )
    return tallies


def has_small_cells(table: pd.DataFrame, request: Request) -> bool:
    return any(own.is_small.any() for name in request.indicators for own in _tallies(table, name, request))


def with_cells_withheld(levels: list[pd.DataFrame], request: Request, notes: Notes) -> pd.DataFrame:
    """One table from those of the units and of all the totals, with blanks for all that is withheld."""
    places, groups = request.columns_of("parent", "unit"), request.columns_of("group")
    table = pd.concat(levels, ignore_index=True)
    keys = table[[column for _, column in request.key_roles]]
    for name in request.indicators:
        sexes = _tallies(table, name, request)
        withheld = withheld_rows(keys, sexes, places, groups)
        if not withheld.any():
            continue
        endings = ("", "_se", request.count_suffix(name), "_population", "_clusters")
        for column in table.columns.intersection([f"{name}_{sex}{end}" for sex in SEXES for end in endings]):
            table[column] = table[column].mask(withheld)
        _report(name, sexes, withheld, request.min_records, notes)
    notes.remark(Message("records.totals_added", label=TOTAL))
    return table.fillna(dict.fromkeys([*places, *groups], TOTAL))


def _report(name: str, sexes: list[Tally], withheld: np.ndarray, least: int, notes: Notes) -> None:
    small = np.concatenate([own.records[own.is_small] for own in sexes])
    if count := int((small < least).sum()):
        notes.warn(Message("records.withheld", name=name, count=count, least=least))
    if count := int((small >= least).sum()):
        notes.warn(Message("records.withheld_alike", name=name, count=count, least=ALIKE_FACTOR * least))
    if count := sum(int((own.records[withheld] > 0).sum()) for own in sexes) - len(small):
        notes.warn(Message("records.also_withheld", name=name, count=count))


def marked(table: pd.DataFrame, request: Request) -> pd.DataFrame:
    """The table for a file, with the mark in place of each withheld figure. Only those have no count."""
    marks = {}
    for name in request.indicators:
        for sex in SEXES:
            is_withheld = table[f"{name}_{sex}{request.count_suffix(name)}"].isna()
            if is_withheld.any():
                figures = table[f"{name}_{sex}"].round(_DECIMALS).map("{:.15g}".format, na_action="ignore")
                # In a column of text, a hyphen would be guarded as the start of a formula.
                text = figures.astype("str").str.replace(r"^-", "−", regex=True)
                marks[f"{name}_{sex}"] = text.mask(is_withheld, MARK)
    return table.assign(**marks)
