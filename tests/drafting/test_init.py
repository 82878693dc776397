"""The study that `init` drafts from a user's files."""

from itertools import product
from pathlib import Path

import pytest
from conftest import one, rows, says, squares

from subnat_gdi import analyse


def test_init_does_not_take_decimal_commas_for_head_counts(cli, write):
    write("Estado;Homens;Mulheres\nAcre;86,50;89,22\nBahia;93,00;93,12\n")
    code, draft, _ = cli("init", "table.csv")
    assert code == 0 and 'kind = "count"' not in draft


def test_init_drafts_a_long_table_of_several_indicators(cli, write, tmp_path):
    lines = (f"{place},{name},{sex},5000\n" for place, name, sex in product("AB", "xy", "FM"))
    write("unit,indicator,sex,value\n" + "".join(lines))
    assert cli("init", "table.csv")[0] == 0
    gpi = analyse(tmp_path / "study.toml").gpi
    assert set(zip(gpi.indicator, gpi.kind, strict=True)) == {("x", "count"), ("y", "count")}


def test_init_tells_places_from_series_codes_and_indicator_names(cli, write, tmp_path):
    cases = product(["Alpha", "Beta", "Gamma"], ["Unemployment", "Literacy"], [("Women", 4), ("Men", 5)])
    lines = (f"{geo},{what},{sex},v{n},{value}\n" for n, (geo, what, (sex, value)) in enumerate(cases))
    write("GEO,Characteristic,Gender,VECTOR,VALUE\n" + "".join(lines))
    assert cli("init", "table.csv")[0] == 0
    found = rows(analyse(tmp_path / "study.toml").gpi, unit="Beta").set_index("indicator")
    assert found.disadvantaged.to_dict() == {"Unemployment": "male", "Literacy": "female"}


def test_init_writes_a_study_that_runs_and_check_writes_nothing(cli, write, tmp_path):
    write(
        "Province,Code,District,Dropout Girls,Dropout "
        "Boys\nN,01,Alpha,4,5\nN,02,Beta,6,5\nS,03,Gamma,3,3\nS,04,Delta,3,4\n"
    )
    squares(fid_=[9, 8, 7, 6], pcode=[1, 2, 3, 4]).to_file(tmp_path / "shapes.geojson")
    assert cli("init", "table.csv", "shapes.geojson")[0] == 0
    assert cli("init", "table.csv")[0] == 2
    before = set(tmp_path.iterdir())
    code, output, _ = cli("check", "study.toml")
    assert (
        code == 0
        and says(output, "summary.join", joined=4, places="4 districts")
        and says(output, "check.better.lower")
    )
    assert set(tmp_path.iterdir()) == before
    assert (
        one(analyse(tmp_path / "study.toml").gpi, unit="01", name="Alpha", parent="N").disadvantaged == "male"
    )


def test_an_interrupted_init_leaves_no_study(cli, write, tmp_path):
    write("unit,x_female,x_male\nA,1.5,2.5\n")

    def write_half(path, text, **options):
        path.write_bytes(text[: len(text) // 2].encode())
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "write_text", write_half)
        assert cli("init", "table.csv")[0] != 0
    assert [path.name for path in tmp_path.iterdir()] == ["table.csv"]
    assert cli("init", "table.csv")[0] == 0
