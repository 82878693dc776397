"""DuckDB and Spark behind one small interface. Columns are picked by position, so no name reaches SQL."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from subnat_gdi.errors import InputError, import_extra
from subnat_gdi.messages import Message

ROWS_AT_ONCE = 200_000
_MEMORY_LIMIT = "1GB"
_QUIET_SPARK = {"spark.ui.showConsoleProgress": "false", "spark.log.level": "OFF"}
_LOCAL_SPARK = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "8",
}


@dataclass(frozen=True)
class Scan:
    """Parquet files of one layout, and the position in them of each field."""

    paths: tuple[Path, ...]
    positions: tuple[int, ...]


class DuckDB:
    def __init__(self, scratch: Path) -> None:
        duckdb = import_extra("duckdb", "records")
        settings = {
            "memory_limit": _MEMORY_LIMIT,
            "temp_directory": str(scratch / "spill"),
            "preserve_insertion_order": False,
            "enable_external_file_cache": False,
            "autoinstall_known_extensions": False,
        }
        self._connection = duckdb.connect(config=settings)
        self._connection.execute("SET enable_progress_bar = false")
        self.errors = (duckdb.Error,)

    def scan(self, scan: Scan) -> Any:
        """The fields, named c0, c1 and so on."""
        # A path is read as a pattern.
        paths = [re.sub(r"[\[*?]", r"[\g<0>]", str(path)) for path in scan.paths]
        columns = [f"#{position + 1} AS c{number}" for number, position in enumerate(scan.positions)]
        return self._connection.read_parquet(paths, hive_partitioning=False).project(", ".join(columns))

    def keep(self, relation: Any) -> Any:
        """Compute the relation now, for use several times. What does not fit in memory spills to disk."""
        relation.to_table("kept")
        return self._connection.table("kept")

    def close(self) -> None:
        self._connection.close()


class Spark:
    def __init__(self, master: str | None) -> None:
        sql = import_extra("pyspark.sql", "spark")
        if not shutil.which("java") and "JAVA_HOME" not in os.environ:
            raise InputError(Message("records.spark_needs_java"))
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        self._borrowed = sql.SparkSession.getActiveSession() is not None
        builder = sql.SparkSession.builder.appName("subnat-gdi")
        master = master or "local[*]"
        if not self._borrowed:
            settings = _QUIET_SPARK | (_LOCAL_SPARK if master.startswith("local") else {})
            builder = builder.master(master).config(map=settings)
        self.errors = (
            import_extra("pyspark.errors", "spark").PySparkException,
            import_extra("py4j.protocol", "spark").Py4JError,
        )
        try:
            self._session = builder.getOrCreate()
        except self.errors as error:
            cause = str(error).splitlines()[0]
            raise InputError(Message("records.spark_not_started", master=master, cause=cause)) from error

    def scan(self, scan: Scan) -> Any:
        # A path is read as a pattern, and a folder named like "year=2020" as a column.
        paths = [re.sub(r"[\[\]{}*?\\]", r"\\\g<0>", path.as_posix()) for path in scan.paths]
        frame = self._session.read.parquet(*paths, recursiveFileLookup=True)
        frame = frame.toDF(*(f"raw{position}" for position in range(len(frame.columns))))
        columns = [frame[f"raw{position}"].alias(f"c{n}") for n, position in enumerate(scan.positions)]
        return frame.select(*columns)

    def keep(self, frame: Any) -> Any:
        return frame.localCheckpoint()

    def close(self) -> None:
        if not self._borrowed:
            self._session.stop()


@contextmanager
def engine_for(name: str, master: str | None, scratch: Path) -> Iterator[DuckDB | Spark]:
    engine = Spark(master) if name == "spark" else DuckDB(scratch)
    try:
        yield engine
    except engine.errors as error:
        cause = " ".join(str(error).strip().splitlines()[:4])
        raise InputError(Message("records.engine_failed", cause=cause)) from error
    finally:
        engine.close()
