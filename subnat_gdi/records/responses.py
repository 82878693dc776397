"""What a record's cell means. In Stata and SPSS files a cell has a code and a label, and either names it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.text.names import fold, unpadded
from subnat_gdi.text.vocabulary import means

# Joins a label to its code in one cell, so that both pass through the engine.
_JOINER = "\x1f"
# Stata has 27 ways to say "no value": a point, and .a to .z.
_STATA_MISSING = re.compile(r"\.[a-z]?")
_NO_ANSWER = frozenset({"", "..", "na", "n/a", "#n/a", "<na>", "nan", "null"})
_CODE_PREFIX, _LABEL_PREFIX = "code:", "label:"


@dataclass(frozen=True)
class Response:
    """`text` is the cell, or its label if it has one, and then `code` is what the file stores."""

    text: str
    code: str = ""

    @classmethod
    def unpacked(cls, cell: str) -> "Response":
        text, _, code = cell.partition(_JOINER)
        return cls(" ".join(text.split()), code)

    @property
    def packed(self) -> str:
        return f"{self.text}{_JOINER}{self.code}"

    @property
    def shown(self) -> str:
        return f"{self.code} = {self.text}" if self.code else self.text

    @property
    def is_blank(self) -> bool:
        return not self.text or _STATA_MISSING.fullmatch(self.text) is not None

    @property
    def is_no_answer(self) -> bool:
        return self.is_blank or fold(self.text) in _NO_ANSWER or means(self.text, "missing", "no_answer")

    @property
    def declines(self) -> bool:
        """Whether it is "don't know", "refused" or the like, which some surveys keep in a base."""
        return means(self.text, "no_answer")

    @property
    def is_yes(self) -> bool:
        return means(self.text, "yes")

    @property
    def has_numeric_code(self) -> bool:
        """Stata's own missing values are labelled under a letter."""
        return self.code.lstrip("-")[:1].isdigit()

    def has_text(self, value: str) -> bool:
        return unpadded(self.text) == unpadded(value)

    def has_code(self, value: str) -> bool:
        return unpadded(self.code or self.text) == unpadded(value)


def named_by(value: str, answers: Iterable[Response], column: str) -> set[Response]:
    """The answers that a value typed by the user stands for.

    >>> answers = [Response("Rural", "1"), Response("Urban", "2")]
    >>> named_by("02", answers, "area") == named_by("urban", answers, "area") == {answers[1]}
    True
    """
    code, label = value.removeprefix(_CODE_PREFIX), value.removeprefix(_LABEL_PREFIX)
    by_code = {answer for answer in answers if answer.has_code(code)}
    by_text = {answer for answer in answers if answer.has_text(label)}
    only_by_code, only_by_text = by_code - by_text, by_text - by_code
    if only_by_code and only_by_text:
        meanings = sorted(answer.shown for answer in only_by_code | only_by_text)
        raise InputError(Message("records.code_or_label", value=value, column=column, meanings=meanings))
    return by_code | by_text


def named_by_any(values: Iterable[str], answers: Iterable[Response], column: str) -> set[Response]:
    return {answer for value in values for answer in named_by(value, answers, column)}
