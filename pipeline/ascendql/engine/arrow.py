"""Moves rows between DuckDB and Arrow. Importing this module does not import pyarrow."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

import duckdb

from ascendql.engine.quoting import identifier
from ascendql.engine.session import Connection

if TYPE_CHECKING:
    import pyarrow as pa

Piece: TypeAlias = "pa.Table | pa.RecordBatch"


def insert_pieces(cursor: Connection, table: str, pieces: Iterable[Piece]) -> int:
    """Append each piece to `table` by column name, cast to the table's types. Return the number of rows."""
    rows = 0
    for piece in pieces:
        if piece.num_rows:
            # Given a pyarrow object rather than its C stream, DuckDB imports pandas.
            cursor.register("arrow piece", cursor.from_arrow(piece.__arrow_c_stream__()))
            cursor.execute(f'INSERT INTO {table} BY NAME FROM "arrow piece"')
            cursor.unregister("arrow piece")
            rows += piece.num_rows
    return rows


def arrow_relation(cursor: Connection, query: str) -> duckdb.DuckDBPyRelation:
    """The query, with its sums of integers as BIGINT. Arrow would get them as decimals."""
    relation = cursor.sql(query)
    columns = zip(map(identifier, relation.columns), map(str, relation.types), strict=True)
    return relation.project(", ".join(f"{n}::BIGINT AS {n}" if kind == "HUGEINT" else n for n, kind in columns))
