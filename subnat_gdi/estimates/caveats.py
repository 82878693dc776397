"""How an index departs from UNDP's, and what it models or borrows, said once for all its places."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from subnat_gdi.arrays import distinct
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.input_names import input_label
from subnat_gdi.indices.development import Goalposts
from subnat_gdi.messages import Message
from subnat_gdi.messages.terms import counted
from subnat_gdi.panel.figures import Figures
from subnat_gdi.panel.model import Panel
from subnat_gdi.study import Study

# What holds for this share of the places is said once, and not drawn on each.
_NEARLY_ALL = 0.9


def with_caveats(
    comparison: Comparison, inputs: Mapping[str, Figures], panel: Panel, study: Study
) -> Comparison:
    """The comparison with a sentence for each departure from UNDP's method, and each stand-in."""
    caveats = _departures(study, inputs)
    if comparison.development and comparison.development.adapted:
        caveats.append(Message("adapted.caveat"))
        own = (one.name for one in comparison.development.adaptation.get("health", ()))
        if study.sides.are_sexes and any(
            panel.measures[x].indicator.meaning.concept == "life_expectancy" for x in own
        ):
            caveats.append(Message("adapted.no_allowance"))
    has_ratio = np.isfinite(comparison.ratio)
    depth = panel.unit_depth(has_ratio)
    units = has_ratio & (panel.depth == depth)
    places = len(distinct(panel.place[units]))
    for name, figures in inputs.items():
        cells = np.flatnonzero(units & figures.stand_in & ~figures.pooled)
        ways = Counter(
            how for _, how in dict.fromkeys(zip(panel.place[cells], figures.mark[cells], strict=True))
        )
        for how, count in ways.most_common():
            if count == places:
                caveats.append(Message("caveat.everywhere", input=input_label(name), how=how))
            else:
                where = counted(count, panel.nouns[depth])
                caveats.append(Message("caveat.somewhere", input=input_label(name), places=where, how=how))
    everywhere = comparison.stand_in[units].sum() >= _NEARLY_ALL * units.sum()
    return replace(comparison, caveats=caveats, stand_ins_everywhere=bool(everywhere))


def _departures(study: Study, inputs: Collection[str]) -> list[Message]:
    """A sentence that lists the goalposts in use that are not UNDP's, if there are any."""
    own, undp, changes = study.goalposts, Goalposts(), []
    for name, (low, high) in own.bounds("total").items():
        if name in inputs and (low, high) != undp.bounds("total")[name]:
            changes.append(Message("goalposts.range", input=input_label(name), low=low, high=high))
    if "life_expectancy" in inputs and study.sides.are_sexes and own.life_allowance != undp.life_allowance:
        changes.append(Message("goalposts.allowance", years=own.life_allowance))
    if own.exponents != undp.exponents:
        health, education, income = own.exponents.values()
        changes.append(Message("goalposts.weights", health=health, education=education, income=income))
    if not changes:
        return []
    if own == Goalposts(**study.method.stated_goalposts):
        return [Message("goalposts.of_method", method=study.method.name, changes=changes)]
    return [Message("goalposts.of_study", changes=changes)]
