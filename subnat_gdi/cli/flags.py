"""The flags of the commands that work on a study, each with its help."""

from pathlib import Path
from typing import Annotated, Any

import typer


def _option(panel: str, metavar: str | None, text: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


Text = str | None
Texts = list[str] | None
File = Path | None
Amount = float | None

Source = Annotated[
    Path, typer.Argument(metavar="STUDY|TABLE", help="A study file (.toml) or a table.", show_default=False)
]
Unit = Annotated[Text, _option("Table", "COL", "The column with each place's code or name.")]
Name = Annotated[Text, _option("Table", "COL", "The column of names, if the unit is a code.")]
Parents = Annotated[
    Texts, _option("Table", "COL", "A column of larger places, largest first; repeatable.", "--parent")
]
Year = Annotated[Text, _option("Table", "COL", "The column of years.")]
Groups = Annotated[
    Texts, _option("Table", "COL", "A column of groups, such as rural and urban; repeatable.", "--group")
]
National = Annotated[Text, _option("Table", "LABEL", "The label of the published national row.")]
SheetName = Annotated[Text, _option("Table", "NAME", "A workbook's sheet, or a PDF's pages, such as 12-15.")]
Encoding = Annotated[Text, _option("Table", "NAME", "The text encoding, such as cp1256.")]
Decimal = Annotated[Text, _option("Table", "MARK", "The decimal mark: a point or a comma.")]
Boundaries = Annotated[
    Text,
    _option(
        "Boundaries",
        "FILE",
        "A boundary file, auto for the bundled outlines, or a download such as geoboundaries:KEN:2.",
    ),
]
BoundaryUnit = Annotated[Text, _option("Boundaries", "COL", "The attribute that matches the unit.")]
BoundaryParent = Annotated[Text, _option("Boundaries", "COL", "The attribute that matches the parent.")]
BoundaryName = Annotated[Text, _option("Boundaries", "COL", "The attribute with the places' names.")]
Aliases = Annotated[File, _option("Boundaries", "FILE", "A CSV of names that you confirm as one place.")]
Crs = Annotated[Text, _option("Boundaries", "CRS", "The true coordinate system, such as EPSG:3857.", "--crs")]
BoundaryEncoding = Annotated[Text, _option("Boundaries", "NAME", "A shapefile's text encoding.")]
SwapAxes = Annotated[bool | None, _option("Boundaries", None, "The file has latitude first.", "--swap-axes")]
Layer = Annotated[Text, _option("Boundaries", "NAME", "The layer of a file that has several.")]
Indicators = Annotated[
    Texts, _option("Analysis", "NAME", "Report on this indicator only; repeatable.", "--indicator")
]
LowerIsBetter = Annotated[Texts, _option("Analysis", "NAME", "Less of this indicator is better; repeatable.")]
HigherIsBetter = Annotated[
    Texts, _option("Analysis", "NAME", "More of this indicator is better; repeatable.")
]
Concept = Annotated[
    Texts,
    _option("Analysis", "NAME=CONCEPT", "What an indicator is, such as AHH=life_expectancy; repeatable."),
]
IndicatorLabel = Annotated[Texts, _option("Output", "NAME=TEXT", "What to call an indicator; repeatable.")]
IndicatorUnit = Annotated[Texts, _option("Output", "NAME=TEXT", "Its unit, such as hours; repeatable.")]
Compare = Annotated[
    tuple[str, str] | None, _option("Analysis", "A B", "Two groups to compare in place of the sexes.")
]
Language = Annotated[Text, _option("Output", "CODE", "The language: en, es, fr, pt, hi, id or ar.")]
Indices = Annotated[
    Texts, _option("Analysis", "NAME", "Also compute gii, gdi_1995, gem or hdi; repeatable.", "--index")
]
GdiMethod = Annotated[
    Text, _option("Analysis", "NAME", "The GDI's method: undp, bps, your own file, or none.")
]
Percent = Annotated[
    Texts, _option("Analysis", "NAME", "This indicator is a percentage of people; repeatable.")
]
Fraction = Annotated[Texts, _option("Analysis", "NAME", "This indicator is a share from 0 to 1; repeatable.")]
Band = Annotated[
    tuple[float, float] | None,
    _option("Analysis", "LOW HIGH", "The ratios that count as equal; usually 0.97 1.03."),
]
FromYear = Annotated[Text, _option("Analysis", "YEAR", "Measure change from this year.")]
ToYear = Annotated[Text, _option("Analysis", "YEAR", "Measure change to this year.")]
Average = Annotated[
    Texts, _option("Analysis", "PERIOD", 'Average these periods, "all", or each "year"; repeatable.')
]
Clusters = Annotated[bool | None, _option("Analysis", None, "Find neighbours with like gaps.", "--clusters")]

Worst = Annotated[int | None, _option("Plan", "N", "Shortlist the N places furthest behind.")]
RankBy = Annotated[Texts, _option("Plan", "NAME[=WEIGHT]", "The index or indicator to rank by; repeatable.")]
RankOn = Annotated[Text, _option("Plan", "WHAT", "Rank on the gap, ratio or level.")]
Within = Annotated[Text, _option("Plan", "PLACE", "Report and plan for this state only.")]
Currency = Annotated[Text, _option("Plan", "NAME", "The budget's currency, such as IDR.")]
Budget = Annotated[Amount, _option("Plan", "AMOUNT", "A sum to share by need.")]
Cost = Annotated[Text, _option("Plan", "AMOUNT|COL", "The cost for each person reached.")]
BudgetIndicator = Annotated[Text, _option("Plan", "NAME", "Another name for --rank-by.")]
BudgetFor = Annotated[Text, _option("Plan", "SIDE", "Whom the plan is for; usually female.")]
BudgetRule = Annotated[
    Text, _option("Plan", "RULE", "need_and_population, greatest_need, need, population or equal.")
]
Floor = Annotated[Amount, _option("Plan", "AMOUNT", "The least that a funded place gets.")]
Cap = Annotated[Amount, _option("Plan", "AMOUNT", "The most that a place gets.")]
Reserve = Annotated[Amount, _option("Plan", "SHARE", "The least share for each state, such as 0.02.")]

Title = Annotated[Text, _option("Output", "TEXT", "The report's title.")]
Country = Annotated[Text, _option("Output", "NAME", "What to call all the places together.")]
Sources = Annotated[Texts, _option("Output", "TEXT", "A source to credit; repeatable.", "--source")]
Figures = Annotated[
    Texts, _option("Output", "KIND", "Write maps for print: png, svg or pdf; repeatable.", "--figure")
]
Briefs = Annotated[
    Texts, _option("Output", "PLACE", 'Write a page on this state, or on "all"; repeatable.', "--brief")
]
Memo = Annotated[bool | None, _option("Output", None, "Write memo.docx, to edit in Word.", "--memo")]
Embed = Annotated[bool | None, _option("Output", None, "Write embed.html: the map alone.", "--embed")]
Labels = Annotated[
    Texts, _option("Output", "PLACE", 'A place to name on maps, or "none"; repeatable.', "--label")
]
Headline = Annotated[Text, _option("Output", "TEXT", "Your own headline.")]
Breaks = Annotated[Text, _option("Output", "A,B,C", "The ratios at which the map's colour changes.")]
Gis = Annotated[Texts, _option("Output", "KIND", "Write results for QGIS: gpkg or geojson; repeatable.")]
Xlsx = Annotated[bool | None, _option("Output", None, "Always, or never, write results.xlsx.")]
Basemap = Annotated[Text, _option("Output", "NAME|URL", "A background map, for readers who are online.")]
