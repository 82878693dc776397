"""Print-ready maps, alone or as small multiples, with title, legend and source."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.figures import paper as papers
from subnat_gdi.report.figures.canvas import Canvas
from subnat_gdi.report.figures.drawing import Subject
from subnat_gdi.report.figures.paper import Paper
from subnat_gdi.report.figures.sheet import TALLEST_ALONE, MapSheet
from subnat_gdi.report.opening import opening_cell
from subnat_gdi.report.scales import main_scale, scales_for
from subnat_gdi.text.choices import choose

MOST_PANELS, _MOST_YEARS = 12, 6
# In inches.
_WIDTH, _MARGIN = 7.2, 0.3


def figure(
    outcome: Outcome,
    canvas: Canvas,
    names: list[str],
    years: list[str | None],
    *,
    view: str | None = None,
    group: str | None = None,
    level: str | None = None,
) -> Figure:
    """A map for each indicator and year, under one title.

    Parameters
    ----------
    years
        None stands for an indicator's latest.
    view, group, level
        By default the ratio, for everyone, at the lowest level that has figures.
    """
    if len(names) * len(years) > MOST_PANELS:
        raise InputError(Message("figure.too_many", most=MOST_PANELS, number=len(names) * len(years)))
    subjects = [_subject(outcome, name, year, view, group, level) for name in names for year in years]
    paper = Paper(_WIDTH, outcome.language)
    sheet = MapSheet(outcome, canvas, subjects, paper, _MARGIN)
    top = sheet.maps(sheet.heading(_MARGIN - 0.05) + 0.03, TALLEST_ALONE)
    return paper.finish(sheet.footer(top + 0.08) + _MARGIN - 0.05)


def bare_map(outcome: Outcome, canvas: Canvas, name: str, cell: int, size: tuple[float, float]) -> Figure:
    """One map and its legend, in a cell's year and group. `size` is the most that the map may take."""
    keys, paper = outcome.panel.cells.iloc[cell], Paper(size[0], outcome.language)
    subject = _subject(outcome, name, keys["year"], None, keys["group"], None)
    return paper.finish(MapSheet(outcome, canvas, [subject], paper, 0.02).maps(0, size[1]) + 0.02)


def write_figure(outcome: Outcome, page: Figure, target: object, kind: str) -> None:
    """Write a figure, and warn if it has letters that no installed font can draw."""
    if fonts := papers.save(page, target, kind):
        outcome.notes.warn(Message("figure.install_fonts", fonts=fonts))


def standard_figures(outcome: Outcome) -> dict[str, Figure]:
    """By file name: each indicator's maps, then small multiples across the indicators."""
    canvas, names = Canvas(outcome), [*outcome.comparisons, *outcome.indices]
    if canvas.is_empty:
        return {}
    figures = {title: page for name in names for title, page in _figures_of(outcome, canvas, name)}
    if len(names) > 1:
        figures["maps of indicators"] = figure(outcome, canvas, names[:MOST_PANELS], [None])
    return figures


def _figures_of(outcome: Outcome, canvas: Canvas, name: str) -> Iterator[tuple[str, Figure]]:
    yield f"map {name}", figure(outcome, canvas, [name], [None])
    panel = outcome.panel
    if name in outcome.comparisons and outcome.comparisons[name].indicator.unit == "%":
        yield f"map {name} gap", figure(outcome, canvas, [name], [None], view="gap")
    known = np.unique(panel.cells["year"].cat.codes[main_scale(outcome, name).codes >= 0])
    if len(known) > 1:
        spaced = known[np.unique(np.linspace(0, len(known) - 1, _MOST_YEARS).round().astype(int))]
        yield f"map {name} by year", figure(outcome, canvas, [name], [panel.years[year] for year in spaced])


def _subject(
    outcome: Outcome, name: str, year: str | None, view: str | None, group: str | None, level: str | None
) -> Subject:
    assert outcome.join is not None
    panel = outcome.panel
    if view:
        scales = scales_for(outcome, name)
        scale = scales[choose(view, list(scales), Message("what.view"))]
    else:
        scale = main_scale(outcome, name)
    usual = panel.cells.iloc[opening_cell(outcome, name)]
    year = choose(year, panel.years, Message("what.year")) if year else usual["year"]
    group = choose(group, panel.groups, Message("what.group")) if group else usual["group"]
    layer = panel.years.index(year) * len(panel.groups) + panel.groups.index(group)
    depth = panel.depth_of(level) if level else panel.unit_depth((panel.layer == layer) & (scale.codes >= 0))
    when = list(filter(None, [year if scale.dated else "", group]))
    return Subject(name, scale, layer, min(max(depth, 1), outcome.join.depth), when)
