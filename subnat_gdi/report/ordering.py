"""Which cells a story is about, and which of the audit's findings come first."""

import numpy as np
import pandas as pd

from subnat_gdi.findings.verdicts import FINDINGS, VERDICTS
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.opening import cells_within, opening_cell
from subnat_gdi.report.quantities import values_of
from subnat_gdi.report.story import Subject


def subject_of(outcome: Outcome, name: str, place: int) -> Subject:
    """A measure in a place: in the plan's period and group if the plan goes by it, and else in the latest."""
    if (name, place) not in outcome.subjects:
        outcome.subjects[name, place] = subject_at(outcome, name, _cell_told(outcome, name, place))
    return outcome.subjects[name, place]


def _cell_told(outcome: Outcome, name: str, place: int) -> int:
    panel, plan, cell = outcome.panel, outcome.plan, opening_cell(outcome, name, place)
    if plan and name in plan.weights:
        keys = panel.cells[panel.place == place]
        planned = keys.index[(keys["year"] == plan.year) & (keys["group"] == plan.group)]
        cell = int(planned[0]) if len(planned) else cell
    return cell


def subject_at(outcome: Outcome, name: str, cell: int) -> Subject:
    """A measure in a cell's place, period and group."""
    panel, place = outcome.panel, int(outcome.panel.place[cell])
    found = outcome.comparisons.get(name) or outcome.indices[name]
    has_value = np.isfinite(values_of(outcome, name))
    usable = outcome.comparisons[name].usable if name in outcome.comparisons else has_value
    inside = cells_within(outcome, place) & (panel.layer == panel.layer[cell])
    depth = panel.unit_depth(inside & has_value) or len(panel.levels) - 1
    parts = np.flatnonzero(inside & found.given & (panel.depth == depth) & (panel.place != place))
    year, group = panel.cells["year"].iat[cell], panel.cells["group"].iat[cell]
    label, noun = outcome.label(name), panel.nouns[depth]
    return Subject(name, label, cell, place, year, group, depth, noun, parts, parts[usable[parts]])


def findings_in_order(outcome: Outcome, subject: Subject) -> pd.DataFrame:
    """The audit's flags and notices inside the subject's place, one row for each, with `may_lead`.

    A finding may lead if it holds across the run or, where it could not be tested, if it is about the nation
    in the period shown. They go by period; then those that may lead, the subject's, large places' and flags.
    """
    audit, panel = outcome.audit, outcome.panel
    if audit.empty:
        return audit
    inside = cells_within(outcome, subject.place)[audit["cell"].to_numpy(dtype=int)]
    rows = _without_repeats(outcome, audit[inside & audit["verdict"].isin(FINDINGS)], subject.place)
    cells = panel.cells.iloc[rows["cell"]]
    is_shown = (cells["year"] == subject.year).to_numpy()
    is_national = is_shown & (cells["place"] == 0).to_numpy()
    rows = rows.assign(may_lead=rows["holds_across_run"] | (is_national & ~rows["is_tested"].astype(bool)))
    weight = [
        ~is_shown,
        -cells["year"].cat.codes,
        ~rows["may_lead"],
        rows["indicator"] != subject.name,
        cells["group"] != subject.group,
        panel.depth[rows["cell"]],
        ~rows["flag"],
        pd.Index(VERDICTS).get_indexer(rows["verdict"]),
        -rows["n_children"],
        rows["indicator"].to_numpy(dtype=str),
    ]
    ordered = rows.iloc[np.lexsort([np.asarray(key) for key in reversed(weight)])]
    return ordered.drop_duplicates(["indicator", "finding"])


def _without_repeats(outcome: Outcome, rows: pd.DataFrame, place: int) -> pd.DataFrame:
    """A place with one part says what that part says, so only the part's finding is kept."""
    panel, cells = outcome.panel, rows["cell"].to_numpy(dtype=int)
    parents = panel.places["parent"].to_numpy()
    parts = np.bincount(parents[parents >= 0], minlength=len(parents))
    is_only_part = (panel.place[cells] != place) & (parts[parents[panel.place[cells]]] == 1)
    if not is_only_part.any():
        return rows
    keys = rows[["cell", "indicator", "across", "verdict", "n_below", "n_above"]]
    said_again = keys[is_only_part].assign(cell=panel.parent_cell[cells[is_only_part]])
    return rows[~pd.MultiIndex.from_frame(keys).isin(pd.MultiIndex.from_frame(said_again))]
