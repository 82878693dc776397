"""What the boundaries' attributes say of each polygon: its key, name and parent."""

import pandas as pd
import shapely

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.geography import columns
from subnat_gdi.geography.boundaries import Features
from subnat_gdi.geography.units import levels_of
from subnat_gdi.messages import Location, Message, Notes, Remedy
from subnat_gdi.panel.model import Panel
from subnat_gdi.places import forms
from subnat_gdi.places.matching import has_codes
from subnat_gdi.places.pairing import UNPAIRED, Pairing
from subnat_gdi.reading.sheet import Sheet
from subnat_gdi.study import Boundaries


def key_column(features: Features, panel: Panel, settings: Boundaries, notes: Notes) -> str:
    """The attribute to join on. Polygons that cannot be drawn are named by it."""
    attributes = features.attributes
    at = Location(attributes.label)
    if settings.unit:
        key = attributes.column(settings.unit)
    else:
        key, fit = columns.find_key(attributes, levels_of(panel))
        notes.remark(Message("columns.key_found", at=at, column=key, fit=fit))
    if (is_lost := shapely.is_empty(features.geometry)).any():
        notes.warn(Message("boundaries.no_area", at=at, names=attributes.cells[key][is_lost].unique()))
    return key


def identities(
    attributes: Sheet, key: str, units: pd.DataFrame, settings: Boundaries, notes: Notes
) -> pd.DataFrame:
    """Each polygon's key, name and parent. The last two are looked for if the study does not name them."""
    cells, at = attributes.cells, Location(attributes.label)
    has_names = bool((units["name"] != units["key"]).any())
    name = attributes.column(settings.name) if settings.name and not _are_bare_codes(units) else None
    parent = attributes.column(settings.parent) if settings.parent else None
    is_checkable = not name and has_names and has_codes(units)
    if is_checkable:
        name = columns.find_name_column(attributes, units["name"], [key, parent])
    if not parent and units["parent"].any():
        parent = columns.find_parent_column(attributes, units["parent"], [key, name])
    if is_checkable and not name and columns.overlap(units["key"], cells[key]) > 0:
        _report_unchecked(attributes, key, parent, notes, is_stated=bool(settings.unit))
    if checks := [column for column in (name, parent) if column and column != key]:
        notes.remark(Message("columns.checked", at=at, column=key, checks=checks))
    found = {"key": key, "name": name, "parent": parent}
    return pd.DataFrame({role: cells[column] if column else "" for role, column in found.items()})


def _report_unchecked(
    attributes: Sheet, key: str, parent: str | None, notes: Notes, *, is_stated: bool
) -> None:
    """Codes whose names are all unlike may be another numbering, so only the user can vouch for them."""
    at = Location(attributes.label)
    if column := columns.own_name_column(attributes, key, [parent]):
        remedy = Remedy(Message("columns.list_both_names"), {"boundaries.name": column})
        example = attributes.cells[column].iloc[0]
        if not is_stated:
            vouch = Remedy(Message("columns.same_codes"), {"boundaries.unit": key})
            raise InputError(
                Message("columns.codes_unproved", at=at, remedies=[vouch], column=key, example=example)
            )
        notes.warn(Message("columns.names_unlike", at=at, remedies=[remedy], column=column, example=example))
    else:
        notes.remark(Message("columns.no_names", at=at))


def _are_bare_codes(units: pd.DataFrame) -> bool:
    """Whether the table gives codes, and no names."""
    is_code = forms.looks_like_code(units["key"]) | units["key"].str.fullmatch("[A-Z]{2,3}(?:-[A-Z]{1,3})?")
    return bool(is_code.mean() > 0.8 and (units["name"] == units["key"]).all())


def display_names(
    pairing: Pairing, attributes: Sheet, key: str, target_of: Array, settings: Boundaries
) -> pd.Series:
    """For a table of codes alone, the name of each place, by its row in the panel."""
    column = None
    if _are_bare_codes(pairing.units):
        column = (
            attributes.column(settings.name)
            if settings.name
            else columns.own_name_column(attributes, key, [])
        )
    if column is None:
        return pd.Series(dtype="str")
    unit_of = pairing.unit_of[target_of]
    is_named = (unit_of != UNPAIRED) & (attributes.cells[column] != "")
    names = attributes.cells[column][is_named].groupby(pairing.units["place"].to_numpy()[unit_of[is_named]])
    return names.first()[names.nunique() == 1]
