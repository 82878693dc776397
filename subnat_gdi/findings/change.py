"""Change between two years, split into each side's movement."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, fill, log
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.intervals import critical_values
from subnat_gdi.findings.territory import Territories
from subnat_gdi.findings.verdicts import POINT_ESTIMATES, TESTED
from subnat_gdi.messages import Message
from subnat_gdi.panel.model import SEXES, Panel
from subnat_gdi.study import Change
from subnat_gdi.text.choices import choose

CODES = (
    *("catching_up", "levelling_down", "narrowed", "widening", "crossed", "no_clear_change"),
    *("not_comparable", "only_in_start_year", "only_in_end_year"),
)
_NEARLY_ALL = 0.99


def label_words(label: str) -> Message:
    return Message(f"change.label.{label}")


def why_not_words(reason: str) -> Message:
    """The sentence for a code in the `why_not` column."""
    return Message(f"change.why_not.{reason}")


@dataclass(frozen=True)
class _Pairs:
    """Each place and group's cell in the first year and in the last; -1 where it has none."""

    before: Array
    after: Array

    def of(self, values: Array) -> tuple[Array, Array]:
        """A column's values in the two years."""
        padded = np.append(values, False if values.dtype == bool else np.nan)
        return padded[self.before], padded[self.after]

    def both(self, flags: Array) -> Array:
        return np.logical_and(*self.of(flags))

    def either(self, flags: Array) -> Array:
        return np.logical_or(*self.of(flags))


def chosen_years(comparison: Comparison, panel: Panel, wanted: Change) -> tuple[int, int] | None:
    """The years asked for, or else the first and last with figures, as positions in `panel.years`."""

    def position(year: str | None) -> int | None:
        return panel.years.index(choose(year, panel.years, Message("what.year"))) if year else None

    start, end = position(wanted.start), position(wanted.end)
    with_figures = np.unique(panel.cells["year"].cat.codes[np.isfinite(comparison.ratio)])
    dated = [int(year) for year in with_figures if panel.years[year]]
    if len(dated) < 2:
        return None
    if start is not None and end is not None and start >= end:
        raise InputError(Message("change.backwards", start=wanted.start, end=wanted.end))
    first = dated[0] if start is None else start
    last = dated[-1] if end is None else end
    return (first, last) if first < last else None


def change(
    comparison: Comparison, panel: Panel, years: tuple[int, int], territories: Territories
) -> pd.DataFrame:
    """A row for each place and group of either year, keyed by its later cell where it has one."""
    pairs = _pair(comparison, panel, years)
    why_not = _obstacles(comparison, panel, pairs, years, territories)
    comparable = why_not.isna()
    tested = pairs.both(comparison.precise) & comparable
    critical = critical_values(fill(np.minimum(*pairs.of(comparison.degrees_of_freedom)), 0))
    margin = np.where(tested, critical * np.sqrt(np.add(*pairs.of(comparison.log_variance))), np.nan)

    def movement(values: Array) -> Array:
        start, end = pairs.of(values)
        return np.where(comparable, log(divide(end, start)), np.nan)

    moved = movement(comparison.ratio)
    first_match = {
        "only_in_end_year": pairs.before < 0,
        "only_in_start_year": pairs.after < 0,
        "not_comparable": ~comparable,
        "no_clear_change": ~_is_clear(comparison, pairs, moved, margin),
        **_directions(comparison, pairs, np.where(tested, critical, np.nan)),
    }
    label = np.select(list(first_match.values()), [CODES.index(code) for code in first_match])
    columns: dict[str, object] = {
        "cell": np.where(pairs.after < 0, pairs.before, pairs.after),
        "start_year": panel.years[years[0]],
        "end_year": panel.years[years[1]],
    }
    shown = {"ratio": comparison.ratio, "female": comparison.female.value, "male": comparison.male.value}
    for name, values in shown.items():
        columns[f"{name}_start"], columns[f"{name}_end"] = pairs.of(values)
    gap_start, gap_end = pairs.of(comparison.female.value - comparison.male.value)
    columns |= {
        "log_change": moved,
        "log_change_low": moved - margin,
        "log_change_high": moved + margin,
        "female_movement": movement(comparison.female.value),
        "male_movement": movement(comparison.male.value),
        "label": pd.Categorical.from_codes(label, CODES),
        "evidence": pd.Categorical.from_codes(tested * 1, [POINT_ESTIMATES, TESTED]),
        "gap_start": gap_start,
        "gap_end": gap_end,
        "why_not": pd.Series(why_not).where(label == CODES.index("not_comparable")),
    }
    return pd.DataFrame(columns)


def _pair(comparison: Comparison, panel: Panel, years: tuple[int, int]) -> _Pairs:
    year = panel.cells["year"].cat.codes.to_numpy()
    earlier, later = (np.flatnonzero((year == one) & comparison.given) for one in years)
    before = panel.find(panel.place[later], panel.layer[later] - (years[1] - years[0]) * len(panel.groups))
    before = np.where(np.isin(before, earlier), before, -1)
    gone = np.setdiff1d(earlier, before)
    return _Pairs(np.concatenate([before, gone]), np.concatenate([later, np.full(len(gone), -1)]))


def _obstacles(
    comparison: Comparison, panel: Panel, pairs: _Pairs, years: tuple[int, int], territories: Territories
) -> pd.Categorical:
    """The first reason, if any, why the two years' figures are not of the same thing."""
    place = panel.place[pairs.after]
    pooled_before, pooled_after = pairs.of(comparison.pooled)
    coverage = np.fmin(*pairs.of(comparison.coverage))
    other_members = pooled_before & pooled_after & np.not_equal(*pairs.of(comparison.members))
    same_territory = territories.intact[place] & (coverage >= _NEARLY_ALL)
    reasons = {
        "missing": ~pairs.both(np.isfinite(comparison.ratio)),
        "series_break": _breaks_between(comparison, panel, years)[pairs.after],
        "copied": pairs.either(comparison.copied),
        "territory": territories.changed[place],
        "different_units": (other_members & ~same_territory)
        | ((pooled_before != pooled_after) & (coverage < 1 - 1e-9)),
    }
    return pd.Categorical.from_codes(
        np.select(list(reasons.values()), range(len(reasons)), -1), list(reasons)
    )


def _breaks_between(comparison: Comparison, panel: Panel, years: tuple[int, int]) -> Array:
    """For each cell, whether its series breaks after the first year and by the last."""
    year = panel.cells["year"].cat.codes.to_numpy()
    series = panel.place * len(panel.groups) + panel.layer % len(panel.groups)
    breaks = comparison.series_break & (year > years[0]) & (year <= years[1])
    return np.isin(series, series[breaks])


def _is_clear(comparison: Comparison, pairs: _Pairs, moved: Array, margin: Array) -> Array:
    """Whether a firm ratio moved beyond chance, or beyond rounding where it cannot be tested."""
    tested = np.isfinite(margin)
    rounding = np.full(len(moved), 1e-12)
    for side in SEXES:
        for error in pairs.of(divide(comparison.of(side).step / 2, comparison.of(side).value)):
            rounding += fill(error, 0)
    # A fall to or from zero has no logarithm, but the zero-corrected log ratio still tests it.
    start, end = pairs.of(comparison.log_ratio)
    distance = np.abs(fill(moved, np.where(tested, end - start, np.nan)))
    firm = pairs.both(comparison.usable & (comparison.degrees_of_freedom != 0))
    stays_at_parity = pairs.both(comparison.band_position == 0)
    return firm & ~stays_at_parity & (distance > fill(margin, rounding))


def _directions(comparison: Comparison, pairs: _Pairs, critical: Array) -> dict[str, Array]:
    """The labels of a clear change, in the order in which they are tried."""
    better = -1 if comparison.indicator.lower_is_better else 1
    gains, is_sure = {}, {}
    for side in SEXES:
        start, end = pairs.of(comparison.of(side).value)
        with np.errstate(divide="ignore", invalid="ignore"):
            gains[side] = better * fill(np.log(end / start), 0)
        noise = critical * np.hypot(*pairs.of(comparison.of(side).se))
        is_sure[side] = np.abs(end - start) > fill(noise, 0)
    ratio_start, ratio_end = pairs.of(comparison.ratio)
    female_led = better * (ratio_start - 1) > 0

    def leader_and_follower(by_side: dict[str, Array]) -> Array:
        return np.where(
            female_led, [by_side["female"], by_side["male"]], [by_side["male"], by_side["female"]]
        )

    leader_gain, follower_gain = leader_and_follower(gains)
    leader_sure, follower_sure = leader_and_follower(is_sure)
    # The narrowing is the follower's gain plus the leader's loss.
    mostly_loss = -leader_gain > follower_gain
    return {
        "crossed": np.multiply(*pairs.of(comparison.band_position)) < 0,
        "widening": _distance_from_parity(ratio_end) >= _distance_from_parity(ratio_start),
        "levelling_down": mostly_loss & leader_sure,
        "catching_up": ~mostly_loss & follower_sure,
        "narrowed": np.ones(len(critical), dtype=bool),
    }


def _distance_from_parity(ratio: Array) -> Array:
    """The same for a ratio and its inverse, and finite at zero."""
    return np.abs(divide(ratio - 1, ratio + 1))
