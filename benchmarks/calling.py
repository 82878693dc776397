"""Prints the seconds that one tabulation takes once its libraries are loaded, as in a notebook.

python benchmarks/calling.py subnat_gdi|pandas FOLDER OUT.csv
"""

import sys
import time

import baselines
import duckdb  # noqa: F401
import narwhals  # noqa: F401
import pandas  # noqa: F401
import pyarrow.dataset  # noqa: F401

from subnat_gdi import tabulate


def own(folder: str, out: str) -> None:
    design = {"unit": "district", "weight": "weight", "stratum": "stratum", "cluster": "psu"}
    tabulate(folder, proportions={"literate": "literate"}, means={"years": "years"}, **design).to_csv(out)


if __name__ == "__main__":
    started = time.perf_counter()
    {"subnat_gdi": own, "pandas": baselines.tabulate}[sys.argv[1]](*sys.argv[2:])
    print(time.perf_counter() - started)
