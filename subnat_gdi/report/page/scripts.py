"""The page's ES modules, put inside the page itself, with the phrases that they use."""

import json
import posixpath
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from subnat_gdi.messages import Language
from subnat_gdi.messages.catalogue import ENGLISH_CODE, read_catalogue

FOLDER = Path(__file__).parent
# A module in a data address has no folder, so its imports go by these names in the import map.
PREFIX = "subnat-gdi/"
_IMPORTED = re.compile(r'(?<= from ")\.[^"]+')
_COMMENTS_AND_INDENTS = re.compile(r"^ *(?://.*\n|/\*\*(?s:.*?)\*/\n)?", re.MULTILINE)
_SAFE_IN_ADDRESS = " !$&'()*+,/:;=>?@[]^`{|}"
_CODE, _CODE_PREFIX = re.compile(r'"(\w+\.[\w.]+)"'), re.compile(r"`(\w+\.[\w.]*)\$\{")
# Enough counts to meet every plural form of any language.
_SAMPLE_COUNTS = range(200)


@cache
def modules(entry: str) -> dict[str, str]:
    """The text of a module and of all that it imports, by path."""
    text = _COMMENTS_AND_INDENTS.sub("", (FOLDER / "scripts" / entry).read_text("utf-8"))
    found: dict[str, str] = {}
    for relative in _IMPORTED.findall(text):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(entry), relative))
        text = text.replace(f' from "{relative}"', f' from "{PREFIX}{path}"')
        found |= modules(path)
    return found | {entry: text}


@cache
def import_map(entry: str) -> str:
    """A tag that lets a page import the entry module, from a file and with no network."""
    imports = {
        PREFIX + path: "data:text/javascript;charset=utf-8," + quote(text, safe=_SAFE_IN_ADDRESS)
        for path, text in modules(entry).items()
    }
    return f'<script type="importmap">{json.dumps({"imports": imports})}</script>'


def styles(*names: str) -> str:
    return "\n".join((FOLDER / "styles" / f"{name}.css").read_text("utf-8") for name in names)


def language_for(
    language: Language, scripts: Iterable[str], more_codes: Iterable[str] = ()
) -> dict[str, Any]:
    """What words.js needs: the language, and only those phrases whose codes the scripts name."""
    text, catalogue = "\n".join(scripts), read_catalogue(ENGLISH_CODE)
    named, prefixes = {*_CODE.findall(text), *more_codes}, tuple(_CODE_PREFIX.findall(text))
    phrases = {
        code: _forms(language, code) for code in catalogue if code in named or code.startswith(prefixes)
    }
    return {"tag": language_tag(language), "direction": language.direction, "phrases": phrases}


def language_tag(language: Language) -> str:
    return str(language.locale).replace("_", "-")


def _forms(language: Language, code: str) -> str | dict[str, str]:
    """A phrase's text or, if it has several, one for each of the plural categories that Intl knows."""
    forms = language.forms(code)
    if len(forms) == 1:
        return forms[0]
    counts = {"other": _SAMPLE_COUNTS[-1]} | {language.locale.plural_form(n): n for n in _SAMPLE_COUNTS}
    return {category: language.form(code, count) for category, count in counts.items()}
