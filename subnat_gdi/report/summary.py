"""A run on one screen of plain text, ending with a paragraph that could be printed."""

from collections.abc import Iterable, Sequence

from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.messages import Language, Message, Words
from subnat_gdi.messages.terms import counted
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.credits import coarser_map
from subnat_gdi.report.editor import story_of
from subnat_gdi.report.sentences.plan import chosen_line
from subnat_gdi.report.sentences.sureness import totals_that_disagree
from subnat_gdi.report.story import Section

_TABLES_SHOWN, _OTHERS_SHOWN = 3, 4
_SCREEN_COLUMNS, _SCREEN_LINES = 100, 30


def summary(outcome: Outcome) -> str:
    """What the command prints: what was read, what to do next, and the story.

    Where labels are long, fewer of the other indicators are given, so that it fits a screen.
    """
    for others in range(_OTHERS_SHOWN, 0, -1):
        text = _summary(outcome, others)
        if sum(len(line) // _SCREEN_COLUMNS + 1 for line in text.splitlines()) <= _SCREEN_LINES:
            break
    return text


def _summary(outcome: Outcome, others: int) -> str:
    read = shortened([layout.summary for layout in outcome.panel.layouts if layout.summary], _TABLES_SHOWN)
    story = story_of(outcome)
    notes = [
        outcome.disclaimer,
        *read,
        totals_that_disagree(outcome, story.subject, [story.subject.name, *story.other_names]),
        _unjoined(outcome),
        coarser_map(outcome),
        *_directions(outcome, others),
        *_next_steps(outcome),
    ]
    opening = "\n".join(outcome.language.say(line) for line in notes if line)
    return "\n\n".join(filter(None, [opening, findings_text(outcome, others)]))


def findings_text(outcome: Outcome, most_others: int = _OTHERS_SHOWN) -> str:
    """The story alone, with no word of files or flags: its headline, any sections, and its paragraph."""
    language, story = outcome.language, story_of(outcome)
    others = shortened(story.lines("others"), most_others, story.more_others)
    if outcome.plan:
        sections = [Section("plan", _plan_lines(outcome, outcome.plan))]
    else:
        sections = [
            Section("others", tuple(others)),
            Section("hidden", story.lines("hidden")[:1]),
            Section("change", _as_one(story.lines("change"))),
        ]
    blocks = [text_block(language, section.heading, section.lines) for section in sections if section.lines]
    headline = [language.say(story.headline)] if blocks else []
    return "\n\n".join([*headline, *blocks, language.say(story.paragraph)])


def text_block(language: Language, heading: Words, lines: Iterable[Words]) -> str:
    """A heading, with its lines indented under it."""
    indented = ["  " + language.say(line).replace("\n", "\n  ") for line in lines]
    return "\n".join([language.say(heading), *indented])


def shortened(lines: Sequence[Words], most: int, left_off: int = 0) -> list[Words]:
    """The first lines, and how many more there are, with those already `left_off`."""
    shown = list(lines[:most])
    more = len(lines) - len(shown) + left_off
    return [*shown, Message("summary.more", number=more)] if more and shown else shown


def _as_one(lines: Sequence[Words]) -> tuple[Words, ...]:
    return (naming.sentences(*lines),) if any(lines) else ()


def _plan_lines(outcome: Outcome, plan: Plan) -> tuple[Words, ...]:
    recommendation = _as_one(story_of(outcome).lines("plan"))
    if plan.ranking.empty:
        return recommendation
    return (*recommendation, *_as_one([chosen_line(outcome, plan)]), *_as_one(plan.sureness))


def _unjoined(outcome: Outcome) -> Words:
    lacking = len(outcome.join.unjoined_units) if outcome.join else 0
    if not outcome.join or not lacking:
        return ""
    return Message("summary.unjoined", places=counted(lacking, outcome.panel.nouns[outcome.join.depth]))


def _directions(outcome: Outcome, others: int) -> list[Words]:
    """The directions of the measures shown that the user did not state, so that a wrong one is seen."""
    story = story_of(outcome)
    shown = [
        story.subject.name,
        *story.other_names[: 0 if outcome.plan else others + bool(story.example)],
    ]
    indicators = [outcome.comparisons[name].indicator for name in shown if name in outcome.comparisons]
    names = [one.name for one in indicators if one.has_direction and not one.meaning.is_stated]
    return list(_as_one(naming.directions_by_name(outcome, names)))


def _next_steps(outcome: Outcome) -> list[Words]:
    advice = list(story_of(outcome).advice)
    if outcome.join:
        return advice
    from subnat_gdi.geography.offer import boundary_offer

    return [*advice, boundary_offer(outcome.panel) or ""]
