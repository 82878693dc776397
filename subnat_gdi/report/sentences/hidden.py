"""What averages hide: the audit's rows, as a reader would put them."""

from dataclasses import replace
from typing import Any

from subnat_gdi.findings import verdicts
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import band_text
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.sentences import gaps
from subnat_gdi.report.sentences.tallies import Tally, among, tally_clause

_YEARS_LISTED = 4


def was_audited(row: Any) -> bool:
    """Whether there is an audit row, and it had enough parts to look at."""
    return row is not None and row.n_children >= 2


def is_finding(row: Any) -> bool:
    """Whether an audit row is a flag or a notice."""
    return row is not None and row.verdict in verdicts.FINDINGS


def is_doubtful(row: Any) -> bool:
    """Whether a finding passed its own test, and failed the one for the whole run."""
    return is_finding(row) and row.is_tested and not row.holds_across_run


def is_bare_count(outcome: Outcome, name: str) -> bool:
    """Whether a measure is of head counts that put nobody behind. They are no sample, so none is in doubt."""
    indicator = outcome.comparisons[name].indicator
    return indicator.kind == "count" and indicator.method == "poisson" and not indicator.names_sides


def counts_fewer(outcome: Outcome, row: Any) -> bool:
    """Whether a finding counts fewer parts against the aggregate than their figures alone would."""
    if is_bare_count(outcome, row.indicator):
        return False
    below, above = row.seen_below > row.n_below, row.seen_above > row.n_above
    return bool((below and row.position >= 0) or (above and row.position <= 0))


def contrast(outcome: Outcome, row: Any) -> Message:
    """An aggregate's gap and what its parts show instead, as a clause that names no place."""
    name = row.indicator
    tally = Tally(row.n_below, row.n_above, row.n_children, row.noun, row.named_below, row.named_above)
    if is_bare_count(outcome, name):
        tally = Tally(row.seen_below, row.seen_above, row.n_seen, row.noun)
    if row.verdict == "dimension_offset":
        but = Message("hidden.offset")
    elif row.verdict == "simpson_reversal":
        but = Message("hidden.reversal", where=among(tally))
    else:
        # Those that lean the aggregate's own way are no contrast.
        contrary = replace(
            tally, below=tally.below * (row.position >= 0), above=tally.above * (row.position <= 0)
        )
        but = tally_clause(outcome, name, contrary)
        if counts_fewer(outcome, row):
            but = Message("hidden.only_tested" if row.is_tested else "hidden.only_lasting", clause=but)
    claim = gaps.claim(outcome, name, row.cell)
    # After a benchmark, "overall" would seem to be said of that.
    return Message("hidden.yet" if "usual" in claim.values else "hidden.but", claim=claim, but=but)


def finding_claim(outcome: Outcome, row: Any) -> Message:
    """A finding in a sentence, with its place and period, and the other periods in which it recurs."""
    place = naming.country_or_place(outcome, outcome.panel.place[row.cell]) or Message("name.all_areas")
    where, when = [place, *naming.year_and_group(outcome, row.cell)], _periods(row)
    finding = Message("hidden.finding", where=where, contrast=contrast(outcome, row))
    return naming.sentences(finding, Message("hidden.same_pattern", when=when) if when else "")


def recurrence(row: Any) -> Words:
    """In which periods the subject's own finding is made, if in several."""
    when = _periods(row) if is_finding(row) and not is_doubtful(row) else ""
    return Message("hidden.parts_depart", when=when) if when else ""


def _periods(row: Any) -> Words:
    if len(row.years) > _YEARS_LISTED:
        return Message("hidden.in_periods", number=len(row.years), start=row.years[0], end=row.years[-1])
    return Message("hidden.in_years", years=row.years) if len(row.years) > 1 else ""


def amounts(outcome: Outcome, row: Any) -> Words:
    """Whom a finding affects, and whether it depends on the band."""
    if row.verdict == "dimension_offset":
        return ""
    limits = outcome.study.thresholds
    tried = ((limits.narrow_band, row.verdict_narrow_band), (limits.wide_band, row.verdict_wide_band))
    failing = [band_text(band) for band, verdict in tried if verdict != row.verdict]
    said = [
        *_people_affected(outcome, row),
        Message("story.band_matters", bands=failing) if failing else "",
    ]
    return naming.sentences(*said) if any(said) else ""


def _people_affected(outcome: Outcome, row: Any) -> list[Words]:
    name, caveat = row.indicator, outcome.people_caveat(row.indicator)
    said: list[Words] = [
        Message("hidden.people", number=number, people=naming.people(outcome, name, side))
        for way, number in ((-1, row.people_below), (1, row.people_above))
        if number > 0 and (side := outcome.comparisons[name].indicator.side_behind(way))
    ]
    return [*said, caveat or ""] if said else []


def answer(row: Any) -> Words:
    """Does an overall figure hold in its parts? `row` is the audit's, or None if it looked at nothing."""
    if row is None or row.verdict == "no_aggregate":
        return ""
    if is_finding(row):
        if is_doubtful(row):
            return Message("answer.perhaps_not")
        return Message("answer.not_everywhere" if row.verdict == "counter_gap" else "answer.no")
    if row.verdict == "not_testable" or (row.verdict == "parity_confirmed" and row.is_tested):
        return Message(f"answer.{row.verdict}")
    if row.position:
        alike, unlike = (row.seen_below, row.seen_above)[:: 1 if row.position < 0 else -1]
        if not (row.n_below or row.n_above or 2 * alike > row.n_seen):
            return Message("answer.only_overall")
        return Message("answer.largely" if unlike else "answer.same_way")
    if row.evidence == verdicts.SERIES:
        return Message("answer.none_lasting")
    return Message("answer.none_detected" if row.evidence == verdicts.TESTED else "answer.none_seen")


def doubt(answer: Words, named: int) -> Words:
    """Why a figure "largely" holds though some places go the other way, of which `named` were just named."""
    if not isinstance(answer, Message) or answer.code != "answer.largely":
        return ""
    return Message("answer.that_may_be_chance" if named else "answer.others_may_be_chance")
