"""What a country calls a level's places, where the table does not say."""

from collections import Counter
from collections.abc import Sequence

from subnat_gdi.places import gazetteer

_MOST_PLACES, _MOST = 300, 0.6


def official_kind(names: Sequence[str]) -> str:
    """The kind that ISO 3166-2 gives most of these places, or nothing.

    >>> official_kind(["Ain", "Aisne", "Allier", "Ardèche"]), official_kind(["Alder", "Birch"])
    ('Metropolitan department', '')
    """
    meanings = gazetteer.look_up(names) if len(names) <= _MOST_PLACES else []
    country = gazetteer.country_of(meanings)
    if not country:
        return ""
    import pycountry

    kinds: Counter[str] = Counter()
    for entries in meanings:
        records = (pycountry.subdivisions.get(code=one.place) for one in entries if one.country == country)
        kinds.update({record.type for record in records if record})
    kind, count = max(kinds.items(), key=lambda pair: (pair[1], pair[0]), default=("", 0))
    return kind if count >= _MOST * len(names) else ""
