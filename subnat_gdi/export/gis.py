"""The joined results with their polygons, for QGIS and geopandas."""

import geopandas as gpd
import numpy as np
import pandas as pd

from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.geography.boundaries import DEGREES, within_world
from subnat_gdi.messages.terms import INVENTED
from subnat_gdi.outcome import Outcome
from subnat_gdi.panel.model import SEXES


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
        names = {
            "ratio": ratio,
            "low": f"{ratio}_low",
            "high": f"{ratio}_high",
            "stability": f"{name}_stability",
        }
        names |= {side: f"{values}_{sides.key(side)}" for side in SEXES}
        columns |= {new: found[old][cells] for old, new in names.items()}
    columns |= {name: frame[name].to_numpy()[cells] for name, frame in outcome.indices.items()}
    if outcome.study.invented:
        columns["note"] = INVENTED
    return gpd.GeoDataFrame(
        columns, geometry=within_world(shapes["geometry"].to_numpy())[shape[cells]], crs=DEGREES
    )
