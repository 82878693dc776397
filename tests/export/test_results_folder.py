"""A folder of results stays whole, and nothing of the user's in it is lost."""

import hashlib
import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import geopandas as gpd
import openpyxl
import pytest
import shapely
from conftest import counts, says

from subnat_gdi import analyse
from subnat_gdi.export.folder import ResultsFolder
from subnat_gdi.messages import ENGLISH, Notes

TABLES = ("a.csv", "b.csv", "c.csv")


def publish(folder, text, names=TABLES, meanwhile=lambda: None):
    notes = Notes()
    with ResultsFolder(folder, [], notes, ENGLISH).publishing(lambda: {"program": "subnat-gdi"}) as staging:
        for name in names:
            (staging / name).write_text(text)
        meanwhile()
    return notes.warnings


def assert_whole(folder):
    recorded = json.loads((folder / "run.json").read_bytes())["files"]
    found = {p.name: hashlib.sha256(p.read_bytes()).hexdigest() for p in folder.iterdir()}
    del found["run.json"]
    assert found == recorded


def test_a_run_that_finishes_leaves_a_slower_runs_files_alone(tmp_path):
    publish(tmp_path, "slow", meanwhile=lambda: publish(tmp_path, "quick", names=["a.csv", "d.csv"]))
    assert_whole(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.glob("*.csv")} == dict.fromkeys(TABLES, "slow")


def test_runs_that_finish_together_leave_one_whole_set(tmp_path):
    for _ in range(5):
        together = threading.Barrier(4)
        with ThreadPoolExecutor(4) as pool:
            runs = [pool.submit(publish, tmp_path, text, TABLES, together.wait) for text in "wxyz"]
        assert [run.result() for run in runs] == [[]] * 4
        assert_whole(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("renames", range(8))
def test_a_kill_among_the_renames_is_marked_and_the_next_run_mends_it(tmp_path, renames):
    publish(tmp_path, "old")
    if (child := os.fork()) == 0:
        left, replace = iter(range(renames)), Path.replace
        Path.replace = lambda *paths: os._exit(9) if next(left, None) is None else replace(*paths)
        try:
            publish(tmp_path, "new")
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    assert says((tmp_path / "UNFINISHED.txt").read_text(), "folder.unfinished")
    assert len({path.read_text() for path in tmp_path.glob("*.csv")}) <= 1
    assert publish(tmp_path, "again", names=["a.csv"]) == []
    assert_whole(tmp_path)


def test_an_edited_workbook_is_kept_and_told(cli, write, tmp_path):
    write(counts([72, 88], [80, 80], 100).to_csv(index=False))
    run = ("run", "table.csv", "--out", "out")
    cli(*run)
    for kept in ("results_edited.xlsx", "results_edited_2.xlsx"):
        book = openpyxl.load_workbook(tmp_path / "out/results.xlsx")
        book.create_sheet("my plan")["A1"] = kept
        book.save(tmp_path / "out/results.xlsx")
        code, _, errors = cli(*run)
        assert (
            code == 0
            and says(errors, "folder.edited_kept", new_name=kept)
            and kept in (tmp_path / "out/run.json").read_text("utf-8")
        )
        assert openpyxl.load_workbook(tmp_path / "out" / kept)["my plan"]["A1"].value == kept
        assert "my plan" not in openpyxl.load_workbook(tmp_path / "out/results.xlsx")
    assert not says(cli(*run)[2], "folder.edited_kept") and len(list(tmp_path.glob("out/*.xlsx"))) == 3


def test_an_edited_table_that_is_no_longer_written_does_not_pass_for_a_new_one(tmp_path):
    publish(tmp_path, "old")
    (tmp_path / "b.csv").write_text("mine")
    (warning,) = publish(tmp_path, "new", names=["a.csv"])
    texts = {path.name: path.read_text() for path in tmp_path.glob("*.csv")}
    assert says(warning, "folder.edited_kept", new_name="b_edited.csv") and texts == {
        "a.csv": "new",
        "b_edited.csv": "mine",
    }


def test_an_edited_draft_keeps_its_name(tmp_path):
    publish(tmp_path, "first", names=["suggested_aliases.csv"])
    (tmp_path / "suggested_aliases.csv").write_text("mine")
    for text in ("second", "third"):
        publish(tmp_path, text, names=["suggested_aliases.csv"])
    texts = {path.name: path.read_text() for path in tmp_path.glob("*.csv")}
    assert texts == {"suggested_aliases.csv": "mine", "suggested_aliases_2.csv": "third"}


def test_geojson_follows_its_standard_and_any_folder_name_will_do(tmp_path):
    hole = shapely.box(10.4, 0.4, 10.6, 0.6, ccw=True).exterior
    clockwise = [shapely.Polygon(shapely.box(10, 0, 11, 1, ccw=False).exterior, [hole])]
    shapes = gpd.GeoDataFrame({"key": ["U0"]}, geometry=clockwise, crs=4326)
    folder = tmp_path / "urgent! [2020]" / "out!"
    results = analyse(
        counts([72], [80], 100), boundaries=shapes, boundary_unit="key", gis=["geojson", "gpkg"]
    )
    results.save(folder)
    written = json.loads((folder / "results.geojson").read_bytes())
    (polygon,) = shapely.get_parts(shapely.geometry.shape(written["features"][0]["geometry"]))
    assert "crs" not in written and polygon.exterior.is_ccw and not polygon.interiors[0].is_ccw
    moved = (folder / "results.gpkg").rename(tmp_path / "results.gpkg")
    assert gpd.read_file(moved).x_gpi.tolist() == [0.9]
