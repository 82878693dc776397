"""What a plan ranks by, and for whom."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.concepts.catalogue import RankedOn
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings.planning import questions
from subnat_gdi.findings.planning.evidence import Evidence
from subnat_gdi.findings.planning.subject import by_importance
from subnat_gdi.findings.ranking.need_measures import can_rank, usual_scale
from subnat_gdi.messages import Message
from subnat_gdi.panel.model import SEXES
from subnat_gdi.study import Budget, Study
from subnat_gdi.study.plan import Shortlist
from subnat_gdi.text.choices import choose
from subnat_gdi.text.names import indicator_key, slug
from subnat_gdi.text.vocabulary import means

WEIGHTED = "weighted"


@dataclass(frozen=True)
class Criterion:
    """
    weights  of each indicator or index, adding up to 1
    scales   what each is ranked on
    side     whose need is measured; None where all the indices are levels
    layer    the panel's number for the year and group
    """

    weights: dict[str, float]
    scales: dict[str, RankedOn]
    side: str | None
    year: str
    group: str
    layer: int

    @property
    def name(self) -> str:
        return next(iter(self.weights)) if len(self.weights) == 1 else WEIGHTED

    @property
    def on(self) -> RankedOn | Literal["score"]:
        return self.scales[self.name] if len(self.weights) == 1 else "score"


def choose_criterion(evidence: Evidence, shortlist: Shortlist, budget: Budget | None) -> Criterion:
    """Settle what the study leaves unsaid, and ask where need cannot be told from the figures alone."""
    panel = evidence.panel
    weights = _weights(evidence, shortlist.by) or {_unnamed_measure(evidence, budget): 1.0}
    has_sides = any(name in evidence.comparisons for name in weights)
    side = side_named(evidence.study, shortlist.target) if has_sides else None
    scales = {name: _scale(evidence, name, shortlist.on, side or "female") for name in weights}
    firm = firm_in_all(evidence, scales, side)
    group = choose(shortlist.group or "", panel.groups, Message("what.group"))
    firm &= (panel.cells["group"] == group).to_numpy()
    years = [panel.years[code] for code in np.unique(panel.cells["year"].cat.codes[firm])]
    if not years:
        raise InputError(Message("plan.nothing_firm", names=map(evidence.label, weights)))
    year = choose(shortlist.year, years, Message("what.year")) if shortlist.year else years[-1]
    layer = panel.years.index(year) * len(panel.groups) + panel.groups.index(group)
    return Criterion(weights, scales, side, year, group, layer)


def firm_in_all(evidence: Evidence, scales: dict[str, RankedOn], side: str | None) -> Array:
    """The cells planned for that can be ranked in each of these measures."""
    firm = [evidence.firm_units(name, on, side or "female") for name, on in scales.items()]
    return np.all([evidence.in_scope, *firm], axis=0)


def _weights(evidence: Evidence, asked: dict[str, float]) -> dict[str, float]:
    names = {indicator_key(str(evidence.label(name))): name for name in evidence.names}
    names |= {indicator_key(name): name for name in evidence.names}
    weights: dict[str, float] = {}
    for wanted, weight in asked.items():
        # What looked like a weight may be the end of a name, such as "age=15".
        if whole := names.get(indicator_key(f"{wanted}={weight:g}")):
            name, weight = whole, 1
        else:
            name = names.get(indicator_key(wanted)) or choose(
                wanted, evidence.names, Message("what.indicator")
            )
        weights[name] = weights.get(name, 0) + weight
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def _unnamed_measure(evidence: Evidence, budget: Budget | None) -> str:
    """The GDI, else an index that was asked for, else the largest national gap whose direction is known."""
    ordered = by_importance(evidence.comparisons, evidence.panel)
    known = [name for name in ordered if evidence.comparisons[name].indicator.has_direction]
    rates = [name for name in known if evidence.comparisons[name].indicator.counts_people]
    if budget and budget.cost is not None and rates and (len(rates) == 1 or budget.pays_for == "shortfall"):
        # A cost for each person is for the people that such a rate counts.
        return rates[0]
    choices = [GDI] if GDI in known else list(evidence.indices) or known[:1] or ordered
    if len(choices) > 1:
        raise InputError(questions.which_measure({name: evidence.label(name) for name in choices}))
    return choices[0]


def _scale(evidence: Evidence, name: str, asked: RankedOn | None, side: str) -> RankedOn:
    if name in evidence.indices:
        return "level"
    indicator = evidence.comparisons[name].indicator
    is_as_counted = evidence.study.settings_for(name).kind == "count"
    if not indicator.has_direction or (questions.could_be_shares(evidence, indicator) and not is_as_counted):
        raise InputError(questions.which_direction(evidence, indicator, side))
    if not can_rank(indicator, on := asked or usual_scale(indicator)):
        raise InputError(questions.which_scale(indicator, on))
    return on


def side_named(study: Study, target: str | None) -> str:
    """The side that a study's `target` means; the female one by default."""
    if target is None:
        return "female"
    for side in SEXES if study.sides.are_sexes else ():
        if means(target, side) or slug(target) == side[0]:
            return side
    names = [study.sides.name(side) for side in SEXES]
    return SEXES[names.index(choose(target, names, Message("plan.side")))]
