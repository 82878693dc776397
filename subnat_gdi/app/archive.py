"""A study with its files, as one zip or as a copy in another folder."""

import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import IO

import tomlkit

from subnat_gdi.app.settings import validated
from subnat_gdi.app.store import STUDY
from subnat_gdi.drafting.changes import Settings, settings_of
from subnat_gdi.export.fingerprints import files_of
from subnat_gdi.study import Study


def zipped_study(folder: Path, settings: Settings) -> IO[bytes]:
    """An open zip, whose study runs from the command line as it is."""
    study = validated(settings, folder)
    names = _names_for(study)
    file = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(
        file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        archive.writestr(STUDY, tomlkit.dumps(settings_of(study, names.get)))
        for path, name in names.items():
            archive.write(path, name)
    file.seek(0)
    return file


def copy_study(study: Study, folder: Path) -> Study:
    """The same study, on copies of its files in a new folder."""
    names = _names_for(study)
    for path, name in names.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
    return validated(settings_of(study, names.get), folder)


def _names_for(study: Study) -> dict[Path, str]:
    """Each file keeps its name, in a numbered folder if another has taken it."""
    names: dict[Path, str] = {}
    for number, path in enumerate(files_of(study), 1):
        parts = _with_companions(path)
        taken = {name.casefold() for name in [STUDY, *names.values()]}
        prefix = f"{number}/" if any(part.name.casefold() in taken for part in parts) else ""
        names |= {part: prefix + part.name for part in parts if part not in names}
    return names


def _with_companions(path: Path) -> list[Path]:
    if path.suffix.lower() != ".shp":
        return [path] if path.is_file() else []
    return [part for part in sorted(path.parent.iterdir()) if part.stem == path.stem and part.is_file()]
