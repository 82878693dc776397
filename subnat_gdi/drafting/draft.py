"""Drafts a study by writing down the recipe of each file."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from subnat_gdi.drafting.boundaries import draft_boundaries
from subnat_gdi.drafting.changes import changed, study_of
from subnat_gdi.drafting.files import relative, sort_files
from subnat_gdi.drafting.gdi import gdi_inputs, settings_to_estimate
from subnat_gdi.errors import InputError
from subnat_gdi.indices.development import INPUTS
from subnat_gdi.messages import Message, Notes, Remedy, Words
from subnat_gdi.panel.assembly import read_panel
from subnat_gdi.reading.cells.periods import find_period
from subnat_gdi.reading.observing import read_file
from subnat_gdi.reading.outcome import Reading
from subnat_gdi.reading.recipe import Recipe
from subnat_gdi.study import FORMAT_VERSION
from subnat_gdi.study.editing import apply_remedy

# Puts a question to the user. It gives their remedy and any value that they typed, or None to leave it open.
Ask = Callable[[Message], tuple[Remedy, Any] | None]
_LONGEST_TITLE = 100


@dataclass
class Draft:
    """A study's settings, with each table's reading and what was found of the GDI's inputs.

    `questions` are those of the readings, and any about the boundaries.
    """

    settings: dict[str, Any]
    readings: list[Reading] = field(default_factory=list)
    questions: list[Words] = field(default_factory=list)
    gdi_inputs: list[Message] = field(default_factory=list)


def draft_files(
    files: Sequence[Path], folder: Path, options: Mapping[str, Any] | None = None, ask: Ask | None = None
) -> Draft:
    """Draft one study from several files. An open question is kept in the draft, and is not raised.

    Parameters
    ----------
    files
        Tables, and at most one boundary file, in any order.
    folder
        Where the study is to live. Its paths are relative to this.
    options
        Settings for every table, such as its encoding. Those that are None are left out.
    ask
        Called with each question that has answers to choose from.
    """
    tables, boundaries = sort_files(files)
    stated = {key: value for key, value in (options or {}).items() if value is not None}
    listed = [{"path": relative(path, folder), **stated} for path in tables]
    return draft_tables(listed, boundaries, folder, ask)


def draft_tables(
    listed: list[dict[str, Any]], boundaries: Path | None, folder: Path, ask: Ask | None = None
) -> Draft:
    """As `draft_files`, from each table's settings so far. A workbook may become several tables."""
    draft, tables = Draft({"version": FORMAT_VERSION, "table": listed}), []
    for number, own in enumerate(listed):
        for reading in _settled(draft.settings, number, folder, ask):
            others = {key: value for key, value in own.items() if key not in Recipe.model_fields}
            tables.append(own if reading.questions else others | reading.recipe.as_keys())
            draft.readings.append(reading)
            draft.questions += reading.questions
    draft.settings = {"version": FORMAT_VERSION, **_title(draft.readings), "table": tables}
    if boundaries:
        draft.settings["boundaries"] = {"path": relative(boundaries, folder)}
    # A question on one table holds back only what that table would add.
    if any(reading.placed for reading in draft.readings):
        date_tables(tables, draft.readings)
        _add_boundaries(draft, boundaries)
        _add_gdi(draft, folder)
    return draft


def _settled(settings: dict[str, Any], number: int, folder: Path, ask: Ask | None) -> list[Reading]:
    """The file's readings, once the user has answered what they will."""
    while True:
        study = study_of(settings, folder)
        readings = read_file(study.table[number], study)
        questions = (one for reading in readings for one in reading.questions)
        question = next((one for one in questions if isinstance(one, Message) and one.remedies), None)
        answer = ask(question) if ask and question else None
        if answer is None:
            return readings
        apply_remedy(settings, answer[0], number, answer[1])


def _title(readings: list[Reading]) -> dict[str, str]:
    """A table's own title speaks for the study only if there is no other table."""
    titles = readings[0].titles[:1] if len(readings) == 1 and len(readings[0].grids) == 1 else []
    return {"title": titles[0]} if titles and len(titles[0]) <= _LONGEST_TITLE else {}


def date_tables(tables: list[dict[str, Any]], readings: list[Reading]) -> None:
    """Undated tables that give the same figures are of the years that their names or titles state."""
    undated = {}
    for number, reading in enumerate(readings):
        if reading.placed and not any((own := reading.placed.observations).keys["year"]):
            found = filter(None, map(find_period, [Path(tables[number]["path"]).stem, *reading.titles]))
            undated[number] = next(found, ("",))[0], set(own.figures)
    for number, (year, figures) in undated.items():
        if year and any(other not in (year, "") and figures & theirs for other, theirs in undated.values()):
            tables[number]["in_year"] = year


def _add_boundaries(draft: Draft, path: Path | None) -> None:
    try:
        found = draft_boundaries([one.placed.observations for one in draft.readings if one.placed], path)
    except InputError as error:
        draft.questions += error.messages
        return
    if found:
        draft.settings["boundaries"] = found | draft.settings.get("boundaries", {})


def _add_gdi(draft: Draft, folder: Path) -> None:
    """Say which of the index's inputs the tables have and, if the rest can be estimated, estimate them."""
    names = {name for one in draft.readings if one.placed for name, _ in one.placed.observations.figures}
    if len(draft.readings) == 1 and names.isdisjoint(INPUTS):
        return
    # Tables that do not go together are explained by the run that follows.
    with suppress(InputError):
        pairs = zip(draft.settings["table"], draft.readings, strict=True)
        settled = [table for table, reading in pairs if reading.placed]
        study = study_of(draft.settings | {"table": settled}, folder)
        statuses = gdi_inputs(read_panel(study, Notes()), study)
        draft.gdi_inputs = [status.message for status in statuses]
        draft.settings = changed(draft.settings, settings_to_estimate(statuses))
