"""What a study can be downloaded as. Each file is made when it is first asked for."""

import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from subnat_gdi.app.examination import Examination
from subnat_gdi.app.screens.made import made_folder
from subnat_gdi.app.screens.where import Where
from subnat_gdi.errors import InputError
from subnat_gdi.export.fingerprints import input_hashes
from subnat_gdi.export.replacing import replacing
from subnat_gdi.export.writer import EMBED, MEMO, REPORT, WORKBOOK, write_results
from subnat_gdi.findings.planning.subject import by_importance
from subnat_gdi.messages import Message, Notes, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.editor import story_of
from subnat_gdi.report.page.report import report
from subnat_gdi.results import Results
from subnat_gdi.text.names import slug


class Download(NamedTuple):
    """It is made of the files that fit `pattern`, among those that the command writes with `output`."""

    use: str
    key: str
    pattern: str
    output: dict[str, Any]


_DOWNLOADS = {
    REPORT: Download("read", "report", REPORT, {}),
    MEMO: Download("read", "memo", MEMO, {"memo": True}),
    "briefs.zip": Download("read", "briefs", "brief_*", {"briefs": ["all"]}),
    "maps.zip": Download("show", "maps", "map*.png", {"figures": ["png"]}),
    EMBED: Download("show", "embed", EMBED, {"embed": True}),
    WORKBOOK: Download("analyse", "workbook", WORKBOOK, {"xlsx": True}),
    "tables.zip": Download("analyse", "tables", "*.csv", {}),
    "gis.zip": Download("analyse", "gis", "*.g*", {"gis": ["gpkg", "geojson"]}),
}
_NEED_A_MAP = ("maps", "embed", "gis")
_KINDS_OF_PICTURE, _MOST_PICTURED = ("png", "svg", "pdf"), 5
# What the study says of its outputs' words and classes holds for every download.
_NO_FILES = {"figures": [], "gis": [], "briefs": [], "xlsx": False, "memo": False, "embed": False}


def view(found: Examination, where: Where) -> dict[str, Any]:
    outcome = found.outcome
    if found.problems or not outcome:
        return {}
    has_map, has_parents = _has_map(outcome), len(outcome.panel.levels) > 2
    uses: dict[str, list[tuple[str, str]]] = {"read": [], "show": [], "analyse": []}
    for name, one in _DOWNLOADS.items():
        if (has_map or one.key not in _NEED_A_MAP) and (has_parents or one.key != "briefs"):
            uses[one.use].append((name, one.key))
    pictures = [(stem, label) for stem, (label, _) in _pictures(outcome).items()]
    return {"uses": uses, "pictures": pictures, "kinds": _KINDS_OF_PICTURE}


def _has_map(outcome: Outcome) -> bool:
    return bool(outcome.join and outcome.join.shapes["joined"].any())


def _pictures(outcome: Outcome) -> dict[str, tuple[Words, dict[str, Any]]]:
    """The maps that matter most, by their files' stems: each one's label, and how it is drawn."""
    if not _has_map(outcome):
        return {}
    subject = story_of(outcome).subject.name
    names = list(
        dict.fromkeys([subject, *by_importance(outcome.comparisons, outcome.panel), *outcome.indices])
    )
    found: dict[str, tuple[Words, dict[str, Any]]] = {}
    if outcome.plan and len(outcome.plan.ranking):
        found["map_of_the_plan"] = Message("app.step.plan"), {"view": "plan"}
    for name in names[:_MOST_PICTURED]:
        found.setdefault(f"map_{slug(name)[:50]}", (outcome.label(name), {"indicator": name}))
    return found


def make(found: Examination, name: str, notes: Notes) -> None:
    """Put one download into the folder of the study as it stands, unless it is there."""
    if found.problems or not found.outcome:
        raise InputError(Message("app.report.blocked"))
    outcome, path = found.outcome, made_folder(found.desk.scratch, found.settings) / name
    is_picture = name not in _DOWNLOADS
    if is_picture and name not in (f"{x}.{kind}" for x in _pictures(outcome) for kind in _KINDS_OF_PICTURE):
        raise InputError(Message("app.stale_page"))
    if path.exists():
        return
    notes.progress(Message("progress.writing", name=name))
    with replacing(path) as draft:
        if is_picture:
            _draw(outcome, draft)
        elif name == REPORT:
            draft.write_bytes(report(outcome).encode())
        else:
            _gather(outcome, _DOWNLOADS[name], draft)


def _draw(outcome: Outcome, path: Path) -> None:
    from subnat_gdi.report.figures.maps import write_figure

    page = Results(outcome, {}).figure(**_pictures(outcome)[path.stem][1])
    write_figure(outcome, page, path, path.suffix[1:])


def _gather(outcome: Outcome, download: Download, path: Path) -> None:
    output = outcome.study.output.model_copy(update=_NO_FILES | download.output)
    outcome = replace(outcome, study=outcome.study.model_copy(update={"output": output}))
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        written = write_results(outcome, Path(folder), input_hashes(outcome.study, None))
        files = [file for file in written if file.match(download.pattern)]
        if path.suffix != ".zip":
            files[0].replace(path)
            return
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for file in files:
                archive.write(file, file.name)
