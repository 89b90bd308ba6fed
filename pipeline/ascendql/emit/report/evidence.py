"""The rows behind a finding."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from ascendql.emit.report.tables import Table, select_captures
from ascendql.emit.report.words import clip
from ascendql.engine.quoting import identifier, literal
from ascendql.engine.session import Connection
from ascendql.result.catalog import select_table, table_folder
from ascendql.result.manifest import Manifest

MAX_ROWS, MAX_COLUMNS, MAX_CELL = 12, 12, 100
_ONE_CAPTURE = re.compile(r"\bcapture_id = '([\w.-]+)'")


def read_evidence(connection: Connection, out: Path, manifest: Manifest, queries: Iterable[str]) -> dict[str, Table]:
    """The first rows of each query, and one more if there are more. A query that does not run has no entry.

    Afterwards the connection can read no file outside `out`.
    """
    queries = list(dict.fromkeys(queries))
    for table in manifest.tables:
        if readers := [sql for sql in queries if table in sql.lower() and re.search(rf"\b{table}\b", sql.lower())]:
            connection.execute(f"CREATE OR REPLACE VIEW {identifier(table)} AS {_select(out, table, readers)}")
    # A user's check writes its own query, and what it reads goes into a file that is passed on.
    connection.execute(f"SET allowed_directories = [{literal(out)}]; SET enable_external_access = false")
    return {sql: rows for sql in queries if (rows := _first_rows(connection, sql))}


def _select(out: Path, table: str, queries: list[str]) -> str:
    """If each query names its capture, the files of a large job's other captures need not be opened."""
    named = [_ONE_CAPTURE.findall(sql) for sql in queries]
    captures = sorted({capture for captures in named for capture in captures})
    if all(named) and all((table_folder(out, table) / f"{capture}.parquet").exists() for capture in captures):
        return select_captures(out, table, captures)
    return select_table(out, table)


def _first_rows(connection: Connection, sql: str) -> Table | None:
    try:
        if [statement.type for statement in connection.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
            return None
        rows = connection.execute(sql).fetchmany(MAX_ROWS + 1)
    except duckdb.Error:
        return None
    columns = [clip(column[0]) for column in connection.description[:MAX_COLUMNS]]
    return Table(columns, [[_plain(value) for value in row[:MAX_COLUMNS]] for row in rows])


def _plain(value: Any) -> object:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    # JavaScript would round an instant since the epoch.
    return value if value is None or (isinstance(value, int) and abs(value) < 2**53) else clip(str(value), MAX_CELL)
