"""Writes everything that a study asks for into its folder."""

from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count
from pathlib import Path

import pandas as pd

from subnat_gdi.export import workbook
from subnat_gdi.export.csv_files import write_csv
from subnat_gdi.export.folder import DRAFT_PREFIX, ResultsFolder
from subnat_gdi.export.record import run_record
from subnat_gdi.export.result_tables import Tables
from subnat_gdi.messages import Message
from subnat_gdi.outcome import Outcome
from subnat_gdi.places.aliases import draft_aliases
from subnat_gdi.report.brief import brief, find_places
from subnat_gdi.report.credits import credits
from subnat_gdi.report.page.embed import embed
from subnat_gdi.report.page.report import report
from subnat_gdi.report.summary import findings_text
from subnat_gdi.text.names import slug

REPORT, EMBED, WORKBOOK, MEMO = "report.html", "embed.html", "results.xlsx", "memo.docx"
_LONGEST_NAME = 60


def write_results(outcome: Outcome, folder: Path, inputs: dict[Path, str]) -> list[Path]:
    """Write the results, all or none, and return the files. `inputs` has each input file's hash."""
    output = outcome.study.output
    briefed = [place for wanted in output.briefs for place in find_places(outcome, wanted)]
    results = ResultsFolder(folder, inputs, outcome.notes, outcome.language)
    with results.publishing(lambda: run_record(outcome, inputs)) as staging:
        _write_tables_and_report(outcome, staging)
        _write_drafts(outcome, staging)
        for place in dict.fromkeys(briefed):
            path = _fresh_path(staging, f"brief {outcome.panel.places['name'][place]}", "html")
            path.write_bytes(brief(outcome, place).encode())
        has_map = outcome.join is not None and not outcome.join.shapes.empty
        if output.embed and has_map:
            (staging / EMBED).write_bytes(embed(outcome).encode())
        elif output.embed:
            outcome.notes.warn(Message("page.embed.no_map", name=EMBED))
        if output.figures and outcome.join:
            _write_figures(outcome, staging)
        if output.memo:
            from subnat_gdi.report.memo import write_memo

            outcome.notes.progress(Message("progress.writing", name=MEMO))
            write_memo(outcome, staging / MEMO)
        if output.gis and outcome.join:
            from subnat_gdi.export.gis import write_gis

            write_gis(outcome, staging)
    return results.written


def _write_tables_and_report(outcome: Outcome, folder: Path) -> None:
    """Side by side, since much of each is done outside the interpreter's lock."""
    with ThreadPoolExecutor(1) as pool:
        page = pool.submit(report, outcome)
        _write_tables(outcome, folder)
        outcome.notes.progress(Message("progress.writing", name=REPORT))
        (folder / REPORT).write_bytes(page.result().encode())


def _write_tables(outcome: Outcome, folder: Path) -> None:
    tables, wanted = Tables(outcome), outcome.study.output.xlsx
    cells = 0
    for name in tables.names:
        outcome.notes.progress(Message("progress.writing", name=f"{name}.csv"))
        rows, columns = write_csv(tables.parts(name), folder / f"{name}.csv")
        cells += rows * columns
        if wanted:
            workbook.refuse_too_many_rows(name, rows)
    if wanted or (wanted is None and cells <= workbook.CELLS_BY_DEFAULT):
        outcome.notes.progress(Message("progress.writing", name=WORKBOOK))
        workbook.write_workbook(tables, _about(outcome), folder / WORKBOOK, cells=cells)


def _about(outcome: Outcome) -> list[str]:
    findings = findings_text(outcome).splitlines()
    return [*map(outcome.language.say, [outcome.title, *credits(outcome)]), "", *findings]


def suggested_aliases(outcome: Outcome) -> pd.DataFrame:
    """The study's aliases with those suggested, or no rows if there is nothing to suggest."""
    for_polygons = outcome.join.aliases if outcome.join else None
    return draft_aliases(outcome.study, outcome.panel.suggested_aliases, for_polygons)


def _write_drafts(outcome: Outcome, folder: Path) -> None:
    if len(aliases := suggested_aliases(outcome)):
        write_csv([aliases], folder / f"{DRAFT_PREFIX}aliases.csv")
    if outcome.findings.crosswalk_draft is not None:
        write_csv([outcome.findings.crosswalk_draft], folder / f"{DRAFT_PREFIX}crosswalk.csv")


def _fresh_path(folder: Path, title: str, ending: str) -> Path:
    whole = slug(title)
    stem = whole[:_LONGEST_NAME]
    # A long title is cut, but its last word is what tells one view from another.
    ending_word = f"{stem}_{whole.rpartition('_')[2][:12]}" if stem != whole else stem
    names = chain([stem, ending_word], (f"{stem}_{number}" for number in count(2)))
    return next(path for name in names if not (path := folder / f"{name}.{ending}").exists())


def _write_figures(outcome: Outcome, folder: Path) -> None:
    from subnat_gdi.report.figures import maps as figures

    outcome.notes.progress(Message("progress.drawing"))
    for title, page in figures.standard_figures(outcome).items():
        for kind in dict.fromkeys(outcome.study.output.figures):
            figures.write_figure(outcome, page, _fresh_path(folder, title, kind), kind)
