"""What the words of a table mean, in any of the languages in vocabularies/."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from subnat_gdi.text.names import fold, slug

FOLDER = Path(__file__).parent / "vocabularies"
# Thai, Lao, Burmese, Khmer, kana, Han and Hangul, whose words run together, and signs that stand alone.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_SIGNS = "%％٪‰"
# Vowel signs are letters of their words, though \w leaves them out.
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff])"
# A Hangul syllable that is stored as its separate letters, as macOS does.
_JAMO = "[\u1100-\u115f][\u1160-\u11ff]+"
_TOKEN = re.compile(rf"{_JAMO}|[{_UNSPACED}{_SIGNS}]|\d+|[A-Z]?[a-z]+(?=[A-Z][a-z])|{_LETTER}+")
_BASE = re.compile(r"(?<![\d.,])(?:100[ ,.-]?000|1,00,000|10[ ,.-]?000|1[ ,.-]?000|100)(?![ ,.]?\d)")
_BASES = {"per_hundred_thousand": 100_000, "per_thousand": 1000, "percent": 100}
_LONGEST_TEXT = 1000
_EDGE_PUNCTUATION = " _-–—:;,./|!、，："

Key = tuple[str, ...]


class Token(NamedTuple):
    """A word without case or accents, and where it stands in its text."""

    word: str
    start: int
    end: int


class Mention(NamedTuple):
    """A known term, and where it stands in its text."""

    concepts: frozenset[str]
    start: int
    end: int


@dataclass
class _Index:
    terms: dict[Key, set[str]] = field(default_factory=lambda: defaultdict(set))
    # Terms that count only as a whole cell, with their accents.
    ambiguous: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    stems: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # The most tokens in a term that starts with each token.
    reach: dict[str, int] = field(default_factory=dict)

    def add(self, term: str, concept: str) -> None:
        if term.endswith("?"):
            self.ambiguous[fold(term[:-1])].add(concept)
        elif "*" in term:
            self.stems[concept].append(".*".join(map(slug, term.split("*"))))
        else:
            key = tuple(map(_normalised, _TOKEN.findall(term)))
            self.terms[key].add(concept)
            self.reach[key[0]] = max(len(key), self.reach.get(key[0], 0))


@cache
def languages() -> dict[str, dict[str, list[str]]]:
    """Each language's terms by concept, in the notation of its file."""
    found = {}
    for path in sorted(FOLDER.glob("*.toml")):
        lists = tomllib.loads(path.read_text(encoding="utf-8"))
        found[path.stem] = {concept: re.split(r",\s+", text.strip()) for concept, text in lists.items()}
    return found


@cache
def _index() -> _Index:
    index = _Index()
    for language in languages().values():
        for concept, listed in language.items():
            for term in listed:
                index.add(term, concept)
    return index


@lru_cache(maxsize=20_000)
def _normalised(word: str) -> str:
    return word.lower() if word.isascii() else slug(word) or unicodedata.normalize("NFKC", word)


def tokens(text: str) -> list[Token]:
    """The words of a text. In a script without spaces, each character is one.

    >>> [token.word for token in tokens("PopFemale_2020 (%)")], len(tokens("人口（男）"))
    (['pop', 'female', '2020', '%'], 3)
    """
    return [Token(_normalised(found[0]), *found.span()) for found in _TOKEN.finditer(text, 0, _LONGEST_TEXT)]


@cache
def terms(concept: str) -> frozenset[str]:
    """The slugs of a concept's terms, without those that are ambiguous or mere stems."""
    listed = (term for language in languages().values() for term in language.get(concept, ()))
    return frozenset(slug(term) for term in listed if "*" not in term and "?" not in term) - {""}


@lru_cache(maxsize=20_000)
def meanings(text: str) -> frozenset[str]:
    """The concepts of which the whole text is a term.

    >>> sorted(meanings("Nő")), sorted(meanings("No"))
    (['female'], [])
    """
    index, key = _index(), tuple(token.word for token in tokens(text))
    as_written = fold(text).strip(_EDGE_PUNCTUATION)
    return frozenset({*index.terms.get(key, ()), *index.ambiguous.get(as_written, ())})


def means(text: str, *concepts: str) -> bool:
    """Whether the whole text is a term for one of the concepts."""
    return not meanings(text).isdisjoint(concepts)


@lru_cache(maxsize=20_000)
def find_terms(text: str) -> tuple[Mention, ...]:
    """The known terms in a text, from left to right. Of two that overlap, the longer is taken."""
    if whole := meanings(text):
        return (Mention(whole, 0, len(text)),)
    index, parts = _index(), tokens(text)
    spelt = tuple(token.word for token in parts)
    found, position = [], 0
    while position < len(parts):
        longest = min(index.reach.get(spelt[position], 0), len(parts) - position)
        length = next((n for n in range(longest, 0, -1) if spelt[position : position + n] in index.terms), 0)
        if length:
            concepts = frozenset(index.terms[spelt[position : position + length]])
            found.append(Mention(concepts, parts[position].start, parts[position + length - 1].end))
        position += length or 1
    return tuple(found)


@cache
def _stems(concept: str) -> re.Pattern[str]:
    return re.compile("|".join(_index().stems.get(concept, ["(?!)"])))


def mentions(text: str, *concepts: str) -> bool:
    """Whether the text holds a term for one of the concepts.

    >>> mentions("Jugendarbeitslosenquote", "rate"), mentions("都道府県コード", "code")
    (True, True)
    """
    if any(not mention.concepts.isdisjoint(concepts) for mention in find_terms(text)):
        return True
    return any(_stems(concept).fullmatch(token.word) for token in tokens(text) for concept in concepts)


def cut(text: str, start: int, end: int) -> str:
    """The text without a part of it, nor the brackets and punctuation that held that part.

    >>> cut("人口（男）", 3, 4), cut("lit_female_n", 4, 10), cut("Rate, men (%)", 6, 9)
    ('人口', 'lit_n', 'Rate (%)')
    """
    before, after = text[:start], re.sub(r"^['’]s?\b", "", text[end:])
    if before.rstrip().endswith(tuple("([（")) and after.lstrip().startswith(tuple(")]）")):
        before, after = before.rstrip()[:-1], after.lstrip()[1:]
    before = before.rstrip(_EDGE_PUNCTUATION)
    if not before or before.endswith(tuple("([（")):
        after = after.lstrip(_EDGE_PUNCTUATION)
    return (before + after).strip(_EDGE_PUNCTUATION)


def without(text: str, *concepts: str) -> str:
    """The text with the terms for these concepts cut out.

    >>> without("Tasa de paro (Mujeres)", "female", "male")
    'Tasa de paro'
    """
    for mention in reversed(find_terms(text)):
        if not mention.concepts.isdisjoint(concepts):
            text = cut(text, mention.start, mention.end)
    return text


def stated_base(name: str) -> int | None:
    """The number of people that an indicator's name says it is out of.

    >>> [stated_base(name) for name in ("IMR per 1,000", "décès pour 100 000", "Literate (%)", "in 1000")]
    [1000, 100000, 100, None]
    """
    spaced = fold(name).replace("_", " ")
    for number in _BASE.finditer(spaced):
        before = spaced[: number.start()].rstrip()
        if before.endswith("/") or any(
            "per" in m.concepts and m.end == len(before) for m in find_terms(before)
        ):
            return int(re.sub(r"\D", "", number[0]))
    return next((base for concept, base in _BASES.items() if mentions(name, concept)), None)
