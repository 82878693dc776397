"""What the summary, the memo and a brief say of each kind of indicator."""

import re
from functools import cache

import pytest
from conftest import CASES

from report.reading import Memo, paragraph, said, story, text_of
from subnat_gdi import analyse

JUDGEMENTS = re.compile(r"behind|against|catching up|disadvantage|worst|in need", re.IGNORECASE)


@cache
def case(name, **options):
    return analyse(CASES / "meaning" / f"{name}.csv", **options)


@pytest.fixture
def everything(tmp_path):
    """The text of the three outputs."""

    def texts(results):
        first = results._outcome.panel.places["unit"][1]
        return " ".join([results.summary(), Memo(results, tmp_path).text, text_of(results.brief(first))])

    return texts


@pytest.mark.parametrize(
    ("name", "sentences"),
    [
        (
            "poverty_survey_2021",
            ["Women are behind in 3 of 4 districts, and men in 1.", "Alder (28 points) and Birch"],
        ),
        (
            "survey_title",
            ["Women are behind in 3 of 4 districts, and men in 1.", "Alder (28 points) and Birch"],
        ),
        (
            "life",
            ["live 1.6 years longer than men", "benchmark is 5 years", "are behind in 3 of 4 districts."],
        ),
        ("under_five", ["Girls are behind in 3 of 4 districts.", "what is usual", "no official standard"]),
        (
            "births",
            ["95.2 girls for every 100 boys", "In all 4 districts, the figures show neither side behind."],
        ),
        ("counts_beside_rates", ["who can read is 20 points lower"]),
        ("unpaid", ["2.6 times as high for women as for men", "Women are behind in all 4 districts."]),
        (
            "married18",
            [
                "26.5% for females",
                "behind in all 4 districts.",
                "highest in Alder (41.2%) and Birch (30.4%).",
            ],
        ),
        ("floor", ["Girls are furthest behind in Birch (15 points) and Cedar (10 points)."]),
        ("ger", ["A figure above 100 counts as 100", "Girls are furthest behind in Birch (3.1 points)."]),
        ("ceiling", ["about the same for girls as for boys", "3.2 times as many girls as boys are left out"]),
        (
            "seats",
            ["Women hold 32% of the seats.", "44 for women and 95 for men", "Cedar (0%) and Birch (6.7%)"],
        ),
    ],
)
def test_the_paragraph_of_a_known_concept(name, sentences):
    text = paragraph(case(name))
    assert [sentence for sentence in sentences if sentence not in text] == [], text
    assert not re.search(r"(Men|Boys)( and boys)? are (furthest )?behind", text)


@pytest.mark.parametrize("name", ["pupils", "counts_with_population", "marriage_age", "code_row"])
def test_nobody_is_judged_by_a_head_count_or_where_neither_way_is_known_to_be_better(name, everything):
    assert JUDGEMENTS.findall(everything(case(name))) == []


def test_an_unknown_indicator_gets_neutral_words_and_one_line_on_its_direction(read, everything):
    lines = [
        f"D{n},{year},{40 + n + year % 7 if n < 12 else 90},70" for n in range(15) for year in (2011, 2021)
    ]
    results = read("\n".join(["district,year,zork_female,zork_male", *lines]))
    assert "women's figure is lower in 12 of 15 districts and higher in 3" in paragraph(results)
    assert JUDGEMENTS.findall(everything(results)) == []
    (line,) = [line for line in results.summary().splitlines() if "--" in line]
    assert "--higher-is-better zork" in line and "--lower-is-better zork" in line


def test_a_direction_with_no_benchmark_names_no_side(read, everything):
    results = read("district,stunting_female,stunting_male\nA,30,35\nB,20,26\nC,12,11\n")
    assert "highest in A (30%)" in paragraph(results) and JUDGEMENTS.findall(everything(results)) == []


def test_a_suggested_concept_is_offered_and_not_assumed(read):
    results = read("district,literacy_zork_female,literacy_zork_male\nA,50,80\nB,60,80\n")
    assert "--concept literacy_zork=literacy" in results.summary() and "can read" not in results.summary()


def test_shares_are_offered_for_a_head_count_only_where_there_are_populations():
    assert 'denominator = "population"' in case("counts_with_population").summary()
    assert story(case("pupils")).advice == ()


def test_a_head_count_s_findings_stay_out_of_a_story_about_a_rate():
    assert story(case("counts_beside_rates")).lines("hidden") == ()


def test_flags_stay_in_the_terminal(tmp_path):
    results = case("counts_with_population")
    assert not re.search(
        r"--\w|denominator =", Memo(results, tmp_path).text + text_of(results.brief("Alder"))
    )


def test_a_fall_in_both_sexes_smoking_is_an_improvement():
    results = case("tobacco_change")
    birch = story(results, results._outcome.panel.places["name"].tolist().index("Birch"))
    assert (
        said(results, *birch.lines("change")) == "Women's figure improved from 5.2% in 2010 to 2.1% in 2020."
    )


def test_the_benchmark_of_an_indicator_that_is_not_the_subject_is_said(read):
    heading = "district,literacy_female,literacy_male,infant_mortality_female,infant_mortality_male"
    results = read(f"{heading}\nA,30,80,40,45\nB,35,80,41,44\n")
    assert "no official standard" in text_of(results.brief("A"))


@pytest.mark.parametrize("name", ["u_rate", "hiv_test"])
def test_a_tricky_heading_is_never_told_the_wrong_way(name):
    assert not re.search(r"(Men|males) are (furthest )?behind", case(name).summary())


def test_wages_in_french_are_those_of_women():
    text = paragraph(case("salaire", language="fr"))
    assert text.startswith("Les femmes gagnent 16 % de moins que les hommes") and "filles" not in text
