"""The audit's verdicts: their names, their weight, and the sentence for each."""

from typing import Any

import numpy as np

from subnat_gdi.errors import listing
from subnat_gdi.messages.terms import Sides, band_text, counted, ratio_text
from subnat_gdi.panel.model import Indicator

# In the order in which a report presents them.
TITLES = {
    "simpson_reversal": "The average reverses every part",
    "opposite_gaps": "Opposite gaps cancel out",
    "counter_gap": "Some gaps run against the average",
    "dimension_offset": "Dimensions cancel out",
    "one_sided": "Parity overall, gaps on one side",
    "no_aggregate": "No overall figure",
    "parity_confirmed": "Parity confirmed",
    "none_detected": "Nothing hidden was detected",
    "not_testable": "Too little to test",
}
FLAGS = ("simpson_reversal", "opposite_gaps", "counter_gap", "dimension_offset")
NOTICE = "one_sided"
TESTED, POINT_ESTIMATES = "tested", "point_estimates"
_UNTESTED = " This rests on point estimates, untested."


def _overall(row: Any, measure: str, indicator: Indicator, sides: Sides) -> str:
    band = band_text((row.band_low, row.band_high))
    if np.isnan(row.ratio):
        return f"there is no overall ratio to set against the parity band ({band})"
    opening = f"{measure} is {ratio_text(row.ratio)}"
    if row.side == 0:
        return f"{opening}, inside the parity band ({band})" + (", at a low level" if row.low_level else "")
    return (
        f"{opening}, outside the parity band ({band}), with {sides.people(indicator.behind(row.side))} behind"
    )


def _split(row: Any, noun: str, names: dict[int, list[str]], indicator: Indicator, sides: Sides) -> str:
    """The children outside the band, starting with those that run against the aggregate."""
    surely = "reliably " if row.evidence == TESTED else ""
    clauses: list[str] = []
    for way in (1, -1) if row.side < 0 else (-1, 1):
        if count := row.n_below if way < 0 else row.n_above:
            share = f"{count:,}" if clauses else f"{count:,} of {row.n_children:,} {noun}"
            which = f" ({listing(names[way])})" if way in names else ""
            clauses.append(f"against {sides.people(indicator.behind(way))} in {share}{which}")
    if not clauses:
        return f"none of its {row.n_children:,} {noun} is {surely}outside the band"
    return f"the gap {surely}runs {', and '.join(clauses)}"


def sentence(
    row: Any, where: str, noun: str, names: dict[int, list[str]], indicator: Indicator, sides: Sides
) -> str:
    """One audit row in plain words. `names` holds the children to name below (-1) and above (1) the band."""
    measure = "the ratio" if indicator.method == "log" else f"the {indicator.ratio_name(sides)}"
    overall, split = _overall(row, measure, indicator, sides), _split(row, noun, names, indicator, sides)
    if row.verdict == "simpson_reversal":
        ahead = sides.people(indicator.behind(1 - row.ratio))
        body = (
            f"{overall}. Yet in every one of its {row.n_children:,} {noun} the gap runs against {ahead}: "
            "the average reflects how the two sides are spread among them."
        )
    elif row.verdict == "parity_confirmed":
        body = f"{overall}, and so is the whole interval of each of its {row.n_children:,} {noun}."
    elif row.verdict == "not_testable":
        body = f"{overall}. Fewer than two of its {noun} have figures firm enough to audit."
    elif row.verdict in ("none_detected", "no_aggregate"):
        body = f"{overall}; {split}." + (" That is not proof of parity." if row.side == 0 else "")
    else:
        body = f"{overall}. Yet {split}."
    if row.n_left_out and row.verdict != "not_testable":
        body += f" Left out for want of firm figures: {counted(row.n_left_out, noun)}."
    return f"{where}, {indicator.label}: {body}" + ("" if row.evidence == TESTED else _UNTESTED)


def offset_sentence(
    where: str, ratio: float, lower: list[str], higher: list[str], label: str, sides: Sides
) -> str:
    return (
        f"{where}, {label}: {ratio_text(ratio)} is in group 1, closest to parity. Yet the gap runs against "
        f"{sides.people('female')} in {' and '.join(lower)}, and against {sides.people('male')} in "
        f"{' and '.join(higher)}.{_UNTESTED}"
    )
