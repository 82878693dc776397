"""The changes to a table's keys that give a column or a row another role, and keep every other role."""

from typing import Any

from subnat_gdi.drafting.roles import KEYS_OF_ROLES, Roles, named_by
from subnat_gdi.reading.cells.sexes import Vocabulary
from subnat_gdi.reading.cells.sides import side_in
from subnat_gdi.reading.read.listing import level_names
from subnat_gdi.sources.grid import Grid
from subnat_gdi.study.tables import ColumnRole

# New values of a table's keys. None unsets one, and `...` stands for what the user types.
Keys = dict[str, Any]
_OTHER = {"female": "male", "male": "female"}
_LARGER_PLACES = "parent"


def _plain(measures: list[ColumnRole]) -> list[Keys]:
    return [measure.model_dump(exclude_defaults=True) for measure in measures]


def _measures(measures: list[Keys]) -> Keys:
    return {"measures": measures, "columns": None}


def _toggled(values: list[Any], value: Any) -> list[Any]:
    return [other for other in values if other != value] if value in values else [*values, value]


def _released(roles: Roles, name: str) -> Keys:
    """The column with no role. An empty value is stated, so that detection does not give the role back."""
    recipe, keys = roles.recipe, dict[str, Any]()
    for key in (*KEYS_OF_ROLES.values(), "ignore"):
        if name in (names := named_by(recipe, key)):
            keys[key] = _toggled(names, name) if isinstance(getattr(recipe, key), list) else ""
    if "sex" in keys:
        keys |= dict.fromkeys(["female", "male", "both"])
    if keys.get("unit") == "":
        keys |= dict.fromkeys(["national", "totals", "sections", "not_places", "places"])
    if name in recipe.beside:
        keys["beside"] = {other: kind for other, kind in recipe.beside.items() if other != name}
    return keys


def _others(roles: Roles, name: str) -> list[ColumnRole]:
    own = roles.measure(name)
    return [measure for measure in roles.recipe.measures if not own or measure.column != own.column]


def as_labels(roles: Roles, name: str, role: str) -> Keys:
    """The column as one of `KEYS_OF_ROLES`."""
    key, keys = KEYS_OF_ROLES[role], _released(roles, name)
    current = keys.get(key, getattr(roles.recipe, key))
    keys[key] = [*current, name] if isinstance(current, list) else name
    if key == "parents" and roles.sheet is not None and name in roles.sheet.columns:
        # The column with the fewest labels is the outermost.
        keys[key].sort(key=lambda column: len(roles.labels(column)))
    if roles.measure(name) and "measures" in _stated(roles):
        keys |= _measures(_plain(_others(roles, name)))
    return keys


def _stated(roles: Roles) -> set[str]:
    return {key for one in roles.reading.decisions if one.standing == "stated" for key in one.changes}


def as_unused(roles: Roles, name: str) -> Keys:
    return _released(roles, name) | {"ignore": list(dict.fromkeys([*roles.recipe.ignore, name]))}


def as_figures(roles: Roles, name: str, sex: str | None) -> Keys:
    """The column as one sex's figures or, with None, as figures whose rows say the sex.

    It takes the indicator of a column that lacks its partner, and else keeps its own or its heading's.
    """
    own, others, stem = roles.measure(name), _others(roles, name), roles.stems.get(name, name)
    sided = {(one.indicator, one.sex) for one in others}
    waiting = [x for x, side in sided if side == _OTHER.get(sex or "", "") and (x, sex) not in sided]
    heading = "" if roles.recipe.indicator else side_in(stem, Vocabulary())[1] or stem
    indicator = own.indicator if own else heading
    if indicator not in waiting and len(waiting) == 1:
        indicator = waiting[0]
    measure = (own or ColumnRole(column=stem)).model_copy(update={"indicator": indicator, "sex": sex})
    return _released(roles, name) | _measures(_plain([*others, measure]))


def with_measure(roles: Roles, name: str, **changes: Any) -> Keys:
    """A column of figures with another indicator or field."""
    own = roles.measure(name)
    measures = zip(roles.recipe.measures, _plain(roles.recipe.measures), strict=True)
    return _measures([plain | changes if one is own else plain for one, plain in measures])


def renaming(roles: Roles, indicator: str) -> Keys:
    """Each column of an indicator under the name that the user types."""
    measures = _plain(roles.recipe.measures)
    named = [x | {"indicator": ...} if x.get("indicator", "") == indicator else x for x in measures]
    return _measures(named)


def layouts_of_column(roles: Roles, name: str) -> dict[str, tuple[bool, Keys]]:
    """The ways in which a column's labels may be laid out: whether each holds, and how to switch it."""
    recipe, is_blocks = roles.recipe, roles.recipe.blocks == name
    return {
        "fill_down": (name in recipe.fill_down, {"fill_down": _toggled(recipe.fill_down, name)}),
        "blocks": (is_blocks, {"blocks": "" if is_blocks else name, "block_rows": None}),
        "unpack": (name in recipe.unpack, {"unpack": _toggled(recipe.unpack, name)}),
    }


def edges(roles: Roles, kind: str, number: int) -> dict[str, tuple[bool, Keys]]:
    """Whether the table starts or ends at this "row" or "column", and how to switch that."""
    is_edge = {key: getattr(roles.recipe, key) == number for key in (f"first_{kind}", f"last_{kind}")}
    return {key: (is_on, {key: None if is_on else number}) for key, is_on in is_edge.items()}


def layouts_of_row(roles: Roles, grid: Grid, row: int) -> dict[str, tuple[bool, Keys]]:
    """Whether a row is a heading, is left out, or names the places across, and how to switch each."""
    recipe, found = roles.recipe, dict[str, tuple[bool, Keys]]()
    if not grid.has_names and (row in recipe.header_rows or any(grid.cells.loc[row])):
        header = recipe.header_rows
        is_near = any(abs(row - other) <= 3 for other in header)
        rows = sorted(_toggled(header, row)) if is_near else [row]
        across = {} if recipe.places_across in (None, *rows) else {"places_across": None}
        found["header"] = row in header, {"header_rows": rows, "first_row": None, **across}
    if row in recipe.header_rows:
        is_across = recipe.places_across == row
        found["places_across"] = is_across, {"places_across": 0 if is_across else row, "unit": None}
        return found
    found["skip"] = row in recipe.skip_rows, {"skip_rows": sorted(_toggled(recipe.skip_rows, row))}
    return found | edges(roles, "row", row)


def roles_of_place(roles: Roles, place: int) -> dict[str, Keys]:
    """The changes that make a listed place an ordinary one, the nation, a larger place, or no place."""
    assert roles.arrangement is not None
    recipe, names = roles.recipe, roles.arrangement.listing.names
    label = names.naming([place])[0]

    def without(labels: list[str]) -> list[str]:
        return [other for other in labels if place not in names.bearing(other)]

    lists = {key: without(getattr(recipe, key)) for key in ("totals", "not_places", "places")}
    sections = {level: rest for level, labels in recipe.sections.items() if (rest := without(labels))}
    free: Keys = {key: own for key, own in lists.items() if own != getattr(recipe, key)}
    if sections != recipe.sections:
        free |= {"sections": sections, "members": recipe.members}
    if recipe.national and not without([recipe.national]):
        free["national"] = ""
    level = next(reversed(recipe.sections), _LARGER_PLACES)
    larger = free | {"sections": sections | {level: [*sections.get(level, []), label]}}
    found = {
        "data": free | {"places": [*lists["places"], label]},
        "nation": free | {"national": label},
        "below": larger | {"members": "below"},
        "above": larger | {"members": "above"},
        "ignored": free | {"not_places": [*lists["not_places"], label]},
    }
    if by_code := _sections_by_code(roles, place):
        found["code"] = free | {"sections": by_code, "members": "code"}
    # With no column of parents, a total could only be the nation's.
    return found | ({"total": free | {"totals": [*lists["totals"], label]}} if recipe.parents else {})


def _sections_by_code(roles: Roles, place: int) -> dict[str, list[str]]:
    """If other codes begin with a place's, all the codes of its length are one level of larger places."""
    assert roles.arrangement is not None
    recipe, codes = roles.recipe, roles.arrangement.listing.names.labels.tolist()
    own = codes[place]
    if " " in own or not any(code != own and code.startswith(own) for code in codes):
        return {}
    stated = recipe.sections.values() if recipe.members == "code" else ()
    lengths = sorted({len(own), *(len(labels[0]) for labels in stated)})
    levels = zip(level_names(len(lengths) + 1), lengths, strict=False)
    return {level: [code for code in dict.fromkeys(codes) if len(code) == size] for level, size in levels}
