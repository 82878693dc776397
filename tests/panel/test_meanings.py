"""What each indicator is taken to be, and what it is called. All figures are invented."""

import random

import pandas as pd
import pytest
from conftest import CASES, one, rows, says

from subnat_gdi import InputError, analyse

MEANING = CASES / "meaning"


def behind(results, **wanted):
    places = rows(results.gpi, **wanted).query("level != 'national'")
    return dict(zip(places.unit, places.disadvantaged.fillna(""), strict=True))


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("poverty_survey_2021", ["female", "female", "female", "male"]),
        ("life", ["female", "female", "female", ""]),
        ("under_five", ["female", "female", "female", ""]),
        ("births", ["", "", "", ""]),
        ("pupils", ["", "", ""]),
        ("unpaid", ["female"] * 4),
        ("married18", ["female"] * 4),
        ("ger", ["", "female", "", ""]),
    ],
)
def test_the_side_behind_follows_the_concept(file, expected):
    assert list(behind(analyse(MEANING / f"{file}.csv")).values()) == expected


def test_the_benchmark_is_given_and_the_ratio_stays_female_over_male():
    alder = one(analyse(MEANING / "life.csv").gpi, unit="Alder")
    assert (alder.concept, alder.better) == ("life_expectancy", "higher")
    assert (alder.gpi, alder.benchmark) == pytest.approx((66.1 / 66, 71 / 66))
    # 0.82 at a boys' rate of 35 and 0.86 at 75.
    assert one(analyse(MEANING / "under_five.csv").gpi, unit="Alder").benchmark == pytest.approx(0.845)


def test_more_girls_born_than_usual_puts_nobody_behind(read):
    results = read("unit,births_female,births_male\nFew,4400,5000\nMany,5200,5000\n")
    assert behind(results) == {"Few": "female", "Many": ""}


@pytest.mark.parametrize("file", ["direction_names", "u_rate", "hiv_test"])
def test_a_tricky_name_is_taken_the_right_way_or_not_at_all(file):
    goods = ("Knows HIV status", "Sought help", "Without anaemia", "HIV test")
    gpi = analyse(MEANING / f"{file}.csv").gpi
    for name, better in set(zip(gpi.indicator, gpi.better, strict=True)):
        assert better in ("unknown", "higher" if any(good in name for good in goods) else "lower"), name


def test_seats_are_a_share_with_no_sampling_interval():
    alder = one(analyse(MEANING / "seats.csv").gpi, unit="Alder")
    assert alder.female_share == 25 and pd.isna(alder.gpi_low)


TWO = "unit,{0}_female,{0}_male\nA,30.5,40.5\nB,50.5,40.5\n"


@pytest.mark.parametrize(
    ("name", "options", "better", "sides"),
    [
        ("q7", {}, "unknown", ["", ""]),
        ("q7", {"higher_is_better": "q7"}, "higher", ["female", "male"]),
        ("q7", {"lower_is_better": "q7"}, "lower", ["male", "female"]),
        ("q7", {"concept": "q7=illiteracy"}, "lower", ["male", "female"]),
        ("q>=7", {"concept": ["q>=7=Literacy"]}, "higher", ["female", "male"]),
        ("literacy", {"concept": {"literacy": "none"}}, "neither", ["", ""]),
        ("literacy", {"lower_is_better": "literacy"}, "lower", ["male", "female"]),
        ("anaemia", {}, "lower", ["", ""]),
        ("literacy", {"settings": {"indicator": {"literacy": {"benchmark": 0.75}}}}, "higher", ["", "male"]),
    ],
)
def test_what_the_study_states_stands(read, name, options, better, sides):
    results = read(TWO.format(name), **options)
    assert set(results.gpi.better) == {better} and list(behind(results).values()) == sides


def test_a_concept_that_does_not_exist_is_refused(read):
    with pytest.raises(InputError) as error:
        read(TWO.format("q7"), concept="q7=litteracy")
    assert says(error.value, "choice.near", choice="literacy")


def test_a_benchmark_of_the_sexes_does_not_apply_to_other_groups(read):
    results = read(
        "unit,life_expectancy_rural,life_expectancy_urban\nA,66.0,66.1\n", compare=["rural", "urban"]
    )
    assert one(results.gpi, unit="A").gap == "parity"


def test_head_counts_become_shares_of_a_named_denominator():
    shares = {"indicator": {"literate": {"denominator": "population"}}}
    places = rows(analyse(MEANING / "counts_with_population.csv", settings=shares).gpi, indicator="literate")
    assert set(places.female) == set(places.male) == {80} and set(places.concept) == {"literacy"}


def titled(title, first=(61.5, 80.5)):
    return f"{title}\n\nDistrict,Female,Male\nAlder,{first[0]},{first[1]}\nBirch,70.5,82.5\nCedar,75.5,76.5\n"


def test_an_indicator_with_no_heading_takes_its_title(read):
    assert set(read(titled("Literacy rate")).gpi.indicator) == {"Literacy rate"}
    stored = read(titled("Literacy rate"), settings={"indicator": {"value": {"lower_is_better": True}}})
    assert set(stored.gpi.indicator) == {"value"} and set(stored.gpi.better) == {"lower"}


def test_tables_with_no_headings_are_one_indicator_only_where_they_are_parts_of_one(write):
    def indicators(titles, years):
        paths = [write(titled(title), f"{number}.csv") for number, title in enumerate(titles)]
        tables = [{"path": path, "in_year": year} for path, year in zip(paths, years, strict=True)]
        return set(analyse(paths[0], settings={"table": tables}).gpi.indicator)

    assert indicators(["Literacy rate 2001", "Literacy rate 2011"], ["2001", "2011"]) == {"literacy"}
    unlike = ["Literacy rate", "Employment rate"]
    assert indicators(unlike, ["2001", "2011"]) == indicators(unlike, ["2011", "2011"]) == set(unlike)


HEADINGS = ["literacy", "Unemployment rate", "q7", "Infant mortality rate", "Tasa de analfabetismo", "wage"]
FILE_NAMES = ["poverty_survey_2021", "literacy", "mortality", "data", "tasa_de_paro"]


@pytest.mark.parametrize("seed", range(6))
def test_names_and_orders_and_a_stated_unit_change_nothing(tmp_path, seed):
    draw = random.Random(seed)
    places = ["Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir"]
    headings = ["literacy", *draw.sample(HEADINGS[1:], 3)]
    columns = {
        f"{heading} {sex}": [round(draw.uniform(20, 90), 1) + 0.01 for _ in places]
        for heading in headings
        for sex in ("female", "male")
    }

    def run(names, order, **stated):
        tables = []
        for name, own in zip(names, (headings[:2], headings[2:]), strict=True):
            chosen = [column for column in order if column.rpartition(" ")[0] in own]
            path = tmp_path / f"{name}.csv"
            pd.DataFrame({"District": places} | {c: columns[c] for c in chosen}).to_csv(path, index=False)
            tables.append({"path": path, **stated})
        tables = tables[::-1] if stated else tables
        results = analyse(tables[0]["path"], settings={"table": tables}, worst=2)
        keys = ["indicator", "unit"]
        return [
            results.table(name).set_index(keys).sort_index() for name in ("gpi", "priorities", "shortlist")
        ]

    plain = run(["a", "b"], list(columns))
    changed = run(draw.sample(FILE_NAMES, 2), draw.sample(list(columns), len(columns)), unit="District")
    for before, after in zip(plain, changed, strict=True):
        pd.testing.assert_frame_equal(before, after)


def with_populations(figure):
    sizes = [2_000, 9_000, 30_000, 80_000, 150_000, 400_000]
    columns = {f"zork_{sex}": [figure(size, sex) for size in sizes] for sex in ("female", "male")}
    people = {"population_female": sizes, "population_male": sizes}
    return pd.DataFrame({"district": list("ABCDEF"), **columns, **people})


def test_whole_numbers_that_follow_the_population_are_head_counts():
    frame = with_populations(lambda size, sex: size // (10 if sex == "female" else 5) + 7)
    nation = one(analyse(frame).gpi, level="national")
    assert (nation.concept, nation.female, nation.male) == ("head_count", 67_100 + 42, 134_200 + 42)
    with pytest.raises(InputError) as asked:
        analyse(frame, lower_is_better="zork", worst=1)
    shares, counts = (
        one(analyse(frame, lower_is_better="zork", **answer.options).gpi, level="national")
        for answer in asked.value.answers
    )
    assert (shares.female, counts.female) == pytest.approx((100 * 67_142 / 671_000, 67_142))


def test_an_average_of_figures_of_no_known_kind_is_not_told_as_the_nation_s_level():
    results = analyse(with_populations(lambda size, sex: (700 if sex == "female" else 900) + size // 20_000))
    assert one(results.gpi, level="national").concept != "head_count"
    assert "averaged by population" in results.summary() and "for women and" not in results.summary()


def test_a_title_in_three_languages_is_read():
    found = one(analyse(MEANING / "three_titles.csv").gpi, unit="Batken oblast")
    assert (found.concept, found.better, found.female) == ("infant_mortality", "lower", 13.2)


def test_indicators_take_the_labels_under_their_codes():
    assert set(analyse(MEANING / "code_row.csv").gpi.indicator) == {"外国語", "英語"}


def test_a_name_is_whole_and_an_unused_column_adds_no_year():
    found = analyse(MEANING / "salaire.csv").gpi
    assert (set(found.indicator), set(found.year)) == ({"Salaire moy."}, {"2021"})


def test_a_letter_that_ends_a_heading_makes_it_another_indicator():
    frame = pd.DataFrame({"uf": ["A", "B"], "sexo": "mulher", "IDHM_E": [0.7, 0.8]})
    found = analyse(pd.concat([frame, frame.assign(sexo="homem", IDHM_E=0.75)])).gpi
    assert set(found.better) == {"unknown"}


@pytest.mark.parametrize(
    ("heading", "name"), [("female,male", "value"), ("Tasa mujeres,Tasa hombres", "Tasa")]
)
def test_a_nameless_indicator_takes_the_name_of_its_stated_concept(read, heading, name):
    results = read(f"region,{heading}\nA,30.5,20\nB,25,21", concept={name: "unemployment"})
    assert results.summary().splitlines()[-1].startswith("Unemployment: ")


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("Horas trabajadas", "amount"),
        ("Years in the job", "amount"),
        ("Tenure (years)", "amount"),
        ("Saw a dentist in recent years", "proportion"),
        ("y", "proportion"),
    ],
)
def test_a_sample_size_makes_no_percentage_of_a_figure_that_has_a_unit(heading, kind):
    frame = pd.DataFrame(
        {"unit": list("AABB"), "indicator": heading, "sex": list("FMFM"), "value": [29.8, 43.3, 31.5, 40.1]}
    )
    assert set(analyse(frame.assign(n=900)).gpi.kind) == {kind}


@pytest.mark.parametrize(
    ("name", "total"), [("unemployment", None), ("literacy", None), ("wage", None), ("population", 180)]
)
def test_a_total_that_adds_up_rates_is_no_national_figure(read, name, total):
    lines = ["Alder,50,70", "Birch,60,80", "Cedar,70,90", "Total,180,240"]
    if name == "unemployment":
        lines = ["Alder,5.1,7.2", "Birch,6.1,8.2", "Cedar,7.1,9.2", "Total,18.3,24.6"]
    elif name == "literacy":
        lines = ["Alder,50.5,70.5", "Birch,60.5,80.5", "Cedar,70.5,90.5", "Total,181.5,241.5"]
    results = read("\n".join([f"region,{name}_female,{name}_male", *lines]))
    assert rows(results.gpi, level="national").female.dropna().tolist() == ([total] if total else [])
    codes = [warning.code for warning in results._outcome.notes.warnings]
    assert ("sanity.summed_rates" in codes) == (total is None)


def test_sums_of_unknown_figures_that_look_like_rates_draw_one_question(read):
    lines = ["Alder,50.5,70,5,7", "Birch,60,80,6,8", "Cedar,70,90,7,9", "Total,180.5,240,18,24"]
    text = "\n".join(["region,q1_female,q1_male,q2_female,q2_male", *lines])
    with pytest.raises(InputError) as question:
        read(text)
    assert [(one.code, one.values["names"]) for one in question.value.messages] == [
        ("sanity.are_sums_right", ("q1", "q2"))
    ]
    nations = [rows(read(text, **answer.options).gpi, level="national") for answer in question.value.answers]
    assert [nation.female.dropna().tolist() for nation in nations] == [[180.5, 18], []]


@pytest.mark.parametrize(
    ("lines", "total"),
    [
        (["Alder,5,7,", "Birch,46,58,", "Cedar,17,19,", "Total,68,84,"], [68]),
        (["Alder,5.5,7,12.5", "Birch,6,8,14", "Cedar,7,9,16", "Total,18.5,24,42.5"], [18.5]),
        (["Alder,5.5,7,6", "Birch,6,8,7", "Cedar,7,9,8", "Total,18.5,24,21"], []),
    ],
)
def test_figures_that_show_whether_they_add_up_draw_no_question(read, lines, total):
    results = read("\n".join(["region,q_female,q_male,q_total", *lines]))
    assert rows(results.gpi, level="national").female.dropna().tolist() == total


@pytest.mark.parametrize(("options", "female"), [({}, []), ({"zero": "0"}, [0])])
def test_a_stray_zero_among_years_of_schooling_is_no_data_unless_the_study_says(read, options, female):
    lines = ["Alder,0,8.1", "Birch,7.2,8.4", "Cedar,6.9,7.7", "Elm,8.3,9.1"]
    results = read("\n".join(["region,mean_schooling_female,mean_schooling_male", *lines]), **options)
    assert rows(results.gpi, unit="Alder").female.dropna().tolist() == female


def test_files_that_name_no_indicator_are_offered_a_name(write):
    for name in "ab":
        write(
            "region,Women,Men,other_f,other_m\nAlder,1.5,2,,\nBirch,3,4,,\n".replace("other", name),
            f"{name}.csv",
        )
    with pytest.raises(InputError) as error:
        analyse(write('version = 1\n[[table]]\npath = "a.csv"\n[[table]]\npath = "b.csv"', "study.toml"))
    assert [remedy.label.code for remedy in error.value.messages[0].remedies] == ["merge.name_it"]
