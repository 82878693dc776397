"""A row that is unlike the rest, and has a whole's figures, is asked about. All figures are invented."""

import pytest

from reading.helpers import reading_of
from subnat_gdi import InputError

STATES = ["Assam", "Bihar", "Goa", "Gujarat", "Haryana", "Kerala", "Odisha", "Punjab"]
TOWNS = [f"{letter}ton" for letter in "ABCDEFGH"]


def table(labels, odd, at, figures="54.5,64.5"):
    rows = [f"{label},{40.5 + 4 * n},{50.5 + 4 * n}" for n, label in enumerate(labels)]
    return "\n".join(["District,x_f,x_m", *rows[:at], f"{odd},{figures}", *rows[at:]])


@pytest.mark.parametrize(
    ("labels", "odd", "at"),
    [
        (STATES, "Samagra", 0),
        (STATES, "Desh bhar", 3),
        (TOWNS, "ZORG", 8),
        (TOWNS, "\nZorg", 8),
        ([f"D{n}0{n}" for n in range(1, 9)], "XX", 4),
    ],
)
def test_it_is_asked_about(labels, odd, at):
    (question,) = reading_of(table(labels, odd, at)).questions
    readings = [reading_of(table(labels, odd, at), **one.options) for one in InputError(question).answers]
    assert question.code == "reading.is_this_the_whole"
    assert [one.placed.arrangement.is_unit.sum() for one in readings] == [8, 9]


@pytest.mark.parametrize(
    "text",
    [table(STATES, "Samagra", 0, "41.5,64.5"), table(STATES, "Keralum", 3), table(TOWNS, "Zorg", 8)],
    ids=["far from the middle", "a spelling in mid-list", "like the rest"],
)
def test_an_ordinary_place_is_not(text):
    assert reading_of(text).placed.arrangement.is_unit.all()


def test_a_first_row_that_the_title_names_is_asked_about():
    (question,) = reading_of("Literacy in Zorg\n" + table(TOWNS, "Zorg", 0)).questions
    assert InputError(question).answers[0].options == {"national": "Zorg"}
