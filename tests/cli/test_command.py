"""The command: its demo, its exit codes, and the consoles that it prints to."""

import os
import subprocess
import sys

import pandas as pd
from conftest import ROOT, command, one, rows, says
from export.test_outputs import EVEN, FLAGGED, RUN
from pytest import approx

from subnat_gdi import __version__


def test_the_demo_tells_moroccos_story(cli, tmp_path):
    code, output, errors = cli("demo", "--out", "out")
    assert code == 0 and not says(errors, "command.warning")
    assert output.startswith("morocco.csv: 75 provinces in 12 regions of Morocco")
    assert "Human development is 15% lower for women than for men (Morocco, 2024)" in output
    gpi, audit = (
        pd.read_csv(tmp_path / "out" / f"{name}.csv").fillna({"group": ""}) for name in ("gpi", "audit")
    )
    wanted = {"indicator": "higher_education", "year": 2024, "group": ""}
    row, provinces = (
        one(audit, level="national", across="province", **wanted),
        rows(gpi, level="province", **wanted).gpi,
    )
    assert (row.ratio, row.verdict, row.n_below, row.n_above) == (
        approx(0.9725, abs=5e-5),
        "opposite_gaps",
        23,
        4,
    )
    assert (len(provinces), round(provinces.min(), 2), round(provinces.max(), 2)) == (75, 0.62, 1.16)
    assert set(gpi.group) == {"", "rural", "urban"} and set(
        rows(gpi, indicator="primary_schooling").year
    ) == {2024}
    assert set(pd.read_csv(tmp_path / "out/join.csv").status) == {"matched"}
    assert (ROOT / "boundaries" / "morocco.geojson").stat().st_size < 500_000


def test_exit_codes(cli, write):
    write(FLAGGED)
    assert [cli(*RUN)[0], cli(*RUN, "--fail-on-flag")[0], cli("run", "absent.csv", "--out", "out")[0]] == [
        0,
        1,
        2,
    ]
    write(EVEN)
    assert cli(*RUN, "--fail-on-flag", "--strict")[0] == 0
    assert cli("--version")[:2] == (0, f"subnat-gdi {__version__}\n")


def test_help_imports_nothing_heavy():
    probe = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
        "from subnat_gdi.cli import main; main()"
    )
    output = subprocess.run(
        [sys.executable, "-c", probe, "run", "--help"], capture_output=True, encoding="utf-8"
    ).stdout
    assert "Examples" in output and not {"pandas", "geopandas", "folium", "numpy"} & set(output.split())


def test_a_console_that_is_not_utf8_does_not_stop_the_run(write, tmp_path):
    path = write("unit,x_female,x_male\nالرباط,1,2\nपटना,3,2\n")
    done = command(
        "run",
        path,
        "--out",
        tmp_path / "out",
        env={
            **os.environ,
            "PYTHONIOENCODING": "ascii",
            "LC_ALL": "C",
            "PYTHONUTF8": "0",
            "PYTHONCOERCECLOCALE": "0",
        },
    )
    assert done.returncode == 0 and "الرباط" in (tmp_path / "out" / "gpi.csv").read_text("utf-8")


def test_a_missing_extra_names_its_install_command(cli, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    code, _, errors = cli(
        "tabulate", write("unit,sex,y\nA,F,1\n"), "--unit", "unit", "--mean", "y", "--out", "t.csv"
    )
    assert code == 2 and says(errors, "extra.missing", extra="records")


def test_redirected_output_is_utf8_whatever_the_code_page(write):
    path = write("unit,literacy_female,literacy_male\nपटना,60.5,80.5\nAlder,70.5,80.5\n")
    done = command("check", path, "--language", "hi", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0 and "??" not in done.stdout.decode() and "संकेतक" in done.stdout.decode()
