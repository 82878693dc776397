"""What matters most in a run, in words. The terminal, the report and the briefs all tell it from here."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import listing
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings.verdicts import FLAGS, NOTICE, TESTED, TITLES
from subnat_gdi.messages.terms import band_text, counted, ratio_text
from subnat_gdi.outcome import Outcome
from subnat_gdi.places.hierarchy import UNNAMED_NATION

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


def _noun_across(outcome: Outcome, across: str) -> str:
    return next((split.noun for split in outcome.panel.splits if split.across == across), "dimensions")


def _values(outcome: Outcome, name: str) -> Array:
    if name in outcome.indices:
        return outcome.indices[name][name].to_numpy()
    return outcome.comparisons[name]["ratio"]


def opening_cell(outcome: Outcome, name: str, place: int = 0) -> int:
    """The place's cell for everyone, in the latest year in which anything has a figure."""
    panel, values = outcome.panel, _values(outcome, name)
    cells = np.flatnonzero(panel.place == place)
    keys = panel.cells.iloc[cells]
    has_figures = np.isin(panel.layer[cells], panel.layer[np.isfinite(values)])
    return int(cells[np.lexsort([keys["group"].cat.codes, -keys["year"].cat.codes, ~has_figures])[0]])


def headline(outcome: Outcome, ranked: pd.DataFrame) -> str:
    """The top finding in a sentence or, with none, where the first indicator's gaps lie."""
    if ranked.empty:
        name = next(iter(outcome.comparisons or outcome.indices))
        return _tally(outcome, name) or overview(outcome, name)
    row: Any = next(ranked.itertuples())
    return _claim(outcome, row) + ("." if row.evidence == TESTED else ", going by untested figures.")


def _claim(outcome: Outcome, row: Any) -> str:
    indicator, noun = outcome.comparisons[row.indicator].indicator, _noun_across(outcome, row.across)
    name = outcome.panel.describe([row.cell])[0]
    where = name.replace(UNNAMED_NATION, "overall") if name.startswith(UNNAMED_NATION) else f"in {name}"
    if row.verdict == "simpson_reversal":
        return f"{indicator.label}: the average {where} points one way, and all its {noun} point the other"
    if row.verdict == "dimension_offset":
        return f"{indicator.label} looks equal {where}, but its dimensions pull opposite ways"
    if row.verdict == "counter_gap":
        below, above = (0, row.n_above) if row.ratio < 1 else (row.n_below, 0)
        behind = outcome.study.sides.people(indicator.behind(row.ratio - 1))
        against = _against(outcome, row.indicator, below, above, noun)
        return f"{indicator.label}: the gap runs against {behind} {where}, but {against}"
    against = _against(outcome, row.indicator, row.n_below, row.n_above, noun)
    return f"{indicator.label} looks equal {where}, but the gap runs {against}"


def _against(outcome: Outcome, name: str, below: int, above: int, noun: str) -> str:
    indicator = outcome.comparisons[name].indicator
    clauses: list[str] = []
    for way, count in ((-1, below), (1, above)):
        if count:
            places = f"{count:,}" if clauses else counted(count, noun)
            clauses.append(f"against {outcome.study.sides.people(indicator.behind(way))} in {places}")
    return " and ".join(clauses)


def _opening_units(outcome: Outcome, name: str) -> Array:
    """The firm cells of the lowest level, in the year and group that a report opens on."""
    panel, index = outcome.panel, outcome.indices.get(name)
    firm = outcome.comparisons[name].usable if index is None else index[name].notna().to_numpy()
    known = firm & (panel.layer == panel.layer[opening_cell(outcome, name)])
    return np.flatnonzero(known & (panel.depth == max(panel.unit_depth(known), 1)))


def _dated(outcome: Outcome, name: str) -> str:
    cell = outcome.panel.cells.iloc[opening_cell(outcome, name)]
    when = ", ".join(filter(None, cell[["year", "group"]]))
    return f"{outcome.label(name)} ({when})" if when else outcome.label(name)


def _tally(outcome: Outcome, name: str) -> str:
    units = _opening_units(outcome, name)
    if name in outcome.indices or len(units) < 2:
        return ""
    sides, noun = outcome.comparisons[name].side[units], outcome.panel.nouns[outcome.panel.depth[units[0]]]
    against = _against(outcome, name, int((sides < 0).sum()), int((sides > 0).sum()), noun)
    if not against:
        return f"{_dated(outcome, name)}: all {len(units):,} {noun} with firm figures lie in the parity band."
    return f"{_dated(outcome, name)}: the gap runs {against}, out of {len(units):,}."


def overview(outcome: Outcome, name: str) -> str:
    """One indicator or index in a sentence: its overall figure, and the spread of its units."""
    found, units = outcome.comparisons.get(name), _opening_units(outcome, name)
    values, parts = _values(outcome, name), []
    if np.isfinite(overall := values[opening_cell(outcome, name)]):
        parts.append(f"{ratio_text(overall)} overall")
    if len(units):
        ends = units[[values[units].argmin(), values[units].argmax()]]
        names = outcome.panel.places["name"].take(outcome.panel.place[ends])
        low, high = (f"{ratio_text(v)} in {place}" for v, place in zip(values[ends], names, strict=True))
        parts.append(f"from {low} to {high}" if len(units) > 1 else low)
    if not parts:
        return f"{_dated(outcome, name)}: no figure is firm enough to report."
    what = f"{found.indicator.ratio_name(outcome.study.sides)} " if found and name != GDI else ""
    return f"{_dated(outcome, name)}: {what}{', '.join(parts)}."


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
            str(band_text(b))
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


def credits(outcome: Outcome) -> list[str]:
    """What every map and page must say of its data."""
    study = outcome.study
    files = dict.fromkeys(table.path.name for table in study.table if isinstance(table.path, Path))
    sources = "; ".join(source.rstrip(".") for source in study.sources) or listing(files)
    note = study.note or (BOUNDARY_NOTE if outcome.join and not study.invented else "")
    return list(filter(None, [outcome.disclaimer, sources and f"Source: {sources}.", note]))
