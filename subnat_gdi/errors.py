"""The one error users meet, and the phrases its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType


class InputError(ValueError):
    """Something in the files or settings cannot be used. The message gives place, rule and remedy."""


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join items for a sentence.

    >>> listing("abc"), listing("abcd", most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    texts = [str(item) for item in items]
    if len(texts) > most:
        texts = [*texts[:most], f"{len(texts) - most:,} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def quoted(items: Iterable[object], most: int = 8) -> str:
    return listing((f'"{item}"' for item in items), most)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the nearest choice, or else all of them."""
    by_case = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(word.casefold()[:200], by_case, n=1)
    if near:
        return f'Did you mean "{by_case[near[0]]}"?'
    return f"The choices are {quoted(by_case.values(), 20)}." if by_case else "There are none."


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f'This needs the "{extra}" extra ({module} is not installed). '
            f'In the subnat-gdi folder, run: pip install ".[{extra}]"'
        ) from error
