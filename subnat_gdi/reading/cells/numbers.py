"""A cell as a number, keeping publishers' marks as the reason for a missing or doubted value."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from subnat_gdi.messages import Message
from subnat_gdi.reading.cells import flags as publishers
from subnat_gdi.text.names import fold

_MISSING_MARK = re.compile(
    r"[*.…:\-–—―ー@#!†?x×/·•]+|\(?[xsdzcn]\)?|\(?n[./ ]?[ard]\.?\)?|s[./]?[dio]\.?|:\s*[a-z@|]{1,6}"
    r"|#(n/a|div/0!|value!|ref!|num!)|not (available|applicable|reported)|suppressed|missing|no data"
    r"|n/[ad] [-–] \D+|#(?:name\?|null!)"
    r"|\[(?:[a-z]|low)\]|\.\.[a-z]|k\. ?a\.|n\.v\.t\.|unreliable|confidential|nan|null|none"
)
_MARKED_NUMBER = re.compile(
    r"(?P<open>[(\[])? ?(?:[$€£₹¥]|rs\.? )? ?(?P<sign>± ?|\+/- ?|[-−+])?"
    r"(?P<digits>\d(?:[\d.,'’ ]*\d)?\.?|[.,]\d+)(?P<exponent>e[-+]?\d{1,3})?"
    r" ?(?P<percent>%)? ?[$€£₹]?(?(open)[)\]])"
    rf"(?P<flag> ?[*†‡]+|{publishers.LETTERS_AFTER_NUMBER}| ?[(\[](?:[a-z]|unreliable)[)\]])?"
)
DIGITS = r"\d+(?:[.,]\d+)*"
# A figure with a second number, or a range, in brackets or after a plus-minus sign.
PAIRED = (
    rf"(?P<figure>{DIGITS} ?%?\*?) ?(?:[(\[] ?(?:±|n ?=)?|±|\+/-) ?(?P<second>{DIGITS}) ?%?"
    rf"(?: ?(?:[-–—;]|, |to) ?(?P<upper>{DIGITS}) ?%?)? ?[)\]]?"
)
RANGE = rf"^[(\[]? ?({DIGITS}) ?%? ?(?:[-–—;]|, |to) ?({DIGITS}) ?%? ?[)\]]?$"
_GROUPED = re.compile(r"\d{1,3}(?:([.,'’ ])\d{2,3})?(?:\1\d{2,3})*(?<=\d{3})")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_STARTS_WITH_FIGURE = re.compile(r"\d+[.,]\d+\s*[(\[a-z]|\d+\s*[(\[]")
_PLAIN_NUMBER = re.compile(r"[0-9]{1,18}(\.[0-9]+)?")
_LARGEST, _LONGEST = 1e30, 60
_FOOTNOTE = re.compile(r"⁽?[⁰¹²³⁴-⁹]+[⁾)]?$|(?<=\d) [1-9a-z][)/]$")
# The two ways to stop a spreadsheet from reformatting a number.
_KEPT_AS_TEXT = re.compile(r"""'(\d[\d.,]*)|="(\d[\d.,]*)\"""")
_ARABIC_MARKS = str.maketrans("٫٬٪", ".’%")


class CellNumber(NamedTuple):
    value: float = np.nan
    decimals: int = 0
    mark: Message | None = None
    # 1 where the publisher advises caution.
    doubt: int = 0
    series_break: bool = False
    percent: bool = False
    stray: bool = False
    # The decimal mark that the cell proves, if any.
    proves: str = ""
    # The "." or "," of a cell such as 1,234, which reads two ways.
    unsure: str = ""


# The text may be a name or a telephone number, so its mark does not repeat it.
_STRAY = CellNumber(mark=Message("mark.not_a_number"), stray=True)


@lru_cache(maxsize=4096)
def read_cell(text: str, decimal: str = ".") -> CellNumber:
    """One cell. `decimal` only settles cells that read two ways.

    >>> [read_cell(text).value for text in ("1,23,456", "12,5 %", "(63.5)", "6.4 bdep", "NR")]
    [123456.0, 12.5, 63.5, 6.4, nan]
    """
    if guarded := _KEPT_AS_TEXT.fullmatch(text):
        text = guarded[1] or guarded[2]
    footnote = _FOOTNOTE.search(text)
    body = text[: footnote.start()] if footnote else text
    # Folding would turn a raised, lowered or circled digit into one of the number's own.
    if not body.isascii() and any(unicodedata.category(character) == "No" for character in body):
        return _STRAY
    folded = _in_western_digits(fold(body))
    if not folded:
        return _STRAY if footnote else CellNumber()
    if _MISSING_MARK.fullmatch(folded) or folded.removesuffix(".0") in publishers.JAM_VALUES:
        # A series can break in a year that has no figure.
        series_break = folded[0] == ":" and publishers.read_flag(folded[1:].strip()).series_break
        return CellNumber(mark=Message("mark.shown", text=_mark_alone(text)), series_break=series_break)
    found = _MARKED_NUMBER.fullmatch(folded) if len(folded) < _LONGEST else None
    parts = _split_digits(found["digits"], decimal) if found else None
    if not found or not parts:
        return _first_of_pair(text, decimal) or _STRAY
    whole, fraction, proves = parts
    value = float(f"{whole or 0}.{fraction or 0}{found['exponent'] or ''}")
    if value > _LARGEST:
        return _STRAY
    flag = _flag(found, text[len(body) :])
    return CellNumber(
        value=-value if found["sign"] in ("-", "−") else value,
        decimals=min(30, max(0, len(fraction) - int((found["exponent"] or "e0")[1:]))),
        mark=flag.mark,
        doubt=int(flag.is_doubted),
        series_break=flag.series_break,
        percent=bool(found["percent"]),
        proves=proves,
        unsure=found["digits"][-4] if _EITHER_WAY.fullmatch(found["digits"]) else "",
    )


def has_value(text: str) -> bool:
    return not np.isnan(read_cell(text).value)


def is_figure(cell: str) -> bool:
    """Whether the cell holds a number, or a mark that stands for one."""
    if _PLAIN_NUMBER.fullmatch(cell):
        return True
    return bool(cell) and (not read_cell(cell).stray or bool(_STARTS_WITH_FIGURE.match(cell)))


def _in_western_digits(text: str) -> str:
    if text.isascii():
        return text
    return "".join(str(unicodedata.decimal(sign, sign)) for sign in text.translate(_ARABIC_MARKS))


def _flag(number: re.Match[str], footnote: str) -> publishers.Flag:
    flag = publishers.read_flag((number["flag"] or "").strip())
    if number["open"]:
        return publishers.Flag(Message("mark.in_brackets"), True, flag.series_break)
    if footnote and not flag.mark:
        return publishers.Flag(Message("mark.flagged", flag=footnote.strip()))
    return flag


def _first_of_pair(text: str, decimal: str) -> CellNumber | None:
    pair = re.fullmatch(PAIRED, text)
    if not pair or (first := read_cell(pair["figure"], decimal)).stray:
        return None
    return first._replace(mark=first.mark or Message("mark.flagged", flag=text[pair.end("figure") :].strip()))


def _mark_alone(text: str) -> str:
    return re.split(" [-–] ", text)[0]


def _split_digits(digits: str, decimal: str) -> tuple[str, str, str] | None:
    """The whole part, the fraction, and the decimal mark that they prove."""
    if _EITHER_WAY.fullmatch(digits):
        return (
            (digits[:-4], digits[-3:], "") if digits[-4] == decimal else (digits[:-4] + digits[-3:], "", "")
        )
    last = max(".,", key=digits.rfind)
    whole, fraction, proves = digits, "", ""
    if digits.count(last) == 1:
        (whole, fraction), proves = digits.split(last), last
    elif last in digits:
        proves = "." if last == "," else ","
    if (whole and not whole.isdigit() and not _GROUPED.fullmatch(whole)) or (
        fraction and not fraction.isdigit()
    ):
        return None
    return re.sub(r"\D", "", whole), fraction, proves
