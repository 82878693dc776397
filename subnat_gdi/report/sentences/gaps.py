"""One place's gap in one measure, in everyday terms."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.estimates.pooling import NEARLY_ALL
from subnat_gdi.findings.digits import ratio_words
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, quantities

# The concepts that are narrow enough for words of their own, such as "can read".
_WITH_A_VERB = ("literacy", "labour_participation", "employment")


def claim(outcome: Outcome, name: str, cell: int) -> Message:
    """A cell's gap as a clause that names neither place nor period: "women earn 21% less than men"."""
    label = outcome.label(name)
    if not has_figure(outcome, name, cell):
        return _unusable(outcome, name, cell)
    if name in outcome.indices:
        return Message("claim.index", label=label, value=quantities.value_words(outcome, name, cell))
    comparison = outcome.comparisons[name]
    meaning = comparison.indicator.meaning
    if meaning.form == "share_of_total":
        return _share(outcome, comparison, cell)
    if is_about_levels(comparison):
        return Message("claim.labelled", label=label, clause=pair_of_figures(outcome, comparison, cell))
    if meaning.benchmark and meaning.benchmark.only_below:
        return Message("claim.girls_per_boys", label=label, girls=100 * comparison.ratio[cell])
    if meaning.benchmark and not meaning.benchmark.is_equality:
        return _beside_benchmark(outcome, comparison, cell)
    return _between_sides(outcome, comparison, cell)


def is_about_levels(comparison: Comparison) -> bool:
    """Whether the figure itself matters more than the gap, as with early marriage."""
    return comparison.indicator.ranked_on == "level" and comparison.indicator.meaning.form != "ratio"


def names_its_measure(claim: Message) -> bool:
    """Whether a claim quotes the measure's label, for want of everyday words such as "earn"."""
    return "label" in claim.values


def has_figure(outcome: Outcome, name: str, cell: int) -> bool:
    if name in outcome.indices:
        return bool(np.isfinite(outcome.indices[name].value[cell]))
    return bool(outcome.comparisons[name].usable[cell])


def could_be_chance(outcome: Outcome, name: str, cell: int) -> bool:
    """Whether a sample's gap is within chance, given that any of the run's measures might have led."""
    comparison = outcome.comparisons[name]
    if comparison.indicator.full_count or not comparison.precise[cell]:
        return False
    critical = -ndtri(outcome.study.thresholds.false_alarm / 2 / len(outcome.comparisons))
    distance = abs(comparison.log_ratio[cell] - np.log(comparison.centre[cell]))
    return bool(distance < critical * np.sqrt(comparison.log_variance[cell]))


def _unusable(outcome: Outcome, name: str, cell: int) -> Message:
    comparison, label = outcome.comparisons.get(name), outcome.label(name)
    if comparison and np.isfinite(comparison.female.value[cell] + comparison.male.value[cell]):
        return Message("claim.too_uncertain", label=label, pair=pair_of_figures(outcome, comparison, cell))
    return Message("claim.no_figure", label=label)


def _share(outcome: Outcome, comparison: Comparison, cell: int) -> Message:
    name, ratio = comparison.name, comparison.ratio[cell]
    share = quantities.size_words("share", 100 * ratio / (1 + ratio))
    people = naming.people(outcome, name, "female")
    if comparison.indicator.meaning.concept == "seats":
        return Message("claim.seats", people=people, share=share)
    return Message("claim.share", label=outcome.label(name), people=people, share=share)


def _beside_benchmark(outcome: Outcome, comparison: Comparison, cell: int) -> Message:
    name, position = comparison.name, comparison.band_position[cell]
    label, figure = outcome.label(name), naming.figure_of(outcome, name)
    benchmark = comparison.indicator.meaning.benchmark
    longer = comparison.female.value[cell] - comparison.male.value[cell]
    if benchmark and benchmark.allowance and longer > 0:
        people, others = (naming.people(outcome, name, side) for side in SEXES)
        gap, usual = (quantities.size_words("years", years) for years in (longer, benchmark.allowance))
        return Message("claim.live_longer", people=people, others=others, gap=gap, usual=usual)
    if not position:
        return Message("claim.at_benchmark", label=label, figure=figure)
    if could_be_chance(outcome, name, cell):
        return Message("claim.near_benchmark", label=label, figure=figure)
    way = "lower" if position < 0 else "higher"
    return Message(f"claim.benchmark.{way}", label=label, figure=figure, gap=_gap(comparison, cell))


def _between_sides(outcome: Outcome, comparison: Comparison, cell: int) -> Message:
    name, position = comparison.name, comparison.band_position[cell]
    people, others = (naming.people(outcome, name, side) for side in SEXES)
    said: dict[str, Any] = {"label": outcome.label(name), "people": people, "others": others}
    concept, unit = comparison.indicator.meaning.concept, quantities.gap_unit(comparison)
    if not position:
        is_capped = comparison.centre[cell] != 1
        return Message("claim.neither" if is_capped else "claim.same", **said)
    if could_be_chance(outcome, name, cell):
        return Message("claim.unclear", **said)
    way, gap = "lower" if position < 0 else "higher", _gap(comparison, cell)
    if quantities.is_multiple(comparison, cell):
        return Message("claim.times", times=comparison.ratio[cell], **said)
    is_adapted = comparison.development and comparison.development.adapted
    if (name == GDI or concept == "hdi") and not is_adapted:
        return Message(f"claim.development.{way}", gap=gap, people=people, others=others)
    if comparison.indicator.meaning.form == "ratio":
        ratio = quantities.value_words(outcome, name, cell)
        return Message(f"claim.ratio.{way}", ratio=ratio, gap=gap, **said)
    if concept == "wage":
        return Message(f"claim.wage.{way}", gap=gap, people=people, others=others)
    if concept in _WITH_A_VERB and unit == "points":
        who = Message(f"claim.who.{concept}")
        return Message(f"claim.fewer.{way}", gap=gap, who=who, people=people, others=others)
    if outcome.is_unnamed(name):
        return Message(f"claim.unnamed.{way}", gap=gap, people=people, others=others)
    return Message(f"claim.any.{way}", gap=gap, **said)


def _gap(comparison: Comparison, cell: int) -> Message:
    return quantities.size_words(
        quantities.gap_unit(comparison), float(quantities.gap_size(comparison, cell))
    )


def figures(outcome: Outcome, name: str, cell: int) -> Words:
    """A sentence with the figures behind a cell's claim, and their ratio."""
    if name in outcome.indices or not has_figure(outcome, name, cell):
        return ""
    comparison, ratio = outcome.comparisons[name], quantities.value_words(outcome, name, cell)
    if np.isnan(comparison.female.value[cell]):
        is_said = "ratio" in claim(outcome, name, cell).values
        return "" if is_said else Message("figures.published_ratio", ratio=ratio)
    if is_about_levels(comparison):
        return ""
    if quantities.is_guessed_average(outcome, comparison, cell):
        return Message("figures.averaged", ratio=ratio)
    pair = pair_of_figures(outcome, comparison, cell)
    if name == GDI:
        return Message("figures.gdi", label=outcome.label(name), ratio=ratio, pair=pair)
    if comparison.indicator.kind == "count":
        return Message("figures.counts", pair=pair)
    if outcome.is_unnamed(name) or names_its_measure(claim(outcome, name, cell)):
        return Message("figures.plain", pair=pair, ratio=ratio)
    return Message("figures.named", label=outcome.label(name), pair=pair, ratio=ratio)


def is_partial(outcome: Outcome, name: str, cell: int) -> bool:
    """Whether a cell's figure is pooled from less than the whole."""
    comparison = outcome.comparisons.get(name)
    return bool(comparison and comparison.usable[cell] and comparison.coverage[cell] < NEARLY_ALL)


def coverage_words(outcome: Outcome, name: str, cell: int) -> Words:
    if not is_partial(outcome, name, cell):
        return ""
    comparison, panel = outcome.comparisons[name], outcome.panel
    parts = comparison.units(panel) & (panel.layer == panel.layer[cell])
    if np.isnan(comparison.female.population[parts]).any():
        return Message("figures.partial_of_unknown_size")
    lacking = 100 * (1 - comparison.coverage[cell])
    return Message("figures.partial", share=quantities.size_words("percent", round(lacking)))


def pair_of_figures(outcome: Outcome, comparison: Comparison, cell: int) -> Message:
    """Such as "52% for women and 80% for men"."""
    female, male = (quantities.level_words(outcome, comparison, side, cell) for side in SEXES)
    people, others = (naming.people(outcome, comparison.name, side) for side in SEXES)
    return Message("figures.pair", female=female, people=people, male=male, others=others)


def driver(outcome: Outcome, name: str, cell: int) -> Words:
    """Which of the GDI's dimensions pulls hardest, where the index is outside its band."""
    comparison = outcome.comparisons.get(name)
    if not comparison or not comparison.development or not comparison.band_position[cell]:
        return ""
    closed = comparison.development.if_driver_closed[cell]
    if not np.isfinite(closed):
        return ""
    dimension = Message(f"audit.dimension.{comparison.development.driver[cell]}")
    return Message("figures.driver", dimension=dimension, closed=ratio_words(closed))
