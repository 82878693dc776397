import pytest
from conftest import one

from subnat_gdi import InputError, analyse


def test_two_files_of_nameless_figures_are_told_apart_by_the_answer_offered(write):
    text = "unit,sex,value\nAlder,Female,{}\nAlder,Male,8\nBirch,Female,5\nBirch,Male,8\n"
    first, second = (write(text.format(figure), f"{figure}.csv") for figure in (4, 6))
    study = "version = 1\n[[table]]\npath = '4.csv'\n[[table]]\npath = '6.csv'\n"
    with pytest.raises(InputError) as stop:
        analyse(write(study, "study.toml"))
    assert stop.value.messages[0].at.source == second.name != first.name
    assert dict(stop.value.messages[0].remedies[0].changes) == {("table", "in_indicator"): ...}
    gpi = analyse(write(study + "in_indicator = 'other'\n", "study.toml")).gpi
    assert gpi[gpi.unit == "Alder"].set_index("indicator").gpi.to_dict() == {"value": 0.5, "other": 0.75}


@pytest.mark.parametrize(
    ("parts", "whole", "level", "is_nation"),
    [
        (["Salta", "Jujuy", "Chaco", "Formosa"], "Argentina", "", True),
        (["Alder,North", "Birch,North", "Cedar,South", "Elm,South"], "Veloria", "level = 'national'", True),
        (["Alder", "Birch", "Cedar"], "Veloria", "level = 'country'", True),
        (["Alder", "Birch", "Cedar"], "Veloria", "", False),
        (["Ohio", "Texas", "Utah", "Oregon"], "Georgia", "", False),
        (["Chile", "Peru", "Bolivia"], "Argentina", "", False),
    ],
)
def test_a_table_of_the_country_alone_gives_the_nations_figures(write, parts, whole, level, is_nation):
    keys = "unit,parent" if "," in parts[0] else "unit"
    write(f"{keys},x_female,x_male\n" + "".join(f"{name},4,8\n" for name in parts), "parts.csv")
    write(f"unit,y_female,y_male\n{whole},6,8\n", "whole.csv")
    study = f"version = 1\n[[table]]\npath = 'parts.csv'\n[[table]]\npath = 'whole.csv'\n{level}"
    gpi = analyse(write(study, "study.toml")).gpi
    assert gpi[gpi.gpi == 0.75].level.tolist() == ["national" if is_nation else "unit"]


def test_a_file_for_each_sex_with_coded_headings_takes_the_name_that_the_study_gives(write):
    study = "version = 1\n"
    for sex, value in (("female", 6), ("male", 8)):
        write(f"region,msch{sex[0]}\nAlder,{value}\nBirch,{value}.4\n", f"{value}.csv")
        study += f'[[table]]\npath = "{value}.csv"\nin_indicator = "mean_schooling"\n'
    with pytest.raises(InputError) as question:
        analyse(write(study, "study.toml"))
    assert [answer.options for answer in question.value.answers] == [{"in_sex": "female"}, {"in_sex": "male"}]
    study = study.replace('6.csv"', '6.csv"\nin_sex = "female"').replace('8.csv"', '8.csv"\nin_sex = "male"')
    assert one(analyse(write(study, "study.toml")).gpi, unit="Alder", indicator="mean_schooling").gpi == 0.75


IN_THOUSANDS = "region,literacy_female,literacy_male,population\nAlder,40,80,120.5\nBirch,60,80,80.25\n"


def test_a_population_with_decimals_is_asked_about_only_where_a_budget_counts_people(read):
    assert [warning.code for warning in read(IN_THOUSANDS)._outcome.notes.warnings] == ["people.in_what_unit"]
    with pytest.raises(InputError) as question:
        read(IN_THOUSANDS, budget=1000)
    results = read(IN_THOUSANDS, budget=1000, **question.value.answers[0].options)
    assert results.table("shortlist").people.tolist() == [60_250, 40_125]
