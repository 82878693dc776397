"""Work runs in other processes, so it can be stopped at any moment and cannot take the server down."""

import gc
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Notes, Words
from subnat_gdi.stages import keeping

_PROGRESS, _PREVIEW, _DONE, _FAILED = "progress", "preview", "done", "failed"


@dataclass
class JobNotes(Notes):
    """`preview` takes a result to show while the task goes on."""

    preview: Callable[[Any], None] = lambda _: None


# A function of the notes alone, such as a partial of `actions.perform`.
Task = Callable[[JobNotes], Any]
# Loads what tasks will need, and yields whenever it can give way to one.
WarmUp = Callable[[], Iterator[object]]
_ALLOCATIONS_UNCOLLECTED, _SECONDS_TILL_IDLE = 500_000, 3


def _work(connection: Any, scratch: Path, warm_up: WarmUp) -> None:
    # Ctrl+C is for the server, which stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a stopped task leaves behind goes when the server's folder does.
    tempfile.tempdir = os.environ["TMPDIR"] = str(scratch)
    threading.Thread(target=_end_with_server, args=(scratch,), daemon=True).start()
    gc.set_threshold(_ALLOCATIONS_UNCOLLECTED)
    loading = warm_up()
    with suppress(EOFError, ConnectionError), keeping():
        while True:
            _until_asked(connection, loading)
            task = connection.recv()
            notes = JobNotes(
                progress=lambda step: connection.send((_PROGRESS, step)),
                preview=lambda result: connection.send((_PREVIEW, result)),
            )
            connection.send(_attempt(task, notes))
    _end_with_server(scratch)


def _until_asked(connection: Any, loading: Iterator[object]) -> None:
    """Load libraries and collect garbage while nobody is waiting."""
    while not connection.poll() and next(loading, _DONE) is not _DONE:
        pass
    if not connection.poll(_SECONDS_TILL_IDLE):
        gc.collect()


def _end_with_server(scratch: Path) -> None:
    """A server that is killed can neither stop its workers nor remove its scratch folder."""
    if server := multiprocessing.parent_process():
        server.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


def _attempt(task: Task, notes: JobNotes) -> tuple[str, Any]:
    try:
        return _DONE, task(notes)
    except InputError as error:
        return _FAILED, error.messages
    except Exception as error:
        traceback.print_exc()
        return _FAILED, (Message("app.failed", cause=f"{type(error).__name__}: {error}"),)


class Worker:
    def __init__(self, scratch: Path, warm_up: WarmUp) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, scratch, warm_up), daemon=True)
        self._process.start()
        theirs.close()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


class Workers:
    """Keeps one worker waiting, with its libraries and its stages, and starts others as they are needed."""

    def __init__(self, scratch: Path, warm_up: WarmUp) -> None:
        self._start, self._lock = partial(Worker, scratch, warm_up), threading.Lock()
        self._idle: Worker | None = self._start()
        self._busy: set[Worker] = set()
        self._closed = False

    def take(self) -> Worker:
        with self._lock:
            worker, self._idle = self._idle or self._start(), None
            self._busy.add(worker)
            return worker

    def give_back(self, worker: Worker, *, usable: bool) -> None:
        with self._lock:
            self._busy.discard(worker)
            if self._idle or not usable:
                worker.stop()
            if self._idle is None and not self._closed:
                self._idle = worker if usable else self._start()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in filter(None, [self._idle, *self._busy]):
                worker.stop()


class Job:
    """One task under way.

    Parameters
    ----------
    workers
        Where it runs.
    task
        What to do.
    on_done, on_failed
        Given its result, or its problems. A job that is cancelled fails with none.
    """

    def __init__(
        self,
        workers: Workers,
        task: Task,
        on_done: Callable[[Any], None],
        on_failed: Callable[[tuple[Words, ...]], None],
    ) -> None:
        self.step: Words = Message("app.working")
        self.preview: Any = None
        self.finished = threading.Event()
        self._workers, self._worker = workers, workers.take()
        self._lock = threading.Lock()
        self._cancelled = False
        threading.Thread(target=self._follow, args=(task, on_done, on_failed), daemon=True).start()

    def cancel(self) -> None:
        with self._lock:
            if not self.finished.is_set():
                self._cancelled = True
                self._worker.stop()
        self.finished.wait()

    def _follow(self, task: Task, on_done: Callable[[Any], None], on_failed: Callable[[Any], None]) -> None:
        try:
            self._worker.connection.send(task)
            while (reply := self._worker.connection.recv())[0] in (_PROGRESS, _PREVIEW):
                if reply[0] == _PROGRESS:
                    self.step = reply[1]
                else:
                    self.preview = reply[1]
            is_alive = True
        except (EOFError, OSError):
            reply, is_alive = (_FAILED, (Message("app.worker_died"),)), False
        with self._lock:
            kind, value = (_FAILED, ()) if self._cancelled else reply
            (on_done if kind == _DONE else on_failed)(value)
            self._workers.give_back(self._worker, usable=is_alive and not self._cancelled)
            self.finished.set()
