"""`tabulate`: orders the steps from record files to a table."""

import logging
from collections.abc import Mapping, Sequence
from os import PathLike

import pandas as pd

from subnat_gdi.errors import InputError, import_extra
from subnat_gdi.messages import ENGLISH, Location, Message, Notes
from subnat_gdi.reading.cells.sexes import SEX_COLUMNS
from subnat_gdi.records.engines import engine_for
from subnat_gdi.records.files import RecordFile, headings, open_files
from subnat_gdi.records.request import MIN_RECORDS, Field, Request
from subnat_gdi.records.staging import Stager, scratch_folder

File = str | PathLike[str]
Names = str | Sequence[str]
_LOG = logging.getLogger("subnat_gdi")


def tabulate(
    files: File | Sequence[File],
    *,
    unit: str | None = None,
    proportions: Mapping[str, str] | None = None,
    means: Mapping[str, str] | None = None,
    parents: Names = (),
    year: str | None = None,
    groups: Names = (),
    sex: str | None = None,
    female: str | int | None = None,
    male: str | int | None = None,
    where: Names = (),
    missing: Names | Sequence[int] = (),
    valid: Names | Sequence[int] = (),
    min_records: int = MIN_RECORDS,
    weight: str | None = None,
    stratum: str | None = None,
    cluster: str | None = None,
    longitude: str | None = None,
    latitude: str | None = None,
    boundaries: File | pd.DataFrame | None = None,
    boundary_unit: str | None = None,
    boundary_parent: str | None = None,
    crs: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    engine: str = "duckdb",
    master: str | None = None,
) -> pd.DataFrame:
    """Weighted percentages and means by place and sex, as the table that `analyse` reads.

    Parameters
    ----------
    files
        CSV, Parquet, Stata or SPSS files, or folders of them.
    unit, parents, year, groups
        The columns of each person's place, the levels above it (outermost first), year and groups.
    proportions
        Each percentage's name and test, such as "can_read:yes" or "years>=10".
    means
        Each mean's name and column.
    sex, female, male
        The column of sexes and its two values, where they are not the usual words.
    where
        Whom to count, such as "age>=25" or "area=rural,town".
    missing
        The answers that mean no answer. Here and in tests, a code and its label both work.
    valid
        The answers that count, though they look like none, such as -9 or "don't know".
    min_records
        A figure that rests on fewer records is withheld, with any from which it could be worked out.
        A figure of 0% or 100%, or a mean of 0, needs three times as many.
    weight, stratum, cluster
        The columns of the survey's design.
    longitude, latitude, boundaries, boundary_unit, boundary_parent, crs
        In place of `unit`: coordinates, the polygons to place people in, and their attributes and CRS.
    decimal, encoding
        The decimal mark and encoding, where these cannot be told from the files.
    engine, master
        "duckdb", or "spark" with its master's address.

    Returns
    -------
    DataFrame
        A row for each place, year and group. `attrs["warnings"]` lists what was set aside, and the logger
        "subnat_gdi" is told too. Withheld figures are NaN, as are their counts, and add rows of totals.
    """
    settings = locals() | {"proportions": proportions or {}, "means": means or {}}
    settings["files"] = [files] if isinstance(files, str | PathLike) else files
    notes = Notes(on_warning=lambda warning: _LOG.warning("%s", ENGLISH.say(warning)))
    table = tabulate_request(Request.checked(**settings), notes)
    table.attrs["warnings"] = list(map(ENGLISH.say, notes.warnings))
    return table


def tabulate_request(request: Request, notes: Notes) -> pd.DataFrame:
    import_extra("narwhals", "records")
    from subnat_gdi.records.adding import add_up

    files = open_files(request, notes)
    request = request.model_copy(update={"sex": _sex_column(files[0], request)})
    fields = request.fields
    with scratch_folder(request, files) as scratch:
        stager = Stager(request, fields, scratch, notes)
        scans = stager.scans(files)
        if request.longitude:
            from subnat_gdi.records.placing import place

            notes.progress(Message("progress.placing_records"))
            scans = place(scans, request, scratch, notes)
            fields = [*fields[:-2], Field(request.boundary_parent or ""), Field(request.boundary_unit or "")]
        notes.progress(Message("progress.adding_records"))
        with engine_for(request.engine, request.master, scratch) as engine:
            return add_up(engine, scans, fields, request, stager.shared_labels, notes)


def _sex_column(file: RecordFile, request: Request) -> str:
    found = headings(file).named(request.sex, *SEX_COLUMNS)
    if found is None:
        raise InputError(Message("records.no_sex_column", at=Location(file.path.name), columns=file.columns))
    return found
