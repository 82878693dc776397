"""Builds an input of the GDI from a table by age or by level of education."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide
from subnat_gdi.errors import InputError, quoted
from subnat_gdi.indices import life_table, schooling
from subnat_gdi.layouts.reader import Entries, Figures
from subnat_gdi.layouts.totals import is_group_total
from subnat_gdi.messages import Notes
from subnat_gdi.panel.model import SEXES, UNSTABLE, doubted, numbers
from subnat_gdi.study import Table, Thresholds
from subnat_gdi.text.names import fold, indicator_key, words

_INCOMPLETE = {"incomplete", "some", "partial"}
_Z = 1.959964
Matrices = dict[str, Array]


def age_range(label: str) -> tuple[float, float] | None:
    """The first and last age of a band.

    >>> [age_range(label) for label in ("<1", "1 to 4", "85+", "7", "Not stated")]
    [(0, 0), (1, 4), (85, inf), (7, 7), None]
    """
    text = fold(label)
    ages = [int(age) for age in re.findall(r"\d{1,4}", text)]
    if len(ages) == 2:
        return ages[0], ages[1]
    if len(ages) != 1:
        return None
    if re.search(r"<|under|less|below|moins|menos", text):
        return 0, ages[0] - 1
    return ages[0], np.inf if re.search(r"[+≥>]|over|above|more|plus|más|mais", text) else ages[0]


def build_input(entries: Entries, table: Table, thresholds: Thresholds, notes: Notes) -> Entries:
    """Entries with the age or level column folded into one estimate."""
    assert table.builds
    band_key = entries.group_keys[-1]
    identity = [*range(len(entries.levels)), "year", *entries.group_keys[:-1]]
    row = entries.keys.groupby(identity, sort=False).ngroup().to_numpy()
    keys = entries.keys[~pd.Index(row).duplicated()].drop(columns=band_key).reset_index(drop=True)
    labels = entries.keys[band_key].map(fold)
    bands = _ordered_bands(
        [b for b in labels.unique() if not is_group_total(b, table)], entries.label, table, notes
    )
    column = pd.Index(bands).get_indexer(labels)
    build = {"life_expectancy": _life, "expected_schooling": _expected, "mean_schooling": _mean}[table.builds]
    figures: Figures = {}
    for side in SEXES:
        matrices = {}
        for (name, own_side), frame in entries.figures.items():
            if own_side == side:
                kept = frame[column[frame.index] >= 0]
                for field in kept.columns.intersection(["value", "se", "population"]):
                    matrix = np.full((len(keys), len(bands)), np.nan)
                    matrix[row[kept.index], column[kept.index]] = numbers(kept, field)
                    matrices[indicator_key(name if field == "value" else f"{name} {field}")] = matrix
        try:
            built = build(matrices, bands, table, thresholds)
        except KeyError as absent:
            raise InputError(
                f"{entries.label}: building {table.builds} needs {absent} for each sex, but the table has "
                f"{quoted(matrices)}. Rename the columns, or map them under columns."
            ) from None
        lacking = built["value"].isna().to_numpy() & (numbers(built, "doubt", 0) == 0)
        built = doubted(built, lacking, f'a band of "{table.by}" has no figure', 0)
        figures[table.builds, side] = built.assign(row=keys["row"], step=0.0, given=1.0)
    notes.remark(f"{entries.label}: {table.builds} was built from {quoted(bands, 30)}.")
    return replace(entries, groups=entries.groups[:-1], keys=keys, figures=figures, percentages=set())


def _ordered_bands(labels: list[str], source: str, table: Table, notes: Notes) -> list[str]:
    if table.durations or table.builds == "mean_schooling":
        return sorted(labels)
    unstated = [label for label in labels if re.search("stated|unknown|specified", label)]
    if unstated:
        notes.warn(f"{source}: rows of age {quoted(unstated)} are left out of {table.builds}.")
    ranges = {label: age_range(label) for label in labels if label not in unstated}
    if unread := [label for label, ages in ranges.items() if not ages]:
        raise InputError(
            f'{source}, column "{table.by}": {quoted(unread)} is not an age band such as 0, 1-4 or 85+. '
            "For levels of education, give their durations."
        )
    bands = sorted(ranges, key=lambda label: ranges[label] or (0, 0))
    starts, ends = _edges(bands)
    if table.builds == "life_expectancy" and (starts[0] != 0 or np.isfinite(ends[-1])):
        raise InputError(f"{source}: a life table needs bands from age 0 to an open one, such as 85+.")
    if table.builds == "expected_schooling" and not np.isfinite(ends[-1]):
        raise InputError(f'{source}: "{bands[-1]}" has no last age, which expected schooling needs.')
    for before, after, end, start in zip(bands, bands[1:], ends, starts[1:], strict=False):
        if end + 1 != start:
            raise InputError(f'{source}: the age bands "{before}" and "{after}" overlap or leave a gap.')
    return bands


def _edges(bands: list[str]) -> tuple[Array, Array]:
    starts, ends = np.array([age_range(band) for band in bands], dtype=float).T
    return starts, ends


def _life(matrices: Matrices, bands: list[str], table: Table, thresholds: Thresholds) -> pd.DataFrame:
    deaths, people = matrices["deaths"], matrices["population"]
    exposure = people * table.years_of_deaths
    value, se = life_table.life_expectancy(deaths, exposure, _edges(bands)[0])
    frame = pd.DataFrame({"value": value, "se": se, "population": people.sum(1)})
    for where, reason in (
        (
            2 * _Z * se > thresholds.life_interval,
            f"its interval is over {thresholds.life_interval:g} years wide",
        ),
        (
            exposure.sum(1) <= thresholds.life_person_years,
            f"it rests on {thresholds.life_person_years:,g} person-years or fewer",
        ),
        ((exposure == 0).any(1), "an age band has nobody in it"),
        (deaths[:, -1] == 0, "there are no deaths in the oldest age band"),
    ):
        frame = doubted(frame, where, reason, UNSTABLE)
    return frame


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
            raise InputError(f'Give the years for "{band}" under durations, or leave its rows out with drop.')
    return np.array(found)


def _expected(matrices: Matrices, bands: list[str], table: Table, _: Thresholds) -> pd.DataFrame:
    if "enrolment" in matrices:
        ratios = matrices["enrolment"] / 100
        people = matrices.get("population", ratios * np.nan)
    else:
        people = matrices["population"]
        ratios = divide(matrices["enrolled"], people)
    widths = _durations(bands, table) if table.durations else 1 - np.subtract(*_edges(bands))
    value, se = schooling.expected_years(ratios, widths, people)
    if "enrolment_se" in matrices:
        se = np.sqrt(((matrices["enrolment_se"] / 100 * widths) ** 2).sum(1))
    weight = matrices.get("enrolment_population", people).sum(1)
    frame = pd.DataFrame({"value": value, "se": se, "population": weight})
    by_level = np.isfinite(value) & bool(table.durations)
    return doubted(frame, by_level, "it is approximated from enrolment by level")


def _mean(matrices: Matrices, bands: list[str], table: Table, _: Thresholds) -> pd.DataFrame:
    people = matrices["share"] if "share" in matrices else matrices["population"]
    value, se = schooling.mean_years(people, _durations(bands, table))
    counted = np.nan if "share" in matrices else 1
    return pd.DataFrame({"value": value, "se": se * counted, "population": people.sum(1) * counted})
