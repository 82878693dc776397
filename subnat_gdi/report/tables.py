"""The small tables of a brief or a memo, as values that either can set."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings import change
from subnat_gdi.findings.digits import ratio_words
from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.findings.planning.shortlist import certainty_words
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.naming import capital
from subnat_gdi.report.opening import opening_cell
from subnat_gdi.report.scales import sides_of


@dataclass(frozen=True)
class Column:
    heading: Words
    cells: Sequence[Words]
    is_number: bool = True


class Table:
    """Columns of equal length. Any that is blank throughout is dropped."""

    def __init__(self, *columns: Column) -> None:
        self.columns = [column for column in columns if any(column.cells)]

    def __bool__(self) -> bool:
        return bool(self.columns)

    @property
    def rows(self) -> list[tuple[Words, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


def _whole(values: pd.Series) -> list[Words]:
    return [Message("name.whole", value=value) if np.isfinite(value) else "" for value in values]


def indicator_table(outcome: Outcome, names: list[str], place: int) -> Table:
    """A place's latest figures, a row for each indicator or index."""
    rows = [_indicator_row(outcome, name, opening_cell(outcome, name, place)) for name in names]

    def column(key: str, heading: Words, is_number: bool = True) -> Column:
        return Column(heading, [row.get(key, "") for row in rows], is_number)

    has_index = any(name in outcome.indices for name in names)
    return Table(
        column("label", Message("column.indicator"), is_number=False),
        *(column(side, capital(outcome.study.sides.label(side))) for side in SEXES),
        column("value", Message("column.ratio_or_index" if has_index else "column.ratio")),
        column("interval", Message("column.interval")),
        column("overall", naming.place_name(outcome, 0)),
        column("gap", Message("column.gap"), is_number=False),
    )


def _indicator_row(outcome: Outcome, name: str, cell: int) -> dict[str, Words]:
    panel = outcome.panel
    row: dict[str, Words] = {
        "label": Message("name.commas", parts=[outcome.label(name), *naming.year_and_group(outcome, cell)]),
        "value": naming.value_words(outcome, name, cell),
    }
    nation = panel.find(np.array([0]), panel.layer[[cell]])[0]
    if nation not in (cell, -1):
        row["overall"] = naming.value_words(outcome, name, nation)
    if name in outcome.indices:
        return row
    comparison = outcome.comparisons[name]
    row |= {side: naming.level_words(outcome, comparison, side, cell) for side in SEXES}
    if np.isfinite(comparison.high[cell]):
        low, high = ratio_words(comparison.low[cell]), ratio_words(comparison.high[cell])
        row["interval"] = Message("name.range", low=low, high=high)
    return row | {"gap": _gap_words(outcome, comparison, cell)}


def _gap_words(outcome: Outcome, comparison: Comparison, cell: int) -> Message:
    if not comparison.usable[cell]:
        return capital(naming.grade_words(comparison.stability[cell]))
    way = sides_of(comparison)[cell]
    return naming.behind_words(outcome, comparison.indicator.behind(way) if way else None)


def widest_gaps_table(outcome: Outcome, name: str, ranked: pd.DataFrame) -> Table:
    """Rows of an indicator's priorities."""
    cells, sides = ranked["cell"].to_numpy(), outcome.study.sides
    ranks = [Message("name.rank_of", rank=row.rank, total=row.ranked_among) for row in ranked.itertuples()]
    return Table(
        Column(Message("column.place"), naming.place_names(outcome, cells), is_number=False),
        Column(
            Message("column.behind"), [capital(sides.people(side)) for side in ranked["disadvantaged"]], False
        ),
        Column(Message("column.ratio"), [naming.value_words(outcome, name, cell) for cell in cells]),
        Column(Message("column.overall_rank"), ranks),
        Column(Message("column.shortfall"), _whole(ranked["shortfall"])),
    )


def shortlist_table(outcome: Outcome, plan: Plan, chosen: pd.DataFrame) -> Table:
    """Rows of a plan's chosen places."""
    cells, panel = chosen["cell"].to_numpy(dtype=int), outcome.panel
    comparison = outcome.comparisons.get(plan.name)
    parents = panel.places["parent"].to_numpy()[panel.place[cells]]
    parent_names = [naming.place_name(outcome, parent) for parent in parents] if len(set(parents)) > 1 else []
    levels = [_level_column(outcome, comparison, side, cells) for side in SEXES] if comparison else []
    values = [ratio_words(value, comparison.band if comparison else None) for value in chosen["value"]]
    return Table(
        Column(Message("column.place"), naming.place_names(outcome, cells), is_number=False),
        Column(Message("column.parent"), parent_names, is_number=False),
        *levels,
        Column(Message("column.ratio" if comparison else "column.value"), values),
        Column(Message("column.rank"), [_rank_words(row) for _, row in chosen.iterrows()]),
        Column(Message("column.allocated"), _whole(chosen["allocated"])),
        Column(Message("column.certainty"), [certainty_words(code) for code in chosen["certainty"]], False),
    )


def _level_column(outcome: Outcome, comparison: Comparison, side: str, cells: Array) -> Column:
    levels = [naming.level_words(outcome, comparison, side, cell) for cell in cells]
    return Column(capital(outcome.study.sides.label(side)), levels)


def _rank_words(row: pd.Series) -> Message:
    if not row["rank_low"] < row["rank_high"]:
        return Message("name.whole", value=row["rank"])
    return Message("name.rank_with_range", rank=row["rank"], low=row["rank_low"], high=row["rank_high"])


def change_table(outcome: Outcome, name: str, rows: pd.DataFrame) -> Table:
    """Rows of an indicator's change."""
    if rows.empty:
        return Table()
    band = outcome.comparisons[name].band
    ratios = [
        Column(rows[f"{end}_year"].iloc[0], [ratio_words(ratio, band) for ratio in rows[f"ratio_{end}"]])
        for end in ("start", "end")
    ]
    return Table(
        Column(
            Message("column.place"), naming.place_names(outcome, rows["cell"].to_numpy()), is_number=False
        ),
        *ratios,
        Column(Message("section.change"), [change.label_words(label) for label in rows["label"]], False),
    )
