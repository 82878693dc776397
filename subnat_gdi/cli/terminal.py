"""Printing and progress."""

import re
import shutil
import sys
import textwrap
import time
from collections.abc import Iterator
from contextlib import contextmanager

from subnat_gdi.messages import Notes, Words

# A name must not be able to move the cursor or recolour the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_QUIET_SECONDS = 3


def say(text: str, *, error: bool = False) -> None:
    stream = sys.stderr if error else sys.stdout
    width = min(shutil.get_terminal_size().columns - 1, 110)
    for line in _CONTROL.sub(" ", text).split("\n"):
        if stream.isatty():
            line = textwrap.fill(
                line,
                width,
                subsequent_indent="    " * line.startswith(" "),
                break_long_words=False,
                break_on_hyphens=False,
            )
        print(line, file=stream)


@contextmanager
def narrated() -> Iterator[Notes]:
    """Notes that warn at once and show progress: a spinner on a terminal, else lines on long work."""
    last_heard = time.monotonic()

    def warn(text: Words) -> None:
        say(f"Warning: {text}", error=True)

    def log(step: Words) -> None:
        nonlocal last_heard
        if time.monotonic() - last_heard > _QUIET_SECONDS:
            last_heard = time.monotonic()
            say(f"{step}...", error=True)

    if not sys.stderr.isatty():
        yield Notes(log, warn)
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Starting", spinner="line") as status:
        yield Notes(lambda step: status.update(Text(_CONTROL.sub(" ", str(step)))), warn)
