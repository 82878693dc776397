"""Which of the tables' indicators are the same one, what it is called, and what it is known to be."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from subnat_gdi.arrays import Array, any_known, divide, fill
from subnat_gdi.concepts.recognition import Recognition, Sample, recognise
from subnat_gdi.concepts.wording import UNNAMED, Wording
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.panel.table_figures import TypedTable
from subnat_gdi.reading.observations import PLAIN, POPULATION
from subnat_gdi.study import Study
from subnat_gdi.text.names import indicator_key


@dataclass(frozen=True)
class Identity:
    """What the tables prove of an indicator. `is_percent` is whether its cells bear a percent sign."""

    found: Recognition
    is_percent: bool = False


@dataclass(frozen=True)
class _Column:
    """One indicator of one table. `size` is how many figures it has."""

    table: int
    wording: Wording
    identity: Identity
    size: int

    @property
    def concept(self) -> str:
        return self.identity.found.concept.name if self.identity.found.concept else ""


def identify(
    tables: list[TypedTable], cells: list[Array], study: Study
) -> tuple[list[TypedTable], dict[str, Identity]]:
    """The tables with their indicators under their final names, and the identity of each by its key.

    An indicator keeps its heading as its name. One with no heading is named by its title or its concept.
    If the study calls it by another of its names, that is the one that it takes.
    """
    columns = [
        _column(number, table, name, study)
        for number, table in enumerate(tables)
        for name in dict.fromkeys(name for name, _ in table.figures)
    ]
    unnamed = [one for one in columns if one.wording.heading == UNNAMED]
    shared = _shared_name(unnamed, tables, cells)
    names = {(one.table, one.wording.heading): _name(one, shared, study) for one in columns}
    alike = defaultdict(list)
    for one in columns:
        alike[indicator_key(names[one.table, one.wording.heading])].append(one)
    renamed = [
        replace(
            table, figures={(names[number, old], side): own for (old, side), own in table.figures.items()}
        )
        for number, table in enumerate(tables)
    ]
    return renamed, {key: _agreed(found) for key, found in alike.items()}


def _column(number: int, table: TypedTable, name: str, study: Study) -> _Column:
    wording = replace(table.observations.wordings.get(name, Wording(name)), heading=name)
    sample = _sample(table, name, study.settings_for(name).multiply)
    found = Recognition() if name in (*PLAIN, POPULATION) else recognise(wording, sample)
    size = np.isfinite(sample.female).sum() + np.isfinite(sample.male).sum()
    return _Column(number, wording, Identity(found, sample.is_percent), int(size))


def _sample(table: TypedTable, name: str, multiply: float) -> Sample:
    values = {side: np.full(len(table.observations.keys), np.nan) for side in (*SEXES, "total")}
    is_share = is_count = False
    for side, own in values.items():
        if (name, side) not in table.figures:
            continue
        entries, figures = table.figures[name, side]
        is_out_of = any_known(figures.count) and any_known(figures.population)
        counted = 100 * divide(figures.count, figures.population) if is_out_of else figures.count
        own[entries] = fill(figures.value * multiply, counted)
        is_share |= is_out_of or any_known(figures.n)
        is_count |= any_known(figures.count) and not is_out_of and not any_known(figures.value)
    is_percent = indicator_key(name) in map(indicator_key, table.observations.percentages)
    return Sample(values["female"], values["male"], values["total"], is_percent, is_share, is_count)


def _shared_name(unnamed: list[_Column], tables: list[TypedTable], cells: list[Array]) -> str | None:
    """One name for the indicators that have no heading, if they are parts of one, such as its years."""

    def filled(column: _Column, side: str) -> Array:
        entries, figures = tables[column.table].figures.get((UNNAMED, side), (np.zeros(0, dtype=int), None))
        return cells[column.table][
            entries[np.isfinite(fill(figures.value, figures.count))] if figures else []
        ]

    if not unnamed or len({one.concept for one in unnamed} - {""}) > 1:
        return None
    for first, second in combinations(unnamed, 2):
        if any(np.isin(filled(first, side), filled(second, side)).any() for side in SEXES):
            return None
    names = set(map(_own_name, unnamed)) - {UNNAMED}
    if len(names) > 1:
        # Each title speaks of its own year or sex, and so none will do for all.
        return next((one.concept for one in unnamed if one.concept), UNNAMED)
    return next(iter(names), UNNAMED)


def _own_name(column: _Column) -> str:
    name = column.identity.found.name
    return name if name and name != UNNAMED else column.concept or UNNAMED


def _name(column: _Column, shared: str | None, study: Study) -> str:
    heading = column.wording.heading
    own = heading if heading != UNNAMED else shared or _own_name(column)
    # Unlike indicators that all lack a heading cannot all answer to that.
    others = [*column.wording.also_called, *([heading] if shared else [])]
    return next((name for name in (own, *others) if indicator_key(name) in study.indicators_named), own)


def _agreed(columns: list[_Column]) -> Identity:
    """What the fullest table proves, unless another proves something else."""
    fullest = max(columns, key=lambda one: (one.size, one.concept, one.identity.found.name))
    found = fullest.identity.found
    if len({one.concept for one in columns} - {""}) > 1:
        found = replace(found, concept=None, suggestion=found.concept)
    if len({one.identity.found.name for one in columns}) > 1:
        found = replace(found, name="")
    return Identity(found, any(one.identity.is_percent for one in columns))
