"""Tables that list parents in the units' own column, each above its members."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.layouts.header import TOTAL_LABEL
from subnat_gdi.layouts.numbers import has_value
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.study import Table
from subnat_gdi.text.choices import did_you_mean
from subnat_gdi.text.names import plain

_TOLERANCE, _LOOSE_TOLERANCE, _LEAST_COVERED = 0.001, 0.02, 0.6
_MOST_LISTED = 100


def with_sections(sheet: Sheet, table: Table, unit: str, name: str | None, context: list[str]) -> Sheet:
    """Add a column for each level of `sections`. `context` holds the other keys, such as year and sex."""
    cells, texts = sheet.cells, [*dict.fromkeys(filter(None, [unit, name]))]
    label, forms = cells[unit].where(cells[unit] != "", cells[texts[-1]]), cells[texts].map(plain)
    # Each year, group and sex may list the places afresh, or take turns with the others.
    listing = cells.groupby(context).ngroup() if context else pd.Series(0, cells.index)
    is_heading, section = pd.Series(False, cells.index), pd.Series(0, cells.index)
    parents, label_form = {}, label.map(plain)
    for level, headings in table.sections.items():
        if level in cells:
            raise InputError(f'{sheet.label} already has a column "{level}". Give sections another name.')
        for heading in (text for text in headings if not (forms == plain(text)).any(axis=None)):
            hint = did_you_mean(heading, cells[texts[-1]].unique())
            raise InputError(f'{sheet.label}: no row is called "{heading}", which sections lists. {hint}')
        listed = forms.isin(set(map(plain, headings))).any(axis=1) & ~is_heading
        run = _runs(label_form.where(listed).mask(is_heading, "").ffill())
        own = _opens_its_run(listed, run, listing, (cells[context] == "").all(axis=1))
        parents[level] = label.where(own).mask(is_heading, "").ffill().fillna("")
        is_heading |= own
        section += run
    national = _national_rows(forms.iloc[:, -1], label, next(iter(parents.values())), section, listing, table)
    cells = cells.assign(**{level: own.mask(national & ~is_heading, "") for level, own in parents.items()})
    cells[unit] = cells[unit].mask(is_heading, "")
    figures = sheet.cells[is_heading].drop(columns=[*texts, *context])
    return replace(sheet, cells=cells.drop(index=figures.index[~figures.map(has_value).any(axis=1)]))


def _runs(values: pd.Series) -> pd.Series:
    return (values.fillna("") != values.fillna("").shift()).cumsum()


def _opens_its_run(listed: pd.Series, run: pd.Series, listing: pd.Series, is_bare: pd.Series) -> pd.Series:
    """A capital may bear its province's name, so a heading that recurs in its own section is a member."""
    again = pd.concat([run, listing], axis=1)[listed].duplicated()
    # Under a heading that has no year or sex, a row that has them is a member's.
    again |= is_bare[listed].groupby(run).transform("first") & ~is_bare[listed]
    return listed & ~again.reindex(listed.index, fill_value=True)


def _national_rows(
    form: pd.Series,
    label: pd.Series,
    outermost: pd.Series,
    section: pd.Series,
    listing: pd.Series,
    table: Table,
) -> pd.Series:
    """The nation opens or closes each listing, and must not fall into the section before it."""
    is_first, is_last = ~listing.duplicated(), ~listing.duplicated(keep="last")
    known = form.isin([*form[outermost == ""], *([plain(table.national)] if table.national else [])])
    # Where every section ends on the same word, the last section's first use of it is its own.
    uses = pd.concat([form, section, listing], axis=1)
    is_sections_word = form.isin(form[~is_last]) & ~uses.duplicated()
    closes = is_last & label.str.casefold().str.fullmatch(TOTAL_LABEL) & ~is_sections_word
    return closes | (known & (is_first | is_last))


def refuse_undeclared_parents(
    source: str, labels: pd.Series, rows: pd.Series, fellows: Array, sizes: list[Array]
) -> None:
    """Rows that each equal the run of rows below, or above, would count its people a second time."""
    order = np.argsort(fellows, kind="stable")
    for step, where in ((1, "below"), (-1, "above")):
        ordered = order[::step]
        members = _members(fellows[ordered], [size[ordered] for size in sizes])
        # One such row may be chance; several that account for most of the table are not.
        if (members > 1).sum() < 2 or (members + (members > 0)).sum() < _LEAST_COVERED * len(order):
            continue
        found = np.sort(ordered[members > 0])
        names = json.dumps(list(labels.iloc[found].unique()[:_MOST_LISTED]), ensure_ascii=False)
        remedy = (
            f"Under [[table]] in a study, write sections.parent = {names}"
            if step == 1
            else f"Add a column of parents and name it with --parent, or leave out the rows {names}"
        )
        raise InputError(
            f'{source}, row {rows.iloc[found[0]]}: "{labels.iloc[found[0]]}" is the sum of the rows just '
            f"{where} it, and so are others. They seem to be totals, whose people would be counted twice. "
            f"{remedy}. If they are ordinary places, set find_totals = false."
        )


def _members(fellows: Array, sizes: list[Array]) -> Array:
    """For each row, how many of the rows that follow add up to it in every size; 0 if no run does."""
    position, running = np.arange(len(fellows)), [np.nancumsum(size) for size in sizes]
    wanted = np.nan_to_num(sizes[0])
    end = np.searchsorted(running[0], running[0] + wanted * (1 - _TOLERANCE)).clip(position, position[-1])
    fits = (wanted > 0) & (fellows[end] == fellows)
    for number, (size, total) in enumerate(zip(sizes, running, strict=True)):
        tolerance = _LOOSE_TOLERANCE if number else _TOLERANCE
        fits &= ~(np.abs(total[end] - total - size) > tolerance * size)
    return np.where(fits, end - position, 0)
