"""Long tables that put the sex inside each indicator's name, as the World Bank does."""

from collections import defaultdict
from dataclasses import replace

from subnat_gdi.errors import quoted
from subnat_gdi.layouts.layout import PLAIN, POPULATION, without
from subnat_gdi.layouts.sexes import Vocabulary
from subnat_gdi.layouts.sheet import Sheet
from subnat_gdi.messages import Notes
from subnat_gdi.text.names import indicator_key, slug

_SEX_COLUMN = "sex"


def _stem(name: str, labels: frozenset[str]) -> tuple[list[str], str]:
    """
    >>> _stem("Literacy, female (% of females)", frozenset({"female", "females"}))
    (['females', 'female'], 'Literacy (% of)')
    """
    found = []
    while options := without(name, labels):
        label, name = options[0]
        found.append(label)
    return found, name


def split_off_sex(
    sheet: Sheet, indicator: str, vocabulary: Vocabulary, notes: Notes
) -> tuple[Sheet, str | None]:
    """The sheet with the sex in a column of its own, and that column; None if the names hold no sexes."""
    # In running text a lone letter is more often a unit than a sex.
    words = frozenset(label for label in vocabulary.labels if len(label) > 1 or vocabulary.female)
    if _SEX_COLUMN in sheet.cells or any(without(column, vocabulary.labels) for column in sheet.columns):
        return sheet, None
    names = sheet.cells[indicator]
    pairs: dict[str, dict[str, list[tuple[str, str]]]] = defaultdict(lambda: defaultdict(list))
    for name in names.unique():
        labels, stem = _stem(name, words)
        sides = vocabulary.assign(labels, sheet.label)
        if len(set(sides.values())) == 1:
            pairs[indicator_key(stem)][sides[labels[0]]].append((name, stem))
    split = {
        name: (stem, (getattr(vocabulary, side) or (side,))[0])
        for pair in pairs.values()
        for side, found in pair.items()
        for name, stem in found
        if len(pair) == 2
    }
    if not split:
        return sheet, None
    # An input such as labour_share_female has one figure for a place.
    split |= {name: (name, "") for name in names.unique() if slug(name) in {*PLAIN, POPULATION}}
    if unused := [name for name in names.unique() if name not in split]:
        notes.warn(f"{sheet.label}: not used, for want of a row for each side: {quoted(unused, 5)}.")
    cells = sheet.cells[names.isin(split)]
    parts = {
        column: cells[indicator].map({name: found[position] for name, found in split.items()})
        for position, column in enumerate((indicator, _SEX_COLUMN))
    }
    return replace(sheet, cells=cells.assign(**parts)), _SEX_COLUMN
