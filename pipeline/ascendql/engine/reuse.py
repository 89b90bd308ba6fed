"""Lends out databases, and empties them for the next borrower.

Opening a database takes as long as five small stages, and loading the SQLite extension into it as long as thirty.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ascendql.engine.quoting import identifier, literal
from ascendql.engine.session import Connection, open_database, resource_settings

# Each with the memory limit that it was last given.
_idle: list[tuple[Connection, int | None]] = []
# On a few thousand rows these optimizers take more time than they save.
_FOR_MANY_ROWS = (
    "statistics_propagation, compressed_materialization, common_subplan, common_subexpressions, in_clause, "
    "join_filter_pushdown"
)


@contextmanager
def borrow_database(
    scratch: Path | None = None, memory_limit: int | None = None, threads: int | None = None, few_rows: bool = False
) -> Iterator[Connection]:
    """Like `open_database`. The borrower may load extensions, but must not change the database's other settings.

    With `few_rows`, queries are planned with less effort.
    """
    database = _take(scratch, memory_limit, threads)
    try:
        # Temporary tables and variables end with this cursor.
        with database.cursor() as connection:
            connection.execute("SET enable_progress_bar = false")
            connection.execute(f"SET disabled_optimizers = '{_FOR_MANY_ROWS if few_rows else ''}'")
            yield connection
    except BaseException:
        database.close()
        raise
    try:
        _empty(database)
    except duckdb.Error:
        # A database that has spilled is tied to its scratch folder.
        database.close()
    else:
        _idle.append((database, memory_limit))


def _take(scratch: Path | None, memory_limit: int | None, threads: int | None) -> Connection:
    try:
        database, last_limit = _idle.pop()
    except IndexError:
        return open_database(scratch, memory_limit, threads)
    settings = resource_settings(scratch, memory_limit, threads)
    if memory_limit == last_limit:
        # Setting it gives all free memory back to the system, and the next stages must fault it in again.
        del settings["memory_limit"]
    for name, value in settings.items():
        database.execute(f"RESET {name}" if value is None else f"SET {name} = {literal(str(value))}")
    if last_limit and not memory_limit:
        # RESET changes what the setting shows, but leaves the old limit in force.
        database.execute("SET memory_limit = current_setting('memory_limit')")
    return database


def _empty(database: Connection) -> None:
    """Replace the whole catalog, so that no table of one borrower can reach the next. No thread is left running."""
    attached = database.execute("SELECT database_name FROM duckdb_databases() WHERE NOT internal").fetchall()
    database.execute("ATTACH ':memory:' AS between_borrowers; USE between_borrowers")
    for (name,) in attached:
        database.execute(f"DETACH {identifier(name)}")
    database.execute(
        """ATTACH ':memory:' AS memory; USE memory; DETACH between_borrowers;
        SET temp_directory = ''; SET threads = 1; SET allocator_background_threads = false"""
    )
