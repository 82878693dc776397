"""Figures as PNG, for a document that has its own title and sources. With nothing to show, no bytes."""

import io

from matplotlib.figure import Figure

from subnat_gdi.outcome import Outcome
from subnat_gdi.report.figures import gaps, maps
from subnat_gdi.report.figures.canvas import Canvas

_WIDTH = 6.6


def map_picture(outcome: Outcome, name: str, cell: int, height: float) -> bytes:
    """The cell's place, in its year and group. `height` is the map's greatest, in inches."""
    canvas = Canvas(outcome, outcome.panel.place[cell])
    if canvas.is_empty:
        return b""
    return _png(outcome, maps.bare_map(outcome, canvas, name, cell, (_WIDTH, height)))


def chart_picture(outcome: Outcome, name: str) -> bytes:
    cells = gaps.charted_cells(outcome, name)
    return _png(outcome, gaps.dot_chart(outcome, name, cells, _WIDTH)) if len(cells) else b""


def _png(outcome: Outcome, page: Figure) -> bytes:
    image = io.BytesIO()
    maps.write_figure(outcome, page, image, "png")
    return image.getvalue()
