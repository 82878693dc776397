"""Headers and cells in the styles of various offices. All figures are invented."""

import unicodedata

import pytest
from conftest import one, rows

from reading.helpers import reading_of

STATES = ["Alabama", "Alaska", "Arizona", "Utah"]


def table(*header, row, below=""):
    return "\n".join([*header, *(row.format(place, n=n) for n, place in enumerate(STATES)), below])


def utah(results):
    return one(results.gpi, name="Utah")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (["State,Masculin / ذكور,Féminin / إناث"], "{},80,60"),
        (["State,L,P,L+P"], "{},80,60,140"),
        (["State,P20_POPH,P20_POPF"], "{},80,60"),
        (["State,Work,,", ",Boys,Girls,Total", "(1),(2),(3),(4)"], "{},80,60,70"),
        (["State,Sex,", ",Men,Women"], "{},80,60"),
    ],
)
def test_the_sexes_are_found(read, header, row):
    found = utah(read(table(*header, row=row)))
    assert found.gpi == 0.75 and "Sex" not in found.indicator


@pytest.mark.parametrize("top", ["State,,Work,,,Pay,", "State,Work,Pay,,,,", "State,Work,,,Pay,,"])
def test_a_heading_belongs_to_its_own_run_of_columns_wherever_it_was_typed(read, top):
    results = read(table(top, ",Male,Female,Total,Male,Female,Total", row="{},80,60,70,50,25,40")).gpi
    assert results[results.name == "Utah"].set_index("indicator").gpi.to_dict() == {"Work": 0.75, "Pay": 0.5}


def test_a_row_of_ages_under_the_sexes_is_part_of_the_header(read):
    results = read(
        table("State,Males by age,,Females by age,", ",0,60,0,60", row="{},80.0,20.0,60.0,25.0")
    ).gpi
    assert sorted(results[results.name == "Utah"].gpi) == [0.75, 1.25]


def test_rural_plus_urban_is_everyone(read):
    header = ["State,rural,,urban,,rural+urban,", ",male,female,male,female,male,female"]
    results = read(table(*header, row="{},80,40,80,72,80,60")).gpi
    assert results[results.name == "Utah"].set_index("group").gpi.to_dict() == {
        "": 0.75,
        "rural": 0.5,
        "urban": 0.9,
    }


# 60 and 80 with standard errors of 2, written in each way.
@pytest.mark.parametrize(
    ("header", "row", "options"),
    [
        (["Standard errors in brackets", "State,Women,Men"], "{},60.0 (2.0),80.0 (2.0)", {}),
        (["State,Women (SE),Men (SE)"], "{},60.0 (2.0),80.0 (2.0)", {}),
        (["State,Women,Men"], "{},60.0 ± 3.29,80.0 ± 3.29", {"brackets": "moe"}),
        (["State,Women,Men"], "{},60.0 (56.08–63.92),80.0 [76.08; 83.92]", {}),
        (["State,Work women,Work women conf,Work men,Work men conf"], "{},60.0,3.92,80.0,3.92", {}),
        (
            [
                "GEO_ID,NAME,S1_1E,S1_1M,S1_2E,S1_2M",
                "Geography,Geographic Area Name,Estimate!!Female!!Pay,Margin of Error!!Female!!Pay,"
                "Estimate!!Male!!Pay,Margin of Error!!Male!!Pay",
            ],
            "0400000US0{n},{},60.0,3.29,80.0,3.29",
            {},
        ),
    ],
)
def test_a_precision_beside_its_figure_gives_fiellers_interval(read, header, row, options):
    found = utah(read(table(*header, row=row), **options))
    # The roots of (60 - 80 r)² = 1.96² (4 + 4 r²).
    assert (found.gpi, found.gpi_low, found.gpi_high) == pytest.approx((0.75, 0.6905, 0.8131), abs=2e-4)


def test_a_second_number_of_unknown_meaning_is_told_and_not_used(read):
    results = read(table("State,Women,Men", row="{},60.0 (2.0),80.0 (2.0)"))
    assert utah(results).stability == "unassessed"
    assert any('brackets = "se"' in warning for warning in results.warnings)


def test_the_census_bureaus_table_has_its_places_across(read):
    columns = [(sex, part) for sex in ("Male", "Female") for part in ("Estimate", "Margin of Error")]
    header = ",".join(f"{state}!!{sex}!!{part}" for state in STATES for sex, part in columns)
    rows = [f"{label},{','.join(['80.0%,±1.0,60.0%,±1.0'] * 4)}" for label in ("School", "College")]
    results = read("\n".join([f"Label (Grouping),{header}", *rows])).gpi
    found = one(results, name="Utah", indicator="College")
    assert found.gpi_low < found.gpi == 0.75


def test_an_empty_row_may_part_the_rows_of_a_header(read):
    text = table("State,Pay,,Hours,", "", ",Men,Women,Men,Women", row="{},80,60,40,20")
    assert rows(read(text).gpi, name="Utah").set_index("indicator").gpi.to_dict() == {
        "Pay": 0.75,
        "Hours": 0.5,
    }


def test_korean_headings_may_be_stored_as_separate_letters(read):
    text = table(unicodedata.normalize("NFD", "State,남자인구수,여자인구수"), row="{},80,60")
    assert utah(read(text)).gpi == 0.75


def test_a_lone_initial_is_told_of_where_other_columns_pair_by_it():
    reading = reading_of(table("State,Pay H,Pay M,Hours H,Days M", row="{},80,60,40,20"))
    assert [(x.code, x.values["columns"]) for x in reading.warnings] == [
        ("layout.unpaired", ("Hours H", "Days M"))
    ]


def test_the_base_of_a_ratio_is_no_column_of_one_sex(read):
    text = "district,literacy female,literacy male,sex ratio (female=100)\nAlder,60,80,104\nBirch,70,75,98\n"
    assert read(text).warnings == []
