"""The one error that users meet, and a way to gather a file's problems into one."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

from subnat_gdi.messages import ENGLISH, Language, Message, Words


class InputError(ValueError):
    """Something in the files or settings cannot be used. Its text gives place, rule and remedy.

    `messages` holds each problem as a value, with its location and its remedies.
    """

    def __init__(self, *messages: Words) -> None:
        self.messages = messages
        super().__init__(self.in_words(ENGLISH))

    def in_words(self, language: Language) -> str:
        """The problems in a language, one after another."""
        return "\n".join(map(language.say, self.messages))


class Problems:
    """Gathers problems, and raises them together when its `with` block ends."""

    def __init__(self) -> None:
        self.messages: list[Words] = []

    def add(self, *messages: Words) -> None:
        self.messages += [message for message in messages if message not in self.messages]

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Note an `InputError` from a step that the next does not depend on, and go on."""
        try:
            yield
        except InputError as error:
            self.add(*error.messages)

    def __enter__(self) -> "Problems":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if not self.messages or not isinstance(error, InputError | None):
            return
        if error:
            self.add(*error.messages)
        raise InputError(*self.messages) from None


def import_extra(module: str, extra: str) -> ModuleType:
    """A module that comes with one of the package's extras."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(Message("extra.missing", extra=extra, module=module)) from error
