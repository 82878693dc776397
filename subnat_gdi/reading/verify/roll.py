"""The distinct places of a table, with all that is known of each."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, sum_by
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.places import gazetteer
from subnat_gdi.places.gazetteer import COUNTRY, Entry
from subnat_gdi.reading.cells.labels import is_total, parts_of, without_code
from subnat_gdi.reading.observations import POPULATION, Observations
from subnat_gdi.reading.read.listing import Listing
from subnat_gdi.reading.sheet import firsts, numbered
from subnat_gdi.reading.verify.sums import is_sum, rounding_step
from subnat_gdi.text.vocabulary import mentions, stated_base

# No country lists more first-level places; of a longer list, only its ends are looked up.
_MOST_LOOKED_UP, _LOOKED_UP_AT_EACH_END = 4000, 3
# Of three places, one may well be as large as the other two.
AMONG_THREE = 50
_IN_STEP = 0.002
_MOST_INDICATORS, _MOST_SIZES = 6, 2
# Head counts run into thousands, and differ between places far more than wages do.
_LEAST_HEAD_COUNT, _LEAST_RANGE, _PAST_A_WHOLE = 1000, 5, 1.25


def field_of(listed: Observations, name: str, side: str, field: str = "value") -> Array:
    """One field for every entry; missing where the table lacks it."""
    frame, size = listed.figures.get((name, side)), len(listed.keys)
    if frame is None or field not in frame:
        return np.broadcast_to(np.nan, size)
    if len(frame) == size and frame.index.is_monotonic_increasing:
        return frame[field].to_numpy()
    values = np.full(size, np.nan)
    values[frame.index] = frame[field]
    return values


def sizes_and_rates(
    listed: Observations, is_whole: Array | None = None
) -> tuple[list[Array], list[Array], list[Array]]:
    """Figures that add up from places to their totals, whole numbers that may do so, and all the others.

    `is_whole` marks the entries of a row that bears the name of a total or a country.
    """
    sizes = [field_of(listed, name, side) for name, side in listed.figures if name == POPULATION]
    maybe, rates = list[Array](), list[Array]()
    for name in [*dict.fromkeys(name for name, _ in listed.figures if name != POPULATION)][:_MOST_INDICATORS]:
        sides = [side for side in SEXES if (name, side) in listed.figures] or ["total"]
        for field in (field for field in ("population", "count") if field in listed.figures[name, sides[0]]):
            sizes += [field_of(listed, name, side, field) for side in sides]
        values = [field_of(listed, name, side) for side in sides]
        are_sizes = counts_people(name, values, field_of(listed, name, "total"), is_whole)
        (sizes if are_sizes else rates).extend(values)
        maybe += values if are_sizes is None else []
    return sizes, maybe, rates


def counts_people(name: str, sexes: list[Array], total: Array, is_whole: Array | None = None) -> bool | None:
    """None for figures of which nothing shows whether they do."""
    known = np.isfinite(np.sum(sexes, axis=0) + total) & (np.min(sexes, axis=0) > 0)
    if len(sexes) == 2 and known.any() and np.ptp(total[known]) > 0:
        return bool((np.abs(divide(np.sum(sexes, axis=0), total)[known] - 1) < 0.1).mean() > 0.8)
    values = np.concatenate([own[:: 1 + len(own) // 20_000] for own in sexes])
    values = values[values > 0]
    is_rate = mentions(name, "rate", "average", "percent") or stated_base(name) or name == "income"
    if not len(values) or is_rate or values.max() <= 100:
        return False
    if (values % 1 > 0).any():
        # People may be given in thousands.
        return None if mentions(name, "population", "count") else False
    whole = np.nanmax(sexes[0][is_whole], initial=0) if is_whole is not None else 0
    if 0 < whole * _PAST_A_WHOLE < np.nanmax(sexes[0], initial=0):
        # The whole lies among its parts, as an average of money does.
        return None
    return True if values.max() > max(_LEAST_HEAD_COUNT, _LEAST_RANGE * values.min()) else None


class Roll:
    """
    names      each place as a reader knows it, in the order of the file
    counts     a row for each place, of the sizes in the period and group that has the most
    has_sizes  whether those are sure to add up. If not, they can prove a sum but never disprove one
    rates      the same for figures that lie between their parts'
    """

    def __init__(self, listing: Listing) -> None:
        self.listing, self.names = listing, listing.names.shown
        listed, place = listing.listed, listing.place_of
        wholes = [
            row for row in {0, len(self) - 1} if is_total(self.names[row]) or _is_a_country(self.names[row])
        ]
        sizes, maybe, rates = sizes_and_rates(listed, np.isin(place, wholes) if wholes else None)
        # Small counts are too often zero, or rounded, to be summed.
        counts = sorted(sizes or maybe, key=lambda size: -np.nansum(size))[:_MOST_SIZES]
        self.context = numbered([listed.keys[key] for key in ("year", *listed.group_keys)])
        self._chosen = self.context == _fullest(self.context, [*counts, *rates])
        self.counts, self._rates = self._by_place(counts), rates
        # A second size that keeps step with the first, as husbands do with wives, proves nothing more.
        if self.counts.shape[1] > 1 and len(self) > 5:
            ratios = divide(self.counts[:, 1], self.counts[:, 0])
            self.counts = self.counts[:, : 1 + ((np.abs(ratios - 1) < _IN_STEP).mean() < 0.8)]
        self.has_sizes = bool(sizes) and self.counts.shape[1] > 0
        self.step = rounding_step(self.counts)
        valued = np.any([np.isfinite(own) for own in [*counts, *rates[:4]]], axis=0) | (
            not counts and not rates
        )
        # In how many periods and groups each place has figures.
        self.coverage = sum_by(place, np.broadcast_to(valued, len(place)), len(self))
        self.has_figures = self.coverage > 0

    def __len__(self) -> int:
        return len(self.names)

    def _by_place(self, columns: list[Array]) -> Array:
        matrix = np.full((len(self), len(columns)), np.nan)
        for number, column in enumerate(columns):
            matrix[self.listing.place_of[self._chosen], number] = column[self._chosen]
        filled = np.isfinite(matrix).sum(axis=0)
        order = np.argsort(-filled, kind="stable")
        return matrix[:, order[filled[order] > 0]]

    @cached_property
    def rates(self) -> Array:
        return self._by_place(self._rates)

    @cached_property
    def codes(self) -> list[str]:
        """The places' keys, if those are codes; else nothing."""
        labels = self.listing.names.typed[:, -2].tolist()
        coded = sum(" " not in label and any(map(str.isdigit, label)) for label in labels[:200])
        return labels if self.listing.listed.name_column or coded > 0.7 * len(labels[:200]) else []

    @cached_property
    def rows(self) -> Array:
        """Each place's first row, as a position in the sheet."""
        return self.listing.row_of[firsts(self.listing.place_of)]

    @cached_property
    def meanings(self) -> list[list[Entry]]:
        """What each name can mean, anywhere in the world. It may be written in two languages at once."""
        looked_up: Iterable[int] = range(len(self))
        if len(self) > _MOST_LOOKED_UP:
            looked_up = [*range(_LOOKED_UP_AT_EACH_END), *range(-_LOOKED_UP_AT_EACH_END, 0)]
        # "District 7" and "D0412" are in no gazetteer, which need not be opened for them.
        names = {row: without_code(self.names[row]) for row in looked_up}
        names = {row: name for row, name in names.items() if not name.rstrip(")")[-1:].isdigit()}
        meanings: list[list[Entry]] = [[]] * len(self)
        for row, entries in zip(names, gazetteer.look_up(list(names.values())), strict=True):
            meanings[row] = entries
        halves = {
            row: parts for row in names if not meanings[row] and len(parts := parts_of(names[row])) == 2
        }
        found = iter(gazetteer.look_up([part for parts in halves.values() for part in parts]))
        for row, one, other in zip(halves, found, found, strict=True):
            is_translated = halves[row][0].isascii() != halves[row][1].isascii() and "-" not in names[row]
            meanings[row] = sorted({*one, *other} if is_translated else {*one} & {*other})
        return meanings

    @cached_property
    def country(self) -> str | None:
        return gazetteer.country_of(self.meanings) if len(self) <= _MOST_LOOKED_UP else None

    def subdivisions(self, row: int) -> list[Entry]:
        """The subdivisions of the list's own country that a name can mean."""
        return [
            entry for entry in self.meanings[row] if entry.country == self.country and entry.tier != COUNTRY
        ]

    def is_known(self, row: int) -> bool:
        return bool(self.meanings[row] and self.subdivisions(row))

    def total(self, rows: Any) -> Array:
        """The rows' sizes added up. A size that is withheld for one sex alone has no sum."""
        return self._addends[rows].sum(axis=0)

    @cached_property
    def _addends(self) -> Array:
        is_withheld = np.isnan(self.counts) & (self.counts[:, :1] > 0)
        return np.where(is_withheld, np.nan, np.nan_to_num(self.counts))

    def share(self, parts: Any, whole: int) -> float:
        """The parts' sizes over the whole's; missing if the whole has none."""
        shares = divide(self.total(parts), self.counts[whole])
        return float(np.nanmedian(shares)) if np.isfinite(shares).any() else np.nan

    def is_sum(self, whole: int, parts: Any, *, tries: float = 1, hinted: bool = False) -> bool:
        if not self.counts.shape[1]:
            return False
        return bool(is_sum(self.counts[whole], self.total(parts), self.step, len(parts), tries, hinted))

    def sums_of_siblings(self, rows: Array, family: Array, hinted: Any = False) -> tuple[Array, Array]:
        """For each row, whether it is the sum of the others of its family, and its share of that sum."""
        own, size = self.counts[rows], family.max(initial=0) + 1
        if not own.shape[1]:
            return np.zeros(len(rows), dtype=bool), np.full(len(rows), np.nan)
        addends = self._addends[rows]
        rest = np.column_stack([np.bincount(family, column)[family] for column in addends.T]) - addends
        others = sum_by(family, own[:, 0] > 0, size)[family] - 1
        share = divide(own[:, 0], rest[:, 0])
        near = np.flatnonzero((np.abs(share - 1) < 0.5) & ((others > 1) | hinted))
        own, rest, others = own[near], rest[near], others[near]
        # Round figures fit easily by chance, but hardly to the last digit, three at a time, in a short table.
        is_exact = (
            (own == rest).all(axis=1) & (own >= 20 * self.step).all(axis=1) & (others > 2) & (size < 30)
        )
        hinted = np.broadcast_to(hinted, len(rows))[near] | is_exact
        found = np.zeros(len(rows), dtype=bool)
        found[near] = is_sum(own, rest, self.step, others, 1, hinted)
        # A few will fit by chance, above all among three places, unless most families have such a row.
        if found.sum() < max(2, size / 2):
            found[near] = is_sum(
                own, rest, self.step, others, size * np.where(others > 2, 1, AMONG_THREE), hinted
            )
        return found, share

    def could_hold(self, parent: int, members: Sequence[int]) -> bool | None:
        """Whether the figures allow that these are its members; None if they cannot tell."""
        share = self.share(list(members), parent)
        if share <= 1.05 or (self.has_sizes and not np.isnan(share)):
            return share <= 1.05
        own, parts = self.rates[parent], self.rates[list(members)]
        known = np.isfinite(own) & (np.isfinite(parts).mean(axis=0) > 0.8)
        if len(members) < 2 or not known.any():
            return None
        own, parts = own[known], parts[:, known]
        return bool(((np.nanmin(parts, axis=0) <= own) & (own <= np.nanmax(parts, axis=0))).mean() >= 0.75)

    def are_listed_together(self, rows: Sequence[int]) -> bool:
        """Whether any two of these have figures for one period and group, and so are not one renamed."""
        return not pd.Index(self.context[np.isin(self.listing.place_of, rows)]).is_unique

    def in_order(self, rows: Array) -> list[int]:
        """The places as the fullest period lists them. One that it lacks follows the place before it."""
        position = np.full(len(self), np.nan)
        position[self.listing.place_of[self._chosen]] = np.flatnonzero(self._chosen)
        return rows[
            np.argsort(pd.Series(position).ffill().fillna(-1).to_numpy()[rows], kind="stable")
        ].tolist()

    def labels(self, rows: Iterable[int]) -> list[str]:
        return [self.names[row] for row in sorted(rows)]


def _is_a_country(name: str) -> bool:
    return name[-1:].isalpha() and bool(gazetteer.country_named(name))


def _fullest(context: Array, figures: list[Array]) -> int:
    """The period and group in which most places have figures, and the largest."""
    values = figures[0] if figures else np.zeros(len(context))
    counts, sums = np.bincount(context, np.isfinite(values)), np.bincount(context, np.nan_to_num(values))
    return int(np.argmax(np.where(counts >= 0.98 * counts.max(), sums, -1)))
