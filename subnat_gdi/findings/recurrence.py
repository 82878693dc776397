"""A flag that comes back period after period is one finding."""

import numpy as np
import pandas as pd

from subnat_gdi.findings.lines import series_of
from subnat_gdi.findings.verdicts import FINDINGS
from subnat_gdi.panel.model import Panel


def with_recurrence(rows: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """One indicator's audit rows, with three more columns.

    finding    a number shared by the rows of one place, group and split that have the same flag or notice,
               with the gaps running the same way; -1 for any other verdict
    years      the periods of those rows
    n_periods  in how many periods that aggregate could be audited
    """
    cells, verdicts = rows["cell"].to_numpy(dtype=int), rows["verdict"].to_numpy(dtype=str)
    found = np.flatnonzero(np.isin(verdicts, FINDINGS))
    audit = pd.factorize(series_of(panel)[cells] * len(rows) + pd.factorize(rows["across"])[0])[0]
    was_audited = ~np.isin(verdicts, ["no_aggregate", "not_testable"])
    # Dimensions are set against each other only in the periods in which they are flagged.
    has_ratio = verdicts != "dimension_offset"
    n_periods = np.where(has_ratio, np.bincount(audit, was_audited)[audit], 0).astype(int)

    is_above = (verdicts != "opposite_gaps") & (rows["relative"].to_numpy() > 1)
    way = (np.where(verdicts == "one_sided", rows["n_above"].to_numpy() > 0, is_above) & has_ratio)[found]
    verdict = np.unique(verdicts[found], return_inverse=True)[1]
    finding = np.full(len(rows), -1)
    finding[found] = pd.factorize((audit[found] * len(FINDINGS) + verdict) * 2 + way)[0]

    labels, year = panel.years, panel.cells["year"].cat.codes.to_numpy()[cells[found]]
    years: list[tuple[str, ...]] = [()] * (finding.max() + 2)
    in_order = np.argsort(year, kind="stable")
    for number, code in zip(finding[found][in_order].tolist(), year[in_order].tolist(), strict=True):
        years[number] += (labels[code],)
    return rows.assign(
        finding=finding, years=[years[number] for number in finding.tolist()], n_periods=n_periods
    )
