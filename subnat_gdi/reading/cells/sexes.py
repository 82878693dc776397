"""The spellings of the two sides, in column names and as a column's values."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message, Remedy
from subnat_gdi.text.names import fold, slug
from subnat_gdi.text.vocabulary import cut, find_terms, languages, meanings, terms, tokens, without

_SIDES = ("female", "male")
_WORDS = {word: side for side in _SIDES for word in terms(side)}
# What each of two letters means beside the other. M is male beside F or W, and mujer beside H or V.
_LETTER_PAIRS = [
    {female: "female", male: "male"} for female, male in ("fm", "wm", "fh", "mh", "mv", "gb", "fg")
]
# Initials that mean one side wherever they stand.
_LETTERS = {"f": "female", "w": "female", "g": "female", "h": "male", "v": "male", "b": "male"}
# Initials that name the sexes only in a column of sexes, since headings use them for much else.
_RARE_PAIRS = [{female: "female", male: "male"} for female, male in ("km", "pl", "vm", "zm", "жм", "ke")]
_LEADING_CODE = re.compile(r"^\w{1,4}[:.] ")
_ENGLISH_FOR_FEMALE = frozenset({"female", "females", "women", "woman"})

SEX_WORDS = frozenset({*_WORDS, *_LETTERS, "m"})
SEX_COLUMNS = ("sex", "gender", *sorted(terms("sex") - {"sex", "gender"}))
TOTAL_WORDS = terms("total") | {"t", "p", "all", "both", "persons", "person", "people", "todos", "mf"}
FURTHER_CATEGORIES = terms("further_category") | {"binary"}


@cache
def _ambiguous_words() -> dict[str, tuple[str, frozenset[str]]]:
    """The side of each word that means other things too, and its language's words for the other side."""
    found: dict[str, tuple[str, frozenset[str]]] = {}
    for language in languages().values():
        for side, opposite in (_SIDES, _SIDES[::-1]):
            partners = frozenset(map(slug, language.get(opposite, ())))
            for word in (slug(term) for term in language.get(side, ()) if term.endswith("?")):
                found[word] = (
                    side,
                    partners | (found[word][1] if found.get(word, ("",))[0] == side else set()),
                )
    return found


@dataclass(frozen=True)
class Vocabulary:
    """The labels of the two sides: those given or, with none, the usual words for the sexes."""

    female: tuple[str, ...] = ()
    male: tuple[str, ...] = ()

    @property
    def labels(self) -> frozenset[str]:
        return frozenset(map(slug, self.female + self.male)) or SEX_WORDS

    def label_of(self, cell: str) -> str:
        """A cell of a column of sexes as a label, without the column's name, a code or a translation.

        >>> [Vocabulary().label_of(cell) for cell in ("Sex: Female", "SEX_M", "Total - Gender", "Both sexes")]
        ['female', 'm', 'total', 'both_sexes']
        >>> [Vocabulary().label_of(cell) for cell in ("2 Mujer / Femenino", "F: Females", "Jumlah", "1_男")]
        ['mujer', 'females', 'total', '男']
        """
        if slug(cell) in self.labels or slug(cell) in TOTAL_WORDS:
            return slug(cell)
        if "total" in meanings(cell) or slug(_LEADING_CODE.sub("", cell)) in TOTAL_WORDS - {"t", "p"}:
            return "total"
        rest = without(cell, "sex") or cell
        return slug(rest if self.female else _only_term(rest))

    def split(self, heading: str) -> tuple[str, str] | None:
        """The likeliest label in a heading, and the heading without it.

        >>> Vocabulary().split("人口（男）"), Vocabulary().split("F_TL"), Vocabulary().split("Pay")
        (('男', '人口'), ('f', 'TL'), None)
        """
        return next(iter(self.splits(heading)), None)

    def splits(self, heading: str) -> list[tuple[str, str]]:
        """Each label in a heading with the heading without it: words, then totals, then initials."""
        own = self._given_spans(heading) if self.female else _term_spans(heading, *_SIDES)
        spans = [*own, *_term_spans(heading, "total")]
        if not self.female:
            spans += _short_spans(heading)
        return [(_label(heading[start:end]), cut(heading, start, end)) for start, end in dict.fromkeys(spans)]

    def _given_spans(self, heading: str) -> Iterator[tuple[int, int]]:
        parts = tokens(heading)
        for label in self.female + self.male:
            wanted = [token.word for token in tokens(label)]
            for first in reversed(range(len(parts) - len(wanted) + 1) if wanted else ()):
                run = parts[first : first + len(wanted)]
                if [token.word for token in run] == wanted:
                    yield run[0].start, run[-1].end

    def assign(self, found: Iterable[str], where: str | Location) -> dict[str, str]:
        """The side of each label among those found together; labels are slugs.

        >>> sorted(Vocabulary().assign(["nam", "nu"], "").items()), Vocabulary().assign(["nam", "no"], "")
        ([('nam', 'male'), ('nu', 'female')], {})
        """
        labels = set(found)
        if self.female:
            female = set(map(slug, self.female))
            return {label: "female" if label in female else "male" for label in labels & self.labels}
        sides = {label: _WORDS[label] for label in labels if label in _WORDS}
        for label in labels & _ambiguous_words().keys():
            side, partners = _ambiguous_words()[label]
            if partners & labels:
                sides[label] = side
        letters = (labels & SEX_WORDS) - sides.keys()
        if not sides and not any(pair.keys() <= letters for pair in _LETTER_PAIRS):
            return {}
        return sides | _letters(letters, sides, where if isinstance(where, Location) else Location(where))

    def assign_column(self, found: Iterable[str], where: str | Location) -> dict[str, str]:
        """As `assign`, for a column that is known to hold the sexes, where any language's initials count.

        >>> Vocabulary().assign_column(["l", "p", "total"], "")
        {'p': 'female', 'l': 'male'}
        """
        labels = set(found)
        for pair in () if self.female else _RARE_PAIRS:
            if pair.keys() <= labels and labels - pair.keys() <= {*TOTAL_WORDS, ""}:
                return dict(pair)
        return self.assign(labels, where)


def _label(word: str) -> str:
    return "total" if "total" in meanings(word) and slug(word) not in TOTAL_WORDS else slug(word)


def _only_term(cell: str) -> str:
    """The cell's term for a sex or for both, if the rest of it is only a code or the same in other words."""
    mentions = [found for found in find_terms(cell) if found.concepts & {*_SIDES, "total"}]
    sides = {side for found in mentions for side in found.concepts if side in _SIDES}
    rest = [token.word for token in tokens(without(cell, *_SIDES, "total", "population", "count"))]
    if not mentions or not all(word.isdigit() or (len(word) == 1 and word.isascii()) for word in rest):
        return cell
    if len(sides) != 1:
        return "total"
    first = next(found for found in mentions if found.concepts & sides)
    return cell[first.start : first.end]


def _term_spans(heading: str, *concepts: str) -> list[tuple[int, int]]:
    return [(one.start, one.end) for one in reversed(find_terms(heading)) if one.concepts & set(concepts)]


def _short_spans(heading: str) -> Iterator[tuple[int, int]]:
    """Initials and ambiguous words, which prove nothing until the other side's is found too."""
    for word in reversed(list(re.finditer(r"[^\W_]+", heading))):
        is_initial = fold(word[0]) in {*_LETTERS, "m"}
        if is_initial or meanings(word[0]) & set(_SIDES):
            yield word.span()


def _letters(letters: set[str], words: dict[str, str], at: Location) -> dict[str, str]:
    if letters == {"g", "f"}:
        # Garçons and filles: in English both letters would be female.
        return {"g": "male", "f": "female"}
    sides = {letter: _LETTERS[letter] for letter in letters - {"m"}}
    if "m" not in letters:
        return sides
    # Beside both English words, M can only be short for male.
    beside = set(sides.values()) or ({"female"} if _ENGLISH_FOR_FEMALE & set(words) else set(words.values()))
    if len(beside) != 1:
        known = sides | words
        remedies = [_taking_m_as(side, known) for side in _SIDES]
        remedies.append(Remedy(Message("layout.name_the_sexes"), {"table.female": ..., "table.male": ...}))
        raise InputError(Message("sexes.ambiguous_m", at=at, remedies=remedies, others=sorted(known)))
    return sides | {"m": "male" if beside == {"female"} else "female"}


def _taking_m_as(side: str, others: dict[str, str]) -> Remedy:
    sides = sorted((others | {"m": side}).items())
    labels = {f"table.{one}": [label for label, own in sides if own == one] for one in _SIDES}
    return Remedy(Message(f"sexes.m_is.{side}"), labels)
