"""All the checks of a reading, in the order in which their causes are best put right."""

from collections.abc import Iterator

from subnat_gdi.messages import Message
from subnat_gdi.reading.read.placing import Placed
from subnat_gdi.reading.recipe import Recipe
from subnat_gdi.reading.sheet import Sheet
from subnat_gdi.reading.verify import cells, figures, keys, places, side_by_side, whole
from subnat_gdi.reading.verify.roll import Roll


def faults_of_region(sheet: Sheet) -> Iterator[Message]:
    """What would mislead every later decision."""
    yield from cells.long_rows(sheet)
    yield from cells.second_tables(sheet)


def faults(placed: Placed, roll: Roll, recipe: Recipe) -> Iterator[Message]:
    """Why the reading cannot be believed. Each comes with remedies to try."""
    if recipe.detect:
        yield from side_by_side.second_list_of_places(placed.listing, recipe)
    yield from cells.unreadable_cells(placed.listing, recipe)
    yield from keys.missing_keys(placed, recipe)
    yield from keys.repeated_keys(placed, recipe)
    yield from places.false_places(placed, roll, recipe)
    if recipe.find_totals:
        yield from whole.unknown_whole(placed, roll, recipe)
    yield from figures.codes_for_no_data(placed, recipe)


def warnings(region: Sheet, placed: Placed, roll: Roll, recipe: Recipe) -> Iterator[Message]:
    yield from cells.short_rows(region)
    yield from cells.cell_warnings(placed.listing, recipe)
    yield from places.place_warnings(placed, roll, recipe)
