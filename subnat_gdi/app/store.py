"""The studies on disk. Each has a folder, whose study.toml is always the one on the screen."""

import json
import os
import re
import secrets
import shutil
import threading
import tomllib
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePosixPath

import tomlkit
from filelock import FileLock
from platformdirs import user_data_path

from subnat_gdi.drafting.changes import Settings
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.study.synonyms import in_one_form

HOME_VARIABLE = "SUBNAT_GDI_HOME"
STUDY, INPUTS = "study.toml", "inputs"
_HISTORY, _LOCK = "history.json", ".lock"
_KEY = re.compile(r"[0-9a-f]{12}")
_MOST_UNDONE = 200


@dataclass(frozen=True)
class History:
    """
    steps      the text of the study after each change
    position   the step that it stands at
    revision   counts every move, so that a page that is out of date can make none
    downloads  the boundaries that the user has agreed to download
    """

    steps: list[str] = field(default_factory=lambda: [""])
    position: int = 0
    revision: int = 0
    downloads: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.steps[self.position]

    @cached_property
    def settings(self) -> Settings:
        return {} if self.fault else in_one_form(tomllib.loads(self.text))

    @cached_property
    def fault(self) -> str:
        """Why a text that was edited by hand cannot be read, if it cannot."""
        try:
            tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            return str(error)
        return ""

    def can_move(self, by: int) -> bool:
        return 0 <= self.position + by < len(self.steps)

    def moved(self, by: int) -> "History":
        """After an Undo (-1) or a Redo (1)."""
        return (
            replace(self, position=self.position + by, revision=self.revision + 1)
            if self.can_move(by)
            else self
        )

    def with_text(self, text: str) -> "History":
        steps = [*self.steps[: self.position + 1][-_MOST_UNDONE:], text]
        return replace(self, steps=steps, position=len(steps) - 1, revision=self.revision + 1)

    def with_settings(self, settings: Settings) -> "History":
        return self if settings == self.settings else self.with_text(tomlkit.dumps(settings))


@dataclass(frozen=True)
class Listed:
    key: str
    name: str
    changed: datetime


class Home:
    """The folder of all the studies: the one that SUBNAT_GDI_HOME names, or else the user's data folder."""

    def __init__(self) -> None:
        # Windows cannot replace a file while another thread reads it.
        self._lock = threading.RLock()
        named = os.environ.get(HOME_VARIABLE)
        self.path = (Path(named).expanduser() if named else user_data_path("subnat-gdi", False)).absolute()
        try:
            self.path.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise self._unwritable(error) from error

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(Message("app.home_unwritable", folder=str(self.path), cause=error.strerror or ""))

    @staticmethod
    def new_key() -> str:
        return secrets.token_hex(6)

    def folder(self, key: str) -> Path | None:
        return self.path / key if _KEY.fullmatch(key) else None

    def studies(self) -> list[Listed]:
        """The latest first. One that was killed as its first files came is listed too, to be deleted."""
        found = []
        for folder in filter(None, map(self.folder, (path.name for path in self.path.iterdir()))):
            changed = datetime.fromtimestamp(folder.stat().st_mtime)
            found.append(Listed(folder.name, _name(self.load(folder.name).settings), changed))
        return sorted(found, key=lambda study: study.changed, reverse=True)

    def load(self, key: str) -> History:
        """A study file that was edited by hand, or saved just before a kill, is one more step."""
        history, text = History(), None
        with self._lock:
            with suppress(OSError, ValueError, TypeError):
                history = History(**json.loads((self.path / key / _HISTORY).read_bytes()))
            with suppress(OSError):
                text = (self.path / key / STUDY).read_bytes().decode("utf-8-sig", "replace")
        return history if text is None or text == history.text else history.with_text(text)

    def save(self, key: str, history: History, revision: int) -> None:
        """Replace the history that stands at `revision`. Another app on this folder may have moved it on."""
        folder = self.path / key
        try:
            folder.mkdir(exist_ok=True)
            with self._lock, FileLock(folder / _LOCK):
                if self.load(key).revision != revision:
                    raise InputError(Message("app.stale_page"))
                _write(folder / STUDY, history.text)
                _write(folder / _HISTORY, json.dumps(asdict(history)))
        except OSError as error:
            raise self._unwritable(error) from error

    def delete(self, key: str) -> None:
        if folder := self.folder(key):
            shutil.rmtree(folder, ignore_errors=True)


def _write(path: Path, text: str) -> None:
    """Whole or not at all, even if the power fails."""
    draft = path.with_name(f".{path.name}.new")
    with draft.open("wb") as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _name(settings: Settings) -> str:
    """Its title, or else its tables' names."""
    with suppress(TypeError, LookupError):
        names = dict.fromkeys(PurePosixPath(table["path"]).name for table in settings.get("table", []))
        return str(settings.get("title") or ", ".join(names))
    return ""
