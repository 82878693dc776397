"""The words for a place, a figure, a grade and the side that is behind."""

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.concepts.catalogue import RankedOn
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.findings.digits import ratio_words, rounded
from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.places.gazetteer import country_name

_MOST_LEVEL_DECIMALS = 8


def is_unnamed_nation(outcome: Outcome, place: int) -> bool:
    return place == 0 and not outcome.nation


def place_name(outcome: Outcome, place: int) -> Words:
    if place == 0:
        return outcome.nation or Message("name.all_areas")
    return outcome.panel.places["name"][place]


def full_name(outcome: Outcome, place: int) -> Words:
    """A place's name, with its parent's if another place of its level has the same."""
    name, parent = place_name(outcome, place), outcome.panel.places["parent"][place]
    if parent > 0 and outcome.namesakes[place]:
        return Message("name.in_parent", name=name, parent=full_name(outcome, parent))
    return name


def country_or_place(outcome: Outcome, place: int) -> Words:
    """A place's name or, for a total that has none, that of the country it lies in; blank if unknown."""
    if place or outcome.nation:
        return full_name(outcome, place)
    return Message("name.plain", name=country_name(outcome.country)) if outcome.country else ""


def place_names(outcome: Outcome, cells: Array) -> list[Words]:
    return [full_name(outcome, place) for place in outcome.panel.place[cells]]


def year_and_group(outcome: Outcome, cell: int) -> list[str]:
    """Those of the two that the cell has."""
    year, group = divmod(outcome.panel.layer[cell], len(outcome.panel.groups))
    return list(filter(None, [outcome.panel.years[year], outcome.panel.groups[group]]))


def dated(outcome: Outcome, what: Words, cell: int) -> Words:
    """Something with a cell's year and group after it, such as "Literacy (2011, Rural)"."""
    details = year_and_group(outcome, cell)
    return Message("name.dated", what=what, details=details) if details else what


def grade_words(grade: str) -> Message:
    return Message(f"name.grade.{grade}")


def whom(outcome: Outcome, name: str) -> str:
    """Whether a measure is about "adults", "children" or "all". An index or an unknown says women and men."""
    if name == GDI or name not in outcome.comparisons:
        return "adults"
    meaning = outcome.comparisons[name].indicator.meaning
    return "adults" if meaning.better == "unknown" and meaning.people == "all" else meaning.people


def people(outcome: Outcome, name: str, side: str) -> Message:
    """A side's people as the measure has them, such as "girls", with their article."""
    return outcome.study.sides.the(side, whom(outcome, name))


def figure_of(outcome: Outcome, name: str, side: str = "female") -> Message:
    """Such as "women's figure"."""
    who = whom(outcome, name)
    if who == "all" or not outcome.study.sides.are_sexes or outcome.language.overrules(f"people.{side}"):
        return Message("figure_of.people", people=people(outcome, name, side))
    return Message(f"figure_of.{side}.{who}")


def lower_is_better(outcome: Outcome, name: str) -> bool:
    if name in outcome.indices:
        return name == "gii"
    return outcome.comparisons[name].indicator.lower_is_better


def _taken_as(outcome: Outcome, name: str) -> str:
    if name in outcome.indices:
        return "lower" if lower_is_better(outcome, name) else "higher"
    meaning = outcome.comparisons[name].indicator.meaning
    return "only_below" if meaning.benchmark and meaning.benchmark.only_below else meaning.better


def direction(outcome: Outcome, name: str) -> Message:
    """A sentence on which way is better, or on why no side is judged."""
    if name == GDI:
        return Message("taken.gdi", people=people(outcome, name, "female"))
    indicator = outcome.comparisons[name].indicator if name in outcome.comparisons else None
    way = Message(f"taken.one.{_taken_as(outcome, name)}")
    if indicator and indicator.has_direction and not indicator.names_sides:
        return sentences(way, Message("taken.no_benchmark"))
    return way


def directions(outcome: Outcome, names: list[str]) -> list[Message]:
    """Which way each of these was taken, in a sentence for each way."""
    return [direction(outcome, names[0])] if len(names) == 1 else directions_by_name(outcome, names)


def directions_by_name(outcome: Outcome, names: list[str]) -> list[Message]:
    labels: dict[str, list[Words]] = {"higher": [], "lower": [], "neither": [], "unknown": []}
    for name in names:
        if name != GDI and (way := _taken_as(outcome, name)) in labels:
            labels[way].append(outcome.label(name))
    return [Message(f"taken.several.{way}", labels=own) for way, own in labels.items() if own]


def benchmark_words(outcome: Outcome, name: str) -> Words:
    """A sentence on where neither side is at a disadvantage, if that is not where they are equal."""
    meaning = outcome.comparisons[name].indicator.meaning if name in outcome.comparisons else None
    if not meaning or not (benchmark := meaning.benchmark):
        return ""
    if benchmark.allowance:
        return Message("benchmark.allowance", years=benchmark.allowance)
    if benchmark.by_male_rate:
        ratios = [ratio for _, ratio in benchmark.by_male_rate]
        return Message("benchmark.usual_mortality", low=min(ratios), high=max(ratios))
    if benchmark.only_below:
        return Message("benchmark.births", girls=round(100 * benchmark.ratio, 1))
    if benchmark.ratio != 1:
        return Message("benchmark.ratio", ratio=benchmark.ratio)
    return Message("benchmark.cap", cap=benchmark.cap) if benchmark.cap else ""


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


def plan_label(outcome: Outcome, plan: Plan) -> Words:
    return outcome.label(plan.name) if len(plan.weights) == 1 else plan.label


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


def sentences(*said: Words) -> Message:
    """Those that are not blank, one after another."""
    return Message("story.sentences", sentences=filter(None, said))


def capital(words: Words) -> Message:
    """The same words, to stand alone or to open a line."""
    return Message("name.capital", words=words)
