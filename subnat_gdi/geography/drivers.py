"""Holds GDAL to the one driver that a file's kind allows, with no way onto the network."""

import json
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyogrio

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message
from subnat_gdi.sources.limits import enforce

JSON_ENDINGS = (".geojson", ".topojson", ".json")
# How each kind of file begins, the likeliest to be a zip's main file first.
OPENINGS = {
    ".shp": rb"\x00\x00\x27\x0a",
    ".gpkg": rb"SQLite format 3\x00",
    ".kml": rb"(?s)(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?(<!--[^<]*-->\s*)*<kml\b",
    **dict.fromkeys(JSON_ENDINGS, rb"(\xef\xbb\xbf)?\s*\{"),
}
_OPTIONS = {
    # GDAL follows links inside some files. A proxy of no known kind fails each request before it is made.
    "GDAL_HTTP_PROXY": "none://offline",
    "GDAL_HTTPS_PROXY": "none://offline",
    "CPL_VSIL_CURL_ALLOWED_EXTENSIONS": ".none",
    # Our own limits apply, in place of GDAL's on the size of one feature.
    "OGR_GEOJSON_MAX_OBJ_SIZE": "0",
}
_LINKED_CRS = re.compile(rb'(?is)"crs"\s*:\s*\{.{0,300}?"(href|url)"\s*:')
_ESCAPED_LETTER = re.compile(rb"\\u00([46-7][0-9a-fA-F]|5[0-9aA])")


def pinned_to_driver(path: Path, label: str) -> str:
    """GDAL picks a driver by content, and some fetch other files, so content must fit the name."""
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        head = file.read(20_000)
    if suffix not in OPENINGS or not re.match(OPENINGS[suffix], head) or b"<OGRVRT" in head:
        raise InputError(Message("boundaries.unknown_kind", file=label, kinds=Message("boundaries.kinds")))
    if suffix not in JSON_ENDINGS:
        return str(path.absolute())
    # JSON may spell a letter as an escape, which GDAL would read as the letter.
    content = _ESCAPED_LETTER.sub(lambda found: bytes.fromhex(found[1].decode()), path.read_bytes())
    if _LINKED_CRS.search(content):
        raise InputError(Message("boundaries.linked_crs", file=label))
    if not re.search(rb'"type"\s*:\s*"Topology"', content):
        return f"GeoJSON:{path.absolute()}"
    enforce(label, "vertices", _topology_vertices(json.loads(content), label))
    return f"TopoJSON:{path.absolute()}"


def _topology_vertices(topology: dict[str, Any], label: str) -> int:
    """A small TopoJSON file can use one long arc without end."""

    def size(part: object) -> int:
        if isinstance(part, dict):
            return size(part.get("geometries", part.get("arcs")))
        if isinstance(part, list):
            return sum(map(size, part))
        return len(topology["arcs"][part if part >= 0 else ~part]) if isinstance(part, int) else 0

    try:
        return sum(map(size, topology["objects"].values()))
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(Message("boundaries.damaged_arcs", at=Location(label))) from error


@contextmanager
def offline() -> Iterator[None]:
    before = {name: pyogrio.get_gdal_config_option(name) for name in _OPTIONS}
    pyogrio.set_gdal_config_options(_OPTIONS)
    try:
        with warnings.catch_warnings():
            # Unclosed rings and the like are mended and reported later.
            warnings.simplefilter("ignore", RuntimeWarning)
            yield
    finally:
        pyogrio.set_gdal_config_options(before)
