"""Moving quarters are periods, in their order of time."""

import io

import pytest
from conftest import one

from reading.helpers import reading_of
from subnat_gdi import InputError, analyse
from subnat_gdi.messages import Notes
from subnat_gdi.reading.cells.period_order import order_periods


@pytest.mark.parametrize(
    "periods",
    [
        ["2010 Dic-Feb", "2010 Ene- Mar", "2010 Feb-Abr", "2010 Ago - Oct", "2010 Nov-Ene", "2011 Dic-Feb"],
        ["out-nov-dez 2019", "nov-dez-jan 2020", "dez-jan-fev 2020", "abr-mai-jun 2020"],
        ["Oct 2018-Sep 2019", "Jan 2019-Dec 2019", "Apr 2019 to Mar 2020"],
    ],
)
def test_runs_of_months_go_by_their_middle(periods):
    notes = Notes()
    assert order_periods(periods, notes)[0] == periods
    assert not notes.warnings


@pytest.mark.parametrize("heading", ["Trimestre", "Trimestre móvil", "tm"])
def test_a_column_of_moving_quarters_divides_the_year(heading):
    rows = [
        f"2010,{run},{place},4.5,5.5" for run in ("Ene- Mar", "Abr - Jun") for place in ("Maule", "Aysén")
    ]
    reading = reading_of("\n".join([f"Año,{heading},Región,Mujeres,Hombres", *rows]))
    assert set(reading.placed.observations.keys["year"]) == {"2010 Ene- Mar", "2010 Abr - Jun"}


@pytest.mark.parametrize(
    "text",
    [
        "Date,State,x_f,x_m\n01/02/2020,Goa,4.5,8\n01/02/2020,Assam,5,8\n02/01/2020,Goa,6,8\n02/01/2020,Assam,7,8",
        "State,Women 01/02/2020,Men 01/02/2020,Women 02/01/2020,Men 02/01/2020\nGoa,4.5,8,6,8\nAssam,5,8,7,8",
    ],
    ids=["down", "across"],
)
def test_dates_whose_order_is_open_are_asked_about_and_both_answers_run(text):
    (question,) = reading_of(text).questions
    assert question.code == "period.day_or_month"
    runs = [analyse(io.BytesIO(text.encode()), **answer.options) for answer in InputError(question).answers]
    assert [one(run.gpi, unit="Goa", year="2020-02-01").female for run in runs] == [4.5, 6]
