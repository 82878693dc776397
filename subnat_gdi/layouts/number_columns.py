"""A table's columns as numbers: their decimal mark, their flags, and the cells that are none."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from subnat_gdi.arrays import Array, map_in_threads
from subnat_gdi.errors import InputError
from subnat_gdi.layouts import flags as publishers
from subnat_gdi.layouts.numbers import CHARACTERS_SHOWN, Reading, read_cell
from subnat_gdi.messages import Location, Message, Notes, Remedy
from subnat_gdi.study import Table
from subnat_gdi.text.names import fold

_PLAIN = r"^[0-9]{1,18}(\.[0-9]{1,30})?$"
# Plain numbers whose point cannot be a thousands separator.
_PLAIN_DECIMAL = r"^(?:0|[0-9]{4,})\.[0-9]+$|^[0-9]+\.(?:[0-9]{1,2}|[0-9]{4,})$"
# A mark before three digits, of any script.
_THREE_PLACES = r"[.,．，][^\x00-\x2f\x3a-\x7f]{3}"


class _PlainFigures(NamedTuple):
    """A column's cells that are digits with at most a point, which need no reading one by one."""

    values: Array
    decimals: Array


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

    def read(
        self, column: str, *, whole_numbers: bool, flags: str | None = None, margins: str | None = None
    ) -> pd.DataFrame:
        """A frame of value and decimals, with mark, doubt and series_break where any cell has a mark.

        Parameters
        ----------
        column
            The column of figures.
        whole_numbers
            Whether they count people, which bears on what 1,234 means.
        flags
            The column of their flags, such as SDMX's OBS_STATUS.
        margins
            The column of their margins of error, which alone shows that a median is a band's edge.
        """
        text = self._declared_marks_applied(column)
        frame = self._parse(column, text, whole_numbers)
        if flags:
            frame = _with_flags(frame, self.cells[flags])
        if margins:
            is_open = self.cells[margins].isin(publishers.OPEN_BAND_MARGINS).to_numpy()
            frame = _withheld(frame, is_open & frame["value"].notna().to_numpy(), Message("mark.open_band"))
        return self._without_negatives(column, frame, whole_numbers)

    def _parse(self, column: str, text: pd.Series, whole_numbers: bool) -> pd.DataFrame:
        ahead = self._read_ahead
        values, decimals = ahead.pop(column) if column in ahead else self._plain_figures(column)
        odd = np.isnan(values) & (text != "").to_numpy()
        may_have_thousands = text[odd | (decimals >= 3)].str.contains(_THREE_PLACES).any()
        decimal: str = self.table.decimal or "."
        if may_have_thousands and not self.table.decimal:
            decimal = self._decimal_mark(column, text, whole_numbers)
        if decimal == ",":
            odd |= decimals > 0
        frame = pd.DataFrame({"value": values, "decimals": decimals}, copy=False)
        if not odd.any():
            return frame
        codes, distinct = pd.factorize(text[odd])
        readings = pd.DataFrame([_read_figure(cell, decimal) for cell in distinct])
        frame.loc[odd, "value"] = readings["value"].to_numpy()[codes]
        frame.loc[odd, "decimals"] = readings["decimals"].to_numpy(np.int8)[codes]
        if readings["mark"].any():
            frame = _with_marks(frame, odd, readings["mark"].fillna("").to_numpy()[codes])
            frame.loc[odd, "doubt"] = readings["doubt"].to_numpy()[codes]
            frame.loc[odd, "series_break"] = readings["series_break"].to_numpy(dtype=int)[codes]
        if readings["percent"].any():
            self.percent_columns.add(column)
        self._report_strays(column, text[odd][readings["stray"].to_numpy()[codes]], frame["value"].count())
        return frame

    @cached_property
    def _read_ahead(self) -> dict[str, _PlainFigures]:
        figures = map_in_threads(self._plain_figures, self.columns, rows=len(self.cells))
        return dict(zip(self.columns, figures, strict=True))

    def _plain_figures(self, column: str) -> _PlainFigures:
        text = pa.array(self._declared_marks_applied(column))
        is_plain = pc.match_substring_regex(text, _PLAIN)
        point = np.asarray(pc.find_substring(text, "."))
        decimals = np.where(
            np.asarray(is_plain) & (point >= 0), np.asarray(pc.binary_length(text)) - point - 1, 0
        )
        values = np.array(pc.if_else(is_plain, text, None).cast(pa.float64()), dtype=float)
        return _PlainFigures(values, decimals.astype(np.int8))

    def _declared_marks_applied(self, column: str) -> pd.Series:
        text = self.cells[column]
        for declared, meaning in ((self.table.missing, "missing"), (self.table.zero, "0")):
            if declared:
                text = text.mask(text.str.casefold().isin([fold(mark) for mark in declared]), meaning)
        return text

    @cached_property
    def _proved_by_table(self) -> set[str]:
        return set().union(*(_evidence(self.cells[column])[0] for column in self.columns))

    def _decimal_mark(self, column: str, text: pd.Series, whole_numbers: bool) -> str:
        proved, unsure = _evidence(text)
        if not unsure:
            return "."
        if self.separator is None and "." in unsure:
            # A workbook stores true numbers with a point, whatever its text cells use.
            proved = proved | {"."}
        if not proved and whole_numbers and "." not in unsure:
            # Nobody counts people to three decimals with a comma.
            proved = {"."} if self._proved_by_table != {","} else set()
        proved = proved or self._proved_by_table
        is_usual_point = set(unsure) == {"."} and self.separator != ";" and not whole_numbers
        if not proved and is_usual_point and not _runs_into_thousands(text):
            proved = {"."}
        if len(proved) == 1:
            return next(iter(proved))
        example = next(iter(unsure.values()))
        at = Location(self.label, text.index[text == example][0], column)
        remedies = [
            Remedy(Message("number.it_is", number=_digits(example, mark)), {"table.decimal": mark})
            for mark in ".,"
        ]
        raise InputError(Message("number.ambiguous", at=at, remedies=remedies, text=example))

    def _report_strays(self, column: str, strays: pd.Series, readable: int) -> None:
        if strays.empty:
            return
        at = Location(self.label, column=column)
        cells = [
            Message("number.cell", text=cell[:CHARACTERS_SHOWN], row=row) for row, cell in strays[:5].items()
        ]
        if len(strays) > len(cells):
            cells.append(Message("list.more", count=len(strays) - len(cells)))
        if len(strays) <= readable:
            self.notes.warn(Message("number.strays", at=at, cells=cells))
            return
        words = strays.unique().tolist()
        missing = [*self.table.missing, *words] if len(words) <= len(cells) else ...
        remedy = Remedy(Message("number.words_are_missing"), {"table.missing": missing})
        problem = Message(
            "number.text_column", remedies=[remedy], name=self.label, column=column, cells=cells
        )
        raise InputError(problem)

    def _without_negatives(self, column: str, frame: pd.DataFrame, whole_numbers: bool) -> pd.DataFrame:
        negative = (frame["value"] < 0).to_numpy()
        if not negative.any():
            return frame
        if self.table.negative == "missing":
            return _withheld(frame, negative, Message("mark.negative"))
        if self.table.negative == "caution" and not whole_numbers:
            frame = _with_marks(frame, negative, Message("mark.in_brackets"))
            return frame.assign(value=frame["value"].abs(), doubt=frame["doubt"].mask(negative, 1))
        row, cell = next(iter(self.cells[column][negative].items()))
        at = Location(self.label, row, column)
        remedies = [Remedy(Message("number.negatives_are_missing"), {"table.negative": "missing"})]
        if whole_numbers:
            raise InputError(Message("number.negative_count", at=at, remedies=remedies, text=cell))
        remedies.append(Remedy(Message("number.negatives_are_small"), {"table.negative": "caution"}))
        raise InputError(Message("number.negative", at=at, remedies=remedies, text=cell))


def _read_figure(text: str, decimal: str) -> Reading:
    """A cell that is known to stand for a figure. Elsewhere, 85+ would be an age."""
    reading = read_cell(text, decimal)
    if reading.stray and re.match(publishers.OPEN_BAND_FIGURE, text):
        return Reading(mark=Message("mark.open_band"))
    return reading


def _digits(text: str, decimal: str) -> float:
    value = read_cell(text, decimal).value
    return int(value) if value.is_integer() else value


def _evidence(text: pd.Series) -> tuple[set[str], dict[str, str]]:
    """The decimal marks that the cells prove, and an example of each kind of unsure cell."""
    plain, sure = text.str.match(_PLAIN), text.str.contains(_PLAIN_DECIMAL)
    proved = {"."} if sure.any() else set()
    pointed = text[plain & ~sure & text.str.contains(".", regex=False)]
    unsure = {".": pointed.iloc[0]} if len(pointed) else {}
    for cell in text[~plain].unique():
        reading = read_cell(cell)
        proved.add(reading.proves)
        unsure.setdefault(reading.unsure, cell)
    unsure.pop("", None)
    return proved - {""}, unsure


def _runs_into_thousands(text: pd.Series) -> bool:
    """Whether figures such as 870 stand beside ones such as 1.020, which would be far smaller as decimals."""
    hundreds = text[text.str.fullmatch(r"[1-9][0-9]{2}")].astype(float)
    pointed = text[text.str.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}")].astype(float)
    return hundreds.max() > 10 * pointed.median() and not text.str.fullmatch("[0-9]{4,}").any()


def _with_marks(frame: pd.DataFrame, where: Array, marks: Message | Array) -> pd.DataFrame:
    if "mark" not in frame:
        frame = frame.assign(mark=pd.Series("", frame.index, dtype=object), doubt=0, series_break=0)
    column = frame["mark"].to_numpy(copy=True)
    column[where] = marks
    return frame.assign(mark=pd.Series(column, frame.index, dtype=object))


def _withheld(frame: pd.DataFrame, where: Array, reason: Message) -> pd.DataFrame:
    if not where.any():
        return frame
    return _with_marks(frame, where, reason).assign(value=frame["value"].mask(where))


def _with_flags(frame: pd.DataFrame, flags: pd.Series) -> pd.DataFrame:
    codes, distinct = pd.factorize(flags)
    meanings = pd.DataFrame([publishers.read_flag(flag, str(flags.name)) for flag in distinct]).take(codes)
    flagged = meanings["mark"].notna().to_numpy()
    if not flagged.any():
        return frame
    # A caution in the cell itself outranks a milder flag.
    shown = flagged & (frame["doubt"] == 0).to_numpy() if "doubt" in frame else flagged
    frame = _with_marks(frame, shown, meanings["mark"].to_numpy()[shown])
    return frame.assign(
        doubt=frame["doubt"] | meanings["is_doubted"].to_numpy(dtype=int),
        series_break=frame["series_break"] | meanings["series_break"].to_numpy(dtype=int),
    )
