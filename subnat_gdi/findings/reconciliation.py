"""Does each published aggregate agree with its own parts, and each published ratio with its inputs?"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, any_known, divide, fill
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.input_names import input_label
from subnat_gdi.estimates.pooling import pool
from subnat_gdi.indices.development import INPUTS
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import Sides, plural
from subnat_gdi.panel.figures import Figures
from subnat_gdi.panel.model import SEXES, Indicator, Measure, Panel
from subnat_gdi.study import Study

# What `across` says of a row that checks a published ratio.
PUBLISHED_RATIO = "published_ratio"


def reconcile(measure: Measure, panel: Panel, study: Study) -> list[pd.DataFrame]:
    """Frames with a row for each published aggregate, way of dividing it, and side.

    An aggregate whose parts cannot be pooled, for want of figures or of weights, has no row.
    Beside its result columns, a row has what its sentence needs: `side`, the parts' `noun`, and the `label`.
    """
    female, male = measure.sexes
    published = np.isfinite(female.value + male.value) & ~female.pooled & ~female.stand_in
    splits = [
        split
        for split in panel.splits
        if (split.by_place or split.poolable) and published[split.parents].any()
    ]
    has_weights = measure.indicator.kind == "count" or any_known(female.population)
    if not splits or not has_weights:
        return []
    measured = [replace(side, value=np.where(side.stand_in, np.nan, side.value)) for side in measure.sexes]
    name = measure.indicator.name
    is_plain_input = name in INPUTS and not study.settings_for(name).label
    label = input_label(name) if is_plain_input else measure.indicator.label
    found = []
    for split in splits:
        for side, own, pooled in zip(SEXES, measured, pool(measured, split, measure.indicator), strict=True):
            rows = pd.DataFrame(
                {
                    "cell": split.parents,
                    "across": split.across,
                    "sex": study.sides.key(side),
                    **_compare(own.take(split.parents), pooled, measure.indicator, study),
                    "side": side,
                    "noun": split.noun,
                    "label": label,
                }
            )
            found.append(rows[published[split.parents] & np.isfinite(pooled.value)])
    return found


def reconcile_ratio(comparison: Comparison) -> list[pd.DataFrame]:
    """The same rows for an office's own ratio or index, set beside the one computed from its inputs."""
    if not (published := comparison.published):
        return []
    cells = np.flatnonzero(np.isfinite(published.ratio + comparison.ratio))
    difference, tolerance = (published.ratio - comparison.ratio)[cells], published.tolerance[cells]
    rows = {
        "cell": cells,
        "across": PUBLISHED_RATIO,
        "sex": "",
        "published": published.ratio[cells],
        "pooled": comparison.ratio[cells],
        "difference": difference,
        "tolerance": tolerance,
        "coverage": np.nan,
        "status": np.where(np.abs(difference) <= tolerance + 1e-9, "consistent", "mismatch"),
    }
    return [pd.DataFrame({**rows, "side": "", "noun": "", "label": published.label})]


def _compare(published: Figures, pooled: Figures, indicator: Indicator, study: Study) -> dict[str, Array]:
    whole = pooled.full if indicator.kind == "count" else fill(published.population, pooled.full)
    coverage = divide(pooled.covered, whole)
    rounding = (fill(published.step, 0) + fill(pooled.step, 0)) / 2
    tolerance = rounding + 1e-9 * np.abs(published.value)
    difference = published.value - pooled.value
    first_match = {
        "incomplete": ~(coverage >= study.thresholds.coverage),
        "consistent": np.abs(difference) <= tolerance,
    }
    otherwise = "mismatch" if indicator.pools_exactly else "approximate"
    return {
        "published": published.value,
        "pooled": pooled.value,
        "difference": difference,
        "tolerance": tolerance,
        "coverage": coverage,
        "status": np.select(list(first_match.values()), list(first_match), otherwise),
    }


def status_words(status: str) -> Message:
    return Message(f"reconciliation.status.{status}")


def statement(row: Any, where: Words, sides: Sides) -> Message:
    """One row, as `itertuples` gives it, in plain words."""
    if row.across == PUBLISHED_RATIO:
        figures = {"published": row.published, "ours": row.pooled}
        return Message(f"reconciliation.ratio.{row.status}", where=where, label=row.label, **figures)
    return Message(
        f"reconciliation.statement.{row.status}",
        where=where,
        label=row.label,
        side=sides.label(row.side),
        published=row.published,
        pooled=row.pooled,
        coverage=row.coverage,
        noun=plural(row.noun),
    )
