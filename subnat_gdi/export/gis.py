"""The joined results with their polygons, for QGIS and geopandas."""

import io
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
from pyogrio.errors import DataLayerError, DataSourceError

from subnat_gdi.errors import InputError
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.geography.coordinates import DEGREES, within_world
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message
from subnat_gdi.outcome import Outcome

_FORMATS: dict[str, dict[str, Any]] = {
    "gpkg": {"driver": "GPKG"},
    # The standard sets the rings' direction, has no "crs", and cuts shapes at the antimeridian.
    "geojson": {"driver": "GeoJSON", "RFC7946": "YES"},
}


def write_gis(outcome: Outcome, folder: Path) -> None:
    """Write the GIS files that the study asks for."""
    frame = geodata(outcome)
    for kind in outcome.study.output.gis:
        # GDAL takes a "!" in a path for the name of an archive, so it is given no path.
        name, content = f"results.{kind}", io.BytesIO()
        try:
            frame.to_file(content, layer="results", promote_to_multi=True, **_FORMATS[kind])
        except (DataSourceError, DataLayerError) as error:
            raise InputError(Message("export.not_written", name=name, cause=str(error))) from error
        (folder / name).write_bytes(content.getbuffer())


def geodata(outcome: Outcome) -> gpd.GeoDataFrame:
    """A row for each joined place, year and group, with each indicator's columns side by side."""
    assert outcome.join is not None
    panel, sides, shapes = outcome.panel, outcome.study.sides, outcome.join.shapes
    shapes = shapes[shapes["joined"]]
    shape = pd.Index(shapes["place"]).get_indexer(panel.place)
    cells = np.flatnonzero(shape >= 0)
    places = panel.places.iloc[panel.place[cells]]
    columns = {
        "level": panel.levels[outcome.join.depth],
        **{name: places[name].array for name in ("unit", "name")},
        "parent": panel.places["unit"].take(places["parent"]).array if outcome.join.depth > 1 else "",
        **{name: panel.cells[name].astype("str").array[cells] for name in ("year", "group")},
    }
    for name, found in outcome.comparisons.items():
        ratio, values = (GDI, "hdi") if name == GDI else (f"{name}_gpi", name)
        columns[ratio] = found.ratio[cells]
        columns[f"{ratio}_low"], columns[f"{ratio}_high"] = found.low[cells], found.high[cells]
        columns[f"{name}_stability"] = found.stability[cells].astype("str")
        columns |= {f"{values}_{sides.key(side)}": found.of(side).value[cells] for side in SEXES}
    columns |= {name: index.value[cells] for name, index in outcome.indices.items()}
    if outcome.study.invented:
        columns["note"] = outcome.language.phrase("invented")
    return gpd.GeoDataFrame(
        columns, geometry=within_world(shapes["geometry"].to_numpy())[shape[cells]], crs=DEGREES
    )
