"""report.html: the findings, the map and the table, in one file."""

from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings.verdicts import TESTED, TITLES
from subnat_gdi.messages.terms import band_text, counted
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import story
from subnat_gdi.report.page import payload
from subnat_gdi.report.page.web_map import MAP_SCRIPTS, PAGE, OfflineMap, assets, data_tags, leaflet
from subnat_gdi.report.sections import join_lines, sections
from subnat_gdi.version import __version__

MOST_FINDINGS = 150
_MOST_UNJOINED = 500
_REPORT_SCRIPTS = (*MAP_SCRIPTS, "chart", "panel", "table", "search", "report")


def render(template: str, outcome: Outcome, **values: Any) -> str:
    pages = Environment(
        loader=FileSystemLoader([PAGE, PAGE.parents[1] / "templates"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    limits = outcome.study.thresholds
    bands = []
    if outcome.has_gpi:
        bands.append(f"{band_text(limits.band)} for a single indicator")
    if GDI in outcome.comparisons:
        bands.append(f"{band_text(limits.gdi_band)} for the development index")
    return pages.get_template(template).render(
        title=outcome.title,
        invented=outcome.disclaimer,
        credits=story.credits(outcome),
        bands=" and ".join(bands),
        sides=outcome.study.sides,
        version=__version__,
        **values,
    )


def report(outcome: Outcome) -> str:
    ranked = story.findings(outcome)
    shown, flags = ranked[:MOST_FINDINGS], int(ranked["flag"].sum())
    first = shown["indicator"].iloc[0] if len(shown) else next(iter(outcome.comparisons or outcome.indices))
    start = payload.view_of(
        outcome, first, shown["cell"].iloc[0] if len(shown) else story.opening_cell(outcome, first)
    )
    data = payload.blocks(outcome, start, shown)
    joined, topics = outcome.join, sections(outcome)
    return render(
        "report.html",
        outcome,
        headline=story.headline(outcome, ranked),
        overview=story.overview(outcome, first),
        tally=f"{counted(flags, 'flags')} and {counted(len(ranked) - flags, 'notices')}",
        findings=[_card(outcome, row) for row in shown.itertuples()],
        findings_left=len(ranked) - len(shown),
        no_findings=story.no_findings(outcome),
        sections=topics,
        aside_sections=[] if len(shown) else [name for name in ("Widest gaps", "Change") if name in topics],
        join_lines=join_lines(outcome),
        unjoined_units=joined.unjoined_units[:_MOST_UNJOINED].to_dict("records") if joined else [],
        unjoined_polygons=joined.unjoined_polygons[:_MOST_UNJOINED].to_dict("records") if joined else [],
        warnings=outcome.notes.warnings,
        assumptions=outcome.notes.assumptions,
        remarks=outcome.notes.remarks,
        false_alarm=f"{outcome.study.thresholds.false_alarm:.0%}",
        styles=Markup(assets(("map", "report"), "css")),
        scripts=Markup(assets(_REPORT_SCRIPTS, "js")),
        data=Markup(data_tags("report", data)),
        map=_map_parts(outcome) if data[1] else None,
    )


def _card(outcome: Outcome, row: Any) -> dict[str, Any]:
    return {
        "kind": TITLES[row.verdict],
        "flag": row.flag,
        "tested": row.evidence == TESTED,
        "summary": row.summary,
        "amounts": story.hidden_amounts(outcome, row),
    }


def _map_parts(outcome: Outcome) -> dict[str, Any]:
    """folium's own element and script for the map. Its head is left out, since that fills the window."""
    chart = OfflineMap(outcome.study.output.basemap)
    figure: Any = chart.get_root()
    figure.render()
    return {
        "name": chart.get_name(),
        "element": Markup(figure.html.render()),
        "script": Markup(figure.script.render()),
        "leaflet_js": Markup(leaflet("leaflet.js")),
        "leaflet_css": Markup(leaflet("leaflet.css")),
    }
