"""The table as it lists itself: an entry for each place, period and group, with its totals among them."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.periods import QUARTERS, as_periods
from subnat_gdi.reading.observations import Observations
from subnat_gdi.reading.read.across import Labelled
from subnat_gdi.reading.read.figures import Clash, Use, gather_figures, role_of
from subnat_gdi.reading.read.footnotes import rows_of_data
from subnat_gdi.reading.read.measures import Located, RowKind, Spread, locate, row_kinds
from subnat_gdi.reading.read.names import PlaceNames
from subnat_gdi.reading.read.wordings import wordings_of
from subnat_gdi.reading.recipe import YEAR, Recipe
from subnat_gdi.reading.sheet import Aside, Sheet, firsts, numbered
from subnat_gdi.sources.limits import enforce
from subnat_gdi.text.names import unpadded
from subnat_gdi.text.vocabulary import mentions

_MADE_UP_NAME = re.compile(r"column \d+|heading_*|sheet_*|.{61,}")


@dataclass(eq=False)
class Listing:
    """
    listed   the entries with their keys as typed, and their figures
    row_of   each entry's first row, as a position in the sheet
    repeat   how often each entry's labels were used before it
    entries  for each spread of columns, the entry of each row, or -1
    """

    table: Labelled
    listed: Observations
    row_of: Array
    repeat: Array
    entries: dict[Spread, Array]
    uses: list[Use]
    clashes: list[Clash]
    aside: list[Aside]

    @cached_property
    def place_of(self) -> Array:
        """Each entry's place. A name may be in capitals in one year and not in the next."""
        keys, levels = self.listed.keys, list(range(len(self.listed.levels)))
        texts = [keys[level] for level in levels]
        if self.listed.name_column and (uncoded := keys[levels[-1]] == "").any():
            texts.append(keys["name"].where(uncoded, ""))
        return numbered([*(own.str.lower() for own in texts), self.repeat])

    @cached_property
    def names(self) -> PlaceNames:
        first, keys = firsts(self.place_of), self.listed.keys
        columns = [*range(len(self.listed.levels)), "name"]
        own = keys[columns] if len(first) == len(keys) else keys[columns].take(first).reset_index(drop=True)
        return PlaceNames(own, self.repeat[first])


def list_entries(table: Labelled, recipe: Recipe) -> Listing:
    """Cross the labels of the rows with those of the columns, and read the figure where they meet."""
    sheet = table.rows
    for name in (*recipe.keep, *recipe.drop, *(cut.column for cut in recipe.extract.values())):
        table.axis(name)
    key_columns = _key_columns(table, recipe)
    located = locate(table, recipe)
    if not any(one.terms for one in located):
        raise InputError(Message("layout.no_sexes", file=sheet.label, columns=sheet.columns))
    figures = list(dict.fromkeys(x for one in located for terms in one.terms.values() for _, x in terms))
    sheet.read_ahead(figures)
    is_data, aside = rows_of_data(sheet, recipe, figures)
    kinds, kind_of = row_kinds(sheet, recipe, is_data)
    aside += _without_roles(sheet, kinds, located, is_data, recipe)
    if not is_data.any():
        raise InputError(Message("layout.no_rows", file=sheet.label))
    identity, repeat = _identities(sheet, key_columns, kind_of, is_data)
    entries, row_of, spread_of = _entries(sheet, located, identity)
    enforce(sheet.label, "estimates", len(row_of) * len({kind.label for kind in kinds}))
    keys = _keys(table, key_columns, list(entries), row_of, spread_of, recipe)
    gathered = gather_figures(sheet, located, kinds, entries, recipe)
    if not gathered.figures:
        raise InputError(Message("layout.no_sexes", file=sheet.label, columns=sheet.columns))
    named = {key: name for key, (_, name) in key_columns.items()}
    levels = [name for key, name in named.items() if isinstance(key, int)]
    listed = Observations(
        sheet.label,
        [
            plain if _MADE_UP_NAME.fullmatch(x) else x
            for x, plain in zip(levels, level_names(len(levels)), strict=True)
        ],
        named.get("name", ""),
        [name for key, name in named.items() if str(key).startswith("group")],
        keys,
        gathered.figures,
        gathered.percentages,
        wordings_of(sheet, gathered.uses, recipe),
    )
    return Listing(table, listed, row_of, repeat[row_of], entries, gathered.uses, gathered.clashes, aside)


def level_names(count: int) -> list[str]:
    """Plain names, outermost first, for levels whose columns have none.

    >>> level_names(3)
    ['parent 2', 'parent', 'place']
    """
    return [*(f"parent {n}" if n > 1 else "parent" for n in range(count - 1, 0, -1)), "place"]


KeyColumns = dict[int | str, tuple[Sheet, str]]


def _key_columns(table: Labelled, recipe: Recipe) -> KeyColumns:
    """For each of the observations' keys, the axis and the column that give it."""
    unit = table.axis(recipe.unit or "unit")
    parents = [one for one in map(table.axis, recipe.parents) if one != unit]
    year = table.rows.free_name(YEAR) if recipe.years_across else recipe.year
    groups = dict.fromkeys(
        map(table.axis, [*recipe.groups, *recipe.groups_across, *filter(None, [recipe.by])])
    )
    others = {"name": recipe.name, "year": year, "period": recipe.period if year else None}
    found: KeyColumns = dict(enumerate([*parents, unit]))
    found |= {key: table.axis(name) for key, name in others.items() if name}
    return found | {f"group {number}": group for number, group in enumerate(groups)}


def _without_roles(
    sheet: Sheet, kinds: list[RowKind], located: list[Located], is_data: Array, recipe: Recipe
) -> list[Aside]:
    """Account for further categories of sex, whose places stay listed, and for labels that are not read."""
    further = [kind for kind in kinds if not kind.role]
    idle = [x for x in kinds if x.role and not any(role_of(x.role, one.measure, recipe) for one in located)]
    aside = []
    if further:
        sizes: Counter[str] = Counter()
        for kind in further:
            sizes[kind.sex_label] += len(kind.rows)
        counts = [Message("layout.label_rows", label=label, count=size) for label, size in sizes.items()]
        reason = Message("layout.further_categories", at=sheet.at(column=recipe.sex), categories=counts)
        aside.append(sheet.setting_aside(np.concatenate([x.rows for x in further]), reason, warns=True))
    if idle and located:
        rows = np.concatenate([kind.rows for kind in idle])
        is_data[rows] = False
        reason = Message("reading.labels_unused", at=sheet.at(), names=dict.fromkeys(x.label for x in idle))
        aside.append(sheet.setting_aside(rows, reason))
    return aside


def _identities(sheet: Sheet, keys: KeyColumns, kind_of: Array, is_data: Array) -> tuple[Array, Array]:
    """A number for each row's labels, or -1, and how often its kind of row has had those labels before."""
    own = {key: name for key, (axis, name) in keys.items() if axis is sheet}
    codes = [
        _caseless(sheet, x) if isinstance(key, int) else sheet.factors(x)[0]
        for key, x in own.items()
        if key != "name"
    ]
    unit = own.get(max(key for key in keys if isinstance(key, int)))
    if unit and "name" in own and sheet.has_blanks(unit):
        codes.append(np.where(sheet.cells[unit] == "", sheet.factors(own["name"])[0], -1))
    labels = numbered([code[is_data] for code in codes] or [np.zeros(is_data.sum(), dtype=int)])
    repeat = np.zeros(len(labels), dtype=int)
    if labels.max() + 1 < len(labels):
        alike = numbered([labels, kind_of[is_data], sheet.shapes[is_data]])
        repeat = (
            pd.Series(alike).groupby(alike).cumcount().to_numpy() if alike.max() + 1 < len(alike) else repeat
        )
    others = [name for key, name in own.items() if not isinstance(key, int) and key != "name"]
    is_line = ~sheet.has_figures[is_data] if unit else np.zeros(len(labels), dtype=bool)
    if is_line.any() and (others or kind_of.any()):
        # A parent's line has no year or sex of its own, and comes before any member of the same name.
        place = _caseless(sheet, unit or "")[is_data]
        is_line &= np.isin(kind_of[is_data], kind_of[sheet.has_figures], invert=True) | (
            (sheet.cells[others] == "").all(axis=1).to_numpy()[is_data] & bool(others)
        )
        repeat = np.where(is_line, 0, repeat + np.isin(place, place[is_line]))
    identity, repeats = np.full(len(sheet), -1), np.zeros(len(sheet), dtype=int)
    identity[is_data], repeats[is_data] = numbered([labels, repeat]) if repeat.any() else labels, repeat
    return identity, repeats


def _caseless(sheet: Sheet, column: str) -> Array:
    codes, texts = sheet.factors(column)
    return pd.factorize(texts.str.lower())[0][codes]


def _entries(
    sheet: Sheet, located: list[Located], identity: Array
) -> tuple[dict[Spread, Array], Array, Array]:
    """Each spread's entry for each row, and each entry's first row and spread."""
    columns: dict[Spread, list[str]] = {}
    for one in located:
        for spread, terms in one.terms.items():
            columns.setdefault(spread, []).append(terms[0][1])
    entries, rows, count = {}, [np.zeros(0, dtype=int)], 0
    for spread in sorted(columns, key=lambda spread: min(map(sheet.columns.index, columns[spread]))):
        having: list[Any] = list(map(sheet.rows_having, columns[spread]))
        is_listed = (identity >= 0) & (any(own is None for own in having) or np.any(having, axis=0))
        listed = np.flatnonzero(is_listed)
        own = identity if is_listed.all() else numbered([identity[listed]])
        entries[spread] = np.full(len(sheet), -1)
        entries[spread][listed] = own + count
        rows.append(listed[firsts(own)])
        count += len(rows[-1])
    return entries, np.concatenate(rows), np.repeat(np.arange(len(entries)), list(map(len, rows[1:])))


def _keys(
    table: Labelled, columns: KeyColumns, spreads: list[Spread], rows: Array, spread_of: Array, recipe: Recipe
) -> pd.DataFrame:
    new_names = {unpadded(old): new for old, new in recipe.rename.items()}
    keys = {}
    for key, (axis, name) in columns.items():
        if axis is table.rows:
            codes, texts = axis.factors(name)[0][rows], axis.factors(name)[1]
        else:
            codes, texts = spread_of, [spread[axis.columns.index(name)] for spread in spreads]
        if key == "year":
            texts = as_periods(name, texts, recipe.dates)
        elif key == "period" and all(map(str.isdecimal, filter(None, texts))):
            texts = [text and ("Q" if mentions(name, "quarter") else "M") + text for text in texts]
        elif key == "period" and mentions(name, "quarter"):
            texts = [QUARTERS.get(text, text) for text in texts]
        elif new_names and (isinstance(key, int) or key == "name"):
            texts = [new_names.get(unpadded(text), text) for text in texts]
        keys[key] = pd.Series(pd.array(texts, dtype="str").take(codes))
    if "period" in keys:
        keys["year"] = (keys["year"] + " " + keys.pop("period")).str.strip()
    defaults = {"name": "", "year": recipe.in_year or "", "row": table.rows.cells.index.to_numpy()[rows]}
    return pd.DataFrame(keys | {key: value for key, value in defaults.items() if key not in keys}, copy=False)
