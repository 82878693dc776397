"""Places records that have coordinates in polygons."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import shapely

from subnat_gdi.geography.boundaries import read_boundaries, within_world
from subnat_gdi.messages import Notes
from subnat_gdi.records.engines import Scan, engine_for
from subnat_gdi.records.request import Request
from subnat_gdi.records.sources import ROWS_AT_ONCE, stage
from subnat_gdi.study import Boundaries


def place(
    scans: list[tuple[Scan, list[int]]], request: Request, scratch: Path, notes: Notes
) -> list[tuple[Scan, list[int]]]:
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

    def placed(batches: pa.RecordBatchReader) -> Iterator[pa.Table]:
        for batch in batches:
            x, y = (_degrees(column, request.decimal) for column in batch.columns[-2:])
            known = np.flatnonzero(np.isfinite(x + y))
            shapes, points = shapely.STRtree(shapely.points(x[known], y[known])).query(
                geometry, predicate="intersects"
            )
            # A point on a border goes to the first polygon, and is counted once.
            owner = np.full(len(x), len(geometry))
            np.minimum.at(owner, known[points], shapes)
            found = [pa.array(key.reindex(owner).fillna(""), pa.string()) for key in keys]
            yield pa.table([*batch.columns[:-2], *found], names=batch.schema.names)

    with engine_for("duckdb", None, scratch) as engine:
        staged = [
            stage(
                placed(
                    pa.RecordBatchReader.from_stream(
                        engine.scan(scan, positions).to_arrow_reader(ROWS_AT_ONCE)
                    )
                ),
                scratch / f"placed-{number}.parquet",
            )
            for number, (scan, positions) in enumerate(scans)
        ]
    return [(scan, list(range(len(scan.columns)))) for scan in staged]


def _degrees(column: pa.Array, decimal: str) -> np.ndarray:
    values = column.to_pandas()
    if pd.api.types.is_string_dtype(values):
        values = values.str.replace(decimal, ".", regex=False)
    return pd.to_numeric(values, errors="coerce").to_numpy(dtype=float)
