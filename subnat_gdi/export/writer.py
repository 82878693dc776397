"""Writes everything that a study asks for into its folder."""

from itertools import chain, count
from pathlib import Path
from typing import Any

from subnat_gdi.export import workbook
from subnat_gdi.export.csv_files import write_csv
from subnat_gdi.export.folder import RECORD, name_for_suggestions, publishing
from subnat_gdi.export.tables import Tables
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import story
from subnat_gdi.report.brief import brief, find_places
from subnat_gdi.report.page.report import report
from subnat_gdi.report.summary import summary
from subnat_gdi.text.names import slug
from subnat_gdi.version import __version__

RESULTS_FORMAT_VERSION = 1
_LONGEST_NAME = 60


def write_results(outcome: Outcome, folder: Path, inputs: dict[Path, str]) -> list[Path]:
    study, notes, tables = outcome.study, outcome.notes, Tables(outcome)
    record: dict[str, Any] = {
        "program": "subnat-gdi",
        "format_version": RESULTS_FORMAT_VERSION,
        "version": __version__,
        "inputs": [{"path": path.as_posix(), "sha256": digest} for path, digest in inputs.items()],
        "settings": study.model_dump(mode="json"),
        "warnings": list(map(outcome.language.say, notes.warnings)),
        "assumptions": list(map(outcome.language.say, notes.assumptions)),
        "remarks": list(map(outcome.language.say, notes.remarks)),
    }
    briefed = [place for wanted in study.output.briefs for place in find_places(outcome, wanted)]
    with publishing(folder, record, list(inputs)) as staging:
        cells = 0
        for name in tables.names:
            notes.progress(f"Writing {name}.csv")
            cells += write_csv(tables.parts(name), staging / f"{name}.csv")
        if outcome.join and len(outcome.join.aliases):
            write_csv([outcome.join.aliases], staging / name_for_suggestions(folder, list(inputs)))
        if study.output.xlsx or (study.output.xlsx is None and cells <= workbook.CELLS_BY_DEFAULT):
            notes.progress("Writing results.xlsx")
            about = [
                outcome.title,
                *story.credits(outcome),
                "",
                *summary(outcome).splitlines()[study.invented :],
            ]
            workbook.write_workbook(workbook.sheets_for(tables), about, staging / "results.xlsx")
        notes.progress("Writing report.html")
        (staging / "report.html").write_bytes(report(outcome).encode())
        for place in dict.fromkeys(briefed):
            _fresh_path(staging, f"brief {outcome.panel.places['name'][place]}", "html").write_bytes(
                brief(outcome, place).encode()
            )
        if study.output.figures:
            _write_figures(outcome, staging)
        if study.output.gis:
            _write_gis(outcome, staging)
        names = sorted(path.name for path in staging.iterdir())
    return [folder / name for name in (*names, RECORD)]


def _fresh_path(folder: Path, title: str, ending: str) -> Path:
    stem = slug(title)[:_LONGEST_NAME]
    names = chain([stem], (f"{stem}_{number}" for number in count(2)))
    return next(path for name in names if not (path := folder / f"{name}.{ending}").exists())


def _write_figures(outcome: Outcome, folder: Path) -> None:
    from subnat_gdi.report.figures import maps as figures

    outcome.notes.progress("Drawing the figures")
    for title, page in figures.standard_figures(outcome).items():
        for kind in dict.fromkeys(outcome.study.output.figures):
            if not figures.save(page, _fresh_path(folder, title, kind), kind):
                outcome.notes.warn(
                    "The figures' font lacks some letters of the titles. Set font.family in matplotlibrc."
                )


def _write_gis(outcome: Outcome, folder: Path) -> None:
    from pyogrio.errors import DataLayerError, DataSourceError

    from subnat_gdi.export.gis import geodata

    frame = geodata(outcome)
    for kind in outcome.study.output.gis:
        try:
            frame.to_file(folder / f"results.{kind}", layer="results", promote_to_multi=True)
        except (DataSourceError, DataLayerError) as error:
            raise OSError(f"results.{kind} could not be written: {error}") from error
