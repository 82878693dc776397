"""All that was found, by kind."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from threading import Lock
from typing import Any

import pandas as pd

# A frame for each indicator that has any rows. Its `cell` column points into the panel.
ByIndicator = dict[str, pd.DataFrame]


class Deferred(Mapping[str, pd.DataFrame]):
    """A table whose frames are slow to make. A maker is called when its frame is wanted, and must keep it."""

    def __init__(self, makers: Mapping[str, Callable[[], pd.DataFrame]] | None = None) -> None:
        self._makers = makers or {}
        # The page and the CSV files are written side by side, and one waits for what the other is making.
        self._locks = {name: Lock() for name in self._makers}

    def __getitem__(self, name: str) -> pd.DataFrame:
        with self._locks[name]:
            return self._makers[name]()

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def __reduce__(self) -> tuple[Any, ...]:
        # Results are copied and cached by pickling, which the locks would prevent.
        return Deferred, (self._makers,)


@dataclass
class Findings:
    """Each field is one of the result tables, without the places' keys and without sentences."""

    sensitivity: ByIndicator = field(default_factory=dict)
    reconciliation: ByIndicator = field(default_factory=dict)
    audit: ByIndicator = field(default_factory=dict)
    audit_units: ByIndicator = field(default_factory=dict)
    change: ByIndicator = field(default_factory=dict)
    series: ByIndicator = field(default_factory=dict)
    spikes: ByIndicator = field(default_factory=dict)
    priorities: Deferred = field(default_factory=Deferred)
    needs_better_data: ByIndicator = field(default_factory=dict)
    clusters: ByIndicator = field(default_factory=dict)
    crosswalk_draft: pd.DataFrame | None = None

    def tables(self) -> Iterator[tuple[str, Mapping[str, pd.DataFrame]]]:
        """The tables that have rows, with their names."""
        for kind in fields(self):
            frames = getattr(self, kind.name)
            if isinstance(frames, Mapping) and frames:
                yield kind.name, frames


def keep(table: ByIndicator, name: str, frames: list[pd.DataFrame]) -> None:
    """Put an indicator's frames into a table as one, unless all are empty."""
    if with_rows := [frame for frame in frames if len(frame)]:
        table[name] = pd.concat(with_rows, ignore_index=True)


def stacked(table: ByIndicator) -> pd.DataFrame:
    """A table's rows in one frame, with an `indicator` column."""
    frames = [frame.assign(indicator=name) for name, frame in table.items()]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
