"""One indicator's or index's block: its figures, findings and classes, with a row for each cell."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, relabelled
from subnat_gdi.estimates.comparison import Comparison, Development
from subnat_gdi.estimates.family import IndexFigures
from subnat_gdi.findings import change, verdicts
from subnat_gdi.findings.digits import USUAL_DECIMALS, rounded, shown_ratios
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Language, Message
from subnat_gdi.messages.terms import band_text
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, story
from subnat_gdi.report.page.packing import Block
from subnat_gdi.report.scales import Scale, by_cell, dimension_ratio, people_affected, scales_for, sides_of

_LEGEND_FIELDS = ("name", "title", "colours", "labels", "edges", "ends", "middle", "behind", "note")
_CLEAR_CHANGES = ("catching_up", "levelling_down", "narrowed", "widening", "crossed")
# Past this, a rank that has a range is shown by its range alone, which keeps a large page small.
_LAST_EXACT_RANK = 1000


def measure_block(outcome: Outcome, name: str) -> str:
    say, scales = outcome.language.say, scales_for(outcome, name)
    block = Block(
        views={key: _legend(scale) for key, scale in scales.items()},
        direction=say(story.direction(outcome, name)),
        lowerIsBetter=story.lower_is_better(outcome, name),
        **{key: [] for key in ("band", "caveats", "parts", "dimensions", "inputs")},
        edgeRatios={},
    )
    figures: Comparison | IndexFigures
    if name in outcome.indices:
        figures = outcome.indices[name]
        _add_index(block, figures, name, outcome.language)
    else:
        figures = outcome.comparisons[name]
        _add_comparison(block, outcome, figures)
        _add_findings(block, outcome, name)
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
    block.describe(kind="index", parts=labels, meaning="")
    for column, values in {"ratio": index.value, **parts}.items():
        block.add(column, values, USUAL_DECIMALS)
    block.add("stand_in", index.stand_in)
    _add_shown(block, np.isfinite(index.value), index.given)


def _add_comparison(block: Block, outcome: Outcome, comparison: Comparison) -> None:
    language, indicator, sides = outcome.language, comparison.indicator, outcome.study.sides
    kind, decimals = "gdi" if comparison.development else "gpi", naming.level_decimals(comparison)
    top, bottom = map(sides.label, SEXES)
    block.describe(
        kind=kind,
        band=comparison.band,
        unit=language.say(indicator.unit),
        decimals=decimals,
        behind=[indicator.behind(way) for way in (-1, 1)],
        hasIntervals=bool(np.isfinite(comparison.low).any()),
        meaning=language.phrase(
            f"page.meaning.{kind}", top=top, bottom=bottom, band=band_text(comparison.band)
        ),
        caveats=list(map(language.say, comparison.caveats)),
        peopleCaveat=language.say(outcome.people_caveat(comparison.name) or ""),
    )
    _add_ratios(block, comparison)
    female, male = comparison.female.value, comparison.male.value
    block.add("male", male, decimals)
    block.add("female", female, decimals, near="male")
    gap_as_shown = rounded(female, decimals) - rounded(male, decimals)
    block.add("gap_rounding", rounded(female - male, decimals) - gap_as_shown, decimals)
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
        _add_dimensions(block, comparison, comparison.development, language)
        _add_inputs(block, comparison.development, outcome)


def _add_ratios(block: Block, comparison: Comparison) -> None:
    values, decimals = shown_ratios(comparison.ratio, comparison.band)
    at_edge = np.flatnonzero(decimals > USUAL_DECIMALS).tolist()
    block.describe(edgeRatios={cell: (values[cell], int(decimals[cell])) for cell in at_edge})
    block.add("ratio", comparison.ratio, USUAL_DECIMALS)
    block.add("low", comparison.low, USUAL_DECIMALS, near="ratio")
    block.add("high", comparison.high, USUAL_DECIMALS, near="ratio")


def _add_dimensions(block: Block, gdi: Comparison, development: Development, language: Language) -> None:
    names = list(development.contributions)
    labels = [language.say(naming.capital(Message(f"audit.dimension.{name}"))) for name in names]
    block.describe(dimensions=[{"key": key, "label": text} for key, text in zip(names, labels, strict=True)])
    block.add_labels("driver", development.driver)
    block.add("closed", development.if_driver_closed, USUAL_DECIMALS)
    for name in names:
        block.add(name, dimension_ratio(gdi, name), USUAL_DECIMALS)
        for side in SEXES:
            block.add(f"{name}_{side}", development.dimensions[side][name], USUAL_DECIMALS)


def _add_inputs(block: Block, development: Development, outcome: Outcome) -> None:
    language, inputs = outcome.language, []
    capped_words = {}
    for name, origin in development.origins.items():
        label = development.input_labels[name]
        largest = np.nanmax(development.inputs["male"][name], initial=0)
        decimals = 0 if largest >= 1000 else 1 if largest >= 2 else USUAL_DECIMALS
        inputs.append({"key": name, "label": language.say(label), "decimals": decimals})
        block.add_labels(f"input_{name}_origin", origin)
        for side in SEXES:
            block.add(f"input_{name}_{side}", development.inputs[side][name], decimals)
            capped_words[f"{name}_{outcome.study.sides.key(side)}"] = Message(
                "name.dated", what=label, details=[outcome.study.sides.label(side)]
            )

    def capped(names: str) -> str:
        listed = [capped_words.get(name, name) for name in names.split(", ") if name]
        return language.phrase("page.gdi.capped", inputs=listed) if listed else ""

    block.describe(inputs=inputs)
    block.add_labels("capped", relabelled(development.capped, capped))


def _add_findings(block: Block, outcome: Outcome, name: str) -> None:
    say, panel = outcome.language.say, outcome.panel
    if (ranks := by_cell(outcome, "priorities", name)) is not None:
        block.add("rank", ranks["rank"].where(ranks["rank_low"].isna() | (ranks["rank"] <= _LAST_EXACT_RANK)))
        block.add("rank_low", ranks["rank_low"])
        block.add("rank_high", ranks["rank_high"], near="rank_low")
        block.add("ranked_among", ranks["ranked_among"])
        block.add_labels("ranked_for", ranks["disadvantaged"])
    if (audit := outcome.findings.audit.get(name)) is not None:
        flags = audit[audit["flag"]].drop_duplicates("cell").set_index("cell")["verdict"]
        flagged = pd.Categorical(flags.reindex(panel.cells.index))
        block.add_labels("flag", relabelled(flagged, lambda verdict: say(verdicts.title(verdict))))
    if (changes := by_cell(outcome, "change", name)) is not None:
        years = outcome.findings.change[name].iloc[0][["start_year", "end_year"]]
        block.describe(changeYears=[panel.years.index(year) for year in years])
        block.add("clear_change", changes["label"].isin(_CLEAR_CHANGES))
        reasons = pd.Categorical(changes["why_not"])
        block.add_labels("why_not", relabelled(reasons, lambda reason: say(change.why_not_words(reason))))
