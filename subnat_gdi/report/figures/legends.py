"""Legends for printed maps."""

from math import ceil
from typing import Any

from matplotlib.patches import Patch, Rectangle

from subnat_gdi.messages.terms import capitalised
from subnat_gdi.report.figures.drawing import FLAGGED, HATCHES, INK
from subnat_gdi.report.scales import NO_DATA, Scale


def legend_height(scale: Scale) -> float:
    """In inches."""
    return 0.62 if scale.edges else 0.3 + 0.2 * ceil(len(scale.labels) / 3)


def draw_legend(axes: Any, scale: Scale, size: float) -> None:
    if not scale.edges:
        patches = [
            Patch(fc=c, ec="#7d828a", lw=0.3, label=text)
            for c, text in zip(scale.colours, scale.labels, strict=True)
        ]
        _keys(axes, patches, 3 if size > 6 else 2, size)
        return
    count = len(scale.colours)
    axes.set(xlim=(0, count), ylim=(0, 1))
    axes.set_axis_off()
    for position, colour in enumerate(scale.colours):
        axes.add_patch(Rectangle((position, 0.36), 1, 0.22, fc=colour, ec="#7d828a", lw=0.3, clip_on=False))
    for position, edge in enumerate(scale.edges, 1):
        axes.text(position, 0.3, edge, ha="center", va="top", size=size - 0.5)
    if scale.ends[0]:
        for x, text, align in (
            (0, f"← {scale.ends[0]}", "left"),
            (count / 2, "Parity", "center"),
            (count, f"{scale.ends[1]} →", "right"),
        ):
            axes.text(x, 0.64, capitalised(text), ha=align, va="bottom", size=size)


def draw_marks(axes: Any, used: set[str]) -> None:
    patches = [
        Patch(fc=NO_DATA, ec="#7d828a", lw=0.3, label="No data"),
        *(Patch(fc="white", ec=INK, lw=0.3, hatch=hatch, label=label) for label, hatch in HATCHES.items()),
        Patch(fc="white", ec=INK, lw=1.3, label=FLAGGED),
    ]
    _keys(axes, [patch for patch in patches if patch.get_label() in used], 4, 8)


def _keys(axes: Any, patches: list[Patch], columns: int, size: float) -> None:
    axes.set_axis_off()
    if patches:
        axes.legend(
            handles=patches,
            ncols=columns,
            loc="center left",
            frameon=False,
            fontsize=size,
            borderpad=0,
            borderaxespad=0,
            handleheight=1.1,
        )
