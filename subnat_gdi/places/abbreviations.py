"""States that one list abbreviates and another spells out, such as NY and New York."""

from collections import defaultdict

import pandas as pd

from subnat_gdi.text.names import bare


def _are_abbreviated(texts: pd.Series) -> bool:
    return bool(texts.str.fullmatch("[A-Z]{2,3}").mean() > 0.8)


def abbreviations_between(ours: pd.Series, theirs: pd.Series) -> pd.Series:
    """Their texts as we write them, by ISO 3166-2. Empty unless just one of the lists is abbreviated."""
    ours, theirs = ours.drop_duplicates(), theirs.drop_duplicates()
    if _are_abbreviated(ours) == _are_abbreviated(theirs):
        return theirs[:0]
    if _are_abbreviated(ours):
        return (
            theirs.map({name: letters for letters, name in _spelt_out(ours, theirs).items()})
            .dropna()
            .astype("str")
        )
    return theirs.map(_spelt_out(theirs, ours)).dropna().astype("str")


def _spelt_out(abbreviations: pd.Series, names: pd.Series) -> dict[str, str]:
    """The name for each abbreviation, in the country that accounts for the most."""
    import pycountry

    wanted, by_form = set(abbreviations), {bare(name): name for name in names}
    by_country: dict[str, dict[str, str]] = defaultdict(dict)
    for subdivision in pycountry.subdivisions:
        country, _, letters = subdivision.code.partition("-")
        if letters in wanted and bare(subdivision.name) in by_form:
            by_country[country][letters] = by_form[bare(subdivision.name)]
    return max(by_country.values(), key=len, default={})
