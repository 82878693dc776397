"""Notices the totals that a table of countries lists among them, such as "South Asia" and "World"."""

import re

from subnat_gdi.layouts.choices import Choices
from subnat_gdi.layouts.observations import Observations
from subnat_gdi.layouts.placing import Placing
from subnat_gdi.messages import Location, Message, Remedy
from subnat_gdi.places import gazetteer

_FEWEST_COUNTRIES, _MOST_PLACES = 10, 400
_SHARE_OF_COUNTRIES = 0.7
# Publishers shorten a republic's long title each in their own way.
_REPUBLIC = re.compile(r"(?i)\br[eé]p(?:\.|[uú]b)")


def warn_of_world_totals(listed: Observations, placing: Placing, choices: Choices) -> None:
    """They are only told, since a name that the gazetteer lacks may still be a country's."""
    if placing.country or not choices.table.find_totals:
        return
    level = len(placing.levels) - 1
    units = placing.keys[placing.keys[level] != ""]
    column, key = (listed.name_column, "name") if listed.name_column else (listed.levels[-1], level)
    names = units[key][units[key] != ""].unique()
    if not _FEWEST_COUNTRIES <= len(names) <= _MOST_PLACES:
        return
    meanings = zip(names, gazetteer.look_up(list(names)), strict=True)
    others = [name for name, entries in meanings if not _is_country(name, entries)]
    countries = len(names) - len(others)
    if others and countries >= max(_FEWEST_COUNTRIES, _SHARE_OF_COUNTRIES * len(names)):
        dropped = [*choices.table.drop.get(column, ()), *others]
        drop = Remedy(Message("layout.drop_world_totals"), {("table", "drop", column): dropped})
        at = Location(listed.label)
        choices.notes.warn(
            Message("layout.world_totals", at=at, remedies=[drop], count=len(others), names=others)
        )


def _is_country(name: str, entries: list[gazetteer.Entry]) -> bool:
    return any(entry.tier == gazetteer.COUNTRY for entry in entries) or bool(_REPUBLIC.search(name))
