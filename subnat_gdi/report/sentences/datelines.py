"""Where and when a claim holds, and the place that speaks for a whole with no figure."""

import numpy as np

from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted, counted_after
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming, quantities
from subnat_gdi.report.sentences.gaps import claim, is_about_levels, is_partial
from subnat_gdi.report.story import Subject


def median_unit(outcome: Outcome, subject: Subject) -> int:
    """The unit whose gap, or level, is in the middle. Of two, it is the one with the smaller."""
    return _middle_units(outcome, subject)[0]


def _middle_units(outcome: Outcome, subject: Subject) -> list[int]:
    if subject.name in outcome.indices:
        sizes = outcome.indices[subject.name].value[subject.units]
    elif is_about_levels(outcome.comparisons[subject.name]):
        sizes = outcome.comparisons[subject.name].female.value[subject.units]
    else:
        sizes = quantities.gap_size(outcome.comparisons[subject.name], subject.units)
    order = np.argsort(sizes, kind="stable")
    middle = order[[(len(order) - 1) // 2, len(order) // 2]]
    return subject.units[middle[np.argsort(np.abs(sizes[middle]), kind="stable")]].tolist()


def _median_words(outcome: Outcome, subject: Subject) -> Message:
    """What the middle unit's claim rests on."""
    count, place = len(subject.units), _middle_place(outcome, subject)
    places = counted_after(count, subject.noun)
    if count == 1:
        return Message("name.plain", name=place)
    if _speaks_for_the_median(outcome, subject):
        return Message("dateline.median", places=places)
    return Message("dateline.middle_one" if count > 2 else "dateline.one_of", place=place, places=places)


def _speaks_for_the_median(outcome: Outcome, subject: Subject) -> bool:
    """Whether both middle units' claims read alike, and give one figure."""
    name = subject.name
    first, second = (
        outcome.language.say(claim(outcome, name, cell)) for cell in _middle_units(outcome, subject)
    )
    return first == second and not (
        name in outcome.comparisons and is_about_levels(outcome.comparisons[name])
    )


def _middle_place(outcome: Outcome, subject: Subject) -> Words:
    return naming.full_name(outcome, outcome.panel.place[median_unit(outcome, subject)])


def whose_figures(outcome: Outcome, subject: Subject) -> Words:
    """Names the middle place, where a headline is its own and not the median's."""
    if len(subject.units) <= 2 or _speaks_for_the_median(outcome, subject):
        return ""
    return Message("figures.of_middle", place=_middle_place(outcome, subject))


def dateline(
    outcome: Outcome, subject: Subject, *, is_median: bool = False, is_tally: bool = False
) -> list[Words]:
    """Where and when. A total that the tables do not call the country's is said to be of its places."""
    place, count = naming.country_or_place(outcome, subject.place), len(subject.units)
    basis: Words = ""
    if is_median:
        basis = _median_words(outcome, subject)
    elif is_partial(outcome, subject.name, subject.cell) and not is_tally:
        basis = Message("dateline.partial")
    elif place and not (subject.place or outcome.nation or is_tally) and count:
        basis = counted(len(subject.parts), subject.noun)
    return list(filter(None, [place, subject.year, subject.group, basis]))
