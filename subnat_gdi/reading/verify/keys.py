"""Each entry has all its keys, and no two have the same."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from subnat_gdi.messages import Message, Remedy
from subnat_gdi.reading.cells.numbers import has_value
from subnat_gdi.reading.read.listing import Listing
from subnat_gdi.reading.read.measures import indicator_labels
from subnat_gdi.reading.read.placing import Placed
from subnat_gdi.reading.recipe import Recipe, remedy
from subnat_gdi.reading.sheet import Sheet, numbered
from subnat_gdi.study.tables import Role
from subnat_gdi.text.names import fold

_MOST_OFFERED, _MOST_SKIPPED = 3, 500
_QUALIFIER = re.compile(r"\([^()]+\)$")


def _as_above(column: str, recipe: Recipe) -> Remedy:
    return remedy(Message("layout.blank_is_as_above"), fill_down=[*recipe.fill_down, column])


def missing_keys(placed: Placed, recipe: Recipe) -> Iterator[Message]:
    """A place with no parent, and a row with no year among dated ones."""
    listing, paths = placed.listing, placed.arrangement.paths
    sheet, keys = listing.table.rows, placed.observations.keys
    for level, column in enumerate(recipe.parents[: paths.shape[1] - 1]):
        is_gap = (paths[:, level] == "") & (paths[:, level + 1] != "") & ~placed.arrangement.left_out
        for place in np.flatnonzero(is_gap)[:1]:
            name, row = paths[place, level + 1], listing.listed.keys["row"][listing.place_of == place].iloc[0]
            ways = [remedy(Message("layout.it_is_national"), national=name)] if is_gap.sum() == 1 else []
            others = [other for other in recipe.parents if other != column]
            ways += [_as_above(column, recipe), remedy(Message("layout.not_parents"), parents=others)]
            yield Message("layout.no_parent", at=sheet.at(row), column=column, name=name, remedies=ways)
    if recipe.year and 0 < (is_undated := keys["year"] == "").sum() < len(keys):
        rows = keys["row"][is_undated].unique().tolist()
        ways = [_as_above(recipe.year, recipe)]
        ways.append(remedy(Message("layout.leave_them_out"), drop=recipe.drop | {recipe.year: [""]}))
        yield Message("layout.no_year", at=sheet.at(rows[0]), column=recipe.year, remedies=ways)


def repeated_keys(placed: Placed, recipe: Recipe) -> Iterator[Message]:
    listing, observations = placed.listing, placed.observations
    sheet, keys = listing.table.rows, observations.keys
    for clash in listing.clashes:
        labels = indicator_labels(sheet, list(map(sheet.column, recipe.indicator)), np.array(clash.rows))
        if labels[0] != labels[1] and not recipe.sex:
            yield _two_labels(listing, recipe, labels)
        if clash.rows[0] != clash.rows[1]:
            yield _duplicate(sheet, recipe, *clash.rows)
        columns = [
            x.column for x in listing.uses if (x.role.indicator, x.role.sex) == (clash.indicator, clash.side)
        ]
        ways = [
            remedy(Message("reading.leave_out_column", column=x), ignore=[*recipe.ignore, x])
            for x in columns[:4]
        ]
        values = {"column": columns[-1], "side": Message(f"side.{clash.side}"), "name": clash.indicator}
        yield Message("layout.twice", at=sheet.at(), remedies=ways[::-1], **values)
    places = [keys[level] for level in range(len(observations.levels))]
    # A place may be listed again in capitals, or with a space too many.
    if listing.repeat.any() or places[-1].str.contains("  ", regex=False).any():
        places = [own.str.lower().str.replace(r"\s+", " ", regex=True) for own in places]
    identity = numbered([*places, *(keys[key] for key in ("year", *observations.group_keys))])
    if identity.max(initial=-1) + 1 < len(keys):
        second = int(np.argmax(pd.Index(identity).duplicated()))
        first = int(np.argmax(identity == identity[second]))
        yield _duplicate(sheet, recipe, *listing.row_of[placed.kept[[first, second]]])


def _two_labels(listing: Listing, recipe: Recipe, labels: list[str]) -> Message:
    """Labels that differ only in case or spacing are one indicator's, unless both are given for a place."""
    roles = {use.label: use.role for use in listing.uses if use.role.field == use.measure.field == "value"}
    seen: Counter[tuple[str, str | None]] = Counter()
    apart = dict(recipe.series)
    for label, role in roles.items():
        seen[role.indicator, role.sex] += 1
        own, use = recipe.series.get(label) or Role(indicator=label), seen[role.indicator, role.sex]
        if use > 1:
            apart[label] = own.model_copy(update={"indicator": f"{own.indicator} ({use})"})
    series = {label: role.model_dump(exclude_defaults=True) for label, role in apart.items()}
    ways = [remedy(Message("reading.two_indicators"), series=series)]
    return Message("reading.two_labels", at=listing.table.rows.at(), labels=labels, remedies=ways)


def _duplicate(sheet: Sheet, recipe: Recipe, first: int, second: int) -> Message:
    keys = [name for name in map(sheet.find, recipe.key_columns) if name]
    # An entry's first row may be the other sex's: name the row that is really repeated.
    twins = np.flatnonzero((sheet.cells[keys].iloc[:second] == sheet.cells[keys].iloc[second]).all(axis=1))
    first = int(twins[0]) if recipe.sex and len(twins) and first not in twins else first
    one, other = sheet.cells.iloc[first], sheet.cells.iloc[second]
    identity = [
        Message("layout.key_is", key=key, label=one[key]) for key in keys if one[key] or key != recipe.year
    ]
    differing = [
        x
        for x in sheet.columns
        if fold(one[x]) != fold(other[x])
        and (x in sheet.labels or not any(map(has_value, (one[x], other[x]))))
    ]
    if blank := [key for key in keys[:1] if not one[key]]:
        advice, ways = Message("layout.duplicate_blank"), [_as_above(blank[0], recipe)]
    elif differing:
        advice = Message("layout.duplicate_differs", columns=differing)
        ways = [
            way
            for name in differing[:_MOST_OFFERED]
            for way in _roles_for(name, one[name], other[name], recipe)
        ]
    else:
        advice, ways = Message("layout.duplicate_alike"), []
    if column := sheet.find(recipe.unit):
        ways += _ways_to_leave_out(sheet, recipe, column, first, second)
    rows = {"first": int(one.name), "second": int(other.name)}
    for row in (rows["second"], rows["first"]) if recipe.places_across and not column else ():
        ways.append(remedy(Message("reading.leave_out_row", row=row), skip_rows=[*recipe.skip_rows, row]))
    return Message("layout.duplicate", at=sheet.at(), identity=identity, advice=advice, remedies=ways, **rows)


def _roles_for(column: str, one: str, other: str, recipe: Recipe) -> Iterator[Remedy]:
    if column not in recipe.key_columns:
        yield remedy(Message("layout.holds_parents", column=column), parents=[*recipe.parents, column])
        yield remedy(Message("layout.holds_groups", column=column), groups=[*recipe.groups, column])
    for label in (one, other):
        yield remedy(
            Message("reading.keep_label", column=column, label=label), keep=recipe.keep | {column: [label]}
        )


def _ways_to_leave_out(
    sheet: Sheet, recipe: Recipe, column: str, first: int, second: int
) -> Iterator[Remedy]:
    label, labels, rows = sheet.cells[column].iloc[first], sheet.factors(column)[1], sheet.cells.index
    endings = Counter(found[0] for text in labels if (found := _QUALIFIER.search(text)))
    for ending, count in endings.most_common(1):
        if 2 * count > len(labels) and not label.endswith(ending):
            text = Message("layout.keep_ending", ending=ending, count=count)
            yield remedy(text, keep=recipe.keep | {column: [f"*{ending}"]})
    # Where many places are repeated, leaving out one mends nothing.
    keys = [name for name in map(sheet.find, recipe.key_columns) if name]
    repeated = sheet.cells[keys][sheet.has_figures].duplicated()
    if sheet.cells[column][sheet.has_figures][repeated.to_numpy()].nunique() <= _MOST_OFFERED:
        dropped = [*recipe.drop.get(column, ()), label]
        text = Message("layout.leave_out", label=label) if label else Message("reading.leave_out_nameless")
        yield remedy(text, drop=recipe.drop | {column: dropped})
    if rows.is_unique:
        for row in map(int, rows[[second, first]]) if repeated.sum() <= _MOST_OFFERED else ():
            yield remedy(
                Message("reading.leave_out_row", row=row), skip_rows=sorted([*recipe.skip_rows, row])
            )
        # Nothing shows which of two rows is right, so both go.
        both = repeated.index[sheet.cells[keys][sheet.has_figures].duplicated(keep=False)].tolist()
        if repeated.sum() > _MOST_OFFERED and len(both) <= min(_MOST_SKIPPED, len(repeated) / 5):
            text = Message("reading.leave_out_repeated", number=len(both))
            yield remedy(text, skip_rows=sorted([*recipe.skip_rows, *both]))
        # The whole list may start again, as a second table with no header of its own.
        if 4 * repeated.sum() > min(second, len(sheet) - second) and 2 * first < second:
            yield remedy(Message("layout.read_first_table"), last_row=int(rows[second]) - 1)
