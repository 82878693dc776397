"""Zeros that stand for no data, as a wage of 0 does where no woman was in the sample."""

from collections.abc import Iterator

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message
from subnat_gdi.reading.decision import Decision, proved, undecided
from subnat_gdi.reading.observations import Observations
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.recipe import remedy
from subnat_gdi.reading.verify.figures import zeros_stand_apart
from subnat_gdi.reading.verify.roll import counts_people, field_of

_HIGHEST_PERCENTAGE = 100


def propose_zeros(view: TableView) -> Iterator[Decision]:
    """Where every indicator that has zeros has no small figures beside them:

    1. they are no data if the figure for both sexes is always just that of the other sex;
    2. they are asked about if one sex has nothing of an amount that is no percentage.
    """
    listed = view.listing.listed
    names = dict.fromkeys(
        name
        for (name, _), own in listed.figures.items()
        if "value" in own and not own["value"].to_numpy().all()
    )
    if not names or not view.is_open("missing", "zero"):
        return
    found = {name: _values(listed, name) for name in names}
    if not all(_stand_apart(listed, name, own) for name, own in found.items()):
        return
    cells = [
        view.sheet.cells[x.column][x.numbers.value == 0]
        for x in view.listing.uses
        if x.role.indicator in names
    ]
    zeros = sorted({text for own in cells for text in own.unique()})
    for female, male, total in found.values():
        other = np.fmax(female, male)
        is_alone = (np.minimum(female, male) == 0) & (other > 0)
        if not is_alone.any():
            continue
        place = view.listing.names.shown[view.listing.place_of[is_alone][0]]
        if (total == other)[is_alone].all():
            yield proved(Message("reading.zeros_are_missing", at=view.at(), place=place), missing=zeros)
            return
        if np.nanmedian(other) > _HIGHEST_PERCENTAGE:
            ways = [remedy(Message("sanity.means_no_data"), missing=zeros)]
            ways.append(remedy(Message("reading.as_it_is"), zero=zeros))
            yield undecided(Message("reading.are_zeros_missing", at=view.at(), place=place, remedies=ways))
            return


def _values(listed: Observations, name: str) -> Array:
    return np.array([field_of(listed, name, side) for side in (*SEXES, "total")])


def _stand_apart(listed: Observations, name: str, values: Array) -> bool:
    """A head count may well be nought, and its total is then the other sex's too."""
    step = np.nanmax(field_of(listed, name, "female", "step"), initial=0)
    return zeros_stand_apart(values[:2], step) and counts_people(name, list(values[:2]), values[2]) is False
