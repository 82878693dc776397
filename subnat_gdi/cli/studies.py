"""The commands that work on a study: demo, run and check."""

from pathlib import Path
from typing import Annotated, Any

import typer

from subnat_gdi.cli import flags
from subnat_gdi.cli.terminal import narrated, say, terminal
from subnat_gdi.messages import Message
from subnat_gdi.options import quoted
from subnat_gdi.sources.bundle import example as example_study

FOUND_SOMETHING = 1
RUN_EXAMPLES = """Examples:

subnat-gdi run study.toml --out results

subnat-gdi run literacy.csv --unit code --name district --parent state --boundaries districts.geojson
--boundary-unit censuscode --out results

subnat-gdi run dropout.csv --unit state --national "All India" --lower-is-better primary --out results"""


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
        say(Message("command.check_aliases", file=str(path), argument=quoted(str(path))))
    if study.output.xlsx is None and not any(path.suffix == ".xlsx" for path in files):
        say(Message("command.no_workbook"))
    return study, results


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")] = Path(
        "subnat-gdi-demo"
    ),
    example: Annotated[str, typer.Option(metavar="NAME", help="morocco (real) or invented.")] = "morocco",
) -> None:
    """Run a bundled example: Morocco's census, or an invented country."""
    _run_and_tell(example_study(example), {}, out)


def run(
    context: typer.Context,
    source: flags.Source,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.", show_default=False)],
    unit: flags.Unit = None,
    name: flags.Name = None,
    parents: flags.Parents = None,
    year: flags.Year = None,
    groups: flags.Groups = None,
    national: flags.National = None,
    sheet: flags.SheetName = None,
    encoding: flags.Encoding = None,
    decimal: flags.Decimal = None,
    boundaries: flags.Boundaries = None,
    boundary_unit: flags.BoundaryUnit = None,
    boundary_parent: flags.BoundaryParent = None,
    boundary_name: flags.BoundaryName = None,
    aliases: flags.Aliases = None,
    crs: flags.Crs = None,
    layer: flags.Layer = None,
    indicators: flags.Indicators = None,
    concept: flags.Concept = None,
    higher_is_better: flags.HigherIsBetter = None,
    lower_is_better: flags.LowerIsBetter = None,
    percent: flags.Percent = None,
    fraction: flags.Fraction = None,
    compare: flags.Compare = None,
    indices: flags.Indices = None,
    gdi_method: flags.GdiMethod = None,
    band: flags.Band = None,
    from_year: flags.FromYear = None,
    to_year: flags.ToYear = None,
    clusters: flags.Clusters = None,
    budget: flags.Budget = None,
    cost: flags.Cost = None,
    budget_indicator: flags.BudgetIndicator = None,
    budget_for: flags.BudgetFor = None,
    title: flags.Title = None,
    country: flags.Country = None,
    sources: flags.Sources = None,
    figures: flags.Figures = None,
    briefs: flags.Briefs = None,
    gis: flags.Gis = None,
    xlsx: flags.Xlsx = None,
    basemap: flags.Basemap = None,
    language: flags.Language = None,
    worst: flags.Worst = None,
    rank_by: flags.RankBy = None,
    rank_on: flags.RankOn = None,
    within: flags.Within = None,
    currency: flags.Currency = None,
    budget_rule: flags.BudgetRule = None,
    floor: flags.Floor = None,
    cap: flags.Cap = None,
    reserve: flags.Reserve = None,
    average: flags.Average = None,
    memo: flags.Memo = None,
    embed: flags.Embed = None,
    headline: flags.Headline = None,
    indicator_label: flags.IndicatorLabel = None,
    indicator_unit: flags.IndicatorUnit = None,
    labels: flags.Labels = None,
    breaks: flags.Breaks = None,
    boundary_encoding: flags.BoundaryEncoding = None,
    swap_axes: flags.SwapAxes = None,
    fail_on_flag: Annotated[
        bool, typer.Option("--fail-on-flag", help="Exit with 1 if the audit raises a flag.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if a row joins no polygon.")] = False,
) -> None:
    """Compute the indices, audit the averages and write the report."""
    options = _study_options(context, "source", "out", "fail_on_flag", "strict")
    study, results = _run_and_tell(source, options, out)
    is_unmapped = strict and (len(results.unjoined) or (study.boundaries and "join" not in results.tables))
    if (fail_on_flag and len(results.flags)) or is_unmapped:
        raise typer.Exit(FOUND_SOMETHING)


def check(
    context: typer.Context,
    source: flags.Source,
    unit: flags.Unit = None,
    name: flags.Name = None,
    parents: flags.Parents = None,
    year: flags.Year = None,
    groups: flags.Groups = None,
    national: flags.National = None,
    sheet: flags.SheetName = None,
    encoding: flags.Encoding = None,
    decimal: flags.Decimal = None,
    boundaries: flags.Boundaries = None,
    boundary_unit: flags.BoundaryUnit = None,
    boundary_parent: flags.BoundaryParent = None,
    boundary_name: flags.BoundaryName = None,
    aliases: flags.Aliases = None,
    crs: flags.Crs = None,
    layer: flags.Layer = None,
    indicators: flags.Indicators = None,
    concept: flags.Concept = None,
    higher_is_better: flags.HigherIsBetter = None,
    lower_is_better: flags.LowerIsBetter = None,
    compare: flags.Compare = None,
    indices: flags.Indices = None,
    gdi_method: flags.GdiMethod = None,
    language: flags.Language = None,
    boundary_encoding: flags.BoundaryEncoding = None,
    swap_axes: flags.SwapAxes = None,
) -> None:
    """Show how the files are read and joined, and write nothing."""
    with narrated() as notes:
        from subnat_gdi.analysis import run_study
        from subnat_gdi.report.inspection import describe

        outcome = run_study(_study(source, _study_options(context, "source")), notes)
    say(describe(outcome))
