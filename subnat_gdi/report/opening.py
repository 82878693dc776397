"""The period, group and places that a view of a measure opens on."""

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.quantities import values_of


def opening_cell(outcome: Outcome, name: str, place: int = 0) -> int:
    """The place's cell for everyone, in the latest year in which anything has a figure."""
    panel = outcome.panel
    cells = np.flatnonzero(panel.place == place)
    year, group = divmod(panel.layer[cells], len(panel.groups))
    has_figures = np.isin(panel.layer[cells], panel.layer[np.isfinite(values_of(outcome, name))])
    return int(cells[np.lexsort([group, -year, ~has_figures])[0]])


def places_within(outcome: Outcome, place: int) -> Array:
    """Whether each place is this one or lies inside it."""
    return outcome.panel.ancestors(outcome.panel.places["depth"][place]) == place


def cells_within(outcome: Outcome, place: int) -> Array:
    """Whether each cell is of this place or of one inside it."""
    panel = outcome.panel
    if not place:
        return np.ones(len(panel.cells), dtype=bool)
    return places_within(outcome, place)[panel.place]
