"""Puts every table's figures in their cells. The result never depends on the order of the tables."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from subnat_gdi.arrays import Array, fill
from subnat_gdi.concepts.wording import UNNAMED
from subnat_gdi.errors import InputError
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.panel.figures import Reported
from subnat_gdi.panel.periods import average
from subnat_gdi.panel.table_figures import Locate, TypedTable
from subnat_gdi.reading.observations import POPULATION
from subnat_gdi.text.names import indicator_key

BySide = dict[str, Reported]


@dataclass(frozen=True)
class _Part:
    """One table's share of one side of an indicator."""

    table: int
    entries: Array
    figures: Reported


class Merger:
    """Joins the tables an indicator at a time. `cells` has the cell of each table's entries."""

    def __init__(self, tables: list[TypedTable], cells: list[Array], locate: Locate, notes: Notes) -> None:
        self._tables, self._cells, self._locate, self._notes = tables, cells, locate, notes
        self._size = len(locate.panel.cells)
        self._parts: dict[str, dict[str, list[_Part]]] = defaultdict(lambda: defaultdict(list))
        spelling = {
            indicator_key(name): name for name in sorted({name for t in tables for name, _ in t.figures})
        }
        for number, table in enumerate(tables):
            for (name, side), (entries, figures) in table.figures.items():
                self._parts[spelling[indicator_key(name)]][side].append(_Part(number, entries, figures))

    @property
    def names(self) -> list[str]:
        return list(self._parts)

    def merged(self, name: str) -> BySide:
        """Each side of an indicator, with a row for each cell."""
        sides = {}
        for side, parts in self._parts.get(name, {}).items():
            placed = [self._on_cells(part, name) for part in parts]
            if name == POPULATION or side == "total":
                sides[side] = self._largest(name, placed)
            else:
                sides[side] = self._once_each(name, placed)
        return sides

    def with_own_people(self, sides: BySide) -> BySide:
        """Where several tables give a population, each figure is weighed by that of its own table."""
        given = self._parts.get(POPULATION, {})
        for side in set(sides) & set(given):
            for part in given[side] if len(given[side]) > 1 else []:
                own, figures = self._on_cells(part, POPULATION).value, sides[side]
                people = np.where(figures.table == part.table, own, figures.people)
                sides = sides | {side: replace(figures, people=people)}
        return sides

    def _on_cells(self, part: _Part, name: str) -> Reported:
        cells, figures = (
            self._cells[part.table][part.entries],
            replace(part.figures, table=np.asarray(part.table, np.int16)),
        )
        if np.bincount(cells, minlength=1).max() > 1:
            periods = self._tables[part.table].observations.keys["year"].to_numpy()[part.entries]
            cells, figures = self._one_a_cell(name, cells, figures, periods)
        return figures.scattered(cells, self._size)

    def _one_a_cell(
        self, name: str, cells: Array, figures: Reported, periods: Array
    ) -> tuple[Array, Reported]:
        """Several rows of a table share a cell: periods to be averaged, or else a duplicate."""
        period = np.unique(periods, return_inverse=True)[1] if self._locate.panel.averaged else 0
        _, firsts, first_of = np.unique(cells + self._size * period, return_index=True, return_inverse=True)
        if len(firsts) < len(cells):
            again = np.flatnonzero(firsts[first_of] != np.arange(len(cells)))[0]
            pair = [figures.take(np.array([row])) for row in (firsts[first_of[again]], again)]
            raise self._duplicate(name, *(one.scattered(cells[[again]], self._size) for one in pair))
        year = self._locate.panel.cells["year"].cat.codes.to_numpy()
        return average(figures, cells, year[cells], np.asarray(period))

    def _once_each(self, name: str, placed: list[Reported]) -> Reported:
        merged = placed[0]
        for figures in placed[1:]:
            if (_has_figure(merged) & _has_figure(figures)).any():
                raise self._duplicate(name, merged, figures)
            merged = merged.where(_has_figure(figures) | (figures.given & ~merged.given), figures)
        return merged

    def _duplicate(self, name: str, first: Reported, second: Reported) -> InputError:
        both = first.given & second.given
        if (filled := _has_figure(first) & _has_figure(second)).any():
            both = filled
        earlier, ours, theirs = self._locate(first, both), first.table[both][0], second.table[both][0]
        # Two files that each call their only column "Value" may well measure different things.
        is_alone = (
            name == UNNAMED or len({own for own, _ in self._tables[theirs].figures} - {POPULATION}) == 1
        )
        naming = Remedy(Message("merge.name_it"), {"table.in_indicator": ...})
        return InputError(
            Message(
                "merge.duplicate",
                at=self._locate(second, both),
                remedies=[naming] if ours != theirs and is_alone else [],
                name=name,
                place=self._locate.place(both),
                source=earlier.source,
                row=earlier.row or 0,
            )
        )

    def _largest(self, name: str, placed: list[Reported]) -> Reported:
        """Several tables may carry a place's own figure. Where they differ, the user is told."""
        merged = placed[0]
        for figures in placed[1:]:
            ours, theirs = _amount(merged), _amount(figures)
            differ = np.abs(ours - theirs) > (fill(merged.step, 0) + fill(figures.step, 0)) / 2
            if differ.any():
                self._notes.warn(self._conflict(name, [merged, figures], differ))
            merged = merged.where((theirs > ours) | (np.isnan(ours) & figures.given), figures)
        return replace(merged, given=_has_figure(merged) | np.isfinite(merged.published_ratio))

    def _conflict(self, name: str, pair: list[Reported], differ: Array) -> Message:
        smaller, larger = sorted(pair, key=lambda figures: _amount(figures)[differ][0])
        conflict = Message(
            "merge.conflict",
            name=name,
            count=int(differ.sum()),
            place=self._locate.place(differ),
            smaller=_amount(smaller)[differ][0],
            smaller_in=self._locate(smaller, differ).source,
            larger=_amount(larger)[differ][0],
            larger_in=self._locate(larger, differ).source,
        )
        if name == POPULATION:
            return Message("merge.conflict_of_people", conflict=conflict)
        return Message("merge.conflict_of_figures", conflict=conflict)


def _amount(figures: Reported) -> Array:
    return fill(figures.value, figures.count)


def _has_figure(figures: Reported) -> Array:
    return np.isfinite(_amount(figures))


def people_by_side(population: BySide) -> tuple[BySide, Array]:
    """The population of each side, and where it is half of a total, which is as good a weight."""
    known = next(iter(population.values()))
    female, male, total = (
        population.get(side, Reported.blank(len(known))).value for side in (*SEXES, "total")
    )
    values = {
        "female": fill(female, total / 2),
        "male": fill(male, total / 2),
        "total": fill(total, female + male),
    }
    given = np.any([side.given for side in population.values()], axis=0)
    sides = {side: replace(known, value=value, given=given) for side, value in values.items()}
    return sides, np.isnan(female) & np.isfinite(total)
