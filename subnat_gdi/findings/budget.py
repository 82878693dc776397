"""Spreads a budget where each unit of it meets the most need."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, sum_by
from subnat_gdi.errors import InputError, quoted
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.inputs import column
from subnat_gdi.layouts.sexes import Vocabulary
from subnat_gdi.panel.model import SEXES, Panel
from subnat_gdi.study import Budget, Study
from subnat_gdi.text.choices import choose
from subnat_gdi.text.names import slug

CAVEAT = "This measures need, not a programme's effect: it assumes that funding a unit closes its gap."


@dataclass(frozen=True)
class Allocation:
    indicator: str
    side: str
    amount: float
    need: float
    units: pd.DataFrame
    aggregates: pd.DataFrame


def budget_indicator(comparisons: dict[str, Comparison], budget: Budget) -> Comparison:
    rates = [name for name, found in comparisons.items() if found.indicator.counts_people]
    if not budget.indicator and len(rates) > 1:
        raise InputError(f"Say which indicator the budget is for, with --budget-indicator: {quoted(rates)}.")
    name = (
        choose(budget.indicator, list(comparisons), "indicator")
        if budget.indicator
        else next(iter(rates), "")
    )
    if name not in rates:
        raise InputError(
            "A budget needs an indicator that counts people. Give counts and populations, or declare a "
            'percentage with --percent NAME (kind = "proportion").'
        )
    return comparisons[name]


def _target(study: Study, budget: Budget) -> str:
    usual = Vocabulary().assign([slug(budget.target)], "The budget")
    if usual and (study.sides.are_sexes or "target" not in budget.model_fields_set):
        return next(iter(usual.values()))
    names = [study.sides.name(side) for side in SEXES]
    return SEXES[names.index(choose(budget.target, names, "side"))]


def allocate(comparison: Comparison, ranked: pd.DataFrame, panel: Panel, study: Study) -> Allocation:
    """Fund units in order of expected shortfall closed per unit of cost; the last may be funded in part."""
    budget = study.budget
    assert budget is not None
    side, keys = _target(study, budget), panel.cells.iloc[ranked["cell"]]
    years = [year for year in panel.years if year in set(keys["year"].unique())]
    year = choose(budget.year, years, "year") if budget.year else next(reversed(years), "")
    ranked = ranked[
        ((keys["year"] == year) & (keys["group"] == choose(budget.group, panel.groups, "group"))).to_numpy()
    ]
    ranked = ranked[ranked["disadvantaged"] == side].sort_values("cell")
    cells, need = ranked["cell"].to_numpy(), ranked["expected_shortfall"].to_numpy()
    people, price = comparison[f"population_{side}"][cells], _prices(budget, panel, cells)
    if np.isnan(people).any():
        raise InputError(
            f"A budget needs populations, and {panel.describe(cells[np.isnan(people)])[0]} has none. "
            "Add population_female and population_male."
        )
    cost = price * (people if budget.pays_for == "everyone" else need)
    order = np.lexsort(
        [-divide(need, people), -np.round(divide(need, cost) * np.nanmean(price) if len(cells) else need, 12)]
    )
    order = order[need[order] > 0]
    cells, need, people, price, cost = (values[order] for values in (cells, need, people, price, cost))
    spent = np.clip(budget.amount - (np.cumsum(cost) - cost), 0, cost)
    closed = need * spent / cost
    units = pd.DataFrame(
        {
            "cell": cells,
            "order": np.arange(1, len(cells) + 1),
            "people": people,
            "cost_per_person": price,
            "full_cost": cost,
            "allocated": spent,
            "share_funded": spent / cost,
            "expected_shortfall": need,
            "shortfall_closed": closed,
            **_ratios_after(comparison, cells, side, closed, cap=True),
        }
    )[spent > 0]
    return Allocation(
        comparison.name, side, budget.amount, need.sum(), units, _upwards(comparison, units, side, panel)
    )


def _prices(budget: Budget, panel: Panel, cells: Array) -> Array:
    if not isinstance(budget.cost, str):
        return np.full(len(cells), budget.cost)
    if slug(budget.cost) not in panel.measures:
        raise InputError(
            f'The cost per person, "{budget.cost}", is neither a positive number nor a column of the tables.'
        )
    price = column(panel, slug(budget.cost), "total")[cells]
    if not (price > 0).all():
        raise InputError(
            f'{panel.describe(cells[~(price > 0)])[0]} has no cost above zero in "{budget.cost}". Fill it in.'
        )
    return price


def _ratios_after(
    comparison: Comparison, cells: Array, side: str, closed: Array, cap: bool = False
) -> dict[str, Array]:
    indicator, values = comparison.indicator, {name: comparison[name][cells] for name in SEXES}
    gain = divide(closed, comparison[f"population_{side}"][cells]) * indicator.per
    # A place is never shown as passing parity, though its expected need may exceed its own figures' gap.
    gain = np.minimum(gain, np.abs(values["female"] - values["male"])) if cap else gain
    values[side] = np.maximum(values[side] + (-gain if indicator.lower_is_better else gain), 0)
    return {
        "ratio_before": comparison["ratio"][cells],
        "ratio_after": divide(values["female"], values["male"]),
    }


def _upwards(comparison: Comparison, units: pd.DataFrame, side: str, panel: Panel) -> pd.DataFrame:
    totals = {name: np.zeros(len(panel.cells)) for name in ("units_funded", "allocated", "shortfall_closed")}
    units, above = units.assign(units_funded=1), panel.parent_cell[units["cell"]]
    while len(above) and above[0] >= 0:
        for name, total in totals.items():
            total += sum_by(above, units[name], len(total))
        above = panel.parent_cell[above]
    cells = np.flatnonzero(totals["units_funded"])
    after = _ratios_after(comparison, cells, side, totals["shortfall_closed"][cells])
    return pd.DataFrame({"cell": cells, **{name: total[cells] for name, total in totals.items()}, **after})
