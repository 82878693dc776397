"""Opens a boundary file of any kind as a GeoDataFrame."""

import re
import shutil
import struct
import tempfile
import zipfile
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError

from subnat_gdi.errors import InputError
from subnat_gdi.geography.drivers import OPENINGS, offline, pinned_to_driver
from subnat_gdi.geography.layers import SIDECARS, choose_layer, unpack
from subnat_gdi.messages import Location, Message, Notes
from subnat_gdi.reading.propose.text import encoding_of
from subnat_gdi.sources.limits import LIMITS, enforce
from subnat_gdi.sources.source import Source
from subnat_gdi.study import Boundaries

POLYGON_TYPES = ["Polygon", "MultiPolygon", "GeometryCollection"]
_READ_ERRORS = (
    DataSourceError,
    DataLayerError,
    zipfile.BadZipFile,
    pa.ArrowException,
    ValueError,
    RuntimeError,
)
# pyogrio reads a path as an address, in which these have a meaning.
_ADDRESS_MARKS = frozenset("!?#;")
_PACKED_OPENINGS = {".zip": b"PK", ".parquet": b"PAR1"}
# A .dbf's code page: none, or "ANSI", which programs write whatever the text is.
_UNSTATED_CODE_PAGES = (0, 0x57)


def open_boundaries(settings: Boundaries, notes: Notes) -> gpd.GeoDataFrame:
    source = Source.of(settings.path)
    source.check()
    label, layer = source.label, settings.layer
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = source.content if isinstance(source.content, Path) else _saved(source, Path(folder))
            if path.suffix.lower() in (".parquet", ".geoparquet"):
                return _read_parquet(path, label)
            if path.suffix.lower() in (".zip", ".kmz"):
                path, layer = unpack(path, Path(folder), layer, label)
            elif not _ADDRESS_MARKS.isdisjoint(str(path.absolute())):
                path = _copied(path, Path(folder))
            return _read(path, label, settings.model_copy(update={"layer": layer}), notes)
    except InputError:
        raise
    except _READ_ERRORS as error:
        kinds = Message("boundaries.kinds")
        raise InputError(
            Message("boundaries.unreadable", file=label, cause=str(error), kinds=kinds)
        ) from error


def _saved(source: Source, folder: Path) -> Path:
    """A stream as a file. One with no name takes the ending that its content shows."""
    content = source.read_bytes()
    endings = (
        ending for ending, opening in (_PACKED_OPENINGS | OPENINGS).items() if re.match(opening, content)
    )
    path = folder / f"stream{source.suffix or next(endings, '')}"
    path.write_bytes(content)
    return path


def _sidecar(path: Path, ending: str) -> Path | None:
    return next((own for own in map(path.with_suffix, (ending, ending.upper())) if own.is_file()), None)


def _copied(path: Path, folder: Path) -> Path:
    copy = folder / "".join("_" if letter in _ADDRESS_MARKS else letter for letter in path.name)
    for own in filter(None, [path, *(_sidecar(path, ending) for ending in SIDECARS)]):
        shutil.copyfile(own, copy.with_suffix(own.suffix))
    return copy


def _read_parquet(path: Path, label: str) -> gpd.GeoDataFrame:
    import pyarrow.parquet as pq

    about = pq.read_metadata(path)
    enforce(label, "polygons", about.num_rows)
    unpacked = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    enforce(label, "bytes when unpacked", unpacked)
    return gpd.read_parquet(path)


def _read(path: Path, label: str, settings: Boundaries, notes: Notes) -> gpd.GeoDataFrame:
    source, ending, layer = pinned_to_driver(path, label), path.suffix.lower(), settings.layer
    is_geojson = source.startswith("GeoJSON:")
    with offline():
        if ending == ".kml" and not layer:
            return _read_folders(source, label, notes)
        if layer or not (is_geojson or ending == ".shp"):
            layer = choose_layer(_polygon_layers(source), layer, label)
        if ending in (".shp", ".gpkg"):
            enforce(label, "polygons", pyogrio.read_info(source, layer=layer)["features"])
        encoding = settings.encoding or (_dbf_encoding(path, label, notes) if ending == ".shp" else None)
        frame = _read_layer(source, layer, encoding)
    # GDAL takes a GeoJSON feature's numeric id for its row number.
    is_numbered_as_read = frame.index.equals(pd.RangeIndex(len(frame)))
    if is_geojson and "id" not in frame and (settings.unit == "id" or not is_numbered_as_read):
        frame["id"] = frame.index
    return frame.reset_index(drop=True)


def _polygon_layers(source: str) -> list[str]:
    layers = pyogrio.list_layers(source)
    return [name for name, kind in layers if kind and "Point" not in kind and "Line" not in kind]


def _read_layer(source: str, layer: str | None, encoding: str | None = None) -> gpd.GeoDataFrame:
    return pyogrio.read_dataframe(
        source,
        layer=layer,
        encoding=encoding,
        force_2d=True,
        fid_as_index=True,
        on_invalid="fix",
        max_features=LIMITS["polygons"] + 1,
    )


def _read_folders(source: str, label: str, notes: Notes) -> gpd.GeoDataFrame:
    """A KML file's folders are parts of one map, often a folder for each state."""
    names = _polygon_layers(source)
    if len(names) < 2:
        return _read_layer(source, choose_layer(names, None, label)).reset_index(drop=True)
    folders = [_read_layer(source, name).assign(folder=name) for name in names]
    frame = pd.concat(folders, ignore_index=True)
    notes.remark(Message("boundaries.all_folders", at=Location(label), count=len(names)))
    return frame[frame.geom_type.isin(POLYGON_TYPES)].reset_index(drop=True)


def _dbf_encoding(path: Path, label: str, notes: Notes) -> str | None:
    """The encoding of a shapefile that states none, which GDAL would take for Latin-1."""
    table = _sidecar(path, ".dbf")
    content = table.read_bytes() if table and not _sidecar(path, ".cpg") else b""
    if len(content) < 32 or content[29] not in _UNSTATED_CODE_PAGES:
        return None
    records = content[struct.unpack_from("<H", content, 8)[0] :]
    if records.isascii():
        return None
    return encoding_of(re.sub(rb"[\x00-\x20]+", b" ", records), label, notes, "boundaries")
