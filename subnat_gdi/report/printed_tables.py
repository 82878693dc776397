"""The tables of figures in a brief or a memo."""

from math import ceil

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.findings.digits import ratio_words
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import plural
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, quantities
from subnat_gdi.report.document import Column, PrintedTable
from subnat_gdi.report.naming import capital
from subnat_gdi.report.ordering import subject_at, subject_of
from subnat_gdi.report.scales import arms_of
from subnat_gdi.report.sentences.changes import turning_period
from subnat_gdi.report.sentences.counts import tally_of
from subnat_gdi.report.sentences.sureness import has_interval
from subnat_gdi.report.story import Subject


def name_column(outcome: Outcome, cells: Array, code: str = "column.place") -> Column:
    names = [naming.place_name(outcome, place) for place in outcome.panel.place[cells]]
    return Column(Message(code), names, is_number=False, is_essential=True)


def figure_columns(outcome: Outcome, name: str, cells: Array) -> list[Column]:
    """Each side's figure, the gap, and the ratio or index."""
    values = values_in_words(outcome, name, cells)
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
    unit, ratios = quantities.gap_unit(comparison), Column(Message("column.ratio"), values, is_essential=True)
    if unit == "share":
        heading = capital(Message("figure_of.share", people=naming.people(outcome, name, "female")))
        return [
            *sides,
            Column(heading, [quantities.gap_label(outcome, name, cell) for cell in cells], True, True),
        ]
    if unit == "percent":
        return [*sides, ratios]
    gaps = [
        Message("column.signed", value=round(size, 1) + 0.0)
        for size in quantities.gap_size(comparison, cells)
    ]
    is_plain = (comparison.benchmark[cells] == 1).all()
    return [*sides, Column(Message(f"column.gap_in.{unit if is_plain else 'benchmark'}"), gaps), ratios]


def _side_heading(outcome: Outcome, name: str, side: str) -> Message:
    people = outcome.study.sides.people(side, naming.whom(outcome, name))
    return Message("column.hdi_of", people=people) if name == GDI else capital(people)


def _level(outcome: Outcome, comparison: Comparison, side: str, cell: int) -> Words:
    is_known = np.isfinite(comparison.of(side).value[cell])
    is_known &= not quantities.is_guessed_average(outcome, comparison, cell)
    return quantities.level_words(outcome, comparison, side, cell) if is_known else ""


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
    if np.isnan(quantities.values_of(outcome, name)[cell]):
        return {}
    details = [part for part in (own.year, own.group) if part not in (subject.year, subject.group, "")]
    row: dict[str, Words] = {
        "label": Message("name.commas", parts=[own.label, *details]),
        "value": quantities.value_words(outcome, name, cell),
        "reading": _reading(outcome, name, cell),
    }
    if row["reading"] and _hides_gaps(outcome, name, cell):
        row["reading"] = Message("column.not_everywhere", reading=row["reading"])
    nation = panel.find(np.array([0]), panel.layer[[cell]])[0]
    if nation not in (cell, -1) and np.isfinite(quantities.values_of(outcome, name)[nation]):
        row["overall"] = quantities.value_words(outcome, name, nation)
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
        name_column(outcome, cells),
        *figure_columns(outcome, subject.name, cells),
        Column(Message("column.reading"), readings, is_number=False),
    )


def periods_of(outcome: Outcome, subject: Subject) -> Array:
    """The subject's cell in each period that has a figure, in order."""
    panel = outcome.panel
    is_own = (panel.place == subject.place) & (panel.cells["group"] == subject.group).to_numpy()
    cells = np.flatnonzero(is_own & np.isfinite(quantities.values_of(outcome, subject.name)))
    return cells[np.argsort(panel.cells["year"].cat.codes.to_numpy()[cells])]


def years_table(outcome: Outcome, subject: Subject, most: int) -> PrintedTable:
    """Periods from the subject's first to its last, with how many places lie on each side of the band."""
    panel, name, cells = outcome.panel, subject.name, periods_of(outcome, subject)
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
    return PrintedTable(years, *figure_columns(outcome, name, cells), *counts)


def values_in_words(outcome: Outcome, name: str, cells: Array) -> list[Words]:
    return [quantities.value_words(outcome, name, cell) for cell in cells]
