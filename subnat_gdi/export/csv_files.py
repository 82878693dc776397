"""Tables as CSV, the same bytes for the same inputs."""

import codecs
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from subnat_gdi.export.replacing import replacing

# A spreadsheet runs a cell that starts with one of these.
_FORMULA_STARTS = pa.array(list("=+-@\t\r"))
_DECIMALS, _FIRST_PAST_ASCII = 9, 128
_ROWS_AT_ONCE = 32_000


def _as_text(column: pa.Array) -> pa.Array:
    column = column.cast(pa.string())
    risky = pc.is_in(pc.utf8_slice_codeunits(column, 0, 1), _FORMULA_STARTS)
    if pc.any(risky).as_py():
        column = pc.if_else(risky, pc.binary_join_element_wise("'", column, ""), column)
    return pc.if_else(pc.equal(column, ""), None, column)


def _column(values: pd.Series) -> pa.Array:
    if pd.api.types.is_float_dtype(values):
        # Adding zero turns -0.0 into 0.
        return pa.array(values.to_numpy().round(_DECIMALS) + 0.0, from_pandas=True)
    if isinstance(values.dtype, pd.CategoricalDtype):
        labels = _as_text(pa.array(values.cat.categories.tolist(), pa.string()))
        return labels.take(pa.array(values.cat.codes.to_numpy(), mask=values.isna().to_numpy()))
    return pa.array(values) if pd.api.types.is_numeric_dtype(values) else _as_text(pa.array(values))


def _encoded(part: pd.DataFrame) -> pa.Buffer:
    text = pa.BufferOutputStream()
    table = pa.table({name: _column(part[name]) for name in part})
    csv.write_csv(table, text, csv.WriteOptions(include_header=False, batch_size=4096))
    return text.getvalue()


def write_csv(parts: Iterable[pd.DataFrame], path: Path) -> tuple[int, int]:
    """Write the parts one below another. Returns the numbers of rows and columns.

    A file with any letter outside ASCII starts with a byte order mark, without which Excel garbles it.
    """
    rows, columns, is_ascii = 0, 0, True
    with path.open("wb") as file:
        for number, part in enumerate(parts):
            rows, columns = rows + len(part), part.shape[1]
            for text in _texts(part, with_header=number == 0):
                is_ascii &= np.frombuffer(text, np.uint8).max(initial=0) < _FIRST_PAST_ASCII
                file.write(text)
    if not is_ascii:
        with replacing(path) as marked, marked.open("wb") as copy, path.open("rb") as file:
            copy.write(codecs.BOM_UTF8)
            shutil.copyfileobj(file, copy)
    return rows, columns


def _texts(part: pd.DataFrame, *, with_header: bool) -> Iterator[bytes | pa.Buffer]:
    if with_header:
        header = _as_text(pa.array(list(part.columns), pa.string())).to_pylist()
        yield pd.DataFrame(columns=header).to_csv(index=False, lineterminator="\n").encode()
    for start in range(0, len(part), _ROWS_AT_ONCE):
        yield _encoded(part[start : start + _ROWS_AT_ONCE])


def replace_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write one table so that a failure leaves any earlier file whole."""
    with replacing(path) as draft:
        write_csv([frame], draft)
