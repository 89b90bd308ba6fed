"""Runs stages over a result's Parquet files, in place of a capture."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import duckdb

from ascendql.engine.graph import Graph
from ascendql.engine.run import Loader, Settings, Sink, query_loader, run_stages
from ascendql.engine.session import open_database
from ascendql.errors import StageError
from ascendql.options import Resources
from ascendql.result.catalog import select_table
from ascendql.result.connection import unreadable


def table_loaders(out: Path, tables: Iterable[str]) -> dict[str, Loader]:
    """Loaders that give the stored tables, of all captures together."""
    return {table: query_loader(select_table(out, table), view=True) for table in tables}


def run_on_result(
    graph: Graph,
    loaders: Mapping[str, Loader],
    sinks: Sequence[Sink],
    scratch: Path | None = None,
    resources: Resources | None = None,
) -> dict[str, float]:
    resources = resources or Resources()
    with open_database(scratch, resources.memory_limit, resources.threads) as connection:
        try:
            return run_stages(connection, graph, loaders, sinks, Settings())
        except StageError as error:
            # The Parquet reader reports damaged pages as the bare base class, or names the file.
            if type(error.__cause__) is duckdb.Error or ".parquet" in str(error.__cause__):
                raise unreadable(error.__cause__) from error.__cause__
            raise
