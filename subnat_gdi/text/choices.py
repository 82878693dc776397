"""Finds the choice that a user means, or the nearest to suggest."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Words
from subnat_gdi.text.names import fold, indicator_key

_LONGEST_COMPARED = 200


def did_you_mean(word: str, choices: Iterable[str]) -> Message:
    """A sentence naming the nearest choice, or else all of them."""
    by_case = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(word.casefold()[:_LONGEST_COMPARED], by_case, n=1)
    if near:
        return Message("choice.near", choice=by_case[near[0]])
    return Message("choice.all", choices=by_case.values()) if by_case else Message("choice.none")


def choose(wanted: str, choices: Sequence[str], what: Words) -> str:
    """The choice that the user means, whatever its case. `what` names the kind, such as a year."""
    wanted = str(wanted)
    for form in (str, fold, indicator_key):
        for choice in choices:
            if form(choice) == form(wanted):
                return choice
    hint = did_you_mean(wanted, filter(None, choices))
    raise InputError(Message("choice.unknown", what=what, wanted=wanted, hint=hint))
