"""The one place that orders the stages. Figures are computed and audited before any polygon is met."""

import numpy as np
import pandas as pd

from subnat_gdi.errors import InputError, listing, quoted
from subnat_gdi.estimates import inputs
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.estimates.development import compare_development
from subnat_gdi.estimates.family import estimate_index
from subnat_gdi.estimates.parity import compare
from subnat_gdi.estimates.pooling import with_aggregates
from subnat_gdi.findings.audit import audit
from subnat_gdi.findings.budget import allocate, budget_indicator
from subnat_gdi.findings.change import change
from subnat_gdi.findings.clusters import clusters
from subnat_gdi.findings.priorities import needing_better_data, priorities
from subnat_gdi.findings.reconciliation import reconcile
from subnat_gdi.findings.sensitivity import sensitivity
from subnat_gdi.indices.development import INPUTS
from subnat_gdi.layouts.layout import POPULATION
from subnat_gdi.messages import Notes
from subnat_gdi.outcome import Outcome
from subnat_gdi.panel.assembly import read_panel
from subnat_gdi.panel.model import Panel
from subnat_gdi.study import Study
from subnat_gdi.text.choices import choose

_RESERVED = (*INPUTS, POPULATION)


def run_study(study: Study, notes: Notes) -> Outcome:
    notes.progress("Reading the tables")
    panel = read_panel(study, notes)
    notes.progress("Pooling the aggregates")
    _complete(panel, study, notes)
    outcome = Outcome(study, panel, notes, {}, {})
    if _has_gdi_inputs(panel, study, notes):
        outcome.comparisons[GDI] = compare_development(panel, study)
        _record(outcome, "sensitivity", GDI, sensitivity(outcome.comparisons[GDI], panel, study))
    outcome.indices = {name: estimate_index(name, panel, study, notes) for name in study.indices}
    for name in _parity_indicators(panel, study):
        notes.progress(f"Estimating {name}")
        outcome.comparisons[name] = compare(panel.measures[name], study.sides, study.thresholds)
    _refuse_nothing_to_show(outcome)
    for name, measure in panel.measures.items():
        if measure.by_sex and (name in outcome.comparisons or name in INPUTS):
            _record(outcome, "reconciliation", name, reconcile(measure, panel, study))
    for name, comparison in outcome.comparisons.items():
        notes.progress(f"Auditing {name}")
        _examine(outcome, comparison)
    if study.budget:
        funded = budget_indicator(outcome.comparisons, study.budget)
        ranked = outcome.found("priorities", funded.name)
        if ranked is None:
            raise InputError(f"No unit has figures for {funded.name} firm enough to fund.")
        outcome.allocation = allocate(funded, ranked, panel, study)
    # The observations are large, and nothing later reads them.
    panel.measures.clear()
    if study.boundaries:
        _locate(outcome)
    return outcome


def _complete(panel: Panel, study: Study, notes: Notes) -> None:
    """Derive the inputs that are given in part, pool the aggregates, and fill in stand-ins."""
    inputs.derive_income(panel, study, notes)
    for name, measure in panel.measures.items():
        panel.measures[name] = with_aggregates(measure, panel)
    for name in (choose(name, list(panel.measures), "input") for name in study.gdi.stand_in_from_parent):
        if name in inputs.WAGE_BILL:
            raise InputError(f'stand_in_from_parent takes "income" as a whole, not "{name}".')
        panel.measures[name] = inputs.borrow_from_parents(panel.measures[name], panel)


def _has_gdi_inputs(panel: Panel, study: Study, notes: Notes) -> bool:
    present = [name for name in INPUTS if name in panel.measures and panel.measures[name].by_sex]
    lacking = [name for name in INPUTS if name not in present]
    if present and lacking:
        say = notes.remark if study.indices or set(present) <= set(study.only) else notes.warn
        say(f"No GDI: the tables have {listing(present)} by sex, but {listing(lacking)} is missing.")
    if not lacking:
        notes.assume("Life expectancy pooled by population is approximate.")
    return not lacking


def _parity_indicators(panel: Panel, study: Study) -> list[str]:
    by_sex = [name for name, measure in panel.measures.items() if measure.by_sex]
    for name, measure in panel.measures.items():
        if not measure.by_sex and {"female", "male"} & set(measure.sides):
            raise InputError(f"{name} has figures for one side only. Add the other side's, or leave it out.")
    taken = {GDI, *study.indices}
    if study.only:
        wanted = [choose(name, [*by_sex, GDI], "indicator") for name in study.only]
        return [name for name in dict.fromkeys(wanted) if name not in taken]
    return [name for name in by_sex if name not in _RESERVED and name not in taken]


def _refuse_nothing_to_show(outcome: Outcome) -> None:
    if not outcome.comparisons and not outcome.indices:
        names = list(outcome.panel.measures)
        lacking = [name for name in INPUTS if name not in names]
        raise InputError(
            f"There is nothing to compute: the tables have only {quoted(names)}. The GDI also needs "
            f"{listing(lacking) or 'these'} by sex. For the GPI of one of them, name it with --indicator."
        )
    if not outcome.indices and not any(
        np.isfinite(c["female"] + c["male"]).any() for c in outcome.comparisons.values()
    ):
        outcome.notes.warn("No place has a figure for both sides in the same year and group.")


def _record(outcome: Outcome, table: str, name: str, frames: list[pd.DataFrame]) -> None:
    if kept := [frame for frame in frames if len(frame)]:
        outcome.findings.setdefault(table, {})[name] = pd.concat(kept, ignore_index=True)


def _examine(outcome: Outcome, comparison: Comparison) -> None:
    panel, study = outcome.panel, outcome.study
    rows, behind = audit(comparison, panel, study)
    for table, frames in {
        "audit": rows,
        "audit_units": behind,
        "change": change(comparison, panel, study.change),
        "priorities": priorities(comparison, panel, study.seed),
        "needs_better_data": needing_better_data(comparison, panel),
    }.items():
        _record(outcome, table, comparison.name, frames)


def _locate(outcome: Outcome) -> None:
    # An auditor without boundaries need not wait for the geospatial libraries.
    from subnat_gdi.geography.boundaries import read_boundaries
    from subnat_gdi.geography.join import join, neighbours

    study, notes = outcome.study, outcome.notes
    assert study.boundaries is not None
    notes.progress("Joining the boundaries")
    outcome.join = join(outcome.panel, read_boundaries(study.boundaries, notes), study.boundaries, notes)
    if study.clusters:
        notes.progress("Looking for clusters")
        pairs, shapes = neighbours(outcome.join), outcome.join.shapes
        mapped = shapes["place"][shapes["joined"]].to_numpy()
        for name, comparison in outcome.comparisons.items():
            _record(outcome, "clusters", name, clusters(comparison, outcome.panel, pairs, mapped, study))
        if "clusters" not in outcome.findings:
            notes.warn("No clusters were sought: fewer than ten units with firm figures have a neighbour.")
