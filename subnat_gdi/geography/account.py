"""The account of a join: a row for every unit and every polygon, problems first."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Message, Notes
from subnat_gdi.places.pairing import UNPAIRED, Pairing, label_of


def _in_order(pairing: Pairing) -> tuple[Array, Array]:
    """The unit and the target of each row of the account."""
    paired = np.flatnonzero(pairing.unit_of != UNPAIRED)
    paired = paired[np.argsort(pairing.unit_of[paired], kind="stable")]
    lone_units, lone_targets = pairing.unpaired_units().index, pairing.unpaired_targets().index
    unit = np.concatenate([lone_units, np.full(len(lone_targets), UNPAIRED), pairing.unit_of[paired]])
    return unit, np.concatenate([np.full(len(lone_units), UNPAIRED), lone_targets, paired])


def rows_of_targets(pairing: Pairing) -> Array:
    """Each target's row in the account."""
    _, target = _in_order(pairing)
    return np.argsort(target)[np.sum(target == UNPAIRED) :]


def account_of(pairing: Pairing, near: pd.DataFrame) -> pd.DataFrame:
    """The columns of join.csv. Each `note` is a message, or empty."""
    unit, target = _in_order(pairing)
    ours = pairing.units.reindex(unit).reset_index(drop=True)
    theirs = pairing.targets.reindex(target).reset_index(drop=True)
    best = near.set_index("unit").reindex(unit).reset_index(drop=True)
    note = np.where(
        target == UNPAIRED, _doubts(pairing.unit_doubts, unit), _doubts(pairing.target_doubts, target)
    )
    is_matched = (unit != UNPAIRED) & (target != UNPAIRED)
    statuses = {"matched": is_matched, "ambiguous": note != "", "no_boundary": unit != UNPAIRED}
    texts = {
        "unit": ours["key"],
        "parent": ours["parent_key"],
        "boundary_unit": theirs["key"],
        "boundary_parent": theirs["parent"],
        "status": np.select(list(statuses.values()), list(statuses), "no_data"),
        "method": np.append(pairing.method, "")[target],
        "suggestion": label_of(pairing.targets).reindex(best["target"]).array,
        "name": ours["name"],
        "boundary_name": theirs["name"],
    }
    return (
        pd.DataFrame(texts)
        .astype("str")
        .fillna("")
        .assign(
            note=pd.Series(note, dtype=object),
            score=best["score"],
            polygons=theirs["polygons"].fillna(0).astype(int),
            boundary_id=theirs["id"].fillna(""),
        )
    )


def _doubts(doubts: dict[int, Message], rows: Array) -> Array:
    return pd.Series(doubts, dtype=object).reindex(rows, fill_value="").to_numpy()


def report_idle_aliases(idle: pd.DataFrame, pairing: Pairing, notes: Notes) -> None:
    if idle.empty:
        return
    pairs = [
        Message("aliases.pair", name=a.name, other=a.boundary_name, row=a.row) for a in idle.itertuples()
    ]
    # A shared alias file has many rows that a given table does not need.
    say = notes.warn if len(pairing.unpaired_units()) else notes.remark
    say(Message("aliases.idle", pairs=pairs))


def report_disputed_codes(pairing: Pairing, notes: Notes) -> None:
    disputes = pairing.disputed_codes.items()
    if refused := [doubt for target, doubt in disputes if pairing.unit_of[target] == UNPAIRED]:
        notes.warn(Message("match.disputed_not_painted", count=len(refused), disputes=refused))
    is_by_code = (pairing.unit_of != UNPAIRED) & (pairing.method != "crosswalk")
    if painted := [doubt for target, doubt in disputes if is_by_code[target]]:
        notes.warn(Message("match.disputed_painted", count=len(painted), disputes=painted))
