"""The lines that follow the audit's findings, topic by topic."""

import numpy as np

from subnat_gdi.errors import listing
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings import budget
from subnat_gdi.messages.terms import capitalised, counted, ratio_text
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.story import opening_cell, overview


def join_lines(outcome: Outcome) -> list[str]:
    if not outcome.join:
        return []
    joined, noun = outcome.join, outcome.panel.nouns[outcome.join.depth]
    total, lacking = int((outcome.panel.places["depth"] == joined.depth).sum()), len(joined.unjoined_units)
    line = f"{total - lacking:,} of {counted(total, noun)} joined a polygon; {lacking:,} did not join"
    return [f"{line}, and {counted(joined.unjoined_polygons['polygons'].sum(), 'polygons')} had no data."]


def _reconciliation_lines(outcome: Outcome) -> list[str]:
    rows = outcome.stacked("reconciliation")
    if rows.empty:
        return []
    counts = listing(f"{count:,} {status}" for status, count in rows["status"].value_counts().items())
    return [
        f"Published totals checked against their parts: {counts}.",
        *rows["statement"][rows["status"] == "mismatch"][:3],
    ]


def _change_lines(outcome: Outcome) -> list[str]:
    lines = []
    for name, rows in outcome.findings.get("change", {}).items():
        cells = outcome.panel.cells.iloc[rows["cell"]]
        depth = outcome.panel.depth[rows["cell"]]
        lowest = depth[rows["log_change"].notna()].max(initial=1)
        own = rows[
            (depth == lowest)
            & (cells["group"] == cells["group"].iloc[cells["group"].cat.codes.argmin()]).to_numpy()
        ]
        if counts := [
            f"{n:,} {label.replace('_', ' ')}" for label, n in own["label"].value_counts().items() if n
        ]:
            years = f"{own['start_year'].iloc[0]} to {own['end_year'].iloc[0]}"
            lines.append(f"{outcome.label(name)}, {outcome.panel.nouns[lowest]}, {years}: {listing(counts)}.")
    return lines


def _priority_lines(outcome: Outcome) -> list[str]:
    lines, panel = [], outcome.panel
    for name, rows in outcome.findings.get("priorities", {}).items():
        rows = rows[
            (panel.layer[rows["cell"]] == panel.layer[opening_cell(outcome, name)]) & rows["outside_band"]
        ]
        parts = [
            f"for {outcome.study.sides.people(side)}, "
            f"{listing(panel.places['name'].take(panel.place[own['cell'][:3]]))}"
            for side in ("female", "male")
            if len(own := rows[rows["disadvantaged"] == side])
        ]
        if parts:
            lines.append(f"{outcome.label(name)}: {'; '.join(parts)}.")
    return lines


def _p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"


def _cluster_lines(outcome: Outcome) -> list[str]:
    lines = []
    for name, rows in outcome.findings.get("clusters", {}).items():
        rows = rows[outcome.panel.layer[rows["cell"]] == outcome.panel.layer[opening_cell(outcome, name)]]
        if len(rows):
            lines.append(
                f"{outcome.label(name)}: Moran's I is {rows['morans_i'].iloc[0]:.2f} "
                f"(p {_p_text(rows['morans_p'].iloc[0])}); "
                f"{rows['disadvantaged'].count():,} of {len(rows):,} lie in clusters of disadvantage."
            )
    return lines


def _budget_lines(outcome: Outcome) -> list[str]:
    plan = outcome.allocation
    if not plan:
        return []
    noun = outcome.panel.nouns[outcome.panel.unit_depth(plan.units["cell"].to_numpy()) or -1]
    line = (
        f"{outcome.label(plan.indicator)}: {plan.units['allocated'].sum():,.0f} of {plan.amount:,.0f} funds "
        f"{counted(len(plan.units), noun)} and closes {plan.units['shortfall_closed'].sum():,.0f} of "
        "a shortfall of "
        f"{plan.need:,.0f} among {outcome.study.sides.people(plan.side)}."
    )
    for row in plan.aggregates[:1].dropna().itertuples():
        line += (
            f" The overall ratio would go from {ratio_text(row.ratio_before)} to "
            f"{ratio_text(row.ratio_after)}."
        )
    return [line, budget.CAVEAT]


def _gdi_lines(outcome: Outcome) -> list[str]:
    found = outcome.comparisons.get(GDI)
    if found is None:
        return []
    cell, sides, lines = opening_cell(outcome, GDI), outcome.study.sides, []
    if np.isfinite(found["gdi_if_driver_closed"][cell]):
        lines.append(
            f"Overall the {sides.female} HDI is {found['female'][cell]:.3f} and the {sides.male} HDI "
            f"{found['male'][cell]:.3f}. "
            f"{capitalised(found['driver'][cell])} drives the gap: "
            f"closing it alone gives {found['gdi_if_driver_closed'][cell]:.3f}."
        )
    if (moves := outcome.found("sensitivity", GDI)) is not None:
        changed = (moves["group_shift"] != 0).groupby(moves["scenario"]).mean()
        lines.append(
            "Depending on the other weights or goalposts tried, "
            f"{changed.min():.0%} to {changed.max():.0%} of figures change group, "
            f"and a rank moves by up to {moves['rank_shift'].abs().max():.0f}."
        )
    return lines


def sections(outcome: Outcome) -> dict[str, list[str]]:
    """What follows the audit's findings, by heading."""
    found = {
        "Overall": [
            *(overview(outcome, name) for name in [*outcome.comparisons, *outcome.indices]),
            *_gdi_lines(outcome),
        ],
        "Published totals": _reconciliation_lines(outcome),
        "Change": _change_lines(outcome),
        "Widest gaps": _priority_lines(outcome),
        "Clusters": _cluster_lines(outcome),
        "Budget": _budget_lines(outcome),
    }
    return {heading: lines for heading, lines in found.items() if lines}
