"""Runs a study as the command would, and gathers what each step shows of it."""

from dataclasses import replace
from pathlib import Path

from subnat_gdi import api
from subnat_gdi.analysis import run_study
from subnat_gdi.app.measures_view import further_outputs, measures_view
from subnat_gdi.app.places_view import places_view
from subnat_gdi.app.settings import Settings, as_toml, inside, validated
from subnat_gdi.app.sheet_view import sheet_views
from subnat_gdi.app.state import SheetView, State
from subnat_gdi.app.uploads import STUDY
from subnat_gdi.errors import InputError
from subnat_gdi.export.inputs import files_of
from subnat_gdi.messages import Notes, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.results import Results
from subnat_gdi.study import Study


def run(folder: Path, settings: Settings, notes: Notes) -> Results:
    (folder / STUDY).write_bytes(as_toml(settings))
    return api.run(validated(settings, folder), notes, folder / STUDY)


def examine(folder: Path, settings: Settings, notes: Notes, sheets: tuple[SheetView, ...] = ()) -> State:
    """Unsound settings are refused. Problems in the files are part of the state, for the user to settle.

    `sheets` are the views of these same tables, if they have been made already.
    """
    study = validated(settings, folder)
    outcome, problems = _attempt(study, notes)
    map_problems: tuple[Words, ...] = ()
    if outcome is None and study.boundaries:
        # If it runs without its map, the fault lies there, and the other steps can go on.
        outcome, _ = _attempt(study.model_copy(update={"boundaries": None}), notes)
        if outcome:
            problems, map_problems = (), problems
    if problems or not sheets:
        sheets = sheet_views(study, problems, [sheet.window for sheet in sheets])
    on_sheets = {problem for sheet in sheets for problem in sheet.problems}
    state = State(
        settings,
        files=tuple(map(inside(folder), files_of(study))),
        sheets=sheets,
        places=places_view(study, outcome, map_problems),
        problems=tuple(problem for problem in problems if problem not in on_sheets),
    )
    if outcome is None:
        return state
    return replace(
        state,
        measures=measures_view(outcome),
        warnings=(*notes.warnings, *outcome.notes.warnings),
        further_outputs=further_outputs(outcome),
    )


def _attempt(study: Study, notes: Notes) -> tuple[Outcome | None, tuple[Words, ...]]:
    try:
        return run_study(study, Notes(notes.progress)), ()
    except InputError as error:
        return None, error.messages
