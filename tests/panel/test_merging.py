import pytest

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
