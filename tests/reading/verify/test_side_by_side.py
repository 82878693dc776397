"""Two tables typed beside each other. All figures are invented."""

import pytest

from reading.helpers import reading_of
from subnat_gdi import InputError

LEFT = ["Goa,80,90", "Assam,60,75", "Bihar,50,70", "Kerala,92,96"]


def beside(heading, places):
    lines = [
        f"{left},,{place},{100 * n},600" for n, (left, place) in enumerate(zip(LEFT, places, strict=True), 1)
    ]
    return "\n".join([f"State,Literacy female,Literacy male,,{heading},Wage female,Wage male", *lines])


def women(reading):
    found = reading.placed.observations
    ((name, frame),) = [(name, own) for (name, side), own in found.figures.items() if side == "female"]
    return name, dict(zip(found.keys[0], frame["value"], strict=True))


@pytest.mark.parametrize(
    ("heading", "places"),
    [("State", ["Bihar", "Goa", "Kerala", "Assam"]), ("District", ["Patna", "Gaya", "Puri", "Kollam"])],
)
def test_a_table_on_the_right_with_its_own_places_is_asked_about(heading, places):
    text = beside(heading, places)
    (question,) = reading_of(text).questions
    left, right = (reading_of(text, **answer.options) for answer in InputError(question).answers[:2])
    assert women(left) == ("Literacy", {"Goa": 80, "Assam": 60, "Bihar": 50, "Kerala": 92})
    assert women(right) == ("Wage", dict(zip(places, [100, 200, 300, 400], strict=True)))


def test_places_that_are_only_repeated_draw_no_question():
    reading = reading_of(beside("State", ["GOA", "Assam", "Bihar", "Kerala"]))
    assert list(reading.placed.observations.wordings) == ["Literacy", "Wage"]
