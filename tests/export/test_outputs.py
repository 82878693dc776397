"""A run's files, and what happens to them when it fails."""

import hashlib
import json
import os
import pickle
import sys

import geopandas as gpd
import openpyxl
import pandas as pd
import pytest
import shapely
from conftest import AWKWARD, command, counts, forked_command, one, rows, says, squares
from pytest import approx

from subnat_gdi import __version__, analyse, example

FLAGGED = counts([7200, 8800], [8000, 8000], 10000).to_csv(index=False)
EVEN = counts([8000, 8000], [8000, 8000], 10000).to_csv(index=False)
RUN = ("run", "table.csv", "--out", "out")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture(scope="module")
def invented(tmp_path_factory):
    folder = tmp_path_factory.mktemp("invented")
    results = analyse(example("invented"), briefs="Tessaly March", gis="geojson", figures="svg")
    results.save(folder)
    return results, folder


def test_the_invented_country_has_its_planted_cases_and_says_it_is_invented(invented):
    results, folder = invented
    assert one(results.flags, unit="Tessaly March", indicator="gdi", year="2022").verdict == "opposite_gaps"
    assert set(rows(results.gdi, unit="Gull Rock").stability) == {"unstable"}
    assert set(rows(results.gpi, unit="Amberley Cross", indicator="dropout").stability) == {"undefined"}
    shown = [path for path in folder.iterdir() if path.suffix in (".html", ".svg", ".geojson")]
    assert len(shown) > 5 and all("Invented data" in path.read_text("utf-8") for path in shown)
    about = pd.read_excel(folder / "results.xlsx", "about", header=None, engine="calamine")
    assert results.summary().startswith("Invented") and "Invented" in about[0][1]


@pytest.mark.parametrize("engine", ["openpyxl", "calamine"])
def test_the_workbook_holds_the_same_tables_with_codes_as_text(tmp_path, engine):
    results = analyse(counts([7200, 8800, None], [8000] * 3, 10000).assign(unit=["001", "002", "A & <B>"]))
    results.save(tmp_path)
    sheets = pd.read_excel(tmp_path / "results.xlsx", sheet_name=None, engine=engine, dtype={"unit": str})
    assert list(sheets) == ["about", *results.tables]
    for name in results.tables:
        written = pd.read_csv(tmp_path / f"{name}.csv", dtype={"unit": str})
        pd.testing.assert_frame_equal(sheets[name], written, check_dtype=False, atol=1e-8)
    sheet = openpyxl.load_workbook(tmp_path / "results.xlsx")["gpi"]
    assert (sheet["J3"].value, sheet["J3"].number_format, sheet.freeze_panes) == (0.9, "#,##0.000", "D2")


def test_the_record_holds_hashes_and_every_setting(cli, write, tmp_path):
    write(FLAGGED)
    cli(*RUN)
    record = json.loads((tmp_path / "out" / "run.json").read_bytes())
    assert (record["format_version"], record["version"]) == (1, __version__)
    assert record["inputs"] == [{"path": "table.csv", "sha256": hashlib.sha256(FLAGGED.encode()).hexdigest()}]
    assert record["settings"]["thresholds"]["band"] == [0.97, 1.03]


def test_the_same_inputs_give_the_same_bytes(invented, tmp_path):
    """The second run has a process of its own, whose sets come in another order."""
    seeded = os.environ | {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    assert command("demo", "--example", "invented", "--out", tmp_path, env=seeded).returncode == 0
    first, second = (
        {name: data for name, data in contents(folder).items() if name.endswith(".csv")}
        for folder in (invented[1], tmp_path)
    )
    assert len(first) > 6 and first == second


def test_a_failed_run_leaves_earlier_results_whole(cli, write, tmp_path):
    write(FLAGGED)
    cli(*RUN)
    before = contents(tmp_path / "out")
    write(EVEN + "U0,3000,3000,4000,4000\n")
    assert cli(*RUN)[0] == 2 and contents(tmp_path / "out") == before


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX limits and signals")
@pytest.mark.parametrize(
    "mishap",
    [
        "import resource, signal; sys.dont_write_bytecode = True; "
        "signal.signal(signal.SIGXFSZ, signal.SIG_IGN); "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))",
        "import os, subnat_gdi.export.writer as w; w.report = lambda _: os.kill(os.getpid(), 9)",
    ],
    ids=["full disk", "killed"],
)
def test_a_mishap_in_mid_write_leaves_earlier_results_whole(cli, write, tmp_path, mishap):
    write(FLAGGED)
    cli(*RUN)
    before = contents(tmp_path / "out")
    write(EVEN)
    code, errors = forked_command(tmp_path, mishap, *RUN)
    assert code in (2, -9) and "Traceback" not in errors and contents(tmp_path / "out") == before
    assert cli(*RUN)[0] == 0 and all(path.is_file() for path in (tmp_path / "out").iterdir())


def test_a_file_that_cannot_be_replaced_undoes_the_whole_swap(cli, write, tmp_path, monkeypatch):
    write(FLAGGED)
    cli(*RUN)
    before, replace = contents(tmp_path / "out"), type(tmp_path).replace

    def locked(source, target):
        if source.name == "results.xlsx":
            raise PermissionError("results.xlsx is open")
        return replace(source, target)

    monkeypatch.setattr(type(tmp_path), "replace", locked)
    write(EVEN)
    assert cli(*RUN)[0] == 2 and contents(tmp_path / "out") == before


def test_a_rerun_removes_its_own_stale_files_and_no_others(cli, write, tmp_path):
    write(FLAGGED)
    cli(*RUN)
    write("mine", "out/notes.txt")
    write("mine", "out/gdi.csv")
    write(EVEN)
    assert (tmp_path / "out/audit_units.csv").exists() and cli(*RUN)[0] == 0
    after = contents(tmp_path / "out")
    assert "audit_units.csv" not in after and after["notes.txt"] == after["gdi.csv"] == b"mine"


def test_a_file_of_the_users_is_never_overwritten(cli, write, tmp_path):
    write(FLAGGED, "gpi.csv")
    code, _, errors = cli("run", "gpi.csv", "--out", ".")
    assert (
        code == 2
        and says(errors, "folder.foreign_files", names=["gpi.csv"])
        and contents(tmp_path) == {"gpi.csv": FLAGGED.encode()}
    )


@pytest.mark.parametrize("text", ["A,,2\n", "A,1,0\n", "A,0,0\nB,0,0\n", "Total,1,2\n"])
def test_tables_with_next_to_nothing_still_give_every_output(write, tmp_path, text):
    results = analyse(
        write("unit,x_female,x_male\n" + text),
        boundaries=squares(key=["A"]),
        boundary_unit="key",
        figures="png",
        briefs="all",
    )
    assert {"gpi.csv", "audit.csv", "report.html"} <= {path.name for path in results.save(tmp_path / "out")}


def test_awkward_names_stay_text_in_every_file(tmp_path):
    frame = counts(range(40, 48), [80] * 8, 100).assign(unit=AWKWARD, parent="@SUM(A1)")
    frame = frame.rename(columns=lambda name: name.replace("x_", "$y^{2$ <i>_"))
    options = {
        "figures": ["png", "svg", "pdf"],
        "gis": ["gpkg", "geojson"],
        "briefs": "all",
        "title": "$x^2$ {{7*7}} <img src=x>",
    }
    analyse(frame, boundaries=squares(key=AWKWARD), boundary_unit="key", **options).save(tmp_path)
    written = pd.read_csv(tmp_path / "gpi.csv")
    assert set(rows(written, level="unit").unit) == set(AWKWARD) - {"=1+1"} | {
        "'=1+1"
    } and "'@SUM(A1)" in set(written.parent)
    cells = [
        cell
        for sheet in openpyxl.load_workbook(tmp_path / "results.xlsx")
        for row in sheet.rows
        for cell in row
    ]
    assert set(AWKWARD) <= {cell.value for cell in cells} and not any(cell.data_type == "f" for cell in cells)
    for name in ("results.gpkg", "results.geojson"):
        assert set(gpd.read_file(tmp_path / name).unit) == set(AWKWARD)
    for page in tmp_path.glob("*.html"):
        assert "<img src=x" not in page.read_text("utf-8") and "{{7*7}}" in page.read_text("utf-8")
    # Matplotlib notes plain text beside its outlines, and sets mathematics in an oblique font.
    drawing = next(tmp_path.glob("*.svg")).read_text("utf-8")
    assert "$x^2$" in drawing and "Oblique" not in drawing
    assert next(tmp_path.glob("*.pdf")).read_bytes().startswith(b"%PDF")


def test_figures_are_equal_area_and_hatch_unstable_units():
    # One degree of latitude at 60° holds about half the area of one at the equator.
    shapes = gpd.GeoDataFrame(
        {"key": ["U0", "U1"]}, geometry=[shapely.box(0, 0, 1, 1), shapely.box(0, 59.5, 1, 60.5)], crs=4326
    )
    figure = analyse(counts([50, 5], [80, 8], [100, 10]), boundaries=shapes, boundary_unit="key").figure()
    fills, hatched = figure.axes[0].collections
    south, north = (shapely.Polygon(path.vertices).area for path in fills.get_paths())
    assert north / south == approx(0.505, abs=0.005) and hatched.get_hatch() and len(hatched.get_paths()) == 1


def test_results_can_be_pickled_once_their_ranks_are_made():
    table = pd.DataFrame({"unit": ["A", "B"], "literacy_female": [40, 20], "literacy_male": 50})
    results = analyse(table)
    summary = results.summary()
    copy = pickle.loads(pickle.dumps(results))
    assert copy.table("priorities").unit.tolist() == ["B", "A"] and copy.summary() == summary
