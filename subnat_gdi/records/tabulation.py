"""`tabulate`: orders the steps from record files to a table, and reports what was set aside."""

import tempfile
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.errors import InputError, import_extra, quoted
from subnat_gdi.layouts.sexes import SEX_COLUMNS, Vocabulary
from subnat_gdi.messages import Notes
from subnat_gdi.panel.model import SEXES
from subnat_gdi.records import sources
from subnat_gdi.records.engines import engine_for
from subnat_gdi.records.request import Request
from subnat_gdi.records.sources import Field
from subnat_gdi.records.variance import domain_estimates
from subnat_gdi.sources.grid import as_text
from subnat_gdi.text.names import natural_order, slug

File = str | PathLike[str]
Names = str | Sequence[str]
_NOT_STATED = "Not stated"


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
    weight: str | None = None,
    stratum: str | None = None,
    cluster: str | None = None,
    longitude: str | None = None,
    latitude: str | None = None,
    boundaries: File | pd.DataFrame | None = None,
    boundary_unit: str | None = None,
    boundary_parent: str | None = None,
    crs: str | None = None,
    decimal: str = ".",
    engine: str = "duckdb",
    master: str | None = None,
) -> pd.DataFrame:
    """Weighted percentages and means by place and sex, as the table that `analyse` reads.

    `proportions` maps each name to a test, such as "can_read:yes" or "years>=10"; `means` maps each name
    to a column. What was set aside is listed in the result's `attrs["warnings"]`.
    """
    given = locals() | {"proportions": proportions or {}, "means": means or {}}
    notes = Notes()
    table = tabulate_request(
        Request.checked(**given | {"files": [files] if isinstance(files, str | PathLike) else files}), notes
    )
    table.attrs["warnings"] = [str(warning) for warning in notes.warnings]
    return table


def _fields(request: Request) -> list[Field]:
    """What is read of each record. Coordinates come last, where `place` expects them."""
    labels = [
        *request.parents,
        request.unit,
        request.year,
        *request.groups,
        request.sex,
        request.stratum,
        request.cluster,
    ]
    fields = [Field(column) for column in labels if column]
    fields += [
        Field(test.column, test.is_numeric) for test in [*request.successes.values(), *request.conditions]
    ]
    fields += [Field(column, True) for column in [*request.means.values(), request.weight] if column]
    return [
        *dict.fromkeys(fields),
        *(Field(column, True) for column in (request.longitude, request.latitude) if column),
    ]


def tabulate_request(request: Request, notes: Notes) -> pd.DataFrame:
    nw = import_extra("narwhals", "records")
    from subnat_gdi.records import aggregation

    headings, _ = sources.describe(sources.expand(request.files)[0], request)
    sex = headings.named(request.sex, *SEX_COLUMNS)
    if sex is None:
        raise InputError(
            f'{headings.label} has no column "sex". Name it with --sex. '
            f"Its columns are {quoted(headings.columns, 12)}."
        )
    request = request.model_copy(update={"sex": sex})
    fields = _fields(request)
    with tempfile.TemporaryDirectory(prefix="subnat-gdi-") as folder:
        scans = sources.scans(request, fields, Path(folder), notes)
        if request.longitude:
            from subnat_gdi.records.placing import place

            notes.progress("Placing the records in polygons")
            scans = place(scans, request, Path(folder), notes)
            fields[-2:] = [Field(request.boundary_parent or ""), Field(request.boundary_unit or "")]
        notes.progress("Adding up the records")
        with engine_for(request.engine, request.master, Path(folder)) as engine:
            frames = [nw.from_native(engine.scan(*scan)) for scan in scans]
            records = aggregation.Records(aggregation.stacked(frames), fields, request)
            keys = [records.name(column) for _, column in request.key_roles]
            kept = nw.from_native(engine.keep(aggregation.condensed(records, keys).to_native()))
            clusters = aggregation.Records(kept, fields, request)
            sums = aggregation.sums(clusters, keys, *_sex_labels(clusters, request))
            _refuse_bad_records(sums, records, request)
            _check_answers(sums, records, request, notes)
            strata = aggregation.clusters_in_strata(clusters) if request.cluster else None
    sums = sums.assign(**{key: as_text(sums[key]) for key in keys})
    return _table(sums, keys, _clusters_in_stratum(sums, strata, notes), request, notes)


def _sex_labels(records: Any, request: Request) -> list[list[str]]:
    found = list(as_text(records.distinct(records.name(request.sex))))
    if not found:
        raise InputError("The files have a header but no records.")
    vocabulary = (
        Vocabulary((request.female,), (request.male,)) if request.female and request.male else Vocabulary()
    )
    side_of = vocabulary.assign(map(slug, found), f'Column "{request.sex}"')
    if len(set(side_of.values())) < 2:
        raise InputError(
            f'Column "{request.sex}" holds {quoted(sorted(found))}, which do not name both sexes. '
            "Say which is which, such as --female 2 --male 1."
        )
    return [[label for label in found if side_of.get(slug(label)) == side] for side in SEXES]


def _refuse_bad_records(sums: pd.DataFrame, records: Any, request: Request) -> None:
    for name in (
        column.removeprefix("bad_") for column in sums if column.startswith("bad_") and sums[column].any()
    ):
        examples = records.distinct(name, ~records.is_unanswered(name) & records.number(name).is_null(), 3)
        raise InputError(
            f'Column "{records.fields[int(name[1:])].column}" has {sums[f"bad_{name}"].sum():,.0f} '
            "entries that are not "
            f"numbers, such as {quoted(sorted(examples))}. Name them with --missing, "
            "or give --decimal , if that is the mark."
        )
    if count := sums["unweighted"].sum():
        raise InputError(
            f'{count:,.0f} records have a blank or negative weight in "{request.weight}". '
            "Give them one, or 0."
        )
    if count := sums["undesigned"].sum():
        raise InputError(f"{count:,.0f} records have no stratum or cluster. Fill these in.")
    if not sums["kept"].any():
        raise InputError(
            f"No record passes {quoted(request.where)}. Check the values; labelled files are tested by label."
        )


def _check_answers(sums: pd.DataFrame, records: Any, request: Request, notes: Notes) -> None:
    for number, (name, test) in enumerate(request.successes.items()):
        if not test.is_numeric and not sums[f"y{number}"].any():
            seen = sorted(as_text(records.distinct(records.name(test.column), most=12)))
            notes.warn(
                f'Nobody counts towards {name}: "{test.column}" holds {quoted(seen, 12)}, '
                f"not {quoted(test.values, 3)}."
            )


def _clusters_in_stratum(sums: pd.DataFrame, strata: pd.DataFrame | None, notes: Notes) -> np.ndarray:
    stratum = sums.get("stratum", pd.Series(0, sums.index))
    if strata is None:
        sizes = sums["rows"].groupby(stratum).sum()
    else:
        sizes = strata.set_index(strata.get("stratum", pd.Series([0])))["clusters"]
    if len(lone := sizes.index[sizes == 1]):
        notes.warn(
            f"{len(lone):,} strata have one cluster only ({quoted(sorted(lone), 5)}). "
            "Each is measured from the "
            "overall mean, which errs towards wider errors."
        )
    return stratum.map(sizes).to_numpy(dtype=float)


def _table(
    sums: pd.DataFrame, keys: list[str], in_stratum: np.ndarray, request: Request, notes: Notes
) -> pd.DataFrame:
    roles = dict(zip(keys, request.key_roles, strict=True))
    for key in (key for key in keys if roles[key][0] == "group"):
        # A blank group would be read as everyone.
        sums[key] = sums[key].replace("", _NOT_STATED)
    placeless = (sums[keys] == "").any(axis=1)
    where = "lie in no polygon" if request.longitude else "have no place or year"
    for aside, why in (
        (placeless, where),
        (~placeless & (sums["side"] == 2), "are of a further or unstated sex"),
    ):
        if count := sums["kept"][aside].sum():
            notes.warn(f"{count:,.0f} records {why}, and are in no figure.")
    used = (~placeless & (sums["side"] < 2) & (sums["kept"] > 0)).to_numpy()
    if not used.any():
        raise InputError(f"Every record is set aside: they {where}, or are of neither sex.")
    sums, in_stratum = sums[used], in_stratum[used]
    row = sums.groupby(keys, sort=False).ngroup().to_numpy()
    table = sums[keys].drop_duplicates(ignore_index=True).rename(columns={key: roles[key][1] for key in keys})
    order = sorted(
        table.index, key=[[natural_order(text) for text in texts] for texts in table.to_numpy()].__getitem__
    )
    notes.remark(f"{sums['kept'].sum():,.0f} records were counted.")
    for number, name in enumerate([*request.proportions, *request.means]):
        found = pd.DataFrame(
            domain_estimates(sums, number, 2 * row + sums["side"].to_numpy(dtype=int), in_stratum)
        )
        if count := sums["kept"].sum() - found["n"].sum():
            notes.warn(f"{name}: {count:,.0f} records have no answer or no weight, and are left out of it.")
        if count := (found["se"].isna() & (found["n"] > 0)).sum():
            notes.warn(f"{name}: {count:,} figures rest on a single cluster, so they have no standard error.")
        for offset, side in enumerate(SEXES):
            own = found.reindex(2 * table.index + offset).set_index(table.index)
            size = "n" if name in request.proportions else "records"
            table[f"{name}_{side}"], table[f"{name}_{side}_se"] = own["value"], own["se"]
            table[f"{name}_{side}_{size}"] = own["n"].fillna(0).astype(int)
            table[f"{name}_{side}_population"] = own["population"].fillna(0)
    return table.loc[order].reset_index(drop=True)
