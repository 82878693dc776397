"""Opens a boundary file with the one driver that its kind allows, and no way onto the network."""

import json
import re
import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

import geopandas as gpd
import pyarrow as pa
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError

from subnat_gdi.errors import InputError, quoted
from subnat_gdi.messages import Notes
from subnat_gdi.sources.limits import LIMITS, check_file, enforce
from subnat_gdi.study import Boundaries
from subnat_gdi.text.choices import choose

_JSON = (".geojson", ".json", ".topojson")
_OPENINGS = {
    ".shp": rb"\x00\x00\x27\x0a",
    ".gpkg": rb"SQLite format 3\x00",
    ".kml": rb"(?s)(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?(<!--[^<]*-->\s*)*<kml\b",
    **dict.fromkeys(_JSON, rb"(\xef\xbb\xbf)?\s*\{"),
}
_SIDECARS = (".shx", ".dbf", ".prj", ".cpg")
# GDAL follows links inside some files. A proxy of no known kind fails each request before it is made.
_OFFLINE = {
    "GDAL_HTTP_PROXY": "none://offline",
    "GDAL_HTTPS_PROXY": "none://offline",
    "CPL_VSIL_CURL_ALLOWED_EXTENSIONS": ".none",
}
_LINKED_CRS = re.compile(rb'(?is)"crs"\s*:\s*\{.{0,300}?"(href|url)"\s*:')
_KINDS = "GeoJSON, TopoJSON, a shapefile (zipped or not), GeoPackage, GeoParquet or KML"


def open_boundaries(settings: Boundaries, notes: Notes) -> gpd.GeoDataFrame:
    path = settings.path
    check_file(path)
    try:
        if path.suffix.lower() in (".parquet", ".geoparquet"):
            return _read_parquet(path)
        if path.suffix.lower() not in (".zip", ".kmz"):
            return _read(path, settings.layer, settings.encoding, notes)
        with tempfile.TemporaryDirectory() as folder:
            inner, layer = _unpack(path, Path(folder), settings.layer, notes)
            return _read(inner, layer, settings.encoding, notes)
    except InputError:
        raise
    except (
        DataSourceError,
        DataLayerError,
        zipfile.BadZipFile,
        pa.ArrowException,
        ValueError,
        RuntimeError,
    ) as error:
        raise InputError(
            f"{path.name} cannot be read as boundaries ({error}). Export it again as {_KINDS}."
        ) from error


def _read_parquet(path: Path) -> gpd.GeoDataFrame:
    import pyarrow.parquet as pq

    about = pq.read_metadata(path)
    enforce(path.name, "polygons", about.num_rows)
    enforce(
        path.name,
        "bytes when unpacked",
        sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)),
    )
    return gpd.read_parquet(path)


def _first_of(names: list[str], wanted: str | None, source: str, notes: Notes) -> str:
    if not names:
        raise InputError(f"{source} holds no boundaries. Give {_KINDS}.")
    if not wanted and len(names) > 1:
        notes.warn(
            f'{source}: read layer "{names[0]}", not {quoted(names[1:])}. Choose with --layer (layer).'
        )
    return choose(wanted, names, f"layer in {source}") if wanted else names[0]


def _unpack(path: Path, folder: Path, layer: str | None, notes: Notes) -> tuple[Path, str | None]:
    """Copy out the one data set, under a name of our own. Returns it and the layer still to choose."""
    with zipfile.ZipFile(path) as archive:
        members = {name: PurePosixPath(name) for name in archive.namelist() if "__MACOSX" not in name}
        found = {member.stem: member for member in members.values() if member.suffix.lower() in _OPENINGS}
        own_layers = len(found) == 1 and next(iter(found.values())).suffix.lower() != ".shp"
        main = found[_first_of(list(found), None if own_layers else layer, path.name, notes)]
        for name, member in members.items():
            if member == main or (
                member.with_suffix("") == main.with_suffix("") and member.suffix.lower() in _SIDECARS
            ):
                with (
                    archive.open(name) as source,
                    (folder / f"boundaries{member.suffix.lower()}").open("wb") as copy,
                ):
                    shutil.copyfileobj(source, copy)
    return folder / f"boundaries{main.suffix.lower()}", layer if own_layers else None


def _pinned_to_driver(path: Path) -> str:
    """GDAL picks a driver by content, and some fetch other files, so content must fit the name."""
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        head = file.read(20_000)
    if suffix not in _OPENINGS or not re.match(_OPENINGS[suffix], head) or b"<OGRVRT" in head:
        raise InputError(
            f"{path.name} is not {_KINDS}, or its ending does not match its content. Export it again."
        )
    if suffix not in _JSON:
        return str(path.resolve())
    # JSON may spell a letter as an escape, which GDAL would read as the letter.
    content = re.sub(
        rb"\\u00([46-7][0-9a-fA-F]|5[0-9aA])",
        lambda found: bytes.fromhex(found[1].decode()),
        path.read_bytes(),
    )
    if _LINKED_CRS.search(content):
        raise InputError(f'{path.name} links to its CRS elsewhere. Remove its "crs" member and give --crs.')
    if not re.search(rb'"type"\s*:\s*"Topology"', content):
        return f"GeoJSON:{path.resolve()}"
    enforce(path.name, "vertices", _topology_vertices(json.loads(content)))
    return f"TopoJSON:{path.resolve()}"


def _topology_vertices(topology: dict) -> int:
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
        raise ValueError("its arcs are damaged") from error


@contextmanager
def _offline() -> Iterator[None]:
    before = {name: pyogrio.get_gdal_config_option(name) for name in _OFFLINE}
    pyogrio.set_gdal_config_options(_OFFLINE)
    try:
        with warnings.catch_warnings():
            # Unclosed rings and the like are mended and reported later.
            warnings.simplefilter("ignore", RuntimeWarning)
            yield
    finally:
        pyogrio.set_gdal_config_options(before)


def _read(path: Path, layer: str | None, encoding: str | None, notes: Notes) -> gpd.GeoDataFrame:
    source = _pinned_to_driver(path)
    with _offline():
        if layer or not (source.startswith("GeoJSON:") or path.suffix.lower() == ".shp"):
            layers = [
                name
                for name, kind in pyogrio.list_layers(source)
                if kind and not re.search("Point|Line", kind)
            ]
            layer = _first_of(layers, layer, path.name, notes)
        if path.suffix.lower() in (".shp", ".gpkg"):
            enforce(path.name, "polygons", pyogrio.read_info(source, layer=layer)["features"])
        return pyogrio.read_dataframe(
            source,
            layer=layer,
            encoding=encoding,
            force_2d=True,
            on_invalid="fix",
            max_features=LIMITS["polygons"] + 1,
        )
