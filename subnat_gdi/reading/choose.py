"""Follows the proposals to a verified reading, compares those that survive, and gathers the question."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.reading.comparison import WEIGHED, as_decided, distinct_of, misfits_of, settle
from subnat_gdi.reading.decision import Decision
from subnat_gdi.reading.outcome import Reading
from subnat_gdi.reading.propose.sequence import OF_ITS_CELLS, OF_THE_REGION
from subnat_gdi.reading.propose.sexes import NO_SEXES
from subnat_gdi.reading.propose.view import Context, TableView
from subnat_gdi.reading.read.steps import Steps
from subnat_gdi.reading.recipe import Recipe
from subnat_gdi.reading.summary import what_it_gives
from subnat_gdi.reading.verify import checks

# An answer may lead to this many further questions, and a file gets this many readings in all.
_MOST_FURTHER, _MOST_TRIALS = 2, 40
# Once this many cells have been read in trials, a few answers are enough. A trial and each of its columns
# cost as much as some cells do, however short the table is.
_CELLS_TRIED, _CELLS_FOR_A_TRIAL, _CELLS_FOR_A_COLUMN, _ENOUGH = 4_000_000, 100_000, 3000, 3
_FEW_PLACES = 5


@dataclass
class Chooser:
    """`steps_for` opens the file with a recipe's encoding and separator."""

    steps_for: Callable[[Recipe], Steps]
    study: Context
    trials_left: int = _MOST_TRIALS
    cells_left: int = _CELLS_TRIED
    _described: dict[Any, Any] = field(default_factory=dict)

    def choose(self, stated: Recipe, first: Decision | None = None) -> Reading:
        """The reading that a statement leads to, or the question on the way. `first` is already decided."""
        return self.complete(*self.attempt(stated, first), stated, first=first)

    def complete(
        self,
        reading: Reading,
        is_open: bool,
        stated: Recipe,
        further: int = _MOST_FURTHER,
        first: Decision | None = None,
    ) -> Reading:
        """An attempt, weighed against its rivals or given the answers to its question."""
        if reading.placed:
            return self._best_fitting(reading, stated, first)
        question, is_asked = reading.questions[0], further == _MOST_FURTHER
        if not isinstance(question, Message):
            return reading
        # An open decision is settled only by trying all its readings. Of a further question, it is
        # enough to know that it has an answer.
        enough = _MOST_TRIALS if is_open else _ENOUGH if is_asked else 1
        survivors = self._trying(question.remedies, stated, first, further, enough, question)
        if is_open and self.trials_left and (settled := settle(survivors)):
            return settled
        if not survivors and is_asked:
            # The fault may lie in an earlier decision.
            rivals = [rival for decision in reversed(reading.decisions) for rival in decision.rivals]
            survivors = self._trying(rivals, stated, first)
        answers = [self.offering(remedy, own) for remedy, own in distinct_of(survivors).items()]
        answers += [remedy for remedy in question.remedies if _leaves_a_value(remedy)]
        reading.questions = [Message(question.code, at=question.at, remedies=answers, **question.values)]
        return reading

    def attempt(self, stated: Recipe, first: Decision | None = None) -> tuple[Reading, bool]:
        """Take each proposal as it comes, and verify the result. Also whether a decision was left open."""
        view = TableView(self.steps_for(stated), stated, self.study, self._described)
        said = stated.model_dump(mode="json", exclude_unset=True)
        decisions = [Decision(said, "stated")] if said else []
        if first and not stated.states("sheet", "sheets"):
            decisions, view = [*decisions, first], view.reading_by(**first.changes)
        try:
            for proposals in (OF_THE_REGION, OF_ITS_CELLS):
                for propose in proposals:
                    for decision in propose(view):
                        if decision.standing == "open":
                            return Reading(
                                view, [*decisions, decision], questions=[decision.evidence or ""]
                            ), True
                        decisions.append(decision)
                        view = view.reading_by(**decision.changes)
                if proposals is OF_THE_REGION:
                    _raise_first(checks.faults_of_region(view.steps.region(view.recipe)))
            placed = view.steps.placed(view.recipe)
            _raise_first(checks.faults(placed, view.roll, view.recipe))
        except InputError as error:
            return Reading(view, decisions, questions=list(error.messages)), False
        return Reading(view, decisions, placed), False

    @staticmethod
    def offering(remedy: Remedy, reading: Reading) -> Remedy:
        """The remedy, labelled with what it gives."""
        label = Message("reading.answer_then_question", answer=remedy.label)
        if reading.placed:
            gives = what_it_gives(reading.placed.observations, None)
            label = Message("reading.answer", answer=remedy.label, gives=gives)
        return Remedy(label, dict(remedy.changes))

    def _trying(
        self,
        remedies: Iterable[Remedy],
        stated: Recipe,
        first: Decision | None,
        further: int = 0,
        enough: int = _ENOUGH,
        question: Message | None = None,
    ) -> dict[Remedy, Reading]:
        """The remedies that read, at once or after as many as `further` questions that have answers.

        Each is tried before any is followed further, so that one dead end cannot use up the trials.
        """
        remedies = [remedy for remedy in dict.fromkeys(remedies) if _changes(remedy, stated)]
        survivors: dict[Remedy, Reading] = {}
        asking: dict[Remedy, tuple[Reading, bool]] = {}

        def goes_on() -> bool:
            return self.trials_left > 0 and (len(survivors) < enough or (enough > 1 and self.cells_left > 0))

        for remedy in (remedy for remedy in remedies if goes_on()):
            with suppress(InputError):
                reading, is_open = self._trial(stated.answered(remedy), first)
                if reading.placed and not _has_lost_its_places(reading):
                    survivors[remedy] = self._best_fitting(reading, stated.answered(remedy), first)
                elif (further or is_open) and not reading.placed and _is_progress(reading, question):
                    asking[remedy] = reading, is_open
        for remedy in (remedy for remedy in asking if goes_on()):
            reading = self.complete(*asking[remedy], stated.answered(remedy), max(further - 1, 0), first)
            if reading.placed or (further and InputError(*reading.questions).answers):
                survivors[remedy] = reading
        # A reading with no places is an answer only if there is no other.
        useful = {remedy: own for remedy, own in survivors.items() if not own.placed or _units(own)}
        return {remedy: survivors[remedy] for remedy in remedies if remedy in (useful or survivors)}

    def _trial(self, recipe: Recipe, first: Decision | None) -> tuple[Reading, bool]:
        self.trials_left -= 1
        reading, is_open = self.attempt(recipe, first)
        shapes = [grid.cells.shape for grid in reading.grids]
        self.cells_left -= _CELLS_FOR_A_TRIAL + sum((x + _CELLS_FOR_A_COLUMN) * y for x, y in shapes)
        return reading, is_open

    def _best_fitting(self, reading: Reading, stated: Recipe, first: Decision | None) -> Reading:
        """A likely decision gives way to a rival under which the sexes and their totals fit far better."""
        weighed = [
            one for one in reading.decisions if one.standing == "likely" and WEIGHED & one.changes.keys()
        ]
        if not weighed or not misfits_of(reading):
            return reading
        rivals = self._trying(weighed[0].rivals, stated, first)
        better = [own for own in rivals.values() if 10 * misfits_of(own) < misfits_of(reading)]
        return as_decided(better[0], weighed[0].rivals[0], "proved") if better else reading


def _raise_first(faults: Iterable[Message]) -> None:
    for fault in faults:
        raise InputError(fault)


def _leaves_a_value(remedy: Remedy) -> bool:
    return any(value is ... for _, value in remedy.changes)


def _changes(remedy: Remedy, stated: Recipe) -> bool:
    """Whether the remedy is whole, and says anything new."""
    answered = stated if _leaves_a_value(remedy) else stated.answered(remedy)
    return answered != stated or answered.model_fields_set != stated.model_fields_set


def _is_progress(reading: Reading, question: Message | None) -> bool:
    """An answer is none if it leads back to its own question, or if it loses the sexes."""
    further = reading.questions[0]
    if not isinstance(further, Message) or not question:
        return isinstance(further, Message)
    is_the_same = (further.code, further.items) == (question.code, question.items)
    loses_the_sexes = further.code == NO_SEXES and reading.recipe.states("keep", "drop", "parents", "groups")
    return not is_the_same and not loses_the_sexes


def _units(reading: Reading) -> int:
    return int(reading.placed.arrangement.is_unit.sum()) if reading.placed else 0


def _has_lost_its_places(reading: Reading) -> bool:
    """Whether the rows that are kept leave one place of many."""
    listed = reading.view.steps.labelled_rows(reading.recipe)
    column = listed.find(reading.recipe.unit)
    return _units(reading) < 2 and bool(column) and len(listed.factors(column or "")[1]) > _FEW_PLACES
