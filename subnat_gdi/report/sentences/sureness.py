"""How sure a story is. Each sentence describes only work that was done."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings import verdicts
from subnat_gdi.findings.digits import ratio_words
from subnat_gdi.findings.reconciliation import PUBLISHED_RATIO
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import band_text, counted, counted_after
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.opening import cells_within
from subnat_gdi.report.sentences.hidden import is_bare_count, was_audited
from subnat_gdi.report.story import Subject

_USUAL_LOWEST = 10


def sureness_lines(outcome: Outcome, subject: Subject, row: Any) -> list[Words]:
    """How sure the plan's choice is or, with none here, the gaps. `row` is the audit's for the subject."""
    plan = outcome.plan
    if plan and subject.place == plan.within and len(plan.ranking):
        own: list[Words] = [*plan.sureness, *plan.caveats]
    else:
        lacking = len(subject.parts) - max(row.n_children if was_audited(row) else 0, len(subject.units))
        left_out = Message("tally.lacking", count=lacking, places=counted(lacking, subject.noun))
        has_no_total = row is not None and row.verdict == "no_aggregate"
        found = outcome.comparisons.get(subject.name)
        lacks_parts = found is not None and found.lacks_parts[subject.cell]
        no_total = Message("sure.too_few_parts" if lacks_parts else "sure.no_overall")
        own = [
            no_total if has_no_total or lacks_parts else "",
            *_precision(outcome, subject, row),
            left_out if lacking > 0 else "",
        ]
    comparison = outcome.comparisons.get(subject.name)
    if comparison and comparison.indicator.meaning.concept == "wage":
        own.append(Message("sure.pay_gap"))
    return [*own, _other_weights(outcome, subject), *_checks(outcome, subject)]


def _precision(outcome: Outcome, subject: Subject, row: Any) -> list[Words]:
    comparison, cell = outcome.comparisons.get(subject.name), subject.cell
    if comparison is None:
        return [Message("sure.index")]
    if comparison.indicator.full_count:
        return [Message("sure.full_count")]
    said: list[Words] = []
    has_one_cluster = (comparison.degrees_of_freedom[[cell, *subject.parts]] == 0).any()
    if comparison.usable[cell] and has_interval(outcome, subject.name, cell):
        low, high = ratio_words(comparison.low[cell]), ratio_words(comparison.high[cell])
        said.append(Message("sure.interval", low=low, high=high))
    if was_audited(row) and row.evidence == verdicts.TESTED:
        said.append(
            Message(
                "sure.test", band=band_text(comparison.band), false_alarm=outcome.study.thresholds.false_alarm
            )
        )
    elif was_audited(row) and row.evidence == verdicts.SERIES:
        said.append(Message("sure.series"))
    elif not (has_one_cluster or comparison.precise[[cell, *subject.parts]].any()):
        said.append(Message("sure.untested"))
    others = [name for name in outcome.comparisons if name != subject.name]
    if (
        said
        and not has_interval(outcome, subject.name, cell)
        and any(has_interval(outcome, name, cell) for name in others)
    ):
        said[0] = Message("story.of_place", place=subject.label, text=said[0])
    return [*said, Message("sure.one_cluster") if has_one_cluster else ""]


def has_interval(outcome: Outcome, name: str, cell: int) -> bool:
    """Whether a cell has an interval worth printing. A head count or a full count is no sample."""
    comparison = outcome.comparisons[name]
    is_counted = comparison.indicator.full_count or is_bare_count(outcome, name)
    return bool(np.isfinite(comparison.high[cell])) and not is_counted


def totals_that_disagree(outcome: Outcome, subject: Subject, names: list[str]) -> Words:
    """Which of these have a published total that its parts do not give, in the subject's place and period."""
    wrong = [
        outcome.label(name)
        for name in names
        if (_checked(outcome, subject, name)["status"] == "mismatch").any()
    ]
    return Message("sure.others_disagree", labels=wrong) if wrong else ""


def _checked(outcome: Outcome, subject: Subject, name: str) -> pd.DataFrame:
    rows = outcome.findings.reconciliation.get(name)
    if rows is None:
        return pd.DataFrame(columns=["cell", "status", "across"])
    cells, years = rows["cell"].to_numpy(dtype=int), outcome.panel.cells["year"]
    rows = rows[(cells_within(outcome, subject.place) & (years == subject.year).to_numpy())[cells]]
    return rows[rows["status"].isin(["consistent", "mismatch"])]


def _checks(outcome: Outcome, subject: Subject) -> list[Words]:
    """How the figures compare with published totals, and with an official ratio."""
    checked = _checked(outcome, subject, subject.name)
    is_official = checked["across"] == PUBLISHED_RATIO
    official = _official_ratio(checked[is_official])
    if official and len(outcome.panel.years) > 1:
        official = naming.sentences(
            Message("story.of_place", place=subject.year, text=official), _other_periods(outcome, subject)
        )
    return [official, _totals(checked[~is_official])]


def _other_periods(outcome: Outcome, subject: Subject) -> Words:
    """How many figures of other periods differ from the official ratio."""
    rows = outcome.findings.reconciliation[subject.name]
    cells = rows["cell"][(rows["across"] == PUBLISHED_RATIO) & (rows["status"] == "mismatch")].to_numpy(
        dtype=int
    )
    is_other = cells_within(outcome, subject.place) & (outcome.panel.cells["year"] != subject.year).to_numpy()
    count = int(is_other[cells].sum())
    return Message("sure.official_other_periods", count=count) if count else ""


def _official_ratio(checked: pd.DataFrame) -> Words:
    if checked.empty:
        return ""
    agreeing = int((checked["status"] == "consistent").sum())
    return Message("sure.official", label=checked["label"].iloc[0], number=agreeing, total=len(checked))


def _totals(checked: pd.DataFrame) -> Words:
    total, wrong = checked["cell"].nunique(), checked["cell"][checked["status"] == "mismatch"].nunique()
    if wrong:
        return Message("sure.totals_disagree", count=wrong, total=total)
    return Message("sure.totals_agree", count=total) if total else ""


def _other_weights(outcome: Outcome, subject: Subject) -> Words:
    """How many of the places with the lowest GDI stay among the lowest under other weights or goalposts."""
    rows, plan = outcome.findings.sensitivity.get(GDI), outcome.plan
    size = plan.worst if plan and plan.worst and subject.place == plan.within else _USUAL_LOWEST
    if subject.name != GDI or rows is None or not 2 <= size <= len(subject.units) / 2:
        return ""
    lowest = subject.units[np.argsort(outcome.comparisons[GDI].ratio[subject.units], kind="stable")[:size]]
    rows = rows[rows["cell"].isin(subject.units)]
    stays = (rows.groupby("scenario")["gdi"].rank(method="min") <= size) & rows["cell"].isin(lowest)
    kept = int(stays.groupby(rows["scenario"]).sum().min())
    return Message("sure.lowest_stay", number=kept, places=counted_after(size, subject.noun))
