"""Audits every aggregate against each way it divides: what does the average hide?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, sum_by
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.findings import verdicts
from subnat_gdi.findings.hidden import how_much_is_hidden, shortfall
from subnat_gdi.findings.reliability import Tests
from subnat_gdi.findings.verdicts import FLAGS, NOTICE, POINT_ESTIMATES, TESTED
from subnat_gdi.indices.development import DIMENSIONS
from subnat_gdi.indices.parity import Band, band_side
from subnat_gdi.panel.model import Panel, Split
from subnat_gdi.study import Study

_EQUALITY = (1.0, 1.0)
_MOST_NAMED = 2


@dataclass
class _Family:
    """The parents of one split with their children, and which children count."""

    comparison: Comparison
    split: Split
    tests: Tests

    def __post_init__(self) -> None:
        found, children = self.comparison, self.split.children
        self.ratio = found["ratio"][self.split.parents]
        nobody = (found["population_female"] + found["population_male"])[children] == 0
        self.exists = found["given"][children] & ~nobody
        with_figures = self.count(np.isfinite(found["female"] + found["male"])[children])
        self.tested = 2 * self.count(found["precise"][children]) >= np.maximum(with_figures, 1)
        self.child_tested = self.tested[self.split.slot]
        self.counts = np.where(self.child_tested, found["testable"][children], found.usable[children])
        self.size = self.count(self.counts)
        self.reversed = self._reversed()

    def count(self, flags: Array) -> Array:
        return np.bincount(self.split.slot[flags], minlength=len(self.split.parents))

    def child_sides(self, band: Band, tested_together: Array) -> Array:
        children = self.split.children
        sides = np.nan_to_num(band_side(self.comparison["ratio"][children], band))
        if self.tested.any():
            sides = np.where(
                self.child_tested, self.tests.side(children, band, tested_together, self.split.slot), sides
            )
        return np.where(self.counts, sides, 0)

    def _reversed(self) -> Array:
        parents, singly = self.split.parents, np.ones(len(self.size))
        own = np.where(
            self.tested & self.comparison["precise"][parents],
            self.tests.side(parents, _EQUALITY, singly, np.arange(len(parents))),
            band_side(self.ratio, _EQUALITY),
        )
        self.against = self.child_sides(_EQUALITY, singly)
        return (np.abs(own) == 1) & (sum_by(self.split.slot, self.against, len(own)) == -own * self.size)

    def verdicts(self, band: Band) -> tuple[Array, Array]:
        """Each parent's verdict, and each child's side of the band."""
        sides, side = self.child_sides(band, self.size), band_side(self.ratio, band)
        below, above = self.count(sides < 0) > 0, self.count(sides > 0) > 0
        low, high = (self.comparison[limit][self.split.children] for limit in ("low", "high"))
        inside = self.count(self.exists & ~((low >= band[0]) & (high <= band[1]))) == 0
        first_match = {
            "no_aggregate": np.isnan(self.ratio),
            "not_testable": self.size < 2,
            "simpson_reversal": self.reversed,
            "opposite_gaps": (side == 0) & below & above,
            "counter_gap": ((side < 0) & above) | ((side > 0) & below),
            NOTICE: (side == 0) & (below | above),
            "parity_confirmed": (side == 0) & inside & self.tested,
        }
        return np.select(list(first_match.values()), list(first_match), "none_detected"), sides


def audit(
    comparison: Comparison, panel: Panel, study: Study
) -> tuple[list[pd.DataFrame], list[pd.DataFrame]]:
    """Frames of audit rows, keyed by `cell`, and of the children behind each flag and notice."""
    tests = Tests(comparison, study.thresholds.false_alarm)
    pairs = [_audit_split(_Family(comparison, split, tests), panel, study) for split in panel.splits]
    rows = [found for found, _ in pairs]
    if comparison.name == GDI:
        rows.append(_dimension_offsets(comparison, panel, study))
    return rows, [behind for _, behind in pairs]


def _audit_split(family: _Family, panel: Panel, study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
    comparison, split, limits = family.comparison, family.split, study.thresholds
    verdict, sides = family.verdicts(comparison.band)
    narrow, wide = (family.verdicts(band)[0] for band in (limits.narrow_band, limits.wide_band))
    flagged = np.isin(verdict, FLAGS)
    implicated = np.where((verdict == "simpson_reversal")[split.slot], family.against, sides)
    rows = pd.DataFrame(
        {
            "cell": split.parents,
            "across": split.across,
            "ratio": family.ratio,
            "verdict": verdict,
            "evidence": np.where(family.tested, TESTED, POINT_ESTIMATES),
            "n_children": family.size,
            "n_below": family.count(sides < 0),
            "n_above": family.count(sides > 0),
            "n_left_out": family.count(family.exists & ~family.counts),
            "flag": flagged,
            "band_low": comparison.band[0],
            "band_high": comparison.band[1],
            "verdict_narrow_band": narrow,
            "verdict_wide_band": wide,
            "survives_other_bands": (narrow == verdict) & (wide == verdict),
            "low_level": comparison.low_parity[split.parents],
            "side": comparison.side[split.parents],
            **how_much_is_hidden(comparison, split, implicated),
        }
    )
    audited = (family.count(family.exists) >= 2) & (
        family.count(np.isfinite(comparison["ratio"][split.children])) > 0
    )
    rows = rows[audited]
    named = _few_names(panel, split, sides)
    rows["summary"] = [
        verdicts.sentence(row, where, split.noun, named.get(row.Index, {}), comparison.indicator, study.sides)
        for row, where in zip(rows.itertuples(), panel.describe(rows["cell"].to_numpy()), strict=True)
    ]
    listed = (audited & (flagged | np.isin(verdict, [NOTICE, "no_aggregate"])))[split.slot] & (
        implicated != 0
    )
    children, below = split.children[listed], implicated[listed] < 0
    behind = [comparison.indicator.behind(way) for way in (-1, 1)]
    units = {
        "cell": children,
        "across": pd.Categorical.from_codes(np.zeros(len(children), dtype=int), [split.across]),
        "aggregate": split.parents[split.slot[listed]],
        "verdict": pd.Categorical(verdict, list(verdicts.TITLES)).take(split.slot[listed]),
        "side": pd.Categorical.from_codes(~below * 1, ["below", "above"]),
        "disadvantaged": pd.Categorical.from_codes(~below * 1, behind),
        **{name: comparison[name][children] for name in ("ratio", "low", "high")},
        "people": np.where(below, *(comparison[f"population_{side}"][children] for side in behind)),
        "shortfall": shortfall(comparison, children),
    }
    return rows.drop(columns="side"), pd.DataFrame(units)


def _few_names(panel: Panel, split: Split, sides: Array) -> dict[int, dict[int, list[str]]]:
    """For each parent and side of the band, the children there, if they are few enough to name."""
    key = 2 * split.slot + (sides > 0)
    few = np.flatnonzero((sides != 0) & (np.bincount(key, sides != 0)[key] <= _MOST_NAMED))
    children = split.children[few]
    names = (
        panel.places["name"].take(panel.place[children])
        if split.by_place
        else panel.cells["group"].take(children)
    )
    found: dict[int, dict[int, list[str]]] = {}
    for slot, side, name in zip(split.slot[few], sides[few], names, strict=True):
        found.setdefault(slot, {}).setdefault(int(side), []).append(name)
    return found


def _dimension_offsets(comparison: Comparison, panel: Panel, study: Study) -> pd.DataFrame:
    shares = np.array([comparison[f"{name}_contribution"] for name in DIMENSIONS]).T
    lower, higher = shares < -study.thresholds.dimension_offset, shares > study.thresholds.dimension_offset
    cells = np.flatnonzero((comparison["group"] == 1) & comparison.usable & lower.any(1) & higher.any(1))
    names, net, gross = np.array(DIMENSIONS), shares[cells].sum(1), np.abs(shares[cells]).sum(1)
    summaries = [
        verdicts.offset_sentence(
            where,
            comparison["ratio"][cell],
            list(names[lower[cell]]),
            list(names[higher[cell]]),
            comparison.indicator.label,
            study.sides,
        )
        for cell, where in zip(cells, panel.describe(cells), strict=True)
    ]
    return pd.DataFrame(
        {
            "cell": cells,
            "across": "dimension",
            "ratio": comparison["ratio"][cells],
            "verdict": "dimension_offset",
            "evidence": POINT_ESTIMATES,
            "n_children": len(DIMENSIONS),
            "n_below": lower[cells].sum(1),
            "n_above": higher[cells].sum(1),
            "n_left_out": 0,
            "flag": True,
            "band_low": comparison.band[0],
            "band_high": comparison.band[1],
            "low_level": comparison.low_parity[cells],
            "net_gap": net,
            "gross_gap": gross,
            "cancellation": 1 - divide(np.abs(net), gross),
            "summary": summaries,
        }
    )
