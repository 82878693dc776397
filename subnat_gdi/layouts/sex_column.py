"""Where a table says which sex a figure is of."""

import re
from collections import defaultdict
from pathlib import PurePath

from subnat_gdi.errors import InputError
from subnat_gdi.layouts.choices import Choices
from subnat_gdi.layouts.columns import Columns
from subnat_gdi.layouts.labels import is_total, names_a_sex, sex_codes
from subnat_gdi.layouts.of_which import men_as_the_rest
from subnat_gdi.layouts.place_evidence import is_list_of_places
from subnat_gdi.layouts.series import sides_by_heading
from subnat_gdi.layouts.sexed_names import pair_names
from subnat_gdi.layouts.sexes import SEX_COLUMNS, TOTAL_WORDS, Vocabulary
from subnat_gdi.layouts.sides import side_in
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.text.names import slug
from subnat_gdi.text.vocabulary import means, mentions

_MOST_CATEGORIES = 12
_MOST_NAMES = 3000
_NO_THEN_YES = (("0", "1"), ("false", "true"), ("no", "yes"))
_INITIAL_AT_EDGE = re.compile(r"(?<![^_])[fmh]|[fmh](?![a-z])", re.IGNORECASE)


def sides_of_labels(
    labels: list[str], vocabulary: Vocabulary, where: str, *, is_named: bool
) -> dict[str, str]:
    """The side of each label of a column, or a blank. In a column named as the sexes', any initials count."""
    forms = {label: vocabulary.label_of(label) for label in labels}
    assign = vocabulary.assign_column if is_named else vocabulary.assign
    side_of = dict.fromkeys([*TOTAL_WORDS, ""], "total") | assign(forms.values(), where)
    return {label: side_of.get(form, "") for label, form in forms.items()}


def _holds_both_sides(columns: Columns, name: str, vocabulary: Vocabulary) -> bool:
    labels = columns.labels(name)
    if len(labels) > (50 if vocabulary.female else _MOST_CATEGORIES):
        return False
    sides = sides_of_labels(labels.tolist(), vocabulary, columns.sheet.label, is_named=means(name, "sex"))
    return {"female", "male"} <= set(sides.values())


def detect_sexes(columns: Columns, choices: Choices) -> None:
    """In a column, in the headings, in the indicators' names, inside codes, or in the file's title."""
    table, sheet, vocabulary = choices.table, columns.sheet, choices.vocabulary
    if table.sex or table.in_sex:
        return
    if not vocabulary.female and _take_codes_from_a_heading(columns, choices):
        return
    named = None if vocabulary.female else sheet.named(None, *SEX_COLUMNS)
    # In a cross-table, the corner cell may say what the columns are, and stand over the places.
    if named and named == columns.names[0] and _lists_something_else(columns.labels(named).tolist()):
        named = None
    headings = list(table.columns) or columns.names
    if not named and not vocabulary.female and sides_by_heading(headings, vocabulary, sheet.label):
        return
    taken = {sheet.find(name) for name in (table.unit, *table.groups, *table.ignore) if name}
    possible = [name for name in (columns.names if vocabulary.female else columns.stubs) if name not in taken]
    holding = [name for name in possible if _holds_both_sides(columns, name, vocabulary)]
    # Lone letters may as well be places or grades.
    holding.sort(key=lambda name: (name != named, -max(map(len, columns.labels(name)))))
    if found := next(iter(holding), named):
        choices.choose(Message("layout.sex_column", at=sheet.at(), column=found), sex=found)
    elif not sides_by_heading(headings, vocabulary, sheet.label) and not table.columns:
        _detect_hidden_sexes(columns, possible, choices)


def _take_codes_from_a_heading(columns: Columns, choices: Choices) -> bool:
    sexed = list(filter(names_a_sex, columns.names))
    for name in sexed:
        if codes := sex_codes(name) or (len(sexed) == 1 and _yes_and_no(columns, name)):
            female, male = codes["female"], codes["male"]
            reason = Message("layout.sex_codes", at=columns.sheet.at(column=name), female=female, male=male)
            choices.choose(reason, sex=name, female=[female], male=[male])
            return True
    return False


def _yes_and_no(columns: Columns, name: str) -> dict[str, str]:
    """The codes of a column such as "female" or "is_male", which only says yes or no."""
    labels = sorted(columns.labels(name)[:3], key=str.lower)
    if tuple(map(str.lower, labels)) not in _NO_THEN_YES:
        return {}
    word = re.sub(r"(?i)^is[ _]", "", name)
    sides = ("male", "female") if means(word, "female") else ("female", "male")
    return dict(zip(sides, labels, strict=True)) if means(word, "female", "male") else {}


def _lists_something_else(labels: list[str]) -> bool:
    return not any(map(names_a_sex, labels)) and (len(labels) > _MOST_CATEGORIES or is_list_of_places(labels))


def _detect_hidden_sexes(columns: Columns, possible: list[str], choices: Choices) -> None:
    sheet, vocabulary = columns.sheet, choices.vocabulary
    for name in (name for name in possible if len(columns.labels(name)) <= _MOST_NAMES):
        if pair_names(columns.labels(name).tolist(), vocabulary):
            if choices.is_open("indicator"):
                choices.choose(Message("layout.sexed_names", at=sheet.at(), column=name), indicator=[name])
            return
    if pairs := _coded_pairs(columns.measures):
        choices.choose(None, columns=pairs)
        choices.notes.warn(Message("layout.sexed_codes", at=sheet.at(), columns=list(pairs.values())))
    elif len(choices.study.table) > 1 and (side := _side_of_file(columns, vocabulary)):
        reason = Message("layout.one_sex", at=sheet.at(), side=choices.study.sides.label(side))
        choices.choose(reason, in_sex=side)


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


def _side_of_file(columns: Columns, vocabulary: Vocabulary) -> str | None:
    sheet = columns.sheet
    titles = [text for row in sheet.header.titles for text in row]
    for texts in ([PurePath(sheet.label).stem], titles):
        labels = [label for text in texts for label in side_in(text, vocabulary)[0]]
        if len(sides := set(vocabulary.assign(labels, sheet.label).values())) == 1:
            return sides.pop()
    return None


def which_is_which(labels: list[str], column: str | None) -> list[Remedy]:
    """The two ways to read two labels as the sexes."""
    pair = [label for label in labels if label and not is_total(label) and not means(label, "total")]
    if len(pair) > 2 and all(map(str.isdecimal, pair)):
        pair = [label for label in pair if label in ("1", "2")]
    if len(pair) != 2:
        return []
    named = {"table.sex": column} if column else {}
    return [
        Remedy(
            Message("layout.these_are_the_sexes", female=female, male=male),
            named | {"table.female": female, "table.male": male},
        )
        for female, male in (pair[::-1], pair)
    ]


def no_sexes(columns: Columns) -> InputError:
    """The question for a table in which no word for the sexes is known."""
    remedies = []
    for name in (name for name in columns.stubs if 2 <= len(columns.labels(name)) <= 3):
        if slug(name) != "unit" and not columns.holds_periods(name):
            remedies += which_is_which(columns.labels(name).tolist(), name)
    if any(mentions(name, "female") for name in columns.measures):
        remedies += men_as_the_rest(columns)
    elif len(columns.measures) <= 3:
        remedies += which_is_which(columns.measures, None)
    remedies.append(Remedy(Message("layout.name_the_sexes"), {"table.female": ..., "table.male": ...}))
    sheet = columns.sheet
    return InputError(Message("layout.no_sexes", file=sheet.label, columns=sheet.columns, remedies=remedies))
