"""Runs stages over a result's Parquet files, in place of a capture."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ascendql.engine.graph import Graph
from ascendql.engine.run import Loader, Settings, Sink, query_loader, run_stages
from ascendql.engine.session import open_database
from ascendql.options import Resources
from ascendql.result.catalog import select_table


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
        return run_stages(connection, graph, loaders, sinks, Settings())
