"""Writes the pairs of names, and the splits, that a user has confirmed."""

import tempfile
from pathlib import Path

import pandas as pd

from subnat_gdi.drafting.changes import Settings, changed
from subnat_gdi.drafting.files import relative
from subnat_gdi.export.csv_files import write_csv
from subnat_gdi.places.aliases import COLUMNS, study_aliases
from subnat_gdi.study import Study

# A row of an alias file or a crosswalk, by its columns.
Row = dict[str, str]
_COLUMNS = [column for column in COLUMNS if column != "score"]


def as_pairs(aliases: pd.DataFrame) -> list[Row]:
    return aliases.reindex(columns=_COLUMNS).fillna("").astype("str").to_dict("records")


def confirmed_pairs(study: Study) -> list[Row]:
    return as_pairs(study_aliases(study))


def with_pairs(settings: Settings, pairs: list[Row], folder: Path, into: Path) -> Settings:
    """The settings of a study in `folder`, with one alias file of just these pairs, written under `into`.

    Of two pairs that give one place a polygon, or another name, the later stands.
    """
    rows = pd.DataFrame(as_pairs(pd.DataFrame(pairs)), columns=_COLUMNS, dtype="str")
    rows = rows[~rows[["name", "parent"]].assign(kind=rows["same_as"] == "").duplicated(keep="last")]
    path = relative(_written(rows, "aliases.csv", into), folder) if len(rows) else None
    return changed(settings, {"aliases": path})


def with_links(settings: Settings, links: list[Row], folder: Path, into: Path) -> Settings:
    """With a crosswalk of these links for each table that has none."""
    path = relative(_written(pd.DataFrame(links), "crosswalk.csv", into), folder)
    return settings | {"table": [{"crosswalk": path} | table for table in settings["table"]]}


def _written(rows: pd.DataFrame, name: str, into: Path) -> Path:
    """Each version has a folder of its own, so that earlier settings keep their file."""
    into.mkdir(parents=True, exist_ok=True)
    path = Path(tempfile.mkdtemp(dir=into)) / name
    write_csv([rows], path)
    return path
