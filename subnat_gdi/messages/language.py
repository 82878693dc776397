"""Turns messages into words.

A placeholder takes Python's formats for numbers, which come out with the language's own marks, and these:

    {names:list}  {names:quoted}   a, b and c, with or without quotation marks; `list5` shows at most five
    {names:or}  {names:commas}     a, b or c; a, b, c
    {parts:sentences}              one after another
    {thing:cap}                    with its first letter a capital
    {amount:words}                 500 billion, never broken across lines

An entry states what is so, and names no flag or key. Any advice on what to type is an entry of its own, under
"typed." and the same code, so that a screen with buttons can go without it.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cache, cached_property
from gettext import c2py
from math import isfinite, isnan
from numbers import Number
from string import Formatter
from typing import Any

from subnat_gdi.messages.catalogue import ENGLISH_CODE, Forms, read_catalogue
from subnat_gdi.messages.message import Country, Location, Message, Remedy, Words
from subnat_gdi.messages.remedies import as_flags, as_study_lines

# English with each entry in ⟦brackets⟧, so that a sentence built outside the catalogue stands out.
PSEUDO_CODE = "qps"
TYPED = "typed."
NO_FIGURE = "–"
_LIST_FORMAT = re.compile(r"(list|quoted|or|commas|sentences)(\d*)")
_MOST_LISTED = 8
_LARGEST_WRITTEN_OUT = 1e18
# "de" and "que" lose their vowel before another, which only the value can show: "milliards d’euros".
_FRENCH_VOWEL, _FRENCH_ELISION = re.compile("[aeiouàâéèêîô]", re.IGNORECASE), re.compile(r"\b(d|qu)e\s$")


class Language:
    """A language's catalogue, plurals, lists and numbers.

    Parameters
    ----------
    code
        Such as "es". An entry that its catalogue lacks is said in English.
    phrases
        The user's own text for any codes, which overrules the catalogue.
    """

    def __init__(self, code: str = ENGLISH_CODE, phrases: Mapping[str, str] | None = None) -> None:
        self.code = code
        self._phrases = {key: (text,) for key, text in _with_variants(phrases or {}).items()}
        self._is_english = code in (ENGLISH_CODE, PSEUDO_CODE)

    @cached_property
    def locale(self) -> Any:
        from babel import Locale

        return Locale.parse("en_GB" if self._is_english else self.code)

    @property
    def direction(self) -> str:
        """Either "ltr" or "rtl"."""
        return "ltr" if self._is_english else self.locale.text_direction

    def say(self, words: Words) -> str:
        """The whole of a message: its statement, any advice on what to type, and a line for each remedy."""
        if isinstance(words, str):
            return words
        text, typed = self.statement(words), TYPED + words.code
        if typed in read_catalogue(ENGLISH_CODE) and not self.overrules(words.code):
            text = f"{text} {self.phrase(typed, **words.values)}"
        return "\n  ".join([text, *map(self.remedy, words.remedies)])

    def statement(self, message: Message) -> str:
        """A message's location and sentence."""
        text = self.sentence(message)
        return self.phrase("located", where=self.where(message.at), text=text) if message.at else text

    def sentence(self, message: Message) -> str:
        """A message without its location, advice and remedies."""
        return self.phrase(message.code, **message.values)

    def phrase(self, code: str, /, **values: Any) -> str:
        """The text of a code, with these values in its placeholders."""
        pieces = []
        for literal, name, spec in _parsed(self.form(code, values.get("count"))):
            text = "" if name is None else self._formatted(values[name], spec)
            if self.code == "fr" and _FRENCH_VOWEL.match(text):
                literal = _FRENCH_ELISION.sub(r"\1’", literal)
            pieces += [literal, text]
        return "".join(pieces)

    def forms(self, code: str) -> Forms:
        """A code's text in each plural form, with its placeholders unfilled."""
        if code in self._phrases:
            return self._phrases[code]
        if self.code == PSEUDO_CODE:
            return tuple(f"⟦{form}⟧" for form in read_catalogue(ENGLISH_CODE)[code])
        return read_catalogue(self.code).get(code) or read_catalogue(ENGLISH_CODE)[code]

    def overrules(self, code: str) -> bool:
        """Whether the user has given their own text for a code."""
        return code in self._phrases

    def where(self, at: Location) -> str:
        parts = [at.source]
        if at.sheet:
            parts.append(self.phrase("location.sheet", sheet=at.sheet))
        if at.row is not None:
            parts.append(self.phrase("location.row", row=int(at.row)))
        if at.column:
            parts.append(self.phrase("location.column", column=at.column))
        return self.listing(parts, "commas")

    def remedy(self, remedy: Remedy) -> str:
        """A remedy with the flags, where there are any, and the lines of a study that carry it out."""
        lines, flags = as_study_lines(remedy), as_flags(remedy)
        if flags:
            return self.phrase("remedy.flag_or_study", label=remedy.label, flags=flags, lines=lines)
        return self.phrase("remedy.study", label=remedy.label, lines=lines)

    def number(self, value: Any, spec: str = "") -> str:
        """A number in a Python format, with this language's marks.

        >>> Language("es").number(12345.678, ",.1f"), Language("hi").number(1234567, ",")
        ('12.345,7', '12,34,567')
        """
        if isnan(value):
            return NO_FIGURE
        if spec == "words":
            from babel.numbers import format_compact_decimal

            locale = "en" if self._is_english else self.locale
            text = format_compact_decimal(value, format_type="long", locale=locale, fraction_digits=3)
            return text.replace(" ", "\N{NO-BREAK SPACE}")
        plain = format(value, spec)
        if spec.endswith("g") and 1 <= abs(value) < _LARGEST_WRITTEN_OUT and "e" in plain:
            # Few readers know 4.8e+07, and two populations that differ would look the same.
            plain = format(value, ",.0f")
        if self._is_english or not isfinite(value):
            return plain
        return re.sub(r"(\d[\d,]*)(?:\.(\d+))?(%?)", self._with_own_marks, plain, count=1)

    def listing(self, items: Iterable[Any], style: str = "list", most: int = _MOST_LISTED) -> str:
        """Items joined for a sentence, in one of the styles that placeholders take.

        >>> ENGLISH.listing("abc"), ENGLISH.listing("abcd", "quoted", most=2)
        ('a, b and c', '"a", "b" and 2 more')
        """
        items = list(items)
        if style == "sentences":
            return " ".join(filter(None, map(self._formatted, items)))
        texts = [self._formatted(item) for item in items[:most]]
        if style == "quoted":
            texts = [self.phrase("list.quoted", text=text) for text in texts]
        if len(items) > most:
            texts.append(self.phrase("list.more", count=len(items) - most))
        if style == "commas" or len(texts) < 2:
            return self.phrase("list.comma").join(texts)
        from babel.lists import format_list

        return format_list(texts, "or" if style == "or" else "standard", self.locale)

    def form(self, code: str, count: Any) -> str:
        """The one of a code's plural forms that a count takes."""
        forms = self.forms(code)
        if len(forms) == 1:
            return forms[0]
        is_translated = code in read_catalogue(self.code) if not self._is_english else False
        if count != round(count):
            # gettext's rules are for whole numbers: it is "1.2 points", but "1,2 point".
            return forms[0 if is_translated and self.locale.plural_form(count) == "one" else -1]
        return forms[_plural_rule(self.code if is_translated else ENGLISH_CODE)(round(count))]

    def _formatted(self, value: Any, spec: str = "") -> str:
        if not spec and isinstance(value, str):
            return value
        if not spec and isinstance(value, Message):
            return self.say(value)
        if isinstance(value, tuple) and not spec:
            return self.listing(value)
        if style := _LIST_FORMAT.fullmatch(spec):
            return self.listing(value, style[1], int(style[2] or _MOST_LISTED))
        if isinstance(value, Number):
            return self.number(value, spec)
        if isinstance(value, Country):
            return self.locale.territories.get(value.code, value.code)
        text = self.say(value) if isinstance(value, Message) else str(value)
        return text[:1].upper() + text[1:] if spec == "cap" else text

    def _with_own_marks(self, found: re.Match[str]) -> str:
        from babel.numbers import format_decimal, get_decimal_symbol

        whole, fraction, percent = found.groups()
        if "," in whole:
            whole = format_decimal(Decimal(whole.replace(",", "")), locale=self.locale)
        text = whole + get_decimal_symbol(self.locale) + fraction if fraction else whole
        return self.phrase("number.percent", number=text) if percent else text


def _with_variants(phrases: Mapping[str, str]) -> dict[str, str]:
    """The user's word for a side's people stands for their every age and grammatical form."""
    variants = {
        variant: phrases[code]
        for code in ("people.female", "people.male", "people.group")
        if code in phrases
        for variant in read_catalogue(ENGLISH_CODE)
        if variant.startswith(f"{code}.")
    }
    return variants | dict(phrases)


@cache
def _parsed(template: str) -> list[tuple[str, str | None, str]]:
    return [(literal, name, spec or "") for literal, name, spec, _ in Formatter().parse(template)]


@cache
def _plural_rule(language: str) -> Callable[[int], int]:
    """Which of an entry's forms a count takes, by gettext's rule for the language."""
    from babel.messages.plurals import get_plural

    return c2py(get_plural(language).plural_expr)


def placeholders(template: str) -> set[tuple[str, str]]:
    """The name and format of each value that a text asks for."""
    return {(name, spec) for _, name, spec in _parsed(template) if name is not None}


ENGLISH = Language()
