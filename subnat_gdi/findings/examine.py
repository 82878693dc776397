"""Runs every examination of a study's estimates."""

from functools import partial

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.findings.audit import audit, count_tested_rows
from subnat_gdi.findings.change import change, chosen_years
from subnat_gdi.findings.change_labels import judged_on
from subnat_gdi.findings.clusters import clusters
from subnat_gdi.findings.found import Findings, keep
from subnat_gdi.findings.lines import find_runs
from subnat_gdi.findings.noise import Noise
from subnat_gdi.findings.persistence import series
from subnat_gdi.findings.reconciliation import reconcile, reconcile_ratio
from subnat_gdi.findings.sensitivity import sensitivity
from subnat_gdi.findings.territory import Territories, find_territories
from subnat_gdi.indices.development import INPUTS
from subnat_gdi.messages import Message, Notes
from subnat_gdi.panel.model import Panel
from subnat_gdi.stages import kept
from subnat_gdi.study import Study


def examine(
    findings: Findings, comparisons: dict[str, Comparison], panel: Panel, study: Study, notes: Notes
) -> None:
    """Fill in all the findings but those of the ranks, and the clusters."""
    for name, measure in panel.measures.items():
        if measure.by_sex and not measure.is_copy and (name in comparisons or name in INPUTS):
            keep(findings.reconciliation, name, reconcile(measure, panel, study))
    for name, comparison in comparisons.items():
        if ratios := reconcile_ratio(comparison):
            of_parts = [findings.reconciliation[name]] if name in findings.reconciliation else []
            keep(findings.reconciliation, name, [*of_parts, *ratios])
    if GDI in comparisons:
        keep(findings.sensitivity, GDI, sensitivity(comparisons[GDI], panel, study))
    territories = _territories(comparisons, panel, study, notes)
    if drafts := [found.draft for found in territories.values() if len(found.draft)]:
        findings.crosswalk_draft = pd.concat(drafts).drop_duplicates(["from", "from_parent", "year"])
    tested_in_run = sum(count_tested_rows(comparison, panel, study) for comparison in comparisons.values())
    for name, comparison in comparisons.items():
        notes.progress(Message("findings.auditing", name=name))
        years = chosen_years(comparison, panel, study.change)
        own = territories[years] if years else None
        inputs = comparison, panel.identity, own and (own.changed, own.intact), tested_in_run
        settings = study.thresholds, study.change, study.sides, judged_on(comparison.indicator, study)
        work = partial(_examine_one, comparison, panel, study, own, tested_in_run)
        found = kept("examination", (inputs, settings), work, most=2 * len(comparisons))
        for kind, frames in found.tables():
            getattr(findings, kind).update(frames)


def _examine_one(
    comparison: Comparison,
    panel: Panel,
    study: Study,
    territories: Territories | None,
    tested_in_run: int,
    _: Notes,
) -> Findings:
    """One indicator's change and audit, which outlive an edit to another indicator."""
    findings, name, noise = Findings(), comparison.name, None
    if territories and (years := chosen_years(comparison, panel, study.change)):
        runs = find_runs(comparison, panel, territories.intact)
        keep(findings.change, name, [change(comparison, panel, study, years, territories, runs)])
        if runs:
            noise = Noise(comparison, panel, runs, study.thresholds.false_alarm)
            spikes = noise.spikes["cell"].to_numpy()
            keep(findings.spikes, name, [noise.spikes])
            keep(findings.series, name, [series(comparison, panel, runs, spikes, territories.changed)])
    rows, units = audit(comparison, panel, study, noise, tested_in_run)
    keep(findings.audit, name, [rows])
    keep(findings.audit_units, name, [units])
    return findings


def _territories(
    comparisons: dict[str, Comparison], panel: Panel, study: Study, notes: Notes
) -> dict[tuple[int, int], Territories]:
    """For each pair of years compared, going by the indicator that counts the most people."""
    found: dict[tuple[int, int], Territories] = {}
    for comparison in sorted(comparisons.values(), key=lambda one: -np.nansum(one.female.population)):
        years = chosen_years(comparison, panel, study.change)
        if years and years not in found:
            found[years] = find_territories(comparison, panel, years, study, notes)
    return found


def find_clusters(
    findings: Findings,
    comparisons: dict[str, Comparison],
    panel: Panel,
    neighbours: Array,
    mapped: Array,
    study: Study,
    notes: Notes,
) -> None:
    """Fill in the clusters. `neighbours` holds pairs of places, and `mapped` those that have a polygon."""
    for name, comparison in comparisons.items():
        keep(findings.clusters, name, clusters(comparison, panel, neighbours, mapped, study))
    if not findings.clusters:
        notes.warn(Message("clusters.too_few"))
