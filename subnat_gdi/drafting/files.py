"""Tells a user's tables from their boundaries, whatever order they come in."""

import os
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.study.boundaries import names_no_file

_BOUNDARIES = (".geojson", ".topojson", ".shp", ".gpkg", ".kml", ".kmz", ".fgb", ".gml", ".geoparquet")
_SHAPEFILE_PARTS = (".dbf", ".shx", ".prj", ".cpg", ".sbn", ".sbx", ".qix")
_GEOMETRY = re.compile(rb'"type"\s*:\s*"(FeatureCollection|Feature|Topology|(Multi)?Polygon)"|"arcs"\s*:')
_OPENING_BYTES = 1 << 16


def sort_files(files: Sequence[Path]) -> tuple[list[Path], Path | None]:
    """The tables, and the boundary file if there is one."""
    files = [path for path in files if path.suffix.lower() not in _SHAPEFILE_PARTS]
    boundaries = list(filter(holds_boundaries, files))
    tables = [path for path in files if path not in boundaries]
    if len(boundaries) > 1:
        raise InputError(Message("draft.several_boundaries", files=[path.name for path in boundaries]))
    if not tables:
        raise InputError(Message("draft.no_table"))
    return tables, next(iter(boundaries), None)


def holds_boundaries(path: Path) -> bool:
    ending = path.suffix.lower()
    if ending in _BOUNDARIES or names_no_file(path):
        return True
    if not path.is_file():
        return False
    if ending == ".zip" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return any(name.lower().endswith(_BOUNDARIES) for name in archive.namelist())
    with path.open("rb") as file:
        if ending == ".parquet":
            # GeoParquet names its geometry in the file's footer.
            file.seek(max(0, path.stat().st_size - _OPENING_BYTES))
            return b'"primary_column"' in file.read()
        return ending == ".json" and bool(_GEOMETRY.search(file.read(_OPENING_BYTES)))


def relative(path: Path, folder: Path) -> str:
    """A file's path as a study in `folder` gives it."""
    if names_no_file(path):
        return str(path)
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        # On Windows, another drive has no relative path.
        return path.resolve().as_posix()
