"""How strongly a column speaks of places."""

import re
from collections.abc import Sequence

from subnat_gdi.messages.terms import AREAS, plural_noun
from subnat_gdi.places import gazetteer
from subnat_gdi.reading.cells.labels import (
    is_kind_of_place,
    is_sex_or_total,
    is_total,
    names_a_sex,
    without_code,
)
from subnat_gdi.reading.propose.profile import Profile, spread
from subnat_gdi.text.names import slug, words
from subnat_gdi.text.vocabulary import means, mentions, without

NOT_PLACES, NONE, FAINT, NAMED, DECLARED = -1.0, 0.0, 0.5, 2.0, 6.0
_MOST_LOOKED_UP, _MOST_KINDS = 400, 12
_ADMINISTRATIVE_LEVEL = re.compile(r"adm(in)?_?\d|nuts_?\d|parent$")


def known_share(texts: Sequence[str]) -> float:
    """The share of the texts that the gazetteer knows as places of one country, or as countries."""
    worded = [without_code(text) for text in texts if not text[-1:].isdigit() or "-" in text]
    if not worded:
        return 0
    found = gazetteer.recognise(worded)
    countries = found.countries_share if len(worded) > 2 and found.countries_share > 0.6 else 0
    return max(found.share, countries) * len(worded) / len(texts)


def is_list_of_places(texts: Sequence[str]) -> bool:
    return known_share(texts) >= 0.5


def names_kinds_of_place(profile: Profile, name: str) -> bool:
    """Whether the column, such as "area type", says what kind of place each row is."""
    if len(profile.labels(name)) > _MOST_KINDS:
        return False
    kinds = [label for label in profile.labels(name) if not is_total(label)]
    # "Analytical domains" is a kind of place, as "Northern Province" is not.
    if kinds and 2 * sum(means(without(x, "sex"), "place") or _ends_on_kinds(x) for x in kinds) >= len(kinds):
        return True
    if all(mentions(name, "place") and means(x, "place") for x in profile.texts(name).mode()):
        return len(kinds) > 1
    return any(map(is_kind_of_place, words(name))) and not is_list_of_places(profile.labels(name).tolist())


def _ends_on_kinds(label: str) -> bool:
    last = "".join(words(label)[-1:])
    return last.endswith("s") and means(last, "place")


def is_breakdown(profile: Profile, name: str) -> bool:
    """Whether the column plainly holds something other than places."""
    if profile.holds_residence(name) or profile.holds_ages(name) or profile.holds_parts_of_years(name):
        return True
    if len(profile.labels(name)) > 1 and profile.share(name, is_sex_or_total) == 1:
        return True
    if sum(map(names_a_sex, spread(profile.texts(name), 20))) > 0.6 * min(profile.size, 20):
        return True
    if mentions(name, "place"):
        return False
    if mentions(name, "indicator"):
        # Some offices call every dimension a variable, the places too.
        return not is_list_of_places(spread(profile.labels(name), _MOST_LOOKED_UP))
    return mentions(name, "unit_of_measure", "flag", "note") or profile.holds_periods(name)


def place_evidence(profile: Profile, name: str) -> float:
    """A score that adds what the format declares, what the heading says and what the labels are."""
    if name not in profile.evidence:
        profile.evidence[name] = _weigh(profile, name)
    return profile.evidence[name]


def _weigh(profile: Profile, name: str) -> float:
    if profile.sheet.parts[0].grid.roles.get(name) == "place":
        return DECLARED + _evidence_of_labels(profile, name)
    if is_breakdown(profile, name) or names_kinds_of_place(profile, name):
        return NOT_PLACES
    score = NONE
    is_headed = (
        mentions(name, "place") or plural_noun(name) != AREAS or _ADMINISTRATIVE_LEVEL.match(slug(name))
    )
    if is_headed or profile.share(name, lambda text: mentions(text, "place")) > 0.6:
        score = NAMED
    elif mentions(name, "name", "code"):
        score = FAINT
    return score + _evidence_of_labels(profile, name)


def _evidence_of_labels(profile: Profile, name: str) -> float:
    labels = spread(profile.labels(name), _MOST_LOOKED_UP)
    share = known_share(labels)
    # Among hundreds of districts, a few dozen provinces are evidence enough.
    return NAMED + share if share >= 0.3 or (share * len(labels) >= 8 and share > 0.04) else NONE
