"""What the page needs to know, in blocks: the places, the shapes once, and a block for each indicator."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.findings.verdicts import TITLES
from subnat_gdi.indices.development import DIMENSIONS
from subnat_gdi.messages.terms import capitalised
from subnat_gdi.outcome import Outcome
from subnat_gdi.panel.model import SEXES
from subnat_gdi.report import story
from subnat_gdi.report.page.packing import Block
from subnat_gdi.report.scales import BEHIND, NO_DATA, by_cell, dimension_ratio, people_affected, scales_for

_MERCATOR_LIMIT = 85.05
_MOST_UNITS_MARKED = 1000


def blocks(outcome: Outcome, start: dict[str, Any], findings: pd.DataFrame) -> list[str]:
    names = [*outcome.comparisons, *outcome.indices]
    return [
        _places(outcome, names, start, findings),
        _shapes(outcome),
        *(_measure(outcome, name) for name in names),
    ]


def view_of(outcome: Outcome, name: str, cell: int) -> dict[str, Any]:
    """The page's state that shows this indicator in this cell's year and group."""
    return {"indicator": name, **outcome.panel.cells.iloc[cell][["year", "group"]].to_dict()}


def _places(outcome: Outcome, names: list[str], start: dict[str, Any], findings: pd.DataFrame) -> str:
    panel, sides, places = outcome.panel, outcome.study.sides, outcome.panel.places
    block = Block(
        start=start,
        levels=panel.levels,
        nouns=panel.nouns,
        years=panel.years,
        groups=panel.groups,
        measures=[{"name": name, "label": outcome.label(name)} for name in names],
        sides={side: capitalised(sides.name(side)) for side in SEXES},
        people={side: str(sides.people(side)) for side in SEXES},
        colours={"none": NO_DATA, **{side: BEHIND[side][2] for side in SEXES}},
        credits=story.credits(outcome),
        invented=outcome.study.invented,
        keys=places["unit"].tolist(),
        names=places["name"].where(places["name"] != places["unit"], "").tolist(),
        findings=[_finding(outcome, row) for row in findings.itertuples()],
    )
    for name in ("depth", "parent"):
        block.add(name, places[name], running=True)
    block.add("place", panel.place, running=True)
    for name in ("year", "group"):
        block.add(name, panel.cells[name].cat.codes)
    return block.text()


def _finding(outcome: Outcome, row: Any) -> dict[str, Any]:
    """Which parts to chart, and which of them are behind the verdict."""
    panel, units = outcome.panel, outcome.found("audit_units", row.indicator)
    finding = {"indicator": row.indicator, "cell": row.cell, "tested": row.evidence == "tested"}
    if row.across == "dimension" and row.verdict == "dimension_offset":
        return finding | {"dimensions": True}
    split = next(s for s in panel.splits if s.across == row.across and row.cell in s.parents)
    children = split.children[split.parents[split.slot] == row.cell]
    finding |= {"depth": int(panel.depth[children[0]])} if split.by_place else {"parts": children.tolist()}
    if units is not None and len(children) <= _MOST_UNITS_MARKED:
        finding["marked"] = np.intersect1d(
            units["cell"][units["aggregate"].to_numpy() == row.cell], children
        ).tolist()
    return finding


def _mercator(xy: Array) -> Array:
    """In degrees of longitude, with y running south as on a screen."""
    latitude = np.radians(np.clip(xy[:, 1], -_MERCATOR_LIMIT, _MERCATOR_LIMIT))
    return np.column_stack([xy[:, 0], -np.degrees(np.arcsinh(np.tan(latitude)))])


def _shapes(outcome: Outcome) -> str:
    if not outcome.join or outcome.join.shapes.empty:
        return ""
    from subnat_gdi.geography import display

    shapes = outcome.join.shapes
    geometry = display.simplified(shapes["geometry"].to_numpy())
    xy, ring_starts, shape_starts = display.rings(geometry)
    xy = _mercator(xy)
    origin, extent = xy.min(0), np.ptp(xy, axis=0).max()
    # Neighbours share vertices, so they snap to the grid alike and no gap opens.
    detail = np.clip(len(xy) / len(shapes) * 2, 100, 400)
    step = max(min(display.typical_size(geometry) / detail, extent / 8000), extent / 2**22)
    grid = np.round((xy - origin) / step).astype(np.int32)
    del xy
    kept = np.append(True, (grid[1:] != grid[:-1]).any(1))
    kept[ring_starts[1:] - 1], kept[ring_starts[:-1]] = False, True
    frame = (_mercator(np.reshape(display.main_frame(geometry), (2, 2))) - origin) / step
    block = Block(
        depth=outcome.join.depth,
        origin=origin.tolist(),
        step=step,
        frame=[frame[0, 0], frame[1, 1], frame[1, 0], frame[0, 1]],
        strays=shapes["label"][~shapes["joined"]].tolist(),
    )
    for axis, name in enumerate("xy"):
        block.add(name, grid[kept, axis], running=True)
    block.add("ringStart", np.append(0, np.cumsum(kept))[ring_starts], running=True)
    block.add("shapeStart", shape_starts, running=True)
    block.add("place", shapes["place"], running=True)
    return block.text()


def _decimals(values: Array, steps: Array) -> int:
    """Enough for three significant digits in a typical value, but no more than were published."""
    known = values[values > 0]
    if not len(known):
        return 0
    step = max(np.median(np.nan_to_num(steps[values > 0])), 1e-8)
    return int(np.clip(2 - np.floor(np.log10(np.median(known))), 0, max(0, np.round(-np.log10(step)))))


def _measure(outcome: Outcome, name: str) -> str:
    scales = scales_for(outcome, name)
    about = {
        "views": {
            key: {k: v for k, v in vars(scale).items() if k != "codes"} for key, scale in scales.items()
        }
    }
    if name in outcome.indices:
        frame = outcome.indices[name]
        parts = [column for column in frame.select_dtypes("float") if column != name]
        block = Block(**about, isIndex=True, parts=parts)
        block.add("ratio", frame[name], 3)
        for part in parts:
            block.add(part, frame[part], 3)
    else:
        frame, block = outcome.comparisons[name].frame, _comparison(outcome, name, about)
    for column in ("given", "stand_in", "pooled"):
        block.add(column, frame[column])
    for column in ("stability", "reason"):
        block.add_labels(column, frame[column])
    for key, scale in scales.items():
        block.add(f"class_{key}", scale.codes)
    return block.text()


def _comparison(outcome: Outcome, name: str, about: dict[str, Any]) -> Block:
    found = outcome.comparisons[name]
    indicator, decimals = found.indicator, 3 if name == GDI else _decimals(found["male"], found["step_male"])
    block = Block(
        **about,
        isGdi=name == GDI,
        band=found.band,
        unit=indicator.unit,
        decimals=decimals,
        behind=[indicator.behind(way) for way in (-1, 1)],
        dimensions=DIMENSIONS if name == GDI else [],
    )
    block.add("ratio", found["ratio"], 3)
    for limit in ("low", "high"):
        block.add(limit, found[limit], 3, near="ratio")
    block.add("male", found["male"], decimals)
    block.add("female", found["female"], decimals, near="male")
    block.add("side", found.side)
    block.add("low_level", found.low_parity)
    people = people_affected(found)
    # Three significant digits, as a mantissa and an exponent.
    exponent = np.clip(np.floor(np.log10(np.fmax(people, 1))) - 2, 0, None)
    block.add("people_digits", people / 10**exponent)
    block.add("people_exponent", exponent)
    if (ranks := by_cell(outcome, "priorities", name)) is not None:
        block.add("rank", ranks["rank"].where(ranks["rank_low"].isna()))
        block.add("rank_low", ranks["rank_low"])
        block.add("rank_high", ranks["rank_high"], near="rank_low")
        block.add("ranked_among", ranks["ranked_among"])
        block.add_labels("ranked_for", ranks["disadvantaged"])
    if (audit := outcome.found("audit", name)) is not None:
        flags = audit[audit["flag"]].drop_duplicates("cell").set_index("cell")
        block.add_labels("flag", flags["verdict"].map(TITLES).astype("category").reindex(found.frame.index))
    if name == GDI:
        block.add_labels("capped", found.frame["capped"])
        block.add("closed", found["gdi_if_driver_closed"], 3)
        for dimension in DIMENSIONS:
            block.add(dimension, dimension_ratio(found, dimension), 3)
    return block
