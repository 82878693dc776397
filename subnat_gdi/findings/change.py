"""Change between two years, split into each side's movement."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import divide, fill, log
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.intervals import Z
from subnat_gdi.findings.verdicts import POINT_ESTIMATES, TESTED
from subnat_gdi.panel.model import SEXES, Panel
from subnat_gdi.study import Change
from subnat_gdi.text.choices import choose

LABELS = {
    "catching_up": "Gap narrowed: catching up",
    "levelling_down": "Gap narrowed: levelling down",
    "widening": "Gap widened",
    "crossed": "Gap changed sides",
    "no_clear_change": "No clear change",
    "not_comparable": "Not comparable",
    "only_in_start_year": "In the first year only",
    "only_in_end_year": "In the last year only",
}


def chosen_years(comparison: Comparison, panel: Panel, wanted: Change) -> tuple[int, int] | None:
    """The years asked for, or else the first and last with figures, as positions in `panel.years`."""
    known = np.unique(panel.cells["year"].cat.codes[np.isfinite(comparison["ratio"])])
    dated = [int(year) for year in known if panel.years[year]]
    asked = [
        panel.years.index(choose(year, panel.years, "year")) if year else None
        for year in (wanted.start, wanted.end)
    ]
    if len(dated) < 2:
        return None
    first, last = (
        usual if year is None else year for year, usual in zip(asked, (dated[0], dated[-1]), strict=True)
    )
    if first >= last and None not in asked:
        raise InputError(
            f"Change runs from an earlier year to a later one, not from {wanted.start} to {wanted.end}."
        )
    return (first, last) if first < last else None


def change(comparison: Comparison, panel: Panel, wanted: Change) -> list[pd.DataFrame]:
    """A row for each place and group of either year, keyed by its later cell where it has one."""
    years = chosen_years(comparison, panel, wanted)
    if years is None:
        return []
    year, shift = panel.cells["year"].cat.codes.to_numpy(), (years[1] - years[0]) * len(panel.groups)
    earlier, later = (np.flatnonzero((year == one) & comparison["given"]) for one in years)
    before = panel.find(panel.place[later], panel.layer[later] - shift)
    before = np.where(np.isin(before, earlier), before, -1)
    gone = np.setdiff1d(earlier, before)
    before, after = np.concatenate([before, gone]), np.concatenate([later, np.full(len(gone), -1)])
    frame = comparison.frame.assign(usable=comparison.usable, side=comparison.side)
    start, end = (frame.reindex(cells).reset_index(drop=True) for cells in (before, after))

    moves = {side: log(divide(end[side], start[side])) for side in SEXES}
    moved = log(divide(end["ratio"], start["ratio"]))
    tested = (start["precise"].eq(True) & end["precise"].eq(True)).to_numpy()
    rounding = {
        side: sum(fill(divide(x[f"step_{side}"] / 2, x[side]), 0) for x in (start, end)) for side in SEXES
    }
    margin = np.where(
        tested, Z * np.sqrt(start["log_variance"] + end["log_variance"]), sum(rounding.values()) + 1e-12
    )
    # A fall to or from zero has no logarithm, but the zero-corrected log ratio still tests it.
    distance = np.abs(fill(moved, np.where(tested, end["log_ratio"] - start["log_ratio"], np.nan)))
    firm = (start["usable"].eq(True) & end["usable"].eq(True)).to_numpy()

    better = -1 if comparison.indicator.lower_is_better else 1
    worse = {
        side: better * (end[side] - start[side])
        < -np.where(tested, Z * np.hypot(start[f"se_{side}"], end[f"se_{side}"]), 0)
        for side in SEXES
    }
    leader_worse = np.where(better * (start["ratio"] - 1) > 0, worse["female"], worse["male"])
    gaps = [np.abs(divide(x["ratio"] - 1, x["ratio"] + 1)) for x in (start, end)]
    first_match = {
        "only_in_end_year": before < 0,
        "only_in_start_year": after < 0,
        "not_comparable": (start["ratio"] + end["ratio"]).isna()
        | (start["pooled"].eq(True) & end["pooled"].eq(True) & (start["members"] != end["members"]))
        | ((start["pooled"] != end["pooled"]) & (np.fmin(start["coverage"], end["coverage"]) < 1 - 1e-9)),
        "no_clear_change": ~(firm & (distance > margin)),
        "crossed": start["side"] * end["side"] < 0,
        "widening": gaps[1] >= gaps[0],
        "levelling_down": leader_worse,
    }
    label = np.select([np.asarray(where) for where in first_match.values()], list(first_match), "catching_up")
    columns = {
        "cell": np.where(after < 0, before, after),
        "start_year": panel.years[years[0]],
        "end_year": panel.years[years[1]],
        **{
            f"{name}_{when}": x[name]
            for name in ("ratio", *SEXES)
            for when, x in (("start", start), ("end", end))
        },
        "log_change": moved,
        "log_change_low": np.where(tested, moved - margin, np.nan),
        "log_change_high": np.where(tested, moved + margin, np.nan),
        **{f"{side}_movement": moves[side] for side in SEXES},
        "label": pd.Categorical(label, list(LABELS)),
        "evidence": pd.Categorical.from_codes(tested * 1, [POINT_ESTIMATES, TESTED]),
    }
    return [pd.DataFrame(columns)]
