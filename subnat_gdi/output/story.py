"""What matters most in a run, in words. The terminal, the report and the briefs all tell it from here."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.errors import listing
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings import budget
from subnat_gdi.findings.verdicts import FLAGS, NOTICE, TESTED, TITLES
from subnat_gdi.outcome import Outcome
from subnat_gdi.tables.places import UNNAMED_NATION
from subnat_gdi.wording import INVENTED, band_text, capitalised, counted, ratio_text

BOUNDARY_NOTE = "Boundaries and names imply no position on the status of any territory."


def findings(outcome: Outcome) -> pd.DataFrame:
    """Flags, then notices, the most telling first: recent, about everyone, about large places, tested."""
    audit, panel = outcome.audit, outcome.panel
    if audit.empty:
        return audit.assign(flag=False, cell=0, verdict="")
    rows = audit[audit["verdict"].isin([*FLAGS, NOTICE])]
    cells = panel.cells.iloc[rows["cell"]]
    weight = [
        ~rows["flag"],
        -cells["year"].cat.codes,
        cells["group"] != "",
        panel.depth[rows["cell"]],
        rows["evidence"] != TESTED,
        pd.Index(list(TITLES)).get_indexer(rows["verdict"]),
        pd.Index(list(outcome.comparisons)).get_indexer(rows["indicator"]),
        -rows["n_children"],
    ]
    return rows.iloc[np.lexsort([np.asarray(key) for key in reversed(weight)])]


def no_findings(outcome: Outcome) -> str:
    """Why there is no flag, since finding nothing is not the same as being unable to look."""
    verdicts = set(outcome.audit.get("verdict", []))
    if not outcome.comparisons:
        return "These indices are levels, not ratios, so they are not audited against a parity band."
    if verdicts == {"parity_confirmed"}:
        return "Parity is confirmed: every interval lies inside the band."
    if verdicts & {"none_detected", "parity_confirmed"}:
        return "Nothing hidden was detected. That is not proof of parity: small samples can miss real gaps."
    if "no_aggregate" in verdicts:
        return (
            "There is no average to audit: the tables have no published total and no populations to pool by."
        )
    return "No average could be audited: none has two parts with firm figures."


def noun_across(outcome: Outcome, across: str) -> str:
    return next((split.noun for split in outcome.panel.splits if split.across == across), "dimensions")


def opening_cell(outcome: Outcome, name: str, place: int = 0) -> int:
    """The place's cell for everyone, in the latest year in which anything has a figure."""
    panel = outcome.panel
    values = outcome.indices[name][name] if name in outcome.indices else outcome.comparisons[name]["ratio"]
    cells = np.flatnonzero(panel.place == place)
    keys = panel.cells.iloc[cells]
    has_figures = np.isin(panel.layer[cells], panel.layer[np.isfinite(values)])
    return int(cells[np.lexsort([keys["group"].cat.codes, -keys["year"].cat.codes, ~has_figures])[0]])


def headline(outcome: Outcome, ranked: pd.DataFrame) -> str:
    if ranked.empty:
        return overview(outcome, next(iter(outcome.comparisons or outcome.indices)))
    row: Any = next(ranked.itertuples())
    indicator, sides, noun = (
        outcome.comparisons[row.indicator].indicator,
        outcome.study.sides,
        noun_across(outcome, row.across),
    )
    name = outcome.panel.describe(np.array([row.cell]))[0]
    where = name.replace(UNNAMED_NATION, "overall") if name.startswith(UNNAMED_NATION) else f"in {name}"
    lower, higher = (sides.people(indicator.behind(way)) for way in (-1, 1))
    counts = [(count, people) for count, people in ((row.n_below, lower), (row.n_above, higher)) if count]
    if row.verdict == "simpson_reversal":
        return f"{indicator.label}: the average {where} points one way, and all its {noun} point the other."
    if row.verdict == "dimension_offset":
        return f"{indicator.label} looks equal {where}, but only because its dimensions pull opposite ways."
    if row.verdict == "counter_gap":
        count, behind, against = (
            (row.n_above, lower, higher) if row.ratio < 1 else (row.n_below, higher, lower)
        )
        return (
            f"{indicator.label}: the gap runs against {behind} {where}, "
            f"but against {against} in {counted(count, noun)}."
        )
    split = f"against {counts[0][1]} in {counted(counts[0][0], noun)}" + "".join(
        f" and against {p} in {c:,}" for c, p in counts[1:]
    )
    return f"{indicator.label} looks equal {where}, but the gap runs {split}."


def overview(outcome: Outcome, name: str) -> str:
    """One indicator or index in a sentence: its overall figure, and the spread of its units."""
    panel, cell = outcome.panel, opening_cell(outcome, name)
    is_index = name in outcome.indices
    values = outcome.indices[name][name].to_numpy() if is_index else outcome.comparisons[name]["ratio"]
    known = (panel.layer == panel.layer[cell]) & (
        np.isfinite(values) if is_index else outcome.comparisons[name].usable
    )
    depth = panel.unit_depth(known)
    units = np.flatnonzero(known & (panel.depth == depth) & (depth > 0))
    when = ", ".join(filter(None, panel.cells.iloc[cell][["year", "group"]]))
    parts = [f"{ratio_text(values[cell])} overall"] * bool(np.isfinite(values[cell]))
    if len(units):
        ends = units[[values[units].argmin(), values[units].argmax()]]
        low, high = (f"{ratio_text(values[end])} in {panel.places['name'][panel.place[end]]}" for end in ends)
        parts.append(f"from {low} to {high}" if len(units) > 1 else low)
    what = (
        ""
        if is_index or name == GDI
        else f"{outcome.comparisons[name].indicator.ratio_name(outcome.study.sides)} "
    )
    figures = what + ", ".join(parts) if parts else "no figure is firm enough to report"
    return f"{outcome.label(name)}{f' ({when})' * bool(when)}: {figures}."


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{round(value, 4):.2g}"


def hidden_amounts(outcome: Outcome, row: Any) -> str:
    """The size of a finding, and whether it depends on the band."""
    indicator, sides, limits = (
        outcome.comparisons[row.indicator].indicator,
        outcome.study.sides,
        outcome.study.thresholds,
    )
    parts = []
    if row.across != "dimension":
        if np.isfinite(row.gross_gap):
            unit = " points" if indicator.per == 100 else ""
            parts.append(
                f"The net gap is {_short(abs(row.net_gap))}{unit}, the gross gap {_short(row.gross_gap)}."
            )
        sizes = ((row.people_below, indicator.behind(-1)), (row.people_above, indicator.behind(1)))
        if people := [
            f"{size:,.0f} {sides.people(side) if sides.are_sexes else f'in {sides.people(side)}'}"
            for size, side in sizes
            if size > 0
        ]:
            parts.append(f"Living where their side is behind: {listing(people)}.")
        failing = [
            band_text(b)
            for b, v in (
                (limits.narrow_band, row.verdict_narrow_band),
                (limits.wide_band, row.verdict_wide_band),
            )
            if v != row.verdict
        ]
        parts.append(
            f"The verdict changes with a band of {' or '.join(failing)}."
            if failing
            else "It holds with a narrower or a wider band."
        )
    return " ".join(parts)


def join_lines(outcome: Outcome) -> list[str]:
    if not outcome.join:
        return []
    joined, noun = outcome.join, outcome.panel.nouns[outcome.join.depth]
    total, lacking = int((outcome.panel.places["depth"] == joined.depth).sum()), len(joined.unjoined_units)
    line = f"{total - lacking:,} of {counted(total, noun)} joined a polygon; {lacking:,} did not join"
    return [f"{line}, and {counted(joined.unjoined_polygons['polygons'].sum(), 'polygons')} had no data."]


def reconciliation_lines(outcome: Outcome) -> list[str]:
    rows = outcome.stacked("reconciliation")
    if rows.empty:
        return []
    counts = listing(f"{count:,} {status}" for status, count in rows["status"].value_counts().items())
    return [
        f"Published totals checked against their parts: {counts}.",
        *rows["statement"][rows["status"] == "mismatch"][:3],
    ]


def change_lines(outcome: Outcome) -> list[str]:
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


def priority_lines(outcome: Outcome) -> list[str]:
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
        lines += [f"{outcome.label(name)}: {'; '.join(parts)}."] * bool(parts)
    return lines


def _p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"


def cluster_lines(outcome: Outcome) -> list[str]:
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


def budget_lines(outcome: Outcome) -> list[str]:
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


def gdi_lines(outcome: Outcome) -> list[str]:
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
            *gdi_lines(outcome),
        ],
        "Published totals": reconciliation_lines(outcome),
        "Change": change_lines(outcome),
        "Widest gaps": priority_lines(outcome),
        "Clusters": cluster_lines(outcome),
        "Budget": budget_lines(outcome),
    }
    return {heading: lines for heading, lines in found.items() if lines}


def credits(outcome: Outcome) -> list[str]:
    """What every map and page must say of its data."""
    study = outcome.study
    names = [
        getattr(table.path, "name", "") if not hasattr(table.path, "columns") else "" for table in study.table
    ]
    sources = "; ".join(source.rstrip(".") for source in study.sources) or listing(
        dict.fromkeys(filter(None, names))
    )
    note = study.note or (BOUNDARY_NOTE if outcome.join and not study.invented else "")
    return list(filter(None, [INVENTED * study.invented, sources and f"Source: {sources}.", note]))
