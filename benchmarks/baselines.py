"""How the same jobs are done without subnat-gdi.

python benchmarks/baselines.py map STEM OUT.html     geopandas' explore(), one layer an indicator
python benchmarks/baselines.py table FOLDER OUT.csv  survey estimates and their errors in plain pandas
python benchmarks/baselines.py sums FILE.csv OUT.csv  DuckDB's own plain aggregate, with no errors
"""

import sys


def explore(stem: str, out: str) -> None:
    import folium
    import geopandas as gpd
    import pandas as pd

    units = gpd.read_file(f"{stem}.gpkg").merge(pd.read_csv(f"{stem}.csv", dtype={"id": str}), how="left")
    names = units.filter(regex=r"^rate\d+_male$").columns.str.removesuffix("_male")
    chart = None
    for name in names:
        layer = units[["id", "name", f"{name}_female", f"{name}_male", "geometry"]]
        layer = layer.assign(**{name: layer[f"{name}_female"] / layer[f"{name}_male"]})
        chart = layer.explore(name, cmap="PuOr", name=name, m=chart, show=chart is None)
    chart.add_child(folium.LayerControl()).save(out)


def tabulate(folder: str, out: str) -> None:
    import pandas as pd

    people, domain = pd.read_parquet(folder), ["district", "sex"]
    answers = ["literate", "years"]
    people[answers] = people[answers].mul(people["weight"], axis=0)
    clusters = people.groupby([*domain, "stratum", "psu"])[["weight", *answers]].sum()
    sizes = people.groupby("stratum")["psu"].nunique()
    totals = clusters.groupby(domain).sum()
    table = totals[answers].div(totals["weight"], axis=0)
    for name in answers:
        residual = (clusters[name] - table[name] * clusters["weight"]).groupby([*domain, "stratum"])
        sums, squares = residual.sum(), (residual.obj**2).groupby([*domain, "stratum"]).sum()
        n = sizes.reindex(sums.index, level="stratum")
        table[f"{name}_se"] = (n / (n - 1) * (squares - sums**2 / n)).groupby(domain).sum() ** 0.5 / totals[
            "weight"
        ]
    table.to_csv(out)


def sums(people: str, out: str) -> None:
    import duckdb

    means = "sum(weight * literate) / sum(weight), sum(weight * years) / sum(weight)"
    duckdb.read_csv(people).aggregate(f"district, sex, {means}", "district, sex").to_csv(out)


if __name__ == "__main__":
    {"map": explore, "table": tabulate, "sums": sums}[sys.argv[1]](*sys.argv[2:])
