"""Studies that were saved earlier, which may name anything."""

from pathlib import Path

from subnat_gdi.app.places_view import WITHOUT_MAP
from subnat_gdi.app.settings import Settings, edited, inside, refuse_outside, settings_of
from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.study import Study
from subnat_gdi.study_file import build_study


def needs_download(study: Study) -> bool:
    return study.boundaries is not None and study.boundaries.is_download


def opened_study(study_file: Path, within: Path, folder: Path, notes: Notes) -> tuple[Settings, list[Remedy]]:
    """A saved study's settings, less what would use the internet, and the download that was held back."""
    study = build_study(study_file, {})
    refuse_outside(study, within)
    settings, held_back = settings_of(study, inside(folder)), []
    if study.output.basemap:
        settings = edited(settings, [(0, Remedy(Message("app.apply"), {"output.basemap": None}))])
        notes.warn(Message("app.basemap_left_out"))
    if needs_download(study):
        source = settings["boundaries"]["path"]
        held_back.append(
            Remedy(
                Message("app.places.download_again", source=source), {"boundaries": settings["boundaries"]}
            )
        )
        settings = edited(settings, [(0, WITHOUT_MAP)])
        notes.warn(Message("app.download_held_back"))
    return settings, held_back
