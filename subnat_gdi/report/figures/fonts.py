"""Finds installed fonts for any text, and names the ones to install where there are none."""

from functools import cache

import matplotlib as mpl
from fontTools import unicodedata
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

# Matplotlib brings DejaVu Sans with it, so there is always one of these.
_USUAL = ("Noto Sans", "Segoe UI", "Helvetica Neue", "DejaVu Sans")
_CHINESE_JAPANESE_KOREAN = ("Hani", "Hira", "Kana", "Hang", "Bopo")


@cache
def _installed() -> dict[str, str]:
    """Each family's most ordinary file. Last Resort draws a box for every letter, so it is no answer."""
    files: dict[str, str] = {}
    for font in sorted(font_manager.fontManager.ttflist, key=lambda f: (f.style != "normal", f.fname)):
        if "Last Resort" not in font.name:
            files.setdefault(font.name, font.fname)
    return files


@cache
def _letters(family: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(_installed()[family]).get_charmap())
    except (OSError, RuntimeError):
        # Matplotlib's list of fonts outlives a font's removal.
        return frozenset()


def _main_family() -> str:
    """The user's own choice in matplotlibrc, or else the first usual one that is installed."""
    return next(family for family in (*mpl.rcParams["font.family"], *_USUAL) if family in _installed())


def noto_family(letter: str) -> str:
    """The free font that has this letter's script.

    >>> noto_family("क"), noto_family("東")
    ('Noto Sans Devanagari', 'Noto Sans CJK')
    """
    script = unicodedata.script(letter)
    if script in _CHINESE_JAPANESE_KOREAN:
        return "Noto Sans CJK"
    if script in ("Zyyy", "Zinh", "Zzzz"):
        return "Noto Sans Symbols"
    return f"Noto Sans {unicodedata.script_name(script)}"


@cache
def _candidates(noto: str) -> list[str]:
    def preference(family: str) -> tuple[bool, bool, bool, str]:
        return not family.startswith(noto), family not in _USUAL, "Sans" not in family, family

    return sorted(_installed(), key=preference)


@cache
def _family_with(letter: str) -> str | None:
    return next((name for name in _candidates(noto_family(letter)) if ord(letter) in _letters(name)), None)


def _beyond(family: str, text: str) -> list[str]:
    return [
        letter
        for letter in dict.fromkeys(text)
        if letter.isprintable() and ord(letter) not in _letters(family)
    ]


def families_for(text: str) -> list[str]:
    """The fonts that draw a text between them. The last is for a viewer of SVG that has none of them."""
    main = _main_family()
    others = filter(None, map(_family_with, _beyond(main, text)))
    return [*dict.fromkeys([main, *others]), "sans-serif"]


def fonts_to_install(text: str) -> list[str]:
    """The fonts for the letters that no installed font has."""
    lacking = [letter for letter in _beyond(_main_family(), text) if not _family_with(letter)]
    return list(dict.fromkeys(map(noto_family, lacking)))
