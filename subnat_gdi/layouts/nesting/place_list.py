"""The places of one column, with all that is known of each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.places import gazetteer
from subnat_gdi.places.gazetteer import COUNTRY, Entry

# Each row's parent row.
Links = dict[int, int]
# No country lists more first-level places; of a longer list, only its ends are looked up.
_MOST_LOOKED_UP = 4000
_LOOKED_UP_AT_EACH_END = 3


@dataclass
class PlaceList:
    """The distinct places of a column, in the order of the file.

    Parameters
    ----------
    names
        Their labels, or their codes if they have nothing else.
    codes
        Their codes, if they have both.
    indents
        How far each label is indented, in any unit.
    sizes
        A row for each place, of figures that add up from units to parents, such as head counts.
    rates
        The same for figures that do not add up, and so lie between their parts'.
    """

    names: Sequence[str]
    codes: Sequence[str] | None = None
    indents: Sequence[int] | None = None
    sizes: Array | None = None
    rates: Array | None = None

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def counts(self) -> Array:
        """The sizes as a matrix, fullest column first. It has no columns if there are none."""
        return self._matrix(self.sizes)

    @cached_property
    def levels(self) -> Array:
        """The rates, in the same form."""
        return self._matrix(self.rates)

    @property
    def has_sizes(self) -> bool:
        return self.counts.shape[1] > 0

    @cached_property
    def has_figures(self) -> Array:
        figures = np.hstack([self.counts, self.levels])
        return np.isfinite(figures).any(axis=1) | (figures.shape[1] == 0)

    @cached_property
    def keys(self) -> list[str]:
        """The codes, or the labels where these are themselves codes; else nothing."""
        if self.codes is not None and any(self.codes):
            return [code.strip() for code in self.codes]
        sample = self.names[:200]
        coded = sum(" " not in name and any(map(str.isdigit, name)) for name in sample)
        return list(self.names) if coded > 0.7 * len(sample) else []

    @cached_property
    def all_meanings(self) -> list[list[Entry]]:
        """What each name can mean, anywhere in the world."""
        rows: Iterable[int] = range(len(self))
        if len(self) > _MOST_LOOKED_UP:
            rows = [*range(_LOOKED_UP_AT_EACH_END), *range(-_LOOKED_UP_AT_EACH_END, 0)]
        # "District 7" and "D0412" are in no gazetteer, which need not be opened for them.
        worded = [row for row in rows if not self.names[row].rstrip(")")[-1:].isdigit()]
        meanings: list[list[Entry]] = [[]] * len(self)
        for row, entries in zip(worded, gazetteer.look_up([self.names[row] for row in worded]), strict=True):
            meanings[row] = entries
        return meanings

    @cached_property
    def country(self) -> str | None:
        return gazetteer.country_of(self.all_meanings)

    @cached_property
    def subdivisions(self) -> list[list[Entry]]:
        """The subdivisions of the list's own country that each name can mean."""
        return [
            [entry for entry in entries if entry.country == self.country and entry.tier != COUNTRY]
            for entries in self.all_meanings
        ]

    def is_known(self, row: int) -> bool:
        return bool(self.subdivisions[row])

    def total(self, rows: Iterable[int]) -> Array:
        return np.nansum(self.counts[list(rows)], axis=0)

    def share(self, parts: Iterable[int], whole: int) -> float:
        """The parts' sizes over the whole's; missing if the whole has none."""
        known = self.counts[whole] > 0
        if not known.any():
            return np.nan
        return float(np.median(self.total(parts)[known] / self.counts[whole][known]))

    def could_hold(self, parent: int, members: Sequence[int]) -> bool | None:
        """Whether the figures allow that these are its members; None if they cannot tell."""
        share = self.share(members, parent)
        if not np.isnan(share):
            return share <= 1.05
        own, parts = self.levels[parent], self.levels[list(members)]
        known = np.isfinite(own) & np.isfinite(parts).all(axis=0)
        if len(members) < 2 or not known.any():
            return None
        between = (parts.min(axis=0) <= own) & (own <= parts.max(axis=0))
        return bool(between[known].mean() >= 0.75)

    def support(self, links: Links) -> float | None:
        """The share of the parents that their figures bear out; None if none can be checked."""
        verdicts = [self.could_hold(parent, members) for parent, members in members_of(links).items()]
        checked = [verdict for verdict in verdicts if verdict is not None]
        return float(np.mean(checked)) if checked else None

    def labels(self, rows: Iterable[int]) -> list[str]:
        return [self.names[row] for row in sorted(rows)]

    def _matrix(self, figures: Array | None) -> Array:
        if figures is None or not np.size(figures):
            return np.empty((len(self), 0))
        matrix = np.asarray(figures, dtype=float).reshape(len(self), -1)
        filled = np.isfinite(matrix).sum(axis=0)
        order = np.argsort(-filled, kind="stable")
        return matrix[:, order[filled[order] > 0]]


def members_of(links: Links) -> dict[int, list[int]]:
    """Each parent's members, in the order of the file."""
    members: dict[int, list[int]] = {}
    for row in sorted(links):
        members.setdefault(links[row], []).append(row)
    return members
