"""Works out, from names and populations, what became of one parent's units between two years."""

import re
from dataclasses import dataclass

import numpy as np

from subnat_gdi.arrays import Array, log

_LIKE_NAMES = 80
# A new unit may draw on several old ones, so its main source need only have lost this share of its people.
_LEAST_SHARE_LOST = 0.25
# Past this many pairs, units are reported as new or gone, and not linked.
_MOST_PAIRS = 40_000
# A unit left with less than this share of its expected people has lost territory, wherever it went.
_LONE_FALL = 0.6


@dataclass(frozen=True)
class Link:
    """`source` is to be counted as, or as part of, `target`. Both are positions among the siblings."""

    kind: str
    source: int
    target: int
    # Whether only the populations point to it.
    is_guess: bool = False


@dataclass(frozen=True)
class Siblings:
    """The units of one parent.

    expected  each unit's people in the last year, had it grown as its siblings did; 0 if it is new
    found     its people in the last year; 0 if it is gone
    row       where the last year's table lists it; missing if that says nothing
    jump      the log of found over expected that ordinary growth does not reach
    """

    names: list[str]
    is_new: Array
    is_gone: Array
    expected: Array
    found: Array
    row: Array
    jump: float

    @property
    def misfit(self) -> Array:
        """Missing for a unit of one year only."""
        return log(self.found) - log(self.expected)


def trace(siblings: Siblings) -> tuple[list[Link], Array]:
    """The renamings, splits and merges that explain the siblings, and which lasting units changed size."""
    new, gone = np.flatnonzero(siblings.is_new), np.flatnonzero(siblings.is_gone)
    shrunk, grown = siblings.misfit < -siblings.jump, siblings.misfit > siblings.jump
    links: list[Link] = []
    if (len(new) + len(gone)) * (len(new) + len(gone) + shrunk.sum() + grown.sum()) <= _MOST_PAIRS:
        links = _respelt(siblings, new, gone)
        new, gone = _unlinked(new, links), _unlinked(gone, links)
        links += _splits(siblings, new, np.append(np.flatnonzero(shrunk), gone))
        hosts = np.append(np.flatnonzero(grown), _unlinked(new, links))
        merged = _absorb(siblings, _unlinked(gone, links), hosts, siblings.expected, siblings.found)
        links += [Link("merge", part, host) for part, host in merged.items()]
    explained = [link for link in links if link.kind != "merge"]
    any_new = len(_unlinked(new, [link for link in links if link.kind == "renamed"])) > 0
    changed = (shrunk & any_new) | (grown & (len(_unlinked(gone, explained)) > 0))
    return links, changed | (siblings.misfit < np.log(_LONE_FALL)) | _transfers(siblings)


def _unlinked(units: Array, links: list[Link]) -> Array:
    return np.setdiff1d(units, [end for link in links for end in (link.source, link.target)])


def _respelt(siblings: Siblings, new: Array, gone: Array) -> list[Link]:
    """Pairs whose names are alike, and whose populations do not say otherwise."""
    if not len(new) or not len(gone):
        return []
    from rapidfuzz import fuzz, process

    old_names, new_names = ([siblings.names[unit] for unit in units] for units in (gone, new))
    # A name that only gained or lost words is nearly as good as the same name.
    scores = np.maximum(
        process.cdist(old_names, new_names, scorer=fuzz.token_sort_ratio),
        process.cdist(old_names, new_names, scorer=fuzz.token_set_ratio) - 10,
    )
    old_digits, new_digits = ([re.sub(r"\D", "", name) for name in names] for names in (old_names, new_names))
    scores[np.array(old_digits)[:, None] != np.array(new_digits)] = 0
    scores[np.abs(log(siblings.found[new]) - log(siblings.expected[gone])[:, None]) > 2 * siblings.jump] = 0
    links = []
    while scores.max() >= _LIKE_NAMES:
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        links.append(Link("renamed", int(gone[row]), int(new[column])))
        scores[row], scores[:, column] = 0, 0
    return links


def _splits(siblings: Siblings, new: Array, hosts: Array) -> list[Link]:
    """New units and their sources. One that takes the whole place of a unit that is gone was renamed."""
    sources = _absorb(siblings, new, hosts, siblings.found, siblings.expected)
    parts = np.bincount(list(sources.values()), minlength=len(siblings.names))
    links = []
    for part, host in sources.items():
        is_renamed = siblings.is_gone[host] and parts[host] == 1
        links.append(Link("renamed", host, part, is_guess=True) if is_renamed else Link("split", part, host))
    return links


def _clues(siblings: Siblings, parts: Array, hosts: Array) -> Array:
    """Whether each part bears each host's name, or is listed right after it, as offices list new units."""
    words = [set(name.split()) for name in siblings.names]
    shares_name = np.array([[words[host] <= words[part] for host in hosts] for part in parts], dtype=bool)
    follows = siblings.row[parts][:, None] - siblings.row[hosts] == 1
    return shares_name.reshape(follows.shape) | follows


def _absorb(
    siblings: Siblings, parts: Array, hosts: Array, have: Array, should_have: Array
) -> dict[int, int]:
    """Give each part to the host whose missing people it best makes up, the best fits first."""
    filled, target, size = have[hosts].astype(float), should_have[hosts], have[parts][:, None]
    free, host_of = np.ones(len(parts), dtype=bool), {}
    clues = _clues(siblings, parts, hosts)
    while True:
        misfit = np.abs(log(filled + size) - log(target))
        allowed = free[:, None] & (target - filled >= _LEAST_SHARE_LOST * size) & np.isfinite(misfit)
        if not allowed.any():
            break
        part, host = np.unravel_index(np.where(allowed, misfit - clues, np.inf).argmin(), misfit.shape)
        host_of[int(parts[part])], free[part] = int(hosts[host]), False
        filled[host] += size[part, 0]
    # A host with nothing left of its own must be made up in full, or the parts are not its.
    unfilled = hosts[(have[hosts] == 0) & ~(np.abs(log(filled) - log(target)) <= siblings.jump)]
    return {part: host for part, host in host_of.items() if host not in unfilled}


def _transfers(siblings: Siblings) -> Array:
    """Lasting units of which one lost about as many people as another gained, both far past the usual."""
    surplus = siblings.found - siblings.expected
    losers = np.flatnonzero(siblings.misfit < -2 * siblings.jump)
    gainers = np.flatnonzero(siblings.misfit > 2 * siblings.jump)
    changed = np.zeros(len(surplus), dtype=bool)
    if len(losers) * len(gainers) <= _MOST_PAIRS:
        matches = np.abs(log(-surplus[losers])[:, None] - log(surplus[gainers])) < 0.15
        changed[losers], changed[gainers] = matches.any(1), matches.any(0)
    return changed
