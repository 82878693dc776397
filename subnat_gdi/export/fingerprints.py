"""The fingerprints of a run's inputs, for its record."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from subnat_gdi.export.folder import sha256
from subnat_gdi.sources.source import Source
from subnat_gdi.study import Study


def input_hashes(study: Study, study_file: Path | None) -> dict[Path, str]:
    paths = [*filter(None, [study_file]), *files_of(study)]
    paths += [path.with_suffix(s) for path in paths if path.suffix == ".shp" for s in (".dbf", ".prj")]
    return {path: sha256(path) for path in paths if path.is_file()}


def files_of(study: Study) -> list[Path]:
    """Every file that a study names, under whichever setting."""
    return list(dict.fromkeys(value for value in _values(study) if isinstance(value, Path)))


def streams_of(study: Study) -> list[Source]:
    """The inputs that came as streams."""
    return [value for value in _values(study) if isinstance(value, Source)]


def _values(setting: Any) -> Iterator[Any]:
    if isinstance(setting, BaseModel):
        setting = dict(setting)
    if isinstance(setting, dict):
        setting = list(setting.values())
    if isinstance(setting, list):
        for item in setting:
            yield from _values(item)
    else:
        yield setting
