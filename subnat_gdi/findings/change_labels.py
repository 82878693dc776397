"""What a change is called, from how the gap and each side's own figure moved."""

from functools import cached_property

import numpy as np

from subnat_gdi.arrays import Array, divide, fill, log
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings.movement import LEAST_MOVE, Ends, Move
from subnat_gdi.findings.planning.criterion import side_named
from subnat_gdi.indices.parity import band_side
from subnat_gdi.panel.figures import UNSTABLE
from subnat_gdi.panel.model import SEXES, Indicator
from subnat_gdi.study import Study, Thresholds

# Where the sides share a fixed whole, such as seats or housework, one's gain is the other's loss.
_SHARED_FORMS = ("share_of_total", "time")


def judged_on(indicator: Indicator, study: Study) -> str:
    """What a change goes by: "gap" in points, "ratio", or the side whose own figure it is."""
    if indicator.meaning.form == "ratio":
        return "ratio"
    if indicator.ranked_on == "level" and indicator.has_direction:
        return side_named(study, study.shortlist.target if study.shortlist else None)
    return "gap" if indicator.kind == "proportion" else "ratio"


class Moves:
    """A comparison's figures at the two ends. A proportion's line is in points, any other's in logs."""

    def __init__(self, comparison: Comparison, ends: Ends) -> None:
        self.comparison, self.ends = comparison, ends
        self.unknown = np.broadcast_to(np.nan, len(comparison))

    def proportional(self, values: Array, log_variance: Array) -> Move:
        """The values themselves at each end, with the margin of the change in their logarithm."""
        logs, (start, end) = self.ends.move(log(values), log_variance), self.ends.pairs.of(values)
        on_line = self.ends.on_line
        start[on_line], end[on_line] = np.exp(logs.start[on_line]), np.exp(logs.end[on_line])
        return Move(start, end, logs.margin)

    def of_side(self, values: Array, error: Array) -> Move:
        indicator, straight = self.comparison.indicator, self.ends.move(values, error**2)
        if not self.ends.runs:
            return straight
        if indicator.kind == "proportion":
            highest = np.where(self.ends.on_line, indicator.per, np.inf)
            return Move(straight.start.clip(0, highest), straight.end.clip(0, highest), straight.margin)
        curved = self.proportional(values, self.unknown)
        return Move(curved.start, curved.end, straight.margin)

    @cached_property
    def sides(self) -> dict[str, Move]:
        return {
            side: self.of_side(self.comparison.of(side).value, self.comparison.of(side).se) for side in SEXES
        }

    @cached_property
    def gap(self) -> Move:
        return self.ends.move(self.comparison.gap, self.comparison.gap_variance)

    @cached_property
    def relative(self) -> Move:
        return self.proportional(self.comparison.relative, self.comparison.log_variance)

    def rounding(self, side: str, of: Array | float = 1) -> Array:
        """The most that rounding could have moved a side's figure, as a share `of` a column."""
        start, end = self.ends.pairs.of(divide(self.comparison.of(side).step / 2, of))
        return fill(start, 0) + fill(end, 0) + 1e-12


def labels_of_change(moves: Moves, basis: str, limits: Thresholds) -> dict[str, Array]:
    """The labels of two comparable ends, in the order in which they are tried."""
    comparison, pairs = moves.comparison, moves.ends.pairs
    if basis in SEXES:
        return _by_level(moves, basis, limits)
    firm = pairs.both(comparison.usable & (comparison.degrees_of_freedom != 0))
    start, end = (band_side(ratio, comparison.band) for ratio in (moves.relative.start, moves.relative.end))
    if basis == "gap":
        has_moved, gaps = _gap_has_moved(moves), (moves.gap.start, moves.gap.end)
    else:
        has_moved = _ratio_has_moved(moves)
        # The same size for a ratio and its inverse, and finite at zero.
        gaps = (_lean(moves.relative.start), _lean(moves.relative.end))
    return {
        "no_clear_change": ~(firm & has_moved) | ((start == 0) & (end == 0)),
        "crossed": start * end < 0,
        "widening": np.abs(gaps[1]) >= np.abs(gaps[0]),
        **_causes(moves, basis, female_is_higher=gaps[0] > 0),
        "narrowed": np.ones(len(firm), dtype=bool),
    }


def _lean(ratio: Array) -> Array:
    return divide(ratio - 1, ratio + 1)


def _by_level(moves: Moves, side: str, limits: Thresholds) -> dict[str, Array]:
    """One side's own figure can be firm where the ratio is not, as when the other side's is 0."""
    comparison, move = moves.comparison, moves.sides[side]
    own = comparison.of(side)
    is_doubted = (own.doubt == UNSTABLE) | (np.fmin(own.n, own.records) < limits.n_unstable)
    firm = moves.ends.pairs.both((comparison.usable | ~is_doubted) & (own.degrees_of_freedom != 0))
    least = np.maximum(moves.rounding(side), LEAST_MOVE * np.abs(move.start))
    has_fallen = move.size < 0
    return {
        "no_clear_change": ~(firm & move.is_beyond_noise & (np.abs(move.size) > least)),
        "improved": has_fallen == comparison.indicator.lower_is_better,
        "worsened": has_fallen != comparison.indicator.lower_is_better,
    }


def _gap_has_moved(moves: Moves) -> Array:
    size = np.abs(moves.gap.size)
    is_large = np.round(size / moves.comparison.indicator.per, 12) >= LEAST_MOVE
    return moves.gap.is_beyond_noise & is_large & (size > sum(map(moves.rounding, SEXES)))


def _ratio_has_moved(moves: Moves) -> Array:
    comparison, relative = moves.comparison, moves.relative
    # A fall to or from zero has no logarithm, but the zero-corrected log ratio still tests it.
    start, end = moves.ends.pairs.of(comparison.log_ratio)
    corrected = np.where(np.isfinite(relative.margin), end - start, np.nan)
    size = np.abs(fill(log(divide(relative.end, relative.start)), corrected))
    if comparison.indicator.meaning.form == "ratio":
        rounding = moves.rounding("female", comparison.ratio)
    else:
        rounding = np.add(*(moves.rounding(side, comparison.of(side).value) for side in SEXES))
    is_large = np.round(np.abs(relative.size), 12) >= LEAST_MOVE
    return is_large & (size > np.fmax(relative.margin, rounding))


def _causes(moves: Moves, basis: str, female_is_higher: Array) -> dict[str, Array]:
    """Why a gap narrowed, wherever a side was behind and the sides' own figures can say."""
    comparison, indicator = moves.comparison, moves.comparison.indicator
    is_shared = indicator.meaning.form in _SHARED_FORMS
    if not indicator.names_sides or (indicator.kind == "count" and not is_shared):
        return {}
    better = -1 if indicator.lower_is_better else 1
    gains, is_sure = [], []
    for side, values in zip(SEXES, comparison.judged, strict=True):
        own = comparison.of(side)
        move = moves.sides[side] if values is own.value else moves.of_side(values, own.se)
        with np.errstate(divide="ignore", invalid="ignore"):
            gains.append(better * fill(move.size if basis == "gap" else np.log(move.end / move.start), 0))
        is_sure.append(move.is_beyond_noise)
    female_led = female_is_higher != indicator.lower_is_better
    leader_gain, follower_gain = np.where(female_led, gains, gains[::-1])
    leader_sure, follower_sure = np.where(female_led, is_sure, is_sure[::-1])
    was_behind = np.where(female_is_higher, *(bool(indicator.side_behind(way)) for way in (1, -1)))
    # The narrowing is the follower's gain plus the leader's loss.
    mostly_loss = -leader_gain > follower_gain
    return {
        "levelling_down": was_behind & mostly_loss & leader_sure & (leader_gain < 0) & (not is_shared),
        "catching_up": was_behind & ~mostly_loss & follower_sure & (follower_gain > 0),
    }
