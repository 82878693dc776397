"""What the page can ask for. Each task runs in a worker, and gives the workspace's next state."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from subnat_gdi.app.archive import copy_study
from subnat_gdi.app.examination import examine, run
from subnat_gdi.app.jobs import JobNotes
from subnat_gdi.app.opening import needs_download, opened_study
from subnat_gdi.app.places_view import WITHOUT_MAP
from subnat_gdi.app.redrafting import redrafted, with_files
from subnat_gdi.app.settings import Settings, edited, inside, settings_of, validated
from subnat_gdi.app.sheet_view import sheet_views
from subnat_gdi.app.state import SheetView, State, Window
from subnat_gdi.app.uploads import holds_study, unpack_study
from subnat_gdi.errors import InputError
from subnat_gdi.export.csv_files import write_csv
from subnat_gdi.geography.boundaries import read_attributes
from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.messages.catalogue import languages
from subnat_gdi.places.aliases import COLUMNS, study_aliases
from subnat_gdi.sources.bundle import example
from subnat_gdi.study_file import build_study
from subnat_gdi.text.choices import choose

RESULTS = "results"


def add_files(folder: Path, state: State, notes: JobNotes, *, uploaded: Path) -> State:
    """Open a saved study if there is one among the files, and else add them to the present one."""
    files = sorted(uploaded.iterdir())
    for path in files:
        if holds_study(path):
            unpacked = Path(tempfile.mkdtemp(dir=uploaded))
            return _open(folder, state, notes, unpack_study(path, unpacked), unpacked)
        if path.suffix.lower() == ".toml":
            return _open(folder, state, notes, path, uploaded)
    settings = with_files(state.settings, files, folder)
    sheets = _sheets(folder, state, settings)
    for sheet in sheets[len(state.sheets) :]:
        if sheet.is_unreadable:
            raise InputError(*sheet.problems)
    if len(sheets) > len(state.sheets):
        notes.preview(State(settings, sheets=sheets))
    if settings.get("boundaries") != state.settings.get("boundaries"):
        _refuse_unreadable_boundaries(folder, settings)
    return _next(folder, state, settings, notes, sheets)


def _sheets(folder: Path, state: State, settings: Settings) -> tuple[SheetView, ...]:
    study = validated(settings, folder)
    is_same = all(settings.get(key) == state.settings.get(key) for key in ("table", "compare", "levels"))
    if is_same and state.is_read:
        return state.sheets
    return sheet_views(study, (), [sheet.window for sheet in state.sheets])


def _refuse_unreadable_boundaries(folder: Path, settings: Settings) -> None:
    if boundaries := validated(settings, folder).boundaries:
        read_attributes(boundaries, Notes())


def _next(
    folder: Path, state: State, settings: Settings, notes: Notes, sheets: tuple[SheetView, ...] = ()
) -> State:
    """The state with these settings, drafted afresh if their tables are not the same."""
    sheets = sheets or _sheets(folder, state, settings)
    drafted = state.drafted
    if drafted is not None and settings["table"] != state.settings.get("table"):
        notes.progress(Message("app.looking"))
        # A table that cannot be opened is shown with its problem.
        with suppress(InputError):
            settings, drafted = redrafted(settings, drafted, folder)
    examined = examine(folder, settings, notes, sheets)
    return replace(examined, drafted=drafted)


def open_example(folder: Path, state: State, notes: Notes, *, name: str, into: Path) -> State:
    study = copy_study(build_study(example(name), {}), into)
    settings = {"language": state.language.code} | settings_of(study, inside(folder))
    return replace(examine(folder, settings, notes), drafted=None)


def _open(folder: Path, state: State, notes: Notes, study_file: Path, within: Path) -> State:
    settings, held_back = opened_study(study_file, within, folder, notes)
    opened = examine(folder, {"language": state.language.code} | settings, notes)
    return replace(
        opened, drafted=None, places=replace(opened.places, offers=(*held_back, *opened.places.offers))
    )


def edit(
    folder: Path, state: State, notes: Notes, *, edits: list[tuple[int, Remedy]], may_download: bool = False
) -> State:
    settings = edited(state.settings, edits)
    if not state.has_tables:
        return State({"language": _known_language(settings)})
    is_new_source = State(settings).setting("boundaries", "path") != state.setting("boundaries", "path")
    if is_new_source and not may_download and needs_download(validated(settings, folder)):
        raise InputError(Message("app.download_held_back"))
    return _next(folder, state, settings, notes)


def _known_language(settings: Settings) -> str:
    return choose(settings.get("language", ""), languages(), Message("app.language"))


def remove_file(folder: Path, state: State, notes: Notes, *, path: str) -> State:
    tables = [table for table in state.settings.get("table", []) if table["path"] != path]
    if not tables:
        return State({"language": state.language.code})
    settings = _without_helper_file(state.settings, path) | {
        "table": [_without_helper_file(t, path) for t in tables]
    }
    if state.setting("boundaries", "path") == path:
        settings = edited(settings, [(0, WITHOUT_MAP)])
    return _next(folder, state, settings, notes)


def _without_helper_file(settings: Settings, path: str) -> Settings:
    """Without the aliases or crosswalk, if that is the file."""
    kept = {key: value for key, value in settings.items() if key == "path" or value != path}
    if "boundaries" in kept:
        kept["boundaries"] = _without_helper_file(kept["boundaries"], path)
    return kept


def look(folder: Path, state: State, notes: Notes, *, table: int, row: int, column: int) -> State:
    """Bring another part of a sheet into view."""
    windows = [sheet.window for sheet in state.sheets]
    windows[table] = Window(max(row, 0), max(column, 0))
    problems = [problem for sheet in state.sheets for problem in sheet.problems]
    return replace(state, sheets=sheet_views(validated(state.settings, folder), problems, windows))


def pair_places(folder: Path, state: State, notes: Notes, *, place: int, polygon: int) -> State:
    """Give an unjoined place a free polygon. Each is given by its position."""
    row = state.places.unjoined[place].alias | (state.places.polygons[polygon].alias or {})
    return _with_aliases(folder, state, notes, [row])


def accept(folder: Path, state: State, notes: Notes, *, suggestions: list[int]) -> State:
    return _with_aliases(folder, state, notes, [state.places.suggestions[number] for number in suggestions])


def _with_aliases(folder: Path, state: State, notes: Notes, rows: list[dict[str, str]]) -> State:
    confirmed = study_aliases(validated(state.settings, folder))
    aliases = pd.concat([confirmed, pd.DataFrame(rows)]).reindex(columns=COLUMNS).drop(columns="score")
    path = _written(aliases.fillna("").astype("str"), "aliases.csv", folder)
    remedy = Remedy(Message("app.apply"), {"aliases": path, "boundaries.aliases": None})
    return edit(folder, state, notes, edits=[(0, remedy)])


def confirm_splits(folder: Path, state: State, notes: Notes, *, links: list[int]) -> State:
    splits = state.places.splits
    if not splits or not links:
        return state
    path = _written(pd.DataFrame([splits.links[number] for number in links]), "crosswalk.csv", folder)
    remedy = Remedy(Message("app.apply"), {"table.crosswalk": path})
    return edit(folder, state, notes, edits=[(table, remedy) for table in splits.tables])


def _written(rows: pd.DataFrame, name: str, folder: Path) -> str:
    """Each version has a folder of its own, so that the change can be undone."""
    path = Path(tempfile.mkdtemp(dir=folder / "inputs")) / name
    write_csv([rows], path)
    return inside(folder)(path)


def publish(folder: Path, state: State, notes: Notes) -> State:
    written = run(folder, state.settings, notes).save(folder / RESULTS)
    return replace(state, results=tuple(path.name for path in written))
