"""The gettext catalogues: one a language, with each message's code as its context."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "catalogues"
ENGLISH_CODE = "en"

# A message's text, in each plural form of its language.
Forms = tuple[str, ...]


def languages() -> list[str]:
    """The codes of the languages that have a catalogue."""
    return [ENGLISH_CODE, *sorted(path.stem for path in FOLDER.glob("*.po"))]


@cache
def read_catalogue(language: str) -> dict[str, Forms]:
    """Each code's text. Entries that are untranslated, or marked as in need of review, are left out."""
    # polib reads a catalogue in a third of the time that Babel takes, and every run reads one.
    import polib

    is_english = language == ENGLISH_CODE
    path = FOLDER / ("en.pot" if is_english else f"{language}.po")
    texts = {}
    for entry in polib.pofile(str(path), encoding="utf-8"):
        if is_english:
            forms = tuple(filter(None, [entry.msgid, entry.msgid_plural]))
        else:
            forms = tuple(text for _, text in sorted(entry.msgstr_plural.items())) or (entry.msgstr,)
        if all(forms) and not (entry.fuzzy or entry.obsolete):
            texts[entry.msgctxt] = forms
    return texts
