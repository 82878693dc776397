"""The command that turns person-level records into a table."""

from pathlib import Path
from typing import Annotated

import typer

from subnat_gdi.cli.terminal import narrated, say
from subnat_gdi.errors import InputError

EXAMPLES = """Example:

subnat-gdi tabulate survey.dta --unit district --parent state --weight wt --stratum stratum --cluster psu
--proportion literacy=can_read:yes --mean mean_schooling=years --where "age>=25" --out table.csv"""

Text = str | None
Texts = list[str] | None


def _named(entries: Texts, flag: str) -> dict[str, str]:
    pairs = [entry.partition("=") for entry in entries or []]
    named = {name.strip(): (rest or name).strip() for name, _, rest in pairs}
    if len(named) < len(pairs):
        raise InputError(f"{flag} gives one name twice.")
    return named


def tabulate(
    files: Annotated[
        list[Path],
        typer.Argument(help="CSV, Parquet, Stata or SPSS files, or folders of them.", show_default=False),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The CSV table to write.", show_default=False)],
    unit: Annotated[Text, typer.Option(metavar="COL", help="Each person's place.")] = None,
    parent: Annotated[
        Texts, typer.Option(metavar="COL", help="A level above it; repeat, outermost first.")
    ] = None,
    year: Annotated[Text, typer.Option(metavar="COL", help="The year.")] = None,
    group: Annotated[
        Texts, typer.Option(metavar="COL", help="A grouping such as rural and urban; repeatable.")
    ] = None,
    sex: Annotated[
        Text, typer.Option(metavar="COL", help="The sex, if the column has no usual name.")
    ] = None,
    female: Annotated[
        Text, typer.Option(metavar="VALUE", help="The code for female, if it is no usual word.")
    ] = None,
    male: Annotated[Text, typer.Option(metavar="VALUE", help="The code for male.")] = None,
    proportion: Annotated[
        Texts, typer.Option(metavar="NAME=COL:A,B", help="The percentage whose answer is A or B; repeatable.")
    ] = None,
    mean: Annotated[Texts, typer.Option(metavar="NAME=COL", help="A mean; repeatable.")] = None,
    where: Annotated[
        Texts, typer.Option(metavar="TEST", help='Whom to count: "age>=25" or "area=rural,town"; repeatable.')
    ] = None,
    missing: Annotated[
        Texts, typer.Option(metavar="VALUE", help="An answer that means no answer; repeatable.")
    ] = None,
    weight: Annotated[Text, typer.Option(metavar="COL", help="The survey weight.")] = None,
    stratum: Annotated[Text, typer.Option(metavar="COL", help="The sampling stratum.")] = None,
    cluster: Annotated[Text, typer.Option(metavar="COL", help="The primary sampling unit.")] = None,
    longitude: Annotated[
        Text, typer.Option(metavar="COL", help="With --latitude and --boundaries, in place of --unit.")
    ] = None,
    latitude: Annotated[Text, typer.Option(metavar="COL", help="In degrees.")] = None,
    boundaries: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The polygons to place people in.")
    ] = None,
    boundary_unit: Annotated[
        Text, typer.Option(metavar="COL", help="The attribute that names each polygon.")
    ] = None,
    boundary_parent: Annotated[
        Text, typer.Option(metavar="COL", help="The attribute that names its parent.")
    ] = None,
    crs: Annotated[Text, typer.Option("--crs", metavar="CRS", help="The polygons' true CRS.")] = None,
    decimal: Annotated[str, typer.Option(metavar="MARK", help="The decimal mark in CSV files.")] = ".",
    engine: Annotated[str, typer.Option(metavar="NAME", help="duckdb, or spark for a cluster.")] = "duckdb",
    master: Annotated[Text, typer.Option(metavar="URL", help="The Spark master; local by default.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the table if it exists.")] = False,
) -> None:
    """Turn census or survey records into the table that run reads."""
    if out.exists() and (not overwrite or any(file.exists() and out.samefile(file) for file in files)):
        raise InputError(
            f"{out} already exists. Choose another name or, if it is not an input, give --overwrite."
        )
    with narrated() as notes:
        from subnat_gdi.export.csv_files import replace_csv
        from subnat_gdi.records.request import Request
        from subnat_gdi.records.tabulation import tabulate_request

        request = Request.checked(
            **{"files": files, "unit": unit, "parents": parent or [], "year": year, "groups": group or []},
            **{"sex": sex, "female": female, "male": male, "where": where or [], "missing": missing or []},
            **{"proportions": _named(proportion, "--proportion"), "means": _named(mean, "--mean")},
            **{
                "weight": weight,
                "stratum": stratum,
                "cluster": cluster,
                "longitude": longitude,
                "latitude": latitude,
            },
            **{
                "boundaries": boundaries,
                "boundary_unit": boundary_unit,
                "boundary_parent": boundary_parent,
                "crs": crs,
            },
            **{"decimal": decimal, "engine": engine, "master": master},
        )
        table = tabulate_request(request, notes)
        replace_csv(table, out)
    flags = " ".join(f'--{role} "{column}"' for role, column in request.key_roles)
    say(
        "\n".join(
            [
                *map(str, notes.remarks),
                f'Wrote {len(table):,} rows to {out}. Next: subnat-gdi run "{out}" {flags} --out results',
            ]
        )
    )
