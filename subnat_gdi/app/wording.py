"""The language of the screens, which have no flags or keys, and numbers as that language writes them."""

import re
import unicodedata

from babel.numbers import get_decimal_symbol, get_group_symbol

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Language, Message, Words

_FIRST_VALUE = re.compile(r"\{(\w+)")
_EXAMPLE = 1_500_000.5


class ScreenLanguage(Language):
    """A message's remedies are buttons here, and its advice on what to type in a terminal is left out."""

    def say(self, words: Words) -> str:
        return words if isinstance(words, str) else self.statement(words)

    def opening(self, words: Words) -> str:
        """A sentence with a capital, unless it begins with the user's own text, such as a file's name."""
        if isinstance(words, str):
            return words
        text, values = self.sentence(words), words.values
        first = _FIRST_VALUE.match(self.form(words.code, values.get("count")))
        return text if first and isinstance(values[first[1]], str) else text[:1].upper() + text[1:]

    def typed(self, number: float) -> str:
        """A number as it stands in a field."""
        return self.number(number, ",.15g" if number != round(number) else ",.0f")

    def read_number(self, text: str) -> int | float:
        """A mark that could be meant in two ways is refused, and never guessed at.

        >>> ScreenLanguage("es").read_number("1.500.000"), ScreenLanguage("ar").read_number("١٬٥٠٠٫٥")
        (1500000, 1500.5)
        """
        point, group = get_decimal_symbol(self.locale), get_group_symbol(self.locale)
        digits = "".join(str(unicodedata.decimal(letter, letter)) for letter in text.strip())
        digits = digits.replace("٫", point).replace("٬", group).replace("−", "-").replace("\u200e", "")
        marks = rf"[\s{re.escape(group)}]"
        whole = rf"\d*|[1-9]\d{{0,2}}(?:{marks}\d{{2,3}})*{marks}\d{{3}}"
        found = re.fullmatch(rf"(-?(?:{whole}))(?:{re.escape(point)}(\d+))?", digits)
        if not found or not any(map(str.isdigit, digits)):
            raise InputError(Message("app.not_a_number", text=text, example=self.typed(_EXAMPLE)))
        value = float(f"{re.sub(marks, '', found[1])}.{found[2] or 0}")
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
