"""The app's server, as a browser or a stranger on this computer would meet it."""

import json
import mimetypes
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest
from conftest import AWKWARD, counts, says
from geography.test_download import server as geoboundaries  # noqa: F401

from subnat_gdi.app.server import running
from subnat_gdi.sources.limits import LIMITS

from .tab import STEPS, Tab, zipped

TABLE = counts([72, 88], [80, 80], 100).to_csv(index=False).encode()
STUDY = 'version = 1\n[[table]]\npath = "{}"\n'


def files_named(server, pattern):
    return [*server.workspaces.scratch.rglob(pattern), *server.workspaces.home.path.rglob(pattern)]


def test_it_listens_on_this_computer_only(server):
    assert server.listening_on == ("127.0.0.1", urlsplit(server.address).port)


def test_every_request_needs_the_token(tab):
    token = tab.root.strip("/")
    assert len(token) >= 32
    for path in (tab.root, f"{tab.root}static/app.js", f"{tab.path}files", f"{tab.path}job"):
        assert tab.send("GET", path)[0].status in (200, 302)
        for wrong in (
            path.replace(f"/{token}", ""),
            path.replace(token, token[:-1]),
            path.replace(token, "%C3%A9"),
        ):
            response, body = tab.send("GET", wrong)
            assert response.status == 403 and token.encode() not in body


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.test"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(tab, headers):
    assert tab.send("GET", tab.root, **headers)[0].status == 403
    assert tab.send("PUT", "upload/0123abcd?name=a.csv", TABLE, **headers)[0].status == 403
    assert tab.send("DELETE", f"{tab.root}studies/{tab.key}", **headers)[0].status == 403
    assert tab.send("GET", "files", Origin=f"http://127.0.0.1:{tab.port}")[0].status == 200


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(tab):
    response, body = tab.send("PUT", "upload/0123abcd?name=big.csv", Content_Length=str(LIMITS["bytes"] + 1))
    assert response.status == 409 and says(body.decode(), "app.too_large", name="big.csv", megabytes=1000)


def test_an_upload_of_no_stated_length_is_cut_off_at_the_limit(tab, server, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes", 1000)
    assert tab.send("PUT", "upload/0123abcd?name=endless.csv", iter([b"x" * 3000]))[0].status == 413
    assert not files_named(server, "endless.csv")


def test_a_files_name_cannot_leave_its_folder(tab, server, tmp_path):
    for name in ("../../../a.csv", "..\\..\\b.csv", str(tmp_path / "c.csv")):
        assert tab.send("PUT", f"upload/abcdef01?name={quote(name)}", TABLE)[0].status == 200
    found = [path for path in files_named(server, "[abc].csv") if path.parent.name == "abcdef01"]
    assert len(found) == 3 and not list(tmp_path.iterdir())
    assert tab.send("PUT", f"upload/abcdef01?name=d.csv&folder={quote('../../..')}", TABLE)[0].status == 200
    assert [path.parts[-5] for path in files_named(server, "d.csv")] == ["abcdef01"]
    for path in ("made/..%2Fstudy.toml", "made/run.json", f"{tab.root}static/../site.py", "../../x/files"):
        assert tab.send("GET", path)[0].status == 404


def test_a_zip_cannot_reach_outside_its_folder(tab, server):
    page = tab.add({"study.zip": zipped({"study.toml": STUDY.format("t.csv"), "../../escaped.csv": TABLE})})
    assert says(page, "app.zip_reaches_out") and not files_named(server, "escaped.csv")


@pytest.mark.parametrize("setting", ["table", "crosswalk", "boundaries", "aliases"])
def test_a_study_cannot_name_a_file_outside_its_folder(tab, tmp_path, setting):
    (tmp_path / "private.csv").write_bytes(TABLE)
    outside, usual = (tmp_path / "private.csv").as_posix(), STUDY.format("t.csv")
    study = {
        "table": STUDY.format("../" * 20 + outside),
        "crosswalk": f'{usual}crosswalk = "{outside}"',
        "boundaries": f'{usual}[boundaries]\npath = "{outside}"\nunit = "a"',
        "aliases": f'{usual}[boundaries]\npath = "t.csv"\nunit = "a"\naliases = "{outside}"',
    }[setting]
    assert says(
        tab.add({"study.toml": study.encode(), "t.csv": TABLE}), "app.study_reaches_out", name="private.csv"
    )
    assert tab.send("GET", "study.zip")[0].status == 404


def test_an_edit_cannot_name_a_file_outside_the_workspace(tab, tmp_path):
    tab.add({"t.csv": TABLE})
    assert says(tab.change("table.path", str(tmp_path / "private.csv")), "app.study_reaches_out")
    assert tab.study()["table"][0]["path"] == "t.csv"


def test_nothing_is_downloaded_until_it_is_asked_for(geoboundaries):  # noqa: F811
    table = b"unit,x_female,x_male\nAlder,1,2\nBirch,2,2\nCedar,3,2\n"
    study = STUDY.format("t.csv") + '[boundaries]\npath = "geoboundaries:KEN:2"\n[output]\nbasemap = "osm"'
    # Workers take the stand-in's address from the environment as they start.
    with running() as own:
        tab = Tab(own.address)
        tab.add({"study.zip": zipped({"study.toml": study, "t.csv": table})})
        assert (
            "output" not in tab.study() and not tab.use("osm") and tab.study()["output"]["basemap"] == "osm"
        )
        tab.act("undo")
        assert says(tab.go("report"), "app.download_held_back") and "output" not in tab.study()
        tab.change("boundaries.path", "geoboundaries:KEN:1")
        assert says(tab.text(), "app.download_held_back") and tab.act("make", {"name": "tables.zip"})
        tab.act("undo")
        assert geoboundaries.asked == []
        tab.use("Download them")
        assert geoboundaries.asked and "On the map: 3 of 3" in tab.go("places")


def test_every_word_on_every_screen_comes_from_the_catalogue(tab, server):
    tab.add({"1.csv": "unit,字_female,字_male\n甲,1,2\n乙,3,2\n".encode()})
    tab.change("language", "qps")
    for step in (*STEPS, "reading?column=1", "reading?row=2"):
        tab.go(step)
        page = tab.source.replace(str(server.workspaces.home.path / tab.key), "")
        page = re.sub(r"(?s)<(table|select)\b.*?</\1>|<[^>]*>", " ", page)
        while "⟦" in page:
            page = re.sub("⟦[^⟦⟧]*⟧", "", page)
        assert set(re.findall("[A-Za-z]+", page)) <= {"subnat", "gdi", "csv"}


def test_users_text_stays_text(tab):
    table = counts(range(40, 48), [80] * 8, 100).assign(unit=AWKWARD).to_csv(index=False).encode()
    tab.add({"{{7+7}}.csv": table})
    tab.change("title", '"><img src=x>')
    tab.change("indicator.x.lower_is_better", False)
    tab.change("shortlist.worst", 8)
    pages = "".join(tab.go(step) and tab.source for step in (*STEPS, "reading?column=0", "reading?row=2"))
    pages += tab.send("GET", "../0123456789ab/files".replace("../", f"{tab.root}work/"))[1].decode()
    assert "<img" not in pages and "&lt;img src=x onerror" in pages and "{{7+7}}.csv" in pages
    assert "sandbox" in tab.send("GET", "made/report.html?inline")[0].getheader("Content-Security-Policy")


def test_each_static_file_has_its_type_whatever_the_system_says(tab, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    kinds = {".js": "text/javascript", ".css": "text/css"}
    for path in Path(sys.modules["subnat_gdi.app"].__file__).with_name("static").iterdir():
        response = tab.send("GET", f"{tab.root}static/{path.name}")[0]
        assert response.getheader("Content-Type") == f"{kinds[path.suffix]}; charset=utf-8"


@pytest.mark.parametrize("name", ["bad.xlsx", "bad.csv", "bad.zip", "bad.geojson", "bad.toml"])
def test_a_bad_file_leaves_the_work_intact(tab, server, name):
    tab.add({"t.csv": TABLE})
    before, refusal = tab.study(), tab.add({name: b"\0\1\2 not a table \0" * 9})
    assert name in refusal and tab.study() == before and not files_named(server, name)


def test_two_tabs_keep_their_own_studies_and_a_stale_page_changes_nothing(server):
    first, second = Tab(server.address), Tab(server.address)
    first.add({"first.csv": TABLE})
    second.add({"second.csv": TABLE})
    assert "first.csv" in first.text() and "first.csv" not in second.text()
    assert first.start("change", {"changes": [[["title"], "x"]]}, revision=0) == 409
    first.change("title", "Mine")
    assert first.study()["title"] == "Mine"
    first.act("undo")
    assert "title" not in first.study()


def test_a_cancelled_change_is_not_made_then_or_later(tab):
    tab.add({"t.csv": TABLE})
    assert tab.start("example", {"name": "morocco"}) == 200
    tab.send("DELETE", "job")
    assert json.loads(tab.send("GET", "job")[1]) == {"busy": False, "revision": 1, "refusal": ""}
    tab.change("title", "Still here")
    assert tab.study() == {
        "version": 1,
        "language": "en",
        "table": [{"path": "t.csv"}],
        "title": "Still here",
    }


def test_files_of_one_name_are_both_saved(tab):
    tab.add({"t.csv": TABLE})
    tab.add({"t.csv": TABLE.replace(b"x_", b"y_")})
    assert [b"y_female" in tab.saved().read(table["path"]) for table in tab.study()["table"]] == [False, True]


def is_running(process):
    status = Path(f"/proc/{process}/stat")
    return status.exists() and status.read_text().rpartition(")")[2].split()[0] != "Z"


@pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")
def test_a_study_outlives_a_kill_that_leaves_no_worker_and_can_then_be_deleted(server, tmp_path):
    command = [sys.executable, "-m", "subnat_gdi", "app", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as app:
        try:
            tab = Tab(app.stdout.readline().strip())
            tab.add({"t.csv": TABLE})
            tab.change("title", "Before the kill")
            tasks = Path(f"/proc/{app.pid}/task").iterdir()
            workers = [own for task in tasks for own in (task / "children").read_text().split()]
            assert workers and tab.start("example", {"name": "morocco"}) == 200
        finally:
            app.send_signal(signal.SIGKILL)
    patience = time.monotonic() + 30
    while any(map(is_running, workers)) and time.monotonic() < patience:
        time.sleep(0.1)
    assert not any(map(is_running, workers)) and not list(tmp_path.iterdir())

    first_screen, again = Tab(server.address), Tab(server.address, tab.key)
    assert "Before the kill" in first_screen.text("studies")
    assert str(server.workspaces.home.path) in first_screen.text()
    again.act("undo")
    assert "title" not in again.study() and again.result("gpi").gpi.min() == 0.9
    first_screen.send("DELETE", f"{again.root}studies/{again.key}")
    assert not (server.workspaces.home.path / again.key).exists()
