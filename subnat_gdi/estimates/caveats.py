"""What an index models or borrows, said once for all its places."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.estimates.labels import input_label
from subnat_gdi.messages import Message
from subnat_gdi.messages.terms import counted
from subnat_gdi.panel.figures import Figures
from subnat_gdi.panel.model import Panel

# What holds for this share of the places is said once, and not drawn on each.
_NEARLY_ALL = 0.9


def with_caveats(comparison: Comparison, inputs: Mapping[str, Figures], panel: Panel) -> Comparison:
    """The comparison with a sentence for each input, and each way in which it was not measured."""
    caveats = []
    if comparison.development and comparison.development.adapted:
        caveats.append(Message("adapted.caveat"))
    has_ratio = np.isfinite(comparison.ratio)
    depth = panel.unit_depth(has_ratio)
    units = has_ratio & (panel.depth == depth)
    places = len(np.unique(panel.place[units]))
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
