"""An indicator's name as a sentence can use it."""

import re

from subnat_gdi.concepts.lexicon import lexicon
from subnat_gdi.concepts.splitting import terms_of

_BRACKETS = re.compile(r"\s*\([^()]*\)")
_DIMENSIONS = frozenset({"sex", "age", "place"})
_IN_A_BREAKDOWN = _DIMENSIONS | {"by", "period", "years", "filler", "in"}


def readable(name: str, language: str) -> str:
    """The name without a closing "by sex and province", or a bare "(years)". Other units stay.

    >>> readable("Angka Harapan Hidup (AHH) Menurut Kabupaten/Kota dan Jenis Kelamin (Tahun)", "id")
    'Angka Harapan Hidup (AHH)'
    >>> readable("Literacy rate by sex, 2021 (%)", "en"), readable("Married by age 18", "en")
    ('Literacy rate (%)', 'Married by age 18')
    """

    def roles(text: str) -> list[frozenset[str]]:
        return [term.roles for term in terms_of(text, lexicon(language))]

    def unless_years(brackets: re.Match[str]) -> str:
        inside = roles(brackets[0])
        return "" if len(inside) == 1 and "years" in inside[0] else brackets[0]

    short = _BRACKETS.sub(unless_years, name)
    if any("by" in term for term in roles(short)):
        for space in re.finditer(r"\s+", short):
            tail = short[space.start() :]
            listed = roles(_BRACKETS.sub("", tail))
            is_breakdown = all(term & _IN_A_BREAKDOWN for term in listed) and any(
                term & _DIMENSIONS for term in listed
            )
            if is_breakdown and "by" in listed[0] and not _BRACKETS.match(tail):
                return short[: space.start()].rstrip(",;:-–") + "".join(_BRACKETS.findall(tail))
    return short or name
