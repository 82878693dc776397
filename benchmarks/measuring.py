"""Time and peak memory of a command."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass

# Without cached bytecode, every run would time the compiling of its libraries.
_AS_INSTALLED = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(*arguments: object, repeats: int = 1) -> Cost:
    """Run Python with these arguments, start-up included, and keep the quickest run. Needs Linux."""
    costs = []
    for _ in range(repeats):
        started = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=_AS_INSTALLED
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"Failed: {' '.join(command)}")
        costs.append(Cost(time.perf_counter() - started, usage.ru_maxrss / 1024))
    return min(costs, key=lambda cost: cost.seconds)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))
