"""Problems and warnings, with their remedies as controls."""

from dataclasses import dataclass, replace

from subnat_gdi.app.controls import Control, Input, at_once, button, choice, form
from subnat_gdi.app.examination import DOWNLOAD, TABLE, TICKS, Examination, Problem
from subnat_gdi.app.screens.where import Where
from subnat_gdi.concepts.wording import UNNAMED
from subnat_gdi.drafting.roles import Roles
from subnat_gdi.messages import Message, Remedy, Words
from subnat_gdi.messages.message import SettingPath
from subnat_gdi.reading.observations import POPULATION
from subnat_gdi.study.boundaries import AUTO, names_no_file
from subnat_gdi.study.methods import NO_GDI

_NUMBERS = {
    "ppp_rate",
    "worst",
    "multiply",
    "per",
    "benchmark",
    "amount",
    "cost",
    "floor",
    "cap",
    "design_effect",
}
_COLUMNS = {"unit", "name", "parents", "year", "sex", "groups", "indicator"}
# Each of these is given under Places, with controls of its own.
_UNDER_PLACES = {"path", "crosswalk", "aliases", "same_territory"}
_NAMED_ON = ("meaning", "report")
_SHOWN_BY_A_STEP = ("territory.drafted", "gdi.lacking")
# The step that a warning belongs to, by its code's family or else by the section that its remedy changes.
_STEP_OF = {
    **dict.fromkeys(
        ["auto", "boundaries", "match", "aliases", "tables", "territory", "twins", "join"], "places"
    ),
    **dict.fromkeys(["indicator", "sanity", "people", "kind"], "meaning"),
    **dict.fromkeys(["gdi", "model", "income"], "gdi"),
    **dict.fromkeys(["plan", "budget", "shortlist"], "plan"),
    "table": "reading",
}


@dataclass(frozen=True)
class Notice:
    """`about` is the screen that shows what it is about, and `way_out` does without that."""

    words: tuple[Words, ...]
    answers: tuple[Control, ...] = ()
    about: Where | None = None
    way_out: Control | None = None
    is_asking: bool = False


def answer(found: Examination, remedy: Remedy, table: int = 0) -> Control | None:
    """A button or, where the remedy leaves values open, a form with an input for each."""
    changes = dict(remedy.changes)
    open_paths = [path for path, value in remedy.changes if value is ... or value == [...]]
    if any(path[-1] in _UNDER_PLACES for path in open_paths):
        return None
    if names_no_file(source := changes.get(("boundaries", "path"))):
        # The other settings were for the earlier boundaries.
        control = button(remedy.label, {"boundaries": {path[-1]: value for path, value in remedy.changes}})
        return control if source == AUTO else replace(control, action="download")
    if not open_paths:
        return button(remedy.label, changes, table)
    inputs = [_input(found, path, remedy.label, table) for path in open_paths]
    return form(remedy.label if len(inputs) > 1 else Message("app.answer"), changes, *inputs, table=table)


def _input(found: Examination, path: SettingPath, label: Words, table: int) -> Input:
    key, names = path[-1], []
    if key in ("female", "male"):
        label = Message(f"app.reading.word_for.{key}")
    elif key == "denominator" and found.outcome:
        names = [name for name, one in found.outcome.panel.measures.items() if one.by_sex and name != path[1]]
    elif path[0] == "table" and key in _COLUMNS and found.readings[table]:
        sheet = Roles(found.readings[table][0]).sheet
        names = [] if sheet is None else sheet.columns
    if names:
        return choice(label, ((name, name) for name in names))
    return Input("number" if key in _NUMBERS else "text", label)


def notice(found: Examination, *words: Words, table: int = 0) -> Notice:
    remedies = [remedy for one in words if isinstance(one, Message) for remedy in one.remedies]
    return Notice(words, tuple(filter(None, (answer(found, remedy, table) for remedy in remedies))))


def problems_of(found: Examination, where: Where) -> list[Notice]:
    """Beside the ticks, a box that came and went would move them from under the pointer."""
    return [_problem(found, one) for one in found.problems if (one.part, where.step) != (TICKS, "meaning")]


def names_wanted(found: Examination, where: Where) -> list[Notice]:
    """Asks what a table's figures are, if nothing in it says. The study runs without an answer."""
    asked = []
    for table, readings in enumerate(found.readings):
        names = {name for one in readings if one.placed for name, _ in one.placed.observations.figures}
        is_here = table == table_shown(found, where) if where.step == "reading" else where.step in _NAMED_ON
        if is_here and names - {POPULATION} == {UNNAMED}:
            naming = at_once(
                f"name-{table}",
                {"table.in_indicator": ...},
                Input("text", Message("app.reading.name_it")),
                table,
            )
            asked.append(Notice((Message("app.reading.no_name", name=found.labels[table]),), (naming,)))
    return asked


def _problem(found: Examination, problem: Problem) -> Notice:
    told, part = notice(found, *problem.messages, table=problem.table), problem.part
    if part == TABLE and _is_still_to_be_pointed_at(found, problem.table):
        told = Notice(
            (Message("app.reading.how_to_point", name=found.labels[problem.table]),), is_asking=True
        )
    if part == DOWNLOAD:
        told, part = (
            replace(
                told, answers=(Control(Message("app.places.download"), {"changes": []}, action="download"),)
            ),
            "map",
        )
    label = Message(f"app.leave_out.{part}", name=found.labels[problem.table])
    way_out = Control(label, {"part": part, "table": problem.table}, action="leave_out")
    about = Where("reading", {"table": str(problem.table)}) if part == TABLE else None
    is_offered = any(one.content.get("changes") == [[["gdi", "method"], NO_GDI]] for one in told.answers)
    return replace(told, about=about, way_out=None if is_offered else way_out)


def _is_still_to_be_pointed_at(found: Examination, table: int) -> bool:
    own = found.study.table[table]
    is_pointed_at = (own.unit or own.places_across) and (own.measures or own.columns)
    return bool(found.readings[table]) and not own.detect and not is_pointed_at


def warnings_of(found: Examination, where: Where) -> list[Notice]:
    """Those that belong to a step. The report has them all."""
    warnings = {one: n for n, own in enumerate(found.readings) for reading in own for one in reading.warnings}
    of_tables = set(warnings)
    if found.outcome:
        warnings = {one: found.table_of(one) for one in found.outcome.notes.warnings} | warnings
    shown = table_shown(found, where)

    def belongs(warning: Words) -> bool:
        step = "reading" if warning in of_tables else _step_of(warning)
        return step == where.step and (step != "reading" or warnings[warning] == shown)

    return [
        notice(found, warning, table=table)
        for warning, table in warnings.items()
        if (where.step == "report" or belongs(warning)) and _code(warning) not in _SHOWN_BY_A_STEP
    ]


def _code(words: Words) -> str:
    return words.code if isinstance(words, Message) else ""


def _step_of(warning: Words) -> str:
    remedies = warning.remedies if isinstance(warning, Message) else ()
    clues = [_code(warning).partition(".")[0], *(path[0] for one in remedies for path, _ in one.changes)]
    return next((_STEP_OF[clue] for clue in clues if clue in _STEP_OF), "report")


def table_shown(found: Examination, where: Where) -> int:
    """The table that is asked for, or else the first that has a question."""
    if where.details.get("table") == "last":
        return len(found.readings) - 1
    asked = where.number("table", len(found.readings))
    return next((one.table for one in found.problems if one.part == TABLE), 0) if asked is None else asked
