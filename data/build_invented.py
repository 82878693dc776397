"""Rebuild Veloria, an invented country: data/invented.csv and boundaries/invented.geojson.

    python data/build_invented.py

Planted: opposite gaps in the state of Tessaly March, a tiny district (Gull Rock), and a district where no
boy dropped out (Amberley Cross).
"""

import json
from itertools import product
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy.cluster.vq import kmeans2

ROOT = Path(__file__).resolve().parent.parent
NOTE = "Invented data: these places and figures are not real."
STATES = ["Westerholt", "Orrin Vale", "Tessaly March", "Calder Reach", "Norvane", "Sundmere"]
STEMS = ["Ald", "Bren", "Cor", "Dun", "Esk", "Fal", "Gar", "Hol", "Isen", "Kel", "Lor", "Mar"]
ENDINGS = ["avel", "bria", "mora", "ovar", "uneth"]
DISTRICTS = 59
# In the open Atlantic, so that it can be taken for no real place.
CENTRE = (-35.0, 20.0)
random = np.random.default_rng(7)


def roughened(xy: np.ndarray) -> np.ndarray:
    """One smooth warp for all shapes, so that neighbours keep their shared borders."""
    waves = np.random.default_rng(3)
    for frequency in np.repeat([2, 5, 11, 23], 3):
        direction, phase = waves.normal(size=2), waves.uniform(0, 6)
        direction /= np.hypot(*direction)
        xy = (
            xy
            + np.outer(np.sin(frequency * xy @ direction + phase), [-direction[1], direction[0]])
            * 0.2
            / frequency
        )
    return xy + CENTRE


def districts() -> gpd.GeoDataFrame:
    angle = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    radius = 2 + 0.35 * np.sin(2 * angle + 1) + 0.3 * np.sin(3 * angle) + 0.15 * np.sin(5 * angle + 2)
    coast = shapely.Polygon(np.column_stack([1.35 * radius * np.cos(angle), radius * np.sin(angle)]))
    points = random.uniform(-4, 4, (1500, 2))
    seeds, _ = kmeans2(points[shapely.contains_xy(coast, *points.T)], DISTRICTS, minit="++", rng=random)
    cells = shapely.get_parts(
        shapely.voronoi_polygons(shapely.MultiPoint(seeds), extend_to=coast, ordered=True)
    )
    island = shapely.Point(coast.bounds[2] - 0.1, -1.2).buffer(0.09)
    shapes = shapely.coverage_clean(
        shapely.segmentize([*shapely.intersection(cells, coast), island], 0.03), snapping_distance=1e-4
    )
    capitals, state = kmeans2(seeds, len(STATES), minit="++", rng=random)
    state = np.argsort(np.argsort(capitals[:, 0]))[state]
    names = random.permutation([stem + ending for stem, ending in product(STEMS, ENDINGS)])[: DISTRICTS - 1]
    columns = {
        "state": [*np.array(STATES)[state], STATES[-1]],
        "district": ["Amberley Cross", *names, "Gull Rock"],
        "note": NOTE,
    }
    return gpd.GeoDataFrame(columns, geometry=shapely.transform(shapes, roughened), crs=4326)


def figures(places: gpd.GeoDataFrame) -> pd.DataFrame:
    size, (x, y) = (
        len(places),
        (shapely.get_coordinates(shapely.centroid(places.geometry.to_numpy())) - CENTRE).T,
    )
    wealth = 0.25 * x + random.normal(0, 0.35, size)
    # Positive where women and girls are ahead.
    tilt = -0.55 + 0.2 * x + 0.12 * y + random.normal(0, 0.15, size)
    planted = (places["state"] == "Tessaly March").to_numpy()
    tilt[planted] = np.where(y[planted] > np.median(y[planted]), 0.85, -0.85) + random.normal(
        0, 0.08, planted.sum()
    )
    people = np.where(
        places["district"] == "Gull Rock",
        420,
        np.where(planted, 150_000, 160_000 * random.lognormal(0, 0.5, size)),
    )
    rows = []
    for year, progress in ((2012, 0.0), (2022, 1.0)):
        level, lean = (
            wealth + 0.6 * progress,
            np.where(planted, tilt, tilt + progress * random.normal(0.2, 0.15, size)),
        )
        row = places[["state", "district"]].assign(year=year)
        for sex, sign in (("female", 1), ("male", -1)):
            population = np.round(people * (1 + 0.12 * progress) * random.normal(1, 0.015, size))
            spread, own = np.sqrt(150_000 / population), sign * lean
            inputs = {
                "life_expectancy": (68 + 2.5 * sign + 3 * level + 0.7 * own, 0.25 * spread),
                "expected_schooling": (11.5 + 1.4 * level + 0.9 * own, 0.08 * spread),
                "mean_schooling": (6.8 + 1.3 * level + 0.8 * own, 0.06 * spread),
                "income": (income := 7000 * np.exp(0.45 * level + 0.22 * own), 0.02 * spread * income),
            }
            row[f"population_{sex}"] = population.astype(int)
            for name, (value, se) in inputs.items():
                digits = 0 if name == "income" else 2
                row[f"{name}_{sex}"] = np.round(
                    value + random.normal(0, 0.5, size) * np.minimum(se, value / 30), digits
                )
                row[f"{name}_{sex}_se"] = np.round(se, digits)
            cohort = np.round(population * 0.04).astype(int)
            for name, chance in (
                ("secondary_completion", 0.55 + 0.1 * level + 0.05 * own),
                ("dropout", 0.07 - 0.02 * level - 0.01 * own),
            ):
                row[f"{name}_{sex}_count"], row[f"{name}_{sex}_population"] = (
                    random.binomial(cohort, chance),
                    cohort,
                )
        row.loc[row["district"] == "Amberley Cross", "dropout_male_count"] = 0
        rows.append(row.assign(note=NOTE))
    return pd.concat(rows).sort_values(["state", "district", "year"])


if __name__ == "__main__":
    places = districts()
    figures(places).to_csv(ROOT / "data" / "invented.csv", index=False, lineterminator="\n")
    collection = json.loads(places.to_json(drop_id=True), parse_float=lambda text: round(float(text), 4))
    (ROOT / "boundaries" / "invented.geojson").write_bytes(
        json.dumps(collection, separators=(",", ":")).encode() + b"\n"
    )
