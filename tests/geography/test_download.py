"""geoBoundaries, played by a server of our own. The country and its shapes are invented."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import shapely
from conftest import refused_as, says

from subnat_gdi import InputError
from subnat_gdi.geography.geoboundaries import API_VARIABLE, CountryLevel, fetch_boundaries, parse_request
from subnat_gdi.messages import Notes
from subnat_gdi.sources import download

DISTRICTS = CountryLevel("KEN", 2)
FILE = "/owner/repo/raw/abc/KEN-ADM2.geojson"


def layer(**boxes):
    features = [
        {
            "type": "Feature",
            "properties": {"shapeName": name, "shapeISO": "", "shapeID": f"id{number}"},
            "geometry": shapely.geometry.mapping(shapely.box(west, 0, east, 1)),
        }
        for number, (name, (west, east)) in enumerate(boxes.items())
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


# Birch reaches a little into the east, and Damson is an island off it.
SHAPES = layer(Alder=(30, 31), Birch=(31, 32.2), Cedar=(32.2, 34), Damson=(34.5, 35))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, headers, body = self.server.answers.get(self.path, (404, {}, b"Not found"))
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    address = f"http://127.0.0.1:{server.server_port}"
    server.asked, server.answers = [], {}
    for level, shapes in ((1, layer(West=(30, 32), East=(32, 34))), (2, SHAPES)):
        path = FILE.replace("ADM2", f"ADM{level}")
        about = {
            "boundarySource": "Survey of Veloria",
            "boundaryYearRepresented": "2020",
            "boundaryLicense": "Public Domain",
            "simplifiedGeometryGeoJSON": address + path,
        }
        server.answers[f"/api/KEN/ADM{level}/"] = 200, {}, json.dumps(about).encode()
        server.answers[path] = 200, {}, shapes
    monkeypatch.setenv(API_VARIABLE, f"{address}/api")
    monkeypatch.setenv(download.CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def parents():
    return fetch_boundaries(DISTRICTS, Notes()).frame.set_index("name")["parent"].to_dict()


PARENTS = {"Alder": "West", "Birch": "West", "Cedar": "East", "Damson": "East"}


def test_districts_get_their_parents_by_location_and_are_downloaded_once(server):
    assert parents() == PARENTS
    asked, found = len(server.asked), fetch_boundaries(DISTRICTS, Notes())
    assert (found.source, found.year, found.licence) == ("Survey of Veloria", "2020", "Public Domain")
    assert len(server.asked) == asked == 4


def test_a_redirect_is_followed(server):
    server.answers |= {FILE: (302, {"Location": "/moved"}, b""), "/moved": (200, {}, SHAPES)}
    assert parents() == PARENTS


@pytest.mark.parametrize("answer", [(404, {}, b""), (200, {}, b"[]")])
def test_a_level_that_does_not_exist_offers_the_one_above(server, answer):
    server.answers["/api/KEN/ADM3/"] = answer
    with refused_as(
        "geoboundaries.no_such_level",
        level=3,
        country="KEN",
        remedy={"boundaries.path": "geoboundaries:KEN:2"},
    ):
        fetch_boundaries(CountryLevel("KEN", 3), Notes())


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        (FILE, (200, {"Content-Length": len(SHAPES)}, SHAPES[:200])),
        (FILE, (200, {}, SHAPES[:200])),
        ("/api/KEN/ADM2/", (200, {}, b"<html>Sign in to this network</html>")),
    ],
)
def test_a_cut_or_wrong_transfer_is_refused_and_not_kept(server, path, answer):
    whole, server.answers[path] = server.answers[path], answer
    with refused_as("download.damaged"):
        parents()
    server.answers[path] = whole
    assert parents() == PARENTS


def test_a_git_lfs_pointer_is_followed_and_its_hash_checked(server):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(SHAPES).hexdigest()}\n"
    media = "/media/owner/repo/abc/KEN-ADM2.geojson"
    server.answers |= {FILE: (200, {}, pointer.encode()), media: (200, {}, layer(Other=(0, 1)))}
    with refused_as("download.damaged"):
        parents()
    server.answers[media] = 200, {}, SHAPES
    assert parents() == PARENTS


def test_with_no_network_the_cache_serves_or_the_user_is_told(server):
    parents()
    server.shutdown()
    server.server_close()
    assert parents() == PARENTS
    with refused_as("download.no_network") as refusal:
        fetch_boundaries(CountryLevel("UGA", 1), Notes())
    assert says(str(refusal.value), "typed.download.no_network")


def test_a_download_past_the_limit_is_refused(server):
    server.answers[FILE] = 200, {"Content-Length": 2 * download.MOST_BYTES}, b" " * 200_000
    with refused_as("download.too_large"):
        parents()


@pytest.mark.parametrize("text", ["geoboundaries:KEN", "geoboundaries:../x:2", "geoboundaries:KEN:9"])
def test_an_unclear_request_is_refused(text):
    with refused_as("geoboundaries.unclear", text=text):
        parse_request(text)


def test_a_missing_coarser_level_does_not_refuse_a_layer_that_exists(server):
    del server.answers["/api/KEN/ADM1/"]
    assert parents() == dict.fromkeys(PARENTS, "")


def test_the_parent_is_of_the_nearest_level_that_exists(server):
    server.answers["/api/KEN/ADM3/"] = server.answers.pop("/api/KEN/ADM2/")
    frame = fetch_boundaries(CountryLevel("KEN", 3), Notes()).frame
    assert frame.set_index("name")["parent"].to_dict() == PARENTS


def test_names_that_were_encoded_twice_are_mended(server):
    server.answers[FILE] = 200, {}, layer(**{"BÃ©lÃ©": (30, 31), "São Tomé": (32, 33)})
    assert list(parents()) == ["Bélé", "São Tomé"]


@pytest.mark.parametrize("sent", [b"", b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n{"])
def test_a_server_that_hangs_is_given_up_on(server, monkeypatch, tmp_path, sent):
    released = threading.Event()
    monkeypatch.setattr(download, "_PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(Handler, "do_GET", lambda self: (self.wfile.write(sent), released.wait(5)))
    with pytest.raises(InputError) as caught:
        parents()
    released.set()
    assert caught.value.messages[0].code == "download.no_network"
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
