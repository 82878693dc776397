"""Legends for printed maps."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Message, Words
from subnat_gdi.report.figures.paper import INK, Paper, TextStyle, directed, text_width, wrap
from subnat_gdi.report.scales import NO_DATA, Scale

HATCH: dict[str, Any] = {"edgecolor": INK, "linewidth": 0, "hatch_linewidth": 0.4}
# How each extra mark looks, on the map and in the legend.
MARKS: dict[str, dict[str, Any]] = {
    "no_data": {"facecolor": NO_DATA},
    "unstable": {"facecolor": "none", "hatch": "//////", **HATCH},
    "stand_in": {"facecolor": "none", "hatch": "\\\\\\\\", **HATCH},
    "flagged": {"facecolor": "none", "edgecolor": INK, "linewidth": 1.2},
}
_BAR_HEIGHT, _CLASS_WIDTH, _KEY_WIDTH, _KEY_GAP = 0.13, 0.55, 0.2, 0.06
# For each class in use, the left and right of its part of the bar.
_Spans = dict[int, tuple[float, float]]


def mark_keys(used: Collection[str]) -> list[tuple[Words, dict[str, Any]]]:
    return [(Message(f"figure.mark.{mark}"), look) for mark, look in MARKS.items() if mark in used]


@dataclass(frozen=True)
class Legend:
    """The strip of a paper that a legend is drawn in. Each method returns where its drawing ends."""

    paper: Paper
    start: float
    width: float
    style: TextStyle

    def classes(self, scale: Scale, used: Array, top: float, marks: Collection[str] = ()) -> float:
        """Those classes of a scale that the maps use, and then these extra marks."""
        shown = np.unique(used[used >= 0]).tolist()
        if not scale.edges or len(shown) < 2:
            keys = [(scale.labels[code], {"facecolor": scale.colours[code]}) for code in shown]
            return self.keys([*keys, *mark_keys(marks)], top)
        spans = self._spans(scale, shown)
        top = self._arms(scale, spans, top)
        for code, (left, right) in spans.items():
            self.paper.swatch(left, top, right - left, _BAR_HEIGHT, facecolor=scale.colours[code])
        top = self._edges(scale, spans, top + _BAR_HEIGHT + 0.02)
        return self.keys(mark_keys(marks), top + 0.04) if marks else top

    def _spans(self, scale: Scale, shown: list[int]) -> _Spans:
        """Each arm is as wide as its words, if there is room. A space stands for the classes left out."""
        number = max(text_width(edge, self.style) for edge in scale.edges)
        widths = np.full(len(shown), max(_CLASS_WIDTH, number + 0.1))
        if scale.ways:
            ways = np.take(scale.ways, shown)
            words = [text_width(scale.arms[code], self.style) + 0.16 for code in shown]
            widths = np.maximum(widths, words / (ways[:, None] == ways).sum(1))
        spaces = np.append(number / 2 * (shown[0] > 0), (np.diff(shown) > 1) * (number + 0.08))
        widths *= min(1, (self.width - spaces.sum() - number / 2) / widths.sum())
        rights = np.cumsum(widths + spaces)
        rights += self.paper.left(self.start, rights[-1] + number / 2)
        return {
            code: (right - width, right) for code, right, width in zip(shown, rights, widths, strict=True)
        }

    def _arms(self, scale: Scale, spans: _Spans, top: float) -> float:
        """The words over a diverging bar, each above its own classes."""
        if not scale.ways:
            return top
        style, placed = self.style, []
        for _, classes in groupby(spans, scale.ways.__getitem__):
            own = list(classes)
            left, right = spans[own[0]][0], spans[own[-1]][1]
            words = scale.arms[own[0]]
            longest = max(text_width(word, style) for word in words.split())
            placed.append((wrap(words, style, max(right - left - 0.06, longest)), (left + right) / 2))
        rows = max(len(lines) for lines, _ in placed)
        for lines, middle in placed:
            for row, line in enumerate(lines, rows - len(lines)):
                self.paper.put(
                    directed(line, self.paper.language),
                    middle,
                    top + row * style.line_height,
                    style,
                    "center",
                )
        return top + rows * style.line_height + 0.02

    def _edges(self, scale: Scale, spans: _Spans, top: float) -> float:
        """The breaks under a bar, on two rows where they would touch."""
        # A gap's band has no edges in numbers. Where it is not drawn, the arms start from zero.
        has_band = bool(scale.ways) and scale.ways.index(0) in spans
        edges = [edge or ("" if has_band else self.paper.language.number(0)) for edge in scale.edges]
        at = {
            round(x, 6): edges[edge]
            for code, span in spans.items()
            for edge, x in zip((code - 1, code), span, strict=True)
            if 0 <= edge < len(edges) and edges[edge]
        }
        widest = max((text_width(text, self.style) for text in at.values()), default=0)
        is_crowded = bool((np.diff(list(at)) < widest + 0.03).any())
        for number, (x, text) in enumerate(at.items()):
            self.paper.put(
                text, x, top + self.style.line_height * (is_crowded and number % 2), self.style, "center"
            )
        return top + self.style.line_height * (1 + is_crowded)

    def keys(self, keys: Iterable[tuple[Words, dict[str, Any]]], top: float) -> float:
        paper, style, offset, bottom = self.paper, self.style, 0.0, top
        for label, look in keys:
            width = _KEY_WIDTH + _KEY_GAP + text_width(paper.language.say(label), style)
            if offset and offset + width > self.width:
                offset, top = 0, bottom + 0.03
            box = (
                paper.left(self.start + offset, _KEY_WIDTH),
                top + 0.02,
                _KEY_WIDTH,
                style.line_height - 0.04,
            )
            paper.swatch(*box, **look)
            if "hatch" in look:
                paper.swatch(*box, facecolor="none")
            indent = offset + _KEY_WIDTH + _KEY_GAP
            bottom = max(
                bottom, paper.write(label, self.start + indent, top, self.width - indent + 0.01, style)
            )
            offset += width + 0.2
        return bottom
