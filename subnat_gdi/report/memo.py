"""The memo: a plan's recommendation or, with no plan, whether the overall figure holds."""

from pathlib import Path

from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import AREAS, plural
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import document, naming, plan_tables, printed_tables
from subnat_gdi.report.credits import assumptions, credits, method_lines
from subnat_gdi.report.document import Paragraph, Part, headed, paragraph, section
from subnat_gdi.report.editor import story_of
from subnat_gdi.report.sentences.changes import change_basis
from subnat_gdi.report.sentences.plan import chosen_places, largest_sums
from subnat_gdi.report.story import Section, Story
from subnat_gdi.report.word import WordFile
from subnat_gdi.version import __version__

_INDICATORS, _PERIODS = 12, 12
# In inches.
_MAP_HEIGHT = 4.6


def write_memo(outcome: Outcome, path: Path) -> None:
    """Write the memo as a Word document."""
    title, place = _title(outcome), naming.country_or_place(outcome, story_of(outcome).subject.place)
    if place and not outcome.study.title:
        title = Message("story.of_place", place=place, text=title)
    file = WordFile(outcome.language, title, outcome.disclaimer)
    for part in memo_parts(outcome):
        file.add(part)
    file.save(path)


def _title(outcome: Outcome) -> Words:
    """What the memo is for, unless the study has a title."""
    plan = outcome.plan
    if outcome.study.title or not outcome.study.sides.are_sexes:
        return outcome.title
    if plan and plan.on in ("gap", "ratio") and len(chosen_places(outcome, plan)):
        return Message("memo.title.budget" if plan.allocation else "memo.title.shortlist")
    return outcome.title


def memo_parts(outcome: Outcome) -> list[Part]:
    story, plan = story_of(outcome), outcome.plan
    has_choice = plan is not None and len(chosen_places(outcome, plan)) > 0
    body = _decision(outcome, story, plan) if plan and has_choice else _audit(outcome, story)
    sources = [*credits(outcome), Message("memo.made_with", version=__version__)]
    said = story.lines("method")
    if plan and has_choice:
        said = (
            *method_lines(outcome, [story.subject.name, *story.other_names][: len(plan.weights)]),
            change_basis(outcome, story.subject),
            *assumptions(outcome),
        )
    method = [*paragraph(*said, style="note"), *paragraph(*sources, style="note")]
    return [*filter(None, body), *headed(Section("method", ()).heading, method)]


def _decision(outcome: Outcome, story: Story, plan: Plan) -> list[Part]:
    recommendation, *how = story.lines("plan")
    subject, chosen = story.subject, chosen_places(outcome, plan)
    noun = outcome.panel.nouns[min(outcome.panel.places["depth"][plan.within] + 1, subject.depth)]
    return [
        Paragraph(recommendation, "lead"),
        *paragraph(*how, *largest_sums(outcome, plan)),
        *paragraph(story.opening, *story.support, *story.lines("drivers"), story.example),
        *document.funded_map(outcome, subject, _MAP_HEIGHT),
        *headed(
            Message("memo.chosen"),
            [
                plan_tables.chosen_table(outcome, plan, chosen),
                *paragraph(*_table_notes(outcome, plan), style="note"),
            ],
        ),
        *headed(
            Message("memo.totals_above") if noun == AREAS else Message("memo.totals", noun=plural(noun)),
            [plan_tables.parents_table(outcome, plan, chosen)],
        ),
        *section(story, "sureness"),
        *section(story, "change"),
    ]


def _table_notes(outcome: Outcome, plan: Plan) -> list[Words]:
    chosen = chosen_places(outcome, plan)
    drivers = set(plan_tables.drivers(outcome, plan, chosen["cell"].to_numpy(dtype=int)))
    is_alike = len(drivers) == 1 and len(chosen) > 1 and all(drivers)
    return [
        plan.method if plan.method not in story_of(outcome).lines("plan") else "",
        Message("memo.one_driver", dimension=drivers.pop()) if is_alike else "",
        Message("memo.rank_ranges") if (chosen["rank_low"] < chosen["rank_high"]).any() else "",
    ]


def _not_on_map(outcome: Outcome, cells: list[int]) -> Words:
    join, panel = outcome.join, outcome.panel
    if not join or not cells or panel.depth[cells[0]] != join.depth:
        return ""
    mapped = set(join.shapes["place"][join.shapes["joined"]])
    lacking = [naming.full_name(outcome, place) for place in panel.place[cells] if place not in mapped]
    return Message("memo.off_the_map", places=lacking) if lacking else ""


def _chart(outcome: Outcome, story: Story) -> list[Part]:
    """A chart of the places in order says nothing where no place's gap counts."""
    return document.chart_of(outcome, story.subject) if story.places else []


def _audit(outcome: Outcome, story: Story) -> list[Part]:
    subject, names = story.subject, list(story.other_names)
    answer, local = story.lines("parts"), [*story.local, *story.lines("exceptions")]
    picture = document.map_of(outcome, subject, _MAP_HEIGHT) or _chart(outcome, story)
    off_the_map = paragraph(_not_on_map(outcome, subject.units.tolist()), style="note")
    places = [*paragraph(*([] if answer else local), *story.lines("places")), *picture, *off_the_map]
    figures = printed_tables.indicator_table(outcome, subject, names[:_INDICATORS])
    more = Message("document.more_indicators", number=len(names) - _INDICATORS) if names[_INDICATORS:] else ""
    others = (
        [figures, *paragraph(more, *story.lines("other_totals"), style="note")]
        if figures
        else paragraph(*story.lines("others"))
    )
    periods = printed_tables.years_table(outcome, subject, _PERIODS)
    has_every_period = len(periods.rows) == len(printed_tables.periods_of(outcome, subject))
    return [
        Paragraph(story.headline, "lead"),
        *paragraph(*story.lines("plan"), *story.support, *story.lines("drivers"), story.example),
        *headed(story.question, paragraph(*answer, *local) if answer else []),
        *headed(Section("time", ()).heading, paragraph(*story.lines("time"), *story.lines("change"))),
        *headed(Section("places", ()).heading, places),
        *headed(Message("memo.by_period" if has_every_period else "memo.some_periods"), [periods]),
        *headed(Section("others", ()).heading, others),
        *headed(Section("hidden", ()).heading, [Paragraph(line) for line in story.lines("hidden")]),
        *section(story, "sureness"),
    ]
