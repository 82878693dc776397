"""What the records' answers show about the user's choices: which is which sex, and tests that miss."""

import pandas as pd

from subnat_gdi.errors import InputError, Problems
from subnat_gdi.messages import Message, Notes
from subnat_gdi.reading.cells.sexes import Vocabulary
from subnat_gdi.records.people import People
from subnat_gdi.records.request import Condition, Request
from subnat_gdi.records.responses import Response, named_by, named_by_any
from subnat_gdi.text.names import natural_order


def _shown(answers: set[Response] | list[Response]) -> list[str]:
    return sorted({answer.shown for answer in answers if not answer.is_blank}, key=natural_order)


def sex_answers(people: People, notes: Notes) -> tuple[set[Response], set[Response]]:
    """The answers that mean female, and those that mean male."""
    request, column = people.request, people.request.sex or ""
    answers = list(people.answers(column))
    if not answers:
        raise InputError(Message("records.none"))
    if not request.female or not request.male:
        female, male = _by_words(answers, Vocabulary(), column)
        if not female or not male:
            raise InputError(Message("records.sexes_unknown", column=column, found=_shown(answers)))
        return female, male
    female, male = _by_words(answers, Vocabulary((request.female,), (request.male,)), column)
    female |= named_by(request.female, answers, column)
    male |= named_by(request.male, answers, column)
    if not female or not male or female & male:
        raise InputError(
            Message(
                "records.sexes_absent",
                column=column,
                found=_shown(answers),
                female=request.female,
                male=request.male,
            )
        )
    _warn_if_swapped(female, male, column, notes)
    return female, male


def _by_words(
    answers: list[Response], vocabulary: Vocabulary, column: str
) -> tuple[set[Response], set[Response]]:
    labels = {answer: vocabulary.label_of(answer.text) for answer in answers}
    try:
        sides = vocabulary.assign_column(labels.values(), column)
    except InputError:
        # Its advice is for a study. Here the caller asks for --female and --male.
        sides = {}
    female = {answer for answer in answers if sides.get(labels[answer]) == "female"}
    male = {answer for answer in answers if sides.get(labels[answer]) == "male"}
    return female, male


def _warn_if_swapped(female: set[Response], male: set[Response], column: str, notes: Notes) -> None:
    # Single letters mean different things in different languages.
    words = [answer for answer in female | male if len(answer.text) > 1]
    said_female, said_male = _by_words(words, Vocabulary(), column)
    if swapped := (said_female & male) | (said_male & female):
        notes.warn(Message("records.sexes_swapped", column=column, found=_shown(swapped)))


def check_tests(people: People, notes: Notes) -> None:
    """Warn of a value that nobody gave, and of answers such as "don't know" that were left out."""
    for test in people.request.conditions:
        if not test.is_numeric:
            _check_values(people, test, notes)
    for name, test in people.request.successes.items():
        if test.is_numeric:
            continue
        answers = people.answers(test.column)
        if test.operator == "=" and not people.chosen(test):
            column, found = test.column, _shown(list(answers))
            notes.warn(
                Message(
                    "records.nobody_counts", name=name, values=test.values[:3], column=column, found=found
                )
            )
        elif not test.is_implied:
            _check_values(people, test, notes)
        declared = named_by_any(people.request.missing, answers, test.column)
        if undecided := {answer for answer in people.non_answers(test) - declared if answer.declines}:
            notes.warn(Message("records.answers_left_out", name=name, answers=_shown(undecided)))


def _check_values(people: People, test: Condition, notes: Notes) -> None:
    answers = people.answers(test.column)
    if absent := [value for value in test.values if not named_by(value, answers, test.column)]:
        found = _shown(list(answers))
        notes.warn(Message("records.value_absent", values=absent, column=test.column, found=found))


def check_weights(sums: pd.DataFrame, request: Request, notes: Notes) -> None:
    """Warn of weights that average 1, or a million as DHS writes them. They are shares, not people."""
    if request.weight and (records := sums["n0"].sum()):
        mean = sums["w0"].sum() / records
        if any(scale / 2 < mean < scale * 2 for scale in (1, 1e6)):
            notes.warn(Message("records.normalised_weights", column=request.weight))


def refuse_bad_records(sums: pd.DataFrame, request: Request) -> None:
    with Problems() as problems:
        if count := sums["unweighted"].sum():
            problems.add(Message("records.bad_weights", count=count, column=request.weight))
        if count := sums["undesigned"].sum():
            problems.add(Message("records.no_design", count=count))
        if not sums["kept"].any():
            problems.add(Message("records.none_pass", tests=request.where))
