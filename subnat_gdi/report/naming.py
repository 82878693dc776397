"""The words for a place, a grade, a side's people and a measure's direction."""

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.places.gazetteer import country_name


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


def plan_label(outcome: Outcome, plan: Plan) -> Words:
    return outcome.label(plan.name) if len(plan.weights) == 1 else plan.label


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


def sentences(*said: Words) -> Message:
    """Those that are not blank, one after another."""
    return Message("story.sentences", sentences=filter(None, said))


def capital(words: Words) -> Message:
    """The same words, to stand alone or to open a line."""
    return Message("name.capital", words=words)
