"""A DuckDB database that stays offline and within its limits."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from errno import EDQUOT, EFBIG, ENOSPC
from pathlib import Path
from typing import Any, TypeAlias

import duckdb

from ascendql.engine.quoting import Columns, column_definitions, identifier, literal
from ascendql.errors import AscendqlError, OutOfMemoryError, ResourceError, ResultError

Connection: TypeAlias = duckdb.DuckDBPyConnection

# DuckDB counts only its buffers against its limit. The rest is for its other memory and for Python.
_ACCOUNTED_SHARE = 0.85
# Each thread has buffers of its own that cannot spill, so a small memory limit allows only a few threads.
_BYTES_PER_THREAD, _FEWEST_THREADS = 400 * 10**6, 2
_SQLITE_FULL = 13


def open_database(
    scratch: Path | None = None, memory_limit: int | None = None, threads: int | None = None
) -> Connection:
    """An in-memory database that spills to `scratch`."""
    settings: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "python_enable_replacements": False,
        # Where DuckDB expects few rows it runs an ASOF join as a nested loop, which is quadratic if it guessed wrong.
        "asof_loop_join_threshold": 0,
        # Nothing here outlives the run. Even in memory, a checkpoint after each large INSERT doubles its cost.
        "checkpoint_threshold": "1000TB",
        **resource_settings(scratch, memory_limit, threads),
    }
    connection = duckdb.connect(config={name: value for name, value in settings.items() if value is not None})
    connection.execute("SET enable_progress_bar = false")
    return connection


def resource_settings(scratch: Path | None, memory_limit: int | None, threads: int | None) -> dict[str, Any]:
    """None stands for DuckDB's default."""
    return {
        # Freed memory is then kept for the next stage, rather than given back and faulted in again.
        "allocator_background_threads": not memory_limit,
        "temp_directory": str(scratch / "spill") if scratch else "",
        "memory_limit": f"{int(memory_limit * _ACCOUNTED_SHARE)}B" if memory_limit else None,
        "threads": threads,
    }


def usable_cores(connection: Connection) -> int:
    """The database's threads, but at most the cores that this process may use. DuckDB knows a container's limit."""
    threads: int = scalar(connection, "SELECT current_setting('threads')")
    return min(threads, len(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else threads


def share_cores(connection: Connection, most_queries: int, is_chain: bool = False) -> int:
    """Return how many queries to run at once. Each query has its calling thread, and all share the other cores.

    Two queries with one core each take a quarter less time than two that share both cores, as nothing must be merged.
    But where long queries wait for each other in a chain, one often runs alone, so each may use all cores.
    """
    memory = scalar(connection, "SELECT parse_formatted_bytes(current_setting('max_memory'))")
    cores = min(usable_cores(connection), max(_FEWEST_THREADS, memory // _BYTES_PER_THREAD))
    queries = min(cores, most_queries)
    connection.execute(f"SET threads = {cores if is_chain else cores - queries + 1}")
    return queries


def attach_store(connection: Connection, file: Path | None) -> None:
    """Create `store`, which holds the large tables. With a scratch `file`, DuckDB compresses them to about a tenth.

    Compressing takes three times as long as storing plainly. The disabled methods take long to try and save little.
    """
    if file is None:
        connection.execute("CREATE SCHEMA store")
        return
    connection.execute(
        f"""PRAGMA disable_checkpoint_on_shutdown;
        SET disabled_compression_methods = 'fsst, dict_fsst, zstd, alp, alprd, rle, roaring';
        ATTACH {literal(file)} AS store (RECOVERY_MODE no_wal_writes, STORAGE_VERSION 'v1.2.0')"""
    )


def create_empty(connection: Connection, name: str, columns: Columns) -> None:
    connection.execute(f"CREATE TABLE IF NOT EXISTS {identifier(name)} ({column_definitions(columns)})")


def scalar(connection: Connection, sql: str) -> Any:
    """The first value of a small result; None without rows."""
    rows = connection.execute(sql).fetchall()
    return rows[0][0] if rows else None


def records(connection: Connection, sql: str) -> list[dict[str, Any]]:
    """A small result as dictionaries."""
    rows = connection.execute(sql).fetchall()
    names = [column[0] for column in connection.description]
    return [dict(zip(names, row, strict=True)) for row in rows]


@contextmanager
def explain_shortage(folder: Path) -> Iterator[None]:
    """Turn a lack of memory, or of disk under `folder`, into a message that says what to change."""
    try:
        yield
    except (ResultError, ResourceError):
        raise
    except (AscendqlError, OSError, duckdb.Error, MemoryError) as error:
        cause = error.__cause__ or error
        detail = str(cause).partition("\n")[0]
        advice = "Free about twice the size of the capture, or choose another folder with -o."
        if _is_disk_full(cause):
            raise ResourceError(f"there is no room on the disk that holds {folder}. {advice}") from None
        # DuckDB gives no error number. It uses only our own files below `folder`, so the fault is on that disk.
        if isinstance(cause, duckdb.IOException | duckdb.TransactionException | duckdb.FatalException):
            raise ResourceError(
                f"a file below {folder} cannot be written or read back ({detail}).\n"
                f"Usually there is no room on that disk. {advice}"
            ) from None
        if isinstance(cause, duckdb.OutOfMemoryException | MemoryError):
            raise OutOfMemoryError(
                f"there is too little memory to work in. Raise --memory-limit, or lower --threads or --jobs. ({detail})"
            ) from None
        raise


def _is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (ENOSPC, EDQUOT, EFBIG)
    return getattr(error, "sqlite_errorcode", None) == _SQLITE_FULL
