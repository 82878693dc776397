"""report.html: the story, the map, the charts and the table, in one file."""

from typing import Any

from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.messages import Message
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.credits import unmapped
from subnat_gdi.report.editor import story_of
from subnat_gdi.report.page import payload, targeting
from subnat_gdi.report.page.pages import whole_page
from subnat_gdi.report.sentences.plan import reach_lines
from subnat_gdi.report.story import Story
from subnat_gdi.version import __version__


def report(outcome: Outcome) -> str:
    """The whole page, in the study's language."""
    story, names = story_of(outcome), payload.measure_names(outcome)
    data = payload.blocks(outcome, "report.js", payload.opening_state(outcome), names, with_sections=True)
    plan = None
    if shown := _plan_to_show(outcome, story):
        slider = targeting.slider_of(shown)
        data["plan"], plan = (
            targeting.plan_block(outcome, shown, slider),
            _plan_parts(outcome, story, shown, slider),
        )
    return whole_page(
        outcome,
        "report",
        data,
        ["map", "charts", "report", "narrow", "print"],
        story=story,
        title=outcome.study.title or story.headline,
        own_title=outcome.study.title,
        disclaimer=outcome.disclaimer,
        headings=_headings(outcome, story, bool(plan)),
        plan=plan,
        unmapped=unmapped(outcome, story.subject.place),
        version=__version__,
    )


def _plan_to_show(outcome: Outcome, story: Story) -> Plan | None:
    """The plan that the study asked for or, with none, a shortlist to offer, if any place is in need."""
    if outcome.plan:
        return None if outcome.plan.ranking.empty else outcome.plan
    comparison = outcome.comparisons.get(story.subject.name)
    if comparison and not comparison.indicator.names_sides:
        return None
    return outcome.plan_for(story.subject.name)


def _plan_parts(outcome: Outcome, story: Story, plan: Plan, slider: targeting.Slider) -> dict[str, Any]:
    is_asked = plan is outcome.plan
    recommendation, *notes = story.lines("plan") if is_asked else ["", *plan.notes]
    # The reach of each budget, the study's included, is said beside the slider.
    reach = (
        reach_lines(outcome, plan, plan.allocation.people_reached, plan.allocation.need_covered)
        if plan.allocation
        else []
    )
    return {
        "is_asked": is_asked,
        "subject": targeting.plan_subject(outcome, plan),
        "recommendation": recommendation,
        "notes": [line for line in notes if line not in reach],
        "slider": slider,
    }


def _headings(outcome: Outcome, story: Story, has_places_to_plan_for: bool) -> dict[str, Message]:
    """The sections by their ids, in order. The scripts hide one in any view where it has nothing to say."""
    sections = {
        "plan": ("page.heading.plan", outcome.plan and has_places_to_plan_for),
        "decision": ("page.heading.plan", outcome.plan and not has_places_to_plan_for),
        "behind": ("page.heading.widest", True),
        "found": (
            "page.heading.found",
            story.findings or story.lines("parts") or story.lines("places"),
        ),
        "change": ("page.heading.change", len(list(filter(None, outcome.panel.years))) > 1),
        "overview": ("page.heading.overview", story.other_names),
        "sure": ("page.heading.sure", True),
        "places": ("page.heading.table", True),
        "method": ("page.heading.method", True),
    }
    headings = {key: Message(code) for key, (code, is_there) in sections.items() if is_there}
    return headings | ({"found": story.question} if "found" in headings and not story.findings else {})
