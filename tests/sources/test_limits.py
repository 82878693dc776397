"""Oversized input is refused quickly, and nothing reaches the network."""

import io
import json
import socket
import sys
import zipfile
from functools import cache

import openpyxl
import pytest
import xlsxwriter
from conftest import forked_command, refused_as, says, squares

from subnat_gdi import analyse, example
from subnat_gdi.sources import limits

PAIR = "unit,x_female,x_male\nA,1,2\n"
CAPS = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20, 1500 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
"""


STRINGS = b"xl/sharedStrings.xml"


@cache
def packed_zeros():
    content = io.BytesIO()
    with (
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(STRINGS.decode(), "w") as file,
    ):
        for _ in range(101):
            file.write(bytes(10_000_000))
    return content.getvalue()


def unpacks_to_too_much(path, member):
    """Packing takes seconds, so one archive serves, with its member given another name of that length."""
    path.write_bytes(packed_zeros().replace(STRINGS, member.rjust(len(STRINGS), b"a")))


def far_corner(path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "unit", 1
    book.save(path)


def one_long_string_repeated(path):
    with xlsxwriter.Workbook(path) as book:
        sheet, text = book.add_worksheet(), "x" * 32_000
        for row in range(15_000):
            sheet.write_row(row, 0, [text] * 4)


def one_long_string_merged(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.merge_range(0, 0, 15_000, 3, "x" * 32_000)
        sheet.write(15_001, 4, 1)


def one_arc_without_end(path):
    shape = {"type": "Polygon", "arcs": [[0] * 20_000]}
    path.write_text(
        json.dumps(
            {"type": "Topology", "arcs": [[[i, i % 2] for i in range(20_000)]], "objects": {"a": shape}}
        )
    )


def sparse(path):
    with path.open("wb") as file:
        file.truncate(2_000_000_000)


OVERSIZED = {
    "rows.csv": (lambda path: path.write_text(PAIR + "B,1,2\n" * 10_000_001), "rows"),
    "columns.csv": (lambda path: path.write_text(PAIR + "1," * 20_000), "columns"),
    "bytes.csv": (sparse, "bytes"),
    "packed.xlsx": (lambda path: unpacks_to_too_much(path, STRINGS), "bytes when unpacked"),
    "corner.xlsx": (far_corner, "cells"),
    "repeated.xlsx": (one_long_string_repeated, "bytes of text"),
    "merged.xlsx": (one_long_string_merged, "bytes of text"),
    "packed.zip": (lambda path: unpacks_to_too_much(path, b"a.shp"), "bytes when unpacked"),
    "arcs.topojson": (one_arc_without_end, "vertices"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's resource limits")
@pytest.mark.parametrize("name", OVERSIZED)
def test_oversized_files_are_refused_under_caps_on_memory_and_time(write, tmp_path, name):
    make, what = OVERSIZED[name]
    make(tmp_path / name)
    is_table = name.endswith(("csv", "xlsx"))
    arguments = (
        [tmp_path / name]
        if is_table
        else [write(PAIR), "--boundaries", tmp_path / name, "--boundary-unit", "id"]
    )
    code, errors = forked_command(tmp_path, CAPS, "check", *arguments)
    (tmp_path / name).unlink()
    assert (
        code == 2
        and says(errors, "limit.passed", limit=limits.LIMITS[what])
        and says(errors, f"limit.of.{what.replace(' ', '_')}")
    )


@pytest.mark.parametrize("what", ["polygons", "vertices"])
@pytest.mark.parametrize("name", ["a.gpkg", "a.geojson"])
def test_polygons_and_vertices_are_limited(write, tmp_path, monkeypatch, what, name):
    squares(key=list("ABC")).to_file(tmp_path / name)
    monkeypatch.setitem(limits.LIMITS, what, 2)
    with refused_as("limit.passed", amount=f"limit.of.{what}", limit=2):
        analyse(write(PAIR), boundaries=tmp_path / name, boundary_unit="key")


@pytest.fixture
def listener():
    """The address of a server of the test's own, which nothing may call."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/x"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("ending", ["vrt", "geojson", "kml", "shp", "gpkg"])
def test_a_file_for_another_driver_is_refused(write, listener, ending):
    text = (
        "<OGRVRTDataSource><OGRVRTLayer "
        f"name='a'><SrcDataSource>{listener}</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>"
    )
    with refused_as("boundaries.unknown_kind"):
        analyse(write(PAIR), boundaries=write(text, f"a.{ending}"), boundary_unit="key")


@pytest.mark.parametrize("spelling", ["href", "\\u0068ref"])
def test_a_linked_crs_is_never_fetched(write, listener, monkeypatch, spelling):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("GDAL_HTTP_TIMEOUT", "2")
    shapes = json.loads(squares(key=["A"]).to_json()) | {
        "crs": {"type": "link", "properties": {"href": listener}}
    }
    with refused_as("boundaries.linked_crs"):
        analyse(
            write(PAIR),
            boundaries=write(json.dumps(shapes).replace("href", spelling), "a.geojson"),
            boundary_unit="key",
        )


def test_an_address_is_not_a_path(write, listener):
    for address in (listener, f"/vsicurl/{listener}"):
        with refused_as("source.absent"):
            analyse(write(PAIR), boundaries=address, boundary_unit="key")


def test_a_whole_run_opens_no_socket(monkeypatch, tmp_path):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was opened"))
    assert analyse(example("invented"), xlsx=False).save(tmp_path)


def test_a_table_long_enough_for_threads_gives_each_row_what_a_short_one_does(read):
    header = "unit,x_female,x_male,x_female_n,x_male_n\n"
    lines = [f"U{n}, {20 + n % 61}.5,{30 + n % 47},{50 + n % 900},{60 + n % 700}\n" for n in range(25_000)]
    long, short = (read(header + "".join(some)).gpi.set_index("unit") for some in (lines, lines[::499]))
    columns = ["female", "male", "gpi_low", "gpi_high"]
    assert long.loc[short.index[1:], columns].equals(short[columns][1:])
    assert long.loc["U24999", "female"] == 20.5 + 24999 % 61
