"""Pairs the places of one level with shapes, from strict to loose. Nothing near is ever accepted."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from rapidfuzz import fuzz

from subnat_gdi.arrays import Array
from subnat_gdi.text.names import bare, fold, is_code, plain, unpadded, words

# Parents that one side does not know. They differ, so that two unknowns never count as the same.
UNIT_ADRIFT, SHAPE_ADRIFT = -2, -1
_FORMS: dict[str, Callable[[str], str]] = {
    "exact": str,
    "case": unpadded,
    "normalised": plain,
    "designator": bare,
}
_ALIKE = 70


@dataclass
class Matching:
    """
    units   key, name, parent (its name), scope, home
    shapes  key, name, parent, scope, home; one row for the polygons that share all three

    A scope numbers a parent that both sides know; it is 0 throughout where parents are not compared.
    A home is the scope that a row would have if the suggested parents were confirmed.
    """

    units: pd.DataFrame
    shapes: pd.DataFrame
    # For each shape: its unit's row or -1, and how it was found.
    unit_of: Array = field(init=False)
    method: Array = field(init=False)
    # Why a row is in doubt. An unpaired row with a doubt is ambiguous.
    unit_doubts: dict[int, str] = field(default_factory=dict)
    shape_doubts: dict[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.unit_of = np.full(len(self.shapes), -1)
        self.method = np.full(len(self.shapes), "", dtype=object)

    def unpaired_units(self) -> pd.DataFrame:
        return self.units[~np.isin(self.units.index, self.unit_of)]

    def unpaired_shapes(self) -> pd.DataFrame:
        return self.shapes[self.unit_of < 0]

    def pair(self, pairs: pd.DataFrame, method: object) -> None:
        self.unit_of[pairs["shape"]] = pairs["unit"]
        self.method[pairs["shape"]] = method

    def refuse(self, pairs: pd.DataFrame, why: object) -> None:
        for unit, shape, reason in pairs[["unit", "shape"]].assign(why=why).to_numpy():
            self.unit_doubts.setdefault(unit, reason)
            self.shape_doubts.setdefault(shape, reason)

    def candidates(self, column: str, form: Callable[[str], str], scoped: bool) -> pd.DataFrame:
        """Open units and shapes whose texts have the same form."""
        units = self.unpaired_units().drop(index=list(self.unit_doubts), errors="ignore")
        shapes = self.unpaired_shapes().drop(index=list(self.shape_doubts), errors="ignore")
        if units.empty or shapes.empty:
            units, shapes = units[:0], shapes[:0]
        sides = [
            pd.DataFrame(
                {
                    name: rows.index,
                    "form": (rows[text] if form is str else rows[text].map(form)).astype("str"),
                    "scope": rows["scope"] if scoped else 0,
                }
            )
            for name, rows, text in (("unit", units, column), ("shape", shapes, "key"))
        ]
        return sides[0][sides[0]["form"] != ""].merge(sides[1], on=["form", "scope"])


def has_codes(units: pd.DataFrame) -> bool:
    """Whether the keys are codes that identify a unit without its parent."""
    keys = units["key"]
    return keys.is_unique and (
        keys.str.fullmatch(r"\S*\d\S*").mean() > 0.9 or (keys != units["name"]).mean() > 0.9
    )


def match(matching: Matching) -> None:
    by_code = has_codes(matching.units)
    for column in ("key", "name"):
        for method, form in _FORMS.items():
            coded = by_code and column == "key"
            if coded and method == "designator":
                continue
            pairs = matching.candidates(column, form, scoped=not coded)
            if pairs.empty:
                continue
            shared = pairs["shape"].duplicated(keep=False)
            matching.refuse(pairs[shared], "several units have this name; give --boundary-parent or an alias")
            pairs = _confirmed(matching, pairs[~shared]) if coded else pairs[~shared]
            pairs = _of_one_place(
                matching, pairs, check_parents=not coded or not matching.units["parent"].any()
            )
            is_number = pairs["form"].map(is_code).to_numpy(dtype=bool) if method == "case" else False
            matching.pair(pairs, np.where(is_number, "code", method))


def _of_one_place(matching: Matching, pairs: pd.DataFrame, check_parents: bool) -> pd.DataFrame:
    """Drop units that fit shapes of different places."""
    several = pairs[pairs["unit"].duplicated(keep=False)]
    shapes = matching.shapes.loc[several["shape"]]
    identity = (
        shapes["key"].map(unpadded).astype("str")
        + "\n"
        + (shapes["parent"].map(fold).astype("str") if check_parents else "")
    )
    differ = (identity.groupby(several["unit"].to_numpy()).transform("nunique") > 1).to_numpy()
    matching.refuse(several[differ], "several different shapes fit this unit; give its parent or an alias")
    return pairs.drop(index=several.index[differ])


def alike(one: str, another: str) -> bool:
    """Whether two names could be spellings of each other."""
    if one == another:
        return True
    first, second = set(words(one)), set(words(another))
    return first <= second or second <= first or fuzz.ratio(bare(one), bare(another)) >= _ALIKE


def _confirmed(matching: Matching, pairs: pd.DataFrame) -> pd.DataFrame:
    """Check shared codes against names and parents, and drop the pairs that these contradict."""
    unit, shape = (
        rows.loc[pairs[name]].set_index(pairs.index)
        for name, rows in (("unit", matching.units), ("shape", matching.shapes))
    )
    same_parent = (unit["scope"] == shape["scope"]) & (shape["parent"] != "")
    other_parent = (unit["scope"] != shape["scope"]) & (shape["parent"] != "")
    to_check = other_parent | ((shape["name"] != "") & (shape["name"] != unit["name"]))
    if not to_check.any():
        return pairs
    names = set(zip(matching.units["name"].map(bare), matching.units["scope"], strict=True))
    rivals = pairs["unit"].duplicated(keep=False)
    has_better = same_parent.groupby(pairs["unit"]).transform("any")
    refused = []
    for row, ours, theirs in zip(
        pairs.index[to_check], unit[to_check].itertuples(), shape[to_check].itertuples(), strict=True
    ):
        parents_differ = other_parent[row] and (
            min(ours.scope, theirs.scope) >= 0 or not alike(ours.parent, theirs.parent)
        )
        anothers_name = bare(theirs.name) != bare(ours.name) and (bare(theirs.name), theirs.scope) in names
        name_agrees = bool(theirs.name) and not anothers_name and alike(ours.name, theirs.name)
        names_differ = bool(theirs.name) and not name_agrees
        if not (parents_differ or names_differ):
            continue
        described = [
            " in ".join(filter(None, [x.name, x.parent if parents_differ else ""])) for x in (ours, theirs)
        ]
        doubt = f'code {ours.key} is "{described[0]}" in the table but "{described[1]}" in the boundaries'
        respelt_parent = max(ours.scope, theirs.scope) < 0 and not names_differ
        if (
            anothers_name
            or (parents_differ and (has_better[row] or not (name_agrees or respelt_parent)))
            or (names_differ and rivals[row] and not same_parent[row])
        ):
            refused.append(row)
            matching.refuse(pairs.loc[[row]], doubt)
        else:
            matching.shape_doubts[pairs["shape"][row]] = doubt
    return pairs.drop(index=refused)
