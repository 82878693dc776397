"""Chooses the bundled outlines that fit a table: which country, which level, units or regions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.places import gazetteer
from subnat_gdi.places.matching import match
from subnat_gdi.places.pairing import Pairing, place_list

# With fewer of a level's places, the outlines are of an older division of the country.
_LOWEST_FIT = 0.7
# No country has more first-level units.
_MOST_UNITS = 300
# Countries known to have been divided anew, where a new unit may bear the name of an old one.
OUTDATED = frozenset({"GHA", "IDN", "KEN", "MAR", "NPL"})


@dataclass(frozen=True)
class Outlines:
    """A country's units or regions: each polygon's name and shape, and further names indexed by its row."""

    names: pd.Series
    other_names: pd.Series
    geometry: Array


@dataclass(frozen=True)
class Fit:
    """How many of one level's places some outlines have."""

    country: str
    depth: int
    outlines: Outlines
    joined: int
    places: int

    @property
    def share(self) -> float:
        return self.joined / self.places

    @property
    def is_good(self) -> bool:
        return self.share >= _LOWEST_FIT


def find_country(levels: list[pd.DataFrame], stated: str | None = None) -> str | None:
    """The ISO alpha-3 code of the country that the places lie in, or else of the one that is stated."""
    for units in levels:
        for column in ("name", "key"):
            if len(units) <= _MOST_UNITS and (country := gazetteer.recognise(units[column]).country):
                return country
    return gazetteer.country_named(stated) if stated else None


def best_fit(
    country: str, levels: list[pd.DataFrame], depth: int | None = None, aliases: pd.DataFrame | None = None
) -> Fit | None:
    """The lowest level that the outlines fit well, or else the one that they fit best.

    Parameters
    ----------
    country
        An ISO alpha-3 code.
    levels
        The table's places, outermost level first, with the columns key and name.
    depth
        The only level to try, counted from 1.
    aliases
        Confirmed names, which count as joined.
    """
    renamed = (
        {}
        if aliases is None
        else dict(aliases[["name", "boundary_name"]][aliases["boundary_name"] != ""].to_numpy())
    )
    fits = []
    for own_depth, units in reversed(list(enumerate(levels, 1))):
        if depth not in (None, own_depth) or len(units) > _MOST_UNITS:
            continue
        listed = place_list(units["key"], name=units["name"].replace(renamed))
        has_names = bool((units["name"] != units["key"]).any())
        own = [
            Fit(country, own_depth, outlines, _count_joined(listed, outlines), len(units))
            for outlines in _divisions(country, with_codes=not has_names)
        ]
        fits += sorted(own, key=lambda fit: -fit.share)[:1]
        if fits and fits[-1].is_good:
            return fits[-1]
    return max(fits, key=lambda fit: fit.share, default=None)


def _count_joined(units: pd.DataFrame, outlines: Outlines) -> int:
    pairing = Pairing(units, place_list(outlines.names), outlines.other_names)
    match(pairing)
    return len(units) - len(pairing.unpaired_units())


def _divisions(country: str, with_codes: bool) -> list[Outlines]:
    """A country's units, and its regions if it has any. Codes get reused, so names are trusted first."""
    from subnat_gdi.places.gazetteer_outlines import outlines

    frame = outlines(country).reset_index(drop=True)
    if frame.empty:
        return []
    geometry = frame.geometry.to_numpy()
    # A name joins a city only if both are called cities.
    as_cities = "City of " + frame["name"][frame["kind"].str.contains("City")]
    own_names = pd.concat([frame["names"].explode(), as_cities])
    codes = _current_codes(frame["code"], frame["names"]) if with_codes else frame["code"][:0]
    found = [Outlines(frame["name"], _flat(own_names, codes), geometry)]
    has_region = frame["region"] != ""
    if has_region.mean() > 0.5:
        # A unit outside every region stands for itself. A region of one unit may bear that unit's name.
        names = frame["region"].where(has_region, frame["name"])
        is_alone = ~names.duplicated(keep=False)
        region_codes = frame["region_code"] if with_codes else codes
        other_names = pd.concat(
            [
                _flat(frame["region_names"], region_codes),
                _flat(own_names[is_alone[own_names.index].array], codes[:0]),
            ]
        )
        found.append(Outlines(names, other_names, geometry))
    return found


def _flat(names: pd.Series, codes: pd.Series) -> pd.Series:
    """Each name and ISO code, and a code's letters alone, as in NY."""
    letters = codes.str.extract(r"-([A-Z]{2,3})$")[0]
    texts = pd.concat([names.explode(), codes, letters]).dropna().astype("str")
    return texts[texts != ""]


def _current_codes(codes: pd.Series, names: pd.Series) -> pd.Series:
    """The codes that ISO has not since given to another place."""
    import pycountry

    records = [pycountry.subdivisions.get(code=code) for code in codes]
    is_current = [
        record is None or gazetteer.iso_names(record.name)[0] in own
        for record, own in zip(records, names, strict=True)
    ]
    return codes[np.array(is_current, dtype=bool)]
