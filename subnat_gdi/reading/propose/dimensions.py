"""Columns that say the same thing, such as a code and its label, taken as one."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from subnat_gdi.arrays import distinct
from subnat_gdi.reading.cells.labels import says
from subnat_gdi.reading.propose.place_evidence import NAMED, NOT_PLACES, place_evidence
from subnat_gdi.reading.propose.profile import Profile
from subnat_gdi.reading.sheet import numbered
from subnat_gdi.text.names import slug
from subnat_gdi.text.vocabulary import mentions

# Names recur a little where codes do not, since two districts may share one.
NAMESAKES, _MANY_NAMESAKES = 1.15, 1.4
_LOOKS_LIKE_A_CODE = re.compile(r"[A-Z_]+|(?=.*[A-Za-z])[A-Za-z\d_.-]+|\d{1,8}")


@dataclass(frozen=True)
class KeyColumn:
    profile: Profile
    names: tuple[str, ...]

    @cached_property
    def label(self) -> str:
        """The column that a reader would want to see."""
        worded = [name for name in self.names if not self.profile.holds_codes(name)] or self.names
        if len(worded) == 1:
            return worded[0]
        leading = self.profile.leading
        return max(
            worded,
            key=lambda x: (
                place_evidence(self.profile, x) >= NAMED,
                x in leading,
                place_evidence(self.profile, x),
                self._length(x),
            ),
        )

    @cached_property
    def code(self) -> str | None:
        """The column of the labels' own codes. A row's number or a telephone's is none."""
        coded = [name for name in self.names if name != self.label and self.profile.holds_codes(name)]
        usable = [name for name in coded if self._is_code(name) and not self._is_shared(name)]
        return max(usable, key=lambda name: mentions(name, "code"), default=None)

    @property
    def key(self) -> str:
        return self.code or self.label

    @cached_property
    def size(self) -> int:
        return max(map(self.profile.combinations, self.names))

    @cached_property
    def evidence(self) -> float:
        if place_evidence(self.profile, self.label) == NOT_PLACES:
            return NOT_PLACES
        return max(place_evidence(self.profile, name) for name in self.names)

    def lies_within(self, other: "KeyColumn") -> bool:
        # However short the list, one place may have a namesake, or a parent that is typed in two ways.
        tolerance = max(NAMESAKES, 1 + 1.01 / self.size)
        return self.size > other.size and self.profile.determines(self.key, other.key, tolerance)

    def crosses(self, other: "KeyColumn") -> bool:
        """Whether nearly every label of one occurs with every label of the other."""
        return self.profile.combinations(self.key, other.key) > 0.9 * self.size * other.size

    def _is_code(self, name: str) -> bool:
        if name in self.profile.sheet.parts[0].grid.codes.values():
            return True
        if mentions(name, "place") or (mentions(name, "code") and slug(name) != "id"):
            return True
        # 1, 2, 3 under "id", or under no heading, would join the wrong polygons.
        if _count_up(self.profile.labels(name)) or _count_up(self.profile.sheet.factors(name)[1]):
            return False
        is_one_word = " " not in name.removeprefix("column ").removesuffix(" #2")
        is_needed = self.profile.combinations(name) > self.profile.combinations(self.label)
        return (is_one_word or is_needed or " #" in name) and self.profile.share(
            name, _LOOKS_LIKE_A_CODE.fullmatch
        ) > 0.9

    def _is_shared(self, code: str) -> bool:
        """Whether two places have one code at once. A place that was renamed has its names in turn."""
        others = [name for name in self.profile.stubs if name not in self.names]
        if self.profile.determines(code, self.label):
            return False
        rows = self.profile.sheet.cells[[code, self.label, *others]][self.profile.sheet.has_figures]
        rows = rows[rows[code] != ""]
        return bool(rows.duplicated([code, *others]).sum() > rows.duplicated([self.label, *others]).sum())

    def _length(self, name: str) -> int:
        return sum(map(len, self.profile.labels(name)[:20]))


def _count_up(labels: pd.Index) -> bool:
    return labels[0] in ("0", "1") and labels.tolist() == [
        str(n + int(labels[0])) for n in range(len(labels))
    ]


def dimensions_of(profile: Profile, names: list[str]) -> list[KeyColumn]:
    sets: list[list[str]] = []
    for name in names:
        twins = next((found for found in sets if are_twins(profile, found[0], name, names)), None)
        if twins is None:
            sets.append([name])
        else:
            twins.append(name)
    return [KeyColumn(profile, tuple(twins)) for twins in sets]


def are_twins(profile: Profile, first: str, second: str, others: list[str]) -> bool:
    """Whether two columns change together. Names may recur often, if their parents tell them apart."""
    if {(first, second), (second, first)} & profile.sheet.parts[0].grid.codes.items():
        return True
    name, code = sorted((first, second), key=profile.combinations)
    fewer, more = profile.combinations(name), profile.combinations(code)
    if fewer < 2 or more > 3 * fewer:
        return False
    both = profile.combinations(first, second)
    if both == fewer or profile.holds_codes(first) == profile.holds_codes(second):
        return both == fewer
    if both <= NAMESAKES * fewer or _agree_where_given(profile, first, second):
        return True
    coarser = (x for x in others if 1 < profile.combinations(x) < fewer / 2 and profile.determines(code, x))
    is_name_of_code = both <= 1.01 * more and profile.holds_codes(code)
    if is_name_of_code and says(code, "code") and both <= _MANY_NAMESAKES * fewer:
        return True
    return is_name_of_code and any(profile.combinations(name, x) >= 0.98 * more for x in coarser)


def _agree_where_given(profile: Profile, first: str, second: str) -> bool:
    """A parent's row may lack its code, and a few rows their names."""
    if not profile.has_blanks(first) and not profile.has_blanks(second):
        return False
    factors = [profile.factors(name) for name in (first, second)]
    given = np.all([(texts != "")[codes] for codes, texts in factors], axis=0)
    if given.mean() <= 0.5:
        return False
    pairs = numbered([codes[given] for codes, _ in factors]).max() + 1
    return bool(pairs <= NAMESAKES * min(len(distinct(codes[given])) for codes, _ in factors))
