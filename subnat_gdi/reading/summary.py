"""The line that says what a reading gives."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import distinct
from subnat_gdi.messages import Location, Message
from subnat_gdi.messages.terms import AREAS, counted, plural_noun
from subnat_gdi.places import forms, gazetteer
from subnat_gdi.places.level_nouns import official_kind
from subnat_gdi.reading.cells.periods import read_period
from subnat_gdi.reading.observations import POPULATION, Observations
from subnat_gdi.reading.sheet import numbered

_MOST_LOOKED_UP, _LEAST_KNOWN = 300, 0.3


def country_of(observations: Observations) -> str | None:
    """The country of the outermost places that the gazetteer knows a good share of."""
    keys, lowest = observations.keys, len(observations.levels) - 1
    depth = np.sum([keys[level].array != "" for level in range(lowest + 1)], axis=0)
    for level in range(lowest + 1):
        named = keys["name"][depth == level + 1].unique()[:_MOST_LOOKED_UP]
        for names in (
            (keys[level].unique()[:_MOST_LOOKED_UP], named) if level == 0 or len(keys) < 5000 else ()
        ):
            found = gazetteer.recognise([name for name in names if not name[-1:].isdigit()])
            if found.country and found.share >= _LEAST_KNOWN:
                return found.country
    nations = keys["name"][depth == 0].unique()
    return gazetteer.country_named(nations[0]) if len(nations) else None


def what_it_gives(observations: Observations, country: str | None) -> list[Message]:
    """Such as: 52 provinces of Spain, 3 indicators, 12 quarters."""
    keys, levels = observations.keys, list(range(len(observations.levels)))
    units, noun = _count_places(keys, levels), _noun(observations, levels[-1], country)
    places = counted(units, noun)
    if len(levels) > 1 and not (country and _is_the_one_parent(country, keys)):
        count, theirs = _count_places(keys, [0]), _noun(observations, 0, country)
        parents = (
            Message("layout.read.larger_areas", count=count) if theirs == noun else counted(count, theirs)
        )
        places = Message("layout.read.within", places=places, parents=parents)
    if country:
        places = Message("layout.read.of_country", places=places, country=gazetteer.country_name(country))
    indicators = {name for name, _ in observations.figures} - {POPULATION} or {POPULATION}
    parts = [*([places] if units else []), Message("layout.read.indicators", count=len(indicators))]
    if years := _years_with_figures(observations):
        parts.append(_periods(years))
    for key, name in zip(observations.group_keys, observations.groups, strict=True):
        parts.append(Message("layout.read.groups", count=keys[key][keys[key] != ""].nunique(), column=name))
    return parts


def summarise(observations: Observations, country: str | None) -> Message:
    parts, keys, at = what_it_gives(observations, country), observations.keys, Location(observations.label)
    if nation := next((name for name in keys["name"][keys[0] == ""] if name), None):
        return Message("layout.read.with_nation", at=at, parts=parts, nation=nation)
    return Message("layout.read.plain", at=at, parts=parts)


def _noun(observations: Observations, level: int, country: str | None) -> str:
    """What the table calls a level's places or, if nothing, what their country does."""
    is_lowest = level == len(observations.levels) - 1
    noun = plural_noun(observations.levels[level], observations.name_column if is_lowest else "")
    if noun != AREAS or not country:
        return noun
    return plural_noun(official_kind([name for name in observations.keys[level].unique() if name]))


def _is_the_one_parent(country: str, keys: pd.DataFrame) -> bool:
    parents = [name for name in keys[0].unique() if name]
    return len(parents) == 1 and gazetteer.country_named(parents[0]) == country


def _count_places(keys: pd.DataFrame, levels: list[int]) -> int:
    """As the hierarchy will: spellings are one place, unless one year lists both."""
    is_named = (keys[levels[-1]] != "").to_numpy()
    if keys["year"].nunique() < 2 or not is_named.any():
        return len(distinct(numbered([keys[level] for level in levels])[is_named]))
    named = keys[[*levels, "year"]][is_named].drop_duplicates()
    paths = pd.DataFrame({level: forms.fold(named[level]) for level in levels})
    in_each_year = named["year"][~paths.assign(year=named["year"]).duplicated()].value_counts()
    return max(int(in_each_year.max()), len(paths.drop_duplicates().apply(forms.plain).drop_duplicates()))


def _years_with_figures(observations: Observations) -> list[str]:
    has_figure = np.zeros(len(observations.keys), dtype=bool)
    for fields in observations.figures.values():
        has_figure[fields.index[fields.filter(["value", "count"]).notna().any(axis=1)]] = True
    return [year for year in observations.keys["year"][has_figure].unique() if year]


def _periods(labels: list[str]) -> Message:
    if len(labels) == 1:
        return Message("layout.read.one_period", period=labels[0])
    parts = {period.part if (period := read_period(label)) else "" for label in labels}
    part = parts.pop() if len(parts) == 1 and parts <= {"year", "quarter", "month"} else "period"
    return Message(f"layout.read.periods.{part}", count=len(labels))
