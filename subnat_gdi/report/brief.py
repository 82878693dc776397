"""A one-page brief on a state, for its own officials."""

import base64
import io
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from subnat_gdi.errors import InputError
from subnat_gdi.messages.terms import capitalised, ratio_text
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import story
from subnat_gdi.report.page.report import render
from subnat_gdi.text.choices import did_you_mean
from subnat_gdi.text.names import plain

# What fits on one page.
_INDICATORS, _FINDINGS, _UNITS = 6, 2, 5


def find_places(outcome: Outcome, wanted: str) -> list[int]:
    """The highest place of that key or name; "all" is every place of the top level."""
    places = outcome.panel.places
    found = places[
        (places["unit"].map(plain) == plain(wanted)) | (places["name"].map(plain) == plain(wanted))
    ]
    if found.empty and plain(wanted) == "all":
        return list(places.index[places["depth"] == 1])
    if found.empty:
        raise InputError(
            f'There is no place "{wanted}" to write a brief on. {did_you_mean(wanted, places["name"])}'
        )
    found = found[found["depth"] == found["depth"].min()]
    if len(found) > 1:
        raise InputError(
            f'Several places are called "{wanted}". Give its code, or ask for a brief on its parent.'
        )
    return list(found.index)


def brief(outcome: Outcome, place: int) -> str:
    if not outcome.comparisons:
        raise InputError("A brief needs a GPI or the GDI.")
    panel, ranked = outcome.panel, story.findings(outcome)
    own = ranked[panel.place[ranked["cell"].to_numpy(dtype=int)] == place]
    names = list(dict.fromkeys([*own.get("indicator", [])[:1], *outcome.comparisons]))
    lead, cell = names[0], story.opening_cell(outcome, names[0], place)
    inside = (panel.ancestors(panel.depth[cell])[panel.place] == place) & (panel.layer == panel.layer[cell])
    units = outcome.found("priorities", lead)
    units = (
        units[inside[units["cell"]] & units["outside_band"] & (units["cell"] != cell)]
        if units is not None
        else None
    )
    found = outcome.comparisons[lead]
    return render(
        "brief.html",
        outcome,
        name=panel.places["name"][place],
        rows=[_figures(outcome, name, place) for name in names[:_INDICATORS]],
        rows_left=len(names[_INDICATORS:]),
        findings=list(own["summary"][:_FINDINGS]) if len(own) else [],
        lead=outcome.label(lead),
        noun=panel.nouns[panel.unit_depth(inside)],
        units=[] if units is None else [_unit(outcome, row) for row in _widest(units).itertuples()],
        counts_people=found.indicator.counts_people,
        unsure=int((inside & found.units(panel) & ~found.usable).sum()),
        picture=_picture(outcome, lead, place, cell),
        styles=Markup((Path(__file__).parent / "templates" / "brief.css").read_text("utf-8")),
    )


def _widest(units: Any) -> Any:
    ratio = units["ratio_shrunk"].fillna(units["ratio"])
    return units.iloc[np.argsort(-np.abs((ratio - 1) / (ratio + 1)).to_numpy(), kind="stable")[:_UNITS]]


def _figures(outcome: Outcome, name: str, place: int) -> dict[str, str]:
    found, panel = outcome.comparisons[name], outcome.panel
    cell = story.opening_cell(outcome, name, place)
    row, year = found.frame.iloc[cell], panel.cells["year"][cell]
    unit = "%" if found.indicator.unit == "%" else ""
    digits = 0 if row["male"] >= 1000 else 1 if row["male"] >= 1 else 3
    gap = (
        "Parity"
        if found.side[cell] == 0
        else capitalised(f"{outcome.study.sides.people(found.indicator.behind(found.side[cell]))} behind")
    )
    return {
        "label": ", ".join(filter(None, [outcome.label(name), year])),
        **{
            side: "–" if np.isnan(row[side]) else f"{row[side]:,.{digits}f}{unit}"
            for side in ("female", "male")
        },
        "ratio": ratio_text(row["ratio"]),
        "interval": f"{ratio_text(row['low'])}–{ratio_text(row['high'])}" if np.isfinite(row["high"]) else "",
        "gap": gap if found.usable[cell] else capitalised(row["stability"]),
        "overall": ratio_text(found["ratio"][panel.find(np.array([0]), panel.layer[[cell]])[0]]),
    }


def _unit(outcome: Outcome, row: Any) -> dict[str, str]:
    return {
        "name": outcome.panel.places["name"][outcome.panel.place[row.cell]],
        "behind": capitalised(outcome.study.sides.people(row.disadvantaged)),
        "ratio": ratio_text(row.ratio),
        "rank": f"{row.rank:,.0f} of {row.ranked_among:,}",
        "shortfall": f"{row.shortfall:,.0f}" if np.isfinite(row.shortfall) else "–",
    }


def _picture(outcome: Outcome, name: str, place: int, cell: int) -> str:
    if not outcome.join:
        return ""
    from subnat_gdi.report.figures import maps as figures
    from subnat_gdi.report.figures.drawing import Canvas

    canvas, image = Canvas(outcome, place), io.BytesIO()
    if canvas.is_empty:
        return ""
    figures.save(
        figures.figure(outcome, canvas, [name], [outcome.panel.cells["year"][cell]], bare=True), image, "png"
    )
    return base64.b64encode(image.getvalue()).decode()
