"""Puts a run's files in place all together, and never over a file that the user wrote or edited."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, product
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from subnat_gdi.arrays import map_in_threads
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Language, Message, Notes

RECORD = "run.json"
_SIGNATURE = b"[subnat-gdi] "
# Files that are there to be edited and fed back. A study may name one, so it keeps its name.
DRAFT_PREFIX = "suggested_"
_STAGING = ".subnat-gdi-unfinished-"
_LOCK = ".subnat-gdi.lock"
_BYTES_IN_A_ROW = 250

# The hashes that earlier runs gave each of their files.
Hashes = dict[str, set[str]]
Move = tuple[Path, Path]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _hashes(paths: list[Path]) -> dict[str, str]:
    """Each file's SHA-256, by its name."""
    rows = sum(path.stat().st_size for path in paths) // _BYTES_IN_A_ROW
    return dict(zip((path.name for path in paths), map_in_threads(sha256, paths, rows=rows), strict=True))


class ResultsFolder:
    """A folder of results, which other runs and the user may also write to.

    Parameters
    ----------
    path
        The folder. It is made if need be.
    inputs
        The run's input files, which are never moved or replaced.
    notes
        Told of each edited result that is kept under a new name.
    language
        For the note that marks a folder as unfinished.
    """

    def __init__(self, path: Path, inputs: Collection[Path], notes: Notes, language: Language) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(Message("folder.is_a_file", path=str(path)))
        self.path = path
        self.written: list[Path] = []
        self._inputs, self._notes, self._language = inputs, notes, language

    @contextmanager
    def publishing(self, record: Callable[[], dict[str, Any]]) -> Iterator[Path]:
        """Yields a folder to write into. Its files are moved into place only if all goes well.

        `record` gives the content of run.json, and is called last so that it holds every warning.
        """
        self.path.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            with self._locked():
                staging = Path(tempfile.mkdtemp(prefix=_STAGING, dir=self.path))
                stack.callback(self._discard, staging)
                # Other runs tell by this lock that the staging folder is in use.
                stack.enter_context(FileLock(staging / _LOCK))
            (staging / "new").mkdir()
            yield staging / "new"
            with self._locked():
                self._publish(staging, record)
                self._remove_abandoned(staging)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with FileLock(self.path / _LOCK):
            try:
                yield
            finally:
                # Removed while still held, so a waiting run locks a new file. Windows refuses, and
                # there filelock removes it on release.
                with suppress(OSError):
                    (self.path / _LOCK).unlink()

    def _discard(self, staging: Path) -> None:
        """While the folder is unfinished, the records in here say which of its files are ours."""
        if not self._marker().exists():
            shutil.rmtree(staging, ignore_errors=True)

    def _marker(self) -> Path:
        """The note that the folder is unfinished. It never takes the name of a file of the user's."""
        paths = (self.path / name for name in _numbered("UNFINISHED", ".txt"))
        return next(path for path in paths if not path.exists() or _is_marker(path))

    def _remove_abandoned(self, own_staging: Path) -> None:
        for staging in self.path.glob(f"{_STAGING}*"):
            if staging != own_staging and not _is_in_use(staging):
                shutil.rmtree(staging, ignore_errors=True)

    def _publish(self, staging: Path, record: Callable[[], dict[str, Any]]) -> None:
        new, earlier = staging / "new", staging / "earlier"
        known = self._known_hashes()
        replaceable, edited = self._earlier_results(known)
        self._name_drafts_apart(new, replaceable)
        files = _hashes(sorted(new.iterdir()))
        names = [*files, RECORD]
        in_the_way = [n for n in names if (self.path / n).exists() and n not in replaceable + edited]
        if in_the_way:
            raise InputError(Message("folder.foreign_files", path=str(self.path), names=in_the_way))
        kept = {name: self._name_for_edited(name, names) for name in edited}
        for name, new_name in kept.items():
            self._notes.warn(Message("folder.edited_kept", name=name, new_name=new_name))
        text = json.dumps(record() | {"files": files}, indent=2, ensure_ascii=False)
        (new / RECORD).write_bytes(text.encode())
        earlier.mkdir()
        # Every old file leaves before a new one arrives, so the two are never seen side by side.
        moves = [(self.path / name, self.path / new_name) for name, new_name in kept.items()]
        moves += [(self.path / name, earlier / name) for name in replaceable]
        moves += [(new / name, self.path / name) for name in names]
        self._move_all(moves)
        self.written = [self.path / name for name in names]

    def _known_hashes(self) -> Hashes:
        """From the folder's record, and from those of any run that was killed as it finished."""
        known: Hashes = {}
        # Another run may be removing its own staging folder, so none is listed.
        stagings = product(self.path.glob(f"{_STAGING}*"), ("new", "earlier"))
        for record in [self.path / RECORD, *(staging / part / RECORD for staging, part in stagings)]:
            for name, digest in _files_recorded(record).items():
                known.setdefault(name, set()).add(digest)
        return known

    def _earlier_results(self, known: Hashes) -> tuple[list[str], list[str]]:
        """The results that are as a run left them, the record first, and those edited since."""
        untouched = [RECORD] if _files_recorded(self.path / RECORD) else []
        edited = []
        paths = [self.path / name for name in known]
        present = [path for path in paths if path.is_file() and not self._is_input(path)]
        for name, digest in _hashes(present).items():
            if digest in known[name]:
                untouched.append(name)
            elif not name.startswith(DRAFT_PREFIX):
                edited.append(name)
        return untouched, edited

    def _is_input(self, path: Path) -> bool:
        return any(given.exists() and path.samefile(given) for given in self._inputs)

    def _name_drafts_apart(self, new: Path, replaceable: list[str]) -> None:
        for draft in list(new.glob(f"{DRAFT_PREFIX}*")):
            names = _numbered(draft.stem, draft.suffix)
            free = next(name for name in names if name in replaceable or not (self.path / name).exists())
            draft.rename(new / free)

    def _name_for_edited(self, name: str, taken: list[str]) -> str:
        names = _numbered(f"{Path(name).stem}_edited", Path(name).suffix)
        return next(free for free in names if free not in taken and not (self.path / free).exists())

    def _move_all(self, moves: list[Move]) -> None:
        """Renames, undone if one fails, as it does on Windows for a file that is open."""
        marker = self._marker()
        was_unfinished = marker.exists()
        done: list[Move] = []
        try:
            marker.write_bytes(_SIGNATURE + f"{self._language.phrase('folder.unfinished')}\n".encode())
            for source, target in moves:
                source.replace(target)
                done.append((source, target))
        except BaseException:
            for source, target in reversed(done):
                target.replace(source)
            if not was_unfinished:
                marker.unlink(missing_ok=True)
            raise
        marker.unlink()


def _is_marker(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE
    return False


def _files_recorded(record: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        about = json.loads(record.read_bytes())
        if about["program"] == "subnat-gdi":
            return {name: str(digest) for name, digest in about["files"].items() if Path(name).name == name}
    return {}


def _is_in_use(staging: Path) -> bool:
    try:
        with FileLock(staging / _LOCK, blocking=False):
            return False
    except (Timeout, OSError):
        return True


def _numbered(stem: str, ending: str) -> Iterator[str]:
    yield f"{stem}{ending}"
    for number in count(2):
        yield f"{stem}_{number}{ending}"
