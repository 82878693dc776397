"""Each format becomes the same grid, and keeps what it shows beyond its values."""

import csv
import gzip
import hashlib
import io
import json
import zipfile

import pandas as pd
import pytest
from conftest import one, refused_as
from hypothesis import given, settings
from hypothesis import strategies as st

from sources.grids import ROWS, TEXT, case, grid, refusal, rows_of, saved, workbook
from sources.test_cubes import DATASET, PX
from subnat_gdi import analyse
from subnat_gdi.sources.formats import read_grids
from subnat_gdi.sources.source import Source, distinct_sources


def zipped(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.csv", content)
    return stream.getvalue()


PAGE = "<html><table>" + "".join("<tr><td>" + "<td>".join(row) for row in ROWS) + "</table>"
FORMATS = {
    "text": lambda: TEXT.encode(),
    "xlsx": lambda: saved(workbook()),
    "parquet": lambda: pd.read_csv(io.StringIO(TEXT)).to_parquet(),
    "gzip": lambda: gzip.compress(TEXT.encode()),
    "zip": lambda: zipped(data=TEXT),
    "page": lambda: PAGE.encode(),
    "lists": lambda: json.dumps(ROWS).encode(),
    "objects": lambda: pd.read_csv(io.StringIO(TEXT)).to_json(orient="records").encode(),
    "declared separator": lambda: b"sep=^\n" + TEXT.replace(",", "^").encode(),
}


@pytest.mark.parametrize("kind", FORMATS)
def test_a_stream_of_any_format_is_analysed(kind):
    stream = io.BytesIO(FORMATS[kind]())
    assert one(analyse(stream).gpi, unit="South").gpi == 1.5
    assert not stream.closed


def test_files_of_one_name_are_told_apart_and_fingerprinted(tmp_path):
    paths = [tmp_path / year / "t.csv" for year in ("2001", "2011")]
    for path in paths:
        path.parent.mkdir()
        path.write_bytes(TEXT.encode())
    sources = distinct_sources([*paths, paths[0], io.BytesIO(TEXT.encode())])
    assert [source.label for source in sources] == ["2001/t.csv", "2011/t.csv", "2001/t.csv", "BytesIO"]
    assert {source.sha256 for source in sources} == {hashlib.sha256(TEXT.encode()).hexdigest()}


@settings(max_examples=200)
@given(
    st.lists(st.lists(st.text('ab1 ,;"é\n', max_size=4), min_size=1, max_size=4), min_size=1, max_size=5),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_what_the_csv_module_writes_is_read_back(rows, quoting, ending):
    rows = [["head"], *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=";", quoting=quoting, lineterminator=ending).writerows(rows)
    found = grid(text.getvalue(), separator=";", encoding="utf-8")
    width = max(map(len, rows))
    assert rows_of(found) == [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]
    assert found.widths.tolist() == [len(row) for row in rows]


def test_blank_lines_keep_their_row_numbers_and_spaces_their_indent():
    found = grid("Title\n\nunit,x\nLand,1\n  North,2\n\u3000East,3\n")
    assert found.cells.loc[5].tolist() == ["North", "2"]
    assert found.indents(0).tolist() == [0, 0, 0, 0, 2, 1]


def test_the_files_of_a_zip_are_its_sheets():
    archive = zipped(data=TEXT, notes="about,this")
    assert [found.sheet for found in read_grids(Source("t.zip", archive))] == ["data.csv", "notes.csv"]
    assert rows_of(grid(archive, sheet="DATA.csv")) == ROWS


def test_a_web_page_posing_as_a_workbook_keeps_its_spans():
    page = """<table><tr><th rowspan=2>Area<th colspan="2">Work &amp; pay<tr><th>F<th>M
        <tr><td>&nbsp;&nbsp;North<td>40<sup>1</sup><td><b>80</b></table>"""
    found = grid(page, "t.xls")
    assert rows_of(found) == [
        ["Area", "Work & pay", "Work & pay"],
        ["Area", "F", "M"],
        ["North", "40¹", "80"],
    ]
    assert found.indents(0).tolist() == [0, 0, 2]


def test_tables_that_only_lay_a_page_out_are_passed_over():
    assert rows_of(grid("<table><tr><td>" * 50 + PAGE)) == ROWS
    assert refusal("<!DOCTYPE html><p>Not found, sorry") == "source.no_table"
    with refused_as("limit.passed", amount="limit.of.tables"):
        case("nested_tables.html")


def vast_cube():
    axis = {"category": {"index": list(map(str, range(1000)))}}
    return json.dumps({"id": list("abc"), "dimension": dict.fromkeys("abc", axis), "value": {}})


@pytest.mark.parametrize(
    ("content", "code", "values"),
    [
        (PX + "DATA=1 2 3;", "source.cube_size", {"count": 3, "expected": 8}),
        (PX, "source.bad_pc_axis", {}),
        (json.dumps(DATASET | {"value": [1]}), "source.cube_size", {"count": 1}),
        (json.dumps(DATASET)[:-20], "source.bad_json", {}),
        (json.dumps({"type": "FeatureCollection", "features": []}), "source.other_json", {}),
        (vast_cube(), "limit.passed", {"amount": "limit.of.rows"}),
        (gzip.compress(TEXT.encode(), mtime=0)[:-12], "source.damaged", {}),
        (b"PK\x03\x04 cut short", "source.bad_workbook", {}),
    ],
    ids=range(8),
)
def test_a_broken_file_is_refused_with_its_cause(content, code, values):
    with refused_as(code, **values):
        grid(content)


def test_cells_that_are_quoted_with_apostrophes_as_istat_does():
    assert rows_of(grid("""area,x\n'L"'Aquila',1\n'Nord, est',2\n""")) == [
        ["area", "x"],
        ["L'Aquila", "1"],
        ["Nord, est", "2"],
    ]
