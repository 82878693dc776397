"""A plan's tables in a brief or a memo: the places chosen, and their totals by state."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.findings.planning.shortlist import COULD_BE_CHANCE, FIRM, RESERVE, certainty_words
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.document import Column, PrintedTable
from subnat_gdi.report.naming import capital
from subnat_gdi.report.printed_tables import figure_columns, name_column, values_in_words


def chosen_table(
    outcome: Outcome, plan: Plan, chosen: pd.DataFrame, *, with_total: bool = True
) -> PrintedTable:
    """A plan's chosen places, each with its figures, what drives its gap, its sum and how sure it is."""
    cells, panel = chosen["cell"].to_numpy(dtype=int), outcome.panel
    parents = panel.places["parent"].to_numpy()[panel.place[cells]]
    parent_names = [naming.place_name(outcome, parent) if parent > 0 else "" for parent in parents]
    if len(plan.weights) == 1:
        figures = figure_columns(outcome, plan.name, cells)
    else:
        figures = [
            Column(outcome.label(name), values_in_words(outcome, name, cells)) for name in plan.weights
        ]
    return PrintedTable(
        name_column(outcome, cells),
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


def _whole(values: Iterable[float]) -> list[Words]:
    return [Message("name.whole", value=value) if np.isfinite(value) else "" for value in values]
