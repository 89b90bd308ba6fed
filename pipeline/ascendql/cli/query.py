"""`ascendql query`."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ascendql.cli.arguments import Format, FormatOption, Out, VerticalOption
from ascendql.cli.printing import print_error, print_rows
from ascendql.errors import AscendqlError

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

    from ascendql.engine.session import Connection


def query(
    out: Out,
    sql: Annotated[str | None, typer.Argument(metavar="[SQL]", help="Without it: a prompt, or standard input.")] = None,
    form: FormatOption = Format.table,
    vertical: VerticalOption = None,
) -> None:
    """Ask a result anything in SQL.

    Rows that are too wide for a table are printed vertically, a line for each column.

    \b
    Example:
      ascendql query out "SELECT op_type, sum(duration_ns) FROM kernels GROUP BY 1 ORDER BY 2 DESC"
    """
    from ascendql.result.connection import connect, connect_for

    if sql is None and sys.stdin.isatty():
        with connect(out) as connection:
            _prompt(connection, form, vertical)
        return
    statements = sys.stdin.read() if sql is None else sql
    with connect_for(out, statements) as connection:
        run_statements(connection, statements, form, vertical)


def run_statements(connection: "Connection", sql: str, form: Format, vertical: bool | None = None) -> None:
    import duckdb

    from ascendql.result.connection import unreadable

    try:
        for statement in connection.extract_statements(sql):
            if statement.type == duckdb.StatementType.SELECT:
                relation = connection.sql(statement)
                print_rows(relation.columns, stream_rows(relation), form, vertical)
                continue
            connection.execute(statement)
            if statement.expected_result_type == [duckdb.ExpectedResultType.QUERY_RESULT]:
                print_rows([column[0] for column in connection.description], _rows(connection), form, vertical)
    except RuntimeError:
        # Ctrl-C. DuckDB's own threads would go on with the query, and closing the connection would wait for them.
        connection.interrupt()
        raise
    except duckdb.Error as error:
        raise (unreadable(error) if type(error) is duckdb.Error else AscendqlError(str(error))) from None


def stream_rows(relation: "DuckDBPyRelation") -> Iterator[tuple[Any, ...]]:
    return _rows(_with_zoned_times_as_text(relation))


def _rows(result: "Connection | DuckDBPyRelation") -> Iterator[tuple[Any, ...]]:
    while batch := result.fetchmany(10_000):
        yield from batch


def _with_zoned_times_as_text(relation: "DuckDBPyRelation") -> "DuckDBPyRelation":
    """DuckDB needs pytz to give Python a time with a zone, and we do not depend on pytz."""
    zoned = ["TIME ZONE" in str(kind) for kind in relation.types]
    columns = (f"CAST(#{at} AS VARCHAR)" if is_zoned else f"#{at}" for at, is_zoned in enumerate(zoned, 1))
    return relation.project(", ".join(columns)) if any(zoned) else relation


def _prompt(connection: "Connection", form: Format, vertical: bool | None = None) -> None:
    from platformdirs import user_state_path
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.filters import Condition
    from prompt_toolkit.history import FileHistory

    names = connection.execute("SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal").fetchall()
    session: PromptSession[str] = PromptSession(
        "ascendql> ",
        history=FileHistory(user_state_path("ascendql", ensure_exists=True) / "history"),
        completer=WordCompleter(sorted({name for pair in names for name in pair})),
        complete_while_typing=False,
        # Enter ends the input only after a semicolon or a word that leaves.
        multiline=Condition(lambda: not _is_complete(session.default_buffer.text)),
    )
    print(
        "End a statement with ;  Try SHOW TABLES; or DESCRIBE kernels;  Tab completes, Ctrl-D leaves.", file=sys.stderr
    )
    while True:
        try:
            text = session.prompt()
            if text.strip(" ;\n") in _LEAVE:
                return
            run_statements(connection, text, form, vertical)
        except AscendqlError as error:
            print_error(str(error))
        except (KeyboardInterrupt, RuntimeError):
            print("Interrupted.", file=sys.stderr)
        except EOFError:
            return


_LEAVE = ("exit", "quit", ".exit", ".quit")


def _is_complete(text: str) -> bool:
    return text.rstrip().endswith(";") or text.strip() in (*_LEAVE, "")
