"""How the places inside a subject fare: how many lean each way, and where it is worst."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings.planning.modelled import reliance
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted_after, plural
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.story import Subject

_MOST_EXCEPTIONS = 3


@dataclass(frozen=True)
class Tally:
    """How many of `total` places or groups lie below and above the band.

    subset  if there are others, what these are: "with_figures"
    """

    below: int
    above: int
    total: int
    noun: str
    named_below: tuple[str, ...] = ()
    named_above: tuple[str, ...] = ()
    subset: str = ""

    def on(self, way: int) -> int:
        return self.below if way < 0 else self.above


def tally_clause(outcome: Outcome, name: str, tally: Tally) -> Message:
    """Such as "girls are behind in 7 of 20 districts, and boys in 2", or the same in neutral words."""
    indicator = outcome.comparisons[name].indicator
    ways = sorted((way for way in (-1, 1) if tally.on(way)), key=lambda way: -tally.on(way))
    if indicator.names_sides:
        ways = [way for way in ways if indicator.side_behind(way)]
    if not ways:
        return Message("tally.neither" if indicator.names_sides else "tally.equal", where=among(tally))
    where = _with_names(among(tally, tally.on(ways[0])), tally, ways[0])
    rest = _with_names(Message("tally.in", count=tally.on(ways[-1])), tally, ways[-1])
    if not indicator.names_sides:
        code = ("lower", "both_ways") if ways[0] < 0 else ("higher", "higher_and_lower")
        return Message(
            f"tally.figure.{code[len(ways) - 1]}",
            figure=naming.figure_of(outcome, name),
            where=where,
            rest=rest,
        )
    people = [naming.people(outcome, name, indicator.side_behind(way) or "") for way in ways]
    if len(ways) == 1:
        return Message("tally.behind", people=people[0], where=where)
    return Message("tally.both_behind", people=people[0], where=where, others=people[1], rest=rest)


def among(tally: Tally, count: int | None = None) -> Message:
    """Such as "in 7 of 20 districts", or "in all 20 districts"."""
    places = counted_after(tally.total, tally.noun)
    if tally.subset:
        places = Message(f"tally.subset.{tally.subset}", places=places)
    if count in (None, tally.total):
        if tally.total == 2 and tally.noun != "groups" and not tally.subset:
            return Message("tally.in_both")
        return Message("tally.in_all" if tally.total > 2 else "tally.in_places", places=places)
    return Message("tally.in_some", number=count, places=places)


def _with_names(where: Message, tally: Tally, way: int) -> Message:
    names = tally.named_below if way < 0 else tally.named_above
    if names and tally.noun == "groups":
        return Message("tally.in_groups", count=len(names), names=names)
    return Message("name.dated", what=where, details=names) if names else where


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
    on = naming.ranked_on(outcome, name)
    side = plan.side if plan and is_planned and plan.side else "female"
    if on == "level":
        need = comparison.of(side).value * (1 if indicator.lower_is_better else -1)
    else:
        units, side = units[comparison.band_position[units] == way], indicator.side_behind(way) or ""
        need = way * (comparison.gap if naming.is_difference(comparison, on) else comparison.relative)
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
        return naming.level_words(outcome, comparison, worst.side, cell)
    if comparison and worst.on == "ratio" and naming.gap_unit(comparison) in ("points", "years"):
        return naming.value_words(outcome, name, cell)
    if comparison and naming.is_difference(comparison, worst.on) and naming.gap_unit(comparison) == "percent":
        return Message(
            "worst.gap_of", gap=naming.figure_words(outcome, comparison, abs(comparison.gap[cell]))
        )
    return naming.gap_label(outcome, name, cell)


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
    elif comparison and naming.gap_unit(comparison) == "share":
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
    if leaning and naming.ranked_on(outcome, subject.name) != "level":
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
        unit = naming.gap_unit(comparison)
        if unit in ("points", "years"):
            size = naming.size_words(unit, row.spread * naming.gap_scale(comparison))
        else:
            size = naming.size_words("points", 100 * row.spread / comparison.male.value[subject.cell])
        said.append(Message("spread.typical", size=size))
        if np.isfinite(share := row.spread_between_parents):
            said.append(Message("spread.between", share=share, parents=plural(row.parents_noun)))
    if (clusters := outcome.findings.clusters.get(subject.name)) is not None:
        number = int((clusters["cell"].isin(subject.units) & clusters["disadvantaged"].notna()).sum())
        total = counted_after(len(subject.units), subject.noun)
        said.append(Message("tally.clustered", number=number, places=total) if number else "")
    return said
