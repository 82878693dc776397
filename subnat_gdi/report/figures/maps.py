"""Print-ready maps, alone or as small multiples, with title, legend and source."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from matplotlib.figure import Figure

from subnat_gdi.errors import InputError
from subnat_gdi.findings.planning.subject import by_importance
from subnat_gdi.messages import Message
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.credits import unmapped
from subnat_gdi.report.editor import story_of
from subnat_gdi.report.figures import heading
from subnat_gdi.report.figures import paper as papers
from subnat_gdi.report.figures.canvas import Canvas
from subnat_gdi.report.figures.map_layout import TALLEST_ALONE, MapSheet
from subnat_gdi.report.figures.paper import Paper
from subnat_gdi.report.figures.topic import topic_of
from subnat_gdi.report.scales import main_scale
from subnat_gdi.report.scales.plan import PLAN

MOST_PANELS, _MOST_YEARS = 12, 6
_USUAL = (None,)


def figure(
    outcome: Outcome,
    canvas: Canvas,
    names: Sequence[str],
    years: Sequence[str | None] = _USUAL,
    views: Sequence[str | None] = _USUAL,
    *,
    group: str | None = None,
    level: str | None = None,
) -> Figure:
    """A map for each indicator, year and view, under one title. None is `topic_of`'s default."""
    panels = list(product(names, years, views))
    if len(panels) > MOST_PANELS:
        raise InputError(Message("figure.too_many", most=MOST_PANELS, number=len(panels)))
    topics = [
        topic_of(
            outcome, name, canvas.within, year=year, view=view, group=group, level=level, deepest=canvas.depth
        )
        for name, year, view in panels
    ]
    paper, first, is_alone = Paper(heading.WIDTH, outcome.language), topics[0], len(topics) == 1
    message, subject = heading.titles_of(outcome, first) if is_alone else ("", "")
    if not is_alone and len(names) == 1:
        subject = heading.subject_line(outcome, first, [])
    sheet = MapSheet(outcome, canvas, topics, paper, heading.MARGIN)
    top = sheet.maps(heading.write_heading(outcome, paper, message, subject), TALLEST_ALONE)
    notes = [*sheet.notes(), unmapped(outcome, first.within) if first.scale.key != PLAN else ""]
    return paper.finish(
        heading.write_footer(outcome, paper, list(names), list(filter(None, notes)), top + 0.08)
    )


def bare_map(
    outcome: Outcome, canvas: Canvas, name: str, cell: int, view: str | None, size: tuple[float, float]
) -> Figure:
    """One map and its legend, in a cell's year and group. `size` is the most that the map takes."""
    (year, group), paper = outcome.panel.cells.iloc[cell][["year", "group"]], Paper(size[0], outcome.language)
    topic = topic_of(outcome, name, canvas.within, year=year, view=view, group=group, deepest=canvas.depth)
    return paper.finish(MapSheet(outcome, canvas, [topic], paper, 0.02).maps(0, size[1]) + 0.02)


def write_figure(outcome: Outcome, page: Figure, target: object, kind: str) -> None:
    """Write a figure, and warn if it has letters that no installed font can draw."""
    if fonts := papers.save(page, target, kind):
        outcome.notes.warn(Message("figure.install_fonts", fonts=fonts))


def standard_figures(outcome: Outcome) -> dict[str, Figure]:
    """By file name: each indicator's maps, small multiples across the indicators, and the plan's map."""
    canvas, subject = Canvas(outcome, outcome.evidence.within), story_of(outcome).subject.name
    if canvas.is_empty:
        return {}
    names = list(
        dict.fromkeys([subject, *by_importance(outcome.comparisons, outcome.panel), *outcome.indices])
    )
    figures = {title: page for name in names for title, page in _figures_of(outcome, canvas, name)}
    if len(names) > 1:
        figures["maps of indicators"] = figure(outcome, canvas, names[:MOST_PANELS])
    if outcome.plan and len(outcome.plan.ranking):
        plain = Canvas(outcome, canvas.within, with_zooms=False)
        figures["map of the plan"] = figure(outcome, plain, [subject], views=[PLAN])
    return figures


def _figures_of(outcome: Outcome, canvas: Canvas, name: str) -> Iterator[tuple[str, Figure]]:
    yield f"map {name}", figure(outcome, canvas, [name])
    panel, scale, comparison = outcome.panel, main_scale(outcome, name), outcome.comparisons.get(name)
    if comparison and scale.key != "ratio":
        yield f"map {name} ratio", figure(outcome, canvas, [name], views=["ratio"])
    if comparison and comparison.indicator.unit == "%" and comparison.indicator.meaning.form != "ratio":
        yield f"map {name} gap", figure(outcome, canvas, [name], views=["gap"])
    known = np.unique(panel.cells["year"].cat.codes[scale.codes >= 0])
    if len(known) > 1:
        spaced = known[np.unique(np.linspace(0, len(known) - 1, _MOST_YEARS).round().astype(int))]
        yield f"map {name} by year", figure(outcome, canvas, [name], [panel.years[year] for year in spaced])
