"""Fetches the rows of stages that answer a question about a result."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from ascendql.engine.quoting import select_rows
from ascendql.engine.run import Loader, Sink, query_loader
from ascendql.engine.session import Connection, records
from ascendql.library import load_graph
from ascendql.result.stages import run_on_result

Row = dict[str, Any]


def given_rows(source: str, rows: Iterable[Mapping[str, object]]) -> dict[str, Loader]:
    return {source: query_loader(select_rows(load_graph()[source].columns, rows))}


def fetch_rows(loaders: Mapping[str, Loader], queries: Mapping[str, str]) -> dict[str, list[Row]]:
    """Run each query, which reads only the stage that is its key."""
    found: dict[str, list[Row]] = {}

    def fetch(stage: str, cursor: Connection) -> None:
        found[stage] = records(cursor, queries[stage])

    run_on_result(load_graph(), loaders, [Sink(f"rows/{name}", (name,), partial(fetch, name)) for name in queries])
    return found
