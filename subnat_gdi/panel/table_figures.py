"""One table's figures in typed form, and where each was read."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.indices.life_table import Deaths
from subnat_gdi.messages import Location
from subnat_gdi.panel.figures import Reported, Rows
from subnat_gdi.panel.model import Panel
from subnat_gdi.reading.observations import Observations

_NUMBERS = ("population", "n", "records", "se", "step", "count", "moe", "clusters")


@dataclass(frozen=True)
class TypedTable:
    """
    figures  for each indicator and side, the entries that have it, and their figures
    deaths   for each side, what its life table was built from, with a row for each entry
    """

    observations: Observations
    figures: dict[tuple[str, str], tuple[Array, Reported]]
    deaths: dict[str, Deaths] = field(default_factory=dict)


def typed(observations: Observations) -> TypedTable:
    figures = {key: (frame.index.to_numpy(), _reported(frame)) for key, frame in observations.figures.items()}
    return TypedTable(observations, figures)


def _reported(frame: pd.DataFrame) -> Reported:
    fields = {name: frame[name].to_numpy(dtype=float) for name in ("value", *_NUMBERS) if name in frame}
    for name, dtype in (("doubt", "int8"), ("series_break", "bool"), ("copied", "bool"), ("row", "int32")):
        if name in frame and frame[name].fillna(0).any():
            fields[name] = frame[name].fillna(0).to_numpy(dtype=dtype)
    if "gpi" in frame:
        fields["published_ratio"] = frame["gpi"].to_numpy(dtype=float)
    if "mark" in frame:
        marks = frame["mark"].to_numpy(dtype=object)
        fields["mark"] = np.where(pd.notna(marks) & marks.astype(bool), marks, np.asarray(None))
    fields.setdefault("value", np.broadcast_to(np.nan, len(frame)))
    return Reported(**fields, given=np.asarray(True))


@dataclass(frozen=True)
class Locate:
    """Finds the first chosen row of some figures: its file and row, or its place."""

    panel: Panel
    labels: list[str]

    def __call__(self, figures: Rows, chosen: Array) -> Location:
        first = np.argmax(chosen)
        row = int(figures.row[first])
        return Location(self.labels[figures.table[first]], row=row if row > 0 else None)

    def place(self, chosen: Array) -> str:
        return self.panel.describe([int(np.argmax(chosen))])[0]
