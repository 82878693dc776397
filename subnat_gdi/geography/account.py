"""The account of a join: a row for every unit and every polygon, problems first."""

import numpy as np
import pandas as pd

from subnat_gdi.places.matching import Matching
from subnat_gdi.places.suggestions import shape_label


def account_of(matching: Matching, near: pd.DataFrame) -> pd.DataFrame:
    paired = np.flatnonzero(matching.unit_of >= 0)
    paired = paired[np.argsort(matching.unit_of[paired], kind="stable")]
    lone_units, lone_shapes = matching.unpaired_units().index, matching.unpaired_shapes().index
    unit = pd.Series(np.concatenate([lone_units, np.full(len(lone_shapes), -1), matching.unit_of[paired]]))
    shape = pd.Series(np.concatenate([np.full(len(lone_units), -1), lone_shapes, paired]))
    ours, theirs = (
        rows.reindex(index).reset_index(drop=True)
        for rows, index in ((matching.units, unit), (matching.shapes, shape))
    )
    note = shape.map(matching.shape_doubts).where(shape >= 0, unit.map(matching.unit_doubts))
    best = near.set_index("unit").reindex(unit).reset_index(drop=True)
    account = {
        "unit": ours["key"],
        "parent": ours["parent_key"],
        "boundary_unit": theirs["key"],
        "boundary_parent": theirs["parent"],
        "status": np.select(
            [(unit >= 0) & (shape >= 0), note.notna(), unit >= 0],
            ["matched", "ambiguous", "no_boundary"],
            "no_data",
        ),
        "method": np.append(matching.method, "")[shape],
        "suggestion": shape_label(matching.shapes).reindex(best["shape"]).array,
        "name": ours["name"],
        "boundary_name": theirs["name"],
        "note": note,
    }
    frame = pd.DataFrame(account).astype("str").fillna("")
    return frame.assign(score=best["score"], polygons=theirs["polygons"].fillna(0).astype(int))
