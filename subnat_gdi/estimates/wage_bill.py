"""The four terms that give income by sex, each a place's own or borrowed as the study allows."""

from dataclasses import dataclass, replace

import numpy as np

from subnat_gdi.arrays import Array, divide, fill
from subnat_gdi.estimates.anchoring import Anchors, lowest_cells
from subnat_gdi.estimates.borrowing import lenders
from subnat_gdi.estimates.modelling import proxy_measure
from subnat_gdi.estimates.people import female_share, people
from subnat_gdi.indices.income import implied_wage_ratio
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.panel.model import Measure, Panel
from subnat_gdi.study import Study
from subnat_gdi.text.names import indicator_key

# The terms as tables name them, in the order of `WageBill.terms`.
TERMS = ("gni_per_capita", "wage_ratio", "labour_share_female", "population_share_female")
_GIVEN_BY_SEX = {"wage": "wage_ratio", "labour_participation": "labour_share_female"}


@dataclass(frozen=True)
class WageFactor:
    """One term for each cell, and where it is not the place's own."""

    value: Array
    borrowed: Array

    @classmethod
    def own(cls, value: Array) -> "WageFactor":
        return cls(value, np.zeros(len(value), dtype=bool))

    def otherwise(self, stand_in: Array | float) -> "WageFactor":
        stands_in = np.isnan(self.value) & np.isfinite(stand_in)
        return WageFactor(fill(self.value, stand_in), self.borrowed | stands_in)

    def or_from_parents(self, panel: Panel) -> "WageFactor":
        lender = lenders(np.isfinite(self.value), panel)
        return self.otherwise(np.where(lender >= 0, self.value[lender], np.nan))


@dataclass(frozen=True)
class WageBill:
    """
    assumed  where the wage ratio is the study's stand-in
    implied  where income a head and the wage ratio both follow from a parent's incomes by sex
    anchors  those parents
    """

    income_per_head: WageFactor
    wage_ratio: WageFactor
    labour_share: WageFactor
    population_share: WageFactor
    assumed: Array
    implied: Array
    anchors: Anchors | None = None

    @property
    def terms(self) -> dict[str, WageFactor]:
        terms = (self.income_per_head, self.wage_ratio, self.labour_share, self.population_share)
        return dict(zip(TERMS, terms, strict=True))


def terms_to_borrow(study: Study) -> set[str]:
    """The terms that a place may take from its parent."""
    named = {indicator_key(name) for name in study.gdi.stand_in_from_parent}
    terms = {_GIVEN_BY_SEX.get(name, name) for name in named} & set(TERMS)
    return terms | {"gni_per_capita", "wage_ratio"} if study.gdi.estimate else terms


def wage_bill(panel: Panel, study: Study) -> WageBill:
    """Each term from the place's own figures, or else its parent's, or else the study's stand-in."""
    borrows, share = terms_to_borrow(study), female_share(panel)
    if borrows:
        women, men = (people(panel, side) for side in SEXES)
        share = fill(share, divide(women, women + men))
    wages = divide(*(panel.figures("wage", side).value for side in SEXES))
    derived = {"wage_ratio": wages, "labour_share_female": _labour_share(panel, study, share)}
    terms = []
    for name in TERMS:
        own = share if name == "population_share_female" else panel.figures(name, "total").value
        term = WageFactor.own(fill(own, derived.get(name, np.nan)))
        terms.append(term.or_from_parents(panel) if name in borrows else term)
    income, wage_ratio, labour, population = terms
    stand_in = study.gdi.stand_in_wage_ratio or np.nan
    assumed = np.isnan(wage_ratio.value) & np.isfinite(stand_in)
    bill = WageBill(
        income, wage_ratio.otherwise(stand_in), labour, population, assumed, np.zeros_like(assumed)
    )
    return _from_parents_incomes(bill, panel, borrows) if borrows else bill


def _workers(panel: Panel, study: Study) -> Measure | None:
    estimate = study.gdi.estimate
    if estimate and estimate.income:
        return proxy_measure(estimate.income, panel)
    if not panel.has_by_sex("labour_participation"):
        return None
    return (
        proxy_measure("labour_participation", panel) if estimate else panel.measures["labour_participation"]
    )


def _labour_share(panel: Panel, study: Study, population_share: Array) -> Array:
    """Women's share of the workers, from head counts or from rates and the people that they are of."""
    workers = _workers(panel, study)
    if workers is None:
        return np.full(len(population_share), np.nan)
    female, male = workers.sexes
    odds = divide(female.value, male.value)
    if workers.indicator.kind != "count":
        everyone = divide(population_share, 1 - population_share)
        odds = odds * fill(divide(female.population, male.population), everyone)
    return odds / (1 + odds)


def _from_parents_incomes(bill: WageBill, panel: Panel, borrows: set[str]) -> WageBill:
    """Fill in the income a head, and the wage ratio, that a parent's incomes by sex imply."""
    female, male = (panel.figures("income", side).value for side in SEXES)
    labour = bill.labour_share.value
    units = lowest_cells(np.isfinite(labour + bill.population_share.value), panel)
    anchors = Anchors(units, np.isfinite(female + male), panel)
    women, men = (anchors.total(side) for side in SEXES)
    earned_by_women = anchors.published(female) * women
    earned = earned_by_women + anchors.published(male) * men
    pooled_labour = (anchors.pooled(labour, "female") * women + anchors.pooled(labour, "male") * men) / (
        women + men
    )

    income, wage_ratio = bill.income_per_head, bill.wage_ratio
    lacked_both = np.isnan(income.value) & np.isnan(wage_ratio.value)
    if "gni_per_capita" in borrows:
        income = income.otherwise(divide(earned, women + men))
    if "wage_ratio" in borrows:
        wage_ratio = wage_ratio.otherwise(implied_wage_ratio(divide(earned_by_women, earned), pooled_labour))
    return replace(bill, income_per_head=income, wage_ratio=wage_ratio, implied=lacked_both, anchors=anchors)
