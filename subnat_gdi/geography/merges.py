"""Gives a merged unit the polygons of the units that a crosswalk merged into it."""

import pandas as pd

from subnat_gdi.places import forms
from subnat_gdi.places.matching import match
from subnat_gdi.places.pairing import UNPAIRED, Pairing, place_list


def pair_merged_units(pairing: Pairing, merges: pd.DataFrame) -> None:
    """Pair the polygons that no unit took. `merges` has the columns from, from_parent, to and to_parent."""
    targets = pairing.unpaired_targets()
    if merges.empty or targets.empty:
        return
    moves = _with_units(merges, pairing.units)
    former = place_list(moves["from"], name=moves["from"], scope=moves["scope"], unit=moves["unit"])
    free = targets.reset_index(names="target")
    found = Pairing(former, free, free["name"][free["name"] != ""])
    match(found, codes_cross_parents=False)
    is_paired = found.unit_of != UNPAIRED
    units = former["unit"].to_numpy()[found.unit_of[is_paired]]
    pairing.pair(pd.DataFrame({"unit": units, "target": free["target"][is_paired]}), "crosswalk")


def _with_units(merges: pd.DataFrame, units: pd.DataFrame) -> pd.DataFrame:
    """The merges, each with the row of its new unit and the scope of its former one."""
    known = pd.DataFrame(
        {
            "unit": units.index,
            "to": forms.plain(units["key"]),
            "parent": forms.plain(units["parent_key"]),
            "scope": units["scope"],
        }
    )
    typed = merges.assign(**{name: forms.plain(merges[name]) for name in ("to", "from_parent", "to_parent")})
    moves = typed.merge(known, on="to")
    stated_parent = moves["to_parent"].where(moves["to_parent"] != "", moves["from_parent"])
    moves = moves[(stated_parent == "") | (stated_parent == moves["parent"])]
    scope_of_parent = known.drop_duplicates("parent").set_index("parent")["scope"]
    scopes = moves["from_parent"].map(scope_of_parent).fillna(moves["scope"]).astype(int)
    return moves.assign(scope=scopes).drop_duplicates(["from", "scope", "unit"])
