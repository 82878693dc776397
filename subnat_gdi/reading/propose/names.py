"""What each label of a column of indicators stands for, and the names that a reader sees."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from subnat_gdi.concepts.subjects import named_concept
from subnat_gdi.concepts.titles import best_phrase
from subnat_gdi.concepts.wording import CODE, UNNAMED, is_abbreviated
from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.labels import without_code
from subnat_gdi.reading.cells.sides import pair_names, sides_by_heading
from subnat_gdi.reading.decision import Decision, likely
from subnat_gdi.reading.observations import POPULATION
from subnat_gdi.reading.propose.dimensions import are_twins
from subnat_gdi.reading.propose.measures import ONS_VALUE, is_input, is_of_a_place
from subnat_gdi.reading.propose.precision import precision_roles
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.read.across import split_period
from subnat_gdi.reading.read.measures import indicator_labels
from subnat_gdi.reading.sheet import firsts, numbered
from subnat_gdi.text.names import fold, indicator_key, slug

_LONGEST_CODEBOOK = 2000
_DEFINITION = re.compile(r" \([^()]{40,}\)$")
_LINKS = (
    "of|for|among|amongst|by|in|des|de|du|chez les|pour les|das|dos|da|do|de las|de los|del|delle|degli|der"
)
_DANGLING = re.compile(
    rf"[ _](?:{_LINKS})(?=$|[,;:)]| \(|[ _](?:{_LINKS}|aged?|âgée?s)[ _])|^(?:of|des?) (?=\w)"
)


def readable(name: str) -> str:
    """A name without the linking word that led to its word for a sex.

    >>> readable("Salaire moy. des"), readable("Literacy (% of)"), readable("Paro de las de 16 a 24")
    ('Salaire moy.', 'Literacy (%)', 'Paro de 16 a 24')
    """
    return _DANGLING.sub("", name) or name


def _unnumbered(names: set[str]) -> dict[str, str]:
    """Each name, without its number in a list where all are numbered in turn.

    >>> _unnumbered({"3 Jobless", "4 Rate"})["4 Rate"], _unnumbered({"15 Years", "65 Years"})["65 Years"]
    ('Rate', '65 Years')
    """
    found = {name: re.fullmatch(r"(\d{1,2})[.)]? +(\D.*)", name) for name in names}
    numbers = sorted(int(one[1]) for one in found.values() if one and one[2][0].isupper())
    is_a_list = len(numbers) == len(names) > 1 and numbers == list(range(numbers[0], numbers[-1] + 1))
    rests = {name: one[2] if one and is_a_list else name for name, one in found.items()}
    return rests if len(set(rests.values())) == len(rests) else {name: name for name in names}


def _first_rows(view: TableView, columns: list[str]) -> np.ndarray:
    return np.flatnonzero(view.sheet.has_figures)[
        firsts(numbered([view.profile.factors(x)[0] for x in columns]))
    ]


def propose_series(view: TableView) -> Iterator[Decision]:
    """A label may hold a sex, name a measure of precision, or be an input that a place has once."""
    recipe = view.recipe
    if not recipe.indicator or not view.is_open("series"):
        return
    columns = list(map(view.sheet.column, recipe.indicator))
    labels = indicator_labels(view.sheet, columns, _first_rows(view, columns))
    roles: dict[str, dict[str, Any]] = {label: {"indicator": without_code(label)} for label in labels}
    headings = list(recipe.columns) or view.table.stems.values()
    if (
        not recipe.sex
        and not recipe.in_sex
        and not sides_by_heading(headings, view.vocabulary, view.sheet.label)
    ):
        paired = pair_names(labels, view.vocabulary)
        roles |= {
            x: {"indicator": readable(without_code(stem)), "sex": side} for x, (side, stem) in paired.items()
        }
        roles |= {
            label: {"indicator": POPULATION, "sex": "total"} for label in labels if slug(label) == POPULATION
        }
    roles |= {x: {"indicator": slug(x), "sex": "total"} for x in labels if is_of_a_place(x, view)}
    precision = precision_roles(role["indicator"] for role in roles.values())
    roles = {label: role | precision.get(role["indicator"], {}) for label, role in roles.items()}
    lone = _of_one_side(view, columns, labels, roles)
    roles |= {label: roles[label] | {"field": "unused"} for label in lone}
    if lone:
        yield Decision({}, "proved", Message("layout.unpaired_names", at=view.at(), names=lone), warns=True)
    yield likely(None, series={label: role for label, role in roles.items() if role != {"indicator": label}})
    sexless = [label for label, role in roles.items() if label and "sex" not in role]
    if sexless and any(role.get("sex") == "female" for role in roles.values()):
        yield Decision(
            {}, "proved", Message("layout.unpaired_names", at=view.at(), names=sexless), warns=True
        )


def _of_one_side(
    view: TableView, columns: list[str], labels: list[str], roles: dict[str, dict[str, Any]]
) -> list[str]:
    """Beside indicators of both sexes, those that only one sex has, such as a fertility rate."""
    recipe = view.recipe
    if not recipe.sex or view.study.is_one_of_several:
        return []
    kind = numbered([view.profile.factors(name)[0] for name in columns])
    codes, texts = view.profile.factors(view.sheet.column(recipe.sex))
    sides: dict[str, set[str]] = defaultdict(set)
    for side in ("female", "male"):
        is_of_it = np.isin(list(map(fold, texts)), list(map(fold, getattr(recipe, side))))[codes]
        for at in np.unique(kind[is_of_it]):
            sides[indicator_key(roles[labels[at]]["indicator"])].add(side)
    counts = {label: len(sides[indicator_key(role["indicator"])]) for label, role in roles.items()}
    lone = [x for x in labels if counts[x] == 1 and "sex" not in roles[x] and not is_input(x, view)]
    return lone if 2 in counts.values() else []


def propose_names(view: TableView) -> Iterator[Decision]:
    """Make the measures' names whole, and keep each indicator's codes and its names in other columns."""
    recipe, others = view.recipe, defaultdict[str, dict[str, None]](dict)
    if not view.is_open("also_called") or recipe.columns:
        return
    used = {one.indicator for one in recipe.measures}
    whole = {name: readable(bare) for name, bare in _unnumbered(used).items() if readable(bare) not in used}
    if len(set(whole.values())) == len(whole) and whole and not recipe.indicator:
        renamed = [
            x.model_copy(update={"indicator": whole.get(x.indicator, x.indicator)}) for x in recipe.measures
        ]
        yield likely(None, measures=renamed)
        others.update({new: {old: None} for old, new in whole.items()})
    coded = (one.column for one in recipe.measures if ONS_VALUE.fullmatch(one.column))
    others[UNNAMED] |= dict.fromkeys(() if recipe.indicator else coded)
    part = view.sheet.parts[0]
    for one in (one for one in recipe.measures if recipe.code_row and one.field == "value" and not one.sex):
        if one.column in part.positions:
            others[one.indicator][part.grid.cells.at[recipe.code_row, part.positions[one.column]]] = None
    for code, meaning in _codebook(view, {one.indicator for one in view.recipe.measures}).items():
        others[code][meaning] = None
    for one in view.recipe.measures:
        if whole_words := _unabbreviated(one.indicator, view.sheet.columns):
            others[one.indicator][whole_words] = None
    if recipe.indicator and (heading := _heading_of_the_figures(view)):
        for label, _ in _other_labels(view):
            name = recipe.series[label].indicator if label in recipe.series else label
            others[name][f"{heading}, {name}"] = None
    for label, name in _other_labels(view):
        role = recipe.series.get(label)
        if not role or role.field == "value":
            others[role.indicator if role else label][name] = None
    also = {name: [x for x in own if x and x != name] for name, own in others.items()}
    yield likely(None, also_called={name: own for name, own in also.items() if own})


def _unabbreviated(name: str, headings: list[str]) -> str:
    """Another heading that spells out, word for word, a name whose words are cut short.

    >>> _unabbreviated("Salaire hor. moy.", ["Salaire hor. moy. 2021", "Salaire horaire moyen 2021"])
    'Salaire horaire moyen'
    """
    if not is_abbreviated(name):
        return ""
    whole = re.compile(re.sub(r"(?<=[^\W\d]{2})\\\.", r"[^\\W\\d]+", re.escape(name)))
    found = set(filter(whole.fullmatch, (split_period(heading)[1] for heading in headings)))
    return found.pop() if len(found) == 1 else ""


def _heading_of_the_figures(view: TableView) -> str:
    """A lone heading, such as "Pay", that gave way to the rows' labels and still tells what they are of."""
    columns = {one.column for one in view.recipe.measures if one.field == "value" and not one.indicator}
    heading = columns.pop() if len(columns) == 1 else ""
    return heading if heading and named_concept(best_phrase(heading)) else ""


def _codebook(view: TableView, names: set[str]) -> dict[str, str]:
    """What another sheet says that each code stands for: its column with the most different phrases."""
    codes, found = [name for name in names if CODE.fullmatch(name)], dict[str, str]()
    read = [part.grid.sheet for part in view.sheet.parts]
    for grid in view.steps.every_sheet() if len(codes) > 1 and read[0] else ():
        if grid.sheet not in read and len(grid.cells) <= _LONGEST_CODEBOOK:
            rows = grid.cells[grid.cells.isin(codes).sum(axis=1) == 1].to_numpy().tolist()
            columns = zip(*rows, strict=True)
            meanings = max(columns, key=lambda texts: len({x for x in texts if " " in x}), default=())
            for row, meaning in zip(rows, meanings, strict=True):
                found.setdefault(next(text for text in row if text in codes), _DEFINITION.sub("", meaning))
    return {code: meaning for code, meaning in found.items() if " " in meaning}


def _other_labels(view: TableView) -> Iterator[tuple[str, str]]:
    profile, recipe = view.profile, view.recipe
    columns = list(map(view.sheet.column, recipe.indicator))
    if not columns:
        return
    rows = _first_rows(view, columns)
    labels = indicator_labels(view.sheet, columns, rows)
    paired = pair_names([label for label in labels if label in recipe.series], view.vocabulary)
    yield from ((label, paired[label][1] if label in paired else label) for label in labels)
    keys = set(map(view.sheet.find, recipe.key_columns))
    for twin in (x for x in profile.stubs if len(columns) == 1 and x not in keys):
        if are_twins(profile, columns[0], twin, []):
            yield from zip(labels, indicator_labels(view.sheet, [twin], rows), strict=True)
