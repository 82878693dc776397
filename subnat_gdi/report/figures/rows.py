"""Charts with a row for each place: its rank and gap, or the two sides' figures."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from subnat_gdi.arrays import Array
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.figures.axes import SIDE_LOOKS, TEXT, number_axis, side_keys
from subnat_gdi.report.figures.heading import MEASURE
from subnat_gdi.report.figures.legends import Legend
from subnat_gdi.report.figures.paper import INK, RULE, Paper, drawable, text_width, wrap
from subnat_gdi.report.figures.topic import Topic, firm_units
from subnat_gdi.report.scales import PARITY
from subnat_gdi.report.scales.opening import is_in_percent
from subnat_gdi.report.scales.schemes import percent_words

MOST_PLACES = 30
# In inches.
_ROW, _WIDEST_NAME = 0.16, 2.4


def ranks_of(outcome: Outcome, topic: Topic) -> pd.DataFrame | None:
    """The ranks of the places in need, worst first, for the plan's side or else the one more often behind."""
    ranks = outcome.findings.priorities.get(topic.name)
    if ranks is None:
        return None
    is_in_need = ranks["ranked_for"].notna() & (ranks["outside_band"] | (ranks["ranked_on"] == "level"))
    ranks = ranks[is_in_need & ranks["cell"].isin(topic.units)]
    if ranks.empty:
        return None
    side, plan = ranks["ranked_for"].mode()[0], outcome.plan
    if plan and topic.name in plan.weights and (ranks["ranked_for"] == plan.side).any():
        side = plan.side
    return ranks[ranks["ranked_for"] == side].sort_values("rank", kind="stable")


@dataclass(frozen=True)
class RowChart:
    """Each method that draws is given where its part starts, and returns where it ends."""

    outcome: Outcome
    topic: Topic
    ranks: pd.DataFrame | None
    paper: Paper
    margin: float

    @property
    def cells(self) -> Array:
        """The worst places, then the rest if all fit; or, with no ranks, those at the two ends."""
        cells, values = firm_units(self.outcome, self.topic), self.topic.scale.values
        assert values is not None
        cells = cells[np.argsort(values[cells], kind="stable")]
        if self.ranks is not None:
            ranked = self.ranks["cell"].to_numpy()
            rest = cells[~np.isin(cells, ranked)]
            rest = rest[np.argsort(np.abs(values[rest] - values[ranked[0]]), kind="stable")]
            return np.append(ranked, rest) if len(cells) <= MOST_PLACES else ranked[:MOST_PLACES]
        return (
            cells
            if len(cells) <= MOST_PLACES
            else np.append(cells[: MOST_PLACES // 2], cells[-MOST_PLACES // 2 :])
        )

    def gaps(self, top: float) -> float:
        """A dot for each place, in the colour that a map would give it."""
        scale, cells, comparison = self.topic.scale, self.cells, self.outcome.comparisons.get(self.topic.name)
        assert scale.values is not None
        has_ranges = self.ranks is not None and self.ranks["rank_low"].notna().any()
        notes = [scale.benchmark, Message("figure.rank_ranges") if has_ranges else ""]
        top = self._legend.classes(scale, scale.codes[cells], self._introduce(scale.title, notes, top)) + 0.1
        axes, rows = self._axes(cells, self._rank_words(), top), np.arange(len(cells))
        fills = np.take(scale.colours, scale.codes[cells])
        axes.scatter(scale.values[cells], rows, s=30, c=fills, edgecolors=INK, linewidths=0.5, zorder=3)
        if comparison and scale.key == "ratio":
            axes.axvspan(*comparison.band, color=PARITY, zorder=0)
            axes.axvline(1, color=RULE, linewidth=0.6)
            # A very wide interval runs off the chart, rather than squeeze the dots together.
            axes.margins(x=0.12)
            axes.set_xlim(max(axes.get_xlim()[0], 0), axes.get_xlim()[1])
            low, high = (end[cells] / comparison.centre[cells] for end in (comparison.low, comparison.high))
            axes.hlines(rows, low, high, color=RULE, linewidth=1)
        else:
            axes.axvline(50 if scale.key == "share" else 0, color=RULE, linewidth=0.6)
        bottom = self._finish(axes, len(cells), top)
        if scale.key == "ratio" and is_in_percent(self.outcome, self.topic.name):
            say = self.paper.language.say
            axes.xaxis.set_major_formatter(lambda ratio, _: say(percent_words(round(ratio, 6))))
        return bottom

    def sides(self, top: float) -> float:
        """Two joined dots for each place, after those of the whole."""
        comparison, whole, cells = self.outcome.comparisons[self.topic.name], self.topic.cell, self.cells
        if whole >= 0 and np.isfinite(comparison.ratio[whole]):
            cells = np.append(whole, cells)
        unit = comparison.indicator.unit
        title: Words = Message("figure.each_side")
        title = Message("name.dated", what=title, details=[unit]) if unit else title
        top = self._legend.keys(side_keys(self.outcome), self._introduce(title, [], top)) + 0.1
        axes, rows = self._axes(cells, [], top), np.arange(len(cells))
        axes.hlines(
            rows, comparison.female.value[cells], comparison.male.value[cells], color=RULE, linewidth=1
        )
        for side in SEXES:
            axes.plot(comparison.of(side).value[cells], rows, linestyle="none", zorder=3, **SIDE_LOOKS[side])
        return self._finish(axes, len(cells), top)

    @property
    def _legend(self) -> Legend:
        return Legend(self.paper, self.margin, self.paper.width - 2 * self.margin, TEXT)

    def _introduce(self, title: Words, notes: list[Words], top: float) -> float:
        """What is measured, and which places are shown if some are not."""
        total, shown = len(self.topic.units), len(self.cells)
        if shown < total:
            code = "figure.first_places" if self.ranks is not None else "figure.end_places"
            places = counted(total, self.outcome.panel.nouns[self.topic.depth])
            notes = [Message(code, shown=shown, places=places), *notes]
        for words in (title, Message("story.sentences", sentences=notes)):
            top = self.paper.write(words, self.margin, top, self._legend.width, MEASURE)
        return top + 0.05

    def _rank_words(self) -> list[Words]:
        if self.ranks is None:
            return []
        return [
            Message("name.rank_with_range", rank=rank, low=low, high=high)
            if low < high
            else Message("name.whole", value=rank)
            for rank, low, high in self.ranks[["rank", "rank_low", "rank_high"]].to_numpy(float)[:MOST_PLACES]
        ]

    def _axes(self, cells: Array, ranks: list[Words], top: float) -> Axes:
        """A column of any ranks and one of names, with axes in the room that is left."""
        start, names = (
            self.margin,
            [naming.full_name(self.outcome, one) for one in self.outcome.panel.place[cells]],
        )
        for column in filter(None, (ranks, names)):
            texts = [
                "".join(wrap(drawable(self.paper.language.say(one)), TEXT, _WIDEST_NAME)[:1])
                for one in column
            ]
            for row, text in enumerate(texts):
                self.paper.write(text, start, top + row * _ROW + 0.015, _WIDEST_NAME + 0.01, TEXT)
            start += max(text_width(text, TEXT) for text in texts) + 0.15
        return self.paper.axes(start, top, self.paper.width - self.margin - start - 0.1, len(cells) * _ROW)

    def _finish(self, axes: Axes, rows: int, top: float) -> float:
        axes.set(ylim=(rows - 0.5, -0.5))
        axes.set_yticks(range(rows), [])
        number_axis(axes, axes.xaxis, self.outcome.language)
        return top + rows * _ROW + 0.22
