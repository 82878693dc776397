"""Nines and zeros that stand for no data are told from true figures."""

import pytest

from reading.helpers import reading_of
from subnat_gdi import InputError


def table(rows, heading="unit,x_female,x_male"):
    return "\n".join([heading, *(f"U{number},{row}" for number, row in enumerate(rows))])


def women(reading, name="x"):
    return reading.placed.observations.figures[name, "female"]["value"].dropna().tolist()


def answered(text):
    (question,) = reading_of(text).questions
    return [women(reading_of(text, **answer.options)) for answer in InputError(question).answers]


def test_a_row_of_nines_is_asked_about():
    assert answered(table(["60.5,70", "999,70", "55,66"])) == [[60.5, 55], [60.5, 999, 55]]


@pytest.mark.parametrize(
    "text",
    [
        table(["60,70,130", "999,870,1869", "55,66,121"], "unit,x_female,x_male,x_total"),
        table(["300,70", "250,80", "249,66", "200,50\nTotal,999,266"]),
    ],
    ids=["its total takes it in", "it is a total"],
)
def test_nines_that_a_sum_bears_out_are_a_figure(text):
    assert 999 in women(reading_of(text))


def test_a_zero_is_no_data_where_the_figure_for_both_is_the_other_sexs():
    rows = ["0,400.5,400.5", "210.5,380,330", "250,365.5,340", "0.0,0,0"]
    assert women(reading_of(table(rows, "unit,x_female,x_male,x_total"))) == [210.5, 250]


def test_a_zero_among_large_amounts_is_otherwise_asked_about():
    assert answered(table(["0,400.5", "210.5,380", "250,365.5"])) == [[210.5, 250], [0, 210.5, 250]]


def test_a_head_count_may_be_nought():
    rows = ["0,400,400", "210,380,590", "250,365,615"]
    assert women(reading_of(table(rows, "unit,x_female,x_male,x_total"))) == [0, 210, 250]


def test_one_indicators_true_zeros_are_not_lost_for_anothers_false_ones():
    rows = ["0,400.5,400.5,0,0.4", "210.5,380,330,0.3,2", "250,365.5,340,6,9"]
    reading = reading_of(table(rows, "unit,x_female,x_male,x_total,y_female,y_male"))
    assert women(reading, "y") == [0, 0.3, 6]


def test_no_state_of_india_pays_women_nothing(real):
    reading = reading_of(real / "jobs/india_plfs_wages_2019.csv")
    assert reading.recipe.missing == ["0"]
