"""What the page needs to know, in blocks: the places, the shapes once, and a block for each indicator."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.findings.verdicts import TESTED
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.credits import credits
from subnat_gdi.report.opening import opening_cell, opening_units
from subnat_gdi.report.page import scripts
from subnat_gdi.report.page.measures import measure_block
from subnat_gdi.report.page.packing import Block
from subnat_gdi.report.scales import BEHIND, NO_DATA, PARITY
from subnat_gdi.text.names import CITY_ENDINGS, CITY_WORDS, DESIGNATOR_ENDINGS, DESIGNATORS, LINKING_WORDS

_SIDE_COLOURS = {side: BEHIND[side][2] for side in SEXES}
_NEUTRAL = "#7b818c"


def view_of(outcome: Outcome, name: str, cell: int) -> dict[str, Any]:
    """The page's state that shows this indicator in this cell's year and group."""
    return {"indicator": name, **outcome.panel.cells.iloc[cell][["year", "group"]].to_dict()}


def blocks(
    outcome: Outcome, entry: str, start: dict[str, Any], findings: pd.DataFrame, *, with_insets: bool
) -> dict[str, str]:
    """The blocks by name, for the page whose first module is `entry` and which opens on the state `start`."""
    places, found = _places(outcome), {}
    if outcome.join and not outcome.join.shapes.empty:
        from subnat_gdi.report.page.shapes import shapes_block, with_unjoined

        places, place_of_shape = with_unjoined(places, outcome.join)
        found["shapes"] = shapes_block(outcome.join, place_of_shape, with_insets=with_insets)
    found["places"] = _places_block(outcome, places, entry, start, findings)
    for position, name in enumerate([*outcome.comparisons, *outcome.indices]):
        found[f"measure-{position}"] = measure_block(outcome, name)
    return found


def data_tags(owner: str, data: dict[str, str]) -> str:
    return "\n".join(
        f'<script type="application/octet-stream" data-for="{owner}" data-block="{name}">{text}</script>'
        for name, text in data.items()
    )


def _places(outcome: Outcome) -> pd.DataFrame:
    places = outcome.panel.places[["depth", "parent", "unit", "name"]].copy()
    places.loc[0, "name"] = outcome.language.say(naming.place_name(outcome, 0))
    return places


def _places_block(
    outcome: Outcome, places: pd.DataFrame, entry: str, start: dict[str, Any], findings: pd.DataFrame
) -> str:
    panel, sides, language = outcome.panel, outcome.study.sides, outcome.language
    counted_codes = [f"counted.{noun}" for noun in panel.nouns]
    parts = [_parts(outcome, row) for row in findings.itertuples()]
    block = Block(
        language=scripts.language_for(language, scripts.modules(entry).values(), counted_codes),
        title=outcome.study.title or "",
        start=start,
        levels=panel.levels,
        nouns=[language.phrase(f"plural.{noun}") for noun in panel.nouns],
        countedCodes=counted_codes,
        years=panel.years,
        groups=panel.groups,
        measures=[_overall(outcome, name) for name in [*outcome.comparisons, *outcome.indices]],
        sides={side: language.say(sides.label(side)) for side in SEXES},
        people={side: language.say(sides.people(side)) for side in SEXES},
        colours={"none": NO_DATA, "parity": PARITY, **_SIDE_COLOURS},
        credits=list(map(language.say, credits(outcome))),
        disclaimer=language.say(outcome.disclaimer),
        keys=places["unit"].tolist(),
        names=places["name"].where(places["name"] != places["unit"], "").tolist(),
        firstUnjoined=len(panel.places),
        designators=sorted({*DESIGNATORS, *CITY_WORDS, *LINKING_WORDS}),
        designatorEndings=DESIGNATOR_ENDINGS + CITY_ENDINGS,
        findings=[_finding(outcome, row, own) for row, own in zip(findings.itertuples(), parts, strict=True)],
    )
    for name in ("depth", "parent"):
        block.add(name, places[name], running=True)
    block.add("place", panel.place, running=True)
    for name in ("year", "group"):
        block.add(name, panel.cells[name].cat.codes)
    for position, row in enumerate(findings.itertuples()):
        block.add(f"marked_{position}", _marked(outcome, row, parts[position]), running=True)
    return block.text()


def _overall(outcome: Outcome, name: str) -> dict[str, Any]:
    """An indicator's overall figure, then its lowest and highest firm ones."""
    say, values = outcome.language.say, naming.values_of(outcome, name)
    nation, units = opening_cell(outcome, name), opening_units(outcome, name)
    comparison, has_total = outcome.comparisons.get(name), bool(np.isfinite(values[nation]))
    cells = [nation] if has_total else []
    if len(units):
        cells += dict.fromkeys(units[[values[units].argmin(), values[units].argmax()]].tolist())

    def point(cell: int) -> dict[str, Any]:
        position = comparison.band_position[cell] if comparison else 0
        side = comparison.indicator.behind(position) if comparison and position else ""
        return {
            "value": values[cell],
            "text": say(naming.value_words(outcome, name, cell)),
            "name": say(naming.place_name(outcome, outcome.panel.place[cell])),
            "colour": _SIDE_COLOURS.get(side, _NEUTRAL),
        }

    return {
        "key": name,
        "label": say(outcome.label(name)),
        "year": outcome.panel.cells["year"][nation],
        "points": list(map(point, cells)),
        "hasTotal": has_total,
        "band": comparison.band if comparison else None,
    }


def _parts(outcome: Outcome, row: Any) -> Array:
    """The cells that a finding's average is made of; none where its parts are the GDI's dimensions."""
    if row.verdict == "dimension_offset":
        return np.array([], dtype=int)
    split = next(s for s in outcome.panel.splits if s.across == row.across and row.cell in s.parents)
    return split.children[split.parents[split.slot] == row.cell]


def _finding(outcome: Outcome, row: Any, parts: Array) -> dict[str, Any]:
    panel = outcome.panel
    finding = {"indicator": row.indicator, "cell": row.cell, "across": row.across}
    finding["tested"] = row.evidence == TESTED
    if len(parts) and panel.place[parts[0]] == panel.place[row.cell]:
        finding["groupCells"] = parts.tolist()
    elif len(parts):
        finding["depth"] = int(panel.depth[parts[0]])
    return finding


def _marked(outcome: Outcome, row: Any, parts: Array) -> Array:
    """The parts on which a verdict rests."""
    units = outcome.findings.audit_units.get(row.indicator)
    if units is None:
        return parts[:0]
    own = units["cell"].to_numpy()[units["aggregate"].to_numpy() == row.cell]
    return np.sort(own[np.isin(own, parts, kind="table")])
