"""Takes in what was dropped: a saved study, or tables and boundaries for the present one."""

import tempfile
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

from subnat_gdi.app.archive import copy_study
from subnat_gdi.app.examination import TABLE, Desk, Examination, attempt, examine, read_tables
from subnat_gdi.app.settings import refuse_outside
from subnat_gdi.app.uploads import holds_study, unpack_study
from subnat_gdi.drafting import changes
from subnat_gdi.drafting.boundaries import draft_boundaries
from subnat_gdi.drafting.changes import Settings, changed, setting
from subnat_gdi.drafting.draft import date_tables
from subnat_gdi.drafting.files import relative, sorted_by_kind
from subnat_gdi.drafting.gdi import gdi_inputs, settings_to_estimate
from subnat_gdi.errors import InputError
from subnat_gdi.geography.boundaries import read_attributes
from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.places.levels import Keyed
from subnat_gdi.sources.bundle import example
from subnat_gdi.study import FORMAT_VERSION, Boundaries, Study
from subnat_gdi.study_file import build_study


def example_study(desk: Desk, name: str, into: Path) -> Settings:
    return _settings_of(desk, copy_study(build_study(example(name), {}), into))


def saved_study(desk: Desk, uploaded: Path, notes: Notes) -> Settings | None:
    """The study among the files, if there is one. It may name anything, so it is checked."""
    for path in sorted(uploaded.rglob("*"), key=lambda path: (len(path.parts), path.name != "study.toml")):
        within = uploaded
        if holds_study(path):
            within = Path(tempfile.mkdtemp(dir=uploaded))
            path = unpack_study(path, within)
        if path.suffix.lower() == ".toml" and path.is_file():
            study = build_study(path, {})
            refuse_outside(study, within)
            if basemap := study.output.basemap:
                back = Remedy(Message("app.basemap_keep", name=basemap), {"output.basemap": basemap})
                notes.warn(Message("app.basemap_left_out", remedies=[back]))
            return changed(_settings_of(desk, study), {"output.basemap": None})
    return None


def _settings_of(desk: Desk, study: Study) -> Settings:
    return changes.settings_of(study, lambda path: relative(path, desk.folder))


def with_tables(desk: Desk, settings: Settings, files: list[Path], notes: Notes) -> Settings:
    """A file that cannot be opened is left out. One of no use is set aside, if another is of use."""
    present = settings.get("table", [])
    added = [{"path": relative(path, desk.folder)} for path in files]
    settings = {"version": FORMAT_VERSION} | settings | {"table": [*present, *added]}
    if not added:
        return settings
    found = read_tables(desk, settings, notes)
    stuck = [one for one in found.problems if one.table >= len(present) and not one.has_answers]
    unopened = [one for one in stuck if not found.readings[one.table] and not one.is_question]
    for message in (message for problem in unopened for message in problem.messages):
        notes.warn(message)
    numbers = [one.table for one in stuck if one not in unopened]
    if len(stuck) < len(settings["table"]):
        settings = settings | {
            "set_aside": [*settings.get("set_aside", []), *_told_aside(found, numbers, notes)]
        }
        unopened = stuck
    settings = changes.without_tables(settings, [one.table for one in unopened])
    return changed(settings, {"set_aside": settings.get("set_aside") or None})


def _told_aside(found: Examination, numbers: list[int], notes: Notes) -> list[Settings]:
    for number in numbers:
        notes.warn(Message("app.files.was_set_aside", name=found.labels[number]))
    return [found.settings["table"][number] for number in numbers]


def without_intruders(desk: Desk, settings: Settings, first_new: int, notes: Notes) -> Settings:
    """Set aside each new table that reads, but stops the others with nothing to be asked."""
    while len(settings["table"]) > max(first_new, 1):
        found = examine(desk, settings, notes)
        faults = [x for x in found.problems if x.part == TABLE and x.table >= first_new and not x.is_question]
        if not faults:
            break
        for message in faults[0].messages:
            notes.warn(message)
        _told_aside(found, [faults[0].table], notes)
        settings = changes.setting_aside(settings, [faults[0].table])
    return settings


def with_boundaries(desk: Desk, settings: Settings, files: list[Path], notes: Notes) -> Settings:
    """With the file that maps the most places. One that maps none does not take the place of a map."""
    options = {}
    for path in files:
        try:
            _open(path)
        except InputError as error:
            notes.warn(error.messages[0])
        else:
            options[path] = settings | {"boundaries": {"path": relative(path, desk.folder)}}
    if not options or not settings.get("table") or (len(options) == 1 and "boundaries" not in settings):
        return next(iter(options.values()), settings)
    mapped = {path: _places_mapped(examine(desk, own, notes)) for path, own in options.items()}
    best = max(mapped, key=mapped.__getitem__)
    is_taken = mapped[best] or "boundaries" not in settings
    for path in options:
        if path != best or not is_taken:
            notes.warn(Message("app.files.maps_fewer", name=path.name))
    return options[best] if is_taken else settings


def _open(path: Path) -> None:
    """Raises if the file holds no boundaries. A question, such as of its layer, is asked later."""
    try:
        read_attributes(Boundaries(path=path), Notes())
    except InputError as error:
        if not error.answers:
            raise


def _places_mapped(found: Examination) -> float:
    """Boundaries count for more than none while they wait on a question that is not about their names."""
    if join := found.outcome and found.outcome.join:
        return int(join.shapes["joined"].sum())
    asked = [answer for one in found.problems for answer in InputError(*one.messages).answers]
    of_names = any({"unit", "layer"} & set(setting(x.options, "settings", "boundaries") or ()) for x in asked)
    return 0.5 if (asked and not of_names) or not found.outcome else 0


def sorted_files(uploaded: Path, notes: Notes) -> tuple[list[Path], list[Path]]:
    tables, boundaries, incomplete = sorted_by_kind([uploaded])
    for message in incomplete:
        notes.warn(message)
    if not tables and not boundaries and not incomplete:
        raise InputError(Message("draft.no_table"))
    return tables, boundaries


def a_table_each(found: Examination) -> Settings:
    """A workbook's unlike tables each get a section, so that a change to one leaves the others alone."""
    tables = []
    for table, readings in zip(found.settings["table"], found.readings, strict=True):
        own = [reading.recipe.as_keys() for reading in readings] if len(readings) > 1 else [{}]
        tables += [
            table | {x: keys[x] for x in ("sheet", "sheets", "in_indicator") if x in keys} for keys in own
        ]
    return found.settings | {"table": tables}


def with_years_and_outlines(desk: Desk, settings: Settings, notes: Notes) -> Settings:
    """With the years that the files' names state, and the bundled outlines if there is no map yet."""
    found, settings = read_tables(desk, settings, notes), deepcopy(settings)
    readings = {number: own[0] for number, own in enumerate(found.readings) if own and own[0].placed}
    date_tables([settings["table"][number] for number in readings], list(readings.values()))
    if readings and "boundaries" not in settings:
        with suppress(InputError):
            tables: list[Keyed] = [reading.observations(Notes()) for reading in readings.values()]
            return changed(settings, {"boundaries": draft_boundaries(tables, None) or None})
    return settings


def with_proxies(found: Examination, notes: Notes) -> Settings:
    """As `init` does, estimate the GDI's missing inputs if each has a proxy, and if that then runs."""
    settings, outcome = found.settings, found.outcome
    if "gdi" in settings or found.problems or not outcome:
        return settings
    estimating = changed(settings, settings_to_estimate(gdi_inputs(outcome.panel, outcome.study)))
    return settings if isinstance(attempt(found.desk, estimating, notes), InputError) else estimating
