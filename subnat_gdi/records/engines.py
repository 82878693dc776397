"""DuckDB and Spark behind one small interface. Columns are picked by position, so no name reaches SQL."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from subnat_gdi.errors import InputError, import_extra

_MEMORY_LIMIT = "1GB"


@dataclass(frozen=True)
class Scan:
    """Files of one layout. Only Spark is given CSV; for Parquet `separator` is None."""

    paths: tuple[str, ...]
    columns: tuple[str, ...]
    separator: str | None = None


def _literal(path: str) -> str:
    """DuckDB reads a path as a pattern."""
    return "".join(f"[{c}]" if c in "[*?" else c for c in path)


class DuckDB:
    def __init__(self, scratch: Path) -> None:
        self._duckdb = import_extra("duckdb", "records")
        settings = {
            "memory_limit": _MEMORY_LIMIT,
            "temp_directory": str(scratch / "spill"),
            "preserve_insertion_order": False,
            "enable_external_file_cache": False,
            "autoinstall_known_extensions": False,
        }
        self._connection = self._duckdb.connect(config=settings)
        self._connection.execute("SET enable_progress_bar = false")
        self.errors = (self._duckdb.Error,)

    def scan(self, scan: Scan, positions: list[int]) -> Any:
        """The chosen columns, named c0, c1 and so on."""
        paths = [_literal(path) for path in scan.paths]
        relation = self._connection.read_parquet(paths, hive_partitioning=False)
        return relation.project(
            ", ".join(f"#{position + 1} AS c{number}" for number, position in enumerate(positions))
        )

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
            raise InputError("Spark needs Java 17 or later. Install it, or leave out --engine spark.")
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        self._borrowed = sql.SparkSession.getActiveSession() is not None
        builder = sql.SparkSession.builder.appName("subnat-gdi")
        if not self._borrowed:
            master = master or "local[*]"
            builder = (
                builder.master(master)
                .config("spark.ui.showConsoleProgress", "false")
                .config("spark.log.level", "OFF")
            )
            if master.startswith("local"):
                local = {
                    "driver.host": "127.0.0.1",
                    "driver.bindAddress": "127.0.0.1",
                    "ui.enabled": "false",
                    "sql.shuffle.partitions": "8",
                }
                builder = builder.config(map={f"spark.{key}": value for key, value in local.items()})
        self.errors = (
            import_extra("pyspark.errors", "spark").PySparkException,
            import_extra("py4j.protocol", "spark").Py4JError,
        )
        try:
            self._session = builder.getOrCreate()
        except self.errors as error:
            raise InputError(f"Spark could not start at {master}: {str(error).splitlines()[0]}") from error

    def scan(self, scan: Scan, positions: list[int]) -> Any:
        raw = [f"raw{number}" for number in range(len(scan.columns))]
        if scan.separator is None:
            frame = self._session.read.parquet(*scan.paths).toDF(*raw)
        else:
            schema = ", ".join(f"{name} STRING" for name in raw)
            frame = self._session.read.csv(
                list(scan.paths), schema, scan.separator, header=True, escape='"', mode="FAILFAST"
            )
        return frame.select(
            *(frame[raw[position]].alias(f"c{number}") for number, position in enumerate(positions))
        )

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
        raise InputError(f"The records cannot be read: {cause}") from error
    finally:
        engine.close()
