"""All that was found, by kind."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields

import pandas as pd

# A frame for each indicator that has any rows. Its `cell` column points into the panel.
ByIndicator = dict[str, pd.DataFrame]


@dataclass
class Findings:
    """Each field is one of the result tables, without the places' keys and without sentences."""

    sensitivity: ByIndicator = field(default_factory=dict)
    reconciliation: ByIndicator = field(default_factory=dict)
    audit: ByIndicator = field(default_factory=dict)
    audit_units: ByIndicator = field(default_factory=dict)
    change: ByIndicator = field(default_factory=dict)
    priorities: ByIndicator = field(default_factory=dict)
    needs_better_data: ByIndicator = field(default_factory=dict)
    clusters: ByIndicator = field(default_factory=dict)
    crosswalk_draft: pd.DataFrame | None = None

    def tables(self) -> Iterator[tuple[str, ByIndicator]]:
        """The tables that have rows, with their names."""
        for kind in fields(self):
            frames = getattr(self, kind.name)
            if isinstance(frames, dict) and frames:
                yield kind.name, frames


def keep(table: ByIndicator, name: str, frames: list[pd.DataFrame]) -> None:
    """Put an indicator's frames into a table as one, unless all are empty."""
    if with_rows := [frame for frame in frames if len(frame)]:
        table[name] = pd.concat(with_rows, ignore_index=True)


def stacked(table: ByIndicator) -> pd.DataFrame:
    """A table's rows in one frame, with an `indicator` column."""
    frames = [frame.assign(indicator=name) for name, frame in table.items()]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
