"""Where a report opens: which indicator, year and group, and which findings come first."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.findings.verdicts import FLAGS, NOTICE, TESTED, VERDICTS
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.naming import values_of


def findings(outcome: Outcome) -> pd.DataFrame:
    """Flags, then notices, the most telling first: recent, about everyone, about large places, tested."""
    audit, panel = outcome.audit, outcome.panel
    if audit.empty:
        return audit.assign(flag=False, cell=0, verdict="", indicator="")
    rows = _without_repeats(outcome, audit[audit["verdict"].isin([*FLAGS, NOTICE])])
    cells = panel.cells.iloc[rows["cell"]]
    weight = [
        ~rows["flag"],
        -cells["year"].cat.codes,
        cells["group"] != "",
        panel.depth[rows["cell"]],
        rows["evidence"] != TESTED,
        pd.Index(VERDICTS).get_indexer(rows["verdict"]),
        pd.Index(list(outcome.comparisons)).get_indexer(rows["indicator"]),
        -rows["n_children"],
    ]
    return rows.iloc[np.lexsort([np.asarray(key) for key in reversed(weight)])]


def _without_repeats(outcome: Outcome, rows: pd.DataFrame) -> pd.DataFrame:
    """A place with one part says what that part says, so only the part's finding is kept."""
    panel, cells = outcome.panel, rows["cell"].to_numpy(dtype=int)
    parents = panel.places["parent"].to_numpy()
    parts = np.bincount(parents[parents >= 0], minlength=len(parents))
    is_only_part = (panel.place[cells] > 0) & (parts[parents[panel.place[cells]]] == 1)
    if not is_only_part.any():
        return rows
    keys = rows[["cell", "indicator", "across", "verdict", "n_below", "n_above"]]
    said_again = keys[is_only_part].assign(cell=panel.parent_cell[cells[is_only_part]])
    return rows[~pd.MultiIndex.from_frame(keys).isin(pd.MultiIndex.from_frame(said_again))]


def lead_indicator(outcome: Outcome, ranked: pd.DataFrame) -> str:
    """The indicator of the top finding or, with none, the first."""
    if len(ranked):
        return ranked["indicator"].iloc[0]
    return next(iter(outcome.comparisons or outcome.indices))


def opening_cell(outcome: Outcome, name: str, place: int = 0) -> int:
    """The place's cell for everyone, in the latest year in which anything has a figure."""
    panel = outcome.panel
    cells = np.flatnonzero(panel.place == place)
    keys = panel.cells.iloc[cells]
    has_figures = np.isin(panel.layer[cells], panel.layer[np.isfinite(values_of(outcome, name))])
    return int(cells[np.lexsort([keys["group"].cat.codes, -keys["year"].cat.codes, ~has_figures])[0]])


def opening_units(outcome: Outcome, name: str) -> Array:
    """The firm cells of the lowest level, in the year and group that a report opens on."""
    panel = outcome.panel
    if name in outcome.indices:
        firm = np.isfinite(values_of(outcome, name))
    else:
        firm = outcome.comparisons[name].usable
    known = firm & (panel.layer == panel.layer[opening_cell(outcome, name)])
    return np.flatnonzero(known & (panel.depth == max(panel.unit_depth(known), 1)))


def cells_within(outcome: Outcome, place: int) -> Array:
    """Whether each cell is of this place or of one inside it."""
    panel = outcome.panel
    return panel.ancestors(panel.places["depth"][place])[panel.place] == place
