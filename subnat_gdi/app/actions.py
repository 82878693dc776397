"""What the page can ask for. Each action runs in a worker, and gives the study's next settings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from subnat_gdi.app import dropped
from subnat_gdi.app.examination import LOST_NAME, PARTS, TABLE, TICKS, Desk, Examination, examine, read_tables
from subnat_gdi.app.jobs import JobNotes
from subnat_gdi.app.screens import Screen, Where, screen_of
from subnat_gdi.app.screens.downloads import make
from subnat_gdi.app.screens.notices import Notice, notice
from subnat_gdi.app.settings import refuse_unsound, validated
from subnat_gdi.app.store import INPUTS
from subnat_gdi.drafting import aliases, changes
from subnat_gdi.drafting.aliases import Row
from subnat_gdi.drafting.changes import Settings, changed
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.messages.catalogue import languages, read_catalogue
from subnat_gdi.places.gazetteer import recognise
from subnat_gdi.study.language import known_language
from subnat_gdi.text.vocabulary import meanings

# A table is pointed at, and an index put together, through states that cannot run yet.
_BUILT_IN_STEPS = (TABLE, "gdi")


@dataclass(frozen=True)
class Submission:
    desk: Desk
    settings: Settings
    where: Where
    notes: JobNotes


@dataclass(frozen=True)
class Done:
    """`notices` say what else came of an action."""

    settings: Settings
    screen: Screen | None
    notices: tuple[Notice, ...]


def warm_up() -> Iterator[object]:
    """Load the words, the places' names and the report's libraries while the user looks for a file."""
    yield meanings("female")
    yield recognise(["Madrid"])
    yield import_module("subnat_gdi.report.page.web_map")
    yield from map(read_catalogue, languages())


def perform(
    desk: Desk, settings: Settings, where: Where, action: str, content: dict[str, Any], notes: JobNotes
) -> Done:
    """Carry out an action, and make the screen that follows. A refusal is raised, and changes nothing."""
    request = Submission(desk, settings, where, notes)
    after = ACTIONS[action](request, **content)
    if not after.get("table"):
        known_language(after.get("language", "en"))
        return Done(after, None, tuple(Notice((words,)) for words in notes.warnings))
    if after != settings:
        refuse_unsound(after, desk.folder)
    found = examine(desk, after, notes)
    if after != settings and action not in ("add", "example"):
        found = _settled(request, found)
    return Done(found.settings, screen_of(found, where), tuple(notice(found, x) for x in notes.warnings))


def _settled(request: Submission, found: Examination) -> Examination:
    """The study with all that follows from a change, unless the change stops it and asks nothing."""
    desk, notes = request.desk, request.notes
    settings = _without_lost_names(request, dropped.a_table_each(found))
    found = found if settings == found.settings else examine(desk, settings, notes)
    if request.settings.get("table") != settings["table"]:
        return _drafted(request, found) if _has_just_been_read(request, found) else found
    for problem in found.problems:
        is_dead_end = (
            not problem.is_question and problem.part in PARTS and problem.part not in _BUILT_IN_STEPS
        )
        if is_dead_end and not examine(desk, request.settings, notes).problems:
            raise InputError(*problem.messages)
    return found


def _has_just_been_read(request: Submission, found: Examination) -> bool:
    if any(problem.part == TABLE for problem in found.problems):
        return False
    before = request.settings
    return not before.get("table") or bool(read_tables(request.desk, before, request.notes).problems)


def _drafted(request: Submission, found: Examination) -> Examination:
    desk, notes = request.desk, request.notes
    found = examine(desk, dropped.with_years_and_outlines(desk, found.settings, notes), notes)
    return examine(desk, dropped.with_proxies(found, notes), notes)


def _without_lost_names(request: Submission, settings: Settings) -> Settings:
    """Settings go with the indicator, place or year that they name."""
    while problems := examine(request.desk, settings, request.notes).problems:
        name = changes.lost_name(InputError(*problems[0].messages)) if problems[0].part == LOST_NAME else None
        if not name or not (rest := changes.without_mention(settings, name)):
            break
        request.notes.warn(Message("app.setting_dropped", name=name))
        settings = rest
    return settings


def _look(request: Submission) -> Settings:
    return request.settings


def _change(request: Submission, changes: list[tuple[list[str], Any]], table: int = 0) -> Settings:
    try:
        settings = changed(request.settings, {tuple(path): value for path, value in changes}, table)
    except (LookupError, TypeError) as error:
        raise InputError(Message("app.stale_page")) from error
    # The limits of a budget go with its sum.
    return settings if "amount" in settings.get("budget", {}) else changed(settings, {"budget": None})


def _add(request: Submission, uploaded: Path) -> Settings:
    desk, notes, before = request.desk, request.notes, request.settings
    if (saved := dropped.saved_study(desk, uploaded, notes)) is not None:
        return _in_present_language(request, saved)
    tables, boundaries = dropped.sorted_files(uploaded, notes)
    settings, present = dropped.with_tables(desk, before, tables, notes), len(before.get("table", []))
    if len(settings["table"]) > present:
        found = read_tables(desk, dropped.a_table_each(read_tables(desk, settings, notes)), notes)
        if not present:
            notes.preview(screen_of(found, Where("reading")))
        settings = dropped.with_years_and_outlines(desk, found.settings, notes)
    settings = dropped.with_boundaries(desk, settings, boundaries, notes)
    if len(settings["table"]) > present:
        settings = dropped.without_intruders(desk, _without_lost_names(request, settings), present, notes)
        settings = dropped.with_proxies(examine(desk, settings, notes), notes)
    if all(
        (settings.get(key) or None) == (before.get(key) or None)
        for key in ("table", "set_aside", "boundaries")
    ):
        raise InputError(*notes.warnings)
    return settings


def _example(request: Submission, name: str, into: Path) -> Settings:
    return _in_present_language(request, dropped.example_study(request.desk, name, into))


def _in_present_language(request: Submission, settings: Settings) -> Settings:
    return changed({}, {"language": request.settings.get("language")}) | settings


def _leave_out(request: Submission, part: str, table: int) -> Settings:
    if part == TICKS:
        return changed(request.settings, changes.ALL_TICKED)
    if part == LOST_NAME:
        return _without_lost_names(request, request.settings)
    return (
        changes.setting_aside(request.settings, [table]) if part == TABLE else PARTS[part](request.settings)
    )


def _another_table(request: Submission, table: int, sheet: str | None) -> Settings:
    tables = request.settings["table"]
    return request.settings | {
        "table": [*tables, changed({}, {"path": tables[table]["path"], "sheet": sheet})]
    }


def _start_again(request: Submission, table: int, detect: bool) -> Settings:
    tables = list(request.settings["table"])
    kept = {key: tables[table][key] for key in ("path", "sheet", "encoding") if key in tables[table]}
    tables[table] = kept if detect else kept | {"detect": False}
    return request.settings | {"table": tables}


def _pair(
    request: Submission, pairs: list[Row], place: Row | None = None, undone: Row | None = None
) -> Settings:
    """Confirm some pairs, each of them for `place` if that is given, and take back the one `undone`."""
    folder = request.desk.folder
    confirmed = aliases.confirmed_pairs(validated(request.settings, folder))
    rows = [*(row for row in confirmed if row != undone), *((place or {}) | row for row in pairs if row)]
    return (
        request.settings
        if rows == confirmed
        else aliases.with_pairs(request.settings, rows, folder, folder / INPUTS)
    )


def _confirm_splits(request: Submission, links: list[Row]) -> Settings:
    folder = request.desk.folder
    return aliases.with_links(request.settings, links, folder, folder / INPUTS) if links else request.settings


def _make(request: Submission, name: str) -> Settings:
    make(examine(request.desk, request.settings, request.notes), name, request.notes)
    return request.settings


ACTIONS: dict[str, Callable[..., Settings]] = {
    "look": _look,
    "change": _change,
    "download": _change,
    "add": _add,
    "example": _example,
    "remove": lambda request, path: changes.without_file(request.settings, path),
    "take_back": lambda request, table: changes.taking_back(request.settings, table),
    "leave_out": _leave_out,
    "another_table": _another_table,
    "start_again": _start_again,
    "pair": _pair,
    "splits": _confirm_splits,
    "make": _make,
}
