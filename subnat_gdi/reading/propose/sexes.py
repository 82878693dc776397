"""Where a table says which sex a figure is of."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePath

from subnat_gdi.concepts.recognition import names_a_ratio
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.messages.terms import Sides
from subnat_gdi.reading.cells.labels import is_total, names_a_sex, says, sex_codes
from subnat_gdi.reading.cells.sexes import SEX_COLUMNS, TOTAL_WORDS, Vocabulary
from subnat_gdi.reading.cells.sides import pair_names, side_in, sides_by_heading
from subnat_gdi.reading.decision import Decision, doubtful, likely, proved
from subnat_gdi.reading.propose.measures import is_input
from subnat_gdi.reading.propose.place_evidence import is_list_of_places
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.read.across import split_period
from subnat_gdi.reading.read.wordings import titles_of
from subnat_gdi.reading.recipe import remedy
from subnat_gdi.text.names import fold, slug
from subnat_gdi.text.vocabulary import means, mentions

NO_SEXES = "layout.no_sexes"
_MOST_CATEGORIES, _MOST_NAMES = 12, 3000
_NO_THEN_YES = (("0", "1"), ("false", "true"), ("no", "yes"))
_INITIAL_AT_EDGE = re.compile(r"(?<![^_])[fmh]|[fmh](?![a-z])", re.IGNORECASE)


def propose_compared_groups(view: TableView) -> Iterator[Decision]:
    if view.study.compare and not view.recipe.female:
        yield Decision(dict(zip(("female", "male"), view.study.compare, strict=True)), "stated")


def propose_sexes(view: TableView) -> Iterator[Decision]:
    """The first that applies:

    1. a heading explains its column's codes;
    2. the headings come in pairs, and no column is headed "sex";
    3. a column holds both sexes;
    4. the sexes are inside the indicators' names, or inside codes;
    5. the file is one of several, and its name or title gives its sex;
    6. the figures are themselves ratios of the sexes.
    """
    recipe, profile, vocabulary = view.recipe, view.profile, view.vocabulary
    if recipe.sex or recipe.in_sex or any(one.sex in ("female", "male") for one in recipe.measures):
        return
    if not vocabulary.female and (decision := _codes_in_a_heading(view)):
        yield decision
        return
    named = next((x for x in view.sheet.columns if slug(x) in SEX_COLUMNS or says(x, "sex")), None)
    # In a cross-table, the corner cell may say what the columns are, and stand over the places.
    if vocabulary.female or (named and _lists_something_else(profile.labels(named).tolist())):
        named = None
    headings = list(recipe.columns) or list(view.table.stems.values())
    in_headings = any(sides_by_heading(headings, own, view.sheet.label) for own in {vocabulary, Vocabulary()})
    if in_headings and not named and not vocabulary.female:
        return
    taken = {view.sheet.find(name) for name in (recipe.unit, *recipe.groups, *recipe.ignore)}
    possible = [x for x in (view.sheet.columns if vocabulary.female else profile.stubs) if x not in taken]
    holding = [name for name in possible if _holds_both_sides(view, name)] if view.is_open("sex") else []
    # Lone letters may as well be places or grades.
    holding.sort(key=lambda x: (x != named, len(profile.labels(x)), -max(map(len, profile.labels(x)))))
    if found := next(iter(holding), None if in_headings or not view.is_open("sex") else named):
        evidence = Message("layout.sex_column", at=view.at(), column=found)
        yield proved(evidence, sex=found, label_columns=_with_label(view, found))
    elif not recipe.columns and not sides_by_heading(headings, vocabulary, view.sheet.label):
        yield from _hidden_sexes(view, [name for name in possible if name in profile.stubs])


def _with_label(view: TableView, name: str) -> list[str]:
    labels = view.recipe.label_columns
    return labels if name in view.sheet.labels else [x for x in view.sheet.columns if x in {*labels, name}]


def _lists_something_else(labels: list[str]) -> bool:
    return not any(map(names_a_sex, labels[:50])) and (
        len(labels) > _MOST_CATEGORIES or is_list_of_places(labels)
    )


def _sides_of(view: TableView, column: str, *, is_named: bool) -> dict[str, str]:
    """The side of each label of a column. In a column that is named as the sexes', any initials count."""
    vocabulary, labels = view.vocabulary, view.profile.labels(column)
    forms = {label: vocabulary.label_of(label) for label in labels}
    assign = vocabulary.assign_column if is_named else vocabulary.assign
    side_of = dict.fromkeys([*TOTAL_WORDS, ""], "total") | assign(forms.values(), view.sheet.label)
    return {label: side_of.get(form, "total" if is_total(label) else "") for label, form in forms.items()}


def _holds_both_sides(view: TableView, name: str) -> bool:
    if len(view.profile.labels(name)) > (50 if view.vocabulary.female else _MOST_CATEGORIES):
        return False
    return {"female", "male"} <= set(_sides_of(view, name, is_named=says(name, "sex")).values())


def propose_labels_of_sexes(view: TableView) -> Iterator[Decision]:
    """Spell out, as the column has them, the labels that the usual words or the study's own stand for."""
    recipe = view.recipe
    if not recipe.sex:
        return
    column = view.sheet.column(recipe.sex)
    labels = view.profile.labels(column).tolist()
    stated = {fold(x): side for side in ("both", "female", "male") for x in getattr(recipe, side)}
    sides = {x: stated.get(fold(x), side) for x, side in _sides_of(view, column, is_named=True).items()}
    found = {side: [x for x in labels if sides[x] == side] for side in ("female", "male")}
    if not all(found.values()):
        remedies = [*_which_is_which(labels, None), _own_words()]
        raise InputError(Message("layout.which_sex", at=view.at(column), labels=labels, remedies=remedies))
    found["both"] = recipe.both or [label for label in labels if sides[label] == "total"]
    yield proved(
        None, **{key: own for key, own in found.items() if not set(own) <= set(getattr(recipe, key))}
    )


def _codes_in_a_heading(view: TableView) -> Decision | None:
    sexed = list(filter(names_a_sex, view.sheet.columns))
    for name in sexed:
        if codes := sex_codes(name) or (len(sexed) == 1 and _yes_and_no(view, name)):
            evidence = Message(
                "layout.sex_codes", at=view.at(name), female=codes["female"], male=codes["male"]
            )
            return proved(evidence, sex=name, label_columns=_with_label(view, name), **codes)
    return None


def _yes_and_no(view: TableView, name: str) -> dict[str, str]:
    """The codes of a column such as "female" or "is_male", which only says yes or no."""
    labels, word = sorted(view.profile.labels(name)[:3], key=str.lower), re.sub(r"(?i)^is[ _]", "", name)
    if tuple(map(str.lower, labels)) not in _NO_THEN_YES or not means(word, "female", "male"):
        return {}
    return dict(zip(("male", "female") if means(word, "female") else ("female", "male"), labels, strict=True))


def _hidden_sexes(view: TableView, possible: list[str]) -> Iterator[Decision]:
    profile, recipe = view.profile, view.recipe
    for name in (name for name in possible if len(profile.labels(name)) <= _MOST_NAMES):
        if pair_names(profile.labels(name).tolist(), view.vocabulary):
            named = list(dict.fromkeys([*map(view.sheet.column, recipe.indicator), name]))
            yield proved(Message("layout.sexed_names", at=view.at(), column=name), indicator=named)
            return
    if pairs := _coded_pairs([name for name in view.table.stems if not split_period(name)[0]]):
        yield doubtful(Message("layout.sexed_codes", at=view.at(), columns=pairs.values()), columns=pairs)
    elif view.study.is_one_of_several and (side := _side_of_file(view)):
        yield likely(
            Message("layout.one_sex", at=view.at(), side=Sides(*view.study.compare or ()).label(side)),
            in_sex=side,
        )
    elif _is_of_ratios(view):
        yield proved(Message("reading.ratios_alone", at=view.at()), in_sex="total")
    elif not recipe.measures and not has_inputs_alone(view):
        raise no_sexes(view)


def has_inputs_alone(view: TableView) -> bool:
    """A table of a study's several may give only what a place has once, such as its population."""
    labels = [x for name in view.profile.stubs for x in view.profile.labels(name)[:20]]
    return any(is_input(split_period(name)[1], view) for name in [*view.table.stems.values(), *labels])


def _coded_pairs(names: list[str]) -> dict[str, str]:
    """
    >>> _coded_pairs(["lifexpf", "lifexpm", "gnif"])
    {'lifexp_female': 'lifexpf', 'lifexp_male': 'lifexpm'}
    """
    stems: dict[str, dict[str, str]] = defaultdict(dict)
    for name in (name for name in names if " " not in name and len(name) > 2):
        for letter in _INITIAL_AT_EDGE.finditer(name):
            stems[name[: letter.start()] + "_" + name[letter.end() :]][letter[0].lower()] = name
    pairs: dict[str, str] = {}
    for stem, found in stems.items():
        if set(found) in ({"f", "m"}, {"f", "h"}):
            indicator = re.sub("_+", "_", stem).strip("_")
            pairs |= {f"{indicator}_female": found["f"], f"{indicator}_male": found.get("m") or found["h"]}
    return pairs


def _side_of_file(view: TableView) -> str | None:
    sheet, vocabulary = view.sheet, view.vocabulary
    for texts in ([PurePath(sheet.label).stem], titles_of(sheet, view.recipe)):
        labels = [label for text in texts for label in side_in(text, vocabulary)[0]]
        if len(sides := set(vocabulary.assign(labels, sheet.label).values())) == 1:
            return sides.pop()
    return None


def _is_of_ratios(view: TableView) -> bool:
    profile = view.profile
    if view.study.has_ratios:
        return True
    headings = {split_period(stem)[1] for stem in view.table.stems.values()}
    labels = [
        x
        for name in profile.stubs
        if len(profile.labels(name)) <= _MOST_CATEGORIES
        for x in profile.labels(name)
    ]
    return any(map(names_a_ratio, [*headings, *titles_of(view.sheet, view.recipe), *labels]))


def _own_words() -> Remedy:
    return remedy(Message("layout.name_the_sexes"), female=..., male=...)


def _which_is_which(labels: list[str], column: str | None) -> list[Remedy]:
    """The two ways to read two labels as the sexes."""
    pair = [label for label in labels if label and not is_total(label) and not means(label, "total")]
    both = []
    if len(pair) > 2 and all(map(str.isdecimal, pair)):
        both, pair = [x for x in pair if x in ("0", "3", "9")][:1], [x for x in pair if x in ("1", "2")]
    keys = ({"sex": column} if column else {}) | ({"both": both} if both == ["0"] else {})
    return [
        remedy(
            Message("layout.these_are_the_sexes", female=female, male=male), **keys, female=female, male=male
        )
        for female, male in ((pair[::-1], pair) if len(pair) == 2 else ())
    ]


def no_sexes(view: TableView) -> InputError:
    """The question for a table in which no word for the sexes is known."""
    profile, remedies = view.profile, []
    for name in (name for name in profile.stubs if 2 <= len(profile.labels(name)) <= 3):
        if slug(name) != "unit" and not profile.holds_periods(name) and not profile.holds_residence(name):
            remedies += _which_is_which(profile.labels(name).tolist(), name)
    stems = list(dict.fromkeys(split_period(name)[1] for name in view.table.stems.values()))
    if any(mentions(name, "female") for name in stems):
        remedies += _men_as_the_rest(view)
    elif len(stems) <= 3:
        remedies += _which_is_which(stems, None)
    if view.study.is_one_of_several and len(stems) == 1:
        remedies += [remedy(Message(f"layout.all_are.{side}"), in_sex=side) for side in ("female", "male")]
    file, columns = view.sheet.label, view.sheet.columns
    return InputError(Message(NO_SEXES, file=file, columns=columns, remedies=[*remedies, _own_words()]))


def _men_as_the_rest(view: TableView) -> list[Remedy]:
    """An offer to take the women from the column before theirs. Only counts can be taken from each other."""

    def counts_women_among(total: str, part: str) -> bool:
        if not mentions(part, "female") or names_a_sex(total) or "`" in total + part:
            return False
        whole, own = (view.sheet.numbers(name) for name in (total, part))
        has_decimals = any(((one.decimals > 0) & (one.unsure == 0)).any() for one in (whole, own))
        is_rate = any(mentions(name, "rate", "percent", "average") for name in (total, part))
        return not (has_decimals or is_rate or ((own.value > whole.value) & (whole.unsure == 0)).any())

    pairs = [
        tuple(split_period(x)[1] for x in two)
        for two in pairwise(view.table.stems)
        if counts_women_among(*two)
    ]
    mapped: dict[str, str] = {}
    for total, female in pairs:
        mapped |= {f"{total}_female": female, f"{total}_male": f"`{total}` - `{female}`"}
    labels = [Message("layout.men_are_the_rest", total=total, female=female) for total, female in pairs[:1]]
    return [remedy(label, columns=mapped) for label in labels]
