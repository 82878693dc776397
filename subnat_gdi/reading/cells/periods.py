"""Years, quarters, months and dates: how they are written."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache, lru_cache
from itertools import product
from typing import Literal, NamedTuple

from subnat_gdi.text.names import fold, slug
from subnat_gdi.text.vocabulary import cut, languages, meanings, means, without

YEAR = r"(?:19|20)\d\d(?:[-–/](?:(?:19|20)\d\d|\d\d))?"
Part = Literal["year", "half", "quarter", "month", "months", "day"]

# Thailand counts its years from 543 BC.
_ONE_YEAR = re.compile(r"(?<!\d)(?:(?:19|20)\d\d|25[3-8]\d)(?!\d)")
_SPAN = re.compile(r"((?:19|20)\d\d)(?: ?[-–—/_] ?| to )(?:19|20)?(\d\d)")
_MARK = re.compile(
    r"(?<=\d{4})\s*(?:[*†‡]+|⁽?[⁰¹²³⁴-⁹]+[⁾)]?| \d\)|[per]|pr|rev"
    r"|\((?:[a-z*]|\d|prov\w*\.?|prel\w*\.?|est\w*\.?)\)|\[(?:[a-z]|YR\d{4})\])$",
    re.IGNORECASE,
)
_YEAR_SIGNS = re.compile(r"^(?:fy|cy|yr?)(?=\W?\d)|(?<=\d{4})(?:年度?|년| ?г\.?| ?р\.|jj00|\.0+$)")
_ORDINAL = r"(?:第|de )?(?P<number>\d{1,2}|iv|i{1,3})(?:st|nd|rd|th|er|e|eme|o|a|do|ro|to)?"
_SIGNS_OF_PARTS: dict[Part, str] = {
    "quarter": "q|t|k|kw|tw",
    "half": "h|s|sem|semester|semestre|half|halbjahr",
    "month": "m|mm|月|월",
}
_PARTS_IN_YEAR = {"year": 1, "half": 2, "quarter": 4, "month": 12, "months": 12, "day": 12}
# Two or three months' names, each perhaps with its year: Ene-Mar, nov-dez-jan 2020, Apr 2019 to Mar 2020.
_RUN = re.compile(
    r"(?:(?P<before>\d{4})_)?(?P<first>[^\W\d_]{3,})(?:_\d{2}|_\d{4})?(?:_[^\W\d_]+)?"
    r"_(?P<last>[^\W\d_]{3,})(?:_de)?(?:_(?P<after>\d{2}|\d{4}))?"
)
_UP_TO = re.compile(r"(?:[-–/]| to| [aà]) ?[^\W\d_]{3}")
_ENGLISH_MONTHS = "january february march april may june july august september october november december"
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
QUARTERS = {numeral.upper(): f"Q{number}" for numeral, number in _ROMAN.items()}
_LONGEST = 60
_PROVISIONAL = r"(?:prel\.|prov\.|preliminary|provisional|sơ bộ)"
# What may stand by a year inside a heading: 2013(r), 2020 [YR2020], 2021², Prel. 2016.
_MARK_IN_HEADING = re.compile(
    r"(?<=\d{4})(?: ?\((?:[a-zA-Z*]|\d|prov\w*\.?|rev\.?)\)| ?\[(?:[a-z]|YR\d{4})\]|[¹²³⁴-⁹]+)"
    r"| ?\([EPRepr]\)(?= \d{4})"
    rf"|(?i:\b{_PROVISIONAL} (?=\d{{4}})|(?<=\d{{4}}) {_PROVISIONAL})"
)
# The year of some prices, or the base of an index, dates nothing.
_BASE_YEAR = re.compile(
    r"(?i)(?:\b(?:constante?s?|konstan|base|precios|prix|preços|prezzi)(?: del?)? )(?:19|20)\d\d"
    r"|(?:19|20)\d\d(?= ?(?:prices|ppp\b|ppa\b|international|dollars|us ?[d$]|\$|= ?100))"
)
# Days since the end of 1899, from 1982 to 2036. A quarter written as 20191 has five digits too.
_DAY_NUMBER, _DAY_ZERO = re.compile(r"[34]\d{4}"), date(1899, 12, 30)


class Period(NamedTuple):
    """`number` is that of the half, quarter or month; for a span of years, its last two digits.

    A run of months, such as a moving quarter, goes by the year and number of its middle month.
    """

    year: int
    part: Part = "year"
    number: int = 0
    label: str = ""
    mark: str = ""
    day: int = 0

    @property
    def order(self) -> tuple[int, ...]:
        if self.part == "year":
            # 2001-02 may be a span or a month, and falls in the same place either way.
            return self.year, self.number, 0, _PARTS_IN_YEAR["month"]
        parts = _PARTS_IN_YEAR[self.part]
        return self.year, (self.number - 1) * 12 // parts + 1, self.day, parts


@cache
def _month_names(language: str, widths: tuple[str, ...] = ("wide", "abbreviated")) -> dict[str, int]:
    if language == "en":
        # Most tables need no other, and the others take long to load.
        names = _ENGLISH_MONTHS.split()
        return {x: n for n, name in enumerate(names, 1) for x in (name, name[:3])[: len(widths)]}
    from babel import Locale, localedata
    from babel.dates import get_month_names

    code = {"sh": "hr", "tl": "fil"}.get(language, language)
    if not localedata.exists(code):
        return {}
    forms = product(widths, ("format", "stand-alone"))
    tables = [get_month_names(width, context, Locale(code)) for width, context in forms]  # type: ignore[arg-type]
    months = {slug(name): month for table in tables for month, name in table.items()}
    return {name: month for name, month in months.items() if len(name) > 2 or not name.isascii()}


def _month(word: str, language: str | None) -> int | None:
    """The month that a word names in one language or, with none, in the first language that has it."""
    key = slug(word)
    if not key or meanings(word):
        return None
    tried = [language] if language else ["en", *languages()]
    return next((_month_names(one)[key] for one in tried if key in _month_names(one)), None)


def _part_of_year(text: str, language: str | None = None) -> tuple[Part, int] | None:
    """The half, quarter or month that a text without a year names."""
    rest = without(text, "quarter")
    words = slug(rest).replace("_", " ")
    for part, signs in _SIGNS_OF_PARTS.items():
        sign = "" if part == "quarter" and rest != text else f"(?:{signs})"
        found = re.fullmatch(f"{sign} ?{_ORDINAL}", words) or re.fullmatch(f"{_ORDINAL} ?{sign}", words)
        if found:
            number = _ROMAN.get(found["number"]) or int(found["number"])
            return (part, number) if 0 < number <= _PARTS_IN_YEAR[part] else None
    month = _month(text, language) if re.fullmatch(r"\S+(?: \d+)?", words) else None
    return ("month", month) if month else None


def _run_of_months(text: str, language: str | None) -> Period | None:
    """A year before the months is that of the middle one, and a year after them that of the last.

    >>> _run_of_months("2010 Nov-Ene", None)[:3], _run_of_months("Nov 2019 - Jan 2020", None)[:3]
    ((2010, 'months', 12), (2019, 'months', 12))
    """
    found = _RUN.fullmatch(slug(without(text, "quarter"))) if _UP_TO.search(text) else None
    if not found or not (first := _month(found["first"], language)):
        return None
    if not (last := _month(found["last"], language)):
        return None
    carried, middle = divmod(last - 1 - (last - first) % 12 // 2, 12)
    year = _in_full(found["after"]) + carried if found["after"] else int(found["before"] or 0)
    return Period(year, "months", middle + 1)


def is_part_of_year(text: str, language: str | None = None) -> bool:
    """Whether the text names a half, quarter, month or run of months without its year.

    >>> [is_part_of_year(text) for text in ("Q1", "enero", "Trimestre IV", "Rural")]
    [True, True, True, False]
    """
    if len(text) >= _LONGEST:
        return False
    run = _run_of_months(text, language)
    return run.year == 0 if run else _part_of_year(fold(text), language) is not None


@lru_cache(maxsize=4096)
def read_period(text: str, language: str | None = None, month_first: bool = False) -> Period | None:
    """The period that the whole text names.

    Parameters
    ----------
    text
        Such as 2019-20, 2023T4, "avril 2020", 31/12/2019 or 2021*.
    language
        That of the months' names; any, if it is not given.
    month_first
        Whether 01/02/2020 is in January.

    >>> read_period("2023T4")[:3], read_period("avril 2020")[:3], read_period("2021*")[:5]
    ((2023, 'quarter', 4), (2020, 'month', 4), (2021, 'year', 0, '2021', '*'))
    """
    if len(text) > _LONGEST or not re.search(r"\d\d", text):
        return None
    mark = _MARK.search(text)
    label = (text[: mark.start()] if mark else text).strip()
    folded = _YEAR_SIGNS.sub(" ", fold(label)).strip()
    period = _span(folded) or _date(folded, language, month_first) or _year_and_part(folded, language)
    if not period and (run := _run_of_months(folded, language)) and _ONE_YEAR.fullmatch(str(run.year)):
        period = run
    return period and period._replace(
        label=label, mark=mark[0].strip() if mark and "YR" not in mark[0] else ""
    )


def is_period(text: str) -> bool:
    return (read_period(text) or read_period(text, month_first=True)) is not None


def _span(text: str) -> Period | None:
    found = _SPAN.fullmatch(text)
    if not found:
        return None
    year, end = int(found[1]), int(found[2])
    if 0 < end <= min(12, year % 100) and len(text) < len("2019-2020"):
        return Period(year, "month", end)
    return Period(year, "year", end if end > year % 100 else end + 100)


def _date(text: str, language: str | None, month_first: bool) -> Period | None:
    if found := re.fullmatch(r"(\d{4})\D{1,2}(\d\d?)\D{1,2}(\d\d?)[日일]?", text):
        year, month, day = found.groups()
    elif found := re.fullmatch(r"(\w+)\W+(?:de )?(\w+)\W+(?:de )?(\d\d|\d{4})", text):
        day, month, year = found.groups()
        if not day.isdecimal() or (month_first and month.isdecimal()):
            day, month = month, day
    else:
        return None
    if not day.isdecimal() or not 0 < int(day) <= 31 or (len(year) > 2 and not _ONE_YEAR.fullmatch(year)):
        return None
    number = int(month) if month.isdecimal() else _month(month, language)
    return Period(_in_full(year), "day", number, day=int(day)) if number and number <= 12 else None


def _in_full(year: str) -> int:
    # POSIX's rule for years of two digits.
    return int(year) if len(year) > 2 else int(year) + (1900 if int(year) > 68 else 2000)


def _year_and_part(text: str, language: str | None) -> Period | None:
    found = _ONE_YEAR.search(text)
    if not found:
        # A spreadsheet writes a month as Dec-19.
        short = re.fullmatch(r"([^\W\d_]{3,})\W{1,2}(\d\d)", text)
        month = _month(short[1], language or "en") if short else None
        return Period(_in_full(short[2]), "month", month) if short and month else None
    year = int(found[0])
    rest = re.sub(r" (?:de|del|of)$", "", cut(text, *found.span())).strip("() ")
    if not without(rest, "year"):
        return Period(year)
    if rest.isdecimal():
        return Period(year, "month", int(rest)) if len(rest) < 3 and 0 < int(rest) <= 12 else None
    part = _part_of_year(rest, language)
    return Period(year, *part) if part else None


def find_period(heading: str) -> tuple[str, str] | None:
    """The last period in a heading, and the heading without it.

    >>> find_period("le_f_2022"), find_period("Males 2019-20 (%)"), find_period("Paro 2023T4 Mujeres")
    (('2022', 'le_f'), ('2019-20', 'Males (%)'), ('2023T4', 'Paro Mujeres'))
    >>> find_period("Male Prel. 2016"), find_period("Mujeres - Octubre(R) 2024")
    (('2016', 'Male'), ('Octubre 2024', 'Mujeres'))
    >>> find_period("Pay 2019 (2011 prices)"), find_period("Income (constant 2017 PPP$)")
    (('2019', 'Pay (2011 prices)'), None)
    """
    if not _ONE_YEAR.search(heading):
        return None
    if (whole := read_period(heading)) and not _has_short_foreign_month(whole):
        return whole.label, ""
    heading = _MARK_IN_HEADING.sub("", heading)
    masked = _BASE_YEAR.sub(lambda found: "x" * len(found[0]), heading)
    parts = list(re.finditer(r"[^\W_]+\**", heading))
    for last in reversed(range(len(parts))):
        for first in range(max(0, last - 2), last + 1):
            start, end = parts[first].start(), parts[last].end()
            period = read_period(heading[start:end]) if _ONE_YEAR.search(masked, start, end) else None
            if period and _is_unmistakable(period):
                return period.label, cut(heading, start, end)
    return None


def _has_short_foreign_month(period: Period) -> bool:
    word = slug(re.sub(r"\d", " ", period.label))
    if period.part != "month" or len(word) < 3 or word in _month_names("en"):
        return False
    return not any(word in _month_names(language, ("wide",)) for language in languages())


def _is_unmistakable(period: Period) -> bool:
    """Within a heading, a number or a short word beside a year more often belongs to the indicator."""
    if period.part == "year":
        return period.label[0].isdigit() or not re.search(r"[\W_]", period.label)
    if period.part == "month":
        return bool(
            re.search(r"[^\W\d_]{3}|\d{4}[M.-]\d\d$|月|월", period.label)
        ) and not _has_short_foreign_month(period)
    if period.part == "months":
        return True
    if period.part == "day":
        return re.fullmatch(r"\d+([-./])\d+\1\d+|\d\d?\.? [^\W\d_]{4,} \d{4}", period.label) is not None
    return re.search(r"[Qq][1-4]|\d{4}[A-Z]\d|[^\W\d_]{4}", period.label) is not None


def are_day_numbers(heading: str, texts: Iterable[str]) -> bool:
    """Whether a column holds dates that a spreadsheet saved without their format."""
    return means(heading, "period", "year") and all(map(_DAY_NUMBER.fullmatch, texts))


def as_periods(heading: str, texts: Iterable[str], dates: str | None = None) -> list[str]:
    """A column's periods, without what a spreadsheet or a code has done to them.

    `dates` says whether the day or the month comes first. Dates are then written in ISO's way.

    >>> as_periods("Year", ["2,020", "2021.0", "2022: 2022"]), as_periods("Date", ["44196"])
    (['2020', '2021', '2022'], ['2020-12-31'])
    >>> as_periods("Date", ["01/02/2020"], "month_first")
    ['2020-01-02']
    """
    plain = [re.sub(r"(?<=^[12])\W(?=[09]\d\d$)|\.0+$|(?<=\d): .*", "", text) for text in texts]
    if are_day_numbers(heading, filter(None, plain)):
        return [text and (_DAY_ZERO + timedelta(int(text))).isoformat() for text in plain]
    return [_in_iso(text, dates == "month_first") for text in plain] if dates else plain


def _in_iso(text: str, month_first: bool) -> str:
    found = read_period(text, month_first=month_first)
    return f"{found.year}-{found.number:02}-{found.day:02}" if found and found.day else text
