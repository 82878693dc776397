"""The fingerprints of a run's input files, for its record."""

from pathlib import Path

from subnat_gdi.export.folder import sha256
from subnat_gdi.study import Study


def input_hashes(study: Study, study_file: Path | None) -> dict[Path, str]:
    sources = [study_file, *(source for table in study.table for source in (table.path, table.crosswalk))]
    if study.boundaries:
        sources += [study.boundaries.path, study.boundaries.aliases]
    paths = [source for source in sources if isinstance(source, Path)]
    paths += [path.with_suffix(s) for path in paths if path.suffix == ".shp" for s in (".dbf", ".prj")]
    return {path: sha256(path) for path in paths if path.is_file()}
