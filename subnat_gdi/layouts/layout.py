"""Works out which indicator, side and field each column holds, in wide and long tables."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError, listing, quoted
from subnat_gdi.indices.development import INPUTS
from subnat_gdi.layouts.expressions import Terms
from subnat_gdi.layouts.numbers import has_value
from subnat_gdi.layouts.observations import FIELDS, PLAIN, POPULATION, SHARES, UNNAMED
from subnat_gdi.layouts.sexes import FURTHER_CATEGORIES, TOTAL_WORDS, Vocabulary
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Notes
from subnat_gdi.panel.model import SEXES
from subnat_gdi.text.names import indicator_key, slug

INDICATOR_COLUMNS = ("indicator", "indicator_name", "indicator_label", "series_name")
_VALUE_NAMES = frozenset({"value", "obs_value", "estimate", "valeur", "valor"})
_IDENTIFIER = re.compile(r"(^|_)(code|id|fips|no|column_\d+|unnamed_\d+)$")
_WORD_BREAK = re.compile(r"[\s_\-–/.:,;()\[\]|%]+|(?<=[a-z]{2})(?=[A-Z][a-z])")
_EDGES = " _-–/.:,;|"


@dataclass(frozen=True)
class Series:
    """One field of one side of one indicator. `rows` is None where every row holds it."""

    indicator: str
    side: str
    field: str
    name: str
    terms: Terms
    rows: Array | None = None


def without(name: str, labels: frozenset[str]) -> list[tuple[str, str]]:
    """Each label found among the name's words, with the rest of the name.

    >>> without("Primary_Boys (%)", frozenset({"boys"}))
    [('boys', 'Primary (%)')]
    """
    breaks = [0, *(edge for found in _WORD_BREAK.finditer(name) for edge in found.span()), len(name)]
    spans = [(start, end) for start, end in zip(breaks[::2], breaks[1::2], strict=True) if start < end]
    longest = max(label.count("_") for label in labels) + 1
    results = []
    for size in range(longest, 0, -1):
        for first in reversed(range(len(spans) - size + 1)):
            start, end = spans[first][0], spans[first + size - 1][1]
            label = slug(name[start:end])
            label = label if label in labels else slug(re.sub("['’]", "", name[start:end]))
            if label in labels:
                rest = re.sub(r"\(\s*\)|\[\s*\]", "", name[:start].rstrip(_EDGES) + name[end:])
                results.append((label, rest.strip(_EDGES)))
    return results


def _split_field(stem: str) -> tuple[str, str]:
    found = re.fullmatch(rf"(?i)(.*?)(?:^|[\s_\-.(]+)({'|'.join(FIELDS)})\)?", stem)
    if found:
        return found[1], found[2].lower()
    return "" if slug(stem) in {*_VALUE_NAMES, ""} else stem, "value"


def _canonical(name: str) -> str:
    key = slug(name)
    if key in ("pop", "total_population"):
        return POPULATION
    return key if key in {*PLAIN, *SHARES, *INPUTS, POPULATION} else name


def find_series(
    sheet: Sheet,
    columns: dict[str, Terms],
    *,
    sex: str | None,
    indicator: str | None,
    vocabulary: Vocabulary,
    plain: frozenset[str],
    notes: Notes,
) -> list[Series]:
    found, rest = [], {}
    for name, terms in columns.items():
        stem, field = _split_field(name)
        if slug(stem) in plain or slug(name) in plain:
            own = (slug(name), "value") if slug(name) in plain else (slug(stem), field)
            found.append(Series(own[0], "total", own[1], name, terms))
        else:
            rest[name] = terms
    if sex:
        sided = _by_sex_column(sheet, rest, sex, indicator is not None, vocabulary, notes)
    else:
        sided = _by_column_name(sheet, rest, vocabulary, notes)
    if indicator:
        return found + _by_indicator_column(sheet, sided, indicator, plain)
    settled = _settle_names(sided, long=sex is not None)
    if loose := sorted({one.name for one in sided} - {one.name for one in settled}):
        notes.warn(f"{sheet.label}: {quoted(loose)} is not used. Put its indicator's name in front of it.")
    return found + settled


def _by_column_name(  # noqa: C901
    sheet: Sheet, columns: dict[str, Terms], vocabulary: Vocabulary, notes: Notes
) -> list[Series]:
    options = {name: without(name, vocabulary.labels) for name in columns}
    stems: dict[str, set[str]] = defaultdict(set)
    for label, stem in (option for found in options.values() for option in found):
        stems[indicator_key(stem)].add(label)
    sides = {
        stem: vocabulary.assign(labels, f"{sheet.label}, column names") for stem, labels in stems.items()
    }
    series, unpaired = [], []
    spelling: dict[str, str] = {}
    for name, found in options.items():
        for label, stem in found:
            side_of = sides[indicator_key(stem)]
            if label in side_of and (len(set(side_of.values())) == 2 or slug(stem) in SHARES):
                base, field = _split_field(spelling.setdefault(indicator_key(stem), stem))
                series.append(Series(base, side_of[label], field, name, columns[name]))
                break
        else:
            if any(len(label) > 1 for label, _ in found):
                unpaired.append(name)
    if unpaired:
        (notes.warn if len(unpaired) <= len(series) else notes.remark)(
            f"{sheet.label}: not used, for want of a matching column for the other side: "
            f"{quoted(unpaired, 5)}."
        )
    used = {one.name for one in series}
    bases = {indicator_key(one.indicator): one.indicator for one in series}
    for name in (name for name in columns if name not in used):
        for _, stem in [*without(name, TOTAL_WORDS), ("", name)]:
            base, field = _split_field(stem)
            if _canonical(stem) in (POPULATION, *INPUTS):
                series.append(Series(_canonical(stem), "total", "value", name, columns[name]))
                break
            if indicator_key(base) in bases and field in ("value", "gpi"):
                series.append(Series(bases[indicator_key(base)], "total", field, name, columns[name]))
                break
            if not base and field == "gpi" and len(named := set(bases.values()) - {""}) == 1:
                series.append(Series(named.pop(), "total", field, name, columns[name]))
                break
        if any(indicator_key(stem) in spelling for _, stem in without(name, FURTHER_CATEGORIES)):
            notes.warn(
                f'{sheet.label}: column "{name}" is a further category; a ratio compares two, '
                "so it is not used."
            )
    # Of several candidates for a total, none is trusted.
    slots = [(indicator_key(one.indicator), one.side, one.field) for one in series]
    return [
        one for one, slot in zip(series, slots, strict=True) if one.side != "total" or slots.count(slot) == 1
    ]


def _by_sex_column(
    sheet: Sheet, columns: dict[str, Terms], sex: str, only_fields: bool, vocabulary: Vocabulary, notes: Notes
) -> list[Series]:
    values = sheet.cells[sex]
    labels = {value: vocabulary.label_of(value) for value in values.unique()}
    side_of = vocabulary.assign(labels.values(), f'{sheet.label}, column "{sex}"')
    if len(set(side_of.values())) < 2:
        raise InputError(
            f'{sheet.label}, column "{sex}" holds {quoted(labels)}, which do not name both sides. '
            'Say which is which in a study, such as female = "2" and male = "1".'
        )
    side_of = dict.fromkeys([*TOTAL_WORDS, ""], "total") | side_of
    sides = values.map({value: side_of.get(label, "") for value, label in labels.items()})
    if further := values[sides == ""].value_counts().to_dict():
        counts = listing(f'"{value}" ({rows:,} rows)' for value, rows in further.items())
        notes.warn(f'{sheet.label}, column "{sex}" has further categories, which no ratio uses: {counts}.')
    rows = {side: (sides == side).to_numpy() for side in (*SEXES, "total")}
    has_value_column = any(slug(name) in _VALUE_NAMES for name in columns)
    series = []
    for name, terms in columns.items():
        base, field = _split_field(name)
        if base and (only_fields or _IDENTIFIER.search(slug(name))):
            continue
        cells = sheet.cells[terms[0][1]].unique() if base else []
        if base and not any(map(has_value, cells)):
            if not has_value_column:
                notes.warn(f'{sheet.label}: column "{name}" holds no numbers, so it is not used.')
            continue
        # Beside a column of values, a constant is a note on them, such as their number of decimals.
        if has_value_column and len(cells) == 1 and _canonical(name) != POPULATION:
            continue
        series += [
            Series(base, side, field, name, terms, found) for side, found in rows.items() if found.any()
        ]
    return series


def _by_indicator_column(
    sheet: Sheet, sided: list[Series], column: str, plain: frozenset[str]
) -> list[Series]:
    names = sheet.cells[column]
    spellings = {name: indicator_key(name) for name in names.unique()}
    codes, _ = pd.factorize(names.map(spellings))
    series = []
    for code, name in names.groupby(codes).min().items():
        for one in (one for one in sided if not one.indicator):
            rows = codes == code if one.rows is None else (codes == code) & one.rows
            if rows.any():
                side, own = ("total", slug(name)) if slug(name) in plain else (one.side, _canonical(name))
                series.append(replace(one, indicator=own or UNNAMED, side=side, rows=rows))
    return series


def _settle_names(series: list[Series], *, long: bool) -> list[Series]:
    """A suffix is a field only where its indicator exists: `working_population` is a figure itself."""
    measured = {indicator_key(one.indicator) for one in series if one.field in ("value", "count")}
    counted = {one.indicator for one in series if one.field == "count"}
    counted -= {one.indicator for one in series if one.field == POPULATION}
    settled = []
    for one in series:
        if not one.indicator and one.field == POPULATION:
            settled.append(replace(one, indicator=POPULATION, field="value"))
            denominators = counted if long else counted & {""}
            settled += [replace(one, indicator=name or UNNAMED) for name in sorted(denominators)]
        elif indicator_key(one.indicator) in measured:
            settled.append(replace(one, indicator=_canonical(one.indicator) or UNNAMED))
        elif not one.indicator and len(measured) == 1:
            name = next(other.indicator for other in series if other.field in ("value", "count"))
            settled.append(replace(one, indicator=_canonical(name)))
        elif one.indicator or not measured:
            name = "_".join(filter(None, [one.indicator, one.field]))
            settled.append(replace(one, indicator=_canonical(name), field="value"))
    return settled
