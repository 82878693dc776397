"""The figures of the two sexes fit each other, and their total."""

from collections.abc import Iterator

import numpy as np

from subnat_gdi.arrays import Array, divide
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message
from subnat_gdi.reading.observations import Observations
from subnat_gdi.reading.read.placing import Placed
from subnat_gdi.reading.recipe import Recipe, remedy
from subnat_gdi.reading.verify.roll import field_of

# Head counts are rounded, and their total may hold people of neither sex.
_SUM_TOLERANCE, _ROUNDING = 0.05, 10
# A mark that is misread moves a figure a thousandfold.
_MISREAD_FACTOR = 300
FEW_EVENTS, _SMALL_COUNT, _STRAYS = 10, 100, 0.02
_NINES = frozenset(10**digits - last for digits in range(3, 10) for last in (1, 0.1))


def not_between(female: Array, male: Array, total: Array, step: Array) -> Array:
    """Where a total lies outside the two sexes, by more than its rounding to `step` allows."""
    return (total < np.minimum(female, male) - step) | (total > np.maximum(female, male) + step)


def not_their_sum(female: Array, male: Array, total: Array, step: Array, *, loosely: bool = False) -> Array:
    return np.abs(female + male - total) - _SUM_TOLERANCE * total > 2 * step + _ROUNDING * loosely


def zeros_stand_apart(values: Array, step: float) -> bool:
    """Real zeros have small figures beside them; zeros that stand for no data have none, but for a stray."""
    rest = values[values > 0]
    if not (values == 0).any() or len(rest) < 3 or not np.ptp(rest):
        return False
    # Small whole numbers may count events, which scatter widely.
    is_small_count = step >= 1 and rest.max() < _SMALL_COUNT
    least = np.quantile(rest, _STRAYS, method="lower")
    return bool(least > max(np.median(rest) / 4, FEW_EVENTS * step, 2 * np.ptp(rest) * is_small_count))


def codes_for_no_data(placed: Placed, recipe: Recipe) -> Iterator[Message]:
    """A place's row of nines, far above all of an indicator's other figures, may stand for none.

    It is a true figure if it is a total, or if the place's own total takes it in.
    """
    observations, listing = placed.observations, placed.listing
    for (name, side), frame in observations.figures.items() if "nines" not in recipe.accept else ():
        values = frame["value"].to_numpy() if "value" in frame and side in SEXES else np.zeros(1)
        highest = np.nanmax(values, initial=0)
        rest = values[values < highest] if highest in _NINES else values[:0]
        if rest.size and rest.max() < highest / 3:
            female, male, total = (
                field_of(observations, name, one)[frame.index] for one in (*SEXES, "total")
            )
            is_unit = placed.arrangement.is_unit[listing.place_of[placed.kept[frame.index]]]
            is_suspect = (values == highest) & is_unit & ~np.isclose(female + male, total)
            if not is_suspect.any():
                continue
            at = int(np.argmax(is_suspect))
            place = listing.names.shown[listing.place_of[placed.kept[frame.index[at]]]]
            spellings = list(
                dict.fromkeys(f"{highest:.{digits}f}" for digits in range(int(highest % 1 > 0), 3))
            )
            ways = [remedy(Message("sanity.means_no_data"), missing=[*recipe.missing, *spellings])]
            ways.append(remedy(Message("reading.as_it_is"), accept=[*recipe.accept, "nines"]))
            where = listing.table.rows.at(frame["row"].iloc[at])
            yield Message("sanity.nines", at=where, remedies=ways, place=place, name=name, value=highest)


def misfits(observations: Observations) -> int:
    """How many entries have sexes a thousand times apart, or a total that fits them in no way."""
    count = 0
    for name in {name for name, side in observations.figures if side == "female"}:
        for field in ("value", "count", "population"):
            female, male, total = (field_of(observations, name, side, field) for side in (*SEXES, "total"))
            step = np.nan_to_num(field_of(observations, name, "total", "step"))
            ratio = divide(np.fmax(female, male), np.minimum(female, male))
            is_odd = not_between(female, male, total, step) & not_their_sum(
                female, male, total, step, loosely=True
            )
            count += int(((ratio > _MISREAD_FACTOR) | is_odd).sum())
    return count
