"""The result tables, with the columns that users' scripts rely on."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.indices.development import DIMENSIONS, INPUTS
from subnat_gdi.indices.parity import adjusted
from subnat_gdi.messages import Message
from subnat_gdi.outcome import Outcome
from subnat_gdi.panel.model import SEXES, other

AUDIT_COLUMNS = [
    *("across", "ratio", "verdict", "evidence", "n_children", "n_below", "n_above", "summary", "flag"),
    *(
        "n_left_out",
        "band_low",
        "band_high",
        "verdict_narrow_band",
        "verdict_wide_band",
        "survives_other_bands",
    ),
    *("low_level", "net_gap", "gross_gap", "within", "composition", "cancellation", "standardised_ratio"),
    *("people_below", "people_above", "shortfall_below", "shortfall_above"),
]
_AUDIT_TYPES = {"survives_other_bands": "boolean", "verdict_narrow_band": "str", "verdict_wide_band": "str"}
_GDI_COLUMNS = {
    **{"female": "hdi_female", "male": "hdi_male", "ratio": "gdi", "low": "gdi_low", "high": "gdi_high"},
    "group": "gdi_group",
    **{f"{name}_{side}": f"{name}_index_{side}" for name in DIMENSIONS for side in SEXES},
    **{name: name for name in ("stability", "reason", "capped")},
    "stand_ins": "stand_in",
    **{name: name for name in (*(f"{d}_contribution" for d in DIMENSIONS), "driver", "gdi_if_driver_closed")},
    **{f"gdi_if_{name}_closed": f"gdi_if_{name}_closed" for name in DIMENSIONS},
    **{f"input_{name}_{side}": f"{name}_{side}" for name in INPUTS for side in SEXES},
}
_SIDE_WORD = re.compile(r"(?<![a-z])(?:fe)?male(?![a-z])")


def _same(text: str, size: int) -> pd.Categorical:
    return pd.Categorical.from_codes(np.zeros(size, dtype=np.int8), [text])


class Tables:
    """Builds each table in parts, one an indicator, so that a large one is never whole in memory."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self._findings = dict(outcome.findings.tables())

    @property
    def names(self) -> list[str]:
        outcome = self._outcome
        present = {
            "gpi": outcome.has_gpi,
            GDI: GDI in outcome.comparisons,
            **dict.fromkeys([*outcome.indices, "audit", *self._findings], True),
            **dict.fromkeys(["allocation", "allocation_aggregates"], outcome.allocation is not None),
            "join": outcome.join is not None,
        }
        return [name for name, is_present in present.items() if is_present]

    def whole(self, name: str) -> pd.DataFrame:
        parts = (
            part.astype(dict.fromkeys(part.select_dtypes("category"), "str")) for part in self.parts(name)
        )
        return pd.concat(parts, ignore_index=True)

    def parts(self, name: str) -> Iterator[pd.DataFrame]:
        if name == "join" and self._outcome.join:
            yield self._outcome.join.account
            return
        for indicator, frame in self._bodies(name):
            cells = frame["cell"].to_numpy(dtype=int)
            body = frame.drop(columns=[c for c in frame if c == "cell" or c.startswith("_")]).reset_index(
                drop=True
            )
            keys = self._keys.take(cells).reset_index(drop=True)
            if indicator is not None:
                keys["indicator"] = _same(indicator, len(cells))
            part = pd.concat([keys, self._in_sides_words(body)], axis=1)
            if "path" in part:
                part["path"] = part.pop("path")
            if not part.columns.is_unique:
                twice = part.columns[part.columns.duplicated()][0]
                raise InputError(Message("export.group_like_column", column=twice))
            yield part

    @cached_property
    def _keys(self) -> pd.DataFrame:
        panel = self._outcome.panel
        places, parents = panel.places, panel.places["parent"].to_numpy().clip(0)
        own = {"unit": places["unit"], "name": places["name"]}
        own["parent"] = places["unit"].take(parents).reset_index(drop=True).where(places["depth"] > 1, "")
        if len(panel.levels) > 3:
            # Two levels down, a unit and its parent no longer identify a place.
            steps = [places["unit"].take(panel.ancestors(d)).to_numpy() for d in range(1, len(panel.levels))]
            own["path"] = pd.Series(
                [" / ".join(row[:d]) for *row, d in zip(*steps, places["depth"], strict=True)]
            )
        keys = pd.DataFrame(own).take(panel.place).reset_index(drop=True)
        keys.insert(0, "level", pd.Categorical.from_codes(panel.depth, panel.levels))
        return keys.assign(year=panel.cells["year"], group=panel.cells["group"])

    def _in_sides_words(self, body: pd.DataFrame) -> pd.DataFrame:
        sides = self._outcome.study.sides
        if sides.are_sexes:
            return body

        def reworded(text: str) -> str:
            return _SIDE_WORD.sub(lambda found: sides.key(found[0]), text)

        for column in body.columns.intersection(["gap", "disadvantaged"]):
            body[column] = body[column].astype("category").cat.rename_categories(reworded)
        return body.rename(columns=reworded)

    def _bodies(self, name: str) -> Iterator[tuple[str | None, pd.DataFrame]]:
        outcome = self._outcome
        if name == "gpi":
            yield from ((key, _gpi(found)) for key, found in outcome.comparisons.items() if key != GDI)
        elif name == GDI:
            found = outcome.comparisons[GDI]
            yield (
                None,
                _given(
                    found, found.frame[list(_GDI_COLUMNS)].rename(columns=_GDI_COLUMNS).assign(**_gap(found))
                ),
            )
        elif name in outcome.indices:
            frame = outcome.indices[name]
            rest = frame.drop(columns=["given", "pooled"]).assign(
                source=_source(frame["pooled"].to_numpy()), cell=frame.index
            )
            yield None, rest[frame["given"]]
        elif name.startswith("allocation") and outcome.allocation:
            plan = outcome.allocation
            frame = plan.units if name == "allocation" else plan.aggregates
            yield plan.indicator, frame.assign(disadvantaged=plan.side)
        elif name == "audit":
            yield from self._audits.items()
        elif name == "reconciliation":
            yield from self._reconciliations.items()
        else:
            for key, frame in self._findings[name].items():
                yield key, self._naming_aggregates(frame) if "aggregate" in frame else frame

    @cached_property
    def _audits(self) -> dict[str, pd.DataFrame]:
        """Kept, since their sentences are slow to word and the workbook needs them again."""
        outcome, audits = self._outcome, {}
        for name, rows in (self._findings.get("audit") or {"": pd.DataFrame()}).items():
            summaries = list(map(outcome.language.say, outcome.audit_summaries(rows.assign(indicator=name))))
            rows = rows.assign(summary=summaries).reindex(columns=["cell", *AUDIT_COLUMNS])
            audits[name] = rows.sort_values("cell", kind="stable").astype(_AUDIT_TYPES)
        return audits

    @cached_property
    def _reconciliations(self) -> dict[str, pd.DataFrame]:
        outcome, worded = self._outcome, {}
        for name, rows in self._findings["reconciliation"].items():
            statements = list(map(outcome.language.say, outcome.statements(rows)))
            worded[name] = rows.drop(columns=["side", "noun", "label"]).assign(statement=statements)
        return worded

    def _naming_aggregates(self, frame: pd.DataFrame) -> pd.DataFrame:
        keys = self._keys.take(frame["aggregate"])
        named = {f"aggregate_{name}": keys[name].array for name in ("level", "unit", "name", "group")}
        return pd.concat([pd.DataFrame(named), frame.drop(columns="aggregate")], axis=1)


def _source(pooled: Array) -> pd.Categorical:
    return pd.Categorical.from_codes(pooled * 1, ["table", "pooled"])


def _gap(found: Comparison) -> dict[str, object]:
    side = np.nan_to_num(found.side, nan=-2).astype(int)
    behind = found.indicator.behind(-1)
    return {
        "gap": pd.Categorical.from_codes(side + 1, ["female_lower", "parity", "male_lower"]),
        "disadvantaged": pd.Categorical.from_codes(
            np.select([side == -1, side == 1], [0, 1], -1), [behind, other(behind)]
        ),
    }


def _given(found: Comparison, frame: pd.DataFrame) -> pd.DataFrame:
    source = _source(found["pooled"])
    if not found.indicator.pools_exactly or found.name == GDI:
        source = source.rename_categories({"pooled": "pooled_approximately"})
    return frame.assign(
        low_level=found.low_parity, source=source, coverage=found["coverage"], cell=frame.index
    )[found["given"]]


def _gpi(found: Comparison) -> pd.DataFrame:
    frame = found.frame
    columns = {
        **{side: frame[side] for side in SEXES},
        **{"gpi": frame["ratio"], "gpi_low": frame["low"], "gpi_high": frame["high"]},
        "gpi_adjusted": adjusted(found["ratio"]),
        **_gap(found),
        **{name: frame[name] for name in ("stability", "reason")},
        "difference": frame["female"] - frame["male"],
        "kind": _same(found.indicator.kind, len(frame)),
        "marks": frame["mark"],
    }
    return _given(found, pd.DataFrame(columns, copy=False))
