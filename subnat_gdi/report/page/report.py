"""report.html: the findings, the map, the charts and the table, in one file."""

from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from subnat_gdi.findings import verdicts
from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.messages import Message
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import sections, story
from subnat_gdi.report.credits import credits, parity_bands
from subnat_gdi.report.opening import findings, lead_indicator, opening_cell
from subnat_gdi.report.page import payload, scripts, targeting
from subnat_gdi.report.plan import allocation_line
from subnat_gdi.version import __version__

MOST_FINDINGS = 150
_MOST_UNJOINED = 500
_ENTRY = "report.js"


def report(outcome: Outcome) -> str:
    """The whole page, in the study's language."""
    ranked = findings(outcome)
    shown = ranked[:MOST_FINDINGS]
    lead = lead_indicator(outcome, ranked)
    start = payload.view_of(
        outcome, lead, shown["cell"].iloc[0] if len(shown) else opening_cell(outcome, lead)
    )
    # Over a base map, every shape must stay where it is.
    data = payload.blocks(outcome, _ENTRY, start, shown, with_insets=not outcome.study.output.basemap)
    plan = outcome.plan or outcome.plan_for(lead)
    if plan is not None and plan.ranking.empty:
        plan = None
    if plan:
        data["plan"] = targeting.plan_block(outcome, plan)
    return _template(outcome).render(
        **_top(outcome, ranked, lead),
        **_findings(outcome, ranked, shown),
        **_notes(outcome),
        plan=_plan(outcome, plan) if plan else None,
        has_change=len(list(filter(None, outcome.panel.years))) > 1,
        has_overview=len(outcome.comparisons) + len(outcome.indices) > 1,
        map=_map_parts(outcome) if "shapes" in data else None,
        styles=Markup(scripts.styles("map", "charts", "report", "narrow", "print")),
        import_map=Markup(scripts.import_map(_ENTRY)),
        modules=[scripts.PREFIX + path for path in scripts.modules(_ENTRY)],
        data=Markup(payload.data_tags("report", data)),
    )


def _template(outcome: Outcome) -> Any:
    """A message in a template is said in the study's language, and then escaped."""
    language = outcome.language
    pages = Environment(
        loader=FileSystemLoader(scripts.FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: language.say(value) if isinstance(value, Message) else value,
    )
    pages.globals.update(
        phrase=language.phrase, tag=scripts.language_tag(language), direction=language.direction
    )
    return pages.get_template("report.html")


def _top(outcome: Outcome, ranked: pd.DataFrame, lead: str) -> dict[str, Any]:
    headline, overview = story.headline(outcome, ranked), story.overview(outcome, lead)
    return {
        "title": outcome.title,
        "has_own_title": bool(outcome.study.title),
        "disclaimer": outcome.disclaimer,
        "headline": headline,
        "overview": overview if overview != headline else "",
    }


def _findings(outcome: Outcome, ranked: pd.DataFrame, shown: pd.DataFrame) -> dict[str, Any]:
    cards = [
        {
            "kind": verdicts.title(str(row.verdict)),
            "flag": row.flag,
            "tested": row.evidence == verdicts.TESTED,
            "summary": summary,
            "amounts": story.hidden_amounts(outcome, row),
        }
        for row, summary in zip(shown.itertuples(), outcome.audit_summaries(shown), strict=True)
    ]
    return {
        "findings": cards,
        "has_more_findings": len(ranked) > len(shown),
        "tally": story.tally(ranked) if cards else story.no_findings(outcome),
    }


def _plan(outcome: Outcome, plan: Plan) -> dict[str, Any]:
    people = outcome.study.sides.people(plan.side) if plan.side else ""
    subject = outcome.language.listing(filter(None, [plan.label, plan.year, plan.group, people]), "commas")
    notes = list(filter(None, [allocation_line(outcome, plan), *plan.notes]))
    return {"subject": subject, "control": targeting.control_of(plan), "notes": notes}


def _notes(outcome: Outcome) -> dict[str, Any]:
    join = outcome.join
    unjoined = (
        pd.concat([join.unjoined_units[:_MOST_UNJOINED], join.unjoined_polygons[:_MOST_UNJOINED]])
        if join
        else pd.DataFrame()
    )
    return {
        "credits": credits(outcome),
        "bands": parity_bands(outcome),
        "false_alarm": outcome.study.thresholds.false_alarm,
        "join_lines": sections.join_lines(outcome),
        "unjoined": unjoined.to_dict("records"),
        "published": sections.reconciliation_lines(outcome),
        "clusters": sections.cluster_lines(outcome),
        "gdi": sections.gdi_lines(outcome),
        "notes": outcome.notes,
        "version": __version__,
    }


def _map_parts(outcome: Outcome) -> dict[str, Any]:
    """folium's own element and script for the map. Its head is left out, since that fills the window."""
    from subnat_gdi.report.page.web_map import OfflineMap, leaflet

    chart = OfflineMap(outcome)
    figure: Any = chart.get_root()
    figure.render()
    return {
        "name": chart.get_name(),
        "element": Markup(figure.html.render()),
        "script": Markup(figure.script.render()),
        "leaflet_js": Markup(leaflet("leaflet.js")),
        "leaflet_css": Markup(leaflet("leaflet.css")),
    }
