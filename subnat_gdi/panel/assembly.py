"""All of a study's tables, joined into one panel."""

from dataclasses import replace

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.indices.life_table import Deaths
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Notes
from subnat_gdi.messages.terms import AREAS, plural_noun
from subnat_gdi.panel import life_tables
from subnat_gdi.panel.builders import build_input
from subnat_gdi.panel.cells import build_cells
from subnat_gdi.panel.crosswalk import carry_across
from subnat_gdi.panel.indicator_names import identify
from subnat_gdi.panel.measures import MeasureMaker
from subnat_gdi.panel.merge import Merger
from subnat_gdi.panel.model import Panel
from subnat_gdi.panel.national_tables import with_nation_placed
from subnat_gdi.panel.people_units import counted_in_people
from subnat_gdi.panel.table_figures import Locate, TypedTable, typed
from subnat_gdi.places.hierarchy import build_hierarchy
from subnat_gdi.places.level_nouns import official_kind
from subnat_gdi.places.levels import NATIONAL, fullest, level_names
from subnat_gdi.reading.observations import Observations
from subnat_gdi.reading.observing import read_table
from subnat_gdi.sources.grid import release_text
from subnat_gdi.sources.limits import enforce
from subnat_gdi.study import Study, Table
from subnat_gdi.text.choices import choose


def read_panel(study: Study, notes: Notes) -> Panel:
    """Read the study's tables, and give each indicator a figure for every place, year and group."""
    read = [
        (table, _typed(one, table, study, notes))
        for table in study.table
        for one in read_table(table, study, notes)
    ]
    # A workbook may yield several tables, each with the settings of the one that the study names.
    settings, tables = map(list, zip(*read, strict=True))
    tables = with_nation_placed(tables, settings)
    panel = _assembled(tables, study.model_copy(update={"table": settings}), notes)
    release_text()
    return panel


def _assembled(tables: list[TypedTable], study: Study, notes: Notes) -> Panel:
    panel, cells = _frame(tables, study, notes)
    locate = Locate(panel, [table.observations.label for table in tables])
    tables, identities = identify(tables, cells, study)
    merger = Merger(tables, cells, locate, notes)
    enforce(Message("merge.the_study"), "estimates", len(panel.cells) * len(merger.names))
    for name in study.indicator:
        choose(name, merger.names, Message("what.indicator"))
    measures = MeasureMaker(merger, identities, study, locate, notes).measures()
    if "life_expectancy" in measures and not panel.averaged:
        measures["life_expectancy"] = replace(
            measures["life_expectancy"], deaths=_deaths(tables, cells, panel)
        )
    return panel.with_measures(measures)


def _typed(observations: Observations, table: Table, study: Study, notes: Notes) -> TypedTable:
    if table.crosswalk is not None:
        observations = carry_across(observations, table, notes)
    if table.builds:
        return build_input(typed(observations), table, study.thresholds, notes)
    return counted_in_people(typed(observations), study, notes)


def _frame(tables: list[TypedTable], study: Study, notes: Notes) -> tuple[Panel, list[Array]]:
    """The panel's places and cells, and the cell of each table's entries."""
    observed = [table.observations for table in tables]
    levels = level_names(observed, study)
    name_column = observed[fullest(observed)].name_column
    nouns = ["countries", *map(plural_noun, levels[:-1]), plural_noun(levels[-1], name_column)]
    levels = [NATIONAL, *levels]
    places, place, suggested = build_hierarchy(observed, study, notes)
    for depth in (depth for depth, noun in enumerate(nouns) if noun == AREAS):
        nouns[depth] = plural_noun(official_kind(places["name"][places["depth"] == depth].tolist()))
    names = list(zip(levels, nouns, strict=True))
    cells, splits, cell = build_cells(observed, study, places, np.concatenate(place), names, notes)
    layouts = [one.layout for one in observed if one.layout]
    panel = Panel(
        levels,
        nouns,
        places,
        cells,
        splits,
        layouts=layouts,
        averaged=bool(study.average),
        suggested_aliases=suggested,
    )
    return panel, np.split(cell, np.cumsum([len(own) for own in place])[:-1])


def _deaths(tables: list[TypedTable], cells: list[Array], panel: Panel) -> dict[str, Deaths]:
    found = {}
    for side in SEXES:
        parts = [(own, table.deaths[side]) for table, own in zip(tables, cells, strict=True) if table.deaths]
        if parts and (placed := life_tables.on_cells(parts, len(panel.cells))):
            found[side] = placed
    return found
