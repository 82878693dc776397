"""Income by sex: in PPP dollars, and from the wage bill where the tables do not give it."""

from dataclasses import dataclass, replace

import numpy as np

from subnat_gdi.arrays import Array, divide, fill
from subnat_gdi.estimates.anchoring import Anchors, lowest_cells
from subnat_gdi.estimates.borrowing import lenders
from subnat_gdi.estimates.labels import input_label
from subnat_gdi.estimates.modelling import proxy_measure
from subnat_gdi.estimates.people import female_share, people
from subnat_gdi.estimates.pooling import with_aggregates
from subnat_gdi.indices.income import from_wage_bill, implied_wage_ratio, wage_bill_errors
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Notes
from subnat_gdi.panel.figures import BORROWED, MEASURED, Figures
from subnat_gdi.panel.model import Indicator, Measure, Panel
from subnat_gdi.study import Study
from subnat_gdi.text.names import indicator_key

WAGE_BILL = ("gni_per_capita", "wage_ratio", "labour_share_female", "population_share_female")
LABOUR = "labour_participation"


@dataclass(frozen=True)
class _Term:
    """One term of the wage bill for each cell, and where it is not the place's own."""

    value: Array
    borrowed: Array

    @classmethod
    def own(cls, value: Array) -> "_Term":
        return cls(value, np.zeros(len(value), dtype=bool))

    def otherwise(self, stand_in: Array | float) -> "_Term":
        return _Term(
            fill(self.value, stand_in), self.borrowed | (np.isnan(self.value) & np.isfinite(stand_in))
        )

    def or_from_parents(self, panel: Panel) -> "_Term":
        lender = lenders(np.isfinite(self.value), panel)
        return self.otherwise(np.where(lender >= 0, self.value[lender], np.nan))


def in_ppp_dollars(panel: Panel, study: Study) -> Panel:
    """The panel with its incomes divided by each place's rate, or by the study's."""
    usual = study.gdi.ppp_rate or (np.nan if "ppp_rate" in panel.measures else 1)
    rate = fill(panel.figures("ppp_rate", "total").value, usual)

    def converted(own: Figures) -> Figures:
        return replace(
            own, value=divide(own.value, rate), se=divide(own.se, rate), step=divide(own.step, rate)
        )

    incomes = [panel.measures[name] for name in ("income", "gni_per_capita") if name in panel.measures]
    return panel.with_measures(
        {
            m.indicator.name: m.with_sides({side: converted(own) for side, own in m.sides.items()})
            for m in incomes
        }
    )


def derive_income(panel: Panel, study: Study, notes: Notes) -> Panel:
    """The panel with the gaps in income by sex filled from each sex's share of the wage bill."""
    borrows = _borrowed_terms(study)
    if "gni_per_capita" not in panel.measures and "gni_per_capita" not in borrows:
        return panel
    bill = _WageBill(panel, study, borrows)
    if lacking := [name for name, term in bill.terms.items() if np.isnan(term.value).all()]:
        is_needed = not panel.has_by_sex("income") or bool(study.gdi.estimate and study.gdi.estimate.income)
        if is_needed and "hdi" not in study.indices and not study.gdi.dimensions.income:
            notes.warn(Message("income.lacking", names=lacking))
        return panel
    sides = {}
    for side, derived in zip(SEXES, bill.incomes(), strict=True):
        own = panel.figures("income", side)
        is_derived = np.isnan(own.value) & (np.isfinite(derived.value) | ~own.given)
        sides[side] = own.where(is_derived, derived)
    notes.assume(Message("income.from_wage_bill"))
    known = panel.measures.get("income") or Measure(Indicator("income", input_label("income")), {})
    return panel.with_measures({"income": known.with_sides(sides)})


def _borrowed_terms(study: Study) -> set[str]:
    if study.gdi.estimate:
        return {"gni_per_capita", "wage_ratio"}
    named = {indicator_key(name) for name in study.gdi.stand_in_from_parent}
    same_term = {"wage": "wage_ratio", LABOUR: "labour_share_female"}
    return {same_term.get(name, name) for name in named}


class _WageBill:
    """The four terms that give income by sex, each a place's own or borrowed as the study allows."""

    def __init__(self, panel: Panel, study: Study, borrows: set[str]) -> None:
        self._panel, self._study = panel, study
        share = female_share(panel)
        if borrows & {*WAGE_BILL}:
            female, male = (people(panel, side) for side in SEXES)
            share = fill(share, divide(female, female + male))
        wages = divide(*(panel.figures("wage", side).value for side in SEXES))
        own = [
            panel.figures("gni_per_capita", "total").value,
            fill(panel.figures("wage_ratio", "total").value, wages),
            self._labour_share(share),
            share,
        ]
        self.terms = {name: _Term.own(value) for name, value in zip(WAGE_BILL, own, strict=True)}
        self._units = np.ones(len(share), dtype=bool)
        for name in borrows & {*WAGE_BILL}:
            self.terms[name] = self.terms[name].or_from_parents(panel)
        self._assumed = np.isnan(self.terms["wage_ratio"].value) & bool(study.gdi.stand_in_wage_ratio)
        self.terms["wage_ratio"] = self.terms["wage_ratio"].otherwise(study.gdi.stand_in_wage_ratio or np.nan)
        self._anchors = self._from_parents_incomes(borrows)
        if borrows & {*WAGE_BILL}:
            # Parents are then pooled from their parts, not worked out anew from borrowed terms.
            self._units = lowest_cells(np.isfinite(sum(term.value for term in self.terms.values())), panel)

    def _labour_share(self, share: Array) -> Array:
        panel, estimate = self._panel, self._study.gdi.estimate
        given = panel.figures("labour_share_female", "total").value
        if estimate and estimate.income:
            labour = proxy_measure(estimate.income, panel)
        elif panel.has_by_sex(LABOUR):
            labour = with_aggregates(panel.measures[LABOUR], panel) if estimate else panel.measures[LABOUR]
        else:
            return given
        female, male = labour.sexes
        odds = divide(female.value, male.value)
        if labour.indicator.kind != "count":
            odds = odds * fill(divide(female.population, male.population), divide(share, 1 - share))
        return fill(given, odds / (1 + odds))

    def _from_parents_incomes(self, borrows: set[str]) -> Anchors:
        """Fill in the income a head, and the wage ratio, that a parent's incomes by sex imply."""
        labour, share = (self.terms[name].value for name in WAGE_BILL[2:])
        female, male = (self._panel.figures("income", side).value for side in SEXES)
        units = lowest_cells(np.isfinite(labour + share), self._panel)
        anchors = Anchors(units, np.isfinite(female + male), self._panel)
        women, men = (anchors.total(side) for side in SEXES)
        earned = anchors.published(female) * women, anchors.published(male) * men
        if "gni_per_capita" in borrows:
            self.terms["gni_per_capita"] = self.terms["gni_per_capita"].otherwise(
                divide(sum(earned), women + men)
            )
        if "wage_ratio" in borrows:
            labour_share = (
                anchors.pooled(labour, "female") * women + anchors.pooled(labour, "male") * men
            ) / (women + men)
            implied = implied_wage_ratio(divide(earned[0], sum(earned)), labour_share)
            self._implied = np.isnan(self.terms["wage_ratio"].value) & np.isfinite(implied)
            self.terms["wage_ratio"] = self.terms["wage_ratio"].otherwise(implied)
        else:
            self._implied = np.zeros(len(labour), dtype=bool)
        return anchors

    def incomes(self) -> list[Figures]:
        """Female and male income a head."""
        arguments = ("gni", "wage_ratio", "labour_share", "population_share")
        values = {
            key: np.where(self._units, term.value, np.nan)
            for key, term in zip(arguments, self.terms.values(), strict=True)
        }
        incomes = [
            self._pooling_to_parent(own, side)
            for own, side in zip(from_wage_bill(**values), SEXES, strict=True)
        ]
        *sampling, covariance = self._sampling_errors(values)
        errors, share = self._study.gdi.errors, values["population_share"]
        level_error = self.terms["gni_per_capita"].borrowed * errors.income_per_head_borrowed
        wage_error = self.terms["wage_ratio"].borrowed * errors.wage_ratio_borrowed
        # A higher wage ratio moves income from men to women, each by the other's share of the bill.
        female_bill = divide(incomes[0] * share, incomes[0] * share + incomes[1] * (1 - share))
        responses = 1 - female_bill, -female_bill
        borrowed = np.any([term.borrowed for term in self.terms.values()], axis=0) & np.isfinite(incomes[0])
        total, marks = self._panel.figures("gni_per_capita", "total"), self._marks(borrowed)
        return [
            Figures(
                income,
                se=np.where(level_error > 0, np.hypot(fill(se, 0), level_error * income), se),
                covariance=fill(covariance, 0) + level_error**2 * incomes[0] * incomes[1],
                model_error=fill(wage_error * response * income, 0),
                population=fill(total.population * part, people(self._panel, side)),
                origin=np.where(borrowed, np.int8(BORROWED), np.int8(MEASURED)),
                given=total.given | np.isfinite(income),
                mark=marks,
            )
            for side, income, se, response, part in zip(
                SEXES, incomes, sampling, responses, (share, 1 - share), strict=True
            )
        ]

    def _pooling_to_parent(self, income: Array, side: str) -> Array:
        """A wage ratio that the parent's incomes imply must give those incomes back."""
        published = self._anchors.published(self._panel.figures("income", side).value)
        factor = fill(divide(published, self._anchors.pooled(income, side)), 1)
        return np.where(self._implied & self.terms["gni_per_capita"].borrowed, income * factor, income)

    def _sampling_errors(self, values: dict[str, Array]) -> Array:
        errors = [self._panel.figures(name, "total").se for name in WAGE_BILL]
        uncertain = np.isfinite(errors).any(axis=0) & np.isfinite(sum(values.values()))
        spread = np.full((3, len(uncertain)), np.nan)
        spread[:, uncertain] = wage_bill_errors(
            {name: found[uncertain] for name, found in values.items()},
            {name: fill(error[uncertain], 0) for name, error in zip(values, errors, strict=True)},
            self._study.seed,
        )
        return spread

    def _marks(self, borrowed: Array) -> Array:
        """For each cell, which terms are not its own."""
        marks = np.full(len(borrowed), None)
        flags = np.array([term.borrowed for term in self.terms.values()])
        flags[WAGE_BILL.index("wage_ratio")] &= ~self._assumed
        for pattern in np.unique(flags[:, borrowed], axis=1).T:
            terms = [
                Message(f"income.term.{name}") for name, flag in zip(WAGE_BILL, pattern, strict=True) if flag
            ]
            rows = borrowed & (flags == pattern[:, None]).all(0)
            assumed = Message("income.mark_assumed", ratio=self._study.gdi.stand_in_wage_ratio)
            taken = Message("income.mark_borrowed", terms=terms)
            marks[rows] = taken
            marks[rows & self._assumed] = (
                Message("marks.of_both", first=taken, second=assumed) if terms else assumed
            )
        return marks
