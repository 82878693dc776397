"""Places records that have coordinates in polygons."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import shapely

from subnat_gdi.errors import InputError
from subnat_gdi.geography.boundaries import read_boundaries
from subnat_gdi.geography.coordinates import within_world
from subnat_gdi.messages import Message, Notes
from subnat_gdi.records.engines import ROWS_AT_ONCE, Scan, engine_for
from subnat_gdi.records.request import Request
from subnat_gdi.records.staging import write_copy
from subnat_gdi.study import Boundaries


def place(scans: list[Scan], request: Request, scratch: Path, notes: Notes) -> list[Scan]:
    """The same records, with the last two fields (the coordinates) replaced by parent and unit."""
    assert request.boundary_unit
    features = read_boundaries(
        Boundaries(path=request.boundaries, unit=request.boundary_unit, crs=request.crs), notes
    )
    attributes, geometry = features.attributes, within_world(features.geometry)
    shapely.prepare(geometry)
    keys = [
        attributes.cells[attributes.column(name or request.boundary_unit)]
        for name in (request.boundary_parent, None)
    ]

    def placed(batches: pa.RecordBatchReader) -> Iterator[list[pa.Array]]:
        for batch in batches:
            x, y = (column.cast(pa.float64()).to_numpy(zero_copy_only=False) for column in batch.columns[-2:])
            polygon = _polygon_of(x, y, geometry)
            found = [pa.array(key.reindex(polygon).fillna("").tolist(), pa.string()) for key in keys]
            yield [*batch.columns[:-2], *found]

    copies = []
    with engine_for("duckdb", None, scratch) as engine:
        for number, scan in enumerate(scans):
            batches = pa.RecordBatchReader.from_stream(engine.scan(scan).to_arrow_reader(ROWS_AT_ONCE))
            if copy := write_copy(placed(batches), scratch / f"placed-{number}.parquet", scan.paths[0]):
                copies.append(copy)
    if not copies:
        raise InputError(Message("records.none"))
    return copies


def _polygon_of(x: np.ndarray, y: np.ndarray, geometry: np.ndarray) -> np.ndarray:
    """Each point's polygon, or one past the last. A point in two goes to the smaller, as in an enclave."""
    by_size = np.argsort(shapely.area(geometry), kind="stable")
    known = np.flatnonzero(np.isfinite(x + y))
    tree = shapely.STRtree(shapely.points(x[known], y[known]))
    shapes, points = tree.query(geometry[by_size], predicate="intersects")
    rank = np.full(len(x), len(geometry))
    np.minimum.at(rank, known[points], shapes)
    return np.append(by_size, len(geometry))[rank]
