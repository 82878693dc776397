"""Finds the words for the two sides inside longer texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from subnat_gdi.reading.cells.sexes import Vocabulary
from subnat_gdi.reading.observations import SHARES
from subnat_gdi.text.names import indicator_key, slug
from subnat_gdi.text.vocabulary import cut, find_terms, meanings, means

_WORD_BREAK = re.compile(r"[\s_\-–/.:,;()\[\]|%!+]+|(?<=[a-z]{2})(?=[A-Z][a-z])")
_AGREEMENT = re.compile(r"(?<=[a-z])(?:[ao]s?|[eé]{0,2}s|[eé]{1,2}|(?<!i)i)(?=_|$)")
_EDGES = " _-–/.:,;|!"


@cache
def _most_words(labels: frozenset[str]) -> int:
    return max(label.count("_") for label in labels) + 1


def labels_in(name: str, labels: frozenset[str]) -> list[tuple[str, str]]:
    """Each label found among the name's words, with the rest of the name.

    >>> labels_in("Primary_Boys (%)", frozenset({"boys"})), labels_in("人口（男）", frozenset({"男"}))
    ([('boys', 'Primary (%)')], [('男', '人口')])
    """
    breaks = [0, *(edge for found in _WORD_BREAK.finditer(name) for edge in found.span()), len(name)]
    spans = [(start, end) for start, end in zip(breaks[::2], breaks[1::2], strict=True) if start < end]
    slugs = [_word_slug(name[start:end], labels) for start, end in spans]
    results = []
    for size in range(_most_words(labels), 0, -1):
        for first in reversed(range(len(spans) - size + 1)):
            if (label := "_".join(slugs[first : first + size])) in labels:
                start, end = spans[first][0], spans[first + size - 1][1]
                rest = re.sub(r"\(\s*\)|\[\s*\]", "", name[:start].rstrip(_EDGES) + name[end:])
                results.append((label, rest.strip(_EDGES)))
    return results or _labels_in_unspaced(name, labels)


def _word_slug(word: str, labels: frozenset[str]) -> str:
    without_apostrophe = slug(re.sub("['’]", "", word))
    return without_apostrophe if without_apostrophe in labels else slug(word)


def _labels_in_unspaced(name: str, labels: frozenset[str]) -> list[tuple[str, str]]:
    """Words may touch each other, as in Japanese, or touch digits, as in Male2020."""
    found = ((slug(name[term.start : term.end]), term) for term in find_terms(name))
    return [(label, cut(name, term.start, term.end)) for label, term in found if label in labels]


def side_in(text: str, vocabulary: Vocabulary) -> tuple[list[str], str]:
    """All the labels of the sides in a text, and the text without them.

    >>> side_in("Literacy, female (% of females)", Vocabulary())
    (['females', 'female'], 'Literacy (% of)')
    """
    found = []
    while options := [one for one in labels_in(text, vocabulary.labels) if _counts(one, vocabulary)]:
        label, text = options[0]
        found.append(label)
    return found, text


@lru_cache(maxsize=4096)
def possible_sides(heading: str, vocabulary: Vocabulary) -> list[tuple[str, str]]:
    """Each label that might say which side a heading is of, with the rest of the heading.

    >>> possible_sides("Pay: Femmes / Women", Vocabulary())[-1], possible_sides("Dân số nữ", Vocabulary())
    (('women', 'Pay'), [('nu', 'Dân số')])
    """
    found = labels_in(heading, vocabulary.labels)
    if len(found) > 1:
        # A heading may say its side twice, or in two languages.
        labels, rest = side_in(heading, vocabulary)
        if (
            len(labels) > 1
            and not vocabulary.female
            and len({meanings(label) & {"female", "male"} for label in labels}) == 1
        ):
            found.append((labels[0], rest))
    return found or [(label, rest) for label, rest in vocabulary.splits(heading) if not means(label, "total")]


def _counts(option: tuple[str, str], vocabulary: Vocabulary) -> bool:
    """In running text a lone letter is more often a unit than a sex."""
    label, rest = option
    return len(label) > 1 or not label.isascii() or not rest or bool(vocabulary.female)


def side_label(side: str, vocabulary: Vocabulary) -> str:
    """A label that the vocabulary reads as this side."""
    return (getattr(vocabulary, side, None) or (side,))[0]


def sexes_among(texts: Sequence[str], vocabulary: Vocabulary) -> list[tuple[str, str]]:
    """Each text's side, or a blank, and its other words. Nothing, unless both sides are there."""
    split = [side_in(text, vocabulary) for text in texts]
    side_of = vocabulary.assign([label for labels, _ in split for label in labels], "")
    result = []
    for text, (labels, rest) in zip(texts, split, strict=True):
        sides = {side_of[label] for label in labels if label in side_of}
        if len(sides) == 1:
            result.append((side_label(sides.pop(), vocabulary), rest))
        else:
            result.append(("", rest if sides else text))
    return result if len({side for side, _ in result} - {""}) == 2 else []


def sides_by_heading(names: Iterable[str], vocabulary: Vocabulary, where: str) -> dict[str, tuple[str, str]]:
    """The side of each heading that has a partner for the other side, and what the two have in common.

    >>> sides_by_heading(["Pay F", "Pay M", "Vitamin F"], Vocabulary(), "")
    {'Pay F': ('female', 'Pay'), 'Pay M': ('male', 'Pay')}
    """
    options = {name: possible_sides(name, vocabulary) for name in names}
    paired = _paired(options, indicator_key, vocabulary, where)
    worded = {x: [one for one in own if len(one[0]) > 1] for x, own in options.items() if x not in paired}
    agreeing = _paired(worded, _without_agreement, vocabulary, where)
    uses = Counter(agreeing.values())
    paired |= {name: role for name, role in agreeing.items() if uses[role] == 1}
    return {name: paired[name] for name in options if name in paired}


def _without_agreement(stem: str) -> str:
    """Words agree with their sex in many languages.

    >>> len({_without_agreement(x) for x in ("ocupadas", "ocupados")}), _without_agreement("salariées")
    (1, 'salari')
    """
    return _AGREEMENT.sub("", indicator_key(stem))


def _paired(
    options: dict[str, list[tuple[str, str]]], key: Callable[[str], str], vocabulary: Vocabulary, where: str
) -> dict[str, tuple[str, str]]:
    labels: dict[str, set[str]] = defaultdict(set)
    for label, stem in (option for found in options.values() for option in found):
        labels[key(stem)].add(label)
    sides = {stem: vocabulary.assign(found, where) for stem, found in labels.items()}
    paired, spelling = {}, dict[str, str]()
    for name, found in options.items():
        for label, stem in found:
            side_of = sides[key(stem)]
            if label in side_of and (len(set(side_of.values())) == 2 or slug(stem) in SHARES):
                paired[name] = side_of[label], spelling.setdefault(key(stem), stem)
                break
    return paired


def pair_names(names: list[str], vocabulary: Vocabulary) -> dict[str, tuple[str, str]]:
    """As `sides_by_heading`, for names in running text, which may say their side more than once."""
    pairs: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for name in names:
        labels, stem = side_in(name, vocabulary)
        if len(sides := set(vocabulary.assign(labels, "").values())) == 1:
            pairs[indicator_key(stem)][name] = sides.pop(), stem
    both = (own for own in pairs.values() if len({side for side, _ in own.values()}) == 2)
    return {name: found for own in both for name, found in own.items()}
