"""Columns packed small for the page. scripts/data/blocks.js unpacks them.

A block is gzip, in base 64, of: the length of a JSON header (4 bytes), the header, and the columns. Being
base 64, it also carries users' text safely past every template and HTML parser.
"""

import base64
import json
import zlib
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, fill
from subnat_gdi.findings.digits import rounded

_LARGEST = 2.0**46


class Block:
    def __init__(self, withheld: Array | None = None, /, **about: Any) -> None:
        """`withheld` marks rows that every column leaves blank. `about` goes in the header."""
        self._withheld, self._about = withheld, about
        self._planes: list[bytes] = []
        self._columns: list[dict[str, Any]] = []
        self._whole: dict[str, Array] = {}

    def describe(self, **about: Any) -> None:
        """Put more in the header."""
        self._about |= about

    def rows_where(self, is_wanted: Array) -> list[int]:
        """Those of these rows that the header may speak of."""
        return np.flatnonzero(is_wanted if self._withheld is None else is_wanted & ~self._withheld).tolist()

    def add(
        self, name: str, values: Any, decimals: int = 0, *, near: str | None = None, running: bool = False
    ) -> None:
        """Store a column as its difference from the column that it is `near`, or from the row before."""
        values = np.asarray(values)
        if self._withheld is not None:
            values = np.where(self._withheld, {"b": False, "f": np.nan}.get(values.dtype.kind, -1), values)
        whole = _whole_numbers(values, decimals)
        stored = np.diff(whole, prepend=0) if running else whole
        if near:
            stored = whole - fill(self._whole[near], 0)
        if not running:
            self._whole[name] = whole
        codes = _codes(stored)
        width = max(1, (int(codes.max(initial=0)).bit_length() + 7) // 8)
        # Like bytes side by side compress far better than whole numbers do.
        self._planes += [(codes >> (8 * byte)).astype(np.uint8).tobytes() for byte in range(width)]
        self._columns.append(
            {
                "name": name,
                "size": len(codes),
                "width": width,
                "decimals": decimals,
                "near": near,
                "running": running,
            }
        )

    def add_labels(self, name: str, values: pd.Series | pd.Categorical) -> None:
        """Store a column of texts as their numbers in a list. A blank one is missing."""
        column = pd.Categorical(values)
        texts = column.categories.tolist()
        is_text = np.array([*map(bool, texts), False])
        self._about.setdefault("labels", {})[name] = list(filter(None, texts))
        self.add(name, np.where(is_text, np.cumsum(is_text) - 1, -1)[column.codes])

    def text(self) -> str:
        header = json.dumps(
            self._about | {"columns": self._columns},
            ensure_ascii=False,
            separators=(",", ":"),
            allow_nan=False,
        ).encode()
        # Searching for repeats pays in text; in planes of numbers it is slow and gains nothing.
        strategy = zlib.Z_DEFAULT_STRATEGY if len(header) > sum(map(len, self._planes)) / 10 else zlib.Z_RLE
        packer = zlib.compressobj(6, wbits=31, strategy=strategy)
        pieces = [packer.compress(len(header).to_bytes(4, "little") + header)]
        for plane in self._planes:
            pieces += [packer.compress(plane), packer.flush(zlib.Z_BLOCK)]
        return base64.b64encode(b"".join(pieces) + packer.flush()).decode()


def _whole_numbers(values: Array, decimals: int) -> Array:
    """The values in units of their last digit, rounded as they are wherever else a reader meets them."""
    if values.dtype.kind in "biu":
        return values.astype(np.int64) * 10**decimals
    return np.clip(rounded(values.astype(float) * 10**decimals, 0), -_LARGEST, _LARGEST)


def _codes(whole: Array) -> Array:
    """Small numbers of either sign become small positive ones; 0 is left to mean "missing"."""
    if whole.dtype.kind != "f":
        return ((whole << 1) ^ (whole >> 63)) + 1
    absent = np.isnan(whole)
    return _codes(np.where(absent, 0, whole).astype(np.int64)) * ~absent
