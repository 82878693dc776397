"""Builds an input of the GDI from a table by age or by level of education."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide
from subnat_gdi.errors import InputError
from subnat_gdi.indices import schooling
from subnat_gdi.indices.life_table import Deaths
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Location, Message, Notes
from subnat_gdi.panel.ages import age_range
from subnat_gdi.panel.figures import NO_DOUBT, Figures, Reported
from subnat_gdi.panel.life_tables import life_expectancy
from subnat_gdi.panel.table_figures import TypedTable
from subnat_gdi.reading.observations import Observations
from subnat_gdi.study import Table, Thresholds
from subnat_gdi.text.names import fold, indicator_key, words

_INCOMPLETE = {"incomplete", "some", "partial"}


@dataclass
class _Matrices:
    """One side's columns, each with a row for a place and a column for a band."""

    at: Location
    builds: str
    found: dict[str, Array] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Array:
        if name not in self.found:
            needs = Message("build.needs", at=self.at, builds=self.builds, name=name, found=self.found)
            raise InputError(needs)
        return self.found[name]


def build_input(source: TypedTable, table: Table, thresholds: Thresholds, notes: Notes) -> TypedTable:
    """The table with its column of ages or levels folded into one estimate."""
    assert table.builds
    observations, at = source.observations, Location(source.observations.label, column=table.by)
    keys, place = _without_bands(observations)
    labels = observations.keys[observations.group_keys[-1]].map(fold)
    bands = _ordered_bands(list(filter(None, labels.unique())), at, table, notes)
    band = pd.Index(bands).get_indexer(labels)
    figures, deaths = {}, {}
    for side in SEXES:
        matrices = _Matrices(
            Location(at.source), table.builds, _spread(source, side, place, band, len(bands))
        )
        if table.builds == "life_expectancy":
            people = matrices["population"]
            deaths[side] = Deaths(matrices["deaths"], people * table.years_of_deaths, _edges(bands)[0])
            built = replace(life_expectancy(deaths[side], thresholds), population=people.sum(1))
        else:
            built = (_expected if table.builds == "expected_schooling" else _mean)(matrices, bands, table)
        built = built.doubted(np.isnan(built.value), Message("build.mark_band", column=table.by), NO_DOUBT)
        figures[str(table.builds), side] = np.arange(len(keys)), _as_reported(built, keys)
    if deaths and (age := deaths["female"].starts[-1]) < thresholds.life_open_age:
        notes.warn(Message("life.open_band", at=at, age=age, wanted=thresholds.life_open_age))
    notes.remark(Message("build.built", at=Location(at.source), builds=table.builds, bands=bands))
    folded = replace(observations, groups=observations.groups[:-1], keys=keys, percentages=set(), wordings={})
    return TypedTable(folded, figures, deaths)


def _without_bands(observations: Observations) -> tuple[pd.DataFrame, Array]:
    """The keys of each place, year and group, and which of them each entry belongs to."""
    *groups, band_key = observations.group_keys
    identity = [*range(len(observations.levels)), "year", *groups]
    place = observations.keys.groupby(identity, sort=False).ngroup().to_numpy()
    keys = observations.keys[~pd.Index(place).duplicated()].drop(columns=band_key)
    return keys.reset_index(drop=True), place


def _spread(source: TypedTable, side: str, place: Array, band: Array, bands: int) -> dict[str, Array]:
    matrices = {}
    for (name, own_side), (entries, figures) in source.figures.items():
        kept = band[entries] >= 0
        for suffix, values in (("", figures.value), (" se", figures.se), (" population", figures.population)):
            if own_side == side and np.isfinite(values).any():
                matrix = np.full((place.max() + 1, bands), np.nan)
                matrix[place[entries][kept], band[entries][kept]] = values[kept]
                matrices[indicator_key(name + suffix)] = matrix
    return matrices


def _as_reported(built: Figures, keys: pd.DataFrame) -> Reported:
    return Reported(
        built.value,
        population=built.population,
        se=built.se,
        mark=built.mark,
        doubt=built.doubt,
        step=np.asarray(0.0),
        given=np.asarray(True),
        row=keys["row"].to_numpy(),
    )


def _ordered_bands(labels: list[str], at: Location, table: Table, notes: Notes) -> list[str]:
    if table.durations or table.builds == "mean_schooling":
        return sorted(labels)
    unstated = [label for label in labels if re.search("stated|unknown|specified", label)]
    if unstated:
        notes.warn(Message("build.unstated", at=at, bands=unstated, builds=table.builds))
    ranges = {label: age_range(label) for label in labels if label not in unstated}
    if unread := [label for label, ages in ranges.items() if not ages]:
        raise InputError(Message("build.not_ages", at=at, bands=unread))
    bands = sorted(ranges, key=lambda label: ranges[label] or (0, 0))
    starts, ends = _edges(bands)
    if table.builds == "life_expectancy" and (starts[0] != 0 or np.isfinite(ends[-1])):
        raise InputError(Message("build.life_bands", at=at))
    if table.builds == "expected_schooling" and not np.isfinite(ends[-1]):
        raise InputError(Message("build.no_last_age", at=at, band=bands[-1]))
    for before, after, end, start in zip(bands, bands[1:], ends, starts[1:], strict=False):
        if end + 1 != start:
            raise InputError(Message("build.gap", at=at, before=before, after=after))
    return bands


def _edges(bands: list[str]) -> tuple[Array, Array]:
    starts, ends = np.array([age_range(band) for band in bands], dtype=float).T
    return starts, ends


def _durations(bands: list[str], table: Table) -> Array:
    """Years for each level. An incomplete level lies halfway from the level before it."""
    years = {" ".join(words(level)): length for level, length in table.durations.items()}
    found = []
    for band in bands:
        label = " ".join(words(band))
        level = " ".join(word for word in words(band) if word not in _INCOMPLETE)
        if label in years:
            found.append(years[label])
        elif level in years and table.builds == "mean_schooling":
            found.append((years[level] + max([0, *(y for y in years.values() if y < years[level])])) / 2)
        else:
            raise InputError(Message("build.no_duration", band=band))
    return np.array(found)


def _expected(matrices: _Matrices, bands: list[str], table: Table) -> Figures:
    if "enrolment" in matrices.found:
        ratios = matrices["enrolment"] / 100
        people = matrices.found.get("population", ratios * np.nan)
    else:
        people = matrices["population"]
        ratios = divide(matrices["enrolled"], people)
    widths = _durations(bands, table) if table.durations else 1 - np.subtract(*_edges(bands))
    value, se = schooling.expected_years(ratios, widths, people)
    if "enrolment_se" in matrices.found:
        se = np.sqrt(((matrices["enrolment_se"] / 100 * widths) ** 2).sum(1))
    figures = Figures(value, se=se, population=matrices.found.get("enrolment_population", people).sum(1))
    return figures.doubted(np.isfinite(value) & bool(table.durations), Message("build.mark_by_level"))


def _mean(matrices: _Matrices, bands: list[str], table: Table) -> Figures:
    if "share" in matrices.found:
        return Figures(schooling.mean_years(matrices["share"], _durations(bands, table))[0])
    value, se = schooling.mean_years(matrices["population"], _durations(bands, table))
    return Figures(value, se=se, population=matrices["population"].sum(1))
