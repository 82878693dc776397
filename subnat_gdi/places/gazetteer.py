"""Knows countries and their main subdivisions by name, in many languages.

The names are those of the bundled outlines, of Unicode's CLDR and of ISO 3166. The gazetteer only says what
a name could be: it is a witness to how a table is laid out, and never pairs a place with a polygon.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from subnat_gdi.arrays import Array
from subnat_gdi.messages.message import Country
from subnat_gdi.sources.bundle import bundled_folder
from subnat_gdi.text.names import bare, plain, words

# A region holds other subdivisions; a unit holds none that the gazetteer knows.
COUNTRY, REGION, UNIT = "country", "region", "unit"
_MOST_TEXTS = 2000
# Fewer known names than this may be chance, unless they are most of the list.
_FEWEST_WITNESSES = 4
_SHORTEST_LATIN_KEY = 3
_LEADING_CODE = re.compile(r"^[\W_]*(?:[A-Z]{0,3}\d[\dA-Z.]*[\s.:_–-]+)?")
_QUALIFIER = re.compile(r"\s*[(\[<,].*|-\d+$")
_ALTERNATIVES = re.compile(r"\s*/\s*|\s+[-–]\s+")
_ISO_CODE = re.compile(r"([A-Z]{2})-[A-Z0-9]{1,3}")


class Entry(NamedTuple):
    """Something that a name can mean. `place` and `parent` identify subdivisions within the gazetteer."""

    country: str
    tier: str
    place: str = ""
    parent: str = ""


@dataclass(frozen=True)
class PlaceGuess:
    """What the gazetteer makes of a list of texts.

    Attributes
    ----------
    country
        The ISO alpha-3 code of the country that they lie in, if that is plain.
    share
        The share of the texts that name that country or its subdivisions.
    countries_share
        The share that name any country.
    """

    country: str | None
    share: float
    countries_share: float


def name_keys(name: str, *, bare_too: bool = True) -> set[str]:
    """The keys that a name is filed under. Word order is ignored, for the sake of "Coruña, A".

    >>> sorted(name_keys("Provincia de León"))
    ['deleonprovincia', 'leon', 'provinciadeleon']
    """
    parts = words(name)
    keys = {plain("".join(order)) for order in (parts, sorted(parts))}
    if bare_too:
        keys.add(bare(name))
    return {key for key in keys if len(key) >= _SHORTEST_LATIN_KEY or (key and not key.isascii())}


def _readings(text: str) -> list[set[str]]:
    """A cell's keys, whole, without its qualifier and as each alternative; then those of a last resort."""
    name = _LEADING_CODE.sub("", text)
    shortened = _QUALIFIER.sub("", name)
    alternatives = {key for part in _ALTERNATIVES.split(shortened) for key in name_keys(part)}
    parts = words(shortened)
    # "Provincia Autonoma Trento" ends on its name.
    has_long_title = len(parts) > 2 and bare(f"{parts[0]} {parts[-1]}") == parts[-1]
    last_word = name_keys(parts[-1]) if has_long_title else set()
    return [name_keys(name) | name_keys(shortened) | alternatives, last_word]


@cache
def _bundled() -> tuple[Array, pa.Table]:
    """The keys, which are in order, and what each can mean."""
    import pyarrow.parquet as pq

    with pq.ParquetFile(bundled_folder("boundaries") / "gazetteer.parquet") as file:
        table = file.read()
    return table["key"].to_numpy(), table.drop_columns("key").combine_chunks()


def iso_names(name: str) -> list[str]:
    """The names in one of ISO's, which puts a second language's in square brackets.

    >>> iso_names("Girona [Gerona]"), iso_names("Wales [Cymru GB-CYM]")
    (['Girona', 'Gerona'], ['Wales', 'Cymru'])
    """
    parts = re.split(r"[\[\]]", _ISO_CODE.sub("", name).replace("*", ""))
    return [part.strip() for part in parts if part.strip()]


def look_up(texts: Sequence[str]) -> list[list[Entry]]:
    """For each text, everything that its closest reading can mean."""
    return _look_up(tuple(texts)) if len(texts) <= _MOST_TEXTS else _look_up.__wrapped__(texts)


@lru_cache(maxsize=32)
def _look_up(texts: Sequence[str]) -> list[list[Entry]]:
    readings = [[{text}] if _ISO_CODE.fullmatch(text) else _readings(text) for text in texts]
    wanted = np.array(list({key for own in readings for keys in own for key in keys}), dtype=object)
    if not len(wanted):
        return [[] for _ in texts]
    known, table = _bundled()
    ranges = map(range, known.searchsorted(wanted), known.searchsorted(wanted, "right"))
    rows, found = np.fromiter(chain.from_iterable(ranges), np.int64), defaultdict(list)
    for key, *entry in zip(known[rows], *table.take(rows).to_pydict().values(), strict=True):
        found[key].append(Entry(*entry))

    def meanings(own: list[set[str]]) -> list[Entry]:
        for keys in own:
            if entries := {entry for key in keys for entry in found[key]}:
                return sorted(entries)
        return []

    return [meanings(own) for own in readings]


def recognise(texts: Iterable[str]) -> PlaceGuess:
    """Whether the texts are places, and of which country.

    >>> recognise(["02 Albacete", "Coruña, A", "Alicante/Alacant", "Total Nacional"])
    PlaceGuess(country='ESP', share=0.75, countries_share=0.0)
    """
    distinct = [text for text in dict.fromkeys(texts) if text][:_MOST_TEXTS]
    meanings = look_up(distinct)
    country = country_of(meanings)
    inside = sum(any(entry.country == country for entry in entries) for entries in meanings)
    countries = sum(any(entry.tier == COUNTRY for entry in entries) for entries in meanings)
    size = max(len(distinct), 1)
    return PlaceGuess(country, inside / size, countries / size)


def country_of(meanings: Sequence[Sequence[Entry]]) -> str | None:
    """The country that has clearly the most of these places."""
    subdivisions = Counter(
        country for entries in meanings for country in {e.country for e in entries if e.tier != COUNTRY}
    )
    named = {entry.country for entries in meanings for entry in entries if entry.tier == COUNTRY}
    is_list_of_countries = len(named) > max(subdivisions.values(), default=0) + 1
    if is_list_of_countries or not subdivisions:
        return None
    # A country's own name among its subdivisions counts for more than one of them.
    votes = Counter({country: count + 2 * (country in named) for country, count in subdivisions.items()})
    (country, most), *others = votes.most_common(2)
    runner_up = others[0][1] if others else 0
    enough = most >= _FEWEST_WITNESSES or (most >= 2 and most > len(meanings) / 2)
    return country if enough and most > 1.5 * runner_up else None


def country_named(text: str) -> str | None:
    """The ISO alpha-3 code of the country that has this name in some language.

    >>> country_named("Deutschland"), country_named("भारत"), country_named("Bayern")
    ('DEU', 'IND', None)
    """
    countries = {entry.country for entry in look_up([text])[0] if entry.tier == COUNTRY}
    return countries.pop() if len(countries) == 1 else None


def country_of_code(code: str) -> str | None:
    """The ISO alpha-3 code for a country's two or three letters, or for a subdivision's ISO code.

    >>> country_of_code("ES"), country_of_code("ken"), country_of_code("MX-SON")
    ('ESP', 'KEN', 'MEX')
    """
    import pycountry

    letters = code.strip().upper().partition("-")[0]
    country = pycountry.countries.get(alpha_2=letters) or pycountry.countries.get(alpha_3=letters)
    return country.alpha_3 if country else None


def country_name(country: str) -> Country:
    """A country's name, as a value for a message.

    >>> from subnat_gdi.messages import Language
    >>> Language("es").listing([country_name("ESP"), country_name("DEU")])
    'España y Alemania'
    """
    import pycountry

    record = pycountry.countries.get(alpha_3=country)
    return Country(record.alpha_2 if record else country)
