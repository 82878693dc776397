"""Change between two periods, or along a line through many, split into each side's movement."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, categorical, divide, fill, log
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.intervals import critical_values
from subnat_gdi.estimates.pooling import NEARLY_ALL
from subnat_gdi.findings.change_labels import Moves, judged_on, labels_of_change
from subnat_gdi.findings.lines import Runs, breaks_so_far
from subnat_gdi.findings.movement import Ends, Pairs
from subnat_gdi.findings.territory import Territories
from subnat_gdi.findings.verdicts import FULL_COUNT, POINT_ESTIMATES, SERIES, TESTED
from subnat_gdi.messages import Message
from subnat_gdi.panel.model import SEXES, Panel
from subnat_gdi.reading.cells.periods import read_period
from subnat_gdi.study import Change, Study
from subnat_gdi.text.choices import choose

MOVED = ("catching_up", "levelling_down", "narrowed", "widening", "crossed", "improved", "worsened")
CODES = (*MOVED, "no_clear_change", "not_comparable", "only_in_start_year", "only_in_end_year")
_FAR_FROM_LINE = 0.1


def label_words(label: str) -> Message:
    return Message(f"change.label.{label}")


def why_not_words(reason: str) -> Message:
    """The sentence for a code in the `why_not` column."""
    return Message(f"change.why_not.{reason}")


def chosen_years(comparison: Comparison, panel: Panel, wanted: Change) -> tuple[int, int] | None:
    """The years asked for, or else the first and last with figures, as positions in `panel.years`."""

    def position(year: str | None, end: int) -> int | None:
        # A year stands for its first or last quarter or month.
        parts = [own for own in panel.years if (period := read_period(own)) and str(period.year) == year]
        year = parts[end] if parts and year not in panel.years else year
        return panel.years.index(choose(year, panel.years, Message("what.year"))) if year else None

    start, end = position(wanted.start, 0), position(wanted.end, -1)
    has_figures = np.isfinite(comparison.ratio) | np.isfinite(comparison.female.value + comparison.male.value)
    with_figures = np.unique(panel.cells["year"].cat.codes[has_figures])
    labels = panel.years
    dated = [int(year) for year in with_figures if labels[year]]
    if len(dated) < 2:
        return None
    if start is not None and end is not None and start >= end:
        raise InputError(Message("change.backwards", start=wanted.start, end=wanted.end))
    first = dated[0] if start is None else start
    last = dated[-1] if end is None else end
    return (first, last) if first < last else None


def change(
    comparison: Comparison,
    panel: Panel,
    study: Study,
    years: tuple[int, int],
    territories: Territories,
    runs: Runs | None,
) -> pd.DataFrame:
    """A row for each place and group of either year, keyed by its later cell where it has one.

    Unless the study names years, a place whose last period ends one of the `runs` is judged on a line
    through that run or, if no line describes it, on its ends against the run's ups and downs.
    """
    basis = judged_on(comparison.indicator, study)
    runs = None if study.change.start or study.change.end else runs
    pairs, run = _along_runs(_pair(comparison, panel, years), runs, territories.changed[panel.place])
    has_figure = np.isfinite(comparison.of(basis).value if basis in SEXES else comparison.ratio)
    why_not = _obstacles(comparison, panel, pairs, has_figure, territories)
    comparable = why_not.isna() | (run >= 0)
    tested = pairs.both(comparison.precise) & comparable
    critical = critical_values(fill(np.minimum(*pairs.of(comparison.degrees_of_freedom)), 0))
    critical = np.where(tested, critical, np.nan)

    def judged(run: Array, on_line: Array) -> tuple[Moves, Array]:
        moves = Moves(comparison, Ends(pairs, runs, run, on_line, critical))
        first_match = {
            "only_in_end_year": pairs.before < 0,
            "only_in_start_year": pairs.after < 0,
            "not_comparable": ~comparable,
            **labels_of_change(moves, basis, study.thresholds),
        }
        return moves, np.select(list(first_match.values()), [CODES.index(code) for code in first_match])

    moves, label = judged(run, run >= 0)
    if runs:
        misleads = _line_misleads(moves, runs, basis, label == CODES.index("crossed"))
        if misleads.any():
            moves, label = judged(run, moves.ends.on_line & ~misleads)
        # A reader checks a cause against the published ends, so they must show it too.
        _, at_ends = judged(np.full_like(run, -1), np.zeros_like(misleads))
        has_cause = np.isin(label, [CODES.index("catching_up"), CODES.index("levelling_down")])
        label[has_cause & (label != at_ends)] = CODES.index("narrowed")
    year = panel.cells["year"].cat.codes.to_numpy()
    evidence = np.select([comparison.indicator.full_count & comparable, tested, run >= 0], [0, 1, 2], 3)
    return pd.DataFrame(
        {
            "cell": np.where(pairs.after < 0, pairs.before, pairs.after),
            "start_year": pd.Index(panel.years).take(np.where(run >= 0, year[pairs.before], years[0])),
            "end_year": panel.years[years[1]],
            **_figures(moves, comparable),
            "label": pd.Categorical.from_codes(label, CODES),
            "evidence": categorical(evidence, [FULL_COUNT, TESTED, SERIES, POINT_ESTIMATES]),
            "gap_start": moves.gap.start,
            "gap_end": moves.gap.end,
            "why_not": pd.Series(why_not).where(label == CODES.index("not_comparable")),
            "judged_on": study.sides.key(basis) if basis in SEXES else basis,
            "ends": categorical(moves.ends.on_line * 1, ["periods", "line"]),
        }
    )


def _line_misleads(moves: Moves, runs: Runs, basis: str, has_crossed: Array) -> Array:
    """Where a line is no summary of a place's figures."""
    comparison, pairs = moves.comparison, moves.ends.pairs

    def bends(values: Array, variance: Array) -> Array:
        return runs.bend(values, variance).way[moves.ends.run] != 0

    # 1. It changes sides, and the figures do not.
    misleads = has_crossed & ~(np.multiply(*pairs.of(comparison.band_position)) < 0)
    # 2. The gap or ratio that the change goes by bends.
    if basis == "gap":
        misleads |= bends(comparison.gap, comparison.gap_variance)
    elif basis == "ratio":
        misleads |= bends(log(comparison.relative), comparison.log_variance)
    # 3. A side's figure bends, and is what the change goes by, or has a line that ends far from it.
    for side, move in moves.sides.items():
        own = comparison.of(side)
        miss = np.abs(divide([move.start, move.end], pairs.of(own.value)) - 1).max(0)
        misleads |= bends(own.value, own.se**2) & ((basis == side) | (miss > _FAR_FROM_LINE))
    return misleads & moves.ends.on_line


def _figures(moves: Moves, comparable: Array) -> dict[str, Array]:
    comparison, ends = moves.comparison, moves.ends
    ratio = moves.proportional(comparison.ratio, comparison.log_variance)
    columns = {}
    for name, move in {"ratio": ratio, **moves.sides}.items():
        columns[f"{name}_start"], columns[f"{name}_end"] = move.start, move.end
    moved = np.where(comparable, log(divide(ratio.end, ratio.start)), np.nan)
    columns |= {
        "log_change": moved,
        "log_change_low": moved - ratio.margin,
        "log_change_high": moved + ratio.margin,
    }
    for side in SEXES:
        own = ends.move(log(comparison.of(side).value), moves.unknown)
        columns[f"{side}_movement"] = np.where(comparable, own.size, np.nan)
    return columns


def _pair(comparison: Comparison, panel: Panel, years: tuple[int, int]) -> Pairs:
    year = panel.cells["year"].cat.codes.to_numpy()
    earlier, later = (np.flatnonzero((year == one) & comparison.given) for one in years)
    before = panel.find(panel.place[later], panel.layer[later] - (years[1] - years[0]) * len(panel.groups))
    before = np.where(np.isin(before, earlier), before, -1)
    gone = np.setdiff1d(earlier, before)
    return Pairs(np.concatenate([before, gone]), np.concatenate([later, np.full(len(gone), -1)]))


def _along_runs(pairs: Pairs, runs: Runs | None, changed: Array) -> tuple[Pairs, Array]:
    """The pairs, starting where their runs do, and the run of each or -1. `changed` cells have none."""
    if not runs:
        return pairs, np.full(len(pairs.after), -1)
    run = np.where((pairs.after < 0) | changed[pairs.after], -1, runs.of_cells(len(changed))[pairs.after])
    return Pairs(np.where(run < 0, pairs.before, runs.cells[runs.first[run]]), pairs.after), run


def _obstacles(
    comparison: Comparison, panel: Panel, pairs: Pairs, has_figure: Array, territories: Territories
) -> pd.Categorical:
    """The first reason, if any, why the two years' figures are not of the same thing."""
    place = panel.place[pairs.after]
    pooled_before, pooled_after = pairs.of(comparison.pooled)
    coverage = np.fmin(*pairs.of(comparison.coverage))
    other_members = pooled_before & pooled_after & np.not_equal(*pairs.of(comparison.members))
    same_territory = territories.intact[place] & (coverage >= NEARLY_ALL)
    reasons = {
        "missing": ~pairs.both(has_figure),
        "series_break": np.not_equal(*pairs.of(breaks_so_far(comparison, panel))),
        "copied": pairs.either(comparison.copied),
        "territory": territories.changed[place],
        "different_units": (other_members & ~same_territory)
        | ((pooled_before != pooled_after) & (coverage < 1 - 1e-9)),
    }
    return pd.Categorical.from_codes(
        np.select(list(reasons.values()), range(len(reasons)), -1), list(reasons)
    )
