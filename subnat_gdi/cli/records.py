"""The command that turns person-level records into a table."""

from pathlib import Path
from typing import Annotated

import typer

from subnat_gdi.cli.terminal import narrated, say
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message

EXAMPLES = """Example:

subnat-gdi tabulate survey.dta --unit district --parent state --weight wt --stratum stratum --cluster psu
--proportion literacy=can_read:yes --mean mean_schooling=years --where "age>=25" --out table.csv"""

Text = str | None
Texts = list[str] | None


def _named(entries: Texts, flag: str) -> dict[str, str]:
    pairs = [entry.partition("=") for entry in entries or []]
    named = {name.strip(): (rest or name).strip() for name, _, rest in pairs}
    if len(named) < len(pairs):
        raise InputError(Message("records.name_twice", flag=flag))
    return named


def tabulate(
    files: Annotated[
        list[Path],
        typer.Argument(help="CSV, Parquet, Stata or SPSS files, or folders of them.", show_default=False),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The CSV table to write.", show_default=False)],
    unit: Annotated[Text, typer.Option(metavar="COL", help="Each person's place.")] = None,
    parents: Annotated[
        Texts, typer.Option("--parent", metavar="COL", help="A larger place, largest first; repeatable.")
    ] = None,
    year: Annotated[Text, typer.Option(metavar="COL", help="The year.")] = None,
    groups: Annotated[
        Texts, typer.Option("--group", metavar="COL", help="A grouping such as rural and urban; repeatable.")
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
    valid: Annotated[
        Texts,
        typer.Option(metavar="VALUE", help="An answer that counts though it looks like none, such as -9."),
    ] = None,
    min_records: Annotated[
        int, typer.Option(metavar="N", help="Withhold figures that rest on fewer records.")
    ] = 10,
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
    decimal: Annotated[Text, typer.Option(metavar="MARK", help="The decimal mark in CSV files.")] = None,
    encoding: Annotated[
        Text, typer.Option(metavar="NAME", help="The encoding of CSV, Stata or SPSS files.")
    ] = None,
    engine: Annotated[str, typer.Option(metavar="NAME", help="duckdb, or spark for a cluster.")] = "duckdb",
    master: Annotated[Text, typer.Option(metavar="URL", help="The Spark master; local by default.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the table if it exists.")] = False,
) -> None:
    """Turn census or survey records into the table that run reads."""
    settings = dict(locals())
    del settings["out"], settings["overwrite"]
    settings |= {
        "proportions": _named(settings.pop("proportion"), "--proportion"),
        "means": _named(settings.pop("mean"), "--mean"),
    }
    is_input = out.exists() and any(file.exists() and out.samefile(file) for file in files)
    if is_input or (out.exists() and not overwrite):
        raise InputError(Message("records.out_exists", path=str(out)))
    with narrated() as notes:
        from subnat_gdi.export.csv_files import replace_csv
        from subnat_gdi.records.request import Request
        from subnat_gdi.records.tabulation import tabulate_request
        from subnat_gdi.records.withholding import marked

        request = Request.checked(**{key: value for key, value in settings.items() if value is not None})
        table = tabulate_request(request, notes)
        replace_csv(marked(table, request), out)
    flags = " ".join(f'--{role} "{column}"' for role, column in request.key_roles)
    written = Message("records.written", count=len(table), path=str(out), flags=flags)
    say(*notes.remarks, written)
