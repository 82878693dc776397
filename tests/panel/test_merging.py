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
