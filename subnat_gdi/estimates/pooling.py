"""Aggregates from the inputs of their parts. Ratios and indices are never averaged."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, fill, sum_by
from subnat_gdi.panel.model import SEXES, Indicator, Measure, Panel, Split, numbers

Columns = dict[str, Array]
_POOLED = ("value", "population", "n", "records", "se", "covariance", "step", "stand_in")


def pool(sides: list[Columns], split: Split, indicator: Indicator) -> list[Columns]:
    """For each side, the figures of the split's parents. Only children with every side's value count."""
    slot, size = split.slot, len(split.parents)
    parts = [{name: values[split.children] for name, values in side.items()} for side in sides]
    absent = np.full(len(slot), np.nan)
    summed = indicator.kind == "count"
    usable = np.all(
        [np.isfinite(p["value"] + (0 if summed else p.get("population", absent))) for p in parts], axis=0
    )

    def total(values: Array | float) -> Array:
        # One child of unknown precision leaves the whole without any.
        return np.bincount(slot, np.where(usable, values, 0), size)

    any_usable = total(1) > 0
    weights = [np.ones(len(slot)) if summed else part.get("population", absent) for part in parts]
    shares = [w if summed else divide(w, total(w)[slot]) for w in weights]
    results = []
    for part, weight, share in zip(parts, weights, shares, strict=True):
        pooled = {"value": total(share * part["value"]), "members": total(part["members"])}
        pooled["population"] = total(part.get("population", absent))
        if "step" in part:
            pooled["step"] = total(share * part["step"])
        if "stand_in" in part:
            pooled["stand_in"] = np.minimum(total(fill(part["stand_in"], 0)), 1)
        if "records" in part:
            pooled["records"] = total(part["records"])
        if "se" in part:
            pooled["se"] = np.sqrt(total((share * part["se"]) ** 2))
        if "covariance" in part:
            pooled["covariance"] = total(shares[0] * shares[-1] * fill(part["covariance"], 0))
        if "n" in part:
            # Kish's effective size: the plain sum wherever samples are in proportion to the weights.
            inverse = total(np.where(share == 0, 0, divide(share**2, part["n"])))
            pooled["n"] = divide(total(1) if summed else 1, inverse)
        pooled = {name: np.where(any_usable, values, np.nan) for name, values in pooled.items()}
        whole = fill(part["full"], weight)
        # A child of unknown size is taken to be as large as its average sibling.
        pooled["full"] = divide(
            sum_by(slot, whole, size), sum_by(slot, np.isfinite(whole), size)
        ) * np.bincount(slot)
        pooled["covered"] = total(np.where(np.isfinite(part["full"]), part["covered"], weight))
        results.append(pooled)
    return results


def with_aggregates(measure: Measure, panel: Panel) -> Measure:
    """The measure with a pooled figure in every aggregate cell that has no published one."""
    sides = dict(measure.sides)
    for names in (SEXES, ("total",)):
        if all(name in sides for name in names):
            frames = _fill([sides[name] for name in names], measure.indicator, panel)
            sides.update(zip(names, frames, strict=True))
    return Measure(measure.indicator, sides)


def working_columns(frame: pd.DataFrame) -> Columns:
    columns = {name: np.full(len(frame), np.nan) for name in ("population", "full", "covered")}
    names = (*_POOLED, "full", "covered", "members")
    return columns | {name: numbers(frame, name).copy() for name in names if name in frame}


def _fill(frames: list[pd.DataFrame], indicator: Indicator, panel: Panel) -> list[pd.DataFrame]:
    # Small whole numbers add exactly, so equal sets of units give equal checksums.
    checksum = (pd.util.hash_array(panel.place) % 2**24).astype(float)
    sides = [working_columns(frame) | {"members": checksum.copy()} for frame in frames]
    given = np.any([numbers(frame, "given", 0) > 0 for frame in frames], axis=0)
    pooled, unweighted = np.zeros((2, len(given)), dtype=bool)
    for split in (split for split in panel.splits if split.poolable):
        results = pool(sides, split, indicator)
        empty = np.all([np.isnan(side["value"][split.parents]) for side in sides], axis=0)
        filled = empty & np.isfinite(results[0]["value"])
        pooled[split.parents[filled]] = True
        has_values = unweighted | np.isfinite(sides[0]["value"] + sides[-1]["value"])
        for known, source, where in ((given, given, True), (unweighted, has_values, empty & ~filled)):
            known[split.parents] |= where & (sum_by(split.slot, source[split.children], len(empty)) > 0)
        for side, result in zip(sides, results, strict=True):
            for name, values in result.items():
                side[name][split.parents[filled]] = values[filled]
            if indicator.kind != "count":
                # A published row without a population weighs what its parts do.
                side["population"][split.parents] = fill(side["population"][split.parents], result["full"])
    flags = {"pooled": pooled, "given": given, "unweighted": unweighted}
    return [
        frame.assign(
            **side, **flags, **{name: frame[name].mask(pooled) for name in ("mark", "doubt") if name in frame}
        )
        for frame, side in zip(frames, sides, strict=True)
    ]


def coverage(frames: list[pd.DataFrame]) -> Array:
    """The share of each pooled cell that its figures cover; missing for cells that were not pooled."""
    return np.min([divide(numbers(f, "covered"), numbers(f, "full")) for f in frames], axis=0)
