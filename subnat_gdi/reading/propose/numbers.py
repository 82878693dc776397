"""How the figures are written: their decimal mark, a second number in brackets, and minus signs."""

import re
from collections.abc import Iterator

import numpy as np

from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.columns import Numbers
from subnat_gdi.reading.cells.numbers import PAIRED
from subnat_gdi.reading.decision import Decision, doubtful, likely, proved, undecided
from subnat_gdi.reading.observations import POPULATION
from subnat_gdi.reading.propose.profile import spread
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.read.numbers import WHOLE_FIELDS
from subnat_gdi.reading.recipe import remedy
from subnat_gdi.reading.verify.cells import ambiguous_number
from subnat_gdi.study.tables import Role
from subnat_gdi.text.vocabulary import mentions, tokens

_MEANINGS = {"se": "standard_error", "moe": "margin", "n": "sample_size"}
_ROWS_OF_NOTES = 15


def propose_brackets(view: TableView) -> Iterator[Decision]:
    """Cells such as `70.1 (2.1)`. A few of them are only figures with the numbers of footnotes."""
    sheet = view.sheet
    columns = dict.fromkeys(use.column for use in view.listing.uses if use.role.field == "value")
    for column in (x for x in columns if view.is_open("brackets") and sheet.numbers(x).mark is not None):
        pairs = [re.fullmatch(PAIRED, text) for text in spread(sheet.cells[column]) if text[:1].isdecimal()]
        if 2 * sum(map(bool, pairs)) <= len(pairs):
            continue
        if any(pair and pair["upper"] for pair in pairs):
            yield proved(Message("paired.limits", at=view.at()), brackets="limits")
        elif meaning := _stated_meaning(view, column):
            yield proved(
                Message("paired.taken", at=view.at(), meaning=Message(f"paired.is.{meaning}")),
                brackets=meaning,
            )
        else:
            ways = [remedy(Message(f"paired.is.{one}"), brackets=one) for one in (*_MEANINGS, "ignore")]
            yield doubtful(Message("paired.unknown", at=view.at(), remedies=ways), brackets="ignore")
        return


def _stated_meaning(view: TableView, column: str) -> str | None:
    """What the heading, the titles or the notes say that the second number is, if they say one thing."""
    abbreviated = [token.word for token in tokens(column) if token.word in _MEANINGS]
    if abbreviated and "(" in column:
        return abbreviated[-1]
    part = view.sheet.parts[0]
    notes = part.grid.cells.iloc[-_ROWS_OF_NOTES:, :2].to_numpy().ravel().tolist()
    texts = [column, *(text for row in part.titles for text in row), *notes]
    found = [field for field, concept in _MEANINGS.items() if any(mentions(text, concept) for text in texts)]
    return found[0] if len(found) == 1 else None


def propose_decimal(view: TableView) -> Iterator[Decision]:
    """The decimal mark only settles cells such as 1,234. Any other cell shows its own."""
    if not view.is_open("decimal"):
        return
    uses = {use.column: use for use in view.listing.uses}
    shown = frozenset().union(*(use.numbers.proves for use in uses.values()))
    unsure = [use for use in uses.values() if use.numbers.unsure.any()]
    marks = {_mark_of(use.numbers, use.role, shown, view) for use in unsure}
    if not unsure:
        yield from [proved(None, decimal=min(shown))] if len(shown) == 1 else []
    elif len(marks) == 1 and (mark := marks.pop()):
        question = ambiguous_number(view.sheet, unsure[0])
        rivals = [one for one in question.remedies if one.changes[0][1] != mark]
        yield proved(None, decimal=mark) if shown == {mark} else likely(None, *rivals, decimal=mark)
    else:
        yield undecided(ambiguous_number(view.sheet, unsure[0]))


def _mark_of(numbers: Numbers, role: Role, shown: frozenset[str], view: TableView) -> str | None:
    """The first that applies:

    1. the column's other cells show the mark, as a workbook's true numbers do;
    2. nobody counts people to three decimals with a comma;
    3. the table's other columns show it;
    4. a point is the usual mark, unless semicolons part the cells, or they count people, or
       figures such as 870 stand beside ones such as 1.020.
    """
    grid, has_points, has_commas = (
        view.sheet.parts[0].grid,
        numbers.unsure.max() > 0,
        numbers.unsure.min() < 0,
    )
    counts_people = role.field in WHOLE_FIELDS or role.indicator == POPULATION
    is_typed = grid.has_true_numbers or grid.has_names
    own = set(numbers.proves) or ({"."} if has_points and is_typed else set())
    if not own and counts_people and not has_points and shown != {","}:
        own = {"."}
    own = own or set(shown)
    if not own and not has_commas and grid.separator != ";" and not counts_people:
        whole = numbers.value[numbers.unsure == 0]
        hundreds = np.nanmax(whole, initial=0)
        own = (
            set()
            if 10 * np.median(numbers.value[numbers.unsure > 0]) < hundreds < 1000 and hundreds >= 100
            else {"."}
        )
    return own.pop() if len(own) == 1 else None


def propose_signed(view: TableView) -> Iterator[Decision]:
    """Changes and balances fall below zero and have no ratio. They are left out, if anything else is left."""
    recipe, listing = view.recipe, view.listing
    if recipe.columns or recipe.negative != "refuse":
        return
    figures = listing.listed.figures
    signed = {
        name
        for (name, _), own in figures.items()
        if "value" in own and (own["value"].to_numpy() < 0).sum() > 1
    }
    sizes = [
        np.abs(own["value"].dropna())
        for (name, _), own in figures.items()
        if name in signed and "value" in own
    ]
    # Changes come near zero. Figures that keep far from it have their minus as a mark, which is asked about.
    is_a_mark = any(len(own) > 10 and own.min() > own.max() / 5 for own in sizes)
    if not signed or is_a_mark or all(name in signed for name, side in figures if side == "female"):
        return
    kept = [use for use in listing.uses if use.role.indicator not in signed]
    names, labels = {use.measure.indicator for use in kept}, {use.label for use in kept}
    measures = [
        x if x.indicator in names else x.model_copy(update={"field": "unused"}) for x in recipe.measures
    ]
    unused = {x.label: Role(field="unused") for x in listing.uses if x.label not in labels}
    ways = [remedy(Message("number.negatives_are_small"), negative="caution")]
    evidence = Message("layout.signed", at=view.at(), names=sorted(signed), count=len(signed), remedies=ways)
    yield doubtful(evidence, measures=measures, series=recipe.series | unused)
