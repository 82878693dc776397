"""Runs a study as the command would. If that fails, it finds the part at fault, and runs the rest."""

import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from subnat_gdi.analysis import run_study
from subnat_gdi.app.settings import validated
from subnat_gdi.drafting import changes
from subnat_gdi.drafting.changes import Settings, changed
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Notes, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.reading.observing import read_file
from subnat_gdi.reading.outcome import Reading
from subnat_gdi.sources.source import distinct_sources
from subnat_gdi.study import Study

TABLE, DOWNLOAD, LOST_NAME, TICKS = "table", "download", "lost_name", "ticks"
# The parts that a study can run without, those of the last stage first, and how each is left out.
PARTS: dict[str, Callable[[Settings], Settings]] = {
    "plan": partial(changed, changes=changes.WITHOUT_PLAN),
    "pairs": changes.without_pairs,
    "map": partial(changed, changes=changes.WITHOUT_MAP),
    "gdi": partial(changed, changes=changes.WITHOUT_INDICES),
    "meaning": partial(changed, changes=changes.WITHOUT_MEANINGS),
}


@dataclass(frozen=True)
class Desk:
    """Where a study's files lie, where its downloads are made, and the boundaries that may be fetched."""

    folder: Path
    scratch: Path
    downloads: tuple[str, ...] = ()


@dataclass(frozen=True)
class Problem:
    """What stops a study. `part` is one of `PARTS`, TABLE, DOWNLOAD, LOST_NAME or TICKS."""

    part: str
    messages: tuple[Words, ...]
    table: int = 0

    @property
    def has_answers(self) -> bool:
        return bool(InputError(*self.messages).answers)

    @property
    def is_question(self) -> bool:
        return any(isinstance(one, Message) and one.remedies for one in self.messages)


@dataclass
class Examination:
    """
    readings  each table's, or none if its file cannot be opened
    outcome   the study's or, while it has problems, that of as much of it as runs
    """

    desk: Desk
    settings: Settings
    study: Study
    readings: list[list[Reading]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    outcome: Outcome | None = None

    @property
    def labels(self) -> list[str]:
        return [source.label for source in distinct_sources(table.path for table in self.study.table)]

    def table_of(self, words: Words) -> int:
        """The position of the table that a message is about."""
        source = words.at.source if isinstance(words, Message) and words.at else None
        return self.labels.index(source) if source in self.labels else 0


def read_tables(desk: Desk, settings: Settings, notes: Notes) -> Examination:
    """Unsound settings are refused. A table's questions are problems, for the user to settle."""
    found = Examination(desk, settings, validated(settings, desk.folder))
    notes.progress(Message("stage.reading"))
    for number, table in enumerate(found.study.table):
        try:
            readings = read_file(table, found.study)
            questions = tuple(question for reading in readings for question in reading.questions)
        except Exception as error:
            readings, questions = [], as_input_error(error).messages
        found.readings.append(readings)
        if questions:
            found.problems.append(Problem(TABLE, questions, number))
    return found


def examine(desk: Desk, settings: Settings, notes: Notes) -> Examination:
    found = read_tables(desk, settings, notes)
    rest, boundaries = (
        changes.without_tables(settings, [x.table for x in found.problems]),
        found.study.boundaries,
    )
    if boundaries and boundaries.is_download and boundaries.path not in desk.downloads:
        found.problems.append(Problem(DOWNLOAD, (Message("app.download_held_back"),)))
        rest = PARTS["map"](rest)
    while isinstance(result := attempt(desk, rest, notes), InputError):
        problem, rest = _at_fault(desk, rest, result, notes)
        # Once a part is left out, further faults may be due to that alone.
        if not found.problems:
            table = problem.table if problem.part == TABLE else found.table_of(result.messages[0])
            found.problems.append(Problem(problem.part, problem.messages, table))
    found.outcome = result
    return found


def as_input_error(error: Exception) -> InputError:
    """A fault of ours is told like any other, so that the user can still take back what led to it."""
    if isinstance(error, InputError):
        return error
    traceback.print_exception(error)
    return InputError(Message("app.failed", cause=f"{type(error).__name__}: {error}"))


def attempt(desk: Desk, settings: Settings, notes: Notes) -> Outcome | InputError | None:
    try:
        return (
            run_study(validated(settings, desk.folder), Notes(notes.progress)) if settings["table"] else None
        )
    except Exception as error:
        return as_input_error(error)


def _at_fault(desk: Desk, settings: Settings, error: InputError, notes: Notes) -> tuple[Problem, Settings]:
    """The first part without which the error goes or gives way to another, and the settings without it."""
    first = error.messages[0]
    if settings.get("only") and isinstance(first, Message) and first.code == "indicator.nothing":
        return Problem(TICKS, (Message("app.meaning.none_ticked"),)), changed(settings, changes.ALL_TICKED)
    for part, table, rest in _each_left_out(settings, error):
        result = error if rest == settings else attempt(desk, rest, notes)
        if part == LOST_NAME or not isinstance(result, InputError) or result.messages != error.messages:
            return Problem(part, error.messages, table), rest
    return Problem(TABLE, error.messages), settings | {"table": []}


def _each_left_out(settings: Settings, error: InputError) -> Iterator[tuple[str, int, Settings]]:
    if (name := changes.lost_name(error)) and (rest := changes.without_mention(settings, name)):
        yield LOST_NAME, 0, rest
    for part, leave_out in PARTS.items():
        yield part, 0, leave_out(settings)
    for number in reversed(range(len(settings["table"]))):
        yield TABLE, number, changes.without_tables(settings, [number])
