"""Which view an indicator's map opens on, and the terms that its ratio is shown in."""

from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import quantities


def opening_view(outcome: Outcome, name: str) -> str:
    """The key of the view that shows what a story says of an indicator or index, and ranks its places on.

    The first rule that applies decides:

    1. An index has only its level, and a published ratio only its ratio.
    2. What is ranked on the level opens on the figure of the side that is ranked.
    3. Seats and posts open on the share that women hold.
    4. What is ranked on the difference opens on it, unless the user's only breaks are for the ratio.
    5. Everything else opens on the ratio.
    """
    if name in outcome.indices:
        return "level"
    comparison, output, plan = outcome.comparisons[name], outcome.study.output, outcome.plan
    form, ranked_on = comparison.indicator.meaning.form, quantities.ranked_on(outcome, name)
    if form == "ratio":
        return "ratio"
    if ranked_on == "level":
        return "male" if plan and name in plan.weights and plan.side == "male" else "female"
    if form == "share_of_total":
        return "share"
    wants_ratio = output.breaks_for(name, "ratio") and not output.breaks_for(name, "gap")
    return "gap" if quantities.is_difference(comparison, ranked_on) and not wants_ratio else "ratio"


def is_in_percent(outcome: Outcome, name: str) -> bool:
    """Whether the ratio's map reads "–21%", as the story does, and not "0.79", as an index or breaks do."""
    comparison = outcome.comparisons[name]
    is_index = name == GDI or comparison.indicator.meaning.form == "ratio"
    has_breaks = bool(outcome.study.output.breaks_for(name, "ratio"))
    return quantities.gap_unit(comparison) == "percent" and not is_index and not has_breaks
