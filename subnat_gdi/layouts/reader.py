"""One table, from its file to entries: a row for each place, year and group that it names."""

from functools import cache

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError, quoted
from subnat_gdi.layouts import expressions
from subnat_gdi.layouts.layout import (
    FIELDS,
    INDICATOR_COLUMNS,
    PLAIN,
    POPULATION,
    UNNAMED,
    Series,
    find_series,
)
from subnat_gdi.layouts.numbers import NumberReader, has_value
from subnat_gdi.layouts.observations import Figures, Observations
from subnat_gdi.layouts.rows import without_notes, without_undated
from subnat_gdi.layouts.sections import with_sections
from subnat_gdi.layouts.sexed_names import split_off_sex
from subnat_gdi.layouts.sexes import SEX_COLUMNS, Vocabulary
from subnat_gdi.layouts.sheet import Sheet, edit, read_sheet
from subnat_gdi.layouts.years import YEAR_COLUMN, stack_years
from subnat_gdi.messages import Notes
from subnat_gdi.panel.model import SEXES, marks, numbers
from subnat_gdi.study import Study, Table
from subnat_gdi.text.names import fold, indicator_key, slug

Entries = Observations


def read_table(table: Table, study: Study, notes: Notes) -> Observations:
    from subnat_gdi.layouts.totals import mark_totals

    return mark_totals(read_entries(table, study, notes), table, notes)


def vocabulary_for(table: Table, study: Study) -> Vocabulary:
    if table.female or not study.compare:
        return Vocabulary(tuple(table.female), tuple(table.male))
    return Vocabulary((study.sides.female,), (study.sides.male,))


def read_entries(table: Table, study: Study, notes: Notes) -> Entries:
    sheet = edit(read_sheet(table, notes), table, notes)
    vocabulary = vocabulary_for(table, study)
    unit = sheet.named(table.unit, "unit")
    if unit is None:
        raise InputError(
            f'{sheet.label} has no column "unit". Name the column that identifies each place with --unit '
            f"(unit in a study). Its columns are {quoted(sheet.columns, 12)}."
        )
    parents = [sheet.column(name) for name in table.parents] or list(
        filter(None, [sheet.named(None, "parent")])
    )
    levels = [*(name for name in parents if name != unit), *table.sections, unit]
    name, year = sheet.named(table.name, "name"), sheet.named(table.year, "year")
    groups = [sheet.column(group) for group in [*table.groups, *filter(None, [table.by])]]
    indicator = sheet.named(table.indicator, *INDICATOR_COLUMNS) if _may_be_long(table) else None
    spoken_for = [
        sheet.column(c) for c in (*table.keep, *table.drop, *(cut.column for cut in table.extract.values()))
    ]
    sex = _side_column(sheet, table, vocabulary, groups)
    if table.sections:
        context = [key for key in (year, *groups, indicator, sex) if key]
        sheet = with_sections(sheet, table, unit, name, context)
    if indicator and not sex:
        sheet, sex = split_off_sex(sheet, indicator, vocabulary, notes)
    keys = [key for key in (*levels, name, year, *groups, indicator, sex) if key]
    sheet = without_notes(sheet, list(dict.fromkeys(keys)), name, notes)
    if year:
        sheet = without_undated(sheet, year, levels, notes)
    elif not table.in_year:
        stacked = stack_years(sheet, keys, vocabulary, sex is not None, notes)
        if stacked is not sheet:
            sheet, year, keys = stacked, YEAR_COLUMN, [*keys, YEAR_COLUMN]

    columns = {new: expressions.parse(text, sheet) for new, text in table.columns.items()} or {
        column: [(1, column)] for column in sheet.columns if column not in {*keys, *spoken_for}
    }
    cost = {slug(study.budget.cost)} if study.budget and isinstance(study.budget.cost, str) else set()
    series = find_series(
        sheet, columns, sex=sex, indicator=indicator, vocabulary=vocabulary, plain=PLAIN | cost, notes=notes
    )
    _check_series(sheet, series, table, columns)
    _describe(sheet, series, keys, notes)

    cells = sheet.cells
    key_text = pd.DataFrame(
        {number: cells[level] for number, level in enumerate(levels)}
        | {"year": cells[year].str.replace(r"\.0+$", "", regex=True) if year else table.in_year or ""}
        | {f"group {number}": cells[group] for number, group in enumerate(groups)}
    )
    entry = key_text.groupby(list(key_text), sort=False).ngroup().to_numpy()
    entry_keys = key_text.assign(name=cells[name] if name else "", row=cells.index)[
        ~pd.Index(entry).duplicated()
    ]
    figures, percentages = _read_figures(sheet, series, entry, keys, table, notes)
    return Entries(
        sheet.label, levels, name or "", groups, entry_keys.reset_index(drop=True), figures, percentages
    )


def _may_be_long(table: Table) -> bool:
    """Columns mapped to named indicators leave no part for a column of indicator names."""
    return bool(table.indicator or not table.columns or set(table.columns) & {UNNAMED, *FIELDS, *SEXES})


def _side_column(sheet: Sheet, table: Table, vocabulary: Vocabulary, groups: list[str]) -> str | None:
    if table.sex or not vocabulary.female:
        return sheet.named(table.sex, *SEX_COLUMNS)
    for name in (name for name in sheet.columns if name not in groups):
        found = vocabulary.assign(map(slug, sheet.cells[name].unique()[:50]), sheet.label)
        if len(set(found.values())) == 2:
            return name
    return None


def _check_series(
    sheet: Sheet, series: list[Series], table: Table, columns: dict[str, expressions.Terms]
) -> None:
    if sheet.cells.empty:
        raise InputError(f"{sheet.label} has a header but no rows of data.")
    if not series:
        raise InputError(
            f"{sheet.label} has no figures by sex. It needs a pair of columns such as literacy_female and "
            f'literacy_male, or a "sex" column with a "value" column. Its columns are {quoted(columns, 12)}.'
        )
    if unused := [name for name in table.columns if name not in {one.name for one in series}]:
        raise InputError(
            f"{sheet.label}: under columns, {quoted(unused)} has no partner or is not a name that is read. "
            "Use pairs such as literacy_female and literacy_male."
        )


def _describe(sheet: Sheet, series: list[Series], keys: list[str], notes: Notes) -> None:
    used = {column for one in series for _, column in one.terms}
    for column in used:
        sheet.refuse_if_repeated(column)
    notes.remark(f"{sheet.label}: {len(sheet.cells):,} rows, told apart by {quoted(keys)}.")
    if unused := [column for column in sheet.columns if column not in {*used, *keys}]:
        notes.remark(f"{sheet.label}: columns not used: {quoted(unused, 12)}.")


def _read_figures(
    sheet: Sheet, series: list[Series], entry: Array, keys: list[str], table: Table, notes: Notes
) -> tuple[Figures, set[str]]:
    used = list(dict.fromkeys(column for one in series for _, column in one.terms))
    reader = NumberReader(sheet.label, sheet.cells, used, sheet.separator, table, notes)
    read = cache(reader.read)
    fields: dict[tuple[str, str], dict[str, pd.DataFrame]] = {}
    spelling: dict[str, str] = {}
    percentages = set()
    for one in series:
        whole = (
            one.field in ("count", "population", "n", "records", "clusters") or one.indicator == POPULATION
        )
        rows = slice(None) if one.rows is None else one.rows
        parts = [(sign, read(column, whole_numbers=whole)[rows]) for sign, column in one.terms]
        frame = _add_up(parts).assign(row=sheet.cells.index[rows]).set_axis(entry[rows])
        if (frame["value"] < 0).any():
            row = frame["row"][frame["value"] < 0].iloc[0]
            raise InputError(f'{sheet.label}, row {row}: "{one.name}" comes out negative. Check its columns.')
        name = spelling.setdefault(indicator_key(one.indicator), one.indicator)
        own = fields.setdefault((name, one.side), {})
        if one.field in own and one.side in SEXES:
            raise InputError(
                f'{sheet.label}: "{one.name}" repeats another column\'s {one.side} figures for {name}. '
                "Remove or rename one."
            )
        own[one.field] = _once_each(pd.concat([own.get(one.field), frame]), one, sheet, keys)
        if one.field == "value" and ("%" in one.name or reader.percent_columns & {c for _, c in one.terms}):
            percentages.add(name)
    return {key: _side_by_side(own) for key, own in fields.items()}, percentages


def _add_up(parts: list[tuple[int, pd.DataFrame]]) -> pd.DataFrame:
    total = parts[0][1].drop(columns="decimals")
    for sign, part in parts[1:]:
        total["value"] += sign * part["value"]
        if "mark" in part:
            total["mark"] = np.where(marks(total) == "", marks(part), marks(total))
            total["doubt"] = np.maximum(numbers(total, "doubt", 0), numbers(part, "doubt", 0))
    return total.assign(step=sum(10.0 ** -part["decimals"].max() for _, part in parts))


def _once_each(frame: pd.DataFrame, one: Series, sheet: Sheet, keys: list[str]) -> pd.DataFrame:
    if frame.index.is_unique:
        return frame
    if one.side == "total":
        # A long table repeats a place's own figure on the row of each sex.
        frame = frame[frame["value"].notna()]
        frame = frame[~frame.reset_index().duplicated(["index", "value"]).to_numpy()]
        if frame.index.is_unique:
            return frame
    first, second = frame["row"][frame.index == frame.index[frame.index.duplicated()][0]].iloc[:2]
    a, b = (sheet.cells.loc[[row]].iloc[0] for row in (first, second))
    differing = [name for name in sheet.columns if fold(a[name]) != fold(b[name]) and not has_value(a[name])]
    remedy = (
        f"They differ in {quoted(differing, 4)}: if that tells them apart, name it with --parent, "
        "--group or --year."
        if differing
        else "Remove one, or name the column that tells them apart with --parent, --group or --year. "
        "If parents are listed as headings among the units, name them in a study: sections.parent = [...]."
    )
    if not a[keys[0]]:
        remedy = f'If a blank means "as above", set fill_down = ["{keys[0]}"] in a study.'
    identity = ", ".join(f'{key} "{a[key]}"' for key in keys if key != YEAR_COLUMN or a[key])
    raise InputError(f"{sheet.label}, rows {first} and {second}: duplicate unit ({identity}). {remedy}")


def _side_by_side(fields: dict[str, pd.DataFrame]) -> pd.DataFrame:
    main = fields.get("value", fields.get("count", next(iter(fields.values()))))
    frame = main.drop(columns="value").assign(**{name: part["value"] for name, part in fields.items()})
    if "value" not in fields and "mark" in fields.get("population", ()):
        frame["mark"] = np.where(
            marks(frame) == "", marks(fields["population"].reindex(frame.index)), marks(frame)
        )
    return frame.assign(given=1.0)
