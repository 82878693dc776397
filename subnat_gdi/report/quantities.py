"""A measure's figures and gaps: the unit that each is told in, its size, and its words."""

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.concepts.catalogue import RankedOn
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.findings.digits import ratio_words, rounded
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome

_MOST_LEVEL_DECIMALS = 8


def values_of(outcome: Outcome, name: str) -> Array:
    """An indicator's ratios, or an index's values."""
    if name in outcome.indices:
        return outcome.indices[name].value
    return outcome.comparisons[name].ratio


def value_words(outcome: Outcome, name: str, cell: int) -> Message:
    """A cell's ratio or index, in digits that agree with its side of the band."""
    band = outcome.comparisons[name].band if name in outcome.comparisons else None
    return ratio_words(values_of(outcome, name)[cell], band)


def level_decimals(comparison: Comparison) -> int:
    """Enough for three significant digits in a typical value, but no more than were published."""
    if comparison.name == GDI:
        return 3
    positive = comparison.male.value > 0
    if not positive.any() or (
        (comparison.male.value[positive] % 1 == 0).all() and comparison.indicator.kind == "count"
    ):
        return 0
    step = max(np.median(np.nan_to_num(comparison.male.step[positive])), 10.0**-_MOST_LEVEL_DECIMALS)
    published = max(0, np.round(-np.log10(step)))
    wanted = 2 - np.floor(np.log10(np.median(comparison.male.value[positive])))
    return int(np.clip(wanted, 0, published))


def is_guessed_average(outcome: Outcome, comparison: Comparison, cell: int) -> bool:
    """Whether a figure was averaged by population, with nothing to show that it is a mean or a rate."""
    indicator = comparison.indicator
    is_known = indicator.meaning.concept or outcome.study.settings_for(indicator.name).kind or indicator.unit
    is_bare = indicator.kind == "amount" and indicator.denominator in ("population", "half_population")
    return bool(is_bare and not is_known and comparison.name != GDI and comparison.pooled[cell])


def level_words(outcome: Outcome, comparison: Comparison, side: str, cell: int) -> str:
    """One side's own figure in a cell."""
    return figure_words(outcome, comparison, comparison.of(side).value[cell])


def figure_words(outcome: Outcome, comparison: Comparison, value: float) -> str:
    """A figure in an indicator's own terms, with its unit."""
    decimals = level_decimals(comparison)
    digits = outcome.language.number(float(rounded(np.array(value), decimals)), f",.{decimals}f")
    if comparison.indicator.unit == "%" and np.isfinite(value):
        return outcome.language.phrase("number.percent", number=digits)
    if not comparison.indicator.unit and gap_unit(comparison) == "years" and np.isfinite(value):
        return outcome.language.phrase("size.years", count=float(rounded(np.array(value), decimals)))
    if comparison.indicator.unit and np.isfinite(value):
        return f"{digits}\N{NO-BREAK SPACE}{comparison.indicator.unit}"
    return digits


def gap_unit(comparison: Comparison) -> str:
    """What a gap is told in: "share" (of a total), "points", "years" or "percent"."""
    indicator, form = comparison.indicator, comparison.indicator.meaning.form
    if form == "share_of_total":
        return "share"
    if form == "ratio" or comparison.name == GDI or indicator.kind == "count":
        return "percent"
    if indicator.unit == "%" or (indicator.kind == "proportion" and indicator.per == 1):
        return "points"
    return "years" if form == "years" else "percent"


def ranked_on(outcome: Outcome, name: str) -> RankedOn:
    """What puts places in order, in the story, on its map and in its tables alike."""
    plan, comparison = outcome.plan, outcome.comparisons[name]
    if plan and plan.name == name and plan.on != "score":
        return plan.on
    if comparison.indicator.has_direction:
        return comparison.indicator.ranked_on
    return "gap" if gap_unit(comparison) in ("points", "years") else "ratio"


def is_difference(comparison: Comparison, on: str) -> bool:
    """Whether a ranking goes by the difference in the figures. That of two counts says only their size."""
    indicator = comparison.indicator
    return on == "gap" and indicator.kind != "count" and indicator.meaning.form != "ratio"


def gap_scale(comparison: Comparison) -> int:
    """What turns a gap in an indicator's own units into points or years."""
    return 100 if gap_unit(comparison) == "points" and comparison.indicator.unit != "%" else 1


def gap_size(comparison: Comparison, cells: Array | int) -> Array:
    """How far the female figure is above its benchmark in `gap_unit`, where a share's benchmark is a half."""
    relative = comparison.relative[cells]
    match gap_unit(comparison):
        case "share":
            return 100 * relative / (1 + relative) - 50
        case "points" | "years":
            return comparison.gap[cells] * gap_scale(comparison)
    return 100 * (relative - 1)


def is_multiple(comparison: Comparison, cell: int) -> bool:
    """Whether "2.5 times as high" is plainer than "150% higher"."""
    return gap_unit(comparison) == "percent" and comparison.centre[cell] == 1 and comparison.ratio[cell] >= 2


def size_words(unit: str, size: float) -> Message:
    """A size with no sign, in about two digits: "24 points", "0.4 years", "8.7%"."""
    size = abs(size)
    if not np.isfinite(size):
        return Message("name.whole", value=np.nan)
    shown = float(rounded(np.array(size), 0 if size >= 10 else 1 if size >= 0.1 else 2))
    if unit in ("points", "years"):
        return Message(f"size.{unit}", count=shown)
    return Message("number.percent", number=Message("size.number", value=shown))


def gap_label(outcome: Outcome, name: str, cell: int) -> Message:
    """A cell's gap as a reader thinks of it; for seats, women's share; for an index, its value."""
    comparison = outcome.comparisons.get(name)
    if comparison is None or name == GDI or comparison.indicator.meaning.form == "ratio":
        return value_words(outcome, name, cell)
    unit, size = gap_unit(comparison), float(gap_size(comparison, cell))
    if is_multiple(comparison, cell):
        return Message("size.times", times=comparison.relative[cell])
    return size_words(unit, size + 50 if unit == "share" else size)


def signed(size: float, words: Words) -> Words:
    """The words for a size, with its sign."""
    return Message("figure.signed", sign="–" if size < 0 else "+", gap=words) if size else words
