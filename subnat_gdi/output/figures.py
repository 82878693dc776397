"""Print-ready maps, alone or as small multiples, with title, legend and source."""

import textwrap
import warnings
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from subnat_gdi.errors import InputError
from subnat_gdi.outcome import Outcome
from subnat_gdi.output import story
from subnat_gdi.output.drawing import FLAGGED, HATCHES, INK, Canvas
from subnat_gdi.output.scales import NO_DATA, Scale, scales_for
from subnat_gdi.panel import choose
from subnat_gdi.wording import capitalised, counted

# Names such as $x^2$ are text, not mathematics.
_STYLE: Any = {
    "text.parse_math": False,
    "text.color": INK,
    "hatch.linewidth": 0.45,
    "svg.hashsalt": "subnat-gdi",
    "pdf.fonttype": 42,
}
_WIDTH, _MARGIN, _MUTED = 7.2, 0.3, "#596070"
MOST_PANELS = 12


@dataclass(frozen=True)
class _Map:
    name: str
    caption: str
    scale: Scale
    layer: int
    depth: int


def _plan(
    outcome: Outcome, name: str, year: str | None, view: str | None, group: str | None, level: str | None
) -> _Map:
    assert outcome.join is not None
    panel, scales = outcome.panel, scales_for(outcome, name)
    scale = scales[choose(view, list(scales), "view")] if view else next(iter(scales.values()))
    usual = panel.cells.iloc[story.opening_cell(outcome, name)]
    year = choose(year, panel.years, "year") if year else usual["year"]
    group = choose(group, panel.groups, "group") if group else usual["group"]
    layer = panel.years.index(year) * len(panel.groups) + panel.groups.index(group)
    depth = panel.depth_of(level) if level else panel.unit_depth((panel.layer == layer) & (scale.codes >= 0))
    return _Map(
        name, ", ".join(filter(None, [year, group])), scale, layer, min(max(depth, 1), outcome.join.depth)
    )


def figure(
    outcome: Outcome,
    canvas: Canvas,
    names: list[str],
    years: list[str | None],
    *,
    view: str | None = None,
    group: str | None = None,
    level: str | None = None,
    bare: bool = False,
) -> Figure:
    """A map for each indicator and year. A `bare` one has no title or source, for a page that has its own."""
    maps = [_plan(outcome, name, year, view, group, level) for name in names for year in years]
    if len(maps) > MOST_PANELS:
        raise InputError(
            f"A figure holds up to {MOST_PANELS} maps, not {len(maps)}. Choose fewer indicators or years."
        )
    one_legend = all(
        (m.scale.colours, m.scale.labels) == (maps[0].scale.colours, maps[0].scale.labels) for m in maps
    )
    columns = (
        1 if len(maps) == 1 else 2 if len(maps) in (2, 4) or not one_legend or canvas.aspect < 0.6 else 3
    )
    rows, cell_width = -(-len(maps) // columns), (_WIDTH - 2 * _MARGIN) / columns
    map_height = min(cell_width * canvas.aspect, 3.2 if bare else 6.4 if rows == 1 else 2.9)
    caption_height, legend_height = (
        0.42 * (len(maps) > 1),
        0.62 if maps[0].scale.edges else 0.3 + 0.2 * (-(-len(maps[0].scale.labels) // 3)),
    )
    row_height = caption_height + map_height + (0 if one_legend else legend_height) + 0.1

    subject = outcome.label(names[0]) if len(names) == 1 else outcome.title
    when = {m.caption for m in maps}
    title = textwrap.wrap(
        ", ".join(filter(None, [subject, *(when if len(when) == 1 and len(names) == 1 else [])])), 58
    )
    detail = (
        maps[0].scale.title
        if one_legend
        else "The two sides compared"
        if view in (None, "ratio")
        else maps[0].scale.name
    )
    context = [outcome.title] * bool(outcome.study.title and len(names) == 1)
    subtitle = textwrap.wrap(". ".join([*context, f"{detail}, for {outcome.panel.nouns[maps[0].depth]}"]), 95)
    remote = [f"Not shown: {counted(canvas.left_out, 'remote areas')}."] * bool(canvas.left_out)
    footer = textwrap.wrap(" ".join([*story.credits(outcome), *remote, "Equal-area projection."]), 128)
    if bare:
        title, footer, subtitle = [], [], textwrap.wrap(f"{subject}: {detail[:1].lower()}{detail[1:]}", 95)
    head = _MARGIN * (not bare) + 0.27 * len(title) + 0.19 * len(subtitle) + 0.12
    height = (
        head + rows * row_height + legend_height * one_legend + 0.3 + 0.135 * len(footer) + 0.25 * (not bare)
    )

    with mpl.rc_context(_STYLE):
        page = Figure((_WIDTH, height), facecolor="white")

        def box(left: float, top: float, width: float, tall: float) -> Any:
            return page.add_axes((left / _WIDTH, 1 - (top + tall) / height, width / _WIDTH, tall / height))

        def write(lines: list[str], left: float, top: float, **style: Any) -> None:
            page.text(left / _WIDTH, 1 - top / height, "\n".join(lines), va="top", **style)

        write(title, _MARGIN, _MARGIN, size=14, weight="bold")
        write(subtitle, _MARGIN, head - 0.1 - 0.19 * len(subtitle), size=9, color=_MUTED)
        used: set[str] = set()
        for number, one in enumerate(maps):
            left, top = _MARGIN + number % columns * cell_width, head + number // columns * row_height
            if len(maps) > 1:
                caption = ", ".join(filter(None, [outcome.label(one.name) * (len(names) > 1), one.caption]))
                write(
                    textwrap.wrap(caption, round(cell_width * 12), max_lines=2),
                    left,
                    top + 0.08,
                    size=8.5,
                    weight="bold",
                )
            used |= canvas.draw(
                box(left, top + caption_height, cell_width - 0.08, map_height),
                one.name,
                one.scale,
                one.layer,
                one.depth,
            )
            if not one_legend:
                _legend(
                    box(left + 0.05, top + caption_height + map_height, cell_width - 0.3, legend_height),
                    one.scale,
                    6,
                )
        bottom = head + rows * row_height
        if one_legend:
            _legend(
                box(_MARGIN, bottom, 4.6 if maps[0].scale.edges else 6.6, legend_height), maps[0].scale, 8
            )
            bottom += legend_height
        _keys(box(_MARGIN, bottom, _WIDTH - 2 * _MARGIN, 0.25), _mark_patches(used), 4, 8)
        write(footer, _MARGIN, bottom + 0.36, size=6.8, color=_MUTED, linespacing=1.35)
    return page


def _legend(axes: Any, scale: Scale, size: float) -> None:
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


def _mark_patches(used: set[str]) -> list[Patch]:
    patches = [
        Patch(fc=NO_DATA, ec="#7d828a", lw=0.3, label="No data"),
        *(Patch(fc="white", ec=INK, lw=0.3, hatch=hatch, label=label) for label, hatch in HATCHES.items()),
        Patch(fc="white", ec=INK, lw=1.3, label=FLAGGED),
    ]
    return [patch for patch in patches if patch.get_label() in used]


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


def save(page: Figure, target: Any, kind: str) -> bool:
    """Returns whether the font had every letter."""
    undated = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}[kind]
    with mpl.rc_context(_STYLE), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        page.savefig(target, format=kind, dpi=250, metadata=undated)
    return not any("missing from font" in str(warning.message) for warning in caught)


def standard_figures(outcome: Outcome) -> dict[str, Figure]:
    """A map of each indicator, then small multiples across its years and across the indicators."""
    canvas, panel, names = Canvas(outcome), outcome.panel, [*outcome.comparisons, *outcome.indices]
    figures = {}
    for name in names if not canvas.is_empty else []:
        figures[f"map {name}"] = figure(outcome, canvas, [name], [None])
        known = np.unique(
            panel.cells["year"].cat.codes[next(iter(scales_for(outcome, name).values())).codes >= 0]
        )
        if len(known) > 1:
            spaced = known[np.unique(np.linspace(0, len(known) - 1, 6).round().astype(int))]
            figures[f"map {name} by year"] = figure(
                outcome, canvas, [name], [panel.years[year] for year in spaced]
            )
    if len(names) > 1 and figures:
        figures["maps of indicators"] = figure(outcome, canvas, names[:MOST_PANELS], [None])
    return figures
