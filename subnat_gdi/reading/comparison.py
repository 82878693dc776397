"""Whether readings agree, and whether the figures settle a choice between them."""

from collections import Counter
from dataclasses import replace
from typing import Any

from subnat_gdi.messages import Remedy
from subnat_gdi.reading.cells.period_order import order_periods
from subnat_gdi.reading.decision import Decision
from subnat_gdi.reading.observations import Observations
from subnat_gdi.reading.outcome import Reading
from subnat_gdi.reading.verify.figures import misfits
from subnat_gdi.reading.verify.places import make_up_the_nation

# The decisions whose rivals give other figures for the same entries, and can be weighed by how those fit.
WEIGHED = {"decimal"}


def misfits_of(reading: Reading) -> int:
    return misfits(reading.placed.observations) if reading.placed else 0


def settle(survivors: dict[Remedy, Reading]) -> Reading | None:
    """An open decision needs no question if its readings agree, or if the figures fit only one."""
    distinct = distinct_of(survivors)
    keys = {path[1] for remedy in distinct for path, _ in remedy.changes}
    if len(distinct) > 1 and keys <= WEIGHED and all(own.placed for own in distinct.values()):
        counts = {remedy: misfits_of(own) for remedy, own in distinct.items()}
        distinct = {x: own for x, own in distinct.items() if counts[x] <= 10 * min(counts.values())}
    if len(distinct) == 2 and keys == {"hidden"}:
        leave_out, read = sorted(distinct, key=lambda remedy: distinct[remedy].recipe.hidden == "read")
        if _hidden_cells_belong(distinct[read], distinct[leave_out]):
            del distinct[leave_out]
    if len(distinct) != 1:
        return None
    ((remedy, reading),) = distinct.items()
    return as_decided(reading, remedy, "proved") if reading.placed else None


def _hidden_cells_belong(whole: Reading, shown: Reading) -> bool:
    """They do if the nation's total takes them in, or if they only add earlier periods."""
    if not whole.placed or not shown.placed:
        return False
    add_up = [make_up_the_nation(x.placed, x.view.roll) for x in (whole, shown) if x.placed]
    if add_up == [True, False]:
        return True
    ours, theirs = (_figures_by_period(one.observations) for one in (whole.placed, shown.placed))
    periods, position = order_periods(ours)
    has_the_latest = any(position.get(period) == len(periods) - 1 for period in theirs)
    return has_the_latest and all(ours[period] == count for period, count in theirs.items())


def _figures_by_period(observations: Observations) -> Counter[str]:
    years = observations.keys["year"].to_numpy()
    of_women = (own for (_, side), own in observations.figures.items() if side == "female")
    return Counter(year for own in of_women for year in years[own.index])


def as_decided(reading: Reading, remedy: Remedy, standing: Any) -> Reading:
    """The reading, with the keys that a trial stated shown as decided."""
    keys = {path[1] for path, _ in remedy.changes}
    said, *others = reading.decisions
    own = {key: value for key, value in said.changes.items() if key not in keys}
    made = Decision({key: getattr(reading.recipe, key) for key in keys}, standing)
    return replace(reading, decisions=[*([replace(said, changes=own)] if own else []), made, *others])


def distinct_of(survivors: dict[Remedy, Reading]) -> dict[Remedy, Reading]:
    """Of remedies that give the same figures, the first."""
    kept: dict[Remedy, Reading] = {}
    for remedy, reading in survivors.items():
        if not any(_agree(reading, other) for other in kept.values()):
            kept[remedy] = reading
    return kept


def _agree(one: Reading, other: Reading) -> bool:
    if not one.placed or not other.placed:
        return False
    ours, theirs = one.placed.observations, other.placed.observations
    if ours.figures.keys() != theirs.figures.keys() or not ours.keys.equals(theirs.keys):
        return False
    return all(frame.equals(theirs.figures[key]) for key, frame in ours.figures.items())
