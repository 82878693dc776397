"""Which columns hold figures, and of what."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import Any

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.concepts.recognition import names_a_ratio
from subnat_gdi.errors import InputError
from subnat_gdi.indices.development import INPUTS
from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.fields import canonical, precision_field, split_field
from subnat_gdi.reading.cells.labels import says
from subnat_gdi.reading.decision import Decision, doubtful, likely, proved
from subnat_gdi.reading.observations import PLAIN, POPULATION, SHARES
from subnat_gdi.reading.propose.pairs import of_larger_areas, paired_measures, unpaired
from subnat_gdi.reading.propose.precision import precision_roles, without_estimate
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.read.measures import columns_by_stem, is_ignored
from subnat_gdi.reading.sheet import firsts, numbered
from subnat_gdi.study.tables import ColumnRole
from subnat_gdi.text.names import indicator_key, slug
from subnat_gdi.text.vocabulary import means, mentions

_IDENTIFIER = re.compile(r"(^|_)(code|id|fips|no|column_\d+|unnamed_\d+)$")
# The heading of the values in the "V4" files of Britain's ONS.
ONS_VALUE = re.compile(r"[vV]4_\d")
_REPEAT = re.compile(r" #\d+$")
_MAIN_FIELDS = ("value", "count")


def is_of_a_place(name: str, view: TableView) -> bool:
    """Whether a place has this figure once, for both sexes."""
    return slug(name) in PLAIN or (bool(view.study.cost) and slug(view.study.cost or "") == slug(name))


def is_input(name: str, view: TableView) -> bool:
    return is_of_a_place(name, view) or canonical(name) in (POPULATION, *INPUTS, *SHARES)


def _with(measure: ColumnRole, **changes: Any) -> ColumnRole:
    return measure.model_copy(update=changes)


def propose_measures(view: TableView) -> Iterator[Decision]:
    """The names in `columns` say what each is, just as headings do."""
    recipe = view.recipe
    if not recipe.columns and not view.is_open("measures"):
        return
    sources = recipe.columns or _headings(view)
    of_places, names = [], []
    for name in sources:
        stem, field = (name, "value") if is_of_a_place(name, view) else split_field(name)
        if is_of_a_place(stem, view):
            role = {"indicator": slug(stem), "sex": "total", "field": field, "of_place": True}
            of_places.append(ColumnRole.model_validate({"column": name, **role}))
        else:
            names.append(name)
    if recipe.sex or recipe.in_sex or any(role.sex in ("female", "male") for role in recipe.series.values()):
        measures = _unsided(names if recipe.columns else _figures_among(names, sources, view))
    else:
        measures = paired_measures(names, view) or _unsided(names if recipe.series else [])
        yield from unpaired(names, measures, view) if not recipe.columns else ()
        if not recipe.columns and (repeated := of_larger_areas(measures, view)):
            yield proved(
                Message("reading.of_larger_areas", at=view.at(), columns=[x.column for x in repeated])
            )
            measures = [one for one in measures if one not in repeated]
    named = (
        _beside_labels(measures)
        if recipe.indicator
        else _with_final_names(measures, bool(recipe.sex or recipe.in_sex))
    )
    if not recipe.indicator and (loose := {one.column for one in measures} - {one.column for one in named}):
        yield doubtful(Message("layout.loose_field", at=view.at(), columns=sorted(loose)))
    measures = [*of_places, *_with_precision(named)]
    if recipe.in_indicator and not recipe.columns:
        measures = _without_their_one_name(measures)
    if unused := [name for name in recipe.columns if measures and name not in {x.column for x in measures}]:
        raise InputError(Message("layout.unused_mapping", at=view.at(), names=unused))
    yield likely(None, measures=[_with(one, column=sources[one.column]) for one in measures])


def _headings(view: TableView) -> dict[str, str]:
    """Each stem that may be a measure, by its wording. Of several under one heading, the first is taken."""
    recipe, sheet = view.recipe, view.sheet
    filtered = set(map(sheet.find, [*recipe.keep, *recipe.drop]))
    stems = [x for x in columns_by_stem(view.table) if x not in sheet.labels and x not in filtered]
    # A cost or a population may have been taken for a code.
    stems += [x for x in sheet.labels if is_input(x, view) and x not in map(sheet.find, recipe.key_columns)]
    found: dict[str, str] = {}
    for stem in (stem for stem in stems if not is_ignored(stem, recipe)):
        found.setdefault(stem if recipe.code_row else _REPEAT.sub("", stem), stem)
    return found


def _unsided(names: list[str]) -> list[ColumnRole]:
    roles = {name: split_field(name) for name in names}
    return [
        ColumnRole.model_validate(
            {
                "column": name,
                "indicator": "" if means(base, "total") or ONS_VALUE.fullmatch(base) else base,
                "field": field,
            }
        )
        for name, (base, field) in roles.items()
    ]


def _figures_among(names: list[str], sources: dict[str, str], view: TableView) -> list[str]:
    """In a table with a row for each sex, these columns of numbers are not figures:

    1. codes, flags, notes, running totals, and numbers that count the rows;
    2. beside a column of values, any that does not say that it is a rate, a count or an error;
    3. any, such as a latitude, that is always the same for both sexes, unless it serves an index;
    4. in a table of ratios, any that its heading does not call a ratio, if others do.
    """
    columns = {name: list(columns_by_stem(view.table)[sources[name]].values()) for name in names}
    found = [x for x in names if any(view.sheet.numbers(one).has_any for one in columns[x])]
    found = [
        x
        for x in found
        if not _IDENTIFIER.search(slug(x)) and not mentions(x, "code", "flag", "note", "rank", "cumulative")
    ] or found
    found = [name for name in found if not _counts_the_rows(columns[name][0], view)] or found
    if any(says(name, "value") for name in found):
        found = [name for name in found if _describes_values(name, columns[name][0], view)]
    if len(found) > 1:
        found = [name for name in found if not _is_same_for_both(name, columns[name][0], view)] or found
    ratios = list(filter(names_a_ratio, found)) if view.recipe.in_sex == "total" else []
    return (
        [name for name in found if name in ratios or canonical(name) == POPULATION]
        if ratios
        else found or names
    )


def _counts_the_rows(column: str, view: TableView) -> bool:
    """Whether it stands before all the labels, and always rises or mostly goes up by one at most."""
    sheet = view.sheet
    labels = [at for at, name in enumerate(sheet.columns) if name in sheet.labels and name in sheet.headings]
    if not labels or sheet.columns.index(column) > labels[0]:
        return False
    values = sheet.numbers(column).value[sheet.has_figures]
    steps = np.diff(values)
    is_serial = np.isin(steps, (0, 1)).sum() > 0.7 * len(steps) or (steps > 0).all()
    return bool(is_serial and not (values % 1 > 0).any())


def _describes_values(name: str, column: str, view: TableView) -> bool:
    base, field = split_field(name)
    if (
        not base
        or field != "value"
        or precision_field(name)
        or canonical(name) != name
        or is_input(name, view)
    ):
        return True
    is_measure = mentions(name, "rate", "percent", "count", "population", "average")
    return is_measure and view.profile.combinations(column) > 1


def _is_same_for_both(name: str, column: str, view: TableView) -> bool:
    recipe, profile = view.recipe, view.profile
    if not recipe.sex or recipe.by or is_input(name, view) or mentions(name, "population", "denominator"):
        return False
    if split_field(name)[1] != "value" or not split_field(name)[0] or precision_field(name):
        return False
    keys = [x for x in map(view.sheet.find, recipe.key_columns) if x and x != view.sheet.find(recipe.sex)]
    if not keys or profile.combinations(*keys) == profile.size:
        return False
    values = view.sheet.numbers(column).value[view.sheet.has_figures]
    if len(np.unique(values[:1000])) <= 2:
        return False
    sex = profile.factors(view.sheet.column(recipe.sex))[0]

    def sexes_sharing(labels: Array) -> Array:
        return np.bincount(labels[firsts(numbered([labels, sex]))])[labels]

    # Namesakes share their labels, but each has a value of its own.
    labels = numbered([profile.factors(key)[0] for key in keys])
    return bool((sexes_sharing(numbered([labels, np.nan_to_num(values)])) == sexes_sharing(labels)).all())


def _with_final_names(measures: list[ColumnRole], is_long: bool) -> list[ColumnRole]:
    """A last word such as "population" is a field only of an indicator that is there.

    So `working_population` is an indicator by itself, unless there is a `working` or a `working_count`.
    """
    measured = {indicator_key(one.indicator): one.indicator for one in measures if one.field in _MAIN_FIELDS}
    counted = {one.indicator for one in measures if one.field == "count"}
    counted -= {one.indicator for one in measures if one.field == POPULATION}
    named = []
    for one in measures:
        if not one.indicator and one.field == POPULATION:
            named.append(_with(one, indicator=POPULATION, field="value"))
            named += [_with(one, indicator=name) for name in sorted(counted if is_long else counted & {""})]
        elif indicator_key(one.indicator) in measured:
            named.append(one)
        elif not one.indicator and len(measured) == 1:
            named.append(_with(one, indicator=next(iter(measured.values()))))
        elif one.indicator or not measured:
            named.append(
                _with(one, indicator="_".join(filter(None, [one.indicator, one.field])), field="value")
            )
    return [_with(one, indicator=canonical(one.indicator)) for one in named]


def _beside_labels(measures: list[ColumnRole]) -> list[ColumnRole]:
    """Beside a column of indicators, a heading such as "value" needs no name; nor does the only measure."""
    unnamed = [one for one in measures if not one.indicator or precision_field(one.indicator)]
    if any(not one.indicator and one.field in _MAIN_FIELDS for one in unnamed):
        # Where a row is of one sex, the columns beside its value only describe it.
        return measures if all(one.sex for one in measures) else unnamed
    names = {one.indicator for one in measures if one not in unnamed}
    if len(names) != 1:
        return measures
    said = names.pop().split()

    def shortened(name: str) -> str:
        rest = " ".join(dropwhile(said.__contains__, name.split()))
        return rest if precision_field(rest) == precision_field(name) else name

    return [_with(one, indicator=shortened(one.indicator)) for one in measures]


def _without_their_one_name(measures: list[ColumnRole]) -> list[ColumnRole]:
    """A study that names the table's indicator overrules a lone heading, such as a code."""
    own = [one for one in measures if not one.of_place and one.indicator != POPULATION]
    is_alone = len({one.indicator for one in own}) == 1
    return [_with(one, indicator="") if is_alone and one in own else one for one in measures]


def _with_precision(measures: list[ColumnRole]) -> list[ColumnRole]:
    roles = precision_roles(one.indicator for one in measures if one.field == "value")
    attached = []
    for one in measures:
        role = roles.get(one.indicator, {}) if one.field == "value" else {}
        own = _with(one, **role | ({"field": "unused"} if role and one.sex == "total" else {}))
        attached.append(_with(own, indicator=without_estimate(own.indicator)) if roles else own)
    return attached
