"""Does each published aggregate agree with its own parts?"""

from math import isnan
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import divide, fill, sum_by
from subnat_gdi.estimates.pooling import pool, working_columns
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import Sides, plural
from subnat_gdi.panel.model import SEXES, Measure, Panel, Split, numbers
from subnat_gdi.study import Study


def reconcile(measure: Measure, panel: Panel, study: Study) -> list[pd.DataFrame]:
    """Frames with a row for each published aggregate, way of dividing it, and side."""
    frames = [measure.sides[side] for side in SEXES]
    published = np.isfinite(frames[0]["value"] + frames[1]["value"]).to_numpy()
    for column in ("pooled", "stand_in"):
        published = published & (numbers(frames[0], column, 0) == 0)
    splits = [
        split
        for split in panel.splits
        if (split.by_place or split.poolable) and published[split.parents].any()
    ]
    sides = [working_columns(frame) for frame in frames] if splits else []
    for side, frame in zip(sides, frames, strict=False):
        side["value"][numbers(frame, "stand_in", 0) > 0] = np.nan
    found = []
    for split in splits:
        has_parts = sum_by(split.slot, np.isfinite(sides[0]["value"][split.children]), len(split.parents)) > 0
        for name, own, pooled in zip(SEXES, sides, pool(sides, split, measure.indicator), strict=True):
            rows = _compare(own, pooled, split, measure, study)[published[split.parents] & has_parts]
            wording = {"side": name, "noun": split.noun, "label": measure.indicator.label}
            found.append(rows.assign(sex=study.sides.key(name), **wording))
    return found


def _compare(own: dict, pooled: dict, split: Split, measure: Measure, study: Study) -> pd.DataFrame:
    value = own["value"][split.parents]
    whole = (
        pooled["full"]
        if measure.indicator.kind == "count"
        else fill(own["population"][split.parents], pooled["full"])
    )
    covered = divide(pooled["covered"], whole)
    rounding = fill(own["step"][split.parents], 0) + fill(pooled["step"], 0) if "step" in own else 0
    tolerance = rounding / 2 + 1e-9 * np.abs(value)
    difference = value - pooled["value"]
    status = np.select(
        [
            ~(covered >= study.thresholds.coverage) | np.isnan(difference),
            np.abs(difference) <= tolerance,
            np.full(len(value), not measure.indicator.pools_exactly),
        ],
        ["incomplete", "consistent", "approximate"],
        "mismatch",
    )
    columns = {
        "published": value,
        "pooled": pooled["value"],
        "difference": difference,
        "tolerance": tolerance,
    }
    return pd.DataFrame(
        {
            "cell": split.parents,
            "across": split.across,
            "sex": "",
            **columns,
            "coverage": covered,
            "status": status,
        }
    )


def status_words(status: str) -> Message:
    return Message(f"reconciliation.status.{status}")


def statement(row: Any, where: Words, sides: Sides) -> Message:
    """One row, as `itertuples` gives it, in plain words."""
    case = "unweighted" if row.status == "incomplete" and isnan(row.pooled) else row.status
    return Message(
        f"reconciliation.statement.{case}",
        where=where,
        label=row.label,
        side=sides.label(row.side),
        published=row.published,
        pooled=row.pooled,
        coverage=row.coverage,
        noun=plural(row.noun),
    )
