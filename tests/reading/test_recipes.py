"""What holds for every layout: a recipe is all that reading needs, and no figure is lost or misplaced."""

import random
import tomllib
from functools import cache

import pytest
import tomlkit

from reading.crossings import Crossing
from reading.helpers import reading_of
from subnat_gdi import InputError

SEEDS = range(18)


def figures_of(reading):
    """Each figure that was read, with all the words that it is filed under."""
    observations = reading.placed.observations
    words = observations.keys.drop(columns="row").agg(" | ".join, axis=1).to_numpy()
    found = [
        (round(value, 2), f"{words[entry]} | {name} | {side}".lower())
        for (name, side), frame in observations.figures.items()
        for entry, value in frame["value"].dropna().items()
    ]
    assert len(found) == len(dict(found))
    return dict(found)


def assert_is_the_table(reading, crossing):
    found, cells = figures_of(reading), crossing.cells
    assert found.keys() == cells.keys()
    for figure, cell in cells.items():
        assert found[figure].endswith(f"| {cell['Sex'].lower()}")
        assert found[figure].startswith(" |" if cell["State"] == "India" else cell["State"].lower())
        assert all(label.lower() in found[figure] for label in cell.values())


@cache
def detected(seed):
    return reading_of(Crossing(seed).source())


@pytest.mark.parametrize("seed", SEEDS)
def test_every_figure_is_read_under_its_own_labels_with_no_question(seed):
    assert not detected(seed).questions, Crossing(seed)
    assert_is_the_table(detected(seed), Crossing(seed))


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_saved_recipe_reads_the_same_and_nothing_is_detected(seed):
    keys = tomllib.loads(tomlkit.dumps(detected(seed).recipe.as_keys()))
    again = reading_of(Crossing(seed).source(), **keys)
    assert figures_of(again) == figures_of(detected(seed))
    assert again.recipe.as_keys() == keys


@pytest.mark.parametrize("seed", SEEDS)
def test_stating_any_of_the_decisions_changes_nothing(seed):
    keys, draw = detected(seed).recipe.as_keys(), random.Random(seed)
    chosen = {key for one in detected(seed).decisions if draw.random() < 0.4 for key in one.changes}
    chosen |= {"female", "male"} if chosen & {"female", "male"} else set()
    again = reading_of(Crossing(seed).source(), **{key: keys[key] for key in chosen & keys.keys()})
    assert figures_of(again) == figures_of(detected(seed)), chosen


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_an_unrelated_column_and_a_new_order_of_rows_change_no_figure(seed):
    again = reading_of(Crossing(seed, extra_column=True, shuffled=True).source())
    assert figures_of(again) == figures_of(detected(seed))
    assert any(
        "Checked by" in str(one.values["columns"]) for one in again.remarks if one.code == "layout.unused"
    )


@pytest.mark.parametrize(
    "seed", [seed for seed in SEEDS if Crossing(seed).where.get("Year") in ("side", "top")]
)
def test_next_years_download_runs_on_this_years_recipe(seed):
    later = Crossing(seed, further_year=True)
    assert_is_the_table(reading_of(later.source(), **detected(seed).recipe.as_keys()), later)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_each_row_under_the_header_is_read_or_set_aside_for_a_reason(seed):
    reading = detected(seed)
    sheet = reading.placed.listing.table.rows
    read = {
        (sheet.part_of[at], sheet.cells.index[at]) for use in reading.placed.listing.uses for at in use.rows
    }
    aside = {pair for one in reading.aside for pair in zip(one.parts, one.rows, strict=True)}
    for number, part in enumerate(sheet.parts):
        body = part.grid.cells.loc[part.first_row :]
        assert {(number, row) for row in body.index[(body != "").any(axis=1)]} <= read ^ aside
    assert all(one.reason in (*reading.remarks, *reading.warnings) for one in reading.aside)


def damaged(seed):
    """The table as text, with a fault that the reader cannot settle by itself."""
    text, draw = Crossing(seed).source().content.decode(), random.Random(seed)
    last = [line for line in text.splitlines() if line[-1:].isdigit()][-1]
    faults = [
        text.replace("Female", "Zorg").replace("Male", "Blug"),
        text.replace(last, f"{last}\r\n{last}9"),
        text.replace(last, ",-".join(last.rsplit(",", 1))),
    ]
    return draw.choice(faults)


@pytest.mark.parametrize("seed", [seed for seed in SEEDS[::2] if not Crossing(seed).at("sheet")])
def test_there_is_one_question_and_each_answer_reads_differently(seed):
    text = damaged(seed)
    (question,) = reading_of(text).questions
    readings = [reading_of(text, **answer.options) for answer in InputError(question).answers]
    assert question.remedies
    assert all(one.placed or InputError(*one.questions).answers for one in readings)
    given = [frozenset(figures_of(one).items()) for one in readings if one.placed]
    assert len(set(given)) == len(given)


def test_pointing_alone_reads_a_table_that_gives_no_clue():
    text = "x,y\n1,2,3\n,q,w,e,r,t,z\n7,k1,A,1,2,3,4\n7,k2,A,9,9,9,9\n8,k1,B,5,6,7,8\nnot,this,one,0,0,0,0\n"
    pairs = {"e": ("pay", "male"), "r": ("pay", "female"), "t": ("work", "female"), "z": ("work", "male")}
    measures = [{"column": column, "indicator": name, "sex": sex} for column, (name, sex) in pairs.items()]
    keys = {"header_rows": [3], "first_column": 2, "last_row": 6, "unit": "w", "keep": {"q": "k1"}}
    reading = reading_of(text, detect=False, measures=measures, **keys)
    found = {key: frame["value"].tolist() for key, frame in reading.placed.observations.figures.items()}
    assert list(found.values()) == [[1, 5], [2, 6], [3, 7], [4, 8]] and list(found) == list(pairs.values())


def test_a_saved_recipe_tells_of_a_new_pair_and_asks_about_a_new_row_that_is_no_place():
    keys = reading_of("State,pay_f,pay_m\nGoa,1.5,2\nAssam,3.5,4\n").recipe.as_keys()
    wider = reading_of("State,pay_f,pay_m,job_f,job_m\nGoa,1.5,2,5,6\nAssam,3.5,4,7,8\n", **keys)
    assert [(one.code, one.values["columns"]) for one in wider.warnings] == [
        ("reading.pairs_unread", ("job_f", "job_m"))
    ]
    (question,) = reading_of("State,pay_f,pay_m\nGoa,1.5,2\nAssam,3.5,4\nNot stated,1,2\n", **keys).questions
    assert InputError(question).answers[0].options == {"not_places": ["Not stated"]}


def test_a_city_that_bears_another_countrys_name_is_a_place_beside_the_total():
    names = ["Nacional", "Armenia", "Barranquilla", "Bucaramanga", "Cali", "Manizales", "Neiva", "Tunja"]
    rows = [f"{name},{30.5 + at},{28.5 + at}\n" for at, name in enumerate(names)]
    reading = reading_of("".join(["Ciudad,Mujer,Hombre\n", *rows]))
    assert reading.placed.arrangement.is_unit.sum() == len(names) - 1
