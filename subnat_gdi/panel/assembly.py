"""All of a study's tables, joined into one panel."""

from collections import defaultdict

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, fill
from subnat_gdi.errors import InputError
from subnat_gdi.layouts.layout import PLAIN, POPULATION, SHARES
from subnat_gdi.layouts.reader import Entries, read_entries
from subnat_gdi.layouts.totals import mark_totals
from subnat_gdi.messages import Notes
from subnat_gdi.messages.terms import plural_noun
from subnat_gdi.panel import sanity
from subnat_gdi.panel.builders import build_input
from subnat_gdi.panel.cells import build_cells
from subnat_gdi.panel.crosswalk import carry_across
from subnat_gdi.panel.kinds import Sides, settle
from subnat_gdi.panel.model import NATIONAL, SEXES, Measure, Panel, numbers
from subnat_gdi.places.hierarchy import build_places, level_names
from subnat_gdi.sources.limits import enforce
from subnat_gdi.study import IndicatorSettings, Study, Table
from subnat_gdi.text.choices import choose
from subnat_gdi.text.names import indicator_key


def _read(table: Table, study: Study, notes: Notes) -> Entries:
    entries = mark_totals(read_entries(table, study, notes), table, notes)
    if table.crosswalk is not None:
        entries = carry_across(entries, table, notes)
    return build_input(entries, table, study.thresholds, notes) if table.builds else entries


def read_panel(study: Study, notes: Notes) -> Panel:
    tables = [_read(table, study, notes) for table in study.table]
    levels = level_names(tables, study)
    name_column = max(tables, key=lambda entries: len(entries.levels)).name_column
    nouns = ["countries", *map(plural_noun, levels[:-1]), plural_noun(levels[-1], name_column)]
    levels = [NATIONAL, *levels]
    places, place = build_places(tables, study, notes)
    names = list(zip(levels, nouns, strict=True))
    cells, splits, cell = build_cells(tables, study, places, np.concatenate(place), names, notes)
    panel = Panel(levels, nouns, places, cells, splits)

    def locate(frame: pd.DataFrame, rows: Array) -> str:
        first = frame[rows].iloc[:1]
        origin = f"{tables[int(first['table'].iloc[0])].label}, row {first['row'].iloc[0]:.0f}"
        return f"{origin}, {panel.describe(first.index.to_numpy())[0]}"

    parts: dict[str, dict[str, list[pd.DataFrame]]] = defaultdict(lambda: defaultdict(list))
    spelling: dict[str, str] = {}
    for number, own in enumerate(np.split(cell, np.cumsum([len(p) for p in place])[:-1])):
        while tables[number].figures:
            name, side = key = next(iter(tables[number].figures))
            frame = tables[number].figures.pop(key)
            name = spelling.setdefault(indicator_key(name), name)
            parts[name][side].append(frame.set_axis(own[frame.index]).assign(table=number))
    enforce("The study", "estimates (places × years × groups × indicators)", len(cells) * len(parts))
    for name in study.indicator:
        choose(name, list(parts), "indicator")

    def gather(name: str) -> Sides:
        sides = {}
        for side, frames in parts.pop(name).items():
            frame = pd.concat(frames)
            if name == POPULATION or side == "total":
                frame = frame.dropna(subset=frame.columns.intersection(["value", "count", "gpi"]), how="all")
                # Several tables may each carry the same population.
                frame = frame[~frame.index.duplicated()] if len(frames) > 1 else frame
            if (twice := frame.index.duplicated()).any():
                first = (frame.index == frame.index[twice][0]) & ~twice
                raise InputError(
                    f"Duplicate unit: {name} is given in {locate(frame, first)}, "
                    f"and again in {locate(frame, twice)}. "
                    "Remove one, or tell them apart by parent, group or year."
                )
            sides[side] = frame.reindex(cells.index)
        return sides

    population = gather(POPULATION) if POPULATION in parts else {}
    people = _people(population, notes)
    percentages = {indicator_key(name) for entries in tables for name in entries.percentages}
    if population:
        panel.measures[POPULATION] = settle(
            POPULATION, people, {}, IndicatorSettings(kind="count"), False, locate, notes
        )
    for name in list(parts):
        sides, settings = gather(name), study.settings_for(name)
        if name in SHARES and "male" not in sides and "female" in sides:
            sides["male"] = sides["female"].assign(value=100 - numbers(sides["female"], "value"))
        if name in PLAIN:
            settings = IndicatorSettings(kind="amount", multiply=settings.multiply)
        measure = settle(name, sides, people, settings, indicator_key(name) in percentages, locate, notes)
        sanity.check(measure, study, locate, notes)
        _forget_empty_years(measure, panel)
        measure.sides = {
            s: f.drop(columns=["row", "table", "gpi"], errors="ignore") for s, f in measure.sides.items()
        }
        panel.measures[name] = measure
    return panel


def _forget_empty_years(measure: Measure, panel: Panel) -> None:
    """A year in which an indicator was not collected at all is not a year of missing values."""
    year = panel.cells["year"].cat.codes
    collected = year.isin(year[np.any([frame["value"].notna() for frame in measure.sides.values()], axis=0)])
    for frame in measure.sides.values() if collected.any() else []:
        frame["given"] = frame["given"].where(collected)


def _people(population: Sides, notes: Notes) -> Sides:
    """The population of each side. A total alone is halved, which leaves it as good a weight."""
    if not population:
        return {}
    known = next(iter(population.values()))
    female, male, total = (numbers(population.get(side, known[[]]), "value") for side in (*SEXES, "total"))
    halved = np.isnan(female) & np.isfinite(total)
    if halved.any():
        notes.assume("Population is not given by sex, so each sex is taken to be half of it.")
    values = {
        "female": fill(female, total / 2),
        "male": fill(male, total / 2),
        "total": fill(total, female + male),
    }
    return {side: known.assign(value=value) for side, value in values.items()}
