"""Printing, progress and questions."""

import re
import shutil
import sys
import textwrap
import time
from collections.abc import Iterator
from contextlib import contextmanager

from subnat_gdi.messages import ENGLISH, Language, Message, Notes, Words

# A name must not be able to move the cursor or recolour the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_QUIET_SECONDS = 3
_WIDEST = 110


class Terminal:
    """Where the command's messages become words. It speaks English until a study names its language."""

    language: Language = ENGLISH

    def say(self, *lines: Words, error: bool = False) -> None:
        stream = sys.stderr if error else sys.stdout
        text = _CONTROL.sub(" ", "\n".join(map(self.language.say, lines)))
        for line in text.split("\n"):
            print(_wrapped(line) if stream.isatty() else line, file=stream, flush=True)

    @contextmanager
    def narrated(self) -> Iterator[Notes]:
        """Notes that warn at once and show progress: a spinner on a terminal, else lines on long work."""
        last_heard = time.monotonic()

        def warn(warning: Words) -> None:
            self.say(Message("command.warning", text=warning), error=True)

        def log(step: Words) -> None:
            nonlocal last_heard
            if time.monotonic() - last_heard > _QUIET_SECONDS:
                last_heard = time.monotonic()
                self.say(Message("command.progress", step=step), error=True)

        if not sys.stderr.isatty():
            yield Notes(log, warn)
            return
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("", spinner="line") as status:
            yield Notes(lambda step: status.update(Text(_CONTROL.sub(" ", self.language.say(step)))), warn)


def _wrapped(line: str) -> str:
    return textwrap.fill(
        line,
        min(shutil.get_terminal_size().columns - 1, _WIDEST),
        subsequent_indent="    " * line.startswith(" "),
        break_long_words=False,
        break_on_hyphens=False,
    )


terminal = Terminal()
say, narrated = terminal.say, terminal.narrated
