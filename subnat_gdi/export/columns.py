"""The columns of the tables of estimates. Each frame has a row for every cell that the tables speak of."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, categorical, divide
from subnat_gdi.estimates.comparison import Comparison, GdiParts
from subnat_gdi.estimates.family import IndexFigures
from subnat_gdi.indices.development import DIMENSIONS, INPUTS, group
from subnat_gdi.indices.parity import SEXES, adjusted

Columns = dict[str, Any]


def constant(text: str, size: int) -> pd.Categorical:
    return categorical(np.zeros(size, dtype=np.int8), [text])


def gpi_rows(found: Comparison) -> pd.DataFrame:
    meaning = found.indicator.meaning
    columns = {
        "female": found.female.value,
        "male": found.male.value,
        "gpi": found.ratio,
        "gpi_low": found.low,
        "gpi_high": found.high,
        "gpi_adjusted": adjusted(found.ratio),
        **_gap(found),
        "stability": found.stability,
        "reason": found.reason,
        "difference": found.female.value - found.male.value,
        "kind": constant(found.indicator.kind, len(found)),
        "marks": found.marks,
        **_provenance(found, is_exact=found.indicator.pools_exactly),
        "concept": constant(meaning.concept, len(found)),
        "better": constant(meaning.better, len(found)),
        "benchmark": found.benchmark if meaning.benchmark else np.nan,
        "female_share": _female_share(found) if meaning.form == "share_of_total" else np.nan,
    }
    return _given_rows(columns, found.given)


def gdi_rows(found: Comparison) -> pd.DataFrame:
    """What lies behind the index is blank where it comes from published HDIs."""
    columns = {
        "hdi_female": found.female.value,
        "hdi_male": found.male.value,
        "gdi": found.ratio,
        "gdi_low": found.low,
        "gdi_high": found.high,
        "gdi_group": group(found.ratio),
        **{f"{name}_index_{side}": np.nan for name in DIMENSIONS for side in SEXES},
        "stability": found.stability,
        "reason": found.reason,
        **dict.fromkeys(("capped", "stand_in"), constant("", len(found))),
        **{f"{name}_contribution": np.nan for name in DIMENSIONS},
        "driver": constant("", len(found)),
        **{f"gdi_if_{name}_closed": np.nan for name in ("driver", *DIMENSIONS)},
        **{f"{name}_{side}": np.nan for name in INPUTS for side in SEXES},
        **_gap(found),
        **_provenance(found, is_exact=False),
        "adapted": False,
    }
    return _given_rows(columns | (_behind_gdi(found.development) if found.development else {}), found.given)


def _behind_gdi(parts: GdiParts) -> Columns:
    columns = {
        "gdi_group": parts.group,
        **{f"{name}_index_{side}": parts.dimensions[side][name] for name in DIMENSIONS for side in SEXES},
        "capped": parts.capped,
        "stand_in": parts.stand_ins,
        **{f"{name}_contribution": parts.contributions[name] for name in DIMENSIONS},
        "driver": parts.driver,
        "gdi_if_driver_closed": parts.if_driver_closed,
        **{f"gdi_if_{name}_closed": parts.if_closed[name] for name in DIMENSIONS},
        "adapted": parts.adapted,
    }
    for name, origin in parts.origins.items():
        stem = name if name in INPUTS else f"input_{name}"
        columns |= {f"{stem}_{side}": parts.inputs[side][name] for side in SEXES}
        columns[f"{name}_origin"] = origin
    return columns


def index_rows(index: IndexFigures) -> pd.DataFrame:
    columns = {
        **index.parts,
        "stand_in": index.stand_in,
        "stability": index.stability,
        "reason": index.reason,
        "source": categorical(index.pooled * 1, ["table", "pooled"]),
    }
    return _given_rows(columns, index.given)


def _female_share(found: Comparison) -> Array:
    return 100 * divide(found.female.value, found.female.value + found.male.value)


def _gap(found: Comparison) -> Columns:
    position = np.nan_to_num(found.band_position, nan=-2).astype(int)
    return {
        "gap": categorical(position + 1, ["female_lower", "parity", "male_lower"]),
        "disadvantaged": found.behind,
    }


def _provenance(found: Comparison, *, is_exact: bool) -> Columns:
    return {
        "low_level": found.low_parity,
        "source": categorical(found.pooled * 1, ["table", "pooled" if is_exact else "pooled_approximately"]),
        "coverage": found.coverage,
    }


def _given_rows(columns: Columns, given: Array) -> pd.DataFrame:
    frame = pd.DataFrame(columns | {"cell": np.arange(len(given))}, copy=False)
    return frame if given.all() else frame[given]
