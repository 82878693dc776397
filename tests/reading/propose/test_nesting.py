"""Nations and parents listed among their units. The figures are invented."""

import numpy as np
import pytest

from reading.helpers import reading_of
from subnat_gdi import InputError
from subnat_gdi.places import gazetteer
from subnat_gdi.places.gazetteer_outlines import outlines

TREE = {
    "Northmark": ["Alder", "Birch", "Cedar"],
    "Eastmark": ["Damson", "Elmwood", "Fircone", "Gorse"],
    "Southmark": ["Hazel", "Ivy", "Juniper"],
}
PATHS = {(parent, unit) for parent, units in TREE.items() for unit in units}


def listed(parents_first=True, seed=0):
    """The tree's rows as (name, parent's number, unit's number or 0), and their head counts."""
    random, rows, sizes = np.random.default_rng(seed), [], []
    for number, (parent, units) in enumerate(TREE.items(), 1):
        own = random.integers(20_000, 90_000, (len(units), 2))
        block = [((unit, number, i), size) for i, (unit, size) in enumerate(zip(units, own, strict=True), 1)]
        block.insert(0 if parents_first else len(block), ((parent, number, 0), own.sum(0)))
        rows += [row for row, _ in block]
        sizes += [size for _, size in block]
    return rows, np.array(sizes)


def read_list(names, codes=None, indents=None, sizes=None, rates=None):
    figures = (
        np.column_stack([rates, rates + 1]) + 0.25 if rates is not None else np.full((len(names), 2), 1.5)
    )
    figures = figures if sizes is None else np.broadcast_to(sizes.reshape(len(names), -1), (len(names), 2))
    starts = [f"{code}," for code in codes or ()] or [" " * indent for indent in indents or [0] * len(names)]
    lines = [f"{a}{b},{f:.10g},{m:.10g}" for a, b, (f, m) in zip(starts, names, figures, strict=True)]
    stem = "x" if sizes is None else "population"
    return reading_of("\n".join([f"{'code,' * bool(codes)}area,{stem}_female,{stem}_male", *lines]))


def paths(names, **evidence):
    keys = read_list(names, **evidence).placed.observations.keys
    shown = dict(zip(evidence.get("codes", names), names, strict=True))
    levels = keys.drop(columns=["name", "year", "row"]).itertuples(index=False)
    return {tuple(shown[key] for key in path) for path in levels if path[-1]}


def nation(names, **evidence):
    keys = read_list(names, **evidence).placed.observations.keys
    return next(iter(keys["name"][keys[0] == ""]), None)


@pytest.mark.parametrize("parents_first", [True, False])
def test_parents_are_the_sums_of_the_rows_beside_them(parents_first):
    rows, sizes = listed(parents_first)
    assert paths([row[0] for row in rows], sizes=sizes) == PATHS


@pytest.mark.parametrize(
    "code",
    [
        lambda parent, unit: f"V{parent}{unit or ''}",
        lambda parent, unit: f"{parent:02}{unit:03}",
        lambda parent, unit: f"{parent}{unit:03}" if unit else str(parent),
    ],
)
def test_parents_are_known_by_their_codes_in_any_order(code):
    rows = listed()[0]
    rows = [rows[i] for i in np.random.default_rng(1).permutation(len(rows))]
    assert paths([row[0] for row in rows], codes=[code(*row[1:]) for row in rows]) == PATHS


def test_parents_are_known_by_indentation():
    rows = listed()[0]
    assert paths([row[0] for row in rows], indents=[2 * bool(row[2]) for row in rows]) == PATHS


def test_capitals_mark_parents_only_if_the_rates_agree():
    rows = listed()[0]
    names = [name if unit else name.upper() for name, _, unit in rows]
    inside = np.array([10.0 * unit or 15 for *_, unit in rows])
    assert paths(names, rates=inside) == {(parent.upper(), unit) for parent, unit in PATHS}
    assert paths(names, rates=np.where(inside == 15, 99, inside)) == {(name,) for name in names}


def test_a_flat_list_stays_flat():
    for seed in range(8):
        random, count = np.random.default_rng(seed), 300
        people = random.lognormal(7, 1, (count, 1)) * random.normal(1, 0.03, (count, 2))
        names, codes = [f"Place {i}" for i in range(count)], [str(i + 1) for i in range(count)]
        assert len(paths(names, codes=codes, sizes=people.round())) == count
    round_sizes = np.array([[1000, 1000], [1000, 1000], [2000, 2000]] * 3 + [[500, 500]])
    assert len(paths([f"Place {i}" for i in range(10)], sizes=round_sizes)) == 10


def test_a_city_state_is_its_own_parent():
    rows, sizes = listed()
    names = [row[0] for row in rows] + ["Freeport"]
    assert paths(names, sizes=np.vstack([sizes, [71_234, 70_987]])) == PATHS | {("Freeport", "Freeport")}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Alabama", "Georgia", "Ohio", "Texas", "United States", "Utah"], "United States"),
        (["Alabama", "Georgia", "Ohio", "Texas", "Utah"], None),
        (["Estados Unidos Mexicanos", "Jalisco", "México", "Oaxaca", "Sonora"], "Estados Unidos Mexicanos"),
        (["México", "Jalisco", "Oaxaca", "Sonora", "Yucatán"], None),
        (
            ["Российская Федерация", "Тверская область", "Омская область", "Алтайский край"],
            "Российская Федерация",
        ),
        (["Kenya", "Uganda", "Tanzania", "Rwanda", "Burundi"], None),
        (["Alder", "Birch", "Cedar", "Bangladesh"], "Bangladesh"),
    ],
)
def test_the_nation_is_known_by_its_name(names, expected):
    assert nation(names) == expected


def test_a_near_sum_is_the_nation_only_at_an_end():
    sizes = np.array([[10_100, 10_090], [1000, 1200], [2000, 1800], [3000, 3100], [4000, 3900]])
    names = ["Veloria", "Alder", "Birch", "Cedar", "Damson"]
    middle = [1, 2, 0, 3, 4]
    assert nation(names, sizes=sizes) == "Veloria"
    assert nation([names[i] for i in middle], sizes=sizes[middle]) is None


def test_rows_that_cut_across_the_places_are_left_out_and_told():
    names = ["Total", "Coast", "Inland", "Alder", "Birch", "Cedar", "Damson"]
    sizes = np.array([10_010, 7_507, 2_503, 1_001, 2_702, 1_403, 4_904])
    found = read_list(names, sizes=sizes)
    assert found.recipe.not_places == ["Coast", "Inland"]
    assert [one.values["names"] for one in found.remarks if one.code == "reading.left_out"] == [
        ("Coast", "Inland")
    ]


def test_known_regions_hold_their_known_provinces_wherever_they_stand():
    members = {"Galicia": ["Lugo", "Ourense", "Pontevedra"], "Extremadura": ["Badajoz", "Cáceres"]}
    expected = {(region, unit) for region, units in members.items() for unit in units}
    assert paths(sorted({name for pair in expected for name in pair})) == expected


def test_known_names_above_unknown_ones_are_a_question_when_only_rates_bear_them_out():
    rows, states = listed()[0], {"Northmark": "Oaxaca", "Eastmark": "Jalisco", "Southmark": "Sonora"}
    names = ["Estados Unidos Mexicanos", *(states.get(row[0], row[0]) for row in rows)]
    rates = np.array([20] + [10.0 * unit or 15 for *_, unit in rows])
    (question,) = read_list(names, rates=rates).questions
    assert dict(question.remedies[0].changes)["table", "sections"] == {"parent": list(states.values())}


def test_the_gazetteer_is_filed_under_the_keys_that_names_have_now():
    for country in ("ESP", "JPN", "RUS", "EGY"):
        names = [name for own in outlines(country)["names"] for name in own[:6] if len(name) > 3]
        meanings = gazetteer.look_up(names)
        assert all(any(entry.country == country for entry in entries) for entries in meanings)


def test_the_outlines_have_each_countrys_units():
    assert {code: len(outlines(code)) for code in ("ESP", "JPN", "USA")} == {"ESP": 52, "JPN": 47, "USA": 51}
    assert outlines("ESP")["region"].nunique() == 19


def test_lettered_codes_of_several_countries_nest_whatever_the_rates():
    codes = ["AT", "AT1", "AT11", "AT12", "AT2", "AT21", "AT22", "BE", "BE2", "BE21", "BE22"]
    found = paths(codes, rates=np.arange(len(codes), dtype=float))
    assert found == {(code[:2], code[:3], code) for code in codes if len(code) == 4}


def test_a_known_place_is_no_parent_for_being_the_sum_of_two_others():
    names, sizes = ["Schweiz", "Zürich", "Bern", "Luzern", "Genève"], np.array([10, 4, 3, 2, 1]) * 100_000
    assert paths(names, sizes=np.column_stack([sizes, sizes * 1.1])) == {(name,) for name in names[1:]}


def test_unknown_rows_with_one_title_head_the_known_places_below_them():
    names = ["Upper Zone", "Jalisco", "Sonora", "Durango", "Lower Zone", "Oaxaca", "Chiapas", "Yucatán"]
    found = paths(names, rates=np.array([5, 4, 5, 6, 2, 1, 2, 3.0]))
    assert found == {(names[4 * (row > 4)], names[row]) for row in (1, 2, 3, 5, 6, 7)}


def test_money_whose_national_figure_lies_among_the_rest_is_no_head_count():
    lines = ["BALI,9000,15000", "Alder,1500,9000", "Birch,14000,21000", "Cedar,8000,12000"]
    lines += [
        "ACEH,7000,11000",
        "Dunlin,2500,8000",
        "Elm,9500,16000",
        "Fir,6000,12000",
        "INDONESIA,8100,13000",
    ]
    reading = reading_of("\n".join(["Label,q_female,q_male", *lines]))
    assert (reading.recipe.national, reading.recipe.sections) == ("INDONESIA", {"parent": ["BALI", "ACEH"]})


def rates_of(names):
    return "\n".join(["Territorio,x_f,x_m", *(f"{name},{40.5 + n % 3},50.5" for n, name in enumerate(names))])


def test_zones_that_close_a_nested_list_are_asked_about_and_a_lone_member_finds_its_region():
    names = ["Piemonte", "Torino", "Novara", "Cuneo", "Asti", "Valle d'Aosta", "Aosta", "Umbria", "Perugia"]
    text = rates_of([*names, "Terni", "Sardegna", "Sassari", "Nuoro", "Nord", "Mezzogiorno", "Italia"])
    (question,) = reading_of(text).questions
    assert (question.code, question.values["names"]) == ("reading.are_these_zones", ("Nord", "Mezzogiorno"))
    paths = reading_of(text, **InputError(question).answers[0].options).placed.arrangement.paths.tolist()
    assert ["Valle d'Aosta", "Aosta"] in paths


def test_a_region_that_is_followed_by_its_own_provinces_among_regions_is_asked_about():
    names = [
        "Piemonte",
        "Lombardia",
        "Trentino-Alto Adige",
        "Bolzano",
        "Trento",
        "Veneto",
        "Toscana",
        "Lazio",
    ]
    text = rates_of([*names, "Campania", "Puglia"])
    (question,) = reading_of(text).questions
    readings = [reading_of(text, **answer.options) for answer in InputError(question).answers]
    assert [one.placed.arrangement.is_unit.sum() for one in readings] == [9, 8]
