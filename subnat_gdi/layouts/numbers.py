"""Cells to numbers, keeping publishers' marks as the reason for a missing or doubted value."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from subnat_gdi.errors import InputError, listing
from subnat_gdi.messages import Notes
from subnat_gdi.panel.model import CAUTION, doubted
from subnat_gdi.study import Table
from subnat_gdi.text.names import fold

_MISSING_MARK = re.compile(
    r"[*.…:\-–—@#†?x]+|\(?[xsdzcn]\)?|\(?n[./ ]?[ard]\.?\)?|s[./]?[dio]\.?|:\s*[a-z]{1,3}|nan|null|none"
    r"|#(n/a|div/0!|value!|ref!|num!)|not (available|applicable|reported)|suppressed|missing|no data"
)
_MARKED_NUMBER = re.compile(
    r"(?P<open>[(\[])? ?(?:[$€£₹¥]|rs\.? )? ?(?P<sign>[-−+])?"
    r"(?P<digits>\d(?:[\d.,'’ ]*\d)?\.?|[.,]\d+)(?P<exponent>e[-+]?\d{1,3})?"
    r" ?(?P<percent>%)? ?[$€£₹]?(?(open)[)\]])(?P<flag> ?[*†‡]+| ?(?!bn)[bdefprsu]{1,3})?"
)
_GROUPED = re.compile(r"\d{1,3}(?:([.,'’ ])\d{2,3})?(?:\1\d{2,3})*(?<=\d{3})")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_PLAIN = r"^[0-9]{1,18}(\.[0-9]{1,30})?$"
# Plain numbers whose point cannot be a thousands separator.
_PLAIN_DECIMAL = r"^(0|[0-9]{4,})\.[0-9]+$|^[0-9]+\.([0-9]{1,2}|[0-9]{4,})$"
_LARGEST = 1e30
_FOOTNOTE = re.compile(r"⁽?[⁰¹²³⁴-⁹]+[⁾)]?$")
_ARABIC_MARKS = str.maketrans("٫٬٪", ".’%")


class Reading(NamedTuple):
    value: float = np.nan
    decimals: int = 0
    mark: str = ""
    doubt: int = 0
    percent: bool = False
    stray: bool = False
    # The decimal mark that the cell proves, if any.
    proves: str = ""
    # The "." or "," of a cell such as 1,234, which reads two ways.
    unsure: str = ""


def read_cell(text: str, decimal: str = ".") -> Reading:
    """One cell. `decimal` only settles cells that read two ways.

    >>> [read_cell(text).value for text in ("1,23,456", "12,5 %", "(63.5)", "6.4 u", "NR")]
    [123456.0, 12.5, 63.5, 6.4, nan]
    """
    footnote = _FOOTNOTE.search(text)
    body = text[: footnote.start()] if footnote else text
    # Folding would turn a raised, lowered or circled digit into one of the number's own.
    if not body.isascii() and any(unicodedata.category(character) == "No" for character in body):
        return _stray(text)
    folded = fold(body).translate(_ARABIC_MARKS)
    if not folded:
        return _stray(text) if footnote else Reading()
    if _MISSING_MARK.fullmatch(folded):
        return Reading(mark=f'the publisher shows "{text}"')
    found = _MARKED_NUMBER.fullmatch(folded) if len(folded) < 60 else None
    parts = _split_digits(found["digits"], decimal) if found else None
    if not found or not parts:
        return _stray(text)
    whole, fraction, proves = parts
    value = float(f"{whole or 0}.{fraction or 0}{found['exponent'] or ''}")
    if value > _LARGEST:
        return _stray(text)
    flag = (found["flag"] or "").strip() + text[len(body) :]
    doubt = bool(found["open"]) or bool(set(flag) & set("u*†‡"))
    shown = "in brackets" if found["open"] else f'"{flag}"'
    mark = f"the publisher marks it as of low reliability ({shown})" if doubt else ""
    return Reading(
        value=-value if found["sign"] in ("-", "−") else value,
        decimals=min(30, max(0, len(fraction) - int((found["exponent"] or "e0")[1:]))),
        mark=mark or (flag and f"the publisher marks it {shown}"),
        doubt=CAUTION * doubt,
        percent=bool(found["percent"]),
        proves=proves,
        unsure=found["digits"][-4] if _EITHER_WAY.fullmatch(found["digits"]) else "",
    )


def has_value(text: str) -> bool:
    return not np.isnan(read_cell(text).value)


def _stray(text: str) -> Reading:
    return Reading(mark=f'the cell reads "{text[:40]}"', stray=True)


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


@dataclass
class NumberReader:
    """Reads the columns of one table, which share a decimal mark."""

    label: str
    cells: pd.DataFrame
    # The columns that hold figures; the others say nothing about the decimal mark.
    columns: list[str]
    separator: str | None
    table: Table
    notes: Notes
    percent_columns: set[str] = field(default_factory=set)

    def read(self, column: str, *, whole_numbers: bool) -> pd.DataFrame:
        """A frame of value and decimals, with mark and doubt where any cell has them."""
        text = self._declared_marks_applied(column)
        arrow = pa.array(text)
        plain = pc.match_substring_regex(arrow, _PLAIN)
        decimal = self._decimal_mark(column, text, whole_numbers)
        if decimal == ",":
            plain = pc.and_(plain, pc.invert(pc.match_substring(arrow, ".")))
        point = np.asarray(pc.find_substring(arrow, "."))
        values = np.array(pc.if_else(plain, arrow, None).cast(pa.float64()), dtype=float)
        decimals = np.where(point < 0, 0, np.asarray(pc.binary_length(arrow)) - point - 1)
        frame = pd.DataFrame({"value": values, "decimals": decimals})
        odd = ~np.asarray(plain) & (text != "").to_numpy()
        if odd.any():
            codes, distinct = pd.factorize(text[odd])
            readings = pd.DataFrame([read_cell(cell, decimal) for cell in distinct]).take(codes)
            for name in ["value", "decimals", *(["mark", "doubt"] if readings["mark"].any() else [])]:
                frame.loc[odd, name] = readings[name].to_numpy()
            if readings["percent"].any():
                self.percent_columns.add(column)
            self._report_strays(column, text[odd][readings["stray"].to_numpy()], frame["value"].count())
        return self._without_negatives(column, frame, whole_numbers)

    def _declared_marks_applied(self, column: str) -> pd.Series:
        text = self.cells[column]
        for declared, meaning in ((self.table.missing, "missing"), (self.table.zero, "0")):
            if declared:
                text = text.mask(text.str.casefold().isin([fold(mark) for mark in declared]), meaning)
        return text

    def _evidence(self, text: pd.Series) -> tuple[set[str], dict[str, str]]:
        """The decimal marks that the cells prove, and an example of each kind of unsure cell."""
        plain = text.str.match(_PLAIN)
        sure = text.str.contains(_PLAIN_DECIMAL.replace("(", "(?:"))
        proved = {"."} if sure.any() else set()
        pointed = text[plain & ~sure & text.str.contains(".", regex=False)]
        unsure = {".": pointed.iloc[0]} if len(pointed) else {}
        for cell in text[~plain].unique():
            reading = read_cell(cell)
            proved.add(reading.proves)
            unsure.setdefault(reading.unsure, cell)
        unsure.pop("", None)
        return proved - {""}, unsure

    @cached_property
    def _proved_by_table(self) -> set[str]:
        return set().union(*(self._evidence(self.cells[column])[0] for column in self.columns))

    def _decimal_mark(self, column: str, text: pd.Series, whole_numbers: bool) -> str:
        if self.table.decimal:
            return self.table.decimal
        if not text.str.contains(r"[.,][0-9]{3}").any():
            return "."
        proved, unsure = self._evidence(text)
        if not unsure:
            return "."
        typed = self.separator is None
        if typed and "." in unsure:
            # A workbook stores true numbers with a point, whatever its text cells use.
            proved = proved | {"."}
        if not proved and whole_numbers and "." not in unsure:
            # Nobody counts people to three decimals with a comma.
            proved = {"."} if self._proved_by_table != {","} else set()
        proved = proved or self._proved_by_table
        if not proved and set(unsure) == {"."} and self.separator != ";" and not whole_numbers:
            proved = {"."}
        if len(proved) == 1:
            return next(iter(proved))
        example = next(iter(unsure.values()))
        raise InputError(
            f'{self.label}, row {text.index[text == example][0]}, column "{column}": "{example}" is '
            "ambiguous: its mark could separate thousands or decimals. Say which is the decimal mark, with "
            '--decimal . or --decimal , (decimal = "," in a study).'
        )

    def _report_strays(self, column: str, strays: pd.Series, readable: int) -> None:
        if strays.empty:
            return
        places = listing((f'"{cell[:40]}" in row {row}' for row, cell in strays.items()), 5)
        if len(strays) > readable:
            raise InputError(
                f'{self.label}, column "{column}" holds text where numbers belong: {places}. Put numbers '
                "there or, in a study, list these words under missing = [...], or only the columns that you "
                "want under [table.columns]."
            )
        self.notes.warn(f'{self.label}, column "{column}": not a number, so taken as missing: {places}.')

    def _without_negatives(self, column: str, frame: pd.DataFrame, whole_numbers: bool) -> pd.DataFrame:
        negative = (frame["value"] < 0).to_numpy()
        if not negative.any():
            return frame
        if self.table.negative == "missing":
            frame = doubted(frame, negative, "the cell is negative", 0)
            return frame.assign(value=frame["value"].mask(negative))
        if self.table.negative == "caution" and not whole_numbers:
            reason = "the publisher marks it as of low reliability (in brackets)"
            return doubted(frame.assign(value=frame["value"].abs()), negative, reason)
        row, cell = next(iter(self.cells[column][negative].items()))
        brackets = "" if whole_numbers else ', or negative = "caution" if they are bracketed small samples'
        raise InputError(
            f'{self.label}, row {row}, column "{column}": {cell} is negative, and '
            f"{'a count or population' if whole_numbers else 'a figure compared as a ratio'} cannot be. "
            f'Correct it, or in a study set negative = "missing" if such cells mean "no data"{brackets}.'
        )
