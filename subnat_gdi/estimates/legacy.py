"""Access by column name, until every caller reads the typed fields."""
# mypy: ignore-errors
# ruff: noqa: ANN001, ANN201, ANN204

from functools import cached_property

import pandas as pd

from subnat_gdi.arrays import relabelled
from subnat_gdi.indices.parity import SEXES


class ByColumn:
    @cached_property
    def frame(self):
        names = (
            "ratio low high stability precise testable log_ratio log_variance own_log_variance given pooled"
        )
        names += " coverage members stand_in series_break copied degrees_of_freedom"
        columns = {name: getattr(self, name) for name in names.split()}
        columns |= {"reason": relabelled(self.reason, str), "mark": relabelled(self.marks, str)}
        for side in SEXES:
            own = self.of(side)
            columns[side] = own.value
            columns |= {f"{name}_{side}": getattr(own, name) for name in ("n", "se", "population", "step")}
        if parts := self.development:
            names = ("group", "stand_ins", "capped", "driver")
            columns |= {name: getattr(parts, name) for name in names}
            columns["gdi_if_driver_closed"] = parts.if_driver_closed
            for name, share in parts.contributions.items():
                columns |= {f"{name}_contribution": share, f"gdi_if_{name}_closed": parts.if_closed[name]}
            for side in SEXES:
                columns |= {f"{name}_{side}": x for name, x in parts.dimensions[side].items()}
                columns |= {f"input_{name}_{side}": x for name, x in parts.inputs[side].items()}
        return pd.DataFrame(columns, copy=False)

    def __getitem__(self, column):
        return self.frame[column].to_numpy()

    @property
    def side(self):
        return self.band_position


class AsFrame:
    @cached_property
    def frame(self):
        names = ("given", "pooled", "stand_in", "stability")
        columns = self.parts | {name: getattr(self, name) for name in names}
        return pd.DataFrame(columns | {"reason": relabelled(self.reason, str)})

    def __getitem__(self, column):
        return self.frame[column]

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.frame, name)
