"""How much an aggregate hides: Kitagawa's decomposition, and the people on each side."""

import numpy as np

from subnat_gdi.arrays import Array, divide, sum_by
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.panel.model import SEXES, Indicator, Split


def shortfall(comparison: Comparison, cells: Array) -> Array:
    """How many more of the side that is behind would have to fare well to match the other's rate."""
    indicator, gap = comparison.indicator, comparison.female.value[cells] - comparison.male.value[cells]
    if not indicator.counts_people:
        return np.full(len(cells), np.nan)
    people = np.where(gap < 0, *(comparison.of(indicator.behind(way)).population[cells] for way in (-1, 1)))
    return people * np.abs(gap) / indicator.per


def how_much_is_hidden(comparison: Comparison, split: Split, sides: Array) -> dict[str, Array]:
    """Columns for each parent of the split. `sides` has -1 or 1 for the children that count as outside."""
    slot, size = split.slot, len(split.parents)
    f, m = (comparison.of(side).value[split.children] for side in SEXES)
    people_f, people_m = (comparison.of(side).population[split.children] for side in SEXES)
    known = np.isfinite(f + m + people_f + people_m) & (comparison.indicator.kind != "count")
    has_parts = sum_by(slot, known, size) > 0

    def total(values: Array, among: Array = known) -> Array:
        return np.where(has_parts, sum_by(slot[among], values[among], size), np.nan)

    share_f, share_m = (divide(people, total(people)[slot]) for people in (people_f, people_m))
    share = (share_f + share_m) / 2
    within, composition = total(share * (f - m)), total((share_f - share_m) * (f + m) / 2)
    gross, short = total(share * np.abs(f - m)), shortfall(comparison, split.children)
    people = {"female": people_f, "male": people_m}
    ways = {"below": -1, "above": 1}
    return {
        "net_gap": within + composition,
        "gross_gap": gross,
        "within": within,
        "composition": composition,
        "cancellation": 1 - divide(np.abs(within), gross),
        "standardised_ratio": divide(total(share * f), total(share * m)),
        **{
            f"people_{name}": total(people[comparison.indicator.behind(way)], sides == way)
            for name, way in ways.items()
        },
        **{
            f"shortfall_{name}": total(short, sides == way)
            * (1 if comparison.indicator.counts_people else np.nan)
            for name, way in ways.items()
        },
    }


def people_caveat(indicator: Indicator) -> Message | None:
    """What people were counted on, if it was not the indicator's own denominator or one that was named."""
    basis = indicator.denominator
    if not indicator.counts_people or basis not in ("population", "half_population"):
        return None
    remedy = Remedy(
        Message("people_counted.name_denominator"), {("indicator", indicator.name, "denominator"): ...}
    )
    return Message(f"people_counted.on_{basis}", label=indicator.label, remedies=[remedy])
