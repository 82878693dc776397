"""embed.html: the story's map alone, for a frame in another page."""

from subnat_gdi.outcome import Outcome
from subnat_gdi.report.credits import unmapped
from subnat_gdi.report.editor import story_of
from subnat_gdi.report.page import payload
from subnat_gdi.report.page.pages import whole_page


def embed(outcome: Outcome) -> str:
    """The whole page. The run must have a map."""
    story = story_of(outcome)
    data = payload.blocks(outcome, "embed.js", payload.opening_state(outcome), [story.subject.name])
    return whole_page(
        outcome,
        "embed",
        data,
        ["map", "embed"],
        title=outcome.study.title or story.headline,
        headline=story.headline,
        unmapped=unmapped(outcome, story.subject.place),
    )
