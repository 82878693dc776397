"""The words above a figure and below it."""

from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted, counted_after
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.credits import caveats, credits
from subnat_gdi.report.editor import headline_for
from subnat_gdi.report.figures.featured import shows_the_gap, tells_the_story
from subnat_gdi.report.figures.paper import MUTED, Paper, TextStyle, even_width
from subnat_gdi.report.figures.topic import Topic
from subnat_gdi.report.scales.plan import LEFT_OUT, PLAN, plan_depth

# In inches.
WIDTH, MARGIN = 7.2, 0.3
MEASURE, LEGEND = TextStyle(8.5, MUTED), TextStyle(7.5)
_STUDY, _TITLE, _SUBJECT = TextStyle(9, MUTED, "bold"), TextStyle(13.5, weight="bold"), TextStyle(10)
_FOOTER = TextStyle(6.8, MUTED)


def with_commas(*parts: Words) -> Message:
    return Message("name.commas", parts=list(filter(None, parts)))


def subject_line(outcome: Outcome, topic: Topic, when: list[str]) -> Words:
    """The indicator, the place and the period."""
    plan = outcome.plan if topic.scale.key == PLAN else None
    label = naming.plan_label(outcome, plan) if plan else outcome.label(topic.name)
    place = (
        "" if naming.is_unnamed_nation(outcome, topic.within) else naming.place_name(outcome, topic.within)
    )
    return naming.capital(with_commas(label, place, *when))


def titles_of(outcome: Outcome, topic: Topic) -> tuple[Words, Words]:
    """A figure's message, if a sentence describes its view; and what the message omits of its subject."""
    subject, plan = subject_line(outcome, topic, topic.when), outcome.plan
    if plan and topic.scale.key == PLAN:
        count = int((topic.scale.codes[topic.units] > LEFT_OUT).sum())
        noun = outcome.panel.nouns[topic.depth]
        if plan.allocation is None and topic.depth < plan_depth(outcome, plan):
            return Message("figure.title.shortlisted_in", places=counted_after(count, noun)), subject
        code = "figure.title.funded" if plan.allocation else "figure.title.shortlisted"
        return Message(code, places=counted(count, noun)), subject
    if outcome.study.output.headline and tells_the_story(outcome, topic):
        return outcome.study.output.headline, subject
    if topic.cell < 0 or not len(topic.units) or not shows_the_gap(outcome, topic):
        return "", subject
    # A headline has its own place and period, and often the indicator's name.
    headline, label = headline_for(outcome, topic.name, topic.cell), naming.capital(outcome.label(topic.name))
    say = outcome.language.say
    return headline, "" if say(label).casefold() in say(headline).casefold() else label


def write_heading(outcome: Outcome, paper: Paper, message: Words, subject: Words) -> float:
    """The study's own title, the message, then the subject, which is the title where there is no message."""
    top, width, title = MARGIN - 0.05, WIDTH - 2 * MARGIN, naming.capital(message or subject or outcome.title)
    if message or subject:
        top = paper.write(outcome.study.title or "", MARGIN, top, width, _STUDY)
    top = paper.write(title, MARGIN, top, even_width(outcome.language.say(title), _TITLE, width), _TITLE)
    return paper.write(subject if message else "", MARGIN, top, width, _SUBJECT) + 0.03


def write_footer(outcome: Outcome, paper: Paper, names: list[str], notes: list[Words], top: float) -> float:
    """How to read the figure, then where it comes from. Returns the paper's height."""
    for paragraph in ([*notes, *caveats(outcome, names)], credits(outcome)):
        sentences = Message("story.sentences", sentences=paragraph)
        top = paper.write(sentences, MARGIN, top, WIDTH - 2 * MARGIN, _FOOTER) + 0.02
    return top + MARGIN - 0.05
