"""Which columns hold the places: their codes, their names and their parents."""

from dataclasses import dataclass
from functools import cached_property

from subnat_gdi.layouts.columns import Columns
from subnat_gdi.layouts.place_evidence import FAINT, NAMED, NONE, NOT_PLACES, place_evidence
from subnat_gdi.text.names import slug
from subnat_gdi.text.vocabulary import mentions

# Names recur a little where codes do not, since two districts may share one.
_NAMESAKES = 1.15


@dataclass(frozen=True)
class Dimension:
    """Columns that say the same thing, such as a code and its label."""

    columns: Columns
    names: tuple[str, ...]

    @cached_property
    def label(self) -> str:
        """The column that a reader would want to see."""
        worded = [name for name in self.names if not self.columns.holds_codes(name)] or self.names
        if len(worded) == 1:
            return worded[0]
        return max(worded, key=lambda name: (place_evidence(self.columns, name), self._length(name)))

    @cached_property
    def code(self) -> str | None:
        """The column of codes beside the labels, unless it merely numbers the rows."""
        coded = [name for name in self.names if name != self.label and self.columns.holds_codes(name)]
        usable = [name for name in coded if not self._numbers_the_rows(name)]
        return max(usable, key=lambda name: mentions(name, "code"), default=None)

    @property
    def key(self) -> str:
        return self.code or self.label

    @cached_property
    def size(self) -> int:
        return max(map(self.columns.combinations, self.names))

    @cached_property
    def evidence(self) -> float:
        if place_evidence(self.columns, self.label) == NOT_PLACES:
            return NOT_PLACES
        return max(place_evidence(self.columns, name) for name in self.names)

    def lies_within(self, other: "Dimension") -> bool:
        return self.size > other.size and self.columns.determines(self.key, other.key, _NAMESAKES)

    def crosses(self, other: "Dimension") -> bool:
        """Whether nearly every label of one occurs with every label of the other."""
        return self.columns.combinations(self.key, other.key) > 0.9 * self.size * other.size

    def _numbers_the_rows(self, name: str) -> bool:
        """1, 2, 3 under "id", or under no heading, would join the wrong polygons."""
        if mentions(name, "place") or (mentions(name, "code") and slug(name) != "id"):
            return False
        labels = self.columns.labels(name).tolist()
        return any(labels == list(map(str, range(first, first + len(labels)))) for first in (0, 1))

    def _length(self, name: str) -> int:
        return sum(map(len, self.columns.labels(name)[:20]))


def dimensions_of(columns: Columns, names: list[str]) -> list[Dimension]:
    """The columns gathered into twins."""
    sets: list[list[str]] = []
    for name in names:
        twins = next((found for found in sets if _are_twins(columns, found[0], name)), None)
        if twins is None:
            sets.append([name])
        else:
            twins.append(name)
    return [Dimension(columns, tuple(twins)) for twins in sets]


def _are_twins(columns: Columns, first: str, second: str) -> bool:
    fewer = min(columns.combinations(first), columns.combinations(second))
    is_code_and_name = columns.holds_codes(first) != columns.holds_codes(second)
    return fewer > 1 and columns.combinations(first, second) <= fewer * (
        _NAMESAKES if is_code_and_name else 1
    )


def possible_units(dimensions: list[Dimension]) -> list[Dimension]:
    """The dimension that holds the places or, where the evidence is weak, all that might."""
    candidates = [one for one in dimensions if one.evidence > NOT_PLACES]
    candidates = [one for one in candidates if one.size > 1] or [x for x in candidates if x.evidence > NONE]
    if not candidates:
        return []
    best = max(one.evidence for one in candidates)
    if best >= NAMED:
        leaders = [one for one in candidates if one.evidence > best - 1]
    else:
        leaders = [one for one in candidates if one.evidence == best]
    finest = {_finest(one, candidates, dimensions).names: None for one in leaders}
    return [one for one in candidates if one.names in finest]


def _finest(places: Dimension, candidates: list[Dimension], dimensions: list[Dimension]) -> Dimension:
    """Districts that no gazetteer knows are found inside the states that it does."""
    breakdowns = [one for one in dimensions if one.evidence == NOT_PLACES and one.crosses(places)]
    for other in sorted(candidates, key=lambda one: one.size):
        if other is places or any(other.lies_within(one) for one in breakdowns if one.size > 1):
            continue
        is_row_number = other.evidence <= FAINT and other.label in other.columns.numeric
        is_numbered_afresh = (
            other.evidence >= NAMED and other.size > places.size and not other.crosses(places)
        )
        if is_numbered_afresh or (other.lies_within(places) and not is_row_number):
            places = other
    return places


def parents_of(unit: Dimension, dimensions: list[Dimension]) -> list[Dimension]:
    """The chain of larger places, outermost first."""
    chain = [unit]
    for other in sorted(dimensions, key=lambda one: -one.size):
        if other is not unit and other.size > 1 and other.evidence >= NAMED and chain[0].lies_within(other):
            chain.insert(0, other)
    return chain[:-1]
