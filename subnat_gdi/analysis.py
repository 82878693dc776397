"""The one place that orders the stages. No figure depends on a polygon."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from subnat_gdi.estimates.estimation import compare_all, complete
from subnat_gdi.estimates.family import estimate_index
from subnat_gdi.findings.change_labels import judged_on
from subnat_gdi.findings.examine import examine, find_clusters
from subnat_gdi.findings.found import Deferred, Findings
from subnat_gdi.findings.planning.evidence import Evidence
from subnat_gdi.findings.planning.plan import Plan, plan_asked_for
from subnat_gdi.findings.priorities import priorities, unranked
from subnat_gdi.messages import Message, Notes
from subnat_gdi.outcome import Outcome
from subnat_gdi.panel.assembly import read_panel
from subnat_gdi.panel.model import Panel
from subnat_gdi.stages import kept
from subnat_gdi.study import Study

if TYPE_CHECKING:
    from subnat_gdi.geography.boundaries import FileInReading
    from subnat_gdi.geography.join import Join

# No stage depends on the first, and only the plan on the second. Any other setting makes each run again.
_OF_PRESENTATION = {"title", "sources", "note", "invented", "language", "phrases", "output"}
_OF_THE_PLAN = {"shortlist", "budget", "within"}


def run_study(study: Study, notes: Notes) -> Outcome:
    """Read, pool, estimate, locate, plan and examine. Progress and warnings go to `notes`.

    Ranks are made when first wanted.
    """
    stated = {key: getattr(study, key) for key in study.model_fields_set - _OF_PRESENTATION}
    of_figures = {key: value for key, value in stated.items() if key not in _OF_THE_PLAN}, _named(study)
    estimated = kept("estimates", of_figures, partial(_estimate, study), notes)
    outcome = replace(estimated, study=study, notes=notes)

    evidence = outcome.evidence
    outcome.plan, ranks = kept("plan", (of_figures, stated), partial(_plan, evidence), notes)
    # A change in one side's own level is judged for the side that the plan is for.
    judged = [judged_on(comparison.indicator, study) for comparison in outcome.comparisons.values()]
    findings = kept("findings", (of_figures, judged), partial(_examine, outcome), notes)
    weak = kept("unranked", (of_figures, stated), lambda _: unranked(evidence, outcome.plan))
    outcome.findings = replace(findings, priorities=ranks, needs_better_data=weak)
    return outcome


def _named(study: Study) -> tuple[object, ...]:
    """What a plan says that bears on the tables: the names that it calls their columns by."""
    cost = study.budget.cost if study.budget else None
    return study.indicators_named, cost if isinstance(cost, str) else None


def _estimate(study: Study, notes: Notes) -> Outcome:
    notes.progress(Message("stage.reading"))
    file = _boundary_file(study)
    panel = complete(read_panel(study, notes), study, notes)

    indices = {str(name): estimate_index(name, panel, study, notes) for name in study.indices}
    outcome = Outcome(study, panel, notes, compare_all(panel, study, notes), indices)
    if study.boundaries:
        # Before the findings, since those name places, and the boundaries give names to bare codes.
        outcome.join = _locate(panel, study, file, notes)
        outcome.drop_empty_map()
    return outcome


def _boundary_file(study: Study) -> "FileInReading | None":
    settings = study.boundaries
    if settings is None or settings.is_auto or settings.is_download:
        return None
    # An auditor without boundaries need not wait for the geospatial libraries.
    from subnat_gdi.geography.boundaries import start_reading

    return start_reading(settings)


def _locate(panel: Panel, study: Study, file: "FileInReading | None", notes: Notes) -> "Join | None":
    from subnat_gdi.geography.locate import join_boundaries

    notes.progress(Message("stage.joining"))
    places = panel.levels, [panel.places[key].copy() for key in ("unit", "name", "parent")]
    crosswalks = [table for table in study.table if table.crosswalk is not None]
    inputs = places, study.boundaries, study.aliases, study.country, crosswalks
    join = kept("join", inputs, partial(join_boundaries, panel, study, file), notes)
    if join and len(join.names):
        panel.places.loc[join.names.index, "name"] = join.names
    return join


def _plan(evidence: Evidence, notes: Notes) -> tuple[Plan | None, Deferred]:
    plan = plan_asked_for(evidence, notes)
    return plan, priorities(evidence, plan)


def _examine(outcome: Outcome, notes: Notes) -> Findings:
    findings = Findings()
    if outcome.study.clusters and outcome.join:
        _find_clusters(findings, outcome, outcome.join, notes)
    examine(findings, outcome.comparisons, outcome.panel, outcome.study, notes)
    return findings


def _find_clusters(findings: Findings, outcome: Outcome, join: "Join", notes: Notes) -> None:
    from subnat_gdi.geography.join import neighbours

    notes.progress(Message("stage.clusters"))
    mapped = join.shapes["place"][join.shapes["joined"]].to_numpy()
    find_clusters(
        findings, outcome.comparisons, outcome.panel, neighbours(join), mapped, outcome.study, notes
    )
