"""Opens a result for SQL."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ascendql.engine.names import stored_name
from ascendql.engine.quoting import identifier
from ascendql.engine.reuse import borrow_database
from ascendql.engine.session import Connection, open_database
from ascendql.errors import ResultError
from ascendql.result.catalog import select_table, table_folder
from ascendql.result.manifest import read_manifest

_LISTS_TABLES = re.compile(r"show|describe|pragma|export|information_schema|duckdb_|sqlite_|pg_|query")


def connect(out: str | os.PathLike[str]) -> Connection:
    """A DuckDB connection with every table of the result in `out` as a view."""
    folder = Path(out).absolute()
    return _add_views(open_database(), folder, _stored_names(folder))


def connect_for(out: Path, sql: str) -> Connection:
    """Like `connect`, with only the views that `sql` names. Each view lists its files, thousands in a large job."""
    text, views = sql.lower(), _stored_names(out)
    named = views if _LISTS_TABLES.search(text) else {view: stage for view, stage in views.items() if view in text}
    return _add_views(open_database(), out.absolute(), named)


def open_views(out: Path, tables: Iterable[str]) -> Connection:
    """For our own queries, in which a name means our table even if a user's table has it too."""
    return _add_views(open_database(), out, {table: table for table in tables})


@contextmanager
def borrow_views(out: Path, tables: Iterable[str]) -> Iterator[Connection]:
    """Like `open_views`, but quicker where a process has used a database before."""
    with borrow_database() as connection:
        yield _add_views(connection, out, {table: table for table in tables})


def _stored_names(out: Path) -> dict[str, str]:
    stages = read_manifest(out).tables
    return {stored_name(stage, stages): stage for stage in stages}


def _add_views(connection: Connection, out: Path, views: Mapping[str, str]) -> Connection:
    for view, stage in views.items():
        try:
            connection.execute(f"CREATE VIEW {identifier(view)} AS {select_table(out, stage)}")
        except duckdb.Error as error:
            cause = str(error).splitlines()[0]
            raise ResultError(
                f"{table_folder(out, stage)} cannot be read ({cause}). Analyse again with --force."
            ) from None
    return connection


def require_readable(connection: Connection, views: Iterable[str]) -> None:
    """Read these views in full, to find out whether a query failed because the result is damaged."""
    made = [
        name for (name,) in connection.execute("SELECT view_name FROM duckdb_views() WHERE NOT internal").fetchall()
    ]
    for name in sorted(set(views).intersection(made)):
        try:
            connection.execute(f"SELECT max(hash(COLUMNS(*))) FROM {identifier(name)}").fetchall()
        except duckdb.OutOfMemoryException:
            return
        except duckdb.Error as error:
            raise unreadable(f"table {name}: {error}") from None


def is_reading_error(error: BaseException) -> bool:
    """Whether DuckDB's Parquet reader may have raised this. It raises the bare base class for damaged pages."""
    return type(error) in (duckdb.Error, duckdb.IOException, duckdb.InvalidInputException)


def unreadable(cause: object) -> ResultError:
    """Views read their files only when they are queried, so damage can show at any point."""
    return ResultError(f"the result cannot be read: {str(cause).splitlines()[0]}\nAnalyse again with --force.")
