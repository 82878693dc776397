"""The measures of a table that has a column for each side."""

import re
from collections import Counter
from collections.abc import Iterator

from subnat_gdi.indices.development import INPUTS
from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.fields import canonical, split_field
from subnat_gdi.reading.cells.sexes import FURTHER_CATEGORIES, TOTAL_WORDS, Vocabulary
from subnat_gdi.reading.cells.sides import labels_in, sides_by_heading
from subnat_gdi.reading.decision import Decision
from subnat_gdi.reading.observations import POPULATION
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.study.tables import ColumnRole
from subnat_gdi.text.names import indicator_key
from subnat_gdi.text.vocabulary import means, mentions, without

_FEWEST_PARTS = 3


def paired_measures(names: list[str], view: TableView) -> list[ColumnRole]:
    """Each heading that has a partner for the other side, and any that is the total of such a pair."""
    paired = sides_by_heading(names, view.vocabulary, view.sheet.label)
    if not paired and view.recipe.columns:
        paired = sides_by_heading(names, Vocabulary(), view.sheet.label)
    roles = {name: (side, *split_field(stem)) for name, (side, stem) in paired.items()}
    bases = {indicator_key(base): base for _, base, _ in roles.values()}
    totals = {name: slot for name in names if name not in paired and (slot := _as_total(name, bases))}
    if len(bases) > 1 and any(stem.strip("() ") == "%" for _, stem in paired.values()):
        # Beside "No." and "%" under each sex, a bare "Total" is not of the percentages.
        totals = {name: slot for name, slot in totals.items() if slot[0] or "%" in name}
    # Of several candidates for a total, none is trusted.
    claims = Counter((indicator_key(base), field) for base, field in totals.values())
    roles |= {
        x: ("total", base, field)
        for x, (base, field) in totals.items()
        if claims[indicator_key(base), field] == 1
    }
    axes = _axis_names(view)
    return [
        ColumnRole.model_validate(
            {"column": name, "indicator": axes.sub("", base).strip(), "sex": side, "field": field}
        )
        for name, (side, base, field) in roles.items()
    ]


def _axis_names(view: TableView) -> re.Pattern[str]:
    """A line of the header such as "Sex" or "Year x Race x Sex" names the columns, and not an indicator."""
    lines = {line for own in view.sheet.headings.values() if len(own) > 1 for line in own}
    axes = [line for line in lines if any(means(axis, "sex", "year", "period") for axis in line.split(" x "))]
    return re.compile(
        rf"(?:^| )(?:{'|'.join(map(re.escape, sorted(axes, key=len, reverse=True))) or '(?!)'})(?= |$)"
    )


def _as_total(name: str, bases: dict[str, str]) -> tuple[str, str] | None:
    """The indicator and field of which a column without a sex gives the figure for everyone."""
    named = set(bases.values()) - {""}
    shortened = without(name, "total")
    for stem in [*(stem for _, stem in labels_in(name, TOTAL_WORDS)), shortened, name]:
        base, field = split_field(stem)
        if canonical(stem) in (POPULATION, *INPUTS):
            return canonical(stem), "value"
        if indicator_key(base) in bases and field in ("value", "gpi") and not means(name, "sex"):
            return bases[indicator_key(base)], field
        if not base and field == "gpi" and len(named) == 1:
            return named.pop(), field
    return None


def of_larger_areas(measures: list[ColumnRole], view: TableView) -> list[ColumnRole]:
    """Beside a place's own figures, those that name its state or nation and are the same all over that."""
    recipe, sheet = view.recipe, view.sheet
    suspects = [
        x for x in measures if mentions(x.indicator, "place", "national") and x.column in sheet.columns
    ]
    if not suspects:
        return []
    keys = [name for name in map(sheet.find, [*recipe.parents, recipe.year, *recipe.groups]) if name]
    areas = view.profile.combinations(*keys) if keys else 1
    if _FEWEST_PARTS * areas > view.profile.size:
        return []
    varying = {x.indicator for x in suspects if view.profile.combinations(*keys, x.column) > areas}
    repeated = [one for one in suspects if one.indicator not in varying]
    return repeated if len(repeated) < len(measures) else []


def unpaired(names: list[str], measures: list[ColumnRole], view: TableView) -> Iterator[Decision]:
    """Tell of columns of one sex that have no partner, and of further categories beside a pair."""
    used = {one.column for one in measures}
    # "(females = 100)" is the base of a ratio.
    others = [name for name in names if name not in used and not re.search(r"[=＝] ?10*0", name)]
    labels = view.vocabulary.labels
    # A lone letter is a sex only if this table's pairs use it so.
    of_pairs = {label for one in measures if one.sex != "total" for label, _ in labels_in(one.column, labels)}
    lone = [
        x for x in others if any(len(label) > 1 or label in of_pairs for label, _ in labels_in(x, labels))
    ]
    if lone:
        evidence = Message("layout.unpaired", at=view.at(), columns=lone)
        yield Decision({}, "proved", evidence, warns=len(lone) <= sum(one.sex != "total" for one in measures))
    stems = {indicator_key(one.indicator) for one in measures}
    further = [
        x for x in others if any(indicator_key(stem) in stems for _, stem in labels_in(x, FURTHER_CATEGORIES))
    ]
    if further:
        evidence = Message("reading.further_columns", at=view.at(), columns=further)
        yield Decision({}, "proved", evidence, warns=True)
