"""The places that the user chooses to name on maps, and the figure that goes under a name."""

import numpy as np

from subnat_gdi.errors import InputError
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import quantities
from subnat_gdi.report.scales.opening import is_in_percent
from subnat_gdi.text.choices import did_you_mean
from subnat_gdi.text.names import plain

NO_LABELS = "none"


def chosen_places(outcome: Outcome) -> list[int]:
    """The rows of `panel.places` that `[output] labels` names: by name, by code, or as "Name, Parent".

    A name that several places share means them all.
    """
    wanted, places = outcome.study.output.labels, outcome.panel.places
    if not wanted or [plain(label) for label in wanted] == [NO_LABELS]:
        return []
    names, parents = places["name"].map(plain).to_numpy(), places["parent"].to_numpy()
    units, rows = places["unit"].map(plain).to_numpy(), []
    for label in wanted:
        name, _, parent = label.rpartition(",")
        is_meant = (names == plain(label)) | (units == plain(label))
        if not is_meant.any():
            is_meant = (names == plain(name)) & (names[parents] == plain(parent))
        if not is_meant.any():
            hint = did_you_mean(label, places["name"][1:])
            raise InputError(Message("figure.no_such_label", wanted=label, hint=hint))
        rows += np.flatnonzero(is_meant).tolist()
    return list(dict.fromkeys(rows))


def figure_in_view(outcome: Outcome, name: str, view: str, cell: int) -> Words:
    """A cell's figure in the terms of a view's legend; nothing where its classes are categories.

    A difference takes a sign, since a map can have gaps both ways.
    """
    if view == "level" or (view == "ratio" and not is_in_percent(outcome, name)):
        has_value = np.isfinite(quantities.values_of(outcome, name)[cell])
        return quantities.value_words(outcome, name, cell) if has_value else ""
    if view not in (*SEXES, "ratio", "gap", "share"):
        return ""
    comparison = outcome.comparisons[name]
    if view in SEXES:
        return quantities.level_words(outcome, comparison, view, cell)
    if view == "gap" and quantities.gap_unit(comparison) not in ("points", "years"):
        gap = comparison.gap[cell]
        return quantities.signed(gap, quantities.figure_words(outcome, comparison, abs(gap)))
    size, label = float(quantities.gap_size(comparison, cell)), quantities.gap_label(outcome, name, cell)
    if not np.isfinite(size):
        return ""
    return (
        label
        if view == "share" or quantities.is_multiple(comparison, cell)
        else quantities.signed(size, label)
    )
