"""How the places inside a subject fare: where it is worst, the exceptions, and how far they differ."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings.planning.modelled import reliance
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted_after, plural
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, quantities
from subnat_gdi.report.story import Subject

_MOST_EXCEPTIONS = 3


@dataclass(frozen=True)
class Worst:
    """The first places of a ranking.

    on        what it goes by: "gap", "ratio" or "level"
    side      whose level it is
    steadied  whether allowing for the samples' sizes changed the list
    """

    cells: Array
    on: str
    side: str = "female"
    steadied: bool = False


def worst_places(outcome: Outcome, subject: Subject, way: int, most: int) -> Worst:
    """The places that lean furthest one way, in the order that the run's ranks give them."""
    name, units, plan = subject.name, subject.units, outcome.plan
    if not most:
        return Worst(units[:0], "gap")
    if name in outcome.indices:
        values = outcome.indices[name].value[units] * (-1 if naming.lower_is_better(outcome, name) else 1)
        return Worst(units[np.argsort(values, kind="stable")[:most]], "level")
    comparison = outcome.comparisons[name]
    indicator, is_planned = comparison.indicator, plan is not None and plan.name == name
    on = quantities.ranked_on(outcome, name)
    side = plan.side if plan and is_planned and plan.side else "female"
    if on == "level":
        need = comparison.of(side).value * (1 if indicator.lower_is_better else -1)
    else:
        units, side = units[comparison.band_position[units] == way], indicator.side_behind(way) or ""
        need = way * (comparison.gap if quantities.is_difference(comparison, on) else comparison.relative)
    by_figures = units[np.argsort(-need[units], kind="stable")[:most]]
    ranked = _ranked(outcome, name, side)
    ranked = ranked[np.isin(ranked, units)][:most]
    if len(ranked) < len(by_figures) or np.allclose(need[ranked], need[by_figures]):
        return Worst(by_figures, on, side)
    return Worst(ranked, on, side, steadied=bool(comparison.precise[ranked].any()))


def _ranked(outcome: Outcome, name: str, side: str) -> Array:
    plan, priorities = outcome.plan, outcome.findings.priorities
    if plan and (plan.name, plan.side) == (name, side):
        return plan.ranking["cell"].to_numpy(dtype=int)
    if not side or name not in priorities:
        return np.array([], dtype=int)
    rows = priorities[name]
    return rows[rows["ranked_for"] == side].sort_values("rank", kind="stable")["cell"].to_numpy(dtype=int)


def worst_label(outcome: Outcome, name: str, worst: Worst, cell: int) -> Words:
    """The figure that a place is ranked on."""
    comparison = outcome.comparisons.get(name)
    if comparison and worst.on == "level":
        return quantities.level_words(outcome, comparison, worst.side, cell)
    if comparison and worst.on == "ratio" and quantities.gap_unit(comparison) in ("points", "years"):
        return quantities.value_words(outcome, name, cell)
    if (
        comparison
        and quantities.is_difference(comparison, worst.on)
        and quantities.gap_unit(comparison) == "percent"
    ):
        return Message(
            "worst.gap_of", gap=quantities.figure_words(outcome, comparison, abs(comparison.gap[cell]))
        )
    return quantities.gap_label(outcome, name, cell)


def ranking_basis(outcome: Outcome, subject: Subject) -> Words:
    """Where an estimated dimension mostly decides the order of places by the GDI, a sentence that says so."""
    found = (
        reliance(outcome.evidence, outcome.comparisons[GDI], subject.units) if subject.name == GDI else None
    )
    if found is None:
        return ""
    dimension = Message(f"audit.dimension.{found.dimension}")
    if found.proxies:
        return Message("worst.follows_proxy", proxies=found.proxies, dimension=dimension)
    return Message("worst.follows_estimate", dimension=dimension)


def worst_sentence(outcome: Outcome, subject: Subject, worst: Worst, way: int) -> Words:
    if not len(worst.cells):
        return ""
    name, places = subject.name, _with_figures(outcome, subject, worst)
    comparison = outcome.comparisons.get(name)
    end = "highest" if naming.lower_is_better(outcome, name) else "lowest"
    if comparison and worst.on == "level":
        figure = naming.figure_of(outcome, name, worst.side)
        clause = Message(f"worst.figure.{end}", figure=figure, places=places)
    elif comparison and quantities.gap_unit(comparison) == "share":
        figure = Message("figure_of.share", people=naming.people(outcome, name, "female"))
        clause = Message(f"worst.figure.{'lowest' if way < 0 else 'highest'}", figure=figure, places=places)
    elif comparison is None or name == GDI:
        end = end if comparison is None else "lowest" if way < 0 else "highest"
        clause = Message(f"worst.figure.{end}", figure=Message("figure_of.index"), places=places)
    elif side := comparison.indicator.side_behind(way):
        clause = Message("worst.behind", people=naming.people(outcome, name, side), places=places)
    else:
        figure = naming.figure_of(outcome, name)
        clause = Message(f"worst.apart.{'lower' if way < 0 else 'higher'}", figure=figure, places=places)
    return Message("worst.steadied" if worst.steadied else "story.statement", clause=clause)


def exceptions(outcome: Outcome, subject: Subject, leaning: int, named: list[int]) -> Worst:
    """The few places whose gap goes against `leaning`; none if their cells are all among those `named`."""
    cells = subject.units[:0]
    if leaning and quantities.ranked_on(outcome, subject.name) != "level":
        cells = subject.units[outcome.comparisons[subject.name].band_position[subject.units] == -leaning]
    is_told = len(cells) <= _MOST_EXCEPTIONS and not set(cells) <= set(named)
    return worst_places(outcome, subject, -leaning, len(cells) if is_told else 0)


def exceptions_sentence(outcome: Outcome, subject: Subject, contrary: Worst) -> Words:
    places = _with_figures(outcome, subject, contrary)
    return Message("worst.other_way", places=places) if places else ""


def _with_figures(outcome: Outcome, subject: Subject, worst: Worst) -> list[Message]:
    return [
        Message("name.dated", what=place, details=[worst_label(outcome, subject.name, worst, cell)])
        for place, cell in zip(naming.place_names(outcome, worst.cells), worst.cells, strict=True)
    ]


def spread_lines(outcome: Outcome, subject: Subject, row: Any) -> list[Words]:
    """How far the places differ, at which level, and whether neighbours are alike. `row` is the audit's."""
    said: list[Words] = []
    # Where a test had to leave most places out, their noise could not be taken from the spread either.
    if row is not None and row.spread > 0 and not (row.is_tested and row.n_left_out > row.n_children):
        comparison = outcome.comparisons[subject.name]
        unit = quantities.gap_unit(comparison)
        if unit in ("points", "years"):
            size = quantities.size_words(unit, row.spread * quantities.gap_scale(comparison))
        else:
            size = quantities.size_words("points", 100 * row.spread / comparison.male.value[subject.cell])
        said.append(Message("spread.typical", size=size))
        if np.isfinite(share := row.spread_between_parents):
            said.append(Message("spread.between", share=share, parents=plural(row.parents_noun)))
    if (clusters := outcome.findings.clusters.get(subject.name)) is not None:
        number = int((clusters["cell"].isin(subject.units) & clusters["disadvantaged"].notna()).sum())
        total = counted_after(len(subject.units), subject.noun)
        said.append(Message("tally.clustered", number=number, places=total) if number else "")
    return said
