"""The words of tables, and their periods, in many languages."""

from collections import defaultdict

import pytest
from conftest import refused_as, says

from subnat_gdi.messages import Notes
from subnat_gdi.reading.cells.period_order import order_periods
from subnat_gdi.reading.cells.periods import find_period, is_period
from subnat_gdi.reading.cells.sexes import Vocabulary
from subnat_gdi.text.names import slug
from subnat_gdi.text.vocabulary import languages, meanings, mentions, stated_base


def test_thirty_languages_have_the_main_words_and_no_misspelt_concept():
    needed = {"female", "male", "total", "year", "age", "urban", "rural"}
    assert sum(needed <= set(language) for language in languages().values()) >= 30
    assert all(set(language) <= set(languages()["en"]) for language in languages().values())


def test_no_word_means_one_sex_here_and_another_thing_there():
    concepts = defaultdict(set)
    for language in languages().values():
        for concept, terms in language.items():
            for term in terms:
                concepts[term if term.endswith("?") else slug(term)].add(concept)
    assert {term: own for term, own in concepts.items() if own & {"female", "male"} and len(own) > 1} == {}


@pytest.mark.parametrize(
    ("female", "male", "rest"),
    [
        ("人口（女）", "人口（男）", "人口"),
        ("ประชากรหญิง", "ประชากรชาย", "ประชากร"),
        ("실업률(여자)", "실업률(남자)", "실업률"),
        ("Dân số nữ", "Dân số nam", "Dân số"),
        ("साक्षरता दर महिला", "साक्षरता दर पुरुष", "साक्षरता दर"),
        ("معدل البطالة - إناث", "معدل البطالة - ذكور", "معدل البطالة"),
        ("AHH Perempuan", "AHH Laki-laki", "AHH"),
        ("Geslacht/Vrouwen (aantal)", "Geslacht/Mannen (aantal)", "Geslacht (aantal)"),
        ("Népesség, nő", "Népesség, férfi", "Népesség"),
        ("Atur dones", "Atur homes", "Atur"),
        ("PopFemale", "PopMale", "Pop"),
        ("Women's pay", "Men's pay", "pay"),
        ("F_TL", "M_TL", "TL"),
    ],
)
def test_the_sexes_in_headings(female, male, rest):
    (first, rest_of_first), (second, rest_of_second) = map(Vocabulary().split, (female, male))
    assert Vocabulary().assign([first, second], "t") == {first: "female", second: "male"}
    assert rest_of_first == rest_of_second == rest


@pytest.mark.parametrize(
    ("cells", "sides"),
    [
        (["žena", "muž", "celkem"], ["female", "male", None]),
        (["女", "男", "男女計"], ["female", "male", None]),
        (["2. Perempuan", "1. Laki-laki", "Laki-laki + Perempuan"], ["female", "male", None]),
        (["Ж", "М"], ["female", "male"]),
        (["M", "H"], ["female", "male"]),
        (["Female", "Male", "Trans male"], ["female", "male", None]),
    ],
)
def test_the_sexes_in_a_column(cells, sides):
    labels = [Vocabulary().label_of(cell) for cell in cells]
    assert list(map(Vocabulary().assign_column(labels, "t").get, labels)) == sides


def test_a_word_of_two_languages_is_not_taken_alone():
    assert not mentions("Ha Nam", "male") and not mentions("No schooling", "female")
    assert not mentions("Care homes", "male") and meanings("Năm") == {"year"}


@pytest.mark.parametrize(
    ("name", "base"),
    [
        ("imr_per_1000", 1000),
        ("на 100 000 населения", 100_000),
        ("死亡率（人口千対）", 1000),
        ("Pay (1000 €)", None),
    ],
)
def test_the_base_in_a_name(name, base):
    assert stated_base(name) == base


@pytest.mark.parametrize(
    "periods",
    [
        ["janvier 2020", "avril 2020", "août 2020", "février 2021"],
        ["январь 2020", "апрель 2020", "декабрь 2020"],
        ["enero de 2020", "abril de 2020"],
        ["2020年2月", "2020年10月"],
        ["2022T4", "2023T1", "2023T2"],
        ["4. Quartal 2022", "1. Quartal 2023"],
        ["Trimestre II 2022", "Trimestre III 2022", "Trimestre IV 2022"],
        ["Q4 2019", "Q1 2020"],
        ["2020M02", "2020M10"],
        ["2001-01", "2001-02", "2001-12"],
        ["1998-99", "1999-00", "2000-01", "2001-02"],
        ["Dec-19", "Jan-20"],
        ["31/12/2019", "01/02/2020"],
        ["Dec 31, 2019", "Feb 1, 2020"],
    ],
)
def test_periods_fall_in_order_of_time(periods):
    notes = Notes()
    assert order_periods(periods[::-1], notes)[0] == periods
    assert all(map(is_period, periods)) and not notes.warnings


def test_a_starred_year_is_its_year_and_is_told():
    notes = Notes()
    assert order_periods(["2021*", "2011", "2021"], notes) == (
        ["2011", "2021"],
        {"2011": 0, "2021": 1, "2021*": 1},
    )
    assert says(notes.warnings, "period.marked", text="2021*")


def test_an_order_that_cannot_be_known_is_told_or_refused():
    notes = Notes()
    order_periods(["spring 2020", "autumn 2020"], notes)
    assert says(notes.warnings, "period.order_guessed")
    with refused_as("period.ambiguous"):
        order_periods(["01/02/2020", "02/01/2020"])


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("1998 Males", ("1998", "Males")),
        ("Girls drop out 2020", ("2020", "Girls drop out")),
        ("Female under 5 2020", ("2020", "Female under 5")),
        ("lit_m_2020", ("2020", "lit_m")),
        ("age_5_m_2020", ("2020", "age_5_m")),
        ("Women Q1 2020", ("Q1 2020", "Women")),
        ("2020 [YR2020]", ("2020", "")),
        ("2020年 女", ("2020年", "女")),
        ("Pay over 20000", None),
    ],
)
def test_the_period_in_a_heading(heading, expected):
    assert find_period(heading) == expected
