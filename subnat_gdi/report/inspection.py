"""`check`: how the files were read and joined, in words."""

import numpy as np

from subnat_gdi.errors import listing
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.messages.terms import counted, ratio_text
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.sections import join_lines
from subnat_gdi.report.summary import shortened

_UNJOINED_SHOWN = 15
_INTERVALS = {"koopman": "Koopman", "poisson": "Poisson", "fieller": "Fieller", "log": "delta-method"}


def describe(outcome: Outcome) -> str:
    panel, notes = outcome.panel, outcome.notes
    places = []
    for depth, level in enumerate(panel.levels[1:], 1):
        names = panel.places["name"][panel.places["depth"] == depth]
        places.append(f"{level}: {counted(len(names), panel.nouns[depth])} ({listing(names, 3)})")
    places += [
        f"{what}: {listing(filter(None, found), 12)}"
        for what, found in (("years", panel.years), ("groups", panel.groups))
        if any(found)
    ]
    sections = {
        "Files": notes.remarks,
        "Places": places,
        "Indicators": [
            *(_indicator(found, outcome) for found in outcome.comparisons.values()),
            *map(outcome.label, outcome.indices),
        ],
        "Assumptions": notes.assumptions,
        "Join": _join(outcome),
    }
    lines = [
        line
        for title, entries in sections.items()
        if entries
        for line in (title, *(f"  {e}" for e in entries), "")
    ]
    return "\n".join([*lines, f"{counted(len(notes.warnings), 'warnings')}. Nothing was written."])


def _indicator(found: Comparison, outcome: Outcome) -> str:
    indicator, sides = found.indicator, outcome.study.sides
    units = found.units(outcome.panel)
    known = np.flatnonzero(units & np.isfinite(found["ratio"]))
    traits = [
        "index" if found.name == GDI else indicator.kind,
        "lower is better" if indicator.lower_is_better else "higher is better",
        f"{_INTERVALS[indicator.method]} intervals" if found["precise"].any() else "no precision given",
        f"{len(known):,} of {units.sum():,} with a ratio",
    ]
    examples = [
        f" {outcome.panel.describe([cell])[0]}: {sides.female} {found['female'][cell]:.6g}, {sides.male} "
        f"{found['male'][cell]:.6g}, ratio {ratio_text(found['ratio'][cell])}."
        for cell in known[:1]
    ]
    return f"{found.name}: {', '.join(traits)}.{''.join(examples)}"


def _join(outcome: Outcome) -> list[str]:
    if not outcome.join:
        return []
    account, unjoined = outcome.join.account, outcome.join.unjoined_units
    methods = account["method"][account["method"] != ""].value_counts()
    lines = join_lines(outcome)
    if len(methods):
        lines.append(f"Matched by: {listing(f'{method} ({count:,})' for method, count in methods.items())}.")
    problems = [
        f"{row.name}: {row.note or 'no polygon'}"
        + (f'; perhaps "{row.suggestion}"' if row.suggestion else "")
        for row in unjoined.itertuples()
    ]
    return lines + shortened(problems, _UNJOINED_SHOWN)
