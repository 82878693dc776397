"""Joins places to polygons and to each other: a map of what joined, what is left, and what was confirmed."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from subnat_gdi.app.controls import Control, Input, at_once, button, choice, ticks
from subnat_gdi.app.examination import Examination
from subnat_gdi.app.screens.notices import answer
from subnat_gdi.app.screens.outlines import draw
from subnat_gdi.app.screens.where import Where
from subnat_gdi.drafting.aliases import Row, as_pairs, confirmed_pairs
from subnat_gdi.drafting.changes import WITHOUT_MAP
from subnat_gdi.export.writer import suggested_aliases
from subnat_gdi.geography.join import Join
from subnat_gdi.geography.offer import boundary_offer
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted
from subnat_gdi.outcome import Outcome
from subnat_gdi.stages import kept

_MOST_DRAWN, _MOST_LISTED = 5_000, 200
# From this score, two names differ by about one letter in ten. One that only holds the other scores less.
_SURE = 90


@dataclass(frozen=True)
class ListedPlace:
    """A place in a list. `choosing` is the screen on which its polygon is chosen."""

    label: Words
    place: Row
    note: Words = ""
    controls: tuple[Control, ...] = ()
    choosing: Where | None = None


def view(found: Examination, where: Where) -> dict[str, Any]:
    outcome = found.outcome
    if not outcome:
        return {}
    drafted = suggested_aliases(outcome)
    drafted = drafted[drafted["score"].notna()]
    # A name that may be another table's place has that place's polygon, if it is.
    is_twin = drafted["same_as"] != ""
    drafted = drafted[is_twin | ~drafted["name"].isin(drafted["name"][is_twin])]
    suggested, confirmed = as_pairs(drafted), confirmed_pairs(outcome.study)
    # No name can tell which of two namesakes is meant.
    sure = as_pairs(drafted[(drafted["score"] >= _SURE) & (drafted["boundary_id"] == "")])
    join = outcome.join
    unjoined = _unjoined(outcome, join, suggested) if join else []
    offered = [control.content["pairs"][0] for entry in unjoined for control in entry.controls]
    pairs = [_confirmed(n, row, bool(join)) for n, row in enumerate(confirmed)]
    shown = {
        "summary": Message("app.places.no_map"),
        "accepting": _accepting(sure, suggested),
        "near": [
            ListedPlace(_label(row), row, controls=(_accept(row),)) for row in suggested if row not in offered
        ],
        "unjoined": unjoined[:_MOST_LISTED],
        "lacking": len(unjoined),
        "confirmed": pairs,
        "same": _same_place(outcome) if len(found.readings) > 1 else None,
        "splits": _splits(outcome),
        "unchanged": _unchanged(outcome),
        "offers": _offers(found, outcome, bool(unjoined)),
    }
    if not join:
        return shown
    joined = int(join.shapes["joined"].sum())
    total = counted(joined + len(unjoined), outcome.panel.nouns[join.depth])
    shown["summary"] = Message("app.places.summary", joined=joined, total=total)
    return shown | _map(outcome, join, next((x for x in [*unjoined, *pairs] if x.choosing == where), None))


def _within(name: str, parent: str) -> Words:
    return Message("app.places.within", name=name, parent=parent) if parent else name


def _label(row: Row) -> Words:
    return _within(row["name"], row["parent"])


def _pairing(label: Words, rows: list[Row]) -> Control:
    return Control(label, {"pairs": rows}, action="pair")


def _accept(row: Row) -> Control:
    return _pairing(Message("app.places.accept", name=row["boundary_name"] or row["same_as"]), [row])


def _accepting(sure: list[Row], suggested: list[Row]) -> list[Control]:
    found = (
        [_pairing(Message("app.places.accept_sure", count=len(sure)), sure).called("accept-sure")]
        if sure
        else []
    )
    if len(suggested) > max(len(sure), 1):
        found.append(
            _pairing(Message("app.places.accept_all", count=len(suggested)), suggested).called("accept-all")
        )
    return found


def _unjoined(outcome: Outcome, join: Join, suggested: list[Row]) -> list[ListedPlace]:
    by_place = {(row["name"], row["parent"]): row for row in suggested if row["boundary_name"]}
    above = outcome.panel.places[outcome.panel.places["depth"] == join.depth - 1]
    parent_names, entries = dict(zip(above["unit"], above["name"], strict=True)), []
    for number, row in enumerate(join.unjoined_units.itertuples()):
        parent = parent_names.get(row.parent, row.parent) if row.parent else ""
        likely = by_place.get((row.name, parent), by_place.get((row.unit, parent)))
        place, accept = {"name": row.unit, "parent": row.parent}, (_accept(likely),) if likely else ()
        entries.append(
            ListedPlace(_within(row.name, parent), place, row.note, accept, Where("places").but(place=number))
        )
    return entries


def _confirmed(number: int, row: Row, has_map: bool) -> ListedPlace:
    undo = Control(Message("app.places.unpair"), {"pairs": [], "undone": row}, action="pair")
    other = _within(row["boundary_name"], row["boundary_parent"]) if row["boundary_name"] else row["same_as"]
    choosing = Where("places").but(pair=number) if has_map and row["boundary_name"] else None
    place = {"name": row["name"], "parent": row["parent"]}
    return ListedPlace(_label(row), place, Message("app.places.paired", other=other), (undo,), choosing)


def _map(outcome: Outcome, join: Join, chosen: ListedPlace | None) -> dict[str, Any]:
    """Each polygon's label, and for one that is free its position in the list that a place chooses from."""
    shapes, names = join.shapes, outcome.panel.places["name"]
    if len(shapes) > _MOST_DRAWN:
        shapes = shapes.sort_values("joined", kind="stable")
    free = {n: _free_polygon(join.rows.loc[row]) for n, row in shapes["row"][~shapes["joined"]].items()}
    order = {n: position for position, n in enumerate(sorted(free, key=lambda n: str(free[n][1])))}
    geometry = shapes["geometry"].to_numpy()[:_MOST_DRAWN]
    polygons = [
        (free[n][1], order[n]) if n in free else (names[place], None)
        for n, place in shapes["place"][:_MOST_DRAWN].items()
    ]
    shown = {
        "drawing": kept("outlines", geometry, lambda _: draw(geometry)),
        "polygons": polygons,
        "has_free": bool(free),
    }
    if not chosen:
        return shown
    listed = choice(Message("app.places.polygon_of", name=chosen.label), (free[n] for n in order))
    pairing = Control("", {"pairs": [...], "place": chosen.place}, (listed,), "pair")
    return shown | {"choosing": pairing.called("polygon", then="places")}


def _free_polygon(row: pd.Series) -> tuple[Row, Words]:
    cells = {
        "boundary_name": row["boundary_unit"],
        "boundary_parent": row["boundary_parent"],
        "boundary_id": row["boundary_id"],
    }
    return cells, _within(
        row["boundary_name"] or row["boundary_unit"], row["boundary_parent"] or row["boundary_id"]
    )


def _same_place(outcome: Outcome) -> Control | None:
    """For two tables' names that are too unlike to be suggested."""
    names = sorted(set(outcome.panel.places["name"][1:]))
    if len(names) > _MOST_DRAWN:
        return None
    inputs = tuple(
        choice(Message(f"app.places.{key}"), ((x, x) for x in names)) for key in ("this_name", "same_as")
    )
    content = {"pairs": [{"name": ..., "same_as": ...}]}
    return Control(Message("app.places.make_one"), content, inputs, "pair", "same-place")


def _splits(outcome: Outcome) -> Control | None:
    draft = outcome.findings.crosswalk_draft
    if draft is None or draft.empty or all(table.crosswalk for table in outcome.study.table):
        return None
    links = draft.astype("str").fillna("").to_dict("records")
    said = (
        Message("app.places.link", part=x["from_name"], whole=x["to_name"], year=x["year"]) for x in links
    )
    listed = Input("ticks", Message("app.places.splits_intro"), links, tuple(zip(links, said, strict=True)))
    return Control(Message("app.places.confirm"), {"links": ...}, (listed,), "splits", "splits")


def _unchanged(outcome: Outcome) -> Control | None:
    same = outcome.study.change.same_territory
    told = [x for x in outcome.notes.warnings if isinstance(x, Message) and x.code == "territory.changed"]
    names = sorted({*same, *(name for warning in told for name in warning.values["names"])})
    listed = ticks(Message("app.places.unchanged"), names, same)
    return at_once("unchanged", {"change.same_territory": ...}, listed) if names else None


def _offers(found: Examination, outcome: Outcome, is_lacking: bool) -> list[Control]:
    """Other boundaries to take, unless the user's own file has joined or the map is whole."""
    boundaries, join, offers = found.study.boundaries, outcome.join, []
    is_own = boundaries and isinstance(boundaries.path, Path)
    is_settled = join and (is_own or (not is_lacking and join.depth == len(outcome.panel.levels) - 1))
    if not is_settled and (offer := boundary_offer(outcome.panel)):
        current = boundaries.path if boundaries else ""
        others = [remedy for remedy in offer.remedies if current not in dict(remedy.changes).values()]
        offers = list(filter(None, (answer(found, remedy) for remedy in others)))
    return (
        [*offers, replace(button(Message("app.leave_out.map"), WITHOUT_MAP), name="no-map")]
        if boundaries
        else offers
    )
