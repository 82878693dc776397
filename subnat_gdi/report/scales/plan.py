"""The scale of a map of who is funded or shortlisted."""

import numpy as np

from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import plural
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.scales import breaks, colours
from subnat_gdi.report.scales.scale import Scale, View
from subnat_gdi.report.scales.schemes import Classes, ranges

PLAN = "plan"
# The class of the places that the plan leaves out. Every later class is of places that it chooses.
LEFT_OUT = 0


def plan_depth(outcome: Outcome, plan: Plan) -> int:
    return int(outcome.panel.depth[plan.ranking["cell"].to_numpy(dtype=int)].max(initial=1))


def plan_scale(outcome: Outcome, plan: Plan, depth: int) -> Scale:
    """Chosen places in depths by their sum, on a pale ground. Its values are a budget's sums.

    `depth` is the level drawn. Above the plan's own, a place has all that its parts get.
    """
    panel, allocation = outcome.panel, plan.allocation
    chosen = allocation.units if allocation else plan.ranking[plan.ranking["shortlisted"]]
    places = panel.ancestors(depth)[panel.place[chosen["cell"].to_numpy(dtype=int)]]
    cells = panel.find(places, np.full(len(places), plan.layer))
    sums = np.bincount(cells, chosen["allocated_rounded"] if allocation else None, len(panel.cells))
    codes = np.where(sums > 0, LEFT_OUT + 1, LEFT_OUT)
    own = plan_depth(outcome, plan)
    parts = plural(panel.nouns[own]) if depth < own else None
    title: Words
    labels: list[Words]
    if allocation is None:
        title = Message("scale.title.parts_shortlisted", parts=parts) if parts else ""
        keys = ("none", "some") if parts else ("not_shortlisted", "shortlisted")
        labels = [Message(f"scale.plan.{key}") for key in keys]
    else:
        edges = breaks.sum_breaks(sums[sums > 0])
        codes[sums > 0] += np.searchsorted(edges, sums[sums > 0], side="right")
        funded = (
            ranges([allocation.money(edge, in_words=True) for edge in edges])
            if edges
            else [Message("scale.plan.funded")]
        )
        title = Message("scale.title.budget")
        labels = [Message("scale.plan.not_funded"), *funded]
    if depth == own and (comparison := outcome.comparisons.get(plan.name)):
        has_no_figure = np.isnan(comparison.ratio) & np.isnan(comparison.of(plan.side or "female").value)
        codes[(codes == LEFT_OUT) & has_no_figure] = -1
    fills = [colours.NOT_CHOSEN, *colours.along(colours.CHOSEN, len(labels) - 1)]
    classes = Classes(codes, fills, labels, values=sums if allocation else None)
    return View(PLAN, title, title, classes).worded(outcome.language)
