"""One indicator's or index's block: its figures, findings and classes, with a row for each cell."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, relabelled
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.estimates.family import IndexFigures
from subnat_gdi.findings import verdicts
from subnat_gdi.findings.digits import USUAL_DECIMALS, rounded, shown_ratios
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Language, Message, Words
from subnat_gdi.messages.terms import band_text
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, quantities
from subnat_gdi.report.credits import beside_index
from subnat_gdi.report.page.development import add_development
from subnat_gdi.report.page.history import add_history
from subnat_gdi.report.page.packing import Block
from subnat_gdi.report.scales import (
    Scale,
    arm_colours,
    arms_of,
    people_affected,
    scales_for,
    sides_of,
)
from subnat_gdi.report.scales.arms import has_own_benchmark
from subnat_gdi.report.scales.measures import female_share
from subnat_gdi.report.scales.opening import is_in_percent
from subnat_gdi.stages import kept

_LEGEND_FIELDS = ("name", "title", "colours", "labels", "edges", "ways", "arms", "benchmark", "note")
_RANKS = ("rank", "rank_low", "rank_high", "ranked_among")
# Past this, a rank that has a range is shown by its range alone, which keeps a large page small.
_LAST_EXACT_RANK = 1000
_OF_NO_BLOCK = {"title", "sources", "shortlist", "budget", "indicator"}
_TABLES_SHOWN = {"audit", "change", "series", "spikes", "priorities", "clusters"}


def measure_block(outcome: Outcome, name: str) -> str:
    """In the app, an indicator's block outlives an edit to the title, the plan or another indicator."""
    study, plan = outcome.study, outcome.plan
    settings = {key: getattr(study, key) for key in study.model_fields_set - _OF_NO_BLOCK}
    rows = [frames.get(name) for kind, frames in outcome.findings.tables() if kind in _TABLES_SHOWN]
    on = study.shortlist and study.shortlist.on
    planned = (plan.name, plan.on, plan.side, on) if plan and name in plan.weights else None
    figures = outcome.indices.get(name) or outcome.comparisons[name]
    inputs = figures, outcome.panel.identity, rows, planned
    stated = settings, study.settings_for(name)
    most = 2 * (len(outcome.comparisons) + len(outcome.indices))
    return kept("measures", (name, inputs, stated), lambda _: _block(outcome, name), most=most)


def _block(outcome: Outcome, name: str) -> str:
    say, scales = outcome.language.say, scales_for(outcome, name)
    if "stability" in scales and len(scales["stability"].labels) < 2:
        del scales["stability"]
    block = Block(
        _out_of_scope(outcome),
        views={key: _legend(scale) for key, scale in scales.items()},
        lowerIsBetter=naming.lower_is_better(outcome, name),
        **{key: [] for key in ("band", "arms", "caveats", "parts", "dimensions", "inputs")},
        edgeRatios={},
        change=None,
    )
    figures: Comparison | IndexFigures
    if name in outcome.indices:
        figures = outcome.indices[name]
        _add_index(block, figures, name, outcome.language)
    else:
        figures = outcome.comparisons[name]
        opening = next(iter(scales))
        block.describe(lead="percent" if opening == "ratio" and is_in_percent(outcome, name) else opening)
        _add_comparison(block, outcome, figures)
        _add_ranks_and_flags(block, outcome, name)
        add_history(block, outcome, figures, scales)
    block.add("given", figures.given)
    block.add_labels("stability", figures.stability)
    block.add_labels("reason", relabelled(figures.reason, say))
    for key, scale in scales.items():
        block.add(f"class_{key}", scale.codes)
    return block.text()


def _legend(scale: Scale) -> dict[str, Any]:
    return {field: getattr(scale, field) for field in _LEGEND_FIELDS}


def _add_shown(block: Block, has_figure: Array, given: Array) -> None:
    """The cells whose years, groups and levels are offered. With no figure at all, the page still opens."""
    block.add("shown", next((cells for cells in (has_figure, given) if cells.any()), ~given))


def _add_index(block: Block, index: IndexFigures, name: str, language: Language) -> None:
    parts = {part: values for part, values in index.parts.items() if part != name}
    labels = [{"key": part, "label": language.phrase(f"page.part.{part}")} for part in parts]
    block.describe(kind="index", lead="index", parts=labels, meaning="")
    for column, values in {"ratio": index.value, **parts}.items():
        block.add(column, values, USUAL_DECIMALS)
    block.add("stand_in", index.stand_in)
    _add_shown(block, np.isfinite(index.value), index.given)


def arms(outcome: Outcome, comparison: Comparison) -> list[dict[str, str]]:
    """The words and the colour for a place below the band, and for one above it."""
    words = arms_of(comparison.indicator, outcome.study.sides)
    return [
        {"word": outcome.language.say(words[way].words), "colour": ramp[len(ramp) // 2]}
        for way, ramp in zip((-1, 1), arm_colours(comparison.indicator), strict=True)
    ]


def _meaning(outcome: Outcome, comparison: Comparison) -> Words:
    """How to read the ratio's map. Only where a side can be behind is the band called parity."""
    indicator, band = comparison.indicator, band_text(comparison.band)
    top, bottom = map(outcome.study.sides.label, SEXES)
    if comparison.name == GDI:
        return Message("page.meaning.gdi", top=top, bottom=bottom, band=band)
    if has_own_benchmark(indicator):
        return Message("page.meaning.benchmark", band=band)
    code = "page.meaning.gpi" if indicator.names_sides else "page.meaning.neutral"
    return Message(code, top=top, bottom=bottom, band=band)


def _add_comparison(block: Block, outcome: Outcome, comparison: Comparison) -> None:
    language, indicator, sides = outcome.language, comparison.indicator, outcome.study.sides
    block.describe(
        kind="gdi" if comparison.name == GDI else "gpi",
        band=comparison.band,
        unit=language.say(indicator.unit),
        arms=arms(outcome, comparison),
        middle=language.say(arms_of(indicator, sides)[0].words),
        people={side: language.say(naming.people(outcome, comparison.name, side)) for side in SEXES},
        hasBenchmark=has_own_benchmark(indicator),
        hasIntervals=bool(np.isfinite(comparison.low).any()),
        meaning=language.say(_meaning(outcome, comparison)),
        caveats=list(map(language.say, beside_index(outcome, comparison.name))),
        peopleCaveat=language.say(outcome.people_caveat(comparison.name) or ""),
    )
    _add_ratios(block, comparison)
    female, male = comparison.female.value, comparison.male.value
    if indicator.meaning.form != "ratio":
        _add_sides(block, comparison)
    block.add("side", sides_of(comparison))
    block.add("low_level", comparison.low_parity)
    block.add("stand_in", comparison.hatched_stand_in)
    _add_shown(
        block, np.isfinite(female) | np.isfinite(male) | np.isfinite(comparison.ratio), comparison.given
    )
    # Three significant digits, as a mantissa and an exponent.
    people = people_affected(comparison)
    exponent = np.clip(np.floor(np.log10(np.fmax(people, 1))) - 2, 0, None)
    block.add("people_digits", people / 10**exponent)
    block.add("people_exponent", exponent)
    if comparison.development:
        add_development(block, outcome, comparison, comparison.development)


def _add_sides(block: Block, comparison: Comparison) -> None:
    decimals, female, male = (
        quantities.level_decimals(comparison),
        comparison.female.value,
        comparison.male.value,
    )
    block.describe(decimals=decimals, gapScale=quantities.gap_scale(comparison))
    block.add("male", male, decimals)
    block.add("female", female, decimals, near="male")
    # The gap is the difference as it is printed, but for rounding and any benchmark.
    difference = rounded(female, decimals) - rounded(male, decimals)
    block.add("gap_offset", rounded(comparison.gap, decimals) - difference, decimals)
    if comparison.indicator.meaning.form == "share_of_total":
        block.add("share", female_share(comparison), 1)


def _add_ratios(block: Block, comparison: Comparison) -> None:
    # More digits can show on which side of the band a ratio lies only if the band's edges are fixed.
    values, decimals = shown_ratios(
        comparison.ratio, None if has_own_benchmark(comparison.indicator) else comparison.band
    )
    if (np.nan_to_num(comparison.centre, nan=1) != 1).any():
        block.add("centre", comparison.centre, USUAL_DECIMALS)
    at_edge = block.rows_where(decimals > USUAL_DECIMALS)
    block.describe(edgeRatios={cell: (values[cell], int(decimals[cell])) for cell in at_edge})
    block.add("ratio", comparison.ratio, USUAL_DECIMALS)
    block.add("low", comparison.low, USUAL_DECIMALS, near="ratio")
    block.add("high", comparison.high, USUAL_DECIMALS, near="ratio")


def _add_ranks_and_flags(block: Block, outcome: Outcome, name: str) -> None:
    if (listed := outcome.findings.priorities.get(name)) is not None:
        rows = _rows_by_cell(outcome, listed)
        rank, low, high, among = (np.append(listed[key].to_numpy(float), np.nan)[rows] for key in _RANKS)
        block.add("rank", np.where(np.isnan(low) | (rank <= _LAST_EXACT_RANK), rank, np.nan))
        block.add("rank_low", low)
        block.add("rank_high", high, near="rank_low")
        block.add("ranked_among", among)
        block.add_labels("ranked_for", pd.Categorical(listed["ranked_for"]).take(rows, allow_fill=True))
    if (audit := outcome.findings.audit.get(name)) is not None and audit["flag"].any():
        flagged = audit.loc[audit["flag"], ["cell", "verdict"]]
        titles = relabelled(flagged["verdict"], lambda one: outcome.language.say(verdicts.title(one)))
        block.add_labels("flag", titles.take(_rows_by_cell(outcome, flagged), allow_fill=True))


def _rows_by_cell(outcome: Outcome, table: pd.DataFrame) -> Array:
    """For each cell, the position of a row about it, or -1."""
    rows = np.full(len(outcome.panel.cells), -1)
    rows[table["cell"].to_numpy(dtype=int)] = np.arange(len(table))
    return rows


def _out_of_scope(outcome: Outcome) -> Array | None:
    """The cells that a page about one place must not hold: all but its own, its parts' and its parents'."""
    panel, within = outcome.panel, outcome.evidence.within
    if not within:
        return None
    parents = [panel.ancestors(depth)[within] for depth in range(panel.places["depth"][within])]
    return ~outcome.evidence.in_scope & ~np.isin(panel.place, parents)
