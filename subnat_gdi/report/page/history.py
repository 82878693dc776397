"""An indicator over time, for its block: each place's change, the persistence of its gap, and its spikes."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import relabelled
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings import change, persistence
from subnat_gdi.findings.change_labels import judged_on
from subnat_gdi.findings.digits import USUAL_DECIMALS
from subnat_gdi.messages import Message
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, quantities
from subnat_gdi.report.page.packing import Block
from subnat_gdi.report.scales import Scale, by_cell

_EXPLAINED = ("catching_up", "levelling_down", "no_clear_change")
# Places that agree in these get the same sentence, which is then worded once.
_COURSE = ["first_year", "last_year", "n_periods", "n_below", "n_above", "disadvantaged", "direction"]


def add_history(block: Block, outcome: Outcome, comparison: Comparison, scales: dict[str, Scale]) -> None:
    if "change" in scales:
        _add_change(block, outcome, comparison, scales)
    if (series := outcome.findings.series.get(comparison.name)) is not None:
        _add_persistence(block, outcome, comparison, series)
    if (spikes := outcome.findings.spikes.get(comparison.name)) is not None:
        _add_spikes(block, outcome, spikes)


def _add_change(block: Block, outcome: Outcome, comparison: Comparison, scales: dict[str, Scale]) -> None:
    """The figure that a change is judged on, at its two ends."""
    language, years = outcome.language, outcome.panel.years
    listed, rows = outcome.findings.change[comparison.name], by_cell(outcome, "change", comparison.name)
    assert rows is not None
    basis = judged_on(comparison.indicator, outcome.study)
    decimals = USUAL_DECIMALS if basis == "ratio" else quantities.level_decimals(comparison)
    figure, unit = (
        scales[basis].name,
        "" if basis in ("ratio", "gap") else language.say(comparison.indicator.unit),
    )
    ends = rows[[f"{basis}_start", f"{basis}_end"]].where(rows["why_not"].isna())
    if basis == "gap" and quantities.gap_scale(comparison) > 1:
        ends, decimals = 100 * ends, max(decimals - 2, 0)
    if basis == "ratio" and "share" in scales:
        ends, figure, unit, decimals = 100 * ends / (1 + ends), scales["share"].name, "%", 1
    terms = {
        language.say(change.label_words(code)): language.phrase(f"page.change.means.{code}")
        for code in _EXPLAINED
    }
    about = {
        "years": [
            min(map(years.index, listed["start_year"].unique())),
            years.index(listed["end_year"].iloc[0]),
        ],
        "figure": figure,
        "decimals": decimals,
        "unit": unit,
        "isGap": basis == "gap",
        "inPoints": unit == "%" or (basis == "gap" and quantities.gap_unit(comparison) == "points"),
        "note": language.phrase("page.change.on_line") if (listed["ends"] == "line").any() else "",
        "terms": terms,
    }
    block.describe(change=about)
    block.add("change_start", ends.iloc[:, 0], decimals)
    block.add("change_end", ends.iloc[:, 1], decimals, near="change_start")
    block.add("moved", rows["label"].isin(change.MOVED))
    reasons = pd.Categorical(rows["why_not"])
    block.add_labels("why_not", relabelled(reasons, lambda why: language.say(change.why_not_words(why))))


def _add_persistence(block: Block, outcome: Outcome, comparison: Comparison, series: pd.DataFrame) -> None:
    def sentences(row: Any) -> str:
        lasting = persistence.persistence_words(row, comparison.indicator, outcome.study.sides)
        trend = Message(f"page.trend.{row.direction}")
        return outcome.language.say(naming.sentences(lasting, trend))

    kind = series.groupby(_COURSE, observed=True, dropna=False, sort=False).ngroup().to_numpy()
    _, first = np.unique(kind, return_index=True)
    texts = np.array(list(map(sentences, series.iloc[first].itertuples())), dtype=object)
    block.add_labels("persistence", pd.Series(texts[kind], series["cell"]).reindex(outcome.panel.cells.index))


def _add_spikes(block: Block, outcome: Outcome, spikes: pd.DataFrame) -> None:
    """A spike is a cell with the ratio that the years around it would give."""
    expected = spikes.set_index("cell")["expected_ratio"].reindex(outcome.panel.cells.index)
    block.add("expected_ratio", expected, USUAL_DECIMALS)
