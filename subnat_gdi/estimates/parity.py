"""The GPI of one indicator, with its interval and grade."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, fill, log
from subnat_gdi.estimates import intervals
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.pooling import coverage
from subnat_gdi.estimates.stability import Rule, figure_rules, grade, variation_rules
from subnat_gdi.messages.terms import Sides
from subnat_gdi.panel.model import SEXES, Indicator, Measure, marks, numbers
from subnat_gdi.study import Thresholds


def events(value: Array, n: Array, indicator: Indicator) -> Array:
    count = value / indicator.per * n
    return np.minimum(count, n) if indicator.method == "koopman" else count


def _standard_error(frame: pd.DataFrame, indicator: Indicator) -> Array:
    if indicator.method == "fieller":
        return numbers(frame, "se")
    share = numbers(frame, "value") / indicator.per
    spread = share * np.maximum(1 - share, 0) if indicator.method == "koopman" else share
    return indicator.per * np.sqrt(divide(spread, numbers(frame, "n")))


def compare(measure: Measure, sides: Sides, limits: Thresholds) -> Comparison:
    indicator, frames = measure.indicator, [measure.sides[side] for side in SEXES]
    f, m = (numbers(frame, "value") for frame in frames)
    n, k = (numbers(frame, "n") for frame in frames)
    se_f, se_m = (_standard_error(frame, indicator) for frame in frames)
    ratio, precise = divide(f, m), np.isfinite(f + m + se_f + se_m)
    if indicator.method == "fieller":
        low, high = intervals.fieller(f, se_f, m, se_m)
        log_ratio, log_variance = log(ratio), divide(se_f, f) ** 2 + divide(se_m, m) ** 2
    else:
        a, b = events(f, n, indicator), events(m, k, indicator)
        log_variance = 1 / (a + 0.5) + 1 / (b + 0.5)
        if indicator.method == "koopman":
            low, high = intervals.koopman(a, n, b, k)
            log_ratio = log((a + 0.5) / (n + 0.5) * (k + 0.5) / (b + 0.5))
            log_variance -= 1 / (n + 0.5) + 1 / (k + 0.5)
        else:
            low, high = intervals.poisson(a, n, b, k)
            log_ratio = log((a + 0.5) / (b + 0.5) * divide(k, n))
    sample = (
        np.fmin(n, k) if indicator.method == "koopman" else np.fmin(*(numbers(x, "records") for x in frames))
    )
    rules = [
        *(
            rule
            for side, x in zip(SEXES, frames, strict=True)
            for rule in figure_rules(x, f"{sides.name(side)} figure")
        ),
        *_size_rules(sample, limits),
        *variation_rules(divide(se_f, f), divide(se_m, m), sides, limits),
        *_denominator_rules(measure, precise, sides, limits),
    ]
    stability, reason = grade(rules, precise)
    borrowed = np.any([numbers(frame, "stand_in", 0) > 0 for frame in frames], axis=0)
    columns = {
        "female": f,
        "male": m,
        "ratio": ratio,
        "low": np.where(np.isnan(ratio), np.nan, low),
        "high": np.where(np.isnan(ratio), np.nan, high),
        "stability": stability,
        "reason": reason,
        "precise": precise,
        "testable": precise & ~(np.round(sample, 9) < limits.n_unstable) & ~borrowed,
        "n_female": n,
        "n_male": k,
        "se_female": se_f,
        "se_male": se_m,
        "log_ratio": fill(log_ratio, log(ratio)),
        "log_variance": log_variance,
        "stand_in": borrowed,
        "mark": _marks(frames, sides),
    }
    return Comparison(
        indicator, limits.band, pd.DataFrame(columns | provenance(frames[:1], frames[1:]), copy=False)
    )


def provenance(female: list[pd.DataFrame], male: list[pd.DataFrame]) -> dict[str, Array]:
    """The columns of a comparison that come straight from its inputs."""
    frames = female + male
    return {
        "given": np.any([numbers(frame, "given", 0) > 0 for frame in frames], axis=0),
        "pooled": np.any([numbers(frame, "pooled", 0) > 0 for frame in frames], axis=0),
        "coverage": np.fmin.reduce([coverage(list(pair)) for pair in zip(female, male, strict=True)]),
        "members": np.sum([numbers(frame, "members", 0) for frame in female], axis=0),
        **{
            f"{column}_{side}": np.fmax.reduce([numbers(frame, column) for frame in own])
            for side, own in zip(SEXES, (female, male), strict=True)
            for column in ("population", "step")
        },
    }


def _marks(frames: list[pd.DataFrame], sides: Sides) -> pd.Categorical:
    if not any("mark" in frame for frame in frames):
        return pd.Categorical.from_codes(np.zeros(len(frames[0]), dtype=int), [""])
    codes, pairs = pd.MultiIndex.from_arrays([marks(frame) for frame in frames]).factorize()
    texts = [
        "; ".join(f"{sides.name(side)}: {mark}" for side, mark in zip(SEXES, pair, strict=True) if mark)
        for pair in pairs
    ]
    return pd.Categorical(texts).take(codes)


def _size_rules(sample: Array, limits: Thresholds) -> list[Rule]:
    return [
        Rule(
            level,
            np.round(sample, 9) < size,
            f"one side rests on an effective sample of fewer than {size:g} people",
        )
        for level, size in (("unstable", limits.n_unstable), ("caution", limits.n_caution))
    ]


def _denominator_rules(measure: Measure, precise: Array, sides: Sides, limits: Thresholds) -> list[Rule]:
    female, male = (measure.sides[side] for side in SEXES)
    m = numbers(male, "value")
    rounding = divide(numbers(male, "step", 0) / 2, m)
    own = m[np.isfinite(m) & (numbers(male, "pooled", 0) == 0)]
    typical = np.median(own) if len(own) else np.nan
    rounded = f"rounding of the {sides.male} figure could move the ratio by"
    return [
        Rule("undefined", m == 0, f"the {sides.male} figure is zero, so there is no ratio"),
        Rule(
            "unstable",
            rounding >= limits.rounding_unstable,
            f"{rounded} {limits.rounding_unstable:.1%} or more",
        ),
        Rule("caution", numbers(female, "value") == 0, f"the {sides.female} figure is zero"),
        Rule(
            "caution", rounding >= limits.rounding_caution, f"{rounded} {limits.rounding_caution:.0%} or more"
        ),
        Rule(
            "caution",
            precise & measure.indicator.design_effect_assumed,
            "the survey's design effect is assumed",
        ),
        Rule(
            "caution",
            ~precise & (m < limits.small_denominator * typical),
            f"the {sides.male} figure is under {limits.small_denominator:.0%} of its usual size",
        ),
    ]
