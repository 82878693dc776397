"""How strongly a column speaks of places."""

import re
from collections.abc import Sequence

from subnat_gdi.layouts.columns import Columns, spread
from subnat_gdi.layouts.labels import is_sex_or_total
from subnat_gdi.messages.terms import AREAS, plural_noun
from subnat_gdi.places import gazetteer
from subnat_gdi.text.names import slug, words
from subnat_gdi.text.vocabulary import means, mentions, without

NOT_PLACES, NONE, FAINT, NAMED, DECLARED = -1.0, 0.0, 0.5, 2.0, 6.0
_MOST_LOOKED_UP = 400
# A column such as "area type" says what kind of place each row is.
_KIND = re.compile(r"typ[eo]?|tipo|kind|level|nivel|niveau|livello|ebene|jenis|tingkat|rank|class")
_ADMINISTRATIVE_LEVEL = re.compile(r"adm(in)?_?\d|nuts_?\d|parent$")


def known_share(texts: Sequence[str]) -> float:
    """The share of the texts that the gazetteer knows as places of one country, or as countries."""
    worded = [text for text in texts if not text[-1:].isdigit() or "-" in text]
    if not worded:
        return 0
    found = gazetteer.recognise(worded)
    countries = found.countries_share if len(worded) > 2 and found.countries_share > 0.6 else 0
    return max(found.share, countries) * len(worded) / len(texts)


def is_list_of_places(texts: Sequence[str]) -> bool:
    return known_share(texts) >= 0.5


def names_kinds_of_place(columns: Columns, name: str) -> bool:
    if len(columns.labels(name)) > 12:
        return False
    if columns.share(name, lambda label: means(without(label, "sex"), "place")) >= 0.5:
        return True
    return any(map(_KIND.fullmatch, words(name))) and not is_list_of_places(columns.labels(name).tolist())


def is_breakdown(columns: Columns, name: str) -> bool:
    """Whether the column plainly holds something other than places."""
    if columns.holds_residence(name) or columns.holds_ages(name) or columns.holds_parts_of_years(name):
        return True
    if columns.share(name, is_sex_or_total) == 1 and len(columns.labels(name)) > 1:
        return True
    if mentions(name, "place"):
        return False
    if mentions(name, "indicator"):
        # Some offices call every dimension a variable, the places too.
        return not is_list_of_places(spread(columns.labels(name), _MOST_LOOKED_UP))
    return mentions(name, "unit_of_measure", "flag", "note") or columns.holds_periods(name)


def place_evidence(columns: Columns, name: str) -> float:
    """A score that adds what the heading says to what the labels are."""
    if name not in columns.evidence:
        columns.evidence[name] = _weigh(columns, name)
    return columns.evidence[name]


def _weigh(columns: Columns, name: str) -> float:
    grid = columns.sheet.grid
    if grid and grid.roles.get(name) == "place":
        return DECLARED + _evidence_of_labels(columns, name)
    if is_breakdown(columns, name) or names_kinds_of_place(columns, name):
        return NOT_PLACES
    score = NONE
    is_headed = (
        mentions(name, "place") or plural_noun(name) != AREAS or _ADMINISTRATIVE_LEVEL.match(slug(name))
    )
    if is_headed or columns.share(name, lambda text: mentions(text, "place")) > 0.6:
        score = NAMED
    elif mentions(name, "name", "code"):
        score = FAINT
    return score + _evidence_of_labels(columns, name)


def _evidence_of_labels(columns: Columns, name: str) -> float:
    labels = spread(columns.labels(name), _MOST_LOOKED_UP)
    share = known_share(labels)
    # Among hundreds of districts, a few dozen provinces are evidence enough.
    if share >= 0.3 or (share * len(labels) >= 8 and share > 0.04):
        return NAMED + share
    return NONE
