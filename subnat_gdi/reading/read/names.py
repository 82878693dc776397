"""How a recipe names the places of a table."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.places import forms
from subnat_gdi.reading.cells.labels import is_term, is_total, suspects_among
from subnat_gdi.text.names import plain

_USE = re.compile(r"(.*) #(\d+)")
_BETWEEN = " / "


def _lower(text: str) -> str:
    """As a column's text is lowered, which is letter by letter."""
    return "".join(letter.lower()[0] for letter in text)


class _Index:
    """The positions of each text in a column."""

    def __init__(self, texts: pd.Series) -> None:
        codes, distinct = pd.factorize(texts)
        self._code = {text: code for code, text in enumerate(distinct.tolist())}
        self._order, self._ends = (
            np.argsort(codes, kind="stable"),
            np.append(0, np.cumsum(np.bincount(codes))),
        )

    def rows(self, text: str) -> Array:
        code = self._code.get(text)
        return self._order[:0] if code is None else self._order[self._ends[code] : self._ends[code + 1]]


@dataclass(eq=False)
class PlaceNames:
    """The distinct places in the order of the file: a column of `keys` for each level, and their name.

    A place goes by its key, by its name, or by its path. `repeat` counts the earlier uses of its label.
    """

    keys: pd.DataFrame
    repeat: Array

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def levels(self) -> range:
        return range(self.keys.shape[1] - 1)

    @cached_property
    def typed(self) -> Array:
        """The keys as a matrix of text, with the name last."""
        return self.keys.to_numpy(dtype=object)

    @cached_property
    def depth(self) -> Array:
        """The level of each place's last key. One with a name and no key of its own is of the lowest."""
        filled = (self.keys != "").to_numpy()
        return np.minimum(self.levels[-1], filled.shape[1] - 1 - np.argmax(filled[:, ::-1], axis=1))

    @cached_property
    def labels(self) -> Array:
        own = self.typed[np.arange(len(self)), self.depth]
        return np.where(own == "", self.typed[:, -1], own)

    @cached_property
    def shown(self) -> Array:
        """What a reader knows each place as."""
        return np.where(self.typed[:, -1] == "", self.labels, self.typed[:, -1])

    @cached_property
    def _exactly(self) -> list[_Index]:
        return [_Index(self.keys[key].str.lower()) for key in self.keys]

    @cached_property
    def _loosely(self) -> list[_Index]:
        return [_Index(forms.plain(self.keys[key])) for key in self.keys]

    def bearing(self, label: str, level: int | None = None, *, first_use: bool = False) -> Array:
        """The places that a label names: as their own or, given a level, as their key there.

        Accents and punctuation are ignored only if no place has the label as it is written.
        """
        use = _USE.fullmatch(label)
        for form, index in ((_lower, "_exactly"), (plain, "_loosely")):
            if use and len(found := self._with(use[1], level, form, getattr(self, index))):
                return found[self.repeat[found] == int(use[2]) - 1]
            if len(found := self._with(label, level, form, getattr(self, index))):
                return found[self.repeat[found] == 0] if first_use else found
            if level is not None and any(len(own.rows(form(label))) for own in getattr(self, index)):
                break
        return found

    @cached_property
    def _suspects(self) -> list[list[str]]:
        return [suspects_among(self.keys[key]) for key in self.keys]

    def passing(self, test: Callable[[str], bool], level: int) -> Array:
        """Which places have a label at this level, or at level -1 a name, that passes a test of its words."""
        found = list(filter(test, filter(None, self._suspects[level])))
        return self.keys.iloc[:, level].isin(found).to_numpy() if found else np.zeros(len(self), dtype=bool)

    def called(self, *concepts: str) -> Array:
        """Which places are shown under a term for one of these concepts."""
        by_name, by_key = (self.passing(lambda label: is_term(label, *concepts), level) for level in (-1, -2))
        return by_name | (by_key & (self.keys["name"] == "").to_numpy())

    def marking(self, labels: Iterable[str], level: int | None = None) -> Array:
        """For each place, whether any of the labels names it."""
        marked = np.zeros(len(self), dtype=bool)
        for label in labels:
            marked[self.bearing(label, level)] = True
        return marked

    def _with(self, label: str, level: int | None, form: Callable[[str], str], index: list[_Index]) -> Array:
        path, found = list(map(form, label.split(_BETWEEN))), []
        for depth in self.levels if level is None else [level]:
            own = index[depth].rows(form(label))
            if depth and len(path) == depth + 1 and not len(own):
                own = index[depth].rows(path[-1])
                own = own if len(own) or depth < self.levels[-1] else index[-1].rows(path[-1])
                for outer, key in zip(index, path[:-1], strict=False):
                    own = np.intersect1d(own, outer.rows(key))
            found.append(own[self.depth[own] == depth] if level is None else own)
        if not any(map(len, found)) and level in (None, self.levels[-1]):
            # A state with no code is known by its name, and its capital of that name by its code.
            named = index[-1].rows(form(label))
            uncoded = named[self.typed[named, -2] == ""]
            found.append(uncoded if len(uncoded) else named)
        return np.concatenate(found)

    def naming(
        self, places: Iterable[int], level: int | None = None, *, first_use: bool = False
    ) -> list[str]:
        """The plainest labels that name these places and no others."""
        wanted, labels = set(map(int, places)), dict[str, None]()
        for place in sorted(wanted):
            depth = self.depth[place] if level is None else level
            label = self.labels[place] if depth == self.depth[place] else self.typed[place, depth]
            path = _BETWEEN.join([*self.typed[place, :depth], label])
            options = [label, path, f"{path} #{self.repeat[place] + 1}"]
            # Among totals a label holds at every level, where it may be a real parent's.
            outer = range(depth) if level and not is_total(label) else ()
            options = options[any(len(self.bearing(label, other)) for other in outer) :]
            for option in options:
                found = self.bearing(option, level, first_use=first_use)
                if option in labels or (place in found and wanted.issuperset(found.tolist())):
                    break
            labels[option] = None
        return list(labels)
