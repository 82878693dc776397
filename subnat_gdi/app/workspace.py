"""One tab's work: its files, its study with each earlier state, and the job under way."""

import secrets
import shutil
import threading
from dataclasses import replace
from pathlib import Path

from subnat_gdi.app.jobs import Job, Task, Workers
from subnat_gdi.app.state import State
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Words

_MOST_UNDONE = 50


class Workspace:
    """`revision` counts the changes, so that a page that is out of date cannot make one."""

    def __init__(self, folder: Path, workers: Workers, language: str) -> None:
        self.folder, self._workers = folder, workers
        self.state = State({"language": language})
        self.revision = 0
        self.job: Job | None = None
        # Why the last action changed nothing.
        self.refusal: tuple[Words, ...] = ()
        self.saved: State | None = None
        self._earlier: list[State] = []
        self._lock = threading.Lock()

    @property
    def is_busy(self) -> bool:
        return self.job is not None and not self.job.finished.is_set()

    @property
    def preview(self) -> State | None:
        """What the job under way has to show so far."""
        return self.job.preview if self.job and self.is_busy else None

    @property
    def is_unsaved(self) -> bool:
        return self.state.has_tables and (self.saved is None or self.saved.settings != self.state.settings)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def start(self, task: Task, revision: int, uploaded: Path | None = None) -> None:
        """Run a task that gives the next state. If it fails, only the files `uploaded` for it are lost."""

        def refuse(problems: tuple[Words, ...]) -> None:
            self.refusal = problems
            if uploaded:
                shutil.rmtree(uploaded, ignore_errors=True)

        with self._lock:
            self._refuse_if_stale(revision)
            self.refusal = ()
            self.job = Job(self._workers, task, self._advance, refuse)

    def undo(self, revision: int) -> None:
        with self._lock:
            self._refuse_if_stale(revision)
            if self._earlier:
                self.state, self.refusal = self._earlier.pop(), ()
                self.revision += 1

    def _refuse_if_stale(self, revision: int) -> None:
        if self.is_busy or revision != self.revision:
            raise InputError(Message("app.stale_page"))

    def _advance(self, state: State) -> None:
        if state.settings != self.state.settings:
            # Its results are about to be written over.
            self._earlier = [*self._earlier[-_MOST_UNDONE:], replace(self.state, results=())]
        self.state = state
        self.revision += 1


class Workspaces:
    def __init__(self, folder: Path, workers: Workers) -> None:
        self.folder, self._workers = folder, workers
        self._by_key: dict[str, Workspace] = {}

    def create(self, language: str) -> str:
        key = secrets.token_hex(6)
        self._by_key[key] = Workspace(self.folder / key, self._workers, language)
        return key

    def get(self, key: str) -> Workspace | None:
        return self._by_key.get(key)

    @property
    def unsaved(self) -> int:
        return sum(workspace.is_unsaved for workspace in list(self._by_key.values()))
