"""Write invented survey records and deaths for Veloria, with its boundaries, into the current folder."""

import shutil
from itertools import pairwise

import numpy as np
import pandas as pd

import subnat_gdi

EXAMPLE = subnat_gdi.example("invented").parent
CLUSTERS_PER_DISTRICT, PEOPLE_PER_CLUSTER = 20, 120
random = np.random.default_rng(0)
places = pd.read_csv(EXAMPLE / "invented.csv").query("year == 2022").reset_index()


def by_sex(rows: pd.DataFrame, name: str) -> np.ndarray:
    return np.where(rows["sex"] == "female", rows[f"{name}_female"], rows[f"{name}_male"])


def people() -> pd.DataFrame:
    rows = places.loc[places.index.repeat(CLUSTERS_PER_DISTRICT * PEOPLE_PER_CLUSTER)].reset_index(drop=True)
    size, cluster = len(rows), rows.index // PEOPLE_PER_CLUSTER
    rows = rows.assign(
        sex=random.choice(["female", "male"], size), age=random.integers(0, 75, size), cluster=cluster
    )
    luck = random.normal(1, 0.08, cluster.max() + 1)[cluster]
    rows["weight"] = (by_sex(rows, "population") * 2 / (CLUSTERS_PER_DISTRICT * PEOPLE_PER_CLUSTER)).round(2)
    rows["ages"] = pd.cut(rows["age"], [5, 11, 17, 23], labels=["6-11", "12-17", "18-23"])
    rows["in_school"] = np.where(random.random(size) < by_sex(rows, "expected_schooling") / 18, "yes", "no")
    rows["school_years"] = random.binomial(18, by_sex(rows, "mean_schooling") * luck / 18)
    rows["income"] = (by_sex(rows, "income") * luck * random.lognormal(-0.125, 0.5, size)).round()
    return rows[
        [
            "state",
            "district",
            "cluster",
            "weight",
            "sex",
            "age",
            "ages",
            "in_school",
            "school_years",
            "income",
            "note",
        ]
    ]


def deaths() -> pd.DataFrame:
    starts = np.array([0, 1, *range(5, 90, 5)])
    labels = ["0", *(f"{a}-{b - 1}" for a, b in pairwise(starts[1:])), "85+"]
    share = np.append(np.diff(starts), 5) * np.exp(-0.02 * starts)
    bands = pd.DataFrame({"age": labels, "start": starts, "share": share / share.sum()})
    rows = places.merge(pd.DataFrame({"sex": ["female", "male"]}), how="cross").merge(bands, how="cross")
    rate = np.where(rows["start"] == 0, 0.025, 0.0005 + 0.00008 * np.exp(0.087 * (rows["start"] + 2.5)))
    rows["population"] = np.round(by_sex(rows, "population") * rows["share"]).astype(int)
    rows["deaths"] = random.poisson(
        3 * rows["population"] * rate * np.exp(0.07 * (71 - by_sex(rows, "life_expectancy")))
    )
    return rows[["state", "district", "sex", "age", "deaths", "population", "note"]]


people().to_parquet("people.parquet")
deaths().to_csv("deaths.csv", index=False)
shutil.copy(EXAMPLE.parent / "boundaries" / "invented.geojson", "districts.geojson")
