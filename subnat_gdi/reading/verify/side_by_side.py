"""No figure is given to the place on its row's left while a second table on the right lists its own."""

from collections.abc import Iterator

from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.headings import joined
from subnat_gdi.reading.cells.labels import says
from subnat_gdi.reading.read.listing import Listing
from subnat_gdi.reading.read.measures import is_ignored
from subnat_gdi.reading.recipe import Recipe, remedy
from subnat_gdi.text.names import plain

_ROWS_COMPARED = 2000


def second_list_of_places(listing: Listing, recipe: Recipe) -> Iterator[Message]:
    """An unused column between two runs of figures, which lists places that are not its rows'.

    It has the same places in another order or, under a heading for places, others that seldom recur.
    """
    sheet = listing.table.rows
    positions, unit = sheet.parts[0].positions, sheet.find(recipe.name or recipe.unit)
    used = [positions[use.column] for use in listing.uses if use.column in positions]
    keys = set(map(sheet.find, recipe.key_columns))
    if unit not in positions or not used:
        return
    for name in sheet.labels:
        if name in keys or is_ignored(name, recipe) or not min(used) < positions.get(name, -1) < max(used):
            continue
        cells = sheet.cells[[unit, name]][:_ROWS_COMPARED].to_numpy().tolist()
        pairs = [(plain(ours), plain(theirs)) for ours, theirs in cells if any(map(str.isalpha, theirs))]
        own, others = ({pair[side] for pair in pairs} for side in (0, 1))
        moved = {theirs for ours, theirs in pairs if ours != theirs and theirs in own}
        is_headed = says(joined(sheet.headings[name][-1:]), "place")
        is_other_list = is_headed and len(others - own) > max(2, len(own) / 2)
        if (len(moved) > 1 and 2 * len(others & own) > len(others)) or is_other_list:
            start = int(positions[name]) + 1
            ways = [
                remedy(Message("reading.read_left_table"), last_column=start - 1),
                remedy(Message("reading.read_right_table"), first_column=start),
                remedy(Message("reading.as_it_is"), ignore=[*recipe.ignore, name]),
            ]
            yield Message("reading.table_on_the_right", at=sheet.at(column=name), remedies=ways)
