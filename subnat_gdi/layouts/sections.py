"""Tables that list parents in the units' own column, each above its members."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.layouts.choices import Choices
from subnat_gdi.layouts.columns import Columns
from subnat_gdi.layouts.labels import are_totals, is_note
from subnat_gdi.layouts.numbers import has_value
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Location, Message, Remedy
from subnat_gdi.study import Table
from subnat_gdi.text.choices import did_you_mean
from subnat_gdi.text.names import plain

_TOLERANCE, _LOOSE_TOLERANCE, _LEAST_COVERED = 0.001, 0.02, 0.6
_MOST_LISTED = 100


def detect_sections(columns: Columns, choices: Choices) -> None:
    """Lines with no figures, from the top of the table down, that each open a run of places."""
    table, cells = choices.table, columns.sheet.cells
    if choices.unit_is_given or table.parents or not choices.is_open("sections") or columns.has_figures.all():
        return
    is_data = columns.has_figures
    labels = cells[columns.sheet.column(table.name or table.unit or "")]
    opens_run = ~is_data & np.append(is_data[1:], False) & (labels != "").to_numpy()
    headings = [text for text in labels[opens_run].unique() if not is_note([text])]
    # A place that merely lacks its figures could stand anywhere; only the nation comes before a heading.
    before = labels[: opens_run.argmax()][is_data[: opens_run.argmax()]]
    if len(headings) > 1 and before.nunique() <= 1 and labels[is_data].nunique() >= 2 * len(headings):
        reason = Message("layout.sections", at=columns.sheet.at(), headings=headings)
        choices.choose(reason, sections={columns.sheet.free_name("parent"): headings})


def with_sections(sheet: Sheet, table: Table, unit: str, name: str | None, context: list[str]) -> Sheet:
    """Add a column for each level of `sections`. `context` holds the other keys, such as year and sex."""
    numbers = sheet.cells.index
    cells, texts = sheet.cells.reset_index(drop=True), [*dict.fromkeys(filter(None, [unit, name]))]
    label, forms = cells[unit].where(cells[unit] != "", cells[texts[-1]]), cells[texts].map(plain)
    # Each year, group and sex may list the places afresh, or take turns with the others.
    listing = cells.groupby(context).ngroup() if context else pd.Series(0, cells.index)
    is_heading, section = pd.Series(False, cells.index), pd.Series(0, cells.index)
    parents, label_form = {}, label.map(plain)
    for level, headings in table.sections.items():
        if level in cells:
            raise InputError(Message("layout.section_name_taken", file=sheet.label, level=level))
        for heading in (text for text in headings if not (forms == plain(text)).any(axis=None)):
            hint = did_you_mean(heading, cells[texts[-1]].unique())
            raise InputError(Message("layout.no_such_section", at=sheet.at(), heading=heading, hint=hint))
        listed = forms.isin(set(map(plain, headings))).any(axis=1) & ~is_heading
        run = _runs(label_form.where(listed).mask(is_heading, "").ffill())
        own = _opens_its_run(listed, run, listing, (cells[context] == "").all(axis=1))
        parents[level] = label.where(own).mask(is_heading, "").ffill().fillna("")
        is_heading |= own
        section += run
    national = _national_rows(forms.iloc[:, -1], label, next(iter(parents.values())), section, listing, table)
    cells = cells.assign(**{level: own.mask(national & ~is_heading, "") for level, own in parents.items()})
    cells[unit] = cells[unit].mask(is_heading, "")
    figures = cells[is_heading].drop(columns=[*texts, *context, *parents])
    kept = cells.drop(index=figures.index[~figures.map(has_value).any(axis=1)])
    return sheet.with_cells(kept.set_axis(numbers[kept.index]))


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
    closes = is_last & are_totals(label) & ~is_sections_word
    return closes | (known & (is_first | is_last))


def refuse_undeclared_parents(
    source: str, column: str, labels: pd.Series, rows: pd.Series, siblings: Array, sizes: list[Array]
) -> None:
    """Rows that each equal the run of rows below, or above, would count its people a second time."""
    order = np.argsort(siblings, kind="stable")
    for step, where in ((1, "below"), (-1, "above")):
        ordered = order[::step]
        members = _members(siblings[ordered], [size[ordered] for size in sizes])
        # One such row may be chance; several that account for most of the table are not.
        if (members > 1).sum() < 2 or (members + (members > 0)).sum() < _LEAST_COVERED * len(order):
            continue
        found = np.sort(ordered[members > 0])
        names = labels.iloc[found].unique()[:_MOST_LISTED].tolist()
        if step == 1:
            remedy = Remedy(Message("layout.they_are_parents"), {("table", "sections", "parent"): names})
        else:
            remedy = Remedy(Message("layout.leave_them_out"), {("table", "drop", column): names})
        at = Location(source, int(rows.iloc[found[0]]))
        remedies = [remedy, ordinary_places()]
        raise InputError(Message(f"layout.sums_of_rows.{where}", at=at, name=names[0], remedies=remedies))


def ordinary_places() -> Remedy:
    return Remedy(Message("layout.ordinary_places"), {"table.find_totals": False})


def _members(siblings: Array, sizes: list[Array]) -> Array:
    """For each row, how many of the rows that follow add up to it in every size; 0 if no run does."""
    position, running = np.arange(len(siblings)), [np.nancumsum(size) for size in sizes]
    wanted = np.nan_to_num(sizes[0])
    end = np.searchsorted(running[0], running[0] + wanted * (1 - _TOLERANCE)).clip(position, position[-1])
    fits = (wanted > 0) & (siblings[end] == siblings)
    for number, (size, total) in enumerate(zip(sizes, running, strict=True)):
        tolerance = _LOOSE_TOLERANCE if number else _TOLERANCE
        fits &= ~(np.abs(total[end] - total - size) > tolerance * size)
    return np.where(fits, end - position, 0)
