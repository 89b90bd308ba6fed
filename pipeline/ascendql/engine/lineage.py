"""Where a column comes from, stage by stage."""

from collections.abc import Iterator
from functools import cache

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.lineage import lineage

from ascendql.engine.graph import Graph
from ascendql.engine.parse import DIALECT, expand_macros, parse_query
from ascendql.errors import StageError

Column = tuple[str, str]


def trace_column(graph: Graph, table: str, column: str) -> Iterator[tuple[int, Column]]:
    """Walk from a column back to the sources, depth first, with each column's depth. No column is expanded twice."""
    if table not in graph.stages:
        raise StageError(f"there is no table {table}. `ascendql stages --all` lists them.")
    if column not in graph[table].columns:
        raise StageError(f"{table} has no column {column}. It has: {', '.join(graph[table].columns)}.")
    seen: set[Column] = set()

    @cache
    def query(name: str, sql: str) -> exp.Query:
        return expand_macros(parse_query(graph[name].path, sql), graph.macros)

    def parents(name: str, column: str) -> list[Column]:
        stage = graph[name]
        found = [(part, column) for part in stage.parts if column in graph[part].columns]
        if stage.reads and column not in stage.stamps:
            schema = {other: dict.fromkeys(graph[other].columns, "UNKNOWN") for other in stage.reads}
            try:
                roots = [lineage(column, query(name, stage.sql), schema, dialect=DIALECT)] if stage.sql else []
                # A column of a Python stage may come from every column of its arguments.
                for sql in stage.queries.values():
                    roots += lineage(None, query(name, sql), schema, dialect=DIALECT).values()
            except SqlglotError as error:
                raise StageError(f"{stage.path}: cannot follow {column}: {error}") from None
            leaves = (node for root in roots for node in root.walk() if isinstance(node.expression, exp.Table))
            read = {(node.expression.name, node.name.rpartition(".")[2].strip('"')) for node in leaves}
            found += sorted(pair for pair in read if pair[1] in schema.get(pair[0], ()))
        return found

    def walk(depth: int, here: Column) -> Iterator[tuple[int, Column]]:
        yield depth, here
        if here not in seen:
            seen.add(here)
            for parent in parents(*here):
                yield from walk(depth + 1, parent)

    yield from walk(0, (table, column))
