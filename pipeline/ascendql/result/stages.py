"""Runs stages over a result's Parquet files, in place of a capture."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from ascendql.engine.graph import Graph
from ascendql.engine.reuse import borrow_database
from ascendql.engine.run import Loader, Settings, Sink, query_loader, run_stages
from ascendql.engine.session import Connection, records
from ascendql.engine.stage import Stage
from ascendql.errors import ResultError, StageError
from ascendql.library import load_graph
from ascendql.loaders import NO_ROWS, threshold_loaders
from ascendql.options import Resources
from ascendql.result.catalog import select_table
from ascendql.result.connection import is_reading_error, require_readable, unreadable
from ascendql.result.manifest import CaptureEntry, Manifest, read_manifest

Row = dict[str, Any]

STAGES_AT_ONCE, _STAGES_AT_ONCE_WITH_LIMIT = 8, 2
_FEW_ROWS_PER_CAPTURE, _FEW_ROWS = 20, 200_000
_SMALL_RESULT_ROWS = 100_000


def table_loaders(out: Path, tables: Iterable[str]) -> dict[str, Loader]:
    """Loaders that give the stored tables, of all captures together."""
    return {table: query_loader(select_table(out, table), view=True) for table in tables}


def recorded_loaders(out: Path, tables: Iterable[str]) -> dict[str, Loader]:
    """The stored tables and thresholds, for stages that may be newer than the result."""
    manifest = read_manifest(out)
    loaders = threshold_loaders(manifest.options.get("overrides", ()))
    return loaders | {table: query_loader(select_recorded(out, manifest, table), view=True) for table in tables}


def select_recorded(out: Path, manifest: Manifest, table: str) -> str:
    """A column that is newer than the result is NULL; a newer table is an error."""
    if table not in manifest.tables:
        raise ResultError(f"{out} is from an earlier release and has no table {table}. Analyse the captures again.")
    stored, columns = manifest.tables[table]["columns"], load_graph()[table].columns
    added = "".join(f", NULL::{kind} AS {name}" for name, kind in columns.items() if name not in stored)
    return f"SELECT *{added} FROM ({select_table(out, table)})"


def count_rows(entries: Iterable[CaptureEntry]) -> dict[str, int]:
    """The rows of each table that has a file per capture."""
    rows = Counter[str]()
    for entry in entries:
        rows.update(entry.row_counts)
    return dict(rows)


def longest_table(entries: Iterable[CaptureEntry]) -> int:
    return max(count_rows(entries).values(), default=0)


def has_few_rows(entries: Iterable[CaptureEntry]) -> bool:
    """Whether planning the queries over these captures takes longer than running them."""
    return longest_table(entries) < _SMALL_RESULT_ROWS


def small_table_loaders(
    out: Path, graph: Graph, tables: Iterable[str], rows: Mapping[str, int], captures: int
) -> dict[str, Loader]:
    """For those of `tables` that have few `rows`. They are read once, as each reader of a view opens all its files.

    The files of an empty table stay closed, and the stages that it drives are skipped.
    """
    most = min(captures * _FEW_ROWS_PER_CAPTURE, _FEW_ROWS) if captures > 1 else 0
    counts = {table: rows.get(graph.stored_name(table), math.inf) for table in tables}
    whole = Loader(partial(_load_whole, out))
    return {table: whole if count else NO_ROWS for table, count in counts.items() if count <= most}


def _load_whole(out: Path, cursor: Connection, stage: Stage) -> bool:
    try:
        return query_loader(select_table(out, stage.name)).load(cursor, stage)
    except duckdb.Error as error:
        if is_reading_error(error):
            raise unreadable(f"table {stage.name}: {error}") from None
        raise


def stages_at_once(resources: Resources) -> int:
    """Under a memory limit, stages would compete for memory."""
    return _STAGES_AT_ONCE_WITH_LIMIT if resources.memory_limit else STAGES_AT_ONCE


def run_on_result(
    graph: Graph,
    loaders: Mapping[str, Loader],
    sinks: Sequence[Sink],
    scratch: Path | None = None,
    resources: Resources | None = None,
    settings: Settings | None = None,
) -> dict[str, float]:
    resources = resources or Resources()
    settings = settings or Settings(workers=stages_at_once(resources))
    with borrow_database(scratch, resources.memory_limit, resources.threads, settings.few_rows) as connection:
        try:
            return run_stages(connection, graph, loaders, sinks, settings)
        except StageError as error:
            if isinstance(error.__cause__, duckdb.Error):
                require_readable(connection, [name for name, loader in loaders.items() if loader.view])
            raise


def row_sinks(queries: Mapping[str, str], if_rows: bool = False) -> tuple[list[Sink], dict[str, list[Row]]]:
    """Sinks for queries that each read only the stage that is their key, and the rows that running them fills in."""
    found: dict[str, list[Row]] = {stage: [] for stage in queries}

    def fetch(stage: str, cursor: Connection) -> None:
        found[stage] = records(cursor, queries[stage])

    return [Sink(f"rows/{stage}", (stage,), partial(fetch, stage), if_rows) for stage in queries], found


def fetch_rows(loaders: Mapping[str, Loader], queries: Mapping[str, str]) -> dict[str, list[Row]]:
    sinks, found = row_sinks(queries)
    run_on_result(load_graph(), loaders, sinks)
    return found
