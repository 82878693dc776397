"""Audits every aggregate against each way it divides: what does the average hide?"""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, categorical, divide
from subnat_gdi.estimates.comparison import Comparison, GdiParts
from subnat_gdi.findings.aggregates import Aggregates
from subnat_gdi.findings.ceiling import left_out_columns
from subnat_gdi.findings.hidden import how_much_is_hidden, population_behind, shortfall
from subnat_gdi.findings.noise import Noise
from subnat_gdi.findings.recurrence import with_recurrence
from subnat_gdi.findings.reliability import BandTest
from subnat_gdi.findings.spread import spread_of_gaps
from subnat_gdi.findings.verdicts import FINDINGS, FLAGS, POINT_ESTIMATES, VERDICTS
from subnat_gdi.indices.development import DIMENSIONS
from subnat_gdi.panel.model import SEXES, Panel, Split
from subnat_gdi.study import Study

AUDIT_COLUMNS = [
    "indicator",
    *("across", "ratio", "verdict", "evidence", "n_children", "n_below", "n_above", "summary", "flag"),
    *("n_left_out", "band_low", "band_high", "verdict_narrow_band", "verdict_wide_band"),
    *("survives_other_bands", "low_level", "net_gap", "gross_gap", "within", "composition", "cancellation"),
    *("standardised_ratio", "people_below", "people_above", "shortfall_below", "shortfall_above"),
    *("holds_across_run", "spread", "spread_between_parents", "benchmark", "left_out_ratio"),
]
AUDIT_TYPES = {
    "survives_other_bands": "boolean",
    **dict.fromkeys(("indicator", "verdict_narrow_band", "verdict_wide_band"), "str"),
}
ACROSS_DIMENSIONS = "dimension"
_MOST_NAMED = 2
# Plain arrays, since pandas takes as long over a few rows as over thousands.
_Columns = dict[str, Array]


def count_tested_rows(comparison: Comparison, panel: Panel, study: Study) -> int:
    """How many of an indicator's audit rows could raise a tested finding."""
    if not comparison.precise.any():
        return 0
    test = BandTest(comparison, study.thresholds.false_alarm)
    return sum(Aggregates(comparison, split, test, None).n_tested for split in panel.splits)


def audit(
    comparison: Comparison, panel: Panel, study: Study, noise: Noise | None, tested_in_run: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The audit rows, keyed by `cell`, and the children behind each flag and notice. Either may be empty.

    `tested_in_run` is the number of tested rows in all the run's indicators. Beside its result columns, a row
    has what its sentence needs: the aggregate's `relative` ratio and `position`, whether it `is_tested`, the
    children's `noun`, the names of those outside the band where they are few (`named_below`, `named_above`),
    how many are outside it by their figures alone (`seen_below`, `seen_above`, of `n_seen`), and the
    columns of `with_recurrence`.
    """
    test = BandTest(comparison, study.thresholds.false_alarm)
    rows, units = [], []
    for split in panel.splits:
        aggregates = Aggregates(comparison, split, test, noise)
        if aggregates.audited.any():
            split_rows, split_units = _audit_split(aggregates, panel, study, tested_in_run)
            rows.append(split_rows)
            units.append(split_units)
    frames = [pd.DataFrame(_one_below_another(rows))] if rows else []
    if comparison.development and len(
        offsets := _dimension_offsets(comparison, comparison.development, study)
    ):
        frames.append(offsets)
    return (
        with_recurrence(pd.concat(frames, ignore_index=True), panel) if frames else pd.DataFrame(),
        _implicated_units(comparison, panel, _one_below_another(units)) if units else pd.DataFrame(),
    )


def _one_below_another(parts: list[_Columns]) -> _Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _audit_split(
    aggregates: Aggregates, panel: Panel, study: Study, tested_in_run: int
) -> tuple[_Columns, _Columns]:
    comparison, split, count = aggregates.comparison, aggregates.split, aggregates.count
    verdict, positions = aggregates.verdicts(comparison.band)
    narrow, _ = aggregates.verdicts(study.thresholds.narrow_band)
    wide, _ = aggregates.verdicts(study.thresholds.wide_band)
    n_below, n_above = aggregates.count_outside(positions)
    seen = np.where(comparison.usable[split.children], comparison.band_position[split.children], 0)
    implicated = np.where((verdict == "simpson_reversal")[split.slot], aggregates.child_leaning, positions)
    columns: dict[str, Any] = {
        **_about_aggregates(comparison, split.parents),
        "across": split.across,
        "verdict": verdict,
        "evidence": aggregates.evidence,
        "n_children": aggregates.size,
        "n_below": n_below,
        "n_above": n_above,
        "n_left_out": count(aggregates.child_exists & ~aggregates.child_counts),
        "flag": np.isin(verdict, FLAGS),
        "holds_across_run": aggregates.holds_among(tested_in_run, verdict, positions),
        "verdict_narrow_band": narrow,
        "verdict_wide_band": wide,
        "survives_other_bands": (narrow == verdict) & (wide == verdict),
        **how_much_is_hidden(comparison, split, implicated),
        **spread_of_gaps(comparison, panel, split),
        "is_tested": aggregates.tested,
        "n_seen": count(comparison.usable[split.children]),
        "seen_below": count(seen < 0),
        "seen_above": count(seen > 0),
        "noun": split.noun,
        "named_below": _few_names(panel, split, positions < 0, n_below),
        "named_above": _few_names(panel, split, positions > 0, n_above),
    }
    lists_children = aggregates.audited & np.isin(verdict, [*FINDINGS, "no_aggregate"])
    listed = np.flatnonzero(lists_children[split.slot] & (implicated != 0))
    slot, rows = split.slot[listed], np.flatnonzero(aggregates.audited)
    children = {
        "cell": split.children[listed],
        "aggregate": split.parents[slot],
        "is_above": implicated[listed] > 0,
        "split": np.full(len(listed), [own.across for own in panel.splits].index(split.across)),
        "verdict": np.argmax(verdict[:, None] == np.array(VERDICTS), axis=1)[slot],
    }
    return {name: np.broadcast_to(values, len(verdict))[rows] for name, values in columns.items()}, children


def _about_aggregates(comparison: Comparison, cells: Array) -> dict[str, Array | float]:
    has_benchmark = comparison.indicator.meaning.benchmark is not None
    return {
        "cell": cells,
        "ratio": comparison.ratio[cells],
        "benchmark": comparison.benchmark[cells] if has_benchmark else np.nan,
        "relative": comparison.relative[cells],
        "position": comparison.band_position[cells],
        "band_low": comparison.band[0],
        "band_high": comparison.band[1],
        "low_level": comparison.low_parity[cells],
        **left_out_columns(comparison, cells),
    }


def _implicated_units(comparison: Comparison, panel: Panel, children: _Columns) -> pd.DataFrame:
    cells, is_above = children["cell"], children["is_above"]
    behind = [comparison.indicator.side_behind(way) for way in (-1, 1)]
    codes = np.array([SEXES.index(side) if side else -1 for side in behind])
    return pd.DataFrame(
        {
            "cell": cells,
            "across": categorical(children["split"], [split.across for split in panel.splits]),
            "aggregate": children["aggregate"],
            "verdict": categorical(children["verdict"], VERDICTS),
            "side": categorical(is_above * 1, ("below", "above")),
            "disadvantaged": categorical(codes[is_above * 1], SEXES),
            "ratio": comparison.ratio[cells],
            "low": comparison.low[cells],
            "high": comparison.high[cells],
            "people": np.where(is_above, *(population_behind(comparison, cells, way) for way in (1, -1))),
            "shortfall": shortfall(comparison, cells),
        }
    )


def _few_names(panel: Panel, split: Split, chosen: Array, count: Array) -> Array:
    """For each parent, a tuple of its chosen children's names if they are few enough for a sentence."""
    few = chosen & (count <= _MOST_NAMED)[split.slot]
    cells = split.children[few]
    named = np.empty(len(split.parents), dtype=object)
    named.fill(())
    if not len(cells):
        return named
    if split.by_place:
        names = panel.places["name"].array.take(panel.place[cells])
    else:
        names = panel.cells["group"].array.take(cells)
    for slot, name in zip(split.slot[few].tolist(), names.tolist(), strict=True):
        named[slot] += (name,)
    return named


def _dimension_offsets(comparison: Comparison, development: GdiParts, study: Study) -> pd.DataFrame:
    """The places in GDI group 1 whose dimensions pull in opposite directions."""
    shares = np.array([development.contributions[name] for name in DIMENSIONS]).T
    lower, higher = shares < -study.thresholds.dimension_offset, shares > study.thresholds.dimension_offset
    cells = np.flatnonzero((development.group == 1) & comparison.usable & lower.any(1) & higher.any(1))
    names, net, gross = np.array(DIMENSIONS), shares[cells].sum(1), np.abs(shares[cells]).sum(1)
    return pd.DataFrame(
        {
            **_about_aggregates(comparison, cells),
            "across": ACROSS_DIMENSIONS,
            "verdict": "dimension_offset",
            "evidence": POINT_ESTIMATES,
            "n_children": len(DIMENSIONS),
            "n_below": lower[cells].sum(1),
            "n_above": higher[cells].sum(1),
            "n_left_out": 0,
            "flag": True,
            "holds_across_run": False,
            "is_tested": False,
            "n_seen": 0,
            "seen_below": 0,
            "seen_above": 0,
            "noun": "",
            "spread": np.nan,
            "spread_between_parents": np.nan,
            "net_gap": net,
            "gross_gap": gross,
            "cancellation": 1 - divide(np.abs(net), gross),
            "named_below": [tuple(names[chosen].tolist()) for chosen in lower[cells]],
            "named_above": [tuple(names[chosen].tolist()) for chosen in higher[cells]],
        }
    )
