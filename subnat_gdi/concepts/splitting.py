"""Cuts a heading or title into the terms of one language."""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from subnat_gdi.concepts.lexicon import LETTER, Lexicon, Roles, spelling

_LONGEST_TEXT = 400
_TABLE_NUMBER = re.compile(
    r"""^\W*(?:
        (?i:tab\w*|cuadro|quadro|таблица|جدول|तालिका|सारणी|表|sdg|od[sd]|indica[td]\w+)\W*(?i:no\W*)?
            (?:[A-Z]{1,3}\W?\d+|\d+|[A-Z]\b)(?:[.-]\w{1,2}\b|[a-z]\b)*
        | \d+(?:\.\w{1,2}\b){2,} | \d+\.\d+\.?(?=\s) | \w{1,3}[.)](?<!No\.)(?<!no\.)(?=\s+[A-Z]) | ([A-Z])\1_
    )""",
    re.VERBOSE,
)
_PERIOD = re.compile(
    r"(?<![\d.,])(?:\d\d?[./]\d\d?[./])?(?:19|20)\d\d(?:\s?[-/–_]\s?(?:19|20)?\d\d|\W?[QTMS]\d\d?)?(?!\d)"
    r"|\b[QT][1-4]\b"
)
_FOOTNOTE = re.compile(r"[¹²³⁰⁴-⁹ᵃ-ᶻ]+|(?<=[a-z]{4})(?<!under)(?<!before)[1-46-9](?= \(|$)|\b\d/(?=\s|$)")
_WORD = re.compile(
    r"(?P<number>\d+(?:[ ,.]0{2,3}(?!\d)|-000(?!\d))*(?:[.,]\d\d?(?!\d))?)"
    rf"|[A-Z]?[a-z]+(?=[A-Z][a-z]|[A-Z]{{3}})|[A-Z]{{2,}}(?=[A-Z][a-z]{{2}})|{LETTER}+|[%٪‰$€£¥₹<>≤≥+Δ∆]"
    r"|(?P<stop>[,;:|،、\n]|\.(?=\s)|\s[-–—]\s)|(?P<open>[(\[])|(?P<close>[)\]])"
)
_SIGNS = {"+": "≥", ">": "≥", "≤": "<", "∆": "δ"}
_NUMBER, _DATE, UNKNOWN = frozenset({"number"}), frozenset({"period"}), frozenset[str]()
# A raised footnote letter is often saved as an ordinary one, at the end of its word.
_NOTE_LETTERS, _FILLER = ("a ", "b ", "c "), frozenset({"filler"})
# Stands for a year or a span of years, so that neither is taken for an age.
_ANY_PERIOD = "0000"


class Term(NamedTuple):
    """A term, or an unknown word, which has no roles. Punctuation and brackets start a new clause."""

    spelt: str
    roles: Roles
    written: str
    clause: int
    is_bracketed: bool


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[Term, ...]:
    """The words of a text, without a table's number or footnote marks. Only numbers have roles yet.

    >>> [word.spelt for word in words_of("Table 6.1: literacyRate_15+ (%)")]
    ['literacy', 'rate', '15', '≥', '%']
    """
    text = unicodedata.normalize("NFKC", _FOOTNOTE.sub("", text[:_LONGEST_TEXT].strip()))
    text = _PERIOD.sub(f" {_ANY_PERIOD} ", _TABLE_NUMBER.sub("", text))
    words, clause, depth = [], 0, 0
    for found in _WORD.finditer(text):
        if found.lastgroup in ("stop", "open", "close"):
            depth = max(0, depth + (found.lastgroup == "open") - (found.lastgroup == "close"))
            clause += found.lastgroup != "stop" or not depth
        elif found.lastgroup == "number":
            roles = _DATE if found[0] == _ANY_PERIOD else _NUMBER
            words.append(
                Term(
                    re.sub(r"[ ,.-](?=00)", "", found[0]).replace(",", "."),
                    roles,
                    found[0],
                    clause,
                    depth > 0,
                )
            )
        elif spelt := _SIGNS.get(found[0]) or spelling(found[0]):
            words.append(Term(spelt, UNKNOWN, found[0], clause, depth > 0))
    return tuple(words)


def terms_of(text: str, lexicon: Lexicon) -> list[Term]:
    """The cut that leaves the fewest letters unknown and, among such cuts, has the fewest terms."""
    words = words_of(text)
    spelt = "".join(word.spelt + " " for word in words)
    starts = [0, *accumulate(len(word.spelt) + 1 for word in words)]
    # For each position that a cut reaches: its unknown letters, its number of terms, and the terms.
    best: dict[int, tuple[int, int, list[Term]]] = {0: (0, 0, [])}
    for start in range(len(spelt)):
        if start not in best:
            continue
        unknown, count, terms = best[start]
        index = bisect_right(starts, start) - 1
        word = words[index]
        rest = (starts[index + 1] - 1, word.roles if start == starts[index] else UNKNOWN)
        if lexicon.language == "en" and start > starts[index] and spelt[start : start + 2] in _NOTE_LETTERS:
            rest = (start + 1, _FILLER)
        for end, roles in (*lexicon.terms_at(spelt, start), rest):
            # Half a word proves nothing, so an unknown ending costs more than the whole word.
            cost = (unknown + (0 if roles else end - start + 2 * (start - starts[index])), count + 1)
            following = end + (spelt[end] == " ")
            if following not in best or cost < best[following][:2]:
                best[following] = (*cost, [*terms, word._replace(spelt=spelt[start:end], roles=roles)])
    return best[len(spelt)][2]
