"""Codes, labels, blanks and numbers in record files, as surveys store them."""

from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from conftest import refused_as, says
from pytest import approx

from subnat_gdi import InputError, tabulate

CASES = Path(__file__).parents[1] / "cases" / "findings"
READS = {"unit": "district", "proportions": {"x": "reads:yes"}, "min_records": 1}
YEARS = {"unit": "district", "means": {"y": "years"}, "min_records": 1}
LABELS = {
    "state": {1: "Bihar", 2: "Maharashtra"},
    "district": {1: "Aurangabad", 2: "Aurangabad", 9: "Pune"},
    "sex": {1: "Male", 2: "Female"},
    "area": {1: "Rural", 2: "Urban"},
    "reads": {0: "No", 1: "Yes", 8: "Missing", 9: "Refused"},
    "level": {1: "Primary", 2: "Secondary", 3: "Higher"},
    "children": {1: "0", 2: "1", 3: "2"},
}
# In each district and sex: rural people say yes, no, missing and refused; urban people yes, yes and no.
PEOPLE = pd.DataFrame(
    [
        (state, district, sex, area, reads, level, level)
        for state, district in ((1, 1), (2, 2), (2, 9))
        for sex in (1, 2)
        for area, reads, level in zip(
            [1, 1, 1, 1, 2, 2, 2], [1, 0, 8, 9, 1, 1, 0], [1, 1, 1, 1, 2, 2, 3], strict=True
        )
    ],
    columns=list(LABELS),
)


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    path = tmp_path_factory.mktemp("survey") / "people.dta"
    pyreadstat.write_dta(PEOPLE, path, variable_value_labels=LABELS)
    return path


@pytest.mark.parametrize(
    "options",
    [
        {"valid": [9], "where": "area!=urban"},
        {"missing": "refused", "where": "area=2", "female": 2, "male": "male"},
        {"proportions": {"x": "level>=secondary", "y": "children:code:2", "z": "children:label:2"}},
    ],
)
def test_spss_codes_and_labels_work_as_statas_do(survey, tmp_path, options):
    pyreadstat.write_sav(PEOPLE, tmp_path / "people.sav", variable_value_labels=LABELS)
    ours, stata = (tabulate(path, **READS | options) for path in (tmp_path / "people.sav", survey))
    pd.testing.assert_frame_equal(ours, stata)
    assert [text.replace(".sav", ".dta") for text in ours.attrs["warnings"]] == stata.attrs["warnings"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, 60),
        ({"valid": "refused"}, 50),
        ({"valid": [9]}, 50),
        ({"missing": [9]}, 60),
        ({"missing": "refused"}, 60),
        ({"missing": [9], "where": "area!=2"}, 50),
        ({"missing": [9], "where": "area!=urban"}, 50),
        ({"where": "area=2"}, 200 / 3),
        ({"missing": [9], "where": "district!=7"}, 60),
        ({"female": 2, "male": 1}, 60),
        ({"female": "female", "male": 1}, 60),
        ({"proportions": {"x": "reads:1"}}, 60),
        ({"proportions": {"x": "reads"}}, 60),
        ({"proportions": {"x": "reads:missing"}}, 100 / 6),
        ({"proportions": {"x": "level>=2"}}, 300 / 7),
        ({"proportions": {"x": "level>=secondary"}}, 300 / 7),
        ({"proportions": {"x": "children:code:2"}}, 200 / 7),
        ({"proportions": {"x": "children:label:2"}}, 100 / 7),
    ],
)
def test_a_code_and_its_label_both_work(survey, options, expected):
    table = tabulate(survey, parents="state", **READS | options)
    assert table.district.tolist() == ["Aurangabad", "Aurangabad", "Pune"]
    assert [*table.x_female, *table.x_male] == approx([expected] * 6)


def test_codes_that_share_a_label_stay_apart(survey):
    table = tabulate(survey, **READS)
    assert table.district.tolist() == ["Aurangabad (1)", "Aurangabad (2)", "Pune"]
    assert table.x_female_n.tolist() == [5, 5, 5]


@pytest.mark.parametrize(
    ("options", "code", "values"),
    [
        ({}, "records.answers_left_out", {"answers": ["9 = Refused"]}),
        ({"where": "area!=town"}, "records.value_absent", {"values": ["town"], "column": "area"}),
        ({"female": 1, "male": 2}, "records.sexes_swapped", {"column": "sex"}),
    ],
)
def test_doubtful_choices_are_told(survey, options, code, values):
    assert says(" ".join(tabulate(survey, **READS | options).attrs["warnings"]), code, **values)


@pytest.mark.parametrize(
    ("options", "code", "values"),
    [
        ({"where": "children=2"}, "records.code_or_label", {"value": "2"}),
        (
            {"female": 3, "male": 1},
            "records.sexes_absent",
            {"found": ("1 = Male", "2 = Female"), "female": "3", "male": "1"},
        ),
        ({"where": "level>=college"}, "records.needs_number", {"value": "college"}),
    ],
)
def test_a_value_that_fits_no_answer_or_two_is_refused(survey, options, code, values):
    with refused_as(code, **values):
        tabulate(survey, **READS | options)


def test_yes_is_known_by_its_label_whatever_its_code(tmp_path):
    people = pd.DataFrame({"district": "A", "sex": list("FFFFM"), "reads": [1, 2, 2, 2, 1]})
    pyreadstat.write_dta(people, tmp_path / "a.dta", variable_value_labels={"reads": {1: "Nein", 2: "Ja"}})
    assert tabulate(tmp_path / "a.dta", **READS | {"proportions": {"x": "reads"}}).x_female[0] == 75


def test_statas_missing_values_in_a_csv_are_no_answer(write):
    cells = ["yes,4", "no,8", ".a,.a", ".,.z", "Missing,missing"]
    text = "district,sex,reads,years\n" + "".join(f"A,{sex},{row}\n" for sex in "FM" for row in cells)
    table = tabulate(write(text + ".a,F,yes,1\n"), **READS | YEARS)
    assert table[["district", "x_female", "x_female_n", "y_male"]].to_numpy().tolist() == [["A", 50, 2, 6]]


SOURCE, NOTE = "\nSource: Survey of 2020, round 2\n* provisional figures\n", "Note: x;;\n"


@pytest.mark.parametrize(
    ("separator", "low", "high", "footer"),
    [
        (",", '"1,000"', '"2,000.50"', ""),
        (",", "1\u00a0000", "2\u202f000.5", SOURCE),
        (",", '"1.000"', '"2000,5"', NOTE),
        (";", "1.000", "2.000,5", ""),
        (";", "1.000", "2.000,5", SOURCE),
        (";", "1,000", "2000.5", NOTE),
        ("\t", "1'000", "$2000.5 ", SOURCE),
        ("\t", "1'000", "$2000.5 ", NOTE),
    ],
)
def test_numbers_labels_and_notes_are_read_as_in_a_table(write, separator, low, high, footer):
    rows = [
        ("district", "sex", "years"),
        ("Le\u00a0Puy", "Sex: Female", low),
        ("Le Puy\u00a0", "Sex: Female", high),
    ]
    text = "".join(separator.join(row) + "\n" for row in [*rows, ("Le Puy", "Sex: Male", "7")])
    table = tabulate(write(text + footer.replace(";", separator)), **YEARS)
    assert table[["district", "y_female", "y_male"]].to_numpy().tolist() == [["Le Puy", 1500.25, 7]]


@pytest.mark.parametrize(
    ("last", "code", "values"),
    [
        ('A,M,"1,250"', "records.ambiguous_mark", {"example": "1,250"}),
        ("A,M,inf", "records.not_numbers", {"examples": "inf"}),
    ],
)
def test_a_number_that_reads_two_ways_or_has_no_end_is_refused(write, last, code, values):
    with refused_as(code, **values):
        tabulate(write(f"district,sex,years\nA,F,3\n{last}\n"), **YEARS)


def test_a_record_cut_short_is_refused(write):
    with refused_as("records.unreadable_text") as refusal:
        tabulate(write("district,sex,years\nA,F,3\nA,M\n"), **YEARS)
    assert "A,M" in refusal.value.messages[0].values["cause"]


def test_a_misspelt_column_is_looked_for_in_the_header_below_a_title(write):
    path = write("Survey of 2020\n\ndistrict,sex,years\nA,F,3\nA,M,4\nB,F,5\n")
    with refused_as("choice.near", choice="district"):
        tabulate(path, **YEARS | {"unit": "distrct"})


def test_clusters_are_counted_less_one_for_each_further_whole_stratum(write):
    # A holds strata 1 and 2 whole. B and C share stratum 3, and only men live in its cluster 5.
    design = ["A,1,1", "A,1,2", "A,2,1", "A,2,2", "A,2,3", "B,3,1", "B,3,2", "B,3,3", "C,3,4"]
    rows = [f"{place},{sex},{n}" for n, place in enumerate(design) for sex in "FM"]
    path = write("\n".join(["district,stratum,psu,sex,years", *rows, "C,3,5,M,1"]))
    table = tabulate(path, stratum="stratum", cluster="psu", **YEARS)
    assert (table.y_female_clusters.tolist(), table.y_male_clusters.tolist()) == ([4, 3, 1], [4, 3, 2])


def test_codes_for_no_answer_are_asked_about_and_both_answers_work():
    path, wanted = CASES / "people_codes.csv", {"unit": "district", "means": {"pay": "earnings"}}
    with pytest.raises(InputError) as asked:
        tabulate(path, **wanted)
    assert [message.values["codes"] for message in asked.value.messages] == [("-9",)]
    left_out, counted = (tabulate(path, **wanted, **answer.options) for answer in asked.value.answers)
    assert [left_out.pay_female[0], counted.pay_female[0]] == approx([510.9, 432.9], abs=0.05)
    assert left_out[["district", "pay_female_records"]].to_numpy().tolist() == [["Alder", 34], ["Birch", 40]]


@pytest.mark.parametrize(
    ("years", "options", "codes"),
    [
        ([300, 900, -9, 99999999], {}, ("-9", "99999999")),
        ([0, 9, 16, 98], {}, ("98",)),
        ([0, 9, 16, 98], {"means": {}, "proportions": {"x": "years>=10"}}, ("98",)),
        ([0, 9, 16, 98], {"where": "years<30", "valid": [98]}, None),
        ([20, 70, 95, 99], {}, None),
        ([-20.5, -9, 3, 30], {}, None),
    ],
)
def test_only_a_code_that_lies_apart_is_asked_about(write, years, options, codes):
    path = write("district,sex,years\n" + "".join(f"A,{sex},{n}\n" for n in years for sex in "FM"))
    try:
        tabulate(path, **YEARS | options)
    except InputError as error:
        assert error.messages[0].values["codes"] == codes
    else:
        assert codes is None


def test_dont_know_and_what_spss_declares_missing_are_left_out(tmp_path, write):
    people = pd.DataFrame({"district": "A", "sex": list("FFFM"), "years": [4, 8, 55, 6]})
    pyreadstat.write_sav(people, tmp_path / "a.sav", missing_ranges={"years": [55]})
    typed = write(people.astype(str).replace("55", "Don't know").to_csv(index=False))
    assert [tabulate(path, **YEARS).y_female[0] for path in (tmp_path / "a.sav", typed)] == [6, 6]


@pytest.mark.parametrize("encoding", ["cp1251", "windows-1251"])
def test_the_encoding_of_a_stata_file_can_be_stated(encoding):
    table = tabulate(CASES / "stata13_cp1251.dta", encoding=encoding, **YEARS)
    assert table.district.tolist() == ["Баткен", "Нарын", "Талас"]


@pytest.mark.parametrize("name", ["a.csv", "a.dta"])
def test_an_encoding_that_the_words_leave_open_is_asked_about(tmp_path, name):
    def save(district, encoding):
        stored = district.encode(encoding).decode("latin-1")
        people = pd.DataFrame({"district": stored, "sex": ["F", "M"], "years": [4, 6]})
        if name == "a.csv":
            people.to_csv(tmp_path / name, index=False, encoding="latin-1")
        else:
            people.to_stata(tmp_path / name, write_index=False, version=117)
        return tmp_path / name

    with pytest.raises(InputError) as question:
        tabulate(save("Plzeň", "cp1250"), **YEARS)
    spelt = [tabulate(tmp_path / name, **YEARS, **one.options).district[0] for one in question.value.answers]
    assert "Plzeň" in spelt
    assert tabulate(save("Рига à", "utf-8"), **YEARS).district[0] == "Рига à"
