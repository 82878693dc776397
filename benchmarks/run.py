"""The benchmarks, each beside its baseline in the same run. Prints the manual's tables.

python benchmarks/run.py [--only PART ...] [--counties counties-10m.json]
"""

import argparse
import tempfile
from pathlib import Path

from drawing import draw
from measuring import measure, print_header, print_row

HERE = Path(__file__).parent
GRIDS = {"640": (32, 20, 250), "30000": (200, 150, 10), "300000": (600, 500, 5)}
PARTS = ("640", "counties", "30000", "300000", "audit", "tabulate", "help")
KEYS = ("--unit", "id", "--parent", "state")
_AUDIT = "import subnat_gdi, sys; subnat_gdi.analyse(sys.argv[1], unit='id', parents='state').audit"


def study(folder: Path, part: str, counties: Path | None) -> Path:
    stem = folder / part
    if not stem.with_suffix(".csv").exists():
        measure(
            HERE / "inputs.py",
            *(("counties", stem, counties) if part == "counties" else ("grid", stem, *GRIDS[part])),
        )
    return stem


def against(ours: float | None, theirs: float | None, unit: str) -> str:
    if ours is None:
        return "did not draw"
    own = f"{ours:,.{0 if ours > 99 else 1}f} {unit}"
    return (
        own
        if theirs is None
        else f"{own}, against {theirs:,.{0 if theirs > 99 else 1}f} ({theirs / ours:.1f}×)"
    )


def maps(stem: Path) -> None:
    out, baseline = stem.with_name(f"{stem.name}-out"), stem.with_suffix(".html")
    large = stem.name == "300000"
    boundaries = ("--boundaries", stem.with_suffix(".gpkg"), "--boundary-unit", "id")
    ours = measure(
        "-m",
        "subnat_gdi",
        "run",
        stem.with_suffix(".csv"),
        *KEYS,
        *boundaries,
        "--out",
        out,
        repeats=1 if large else 3,
    )
    # The baseline would need more memory than the machine has for 300,000 units.
    theirs = (
        None
        if large
        else measure(HERE / "baselines.py", "map", stem, baseline, repeats=1 if stem.name == "30000" else 3)
    )
    drawn, switch = draw(out / "report.html", is_report=True)
    their_drawn = theirs and draw(baseline, is_report=False)[0]
    print_row(
        stem.name,
        against((out / "report.html").stat().st_size / 1e6, theirs and baseline.stat().st_size / 1e6, "MB"),
        against(ours.seconds, theirs and theirs.seconds, "s"),
        against(ours.megabytes, theirs and theirs.megabytes, "MB"),
        against(drawn, their_drawn, "s") + (", against no map" if theirs and not their_drawn else ""),
        f"{switch:.2f} s" if switch else "",
    )


def audit(stem: Path) -> None:
    table = stem.with_suffix(".csv")
    ours, read = (
        measure("-c", _AUDIT, table),
        measure("-c", "import pandas, sys; pandas.read_csv(sys.argv[1])", table),
    )
    print_header("300,000 units, ten indicators", "time", "peak memory")
    print_row(
        "read, estimate, audit and rank",
        f"{ours.seconds:.1f} s ({ours.seconds / read.seconds:.1f}× the baseline)",
        f"{ours.megabytes:,.0f} MB",
    )
    print_row("baseline: `pandas.read_csv` alone", f"{read.seconds:.1f} s", f"{read.megabytes:,.0f} MB")


def tabulate(folder: Path) -> None:
    print_header("rows", "time", "peak memory")
    design = ("--unit", "district", "--weight", "weight", "--stratum", "stratum", "--cluster", "psu")
    for files in (10, 100):
        people, out = folder / f"people{files}", folder / "table.csv"
        if not people.exists():
            measure(HERE / "inputs.py", "people", people, files)
        answers = ("--proportion", "literate", "--mean", "years", "--overwrite", "--out", out)
        ours = measure(
            "-m", "subnat_gdi", "tabulate", people, *design, *answers, repeats=3 if files == 10 else 1
        )
        theirs = measure(HERE / "baselines.py", "table", people, out, repeats=3) if files == 10 else None
        print_row(
            f"{2 * files} million",
            against(ours.seconds, theirs and theirs.seconds, "s"),
            against(ours.megabytes, theirs and theirs.megabytes, "MB"),
        )


def start_up() -> None:
    ours, imports = (
        measure("-m", "subnat_gdi", "--help", repeats=3),
        measure("-c", "import geopandas, folium", repeats=3),
    )
    print_header("start-up", "time")
    print_row("`--help`, against importing geopandas and folium", against(ours.seconds, imports.seconds, "s"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--counties", type=Path, help="counties-10m.json of us-atlas; without it that row is left out"
    )
    parser.add_argument("--keep", type=Path, help="a folder in which to keep inputs and results")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        if sizes := [
            part for part in options.only if part in GRIDS or (part == "counties" and options.counties)
        ]:
            print_header("units", "report", "whole run", "peak memory", "drawn", "switch")
        for part in sizes:
            maps(study(folder, part, options.counties))
        if "audit" in options.only:
            audit(study(folder, "300000", None))
        if "tabulate" in options.only:
            tabulate(folder)
        if "help" in options.only:
            start_up()


if __name__ == "__main__":
    main()
