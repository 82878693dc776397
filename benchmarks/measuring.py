"""Time and peak memory of a command."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass

# Without cached bytecode, every run would time the compiling of its libraries.
_AS_INSTALLED = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Program(str):
    """The path of a program other than Python."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    printed: bytes


def measure(*arguments: object) -> Cost:
    """Run Python with these arguments, or the `Program` that they start with. Needs Linux."""
    started = time.perf_counter()
    command = [*([] if isinstance(arguments[0], Program) else [sys.executable]), *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=_AS_INSTALLED
    ) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(command)}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024, printed)


def rounds(count: int, *commands: Sequence[object]) -> list[tuple[Cost, ...]]:
    """The runs of each command. They take turns, so that a slow minute falls on all of them."""
    return list(zip(*([measure(*command) for command in commands] for _ in range(count)), strict=True))


def quickest(count: int, *commands: Sequence[object]) -> list[Cost]:
    return [min(costs, key=lambda cost: cost.seconds) for costs in rounds(count, *commands)]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))
