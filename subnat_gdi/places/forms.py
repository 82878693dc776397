"""The forms of `text.names` for whole columns, and the other ways in which a name can be written.

ASCII text, which codes and most long lists are, takes a few passes over the column. The rest goes through
`text.names` one distinct text at a time.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.places.rewordings import in_each_script
from subnat_gdi.text import names

Form = Callable[[pd.Series], pd.Series]

_WHOLE_NUMBER = r"^0*(\d+?)(?:\.0+)?$"
_LETTERED_NUMBER = r"^0+(\d+?[A-Za-z])$"
_LEADING_CODE = r"^[A-Z]{0,3}\d[\dA-Z.]*[\s.:_–-]+(\D.*)$"
_QUALIFIED = r"^(.+),\s*([^,]+)$"
_BRACKETED = r"^(.+)\(([^()]+)\)$"
# A name, whose own brackets are closed, and then a footnote's mark if it has one: (2), 1/, a), * or ¹.
BEFORE_FOOTNOTE = (
    r"^((?:[^(]|\([^()]*\))+?)"
    r"(?:\s?(?:\((?:\d\d?|[a-z])\)|\[\d\d?\]|[*†⁰¹²³⁴-⁹⁽⁾]+)|\s(?:\d\d?|[a-z])[)/])?$"
)
_TITLES, _LINKS = ("|".join(sorted(words)) for words in (names.DESIGNATORS, names.LINKING_WORDS))
_TITLE_FIRST, _TITLE_LAST = f"^(?:{_TITLES}) (?:(?:{_LINKS}) )?", f" (?:{_TITLES})$"
# Words that one office prints and another does not, as in "Reggio di Calabria".
_FILLERS = f"(?i)(?: (?:{_LINKS}|aut[oóô]nom[aoe]|autonomous))+ "
# Titles of several words, which offices mostly abbreviate.
_LONG_TITLES = (
    r"(?i)^(?:w\.? ?p\.?|wilayah persekutuan|federal territory of|d\.? ?k\.? ?i\.?|d\.? ?i\.|d i"
    r"|daerah (?:istimewa|khusus ibukota)|n\.?c\.?t\.? of|u\.?t\.? of|union territory of) "
)
_MAY_BE_CITY = "|".join(["[^ -~]", *sorted(names.CITY_WORDS)])
_MOST = 0.8
# Below this, the passes cost more than they save.
_SHORT_COLUMN = 2000


def _by_column(texts: pd.Series, for_ascii: Form, for_one: Callable[[str], str]) -> pd.Series:
    texts = texts.astype("str")
    if len(texts) < _SHORT_COLUMN:
        return pd.Series(list(map(for_one, texts.tolist())), texts.index, dtype="str")
    codes, distinct = pd.factorize(texts)
    spellings = pd.Series(distinct)
    forms = for_ascii(spellings)
    is_other = ~spellings.str.fullmatch(r"[ -~]*")
    if is_other.any():
        forms[is_other] = spellings[is_other].map(for_one)
    return forms.take(codes).set_axis(texts.index)


def _fold_ascii(texts: pd.Series) -> pd.Series:
    return texts.str.lower().str.replace("  +", " ", regex=True).str.strip()


def _unpad_ascii(texts: pd.Series) -> pd.Series:
    is_padded = texts.str.startswith("0") | texts.str.contains(".", regex=False)
    short = texts[is_padded].str.replace(_WHOLE_NUMBER, r"\1", regex=True)
    return _fold_ascii(texts.mask(is_padded, short.str.replace(_LETTERED_NUMBER, r"\1", regex=True)))


def _words_ascii(texts: pd.Series) -> pd.Series:
    return texts.str.lower().str.replace("&", " and ").str.replace("[^a-z0-9]+", " ", regex=True).str.strip()


def _run_together(words: pd.Series) -> pd.Series:
    """Only a space between digits stays."""
    if not words.str.contains(r"\d \d").any():
        return words.str.replace(" ", "")
    return words.str.replace("([a-z]) ", r"\1", regex=True).str.replace(" ([a-z])", r"\1", regex=True)


def _plain_ascii(texts: pd.Series) -> pd.Series:
    plain = _run_together(_words_ascii(texts))
    is_no_name = (plain == "") | texts.str.fullmatch(_WHOLE_NUMBER)
    return plain.mask(is_no_name, _unpad_ascii(texts[is_no_name]))


def _bare_ascii(texts: pd.Series) -> pd.Series:
    words = _words_ascii(texts)
    title_first = words.str.contains(_TITLE_FIRST)
    is_titled = title_first | words.str.contains(_TITLE_LAST)
    untitled = words[title_first].str.replace(_TITLE_FIRST, "", regex=True)
    rest = words[is_titled & ~title_first].str.replace(_TITLE_LAST, "", regex=True)
    found = [_run_together(pd.concat([untitled, rest])), _plain_ascii(texts[~is_titled])]
    return pd.concat(found).reindex(texts.index)


def exact(texts: pd.Series) -> pd.Series:
    return texts


def fold(texts: pd.Series) -> pd.Series:
    return _by_column(texts, _fold_ascii, names.fold)


def unpadded(texts: pd.Series) -> pd.Series:
    return _by_column(texts, _unpad_ascii, names.unpadded)


def plain(texts: pd.Series) -> pd.Series:
    return _by_column(texts, _plain_ascii, names.plain)


def bare(texts: pd.Series) -> pd.Series:
    return _by_column(texts, _bare_ascii, names.bare)


def looks_like_code(texts: pd.Series) -> pd.Series:
    return texts.str.fullmatch(r"\S*\d\S*")


def may_be_city(texts: pd.Series) -> pd.Series:
    """A quick test that every name with a word for "city" passes."""
    return texts.str.lower().str.contains(_MAY_BE_CITY)


def natural_order(texts: pd.Series) -> Array:
    """The positions of the texts in an order that puts 9 before 10. Texts that tie go by their spelling."""
    if len(texts) < _SHORT_COLUMN or not (folded := fold(texts)).str.fullmatch(r"[ -/:-~]*[0-9]{0,18}").all():
        keys = [(names.natural_order(text), text) for text in texts.tolist()]
        return np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.int64)
    stem = folded.str.replace(r"\d+$", "", regex=True)
    number = folded.str.replace(r"^\D+", "", regex=True).replace("", "-1").astype("int64")
    keyed = pd.DataFrame({"stem": stem, "number": number, "text": texts}).reset_index(drop=True)
    return keyed.sort_values(list(keyed)).index.to_numpy()


def without_codes(texts: pd.Series) -> pd.Series:
    """The names in a column of cells such as "02 Albacete". Other columns are left as they are."""
    if texts.str.fullmatch(_LEADING_CODE).mean() < _MOST:
        return texts
    shortened = texts.str.replace(_LEADING_CODE, r"\1", regex=True)
    # In "1 Ward" and "2 Ward", the number is the name.
    return shortened if shortened.nunique() >= _MOST * texts.nunique() else texts


def _with_commas(texts: pd.Series) -> pd.Series:
    return texts.str.replace(r"\s*\(([A-Z]{2,3})\)$", r", \1", regex=True)


def qualifiers(texts: pd.Series) -> pd.Series | None:
    """The parents in a column of cells such as "Erie County, NY" or "Niterói (RJ)"; nothing for any other."""
    if texts.empty or texts.str.contains("[,(]").mean() < _MOST:
        return None
    texts = _with_commas(texts)
    is_qualified = texts.str.fullmatch(_QUALIFIED)
    if is_qualified.mean() < _MOST:
        return None
    return texts.str.replace(_QUALIFIED, r"\2", regex=True).where(is_qualified, "")


def without_qualifiers(texts: pd.Series) -> pd.Series:
    if qualifiers(texts) is None:
        return texts
    return _with_commas(texts).str.replace(_QUALIFIED, r"\1", regex=True)


def variants(texts: pd.Series) -> pd.Series:
    """Every bare form that each text can stand for, under its own index.

    >>> found = variants(pd.Series(["Coruña, A", "Alicante/Alacant", "Kota Bogor"]))
    >>> found.groupby(level=0).agg(sorted).tolist()
    [['acoruna', 'corunaa'], ['alacant', 'alicante', 'alicantealacant'], ['city:bogor', 'kotabogor']]
    """
    halves = texts[texts.str.contains(r"\D{3}/\D{3}")].str.split("/").explode().astype("str")
    written = _with_rewritten(pd.concat([texts, halves, in_each_script(texts)]), BEFORE_FOOTNOTE, r"\1")
    for inversion in (_QUALIFIED, _BRACKETED):
        written = _with_rewritten(written, inversion, r"\2 \1")
    written = _with_rewritten(written, _FILLERS, " ")
    written = _with_rewritten(written, _LONG_TITLES, "")
    cities = written[may_be_city(written)].map(names.city_name).astype("str")
    return pd.concat([bare(written), "city:" + cities[cities != ""]])


def _with_rewritten(texts: pd.Series, pattern: str, replacement: str) -> pd.Series:
    rewritten = texts.str.replace(pattern, replacement, regex=True)
    differs = (rewritten != texts).to_numpy()
    return pd.concat([texts, rewritten[differs]]) if differs.any() else texts
