"""Puts a run's files in place all together, and only over files that an earlier run wrote."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from subnat_gdi.errors import InputError, quoted

RECORD = "run.json"
SUGGESTIONS = "suggested_aliases.csv"
_STAGING = ".subnat-gdi-unfinished-"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _files_recorded(record: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        about = json.loads(record.read_bytes())
        if about["program"] == "subnat-gdi":
            return {name: digest for name, digest in about["files"].items() if Path(name).name == name} | {
                RECORD: ""
            }
    return {}


def own_files(folder: Path) -> dict[str, str]:
    """The files that earlier runs wrote here, with their hashes, counting a run killed as it finished."""
    records = [*folder.glob(f"{_STAGING}*/{RECORD}"), folder / RECORD]
    return {name: digest for record in records for name, digest in _files_recorded(record).items()}


def name_for_suggestions(folder: Path, inputs: list[Path]) -> str:
    """Suggestions are there to be edited and fed back, so an edited or used copy is never replaced."""
    own, name, number = own_files(folder), SUGGESTIONS, 1
    while (path := folder / name).exists() and (_is_among(path, inputs) or own.get(name) != sha256(path)):
        number += 1
        name = SUGGESTIONS.replace(".csv", f"_{number}.csv")
    return name


def _is_among(path: Path, inputs: list[Path]) -> bool:
    return any(given.exists() and path.samefile(given) for given in inputs)


@contextmanager
def publishing(folder: Path, record: dict[str, Any], inputs: list[Path]) -> Iterator[Path]:
    """Yields a folder to write into. Its files are moved into `folder` only if all goes well."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder. Choose another --out.")
    folder.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=_STAGING, dir=folder))
    try:
        yield staging
        own = {name: digest for name, digest in own_files(folder).items() if (folder / name).is_file()}
        files = {path.name: sha256(path) for path in sorted(staging.iterdir())}
        names = [*files, RECORD]
        if foreign := [
            n for n in names if (folder / n).exists() and (n not in own or _is_among(folder / n, inputs))
        ]:
            raise InputError(
                f"{folder} already holds {quoted(foreign)}, "
                "which is an input or was not written by an earlier run. "
                "Move it away, or choose another --out."
            )
        stale = [
            n
            for n in own
            if n not in names and not _is_among(folder / n, inputs) and sha256(folder / n) == own[n]
        ]
        (staging / RECORD).write_bytes(
            json.dumps(record | {"files": files}, indent=2, ensure_ascii=False).encode()
        )
        _swap(folder, staging, names, stale)
        for leftover in folder.glob(f"{_STAGING}*"):
            shutil.rmtree(leftover, ignore_errors=True)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _swap(folder: Path, staging: Path, names: list[str], stale: list[str]) -> None:
    """Renames only, undone if one fails, as it does on Windows for a file that is open."""
    earlier = staging / "earlier"
    earlier.mkdir()
    moves = [(folder / name, earlier / name) for name in stale]
    for name in names:
        if (folder / name).exists():
            moves.append((folder / name, earlier / name))
        moves.append((staging / name, folder / name))
    done = []
    try:
        for source, target in moves:
            source.replace(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.replace(source)
        raise
