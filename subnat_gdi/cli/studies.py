"""The commands that work on a study: demo, run, check and init."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from subnat_gdi.cli.terminal import narrated, say, terminal
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.sources.bundle import example as example_study

FOUND_SOMETHING = 1
RUN_EXAMPLES = """Examples:

subnat-gdi run study.toml --out results

subnat-gdi run literacy.csv --unit code --name district --parent state --boundaries districts.geojson
--boundary-unit censuscode --out results

subnat-gdi run dropout.csv --unit state --national "All India" --lower-is-better primary --out results"""


def _option(panel: str, metavar: str | None, text: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


Text = str | None
Texts = list[str] | None
File = Path | None
Source = Annotated[
    Path, typer.Argument(metavar="STUDY|TABLE", help="A study file (.toml) or a table.", show_default=False)
]
Unit = Annotated[Text, _option("Table", "COL", "The code or name of each place.")]
Name = Annotated[Text, _option("Table", "COL", "The name to show, if the unit is a code.")]
Parents = Annotated[
    Texts, _option("Table", "COL", "A level above the unit; repeat, outermost first.", "--parent")
]
Year = Annotated[Text, _option("Table", "COL", "The year.")]
Groups = Annotated[
    Texts, _option("Table", "COL", "A grouping such as rural and urban; repeatable.", "--group")
]
National = Annotated[Text, _option("Table", "LABEL", "The label of the published national row.")]
SheetName = Annotated[Text, _option("Table", "NAME", "The sheet of a workbook.")]
Encoding = Annotated[Text, _option("Table", "NAME", "The text encoding, such as cp1256.")]
Decimal = Annotated[Text, _option("Table", "MARK", "The decimal mark: a point or a comma.")]
Boundaries = Annotated[
    File, _option("Boundaries", "FILE", "GeoJSON, TopoJSON, shapefile, GeoPackage, GeoParquet or KML.")
]
BoundaryUnit = Annotated[Text, _option("Boundaries", "COL", "The attribute that matches the unit.")]
BoundaryParent = Annotated[Text, _option("Boundaries", "COL", "The attribute that matches the parent.")]
BoundaryName = Annotated[Text, _option("Boundaries", "COL", "The attribute to check matched codes against.")]
Aliases = Annotated[File, _option("Boundaries", "FILE", "A CSV of name, boundary_name and parent.")]
Crs = Annotated[Text, _option("Boundaries", "CRS", "The true CRS, such as EPSG:3857.", "--crs")]
Layer = Annotated[Text, _option("Boundaries", "NAME", "The layer of a file that has several.")]
Indicators = Annotated[
    Texts, _option("Analysis", "NAME", "Give a GPI for this indicator only; repeatable.", "--indicator")
]
LowerIsBetter = Annotated[Texts, _option("Analysis", "NAME", "An indicator such as dropout; repeatable.")]
Compare = Annotated[
    tuple[str, str] | None, _option("Analysis", "A B", "Two groups to compare in place of the sexes.")
]
Language = Annotated[Text, _option("Output", "CODE", "The language: en, es, fr, pt, hi, id or ar.")]
Indices = Annotated[
    Texts, _option("Analysis", "NAME", "Also compute gii, gdi_1995, gem or hdi; repeatable.", "--index")
]


def _study_options(context: typer.Context, *own: str) -> dict[str, Any]:
    """The flags that were given, other than those the command itself acts on."""
    given = {
        name: value
        for name, value in context.params.items()
        if name not in own and value not in (None, (), [])
    }
    return {name: list(value) if isinstance(value, tuple) else value for name, value in given.items()}


def _study(source: Path, options: dict[str, Any]) -> Any:
    from subnat_gdi.study_file import build_study

    study = build_study(source, options)
    terminal.language = study.speech
    return study


def _run_and_tell(source: Path, options: dict[str, Any], out: Path) -> Any:
    with narrated() as notes:
        from subnat_gdi import api
        from subnat_gdi.study_file import is_study_file

        study = _study(source, options)
        results = api.run(study, notes, source if is_study_file(source) else None)
        files = results.save(out)
    written = Message("command.wrote", count=len(files), folder=str(out), report=str(out / "report.html"))
    say(results.summary(), "", written)
    for path in (path for path in files if path.name.startswith("suggested_aliases")):
        say(Message("command.check_aliases", file=str(path), argument=shlex.quote(str(path))))
    if study.output.xlsx is None and not any(path.suffix == ".xlsx" for path in files):
        say(Message("command.no_workbook"))
    return results


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")] = Path(
        "subnat-gdi-demo"
    ),
    example: Annotated[
        str, typer.Option(metavar="NAME", help="morocco (real) or invented (has a GDI).")
    ] = "morocco",
) -> None:
    """Run a bundled example: Morocco's census, or an invented country."""
    _run_and_tell(example_study(example), {}, out)


def run(
    context: typer.Context,
    source: Source,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.", show_default=False)],
    unit: Unit = None,
    name: Name = None,
    parents: Parents = None,
    year: Year = None,
    groups: Groups = None,
    national: National = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    decimal: Decimal = None,
    boundaries: Boundaries = None,
    boundary_unit: BoundaryUnit = None,
    boundary_parent: BoundaryParent = None,
    boundary_name: BoundaryName = None,
    aliases: Aliases = None,
    crs: Crs = None,
    layer: Layer = None,
    indicators: Indicators = None,
    lower_is_better: LowerIsBetter = None,
    percent: Annotated[
        Texts, _option("Analysis", "NAME", "An indicator that is a percentage of people; repeatable.")
    ] = None,
    fraction: Annotated[
        Texts, _option("Analysis", "NAME", "One that is a fraction, from 0 to 1; repeatable.")
    ] = None,
    compare: Compare = None,
    indices: Indices = None,
    band: Annotated[
        tuple[float, float] | None,
        _option("Analysis", "LOW HIGH", "The GPI's parity band; usually 0.97 1.03."),
    ] = None,
    from_year: Annotated[
        Text, _option("Analysis", "YEAR", "Measure change from this year; usually the first.")
    ] = None,
    to_year: Annotated[
        Text, _option("Analysis", "YEAR", "Measure change to this year; usually the last.")
    ] = None,
    clusters: Annotated[
        bool | None, _option("Analysis", None, "Look for spatial clusters.", "--clusters")
    ] = None,
    budget: Annotated[float | None, _option("Budget", "AMOUNT", "A sum to allocate by need.")] = None,
    cost: Annotated[Text, _option("Budget", "AMOUNT|COL", "The cost for each person reached.")] = None,
    budget_indicator: Annotated[
        Text, _option("Budget", "NAME", "The indicator whose gap is to be closed.")
    ] = None,
    budget_for: Annotated[Text, _option("Budget", "SIDE", "Whom it is for; usually female.")] = None,
    title: Annotated[Text, _option("Output", "TEXT", "The report's title.")] = None,
    country: Annotated[Text, _option("Output", "NAME", "What to call all the places together.")] = None,
    sources: Annotated[
        Texts, _option("Output", "TEXT", "A source to credit; repeatable.", "--source")
    ] = None,
    figures: Annotated[
        Texts, _option("Output", "KIND", "Print-ready maps: png, svg or pdf; repeatable.", "--figure")
    ] = None,
    briefs: Annotated[
        Texts, _option("Output", "PLACE", 'A one-page brief on this state, or on "all".', "--brief")
    ] = None,
    gis: Annotated[Texts, _option("Output", "KIND", "Results for QGIS: gpkg or geojson; repeatable.")] = None,
    xlsx: Annotated[bool | None, _option("Output", None, "Always, or never, write results.xlsx.")] = None,
    basemap: Annotated[
        Text, _option("Output", "NAME|URL", "Tiles under the map; readers must then be online.")
    ] = None,
    language: Language = None,
    fail_on_flag: Annotated[
        bool, typer.Option("--fail-on-flag", help="Exit with 1 if the audit raises a flag.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if a row joins no polygon.")] = False,
) -> None:
    """Compute the indices, audit the averages and write the report."""
    results = _run_and_tell(source, _study_options(context, "source", "out", "fail_on_flag", "strict"), out)
    if (fail_on_flag and len(results.flags)) or (strict and len(results.unjoined)):
        raise typer.Exit(FOUND_SOMETHING)


def check(
    context: typer.Context,
    source: Source,
    unit: Unit = None,
    name: Name = None,
    parents: Parents = None,
    year: Year = None,
    groups: Groups = None,
    national: National = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    decimal: Decimal = None,
    boundaries: Boundaries = None,
    boundary_unit: BoundaryUnit = None,
    boundary_parent: BoundaryParent = None,
    boundary_name: BoundaryName = None,
    aliases: Aliases = None,
    crs: Crs = None,
    layer: Layer = None,
    indicators: Indicators = None,
    lower_is_better: LowerIsBetter = None,
    compare: Compare = None,
    indices: Indices = None,
    language: Language = None,
) -> None:
    """Show how the files are read and joined, and write nothing."""
    with narrated() as notes:
        from subnat_gdi.analysis import run_study
        from subnat_gdi.report.inspection import describe

        outcome = run_study(_study(source, _study_options(context, "source")), notes)
    say(describe(outcome))


def init(
    table: Annotated[Path, typer.Argument(help="The table by sex.", show_default=False)],
    boundaries: Annotated[
        File, typer.Argument(help="Its boundaries, if you want a map.", show_default=False)
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The study file to write.")] = Path("study.toml"),
    sheet: SheetName = None,
    encoding: Encoding = None,
    decimal: Decimal = None,
) -> None:
    """Look at the files and write a commented study for them."""
    if out.exists() or out.suffix.lower() != ".toml":
        raise InputError(
            f"{out} {'already exists' if out.exists() else 'does not end in .toml'}. "
            "Choose another name with --out."
        )
    with narrated() as notes:
        from subnat_gdi.analysis import run_study
        from subnat_gdi.drafting.draft import draft_study
        from subnat_gdi.study_file import build_study

        settings = build_study(table, {"sheet": sheet, "encoding": encoding, "decimal": decimal}).table[0]
        text = draft_study(settings, boundaries, out.parent)
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(text, encoding="utf-8")
        try:
            run_study(build_study(out, {}), notes)
        except InputError as error:
            raise InputError(f"{out} was written, but needs an edit before it runs. {error}") from error
    say(f"{text}\nWrote {out}. Next: subnat-gdi run {out} --out results")
