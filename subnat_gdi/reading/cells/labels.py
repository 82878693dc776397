"""What a single label or heading says."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from subnat_gdi.reading.cells.sexes import SEX_WORDS, TOTAL_WORDS
from subnat_gdi.text.names import fold, slug, words
from subnat_gdi.text.vocabulary import find_terms, means, mentions, without

TOTAL_LABEL = (
    r"(?:(?:grand|sub|state|national|region|province)[ -]?)?totals?(?: g[eé]n[eé]ral| geral| na[ct]ional)?:?"
    r"|totaux|all|overall|na[ct]ional|nationwide|ensemble|todos|average|(?:whole )?country"
    r"|all (?:areas|states|districts|regions|provinces|counties)"
)
_NOTE = re.compile(
    r"#|\*|†|©|(generated|exported|printed|prepared|end of)\b|.*: |.*:$|\(?[a-z0-9][.)/] |.{70}"
    r"|\d+ (rows|records)|(\d\d? \S+ |(\S+ ){3}).*[^\W\d]{3}\.$"
)
_FOOTNOTE = re.compile(r"\s*(?:[(\[]?\w[)\]]|[*†¹²³⁴-⁹]+|\d/)$")
_LEGEND = re.compile(r"(\d+) ?[=:.-] ?([^\s\d,;/)]+)")
_AGE_BAND = re.compile(r"\D{0,12}\b\d{1,3} ?(?:(?:[-–~～]|to|a|à|bis) ?\d{1,3}\b|\+)|y(?:_[gl][et])?\d")
_YEARS_OLD = re.compile(r"(?i)\d ?(years|yrs)\b")
_SDMX_CODE = re.compile(r"^[A-Z\d_][A-Z\d_.:()-]*: (?=\S)")
_BETWEEN_PARTS = re.compile(r"\s*(?:: |[-–/(\n])\s*|\)")
_LATIN, _OTHER_SCRIPT = "[A-Za-zÀ-ɏ]", "[\u0370-\u1dff\u3040-\ud7af]"
_BETWEEN_LANGUAGES = re.compile(
    rf"(?<=[^\d\s]) [/|] (?=\D)|(?<={_LATIN}{{3}})[\s/-]+(?={_OTHER_SCRIPT})"
    rf"|(?<={_OTHER_SCRIPT})[\s/-]+(?={_LATIN}[a-zà-ɏ]{{2}})"
)
_KIND = re.compile(
    r"typ[eo]?|tipo|kind|level|nivel|niveau|livello|ebene|jenis|tingkat|rank|class|ag+rega[ct]\w+|escala|szint(?:je)?"
)
_CODE = re.compile(r"[A-Z]{0,2}[\d.-]+")
_ALL_THE = re.compile(
    r"(?:all|tod[oa]s|tou(?:te)?s|tutt[ie]|alle|semua|seluruh) (?:(?:the|l?[oa]s|les?|i) )?(\w+)"
)
_TOTALS = ("total", "national", "average")
# In a longer list, a total stands at an end or recurs under each parent.
_MOST_LOOKED_UP = 3000


def parts_of(text: str) -> list[str]:
    """A text that says one thing in several languages, or as a code and a label, cut into those parts.

    >>> parts_of("OBS_STATUS: Observation status"), parts_of("Région الجهة"), parts_of("Yıl-Year")
    (['OBS_STATUS', 'Observation status'], ['Région', 'الجهة'], ['Yıl', 'Year'])
    """
    return [part for whole in in_each_language(text) for part in _BETWEEN_PARTS.split(whole) if part]


def in_each_language(text: str) -> list[str]:
    """A title or a name, cut at slashes and bars between words, and where its script changes.

    >>> in_each_language("Детская смертность / Infant mortality"), in_each_language("Deaths / 1000")
    (['Детская смертность', 'Infant mortality'], ['Deaths / 1000'])
    """
    return [part.strip(" -–/|") for part in _BETWEEN_LANGUAGES.split(text) if part.strip(" -–/|")]


def says(heading: str, *concepts: str) -> bool:
    """Whether a heading is a term for one of the concepts, in any of its languages.

    >>> says("OBS_STATUS: Observation status", "flag"), says("Sexe / Sex", "sex"), says("Sex-ratio", "sex")
    (True, True, False)
    """
    if means(heading, *concepts):
        return True
    parts = parts_of(heading)
    found = [means(part, *concepts) for part in parts]
    return (all(found) and bool(found)) or (
        any(found) and bool(re.search(r": | / |\n|[^\x00-\u024f]", heading))
    )


def without_code(label: str) -> str:
    """
    >>> without_code("EMP_R: Employment rate"), without_code("Women: all")
    ('Employment rate', 'Women: all')
    """
    return _SDMX_CODE.sub("", label)


def is_kind_of_place(word: str) -> bool:
    """Whether a word of a heading, as in "area type", announces what kind of place each row is."""
    return bool(_KIND.fullmatch(word))


def is_note(row: Sequence[str]) -> bool:
    """Whether the row reads as a source line, a footnote or a comment."""
    first = next((cell for cell in row if cell), "")
    if not words(first):
        return first[:1] in ("#", "*") or first[:3] in ("---", "___")
    opens_as_note = any(term.start == 0 and term.concepts & {"note", "source"} for term in find_terms(first))
    return opens_as_note or "：" in first or bool(_NOTE.match(fold(first)))


def names_a_sex(text: str, *, letters: bool = False) -> bool:
    """Whether the text holds a word for women or men or, with `letters`, its initial."""
    return mentions(text, "female", "male") or (letters and not SEX_WORDS.isdisjoint(words(text)))


def sex_codes(heading: str) -> dict[str, str]:
    """The code of each sex, where a heading spells out both.

    >>> sex_codes("Sexo (1=Hombre 2=Mujer)")
    {'male': '1', 'female': '2'}
    """
    pairs = _LEGEND.findall(heading)
    codes = {sex: code for code, word in pairs for sex in ("female", "male") if means(word, sex)}
    return codes if len(codes) == 2 else {}


def is_sex_or_total(text: str) -> bool:
    return means(text, "female", "male", "total") or slug(text) in SEX_WORDS or slug(text) in TOTAL_WORDS


def is_total(label: str) -> bool:
    """Whether a label says "total", "national" or "average", and names no place.

    >>> [is_total(label) for label in ("Total (1)", "Total Nacional", "Insgesamt", "National Capital Region")]
    [True, True, True, False]
    >>> is_total("Todas as UFs"), is_total("Toutes les régions"), is_total("Todos os Santos")
    (True, True, False)
    """
    text = _FOOTNOTE.sub("", without_code(label))
    if re.fullmatch(TOTAL_LABEL, text.casefold()) or says(text, *_TOTALS):
        return True
    if found := _ALL_THE.fullmatch(text.casefold()):
        singulars = (found[1], found[1][:-1], found[1][:-2], found[1].replace("ões", "ão"))
        if any(means(one, "place") for one in singulars):
            return True
    return mentions(text, "total", "average") and not words(without(text, *_TOTALS, "place"))


def suspects_among(labels: pd.Series) -> list[str]:
    """The labels that may be no place: all of a short list; of a long one, its ends and any that recur."""
    codes, distinct = pd.factorize(labels[: 10 * _MOST_LOOKED_UP])
    if len(distinct) <= _MOST_LOOKED_UP < len(labels):
        codes, distinct = pd.factorize(labels)
    if len(distinct) <= _MOST_LOOKED_UP:
        return [label for label in distinct.tolist() if not _CODE.fullmatch(label)]
    uses = np.bincount(codes)
    recurring = np.argpartition(-uses, 20)[:20]
    return [*labels[:20], *labels[-20:], *distinct[recurring[uses[recurring] > 1]]]


def is_term(label: str, *concepts: str) -> bool:
    """Whether a label is a term for a concept, apart from a code, a footnote or a word such as "area".

    >>> is_term("District not stated", "remainder"), is_term("Other Lake", "remainder")
    (True, False)
    """
    text = _FOOTNOTE.sub("", without_code(label))
    is_mentioned = any(not term.concepts.isdisjoint(concepts) for term in find_terms(text))
    return is_mentioned and (says(text, *concepts) or not words(without(text, *concepts, "place")))


def is_age(label: str) -> bool:
    """
    >>> [is_age(label) for label in ("0-4", "85 years and over", "Y15-89", "Region 5")]
    [True, True, True, False]
    """
    has_number = re.search(r"(?<!\d)\d{1,3}(?!\d)", label)
    return bool(
        has_number
        and (_AGE_BAND.match(fold(label)) or mentions(label, "year", "age") or _YEARS_OLD.search(label))
    )
