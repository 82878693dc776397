"""One of a study's tables, from its file to its observations."""

from functools import cache, partial

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Notes
from subnat_gdi.reading.choose import Chooser
from subnat_gdi.reading.observations import Observations
from subnat_gdi.reading.outcome import Reading
from subnat_gdi.reading.propose.view import Context
from subnat_gdi.reading.read.steps import Steps
from subnat_gdi.reading.recipe import Recipe
from subnat_gdi.reading.workbook import read_workbook
from subnat_gdi.sources.formats import read_grids
from subnat_gdi.sources.grid import release_text
from subnat_gdi.sources.source import Source, distinct_sources
from subnat_gdi.stages import kept
from subnat_gdi.study import Study, Table


def read_table(table: Table, study: Study, notes: Notes) -> list[Observations]:
    """The observations of each table that the file yields. An open question is raised, with its answers."""
    try:
        found = [reading.observations(notes) for reading in read_file(table, study)]
    except InputError as error:
        error.table = next((number for number, one in enumerate(study.table) if one is table), 0)
        raise
    release_text()
    return found


def read_file(table: Table, study: Study) -> list[Reading]:
    """A reading of each table that the file yields. Only a file that cannot be opened raises an error."""
    sources = distinct_sources(one.path for one in study.table)
    own = (source for source, one in zip(sources, study.table, strict=True) if one is table)
    source, context = next(own, None) or Source.of(table.path), Context.of(study)
    return kept("reading", (table, source.label, context), lambda _: _read(source, table, context), most=12)


def _read(source: Source, table: Table, context: Context) -> list[Reading]:
    stated, opened = Recipe.stated_in(table), dict[tuple[str | None, ...], Steps]()

    def steps_for(recipe: Recipe) -> Steps:
        encoding, separator = key = recipe.encoding, recipe.separator
        if key not in opened:
            sheet = None if stated.sheets else stated.sheet

            def open_it(_: Notes) -> Steps:
                read = partial(read_grids, source, encoding=encoding, separator=separator)
                return Steps(read(sheet=sheet), cache(read) if sheet else None)

            opened[key] = kept("grids", (source.content, source.label, sheet, *key), open_it, most=8)
        return opened[key]

    chooser = Chooser(steps_for, context)
    if stated.detect and not stated.sheets:
        return read_workbook(chooser, stated)
    return [chooser.choose(stated)]
