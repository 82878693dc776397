"""Tables that come with names and types: DataFrames and Parquet."""

import pandas as pd
import pyarrow as pa

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.sources.grid import Grid, as_text, cell_text
from subnat_gdi.sources.limits import enforce, enforce_shape
from subnat_gdi.sources.source import Source


def read_parquet(source: Source) -> Grid:
    import pyarrow.parquet as pq

    try:
        with source.open() as stream, pq.ParquetFile(stream) as file:
            about = file.metadata
            enforce_shape(source.label, about.num_rows, about.num_columns)
            unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
            enforce(source.label, "bytes when unpacked", unpacked)
            return read_frame(file.read().to_pandas(), source.label)
    except pa.ArrowException as error:
        raise InputError(Message("source.bad_parquet", name=source.label, cause=str(error))) from error


def read_frame(frame: pd.DataFrame, label: str) -> Grid:
    enforce_shape(label, *frame.shape)
    frame = pd.DataFrame(frame).reset_index(drop=not any(frame.index.names))
    cells = pd.DataFrame({number: as_text(frame.iloc[:, number]) for number in range(frame.shape[1])})
    cells.index += 1
    parts = (name if isinstance(name, tuple) else (name,) for name in frame.columns)
    cells.columns = [" ".join(" ".join(map(cell_text, name)).split()) for name in parts]
    return Grid(label, cells, has_names=True)
