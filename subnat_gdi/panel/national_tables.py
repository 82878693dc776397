"""Finds the tables that give the whole country's figures, beside a table of its parts."""

from dataclasses import replace

from subnat_gdi.panel.table_figures import TypedTable
from subnat_gdi.places import forms, gazetteer
from subnat_gdi.places.levels import fullest
from subnat_gdi.reading.observations import Observations
from subnat_gdi.study import Table
from subnat_gdi.text.names import fold

_NATIONAL_LEVELS = {"national", "nation", "country"}
_PLACES_SAMPLED = 20


def with_nation_placed(tables: list[TypedTable], settings: list[Table]) -> list[TypedTable]:
    """The tables, with the rows of any that lists only the country made the nation's."""
    if len(tables) == 1:
        return tables
    parts = tables[fullest([table.observations for table in tables])].observations
    return [
        replace(table, observations=_as_nation(table.observations, parts.levels))
        if _is_of_nation(table.observations, parts, own.level)
        else table
        for table, own in zip(tables, settings, strict=True)
    ]


def _is_of_nation(table: Observations, parts: Observations, level: str | None) -> bool:
    """Whether its one place is none of the parts, and is said to be the nation or is their country."""
    places = table.keys[0][table.keys[0] != ""].drop_duplicates()
    outermost = parts.keys[0].drop_duplicates()
    if len(table.levels) > 1 or len(places) != 1 or forms.plain(places).isin(forms.plain(outermost)).any():
        return False
    if level:
        return fold(level) in _NATIONAL_LEVELS - set(map(fold, parts.levels))
    country = gazetteer.country_named(places.iloc[0]) or gazetteer.country_of_code(places.iloc[0])
    if theirs := parts.layout and parts.layout.country:
        return country == theirs
    others = outermost[:_PLACES_SAMPLED]
    countries = [gazetteer.country_named(name) or gazetteer.country_of_code(name) for name in others]
    return bool(country) and 2 * countries.count(None) > len(others)


def _as_nation(table: Observations, levels: list[str]) -> Observations:
    keys = table.keys.assign(name=table.keys["name"].where(table.keys["name"] != "", table.keys[0]))
    keys[list(range(len(levels)))] = ""
    return replace(table, keys=keys, levels=levels)
