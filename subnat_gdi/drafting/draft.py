"""`init`: looks at a table and its boundaries, and drafts a study for them."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.layouts.header import YEAR
from subnat_gdi.layouts.layout import FIELDS, INDICATOR_COLUMNS, PLAIN, UNNAMED, find_series
from subnat_gdi.layouts.numbers import has_value, read_cell
from subnat_gdi.layouts.sexed_names import split_off_sex
from subnat_gdi.layouts.sexes import SEX_COLUMNS, Vocabulary
from subnat_gdi.layouts.sheet import Sheet, read_sheet
from subnat_gdi.layouts.totals import is_group_total
from subnat_gdi.layouts.years import stack_years
from subnat_gdi.messages import Notes
from subnat_gdi.messages.terms import plural_noun
from subnat_gdi.study import FORMAT_VERSION, Boundaries, Table
from subnat_gdi.text.names import is_code, slug, words

_HARMFUL = re.compile(
    r"drop_?out|unemploy|illitera|mortality|death|poverty|stunt|out_of_school|an(a)?emi|tobacco"
)
_DATE = r"(?:19|20)\d\d([-/.]\d\d?){2}|(\d\d?[-/.]){2}(?:19|20)\d\d"
_GROUP_WORDS = {"rural", "urban", "urbain", "urbano", "poorest", "richest"}
_KEY_WORDS = {"code", "id", "fips", "geoid", "unit", "name", "parent", "iso3", "pcode", "geo"}


@dataclass
class _Keys:
    levels: list[str] = field(default_factory=list)
    name: str | None = None
    year: str | None = None
    indicator: str | None = None
    groups: list[str] = field(default_factory=list)


def _text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        # On Windows, another drive has no relative path.
        return path.resolve().as_posix()


def _is_year(column: pd.Series) -> bool:
    return bool(column[column != ""].str.fullmatch(rf"{YEAR}|{_DATE}").mean() > 0.9)


def _could_be_key(name: str, column: pd.Series) -> bool:
    values = column[column != ""].unique()[:200]
    if len(values) < 2:
        return False
    if sum(map(has_value, values)) < len(values) / 2:
        return True
    padded = any(len(value) > 1 and value.startswith("0") for value in values)
    return all(map(is_code, values)) and (
        padded or bool(_KEY_WORDS & set(words(name))) or plural_noun(name) != "areas"
    )


def _find_keys(sheet: Sheet, figures: set[str], within: list[str]) -> _Keys:
    """The fewest columns that tell the rows apart. `within` holds those of sex and indicator."""
    cells, keys = sheet.cells, _Keys()

    def distinct(*columns: str) -> int:
        return len(cells[list(dict.fromkeys(columns))].drop_duplicates())

    others = [name for name in sheet.columns if name not in {*figures, *within}]
    keys.year = next((name for name in others if _is_year(cells[name])), None)
    candidates = [name for name in others if name != keys.year and _could_be_key(name, cells[name])]
    for name in candidates:
        labels = cells[name].unique()
        has_total = any(label and is_group_total(label, Table(path="")) for label in labels)
        is_group = (
            "age" in words(name) or _GROUP_WORDS & set(map(slug, labels)) or (has_total and len(labels) <= 6)
        )
        if is_group and len(labels) * 2 <= len(cells) and plural_noun(name) == "areas":
            keys.groups.append(name)
    # A series' code is bound to its sex or indicator, which a place's key never is.
    candidates = [
        name
        for name in candidates
        if name not in keys.groups
        and not any(distinct(name, other) == distinct(name) and distinct(other) > 1 for other in within)
    ]
    if not candidates:
        raise InputError(
            f"{sheet.label}: no column looks like the names or codes of places. Use run with --unit."
        )
    context = [*within, *keys.groups, *filter(None, [keys.year])]

    coded = {name: cells[name].str.fullmatch(r"\S*\d\S*").mean() > 0.5 for name in candidates}
    named_like_level = {
        name: plural_noun(name) != "areas" or slug(name) in ("unit", "parent") for name in candidates
    }
    unit = max(
        candidates,
        key=lambda name: (
            distinct(name) >= 0.9 * max(map(distinct, candidates)),
            coded[name],
            distinct(name, *context),
        ),
    )
    keys.levels = [unit]
    coarser = [name for name in candidates if distinct(name) < 0.8 * distinct(unit)]
    for name in sorted(coarser, key=lambda name: (-distinct(name), coded[name])):
        holds = distinct(keys.levels[0], name) <= 1.15 * distinct(keys.levels[0]) and distinct(
            name
        ) < 0.8 * distinct(keys.levels[0])
        needed = distinct(name, *keys.levels, *context) > distinct(*keys.levels, *context)
        crosses = distinct(name, unit) > 0.9 * distinct(name) * distinct(unit) and not named_like_level[name]
        if (
            needed
            and crosses
            and len(within) == 1
            and {*map(slug, figures)} == {UNNAMED}
            and not keys.indicator
        ):
            keys.indicator = name
            context.append(name)
        elif (
            holds
            and (named_like_level[name] or (len(keys.levels) == 1 and slug(name) not in ("level", "type")))
        ) or needed:
            keys.levels.insert(0, name)
    names = [
        name for name in candidates if not coded[name] and name not in keys.levels and name not in coarser
    ]
    keys.name = names[0] if names and coded[unit] else None
    return keys


def _boundary_lines(path: Path, sheet: Sheet, keys: _Keys, folder: Path) -> list[str]:
    from subnat_gdi.geography import columns
    from subnat_gdi.geography.boundaries import read_attributes

    attributes, _ = read_attributes(Boundaries(path=path, unit=""), Notes())
    ours = [sheet.cells[name] for name in filter(None, [keys.levels[-1], keys.name])]
    fits = {
        name: max(columns.overlap(own, attributes.cells[name]) for own in ours) for name in attributes.columns
    }
    if not fits or max(fits.values()) == 0:
        raise InputError(
            f"No column of {path.name} shares a name or code with {sheet.label}. Are they of the same places?"
        )
    # Small numbers coincide by chance, so of two columns that fit alike the one that repeats less wins.
    unit = max(fits, key=lambda name: (round(fits[name], 2), attributes.cells[name].nunique()))
    parent = len(keys.levels) > 1 and columns.find_parent_column(
        attributes, sheet.cells[keys.levels[-2]], [unit]
    )
    return [
        "",
        "[boundaries]",
        f"path = {_text(_relative(path, folder))}",
        f"unit = {_text(unit)}  # has {fits[unit]:.0%} of the table's names or codes",
        *([f"parent = {_text(parent)}"] if parent else []),
        '# aliases = "aliases.csv"  # a run suggests these for the names that do not join',
    ]


def _looks_like_head_counts(sheet: Sheet, columns: list[str]) -> bool:
    largest = 0.0
    for value in (read_cell(text).value for name in columns for text in sheet.cells[name].unique()):
        if value % 1 > 0:
            return False
        largest = max(largest, value)
    return largest > 1000


def draft_study(table: Table, boundaries: Path | None, folder: Path) -> str:
    """The text of a study file that is to live in `folder`."""
    notes = Notes()
    sheet = read_sheet(table, notes)
    sex, indicator = sheet.named(None, *SEX_COLUMNS), sheet.named(None, *INDICATOR_COLUMNS)
    if indicator and not sex:
        sheet, sex = split_off_sex(sheet, indicator, Vocabulary(), notes)
    within = [name for name in (sex, indicator) if name]
    has_year_column = any(_is_year(sheet.cells[name]) for name in sheet.columns)
    if not has_year_column:
        labels = [name for name in sheet.columns if _could_be_key(name, sheet.cells[name])]
        sheet = stack_years(sheet, [*labels, *within], Vocabulary(), sex is not None, notes)
    numeric = [
        name
        for name in sheet.columns
        if name not in within
        and not _is_year(sheet.cells[name])
        and not (sex and slug(name) not in (*FIELDS, UNNAMED) and _could_be_key(name, sheet.cells[name]))
    ]
    series = find_series(
        sheet,
        {n: [(1, n)] for n in numeric},
        sex=sex,
        indicator=indicator,
        vocabulary=Vocabulary(),
        plain=PLAIN,
        notes=notes,
    )
    if not any(one.side == "female" for one in series):
        raise InputError(
            f"{sheet.label}: no columns by sex were recognised, such as literacy_female and literacy_male. "
            "Write the study by hand, mapping them under [table.columns]."
        )
    figures = {one.name for one in series}
    sheet = Sheet(sheet.label, sheet.cells[(sheet.cells[list(figures)] != "").any(axis=1)])
    keys = _find_keys(sheet, figures, within)
    sexed = [one for one in series if one.side == "female" and one.field in ("value", "count")]
    names = list(
        dict.fromkeys(sheet.cells[keys.indicator] if keys.indicator else (s.indicator for s in sexed))
    )
    settings = {
        "path": _relative(table.path, folder),
        **table.model_dump(include={"sheet", "encoding", "decimal"}),
        **{
            "unit": keys.levels[-1],
            "name": keys.name,
            "parents": keys.levels[:-1],
            "year": has_year_column and keys.year,
            "indicator": keys.indicator,
            "groups": keys.groups,
        },
    }
    lines = [
        "# A draft. Read it through, then see how it is understood with: subnat-gdi check",
        f"version = {FORMAT_VERSION}",
        f"title = {_text(table.path.stem.replace('_', ' '))}",
        '# sources = ["Who published the figures"]',
        f"# Indicators found: {' '.join(', '.join(names).split())}",
        f"# only = {_text(names[:1])}  # to keep just some of them",
        "",
        "[[table]]",
        *(f"{key} = {_text(value)}" for key, value in settings.items() if value),
        '# national = "All India"  # the national row, if it is not recognised by itself',
    ]
    lines += _indicator_lines(sheet, table.path, names, [one.name for one in sexed if one.field == "value"])
    return (
        "\n".join([*lines, *(_boundary_lines(boundaries, sheet, keys, folder) if boundaries else [])]) + "\n"
    )


def _indicator_lines(sheet: Sheet, path: Path, names: list[str], value_columns: list[str]) -> list[str]:
    lines = ["", "[all_indicators]"]
    if (
        len(value_columns) >= len(names)
        and "income" not in names
        and _looks_like_head_counts(sheet, value_columns)
    ):
        lines = [
            "# For a rate, give its count and denominator. Only the columns listed here are then read.",
            "# [table.columns]",
            '# literacy_female_count = "LITERATE_F"',
            '# literacy_female_population = "TOTAL_F - UNDER_7_F"  # and the same for male',
            *lines,
            'kind = "count"  # these look like head counts, whose ratio is not a ratio of rates',
        ]
    else:
        lines.append('# kind = "proportion"  # for percentages; "rate" for gross ratios that can pass 100')
    harmful = [name for name in names if _HARMFUL.search(slug(name))]
    if _HARMFUL.search(slug(path.stem)) and not harmful:
        return [*lines, "lower_is_better = true  # guessed from the file's name"]
    lines.append("# lower_is_better = true  # for dropout, unemployment and the like")
    for name in harmful:
        lines += ["", f"[indicator.{_text(name)}]", "lower_is_better = true  # guessed from its name"]
    return lines
