"""Classes and colours. One scale drives the report's fills and legend, and the printed figures."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, fill
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.estimates.stability import GRADES
from subnat_gdi.findings import change, clusters
from subnat_gdi.findings.hidden import shortfall
from subnat_gdi.indices.development import DIMENSIONS
from subnat_gdi.indices.parity import Band, band_side
from subnat_gdi.messages.terms import Sides, capitalised
from subnat_gdi.outcome import Outcome
from subnat_gdi.panel.model import SEXES

# Orange against purple stays apart in every common kind of colour blindness. Darkest first.
BEHIND = {
    "female": ["#5f2704", "#a34a08", "#dc7a1e", "#f4ad5e", "#fcdcb0"],
    "male": ["#2a1658", "#52399a", "#7f6cb8", "#ada2d5", "#d8d2ec"],
}
PARITY, NO_DATA = "#f4f1ea", "#c8ccd0"
_LEVELS = ["#eef6e8", "#c9e8c7", "#94d3bd", "#58b5c3", "#2f8cbb", "#1a5f9f", "#12336f"]
_HARM = ["#fdf0e6", "#fbd3bd", "#f6a98f", "#e9786c", "#ca4a5c", "#982551", "#5a1040"]
_GRADES = dict(zip(GRADES[1:], ["#3b3b3b", "#b3261e", "#f2b84b", "#e3dfd3", "#2f7fb8"], strict=True))
_CHANGE = ["#6aaed6", "#f2c14e", "#b8453a", "#8a68b8", PARITY, "#8b9097", "#5c6168", "#3b3b3b"]
_GPI_STEPS, _GDI_STEPS = (0.25, 0.5, 0.75, 0.9), (0.8, 0.85, 0.9, 0.95)


@dataclass(frozen=True)
class Scale:
    """`codes` gives each cell's class, or -1. A stepped scale has `edges` between its classes."""

    name: str
    title: str
    colours: list[str]
    labels: list[str]
    codes: Array
    edges: list[str] = field(default_factory=list)
    ends: tuple[str, str] = ("", "")


def _number(value: float) -> str:
    return f"{value / 1e6:g}m" if value >= 1e6 else f"{value / 1e3:g}k" if value >= 1e4 else f"{value:,g}"


def _ranges(edges: list[str]) -> list[str]:
    if not edges:
        return ["all values"]
    return [
        f"under {edges[0]}",
        *(f"{a} to {b}" for a, b in pairwise(edges)),
        f"over {edges[-1]}",
    ]


def diverging(name: str, title: str, ratio: Array, band: Band, found: Comparison, sides: Sides) -> Scale:
    """Classes the same distance from parity on the adjusted index get the same depth of colour."""
    steps = [
        step
        for step in (_GDI_STEPS if found.name == GDI else _GPI_STEPS)
        if step < band[0] and 1 / step > band[1]
    ]
    side, rounded = band_side(ratio, band), np.round(ratio, 12)
    mirrored = np.round(divide(1, ratio), 12)
    below, above = (np.searchsorted(steps, fill(values, 0), side="right") for values in (rounded, mirrored))
    codes = np.select(
        [side < 0, side == 0, side > 0], [below, len(steps) + 1, 2 * len(steps) + 2 - above], -1
    )
    low, high = (BEHIND[found.indicator.behind(way)][-len(steps) - 1 :] for way in (-1, 1))
    edges = [
        f"{edge:.3g}" if edge not in band else f"{edge:g}"
        for edge in (*steps, *band, *(1 / s for s in steps[::-1]))
    ]
    ends = tuple(capitalised(f"{sides.people(found.indicator.behind(way))} behind") for way in (-1, 1))
    words = [ends[0]] * len(low) + ["Parity"] + [ends[1]] * len(high)
    labels = [f"{word} ({span})" for word, span in zip(words, _ranges(edges), strict=True)]
    return Scale(name, title, [*low, PARITY, *high[::-1]], labels, codes, edges, (ends[0], ends[1]))


def _even_breaks(values: Array) -> Array:
    known = values[np.isfinite(values)]
    low, high = np.quantile(known, [0.02, 0.98]) if len(known) else (0, 0)
    if high <= low:
        return np.array([])
    unit = 10 ** np.floor(np.log10((high - low) / 7))
    step = next(
        unit * size
        for size in (1, 2, 2.5, 5, 10, 20)
        if np.floor(high / (unit * size)) - np.floor(low / (unit * size)) <= 6
    )
    return np.round(np.arange(np.floor(low / step) + 1, np.floor(high / step) + 1) * step, 12)


def stepped(name: str, title: str, values: Array, breaks: Array, ramp: list[str]) -> Scale:
    colours = [ramp[round(i)] for i in np.linspace(0, len(ramp) - 1, len(breaks) + 1)]
    edges = [_number(edge) for edge in breaks]
    codes = np.where(np.isnan(values), -1, np.searchsorted(breaks, fill(values, 0), side="right"))
    return Scale(name, title, colours, _ranges(edges), codes, edges)


def _named(name: str, title: str, labels: dict[str, str], colours: list[str], values: pd.Series) -> Scale:
    """A scale of the categories that occur, each always in its own colour."""
    present = set(values.dropna().unique())
    kept = {key: colour for key, colour in zip(labels, colours, strict=True) if key in present}
    codes = pd.Categorical(values).set_categories(list(kept)).codes
    return Scale(name, title, list(kept.values()), [labels[key] for key in kept], codes)


def people_affected(found: Comparison) -> Array:
    """The shortfall in people where the indicator counts them, else everyone on the side that is behind."""
    if found.indicator.counts_people:
        return np.where(found.side == 0, 0, shortfall(found, np.arange(len(found.frame))))
    sizes = [found[f"population_{found.indicator.behind(way)}"] for way in (-1, 1)]
    return np.select([found.side < 0, found.side > 0, found.side == 0], [*sizes, 0 * sizes[0]], np.nan)


def by_cell(outcome: Outcome, table: str, name: str) -> pd.DataFrame | None:
    frame = outcome.found(table, name)
    return None if frame is None else frame.set_index("cell").reindex(outcome.panel.cells.index)


def scales_for(outcome: Outcome, name: str) -> dict[str, Scale]:
    """Every view of one indicator or index, the main one first."""
    sides = outcome.study.sides
    if name in outcome.indices:
        values = outcome.indices[name][name].to_numpy()
        title, ramp = (
            ("0 is equality; higher is worse", _HARM)
            if name == "gii"
            else ("A level from 0 to 1; higher is better", _LEVELS)
        )
        return {"level": stepped("Index", title, values, _even_breaks(values), ramp)}
    found = outcome.comparisons[name]
    indicator, is_gdi = found.indicator, name == GDI
    title = f"{sides.female} HDI over {sides.male} HDI" if is_gdi else indicator.ratio_name(sides)
    scales = {"ratio": diverging("Ratio", capitalised(title), found["ratio"], found.band, found, sides)}
    breaks = _even_breaks(np.concatenate([found[side] for side in SEXES]))
    for side in SEXES:
        what = capitalised(f"{sides.name(side)} {'HDI' if is_gdi else 'level'}")
        title = f"{what}{f' ({indicator.unit})' if indicator.unit else ''}, on one scale for both"
        scales[side] = stepped(
            what, title, found[side], breaks, _HARM if indicator.lower_is_better else _LEVELS
        )
    if is_gdi:
        scales |= _gdi_scales(found, sides)
    grades = {grade: capitalised(grade) for grade in _GRADES}
    scales["stability"] = _named(
        "Stability", "How firm the ratio is", grades, list(_GRADES.values()), found.frame["stability"]
    )
    if (moved := by_cell(outcome, "change", name)) is not None:
        start, end = (moved[column].dropna().iloc[0] for column in ("start_year", "end_year"))
        # Each year of a place shows the same change.
        panel = outcome.panel
        labels = moved["label"].groupby([panel.place, panel.cells["group"].cat.codes]).transform("first")
        scales["change"] = _named("Change", f"Change from {start} to {end}", change.LABELS, _CHANGE, labels)
    if np.nanmax(people := people_affected(found), initial=0) >= 1:
        typical = np.quantile(people[people > 0], [0.05, 0.99])
        ladder = np.array([size * 10.0**power for power in range(11) for size in (1, 3)])
        ladder = ladder[(ladder > typical[0]) & (ladder <= typical[1])]
        title = "People short of parity" if indicator.counts_people else "People on the side that is behind"
        scales["people"] = stepped(
            "People affected", title, people, ladder[:: 1 + (len(ladder) > 6)][-6:], _HARM
        )
    if (grouped := by_cell(outcome, "clusters", name)) is not None:
        low, high = (BEHIND[indicator.behind(way)] for way in (-1, 1))
        colours = [low[2], high[2], low[4], high[4], PARITY, "#8b9097"]
        scales["clusters"] = _named(
            "Clusters", "Clusters of like neighbours", clusters.LABELS, colours, grouped["cluster"]
        )
    return scales


def _gdi_scales(found: Comparison, sides: Sides) -> dict[str, Scale]:
    labels = ["Group 1, nearest parity", "Group 2", "Group 3", "Group 4", "Group 5, furthest"]
    colours = [PARITY, *_HARM[1:3], *_HARM[4::2]]
    scales = {
        "group": Scale(
            "Groups 1 to 5",
            "Distance from parity, either way",
            colours,
            labels,
            fill(found["group"], 0).astype(int) - 1,
        )
    }
    for name in DIMENSIONS:
        title = f"{capitalised(name)} index, {sides.female} over {sides.male}"
        scales[name] = diverging(
            capitalised(name), title, dimension_ratio(found, name), found.band, found, sides
        )
    drivers = {name: capitalised(name) for name in DIMENSIONS}
    scales["driver"] = _named(
        "Main driver",
        "The dimension that drives the gap",
        drivers,
        ["#2f8cbb", "#f2c14e", "#982551"],
        found.frame["driver"],
    )
    return scales


def dimension_ratio(found: Comparison, name: str) -> Array:
    return divide(*(found[f"{name}_{side}"] for side in SEXES))
