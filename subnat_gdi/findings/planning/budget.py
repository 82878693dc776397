"""Spreads a budget over a ranking, by the rule and within the limits that a study sets."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, fill, sum_by
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings.planning.rules import Claims
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.panel.model import SEXES, Panel
from subnat_gdi.study import Budget
from subnat_gdi.text.choices import choose
from subnat_gdi.text.names import plain, slug

# Sums of money differ by less than this share only through floating point.
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Funding:
    """A budget applied to a ranking. Every array has a value for each of the ranking's rows."""

    budget: Budget
    people: Array
    price: Array
    state: Array
    reserves: Array

    def full_cost(self, need: Array) -> Array:
        return self.price * self.people * (need if self.budget.pays_for == "shortfall" else 1)

    def recipients(self, shortlisted: Array, need: Array) -> Array:
        """The shortlist, and the worst place of each state that has a reserve but is not on it."""
        has_need = (need > 0) & (self.people != 0)
        chosen = shortlisted & has_need
        for state in np.setdiff1d(np.flatnonzero(self.reserves), self.state[chosen]):
            candidates = np.flatnonzero(has_need & (self.state == state))
            chosen[candidates[np.argsort(-need[candidates], kind="stable")[:1]]] = True
        return chosen

    def claims(self, recipients: Array, need: Array) -> Claims:
        budget = self.budget
        least = np.where(recipients, budget.floor, 0.0)
        most = np.where(recipients, np.fmin(self.full_cost(need), budget.cap or np.inf), 0)
        strength = np.where(recipients, self._strength(need), 0)
        in_turn = budget.chosen_rule == "greatest_need"
        return Claims(strength, least, np.maximum(most, least), self.state, self.reserves, in_turn)

    def _strength(self, need: Array) -> Array:
        rule = self.budget.chosen_rule
        if rule != "greatest_need":
            by_need = need if "need" in rule else np.ones(len(need))
            return by_need * self.people if "population" in rule else by_need
        # Need met for each unit of cost, with the wider gap first among equals.
        cheapness = fill(divide(np.fmin.reduce(self.price, initial=np.inf), self.price), 1)
        value_for_money = cheapness if self.budget.pays_for == "shortfall" else cheapness * need
        return np.lexsort([-np.arange(len(need)), need, np.round(value_for_money, 12)]).argsort() + 1.0


@dataclass(frozen=True)
class Allocation:
    """
    need        everyone's expected shortfall, in people; missing unless the indicator counts people
    units       the places funded, in order
    aggregates  the totals of the places above them
    """

    indicator: str
    side: str | None
    rule: str
    amount: float
    need: float
    units: pd.DataFrame
    aggregates: pd.DataFrame
    claims: Claims

    @property
    def unspent(self) -> float:
        left = self.amount - self.units["allocated"].sum()
        return left if left > TOLERANCE * self.amount else 0.0

    def amounts_for(self, amount: float) -> Array:
        """What each row of the ranking would get from another amount. Floors that it cannot pay shrink."""
        spent = self.claims.spend(amount)
        if spent.sum() > amount * (1 + TOLERANCE):
            return replace(self.claims, most=spent, least=0 * spent, strength=spent, in_turn=False).spend(
                amount
            )
        return spent


def fund(budget: Budget, ranking: pd.DataFrame, panel: Panel) -> Funding:
    """Look up what a budget needs to know of the ranked places."""
    cells, people = ranking["cell"].to_numpy(), ranking["people"].to_numpy()
    if np.isnan(people).any() and (budget.cost is not None or "population" in budget.chosen_rule):
        where = panel.describe(cells[np.isnan(people)][:1])[0]
        by_need = Remedy(Message("budget.by_need_alone"), {"budget.rule": "need"})
        remedies = [by_need] if budget.cost is None else []
        raise InputError(Message("budget.needs_populations", where=where, remedies=remedies))
    state = panel.ancestors(1)[panel.place[cells]]
    return Funding(budget, people, _prices(budget, panel, cells), state, _reserves(budget, panel, cells))


def _prices(budget: Budget, panel: Panel, cells: Array) -> Array:
    if not isinstance(budget.cost, str):
        return np.full(len(cells), budget.cost or np.nan)
    if slug(budget.cost) not in panel.measures:
        raise InputError(Message("budget.cost_unknown", cost=budget.cost))
    price = panel.figures(slug(budget.cost), "total").value[cells]
    if not (price > 0).all():
        where = panel.describe(cells[~(price > 0)][:1])[0]
        raise InputError(Message("budget.cost_missing", where=where, cost=budget.cost))
    return price


def _reserves(budget: Budget, panel: Panel, cells: Array) -> Array:
    """The share reserved for each place of the top level, by its row in `panel.places`."""
    reserves = np.zeros(len(panel.places))
    if not budget.reserve:
        return reserves
    if (panel.depth[cells] < 2).any():
        raise InputError(Message("budget.reserve_needs_parents"))
    states = panel.places[panel.places["depth"] == 1]
    if isinstance(budget.reserve, dict):
        rows = {text: row for key in ("name", "unit") for row, text in states[key].items()}
        by_form = {plain(text): text for text in rows}
        for name, share in budget.reserve.items():
            known = by_form.get(plain(name)) or choose(name, list(rows), Message("plan.place"))
            reserves[rows[known]] = share
    else:
        reserves[panel.ancestors(1)[panel.place[cells]]] = budget.reserve
    if reserves.sum() > 1 + TOLERANCE:
        raise InputError(
            Message("budget.reserves_too_large", total=reserves.sum(), count=(reserves > 0).sum())
        )
    return reserves


def funded_units(
    funding: Funding, claims: Claims, ranking: pd.DataFrame, counts_people: bool
) -> pd.DataFrame:
    """The places that get money, in order, indexed by their rows of the ranking."""
    budget, need = funding.budget, ranking["need"].to_numpy()
    spent = claims.spend(budget.amount)
    if spent.sum() > budget.amount * (1 + TOLERANCE):
        count = np.count_nonzero(spent)
        fewer = Remedy(Message("budget.fewer_places"), {"shortlist.worst": ...})
        raise InputError(
            Message(
                "budget.too_small", total=spent.sum(), count=count, amount=budget.amount, remedies=[fewer]
            )
        )
    full_cost = funding.full_cost(need)
    share_funded = np.minimum(divide(spent, full_cost), 1)
    shortfall = need * funding.people if counts_people else np.full(len(need), np.nan)
    at_limits = [
        np.isclose(spent, limit, rtol=TOLERANCE, atol=0) for limit in (budget.cap or -1, budget.floor)
    ]
    units = pd.DataFrame(
        {
            "cell": ranking["cell"],
            "order": 0,
            "people": funding.people,
            "cost_per_person": funding.price,
            "full_cost": full_cost,
            "allocated": spent,
            "share_funded": share_funded,
            "expected_shortfall": shortfall,
            "shortfall_closed": shortfall * share_funded,
            "ratio_before": ranking["value"],
            "ratio_after": np.nan,
            "limit": np.select(at_limits, ["cap", "floor"], ""),
        }
    )
    if claims.in_turn:
        units = units.iloc[np.argsort(-claims.strength)]
    units = units[units["allocated"] > 0]
    return units.assign(order=np.arange(1, len(units) + 1))


def ratios_after(comparison: Comparison, side: str, rows: pd.DataFrame, up_to_parity: bool) -> Array:
    """The ratios if the rows' `shortfall_closed` were closed."""
    cells, indicator = rows["cell"].to_numpy(), comparison.indicator
    values = {name: comparison.of(name).value[cells] for name in SEXES}
    gain = divide(rows["shortfall_closed"].to_numpy(), comparison.of(side).population[cells]) * indicator.per
    if up_to_parity:
        # A place's expected need can exceed the gap in its own figures.
        gain = np.minimum(gain, np.abs(values["female"] - values["male"]))
    values[side] = np.maximum(values[side] + (-gain if indicator.lower_is_better else gain), 0)
    return divide(values["female"], values["male"])


def totals_above(units: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """What the funded places add up to in each aggregate that holds any."""
    totals = {name: np.zeros(len(panel.cells)) for name in ("units_funded", "allocated", "shortfall_closed")}
    units, above = units.assign(units_funded=1), panel.parent_cell[units["cell"]]
    while len(above) and above[0] >= 0:
        for name, total in totals.items():
            total += sum_by(above, units[name], len(total))
        above = panel.parent_cell[above]
    if units["shortfall_closed"].isna().any():
        totals["shortfall_closed"][:] = np.nan
    cells = np.flatnonzero(totals["units_funded"])
    return pd.DataFrame({"cell": cells, **{name: total[cells] for name, total in totals.items()}})
