"""Whom a plan counts."""

import numpy as np

from subnat_gdi.arrays import Array, fill
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.findings.planning.criterion import Criterion
from subnat_gdi.findings.planning.evidence import Evidence
from subnat_gdi.panel.model import SEXES, Indicator
from subnat_gdi.reading.observations import POPULATION

_FALLBACKS = ("population", "half_population")


def lacks_its_young(indicator: Indicator) -> bool:
    """Whether it is about children or young people, while its only populations are of all ages."""
    return indicator.meaning.is_of_young and indicator.denominator in _FALLBACKS


def of_uncounted_young(evidence: Evidence, criterion: Criterion) -> Indicator | None:
    """An indicator that lacks its young people, in a plan whose indicators are all about the young."""
    indicators = _indicators(evidence, criterion)
    return (
        next(filter(lacks_its_young, indicators), None) if _are_of_one_people(criterion, indicators) else None
    )


def _indicators(evidence: Evidence, criterion: Criterion) -> list[Indicator]:
    return [
        evidence.comparisons[name].indicator for name in criterion.weights if name in evidence.comparisons
    ]


def _are_of_one_people(criterion: Criterion, indicators: list[Indicator]) -> bool:
    """Whether one denominator can count a plan's people: it has one indicator, or all are of the young."""
    are_young = [indicator.meaning.is_of_young for indicator in indicators]
    return len(criterion.weights) == 1 or sum(are_young) == len(criterion.weights)


def shortfall_base(comparison: Comparison, side: str) -> Array:
    """Each cell's people, where a need times their number is a number of people who are short."""
    indicator = comparison.indicator
    if indicator.counts_people and indicator.meaning.form != "ratio" and not lacks_its_young(indicator):
        return comparison.of(side).population
    return np.broadcast_to(np.nan, len(comparison))


def people_planned_for(evidence: Evidence, criterion: Criterion) -> Array:
    """Each cell's people: its indicators' own denominator where that serves, and else the population."""
    sides = SEXES if criterion.side is None else (criterion.side,)
    sources = [evidence.comparisons[name] for name in criterion.weights if name in evidence.comparisons]
    candidates = [np.sum([found.of(side).population for side in sides], axis=0) for found in sources]
    population = np.sum([evidence.panel.figures(POPULATION, side).value for side in sides], axis=0)
    halved = evidence.panel.figures(POPULATION, "total").value * len(sides) / len(SEXES)
    is_of_one_kind = _are_of_one_people(criterion, _indicators(evidence, criterion))
    candidates.insert(len(candidates) if is_of_one_kind else 0, fill(population, halved))
    people = np.full(len(evidence.panel.cells), np.nan)
    for candidate in candidates:
        people = fill(people, candidate)
    return people


def counts_everyone(evidence: Evidence, criterion: Criterion) -> bool:
    """Whether the people planned for are a side's whole population, not those that an indicator is about."""
    indicators = _indicators(evidence, criterion)
    if criterion.name == GDI or not indicators or not _are_of_one_people(criterion, indicators):
        return True
    indicator = indicators[0]
    return indicator.denominator not in ("own", "named") or indicator.denominator_name == POPULATION
