"""Checks shared codes against names and parents, since codes are renumbered, reused and mistyped."""

import pandas as pd
from rapidfuzz import fuzz

from subnat_gdi.messages import Message, Words
from subnat_gdi.places import forms
from subnat_gdi.places.pairing import Pairing
from subnat_gdi.text.names import bare, words

_ALIKE = 70
_FEWEST_TO_JUDGE_CODES = 4


def alike(one: str, another: str) -> bool:
    """Whether two names could be spellings of each other."""
    if one == another:
        return True
    first, second = set(words(one)), set(words(another))
    return first <= second or second <= first or fuzz.ratio(bare(one), bare(another)) >= _ALIKE


def confirmed_by_names(pairing: Pairing, pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs of one code that names and parents do not contradict. Every disagreement is recorded."""
    ours = pairing.units.loc[pairs["unit"]].set_axis(pairs.index)
    theirs = pairing.targets.loc[pairs["target"]].set_axis(pairs.index)
    same_parent = (theirs["parent"] != "") & (ours["scope"] == theirs["scope"])
    other_parent = (theirs["parent"] != "") & ~same_parent
    other_name = (theirs["name"] != "") & (theirs["name"] != ours["name"])
    other_name[other_name] = forms.bare(ours["name"][other_name]) != forms.bare(theirs["name"][other_name])
    if not (other_parent | other_name).any():
        return pairs

    misplaced = _belongs_elsewhere(pairing, pairs, ours, theirs, other_name)
    names_differ = misplaced | _unlike(ours["name"], theirs["name"], other_name)
    both_parents_known = (ours["scope"] >= 0) & (theirs["scope"] >= 0)
    parents_differ = other_parent & both_parents_known
    parents_differ |= _unlike(ours["parent"], theirs["parent"], other_parent & ~both_parents_known)

    name_agrees = (theirs["name"] != "") & ~names_differ
    parent_is_respelt = (ours["scope"] < 0) & (theirs["scope"] < 0) & ~names_differ
    fits_own_parent_too = same_parent.groupby(pairs["unit"]).transform("any")
    is_one_of_several = pairs["unit"].duplicated(keep=False)
    # Where most names disagree, the two lists number their places differently.
    other_numbering = len(pairs) >= _FEWEST_TO_JUDGE_CODES and misplaced.any() and names_differ.mean() > 2 / 3
    refused = (
        misplaced
        | (parents_differ & (fits_own_parent_too | ~(name_agrees | parent_is_respelt)))
        | (names_differ & is_one_of_several & ~same_parent)
        | (names_differ & other_numbering)
    )
    for row in pairs.index[names_differ | parents_differ]:
        in_table, in_boundaries = (_described(side.loc[row], parents_differ[row]) for side in (ours, theirs))
        doubt = Message("match.code_disputed", code=ours["key"][row], ours=in_table, theirs=in_boundaries)
        target = pairs["target"][row]
        pairing.disputed_codes[target] = pairing.target_doubts[target] = doubt
        if refused[row]:
            pairing.unit_doubts.setdefault(pairs["unit"][row], doubt)
    return pairs[~refused]


def _unlike(ours: pd.Series, theirs: pd.Series, among: pd.Series) -> pd.Series:
    compared = zip(among.index[among], ours[among], theirs[among], strict=True)
    return among & ~among.index.isin([row for row, one, another in compared if alike(one, another)])


def _belongs_elsewhere(
    pairing: Pairing, pairs: pd.DataFrame, ours: pd.DataFrame, theirs: pd.DataFrame, among: pd.Series
) -> pd.Series:
    """Where the target bears another unit's name, or the unit's own name is on another target."""
    if not among.any():
        return among
    unit_names, target_names = forms.bare(pairing.units["name"]), forms.bare(pairing.targets["name"])
    our_names = unit_names[pairs["unit"]].set_axis(pairs.index)
    their_names = target_names[pairs["target"]].set_axis(pairs.index)
    is_anothers = _listed(their_names, theirs["scope"], unit_names, pairing.units["scope"])
    # The parts of a split district share its code, and one of them keeps its name.
    keeps_name = (our_names == their_names).groupby(pairs["unit"]).transform("any")
    has_namesake = _listed(our_names, ours["scope"], target_names, pairing.targets["scope"]) & ~keeps_name
    return among & (is_anothers | _unlike(ours["name"], theirs["name"], among & has_namesake))


def _listed(
    names: pd.Series, scopes: pd.Series, known_names: pd.Series, known_scopes: pd.Series
) -> pd.Series:
    known = pd.MultiIndex.from_arrays([known_names, known_scopes])
    return pd.Series(pd.MultiIndex.from_arrays([names, scopes]).isin(known), names.index)


def _described(place: pd.Series, with_parent: bool) -> Words:
    if with_parent and place["name"]:
        return Message("match.name_in_parent", name=place["name"], parent=place["parent"])
    return place["parent"] if with_parent else place["name"]
