"""Chooses where names stand beside a map, so that the lines to their places are short and do not cross."""

from dataclasses import dataclass

import numpy as np
import shapely

from subnat_gdi.arrays import Array

_MOST_ORDERS_TRIED = 12
# Of leaving out the last name. It is more than that of any line, and rises with a name's importance.
_COST_OF_NO_SPOT = 100


@dataclass(frozen=True)
class Spots:
    """Where one name could stand if it were alone, the least costly first: its box, and the line to it."""

    boxes: Array
    leaders: Array
    costs: Array


def choose_spots(names: list[Spots]) -> list[int | None]:
    """A spot for each name, or None where there is no room. The most important name comes first.

    Each name in turn takes its best free spot. The one that fares worst then goes first, and the best of
    these rounds is kept.
    """
    order, rounds = list(range(len(names))), []
    for _ in range(min(len(names), _MOST_ORDERS_TRIED)):
        chosen = _in_turn(names, order)
        costs = np.array(
            [
                _COST_OF_NO_SPOT * (len(names) - name) if spot is None else names[name].costs[spot]
                for name, spot in enumerate(chosen)
            ]
        )
        rounds.append((costs.sum(), chosen))
        losses = [
            cost - one.costs[0] if len(one.costs) else 0 for cost, one in zip(costs, names, strict=True)
        ]
        if max(losses) == 0:
            break
        worst = int(np.argmax(losses))
        order = [worst, *(name for name in order if name != worst)]
    return min(rounds, key=lambda one: one[0])[1] if rounds else []


def _in_turn(names: list[Spots], order: list[int]) -> list[int | None]:
    chosen: list[int | None] = [None] * len(names)
    taken: list[shapely.Geometry] = []
    for name in order:
        boxes, leaders = names[name].boxes, names[name].leaders
        for spot in np.flatnonzero(~touch(boxes, taken) & ~touch(leaders, taken))[:1].tolist():
            chosen[name] = spot
            taken += [boxes[spot], leaders[spot]]
    return chosen


def touch(shapes: Array, others: list[shapely.Geometry]) -> Array:
    """Whether each shape touches any of the others."""
    return shapely.intersects(shapes[:, None], np.array(others, dtype=object)).any(1)
