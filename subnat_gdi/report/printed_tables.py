"""The tables of a brief or a memo."""

from collections.abc import Iterable
from math import ceil

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.findings.digits import ratio_words
from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.findings.planning.shortlist import COULD_BE_CHANCE, FIRM, RESERVE, certainty_words
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import plural
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.document import Column, PrintedTable
from subnat_gdi.report.naming import capital
from subnat_gdi.report.ordering import subject_at, subject_of
from subnat_gdi.report.scales import arms_of
from subnat_gdi.report.sentences.changes import turning_period
from subnat_gdi.report.sentences.counts import tally_of
from subnat_gdi.report.sentences.sureness import has_interval
from subnat_gdi.report.story import Subject


def _whole(values: Iterable[float]) -> list[Words]:
    return [Message("name.whole", value=value) if np.isfinite(value) else "" for value in values]


def _names(outcome: Outcome, cells: Array, code: str = "column.place") -> Column:
    names = [naming.place_name(outcome, place) for place in outcome.panel.place[cells]]
    return Column(Message(code), names, is_number=False, is_essential=True)


def _figures(outcome: Outcome, name: str, cells: Array) -> list[Column]:
    """Each side's figure, the gap, and the ratio or index."""
    values = _values(outcome, name, cells)
    comparison = outcome.comparisons.get(name)
    if comparison is None:
        return [Column(Message("column.index"), values, is_essential=True)]
    sides = [
        Column(
            _side_heading(outcome, name, side),
            [_level(outcome, comparison, side, cell) for cell in cells],
            is_essential=True,
        )
        for side in SEXES
    ]
    if name == GDI or comparison.indicator.meaning.form == "ratio":
        return [
            *sides,
            Column(Message("column.index" if name == GDI else "column.ratio"), values, True, True),
        ]
    unit, ratios = naming.gap_unit(comparison), Column(Message("column.ratio"), values, is_essential=True)
    if unit == "share":
        heading = capital(Message("figure_of.share", people=naming.people(outcome, name, "female")))
        return [
            *sides,
            Column(heading, [naming.gap_label(outcome, name, cell) for cell in cells], True, True),
        ]
    if unit == "percent":
        return [*sides, ratios]
    gaps = [
        Message("column.signed", value=round(size, 1) + 0.0) for size in naming.gap_size(comparison, cells)
    ]
    is_plain = (comparison.benchmark[cells] == 1).all()
    return [*sides, Column(Message(f"column.gap_in.{unit if is_plain else 'benchmark'}"), gaps), ratios]


def _side_heading(outcome: Outcome, name: str, side: str) -> Message:
    people = outcome.study.sides.people(side, naming.whom(outcome, name))
    return Message("column.hdi_of", people=people) if name == GDI else capital(people)


def _level(outcome: Outcome, comparison: Comparison, side: str, cell: int) -> Words:
    is_known = np.isfinite(comparison.of(side).value[cell])
    is_known &= not naming.is_guessed_average(outcome, comparison, cell)
    return naming.level_words(outcome, comparison, side, cell) if is_known else ""


def _reading(outcome: Outcome, name: str, cell: int) -> Words:
    """Who is behind, in the words of the map's legend; or why that cannot be said."""
    comparison = outcome.comparisons.get(name)
    if comparison is None:
        return ""
    if not comparison.usable[cell]:
        return Message("column.not_usable")
    return arms_of(comparison.indicator, outcome.study.sides)[int(comparison.band_position[cell])].words


def indicator_table(outcome: Outcome, subject: Subject, names: list[str]) -> PrintedTable:
    """The latest figures of the subject's place, a row for each measure that has any."""
    rows = [_indicator_row(outcome, subject, subject_of(outcome, name, subject.place)) for name in names]
    rows = [row for row in rows if row]

    def column(key: str, heading: Words, is_number: bool = True, is_essential: bool = True) -> Column:
        return Column(heading, [row.get(key, "") for row in rows], is_number, is_essential)

    has_index = any(name in outcome.indices or name == GDI for name in names)
    return PrintedTable(
        column("label", Message("column.indicator"), is_number=False),
        *(column(side, capital(outcome.study.sides.label(side))) for side in SEXES),
        column("value", Message("column.ratio_or_index" if has_index else "column.ratio")),
        column("interval", Message("column.interval")),
        column("overall", naming.place_name(outcome, 0)),
        column("reading", Message("column.reading"), is_number=False),
    )


def _indicator_row(outcome: Outcome, subject: Subject, own: Subject) -> dict[str, Words]:
    name, cell, panel = own.name, own.cell, outcome.panel
    if np.isnan(naming.values_of(outcome, name)[cell]):
        return {}
    details = [part for part in (own.year, own.group) if part not in (subject.year, subject.group, "")]
    row: dict[str, Words] = {
        "label": Message("name.commas", parts=[own.label, *details]),
        "value": naming.value_words(outcome, name, cell),
        "reading": _reading(outcome, name, cell),
    }
    if row["reading"] and _hides_gaps(outcome, name, cell):
        row["reading"] = Message("column.not_everywhere", reading=row["reading"])
    nation = panel.find(np.array([0]), panel.layer[[cell]])[0]
    if nation not in (cell, -1) and np.isfinite(naming.values_of(outcome, name)[nation]):
        row["overall"] = naming.value_words(outcome, name, nation)
    if comparison := outcome.comparisons.get(name):
        row |= {side: _level(outcome, comparison, side, cell) for side in SEXES}
        if has_interval(outcome, name, cell):
            low, high = ratio_words(comparison.low[cell]), ratio_words(comparison.high[cell])
            row["interval"] = Message("name.range", low=low, high=high)
    return row


def _hides_gaps(outcome: Outcome, name: str, cell: int) -> bool:
    audit = outcome.findings.audit.get(name)
    return audit is not None and bool(
        ((audit["cell"] == cell) & audit["flag"] & audit["holds_across_run"]).any()
    )


def places_table(outcome: Outcome, subject: Subject, cells: Array) -> PrintedTable:
    """The subject's measure in some of its places."""
    readings = [_reading(outcome, subject.name, cell) for cell in cells]
    return PrintedTable(
        _names(outcome, cells),
        *_figures(outcome, subject.name, cells),
        Column(Message("column.reading"), readings, is_number=False),
    )


def years_table(outcome: Outcome, subject: Subject, most: int) -> PrintedTable:
    """Periods from the subject's first to its last, with how many places lie on each side of the band."""
    panel, name = outcome.panel, subject.name
    is_own = (panel.place == subject.place) & (panel.cells["group"] == subject.group).to_numpy()
    cells = np.flatnonzero(is_own & np.isfinite(naming.values_of(outcome, name)))
    cells = cells[np.argsort(panel.cells["year"].cat.codes.to_numpy()[cells])]
    if len(cells) < 3:
        return PrintedTable()
    is_shown = (panel.cells["year"].take(cells) == turning_period(outcome, subject)).to_numpy(copy=True)
    is_shown[0] = is_shown[:: -ceil((len(cells) - 1) / (most - 1))] = True
    cells = cells[is_shown]
    counts = []
    if name in outcome.comparisons:
        tallies = [tally_of(outcome, subject_at(outcome, name, cell)) for cell in cells.tolist()]
        arms = arms_of(outcome.comparisons[name].indicator, outcome.study.sides)
        for way in (-1, 1):
            if any(tally.on(way) for tally in tallies):
                heading = Message("name.dated", what=arms[way].words, details=[plural(subject.noun)])
                shares: list[Words] = [
                    Message("column.some_of", number=one.on(way), total=one.total) if one.total else ""
                    for one in tallies
                ]
                counts.append(Column(heading, shares, True, True))
    years = Column(Message("column.period"), list(panel.cells["year"].take(cells)), is_number=False)
    return PrintedTable(years, *_figures(outcome, name, cells), *counts)


def chosen_table(
    outcome: Outcome, plan: Plan, chosen: pd.DataFrame, *, with_total: bool = True
) -> PrintedTable:
    """A plan's chosen places, each with its figures, what drives its gap, its sum and how sure it is."""
    cells, panel = chosen["cell"].to_numpy(dtype=int), outcome.panel
    parents = panel.places["parent"].to_numpy()[panel.place[cells]]
    parent_names = [naming.place_name(outcome, parent) if parent > 0 else "" for parent in parents]
    if len(plan.weights) == 1:
        figures = _figures(outcome, plan.name, cells)
    else:
        figures = [Column(outcome.label(name), _values(outcome, name, cells)) for name in plan.weights]
    return PrintedTable(
        _names(outcome, cells),
        Column(Message("column.parent"), parent_names, is_number=False),
        *figures,
        Column(Message("column.driver"), [capital(one) for one in drivers(outcome, plan, cells)], False),
        *_sums(plan, chosen["allocated"], with_total),
        *_sureness(plan, chosen),
    )


def _sureness(plan: Plan, chosen: pd.DataFrame) -> list[Column]:
    """Ranks, where the rows' order does not already give them; and whether each choice is firm."""
    columns = []
    if (chosen["rank_low"] < chosen["rank_high"]).any() or chosen["rank"].tolist() != [
        *range(1, len(chosen) + 1)
    ]:
        columns.append(Column(Message("column.rank"), [_rank_words(row) for _, row in chosen.iterrows()]))
    if chosen["certainty"].isin([FIRM, COULD_BE_CHANCE, RESERVE]).any():
        grades = list(map(certainty_words, chosen["certainty"]))
        columns.append(Column(Message("column.certainty"), grades, is_number=False))
    if plan.rests_on:
        answers = [
            Message("column.yes" if stays else "column.no") for stays in chosen["survives"].fillna(False)
        ]
        columns.append(Column(Message("column.survives"), answers, is_number=False))
    return columns


def _values(outcome: Outcome, name: str, cells: Array) -> list[Words]:
    return [naming.value_words(outcome, name, cell) for cell in cells]


def drivers(outcome: Outcome, plan: Plan, cells: Array) -> list[Words]:
    """For a plan that goes by the GDI, the dimension that holds the largest part of each cell's gap."""
    development = outcome.comparisons[GDI].development if plan.name == GDI else None
    if development is None:
        return []
    return [
        Message(f"audit.dimension.{name}") if pd.notna(name) else "" for name in development.driver[cells]
    ]


def _sums(plan: Plan, amounts: pd.Series, with_total: bool = True) -> list[Column]:
    if plan.allocation is None:
        return []
    money = plan.allocation.money
    total = money(amounts.sum()) if with_total else ""
    return [Column(Message("column.allocated"), list(map(money, amounts)), is_essential=True, total=total)]


def _rank_words(row: pd.Series) -> Message:
    if not row["rank_low"] < row["rank_high"]:
        return Message("name.whole", value=row["rank"])
    return Message("name.rank_with_range", rank=row["rank"], low=row["rank_low"], high=row["rank_high"])


def parents_table(outcome: Outcome, plan: Plan, chosen: pd.DataFrame) -> PrintedTable:
    """How many places are chosen in each of the largest parts of the place planned for, and their sum."""
    panel = outcome.panel
    places, depth = panel.place[chosen["cell"].to_numpy(dtype=int)], panel.places["depth"][plan.within] + 1
    parents = panel.ancestors(depth)[places]
    if (parents == places).all() or len(set(parents)) in (1, len(places)):
        return PrintedTable()
    totals = chosen.groupby(parents)["allocated"].agg(["size", "sum"])
    totals = totals.sort_values(["sum", "size"], ascending=False, kind="stable")
    names = [naming.place_name(outcome, parent) for parent in totals.index]
    return PrintedTable(
        Column(Message("column.place"), names, is_number=False),
        Column(Message("column.chosen"), _whole(totals["size"]), True, True, _whole([len(chosen)])[0]),
        *_sums(plan, totals["sum"]),
    )
