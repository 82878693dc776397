"""One open study: its history on disk, the job under way, and the screen that was last made of it."""

import shutil
import threading
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import tomlkit

from subnat_gdi.app.actions import Done, perform
from subnat_gdi.app.examination import Desk
from subnat_gdi.app.jobs import Job, Workers
from subnat_gdi.app.screens import Screen, Where
from subnat_gdi.app.screens.made import made_folder
from subnat_gdi.app.screens.notices import Notice
from subnat_gdi.app.store import History, Home
from subnat_gdi.app.wording import ScreenLanguage
from subnat_gdi.drafting.changes import setting
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Words
from subnat_gdi.study.language import known_language

_MOVES = {"undo": -1, "redo": 1}


class Workspace:
    """A study has no folder until it has a file, so a visit to the first screen leaves nothing."""

    def __init__(self, key: str, home: Home, scratch: Path, workers: Workers, language: str) -> None:
        self.key, self.home, self.folder, self.scratch = key, home, home.path / key, scratch / key
        self._workers, self._first_language, self._lock = workers, language, threading.Lock()
        self.job: Job | None = None
        # Why the last action changed nothing, and what else came of it if it did.
        self.refusal: tuple[Words, ...] = ()
        self.notices: tuple[Notice, ...] = ()
        self._shown: tuple[int, Screen] | None = None

    @property
    def history(self) -> History:
        history = self.home.load(self.key)
        return history if history.revision else History([tomlkit.dumps({"language": self._first_language})])

    @property
    def language(self) -> ScreenLanguage:
        with suppress(InputError):
            return ScreenLanguage(known_language(self.history.settings.get("language", "en")))
        return ScreenLanguage()

    @property
    def is_busy(self) -> bool:
        return self.job is not None and not self.job.finished.is_set()

    @property
    def made(self) -> Path:
        """The folder of the downloads that are made for the study as it stands."""
        return made_folder(self.scratch, self.history.settings)

    def screen(self, where: Where, revision: int) -> Screen | None:
        """The screen, if it has been made. While files are added, it is the first new sheet."""
        if self.job and self.is_busy and self.job.preview:
            return self.job.preview
        shown_at, screen = self._shown or (None, None)
        return screen if screen and (shown_at, screen.where) == (revision, where) else None

    def start(
        self, action: str, content: dict[str, Any], where: Where, revision: int, files: Path | None = None
    ) -> None:
        """Begin an action. If it fails, only the `files` that came with it are lost."""
        with self._lock:
            history = self.history
            if self.is_busy or (revision != history.revision and action != "look"):
                self._discard(files)
                raise InputError(Message("app.stale_page"))
            self.refusal = self.notices = ()
            if action in _MOVES:
                self._save(history.moved(_MOVES[action]), history)
                action, history = "look", self.history
            allowed = history.downloads
            if action == "download":
                allowed = [*allowed, *_sources(content, history)]
            desk = Desk(self.folder, self.scratch, tuple(allowed))
            task = partial(perform, desk, history.settings, where, action, content)
            advance = partial(self._advance, history, allowed, files)
            self.job = Job(self._workers, task, advance, partial(self._refuse, files))

    def _advance(self, before: History, allowed: list[str], files: Path | None, done: Done) -> None:
        history = replace(before.with_settings(done.settings), downloads=allowed)
        if not before.revision and set(done.settings) <= {"language"}:
            self._first_language = done.settings.get("language", self._first_language)
            return
        try:
            self._save(history, before)
        except InputError as error:
            self._refuse(files, error.messages)
            return
        self.notices = done.notices
        self._shown = (history.revision, done.screen) if done.screen else None

    def _save(self, history: History, before: History) -> None:
        if history != before:
            self.home.save(self.key, history, before.revision)
            for folder in set(self.scratch.glob("made-*")) - {self.made}:
                shutil.rmtree(folder, ignore_errors=True)

    def _refuse(self, files: Path | None, problems: tuple[Words, ...]) -> None:
        self.refusal = problems
        self._discard(files)

    def _discard(self, files: Path | None) -> None:
        if files:
            shutil.rmtree(files, ignore_errors=True)
            # A study that has nothing else goes too.
            with suppress(OSError):
                files.parent.rmdir()
                self.folder.rmdir()


def _sources(content: dict[str, Any], history: History) -> list[str]:
    """The boundaries that a button which says "download" asks for: its own, or else the study's."""
    asked = [value.get("path") for path, value in content.get("changes", []) if path == ["boundaries"]]
    return asked or [setting(history.settings, "boundaries", "path")]


class Workspaces:
    def __init__(self, home: Home, scratch: Path, workers: Workers) -> None:
        self.home, self.scratch, self._workers = home, scratch, workers
        self._by_key: dict[str, Workspace] = {}

    def open(self, key: str, language: str) -> Workspace | None:
        """`language` is for a study that has none yet."""
        if not self.home.folder(key):
            return None
        return self._by_key.setdefault(key, Workspace(key, self.home, self.scratch, self._workers, language))

    def delete(self, key: str) -> None:
        if (workspace := self._by_key.pop(key, None)) and workspace.job:
            workspace.job.cancel()
        self.home.delete(key)
