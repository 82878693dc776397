"""Invented inputs for the benchmarks, each written by a process of its own.

python benchmarks/inputs.py grid STEM COLUMNS ROWS VERTICES_PER_EDGE
python benchmarks/inputs.py counties STEM US_ATLAS_FILE
python benchmarks/inputs.py people FOLDER FILES
python benchmarks/inputs.py wide STEM INDICATORS
python benchmarks/inputs.py shapefile STEM
python benchmarks/inputs.py text FOLDER
"""

import sys
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

INDICATORS = 10
ROWS_PER_FILE = 2_000_000
random = np.random.default_rng(1)


def borders(lines: int, cells: int, steps: int) -> tuple[np.ndarray, np.ndarray]:
    """Positions along, and across, long rough lines that pass through every corner of the grid."""
    along = np.linspace(0, cells, cells * steps + 1)
    drift = random.normal(0, 0.3 / np.sqrt(steps), (lines, len(along))).cumsum(1)
    drift -= np.array([np.interp(along, along[::steps], line[::steps]) for line in drift])
    # Near a corner a line stays in its own wedge, so that no two cross.
    wedge = 0.7 * np.abs(along - along.round())
    return along, np.arange(lines)[:, None] + wedge * np.tanh(drift / (wedge + 1e-9))


def grid(columns: int, rows: int, steps: int) -> gpd.GeoDataFrame:
    (x, level), (y, upright) = borders(rows + 1, columns, steps), borders(columns + 1, rows, steps)
    i, j = (index.reshape(-1, 1) for index in np.indices((columns, rows)))
    on, back = np.arange(steps), np.arange(steps, 0, -1)
    sides = [
        (x[i * steps + on], level[j, i * steps + on]),
        (upright[i + 1, j * steps + on], y[j * steps + on]),
        (x[i * steps + back], level[j + 1, i * steps + back]),
        (upright[i, j * steps + back], y[j * steps + back]),
    ]
    east, north = (
        np.hstack(axis) / size for axis, size in zip(zip(*sides, strict=True), (columns, rows), strict=True)
    )
    rings = np.dstack([10 + 29 * east + 0.6 * np.sin(7 * north), 5 + 24 * north + 0.5 * np.cos(9 * east)])
    state = (i * 10 // columns * 10 + j * 10 // rows).ravel()
    names = {"id": [f"U{n:06d}" for n in range(len(rings))], "state": [f"State {n}" for n in state]}
    return gpd.GeoDataFrame(names, geometry=shapely.polygons(rings.round(7)), crs=4326)


def counties(path: str) -> gpd.GeoDataFrame:
    shapes = gpd.read_file(path, layer="counties").set_crs(4326)
    return shapes.assign(state=shapes["id"].str[:2])


def write_study(shapes: gpd.GeoDataFrame, stem: str, indicators: int = INDICATORS) -> None:
    size, (x, y) = len(shapes), np.nan_to_num(shapes.bounds[["minx", "miny"]].to_numpy().T)
    table = shapes[["id", "state"]].assign(name=shapes.get("name", "District " + shapes.index.astype(str)))
    for sex in ("female", "male"):
        table[f"population_{sex}"] = random.integers(10_000, 1_000_000, size)
    for number in range(indicators):
        male = random.uniform(28, 66, size)
        gap = 0.18 * np.sin(x / (2 + number)) * np.cos(y / 3 + number) + random.normal(-0.04, 0.06, size)
        female = np.where(random.random(size) < 0.02, np.nan, (male * np.exp(gap)).clip(0, 100))
        for sex, values in (("female", female), ("male", male)):
            table[f"rate{number}_{sex}"] = values.round(1)
            table[f"rate{number}_{sex}_n"] = random.integers(20, 3000, size)
    table.to_csv(f"{stem}.csv", index=False)
    shapes[["id", "geometry"]].to_file(f"{stem}.gpkg")


def write_people(folder: Path, files: int) -> None:
    folder.mkdir()
    for number in range(files):
        # Offices publish records cluster by cluster.
        cluster = np.sort(random.integers(0, 32_000, ROWS_PER_FILE))
        years = random.binomial(16, 0.3 + 0.3 * (cluster % 97) / 97).astype("int8")
        people = {
            "district": pd.Categorical.from_codes(
                cluster // 50, [f"District {n}" for n in range(640)]
            ).astype("str"),
            "stratum": cluster // 25,
            "psu": cluster,
            "sex": random.choice(["female", "male"], ROWS_PER_FILE),
            "weight": random.uniform(50, 400, ROWS_PER_FILE).round(2),
            "literate": (years > 4).astype("int8"),
            "years": years,
        }
        pd.DataFrame(people).to_parquet(folder / f"part{number}.parquet", row_group_size=250_000)


if __name__ == "__main__":
    kind, target, *details = sys.argv[1:]
    if kind == "people":
        write_people(Path(target), int(details[0]))
    elif kind == "wide":
        write_study(grid(30, 20, 2), target, int(details[0]))
    elif kind == "shapefile":
        gpd.read_file(f"{target}.gpkg").to_file(f"{target}.shp")
    elif kind == "text":
        pd.read_parquet(target).to_csv(f"{target}.csv", index=False)
    else:
        write_study(grid(*map(int, details)) if kind == "grid" else counties(details[0]), target)
