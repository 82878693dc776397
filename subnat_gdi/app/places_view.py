"""The step that joins places to polygons: a map of what joined, and what is left to pair."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from subnat_gdi.app.outlines import draw
from subnat_gdi.app.state import PlacesView, Polygon, Splits, Unjoined
from subnat_gdi.export.writer import suggested_aliases
from subnat_gdi.geography.join import Join
from subnat_gdi.geography.offer import boundary_offer
from subnat_gdi.messages import Message, Remedy, Words
from subnat_gdi.messages.terms import counted
from subnat_gdi.outcome import Outcome
from subnat_gdi.panel.model import Panel
from subnat_gdi.study import Study

WITHOUT_MAP = Remedy(
    Message("app.places.no_boundaries"),
    dict.fromkeys(["boundaries", "clusters", "output.figures", "output.gis"]),
)
_MOST_DRAWN = 5_000


def places_view(study: Study, outcome: Outcome | None, problems: tuple[Words, ...]) -> PlacesView:
    """`problems` are those of the boundaries; the outcome was then made without them."""
    view = PlacesView(Message("app.places.no_map"), problems, (WITHOUT_MAP,) if study.boundaries else ())
    if outcome is None:
        return view
    drafted = suggested_aliases(outcome)
    suggestions = drafted[drafted["score"].notna()].drop(columns="score").to_dict("records")
    view = replace(view, splits=_splits(outcome), suggestions=tuple(suggestions))
    if outcome.join:
        view = _with_join(view, outcome.join, outcome.panel)
        if not view.unjoined and outcome.join.depth == len(outcome.panel.levels) - 1:
            return view
    return _with_offers(view, study, outcome.panel)


def _with_offers(view: PlacesView, study: Study, panel: Panel) -> PlacesView:
    """Other boundaries to take, unless the user's own file has joined."""
    if study.boundaries and isinstance(study.boundaries.path, Path) and not view.problems:
        return view
    offer = boundary_offer(panel)
    if offer is None:
        return view
    current = str(study.boundaries.path) if study.boundaries else ""
    others = [_alone(remedy) for remedy in offer.remedies if current not in dict(remedy.changes).values()]
    return replace(view, offers=(*others, *view.offers))


def _alone(remedy: Remedy) -> Remedy:
    """The remedy's boundaries, with none of the settings that were for the earlier ones."""
    return Remedy(remedy.label, {"boundaries": {path[-1]: value for path, value in remedy.changes}})


def _splits(outcome: Outcome) -> Splits | None:
    draft = outcome.findings.crosswalk_draft
    tables = [number for number, table in enumerate(outcome.study.table) if table.crosswalk is None]
    if draft is None or draft.empty or not tables:
        return None
    return Splits(tuple(draft.to_dict("records")), tuple(tables))


def _with_join(view: PlacesView, join: Join, panel: Panel) -> PlacesView:
    shapes = join.shapes.sort_values("joined", kind="stable", ignore_index=True)
    drawing = draw(shapes["geometry"].to_numpy()[:_MOST_DRAWN])
    polygons = []
    for shape in shapes[: max(_MOST_DRAWN, (~shapes["joined"]).sum())].itertuples():
        if shape.joined:
            polygons.append(Polygon(shape.Index, panel.places["name"][shape.place]))
        else:
            polygons.append(_free_polygon(shape.Index, join.rows.loc[shape.row]))
    unjoined = _unjoined(join, panel, view.suggestions)
    joined = int(shapes["joined"].sum())
    total = counted(joined + len(unjoined), panel.nouns[join.depth])
    summary = Message("app.places.summary", joined=joined, total=total)
    return replace(view, summary=summary, drawing=drawing, polygons=tuple(polygons), unjoined=unjoined)


def _free_polygon(number: int, row: pd.Series) -> Polygon:
    alias = {
        "boundary_name": row["boundary_unit"],
        "boundary_parent": row["boundary_parent"],
        "boundary_id": row["boundary_id"],
    }
    label = _within(
        row["boundary_name"] or row["boundary_unit"], row["boundary_parent"] or row["boundary_id"]
    )
    return Polygon(number, label, alias)


def _within(name: str, parent: str) -> Words:
    return Message("app.places.within", name=name, parent=parent) if parent else name


def _unjoined(join: Join, panel: Panel, suggestions: tuple[dict[str, str], ...]) -> tuple[Unjoined, ...]:
    by_place = {(row["name"], row["parent"]): n for n, row in enumerate(suggestions) if row["boundary_name"]}
    above = panel.places[panel.places["depth"] == join.depth - 1]
    parent_names = dict(zip(above["unit"], above["name"], strict=True))
    places = []
    for row in join.unjoined_units.itertuples():
        parent = parent_names.get(row.parent, row.parent) if row.parent else ""
        suggestion = by_place.get((row.name, parent), by_place.get((row.unit, parent)))
        alias = {"name": row.unit, "parent": row.parent}
        places.append(Unjoined(_within(row.name, parent), alias, row.note, suggestion))
    return tuple(places)
