"""A budget spent on a ranking: who gets what, and how many people that reaches."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, sum_by
from subnat_gdi.errors import InputError
from subnat_gdi.findings.planning.budget import TOLERANCE, Funding
from subnat_gdi.findings.planning.money import money, rounded
from subnat_gdi.findings.planning.rules import Claims
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.panel.model import Panel

_ADDED_UP = ["allocated", "allocated_rounded", "people_reached", "need_covered", "shortfall_closed"]


@dataclass(frozen=True)
class Spending:
    """The claims of a ranking's rows, to be met from any amount. `need` is each row's, for each person."""

    funding: Funding
    claims: Claims
    need: Array

    def sums(self, amount: float) -> pd.DataFrame:
        """What each row gets, the people that this reaches, and the share of all the need that it covers.

        With a cost, the people reached are those paid for. Without one, they are all in a funded place.
        """
        funding, budget, spent = self.funding, self.funding.budget, self.claims.spend(amount)
        share_funded = np.minimum(divide(spent, funding.full_cost(self.need)), 1)
        reach = np.where(spent > 0, 1.0 if budget.cost is None else share_funded, 0)
        all_need = self.need * funding.people
        limits = [budget.floor, budget.cap or 0, *(amount * np.unique(funding.reserves))]
        return pd.DataFrame(
            {
                "allocated": spent,
                "allocated_rounded": rounded(spent, funding.state, limits),
                "share_funded": share_funded,
                "people_reached": np.where(spent > 0, reach * funding.paid_for(self.need), 0),
                "need_covered": reach * divide(all_need, all_need.sum()),
            }
        )

    def short_states(self, amount: float, spent: Array) -> Array:
        """The states, as rows of `panel.places`, that get less than their reserve."""
        reserves = self.funding.reserves
        received = sum_by(self.funding.state, spent, len(reserves))
        return np.flatnonzero(received < reserves * amount * (1 - TOLERANCE))

    def lacks_people(self, spent: Array) -> Array:
        """The funded rows whose sum depends on a population that is not known."""
        return (spent > 0) & np.isnan(self.funding.people) & self.funding.uses_people


@dataclass(frozen=True)
class Allocation:
    """
    need        everyone's expected shortfall, in people; missing unless the indicator counts people
    units       the places funded, in order, indexed by their rows of the ranking
    aggregates  the totals of the places above them
    """

    indicator: str
    side: str | None
    need: float
    units: pd.DataFrame
    aggregates: pd.DataFrame
    spending: Spending

    @property
    def amount(self) -> float:
        return self.spending.funding.budget.amount

    @property
    def rule(self) -> str:
        return self.spending.funding.budget.chosen_rule

    @property
    def currency(self) -> str:
        return self.spending.funding.budget.currency or ""

    @property
    def has_cost(self) -> bool:
        return self.spending.funding.budget.cost is not None

    @property
    def spent(self) -> float:
        return float(self.units["allocated_rounded"].sum())

    @property
    def unspent(self) -> float:
        left = self.amount - self.spent
        return left if left > TOLERANCE * self.amount else 0.0

    @property
    def people_reached(self) -> float:
        return float(self.units["people_reached"].sum(skipna=False))

    @property
    def need_covered(self) -> float:
        return min(float(self.units["need_covered"].sum(skipna=False)), 1)

    def money(self, amount: float, *, in_words: bool = False) -> Message:
        return money(amount, self.currency, in_words=in_words)

    def offers(self, amounts: Iterable[float]) -> dict[float, pd.DataFrame]:
        """`Spending.sums` for those amounts that can keep the floor, the cap and the reserves.

        The study's own amount is always one of them. If it misses a reserve, the plan's rules say so.
        """
        spending, offers = self.spending, {}
        for amount in amounts:
            sums = spending.sums(amount)
            spent = sums["allocated"].to_numpy()
            is_payable = spent.sum() <= amount * (1 + TOLERANCE) and not spending.lacks_people(spent).any()
            if amount == self.amount or (is_payable and not len(spending.short_states(amount, spent))):
                offers[amount] = sums
        return offers


def allocate(
    name: str, side: str | None, funding: Funding, ranking: pd.DataFrame, base: Array, panel: Panel
) -> Allocation:
    """Spend the study's budget. `base` is each row's people, where its need is a share of them."""
    budget, need = funding.budget, ranking["need"].to_numpy()
    recipients = funding.recipients(ranking["shortlisted"].to_numpy(), need)
    spending = Spending(funding, funding.claims(recipients, need), need)
    sums = spending.sums(budget.amount)
    _check(spending, recipients, sums["allocated"].to_numpy(), ranking["cell"].to_numpy(), panel)
    at_limits = [
        np.isclose(sums["allocated"], limit, rtol=TOLERANCE, atol=0)
        for limit in (budget.cap or -1, budget.floor)
    ]
    units = pd.DataFrame(
        {
            "cell": ranking["cell"],
            "order": 0,
            "people": funding.people,
            "cost_per_person": funding.price,
            "full_cost": funding.full_cost(need),
            **sums,
            "expected_shortfall": need * base,
            "shortfall_closed": need * base * sums["share_funded"],
            "ratio_before": np.nan,
            "limit": np.select(at_limits, ["cap", "floor"], ""),
        }
    )
    if spending.claims.in_turn:
        units = units.iloc[np.argsort(-spending.claims.strength)]
    units = units[units["allocated"] > 0]
    units = units.assign(order=np.arange(1, len(units) + 1))
    return Allocation(name, side, (need * base).sum(), units, _totals_above(units, panel), spending)


def _check(spending: Spending, recipients: Array, spent: Array, cells: Array, panel: Panel) -> None:
    budget = spending.funding.budget
    if budget.cost is not None and (unpriced := recipients & np.isnan(spending.funding.price)).any():
        where = panel.describe(cells[unpriced][:1])[0]
        raise InputError(Message("budget.cost_missing", where=where, cost=budget.cost))
    if (unpeopled := spending.lacks_people(spent)).any():
        by_need = Remedy(Message("budget.by_need_alone"), {"budget.rule": "need"})
        where, remedies = panel.describe(cells[unpeopled][:1])[0], [by_need] if budget.cost is None else []
        has_none = np.isnan(spending.funding.people[recipients]).all()
        code = "budget.add_populations" if has_none else "budget.needs_populations"
        raise InputError(Message(code, where=where, remedies=remedies))
    if spent.sum() > budget.amount * (1 + TOLERANCE):
        fewer = Remedy(Message("budget.fewer_places"), {"shortlist.worst": ...})
        total, count = spent.sum(), np.count_nonzero(spent)
        raise InputError(
            Message("budget.too_small", total=total, count=count, amount=budget.amount, remedies=[fewer])
        )


def _totals_above(units: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """What the funded places add up to in each aggregate that holds any. A missing part leaves no total."""
    size, above = len(panel.cells), panel.parent_cell[units["cell"]]
    totals = {name: np.zeros(size) for name in ("units_funded", *_ADDED_UP)}
    units = units.assign(units_funded=1)
    while len(above) and above[0] >= 0:
        for name, total in totals.items():
            total += np.bincount(above, units[name], size)
        above = panel.parent_cell[above]
    cells = np.flatnonzero(totals["units_funded"])
    columns = {name: total[cells] for name, total in totals.items()}
    return pd.DataFrame({"cell": cells, **columns, "ratio_before": np.nan})
